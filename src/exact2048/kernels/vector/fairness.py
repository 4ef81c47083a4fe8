"""The measures of the fairness tests as vector code. `kernels.measures.plain` has the same two functions in NumPy."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.measures import spawns
from exact2048.kernels.measures.grid import Grid, Judge, Line
from exact2048.kernels.measures.plain import BLOCK, SUMS, Bytes, Int32s
from exact2048.kernels.vector.boards import Boards, Heading
from exact2048.kernels.vector.build import build, padded
from exact2048.kernels.vector.lanes import Code, Memory, Value, Variable, largest, total, where
from exact2048.rules.limits import Size

_SUM_SIGNATURE = "int64, int64, int64, int64, int32[:, :], int32[:, :], uint16[:, :], int32[:, :], int64[:, :, :]"


def measure(size: Size, planes: Bytes) -> NDArray[Any]:
    """Spare columns fill the last vector. Each waits for its spawn with the most rivals, so sort them by room."""
    count = padded(planes.shape[1])
    given, found = np.ones((len(planes), count), np.uint8), np.empty((spawns.ROWS, count), np.uint16)
    given[:, : planes.shape[1]] = planes
    build(_measure_spawns, "int64, uint8[:, :], uint16[:, :]", size)(count, given, found)
    return found


def add_up(table: Int32s, sources: Int32s, codes: NDArray[Any], stretches: Int32s, totals: NDArray[np.int64]) -> None:
    sizes = *stretches.shape, len(sources), codes.shape[1]
    build(_add_up, _SUM_SIGNATURE)(*sizes, table, sources, codes, stretches, totals)


def _measure_spawns(code: Code, size: Size, count: Value, given: Memory, found: Memory) -> None:
    with code.count(count, code.lanes) as first:
        *cells, direction, cell, four = (
            given.load(count * plane + first, code.lanes) for plane in range(size[0] * size[1] + 3)
        )
        grid = Grid(_Arithmetic(code), size, cells)
        for row, value in enumerate(spawns.measure(grid, direction, cell, four)):
            found[count * row + first] = value


def _add_up(code: Code, count: Value, span: Value, events: Value, columns: Value, *arrays: Memory) -> None:
    table, sources, codes, stretches, totals = arrays
    with code.count(events) as event:
        its_codes = codes.at(sources[event * 2].to(64) * columns)
        its_table = table.at(sources[event * 2 + 1] * SUMS)
        so_far = Variable(totals.load(event * SUMS, SUMS))
        with code.count(count) as stretch:
            with code.count(span, BLOCK) as first:
                found = [its_codes[stretches[stretch * span + first + place]].to(64) for place in range(BLOCK)]
                block = total([its_table.load(row * SUMS, SUMS) for row in found])
                so_far.value += (block ^ 2**31).to(64) - 2**31  # widened with its sign
            totals[((stretch + 1) * events + event) * SUMS] = so_far.value


class _Arithmetic(NamedTuple):
    code: Code

    def minimum(self, a: Value, b: Value) -> Value:
        return a.call("umin", b)

    def maximum(self, a: Value, b: Value) -> Value:
        return a.call("umax", b)

    def where(self, mask: Value, yes: Value, no: Value) -> Value:
        return where(mask, yes, no)

    def widen(self, value: Value, bits: int) -> Value:
        return value.to(bits)

    def power_of_two(self, exponent: Value) -> Value:
        wide = exponent.to(32)
        return where(wide < 32, wide.like(1) << wide, 0)

    def swipes(self, grid: Grid, ranks: Line, tile: Value, most: int, judge: Judge, given: Line) -> list[list[Line]]:
        code, lanes = self.code, self.code.lanes
        with code.count(largest(ranks).call("vector.reduce.umax", lanes=None).to(64)) as number:
            placed = [where(its == number + 1, tile, cell) - 1 for its, cell in zip(ranks, grid.cells, strict=True)]
            boards = Boards(code, grid.size, placed)
            with code.count(4) as swipe:
                after, _ = boards.slid(Heading.of(swipe.to(8).spread(lanes)))
                judged = judge(grid.holding(after.exponents), after.differ_from(boards), given)
                found = [code.scratch(value.bits, 4 * most * lanes) for value in judged]
                for memory, value in zip(found, judged, strict=True):
                    memory[(number * 4 + swipe) * lanes] = value
        places = [[(number * 4 + swipe) * lanes for swipe in range(4)] for number in range(most)]
        return [[[memory.load(place, lanes) for place in of_rank] for of_rank in places] for memory in found]
