"""Why a game was lost: where it turned, and how much of the loss was moves and how much was spawns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from exact2048.players.analysis.marks import Mark
from exact2048.show.numbers import chance

_STILL_HIGH = 0.95
"""The last fall begins where the chance last stood at this share of its peak, or more."""


@dataclass(frozen=True, slots=True)
class Ending:
    """The last fall of a lost game's chance, and the largest single drop in it."""

    kind: Literal["avoidable", "forced"]
    """Whether that drop was the move's doing, or that of the spawn after it."""
    turn: Mark
    before: float
    after: float
    """The chance on either side of that drop."""
    first_move: int
    start: float
    """The chance before `first_move`, where the fall began."""
    moves_share: float
    """Of `start`, what the marked moves lost, up to all of it. The spawns took the rest."""

    @property
    def move(self) -> int:
        return self.turn.move

    @property
    def headline(self) -> str:
        return f"The game turned at move {self.move:,}{', with an unlucky spawn' if self.kind == 'forced' else ''}."

    @property
    def sentence(self) -> str:
        """What happened at the turn."""
        answer, played, best = self.turn.answers[0], self.turn.played.word, self.turn.answers[0].best
        assert best is not None
        fall = f"the chance {answer.aim} from {answer.written(self.before)} to {answer.written(self.after)}"
        if self.kind == "avoidable":
            return f"Playing {played} in place of {best.word} cut {fall}."
        return f"The tile that spawned after {played} cut {fall}."

    @property
    def blame(self) -> str:
        moves = round(self.moves_share, 1)
        if moves in (0, 1):
            split = f"{'Moves' if moves else 'Spawns'} lost nearly all of it."
        else:
            split = f"Moves lost about {chance(moves)} of it, and spawns the rest."
        return f"At move {self.first_move:,} that chance was still {self.turn.answers[0].written(self.start)}. {split}"

    def as_json(self) -> dict[str, Any]:
        drop = {"kind": self.kind, "before": self.before, "after": self.after, "sentence": self.sentence}
        fall = {"first_move": self.first_move, "start": self.start, "moves_share": self.moves_share}
        return self.turn.as_json() | drop | fall


def find_ending(marks: Sequence[Mark]) -> Ending:
    """`marks` are the last moves of a lost game, with chances of one goal.

    A drop is counted in points of chance. So a last move, which has little left to lose, is seldom the turn.
    """
    tops = [mark.answers[0].top for mark in marks]
    high = _STILL_HIGH * max(tops)
    first = max(index for index, top in enumerate(tops) if top >= high)
    drops: list[tuple[Literal["avoidable", "forced"], Mark, float, float]] = []
    for mark, top, following in zip(marks[first:], tops[first:], [*tops[first + 1 :], 0.0], strict=True):
        left = top - mark.cost
        drops.append(("forced", mark, left, following))
        if not mark.good:
            drops.append(("avoidable", mark, top, left))
    lost = sum(before - after for kind, _, before, after in drops if kind == "avoidable")
    share = min(1, lost / tops[first]) if tops[first] else 0
    # The turn is sought on the side that did most of the harm.
    blamed = "avoidable" if share >= 0.5 else None
    turn = max((drop for drop in drops if blamed in (None, drop[0])), key=lambda drop: drop[2] - drop[3])
    return Ending(*turn, marks[first].move, tops[first], share)
