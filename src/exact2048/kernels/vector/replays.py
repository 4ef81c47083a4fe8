"""The compiled twin of `records.playback.stepping.follow_in_python`.

Each move waits for the one before it, so here a vector holds the cells of one board, or its lines, and not many games.
"""

from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.vector.boards import EMPTY, slide_line
from exact2048.kernels.vector.build import build
from exact2048.kernels.vector.lanes import Code, Memory, Value, Variable, total, where
from exact2048.rules.board import Direction, lines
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
        before = boards.load(parent * cells, cells) - 1
        (after, gain), spawn = _slid(code, size, before, direction), code.vector(8, range(cells)) == cell
        legal.value = where(_reduced("or", after != before) & _reduced("or", spawn & (after == EMPTY)), count, move)
        done.value += 1
        boards[done.value * cells] = where(spawn, after.like(four), after) + 1
        tallies[done.value * 4] = tallies[parent * 4] + gain
        tallies[done.value * 4 + 1] = tallies[parent * 4 + 1] + four.to(64)
    # T and W come from the tiles alone, so that the identity tests the merges.
    with code.count(legal.value + 1) as state:
        exponents = boards.load(state * cells, cells).to(64)
        tallies[state * 4 + 2] = _reduced("add", _tiles(exponents) * exponents)
        tallies[state * 4 + 3] = _reduced("add", _tiles(exponents))
    return legal.value


def _slid(code: Code, size: Size, board: Value, direction: Value) -> tuple[Value, Value]:
    """The board after a swipe, and the gain. The lines of all four directions slide at once, each in a lane."""
    lanes = [(way, [row * size[1] + column for row, column in line]) for way in Direction for line in lines(size, way)]
    steps = zip_longest(*(line for _, line in lanes), fillvalue=size[0] * size[1])  # past its end, a line is EMPTY
    slid, made = slide_line([board.shuffle(step, board.like(EMPTY)) for step in steps])
    joined, after = code.scratch(8, len(slid) * len(lanes)), board
    for step, tiles in enumerate(slid):
        joined[step * len(lanes)] = tiles
    for way in Direction:
        places = {
            cell: step * len(lanes) + lane
            for lane, (its_way, line) in enumerate(lanes)
            for step, cell in enumerate(line)
            if its_way is way
        }
        swiped = joined.load(0, len(slid) * len(lanes)).shuffle([places[cell] for cell in sorted(places)])
        after = where(direction == way, swiped, after)
    wanted = code.vector(8, [int(way) for way, _ in lanes]) == direction
    return after, _reduced("add", total([_tiles(where(wanted, exponents, 0).to(64)) for exponents in made]))


def _tiles(exponents: Value) -> Value:
    return exponents.like(1) << exponents & ~1


def _reduced(operation: str, values: Value) -> Value:
    """Over all lanes, of which there may be more than the 64 that `Value.any` sees."""
    return values.call(f"vector.reduce.{operation}", lanes=None)
