"""The measures of the fairness tests as vector code. `kernels.measures.plain` has the same two functions in NumPy."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.measures import spawns
from exact2048.kernels.measures.grid import Grid, Line
from exact2048.kernels.measures.heuristics import HEURISTICS, TIGHT, Features, most_rivals, safety, survival_chance
from exact2048.kernels.measures.plain import BLOCK, SUMS, Bytes, Int32s
from exact2048.kernels.vector.boards import Boards, Heading
from exact2048.kernels.vector.build import build, padded
from exact2048.kernels.vector.lanes import Code, Memory, Value, Variable, total, where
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
        grid = Grid(_Arithmetic(), size, cells)
        for row, value in enumerate(spawns.measure(_LookAhead(code), grid, direction, cell, four)):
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


class _Arithmetic:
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


class _LookAhead:
    def __init__(self, code: Code) -> None:
        self._code = code

    def worths(self, grid: Grid, ranks: Line, rival_count: Value, tile: Value, snake: Line) -> list[Line]:
        code, most = self._code, most_rivals(grid.size)
        found = [self._zeros(heuristic.bits, most) for heuristic in HEURISTICS]
        with code.count(rival_count.call("vector.reduce.umax", lanes=None).to(64)) as number:
            best = [Variable(code.constant(heuristic.bits, 0)) for heuristic in HEURISTICS]
            with self._each_swipe(grid, ranks, number + 1, tile) as (_, after, moved):
                features = Features(after, snake)
                for so_far, heuristic in zip(best, HEURISTICS, strict=True):
                    so_far.value = so_far.value.call("umax", heuristic.worth(features, after, moved))
            for worths, so_far in zip(found, best, strict=True):
                worths[number * code.lanes] = so_far.value
        return [self._vectors(worths, most) for worths in found]

    def safeties(self, grid: Grid, ranks: Line, tight: Value) -> Line:
        code = self._code
        found, chances, moves = self._zeros(8, 2 * TIGHT), self._zeros(8, 4), self._zeros(8, 4)
        with code.when(tight.any()), code.count(2 * TIGHT) as row:
            tile = ((row & 1) + 1).to(8).spread(code.lanes)
            with self._each_swipe(grid, ranks, (row >> 1) + 1, tile) as (swipe, after, moved):
                chances[swipe * code.lanes], moves[swipe * code.lanes] = survival_chance(after, moved), moved
            moved_each = [moved != 0 for moved in self._vectors(moves, 4)]
            found[row * code.lanes] = safety(grid, self._vectors(chances, 4), moved_each)
        return self._vectors(found, 2 * TIGHT)

    @contextmanager
    def _each_swipe(self, grid: Grid, ranks: Line, rank: Value, tile: Value) -> Iterator[tuple[Value, Grid, Value]]:
        """With `tile` in the cell of `rank`, a loop over each swipe's number, its boards, and whether it moved."""
        code = self._code
        placed = [where(its == rank, tile, cell) - 1 for its, cell in zip(ranks, grid.cells, strict=True)]
        boards = Boards(code, grid.size, placed)
        with code.count(4) as swipe:
            after, _ = boards.slid(Heading.of(swipe.to(8).spread(code.lanes)))
            yield swipe, grid.holding(after.exponents), after.differ_from(boards)

    def _zeros(self, bits: int, vectors: int) -> Memory:
        memory = self._code.scratch(bits, vectors * self._code.lanes)
        for number in range(vectors):
            memory[number * self._code.lanes] = self._code.constant(bits, 0)
        return memory

    def _vectors(self, memory: Memory, vectors: int) -> Line:
        return [memory.load(number * self._code.lanes, self._code.lanes) for number in range(vectors)]
