"""The top of the search: the choice of a home corner, deepening, and playing."""

from typing import Any

import numpy as np

from exact2048.kernels.jit import helper, kernel
from exact2048.kernels.scalar import BLOCKED, Cells, slide
from exact2048.kernels.search import general
from exact2048.kernels.search.evaluation import MAX_DEPTH, PAR
from exact2048.kernels.search.state import (
    NO_MOVE,
    Workspace,
    cut_short,
    first_largest,
    make_move,
    mass_from,
    routine,
    stake,
)

_LARGE = 6
_MOST_EASE = 5
_SPARE = MAX_DEPTH
"""The level of `Workspace` that the tree never reaches."""


@helper
def _mirror(board: Cells, out: Cells, rows: int, columns: int, corner: int) -> None:
    """Bring a corner to the top left. Bit 0 of `corner` means the bottom, and bit 1 the right."""
    for row in range(rows):
        for column in range(columns):
            source_row = rows - 1 - row if corner & 1 else row
            source_column = columns - 1 - column if corner & 2 else column
            out[row * columns + column] = board[source_row * columns + source_column]


@routine
def _face_home(board: Cells, out: Cells, rows: int, columns: int, weights: Any) -> float:
    """Write the mirror image of `board` that looks best, and return its rating."""
    best, home = NO_MOVE, 0
    for corner in range(4):
        _mirror(board, out, rows, columns, corner)
        rating = general.rating(out, rows, columns, weights)
        if rating > best:
            best, home = rating, corner
    _mirror(board, out, rows, columns, home)
    return best


@helper
def _one_pass(left: int, margin: float, rows: int, columns: int, space: Workspace) -> None:
    """Fill `space.trial`, best-looking move first."""
    waiting, best = space.ratings[_SPARE], NO_MOVE
    for direction in range(4):
        waiting[direction], space.trial[direction] = space.ratings[0, direction], NO_MOVE
    space.state.stamp += 1
    for _ in range(4):
        direction = first_largest(waiting)
        if waiting[direction] + margin > best:
            if not left:
                value = max(waiting[direction], space.state.loss)
            else:
                value = general.expected(np.int64(0), direction, left, rows, columns, space)  # type: ignore[arg-type]
            space.trial[direction], best = value, max(best, value)
        waiting[direction] = NO_MOVE


@helper
def _halvings(board: Cells) -> int:
    """How many times to halve the effort. Most games are lost while many large, unequal tiles crowd the board."""
    ease, seen = len(board) // 2 - 1, 0
    for tile in board:
        ease -= tile >= _LARGE and not seen >> tile & 1
        seen |= 1 << tile
    return min(max(ease, 0), _MOST_EASE)


@kernel(_nrt=False)
def search(board: Cells, rows: int, columns: int, depth: int, nodes: int, every_move: bool, space: Workspace) -> int:
    """Fill `space.values`, one move deeper with each pass, and return the depth of the last whole pass.

    A pass is abandoned when the count passes `nodes`, and is not begun if that looks likely. Without `every_move`,
    only the best move is sought, and easy positions get fewer nodes.
    """
    state, weights, after = space.state, space.weights, space.boards[_SPARE, 0]
    legal = 0
    for direction in range(4):
        space.ratings[0, direction] = NO_MOVE
        if slide(board, after, rows, columns, direction) != BLOCKED:
            space.ratings[0, direction] = _face_home(after, space.boards[0, direction], rows, columns, weights)
            legal += 1
    now, at_stake = _face_home(board, after, rows, columns, weights), stake(board, weights)
    state.loss, state.margin = now - weights.loss * at_stake, weights.slack + weights.margin * at_stake
    state.nodes, state.most_nodes = 0, nodes
    margin = np.inf if every_move else state.margin

    allowed, last_pass = nodes / 2 if every_move else (nodes >> _halvings(board)) / 2, 2
    for left in range(depth):
        begun = state.nodes
        _one_pass(left, margin, rows, columns, space)
        if left and cut_short(state):
            return left
        for direction in range(4):
            space.values[direction] = PAR * (space.trial[direction] - state.loss) / (now - state.loss)
        this_pass = max(state.nodes - begun, 2)
        if legal + every_move < 2 or state.nodes + this_pass * (this_pass / last_pass) > allowed:
            return left + 1
        last_pass = this_pass
    return depth


@kernel(_nrt=False)
def play_moves(
    board: Cells, rows: int, columns: int, depth: int, nodes: int, space: Workspace, draws: Any, target: int, moves: Any
) -> int:
    """Play on until `moves` is full, the game is over, a tile of the exponent `target` is made, or all is halted.

    Returns the number of moves. `make_move` explains `draws` and `moves`.
    """
    made = mass_from(board, target)
    for done in range(len(moves)):
        search(board, rows, columns, depth, nodes, np.bool_(False), space)  # type: ignore[arg-type]
        if space.state.halted or not make_move(board, rows, columns, space.values, draws, done, moves):
            return done
        if mass_from(board, target) > made:
            return done + 1
    return len(moves)
