"""The exact chance that the game ends within a number of moves, when each move after the first is the safest."""

import numpy as np

from exact2048.kernels.jit import kernel
from exact2048.kernels.scalar import BLOCKED, Cells, slide
from exact2048.kernels.search.state import (
    Workspace,
    cut_short,
    entry_for,
    holds,
    key_of,
    routine,
    spawn_chance,
    store,
)


@routine
def _after(board: Cells, direction: int, level: int, left: int, rows: int, columns: int, space: Workspace) -> float:
    """The risk of a move that `left` spawns follow, or infinity if it is blocked."""
    after = space.boards[level, 0]
    if slide(board, after, rows, columns, direction) == BLOCKED:
        return np.inf
    empty = 0
    for tile in after:
        empty += tile == 0
    if empty > left:
        return 0.0
    low, high = key_of(after, left)
    entry = entry_for(space.table, low, high)
    if holds(entry, low, high, space.state) or cut_short(space.state):
        return float(entry.value)

    total = 0.0
    space.state.nodes += 2 * empty
    for cell in range(rows * columns):
        if after[cell]:
            continue
        here = 0.0  # summed by cell, so that a certain loss comes to exactly 1
        for tile in range(1, 3):
            after[cell], least = tile, 1.0
            for move in range(4):
                if least > 0:
                    least = min(least, _after(after, move, level + 1, left - 1, rows, columns, space))
            here += spawn_chance(tile) * least
        after[cell], total = 0, total + here
    store(entry, low, high, space.state, total / empty)
    return total / empty


@kernel(_nrt=False)
def find_risks(board: Cells, rows: int, columns: int, horizon: int, nodes: int, space: Workspace) -> bool:
    """Fill `space.values`. They are void, and False is returned, if that takes more than `nodes` or too long."""
    space.state.stamp += 1
    space.state.nodes, space.state.most_nodes = 0, nodes
    for direction in range(4):
        space.values[direction] = _after(board, direction, np.int64(0), horizon, rows, columns, space)  # type: ignore[arg-type]
    return not cut_short(space.state)
