"""What a search carries down the tree: its counters, and the transposition table."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np

from exact2048.kernels.jit import helper
from exact2048.kernels.scalar import BLOCKED, Cells, slide, spawn, spawn_words
from exact2048.kernels.search import evaluation
from exact2048.kernels.search.evaluation import MAX_DEPTH
from exact2048.rules.spawn import FOUR_CHANCE

Function = TypeVar("Function", bound=Callable[..., Any])

UNLIMITED = 2**62

NO_MOVE = -np.inf
"""The value of a blocked move."""

STATE = np.dtype(
    [
        ("halted", "i8"),  # another thread sets this to end all work
        ("late", "i8"),  # and this when one search has had its time
        ("nodes", "i8"),
        ("most_nodes", "i8"),
        ("rows", "i8"),  # in use, of the 4x4 search's replies
        ("stamp", "i8"),  # new for each pass, which empties the table without touching it
        ("loss", "f8"),
        ("margin", "f8"),
    ]
)
ENTRY = np.dtype([("low", "i8"), ("high", "i8"), ("stamp", "i8"), ("value", "f8")])

_MIX_LOW, _MIX_HIGH = 0x5851F42D4C957F2D, 0x2545F4914F6CDD1D
_KEY_RADIX = 59

line_value, stake = helper(evaluation.line_value), helper(evaluation.stake)


class Workspace(NamedTuple):
    """The memory of one search at a time."""

    weights: Any
    state: Any
    table: Any
    boards: Any
    """For each level of the tree, the board after each of the four moves. One more level is spare."""
    ratings: Any
    """How good each of those boards looks."""
    trial: Any
    values: Any
    """The answer for each direction. `trial` is the same for the pass under way."""


def new_workspace(cells: int, entries: int, weights: Any) -> Workspace:
    """A workspace whose table has about as many slots as `entries`, within reason."""
    slots = 2 ** min(max(entries.bit_length(), 10), 20)
    boards, ratings = np.zeros((MAX_DEPTH + 1, 4, cells), np.uint8), np.zeros((MAX_DEPTH + 1, 4))
    return Workspace(weights, np.zeros(1, STATE)[0], np.zeros(slots, ENTRY), boards, ratings, np.zeros(4), np.zeros(4))


def routine(function: Function) -> Function:
    """Compile a function that kernels call without inlining it: a large or a recursive one."""
    options = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True}
    return cast(Function, numba.njit(**options, no_cfunc_wrapper=True)(function))


@helper
def cut_short(state: Any) -> bool:
    """Whether the search must go no further."""
    return bool((state.halted | state.late != 0) | (state.nodes > state.most_nodes))


@helper
def entry_for(table: Any, low: int, high: int) -> Any:
    """The one slot of a key. The table's length is a power of two."""
    return table[np.uint64((low * _MIX_LOW + high) * _MIX_HIGH >> 40 & len(table) - 1)]


@helper
def holds(entry: Any, low: int, high: int, state: Any) -> bool:
    return bool((entry.low == low) & (entry.high == high) & (entry.stamp == state.stamp))


@helper
def store(entry: Any, low: int, high: int, state: Any, value: float) -> None:
    entry.low, entry.high, entry.stamp, entry.value = low, high, state.stamp, value


@helper
def key_of(board: Cells, left: int) -> tuple[int, int]:
    """Two words for a board and a depth: exact up to 20 cells, and a 128-bit hash beyond."""
    low = high = left
    for cell in range(len(board)):
        low, high = high, low * _KEY_RADIX + board[cell]
    return low, high


@helper
def spawn_chance(tile: int) -> float:
    """The chance of the spawn with this exponent."""
    return FOUR_CHANCE if tile == 2 else 1 - FOUR_CHANCE


@helper
def first_largest(values: Any) -> int:
    """The first of the four with the largest value."""
    found = 0
    for other in range(4):
        found = other if values[other] > values[found] else found
    return found


@helper
def mass_from(board: Cells, exponent: int) -> int:
    """The sum of the tiles from this exponent up. It grows only when a tile of just that size is made."""
    mass: Any = 0
    for tile in board:
        mass += np.int64(tile >= exponent) << np.int64(tile)
    return int(mass)


@helper
def make_move(board: Cells, rows: int, columns: int, values: Any, draws: Any, done: int, moves: Any) -> bool:
    """Make the move with the largest value, and its spawn, unless the game is over.

    `draws` is the seed's two words, the index, and the number of the spawn that goes with row 0 of `moves`. Row `done`
    gets the direction, the spawn's cell, 1 for a 4, and the gain.
    """
    direction = first_largest(values)
    gain = slide(board, board, rows, columns, direction)
    if gain == BLOCKED:
        return False
    value_word, cell_word = spawn_words(draws[0], draws[1], draws[2], draws[3] + done)
    cell = spawn(board, rows, columns, value_word, cell_word)
    moves[done, 0], moves[done, 1], moves[done, 2], moves[done, 3] = direction, cell, board[cell] - 1, gain
    return True
