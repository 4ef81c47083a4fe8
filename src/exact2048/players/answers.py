"""What the moves in one position are worth, whoever says so: a formation, a solved board or the search."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from exact2048.rules import Direction
from exact2048.show.numbers import chance
from exact2048.text import counted

MoveValues = dict[Direction, float]

TIE = 1e-9
"""Values closer than this differ only by rounding."""


class Unit(StrEnum):
    CHANCE = "chance"
    """Exact: of making a formation's goal."""
    LEARNED = "learned"
    """An estimate: of the default player making the goal."""
    POINTS = "points"
    """Exact: those still to come on a solved board, on average."""
    ESTIMATE = "estimate"
    """The search's opinion, which only compares moves. 0 is a lost game."""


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
        return f"to make {self.goal}" if self.goal else f"to survive {counted(self.depth or 1, 'more move')}"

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

    @property
    def _tie(self) -> float:
        return TIE * self.top if self.is_chance else TIE


def by_word(values: Mapping[Direction, float]) -> dict[str, float]:
    return {move.word: value for move, value in values.items()}


def percent(share: float) -> str:
    """A chance that is never rounded to impossible or to certain.

    >>> percent(0), percent(0.0000002), percent(0.1), percent(0.99999), percent(1)
    ('0%', '0.00002%', '10%', '99.999%', '100%')
    """
    digits = next((digits for digits in range(3, 12) if f"{100 * share:.{digits}g}" != "100"), 3)
    return np.format_float_positional(100 * share, digits, fractional=False, trim="-") + "%"
