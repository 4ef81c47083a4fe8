"""What every sweep shares.

A board's *mass* is the sum of its tiles, and a *layer* is all the boards of one mass. A move keeps the mass and a spawn
adds 2 or 4, so the values of a layer depend only on the two layers above it.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from itertools import pairwise
from typing import TypeVar

from exact2048.errors import InputError
from exact2048.kernels.choice import can_compile
from exact2048.parallel import usable_cores
from exact2048.rules.limits import Size
from exact2048.rules.spawn import FOUR_CHANCE

Result = TypeVar("Result")

SPAWNS = {1: 1 - FOUR_CHANCE, 2: FOUR_CHANCE}
"""The chance of each exponent."""

_PARTS_PER_CORE = 4


def masses(size: Size) -> range:
    """Every mass that a board of this size could have: at most, one tile of each kind from 4 up."""
    return range(4, 2 ** (size[0] * size[1] + 2), 2)


def need_compiler() -> None:
    if not can_compile():
        raise InputError("solve", "building a table needs Numba, which is missing", "Install it: pip install numba")


def thread_pool() -> Executor:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(usable_cores())


def in_parts(pool: Executor, length: int, least: int, work: Callable[[slice], Result]) -> Iterator[Result]:
    """Share a layer among the cores, in parts of at least `least` boards."""
    count = min(_PARTS_PER_CORE * usable_cores(), length // least)
    if count < 2:
        return iter([work(slice(0, length))])
    cuts = (length * part // count for part in range(count + 1))
    return pool.map(work, [slice(*ends) for ends in pairwise(cuts)])
