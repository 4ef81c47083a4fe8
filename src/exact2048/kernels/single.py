"""Games one at a time: a seeded move for the environment, and whole runs of moves for trajectories."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.jit import kernel
from exact2048.kernels.scalar import BLOCKED, Cells, legal_bits, slide, spawn, spawn_words
from exact2048.rules.spawn import OPENING_TILES

KEY_LOW, KEY_HIGH, INDEX, SPAWNS = range(4)
LEGAL_BITS = 4


@kernel("int64(uint8[:, ::1], int64[::1], int64)", nogil=False)  # releasing the GIL would cost more than the move
def advance(board: Cells, words: NDArray[np.int64], direction: int) -> int:
    """Slide and spawn, or with direction -1 spawn what is left of the opening.

    Returns the gain (BLOCKED if nothing moved) shifted up by LEGAL_BITS, over a bit for each legal direction.
    """
    rows, columns = board.shape
    cells = board.reshape(rows * columns)
    gain = 0 if direction < 0 else slide(cells, cells, rows, columns, direction)
    for _ in range(OPENING_TILES - words[SPAWNS] if direction < 0 else int(gain != BLOCKED)):
        value_word, cell_word = spawn_words(words[KEY_LOW], words[KEY_HIGH], words[INDEX], words[SPAWNS])
        spawn(cells, rows, columns, value_word, cell_word)
        words[SPAWNS] += 1
    return gain << LEGAL_BITS | legal_bits(cells, rows, columns)


@kernel()
def retrace(boards: Cells, first_index: int, steps: Any) -> None:
    """Fill in `board`, `gain` and `lost` in rows of a trajectory. They move `boards`, one for each game, along."""
    _, rows, columns = boards.shape
    games = boards.reshape(len(boards), rows * columns)
    for step in steps:
        cells, seen = games[step.game - first_index], step.board
        for row in range(rows):
            for column in range(columns):
                seen[row, column] = cells[row * columns + column]
        step.gain = slide(cells, cells, rows, columns, step.move)
        cells[step.spawn_cell] = step.spawn
        step.lost = step.end and legal_bits(cells, rows, columns) == 0
