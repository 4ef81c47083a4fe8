"""The measures in NumPy alone. `kernels.vector.fairness` has the same two functions, compiled."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.measures import spawns
from exact2048.kernels.measures.grid import Grid, Line, Value
from exact2048.kernels.measures.heuristics import HEURISTICS, TIGHT, Features, most_rivals, safety, survival_chance
from exact2048.rules.limits import Size

Bytes = NDArray[np.uint8]
Int32s = NDArray[np.int32]

BLOCK = 16
"""The stretches of `add_up` hold a multiple of this many spawns."""
SUMS = 8
"""The length of the rows that it adds."""

_UNSIGNED = {8: np.uint8, 16: np.uint16, 32: np.uint32}


def measure(size: Size, planes: Bytes) -> NDArray[Any]:
    """`spawns.measure`. `planes` has a row for each cell, and then the directions, cells and fours."""
    *cells, direction, cell, four = planes
    return np.array(spawns.measure(_LookAhead(), Grid(_Arithmetic(), size, cells), direction, cell, four))


def add_up(table: Int32s, sources: Int32s, codes: NDArray[Any], stretches: Int32s, totals: NDArray[np.int64]) -> None:
    """Fill `totals` from its first row on: each stretch adds `table[offset + codes[row]]` for each of its spawns.

    `totals` has a column for each (row, offset) of `sources`. A stretch is a row of numbers of columns of `codes`.
    """
    (rows, offsets), by_spawn = sources.T, codes.T.astype(np.intp, order="C")
    totals[1:] = 0
    for columns in stretches.T:
        totals[1:] += table.take(by_spawn[columns].take(rows, axis=1) + offsets, axis=0)
    totals.cumsum(axis=0, out=totals)


class _Arithmetic:
    def minimum(self, a: Value, b: Value) -> Value:
        return np.minimum(a, b)

    def maximum(self, a: Value, b: Value) -> Value:
        return np.maximum(a, b)

    def where(self, mask: Value, yes: Value, no: Value) -> Value:
        if isinstance(no, int) and not no:
            return mask.view(np.uint8) * yes
        return no + mask.view(np.uint8) * (yes - no)  # np.where is far slower on narrow numbers

    def widen(self, value: Value, bits: int) -> Value:
        return (value.view(np.uint8) if value.dtype == np.bool_ else value).astype(_UNSIGNED[bits], copy=False)

    def power_of_two(self, exponent: Value) -> Value:
        return np.left_shift(1, exponent, dtype=np.uint32)


class _LookAhead:
    def worths(self, grid: Grid, ranks: Line, rival_count: Value, tile: Value, snake: Line) -> list[Line]:
        numbers, which = np.nonzero(rival_count > np.arange(most_rivals(grid.size))[:, None])
        after, moved = _swipes(grid, ranks, which, numbers + 1, tile[which])
        features, found = Features(after, [step[which] for step in snake]), []
        for heuristic in HEURISTICS:
            worths = np.zeros((most_rivals(grid.size), len(tile)), _UNSIGNED[heuristic.bits])
            worths[numbers, which] = heuristic.worth(features, after, moved).max(axis=0)
            found.append(list(worths))
        return found

    def safeties(self, grid: Grid, ranks: Line, tight: Value) -> Line:
        rows, which = np.nonzero(np.tile(tight, (2 * TIGHT, 1)))
        after, moved = _swipes(grid, ranks, which, rows // 2 + 1, (rows % 2 + 1).astype(np.uint8))
        found = np.zeros((2 * TIGHT, len(tight)), np.uint8)
        found[rows, which] = safety(after, list(survival_chance(after, moved)), moved)
        return list(found)


def _swipes(grid: Grid, ranks: Line, which: Value, rank: Value, tile: Value) -> tuple[Grid, Value]:
    """For `which` boards with `tile` in the cell of `rank`: the boards after each swipe, and whether it moved."""
    here = np.take(ranks, which, axis=1) == rank.astype(np.uint8)
    boards = (np.take(grid.cells, which, axis=1) + here * tile).reshape(*grid.size, len(which))
    after = np.empty((*grid.size, 4, len(which)), np.uint8)
    for swipe, (axis, step) in enumerate([(0, 1), (0, -1), (1, 1), (1, -1)]):
        after[:, :, swipe].swapaxes(0, axis)[::step] = _slide(boards.swapaxes(0, axis)[::step])
    moved = (after != boards[:, :, None]).any(axis=(0, 1))
    return grid.holding(after.reshape(len(grid.cells), 4, len(which))), moved


def _slide(lines: Bytes) -> Bytes:
    """Towards the start of the first axis."""
    tiles = np.zeros((len(lines) + 1, *lines.shape[1:]), np.uint8)
    tiles[:-1] = lines

    def close_gap(position: int, where: Bytes) -> None:
        tiles[position:-1] += where * (tiles[position + 1 :] - tiles[position:-1])

    for position in reversed(range(len(lines) - 1)):
        close_gap(position, (tiles[position] == 0).view(np.uint8))
    for position in range(len(lines) - 1):
        merging = ((tiles[position] == tiles[position + 1]) & (tiles[position] > 0)).view(np.uint8)
        tiles[position] += merging
        close_gap(position + 1, merging)
    return tiles[:-1]
