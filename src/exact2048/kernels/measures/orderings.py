"""Ways to order the empty cells that a spawn could have taken, by looking at the board as the swipe left it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

from exact2048.kernels.measures.grid import Grid, Line, Value, either, sortable, total
from exact2048.rules import Direction


@dataclass(frozen=True)
class SpawnContext:
    """What was known when each spawn's cell was drawn. Its value is drawn first."""

    grid: Grid
    direction: Value
    tile: Value
    """The new tile's exponent."""

    @cached_property
    def neighbours(self) -> list[Line]:
        """For each cell, the tiles next to it, on as many sides as it has neighbours."""
        cells = dict(zip(self.grid.places, self.grid.cells, strict=True))
        sides = (-1, 0), (1, 0), (0, -1), (0, 1)
        return [[cells[r + y, c + x] for y, x in sides if (r + y, c + x) in cells] for r, c in cells]

    @cached_property
    def nearest_tiles(self) -> list[list[tuple[Value, Value]]]:
        """For each cell, the nearest tile before and after it in its row, and in its column. 0 stands for none."""
        across, down = ([self._on_both_sides(line) for line in lines] for lines in (self.grid.rows, self.grid.columns))
        return [[across[row][column], down[column][row]] for row, column in self.grid.places]

    def _on_both_sides(self, line: Line) -> list[tuple[Value, Value]]:
        def nearest_before(cells: Line) -> Line:
            seen = [self.grid.zero]
            for cell in cells[:-1]:
                seen.append(self.grid.math.where(cell == 0, seen[-1], cell))
            return seen

        return list(zip(nearest_before(line), reversed(nearest_before(line[::-1])), strict=True))


class Ordering(NamedTuple):
    measure: Callable[[SpawnContext], Line]
    """A byte for each cell."""
    highest: str
    """What a new tile in the highest of the empty cells did, to follow "312 new tiles"."""
    lowest: str


def _by_columns(spawn: SpawnContext) -> Line:
    zero, rows = spawn.grid.zero, spawn.grid.size[0]
    return [zero + (column * rows + row) for row, column in spawn.grid.places]


def _by_rows(spawn: SpawnContext) -> Line:
    zero = spawn.grid.zero
    return [zero + cell for cell in range(len(spawn.grid.cells))]


def _from_the_centre(spawn: SpawnContext) -> Line:
    zero, (rows, columns) = spawn.grid.zero, spawn.grid.size
    return [zero + (abs(2 * row - rows + 1) + abs(2 * column - columns + 1)) for row, column in spawn.grid.places]


def _from_the_wall(spawn: SpawnContext) -> Line:
    """The wall is the one that the swipe went towards."""
    up, right, down, left = (spawn.grid.math.widen(spawn.direction == int(direction), 8) for direction in Direction)
    return [sortable((up - down) * row + (left - right) * column, 8) for row, column in spawn.grid.places]


def _merges(spawn: SpawnContext) -> Line:
    """The lines in which the new tile could merge, less those in which it parts a pair."""
    count, tile = spawn.grid.count, spawn.tile
    return [
        sortable(count((a == tile) | (b == tile) for a, b in lines) - count((a == b) & (a != 0) for a, b in lines), 8)
        for lines in spawn.nearest_tiles
    ]


def _beside_an_equal(spawn: SpawnContext) -> Line:
    return [spawn.grid.math.widen(either(tile == spawn.tile for tile in tiles), 8) for tiles in spawn.neighbours]


def _smoothness(spawn: SpawnContext) -> Line:
    """Minus the sum of the differences between the new tile and its neighbours."""
    grid, zero = spawn.grid, spawn.grid.zero
    return [
        sortable(zero - total(grid.math.where(tile != 0, grid.distance(tile, spawn.tile), 0) for tile in tiles), 8)
        for tiles in spawn.neighbours
    ]


def _line_order(spawn: SpawnContext) -> Line:
    """Minus the depth of the dips that the new tile makes between larger ones."""
    math = spawn.grid.math
    return [~total(math.maximum(math.minimum(a, b), spawn.tile) for a, b in lines) for lines in spawn.nearest_tiles]


def _from_the_largest(spawn: SpawnContext) -> Line:
    """Where the largest tile stands more than once, the last one counts."""
    grid, zero = spawn.grid, spawn.grid.zero
    largest, its_row, its_column = reduce(grid.math.maximum, grid.cells), zero, zero
    for (row, column), cell in zip(grid.places, grid.cells, strict=True):
        here = cell == largest
        its_row, its_column = grid.math.where(here, row, its_row), grid.math.where(here, column, its_column)
    down = [grid.distance(its_row, zero + row) for row in range(grid.size[0])]
    across = [grid.distance(its_column, zero + column) for column in range(grid.size[1])]
    return [down[row] + across[column] for row, column in grid.places]


LISTS = (
    Ordering(_by_columns, "took the last empty cell, listed by column", "took the first empty cell, listed by column"),
    Ordering(_by_rows, "took the last empty cell, listed by row", "took the first empty cell, listed by row"),
)
"""The orders in which programs list cells."""

PLACES = (
    Ordering(_from_the_centre, "fell as far from the centre as they could", "fell as near the centre as they could"),
    Ordering(
        _from_the_wall, "fell as far behind the swipe as they could", "fell as close behind the tiles as they could"
    ),
)

KINDNESS = (
    Ordering(_merges, "fell where they could best merge", "fell where they could least merge"),
    Ordering(_beside_an_equal, "fell beside an equal tile", "fell beside no equal tile, though they could have"),
    Ordering(_smoothness, "fell beside the smallest tiles", "fell beside the largest tiles"),
    Ordering(
        _line_order, "fell where they least broke the order of a line", "fell into the deepest dip between larger tiles"
    ),
    Ordering(_from_the_largest, "fell as far from the largest tile as they could", "fell nearest the largest tile"),
)
"""A player would like the highest cells."""

ORDERINGS = *LISTS, *PLACES, *KINDNESS
