"""From the search's values to the default player's chance of making a tile.

A value says how healthy a board is, beside the usual one for its total of tiles. The chance also depends on how far off
the goal is, and on the hard stages that lie on the way. A small network, fitted to games played on, joins these. It can
only rise with the value, so of the moves that do not make the goal at once, the player's has the best chance.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from exact2048.players.search.arrays import Array, slides

BIN, BINS = 16, 4096
"""`Scale` has an entry for each BIN of the tiles' total."""
RISING = 2
"""This many of the inputs rise with the value. Their weights, and all of the second layer's, are not negative."""


class Scale(NamedTuple):
    usual: Array
    """The mean value in good play."""
    danger: Array
    """How much danger good play meets at this total, in a unit of its own."""
    first: Array
    direct: Array
    second: Array
    """The network's weights: from the inputs to a hidden layer, and from each of those to the logarithm of the odds."""


@cache
def load_scale() -> Scale:
    from exact2048.players import weights

    return Scale(**weights.arrays_in("chances.npz"))


def next_goals(boards: Array) -> Array:
    """The tile above each board's largest, and at least 8, which no spawn gives."""
    goals: Array = 2 << boards.max(axis=tuple(range(1, boards.ndim))).clip(min=2).astype(np.int64)
    return goals


def chances_of(boards: Array, values: Array, goals: Array) -> Array:
    """Each move's chance of leading to a new tile of the board's goal. NaN stays NaN."""
    scale = load_scale()
    given = inputs(boards, values, goals, scale)
    odds = np.exp(np.tanh(given @ scale.first) @ scale.second + given @ scale.direct)
    made = _mass_from(slides(boards), goals[:, None]) > _mass_from(boards, goals)[:, None]
    return np.where(made, 1, odds / (1 + odds))


def inputs(boards: Array, values: Array, goals: Array, scale: Scale) -> Array:
    total = _mass_from(boards, np.array(2))
    need = goals - total + _mass_from(boards, goals)
    here, passed = _bin(total), np.cumsum(scale.danger)
    laps, there = np.divmod(here + need.clip(min=0) // BIN + 1, BINS)
    danger = passed[there] + laps * passed[-1] - passed[here]
    health = values.clip(min=1e-4) / scale.usual[here, None]
    facts = [
        np.log(danger + 1e-4) / 4,
        np.arcsinh(need / 16) / 4,
        np.arcsinh(need.clip(max=256) / 4) / 4,
        np.log2(goals.clip(max=4096)) / 4 - 2,
        scale.usual[here],
        (boards == 0).sum(axis=1) / 4,
        (boards >= 6).sum(axis=1) / 4,
        np.ones(len(boards)),
    ]
    return np.stack(np.broadcast_arrays(np.log(health), 4 * (health - 1), *np.array(facts)[..., None]), axis=-1)


def _bin(total: Array) -> Array:
    """Past 65536, a game is as after 32768: one tile stands still, and the others are built up again."""
    half = BINS // 2
    bins: Array = np.minimum(total // BIN, half + total // BIN % half)
    return bins


def _mass_from(boards: Array, least: Array) -> Array:
    tiles = 1 << boards.astype(np.int64)
    mass: Array = (tiles * (tiles >= least[..., None])).sum(axis=-1)
    return mass
