"""How many 4s fair spawns bring on the way to a given mass.

With n = W/2, b 4s come with n - 2b 2s, so P(b) is proportional to C(n - b, b) * 0.1^b * 0.9^(n - 2b).
"""

import math
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from exact2048.rules.identity import expected_fours
from exact2048.rules.spawn import FOUR_CHANCE
from exact2048.show.thinning import CHART_POINTS

Floats = NDArray[np.float64]

USUAL_SHARE = 0.95
_REACH = 38
"""In standard deviations. What lies farther out is too small for a float."""
_NEAR, _NEAR_REACH = 4, 9
"""For a count within the first number of deviations, what lies beyond the second is lost in a float's rounding."""
_BINS_PER_DEVIATION = 1000


class Luck:
    """The distribution of the count of 4s.

    Weights are built from the ratios of neighbours, which stay accurate where factorials would not. Up to a mass of
    about 100 million every count has its own bin; beyond it a bin holds several, and is at most sd / 1000 wide.

    >>> luck = Luck(131040)
    >>> round(luck.mean, 2), round(luck.deviation, 2), round(luck.p_value(5891), 4)
    (5956.29, 66.56, 0.3304)
    """

    def __init__(self, mass: int, deviations: int = _REACH) -> None:
        n, p = mass // 2, FOUR_CHANCE
        centre, spread = n * p / (1 + p), _spread(mass)
        reach = deviations * (spread + 5)
        self._width = max(1, int(spread / _BINS_PER_DEVIATION))
        self._first, last = max(0, int(centre - reach)), min(n // 2, int(centre + reach))
        self._edges = np.arange(self._first, last + 1 + self._width, self._width, dtype=np.float64)

        b = self._edges[1:-1] - 1
        twos = n - 2 * b
        logs = np.zeros(len(b) + 1)
        np.log(twos * (twos - 1) / ((b + 1) * (n - b)) * (p / (1 - p) ** 2)).cumsum(out=logs[1:])
        weights = np.exp(self._width * (logs - logs.max()))
        self._weights: Floats = weights / weights.sum()
        self._below, self._above = np.zeros((2, len(self._edges)))
        self._weights.cumsum(out=self._below[1:])
        self._weights[::-1].cumsum(out=self._above[-2::-1])
        self._middles = self._edges[:-1] + (self._width - 1) / 2
        self.mean = expected_fours(mass)

    @cached_property
    def deviation(self) -> float:
        return math.sqrt(np.sum(self._weights * (self._middles - self.mean) ** 2))

    def exactly(self, fours: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(fours), self._middles, self._weights, left=0, right=0) / self._width)

    def tails(self, fours: int) -> tuple[float, float]:
        """The chances of at most and of at least this count."""
        if self._width == 1 and 0 <= (at := fours - self._first) < len(self._weights):
            return self._below.item(at + 1), self._above.item(at)
        below, above = np.interp(fours + 1, self._edges, self._below), np.interp(fours, self._edges, self._above)
        return float(below), float(above)

    def p_value(self, fours: int) -> float:
        """Twice the smaller tail, the count itself included."""
        return min(1.0, 2 * min(self.tails(fours)))

    @cached_property
    def usual(self) -> tuple[int, int]:
        """The fewest and the most 4s of the middle 95% of fair games."""
        tail = (1 - USUAL_SHARE) / 2
        fewest, most = np.interp((tail, 1 - tail), self._below, self._edges).tolist()
        return math.ceil(fewest) - 1, math.ceil(most) - 1

    def series(self) -> list[tuple[int, float]]:
        """(count, probability) points for a chart."""
        counts = _around(self.mean, self.deviation)
        counts = counts[(counts >= 0) & (counts < self._edges[-1])]
        return list(zip(counts.tolist(), self.exactly(counts).tolist(), strict=True))

    def difference_p_value(self, other: "Luck", difference: int) -> float:
        """The chance that this count minus the other's is at least as far from its usual value as `difference`."""
        usual = round(self.mean - other.mean)
        distance = abs(difference - usual)
        if distance == 0:
            return 1.0
        above = np.interp(other._middles + usual + distance, self._edges, self._above)
        below = np.interp(other._middles + usual - distance + 1, self._edges, self._below)
        return min(1.0, float(np.sum(other._weights * (above + below))))

    def difference_series(self, other: "Luck") -> list[tuple[int, float]]:
        """(this count minus the other's, probability) points for a chart."""
        if self.deviation < other.deviation:  # the sum below must run over the finer bins
            return [(-difference, share) for difference, share in reversed(other.difference_series(self))]
        likely = other._weights > 1e-15
        counts, weights = other._middles[likely], other._weights[likely]
        differences = _around(self.mean - other.mean, math.hypot(self.deviation, other.deviation)).tolist()
        return [(difference, float(np.sum(weights * self.exactly(counts + difference)))) for difference in differences]


luck_at = lru_cache(maxsize=16)(Luck)
_narrow = lru_cache(maxsize=512)(partial(Luck, deviations=_NEAR_REACH))


def luck_near(mass: int, fours: int) -> Luck:
    """As `luck_at`, but only sure for the usual counts and for `fours`, which makes it several times quicker."""
    is_near = abs(fours - mass * FOUR_CHANCE / (2 + 2 * FOUR_CHANCE)) < _NEAR * _spread(mass)
    return _narrow(mass) if is_near and mass < 2**20 else luck_at(mass)


def _spread(mass: int) -> float:
    """About the standard deviation."""
    return math.sqrt(mass // 2 * FOUR_CHANCE * (1 - FOUR_CHANCE) / (1 + FOUR_CHANCE) ** 3)


def _around(mean: float, deviation: float) -> NDArray[np.int64]:
    reach = 4.5 * deviation + 1
    first, last = math.floor(mean - reach), math.ceil(mean + reach)
    return np.arange(first, last + 1, math.ceil((last - first + 1) / CHART_POINTS), dtype=np.int64)
