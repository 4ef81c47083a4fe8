"""The chances of the moves in a formation: from its table, or worked out on the spot if the formation is small."""

import logging
from collections import deque
from zipfile import ZipFile

import numpy as np

from exact2048.players.answers import Answer, Unit
from exact2048.players.tables.files import Damaged
from exact2048.players.tables.formations.numbering import Array, numbering_of
from exact2048.players.tables.formations.reachable import MOST_FREE_CELLS, Reachable
from exact2048.players.tables.formations.recognition import Fit, tiles_of
from exact2048.players.tables.formations.shapes import Formation
from exact2048.players.tables.formations.storage import formation_table, read_chance
from exact2048.rules import Board, Direction

_log = logging.getLogger("exact2048")

_recent: deque[tuple[Formation, int, Reachable]] = deque(maxlen=4)
"""The next position of a game can be reached from the last, so one sweep serves many hints."""


class FormationSource:
    """Answers for the moves that keep one formation. Close it to close its table."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self._table = fit, formation_table(fit.formation, fit.goal)
        self._small = len(fit.formation.free) <= MOST_FREE_CELLS
        self._on_disk = self._table.exists
        self._archive: ZipFile | None = None

    @property
    def can_answer(self) -> bool:
        return self._small or self._on_disk

    def answer(self, board: Board) -> Answer | None:
        """None if the board does not fit, or if a table is needed and is missing or damaged."""
        if not self.can_answer or not self.fit.holds(tiles_of(board)):
            return None
        key, mass, moves = self._moves(board)
        tables = numbering_of(self.fit.formation, self.fit.goal)
        starts = tables.starts(mass)
        numbers = tables.numbers(np.array(list(moves.values()), np.int64), starts).tolist()
        chances = self._from_table(mass, numbers, int(starts[-1])) if self._on_disk else None
        if chances is None and self._small:
            chances = self._from_sweep(key, mass, numbers)
        return None if chances is None else Answer(Unit.CHANCE, dict(zip(moves, chances, strict=True)))

    def close(self) -> None:
        if self._archive:
            self._archive.close()
        self._archive = None

    def _moves(self, board: Board) -> tuple[int, int, dict[Direction, int]]:
        """The position's key and mass, and the key after each move that keeps the formation."""
        tables, placement, tiles = numbering_of(self.fit.formation, self.fit.goal), self.fit.placement, tiles_of(board)
        free = [tiles[cell] for cell in placement.free]
        key = tables.key([max(tile.bit_length() - 1, 0) for tile in free])
        after: Array = tables.after_moves(np.array([key], np.int64))[:, 0]
        moves = sorted(zip(placement.symmetry.directions, after.tolist(), strict=True))
        return key, sum(free), {move: moved for move, moved in moves if moved >= 0}

    def _from_table(self, mass: int, numbers: list[int], layer_length: int) -> list[float] | None:
        try:
            self._archive = archive = self._archive or self._table.open()
            return [read_chance(archive, mass, number, layer_length) for number in numbers]
        except Damaged:
            _log.warning("The table %s is damaged. `%s` builds it again.", self._table.path, self.fit.command)
            self._on_disk = False
            return None

    def _from_sweep(self, key: int, mass: int, numbers: list[int]) -> list[float]:
        def known(sweep: Reachable) -> list[float]:
            return [chance for number in numbers if (chance := sweep.chance(number, mass)) is not None]

        subject = self.fit.formation, self.fit.goal
        for formation, goal, sweep in list(_recent):
            if (formation, goal) == subject and len(chances := known(sweep)) == len(numbers):
                return chances
        _recent.appendleft((*subject, sweep := Reachable(*subject, key, mass)))
        return known(sweep)
