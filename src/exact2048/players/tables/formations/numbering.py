"""Every position of a formation, numbered without gaps, and its moves as look-up tables.

The free cells are cut into a first and a second half. A half's *code* has a digit for the exponent in each of its
cells, and a position's *key* is the first code times 2^32 plus the second. The *mass* is the sum of the free tiles, and
a *layer* is all the positions of one mass. Within a layer, positions are numbered by their first half, and then by the
*rank* of their second half among those of the same mass. Tables on disk depend on this order.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.players.tables.formations.shapes import SIDE, SLACK, Formation
from exact2048.rules import Direction
from exact2048.rules.board import lines, slide_line

Array = NDArray[Any]

WALL_MOVED = 2**60
"""Added to the key after a slide that the formation does not allow."""

_SECOND = 2**32 - 1
_LINES = [
    [[SIDE * row + column for row, column in line] for line in lines((SIDE, SIDE), direction)]
    for direction in Direction
]


class Half(NamedTuple):
    """Facts about each filling of some free cells. Sets of cells have a bit for each free cell of the formation."""

    code: Array
    mass: Array
    empty: Array
    small: Array
    """The cells that hold a 2 or a 4."""
    met: Array
    """Whether a target holds the goal."""
    lines: Array
    """What it adds to the codes of the four columns, and then of the four rows."""


class Numbering(NamedTuple):
    first: Half
    """In the order of their codes."""
    second: Half
    """In the order of their masses and ranks."""
    groups: Array
    """By half the mass: where the second halves of that mass begin."""
    ranks: Array
    """By the code of a second half."""
    places: Array
    """For each free cell, the key of a lone 2 in it."""
    slides: Array
    """By direction, line and the line's code: what the line adds to the key after the slide."""
    settled: Array
    """By the set of empty cells: whether a slide can leave just those empty."""
    spawned: Array
    """By the set of empty cells: the cells in which the latest spawn can have landed."""
    second_at: Array
    """By the code of a second half: where it is in `second`."""

    def starts(self, mass: int) -> Array:
        """For each first half, the number of its first position in a layer. One more entry has the layer's length."""
        rest = (mass - self.first.mass) // 2
        counts = np.where(rest < 0, 0, np.diff(self.groups)[rest.clip(min=0)])
        return np.cumsum(np.insert(counts, 0, 0), dtype=np.int64)

    def numbers(self, keys: Array, starts: Array) -> Array:
        """The numbers of some positions of one layer."""
        numbers: Array = starts.take(keys >> 32) + self.ranks.take(keys & _SECOND)
        return numbers

    def halves(self, keys: Array) -> tuple[Array, Array]:
        """Where the halves of some positions are in `first` and `second`."""
        return keys >> 32, self.second_at.take(keys & _SECOND)

    def after_moves(self, keys: Array) -> Array:
        """A row for each direction, with the key after that move, or -1 where the move is not allowed."""
        first, second = self.halves(keys)
        codes = (self.first.lines.take(first, axis=0) + self.second.lines.take(second, axis=0)).T.astype(np.intp, "C")
        across = [codes[direction % 2 * SIDE :][:SIDE] for direction in Direction]
        moved = np.array([sum(map(np.take, slides, own)) for slides, own in zip(self.slides, across, strict=True)])
        return np.where((moved == keys) | (moved >= WALL_MOVED), -1, moved)

    def after_each_move(self, key: int) -> list[int]:
        """As `after_moves`, for one position, in a tenth of the time."""
        codes = (self.first.lines[key >> 32] + self.second.lines[self.second_at[key & _SECOND]]).tolist()
        moved = (
            sum(self.slides.item(way, line, codes[way % 2 * SIDE + line]) for line in range(SIDE)) for way in range(4)
        )
        return [-1 if after == key or after >= WALL_MOVED else after for after in moved]

    def open_cells(self, keys: Array) -> Array:
        """The sets of cells in which a spawn can land. Where the goal is met, play stops, so there are none."""
        first, second = self.halves(keys)
        met = self.first.met.take(first) | self.second.met.take(second)
        return np.where(met, 0, self.first.empty.take(first) | self.second.empty.take(second))


def masses(goal: int) -> range:
    return range(2, goal + SLACK + 1, 2)


@lru_cache(maxsize=8)
def numbering_of(formation: Formation, goal: int) -> Numbering:
    free, radix = formation.free, masses(goal)[-1].bit_length()
    halves = free[: len(free) // 2], free[len(free) // 2 :]
    first, second = (_half(formation, goal, cells, radix) for cells in halves)
    order = np.lexsort((second.small, second.empty, second.mass))  # like halves together, for the branch predictor
    second, second_at = Half(*(facts[order] for facts in second)), np.argsort(order)
    groups = np.searchsorted(second.mass, range(0, masses(goal)[-1] + 8, 2)).astype(np.int64)
    ranks = (second_at - np.searchsorted(second.mass, second.mass)[second_at]).astype(np.int32)
    places = {
        cell: radix**digit << shift
        for cells, shift in zip(halves, (32, 0), strict=True)
        for digit, cell in enumerate(cells)
    }
    slides = np.zeros((len(Direction), SIDE, radix**SIDE), np.int64)
    for direction, line in product(Direction, range(SIDE)):
        cells = _LINES[direction][line]
        exponents, allowed = _slid(tuple(cell in places for cell in cells), radix)
        before = exponents[0] @ [_line_place(cell, cells, free, radix) for cell in cells]
        after = exponents[1] @ np.array([places.get(cell, 0) for cell in cells], np.int64)
        slides[direction, line, before] = np.where(allowed, after, WALL_MOVED)
    settled = settled_sets(formation)
    sets = np.arange(len(settled))
    spawned = sum(settled[sets | 1 << bit].astype(np.uint16) << bit for bit in range(len(free)))
    keys = np.array(list(places.values()), np.int64)
    return Numbering(first, second, groups, ranks, keys, slides, settled, np.asarray(spawned), second_at)


def settled_sets(formation: Formation) -> Array:
    """A slide leaves a cell empty, and in each line the empty cells come last."""
    sets = np.arange(2 ** len(formation.free))
    empty = np.zeros((SIDE * SIDE, len(sets)), bool)
    empty[list(formation.free)] = [sets >> bit & 1 for bit in range(len(formation.free))]
    along = empty[np.array(_LINES)]
    settled: Array = (along[:, :, :-1] <= along[:, :, 1:]).all(axis=(1, 2)).any(axis=0) & (sets > 0)
    return settled


def _half(formation: Formation, goal: int, cells: Sequence[int], radix: int) -> Half:
    code = np.arange(radix ** len(cells), dtype=np.int64)
    exponents = code[:, None] // radix ** np.arange(len(cells)) % radix
    tiles = np.where(exponents > 0, 1 << exponents, 0)
    bits = [1 << formation.free.index(cell) for cell in cells]
    crossing = _LINES[Direction.UP] + _LINES[Direction.LEFT]
    in_lines = [[_line_place(cell, line, formation.free, radix) for line in crossing] for cell in cells]
    return Half(
        code,
        tiles.sum(axis=1),
        ((tiles == 0) @ bits).astype(np.uint16),
        (((tiles == 2) | (tiles == 4)) @ bits).astype(np.uint16),
        ((tiles == goal) & np.isin(cells, formation.targets)).any(axis=1),
        (exponents @ in_lines).astype(np.uint16),
    )


def _line_place(cell: int, line: Sequence[int], free: Sequence[int], radix: int) -> int:
    """A line's code has a digit for each of its free cells."""
    digits = sorted(set(line) & set(free))
    return int(radix ** digits.index(cell)) if cell in digits else 0


@lru_cache(maxsize=32)
def _slid(free: tuple[bool, ...], radix: int) -> tuple[Array, Array]:
    """Every filling of a line, as exponents before and after its slide, and whether its walls stood still."""
    tiles = [0, *(2**exponent for exponent in range(1, radix))]
    before = list(product(*(tiles if is_free else [2 ** (radix + 1 + place)] for place, is_free in enumerate(free))))
    both = np.array([before, [slide_line(line).tiles for line in before]], np.int64)
    allowed = (both[0] == both[1])[:, ~np.array(free)].all(axis=1)
    return np.bitwise_count((both - 1).clip(min=0)).astype(np.int64), allowed
