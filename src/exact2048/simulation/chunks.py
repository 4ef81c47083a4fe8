"""Playing one chunk of a simulation: on the vector kernels, by search, or a move at a time for a user's function."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048 import players, records
from exact2048.kernels.vector.afterstates import slide_every_way
from exact2048.kernels.vector.playouts import Playouts
from exact2048.kernels.vector.policies import seeded_choices
from exact2048.kernels.vector.stepping import FOURS, Stepper
from exact2048.progress import Progress, quiet
from exact2048.rules import Game
from exact2048.simulation.arrays import Boards, checked_step
from exact2048.simulation.difference import Difference
from exact2048.simulation.games import Games, Played
from exact2048.simulation.job import Job
from exact2048.simulation.policies import EXPECTIMAX, legal_choices, name_of
from exact2048.simulation.positions import for_games, made_target
from exact2048.simulation.summary import Summary
from exact2048.simulation.table import format_rows
from exact2048.simulation.trajectories import Moves


class ChunkResult(NamedTuple):
    summary: Summary
    difference: Difference | None
    games: Games | None
    rows: bytes
    records: dict[str, bytes]
    """By the name of the file."""
    moves: Moves | None
    seconds: float


@dataclass
class Watch:
    """How threads of this process report their progress, and are told to stop."""

    progress: Progress = quiet
    stopped: bool = False
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def ended(self, games: int) -> None:
        if self.stopped:
            raise CancelledError
        with self._lock:
            self.progress(games)


def play_chunk(job: Job, watch: Watch | None = None) -> ChunkResult:
    started, watch = time.perf_counter(), watch or Watch()
    played, moves = _play(job, watch)
    difference = None
    if job.against is not None:
        other, _ = _play(replace(job, policy=job.against, wants=frozenset()), watch)
        difference = Difference.of(name_of(job.against), Summary.of(other, job.max_moves), played, other)
    return ChunkResult(
        Summary.of(played, job.max_moves),
        difference,
        played.games if "games" in job.wants else None,
        format_rows(played.games, job.starts) if "rows" in job.wants else b"",
        dict(_records(job, moves, watch)) if moves and "records" in job.wants else {},
        moves if "moves" in job.wants else None,
        time.perf_counter() - started,
    )


def _play(job: Job, watch: Watch) -> tuple[Played, Moves | None]:
    if job.policy == EXPECTIMAX:
        return _by_search(job, watch)
    if job.keeps_moves or not isinstance(job.policy, str):
        return _move_by_move(job, watch)
    first = job.first_index
    playouts = Playouts(job.size, job.policy, job.seed, first, job.count, job.max_moves, job.starts, job.target)
    for ended in playouts.run():
        watch.ended(ended)
    games = Games(first, playouts.boards, playouts.scores, playouts.moves, playouts.fours)
    return job.played(games, playouts.top_exponents), None


def _by_search(job: Job, watch: Watch) -> tuple[Played, Moves]:
    games, replays = Games.blank(job.size, job.first_index, job.count), []
    play = partial(players.play, effort=job.effort, max_moves=job.max_moves, target=job.target and 2**job.target)
    for place, index in enumerate(games.indexes.tolist()):
        game = play(job.size, job.seed, index, board=job.start_of(index), stop=lambda: watch.stopped)
        watch.ended(1)
        games.boards[place], games.scores[place] = game.board.exponents, game.score
        games.moves[place], games.fours[place] = game.moves, game.fours
        replays.append(game.record)
    return job.played(games), Moves.of(replays, job.first_index)


def _move_by_move(job: Job, watch: Watch) -> tuple[Played, Moves | None]:
    """All the games move together, and a game that ends is dropped."""
    games, live = Games.blank(job.size, job.first_index, job.count), Stepper(job.size, job.count, job.target)
    places, indexes = np.arange(job.count), games.indexes
    live.name_games(places, job.seed, indexes)
    live.start(places, None if job.starts is None else for_games(job.starts, job.count))
    first_boards, turns, moves = live.boards[: live.count].copy(), bytearray(), 0
    ended: NDArray[np.bool_] = np.logical_not(live.legal[: live.count].any(axis=1))
    ended |= made_target(first_boards, job.starts, job.target) if job.target else False  # by the opening
    while True:
        ended |= moves == job.max_moves
        if len(which := ended.nonzero()[0]):
            places = indexes[which] - job.first_index
            games.boards[places], games.scores[places] = live.boards[which], live.scores[which]
            games.moves[places], games.fours[places] = moves, live.words[FOURS, which]
            live, indexes = live.keep((~ended).nonzero()[0]), indexes[~ended]
        watch.ended(len(which))
        if not live.count:
            break
        boards, legal = live.boards[: live.count].copy(), live.legal[: live.count]
        if isinstance(job.policy, str):
            directions = seeded_choices(job.policy, boards, job.seed, indexes, moves)
        else:
            directions = legal_choices(job.policy, boards, legal, indexes, moves)
        ended, moves = checked_step(live, directions, "directions")[2], moves + 1
        if job.keeps_moves:
            turns += _turns(boards, directions.astype(np.uint8), live.boards[: live.count]).tobytes()
    ordered = _game_by_game(turns, games.moves) if job.keeps_moves else None
    return job.played(games), None if ordered is None else Moves(job.first_index, first_boards, games.moves, ordered)


def _turns(before: Boards, directions: NDArray[np.uint8], after: Boards) -> NDArray[np.uint8]:
    """Rows as in `Moves`. A spawn is what a board has beyond its slide."""
    games, slid = np.arange(len(before)), slide_every_way(before)[0].reshape(4 * len(before), -1)
    spawns = after.reshape(len(before), -1) - slid.take(4 * games + directions, axis=0)
    cells = spawns.argmax(axis=1).astype(np.uint8)
    return np.column_stack([directions, cells, spawns[games, cells] - 1])


def _game_by_game(listed: bytearray, lengths: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Reorder rows that are listed move by move, each time for all the games that were still playing."""
    turns = np.frombuffer(listed, "V3")  # a row as one item, which is quicker to move
    ordered, firsts = np.empty_like(turns), np.cumsum(lengths) - lengths
    for move in range(lengths.max()):
        playing = firsts[lengths > move]
        ordered[playing + move], turns = turns[: len(playing)], turns[len(playing) :]
    return ordered.view(np.uint8).reshape(-1, 3)


def _records(job: Job, moves: Moves, watch: Watch) -> Iterator[tuple[str, bytes]]:
    for index, turns in enumerate(np.split(moves.turns, np.cumsum(moves.lengths)[:-1]), job.first_index):
        directions, cells, fours = (column.tobytes() for column in turns.T)
        start = records.Record.from_game(Game(job.size, job.seed, index, board=job.start_of(index)))
        record = replace(start, directions=directions, cells=cells, fours=fours, assisted=True)
        yield f"{job.seed}-{index:06}{records.SUFFIXES['exact2048']}", records.encode(record).data
        watch.ended(0)
