"""The compiled twin of `records.playback.stepping.follow_in_python`."""

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.jit import helper, kernel
from exact2048.kernels.scalar import BLOCKED, Cells, slide


@helper
def _add_terms(board: Cells, tally: NDArray[np.int64]) -> None:
    """From the tiles alone, so that the identity tests the merges."""
    total = mass = np.int64(0)
    for cell in range(len(board)):
        exponent = np.int64(board[cell])
        tile = (1 << exponent) & ~1
        total, mass = total + tile * exponent, mass + tile
    tally[2], tally[3] = total, mass


@kernel(_nrt=False)
def follow(
    rows: int, columns: int, moves: Cells, parents: NDArray[np.int32], boards: Cells, tallies: NDArray[np.int64]
) -> int:
    # Nothing is bounds-checked: the caller vouches that cells are on the board and that parents[i] <= i.
    _add_terms(boards[0], tallies[0])
    for i in range(moves.shape[1]):
        board, parent, cell, four = boards[i + 1], parents[i], moves[1, i], moves[2, i]
        gain = slide(boards[parent], board, rows, columns, moves[0, i])
        if gain == BLOCKED or board[cell]:
            return i
        board[cell] = 1 + four
        tallies[i + 1, 0] = tallies[parent, 0] + gain
        tallies[i + 1, 1] = tallies[parent, 1] + four
        _add_terms(board, tallies[i + 1])
    return int(moves.shape[1])
