"""The compiled twin of `records.playback.stepping.follow_in_python`."""

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.jit import kernel
from exact2048.kernels.scalar import BLOCKED, Cells, slide


@kernel()
def follow(
    rows: int, columns: int, moves: Cells, parents: NDArray[np.int32], boards: Cells, tallies: NDArray[np.int64]
) -> int:
    # Nothing is bounds-checked: the caller vouches that cells are on the board and that parents[i] <= i.
    for i in range(moves.shape[1]):
        board, parent, cell, four = boards[i + 1], parents[i], moves[1, i], moves[2, i]
        gain = slide(boards[parent], board, rows, columns, moves[0, i])
        if gain == BLOCKED or board[cell]:
            return i
        board[cell] = 1 + four
        tallies[i + 1, 0] = tallies[parent, 0] + gain
        tallies[i + 1, 1] = tallies[parent, 1] + four
    return int(moves.shape[1])
