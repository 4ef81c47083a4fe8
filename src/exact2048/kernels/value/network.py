"""The shape of the network that values a 4x4 board. This does not import Numba.

The value of an *afterstate*, a board after a slide and before the spawn, is its chance of surviving for a time whose
mean is HORIZON moves. It is the product of two logistic functions, each of a sum of weights that patterns of cells
pick out. The *near* sum sees the small tiles and their room. The *far* sum sees the large tiles' order.

The board is first turned so that its weight lies at the top, and to the left. Large tiles are then coded by their
relation to each other, so that what is learned beside a 2048 serves beside a 65536.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.rules.board import Direction, lines

HORIZON = 2000

LINES = np.array([[[4 * row + column for row, column in line] for line in lines((4, 4), move)] for move in Direction])
"""For each direction, the cells of its four lines, from the wall outwards."""
ORIGINS = np.argsort((LINES + 16 * np.arange(4)[:, None, None]).transpose(2, 0, 1), axis=None)
"""For each cell of the four slid boards: its place among their lines' first cells, then second cells, and so on."""

LARGE = 7
"""The exponent of the smallest large tile. The near patterns see smaller tiles as they are, and large ones as:"""
ACTIVE, NEXT, WALL = LARGE, LARGE + 1, LARGE + 2
"""ACTIVE is the smallest large size that stands twice, or else 128. NEXT is the smallest size above it on the board."""
SYMBOLS = WALL + 1

NEAR = np.array(
    [
        # an edge, and two cells beside its end
        (3, 2, 1, 0, 7, 6),
        (12, 13, 14, 15, 8, 9),
        (15, 14, 13, 12, 11, 10),
        (15, 11, 7, 3, 14, 10),
        # an inner line, and two cells beside its end
        (4, 5, 6, 7, 8, 9),
        (11, 10, 9, 8, 7, 6),
        (14, 10, 6, 2, 13, 9),
        # six cells in a corner
        (3, 2, 1, 7, 6, 5),
        (12, 13, 14, 8, 9, 10),
        (15, 14, 13, 11, 10, 9),
        (3, 7, 11, 2, 6, 10),
        (12, 8, 4, 13, 9, 5),
        (15, 11, 7, 14, 10, 6),
        # six cells at the middle of an edge
        (4, 5, 6, 8, 9, 10),
        (7, 6, 5, 11, 10, 9),
        (13, 9, 5, 14, 10, 6),
    ]
)
SHAPES = np.repeat(range(4), (4, 3, 6, 3))
"""Which near patterns are turns or mirror images of each other."""
CROWDS = 6, 7
"""The near patterns have another set of weights from each of these numbers of large tiles."""

ORDERED = 6
"""The far patterns see the tiles from this exponent up, numbered in order. A run of missing sizes counts as one."""
FAR = np.array(
    [
        (0, 1, 2, 3),
        (4, 5, 6, 7),
        (8, 9, 10, 11),
        (0, 4, 8, 12),
        (1, 5, 9, 13),
        (2, 6, 10, 14),
        (3, 7, 11, 15),
        (0, 1, 4, 5),
        (1, 2, 5, 6),
        (2, 3, 6, 7),
        (4, 5, 8, 9),
        (5, 6, 9, 10),
        (6, 7, 10, 11),
    ]
)
RANKS = 16

HEAVY = 256
"""To turn the board, a cell weighs its exponent, and its tile up to this much. The largest weighs twice this more."""
LEVERS = (3, 1, -1, -3)
MOST_EXPONENT = 24
"""Larger tiles look like this one, so that sums fit in 32 bits."""

# A board picks FEATURES weights: one for each near pattern, two for the near sum by totals of tiles, one for the far
# sum by the total, and one for each far pattern. All but the near patterns have a table of SMALL_TABLE weights.
FEATURES, NEAR_FEATURES = len(NEAR) + 16, len(NEAR) + 2
NEAR_TABLE, SMALL_TABLE = SYMBOLS**6, RANKS**4
SMALL_START = (len(CROWDS) + 1) * len(NEAR) * NEAR_TABLE
WEIGHTS = SMALL_START + (FEATURES - len(NEAR)) * SMALL_TABLE

UNIT = 1024
"""A weight of 1, as stored."""
REACH = 16 * UNIT
CERTAIN = 2**30
"""A chance of 1. Chances are integers, so that every CPU gives the same."""


class Network(NamedTuple):
    tables: NDArray[np.uint32]
    """By the number of large tiles: where the table of each near pattern begins in `weights`."""
    weights: NDArray[np.int16]
    logistic: NDArray[np.int32]
    """The logistic function of each sum from -REACH up to REACH."""


def network_of(weights: NDArray[np.int16]) -> Network:
    sets = np.searchsorted(CROWDS, range(17), side="right")[:, None]
    tables = (sets * len(NEAR) + np.arange(len(NEAR))) * NEAR_TABLE
    # np.exp may differ by a bit between CPUs. A short series, squared again and again, does not.
    small = np.arange(REACH, -REACH, -1) / (UNIT * 2**16)
    odds = 1 + small * (1 + small / 2 * (1 + small / 3))
    for _ in range(16):
        odds *= odds
    return Network(tables.astype(np.uint32), weights, (CERTAIN / (1 + odds)).astype(np.int32))
