"""The stretches of a game in which a formation stood, so that every move has an exact chance and a grade."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from exact2048.players.analysis.marks import Mark
from exact2048.players.answers import GRADES, Breakdown, Unit, break_down, percent
from exact2048.players.formations.lookup import FormationSource
from exact2048.players.formations.recognition import Fit, chosen_fits, evident_fits, tiles_of
from exact2048.players.formations.shapes import Formation
from exact2048.players.formations.storage import built_tables
from exact2048.rules import Board, Direction
from exact2048.text import counted

Outcome = Literal["made", "elsewhere", "lost", "left", "unfinished"]

_OUTCOMES = {
    "made": "made the {}",
    "elsewhere": "then made the {} in another cell, which may serve as well",
    "lost": "lost all chance of making the {} in this formation",
    "left": "left the formation before making the {}",
    "unfinished": "has not made the {} yet",
}


class Figures(NamedTuple):
    """A stretch's numbers as they are shown. `cost` and `luck` are in percentage points."""

    accuracy: str
    start: str
    end: str
    cost: str
    luck: str


@dataclass(frozen=True, slots=True)
class Stretch:
    """Moves in a row that kept one formation, with one goal."""

    formation: str
    goal: int
    grades: tuple[Mark, ...]
    """One for each move."""
    outcome: Outcome
    ledger: Breakdown
    """In chances. `to_come` is the chance at the end: 1 if the goal was made."""

    def __repr__(self) -> str:
        return f"<Stretch {self.title}>"

    @property
    def first(self) -> int:
        return self.grades[0].move

    @property
    def last(self) -> int:
        return self.grades[-1].move

    @property
    def accuracy(self) -> float:
        """The share of the best move's chance that each move kept, all multiplied together."""
        return math.prod(mark.answer.share(mark.played) for mark in self.grades)

    @property
    def counts(self) -> dict[str, int]:
        """How many moves got each grade that occurs."""
        found = Counter(mark.grade for mark in self.grades)
        return {grade: found[grade] for grade in GRADES if found[grade]}

    @property
    def slips(self) -> list[Mark]:
        """The moves whose grade is below "good"."""
        return [mark for mark in self.grades if not mark.answer.is_sound(mark.played)]

    @property
    def series(self) -> list[tuple[int, float]]:
        """The best chance after so many moves of the game."""
        return [*((mark.move - 1, mark.answer.top) for mark in self.grades), (self.last, self.ledger.to_come)]

    @property
    def figures(self) -> Figures:
        start, cost, luck, end = self.ledger
        accuracy = min(self.accuracy, 0.999) if set(self.counts) != {"best"} else 1
        return Figures(percent(accuracy), percent(start), percent(end), f"{100 * cost:.1f}", f"{100 * luck:+z.1f}")

    @property
    def title(self) -> str:
        moves = f"Move {self.first:,}" if self.first == self.last else f"Moves {self.first:,} to {self.last:,}"
        return f"{moves}: {self.formation} for {self.goal}, accuracy {self.figures.accuracy}"

    @property
    def sentences(self) -> list[str]:
        _, start, end, cost, luck = self.figures
        grades = ", ".join(f"{count:,} {grade}" for grade, count in self.counts.items())
        return [
            f"The player {_OUTCOMES[self.outcome].format(self.goal)}. The chance went from {start} to {end}: the "
            f"moves lost {cost} percentage points, and the spawns {'gave' if luck[0] == '+' else 'took'} {luck[1:]}.",
            f"Grades of the {counted(len(self.grades), 'move')}: {grades}.",
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "formation": self.formation,
            "goal": self.goal,
            "first_move": self.first,
            "last_move": self.last,
            "outcome": self.outcome,
            "accuracy": self.accuracy,
            "ledger": self.ledger._asdict(),
            "counts": self.counts,
            "series": self.series,
            "grades": [mark.as_json() for mark in self.grades],
            "slips": [mark.move for mark in self.slips],
            "title": self.title,
            "sentences": self.sentences,
        }


def find_stretches(
    board_at: Callable[[int], Board],
    directions: Sequence[int],
    formation: Formation | None,
    goal: int | None,
    progress: Callable[[int], None],
) -> tuple[list[Stretch], Counter[str]]:
    """The stretches of a game, and for each command that builds a missing table, the moves that it would grade.

    `board_at(n)` is the board after n moves. `progress` is told of each move that gets a grade.
    """
    built, stretches, missing, done = built_tables(), [], Counter[str](), 0
    sources: dict[Fit, FormationSource] = {}
    with ExitStack() as stack:
        while done < len(directions):
            board, stretch = board_at(done), None
            fits = chosen_fits(board, formation, goal, built) if formation or goal else evident_fits(board, built)
            for fit in fits:
                if fit not in sources:
                    sources[fit] = stack.enter_context(closing(FormationSource(fit)))
                if not sources[fit].can_answer:
                    missing[fit.command] += fit is fits[0]
                elif stretch := _follow(sources[fit], board_at, directions, done):
                    stretches.append(stretch)
                    progress(len(stretch.grades))
                    break
            done = stretch.last if stretch else done + 1
    return stretches, +missing


def _follow(
    source: FormationSource, board_at: Callable[[int], Board], directions: Sequence[int], first: int
) -> Stretch | None:
    """Grade the moves from position `first` for as long as the formation stands and has a chance.

    A move that leaves the formation gets no grade, because its chance is not known: it may have been the best.
    """
    fit, start, grades = source.fit, board_at(first), []
    if fit.placement.walls_can_merge(tiles_of(start)) or fit.made_in(start):
        return None
    outcome: Outcome = "unfinished"
    for done in range(first, len(directions) + 1):
        answer = source.answer(board := board_at(done))
        if not source.can_answer:
            return None  # its table is damaged
        chance = answer.top if answer else 0.0  # with no answer, the other tiles have grown too heavy
        if not answer or not chance or done == len(directions):
            outcome = "unfinished" if chance else "lost"
            break
        if (played := Direction(directions[done])) not in answer.values:
            outcome = "left"
            break
        if fit.misses_target(after := board.slide(played).board):
            outcome = "elsewhere"
            break
        grades.append(Mark(done + 1, board, played, answer.values, Unit.CHANCE, fit.goal))
        if fit.made_in(after):
            outcome, chance = "made", 1.0
            break
    if not grades:
        return None
    ledger = break_down([mark.answer for mark in grades], [mark.played for mark in grades], 0, chance)
    return Stretch(fit.formation.name, fit.goal, tuple(grades), outcome, ledger)
