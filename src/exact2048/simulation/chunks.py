"""Playing one chunk of a simulation: on the vector kernels, by search, or a move at a time for a user's function."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048 import players, records
from exact2048.kernels.vector.playouts import Playouts
from exact2048.kernels.vector.policies import seeded_choices
from exact2048.kernels.vector.stepping import Stepper
from exact2048.progress import Progress, quiet
from exact2048.rules import Game
from exact2048.simulation.batch import start_games
from exact2048.simulation.difference import Difference
from exact2048.simulation.games import Games, Played
from exact2048.simulation.job import Chunk
from exact2048.simulation.policies import EXPECTIMAX, Policy, legal_choices, name_of
from exact2048.simulation.positions import made_target
from exact2048.simulation.summary import Summary
from exact2048.simulation.table import format_rows
from exact2048.simulation.trajectories import Directions, played_steps


class ChunkResult(NamedTuple):
    chunk: Chunk
    summary: Summary
    difference: Difference | None
    games: Games | None
    rows: bytes
    records: list[bytes]
    directions: Directions | None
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


def play_chunk(chunk: Chunk, watch: Watch | None = None) -> ChunkResult:
    started, job, watch = time.perf_counter(), chunk.job, watch or Watch()
    played, directions = _play(chunk, job.policy, watch, chunk.wants_records or chunk.wants_directions)
    difference = None
    if job.against is not None:
        other, _ = _play(chunk, job.against, watch, keep_directions=False)
        difference = Difference.of(name_of(job.against), Summary.of(other, job.max_moves), played, other)
    replays = []
    for record in _records(chunk, directions) if directions and chunk.wants_records else ():
        replays.append(records.encode(record).data)
        watch.ended(0)
    return ChunkResult(
        replace(chunk, job=replace(job, policy=name_of(job.policy), against=None)),  # a policy need not travel back
        Summary.of(played, job.max_moves),
        difference,
        played.games if chunk.wants_games else None,
        format_rows(played.games, chunk.starts) if chunk.wants_rows else b"",
        replays,
        directions if chunk.wants_directions else None,
        time.perf_counter() - started,
    )


def _play(chunk: Chunk, policy: Policy, watch: Watch, keep_directions: bool) -> tuple[Played, Directions | None]:
    if policy == EXPECTIMAX:
        return _by_search(chunk, watch)
    if isinstance(policy, str) and not keep_directions:
        return _by_kernel(chunk, policy, watch), None
    return _move_by_move(chunk, policy, watch, keep_directions)


def _by_kernel(chunk: Chunk, policy: str, watch: Watch) -> Played:
    job, first = chunk.job, chunk.first_index
    playouts = Playouts(job.size, policy, job.seed, first, chunk.count, job.max_moves, chunk.starts, job.target)
    for ended in playouts.run():
        watch.ended(ended)
    games = Games(first, playouts.boards, playouts.scores, playouts.moves, playouts.fours)
    return chunk.played(games, playouts.top_exponents)


def _by_search(chunk: Chunk, watch: Watch) -> tuple[Played, Directions]:
    job, directions = chunk.job, bytearray()
    games = Games.blank(job.size, chunk.first_index, chunk.count)
    for place, index in enumerate(games.indexes.tolist()):
        game = players.play(
            job.size,
            job.seed,
            index,
            effort=job.effort,
            max_moves=job.max_moves,
            stop=lambda: watch.stopped,
            board=chunk.start_of(index),
            target=None if job.target is None else 2**job.target,
        )
        watch.ended(1)
        games.boards[place], games.scores[place] = game.board.exponents, game.score
        games.moves[place], games.fours[place] = game.moves, game.fours
        directions += game.record.directions
    return chunk.played(games), Directions(np.frombuffer(directions, np.uint8), games.moves)


def _move_by_move(
    chunk: Chunk, policy: Policy, watch: Watch, keep_directions: bool
) -> tuple[Played, Directions | None]:
    """All the games move together, and a game that ends is dropped."""
    job, first = chunk.job, chunk.first_index
    games = Games.blank(job.size, first, chunk.count)
    live, indexes = Stepper(job.size, chunk.count, job.target), games.indexes
    start_games(live, np.arange(chunk.count), job.seed, first, chunk.starts)
    ended: NDArray[np.bool_] = np.logical_not(live.legal[: live.count].any(axis=1))
    ended |= made_target(live.boards[: live.count], chunk.starts, job.target) if job.target else False  # by the opening
    chosen, moves = bytearray(), 0
    while True:
        ended |= moves == job.max_moves
        if len(which := ended.nonzero()[0]):
            places = indexes[which] - first
            games.boards[places], games.scores[places] = live.boards[which], live.scores[which]
            games.moves[places], games.fours[places] = moves, live.fours[which]
            live, indexes = live.keep((~ended).nonzero()[0]), indexes[~ended]
        watch.ended(len(which))
        if not live.count:
            break
        boards, legal = live.boards[: live.count], live.legal[: live.count]
        if isinstance(policy, str):
            directions = seeded_choices(policy, boards, job.seed, indexes, moves)
        else:
            directions = legal_choices(policy, boards, legal, indexes, moves)
        stepped = live.step(directions)
        assert stepped is not None
        ended, moves = stepped.over, moves + 1
        if keep_directions:
            chosen += directions.astype(np.uint8).tobytes()
    kept = _game_by_game(np.frombuffer(chosen, np.uint8), games.moves) if keep_directions else None
    return chunk.played(games), kept


def _game_by_game(chosen: NDArray[np.uint8], lengths: NDArray[np.int64]) -> Directions:
    """Reorder directions that are listed move by move, each time for all the games that were still playing."""
    ordered, firsts = np.empty_like(chosen), np.cumsum(lengths) - lengths
    done = 0
    for length in np.unique(lengths).tolist():  # from one game's end to the next, the same games play
        playing = firsts[lengths >= length]
        for move in range(done, length):
            ordered[playing + move], chosen = chosen[: len(playing)], chosen[len(playing) :]
        done = length
    return Directions(ordered, lengths)


def _records(chunk: Chunk, directions: Directions) -> Iterator["records.Record"]:
    cells, fours = bytearray(), bytearray()
    for steps in played_steps(chunk, directions):
        cells += steps["spawn_cell"].tobytes()
        fours += (steps["spawn"] - 1).tobytes()
    first = 0
    for index, length in enumerate(directions.lengths.tolist(), chunk.first_index):
        own = slice(first, first := first + length)
        yield replace(
            records.Record.from_game(Game(chunk.job.size, chunk.job.seed, index, board=chunk.start_of(index))),
            directions=directions.moves[own].tobytes(),
            cells=bytes(cells[own]),
            fours=bytes(fours[own]),
            assisted=True,
        )
