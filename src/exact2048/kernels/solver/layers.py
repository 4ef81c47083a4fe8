"""One layer of the solver at a time: all the boards of one mass.

A layer is a sorted array of keys. A *position* waits for a move, and an *afterstate* for a spawn.

Each board has a row of values, and each value has a best play of its own. Column 0 is the points still to come, and
column e is the chance of ever holding a tile of 2^e or more.
"""

import numpy as np

from exact2048.kernels.jit import helper, kernel
from exact2048.kernels.scalar import BLOCKED, Cells, slide
from exact2048.kernels.solver.keys import BYTES, SYMMETRIES, Keys, Shape, Values
from exact2048.rules.spawn import FOUR_CHANCE


@helper
def _least(raw: int, shape: Shape) -> int:
    least = raw
    for symmetry in range(1, SYMMETRIES):
        image = 0
        for byte in range(BYTES):
            image |= shape.images[byte, raw >> 8 * byte & 255, symmetry]
        least = min(least, image)
    return least


@helper
def _unpack(key: int, board: Cells) -> None:
    for cell in range(len(board)):
        board[cell] = key >> 4 * cell & 15


@helper
def _pack(board: Cells) -> int:
    raw = 0
    for cell in range(len(board)):
        raw |= board[cell] << 4 * cell
    return raw


@helper
def _find(layer: Keys, key: int) -> int:
    """Where a key is. It must be there."""
    first, count = 0, len(layer)
    while count > 1:
        half = count >> 1
        first += half * (layer[np.uint64(first + half)] <= key)
        count -= half
    return first


@kernel()
def after_spawns(afterstates: Keys, shape: Shape, tile: int) -> Keys:
    """The positions that a spawn of one exponent can make, unsorted and with repeats."""
    cells, count = shape.rows * shape.columns, 0
    found = np.empty(len(afterstates) * cells, np.int64)
    for key in afterstates:
        for cell in range(cells):
            if not key >> 4 * cell & 15:
                found[count] = _least(key | tile << 4 * cell, shape)
                count += 1
    return found[:count]


@kernel()
def after_moves(positions: Keys, shape: Shape) -> Keys:
    """The afterstates that a move can make, unsorted and with repeats."""
    board, out = np.empty(shape.rows * shape.columns, np.uint8), np.empty(shape.rows * shape.columns, np.uint8)
    found, count = np.empty(4 * len(positions), np.int64), 0
    for key in positions:
        _unpack(key, board)
        for direction in range(4):
            if slide(board, out, shape.rows, shape.columns, direction) != BLOCKED:
                found[count] = _least(_pack(out), shape)
                count += 1
    return found[:count]


@kernel()
def add_spawns(afterstates: Keys, values: Values, shape: Shape, tile: int, positions: Keys, known: Values) -> None:
    """Add to the values of afterstates the share that comes from spawns of one exponent."""
    cells = shape.rows * shape.columns
    for row, key in enumerate(afterstates):
        empty = 0
        for cell in range(cells):
            empty += not key >> 4 * cell & 15
        chance = (FOUR_CHANCE if tile == 2 else 1 - FOUR_CHANCE) / empty
        for cell in range(cells):
            if not key >> 4 * cell & 15:
                child = _find(positions, _least(key | tile << 4 * cell, shape))
                for column in range(values.shape[1]):
                    values[row, column] += chance * known[child, column]


@kernel()
def best_moves(positions: Keys, values: Values, shape: Shape, afterstates: Keys, known: Values) -> None:
    """Raise the values of positions, from 0, to those of their best moves."""
    board, out = np.empty(shape.rows * shape.columns, np.uint8), np.empty(shape.rows * shape.columns, np.uint8)
    for row, key in enumerate(positions):
        _unpack(key, board)
        for tile in board:
            for column in range(1, tile + 1):
                values[row, column] = 1
        for direction in range(4):
            gain = slide(board, out, shape.rows, shape.columns, direction)
            if gain != BLOCKED:
                child = _find(afterstates, _least(_pack(out), shape))
                values[row, 0] = max(values[row, 0], gain + known[child, 0])
                for column in range(1, values.shape[1]):
                    values[row, column] = max(values[row, column], known[child, column])
