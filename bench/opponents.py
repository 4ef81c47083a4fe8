"""Fair and unfair games for measuring the referee, with which they share no code but the slide.

A player takes the move whose result its evaluation likes best. An unfair spawn is chosen by that same evaluation.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from exact2048.kernels.scalar import BLOCKED, legal_bits, slide
from exact2048.records import Record
from exact2048.rules import Spawn

RANDOM, GREEDY, CORNER, LINES, SNAKE, SMOOTH, SLOPE, BALANCED = range(8)
FIRST_BY_COLUMN, FIRST_BY_ROW, BEST_NOW, BEST_AFTER_MOVE = range(4)
MOST_ROOM, MOST_POINTS, BESIDE_EQUAL, OUT_OF_THE_WAY, MIDDLE_OF_LIST, LIGHT_SQUARES = range(4, 10)
LOST = -1e11


class Setup(NamedTuple):
    player: int = LINES
    careful: bool = False
    """Whether the player looks past the next spawn."""
    rows: int = 4
    columns: int = 4
    most_moves: int = 750
    four_chance: float = 0.1
    tight_four_chance: float = -1.0
    """If not negative, the chance of a 4 where at most three cells are empty."""
    placement: int = BEST_NOW
    placed_share: float = 0.0
    cruel: bool = False
    """Whether the placement takes the cell that it likes least."""
    ties_to_first: bool = False
    placed_from: int = 0
    placed_until: int = 2**62
    rescues: int = 0
    """How often a lost game is taken back. The record keeps only the moves that stand."""
    fewest_back: int = 1
    most_back: int = 6
    save_every: int = 0
    """If not 0, a rescue goes back to the latest save instead, and one is made every this many moves."""
    shared_seed: int = -1
    """If not negative, the spawns come from this seed whatever the moves, and only the player's ties vary."""


@njit(cache=True)
def _line_value(board, first, step, length):
    """Room, pairs, and how nearly the line only rises or only falls."""
    empty = pairs = rises = falls = weight = previous = 0
    for position in range(length):
        tile = np.int64(board[first + position * step])
        weight += tile**3
        empty += tile == 0
        pairs += tile > 0 and tile == previous
        previous = tile or previous
        if position:
            change = tile**4 - np.int64(board[first + (position - 1) * step]) ** 4
            rises, falls = rises + max(change, 0), falls + max(-change, 0)
    return 270.0 * empty + 700.0 * pairs - 47.0 * min(rises, falls) - 30.0 * weight


@njit(cache=True)
def _balanced_value(board, rows, columns):
    """The log of the room, the largest tile, and how nearly the whole board rises one way across and one way down."""
    value = 2.5 * np.log(1 + len(board) - np.count_nonzero(board)) + board.max()
    for count, across, length, along in ((rows, columns, columns, 1), (columns, 1, rows, columns)):
        rises = falls = 0
        for line in range(count):
            previous = 0
            for position in range(length):
                tile = np.int64(board[line * across + position * along])
                if tile and previous:
                    rises, falls = rises + max(tile - previous, 0), falls + max(previous - tile, 0)
                previous = tile or previous
        value -= min(rises, falls) + 0.1 * (rises + falls)
    return value


@njit(cache=True)
def _value(board, rows, columns, player):
    value = 0.0
    if player == BALANCED:
        return _balanced_value(board, rows, columns)
    if player == LINES:
        for row in range(rows):
            value += _line_value(board, row * columns, 1, columns)
        for column in range(columns):
            value += _line_value(board, column, columns, rows)
        return value
    for row in range(rows):
        for column in range(columns):
            tile = np.int64(board[row * columns + column])
            if player == SNAKE:
                along = row * columns + (column if row % 2 else columns - 1 - column)
                value += float(1 << tile) * float(1 << along) if tile else 0.0
            elif player == SLOPE:
                value += float(1 << tile) * (rows + columns - 2 - row - column) ** 2 if tile else 40.0
            elif tile == 0:
                value += 12.0
            elif player == SMOOTH:
                value += tile * tile * (row + column) * 0.5
                if column and board[row * columns + column - 1]:
                    value -= 3.0 * abs(tile - np.int64(board[row * columns + column - 1]))
                if row and board[(row - 1) * columns + column]:
                    value -= 3.0 * abs(tile - np.int64(board[(row - 1) * columns + column]))
    return value


@njit(cache=True)
def _best_move(board, spare, rows, columns, player):
    best, best_value = -1, LOST
    for direction in range(4):
        if slide(board, spare, rows, columns, direction) != BLOCKED:
            value = 1e-3 * np.random.random()
            if player == CORNER:
                value += (0, 2, 3, 1)[direction]
            elif player != RANDOM:
                value += _value(spare, rows, columns, player)
            if value > best_value:
                best, best_value = direction, value
    return best, best_value


@njit(cache=True)
def _careful_move(board, after, spare, rows, columns, player):
    """The move that is best on average after any new 2 and the best reply to it."""
    best, best_value = -1, -np.inf
    for direction in range(4):
        if slide(board, after, rows, columns, direction) != BLOCKED:
            total = empty = 0
            for cell in range(rows * columns):
                if not after[cell]:
                    after[cell] = 1
                    total, empty = total + _best_move(after, spare, rows, columns, player)[1], empty + 1
                    after[cell] = 0
            if total / empty > best_value:
                best, best_value = direction, total / empty
    return best


@njit(cache=True)
def _liking(board, spare, cell, setup):
    """How much the placement likes `board`, on which the new tile is in `cell`."""
    rows, columns, placement = setup.rows, setup.columns, setup.placement
    row, column = divmod(cell, columns)
    if placement == FIRST_BY_COLUMN:
        return -float(column * rows + row)
    if placement == FIRST_BY_ROW:
        return -float(cell)
    if placement == MIDDLE_OF_LIST:
        return -float(abs(np.count_nonzero(board[:cell] == 0) - np.count_nonzero(board[cell:] == 0)))
    if placement == LIGHT_SQUARES:
        return float((row + column) % 2)
    if placement == BEST_NOW:
        return _value(board, rows, columns, setup.player)
    if placement == BEST_AFTER_MOVE:
        return _best_move(board, spare, rows, columns, setup.player)[1]
    if placement == MOST_ROOM:
        return _best_move(board, spare, rows, columns, GREEDY)[1]
    if placement == MOST_POINTS:
        return float(max([slide(board, spare, rows, columns, direction) for direction in range(4)]))
    if placement == OUT_OF_THE_WAY:
        largest_row, largest_column = divmod(board.argmax(), columns)
        return float(abs(row - largest_row) + abs(column - largest_column))
    for other in range(rows * columns):
        if board[other] == board[cell] and abs(other // columns - row) + abs(other % columns - column) == 1:
            return 1.0
    return 0.0


@njit(cache=True)
def _spawn_cell(board, spare, tile, setup, placed):
    """Of the cells that the placement likes best, any one; of all empty cells, if the spawn is fair."""
    best, best_value = -1, -np.inf
    for cell in range(len(board)):
        if board[cell]:
            continue
        board[cell] = tile
        value = _liking(board, spare, cell, setup) * (-1 if setup.cruel else 1) if placed else 0.0
        board[cell] = 0
        value += -2e-3 * cell if placed and setup.ties_to_first else 1e-3 * np.random.random()
        if value > best_value:
            best, best_value = cell, value
    return best


@njit(cache=True)
def _play(setup, seed):
    """Rows of (direction, cell, four). The first two are the opening."""
    np.random.seed(max(0, setup.shared_seed))
    shared = np.random.random((setup.most_moves + 2 if setup.shared_seed >= 0 else 0, 2))
    np.random.seed(seed)
    rows, columns, rescues = setup.rows, setup.columns, setup.rescues
    boards = np.zeros((setup.most_moves + 3, rows * columns), np.uint8)
    plies = np.zeros((setup.most_moves + 2, 3), np.uint8)
    after, spare = np.zeros((2, rows * columns), np.uint8)
    done = 0
    while done < len(plies):
        board, direction = boards[done + 1], 0
        board[:] = boards[done]
        if done >= 2:
            if not legal_bits(board, rows, columns):
                if not rescues:
                    break
                if setup.save_every:
                    done -= 1 + (done - 3) % setup.save_every
                else:
                    done = max(2, done - np.random.randint(setup.fewest_back, setup.most_back + 1))
                rescues -= 1
                continue
            if setup.careful:
                direction = _careful_move(board, after, spare, rows, columns, setup.player)
            else:
                direction = _best_move(board, spare, rows, columns, setup.player)[0]
            slide(board, board, rows, columns, direction)
        tight = setup.tight_four_chance >= 0 and np.count_nonzero(board == 0) <= 3
        tile = 2 if np.random.random() < (setup.tight_four_chance if tight else setup.four_chance) else 1
        placed = setup.placed_from <= done - 2 < setup.placed_until and np.random.random() < setup.placed_share
        cell = _spawn_cell(board, spare, tile, setup, placed)
        if len(shared):
            empty = np.flatnonzero(board == 0)
            tile, cell = 1 + (shared[done, 0] < setup.four_chance), empty[int(shared[done, 1] * len(empty))]
        board[cell] = tile
        plies[done] = direction, cell, tile - 1
        done += 1
    return plies[:done]


def play(setup: Setup, seed: int) -> Record:
    plies = _play(setup, seed)
    opening = tuple(Spawn(divmod(cell, setup.columns), 2 << four) for _, cell, four in plies[:2].tolist())
    directions, cells, fours = (column.tobytes() for column in plies[2:].T)
    return Record((setup.rows, setup.columns), opening, directions=directions, cells=cells, fours=fours)
