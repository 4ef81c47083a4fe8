"""One move, beside the others that were open."""

from dataclasses import dataclass
from typing import Any

from exact2048.errors import InputError
from exact2048.players.answers import Answer, Unit, by_word
from exact2048.players.hints import Hint
from exact2048.rules import Board, Direction


@dataclass(frozen=True, slots=True)
class Mark:
    """A move of a reviewed game. Its values are as in a `Hint`, or are chances of making `goal`."""

    move: int
    """Counted from 1, over the moves that stand."""
    board: Board
    """Before the move."""
    played: Direction
    values: dict[Direction, float]
    unit: Unit = Unit.ESTIMATE
    goal: int | None = None

    @property
    def answer(self) -> Answer:
        return Answer(self.unit, self.values)

    @property
    def best(self) -> Direction:
        best = self.answer.best
        assert best is not None
        return best

    @property
    def cost(self) -> float:
        return self.answer.cost(self.played)

    @property
    def grade(self) -> str:
        return self.answer.grade(self.played)

    @property
    def sentence(self) -> str:
        return self.answer.verdict(self.played, self.goal)

    @property
    def table(self) -> list[list[str]]:
        headings, *rows = self.answer.table(self.goal)
        return [[*headings, ""], *([*row, "played" if row[0] == self.played.word else ""] for row in rows)]

    def as_json(self) -> dict[str, Any]:
        said = {
            "move": self.move,
            "board": str(self.board),
            "played": self.played.word,
            "best": self.best.word,
            "cost": self.cost,
            "sentence": self.sentence,
        }
        if self.unit is not Unit.CHANCE:
            return said | {"values": by_word(self.values)}
        return said | {"chances": by_word(self.values), "ratio": self.answer.share(self.played), "grade": self.grade}


@dataclass(frozen=True, slots=True)
class JudgedMove:
    """A move in practice, judged by the hint for the position before it."""

    hint: Hint
    played: Direction

    def __post_init__(self) -> None:
        if self.played not in self.hint.values:
            raise InputError("direction", f"{self.played.word} changes nothing here", "Choose a legal move")

    @property
    def best(self) -> Direction:
        best = self._answer.best
        assert best is not None
        return best

    @property
    def exact(self) -> bool:
        return self._answer.unit is not Unit.ESTIMATE

    @property
    def grade(self) -> str:
        return self._answer.grade(self.played)

    @property
    def good(self) -> bool:
        return self._answer.is_sound(self.played)

    @property
    def provisional(self) -> bool:
        return self.hint.provisional and not self.exact

    @property
    def sentence(self) -> str:
        said = self._answer.verdict(self.played, self.hint.goal)
        if self.hint.best_by_chance is not None and self.played not in self.hint.by_chance.values:
            return f"{said} It moves a wall, so its chance is not known."
        return said.replace("The search", "A shallow search") if self.provisional else said

    def as_json(self) -> dict[str, Any]:
        return {
            "board": str(self.hint.board),
            "played": self.played.word,
            "best": self.best.word,
            "grade": self.grade,
            "exact": self.exact,
            "good": self.good,
            "provisional": self.provisional,
            "sentence": self.sentence,
        }

    @property
    def _answer(self) -> Answer:
        """A chance, unless the move gives up the formation or its target."""
        fit, by_chance = self.hint.fit, self.hint.by_chance
        known = fit and by_chance.top and self.played in by_chance.values
        return (
            by_chance
            if known and fit and not fit.misses_target(self.hint.board.slide(self.played).board)
            else self.hint.by_value
        )
