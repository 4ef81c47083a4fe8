"""Exact values of moves, from a solved board's table."""

from functools import lru_cache

import numpy as np

from exact2048.kernels.choice import can_compile
from exact2048.kernels.solver.keys import Keys, Values, key_of
from exact2048.players.answers import Answer, MoveValues, Unit
from exact2048.players.tables.files import Damaged, TableFile, board_table, read_part
from exact2048.players.tables.layers import SPAWNS, masses
from exact2048.players.tables.solving import can_solve, solve
from exact2048.rules import Board
from exact2048.rules.limits import Size

_MOST_DETOURS = 150


class _TooFar(Exception):
    """A board is too unlike any that a game reaches."""


def has_table(size: Size) -> bool:
    return can_solve(size) and board_table(size).stamp is not None


def solved_answer(board: Board, may_rebuild: bool = True) -> Answer | None:
    """None if there is no table for the board's size, or it cannot give every move's value."""
    if not can_solve(board.size) or not (table := board_table(board.size)).stamp:
        return None
    try:
        return Answer(Unit.POINTS, _Lookup(board.size, table).move_values(board))
    except _TooFar:
        return None
    except Damaged:
        return solved_answer(board, False) if may_rebuild and can_compile() and solve(board.size).table else None


def advice_on_solving(size: Size) -> list[str]:
    """Why values are estimates, on a board small enough for exact ones."""
    if has_table(size):
        return ["The solved table is of no use here: no game from the original's opening reaches this position."]
    if can_solve(size) and can_compile():
        return ["For exact values on this board, run `exact2048 solve {}x{}` first.".format(*size)]
    return []


@lru_cache(maxsize=1024)
def read_layer(table: TableFile, mass: int) -> tuple[Keys, Values]:
    """All the layers of the largest table, 3x3, fit in here, and then take about 500 MB."""
    keys = np.cumsum(np.frombuffer(read_part(table, f"{mass}.keys")[0], "<i8"))
    return keys, np.frombuffer(read_part(table, f"{mass}.points")[0], "<f8")


class _Lookup:
    """A table has only what games reach. From any other board, play is followed until it is back in the table."""

    def __init__(self, size: Size, table: TableFile) -> None:
        self._table, self._masses = table, masses(size)
        self._detours: dict[int, float] = {}

    def move_values(self, board: Board) -> MoveValues:
        if (mass := sum(board.tiles)) >= self._masses.stop:
            raise _TooFar
        slides = map(board.slide, board.legal_moves())
        return {slide.direction: slide.gain + self._points_after(slide.board, mass) for slide in slides}

    def _points_after(self, afterstate: Board, mass: int) -> float:
        exponents = np.array(afterstate.exponents)
        key = key_of(exponents.T if len(exponents) > len(exponents.T) else exponents)
        if mass in self._masses:
            keys, points = read_layer(self._table, mass)
            place = keys.searchsorted(key)
            if place < len(keys) and keys[place] == key:
                return float(points[place])
        if key not in self._detours:
            if len(self._detours) == _MOST_DETOURS:
                raise _TooFar
            self._detours[key] = 0  # counted at once; the mass only grows, so nothing below asks for it
            self._detours[key] = self._mean_over_spawns(afterstate)
        return self._detours[key]

    def _mean_over_spawns(self, afterstate: Board) -> float:
        cells, total = afterstate.empty_cells(), 0.0
        for cell in cells:
            for exponent, chance in SPAWNS.items():
                total += chance * max(self.move_values(afterstate.place(cell, 2**exponent)).values(), default=0)
        return total / len(cells)
