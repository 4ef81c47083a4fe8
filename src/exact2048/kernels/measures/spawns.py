"""All the measures of a spawn, in one fixed order of rows."""

from collections.abc import Sequence
from typing import Protocol

from exact2048.kernels.measures.grid import Grid, Line, Value, extremes, total
from exact2048.kernels.measures.heuristics import HEURISTICS, TIGHT, followed_snake, most_rivals, rivals
from exact2048.kernels.measures.orderings import ORDERINGS, SpawnContext

EXTREMES = 2 * (len(ORDERINGS) + len(HEURISTICS))
"""The highest and the lowest cells of each ordering, and then of each heuristic."""

TAKEN = slice(0, EXTREMES)
"""For each extreme, 1 where the spawn took one of its cells."""
OPTIONS = slice(EXTREMES, 2 * EXTREMES)
"""For each extreme, how many cells it had."""
ROOM, RIVALS, RANK = range(2 * EXTREMES, 2 * EXTREMES + 3)
"""The empty cells, which the orderings chose among; those that the heuristics did; and which of these was taken."""
SAFETIES = slice(RANK + 1, RANK + 1 + 2 * TIGHT)
"""Where the room is tight, the `safety` after a 2 and after a 4 in the first empty cell, and then in the second."""
ROWS = SAFETIES.stop


class LookAhead(Protocol):
    """Tries new tiles and the swipes after them. `ranks` numbers the rival cells from 1, and is 0 in the others."""

    def worths(self, grid: Grid, ranks: Line, rival_count: Value, tile: Value, snake: Line) -> list[Line]:
        """For each heuristic and each rank, the worth of the best swipe after `tile` spawns in that cell."""

    def safeties(self, grid: Grid, ranks: Line, tight: Value) -> Line:
        """The rows SAFETIES. Where a board is not `tight`, or has no such cell, they may hold anything."""


def measure(look_ahead: LookAhead, after: Grid, direction: Value, cell: Value, four: Value) -> Sequence[Value]:
    """The ROWS bytes for the spawns that led to the boards `after`."""
    math, tile = after.math, four + 1
    taken = [cell == number for number in range(len(after.cells))]
    grid = after.holding(math.where(mask, 0, exponent) for mask, exponent in zip(taken, after.cells, strict=True))
    empty = [exponent == 0 for exponent in grid.cells]
    room, context = grid.count(empty), SpawnContext(grid, direction, tile)
    found = [one for ordering in ORDERINGS for one in extremes(grid, ordering.measure(context), empty, taken)]

    ranks, rival_count = [], grid.zero
    for is_rival in rivals(grid, taken, room):
        rival_count = rival_count + math.widen(is_rival, 8)
        ranks.append(math.where(is_rival, rival_count, 0))
    rank = total(math.where(mask, its_rank, 0) for mask, its_rank in zip(taken, ranks, strict=True))
    numbers = range(1, most_rivals(grid.size) + 1)
    offered, rank_taken = [rival_count >= number for number in numbers], [rank == number for number in numbers]
    for worths in look_ahead.worths(grid, ranks, rival_count, tile, followed_snake(grid)):
        found += extremes(grid, worths, offered, rank_taken)

    safeties = look_ahead.safeties(grid, ranks, room <= TIGHT)
    real = [math.where((room <= TIGHT) & (room > row // 2), value, 0) for row, value in enumerate(safeties)]
    return [*(one.taken for one in found), *(one.options for one in found), room, rival_count, rank, *real]
