"""Exact values of moves, from a solved board's table."""

from collections.abc import Iterable
from contextlib import closing
from functools import lru_cache
from zipfile import ZipFile

import numpy as np

from exact2048.kernels.choice import can_compile
from exact2048.kernels.solver.keys import Keys, Values, key_of, shape_of
from exact2048.players.answers import Answer, MoveValues, Unit
from exact2048.players.tables.files import Damaged, board_table, read_layer, stored_size
from exact2048.players.tables.layers import SPAWNS, masses
from exact2048.players.tables.solving import can_solve, solve
from exact2048.rules import Board
from exact2048.rules.limits import Size

_MOST_DETOURS = 150


class _TooFar(Exception):
    """A board is too unlike any that a game reaches."""


def has_table(size: Size) -> bool:
    return can_solve(size) and board_table(stored_size(size)).exists


def solved_values(size: Size, boards: Iterable[Board]) -> list[MoveValues] | None:
    """The exact value of each move on each board, or None if there is no table or it cannot give them all."""
    if not has_table(size):
        return None
    found = []
    with closing(SolvedBoard(size)) as source:
        for answer in map(source.answer, boards):
            if answer is None:
                return None
            found.append(answer.values)
    return found


def advice_on_solving(size: Size) -> list[str]:
    """Why values are estimates, on a board small enough for exact ones."""
    if has_table(size):
        return ["The solved table is of no use here: no game from the original's opening reaches this position."]
    if can_solve(size) and can_compile():
        return ["For exact values on this board, run `exact2048 solve {}x{}` first.".format(*size)]
    return []


class SolvedBoard:
    """A table has only what games reach. From any other board, play is followed until it is back in the table."""

    def __init__(self, size: Size) -> None:
        self._size, self._shape = stored_size(size), shape_of(stored_size(size))
        self._layer = lru_cache(maxsize=16)(self._read_layer)
        self._archive: ZipFile | None = None
        self._detours: dict[int, float] = {}

    def answer(self, board: Board) -> Answer | None:
        try:
            return Answer(Unit.POINTS, self._move_values(board))
        except _TooFar:
            self._detours.clear()
            return None

    def close(self) -> None:
        if self._archive:
            self._archive.close()
        self._archive = None

    def _read_layer(self, mass: int, may_rebuild: bool = True) -> tuple[Keys, Values]:
        try:
            self._archive = self._archive or board_table(self._size).open()
            return read_layer(self._archive, mass)
        except Damaged:
            self.close()
            if may_rebuild and can_compile() and solve(self._size).table:
                return self._read_layer(mass, may_rebuild=False)
            raise _TooFar from None

    def _move_values(self, board: Board) -> MoveValues:
        if sum(board.tiles) >= masses(self._size).stop:
            raise _TooFar
        slides = map(board.slide, board.legal_moves())
        return {slide.direction: slide.gain + self._points_after(slide.board) for slide in slides}

    def _points_after(self, afterstate: Board) -> float:
        exponents, mass = afterstate.exponents, sum(afterstate.tiles)
        key = key_of(exponents if afterstate.size == self._size else np.transpose(exponents), self._shape)
        if mass in masses(self._size):
            keys, points = self._layer(mass)
            place = np.searchsorted(keys, key)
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
                total += chance * max(self._move_values(afterstate.place(cell, 2**exponent)).values(), default=0)
        return total / len(cells)
