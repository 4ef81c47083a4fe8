"""How two policies differ when each game is played by both with the same random numbers."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.simulation.summary import NORMAL_MARGIN, Summary, mean_interval, sums_of, tally

_EXPONENTS = 64


class TileDifference(NamedTuple):
    tile: int
    difference: float
    """The first policy's share of games with this tile or a larger one, less the other's."""
    difference_interval: tuple[float, float]


@dataclass
class Difference:
    """The first policy's results less those of `policy`, game by game. Like a summary, it merges exactly."""

    policy: str
    summary: Summary = field(default_factory=Summary)
    """The games of `policy`."""
    wins: int = 0
    """Games in which the first policy scored more."""
    losses: int = 0
    score_sum: int = 0
    score_squares: int = 0
    by_top_tiles: Counter[tuple[int, int]] = field(default_factory=Counter)
    """Games for each pair of the first policy's top tile and the other's."""

    def __repr__(self) -> str:
        lead = f"{self.mean_score:+,.1f} points a game " if self.summary.games else ""
        return f"<Difference {lead}against {self.policy}>"

    @classmethod
    def of(
        cls, policy: str, summary: Summary, leads: NDArray[np.int64], tops: NDArray[np.uint8], others: NDArray[np.uint8]
    ) -> "Difference":
        """From the difference of the scores, and the exponents of the two top tiles, in each game."""
        pairs = tally(tops.astype(np.intp) * _EXPONENTS + others)
        tiles = Counter({(2 ** (pair // _EXPONENTS), 2 ** (pair % _EXPONENTS)): games for pair, games in pairs.items()})
        return cls(policy, summary, int((leads > 0).sum()), int((leads < 0).sum()), *sums_of(leads), tiles)

    def merge(self, other: "Difference") -> None:
        self.summary.merge(other.summary)
        self.wins += other.wins
        self.losses += other.losses
        self.score_sum += other.score_sum
        self.score_squares += other.score_squares
        self.by_top_tiles.update(other.by_top_tiles)

    @property
    def mean_score(self) -> float:
        return self.score_sum / self.summary.games

    @property
    def mean_score_interval(self) -> tuple[float, float] | None:
        """Student's interval for the mean of the differences. One game has none."""
        return mean_interval(self.summary.games, self.score_sum, self.score_squares)

    @property
    def top_tiles(self) -> list[TileDifference]:
        """For each tile that was the largest in some game of either policy."""
        return [self.reaching(tile) for tile in sorted({tile for pair in self.by_top_tiles for tile in pair})]

    def reaching(self, tile: int) -> TileDifference:
        """The difference for one tile, with Bonett and Price's interval for paired shares.

        Only the games in which just one policy reached the tile count. One game is added to each of those two kinds,
        so that the interval has a width even if there were none.
        """
        games = self.summary.games
        only_first = sum(count for (first, other), count in self.by_top_tiles.items() if first >= tile > other)
        only_other = sum(count for (first, other), count in self.by_top_tiles.items() if other >= tile > first)
        p, q = (only_first + 1) / (games + 2), (only_other + 1) / (games + 2)
        margin = NORMAL_MARGIN * math.sqrt((p + q - (p - q) ** 2) / (games + 2))
        interval = max(-1.0, p - q - margin), min(1.0, p - q + margin)
        return TileDifference(tile, (only_first - only_other) / games, interval)

    def as_json(self) -> dict[str, Any]:
        return {
            "against": {"policy": self.policy} | self.summary.as_json(),
            "difference": self.mean_score,
            "difference_interval": self.mean_score_interval,
            "tile_differences": [tile._asdict() for tile in self.top_tiles],
            "wins": self.wins,
            "losses": self.losses,
        }
