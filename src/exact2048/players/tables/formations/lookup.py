"""The chances of the moves in a formation: from its table, or worked out on the spot if the formation is small."""

import logging
from collections import deque
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from exact2048.players.answers import Answer, Unit
from exact2048.players.tables.files import Damaged, TableFile
from exact2048.players.tables.formations.numbering import Array, numbering_of
from exact2048.players.tables.formations.reachable import MOST_FREE_CELLS, Reachable
from exact2048.players.tables.formations.recognition import Fit, built_fits, chosen_fits, evident_fits, tiles_of
from exact2048.players.tables.formations.shapes import Formation, parse_choice
from exact2048.players.tables.formations.storage import built_tables, formation_table, read_chances
from exact2048.rules import Board

_log = logging.getLogger("exact2048")

_recent: deque[tuple[Formation, int, Reachable]] = deque(maxlen=4)
"""The next position of a game can be reached from the last, so one sweep serves many hints."""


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


def formation_answer(fit: Fit, board: Board) -> Answer | None:
    """The chances of the moves that keep a formation. None if its table is needed, and is missing or damaged."""
    table, small = formation_table(fit.formation, fit.goal), len(fit.formation.free) <= MOST_FREE_CELLS
    if not (table.stamp or small):
        return None
    tables, tiles = numbering_of(fit.formation, fit.goal), tiles_of(board)
    free = [tiles[cell] for cell in fit.placement.free]
    key, mass = int(tables.places @ [max(tile.bit_length() - 1, 0) for tile in free]), sum(free)
    after = zip(fit.placement.symmetry.directions, tables.after_each_move(key), strict=True)
    moves, starts = dict(sorted(pair for pair in after if pair[1] >= 0)), _starts(fit.formation, fit.goal, mass)
    numbers, chances = tables.numbers(np.array(list(moves.values()), np.int64), starts).tolist(), None
    if table.stamp:
        try:
            chances = read_chances(table, mass, numbers, int(starts[-1]))
        except Damaged:
            _warn_once(table, fit.command)
    if chances is None and small:
        chances = _from_sweep(fit, key, mass, numbers)
    return None if chances is None else Answer(Unit.CHANCE, dict(zip(moves, chances, strict=True)), goal=fit.goal)


@lru_cache(maxsize=512)
def _starts(formation: Formation, goal: int, mass: int) -> Array:
    return numbering_of(formation, goal).starts(mass)


@lru_cache
def _warn_once(table: TableFile, command: str) -> None:
    _log.warning("The table %s is damaged. `%s` builds it again.", table.path, command)


def _from_sweep(fit: Fit, key: int, mass: int, numbers: list[int]) -> list[float]:
    def known(sweep: Reachable) -> list[float]:
        return [chance for number in numbers if (chance := sweep.chance(number, mass)) is not None]

    subject = fit.formation, fit.goal
    for formation, goal, sweep in list(_recent):
        if (formation, goal) == subject and len(chances := known(sweep)) == len(numbers):
            return chances
    _recent.appendleft((*subject, sweep := Reachable(*subject, key, mass)))
    return known(sweep)
