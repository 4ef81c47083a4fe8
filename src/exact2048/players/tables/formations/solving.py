"""Solving a formation: what it will take, whether that fits, and the result."""

import logging
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from exact2048.errors import InputError
from exact2048.parallel import usable_cores
from exact2048.players.tables.formations.numbering import masses, settled_sets
from exact2048.players.tables.formations.shapes import SLACK, Formation
from exact2048.players.tables.formations.storage import formation_table
from exact2048.players.tables.layers import need_compiler
from exact2048.progress import Progress, begin, quiet
from exact2048.show import Block, Caveat, Code, Heading, Note, Shown, Text, Tiles
from exact2048.text import counted

MAX_POSITIONS = 200 * 10**9
_POSITIONS_PER_CORE_SECOND = 20_000_000
_BASE_MEMORY = 250 * 10**6
_BYTES_PER_HALF = 200

_log = logging.getLogger("exact2048")


class Needs(NamedTuple):
    """The count is exact, the disk an upper bound, and the rest estimates. Sizes are in bytes."""

    positions: int
    seconds: float
    memory: int
    disk: int

    @property
    def phrase(self) -> str:
        seconds = max(1, round(self.seconds))
        time = counted(seconds, "second") if seconds < 120 else counted(round(seconds / 60), "minute")
        return (
            f"about {time} on {counted(usable_cores(), 'core')}, {_size(self.memory)} of memory "
            f"and at most {_size(self.disk)} of disk"
        )


@dataclass(frozen=True, slots=True)
class FormationSolution(Shown):
    """A table with the exact chance of making `goal` from every position of a formation."""

    formation: str
    walls: tuple[int, ...]
    targets: tuple[int, ...]
    goal: int
    positions: int
    """All the ways to fill the free cells with tiles that add up to at most the goal plus 96."""
    table: Path
    size: int
    """Of the table, in bytes."""

    def blocks(self) -> Iterator[Block]:
        yield Heading(f"The formation {self.formation} is solved for the goal {self.goal}.")
        yield Tiles(Formation(self.walls, self.targets).grid(), "# is a wall, and T a target")
        yield Text(
            f"The table has the chance of making {self.goal} in a target cell without moving a wall, from each of "
            f"{self.positions:,} positions. Hints and reviews now use it, in any turn or mirror image of the formation."
        )
        yield Caveat(
            f"Each chance is exact, to six decimal places, for play that keeps the formation and keeps the sum of the "
            f"other tiles at {self.goal + SLACK} or less."
        )
        yield Note((f"Table, of {_size(self.size)}: ", Code(str(self.table))))

    def as_json(self) -> dict[str, Any]:
        return {
            "formation": self.formation,
            "walls": list(self.walls),
            "targets": list(self.targets),
            "goal": self.goal,
            "positions": self.positions,
            "table": str(self.table),
            "bytes": self.size,
        }


def solve_formation(formation: str, goal: int, *, progress: Progress = quiet) -> FormationSolution:
    """Build the table of a formation for one goal tile, or check the one that is there.

    `formation` is snake8, pdf8, L3 or 442, or walls and targets such as "0-4,8:5". `progress` is called with amounts
    that add up to the number of positions.
    """
    shape = Formation.parse(formation)
    goal = shape.checked_goal(goal)
    table, needs = formation_table(shape, goal), needs_of(shape, goal)
    if table.checked_results() is None:
        need_compiler()
        _refuse_what_cannot_fit(f"{shape.name} with the goal {goal}", needs, table.path)
        _log.info("Solving %s positions takes %s.", f"{needs.positions:,}", needs.phrase)
        from exact2048.players.tables.formations.building import build

        begin(progress, "Solving positions", needs.positions)
        try:
            with table.writing({"positions": needs.positions}) as archive:
                build(shape, goal, archive, progress)
        except MemoryError:
            cause = f"the memory ran out: it takes {needs.phrase}"
            raise InputError(shape.name, cause, "Close other programs, or choose a smaller goal") from None
    size = table.path.stat().st_size
    return FormationSolution(shape.name, shape.walls, shape.targets, goal, needs.positions, table.path, size)


def needs_of(formation: Formation, goal: int) -> Needs:
    cells, heaviest = len(formation.free), masses(goal)[-1]
    one_tile = np.zeros(heaviest + 1, np.int64)
    one_tile[2 ** np.arange(1, heaviest.bit_length())] = 1
    filled = [np.eye(1, heaviest + 1, dtype=np.int64)[0]]  # by count and by mass: the ways to choose tiles in order
    for _ in range(cells):
        filled.append(np.convolve(filled[-1], one_tile)[: heaviest + 1])
    tiles_in = cells - np.bitwise_count(np.arange(2**cells))
    layers = np.bincount(tiles_in).astype(np.int64) @ np.array(filled)
    afterstates = np.bincount(tiles_in[settled_sets(formation)], minlength=cells + 1) @ np.sum(filled, axis=1)
    positions, halves = int(layers[2:].sum()), heaviest.bit_length() ** -(-cells // 2)
    memory = _BASE_MEMORY + 3 * 4 * int(layers.max()) + _BYTES_PER_HALF * 2 * halves
    disk = 4 * int(afterstates) + positions // 7 + 200 * heaviest
    return Needs(positions, 1 + positions / _POSITIONS_PER_CORE_SECOND / usable_cores(), memory, disk)


def _refuse_what_cannot_fit(name: str, needs: Needs, path: Path) -> None:
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    free, smaller = shutil.disk_usage(folder).free, "Choose a smaller goal, or a formation with more walls"
    if needs.positions > MAX_POSITIONS:
        limit = f"The limit is {MAX_POSITIONS:,} positions. {smaller}"
        raise InputError(name, f"it is too large: its {needs.positions:,} positions take {needs.phrase}", limit)
    # Windows has no sysconf. It refuses memory that it cannot back, which the build then reports.
    if hasattr(os, "sysconf") and needs.memory > (memory := os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")):
        raise InputError(name, f"it takes {needs.phrase}, but this computer has {_size(memory)} of memory", smaller)
    if needs.disk > free:
        remedy = f"{smaller}, or set EXACT2048_HOME to a folder on a larger disk"
        raise InputError(name, f"it takes {needs.phrase}, but {folder} has only {_size(free)} free", remedy)


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 10**9 else f"{max(count / 1e6, 1):,.0f} MB"
