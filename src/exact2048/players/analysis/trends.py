"""Several reviews at once: a line for each game, and whether the player is getting better."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, variance

from exact2048.players.analysis.reviews import ACCURACY, Review
from exact2048.show import Axis, Block, Caveat, Chart, Heading, Series, Shown, Table, Text
from exact2048.show.numbers import chance, percent, whole
from exact2048.text import counted

_FEWEST_FOR_A_TREND = 4
_CLEAR = 2.5
"""In standard errors. With the few games of a half, a smaller change is too often chance."""


@dataclass(frozen=True, slots=True)
class Trend(Shown):
    """Reviews in the order in which their games were played."""

    reviews: tuple[Review, ...]

    @property
    def sentence(self) -> str:
        """The later half of the games beside the earlier one."""
        found = [review.accuracy for review in self.reviews]
        if len(found) < _FEWEST_FOR_A_TREND:
            return "These are too few games to show a trend."
        halves = found[: len(found) // 2], found[len(found) // 2 :]
        early, late = map(fmean, halves)
        change = f"Accuracy was {chance(early, 1)} in the earlier games, and {chance(late, 1)} in the later."
        error = math.sqrt(sum(variance(half) / len(half) for half in halves))
        if abs(late - early) <= _CLEAR * error:
            return f"{change} That is within what the games differ by anyway."
        return f"{change} That is a clear {'rise' if late > early else 'fall'}."

    def blocks(self) -> Iterator[Block]:
        accuracies = [review.accuracy for review in self.reviews]
        yield Heading(f"Accuracy {chance(fmean(accuracies), 1)} over {counted(len(accuracies), 'game')}.")
        yield Text(self.sentence)
        rows = [
            [
                review.name,
                *map(whole, (review.score, review.moves, len(review.mistakes))),
                chance(review.accuracy, 1),
                whole(review.ending.move) if review.ending else "not over",
            ]
            for review in self.reviews
        ]
        yield Table(["Game", "Score", "Moves", "Marked", "Accuracy", "Turned at"], rows, "<>>>>>")
        points = list(enumerate(accuracies, 1))
        series = [Series("line", points), Series("dots", points)]
        yield Chart("Accuracy, game by game", Axis("Game"), Axis(label=percent, finest=0), series)
        yield Caveat(ACCURACY)
