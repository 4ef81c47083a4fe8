"""Jobs that take turns. Each step is done for all before the next, so its code stays in the CPU's caches.

A job is a generator, which yields between its steps and returns its result.
"""

from collections.abc import Generator, Iterable
from typing import TypeVar

Result = TypeVar("Result")
Steps = Generator[None, None, Result]


def in_step(jobs: Iterable[Steps[Result]]) -> list[Result]:
    waiting, results = dict(enumerate(jobs)), {}
    while waiting:
        for number, job in list(waiting.items()):
            try:
                next(job)
            except StopIteration as finished:
                results[number] = finished.value
                del waiting[number]
    return [results[number] for number in sorted(results)]
