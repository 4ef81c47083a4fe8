"""The search on a board of any size and with any tiles."""

from typing import Any

from exact2048.kernels.scalar import BLOCKED, Cells, slide
from exact2048.kernels.search.evaluation import LINE_KINDS
from exact2048.kernels.search.state import (
    NO_MOVE,
    Workspace,
    cut_short,
    entry_for,
    holds,
    key_of,
    line_value,
    routine,
    spawn_chance,
    store,
)


@routine
def rating(board: Cells, rows: int, columns: int, weights: Any) -> float:
    value = 0.0
    for line in range(rows + columns):
        across = line < rows
        distance = line if across else line - rows
        first, step, length = (distance * columns, 1, columns) if across else (distance, columns, rows)
        value += line_value(board, first, step, length, min(distance, LINE_KINDS - 1), weights)
    return value


@routine
def _try_moves(board: Cells, outs: Cells, ratings: Any, rows: int, columns: int, weights: Any) -> float:
    """Fill in the board after each move and how good it looks. Returns the best rating."""
    best = NO_MOVE
    for direction in range(4):
        blocked = slide(board, outs[direction], rows, columns, direction) == BLOCKED
        ratings[direction] = NO_MOVE if blocked else rating(outs[direction], rows, columns, weights)
        best = max(best, ratings[direction])
    return best


@routine
def expected(level: int, direction: int, left: int, rows: int, columns: int, space: Workspace) -> float:
    """The value of the afterstate `space.boards[level, direction]`, `left` moves from the horizon."""
    board, ratings, state = space.boards[level, direction], space.ratings[level + 1], space.state
    low, high = key_of(board, left)
    entry = entry_for(space.table, low, high)
    if holds(entry, low, high, state) or cut_short(state):
        return float(entry.value)

    total, count = 0.0, 0
    for cell in range(rows * columns):
        if board[cell]:
            continue
        count += 1
        for tile in range(1, 3):
            board[cell] = tile
            best = rank = _try_moves(board, space.boards[level + 1], ratings, rows, columns, space.weights)
            if left > tile:
                best = NO_MOVE
                while rank + state.margin > best:
                    below = NO_MOVE
                    for move in range(4):
                        if ratings[move] == rank:
                            best = max(best, expected(level + 1, move, left - tile, rows, columns, space))
                        elif ratings[move] < rank:
                            below = max(below, ratings[move])
                    rank = below
            total += spawn_chance(tile) * max(best, state.loss)
        board[cell] = 0
    state.nodes += 2 * count
    store(entry, low, high, state, total / count)
    return total / count
