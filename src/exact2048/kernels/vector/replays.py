"""The compiled twin of `records.playback.stepping.follow_in_python`.

Each move waits for the one before it, so `Boards` holds plain numbers here: one game, and not a vector of them.
"""

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.vector.boards import Boards, Heading
from exact2048.kernels.vector.build import build
from exact2048.kernels.vector.lanes import Code, Memory, Value, Variable, total, where
from exact2048.rules.limits import Size

Bytes = NDArray[np.uint8]


def follow(size: Size, moves: Bytes, parents: NDArray[np.int32], boards: Bytes, tallies: NDArray[np.int64]) -> int:
    """Nothing is bounds-checked: the caller vouches that cells are on the board and that parents[i] <= i."""
    kernel = build(_follow, "int64, uint8[:, :], int32[:], uint8[:, :], int64[:, :]", size)
    return kernel(len(parents), moves, parents, boards, tallies)


def _follow(
    code: Code, size: Size, count: Value, moves: Memory, parents: Memory, boards: Memory, tallies: Memory
) -> Value:
    cells, done, legal = size[0] * size[1], Variable(code.number(0)), Variable(count)
    with code.loop(lambda: done.value < legal.value):
        move, parent = done.value, parents[done.value].to(64)
        direction, cell, four = (moves[count * row + move] for row in range(3))
        before = Boards(code, size, [boards[parent * cells + place] - 1 for place in range(cells)])
        after, made = before.slid(Heading.of(direction))
        board, tally = boards.at((move + 1) * cells), tallies.at((move + 1) * 4)
        for place, exponent in enumerate(after.exponents):
            board[place] = exponent
        legal.value = where(after.differ_from(before) & (board[cell] == 0), count, move)
        board[cell] = four + 1
        tally[0] = tallies[parent * 4] + total([_tile(exponent.to(64)) for exponent in made])
        tally[1] = tallies[parent * 4 + 1] + four.to(64)
        done.value += 1
    # T and W come from the tiles alone, so that the identity tests the merges.
    with code.count(legal.value + 1) as state:
        exponents = boards.load(state * cells, cells).to(64)
        tallies[state * 4 + 2] = (_tile(exponents) * exponents).call("vector.reduce.add", lanes=None)
        tallies[state * 4 + 3] = _tile(exponents).call("vector.reduce.add", lanes=None)
    return legal.value


def _tile(exponent: Value) -> Value:
    return exponent.like(1) << exponent & ~1
