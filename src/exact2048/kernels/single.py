"""Seeded games, one at a time: a move for the environment, and whole runs of moves for trajectories."""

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
    """Slide and spawn, or with direction -1 spawn the opening.

    Returns the gain (BLOCKED if nothing moved) shifted up by LEGAL_BITS, over a bit for each legal direction.
    """
    rows, columns = board.shape
    cells = board.reshape(rows * columns)
    gain = 0 if direction < 0 else slide(cells, cells, rows, columns, direction)
    for _ in range(OPENING_TILES if direction < 0 else int(gain != BLOCKED)):
        value_word, cell_word = spawn_words(words[KEY_LOW], words[KEY_HIGH], words[INDEX], words[SPAWNS])
        spawn(cells, rows, columns, value_word, cell_word)
        words[SPAWNS] += 1
    return gain << LEGAL_BITS | legal_bits(cells, rows, columns)


@kernel()
def retrace(
    board: Cells,
    key: tuple[int, int],
    first_index: int,
    starts: Cells,
    has_openings: bool,
    numbers: NDArray[np.int64],
    steps: Any,
) -> None:
    """Fill in rows of a trajectory whose `game` and `move` are given. `board` carries a game from call to call.

    `numbers` counts the moves within each game from 0. `starts` has a board for each game from `first_index` on.
    """
    rows, columns = board.shape
    cells = board.reshape(rows * columns)
    for place, number in enumerate(numbers):
        step = steps[place]
        if number == 0:
            for cell in range(rows * columns):
                cells[cell] = starts[step.game - first_index, cell // columns, cell % columns]
            for opening in range(OPENING_TILES * has_openings):
                value_word, cell_word = spawn_words(key[0], key[1], step.game, opening)
                spawn(cells, rows, columns, value_word, cell_word)
        seen = step.board
        for row in range(rows):
            for column in range(columns):
                seen[row, column] = board[row, column]
        step.gain = slide(cells, cells, rows, columns, step.move)
        value_word, cell_word = spawn_words(key[0], key[1], step.game, OPENING_TILES + number)
        step.spawn_cell = spawn(cells, rows, columns, value_word, cell_word)
        step.spawn = cells[step.spawn_cell]
        step.lost = step.end and legal_bits(cells, rows, columns) == 0
