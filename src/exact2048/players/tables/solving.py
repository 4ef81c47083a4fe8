"""Small boards, solved exactly."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exact2048.errors import InputError
from exact2048.players.tables.files import TableFile, board_table
from exact2048.players.tables.layers import need_compiler
from exact2048.progress import Progress, quiet
from exact2048.rules.limits import Size, board_size
from exact2048.show import Block, Caveat, Code, Heading, Note, Shown, Table

MAX_POSITIONS = 100_000_000
_BYTES_PER_POSITION = 20
_POSITIONS_PER_CORE_SECOND = 300_000

_log = logging.getLogger("exact2048")


@dataclass(frozen=True, slots=True)
class Solution(Shown):
    """The best play on one board size, from the original's opening. Each figure has a best play of its own."""

    size: Size
    positions: int
    """Reachable boards that wait for a move, lost ones included, with mirror images and turns counted once."""
    mean_score: float
    tile_chances: dict[int, float]
    """The best chance of reaching each tile from 8 up that can be reached."""
    table: Path | None
    """Where the table is kept, if it could be written."""

    def blocks(self) -> Iterator[Block]:
        yield Heading("The best play on {}x{} averages {:,.8f} points.".format(*self.size, self.mean_score))
        if self.tile_chances:
            rows = [[str(tile), f"{chance:.10g}"] for tile, chance in self.tile_chances.items()]
            yield Table(["Tile", "Best chance"], rows, "><")
        yield Caveat(
            f"These are exact, up to rounding, over all {self.positions:,} positions (mirror images and turns count "
            "once). Each figure assumes play for that goal alone, so no one way of playing need reach them all."
        )
        if self.table:
            yield Note(("Table: ", Code(str(self.table))))

    def as_json(self) -> dict[str, Any]:
        return {
            "size": "{}x{}".format(*self.size),
            "positions": self.positions,
            "mean_score": self.mean_score,
            "tile_chances": {str(tile): chance for tile, chance in self.tile_chances.items()},
            "table": None if self.table is None else str(self.table),
        }


def solve(size: int | Size, *, progress: Progress = quiet) -> Solution:
    """Solve a board, or read its table from the cache.

    >>> round(solve((2, 2)).mean_score, 8)
    66.96414946
    """
    size = _solvable(size)
    table = board_table(size)
    found = table.checked_results()
    found, kept = (found, True) if found else _build((min(size), max(size)), table, progress)
    chances = {2**exponent: chance for exponent, chance in enumerate(found["start"]) if exponent > 2 and chance}
    return Solution(size, found["positions"], found["start"][0], chances, table.path if kept else None)


def can_solve(size: Size) -> bool:
    return log10_positions(size) <= math.log10(MAX_POSITIONS)


def log10_positions(size: Size) -> float:
    """An estimate, fitted to the boards solved here: all boards up to symmetry, times the share that is reachable."""
    cells = size[0] * size[1]
    if 1 in size:
        return math.log10(650_000) + (cells - 8) * math.log10(8.5)
    symmetries = 8 if size[0] == size[1] else 4
    return cells * math.log10(cells + 2) - math.log10(symmetries) + math.log10(0.165) + (cells - 9) * math.log10(0.78)


def _solvable(size: int | Size) -> Size:
    size = board_size(size)
    if not can_solve(size):
        count = log10_positions(size)
        gigabytes = count + math.log10(_BYTES_PER_POSITION / 1e9)
        hours = count - math.log10(_POSITIONS_PER_CORE_SECOND * 3600)
        cause = (
            f"it is too large to solve: roughly {_rough(count)} positions, which would take "
            f"{_rough(gigabytes)} GB of memory and {_rough(hours)} core-hours"
        )
        remedy = f"The limit is {MAX_POSITIONS:,} positions, so choose 3x3, 2x4 or smaller, or a --formation"
        raise InputError("{}x{}".format(*size), cause, remedy)
    return size


def _rough(log10: float) -> str:
    """A number with one significant digit, from its logarithm."""
    if log10 >= 12:
        return f"10^{log10:.0f}"
    return f"{float(f'{10**log10:.1g}'):,.{1 if log10 < 0 else 0}f}"


def _build(size: Size, table: TableFile, progress: Progress) -> tuple[dict[str, Any], bool]:
    """The summary, and whether the table could be kept."""
    need_compiler()
    from exact2048.players.tables.sweep import Sweep  # this loads NumPy, which reading a summary does without

    swept = Sweep(size, progress)
    summary = {"positions": swept.count, "start": [float(swept.start[0]), *swept.start[1:].clip(max=1).tolist()]}
    try:
        with table.writing(summary) as archive:
            swept.write(archive)
    except InputError as error:
        _log.warning("The table was not kept. %s", error)
        return summary, False
    return summary, True
