"""What every sweep shares.

A board's *mass* is the sum of its tiles, and a *layer* is all the boards of one mass. A move keeps the mass and a spawn
adds 2 or 4, so the values of a layer depend only on the two layers above it.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

from exact2048.errors import InputError
from exact2048.kernels.choice import can_compile
from exact2048.rules.limits import Size
from exact2048.rules.spawn import FOUR_CHANCE

Result = TypeVar("Result")

SPAWNS = {1: 1 - FOUR_CHANCE, 2: FOUR_CHANCE}
"""The chance of each exponent."""


def masses(size: Size) -> range:
    """Every mass that a board of this size could have: at most, one tile of each kind from 4 up."""
    return range(4, 2 ** (size[0] * size[1] + 2), 2)


def need_compiler() -> None:
    if not can_compile():
        raise InputError("solve", "building a table needs Numba, which is missing", "Install it: pip install numba")


def in_parts(pool: Executor, length: int, most: int, work: Callable[[slice], Result]) -> list[Result]:
    """Share a layer among the pool's threads, in parts of at most so many boards."""
    parts = [slice(first, min(first + most, length)) for first in range(0, length, most)]
    return list(pool.map(work, parts) if len(parts) > 1 else map(work, parts))
