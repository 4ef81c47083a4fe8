"""The rule for one board of any size, for kernels that follow one game or search a tree.

A board is a flat uint8 array of exponents, row by row. Directions are numbered as in `Direction`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels import FOUR_FROM
from exact2048.kernels.jit import helper
from exact2048.rules.seeds import threefry

Cells = NDArray[np.uint8]

BLOCKED = -1
_threefry = helper(threefry)


@helper
def line_geometry(rows: int, columns: int, direction: int) -> tuple[int, int, int, int, int]:
    """The first cell at the wall, the step along a line, the step to the next line, its length, and their number."""
    if direction == 0:
        return 0, columns, 1, rows, columns
    if direction == 1:
        return columns - 1, -1, columns, columns, rows
    if direction == 2:
        return (rows - 1) * columns, -columns, 1, rows, columns
    return 0, 1, columns, columns, rows


@helper
def slide(board: Cells, out: Cells, rows: int, columns: int, direction: int) -> int:
    """Write the slid board to `out`, which may be `board` itself. Returns the gain, or BLOCKED."""
    first, along, across, length, count = line_geometry(rows, columns, direction)
    gain, moved = 0, False
    for line in range(count):
        wall = first + line * across
        rested, mergeable = 0, 0
        for position in range(length):
            tile: Any = np.int64(board[wall + position * along])
            out[wall + position * along] = 0
            # Without branches, which a CPU would guess wrong half of the time. An empty cell writes 0 over a 0.
            present = tile != 0
            merges = present & (tile == mergeable)
            stop = rested - merges
            out[wall + stop * along] = tile + merges
            gain += (2 << tile) * merges
            moved |= present & (stop != position)
            rested, mergeable = stop + present, tile * (not merges) + mergeable * (not present)
    return gain if moved else BLOCKED


@helper
def legal_bits(board: Cells, rows: int, columns: int) -> int:
    """Bit d is set where direction d changes the board."""
    bits = 0
    for row in range(rows):
        for column in range(columns):
            here = board[row * columns + column]
            if column + 1 < columns:
                bits |= _pair_bits(here, board[row * columns + column + 1], 3, 1)
            if row + 1 < rows:
                bits |= _pair_bits(here, board[(row + 1) * columns + column], 0, 2)
    return bits


@helper
def _pair_bits(first: int, second: int, back: int, forth: int) -> int:
    backward = (second != 0) & ((first == 0) | (first == second))
    forward = (first != 0) & ((second == 0) | (first == second))
    return backward << back | forward << forth


@helper
def spawn_words(key_low: int, key_high: int, index: int, number: int) -> tuple[int, int]:
    """As `rules.seeds.spawn_words`. The seed comes as its two words, so that everything here is int64."""
    return _threefry((key_low, key_high), (index, number))


@helper
def spawn(board: Cells, rows: int, columns: int, value_word: int, cell_word: int) -> int:
    """Put the tile that two words choose on a board with room. Returns its cell."""
    empty = 0
    for cell in range(rows * columns):
        empty += board[cell] == 0
    rank = cell_word * empty >> 32
    for column in range(columns):
        for row in range(rows):
            cell = row * columns + column
            rank -= board[cell] == 0
            if rank < 0:
                board[cell] = 2 if value_word >= FOUR_FROM else 1
                return cell
    return -1
