"""The board, and what a swipe does to it."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple, Self, TypeVar

from exact2048.errors import InputError
from exact2048.rules import notation
from exact2048.rules.limits import TILES, Size, board_size
from exact2048.show import Block, Shown, Tiles
from exact2048.text import quoted

Cell = tuple[int, int]
"""Row, then column, both from 0 at the top left."""

Rows = tuple[tuple[int, ...], ...]

_CELL_VALUES = TILES | {0}
_Held = TypeVar("_Held")


class Direction(IntEnum):
    """The original's numbering. `Direction("left")` and `Direction("L")` work too.

    A letter is the word's first, so "D" is down, and not right as in WASD.
    """

    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3

    @property
    def word(self) -> str:
        return self.name.lower()

    @property
    def letter(self) -> str:
        return self.name[0]

    @classmethod
    def _missing_(cls, value: object) -> "Direction":
        for direction in cls:
            if isinstance(value, str) and value.strip().upper() in (direction.name, direction.letter):
                return direction
        raise InputError("direction", f"{quoted(str(value))} is not one", "Use 0 up, 1 right, 2 down or 3 left")


_UPRIGHT, _BACKWARDS = (Direction.UP, Direction.DOWN), (Direction.RIGHT, Direction.DOWN)


class LineSlide(NamedTuple):
    tiles: tuple[int, ...]
    gain: int
    stops: tuple[int, ...]
    """Where each tile of the line came to rest, in the line's order."""


@lru_cache(maxsize=2**16)
def slide_line(line: tuple[int, ...]) -> LineSlide:
    """Slide one line towards its start. This is the whole merge rule.

    >>> slide_line((2, 2, 2, 2))
    LineSlide(tiles=(4, 4, 0, 0), gain=8, stops=(0, 0, 1, 1))
    """
    rested: list[int] = []
    stops = []
    gain = 0
    may_merge = False  # the guard: a tile made by a merge waits for the next move
    for tile in filter(None, line):
        if may_merge and rested[-1] == tile:
            rested[-1] = 2 * tile
            gain += 2 * tile
            may_merge = False
        else:
            rested.append(tile)
            may_merge = True
        stops.append(len(rested) - 1)
    return LineSlide((*rested, *[0] * (len(line) - len(rested))), gain, tuple(stops))


@cache
def lines(size: Size, direction: Direction) -> tuple[tuple[Cell, ...], ...]:
    """The lines along which tiles travel, each listed from the wall that they travel towards."""
    cells = [tuple((row, column) for column in range(size[1])) for row in range(size[0])]
    return tuple(read_lines(cells, direction))


def read_lines(rows: Iterable[tuple[_Held, ...]], direction: Direction) -> list[tuple[_Held, ...]]:
    """What the cells of `lines` hold.

    >>> read_lines([(2, 4), (8, 0)], Direction.DOWN)
    [(8, 2), (0, 4)]
    """
    found = zip(*rows, strict=True) if direction in _UPRIGHT else rows
    return [line[::-1] for line in found] if direction in _BACKWARDS else list(found)


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Board(Shown):
    """Tile values by row, top first; 0 is an empty cell.

    >>> board = Board.parse("2,0/4,4")
    >>> board.rows
    ((2, 0), (4, 4))
    >>> board.slide(Direction.RIGHT).board
    Board.parse('0,2/0,8')
    """

    rows: Rows

    def __init__(self, rows: Iterable[Iterable[int]]) -> None:
        try:
            grid = tuple([tuple(map(operator.index, row)) for row in rows])
        except TypeError:
            raise InputError("board", "it is not rows of integers", "For text, use Board.parse") from None
        _check_shape(*map(len, grid))
        object.__setattr__(self, "rows", _tiles_only(grid))

    @classmethod
    def empty(cls, size: int | Size = 4) -> Self:
        rows, columns = board_size(size)
        return cls([[0] * columns] * rows)

    @classmethod
    def parse(cls, text: str, size: int | Size | None = None) -> Self:
        """Read a board as people type it. Given a `size`, a flat list of cells is cut into rows."""
        wanted = None if size is None else board_size(size)
        rows = notation.parse_rows(text, wanted)
        found = len(rows), len(rows[0])
        if wanted in (None, found):
            return cls(rows)
        if wanted and 1 in found and max(found) == wanted[0] * wanted[1]:
            return cls(notation.fold([tile for row in rows for tile in row], wanted))
        raise InputError("board", "it is {}x{}".format(*found), "Give a {}x{} board".format(*wanted or found))

    @classmethod
    def from_exponents(cls, rows: Iterable[Iterable[int]]) -> Self:
        """From the form that arrays use: 0 is empty, 1 is a 2, 11 is a 2048."""
        return cls([1 << int(exponent) if exponent else 0 for exponent in row] for row in rows)

    def __str__(self) -> str:
        return rows_text(self.rows)

    def __repr__(self) -> str:
        return f"Board.parse('{self}')"

    def __getitem__(self, cell: Cell) -> int:
        return self.rows[cell[0]][cell[1]]

    @property
    def size(self) -> Size:
        return len(self.rows), len(self.rows[0])

    @property
    def tiles(self) -> tuple[int, ...]:
        """The tile set: the tiles without their places, largest first."""
        return tuple(sorted(filter(None, chain(*self.rows)), reverse=True))

    @property
    def exponents(self) -> Rows:
        return tuple(tuple(tile.bit_length() - 1 if tile else 0 for tile in row) for row in self.rows)

    def blocks(self) -> list[Block]:
        return [Tiles(self.rows)]

    def grid(self) -> str:
        """The board as aligned lines of text, with a dot for an empty cell."""
        width = len(str(max(self.tiles, default=0)))
        return "\n".join(" ".join(f"{tile or '.':>{width}}" for tile in row) for row in self.rows)

    def empty_cells(self) -> list[Cell]:
        """In the original's order: column by column, each from the top."""
        rows, columns = self.size
        return [(row, column) for column in range(columns) for row in range(rows) if not self.rows[row][column]]

    def place(self, cell: Cell, tile: int) -> "Board":
        """This board with `tile` in `cell`, whatever was there."""
        grid = [list(row) for row in self.rows]
        grid[cell[0]][cell[1]] = operator.index(tile)
        return self._with(grid)

    def slide(self, direction: Direction | int | str) -> "Slide":
        """Swipe, without the spawn that follows in a game."""
        direction = Direction(direction)  # type: ignore[arg-type]
        slid, gains, _ = zip(*map(slide_line, read_lines(self.rows, direction)), strict=True)
        forwards = [line[::-1] for line in slid] if direction in _BACKWARDS else slid
        rows = zip(*forwards, strict=True) if direction in _UPRIGHT else forwards
        return Slide(self, direction, self._with(rows), sum(gains))

    def can_slide(self, direction: Direction) -> bool:
        return any(slide_line(line).tiles != line for line in read_lines(self.rows, direction))

    def legal_moves(self) -> list[Direction]:
        """The directions that change the board, in order."""
        return [direction for direction in Direction if self.can_slide(direction)]

    @property
    def over(self) -> bool:
        """Whether the board is full and no neighbours are equal."""
        return all(map(all, self.rows)) and not (self.can_slide(Direction.UP) or self.can_slide(Direction.LEFT))

    def _with(self, grid: Iterable[Iterable[int]]) -> "Board":
        """A board of this one's shape, so that only its tiles need checking."""
        board = object.__new__(Board)
        object.__setattr__(board, "rows", _tiles_only(tuple(map(tuple, grid))))
        return board


def rows_text(rows: Rows) -> str:
    return "/".join(map(_row_text, rows))


@lru_cache(maxsize=2**13)
def _row_text(row: tuple[int, ...]) -> str:
    return ",".join(map(str, row))


@lru_cache
def _check_shape(*widths: int) -> None:
    notation.check_rectangle(list(widths))
    board_size((len(widths), widths[0] if widths else 0))


def _tiles_only(rows: Rows) -> Rows:
    if all(map(_CELL_VALUES.issuperset, rows)):
        return rows
    number, tile = next((n, tile) for n, row in enumerate(rows, 1) for tile in row if tile not in _CELL_VALUES)
    shown = tile if tile.bit_length() < 128 else "a huge number"
    raise InputError(f"row {number}", f"{shown} is not a tile", notation.TILE_REMEDY)


class Travel(NamedTuple):
    """Where one tile went. Both tiles of a merge are `merged`, and `tile` is the value before it."""

    source: Cell
    target: Cell
    tile: int
    merged: bool


@dataclass(frozen=True, slots=True)
class Slide:
    """One swipe: the board `before` it, the `board` after it, and the points that its merges gained."""

    before: Board
    direction: Direction
    board: Board
    gain: int

    @property
    def moved(self) -> bool:
        return self.board.rows != self.before.rows

    @property
    def travels(self) -> list[Travel]:
        """One entry for every tile, also those that stayed."""
        found = []
        for cells in lines(self.before.size, self.direction):
            stops = slide_line(tuple(self.before[cell] for cell in cells)).stops
            sources = [cell for cell in cells if self.before[cell]]
            for source, stop in zip(sources, stops, strict=True):
                found.append(Travel(source, cells[stop], self.before[source], merged=stops.count(stop) == 2))
        return found

    def makes(self, tile: int) -> bool:
        """Whether a merge of this slide made `tile`."""
        return self.gain >= tile and any(travel.merged and 2 * travel.tile == tile for travel in self.travels)
