"""Run chunks of work on any `concurrent.futures.Executor`, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import TypeVar

from exact2048.errors import InputError
from exact2048.version import __version__

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def workers_of(executor: Executor | None) -> int:
    """How many chunks run at once. An executor that does not say is taken to have one worker for each core."""
    if client := getattr(executor, "_client", None):  # Dask's, whose workers come and go
        return max(1, sum(client.nthreads().values()))
    return 1 if executor is None else getattr(executor, "_max_workers", usable_cores())


def ordered_map(
    work: Callable[[Chunk], Result], chunks: Iterable[Chunk], executor: Executor | None
) -> Iterator[Result]:
    """`map(work, chunks)` on an executor, or in this thread without one.

    `work` must be safe to repeat, and a chunk must carry all that it needs: a worker may die, and shares no disk.
    Only enough chunks to keep every worker busy are submitted but not yet handed on.
    """
    if executor is None:
        yield from map(work, chunks)
        return
    most = 0
    pending: deque[Future[Result]] = deque()
    try:
        for chunk in chunks:
            pending.append(executor.submit(_on_this_version, __version__, work, chunk))
            if len(pending) >= most:  # asking a cluster for its size takes a round trip
                most = 2 * workers_of(executor) + 2
            while len(pending) >= most:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _on_this_version(version: str, work: Callable[[Chunk], Result], chunk: Chunk) -> Result:
    """Checked with every chunk, because a worker can join at any time."""
    if version != __version__:
        cause = f"it has exact2048 {__version__}, but the work comes from {version}"
        raise InputError("worker", cause, "Install the same version on every machine")
    return work(chunk)
