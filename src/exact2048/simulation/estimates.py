"""Figures from a sample, with their intervals, and with no more digits than those intervals support."""

import math
from fractions import Fraction
from statistics import NormalDist
from typing import Any, Literal, NamedTuple

import numpy as np

from exact2048.show.numbers import chance

CONFIDENCE = 0.95
_NORMAL_MARGIN = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
"""The half-width of an interval, in standard errors."""

Interval = tuple[float, float]


class Estimate(NamedTuple):
    """
    >>> mean = Estimate(1095.294, (1094.247, 1096.341))
    >>> mean.figure, mean.range
    ('1,095.3', '1,094.2 to 1,096.3')
    """

    value: float
    interval: Interval | None
    kind: Literal["points", "lead in points", "share", "lead in share"] = "points"

    @property
    def figure(self) -> str:
        return self._written(self.value)

    @property
    def range(self) -> str:
        return " to ".join(map(self._written, self.interval or ()))

    @property
    def could_be_zero(self) -> bool:
        return self.interval is None or self.interval[0] <= 0 <= self.interval[1]

    def _written(self, number: float) -> str:
        low, high = self.interval or (0, 0)
        width = (high - low) * (100 if "share" in self.kind else 1)
        decimals = max(0, math.ceil(math.log10(4 / width))) if width else 0
        if self.kind == "share":
            return chance(number, decimals)
        return f"{number:{'+' if 'lead' in self.kind else ''}z,.{decimals}{'%' if 'share' in self.kind else 'f'}}"


def deviation(count: int, total: int, squares: int) -> float | None:
    """The standard deviation of a sample with these sums of its values and of their squares."""
    return None if count < 2 else math.sqrt(Fraction(count * squares - total**2, count * (count - 1)))


def mean_interval(count: int, total: int, squares: int) -> Interval | None:
    """Student's interval."""
    if (spread := deviation(count, total, squares)) is None:
        return None
    margin = student_margin(count - 1) * spread / math.sqrt(count)
    return total / count - margin, total / count + margin


def student_margin(freedom: int) -> float:
    """The half-width of an interval, in standard errors, for so many degrees of freedom.

    With t = sqrt(freedom) * tan(angle), the angle has a density in proportion to cos(angle) ** (freedom - 1).
    """
    nodes, weights = np.polynomial.legendre.leggauss(40)

    def density(angle: Any) -> Any:
        return np.exp((freedom - 1) / 2 * np.log1p(-(np.sin(angle) ** 2)))

    def area_up_to(angle: float) -> float:
        return float(weights @ density((nodes + 1) / 2 * angle)) / 2 * angle

    wanted, angle = CONFIDENCE * area_up_to(min(math.pi / 2, 10 / math.sqrt(freedom))), 0.0  # nothing lies beyond
    for _ in range(12):  # Newton's method, which needs about seven steps
        angle += (wanted - area_up_to(angle)) / density(angle)
    return math.sqrt(freedom) * math.tan(angle)


def share_interval(hits: int, count: int) -> Interval:
    """Wilson's interval."""
    z = _NORMAL_MARGIN
    middle = (hits + z**2 / 2) / (count + z**2)
    margin = z * math.sqrt(hits * (count - hits) / count + z**2 / 4) / (count + z**2)
    return middle - margin if hits else 0.0, 1.0 if hits == count else middle + margin


def paired_interval(only_first: int, only_other: int, count: int) -> Interval:
    """Bonett and Price's interval for the difference of two shares, from the pairs in which just one side had a hit.

    One pair is added to each of those two kinds, so that the interval has a width even if there were none.
    """
    p, q = (only_first + 1) / (count + 2), (only_other + 1) / (count + 2)
    margin = _NORMAL_MARGIN * math.sqrt((p + q - (p - q) ** 2) / (count + 2))
    return max(-1.0, p - q - margin), min(1.0, p - q + margin)
