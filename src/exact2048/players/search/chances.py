"""From the search's values to the default player's chance of making a tile.

A value says how healthy a board is, beside the usual one for its total of tiles. The chance also depends on how far off
the goal is, and on the hard stages that lie on the way. A small network, fitted to games played on, joins these. It can
only rise with the value, so the player's move has the best chance, unless another makes the goal or is safer at once.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from exact2048.kernels.value.network import HORIZON
from exact2048.players.search.arrays import Array, slides
from exact2048.rules.spawn import FOUR_CHANCE

BIN, BINS = 16, 4096
"""`Scale` has an entry for each BIN of the tiles' total."""
RISING = 4
"""This many of the inputs rise with the value. Their weights, and all of the second layer's, are not negative."""
_EXACT_MOVES = 3
"""The risk of losing within this many moves is worked out exactly."""


class Scale(NamedTuple):
    usual: Array
    """The mean value in good play."""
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
    given = inputs(boards, values, goals, scale.usual)
    odds = np.exp(np.tanh(given @ scale.first) @ scale.second + given @ scale.direct)
    chances, after, held = odds / (1 + odds), slides(boards), _mass_from(boards, goals)
    # The fit is to ordinary positions, and makes light of a risk of losing at once. That risk is known exactly.
    # A value, being a chance of surviving far longer, already allows for it.
    rows, moves = np.nonzero(chances > values)
    risks = _early_risks(after[rows, moves], goals[rows], held[rows], _EXACT_MOVES)
    chances[rows, moves] = np.minimum(chances[rows, moves], 1 - risks)
    return np.where(_mass_from(after, goals[:, None]) > held[:, None], 1, chances)


def _early_risks(afterstates: Array, goals: Array, held: Array, spawns: int) -> Array:
    """The chance of losing within so many spawns under the safest play, unless the goal is made first.

    `held` is what the tiles from the goal up added up to at the start.
    """
    risks, empty = np.zeros(len(afterstates)), afterstates == 0
    [crowded] = np.nonzero(empty.sum(axis=1) <= spawns)
    crowded = crowded[_mass_from(afterstates[crowded], goals[crowded]) == held[crowded]]
    if not len(crowded):
        return risks
    places, cells = (found.repeat(2) for found in np.nonzero(empty[crowded]))
    parents, exponents = crowded[places], np.tile([1, 2], len(cells) // 2)
    spawned = afterstates[parents]
    spawned[np.arange(len(spawned)), cells] = exponents
    after = slides(spawned)
    legal = (after != spawned[:, None]).any(axis=2)
    # One move that leaves room for all the spawns to come makes a position safe, whatever the others do.
    unsafe = ~(legal & ((after == 0).sum(axis=2) >= spawns)).any(axis=1, keepdims=True)
    rows, moves = np.nonzero(legal & unsafe)
    by_move = np.ones((len(spawned), 4)) * unsafe
    by_move[rows, moves] = _early_risks(after[rows, moves], goals[parents[rows]], held[parents[rows]], spawns - 1)
    shares = np.where(exponents == 2, FOUR_CHANCE, 1 - FOUR_CHANCE) / empty[parents].sum(axis=1)
    return np.bincount(parents, shares * by_move.min(axis=1), len(afterstates)).round(12)


def inputs(boards: Array, values: Array, goals: Array, usual: Array) -> Array:
    total = _mass_from(boards, np.array(2))
    need = goals - total + _mass_from(boards, goals)
    # A value falls short of 1 by the losses that are to come, so the usual values say how dangerous each total is.
    here, passed = _bin(total), np.cumsum(1 / usual - 1) * BIN / (2 + 2 * FOUR_CHANCE) / HORIZON
    laps, there = np.divmod(here + need.clip(min=0) // BIN + 3, BINS)
    danger = passed[there] + laps * passed[-1] - passed[here]
    values, now, then = values.clip(min=1e-4), usual[here, None], usual[there, None]
    unsearched = values / then * np.exp(-danger[:, None])  # about the chance of a player who does not search
    rising = [np.log(unsearched), 4 * (unsearched - 1), np.log(values / now), 4 * (values / now - 1)]
    facts = [
        np.log(danger + 1e-4) / 4,
        np.arcsinh(need / 16) / 4,
        np.arcsinh(need.clip(max=256) / 4) / 4,
        np.log2(goals.clip(max=4096)) / 4 - 2,
        4 * usual[here] - 3,
        4 * usual[there] - 3,
        (boards == 0).sum(axis=1) / 4,
        (boards >= 6).sum(axis=1) / 4,
        np.ones(len(boards)),
    ]
    return np.stack(np.broadcast_arrays(*rising, *np.array(facts)[..., None]), axis=-1)


def _bin(total: Array) -> Array:
    """Past 65536, a game is as after 32768: one tile stands still, and the others are built up again."""
    half = BINS // 2
    bins: Array = np.minimum(total // BIN, half + total // BIN % half)
    return bins


def _mass_from(boards: Array, least: Array) -> Array:
    tiles = 1 << boards.astype(np.int64)
    mass: Array = (tiles * (tiles >= least[..., None])).sum(axis=-1)
    return mass
