"""What many games add up to. Everything is kept as integers, so summaries merge exactly and in any order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.show import Axis, Block, Chart, Columns, Figures, Section, Series, Table
from exact2048.show.numbers import known, percent, whole
from exact2048.simulation.estimates import CONFIDENCE, Estimate, deviation, mean_interval, share_interval
from exact2048.simulation.games import Played
from exact2048.text import counted

PERCENTILES = (1, 5, 25, 50, 75, 95, 99)

_SIGNIFICANT_BITS = 16
_SCORE_STEP = 4  # every score is a multiple of it, so bins of other widths would look like a comb
_LONGEST_BAR = 24


class TopTile(NamedTuple):
    tile: int
    games: int
    """Those in which this was the largest tile."""
    reached: float
    """The share of games with this tile or a larger one."""
    reached_interval: tuple[float, float]

    @property
    def chance(self) -> Estimate:
        return Estimate(self.reached, self.reached_interval, "share")


@dataclass
class Summary:
    games: int = 0
    moves: int = 0
    fours: int = 0
    cut_short: int = 0
    """Games that met the limit on moves while they could still go on."""
    made_target: int | None = None
    """Games that made the target, if there is one."""
    score_sum: int = 0
    score_squares: int = 0
    lowest: int = 0
    highest: int = 0
    by_score: Counter[int] = field(default_factory=Counter)
    """Games for each score. Scores above 65,535 are rounded down to 16 significant bits, which bounds its size."""
    by_top_tile: Counter[int] = field(default_factory=Counter)

    def __repr__(self) -> str:
        mean = f", mean score {self.mean_score:,.1f}" if self.games else ""
        return f"<Summary of {counted(self.games, 'game')}{mean}>"

    @classmethod
    def of(cls, played: Played, max_moves: int) -> "Summary":
        """The summary of one or more games."""
        (games, tops, made), scores = played, played.games.scores
        highest = int(scores.max())
        score_sum, score_squares = sums_of(scores)
        stopped = (games.moves == max_moves).nonzero()[0]
        return cls(
            games=len(games),
            moves=int(games.moves.sum()),
            fours=int(games.fours.sum()),
            cut_short=_count_alive(games.boards[stopped if made is None else stopped[~made[stopped]]]),
            made_target=None if made is None else int(made.sum()),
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
        if other.made_target is not None:
            self.made_target = (self.made_target or 0) + other.made_target
        for name in "games", "moves", "fours", "cut_short", "score_sum", "score_squares", "by_score", "by_top_tile":
            vars(self)[name] += getattr(other, name)

    @property
    def mean_score(self) -> float:
        return self.score_sum / self.games

    @property
    def mean_moves(self) -> float:
        return self.moves / self.games

    @property
    def score_deviation(self) -> float | None:
        """The sample's standard deviation. One game has none."""
        return deviation(self.games, self.score_sum, self.score_squares)

    @property
    def mean_score_interval(self) -> tuple[float, float] | None:
        """Student's interval. Scores are skewed, so it is only rough for a few dozen games."""
        return mean_interval(self.games, self.score_sum, self.score_squares)

    @property
    def score(self) -> Estimate:
        return Estimate(self.mean_score, self.mean_score_interval)

    @property
    def target_chance(self) -> Estimate:
        made = self.made_target or 0
        return Estimate(made / self.games, share_interval(made, self.games), "share")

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
        return TopTile(tile, self.by_top_tile[tile], hits / self.games, share_interval(hits, self.games))

    def as_json(self) -> dict[str, Any]:
        target = {"reached": self.target_chance.value, "reached_interval": self.target_chance.interval}
        totals = "games", "moves", "fours", "cut_short", "mean_moves", "mean_score", "mean_score_interval"
        return {
            **{name: getattr(self, name) for name in totals},
            "confidence": CONFIDENCE,
            "score_deviation": self.score_deviation,
            "lowest_score": self.lowest,
            "highest_score": self.highest,
            "percentiles": {str(share): score for share, score in self.percentiles.items()},
            "top_tiles": [top._asdict() for top in self.top_tiles],
        } | ({} if self.made_target is None else target)

    def details(self) -> Iterator[Block]:
        """The top tiles, and how the scores are spread."""
        tops, most = self.top_tiles, max(self.by_top_tile.values())
        bars = ["▇" * round(_LONGEST_BAR * top.games / most) for top in tops]
        rows = [
            [whole(top.tile), whole(top.games), bar, top.chance.figure, top.chance.range]
            for top, bar in zip(tops, bars, strict=True)
        ]
        yield Table(["Top tile", "Games", "", "Reached", "95% interval"], rows, ">><>")
        yield Columns([self._score_chart(), self._tile_chart()])
        scores = {"Lowest": self.lowest, **{f"{n}%": v for n, v in self.percentiles.items()}, "Highest": self.highest}
        figures = Figures(
            {
                "Mean score": self.score.figure,
                "Standard deviation": known(self.score_deviation),
                "Moves": whole(self.moves),
                "4s spawned": whole(self.fours),
            }
        )
        spread = Table(list(scores), [list(map(whole, scores.values()))], ">" * len(scores))
        yield Section("Percentiles of the score, and totals", [spread, figures], folded=True)

    def _score_chart(self) -> Chart:
        scores, games = np.array(list(self.by_score.items())).T
        bins, least = np.clip(2 * self.games**0.5, 10, 80), int(scores.min())
        width = _SCORE_STEP * max(1, round(np.ptp(scores) / bins / _SCORE_STEP))
        shares = np.bincount((scores - least) // width, games / self.games).tolist()
        bars = [(least + (width - _SCORE_STEP) / 2 + place * width, share) for place, share in enumerate(shares)]
        quartiles = self.percentiles
        return Chart(
            "Scores",
            Axis("score"),
            Axis(f"games, in bins of {width:,} points", percent, finest=0),
            [Series("bars", bars), Series("upright", [(self.mean_score,)], f"mean {self.score.figure}", "accent")],
            f"The middle half of the scores runs from {quartiles[25]:,} to {quartiles[75]:,}. "
            f"A game lasts {self.mean_moves:,.0f} moves on average.",
        )

    def _tile_chart(self) -> Chart:
        exponents = range(min(self.by_top_tile).bit_length() - 1, max(self.by_top_tile).bit_length())
        tops = {exponent: self.reaching(2**exponent) for exponent in exponents}
        bars = Series("bars", [(exponent, top.reached) for exponent, top in tops.items()])
        intervals = [
            Series("line", [(exponent, end) for end in top.reached_interval], colour="accent")
            for exponent, top in tops.items()
        ]
        return Chart(
            "Games that reached each tile",
            Axis("tile", lambda exponent: whole(2**exponent), marks=exponents),
            Axis("games, with 95% interval", percent, (0, 1), finest=0),
            [bars, *intervals],
        )


def sums_of(values: NDArray[np.int64]) -> tuple[int, int]:
    """The sum of the values and that of their squares, exactly."""
    largest = max(int(values.max()), -int(values.min()))
    wide = values if largest**2 * len(values) < 2**63 else values.astype(object)
    return int(wide.sum()), int(wide @ wide)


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
