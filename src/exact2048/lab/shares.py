"""A measured share, and the band in which chance keeps it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from exact2048.progress import Progress
from exact2048.show import Axis, Badge, Block, Chart, Heading, Series, Shown, Table, Text
from exact2048.show.numbers import about, percent
from exact2048.text import counted

CONFIDENCE = 0.999
"""Of the band at any one count. A whole path gets many chances to leave it, and now and then takes one."""

_POINTS_A_DECADE = 40
_FIRST_POINT = 10
_DEVIATIONS = 8
"""What lies farther from the mean is too rare to move the band."""


class Point(NamedTuple):
    """The share after `count` trials, and the band for that count."""

    count: int  # type: ignore[assignment]  # hides tuple.count
    share: float
    low: float
    high: float


@dataclass(frozen=True, repr=False)
class Share(Shown):
    seed: int
    expected: float
    hits: int
    path: tuple[Point, ...]
    engine: str
    """The code that drew: "rules", "kernels", or where those cannot be compiled, "arrays"."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.hits:,} of {self.count:,} ({self.share:.3%}), seed {self.seed}>"

    @property
    def count(self) -> int:
        return self.path[-1].count

    @property
    def share(self) -> float:
        return self.path[-1].share

    @property
    def inside_band(self) -> bool:
        return self.path[-1].low <= self.share <= self.path[-1].high

    def _share_blocks(self, trial: str, finding: str, title: str) -> Iterator[Block]:
        """`finding` goes on from "9.34% of 10,000 spawns"."""
        decimals = max(2, len(str(self.count)) // 2)  # enough to tell the share from the ends of its band
        rows = [
            [f"{count:,}", f"{share:.{decimals}%}", f"{low:.{decimals}%} to {high:.{decimals}%}"]
            for count, share, low, high in self.path
            if count == self.count or str(count).rstrip("0") == "1"
        ]
        _, share, band = rows[-1]
        badge = Badge("Within chance", "good") if self.inside_band else Badge("Outside the band", "doubt")
        yield Heading(f"{share} of {counted(self.count, trial)} {finding}", badge)
        yield Text(
            f"The exact share is {self.expected:.0%}. Chance keeps {1000 * CONFIDENCE:.0f} of 1,000 runs of this "
            f"length in the band from {band}."
        )
        band_name = f"{CONFIDENCE:.1%} band"
        series = [
            Series("band", [(point.count, point.low, point.high) for point in self.path], f"{band_name} at each count"),
            Series("level", [[self.expected]], f"Exactly {self.expected:.0%}", "muted"),
            Series("line" if len(self.path) > 1 else "dots", [point[:2] for point in self.path], "Measured", "accent"),
        ]
        trials = f"{trial.capitalize()}s"
        yield Chart(title, Axis(f"{trials} so far", about, log=True), Axis(label=percent, finest=0), series)
        yield Table([trials, "Share", band_name], rows, ">>>")

    def as_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in ("count", "share", "expected", "inside_band", "engine")},
            "band": [self.path[-1].low, self.path[-1].high],
            "confidence": CONFIDENCE,
            "seed": str(self.seed),
            "path": [point._asdict() for point in self.path],
        }


def measured(
    tally: Callable[[int, int], list[int]], count: int, longest: int, chance: float, progress: Progress
) -> tuple[list[int], tuple[Point, ...]]:
    """The sums of `tally(first, stop)` over `count` trials, and the path of the first sum, which counts the hits.

    The path's counts are spaced evenly on a log scale, with every power of ten among them.
    """
    marks = (round(10 ** (step / _POINTS_A_DECADE)) for step in range(_POINTS_A_DECADE * len(str(count))))
    sums, path = np.zeros(1, np.int64), []
    for done, mark in pairwise(sorted({0, count} | {mark for mark in marks if _FIRST_POINT <= mark < count})):
        for first in range(done, mark, longest):
            stop = min(first + longest, mark)
            sums = sums + tally(first, stop)
            progress(stop - first)
        path.append(Point(mark, *(hits / mark for hits in (int(sums[0]), *binomial_band(mark, chance)))))
    return sums.tolist(), tuple(path)


def binomial_band(trials: int, chance: float) -> tuple[int, int]:
    """The fewest and the most hits of the middle 99.9% of runs.

    >>> binomial_band(1000, 0.1)
    (70, 132)
    """
    reach = _DEVIATIONS * math.sqrt(trials * chance * (1 - chance)) + 20
    first, last = max(0, int(trials * chance - reach)), min(trials, int(trials * chance + reach))
    hits = np.arange(first, last, dtype=np.float64)
    # Each weight comes from its ratio to the one before, which stays accurate where factorials would not.
    logs = np.concatenate([[0], np.cumsum(np.log((trials - hits) / (hits + 1) * chance / (1 - chance)))])
    at_most = np.cumsum(np.exp(logs - logs.max()))
    tail = (1 - CONFIDENCE) / 2
    low, high = np.searchsorted(at_most / at_most[-1], [tail, 1 - tail]).tolist()
    return first + low, first + high
