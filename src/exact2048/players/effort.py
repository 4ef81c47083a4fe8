"""How hard to search."""

from dataclasses import dataclass
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.kernels.search.evaluation import MAX_DEPTH
from exact2048.rules.limits import Size, whole_number

MAX_NODES = 10**12
MAX_SECONDS = 86_400


@dataclass(frozen=True, slots=True)
class Effort:
    """Limits on the search for one move, which goes deeper until it meets one of them.

    `depth` counts moves, the first included, and `nodes` counts positions. Both give the same answer on every
    machine; `seconds` does not. With no limit at all, each function has a default of its own.
    """

    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        for name, most in (("depth", MAX_DEPTH), ("nodes", MAX_NODES)):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, whole_number(getattr(self, name), name, 1, most))
        seconds = self.seconds
        if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds <= MAX_SECONDS):
            raise InputError("seconds", f"{seconds!r} is out of range", f"Use more than 0, up to {MAX_SECONDS:,}")

    def __bool__(self) -> bool:
        return (self.depth, self.nodes, self.seconds) != (None, None, None)


class Usual(NamedTuple):
    """The nodes that one job takes when no effort is given: in the compiled search, and in the plain one."""

    learned: tuple[int, int]
    """On 4x4."""
    other: tuple[int, int]
    """Elsewhere: this many, divided by the number of cells."""

    def effort(self, size: Size, compiled: bool) -> Effort:
        if size == (4, 4):
            return Effort(nodes=self.learned[not compiled])
        return Effort(nodes=max(1, self.other[not compiled] // (size[0] * size[1])))


PLAY = Usual((2_000, 1_000), (100_000, 8_000))
HINT = Usual((40_000, 3_000), (4_000_000, 40_000))
SCAN = Usual((1_000, 300), (20_000, 400))
"""A review's first look at every move."""

HORIZON = 6
MAX_HORIZON = 12


def checked_horizon(horizon: int) -> int:
    return whole_number(horizon, "horizon", 1, MAX_HORIZON)
