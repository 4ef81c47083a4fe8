"""Many boards at once, cell by cell, and the few operations that NumPy and the compiler spell differently."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any, Protocol

from exact2048.rules.limits import Size

Value = Any
Line = list[Value]
Judge = Callable[["Grid", Value, Line], Line]
"""Numbers for a swipe, from the boards after it, whether it moved, and whatever else was `given`."""


class Arithmetic(Protocol):
    def minimum(self, a: Value, b: Value) -> Value: ...

    def maximum(self, a: Value, b: Value) -> Value: ...

    def where(self, mask: Value, yes: Value, no: Value) -> Value:
        """One of `yes` and `no` may be a plain number."""

    def widen(self, value: Value, bits: int) -> Value:
        """A mask becomes 0 or 1."""

    def power_of_two(self, exponent: Value) -> Value:
        """In 32 bits, so it is 0 from an exponent of 32 on."""

    def swipes(self, grid: "Grid", ranks: Line, tile: Value, most: int, judge: Judge, given: Line) -> Sequence[Any]:
        """Try `tile` in each cell that `ranks` numbers from 1, and each swipe after it.

        Gives `judge`'s numbers by [number][rank - 1][swipe], for `most` ranks. One that a board lacks holds anything.
        """


@dataclass(frozen=True)
class Grid:
    math: Arithmetic
    size: Size
    cells: Line
    """Exponents in bytes, row by row, with 0 for an empty cell."""

    def holding(self, cells: Iterable[Value]) -> "Grid":
        return Grid(self.math, self.size, list(cells))

    @property
    def rows(self) -> list[Line]:
        return [self.cells[first : first + self.size[1]] for first in range(0, len(self.cells), self.size[1])]

    @property
    def columns(self) -> list[Line]:
        return [self.cells[first :: self.size[1]] for first in range(self.size[1])]

    @property
    def places(self) -> list[tuple[int, int]]:
        """The row and column of each cell."""
        return [divmod(cell, self.size[1]) for cell in range(len(self.cells))]

    @property
    def neighbour_pairs(self) -> list[tuple[Value, Value]]:
        return [pair for line in self.rows + self.columns for pair in pairwise(line)]

    @property
    def zero(self) -> Value:
        return self.cells[0] & 0

    def count(self, masks: Iterable[Value]) -> Value:
        """How many of the masks are set, in a byte."""
        return total(self.math.widen(mask, 8) for mask in masks)

    def distance(self, a: Value, b: Value) -> Value:
        return self.math.maximum(a, b) - self.math.minimum(a, b)


def extremes(grid: Grid, values: Line, offered: Line, taken: Line) -> Iterator[tuple[Value, Value]]:
    """For the highest and then the lowest of the `offered` values: how many share it, and 1 where one was `taken`."""
    math = grid.math
    for signed in (values, [~value for value in values]):
        highest = reduce(
            math.maximum, (math.where(mask, value, 0) for mask, value in zip(offered, signed, strict=True))
        )
        best = [mask & (value == highest) for mask, value in zip(offered, signed, strict=True)]
        yield grid.count(best), math.widen(either(map(operator.and_, best, taken)), 8)


def total(values: Iterable[Value]) -> Value:
    return reduce(operator.add, values)


def either(masks: Iterable[Value]) -> Value:
    return reduce(operator.or_, masks)


def sortable(signed: Value, bits: int) -> Value:
    """The unsigned number that sorts as this signed one does."""
    return signed ^ (1 << bits - 1)
