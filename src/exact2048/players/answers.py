"""What the moves in one position are worth, whoever says so: a formation, a solved board or the search."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol

import numpy as np

from exact2048.rules import Board, Direction
from exact2048.show.numbers import chance
from exact2048.text import counted

MoveValues = dict[Direction, float]

TIE = 1e-9
"""Values closer than this differ only by rounding."""

GRADES = {
    "best": 1 - 1e-6,
    "excellent": 0.999,
    "good": 0.99,
    "fair": 0.975,
    "mistake": 0.9,
    "blunder": 0.75,
    "severe blunder": 0,
}
"""The least share of the best move's chance that each grade keeps. Tables round chances by up to a millionth."""

_CLOSENESS = {"best": TIE, "about as good": 0.2, "a little worse": 1, "worse": 4, "much worse": math.inf}
"""The most that an estimate may fall short of the best one, for each phrase."""

_SOUND = {"best", "excellent", "good", "about as good"}


class Unit(StrEnum):
    CHANCE = "chance"
    """Exact: of making a formation's goal."""
    LEARNED = "learned"
    """An estimate: of the default player making the goal."""
    POINTS = "points"
    """Exact: those still to come on a solved board, on average."""
    ESTIMATE = "estimate"
    """The search's opinion, which only compares moves: 0 is lost, and 100 keeps the board as good as it looks."""


@dataclass(frozen=True, slots=True)
class Answer:
    """A value for each move that the source can weigh. Higher is better."""

    unit: Unit
    values: MoveValues
    depth: int | None = None
    nodes: int | None = None
    goal: int | None = None
    """The tile that a chance is of making. Without one, it is of lasting `depth` more moves."""

    @property
    def exact(self) -> bool:
        return self.unit in (Unit.CHANCE, Unit.POINTS)

    @property
    def is_chance(self) -> bool:
        return self.unit in (Unit.CHANCE, Unit.LEARNED)

    @property
    def aim(self) -> str:
        """What a figure is about, in words that follow it."""
        if not self.is_chance:
            return "to come"
        return f"to make {self.goal}" if self.goal else f"to last {counted(self.depth or 1, 'move')}"

    def figure(self, move: Direction) -> str:
        return self.written(self.values[move])

    def written(self, value: float) -> str:
        """An estimate is rounded to what it supports, and says that it is one."""
        if self.unit is Unit.LEARNED:
            said = chance(value)
            return f"about {said}" if 0 < value < 1 and said[0].isdigit() else said
        return percent(value) if self.is_chance else f"{value:,.2f} points"

    @property
    def top(self) -> float:
        return max(self.values.values(), default=0.0)

    @property
    def best(self) -> Direction | None:
        """Of equals, the first. None if there is no move."""
        return next((move for move, value in self.values.items() if value >= self.top - self._tie), None)

    @property
    def ranked(self) -> list[Direction]:
        return sorted(self.values, key=lambda move: (move != self.best, -self.values[move]))

    def cost(self, move: Direction) -> float:
        return self.top - self.values[move]

    def share(self, move: Direction) -> float:
        """A move's value over the best move's."""
        return self.values[move] / self.top if self.top else 1.0

    def grade(self, move: Direction) -> str:
        """How close a move comes to the best one, in words that suit the unit."""
        if self.unit is Unit.CHANCE:
            return next(grade for grade, least in GRADES.items() if self.share(move) >= least)
        if self.unit is Unit.POINTS:
            return "best" if self.cost(move) <= TIE else f"{self.cost(move):,.2f} less"
        return next(words for words, most in _CLOSENESS.items() if self.cost(move) <= most)

    def is_sound(self, move: Direction) -> bool:
        return self.share(move) >= GRADES["good"] if self.unit is Unit.POINTS else self.grade(move) in _SOUND

    def table(self, goal: int | None = None) -> list[list[str]]:
        """Headings, and a row for each move, best first. An estimate is never shown as a number."""
        if self.unit is Unit.ESTIMATE:
            return [["move", "the search's opinion"], *([move.word, self.grade(move)] for move in self.ranked)]
        if self.unit is Unit.CHANCE:
            headings, shown = [f"chance of {goal} (exact)", "grade"], {m: percent(v) for m, v in self.values.items()}
        else:
            headings, shown = (
                ["points to come (exact)", "against the best"],
                {m: f"{v:,.2f}" for m, v in self.values.items()},
            )
        return [["move", *headings], *([move.word, shown[move], self.grade(move)] for move in self.ranked)]

    def verdict(self, played: Direction, goal: int | None = None) -> str:
        """One move beside the best, as a sentence."""
        assert self.best is not None
        move, best, grade = played.word.capitalize(), self.best.word, self.grade(played)
        if self.unit is Unit.CHANCE:
            kept = f"{with_article(percent(self.values[played]))} chance of making {goal}"
            if grade == "best":
                return f"{move} was the best move, with {kept}."
            article = "" if GRADES[grade] > GRADES["mistake"] else "a "
            return f"{move} was {article}{grade}, with {kept}; {best} had {percent(self.top)}."
        if self.unit is Unit.POINTS:
            cost = f"cost {self.cost(played):,.2f} points; {best} was better"
            return f"{move} {'was the best move' if grade == 'best' else cost}."
        compared = "as the best move" if grade == "best" else f"{grade} {'as' if grade in _SOUND else 'than'} {best}"
        return f"The search rates {played.word} {compared}."

    @property
    def _tie(self) -> float:
        return TIE * self.top if self.is_chance else TIE


class Source(Protocol):
    def answer(self, board: Board) -> Answer | None:
        """None if this source knows nothing of the board."""


class Breakdown(NamedTuple):
    """What became of an exact value over some moves: expected - cost + luck = what was gained + to_come."""

    expected: float
    """Under the best play from the first position."""
    cost: float
    """Of all the moves together."""
    luck: float
    """What the spawns gave, or took."""
    to_come: float
    """Under the best play from the last position."""


def break_down(answers: Sequence[Answer], played: Sequence[int], gained: float, to_come: float) -> Breakdown:
    """The only sum over moves. It takes exact answers of one unit, so chances, points and estimates never mix."""
    if {answer.unit for answer in answers} not in ({Unit.CHANCE}, {Unit.POINTS}):
        raise ValueError("Only exact values of one unit can be added up.")
    cost = math.fsum(answer.cost(Direction(move)) for answer, move in zip(answers, played, strict=False))
    return Breakdown(answers[0].top, cost, gained + to_come - answers[0].top + cost, to_come)


def by_word(values: Mapping[Direction, float]) -> dict[str, float]:
    return {move.word: value for move, value in values.items()}


def percent(share: float) -> str:
    """A chance that is never rounded to impossible or to certain.

    >>> percent(0), percent(0.0000002), percent(0.1), percent(0.99999), percent(1)
    ('0%', '0.00002%', '10%', '99.999%', '100%')
    """
    digits = next((digits for digits in range(3, 12) if f"{100 * share:.{digits}g}" != "100"), 3)
    return np.format_float_positional(100 * share, digits, fractional=False, trim="-") + "%"


def with_article(percentage: str) -> str:
    """
    >>> [with_article(text) for text in ("78.2%", "81.2%", "11%", "1.1%")]
    ['a 78.2%', 'an 81.2%', 'an 11%', 'a 1.1%']
    """
    return f"{'an' if percentage.startswith(('8', '11', '18')) else 'a'} {percentage}"


def risk_heading(horizon: int) -> str:
    return f"risk of losing in {counted(horizon, 'move')}"


def risk_words(risk: float) -> str:
    return percent(risk) if risk else "none"


def risks_sentence(horizon: int, asked: int | None = None) -> str:
    said = (
        f"Risk is the exact chance that the game ends within {counted(horizon, 'move')}, if you play as safely as "
        "possible. It says nothing about later moves."
    )
    if asked is None or asked <= horizon:
        return said
    return f"{said} Looking {asked} moves ahead would have taken too long here."


POINTS_SENTENCE = "The values are exact: the points still to come, on average, under the best play."
