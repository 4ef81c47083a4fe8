"""One move that was played, beside the others that were open."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from exact2048.errors import InputError
from exact2048.players.analysis.grades import Grade, grade
from exact2048.players.answers import Answer, by_word
from exact2048.rules import Board, Direction
from exact2048.show import Block, Heading, Shown, Tiles, Tone


@dataclass(frozen=True, slots=True)
class Mark(Shown):
    """A move with its grade, in a review or in practice."""

    board: Board
    """Before the move, as `score` is."""
    played: Direction
    answers: tuple[Answer, ...] = field(repr=False)
    """As in a hint for the board."""
    move: int = 1
    """Counted from 1, over the moves that stand."""
    score: int = 0
    graded: Grade = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if self.played not in self.answers[0].values:
            raise InputError("direction", f"{self.played.word} changes nothing here", "Choose a legal move")
        object.__setattr__(self, "graded", grade(self.played, self.answers))

    @property
    def grade(self) -> str:
        return self.graded.word

    @property
    def good(self) -> bool:
        return self.graded.good

    @property
    def sentence(self) -> str:
        return self.graded.sentence

    @property
    def values(self) -> dict[Direction, float]:
        """Chances of making `goal`; points to come on a solved board; or else the search's opinion."""
        return self.graded.answer.values

    @property
    def goal(self) -> int | None:
        return self.graded.answer.goal

    @property
    def exact(self) -> bool:
        return self.graded.answer.exact

    @property
    def best(self) -> Direction:
        best = self.graded.answer.best
        assert best is not None
        return best if self.graded.rank else self.played

    @property
    def cost(self) -> float:
        """What the move lost by the first of `answers`, whose scale is the same for a whole game."""
        return self.answers[0].cost(self.played)

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.sentence)
        yield self.tiles()

    def tiles(self) -> Tiles:
        arrows: list[tuple[str, Tone]] = [(self.played.word, "plain" if self.good else "bad")]
        caption = f"Move {self.move:,}: {self.played.word} was played"
        if self.good:
            return Tiles(self.board.rows, caption, arrows=arrows)
        return Tiles(
            self.board.rows, f"{caption}, {self.best.word} was better", (), [*arrows, (self.best.word, "good")]
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "move": self.move,
            "board": str(self.board),
            "played": self.played.word,
            "best": self.best.word,
            "grade": self.grade,
            "good": self.good,
            "exact": self.exact,
            "goal": self.goal,
            "chances" if self.graded.answer.is_chance else "values": by_word(self.values),
            "cost": self.cost,
            "sentence": self.sentence,
        }
