"""The two questions that are put to the tables: a solved board's points, and a formation's chances."""

from typing import NamedTuple

from exact2048.players.answers import Answer
from exact2048.players.tables.formations.lookup import formation_answer
from exact2048.players.tables.formations.recognition import Fit, built_fits, chosen_fits, evident_fits
from exact2048.players.tables.formations.shapes import parse_choice
from exact2048.players.tables.formations.storage import built_tables
from exact2048.players.tables.solved import solved_answer
from exact2048.rules import Board

__all__ = ["Formations", "Held", "solved_answer"]


class Held(NamedTuple):
    """The formation on a board, if any, and its chances, unless they need a table that is not there."""

    fit: Fit | None
    answer: Answer | None


class Formations:
    """Those that a player plainly holds or that have a table, or else only the one that the user names."""

    def __init__(self, name: str | None = None, goal: int | None = None) -> None:
        self.built, (self.shape, self.goal) = built_tables(), parse_choice(name, goal)

    @property
    def named(self) -> bool:
        return self.shape is not None or self.goal is not None

    def on(self, board: Board) -> Held:
        """The first fit whose chances can be had, or else the first fit."""
        if self.named:
            fits = chosen_fits(board, self.shape, self.goal, self.built)
        else:
            fits = evident_fits(board, self.built) + (built_fits(board, self.built) if self.built else [])
        for fit in dict.fromkeys(fits):
            if answer := formation_answer(fit, board):
                return Held(fit, answer)
        return Held(next(iter(fits), None), None)
