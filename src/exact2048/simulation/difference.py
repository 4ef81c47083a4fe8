"""How two policies differ when each game is played by both with the same random numbers."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from exact2048.simulation.estimates import Estimate, mean_interval, paired_interval
from exact2048.simulation.games import Played
from exact2048.simulation.summary import Summary, sums_of, tally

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
    target_wins: int = 0
    """Games in which only the first policy made the target."""
    target_losses: int = 0
    score_sum: int = 0
    score_squares: int = 0
    by_top_tiles: Counter[tuple[int, int]] = field(default_factory=Counter)
    """Games for each pair of the first policy's top tile and the other's."""

    def __repr__(self) -> str:
        lead = f"{self.mean_score:+,.1f} points a game " if self.summary.games else ""
        return f"<Difference {lead}against {self.policy}>"

    @classmethod
    def of(cls, policy: str, summary: Summary, first: Played, other: Played) -> "Difference":
        leads = first.games.scores - other.games.scores
        made = np.zeros(1) if first.made is None or other.made is None else first.made.astype(np.int8) - other.made
        wins, losses = int((leads > 0).sum()), int((leads < 0).sum())
        target_wins, target_losses = int((made > 0).sum()), int((made < 0).sum())
        pairs = tally(first.tops.astype(np.intp) * _EXPONENTS + other.tops)
        tiles = Counter({(2 ** (pair // _EXPONENTS), 2 ** (pair % _EXPONENTS)): games for pair, games in pairs.items()})
        return cls(policy, summary, wins, losses, target_wins, target_losses, *sums_of(leads), tiles)

    def merge(self, other: "Difference") -> None:
        self.summary.merge(other.summary)
        for name in "wins", "losses", "target_wins", "target_losses", "score_sum", "score_squares", "by_top_tiles":
            vars(self)[name] += getattr(other, name)

    @property
    def mean_score(self) -> float:
        return self.score_sum / self.summary.games

    @property
    def mean_score_interval(self) -> tuple[float, float] | None:
        """Student's interval for the mean of the differences. One game has none."""
        return mean_interval(self.summary.games, self.score_sum, self.score_squares)

    @property
    def score_lead(self) -> Estimate:
        return Estimate(self.mean_score, self.mean_score_interval, "lead in points")

    @property
    def target_lead(self) -> Estimate:
        wins, losses, games = self.target_wins, self.target_losses, self.summary.games
        return Estimate((wins - losses) / games, paired_interval(wins, losses, games), "lead in share")

    @property
    def top_tiles(self) -> list[TileDifference]:
        """For each tile that was the largest in some game of either policy."""
        return [self.reaching(tile) for tile in sorted({tile for pair in self.by_top_tiles for tile in pair})]

    def reaching(self, tile: int) -> TileDifference:
        games = self.summary.games
        only_first = sum(count for (first, other), count in self.by_top_tiles.items() if first >= tile > other)
        only_other = sum(count for (first, other), count in self.by_top_tiles.items() if other >= tile > first)
        return TileDifference(tile, (only_first - only_other) / games, paired_interval(only_first, only_other, games))

    def as_json(self) -> dict[str, Any]:
        lead = self.target_lead
        target = {"reached_difference": lead.value, "reached_difference_interval": lead.interval}
        return {
            "against": {"policy": self.policy} | self.summary.as_json(),
            "difference": self.mean_score,
            "difference_interval": self.mean_score_interval,
            "tile_differences": [tile._asdict() for tile in self.top_tiles],
            "wins": self.wins,
            "losses": self.losses,
        } | ({} if self.summary.made_target is None else target)
