"""The one function that grades a move. Hints, practice and reviews all call it, so they cannot disagree."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from exact2048.players.answers import Answer, Unit
from exact2048.rules import Direction
from exact2048.show import Badge, Tone
from exact2048.show.numbers import about


class _Step(NamedTuple):
    word: str
    tone: Tone
    least_share: float
    """Of the best move's chance that the move keeps."""
    most_risk: float = math.inf
    """As a multiple of the best move's risk. A risk that is still small makes no move worse than a mistake."""


_STEPS = (
    _Step("best", "good", 1 - 1e-6, 1.001),  # tables round chances by up to a millionth
    _Step("excellent", "good", 0.999, 1.1),
    _Step("good", "good", 0.99, 1.5),
    _Step("fair", "doubt", 0.975, 4),
    _Step("mistake", "bad", 0.9),
    _Step("blunder", "bad", 0.75),
    _Step("severe blunder", "bad", 0),
)
GRADES = tuple(step.word for step in _STEPS)
_GOOD = GRADES.index("good")

_ERROR = 0.25
"""How far the estimate's view of two moves in one position may be off: in the logarithm of their odds' ratio.

No move is marked for less, and none is called a mistake for less than twice this.
"""
_LEAST_RISK = 1e-5
"""No smaller risk can be told from none, so this much is added to each before two are compared."""
_LEAST_AT_STAKE = 0.005
"""Added to what the worst move loses, so that the worst of some nearly equal moves is still accurate."""
_NEARLY_SURE = 0.99


class Grade(NamedTuple):
    played: Direction
    answer: Answer
    """The one that the grade rests on."""
    rank: int
    """Its place in `GRADES`."""

    @property
    def word(self) -> str:
        return GRADES[self.rank]

    @property
    def badge(self) -> Badge:
        return Badge(self.word, _STEPS[self.rank].tone)

    @property
    def good(self) -> bool:
        """A review marks the moves that are not."""
        return self.rank <= _GOOD

    @property
    def accuracy(self) -> float:
        """From 1 for the best move to nearly 0 for the worst, by the share of the odds of success that each loses."""
        if not self.rank:
            return 1
        worst = min(self.answer.values, key=self.answer.values.__getitem__)
        lost, most = (-math.expm1(-_gap(self.answer, move)) for move in (self.played, worst))
        return 1 - lost / (most + _LEAST_AT_STAKE)

    @property
    def sentence(self) -> str:
        """The move beside the best one. It never gives two figures that look the same."""
        answer, best = self.answer, self.answer.best
        assert best is not None
        article = "a " if self.rank >= GRADES.index("mistake") else ""
        start = f"{self.played.word.capitalize()} was {article}{self.word if self.rank else 'the best move'}"
        if answer.unit is Unit.ESTIMATE:
            return f"{start} in the search's opinion" + (f", and {best.word} was better." if self.rank else ".")
        own, other = answer.figure(self.played), answer.figure(best)
        if not self.good and answer.is_chance and (own == other or answer.values[self.played] >= _NEARLY_SURE):
            failure = f"missing {answer.goal}" if answer.goal else "losing"
            risk = f"the risk of {failure} about {about(_risk_ratio(answer, self.played))} times as large"
            return f"{start}: it made {risk} as {best.word} did, though the chance was still {own}."
        exactly = "exactly " if answer.exact else ""
        if self.rank and own != other:
            return f"{start}: {exactly}{own} {answer.aim}, where {best.word} had {other}."
        return f"{start}: {exactly}{own} {answer.aim}" + (f", much as for {best.word}." if self.rank else ".")


def grade(played: Direction, answers: Sequence[Answer]) -> Grade:
    """The mildest grade that any of a position's answers gives the move, and of equal ones the last.

    A formation's exact chances assume that its walls stay. So they are not held against a move that does well when
    the walls are free.
    """
    knowing = (answer for answer in reversed(answers) if played in answer.values and answer.top)
    grades = (Grade(played, answer, _rank(answer, played)) for answer in knowing)
    return min(grades, key=lambda one: max(one.rank, _GOOD), default=Grade(played, answers[0], 0))


def _rank(answer: Answer, played: Direction) -> int:
    share, risk = answer.share(played), _risk_ratio(answer, played)
    rank = next(rank for rank, step in enumerate(_STEPS) if share >= step.least_share and risk <= step.most_risk)
    if answer.unit is Unit.LEARNED and (gap := _gap(answer, played)) < 2 * _ERROR:
        return min(rank, _GOOD if gap < _ERROR else _GOOD + 1)
    return rank


def _risk_ratio(answer: Answer, played: Direction) -> float:
    return (1 - answer.values[played] + _LEAST_RISK) / (1 - answer.top + _LEAST_RISK) if answer.is_chance else 1


def _gap(answer: Answer, played: Direction) -> float:
    share = answer.share(played)
    return math.log(_risk_ratio(answer, played) / share) if share > 0 else math.inf
