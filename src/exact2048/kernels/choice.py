"""The one place that chooses between compiled code and plain Python or NumPy. It does not import Numba.

Some steps exist in both forms, and give the same results. Loading the compiled form takes a while, so a process does
small amounts of work without it. Where Numba is not installed, as in a browser, the plain form does everything.
"""

import importlib.util
import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache

_work_done: Counter[Hashable] = Counter()
_preference: bool | None = None


@cache
def can_compile() -> bool:
    try:
        return importlib.util.find_spec("numba") is not None
    except ImportError:
        return False


def use_compiled(job: Hashable, amount: int, break_even: int) -> bool:
    """Whether to do `amount` more of `job` in compiled code, which pays once a process has done `break_even` of it."""
    _work_done[job] += amount
    return can_compile() and (_work_done[job] > break_even if _preference is None else _preference)


def expect(jobs: Iterable[Hashable]) -> None:
    """So much of these jobs is to come that compiled code pays from the start."""
    _work_done.update(dict.fromkeys(jobs, sys.maxsize))


@contextmanager
def preferring(compiled: bool) -> Iterator[None]:
    """For the length of a block, use compiled code wherever it can be had, or else only plain code."""
    global _preference
    before, _preference = _preference, compiled
    try:
        yield
    finally:
        _preference = before
