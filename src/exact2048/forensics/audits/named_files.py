"""The replays and screenshots that a table's rows name.

A table is somebody else's text, so it may lead only to files that were given, or that lie under its own folder.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.forensics.audits.paths import InputFile
from exact2048.records import Claim
from exact2048.text import quoted

_FILE_NAME = re.compile(r"[^\r\n]{1,1000}\.(?:vrs|rpl|json|txt|png|jpe?g|webp)", re.IGNORECASE)
_REPLAY_NAME = re.compile(r"\S{1,1000}\.(?:vrs|rpl)", re.IGNORECASE)
_LINK = re.compile(r"(?:[a-z]{2,9}://|www\.)\S+", re.IGNORECASE)
_HEADER = re.compile(r"replay|screenshot", re.IGNORECASE)
_MOST_TO_A_ROW = 8


class NamedFile(NamedTuple):
    file: InputFile
    given: bool
    """Whether it is among the files given, and so gets a result of its own as well."""
    guessed: bool = False
    """Whether the row names it with a folder that the given file lacks, so that another file may be meant."""


class FileFinder:
    def __init__(self, given: Sequence[InputFile]) -> None:
        self._given = given

    def files_of_row(self, table: InputFile, row: Claim) -> tuple[NamedFile | InputError, ...]:
        """The files that a row's cells name, or for each, why it is not found."""
        if {"file", "verdict", "reasons"} <= row.others.keys():  # an audit's own table, whose files have been judged
            return ()
        return tuple(islice(self._files(table, row), _MOST_TO_A_ROW))

    def _files(self, table: InputFile, row: Claim) -> Iterator[NamedFile | InputError]:
        """A cell such as "yes" names nothing. One that ends as a file's name does must lead to a file."""
        for text in _cells(row):
            if _LINK.fullmatch(text) or "\0" in text:
                continue
            found = self._find(table, text.replace("\\", "/"))
            if len(found) == 1:
                yield found[0]
            elif found:
                cause = f"{len(found)} of the files given are called {quoted(text, 80)}"
                yield InputError("", cause, "Write its folder too in the table")
            elif _FILE_NAME.fullmatch(text):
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


def _cells(row: Claim) -> Iterable[str]:
    """The cell that the reader found, and any other that is plainly for a replay or a screenshot."""
    others = (text for header, text in row.others.items() if _HEADER.search(header) or _REPLAY_NAME.fullmatch(text))
    return dict.fromkeys(filter(None, (text.strip().strip('"') for text in (row.file, *others))))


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
