"""The rule, for a vector of boards. No table and no branch: every lane runs every instruction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Self

from exact2048.kernels.vector.draws import Draw, Key
from exact2048.kernels.vector.lanes import Code, Memory, Value, either, folded, largest, total, where
from exact2048.kernels.vector.layout import load_cells, store_cells, sum_of_byte_pairs
from exact2048.rules.limits import Size
from exact2048.rules.spawn import OPENING_TILES

Line = list[Value]
Grid = dict[tuple[int, int], Value]

EMPTY = 255
"""In registers a cell is its exponent less one, so an empty cell wraps round to 255. It alone has its top bit set,
and a saturating add leaves it alone, so two empty cells may "merge" without harm."""

FIRST_MARK = 128
"""`MarkedBoards` number their empty cells from here up. As signed bytes, marks lie at least 65 below every tile, while
two tiles, or the marks of two neighbours, differ by less than 64."""


@dataclass(frozen=True)
class Heading:
    """A direction in each lane. Up and left go towards the start of a line; right and down are `backward`."""

    vertical: Value
    backward: Value

    @classmethod
    def of(cls, direction: Value) -> Self:
        return cls(direction & 1 == 0, direction - 1 < 2)

    @property
    def direction(self) -> Value:
        return where(self.vertical, where(self.backward, 2, 0), where(self.backward, 1, 3))


@dataclass(frozen=True)
class Boards:
    code: Code
    size: Size
    cells: list[Value]
    """Row by row; see EMPTY."""

    VACATED: ClassVar[int] = EMPTY
    """What a slide leaves in a cell that a tile has left."""

    @classmethod
    def load(cls, code: Code, size: Size, boards: Memory) -> Self:
        return cls(code, size, [cell - 1 for cell in load_cells(code, boards, size[0] * size[1])])

    @classmethod
    def opened(cls, code: Code, size: Size, key: Key, index: Value) -> tuple["Boards", Value, Value]:
        """New games: their boards, the number of 4s on each, and the latest draw's luck."""
        boards = Boards(code, size, [code.constant(8, EMPTY)] * (size[0] * size[1]))
        draws = [Draw.of(key, index, code.constant(32, number)) for number in range(OPENING_TILES)]
        for draw in draws:
            boards = boards.spawned(draw)
        return boards, total([draw.four for draw in draws]), draws[-1].luck

    def store(self, boards: Memory) -> None:
        store_cells(self.code, boards, self.exponents)

    def holding(self, cells: list[Value]) -> Self:
        return type(self)(self.code, self.size, cells)

    @property
    def exponents(self) -> list[Value]:
        return [cell + 1 for cell in self.cells]

    @property
    def rows(self) -> list[Line]:
        return [self.cells[first : first + self.size[1]] for first in range(0, len(self.cells), self.size[1])]

    @property
    def columns(self) -> list[Line]:
        return [self.cells[first :: self.size[1]] for first in range(self.size[1])]

    def marked(self) -> "MarkedBoards":
        cells = [cell.call("umin", FIRST_MARK + place) for place, cell in enumerate(self.cells)]
        return MarkedBoards(self.code, self.size, cells)

    def holds(self, exponent: Value) -> Value:
        """Whether a board has a tile of this exponent or a larger one."""
        return ~folded("smax", self.cells).signed_below(exponent - 1)

    def differ_from(self, other: "Boards") -> Value:
        return either([a ^ b for a, b in zip(self.cells, other.cells, strict=True)]) != 0

    def slid(self, heading: Heading) -> tuple[Self, list[Value]]:
        """The boards after a swipe, and the exponents that merges made (0 for no merge).

        Each board is turned so that its swipe goes left, slid, and turned back. A blocked swipe changes nothing.
        """
        rows, columns = self.size
        turned = self.holding(_reversed_where(heading.backward, self.cells))
        grid = {(row, column): cell for row, line in enumerate(turned.rows) for column, cell in enumerate(line)}
        grid = _transposed_where(heading.vertical, grid, self.VACATED)
        made = []
        for row in range(max(self.size)):
            places = sorted(place for place in grid if place[0] == row)
            line, merges = slide_line([grid[place] for place in places], self.VACATED)
            grid.update(zip(places, line, strict=True))
            made += merges
        grid = _transposed_where(heading.vertical, grid, self.VACATED)
        cells = [grid[row, column] for row in range(rows) for column in range(columns)]
        return self.holding(_reversed_where(heading.backward, cells)), made

    def spawned(self, draw: Draw) -> "Boards":
        """With the draw's tile in the cell that it picks. A full board, or a `four` of EMPTY, changes nothing."""
        return MarkedBoards(self.code, self.size, self.cells).spawned(draw).unmarked()


class MarkedBoards(Boards):
    """Boards on which any number with its top bit set means an empty cell. See FIRST_MARK.

    A spawn has to number the empty cells. Leaving those numbers in place saves the work of wiping them, and makes the
    next test for legal moves cheaper, because equal neighbours are then always tiles.
    """

    VACATED = FIRST_MARK

    def unmarked(self) -> Boards:
        return Boards(self.code, self.size, [cell.call("smax", EMPTY) for cell in self.cells])

    @property
    def exponents(self) -> list[Value]:
        return self.unmarked().exponents

    def legal(self) -> list[Value]:
        """A mask for each direction. Neighbours' marks must differ, as after `marked` or a spawn, but not a slide."""
        (up, down), (left, right) = _can_slide(self.columns), _can_slide(self.rows)
        return [up, right, down, left]

    def spawned(self, draw: Draw, only: Value | None = None) -> "MarkedBoards":
        """`only` leaves out the lanes in which it is not set. Their empty cells are marked afresh all the same."""
        columns, marked = self.size[1], list(self.cells)
        mark = self.code.opaque(8, FIRST_MARK)
        for place in sorted(range(len(marked)), key=lambda place: place % columns):  # the original's order
            empty = _is_empty(self.cells[place])
            marked[place] = where(empty, mark, self.cells[place])
            mark = mark.plus_one_where(empty)
        chosen = draw.rank(mark - FIRST_MARK) + FIRST_MARK
        if only is not None:
            chosen = where(only, chosen, EMPTY)  # no mark is that large
        return self.holding([where(cell == chosen, draw.four, cell) for cell in marked])


def slide_line(line: Line, vacated: int = EMPTY) -> tuple[Line, list[Value]]:
    """Slide towards the start. Also returns the exponents that merges made."""
    line = list(line)
    for place in reversed(range(len(line) - 1)):
        line[place:] = _closed_where(_is_empty(line[place]), line[place:], vacated)
    made = _merges(line)
    for place in range(len(line) - 1):
        pair = line[place] == line[place + 1]
        # Two empty cells "merge" too. A mark has room to grow by one and stay a mark, but EMPTY must not wrap round.
        line[place] = line[place].call("uadd.sat", pair.to(8)) if vacated == EMPTY else line[place].plus_one_where(pair)
        line[place + 1 :] = _closed_where(pair, line[place + 1 :], vacated)
    return line, made


def makes(target: Value, made: list[Value], four: Value) -> Value:
    """Whether a move makes a new tile of the `target` exponent: by one of the merges in `made`, or by its spawn."""
    return either([exponent == target for exponent in made]) | (four + 1 >= target)


def with_points(code: Code, groups: Sequence[list[Value]], use: Callable[..., Value]) -> Value:
    """`use(*points)`, with the sum of the tiles made for each group of exponents. Its result must have a fixed width.

    The sums take 16-bit lanes when they fit, which is nearly always, and 64-bit lanes otherwise.
    """

    def small_sum(made: list[Value]) -> Value:
        # Only AVX-512 can shift 16-bit lanes by different amounts, so a tile is made as its low and its high byte.
        bits = [(exponent < 8, code.constant(8, 1) << (exponent & 7)) for exponent in made]
        return sum_of_byte_pairs([(where(is_low, bit & 254, 0), where(is_low, 0, bit)) for is_low, bit in bits])

    def large_sum(made: list[Value]) -> Value:
        one = code.constant(64, 1)
        return total([one << exponent.to(64) & ~one for exponent in made])

    fitting = 16 - max(map(len, groups)).bit_length()
    large = largest([exponent for made in groups for exponent in made]) > fitting
    return code.choose(~large.any(), lambda: use(*map(small_sum, groups)), lambda: use(*map(large_sum, groups)))


def _merges(packed: Line) -> list[Value]:
    """Of two pairs that share a tile only one can merge, so every two pairs share one entry."""
    made, taken = [], packed[0].like(0) != 0
    for a, b in pairwise(packed):
        taken = (a == b) & (a < 128) & ~taken
        made.append(where(taken, a + 2, 0))
    return [either(made[first : first + 2]) for first in range(0, len(made), 2)]


def _is_empty(cell: Value) -> Value:
    return cell >= FIRST_MARK


def _closed_where(mask: Value, line: Line, vacated: int) -> Line:
    """Without its first cell, the others moving up."""
    moved_up: list[Value | int] = [*line[1:], vacated]
    return [where(mask, following, cell) for cell, following in zip(line, moved_up, strict=True)]


def _reversed_where(mask: Value, cells: list[Value]) -> list[Value]:
    return [where(mask, opposite, cell) for cell, opposite in zip(cells, reversed(cells), strict=True)]


def _transposed_where(mask: Value, grid: Grid, vacated: int) -> Grid:
    """An oblong board and its transpose lie over each other, and a cell that one of them lacks is empty."""
    places = sorted({*grid, *(place[::-1] for place in grid)})
    return {
        (row, column): where(mask, grid.get((column, row), vacated), grid.get((row, column), vacated))
        for row, column in places
    }


def _can_slide(lines: list[Line]) -> tuple[Value, Value]:
    """Whether lines with marks can slide towards their start, and towards their end.

    The difference of two neighbours tells all: it is 0 for equal tiles, far below 0 for a gap before a tile, and far
    above 0 for a gap after one.
    """
    steps = [a.call("ssub.sat", b) for line in lines for a, b in pairwise(line)]
    steps = steps or [lines[0][0].like(1)]  # no pair, no slide
    merges = folded("umin", steps) == 0
    return merges | folded("smin", steps).signed_below(-64), merges | ~folded("smax", steps).signed_below(65)
