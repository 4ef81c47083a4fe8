"""The player: its move in a position, and whole games.

It follows a solved board's table, and otherwise the search. In a formation it follows the table if that has a better
chance than it expects to have itself: the network knows some formations badly, while a table cannot move a wall.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.search.evaluation import EXPONENTS
from exact2048.players.answers import Answer
from exact2048.players.effort import PLAY, Effort
from exact2048.players.search import cells_of, searcher_for
from exact2048.players.search.searcher import play_one
from exact2048.players.tables.formations.lookup import Formations
from exact2048.players.tables.solved import has_table, solved_answer
from exact2048.players.weighing import as_chances
from exact2048.records import Record
from exact2048.rules import Board, Direction, Game
from exact2048.rules.limits import MAX_RECORD_MOVES, Size, playable_size, whole_number
from exact2048.rules.spawn import OPENING_TILES

_CHUNK_MOVES = 4096


class Played(NamedTuple):
    record: Record
    board: Board
    score: int
    """Added up from the merges."""
    moves: int
    fours: int
    """Those of the opening included."""


def choose(board: Board, effort: Effort | None = None) -> Direction | None:
    """The player's move, or None if the game is over. An `effort` asks for the search alone, with no table."""
    if effort:
        return searcher_for(board.size, effort).choose(board)
    if solved := solved_answer(board):
        return solved.best
    searcher, exact = searcher_for(board.size, PLAY), Formations().on(board).answer
    return exact.best if exact and table_leads(board, exact, searcher.answer(board)) else searcher.choose(board)


def table_leads(board: Board, exact: Answer, searched: Answer) -> bool:
    """Whether a formation's table has a better chance of its goal than the search is estimated to have."""
    return exact.top > as_chances([board], [searched], exact.goal)[0].top


def play(
    size: int | Size = 4,
    seed: int | None = None,
    index: int = 0,
    *,
    effort: Effort | None = None,
    max_moves: int | None = None,
    stop: Callable[[], bool] | None = None,
    board: Board | None = None,
    target: int | None = None,
) -> Played:
    """Play `Game(size, seed, index)` with the moves of `choose`, which never sees a spawn before it is made.

    Unless `effort` has `seconds`, the game is the same on any thread and any machine. It is cut short at `max_moves`,
    at the limit of a record, or when `stop()`, which is asked twenty times a second, is true. Given a `board`, it
    starts there, whatever `size` is. Given a `target`, it ends as soon as a new tile of that size is made. It asks no
    formation's table, since one position's can take as long to work out as half a game takes to play.
    """
    game = Game(playable_size(size), seed, index) if board is None else Game(seed=seed, index=index, board=board)
    playable_size(game.board.size)
    exponent = EXPONENTS if target is None else min((whole_number(target, "target", 2) - 1).bit_length(), EXPONENTS)
    most = MAX_RECORD_MOVES if max_moves is None else min(whole_number(max_moves, "max_moves"), MAX_RECORD_MOVES)
    searcher, cells = searcher_for(game.board.size, effort or PLAY), cells_of(game.board)
    columns, score = [bytearray(), bytearray(), bytearray()], 0
    by_table, made = not effort and has_table(game.board.size), _mass_from(cells, exponent)

    def play_on() -> None:
        nonlocal score
        assert game.seed is not None
        while (done := len(columns[0])) < most and _mass_from(cells, exponent) == made:
            draw = game.seed, game.index, OPENING_TILES + done
            if by_table and (solved := solved_answer(now := Board.from_exponents(cells.reshape(game.board.size)))):
                moves = play_one(cells, now, solved.best, *draw)
            else:
                moves = searcher.play(cells, *draw, 1 if by_table else min(most - done, _CHUNK_MOVES), exponent)
            if not len(moves):
                break
            score += int(moves[:, 3].sum())
            for column, values in zip(columns, moves.T.astype(np.uint8), strict=False):
                column += values.tobytes()

    searcher.run(play_on, stop)
    directions, spawned, fours = map(bytes, columns)
    record = replace(Record.from_game(game), directions=directions, cells=spawned, fours=fours, assisted=True)
    board = Board.from_exponents(cells.reshape(game.board.size))
    return Played(record, board, score, len(directions), game.fours + fours.count(1))


def _mass_from(cells: NDArray[np.uint8], exponent: int) -> int:
    return sum(1 << tile for tile in cells.tolist() if tile >= exponent)
