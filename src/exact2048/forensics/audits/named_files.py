"""The replays and screenshots that a table's rows name.

A table is somebody else's text, so it may lead only to files that were given, or that lie under its own folder.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from exact2048.errors import InputError
from exact2048.forensics.audits.paths import InputFile
from exact2048.records import Claim
from exact2048.text import quoted

_ENDING = re.compile(r"\.(?:vrs|rpl|jsonl?|txt|png|jpe?g|webp)\Z", re.IGNORECASE)
_COPY = re.compile(r" \(\d+\)\Z")
_LINK = re.compile(r"(?:[a-z]{2,9}://|www\.)[^\s?#]*/([^\s?#/]*)\S*|(?:[a-z]{2,9}://|www\.)\S+", re.IGNORECASE)
_MOST_TO_A_ROW = 8


class NamedFile(NamedTuple):
    file: InputFile
    guessed: bool = False
    """Whether the row names it with a folder that the given file lacks, so that another file may be meant."""
    spare: bool = False
    """Whether it only had the same name before a download numbered it, as in `replay (2).vrs`."""


class FileFinder:
    def __init__(self, given: Sequence[InputFile]) -> None:
        self._given = given

    def files_of_row(self, table: InputFile, row: Claim) -> tuple[NamedFile | InputError, ...]:
        """The files that a row's cells name, or for each, why it is not found."""
        return tuple(islice(self._files(table, row), _MOST_TO_A_ROW))

    def _files(self, table: InputFile, row: Claim) -> Iterator[NamedFile | InputError]:
        """A cell such as "yes" names nothing. One that ends as a file's name does must lead to a file."""
        for text in dict.fromkeys(cell.strip('"') for cell in row.files if len(cell) < 1000):
            link = _LINK.fullmatch(text)
            name = unquote(link[1] or "") if link else text.replace("\\", "/")
            found = self._find(table, name) if name and "\0" not in name else []
            if len(found) == 1:
                yield found[0]
                yield from (NamedFile(file, spare=True) for file in self._copies(found[0].file))
            elif _ENDING.search(text) and not link:
                where = "among the files given" + (" or under the table's folder" if table.data is None else "")
                if found:
                    cause = f"{len(found)} of the files given are called {quoted(text, 80)}"
                    yield InputError("", cause, "Write its folder too in the table")
                else:
                    cause = f"the row names {quoted(text, 80)}, which is not {where}"
                    yield InputError("", cause, "Give that file as well, or correct its name in the table")

    def _find(self, table: InputFile, name: str) -> list[NamedFile]:
        """By its path from the table's folder, and else by the end of its path, whatever its case or its ending."""
        beside = os.path.normpath(os.path.join(os.path.dirname(table.name), name))  # noqa: PTH118, PTH120
        wanted = _parts(name)
        namesakes = {file.name: file for file in self._by_stem.get(_stem(name), []) if file.name != table.name}
        if exact := [file for file in namesakes.values() if os.path.normpath(file.name) == beside]:
            return [NamedFile(exact[0])]
        if table.data is None and (path := _under(Path(table.name).parent, beside)):
            given = (file for file in namesakes.values() if Path(file.name).resolve() == path)
            return [NamedFile(next(given, None) or InputFile.at(beside))]
        ending = (lambda text: text) if _ENDING.search(name) else (lambda text: _ENDING.sub("", text))
        paths = {(*_parts(ending(file.name)), file.name): file for file in namesakes.values()}
        for tail in _parts(beside), wanted:
            if endings := [NamedFile(file) for (*parts, _), file in paths.items() if (*parts[-len(tail) :],) == tail]:
                return endings
        return [
            NamedFile(file, guessed=True) for (*parts, _), file in paths.items() if wanted[-len(parts) :] == (*parts,)
        ]

    def _copies(self, file: InputFile) -> list[InputFile]:
        original = _ENDING.sub("", file.name)
        numbered = (other for other in self._by_stem.get(_stem(file.name), []) if other.name != file.name)
        return [other for other in numbered if _COPY.fullmatch(_ENDING.sub("", other.name).removeprefix(original))]

    @cached_property
    def _by_stem(self) -> dict[str, list[InputFile]]:
        files = defaultdict(list)
        for file in self._given:
            files[_stem(file.name)].append(file)
        return files


def _parts(name: str) -> tuple[str, ...]:
    """macOS and Windows write an accented letter in different ways."""
    return Path(unicodedata.normalize("NFC", os.path.normpath(name)).casefold()).parts or ("",)


def _stem(name: str) -> str:
    return _COPY.sub("", _ENDING.sub("", _parts(name)[-1]))


def _under(folder: Path, name: str) -> Path | None:
    """The real path of `name`, if it is an ordinary file under `folder` once links are followed."""
    if not Path(os.path.abspath(name)).is_relative_to(os.path.abspath(folder)):  # noqa: PTH100
        return None  # before the system is asked, which on Windows would contact any server that the name holds
    path = Path(os.path.realpath(name))
    return path if path.is_relative_to(os.path.realpath(folder)) and os.path.isfile(path) else None  # noqa: PTH113
