"""Bytes from a path or from memory, within the size limit, and how they become text."""

import errno
import io
import json
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from exact2048.errors import InputError
from exact2048.rules.limits import MAX_FILE_BYTES

HEAD_BYTES = 2**16
"""How much of a file is looked at to recognise it."""

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True, slots=True)
class Source:
    """A file that can be read more than once. Only a small one, or a pipe, is held in memory."""

    name: str
    size: int
    head: bytes
    reopen: Callable[[], BinaryIO]

    def __post_init__(self) -> None:
        if self.size > MAX_FILE_BYTES:
            raise InputError("", f"it is larger than the limit of {MAX_FILE_BYTES // 2**20} MB", "Give a smaller file")

    @classmethod
    def of_bytes(cls, data: bytes, name: str) -> Self:
        return cls(name, len(data), data[:HEAD_BYTES], lambda: io.BytesIO(data))

    @classmethod
    def at(cls, name: str) -> Self:
        """A path, or `-` for standard input."""
        if name == "-" and sys.stdin is None:
            raise InputError("", "standard input is closed", "Name a file")
        with _system_errors():
            if name == "-":
                return cls.of_bytes(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), name)
            with open(name, "rb", opener=_open_without_waiting) as stream:
                status = os.fstat(stream.fileno())
                if not stat.S_ISREG(status.st_mode):
                    return cls.of_bytes(stream.read(MAX_FILE_BYTES + 1), name)
                if len(head := stream.read(HEAD_BYTES)) < HEAD_BYTES:
                    return cls.of_bytes(head, name)
        return cls(name, status.st_size, head, lambda: Path(name).open("rb"))

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with _system_errors(), self.reopen() as stream:
            yield stream

    def data(self) -> bytes:
        with self.open() as stream:
            return stream.read(self.size)

    def lines(self, encoding: str | None) -> Iterator[str]:
        """The text, a line at a time, so that a large table is never held in memory."""
        found = _decoded(self.head, encoding)[1]
        with self.open() as stream:
            if found.startswith(("utf-16", "utf-32")):  # whose lines cannot be found among its bytes
                yield from io.TextIOWrapper(stream, found, "replace")
                return
            while block := stream.read(HEAD_BYTES) + stream.readline():
                yield from lines_of(decode(block, encoding))

    def tail(self, count: int) -> bytes:
        with self.open() as stream:
            stream.seek(max(0, self.size - count))
            return stream.read(count)


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text in `encoding`, or else in UTF-8, UTF-16 or Windows-1252. Statistical guessers garble real replays."""
    return _decoded(data, encoding)[0].lstrip("\ufeff")


def _decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that it was found to be in."""
    from bs4 import UnicodeDammit

    if not data.strip(b"\xef\xbb\xbf\xfe\xff"):  # the library logs a warning when no text comes out
        return "", ""
    found = UnicodeDammit(data, user_encodings=[encoding or json.detect_encoding(data), "windows-1252", "latin-1"])
    return found.unicode_markup or "", found.original_encoding or ""


def lines_of(text: str) -> Iterator[str]:
    """One at a time, with their ends. Only CR and LF end a line."""
    if "\n" not in text and "\r" not in text:  # as most replays are, and found many times faster
        return iter([text] if text else [])
    return (line[0] for line in _LINE.finditer(text))


def _open_without_waiting(path: str, flags: int) -> int:
    """A named pipe that nobody writes to then reads as empty, where a plain `open` would wait for ever."""
    if not hasattr(os, "O_NONBLOCK"):
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor


@contextmanager
def _system_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause, remedy = {
            errno.ENOENT: ("there is no such file", "Check the name and the folder"),
            errno.EISDIR: ("it is a folder", "Name a file in it"),
            errno.ELOOP: ("its links form a loop", "Name the file itself"),
        }.get(error.errno or 0, (f"it cannot be read ({error.strerror or error})", "Check its name and permissions"))
        raise InputError("", cause, remedy) from None
