"""Whose each replay is. A table may say so for only some of them, so the names of folders and files fill the gaps."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from itertools import takewhile
from pathlib import PurePath

from exact2048.forensics.audits.results import Audit

BY_FOLDER, BY_PLAYER = "folder", "player"

_NOT_A_PLAYER = re.compile(
    r"(?:week|wk|round|day|month|season|session|part|batch|attempt|try|run|game)[ _-]*\d+"
    r"|\d{4}[-_.]\d\d?(?:[-_.]\d\d?)?|\d\d?x\d\d?|replays?|games|files|submissions|screenshots|old|new",
    re.IGNORECASE,
)
"""Folders that sort games by something else."""


class Players:
    """`by` is `BY_FOLDER`, the heading of a column, or `BY_PLAYER` for whatever shows the players."""

    def __init__(self, by: str) -> None:
        self._by = _key(by)
        self.columns: dict[str, None] = {}
        """The headings that could be pooled by."""
        self._spellings: dict[str, str] = {}
        """How each player's name was first written."""
        self._named: defaultdict[str, dict[str, None]] = defaultdict(dict)
        """For each file, the players whose rows name it."""
        self._continued: dict[str, str] = {}
        """For a file in a row without a player, the last player above it."""
        self._above: dict[tuple[str, str], str] = {}

    def add_row(self, row: Audit) -> None:
        if row.named_file:
            self.columns |= dict.fromkeys(row.notes)
        own = row.origin.player if self._by == BY_PLAYER else ""
        written = next((text for heading, text in row.notes.items() if _key(heading) == self._by), own)
        if player := _key(written):
            self._spellings.setdefault(player, written.strip())
            self._above[row.file, row.sheet] = player
            if row.named_file:
                self._named[row.named_file][player] = None
        elif row.named_file and (above := self._above.get((row.file, row.sheet))):
            self._continued[row.named_file] = above

    def of(self, files: Collection[str]) -> dict[str, list[str]]:
        """The players of each file, as their names are shown. A file that is nobody's has none."""
        folders = _player_folders(files)
        if self._by == BY_FOLDER:
            shared = str(PurePath(*shared_folders(files)))
            return {file: [folders.get(file, shared)] for file in files}
        sharing: defaultdict[str | None, set[str]] = defaultdict(set)
        for file, naming in self._named.items():
            sharing[folders.get(file)].update(naming)
        found = {}
        for file in files:
            folder = folders.get(file)
            neighbour = [*sharing[folder]] if folder and len(sharing[folder]) == 1 else []
            above = [self._continued[file]] if file in self._continued else []
            players = [*self._named.get(file, ())] or self._in_path(file) or neighbour or above
            unlisted = [folder] if folder and self._by == BY_PLAYER and not sharing[folder] else []
            found[file] = [self._spellings[player] for player in players] or unlisted
        return found

    def _in_path(self, file: str) -> list[str]:
        """The player after whom a folder is named, or else the file, as in dev-2.vrs."""
        path = PurePath(file)
        stem = _key(path.stem)
        starts = [stem[: gap.start()] for gap in re.finditer(r"[\W_]|(?<=\D)(?=\d)|$", stem)]
        names = [*map(_key, reversed(path.parent.parts)), *reversed(starts)]
        return [name for name in names if name in self._spellings][:1]


def _player_folders(files: Collection[str]) -> dict[str, str]:
    """For each file that has one, the first folder below those that all the files share."""
    shared = len(shared_folders(files))
    first_seen: dict[str, str] = {}
    found = {}
    for file in files:
        parts = _folders(file)
        depth = next((n for n in range(shared, len(parts)) if not _NOT_A_PLAYER.fullmatch(parts[n])), None)
        if depth is not None:
            found[file] = first_seen.setdefault(_key(parts[depth]), str(PurePath(*parts[: depth + 1])))
    return found


def shared_folders(files: Collection[str]) -> list[str]:
    """The parts of the path with which all the files begin."""
    levels = zip(*map(_folders, files), strict=False)
    return [names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)]


def _folders(file: str) -> tuple[str, ...]:
    return PurePath(os.path.normpath(file)).parent.parts


def _key(name: str) -> str:
    """A name without what differs each time that it is typed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().removeprefix("@").split())
