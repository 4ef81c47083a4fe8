"""The one description of a chart, and the ranges and ticks that every renderer gives it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from exact2048.show.numbers import whole

Kind = Literal["line", "dots", "area", "bars", "band", "level", "upright", "span"]
Colour = Literal["main", "accent", "second", "muted", "good", "doubt", "bad"]
Outline = Sequence[Sequence[float]]
"""Points (x, y) to join with a line, or the corners of a shape to fill."""

_MARGIN = 0.05


@dataclass(frozen=True)
class Series:
    """A point is (x, y), but (x, low, high) in a band, (y,) for a level, and (x,) for an upright or a span's ends."""

    kind: Kind
    points: Sequence[Sequence[float]]
    name: str = ""
    colour: Colour = "main"

    @property
    def xs(self) -> list[float]:
        if self.kind == "bars":
            return [point[0] + side * self.step / 2 for point in self.points for side in (-1, 1)]
        return [] if self.kind == "level" else [point[0] for point in self.points]

    @property
    def ys(self) -> list[float]:
        found = [y for point in self.points for y in (point if self.kind == "level" else point[1:])]
        return [0, *found] if self.kind in ("area", "bars") else found

    @property
    def step(self) -> float:
        """The room that each bar has."""
        return min((after[0] - before[0] for before, after in pairwise(self.points)), default=1)

    def outlines(self, x: "Axis", y: "Axis") -> list[Outline]:
        def box(left: float, right: float, bottom: float, top: float) -> Outline:
            return [(left, bottom), (left, top), (right, top), (right, bottom)]

        points = self.points
        match self.kind:
            case "line":
                return [points]
            case "dots":
                return [[point, point] for point in points]
            case "area":
                return [[(points[0][0], 0), *points, (points[-1][0], 0)]]
            case "bars":
                half = 0.45 * self.step
                return [box(at - half, at + half, 0, height) for at, height in points]
            case "band":
                return [[*((at, low) for at, low, _ in points), *((at, high) for at, _, high in reversed(points))]]
            case "level":
                return [[(end, height) for end in x.ends] for (height,) in points]
            case "upright":
                return [[(at, end) for end in y.ends] for (at,) in points]
            case "span":
                return [box(points[0][0], points[-1][0], *y.ends)]


@dataclass(frozen=True)
class Axis:
    name: str = ""
    label: Callable[[float], str] = whole
    """How a tick is written."""
    range: tuple[float, float] | None = None
    """By default, whatever holds the points. Points beyond it are drawn at its end."""
    log: bool = False
    finest: float = 1
    """The least distance between ticks. Use 0 for shares."""
    marks: Sequence[float] = ()
    """Where the ticks go, if not at round values."""

    def clamped(self, value: float) -> float:
        return min(max(value, self.ends[0]), self.ends[1])

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        low, high = self.ends
        warp = math.log10 if self.log else float
        return (warp(self.clamped(value)) - warp(low)) / (warp(high) - warp(low))

    def ticks(self, most: int) -> list[float]:
        """Round values within the range, and hardly more than `most`.

        >>> Axis(range=(0, 740)).ticks(4), Axis(range=(1, 5000), log=True).ticks(6)
        ([0, 200, 400, 600], [1, 10, 100, 1000])
        """
        if self.marks:
            return list(self.marks[:: math.ceil(len(self.marks) / (2 * most))])
        low, high = map(math.log10, self.ends) if self.log else self.ends
        least = max(1 if self.log else self.finest, (high - low) / most)
        unit = 10 ** math.floor(math.log10(least))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
        found = [step * count for count in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]
        return [10**power for power in found] if self.log else found

    @property
    def ends(self) -> tuple[float, float]:
        assert self.range, "only the axes that `Chart.axes` gives are sure to have a range"
        return self.range

    def holding(self, values: Sequence[float], margin: float = 0) -> "Axis":
        low, high = self.range or (min(values, default=0), max(values, default=0))
        room = 0 if self.range or self.log else margin * (high - low)
        # A least extent that grows with the values, since a float cannot add 1 to a very large one.
        least = max(abs(low) * 1e-9, 0 if low < high else 1)
        return replace(self, range=(low and low - room, max(high + room, low + least)))


@dataclass(frozen=True)
class Chart:
    """Series are drawn in their order. The terminal draws a chart only if it has `terminal_rows`."""

    title: str
    x: Axis
    y: Axis | None
    """None where the heights need no scale."""
    series: Sequence[Series]
    summary: str = ""
    """What it shows, in a sentence: for the terminal, and for those who cannot see it."""
    small: bool = False
    terminal_rows: int = 0
    """The terminal draws the first line of the chart in so many rows of text."""

    def drawn(self) -> Iterator[Series]:
        """The series that have points. An area is only a fill, so its line follows it."""
        for one in (one for one in self.series if one.points):
            yield from [replace(one, name=""), replace(one, kind="line")] if one.kind == "area" else [one]

    def axes(self) -> tuple[Axis, Axis]:
        """Both axes, each with its range."""
        xs, ys = [x for one in self.series for x in one.xs], [y for one in self.series for y in one.ys]
        at_edge = any(one.kind in ("upright", "dots") for one in self.series)
        return self.x.holding(xs, _MARGIN / 2 if at_edge else 0), (self.y or Axis()).holding(ys, _MARGIN)
