"""What a player's own moves did to a game."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import fmean
from typing import Any, NamedTuple

from exact2048.players.analysis.endings import Ending, find_ending
from exact2048.players.analysis.grades import GRADES
from exact2048.players.analysis.marks import Mark
from exact2048.players.answers import Unit
from exact2048.rules import Board
from exact2048.show import (
    Axis,
    Block,
    Caveat,
    Chart,
    Code,
    Columns,
    Figures,
    Heading,
    Jump,
    Note,
    Points,
    Section,
    Series,
    Shown,
    Table,
    Text,
    Tip,
)
from exact2048.show.numbers import chance, percent, whole
from exact2048.show.thinning import chart_rows
from exact2048.text import counted

MARKS = 5
ACCURACY = "Accuracy counts the best move as 100%, and the worst as nearly 0."
_MOST_TABLED = 200

_MEANINGS = {
    Unit.LEARNED: (
        "A chance is that of our own player making the next top tile from there, and is an estimate unless it says "
        "exactly. No move is marked for less than the estimate's own error."
    ),
    Unit.POINTS: "The values are exact: the points still to come, on average, under the best play.",
    Unit.ESTIMATE: "On this size of board the grades are a search's opinion, and a strong player may know better.",
}


class Ledger(NamedTuple):
    """A score on a solved board, in points: expected - cost + luck = the score + to_come."""

    expected: float
    """Under the best play from the start."""
    cost: float
    luck: float
    to_come: float


class Stretch(NamedTuple):
    """The moves towards one top tile."""

    goal: int
    first: int
    last: int
    accuracy: float
    marked: int


@dataclass(frozen=True, repr=False)
class Review(Shown):
    """A grade for every move of a game, the moves that cost it most, and why it was lost."""

    board: Board
    """The last one."""
    score: int
    grades: tuple[Mark, ...]
    """One for each move that stands."""
    last_moves: tuple[Mark, ...] = ()
    """The last moves of a lost game, weighed by a nearer aim where their own cannot show how it was lost."""
    to_come: float = 0
    """On a solved board, the points that the best play would still average."""
    caveats: tuple[str, ...] = ()
    listed: int = MARKS
    name: str = ""
    """What the game is called. This is users' text."""
    provisional: bool = False
    """Whether this is only a first look."""

    def __repr__(self) -> str:
        return f"<Review of {counted(self.moves, 'move')}: {self.headline}>"

    @property
    def moves(self) -> int:
        return len(self.grades)

    @property
    def graded(self) -> int:
        return len(self.grades)

    @cached_property
    def accuracy(self) -> float:
        """The mean over the moves, of which the best one in a position counts 1 and the worst nearly 0."""
        return _accuracy(self.grades)

    @cached_property
    def ending(self) -> Ending | None:
        """None unless a move ended the game."""
        return find_ending(self.last_moves) if self.last_moves else None

    @cached_property
    def mistakes(self) -> tuple[Mark, ...]:
        """Every move whose grade is below "good", costliest first."""
        return tuple(sorted((mark for mark in self.grades if not mark.good), key=lambda mark: -mark.cost))

    @property
    def marks(self) -> tuple[Mark, ...]:
        """The costliest few of `mistakes`."""
        return self.mistakes[: self.listed]

    @property
    def exact(self) -> bool:
        """Whether the board is solved."""
        return self._unit is Unit.POINTS

    @property
    def ledger(self) -> Ledger | None:
        """None unless the board is solved."""
        if not self.exact:
            return None
        first, cost = self.grades[0], math.fsum(mark.cost for mark in self.grades)
        expected = first.score + first.answers[0].top
        return Ledger(expected, cost, self.score + self.to_come - expected + cost, self.to_come)

    @cached_property
    def stretches(self) -> tuple[Stretch, ...]:
        groups = (
            (top, list(marks)) for top, marks in groupby(self.grades, lambda mark: max(map(max, mark.board.rows)))
        )
        return tuple(
            Stretch(2 * top, marks[0].move, marks[-1].move, _accuracy(marks), sum(not mark.good for mark in marks))
            for top, marks in groups
        )

    @property
    def headline(self) -> str:
        if not self.grades:
            return "There is no move to review."
        return (
            f"Accuracy {chance(self.accuracy, 1)}. {self.ending.headline if self.ending else 'The game is not over.'}"
        )

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.headline)
        if not self.grades:
            return
        if self.ending:
            yield Text(f"{self.ending.sentence} {self.ending.blame}")
        if self.ledger:
            yield Text(_ledger_sentence(self.ledger, self.score))
        if self.provisional:
            yield Note("This is a first look. A closer one is on its way.")
        turn = self.ending.turn if self.ending else next(iter(self.marks), self.grades[-1])
        yield self.grades[turn.move - 1].tiles()
        yield from self._curve()
        yield Note(self._summary())
        if self.listed:
            yield from self._costliest()
        yield Section("Grades and goals", list(self._counts()), folded=True)
        yield Caveat(" ".join([*self.caveats, _MEANINGS[self._unit]]))

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "board": str(self.board),
            "score": self.score,
            "moves": self.moves,
            "graded": self.graded,
            "accuracy": self.accuracy,
            "exact": self.exact,
            "counts": self._tally(),
            "marks": [mark.as_json() for mark in self.marks],
            "mistakes": sorted(mark.move for mark in self.mistakes),
            "ending": self.ending and self.ending.as_json(),
            "ledger": self.ledger and self.ledger._asdict(),
            "stretches": [stretch._asdict() for stretch in self.stretches],
            "caveats": list(self.caveats),
        }

    @property
    def _unit(self) -> Unit:
        return self.grades[0].answers[0].unit if self.grades else Unit.ESTIMATE

    def _tally(self) -> dict[str, int]:
        found = Counter(mark.grade for mark in self.grades)
        return {grade: found[grade] for grade in GRADES}

    def _summary(self) -> str:
        marked = f"{whole(len(self.mistakes))} marked" if self.mistakes else "none marked"
        facts = f"{counted(self.moves, 'move')}, {marked}, for a score of {self.score:,}."
        return f"{self.name}: {facts} {ACCURACY}" if self.name else f"{facts} {ACCURACY}"

    def _curve(self) -> Iterator[Chart]:
        if self._unit is Unit.ESTIMATE:
            return
        heights = [mark.answers[0].top + (mark.score if self.exact else 0) for mark in self.grades]
        heights += [self.score if self.exact else 0] if self.ending else []
        curve = Series("area", [(min(row + 1, self.moves), heights[row]) for row in chart_rows(heights).tolist()])
        dots = Series("dots", [(mark.move, heights[mark.move - 1]) for mark in self.marks], "Costliest moves", "bad")
        if self.exact:
            title, y = "The final score that the best play would average", Axis()
        else:
            title, y = "The chance of making the next top tile", Axis(label=percent, range=(0, 1), finest=0.25)
        x = Axis("Move", range=(1, max(2, self.moves)))
        yield Chart(title, x, y, [curve, dots] if self.marks else [curve], terminal_rows=4)

    def _costliest(self) -> Iterator[Block]:
        if not self.marks:
            yield Text("No move was clearly worse than the best one.")
            return
        lines = [(_jump(mark), ". ", mark.sentence, " ", Code(str(mark.board))) for mark in self.marks]
        yield Section("The costliest moves, each with the board before it", [Points(lines)])
        yield Section("Their boards", [Columns([mark.tiles() for mark in self.marks])], folded=True)
        yield Tip("To practise them, run `exact2048 play --mistakes --game` with this game's file or number.")

    def _counts(self) -> Iterator[Block]:
        yield Figures({grade.capitalize(): whole(count) for grade, count in self._tally().items()})
        rows = [
            [str(one.goal), f"{one.first:,} to {one.last:,}", chance(one.accuracy, 1), whole(one.marked)]
            for one in self.stretches
        ]
        yield Table(["Goal", "Moves", "Accuracy", "Marked"], rows, "<>>>")
        in_order = sorted(self.mistakes[:_MOST_TABLED], key=lambda mark: mark.move)
        yield Table([], [[_jump(mark), mark.sentence] for mark in in_order])


def _jump(mark: Mark) -> Jump:
    return Jump(f"Move {mark.move:,}", mark.move)


def _accuracy(marks: Sequence[Mark]) -> float:
    return fmean(mark.graded.accuracy for mark in marks) if marks else 1.0


def _ledger_sentence(ledger: Ledger, score: int) -> str:
    expected, cost, luck, to_come = ledger
    return (
        f"The best play would average {expected:,.1f} points from this start. The moves cost {cost:,.1f}, and the "
        f"spawns {'gave' if luck >= 0 else 'took'} {abs(luck):,.1f}, which leaves the score of {score:,}"
    ) + (f" and {to_come:,.1f} still to come." if to_come else ".")
