"""All the measures of a spawn, in one fixed order of rows."""

from fractions import Fraction
from functools import reduce

from exact2048.kernels.measures.grid import Grid, Line, Value, either, extremes, total
from exact2048.kernels.measures.heuristics import (
    HEURISTICS,
    TIGHT,
    followed_snake,
    most_rivals,
    rivals,
    safety,
    survival,
    worths,
)
from exact2048.kernels.measures.orderings import ORDERINGS, SpawnContext
from exact2048.rules.limits import Size
from exact2048.rules.spawn import FOUR_CHANCE

FOUR = 2 * (len(ORDERINGS) + len(HEURISTICS))
"""The first rows each hold the `outcome` of a question: whether the spawn took one of the highest cells, and one of the
lowest, of each ordering and then of each heuristic; and last, in this row, whether it was a 4."""
RISKY_ROOM = FOUR + 1
"""The number of empty cells, or 0 unless the spawn could have been safer or less safe. There follow the `safety` that
it gave, and those that a 2 and a 4 would have given in the first empty cell, and then in the second."""
ROWS = RISKY_ROOM + 2 + 2 * TIGHT

_FOUR_ODDS = Fraction(str(FOUR_CHANCE))


def most_options(size: Size) -> int:
    return max(size[0] * size[1], _FOUR_ODDS.denominator)


def outcome(options: Value, counting: Value, answer: Value, most: int) -> Value:
    """One number for three: `counting` of `options` equally likely choices answer yes, and the `answer`, 1 or 0."""
    return answer + (options * (most + 1) + counting) * 2


def measure(after: Grid, direction: Value, cell: Value, four: Value) -> Line:
    """The ROWS for the spawns that led to the boards `after`. They fit 16 bits on a board of up to 128 cells."""
    math, tile = after.math, four + 1
    taken = [cell == number for number in range(len(after.cells))]
    grid = after.holding(math.where(mask, 0, exponent) for mask, exponent in zip(taken, after.cells, strict=True))
    empty = [exponent == 0 for exponent in grid.cells]
    room, context = grid.count(empty), SpawnContext(grid, direction, tile)
    found = [(room, *one) for ordering in ORDERINGS for one in extremes(grid, ordering.measure(context), empty, taken)]

    ranks, rival_count = [], grid.zero
    for is_rival in rivals(grid, taken, room):
        rival_count = rival_count + math.widen(is_rival, 8)
        ranks.append(math.where(is_rival, rival_count, 0))
    rank = total(math.where(mask, its_rank, 0) for mask, its_rank in zip(taken, ranks, strict=True))
    numbers = range(1, most_rivals(grid.size) + 1)
    offered, rank_taken = [rival_count >= number for number in numbers], [rank == number for number in numbers]
    for tried in math.swipes(grid, ranks, tile, len(numbers), worths, followed_snake(grid)):
        best_swipes = [reduce(math.maximum, swipes) for swipes in tried]
        found += [(rival_count, *one) for one in extremes(grid, best_swipes, offered, rank_taken)]
    found.append((grid.zero + _FOUR_ODDS.denominator, grid.zero + _FOUR_ODDS.numerator, four))
    most = most_options(grid.size)
    widened = ([math.widen(part, 16 if most <= 128 else 32) for part in parts] for parts in found)
    outcomes = [outcome(options, counting, answer, most) for options, counting, answer in widened]

    tight_ranks = [math.where(room <= TIGHT, its_rank, 0) for its_rank in ranks]
    by_tile = [math.swipes(grid, tight_ranks, grid.zero + exponent, TIGHT, survival, []) for exponent in (1, 2)]
    safeties = [safety(grid, chances[cell], moved[cell]) for cell in range(TIGHT) for chances, moved in by_tile]
    came = total(math.where(rank * 2 + four == row + 2, value, 0) for row, value in enumerate(safeties))
    risky = (room <= TIGHT) & either((room > row // 2) & (value != came) for row, value in enumerate(safeties))
    return [*outcomes, math.where(risky, room, 0), came, *safeties]
