"""What one column can hold, by its heading and by its first cells. The two must agree."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from exact2048.records.tables import cells, headings
from exact2048.records.tables.cells import Row
from exact2048.records.tables.headings import Fit

MEANS = "average|avg|mean|median"
FILE_NAME = re.compile(r"://|\.[A-Za-z]\w{1,4}\Z")
_REPLAY_NAME = re.compile(r"\S+\.(?:vrs|rpl)", re.IGNORECASE)
_NO_PLAYER = "event|team|country|address|mail|email|phone|real|date|time|timestamp|note|notes|comment|mode|status"
_NO_NAME = re.compile(r"(?i)^(?:game|run|test|episode)|\d{4}-|.{40}")


class Column(NamedTuple):
    at: int
    name: str
    """Its heading, made unique."""
    heading: str
    values: list[str]
    """Its first cells that are not empty."""
    merged: bool
    """Whether its heading may also stand over the next columns, which have tiles and no headings."""

    def says(self, words: str) -> bool:
        return headings.says(self.heading, words)

    def most(self, test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(value)) for value in self.values) > len(self.values)

    def fit(self, role: str) -> Fit:
        """How plainly the column holds a role."""
        named = headings.fit(self.heading, role)
        if role == "size" and not named:
            modes = self.says("mode|variant|category") and any(map(cells.size_in, self.values))
            return Fit(bool(modes or self.most(lambda value: len(value) < 8 and cells.size_in(value))))
        if role == "replay":
            files = (named or headings.fit(self.heading, "board")) and any(map(FILE_NAME.search, self.values))
            return Fit(bool(files or named in (Fit.NAME, Fit.LIKELY) or any(map(_REPLAY_NAME.fullmatch, self.values))))
        return named if named and self._agrees(role, named) else Fit.NONE

    def _agrees(self, role: str, named: Fit) -> object:
        match role:
            case "score":
                return any(value[0].isdigit() for value in self.values)
            case "board":  # a "Position" is often a rank, and a "Board" may be a size or a picture
                if self.most(lambda value: cells.size_in(value[:8]) or FILE_NAME.search(value)):
                    return False
                tiled = any(cells.count_tiles(v) > 2 or len(re.findall("[0-9]+", v)) > 8 for v in self.values)
                return tiled or self.merged or (named > Fit.PHRASE and not self.says("position"))
            case "tile":
                tiled = self.most(lambda v: cells.count_tiles(v) or (named > Fit.PHRASE and cells.count_tiles(v, True)))
                return tiled and not self.says(MEANS)
            case "size":
                return any(cells.size_in(value) or re.fullmatch("[2-8]", value) for value in self.values)
            case "moves":
                return not any(value[0] in "[{" for value in self.values)
        return self._may_be_shown()

    def has_names(self) -> bool:
        """Whatever its heading."""
        return self._may_be_shown() and self.most(lambda value: value[0].isalpha() and not _NO_NAME.search(value))

    def has_boards(self) -> bool:
        """Whatever its heading. One word of 16 letters and digits is more often an id than a board code."""
        return self.most(lambda value: not value.isalnum() and (cells.count_tiles(value) > 3 or is_board(value)))

    def _may_be_shown(self) -> bool:
        """An address is never taken for a player's name."""
        return not self.says(_NO_PLAYER) and not any(re.search(r"\w@\w|://|^[\[{]", value) for value in self.values)


def columns_of(header: Row, below: list[Row]) -> list[Column]:
    columns: dict[str, Column] = {}
    for at, heading in enumerate(header.cells):
        name = header.cell(at) or heading.strip() or f"column {at + 1}"
        while name in columns:
            name = f"{name} ({at + 1})"
        values = [text for row in below if (text := row.cell(at))]
        nameless = [cell.strip() for cell in header.cells[at + 1 : at + 4]] == [""] * 3
        merged = nameless and any(cells.count_tiles(row.cell(at + 1)) for row in below if heading)
        columns[name] = Column(at, name, heading, values, merged)
    return list(columns.values())


def series_in(columns: list[Column]) -> tuple[int, ...]:
    """The longest run of numbered headings, such as c1 to c16, above tiles. Sixteen may hold exponents."""
    places = [headings.numbering(column.heading) or ("", ()) for column in columns]
    runs = [list(run) for name, run in groupby(columns, lambda column: places[column.at][0]) if name]
    for run in sorted(runs, key=len, reverse=True):
        tiled = [column.most(_is_cell if len(run) == 16 else cells.count_tiles) for column in run if column.values]
        if len(run) > 2 and 2 * sum(tiled) > len(tiled) and not run[0].fit("score"):
            numbered = [(places[column.at][1], column.at) for column in run]
            if len(dict(numbered)) < len(run):  # A1 to D4, whose letters give the order
                return tuple(column.at for column in run)
            unnumbered = [run[0].at - 1] if min(numbered)[0] == (2,) and run[0].at else []  # "Board", "row 2", ...
            return (*unnumbered, *(at for _, at in sorted(numbered)))
    return ()


def hold_exponents(columns: list[Column]) -> bool:
    values = [value for column in columns for value in column.values]
    odd = sum(not cells.tiles_in(value) for value in values)
    return odd > 1 + len(values) // 8 and all(cells.tiles_in(value, exponents=True) for value in values)


def is_board(value: str) -> bool:
    """Rows, or as many cells in one list as a square board has."""
    return any(cells.is_whole(value, log) or cells.count_tiles(value, log) in (9, 16, 25, 36) for log in (False, True))


def _is_cell(value: str) -> bool:
    return bool(cells.tiles_in(value) or cells.tiles_in(value, exponents=True))
