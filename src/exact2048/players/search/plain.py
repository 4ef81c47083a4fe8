"""The search of `kernels.search` in plain Python, for where nothing is compiled. It starts no thread.

At the same depth it gives the same values, and a test holds the two equal. It counts nodes in its own way.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.search.evaluation import LINE_KINDS, MAX_DEPTH, PAR, line_value, stake
from exact2048.players.answers import Answer, Unit
from exact2048.players.effort import Effort
from exact2048.players.search.searcher import TUNED, Result, Risks, cells_of, play_one
from exact2048.players.tables.layers import SPAWNS
from exact2048.rules import Board, Direction
from exact2048.rules.board import slide_line
from exact2048.rules.limits import MAX_SIDE, Size

Line = tuple[int, ...]
Rows = tuple[Line, ...]

_RISK_NODES = 20_000
"""For all horizons together, unless there is a time limit."""

_KINDS = [min(distance, LINE_KINDS - 1) for distance in range(MAX_SIDE)]


class _CutShort(Exception):
    """The pass under way has used up its nodes or its time."""


class PlainSearcher:
    def __init__(self, size: Size, effort: Effort) -> None:
        self._size, self._effort, self.nodes = size, effort, 0
        self._stop: Callable[[], bool] | None = None
        self._most_nodes = self._deadline = math.inf
        self._loss = self._margin = 0.0
        self._known: dict[tuple[Rows, int], float] = {}

    def answer(self, board: Board) -> Answer:
        now, at_stake = _rating(_facing_home(board.rows)), stake(cells_of(board).tolist(), TUNED)
        self._loss, self._margin = now - TUNED.loss * at_stake, TUNED.slack + TUNED.margin * at_stake
        moves = {direction: _facing_home(after) for direction, after in _moves(board.rows)}
        found, depth, last_pass = {direction: _rating(after) for direction, after in moves.items()}, 1, 2
        self._begin(self._effort.nodes or math.inf)
        with suppress(_CutShort):
            while moves and depth < (self._effort.depth or MAX_DEPTH):
                begun = self.nodes
                found = {direction: self._expected(after, depth) for direction, after in moves.items()}
                depth, this_pass = depth + 1, max(self.nodes - begun, 2)
                if self.nodes + this_pass * this_pass / last_pass > self._most_nodes:
                    break
                last_pass = this_pass
        values = {move: PAR * max(value - self._loss, 0) / (now - self._loss) for move, value in found.items()}
        return Answer(Unit.ESTIMATE, values, depth, self.nodes)

    def choose(self, board: Board) -> Direction | None:
        return self.answer(board).best

    def risks(self, board: Board, horizon: int) -> Risks:
        def within(moves: int) -> Risks:
            return Risks({direction: self._risk(after, moves) for direction, after in _moves(board.rows)}, moves)

        self._begin(math.inf)
        deadline, self._deadline = self._deadline, math.inf
        found = within(min(horizon, 1))
        self._deadline, self._most_nodes = deadline, math.inf if self._effort.seconds else _RISK_NODES
        with suppress(_CutShort):
            while found.horizon < horizon:
                found = within(found.horizon + 1)
        return found

    def play(
        self, cells: NDArray[np.uint8], seed: int, index: int, spawned: int, count: int, target: int
    ) -> NDArray[np.int64]:
        board = Board.from_exponents(cells.reshape(self._size).tolist())
        return play_one(cells, board, None if self._stop and self._stop() else self.choose(board), seed, index, spawned)

    def run(self, task: Callable[[], Result], stop: Callable[[], bool] | None = None) -> Result:
        self._stop = stop
        return task()

    def _begin(self, nodes: float) -> None:
        self.nodes, self._most_nodes, self._known = 0, nodes, {}
        self._deadline = time.monotonic() + (self._effort.seconds or math.inf)

    def _spawns(self, rows: Rows) -> list[tuple[Rows, int, float]]:
        """Each board that a spawn can make, with the spawn's exponent and its chance in that cell."""
        if self.nodes > self._most_nodes or time.monotonic() > self._deadline:
            raise _CutShort
        found = [
            ((*rows[:row], (*line[:column], 2**exponent, *line[column + 1 :]), *rows[row + 1 :]), exponent, chance)
            for row, line in enumerate(rows)
            for column, tile in enumerate(line)
            if not tile
            for exponent, chance in SPAWNS.items()
        ]
        self.nodes += len(found)
        return found

    def _expected(self, rows: Rows, left: int) -> float:
        """The value of an afterstate, `left` moves from the horizon."""
        if (rows, left) not in self._known:
            spawns = self._spawns(rows)
            total = sum(chance * self._best(board, left - exponent) for board, exponent, chance in spawns)
            self._known[rows, left] = total * len(SPAWNS) / len(spawns)
        return self._known[rows, left]

    def _best(self, rows: Rows, left: int) -> float:
        best, last = -math.inf, None
        for rating, after in sorted([(_rating(after), after) for _, after in _moves(rows)], reverse=True):
            if rating + self._margin <= best and rating != last:
                break
            best, last = max(best, self._expected(after, left) if left > 0 else rating), rating
        return max(best, self._loss)

    def _risk(self, rows: Rows, left: int) -> float:
        """The risk of an afterstate that `left` spawns follow."""
        if sum(line.count(0) for line in rows) > left:
            return 0.0
        if (rows, left) not in self._known:
            spawns = self._spawns(rows)
            total = math.fsum(chance * self._least_risk(board, left - 1) for board, _, chance in spawns)
            self._known[rows, left] = min(total * len(SPAWNS) / len(spawns), 1.0)
        return self._known[rows, left]

    def _least_risk(self, rows: Rows, left: int) -> float:
        least = 1.0
        for _, after in _moves(rows):
            if not (least := min(least, self._risk(after, left))):
                break
        return least


def _moves(rows: Rows) -> Iterator[tuple[Direction, Rows]]:
    columns = tuple(zip(*rows, strict=False))
    if (up := tuple(map(_to_start, columns))) != columns:
        yield Direction.UP, tuple(zip(*up, strict=False))
    if (right := tuple(map(_to_end, rows))) != rows:
        yield Direction.RIGHT, right
    if (down := tuple(map(_to_end, columns))) != columns:
        yield Direction.DOWN, tuple(zip(*down, strict=False))
    if (left := tuple(map(_to_start, rows))) != rows:
        yield Direction.LEFT, left


def _facing_home(rows: Rows) -> Rows:
    """The mirror image with the best rating."""
    return max((tuple(line[::across] for line in rows[::down]) for across in (1, -1) for down in (1, -1)), key=_rating)


def _rating(rows: Rows) -> float:
    return sum(map(_line_rating, rows, _KINDS)) + sum(map(_line_rating, zip(*rows, strict=False), _KINDS))


@lru_cache(maxsize=2**16)
def _line_rating(line: Line, kind: int) -> float:
    return float(line_value([max(tile.bit_length() - 1, 0) for tile in line], 0, 1, len(line), kind, TUNED))


@lru_cache(maxsize=2**16)
def _to_start(line: Line) -> Line:
    return slide_line(line).tiles


@lru_cache(maxsize=2**16)
def _to_end(line: Line) -> Line:
    return slide_line(line[::-1]).tiles[::-1]
