"""What many games add up to. Everything is kept as integers, so summaries merge exactly and in any order."""

import math
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.simulation.games import Games
from exact2048.text import counted

CONFIDENCE = 0.95
PERCENTILES = (1, 5, 25, 50, 75, 95, 99)

_SIGNIFICANT_BITS = 16
NORMAL_MARGIN = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
"""The half-width of an interval, in standard errors."""


class TopTile(NamedTuple):
    tile: int
    games: int
    """Those in which this was the largest tile."""
    reached: float
    """The share of games with this tile or a larger one."""
    reached_interval: tuple[float, float]


@dataclass
class Summary:
    games: int = 0
    moves: int = 0
    fours: int = 0
    cut_short: int = 0
    """Games that met the limit on moves while they could still go on."""
    score_sum: int = 0
    score_squares: int = 0
    lowest: int = 0
    highest: int = 0
    by_score: Counter[int] = field(default_factory=Counter)
    """Games for each score. Scores above 65,535 are rounded down to 16 significant bits, which bounds its size."""
    by_top_tile: Counter[int] = field(default_factory=Counter)

    def __repr__(self) -> str:
        return f"<Summary of {counted(self.games, 'game')}" + (
            f", mean score {self.mean_score:,.1f}>" if self.games else ">"
        )

    @classmethod
    def of(
        cls, games: Games, max_moves: int, top_exponents: NDArray[np.uint8] | None = None, target: int | None = None
    ) -> "Summary":
        """The summary of one or more games. Those that hold the `target` exponent were not cut short."""
        scores = games.scores
        highest = int(scores.max())
        score_sum, score_squares = sums_of(scores)
        tops = games.boards.max(axis=(1, 2)) if top_exponents is None else top_exponents
        stopped = (games.moves == max_moves).nonzero()[0]
        if target is not None:
            stopped = stopped[tops[stopped] < target]
        return cls(
            games=len(games),
            moves=int(games.moves.sum()),
            fours=int(games.fours.sum()),
            cut_short=_count_alive(games.boards[stopped]),
            score_sum=score_sum,
            score_squares=score_squares,
            lowest=int(scores.min()),
            highest=highest,
            by_score=tally(scores) if highest < 2**_SIGNIFICANT_BITS else Counter(_rounded(scores).tolist()),
            by_top_tile=Counter({2**exponent: count for exponent, count in tally(tops).items()}),
        )

    def merge(self, other: "Summary") -> None:
        """Add the games of `other` to these."""
        self.lowest = min((part.lowest for part in (self, other) if part.games), default=0)
        self.highest = max(self.highest, other.highest)
        self.games += other.games
        self.moves += other.moves
        self.fours += other.fours
        self.cut_short += other.cut_short
        self.score_sum += other.score_sum
        self.score_squares += other.score_squares
        self.by_score.update(other.by_score)
        self.by_top_tile.update(other.by_top_tile)

    @property
    def mean_score(self) -> float:
        return self.score_sum / self.games

    @property
    def mean_moves(self) -> float:
        return self.moves / self.games

    @property
    def score_deviation(self) -> float | None:
        """The sample's standard deviation. One game has none."""
        return _deviation(self.games, self.score_sum, self.score_squares)

    @property
    def mean_score_interval(self) -> tuple[float, float] | None:
        """Student's interval. Scores are skewed, so it is only rough for a few dozen games."""
        return mean_interval(self.games, self.score_sum, self.score_squares)

    @property
    def percentiles(self) -> dict[int, int]:
        """For each percentage, the least score that so many games did not exceed."""
        scores = sorted(self.by_score)
        up_to = list(accumulate(100 * self.by_score[score] for score in scores))
        found = {share: scores[np.searchsorted(up_to, share * self.games)] for share in PERCENTILES}
        return {share: max(score, self.lowest) for share, score in found.items()}

    @property
    def top_tiles(self) -> list[TopTile]:
        return [self.reaching(tile) for tile in sorted(self.by_top_tile)]

    def reaching(self, tile: int) -> TopTile:
        """How often a tile was reached, with Wilson's interval."""
        hits = sum(games for top, games in self.by_top_tile.items() if top >= tile)
        return TopTile(tile, self.by_top_tile[tile], hits / self.games, _wilson_interval(hits, self.games))

    def as_json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "moves": self.moves,
            "fours": self.fours,
            "cut_short": self.cut_short,
            "mean_moves": self.mean_moves,
            "mean_score": self.mean_score,
            "mean_score_interval": self.mean_score_interval,
            "confidence": CONFIDENCE,
            "score_deviation": self.score_deviation,
            "lowest_score": self.lowest,
            "highest_score": self.highest,
            "percentiles": {str(share): score for share, score in self.percentiles.items()},
            "top_tiles": [top._asdict() for top in self.top_tiles],
        }


def sums_of(values: NDArray[np.int64]) -> tuple[int, int]:
    """The sum of the values and that of their squares, exactly."""
    largest = max(int(values.max()), -int(values.min()))
    wide = values if largest**2 * len(values) < 2**63 else values.astype(object)
    return int(wide.sum()), int(wide @ wide)


def mean_interval(count: int, total: int, squares: int) -> tuple[float, float] | None:
    """Student's interval for the mean of values with these sums."""
    if (deviation := _deviation(count, total, squares)) is None:
        return None
    margin = student_margin(count - 1) * deviation / math.sqrt(count)
    return total / count - margin, total / count + margin


def student_margin(freedom: int) -> float:
    """As NORMAL_MARGIN, for Student's distribution with so many degrees of freedom.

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


def _deviation(count: int, total: int, squares: int) -> float | None:
    return None if count < 2 else math.sqrt(Fraction(count * squares - total**2, count * (count - 1)))


def tally(small_numbers: NDArray[Any]) -> Counter[int]:
    counts = np.bincount(small_numbers)
    present = counts.nonzero()[0]
    return Counter(dict(zip(present.tolist(), counts[present].tolist(), strict=True)))


def _rounded(scores: NDArray[np.int64]) -> NDArray[np.int64]:
    spare: NDArray[np.int64] = np.maximum(np.frexp(scores)[1] - _SIGNIFICANT_BITS, 0)
    return scores >> spare << spare


def _count_alive(boards: NDArray[np.uint8]) -> int:
    signs = boards == 0, boards[:, 1:] == boards[:, :-1], boards[:, :, 1:] == boards[:, :, :-1]
    return int(np.any([sign.any(axis=(1, 2)) for sign in signs], axis=0).sum())


def _wilson_interval(hits: int, count: int) -> tuple[float, float]:
    z = NORMAL_MARGIN
    middle = (hits + z**2 / 2) / (count + z**2)
    margin = z * math.sqrt(hits * (count - hits) / count + z**2 / 4) / (count + z**2)
    return middle - margin if hits else 0.0, 1.0 if hits == count else middle + margin
