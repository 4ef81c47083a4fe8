"""The rule for your own Numba code. These functions call the very code that the package's kernels use.

A board is a two-dimensional array of exponents, such as `np.zeros((4, 4), np.uint8)`: 0 is empty, 1 is a 2, and 11 is
a 2048. Directions are 0 up, 1 right, 2 down and 3 left. Plain Python can call the functions too.

>>> board = np.zeros((4, 4), np.uint8)
>>> spawn(board, 2048, 0, 0), spawn(board, 2048, 0, 1)  # the opening of Game(seed=2048, index=0)
(9, 1)
>>> legal_moves(board)
(True, True, True, True)
>>> slide(board, 0, board)
4
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels import scalar
from exact2048.kernels.jit import helper, kernel
from exact2048.kernels.scalar import BLOCKED
from exact2048.rules.limits import MAX_INDEX

__all__ = ["BLOCKED", "legal_moves", "slide", "spawn", "symmetries"]

Exponents = NDArray[np.uint8]


@helper
def slide(board: Exponents, direction: int, out: Exponents) -> int:
    """Write the slid board to `out`, which may be `board` itself. Returns the gain, or BLOCKED if nothing moved."""
    rows, columns = board.shape
    if out.shape != board.shape:
        raise ValueError("slide: `out` must have the shape of `board`.")
    if not 0 <= direction <= 3:
        raise ValueError("slide: the direction must be 0 up, 1 right, 2 down or 3 left.")
    cells: Any = board.flat, out.flat
    return scalar.slide(cells[0], cells[1], rows, columns, direction)


@helper
def legal_moves(board: Exponents) -> tuple[bool, bool, bool, bool]:
    """For up, right, down and left, whether that move changes the board. A game is over when none does."""
    rows, columns = board.shape
    cells: Any = board.flat
    bits = scalar.legal_bits(cells, rows, columns)
    return bits & 1 != 0, bits & 2 != 0, bits & 4 != 0, bits & 8 != 0


@helper
def spawn(board: Exponents, seed: int, index: int, number: int) -> int:
    """Put spawn `number` of `Game(seed=seed, index=index)` on the board. Returns row * columns + column, or -1 if full.

    Spawns 0 and 1 are the opening, and move m, counted from 1, is followed by spawn m + 1. That holds for a game from
    a position too. Pass a seed of 2**63 or more as np.uint64.
    """
    if seed < 0 or not (0 <= index <= MAX_INDEX and 0 <= number <= MAX_INDEX):
        raise ValueError("spawn: the seed must not be negative, and the index and the number must be 0 to 2**32 - 1.")
    rows, columns = board.shape
    signed: Any = np.int64(seed), np.int64(index), np.int64(number)
    words = scalar.spawn_words(signed[0] & MAX_INDEX, signed[0] >> 32 & MAX_INDEX, signed[1], signed[2])
    cells: Any = board.flat
    return scalar.spawn(cells, rows, columns, *words)


@kernel()
def symmetries(board: NDArray[Any]) -> NDArray[Any]:
    """A new array of the board's images: 4 of an oblong board, and 8 of a square one. The rule treats them alike.

    Image 0 is the board, 1 is mirrored left to right, 2 top to bottom, and 3 both ways. Images 4 to 7 are the same
    four of the transposed board. Any grid will do, such as one of cell numbers.
    """
    rows, columns = board.shape
    images = np.empty((8 if rows == columns else 4, rows, columns), board.dtype)
    for image in range(len(images)):
        for row in range(rows):
            for column in range(columns):
                down = rows - 1 - row if image & 2 else row
                across = columns - 1 - column if image & 1 else column
                images[image, row, column] = board[across, down] if image & 4 else board[down, across]
    return images
