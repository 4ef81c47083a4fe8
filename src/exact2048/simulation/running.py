"""`simulate`: many whole games, on this machine's cores or on any executor."""

import time
from collections.abc import Callable, Generator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing, nullcontext
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from exact2048 import players
from exact2048.errors import InputError
from exact2048.parallel import ordered_map, usable_cores, workers_of
from exact2048.progress import Progress, begin, quiet
from exact2048.rules.limits import MAX_INDEX, Size, whole_number
from exact2048.rules.seeds import chosen_seed
from exact2048.simulation import output
from exact2048.simulation.arrays import checked_count
from exact2048.simulation.chunks import ChunkResult, Watch, play_chunk
from exact2048.simulation.difference import Difference
from exact2048.simulation.exact import check_exact, exact_mean
from exact2048.simulation.games import Games
from exact2048.simulation.job import ChunkSizer, Job
from exact2048.simulation.policies import FunctionPolicy, Policy, checked_policy, name_of
from exact2048.simulation.positions import TileValues, for_games, start_of_games, target_exponent
from exact2048.simulation.result import Simulation
from exact2048.simulation.summary import Summary
from exact2048.simulation.table import header
from exact2048.simulation.trajectories import steps_writer

MAX_THREADS = 1024
THREAD_SECONDS = 0.05
EXECUTOR_SECONDS = 1.0
"""A chunk should last long enough to hide what it costs to send, and be short enough to lose with a worker."""

Results = Generator[ChunkResult, None, None]


def simulate(
    games: int,
    seed: int | None = None,
    *,
    size: int | Size | None = None,
    policy: str | Callable[..., Any] = "random",
    max_moves: int | None = None,
    effort: "players.Effort | None" = None,
    first_index: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    keep: bool = True,
    out: str | PathLike[str] | None = None,
    records: str | PathLike[str] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: Progress = quiet,
    board: TileValues | None = None,
    boards: ArrayLike | None = None,
    target: int | None = None,
    against: str | Callable[..., Any] | None = None,
    trajectories: str | PathLike[str] | None = None,
    exact: bool = False,
) -> Simulation:
    """Play `Game(size, seed, index)` to its end for `games` indexes in a row.

    size: by default that of the starting position, or 4.
    policy: "random", "greedy", "corner", "expectimax" (limited by `effort`), a function, or "FILE.py:NAME". A function
        is `f(board)`, from a Board to a direction, or `f(boards, legal)`, from arrays of exponents and legal masks to
        directions. With a further parameter `id` or `ids` it also gets the games' indexes. It is given only games that
        can move, and must choose legal directions.
    threads: by default all cores, but one for a function, which may not be safe on several.
    executor: run the chunks there instead. The results are the same.
    keep: return the games as arrays. Without it they are empty, and memory does not grow with `games`.
    out, resume: write a CSV row for each game; go on with an interrupted file.
    records: a folder for a replay of each game.
    progress: called with the number of games that have just ended, those of `against` included.
    board, boards: start from one position, or from one for each game. `board` holds tile values, as a Board, its text
        or its rows. `boards` holds exponents, as batches and environments give them.
    target: a tile, such as 2048. A game stops as soon as it makes a new one, whatever larger tiles it holds.
    against: a second policy, which plays the same games for the result's `difference`. Its games are not kept.
    trajectories: a .npy file for every move of every game, with the rows that `save_trajectories` describes.
    exact: on a small board, add each policy's `exact_mean`.
    """
    first_index = checked_count(first_index, "first index", 0, MAX_INDEX)
    games = checked_count(games, "games", 1, MAX_INDEX + 1 - first_index)
    size, starts = start_of_games(size, board, boards, "boards")
    if starts is not None:
        for_games(starts, games)
    table, folder, steps = (None if path is None else Path(path) for path in (out, records, trajectories))
    outputs = {"games": keep, "rows": table, "records": folder, "moves": steps}
    wants = frozenset(name for name, wanted in outputs.items() if wanted)
    policies = checked_policy(policy), None if against is None else checked_policy(against, "against")
    job = Job(size, chosen_seed(seed), first_index, games, *policies, effort, target_exponent(target), starts, wants)
    job = job.limited(max_moves)
    threads = _checked_threads(threads, job, executor)
    if resume and (table is None or seed is None):
        raise InputError("resume", "it needs the file and the seed of the first run", "Give --out and --seed")
    if resume and (steps or against is not None):
        cause = "the table holds neither the moves of its games nor the games of a second policy"
        raise InputError("resume", cause, "Leave out --trajectories and --against, or start again with --overwrite")
    if table and not resume and not overwrite:
        output.refuse_filled(table)
    for one in job.policies if exact else ():
        check_exact(one, size, starts)

    kept, summary = _blank_games(size, first_index, games if keep else 0), Summary()
    difference = None if job.against is None else Difference(name_of(job.against))

    def take_back(earlier: Games) -> None:
        summary.merge(Summary.of(job.played(earlier), job.max_moves))
        if keep:
            kept.fill(earlier)
        progress(len(earlier))

    begin(progress, "Games", games * len(job.policies))
    table_bytes = output.read_back(table, job, take_back) if table and resume else 0
    rest = job.part(first_index + summary.games, games - summary.games)
    if folder:
        output.make_folder(folder)
    with ExitStack() as stack:
        add_moves = steps and stack.enter_context(steps_writer(steps, size, overwrite))
        add_rows = table and stack.enter_context(output.table_writer(table, header(starts), table_bytes))
        _compile(job, executor)
        started, earlier_moves = time.perf_counter(), summary.moves
        results = _on_executor(rest, executor, progress) if executor else _on_threads(rest, threads, progress)
        for result in stack.enter_context(closing(results)):
            if folder:
                output.save_records(folder, result.records, overwrite)
            if add_rows:
                add_rows(result.rows)
            if add_moves and result.moves:
                add_moves(result.moves)
            summary.merge(result.summary)
            if difference and result.difference:
                difference.merge(result.difference)
            if result.games:
                kept.fill(result.games)
    seconds = time.perf_counter() - started
    start = job.start_of(first_index) if starts is not None and len(starts) == 1 else None
    means = (exact_mean(one, size, board=start, target=target, progress=progress) for one in job.policies)
    return Simulation(
        **vars(kept),
        seed=job.seed,
        size=size,
        policy=name_of(job.policy),
        summary=summary,
        seconds=seconds,
        new_moves=summary.moves - earlier_moves + (difference.summary.moves if difference else 0),
        start=start,
        target=None if job.target is None else 2**job.target,
        difference=difference,
        exact=tuple(means) if exact else (),
    )


def _checked_threads(threads: int | None, job: Job, executor: Executor | None) -> int:
    if executor is not None and not isinstance(executor, Executor):
        remedy = "Give a concurrent.futures.Executor, such as a Dask client's get_executor(pure=False)"
        raise InputError("executor", f"a {type(executor).__name__} is not one", remedy)
    if threads is None:
        return 1 if job.calls_python else usable_cores()
    return whole_number(threads, "threads", 1, MAX_THREADS)


def _blank_games(size: Size, first_index: int, count: int) -> Games:
    try:
        return Games.blank(size, first_index, count)
    except MemoryError:
        raise InputError("games", f"{count:,} do not fit in memory", "Pass keep=False, and out= for a file") from None


def _compile(job: Job, executor: Executor | None) -> None:
    """Play a move on each worker before the clock starts. The caller's functions may keep state, so they sit out."""

    def stand_in(policy: Policy) -> Policy:
        return policy if isinstance(policy, str) else FunctionPolicy(_first_legal)

    short = replace(job, max_moves=1, policy=stand_in(job.policy), against=job.against and stand_in(job.against))
    for result in ordered_map(play_chunk, [short.part(job.first_index, 1)] * workers_of(executor), executor):
        list(result.moves.steps() if result.moves else ())


def _first_legal(boards: Any, legal: Any) -> Any:
    return legal.argmax(axis=1)


def _on_threads(job: Job, threads: int, progress: Progress) -> Results:
    sizer, watch = ChunkSizer(job, threads, THREAD_SECONDS), Watch(progress)
    with ThreadPoolExecutor(threads) if threads > 1 else nullcontext() as pool:
        try:
            for result in ordered_map(partial(play_chunk, watch=watch), sizer.chunks(), pool):
                sizer.learn(result.summary.games, result.seconds)
                yield result
        finally:
            watch.stopped = True


def _on_executor(job: Job, executor: Executor, progress: Progress) -> Results:
    sizer = ChunkSizer(job, workers_of(executor), EXECUTOR_SECONDS)
    for result in ordered_map(play_chunk, sizer.chunks(), executor):
        sizer.learn(result.summary.games, result.seconds)
        yield result
        progress(result.summary.games * len(job.policies))
