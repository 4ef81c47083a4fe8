"""Blocks as a Matplotlib figure: the heading and its first reason, over the boards and the charts."""

import io
import textwrap
from collections.abc import Iterable
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from exact2048.show.blocks import Block, Heading, Points, Text, Tiles, Tip, flattened, plain, titled
from exact2048.show.charts import Axis, Chart, Series
from exact2048.text import printable

_INK, _MUTED, _PALE = "#1a2833", "#55646f", "#d9ebf0"
_COLOURS = {
    "main": "#14667f",
    "accent": "#b4440f",
    "second": "#7a3fc0",
    "muted": _MUTED,
    "good": "#13694a",
    "doubt": "#855400",
    "bad": "#b02338",
}
_STYLE: dict[Any, Any] = {
    "axes.edgecolor": _MUTED,
    "axes.labelcolor": _INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "font.size": 10,
    "legend.frameon": False,
    "svg.hashsalt": "exact2048",  # the same plot gives the same file
    "text.color": _INK,
    "text.parse_math": False,  # a $ in a file's name is text
    "xtick.color": _MUTED,
    "ytick.color": _MUTED,
}
_FILL_OPACITIES = {"area": 0.07, "band": 0.18, "span": 0.18, "bars": 0.75}
_STROKES: dict[str, dict[str, Any]] = {
    "line": {"linewidth": 1.4},
    "dots": {"linestyle": "", "marker": "o", "markersize": 4.5},
    "level": {"linestyle": "--", "linewidth": 1},
    "upright": {"linewidth": 2},
}
_INCHES_WIDE, _LINE_INCHES, _CHART_INCHES, _BOARD_INCHES = 10, 0.19, 3.8, 2.4
_BOARDS_A_ROW = 4
_LETTERS_ALONE, _LETTERS_PAIRED = 70, 44
"""How many letters of a title fit over a chart. A legend's are smaller."""


class _Plot(Figure):
    """A figure that keeps this look wherever it is saved, and that a notebook shows without pyplot."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with matplotlib.rc_context(_STYLE):  # ticks and their labels are made only now
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        self.savefig(stream := io.BytesIO(), format="png", dpi=100)
        return stream.getvalue()


@matplotlib.rc_context(_STYLE)
def figure(blocks: Iterable[Block]) -> Figure:
    blocks = list(blocks)
    in_view = list(flattened(blocks, folded=False))
    boards = [block for block in in_view if isinstance(block, Tiles)]
    charts = [block for block in in_view if isinstance(block, Chart)]
    rows = _rows(boards, charts or [block for block in flattened(blocks) if isinstance(block, Chart)])
    title, reason = _opening(in_view)
    heights = [_LINE_INCHES * (1.3 * len(title) + len(reason)) + 0.25]
    heights += [_CHART_INCHES if isinstance(row[-1], Chart) else _BOARD_INCHES for row in rows]

    drawing = _Plot(figsize=(_INCHES_WIDE, sum(heights)), layout="constrained" if rows else None)
    top, *strips = drawing.subfigures(len(heights), height_ratios=heights, hspace=0, squeeze=False)[:, 0]
    top.text(0.01, 1 - 0.1 / heights[0], "\n".join(title), weight="bold", size=13, va="top")
    top.text(0.01, 0.05 / heights[0], "\n".join(reason), size=9.5, va="bottom", linespacing=1.3)
    for strip, row in zip(strips, rows, strict=True):
        widths = [3 if isinstance(panel, Chart) else 1 for panel in row]
        for axes, panel in zip(strip.subplots(1, len(row), width_ratios=widths, squeeze=False)[0], row, strict=True):
            if isinstance(panel, Chart):
                _chart(axes, panel, alone=len(row) == 1 or isinstance(row[0], Tiles))
            else:
                _tiles(axes, panel)
    return drawing


def _opening(blocks: list[Block]) -> tuple[list[str], list[str]]:
    """The lines of the title, and of the first sentence under it."""
    headings = (titled(block.text, block.badge) for block in blocks if isinstance(block, Heading))
    prose = (block for block in blocks if isinstance(block, Text | Points) and not isinstance(block, Tip))
    reasons = (line for block in prose for line in (block.items if isinstance(block, Points) else [block.text]))
    title, reason = (printable(plain(next(lines, ""))) for lines in (headings, reasons))
    return textwrap.wrap(title, 85), textwrap.wrap(reason, 135)


def _rows(boards: list[Tiles], charts: list[Chart]) -> list[list[Tiles | Chart]]:
    """A lone board stands beside a lone chart. Otherwise charts go in pairs, over rows of boards."""
    if len(boards) == len(charts) == 1:
        return [[*boards, *charts]]
    rows: list[list[Tiles | Chart]] = [[*charts[first : first + 2]] for first in range(0, len(charts), 2)]
    return rows + [[*boards[first : first + _BOARDS_A_ROW]] for first in range(0, len(boards), _BOARDS_A_ROW)]


def _chart(axes: Axes, chart: Chart, alone: bool) -> None:
    x, y = chart.axes()
    axes.set(xscale="log" if x.log else "linear", yscale="log" if y.log else "linear")
    for series in chart.drawn():
        _series(axes, series, x, y)
    across, up = x.ticks(7 if alone else 4), y.ticks(5) if chart.y else []
    axes.minorticks_off()
    axes.set_xticks(list(map(float, across)), list(map(x.label, across)))
    axes.set_yticks(list(map(float, up)), list(map(y.label, up)))
    axes.spines["left"].set_visible(chart.y is not None)
    axes.set(xlim=tuple(map(float, x.ends)), ylim=tuple(map(float, y.ends)), xlabel=x.name, ylabel=y.name)
    letters = _LETTERS_ALONE if alone else _LETTERS_PAIRED
    axes.set_title(textwrap.fill(printable(chart.title), letters), pad=10)
    handles, names = axes.get_legend_handles_labels()
    if names := [name if len(name) <= letters else f" …{name[-letters:]}" for name in names]:  # a path ends in its file
        columns = min(3, max(1, int(1.6 * letters) // (max(map(len, names)) + 4)))
        axes.legend(handles, names, loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=columns, fontsize=9)


def _series(axes: Axes, series: Series, x: Axis, y: Axis) -> None:
    name = series.name and f" {printable(series.name)}"  # the space keeps a name that starts with _ in the legend
    for number, outline in enumerate(series.outlines(x, y)):
        places = [float(x.clamped(at)) for at, _ in outline], [float(y.clamped(height)) for _, height in outline]
        look: dict[str, Any] = {"color": _COLOURS[series.colour], "label": "" if number else name, "clip_on": False}
        if series.kind in _STROKES:
            axes.plot(*places, **look, **_STROKES[series.kind])
        else:
            axes.fill(*places, **look, alpha=_FILL_OPACITIES[series.kind], linewidth=0)


def _tiles(axes: Axes, tiles: Tiles) -> None:
    columns = max(map(len, tiles.rows))
    for r, row in enumerate(tiles.rows):
        for c, tile in enumerate(row):
            fill, ink = (_COLOURS["main"], "white") if tile and isinstance(tile, int) else (_PALE, _INK)
            fill = _COLOURS["accent"] if (r, c) in tiles.marked else fill
            axes.add_patch(Rectangle((c + 0.04, r + 0.04), 0.92, 0.92, color=fill, linewidth=0))
            text = printable(str(tile or ""))
            size = min(12, 170 / max(columns, len(tiles.rows), 4) / max(1, len(text)))
            axes.text(c + 0.5, r + 0.5, text, color=ink, fontsize=size, ha="center", va="center")
    axes.set(xlim=(0, columns), ylim=(len(tiles.rows), 0), aspect="equal", xticks=[], yticks=[], frame_on=False)
    axes.set_xlabel(textwrap.fill(printable(tiles.caption), 30))
