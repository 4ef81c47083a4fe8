"""A chart as SVG. Positions are percentages, so it fits any width while its text keeps its size."""

import math
from collections.abc import Iterator, Sequence

from exact2048.show.charts import Axis, Chart, Series
from exact2048.show.elements import Element, element
from exact2048.text import printable

_PHONE_LETTERS = 36
"""How many letters fit along the x axis on a phone."""
_LINE_PIXELS = 15
_NEAR_EDGE = 0.1


def chart(described: Chart) -> Element:
    x, y = described.axes()
    heights = {tick: y.label(tick) for tick in y.ticks(3 if described.small else 5)} if described.y else {}
    marks = sorted((one for one in described.series if one.kind == "upright" and one.name), key=lambda one: one.xs)
    paths = (element("path", {"class": f"{one.kind} {one.colour}", "d": _path(one, x, y)}) for one in described.drawn())
    named = [one for one in described.series if one.name]
    spoken = printable(described.summary or ". ".join([described.title, *(one.name for one in named)]))
    # The ends let a script turn a place in the picture into a value.
    ends = {"data-from": f"{x.ends[0]:.15g}", "data-to": f"{x.ends[1]:.15g}"}
    picture = element(
        "svg",
        {"role": "img", "aria-label": spoken, **ends},
        *_y_ticks(heights, y),
        element("svg", {"viewBox": "0 0 100 100", "preserveAspectRatio": "none"}, *paths),
        *_x_ticks(x),
        *_mark_labels(marks, x),
    )
    keys = (element("li", {"class": f"{one.kind} {one.colour}"}, one.name) for one in named if one not in marks)
    caption = element("figcaption", {}, element("b", {}, described.title), element("ul", {}, *keys))
    room = f"--letters:{max(map(len, heights.values()), default=0)};--marks:{len(marks)}"
    parts = caption, element("div", {}, picture), element("p", {}, x.name)
    return element("figure", {"class": "plot small" if described.small else "plot", "style": room}, *parts)


def _path(series: Series, x: Axis, y: Axis) -> str:
    def place(at: float, height: float) -> str:
        return f"{100 * x.share(at):.2f},{100 - 100 * y.share(height):.2f}"

    return "".join("M" + " ".join(place(*point) for point in outline) for outline in series.outlines(x, y))


def _y_ticks(labels: dict[float, str], y: Axis) -> Iterator[Element]:
    for tick, label in labels.items():
        at = f"{1 - y.share(tick):.2%}"
        yield element("line", {"class": "grid", "x2": "100%", "y1": at, "y2": at})
        yield element("text", {"x": "-6", "y": at, "dy": "4", "text-anchor": "end"}, label)


def _x_ticks(x: Axis) -> Iterator[Element]:
    """A phone shows only as many of the labels as it has room for."""
    yield element("line", {"class": "axis", "x2": "100%", "y1": "100%", "y2": "100%"})
    ticks = x.ticks(8)
    labels = list(map(x.label, ticks))
    room = 1.5 * max(map(len, labels), default=0) + 1  # a label at an end leans towards its neighbour
    every = math.ceil(len(ticks) * room / _PHONE_LETTERS)
    on_any_screen = 2 if every > 3 else 1
    for index, (tick, label) in enumerate(zip(ticks, labels, strict=True)):
        at, anchor = f"{x.share(tick):.2%}", _anchor(x.share(tick)) if len(label) > 3 else "middle"
        yield element("svg", {"x": at, "y": "100%"}, element("line", {"class": "axis", "y2": "4"}))
        if index % on_any_screen == 0:
            place = {"x": at, "y": "100%", "dy": "18", "text-anchor": anchor}
            yield element("text", {"class": "crowded" if index % every else "", **place}, label)


def _mark_labels(marks: Sequence[Series], x: Axis) -> Iterator[Element]:
    """Each has a line of its own above the picture, so that none can run into another."""
    for order, mark in enumerate(marks):
        share = x.share(mark.xs[0])
        place = {"x": f"{share:.2%}", "y": str(-6 - _LINE_PIXELS * order), "text-anchor": _anchor(share, 0.3)}
        yield element("text", {"class": f"named {mark.colour}", **place}, mark.name)


def _anchor(share: float, edge: float = _NEAR_EDGE) -> str:
    """Words near an end lean inwards, so that nothing is clipped in any font."""
    return "start" if share < edge else "end" if share > 1 - edge else "middle"
