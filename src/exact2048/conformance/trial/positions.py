"""The positions to load, for a board of any size, each with the moves to make from it."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from exact2048.conformance.trial.diagnosis import Line
from exact2048.rules import Board, Direction
from exact2048.rules.board import Cell, lines
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.limits import Size

LARGEST_TILE = 131_072
LONGEST_COVERED_LINE = 8
_PATTERN_CELLS = (0, 2, 4, 8, 16)
_MOST_PATTERNS = 3**LONGEST_COVERED_LINE
_MOST_LONE_PATTERNS = 5**4
_CROWD = (8, 16, 32, 64, 128)
_RANDOM_BOARDS_A_CELL = 5


class Setup(NamedTuple):
    """A board to load, and the moves to make from it."""

    board: Board
    moves: tuple[Direction, ...]


def ordinary(size: Size, chance: random.Random) -> list[list[Setup]]:
    """Everything up to the win, in groups of one kind, so that a crash in one need not hide the others."""
    makers = _patterns, _line_ends, _crowded, _scattered, _doublings
    groups = [[Setup(board, (way,)) for way in Direction for board in make(size, way, chance)] for make in makers]
    return [*groups, wins(size)]


def wins(size: Size) -> list[Setup]:
    """A win and the moves after it, a second 2048 that joins the first, and a win that ends the game."""
    half = WINNING_TILE // 2
    chequered = Board([_CROWD[(row + column) % 2] for column in range(size[1])] for row in range(size[0]))
    found = []
    for direction in roomy(size):
        back = Direction((direction + 2) % 4)
        *_, near, far = lines(size, direction)[0]
        found += [
            Setup(_laid(size, direction, [(half,) * 2]), (direction, back, back, direction)),
            Setup(_laid(size, direction, [(half,) * 4]), (direction, direction, direction)),
            Setup(chequered.place(near, half).place(far, half), (direction,)),
        ]
    return found


def large(size: Size, chance: random.Random) -> Iterator[Setup]:
    """Tiles from 2048 up, smallest first: each slides, meets its half, merges, and is the one pair of a full board."""
    for exponent in range(WINNING_TILE.bit_length() - 1, LARGEST_TILE.bit_length()):
        tile = 2**exponent
        pair = [(tile, tile)] * (tile < LARGEST_TILE)
        for line in [(0, tile), (tile, tile // 2), *pair]:
            for direction in roomy(size):
                # The 2 moves in any case, which tells a refused merge from a pause at the win.
                yield Setup(_laid(size, direction, [line, (0, 2)]), (direction,))
        for direction in roomy(size) if pair else ():
            near, far = lines(size, direction)[0][:2]
            full = _full(size, (near, far), _CROWD, chance)
            yield Setup(full.place(near, tile).place(far, tile), (direction,))


def smaller(board: Board) -> Iterator[Board]:
    """The same board with one tile fewer, or with every tile halved."""
    if len(board.tiles) > 1:
        yield from (board.place(cell, 0) for cell in _cells(board.size) if board[cell])
    if min(board.tiles) > 2:
        yield Board([tile // 2 for tile in row] for row in board.rows)


def line_patterns(length: int, chance: random.Random) -> list[Line]:
    """Every line of gaps and of as many different tiles as the length allows; a sample if it is very long."""
    for kinds in range(len(_PATTERN_CELLS), 2, -1):
        if kinds**length <= _MOST_PATTERNS:
            return list(product(_PATTERN_CELLS[:kinds], repeat=length))[1:]
    return [(*chance.choices(_PATTERN_CELLS[:4], k=length - 1), 2)[:: chance.choice((1, -1))] for _ in range(2000)]


def _patterns(size: Size, direction: Direction, chance: random.Random) -> Iterator[Board]:
    count, length = len(lines(size, direction)), len(lines(size, direction)[0])
    patterns = line_patterns(length, chance)
    chance.shuffle(patterns)
    # Alone on the board, a line decides whether the swipe is blocked.
    for number, line in enumerate(patterns[:_MOST_LONE_PATTERNS]):
        yield _laid(size, direction, [*[()] * (number % count), line])
    for start in range(0, len(patterns), count):
        yield _laid(size, direction, patterns[start : start + count])


def _line_ends(size: Size, direction: Direction, chance: random.Random) -> Iterator[Board]:
    """Equal tiles at the opposite ends of neighbouring lines, which touch in a game that keeps one flat list."""
    count, length = len(lines(size, direction)), len(lines(size, direction)[0])
    filling = [_CROWD[place % 2] for place in range(length - 1)]
    first, second = (*filling, 2), (2, *(4 * tile for tile in filling))
    for number, step in product(range(count - 1), (1, -1)):
        if not (board := _laid(size, direction, [*[()] * number, first[::step], second[::step]])).over:
            yield board


def _crowded(size: Size, direction: Direction, chance: random.Random) -> Iterator[Board]:
    """Full boards with one pair or none, and boards that a move turns into such."""
    pairs = [pair for way in (Direction.UP, Direction.LEFT) for line in lines(size, way) for pair in pairwise(line)]
    for pair in [*pairs, *[()] * 12]:
        full = _full(size, pair, _CROWD if pair else chance.choice((_CROWD, (2, 4, 8, 16, 32))), chance)
        free = [line for line in lines(size, direction) if line[-1] not in pair and len(line) > 1]
        if pair:
            yield full
        if free:
            line, backed_off = chance.choice(free), full
            for cell, tile in zip(line, [0, *(full[cell] for cell in line[:-1])], strict=True):
                backed_off = backed_off.place(cell, tile)
            yield backed_off


def _scattered(size: Size, direction: Direction, chance: random.Random) -> Iterator[Board]:
    for _ in range(_RANDOM_BOARDS_A_CELL * size[0] * size[1]):
        lowest = chance.randint(1, 5)
        cells = [0] * chance.randint(0, 4) + [2**exponent for exponent in range(lowest, lowest + 4)]
        board = Board(chance.choices(cells, k=size[1]) for _ in range(size[0]))
        if board.legal_moves():
            yield board


def _doublings(size: Size, direction: Direction, chance: random.Random) -> Iterator[Board]:
    if direction in roomy(size):
        for exponent in range(1, WINNING_TILE.bit_length() - 2):
            yield _laid(size, direction, [(2**exponent,) * 2])


def roomy(size: Size) -> list[Direction]:
    """The directions in which a tile can move at all."""
    return [direction for direction in Direction if len(lines(size, direction)[0]) > 1]


def _cells(size: Size) -> Iterator[Cell]:
    return product(range(size[0]), range(size[1]))


def _laid(size: Size, direction: Direction, contents: Sequence[Line]) -> Board:
    """A board with these lines, each from the wall that `direction` leads to. What does not fit is left out."""
    grid = [[0] * size[1] for _ in range(size[0])]
    for cells, tiles in zip(lines(size, direction), contents, strict=False):
        for (row, column), tile in zip(cells, tiles, strict=False):
            grid[row][column] = tile
    return Board(grid)


def _full(size: Size, pair: Sequence[Cell], tiles: Sequence[int], chance: random.Random) -> Board:
    """A full board on which only the cells of `pair` are equal neighbours."""
    grid = dict.fromkeys(pair, 2 * max(tiles))
    for row, column in _cells(size):
        beside = grid.get((row - 1, column)), grid.get((row, column - 1))
        grid.setdefault((row, column), chance.choice([tile for tile in tiles if tile not in beside]))
    return Board([grid[row, column] for column in range(size[1])] for row in range(size[0]))
