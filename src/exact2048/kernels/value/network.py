"""The shape of the network that values a 4x4 board. This does not import Numba.

The value of an *afterstate*, a board after a slide and before the spawn, is its chance of surviving for a time whose
mean is HORIZON moves. Each of FEATURES patterns of cells picks out a row of WIDTH weights, and the rows are added up. A
hidden layer turns that sum into the board's health. The value is the health times a chance that depends only on the
tiles' total, since some totals are hard for any board.

The board is first turned so that its weight lies at the top, and to the left. Large tiles are then coded by their
relation to each other, so that what is learned beside a 2048 serves beside a 65536.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.memory import aligned_zeros
from exact2048.rules.board import Direction, lines

HORIZON = 800

LINES = np.array([[[4 * row + column for row, column in line] for line in lines((4, 4), move)] for move in Direction])
"""For each direction, the cells of its four lines, from the wall outwards."""
ORIGINS = np.argsort((LINES + 16 * np.arange(4)[:, None, None]).transpose(2, 0, 1), axis=None)
"""For each cell of the four slid boards: its place among their lines' first cells, then second cells, and so on."""

LARGE = 7
"""The exponent of the smallest large tile. The near patterns see smaller tiles as they are, and large ones as:"""
ACTIVE, NEXT, WALL = LARGE, LARGE + 1, LARGE + 2
"""ACTIVE is the smallest large size that stands twice, or else 128. NEXT is the smallest size above it on the board."""
SYMBOLS = WALL + 1

_GRID = np.arange(16).reshape(4, 4)
NEAR = np.vstack([_GRID, _GRID.T, _GRID[:3, :3].reshape(9, 1)[1:] + np.array([0, 1, 4, 5])])
"""The rows, the columns, and every square of four cells but the top left one."""

ORDERED = 6
"""The far patterns see the tiles from this exponent up, numbered in order. A run of missing sizes counts as one."""
FAR = np.array(
    [
        *[(0, 1, 2), (1, 2, 3), (4, 5, 6), (5, 6, 7), (8, 9, 10)],
        *[(0, 4, 8), (1, 5, 9), (2, 6, 10), (3, 7, 11)],
        *[(0, 1, 4), (8, 12, 13), (9, 13, 14), (11, 15, 14)],
    ]
)
RANKS = 16

HEAVY = 256
"""To turn the board, a cell weighs its exponent, and its tile up to this much. The largest weighs twice this more."""
LEVERS = (3, 1, -1, -3)
MOST_EXPONENT = 24
"""Larger tiles look like this one, so that sums fit in 32 bits."""

# A board picks a row for each near pattern, three for totals of its tiles, and one for each far pattern.
FEATURES, WIDTH, HIDDEN = 32, 128, 32
NEAR_TABLE, FAR_TABLE = SYMBOLS**4, RANKS**3
FAR_START = len(NEAR) * NEAR_TABLE
ROWS = FAR_START + (FEATURES - len(NEAR)) * FAR_TABLE
TOTALS, TOTALS_APART = 2**15, 64
"""Half of the tiles' total counts up to the first and starts again. One in so many has a stored weight."""

UNIT_BITS = 10
UNIT = 1 << UNIT_BITS
"""A weight of 1, as stored."""
REACH = 16 * UNIT
CERTAIN = 2**30
"""A chance of 1. Chances are integers, so that every CPU gives the same."""


class Network(NamedTuple):
    rows: NDArray[np.int16]
    hidden: NDArray[np.int16]
    """By pair of inputs, hidden unit, and member of the pair: a CPU multiplies and adds a pair in one step."""
    biases: NDArray[np.int32]
    outputs: NDArray[np.int32]
    by_total: NDArray[np.int32]
    logistic: NDArray[np.int32]
    """The logistic function of each sum from -REACH up to REACH."""


def network_of(rows: NDArray[np.int16], layer: NDArray[np.int16], totals: NDArray[np.int16]) -> Network:
    """`layer` has a column for each hidden unit: its WIDTH weights, its bias, and its own weight in the health."""
    # np.exp may differ by a bit between CPUs. A short series, squared again and again, does not.
    small = np.arange(REACH, -REACH, -1) / (UNIT * 2**16)
    odds = 1 + small * (1 + small / 2 * (1 + small / 3))
    for _ in range(16):
        odds *= odds
    logistic = (CERTAIN / (1 + odds)).astype(np.int32)
    place, part = np.divmod(np.arange(TOTALS), TOTALS_APART)
    between = (totals[place] * (TOTALS_APART - part) + totals[place + 1] * part) // TOTALS_APART
    hidden, (biases, outputs) = aligned_zeros((WIDTH // 2, HIDDEN, 2), np.int16), layer[WIDTH:].astype(np.int32)
    hidden[:] = layer[:WIDTH].reshape(-1, 2, HIDDEN).swapaxes(1, 2)
    return Network(rows, hidden, biases * UNIT, outputs, logistic[between + REACH], logistic)
