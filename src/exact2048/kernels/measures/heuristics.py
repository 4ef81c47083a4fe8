"""How players judge a board. A cell is worth as much as the best swipe that a new tile in it would leave."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from exact2048.kernels.measures.grid import Grid, Line, Value, either, sortable, total
from exact2048.rules.limits import Size
from exact2048.rules.spawn import FOUR_CHANCE

TIGHT = 2
"""With more empty cells than this, no two spawns can end a game."""

_CELLS_A_SPAWN = 128
_SNAKE_CELLS = 16
_BLOCKED = 2**30
_TENTHS_FOR_A_FOUR = round(10 * FOUR_CHANCE)


class Features:
    """What players look at in a board. Each is a signed number of 16 bits, but `snake`, which has 32."""

    def __init__(self, grid: Grid, snake_steps: Line) -> None:
        self._grid, self._math, self._snake_steps = grid, grid.math, snake_steps
        wide = (grid.math.widen(cell, 16) for cell in grid.cells)
        self._squares = grid.holding(cell * cell for cell in wide)

    @cached_property
    def room(self) -> Value:
        """The empty cells."""
        return self._math.widen(self._grid.count(cell == 0 for cell in self._grid.cells), 16)

    @cached_property
    def pairs(self) -> Value:
        """The pairs of equal neighbours."""
        grid = self._grid
        by_axis = (
            grid.count((a == b) & (a != 0) for line in lines for a, b in pairwise(line)) for lines in _axes(grid)
        )
        return total(self._math.widen(count, 16) for count in by_axis)

    @cached_property
    def roughness(self) -> Value:
        """The sum of the differences between neighbouring tiles. Each line's is summed in a signed byte."""
        grid, math = self._grid, self._math
        by_line = (
            total(math.where(math.minimum(a, b) == 0, 0, grid.distance(a, b)) for a, b in pairwise(line))
            for lines in _axes(grid)
            for line in lines
        )
        return total(math.widen(steps ^ 128, 16) - 128 for steps in by_line)

    @cached_property
    def disorder(self) -> Value:
        """Twice the lesser of each line's rises and falls."""
        apart = self._squares.distance
        lines = [line for lines in _axes(self._squares) for line in lines]
        return total(total(apart(a, b) for a, b in pairwise(line)) - apart(line[0], line[-1]) for line in lines)

    @cached_property
    def lean(self) -> Value:
        """How much the large tiles lie towards one corner."""
        return self._lean(self._squares.rows) + self._lean(self._squares.columns)

    @property
    def snake(self) -> Value:
        return _along_snake(self._grid, self._snake_steps)

    def _lean(self, lines: Sequence[Line]) -> Value:
        moment = total(total(line) * ((2 * place + 1 - len(lines)) % 2**16) for place, line in enumerate(lines))
        return self._math.minimum(moment, ~moment + 1)  # of a number and its negative, the one without a sign bit


class Heuristic(NamedTuple):
    aim: str
    """To follow "a player who wants"."""
    value: Callable[[Features], Value]
    bits: int = 16


HEURISTICS = (
    Heuristic("room", lambda it: it.room),
    Heuristic("ordered lines", lambda it: (it.room + it.pairs) * 4 - it.disorder),
    Heuristic("like tiles together", lambda it: it.room * 3 - it.roughness),
    Heuristic("large tiles in a corner", lambda it: it.room * 10 + it.lean),
    Heuristic("tiles in a snake", lambda it: it.snake, bits=32),
    Heuristic("a tidy board", lambda it: it.room * 80 + (it.pairs - it.roughness) * 20 - it.disorder * 5 + it.lean * 2),
)


def most_rivals(size: Size) -> int:
    """Bounds the work: on 4x4, a spawn is compared with at most 8 cells, its own included."""
    cells = size[0] * size[1]
    return min(cells, max(TIGHT, _CELLS_A_SPAWN // cells))


def rivals(grid: Grid, taken: Sequence[Value], room: Value) -> Line:
    """A mask for each cell: whether the spawn is compared with it.

    Where the empty cells are too many, they are dealt into groups, and the spawn is compared with its own group. The
    dealing takes no notice of the spawn, so within its group a fair spawn is still equally likely to be anywhere.
    """
    math, empty = grid.math, [cell == 0 for cell in grid.cells]
    groups = grid.count(room > cells for cells in range(0, len(grid.cells), most_rivals(grid.size)))
    dealt, group = [], grid.zero
    for is_empty in empty:
        dealt.append(group)
        group = group + math.widen(is_empty, 8)
        group = math.where(group < groups, group, 0)
    own = either(math.where(mask, group, 0) for mask, group in zip(taken, dealt, strict=True))
    return [is_empty & (group == own) for is_empty, group in zip(empty, dealt, strict=True)]


def followed_snake(grid: Grid) -> Line:
    """For each cell, its step along the first of the eight winding paths that fit the board best."""
    math, zero = grid.math, grid.zero
    tiles = [math.power_of_two(math.where(cell == 0, 32, cell)) for cell in grid.cells]
    first, *others = snakes = _snakes(grid.size)
    best, *fits = (sortable(total(tile << step for tile, step in zip(tiles, s, strict=True)), 32) for s in snakes)
    steps = [zero + step for step in first]
    for snake, fit in zip(others, fits, strict=True):
        better, best = fit > best, math.maximum(fit, best)
        steps = [math.where(better, step, so_far) for step, so_far in zip(snake, steps, strict=True)]
    return steps


def worths(grid: Grid, moved: Value, snake_steps: Line) -> Line:
    """What each of HEURISTICS makes of a swipe, for sorting. One that moves nothing comes last."""
    features, where = Features(grid, snake_steps), grid.math.where
    values = ((heuristic.value(features), heuristic.bits) for heuristic in HEURISTICS)
    return [
        where(moved, sortable(value, 16), 0) if bits == 16 else sortable(where(moved, value, value - _BLOCKED), 32)
        for value, bits in values
    ]


def survival(grid: Grid, moved: Value, _: Line) -> Line:
    """The chance, in tenths, that the spawn after this swipe does not end the game, and 1 if the swipe moved at all."""
    math, pairs = grid.math, grid.neighbour_pairs
    safe = (grid.count(cell == 0 for cell in grid.cells) > 1) | either(a == b for a, b in pairs)
    beside_the_gap = [math.where(math.minimum(a, b) == 0, a + b, 0) for a, b in pairs]
    two, four = (math.widen(either(tile == exponent for tile in beside_the_gap), 8) for exponent in (1, 2))
    tenths = math.where(safe, 10, two * (10 - _TENTHS_FOR_A_FOUR) + four * _TENTHS_FOR_A_FOUR)
    return [math.where(moved, tenths, 0), math.widen(moved, 8)]


def safety(grid: Grid, chances: Line, moved: Line) -> Value:
    """From each swipe's `survival`, the chance of a player halfway between the safest and a random one, in 240ths."""
    math, swipes = grid.math, total(moved)
    twelve_over_swipes = total(math.widen(swipes == number, 8) * (12 // number) for number in range(1, 5))
    return reduce(math.maximum, chances) * 12 + total(chances) * twelve_over_swipes


def _axes(grid: Grid) -> list[list[Line]]:
    """The rows and the columns, but for those of a single cell."""
    return [lines for lines in (grid.rows, grid.columns) if len(lines[0]) > 1]


def _along_snake(grid: Grid, steps: Line) -> Value:
    """The sum of the tiles, each doubled at every step of the path. Past 16384 it wraps, which only blunts a bet."""
    math = grid.math
    return total(
        math.power_of_two(math.where(cell == 0, 32, cell + step)) for cell, step in zip(grid.cells, steps, strict=True)
    )


@cache
def _snakes(size: Size) -> list[list[int]]:
    """The eight paths that wind through the board, as each cell's step. The last 16 cells count 0 to 15."""

    def along(lines: int, length: int) -> list[Value]:
        steps = np.maximum(np.arange(lines * length) - max(0, lines * length - _SNAKE_CELLS), 0).reshape(lines, length)
        steps[1::2] = steps[1::2, ::-1]
        return [steps[::down, ::across] for down in (1, -1) for across in (1, -1)]

    return [path.ravel().tolist() for path in (*along(*size), *map(np.transpose, along(*size[::-1])))]
