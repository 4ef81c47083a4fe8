"""The replays and screenshots that a table's rows name.

A table is somebody else's text, so it may lead only to files that were given, or that lie under its own folder.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.forensics.paths import InputFile
from exact2048.text import quoted

_FILE_NAME = re.compile(r"[^\r\n]{1,1000}\.(?:vrs|rpl|json|txt|png|jpe?g|webp)", re.IGNORECASE)
_LINK = re.compile(r"(?:[a-z]{2,9}://|www\.)\S+", re.IGNORECASE)
_HEADER = re.compile(r"replay|screenshot|picture|image|proof|evidence|attachment|file", re.IGNORECASE)
_MOST_TO_A_ROW = 8


class NamedFile(NamedTuple):
    file: InputFile
    given: bool
    """Whether it is among the files given, and so gets a result of its own as well."""
    guessed: bool = False
    """Whether the row names it with a folder that the given file lacks, so that another file may be meant."""


def links_in(cells: dict[str, str]) -> bool:
    """Whether a row points to its replay or screenshot on the web."""
    return any(_HEADER.search(header) and _LINK.fullmatch(text.strip()) for header, text in cells.items())


class FileFinder:
    def __init__(self, given: Sequence[InputFile]) -> None:
        self._given = given

    def files_of_row(self, table: InputFile, cells: dict[str, str]) -> tuple[NamedFile | InputError, ...]:
        """The file that each of a row's cells names, or why it is not found."""
        if {"file", "verdict", "reasons"} <= cells.keys():  # a table of verdicts, whose files have been judged
            return ()
        return tuple(dict.fromkeys(self._files(table, cells)))[:_MOST_TO_A_ROW]

    def _files(self, table: InputFile, cells: dict[str, str]) -> Iterator[NamedFile | InputError]:
        """Under a header in any language, a cell may name a file that exists. Only the usual ones expect a file."""
        for header, cell in cells.items():
            text = cell.strip().strip('"')
            has_ending, expected = _FILE_NAME.fullmatch(text), _HEADER.search(header)
            if not (has_ending or (expected and text)) or _LINK.fullmatch(text) or "\0" in text:
                continue
            found = self._find(table, text.replace("\\", "/"))
            if len(found) == 1:
                yield found[0]
            elif found:
                cause = f"{len(found)} of the files given are called {quoted(text, 80)}"
                yield InputError("", cause, "Write its folder too in the table")
            elif has_ending and (expected or " " not in text):
                cause = f"the row names {quoted(text, 80)}, which is not among the files given"
                if table.data is None:
                    cause += " or under the table's folder"
                yield InputError("", cause, "Give that file as well, or correct its name in the table")

    def _find(self, table: InputFile, name: str) -> list[NamedFile]:
        wanted = _parts(name)
        namesakes = self._by_last_part.get(wanted[-1], [])
        beside = os.path.join(os.path.dirname(table.name), name)  # noqa: PTH118, PTH120
        if exact := [file for file in namesakes if _parts(file.name) == _parts(beside)]:
            return [NamedFile(file, given=True) for file in _distinct(exact)]
        if table.data is None and (path := _under(Path(table.name).parent, beside)):
            given = [file for file in namesakes if Path(file.name).resolve() == path]
            return [NamedFile(given[0] if given else InputFile.at(os.path.normpath(beside)), bool(given))]
        if endings := [file for file in namesakes if _parts(file.name)[-len(wanted) :] == wanted]:
            return [NamedFile(file, given=True) for file in _distinct(endings)]
        shorter = [file for file in namesakes if wanted[-len(parts := _parts(file.name)) :] == parts]
        return [NamedFile(file, given=True, guessed=True) for file in _distinct(shorter)]

    @cached_property
    def _by_last_part(self) -> dict[str, list[InputFile]]:
        files = defaultdict(list)
        for file in self._given:
            files[_parts(file.name)[-1]].append(file)
        return files


def _parts(name: str) -> tuple[str, ...]:
    """macOS and Windows write an accented letter in different ways."""
    return Path(unicodedata.normalize("NFC", os.path.normpath(name))).parts or ("",)


def _distinct(files: Iterable[InputFile]) -> Iterable[InputFile]:
    return {file.name: file for file in files}.values()


def _under(folder: Path, name: str) -> Path | None:
    """The real path of `name`, if it is an ordinary file under `folder` once links are followed."""
    if not Path(os.path.abspath(name)).is_relative_to(os.path.abspath(folder)):  # noqa: PTH100
        return None  # before the system is asked, which on Windows would contact any server that the name holds
    path = Path(os.path.realpath(name))
    return path if path.is_relative_to(os.path.realpath(folder)) and os.path.isfile(path) else None  # noqa: PTH113
