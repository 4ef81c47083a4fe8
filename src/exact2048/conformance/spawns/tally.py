"""One statistical question: did something happen as often as its chances say?

With `hits` among trials whose chances `p` were each fixed before the trial, the likelihood ratio

    exp(tilt * hits) / product of (1 - p + p * exp(tilt))

is a martingale with mean 1 under the rule, however the play reacts to the spawns and whenever it stops. So it reaches
`1 / alpha` with chance at most `alpha` (Ville's inequality). A few tilts each way share the `alpha` equally.
"""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

POWER = 0.99
_SIZES = 0.025 * 2.0 ** np.arange(8)
_TILTS = np.concatenate([_SIZES, -_SIZES])
_BIASES = np.geomspace(0.005, 5, 700)


class Bias(NamedTuple):
    odds: float
    """As a factor on the odds of a hit."""
    share: float
    """As a change in the share of hits."""


class Tally:
    """Trials, each a chance and whether it came true. Those that are certain either way say nothing."""

    def __init__(self, chances: NDArray[Any], hits: NDArray[Any], alpha: float) -> None:
        uncertain = (chances > 0) & (chances < 1)
        self._chances, self._times = np.unique(chances[uncertain], return_counts=True)
        self.trials, self.hits = int(uncertain.sum()), int(hits[uncertain].sum())
        self.expected = float(self._chances @ self._times)
        self._needed = math.log(len(_TILTS) / alpha)
        self._cumulants = np.log1p(np.outer(np.expm1(_TILTS), self._chances)) @ self._times
        self._evidence = _TILTS * self.hits - self._cumulants
        self.excess = float(self._evidence.max()) - self._needed
        """The logarithm of the evidence, less what is needed. From 0 up, the rule is rejected."""

    def supports(self, other: "Tally", *, odds: float) -> bool:
        """Whether these trials favour the bias that `other` shows, over no bias, by at least these odds."""
        return bool(self._evidence[other._evidence.argmax()] >= math.log(odds))

    def detectable(self) -> Bias | None:
        """The smallest bias, either way, that these trials catch with `POWER`, by a normal approximation.

        None if they could miss almost any.
        """
        found = []
        for sign in (1, -1):
            enough_hits = ((self._needed + self._cumulants) / np.abs(_TILTS))[sign * _TILTS > 0].min()
            weights = np.outer(np.exp(sign * _BIASES), self._chances)
            biased = weights / (weights + 1 - self._chances)
            means, spreads = biased @ self._times, np.sqrt(biased * (1 - biased) @ self._times)
            caught = np.flatnonzero(sign * means - NormalDist().inv_cdf(POWER) * spreads >= enough_hits)
            if not caught.size:
                return None
            found.append((math.exp(_BIASES[caught[0]]), abs(float(means[caught[0]]) - self.expected) / self.trials))
        return Bias(*map(max, *found))
