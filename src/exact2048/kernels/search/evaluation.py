"""A board's rating: the sum of a value for each row and column, with the top left corner as home.

This module does not import Numba. The plain search calls its functions as they are, and the kernels compile them.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

MAX_DEPTH = 16

PAR = 100.0
"""The value of a move that keeps the board's rating as it is. A lost game is 0."""

EXPONENTS = 64
"""Enough for the largest tile and for all that a search can make of it."""

LINE_KINDS = 4
"""Lines are weighed by their distance from home. Those farther out than the fourth count as the fourth."""

ByKind = tuple[float, float, float, float]


def _series(growth: float, bend: float) -> Any:
    """By exponent: 0 for no tile, 1000 for the 64, and each tile `growth + bend / exponent` times the last."""
    series = np.cumprod([growth + bend / exponent for exponent in range(1, EXPONENTS)])
    return np.append(0, 1000 * series / series[5])


class Weights(NamedTuple):
    """Found by self-play on 4x4."""

    size: tuple[float, ...] = tuple(_series(1.15, 3.54))
    """How much each tile weighs in the terms below."""
    cost: tuple[float, ...] = tuple(71.1 * (np.arange(EXPONENTS) > 0) + 3.08 * _series(1.11, 2.49))
    """For each tile's taking up a cell."""
    place: ByKind = (0.58, 0.0451, 0.0315, 0)
    """A reward for size near home."""
    rise: ByKind = (0.227, 0.249, 2.48, 1.51)
    """A cost for size that grows away from home."""
    fall: ByKind = (0.0249, 0.0154, 0.0137, 0.0209)
    """A cost for size that shrinks away from home."""
    zigzag: ByKind = (0.764, 3.94, 5.04, 0.499)
    """A cost for the lesser of those two, which is 0 in a sorted line."""
    hole: float = 0.0568
    """An empty cell has this share of the size before it."""
    pair: float = 355
    pair_size: float = 1.57
    """Rewards for two tiles that can merge: a flat one, and one by their size."""
    chain: float = 0.224
    """A reward for neighbours of which one is twice the other, by the smaller's size."""
    gap: float = 33.9
    """A cost for each doubling between neighbours."""
    floor: float = 10_100
    """The stake of an empty board."""
    loss: float = 5.98
    """What a lost game costs, in stakes."""
    slack: float = 90_000
    margin: float = 0.0337
    """A move is not followed if it looks worse than another is worth by `slack` and `margin` stakes."""


@lru_cache(maxsize=1)
def as_record(weights: Weights) -> Any:
    """The weights as the record that kernels read."""
    layout = [(name, "f8", np.shape(weight)) for name, weight in weights._asdict().items()]
    return np.array([tuple(weights)], layout)[0]


def line_value(board: Any, first: int, step: int, length: int, kind: int, weights: Any) -> float:
    """The value of one line, read away from home. It is whole, so that sums of lines are exact in any order."""
    value = rises = falls = 0.0
    last_size, last_tile = weights.size[board[first]], 0
    for position in range(length):
        tile: Any = np.int64(board[first + position * step])
        size = weights.size[tile]
        value += weights.place[kind] * size - weights.cost[tile]
        size = size if tile else weights.hole * last_size
        rises += max(size - last_size, 0.0)
        falls += max(last_size - size, 0.0)
        if tile and last_tile:
            gap = abs(tile - last_tile)
            value -= weights.gap * gap
            if gap == 0:
                value += weights.pair + weights.pair_size * size
            elif gap == 1:
                value += weights.chain * weights.size[min(tile, last_tile)]
        last_size, last_tile = size, tile or last_tile
    value -= weights.rise[kind] * rises + weights.fall[kind] * falls + weights.zigzag[kind] * min(rises, falls)
    return np.floor(value)  # type: ignore[no-any-return]


def stake(board: Any, weights: Any) -> float:
    """How much there is to lose. The cost of a lost game and the margin of the search are multiples of it."""
    total: float = weights.floor
    for tile in board:
        total += weights.size[tile]
    return total
