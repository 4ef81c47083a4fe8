"""What the moves are worth in many positions at once. Hints and reviews both get their figures here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from exact2048.errors import InputError
from exact2048.kernels.choice import use_compiled
from exact2048.kernels.value.network import CERTAIN
from exact2048.players.answers import Answer, Unit
from exact2048.players.effort import Effort, Usual
from exact2048.players.search import arrays, searcher_for
from exact2048.players.search.arrays import Array
from exact2048.players.search.chances import chances_of, next_goals
from exact2048.players.search.searcher import LEARNED_SIZE, SCALE
from exact2048.players.tables.formations.lookup import Formations
from exact2048.players.tables.solved import solved_answer
from exact2048.progress import Progress, quiet
from exact2048.rules import Board, Direction
from exact2048.rules.limits import MAX_EXPONENT, TILES, whole_number

_MOST_DEPTH = 6
_BOARDS_AT_ONCE = 256
_NUMPY_NODES = 300_000
"""NumPy values about this many boards in the time that the compiled search takes to load."""
_ERROR = 0.27
"""A chance p is typically off by this times the root of p(1 - p). `bench/value/calibrate.py` measures it."""


class Estimates(NamedTuple):
    """A row for each board, and a column for each of up, right, down and left. A blocked move has NaN."""

    values: Array
    """What the player chooses by: from 0, for a lost game, up to 1."""
    chances: Array
    """The default player's chance of making the board's goal, after that move."""
    errors: Array
    """How far each chance is typically off."""
    goals: Array


def estimate(boards: ArrayLike, depth: int = 2, goals: ArrayLike | None = None) -> Estimates:
    """The learned value of each move on many 4x4 boards, which are given as exponents: 0 is empty, and 11 is a 2048.

    With a `depth` of 1 it is the network's own, and each further move of depth takes about ten times as long. `goals`
    is a tile, or one for each board. By default it is the tile above the board's largest.

    >>> found = estimate([[[11, 10, 9, 8], [4, 5, 6, 7], [3, 2, 1, 1], [0, 0, 0, 0]]])
    >>> found.goals.tolist(), np.isnan(found.chances).tolist()
    ([4096], [[True, False, False, False]])
    """
    cells, depth = _checked_boards(np.asarray(boards)), whole_number(depth, "depth", 1, _MOST_DEPTH)
    tiles = next_goals(cells) if goals is None else checked_goals(goals, len(cells))
    values = _search_each(cells, depth, quiet)
    chances = chances_of(cells, values, tiles)
    return Estimates(values, chances, _ERROR * np.sqrt(chances * (1 - chances)), tiles)


def weigh(
    boards: Sequence[Board],
    effort: Effort | Usual,
    *,
    formation: str | None = None,
    goal: int | None = None,
    progress: Progress = quiet,
) -> list[tuple[Answer, ...]]:
    """For each of some boards of one size, an answer that covers every legal move, and then a formation's, if any.

    The first is exact on a solved board, a learned chance on 4x4, and otherwise the search's opinion. `formation` and
    `goal` choose the formation. `progress` is told of the boards. On 4x4, an effort of a small depth alone is quickest.
    """
    if not boards:
        return []
    formations, size = Formations(formation, goal), boards[0].size
    if size == LEARNED_SIZE and effort in [Effort(depth) for depth in range(1, 4)]:
        assert isinstance(effort, Effort) and effort.depth
        cells = _cells_of(boards)
        found = _learned(cells, _search_each(cells, effort.depth, progress), None)
    else:
        searcher, found = searcher_for(size, effort), []

        def search_all() -> None:
            for board in boards:
                found.append(solved_answer(board) or searcher.answer(board))
                progress(1)

        searcher.run(search_all)
        found = as_chances(boards, found) if size == LEARNED_SIZE else found
    exact = (formations.on(board).answer for board in boards)
    return [(first, second) if second else (first,) for first, second in zip(found, exact, strict=True)]


def as_chances(boards: Sequence[Board], searched: Sequence[Answer], goal: int | None = None) -> list[Answer]:
    """The search's answers on 4x4 boards, as chances of making `goal`.

    Without one, it is the next top tile that no move makes at once, so that the chances always tell the moves apart.
    """
    values = np.array([[answer.values.get(move, np.nan) for move in Direction] for answer in searched]) / SCALE
    return _learned(_cells_of(boards), values, None if goal is None else np.full(len(boards), goal))


def checked_goals(goals: ArrayLike, count: int = 1) -> Array:
    given = np.asarray(goals)
    if given.shape not in ((), (count,)) or not all(goal in TILES and goal > 4 for goal in given.ravel().tolist()):
        raise InputError("goal", "it is not a tile that can be one", "Use a tile from 8 up, such as 2048")
    return np.broadcast_to(given, count).astype(np.int64)


def _learned(cells: Array, values: Array, goals: Array | None) -> list[Answer]:
    goals = next_goals(arrays.slides(cells)) if goals is None else goals
    moves = list(Direction)
    return [
        Answer(Unit.LEARNED, {move: one for move, one in zip(moves, row, strict=True) if one >= 0}, goal=goal)
        for row, goal in zip(chances_of(cells, values, goals).tolist(), goals.tolist(), strict=True)
    ]


def _search_each(cells: Array, depth: int, progress: Progress) -> Array:
    values, step = np.empty((len(cells), 4), np.int64), max(1, _BOARDS_AT_ONCE * 100 // 10**depth)
    if compiled := use_compiled(estimate, len(cells) * 10**depth, _NUMPY_NODES):
        from exact2048.players.search.compiled import LearnedSearcher

        searcher = LearnedSearcher(Effort(depth))
    for first in range(0, len(cells), step):
        part = cells[first : first + step]
        values[first : first + step] = searcher.search_each(part) if compiled else arrays.search_each(part, depth)[0]
        progress(len(part))
    return np.where(values < 0, np.nan, values / CERTAIN)


def _cells_of(boards: Sequence[Board]) -> Array:
    tiles = np.array([board.rows for board in boards], np.int64).reshape(-1, 16)
    cells: Array = np.bitwise_count((tiles - 1).clip(min=0))
    return cells


def _checked_boards(boards: Array) -> Array:
    if boards.shape[1:] not in ((16,), (4, 4)):
        raise InputError("boards", f"their shape is {boards.shape}", "Give an array of shape (n, 4, 4) or (n, 16)")
    if boards.dtype.kind not in "iu" or ((boards < 0) | (boards > MAX_EXPONENT)).any():
        cause = f"they are not all whole numbers from 0 to {MAX_EXPONENT}"
        raise InputError("boards", cause, "Give exponents: 0 for an empty cell, 1 for a 2, and 11 for a 2048")
    return boards.astype(np.uint8, "C").reshape(-1, 16)
