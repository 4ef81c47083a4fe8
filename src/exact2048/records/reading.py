"""The ways in: from bytes or from a path."""

import os

from exact2048.errors import InputError
from exact2048.records.detection import recognise
from exact2048.records.document import Document, ReadOptions, Table
from exact2048.records.record import Record
from exact2048.records.refusals import within
from exact2048.records.source import Source


def parse(data: bytes, name: str = "input", options: ReadOptions | None = None) -> Document:
    """Read a file's bytes, whatever their format. `name` is only for messages.

    >>> document = parse(b"4x4-1_O00O0gO0O")
    >>> document.format, document.content.spawn(0)
    ('verse', Spawn(cell=(0, 3), tile=2))
    """
    return _only(parse_all(data, name, options), name)


def parse_all(data: bytes, name: str = "input", options: ReadOptions | None = None) -> list[Document]:
    """As `parse`, for bytes that may hold several replays, one below the other."""
    with within(name):
        return recognise(Source.of_bytes(bytes(data), name), options or ReadOptions())


def read(path: str | os.PathLike[str], options: ReadOptions | None = None) -> Document:
    """Read a file that holds one game, position or table. `-` is standard input."""
    return _only(read_all(path, options), os.fspath(path))


def read_all(path: str | os.PathLike[str], options: ReadOptions | None = None) -> list[Document]:
    """As `read`, for a file that may hold several replays, one below the other."""
    name = os.fspath(path)
    with within(name):
        return recognise(Source.at(name), options or ReadOptions())


def read_record(path: str | os.PathLike[str], options: ReadOptions | None = None) -> Record:
    """Read a file that must be a replay."""
    return record_of(read(path, options), os.fspath(path))


def record_of(document: Document, name: str) -> Record:
    if not isinstance(document.content, Record):
        kind = "a table of claims" if isinstance(document.content, Table) else "a single position"
        raise InputError(name, f"it holds {kind}, without moves", "Give a replay")
    return document.content


def _only(documents: list[Document], name: str) -> Document:
    if len(documents) > 1:
        raise InputError(name, f"it holds {len(documents):,} games, where one is needed", "Put each in its own file")
    return documents[0]
