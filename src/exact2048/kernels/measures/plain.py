"""The measures in NumPy alone. `kernels.vector.fairness` has the same two functions, compiled."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.measures import spawns
from exact2048.kernels.measures.grid import Grid, Judge, Line, Value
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
    return np.array(spawns.measure(Grid(_Arithmetic(), size, cells), direction, cell, four))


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

    def swipes(self, grid: Grid, ranks: Line, tile: Value, most: int, judge: Judge, given: Line) -> Line:
        cells, which = np.nonzero(ranks)
        boards, numbers = np.take(grid.cells, which, axis=1), np.array(ranks)[cells, which] - 1
        boards[cells, np.arange(len(which))] = tile[which]
        boards, after = boards.reshape(*grid.size, len(which)), np.empty((*grid.size, 4, len(which)), np.uint8)
        for swipe, (axis, step) in enumerate([(0, 1), (0, -1), (1, 1), (1, -1)]):
            after[:, :, swipe].swapaxes(0, axis)[::step] = _slide(boards.swapaxes(0, axis)[::step])
        moved, swiped = (after != boards[:, :, None]).any(axis=(0, 1)), after.reshape(len(ranks), 4, len(which))
        judged = judge(grid.holding(swiped), moved, [value[which] for value in given])
        found = [np.zeros((most, 4, len(tile)), value.dtype) for value in judged]
        for by_rank, value in zip(found, judged, strict=True):
            by_rank[numbers, :, which] = value.T
        return found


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
