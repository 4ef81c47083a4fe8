"""How a game ended: by a risk that could have been avoided, or by one that could not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from exact2048.players.answers import TIE, by_word, percent, risk_heading, risk_words
from exact2048.players.search import Searcher
from exact2048.rules import Board, Direction
from exact2048.text import counted

Kind = Literal["avoidable", "forced"]

AVOIDABLE_FROM = 0.01
"""A choice that adds this much risk takes the blame. So does a smaller one that more than doubled a fatal risk."""


@dataclass(frozen=True, slots=True)
class Ending:
    """The move that decided a lost game. Its risks are exact, as in a `Hint`."""

    kind: Kind
    move: int
    """Counted from 1, over the moves that stand."""
    board: Board
    """Before the move."""
    played: Direction
    safest: Direction
    risks: dict[Direction, float]
    horizon: int

    @property
    def probability(self) -> float:
        return self.risks[self.played]

    @property
    def sentence(self) -> str:
        within = f"within {counted(self.horizon, 'move')}"
        risk = f"the chance of losing {within} at {percent(self.probability)}"
        taken = f"move {self.move:,}, {self.played.word}, put {risk}"
        against = f"against {percent(self.risks[self.safest])} for {self.safest.word}"
        if self.kind == "avoidable":
            return f"An avoidable risk ended the game: {taken}, {against}."
        if self.risks[self.safest] == 1:
            return f"The end was forced: at move {self.move:,}, every way of playing lost {within}."
        rest = "and no move was safer" if self.safest == self.played else f"{against}, the safest"
        return f"A forced risk went wrong: {taken}, {rest}."

    @property
    def table(self) -> list[list[str]]:
        notes = {self.safest: "safest"} | {self.played: "played, safest" if self.played == self.safest else "played"}
        rows = [[move.word, risk_words(risk), notes.get(move, "")] for move, risk in self.risks.items()]
        return [["move", risk_heading(self.horizon), ""], *rows]

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "move": self.move,
            "board": str(self.board),
            "played": self.played.word,
            "safest": self.safest.word,
            "probability": self.probability,
            "risks": by_word(self.risks),
            "horizon": self.horizon,
            "sentence": self.sentence,
        }


def find_ending(searcher: Searcher, boards: Sequence[Board], directions: bytes, horizon: int) -> Ending:
    """Judge the moves whose horizon takes in the end. `boards` ends with the boards before them, and the lost one.

    A risk can rise in two ways: by the choice of a move, and by the spawn that follows. The blame goes to the choice
    that added most. If none added any to speak of, it goes to the move whose spawn added most.
    """
    last = range(-min(horizon, len(directions)), 0)
    risks = {}
    for move in last:
        risks[move], reached = searcher.risks(boards[move - 1], horizon)
        if reached < horizon:
            return find_ending(searcher, boards, directions, reached)
    taken = {move: risks[move][Direction(directions[move])] for move in last}
    added = {move: taken[move] - min(risks[move].values()) for move in last}

    def misfortune(move: int) -> float:
        """What the spawn added. If none added anything, the first move that was certain to lose comes top."""
        after = min(searcher.risks(boards[move], horizon - 1).by_move.values(), default=1.0)
        return max(after - taken[move], TIE if taken[move] == 1 else 0)

    move = max(last, key=added.__getitem__)
    if added[move] < AVOIDABLE_FROM:
        move = max(last, key=misfortune)
    avoidable = added[move] >= AVOIDABLE_FROM or added[move] > taken[move] / 2
    played = Direction(directions[move])
    safest = played if added[move] < TIE else min(risks[move], key=risks[move].__getitem__)
    kind: Kind = "avoidable" if avoidable else "forced"
    return Ending(kind, len(directions) + move + 1, boards[move - 1], played, safest, risks[move], horizon)
