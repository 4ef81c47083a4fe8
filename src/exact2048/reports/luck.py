"""The plots for `score` and `compare`: where a score, or a gap, stands among fair games with the same tiles."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from exact2048.forensics import Comparison
from exact2048.forensics.verdict import labelled
from exact2048.reports.figure import ACCENT, BAND, MAIN, MUTED, Plot, figure, thousands
from exact2048.rules.identity import FOUR_COST
from exact2048.text import printable

_LINE_LETTERS, _LINE_INCHES = 108, 0.18
_LONGEST_SCALE = 10**12
_MOST_BARS = 60
_MOST_LABELLED = 8
_STEPS = (1, 2, 4, 5, 10)
_FARTHEST = 3
"""In widths of the curve. A score farther out would squeeze the curve flat, so an arrow points to it."""


def plot_comparison(comparison: Comparison, path: Path | None = None, *, overwrite: bool = False) -> Plot:
    verdicts = (
        f"{label}, {side.score:,} points, is {labelled(side.verdict, side.untested)}."
        for label, side in comparison.sides
    )
    lines = _wrapped([" ".join(verdicts), *comparison.reasons])
    series = comparison.gap_series()
    panels: list[Any] = [["whole", "fours"]] * (len(series) > 1) + [["usual", "usual"]]
    height = 3.0 * len(panels) * comparison.possible
    with figure(path, overwrite=overwrite, size=(8, height + _text_inches(lines))) as drawing:
        title = comparison.headline + (" at the same tiles" if comparison.final else "")
        below = _under_text(drawing, title, lines, height)
        if not comparison.possible:
            return drawing
        axes = below.subplot_mosaic(panels)
        if len(series) > 1:
            masses, gaps, fours_gaps = zip(*series, strict=True)
            _draw_gap(axes["whole"], "The whole gap, A minus B", masses, gaps)
            _draw_gap(axes["fours"], "The part due to 4s", masses, fours_gaps)
        points = comparison.distribution()
        ends = points[0][0], points[-1][0]
        _draw_fair_games(axes["usual"], points, ends, "Pairs of fair games with these tiles")
        _mark(axes["usual"], comparison.gap, *ends, f"This gap: {comparison.gap:+,}")
        axes["usual"].set(title="The gaps that luck alone gives", xlabel="A's score minus B's", ylabel="Share of pairs")
        below.legend(loc="outside lower center", ncols=2)
    return drawing


def _wrapped(paragraphs: Iterable[str]) -> list[str]:
    return [line for text in paragraphs for line in textwrap.wrap(printable(text), _LINE_LETTERS)]


def _text_inches(lines: list[str]) -> float:
    return _LINE_INCHES * len(lines) + 0.5


def _under_text(drawing: Plot, title: str, lines: list[str], inches: float) -> SubFigure:
    """Put a title and some lines at the top, and give the room below them."""
    grid = drawing.add_gridspec(2, height_ratios=[_text_inches(lines), inches or 0.01], hspace=0)
    top, rest = drawing.add_subfigure(grid[0]), drawing.add_subfigure(grid[1])
    if not inches:
        drawing.set_layout_engine("none")
    top.text(0.01, 1 - 0.1 / _text_inches(lines), title, weight="bold", size=12, va="top")
    top.text(0.01, 1 - 0.4 / _text_inches(lines), "\n".join(lines), size=9.5, va="top", linespacing=1.3)
    return rest


def _draw_gap(axes: Axes, title: str, masses: tuple[int, ...], gaps: tuple[int, ...]) -> None:
    axes.axhline(0, color=MUTED, linewidth=0.8)
    axes.plot(masses, gaps, color=MAIN, linewidth=1.2)
    axes.set(title=title, xlabel="Sum of the tiles")
    axes.yaxis.set(major_locator=MaxNLocator(5, integer=True), major_formatter=thousands())
    _whole_ticks(axes, 4)


def _draw_fair_games(axes: Axes, points: list[tuple[int, float]], shaded: tuple[int, int], label: str) -> None:
    scores, shares = zip(*points, strict=True)
    inside = [shaded[0] <= score <= shaded[1] for score in scores]
    if len(scores) <= _MOST_BARS:
        colours = [BAND if usual else "white" for usual in inside]
        bars = axes.bar(scores, shares, 0.8 * FOUR_COST, color=colours, edgecolor=MAIN)
        axes.plot([scores[0] - FOUR_COST, scores[-1] + FOUR_COST], [0, 0], linewidth=0)  # room beside a lone bar
        bars[inside.index(True) if any(inside) else 0].set_label(label)
    else:
        axes.fill_between(scores, shares, where=inside, color=BAND, linewidth=0, label=label)
        axes.plot(scores, shares, color=MAIN)
    axes.set_ylim(0, 1.15 * max(shares))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _whole_ticks(axes)
    if len(scores) <= _MOST_LABELLED:
        axes.set_xticks(scores)


def _whole_ticks(axes: Axes, most: int = 7) -> None:
    axes.xaxis.set(major_locator=MaxNLocator(most, steps=_STEPS, integer=True), major_formatter=thousands())


def _mark(axes: Axes, score: int, first: int, last: int, label: str) -> None:
    reach = _FARTHEST * (last - first + FOUR_COST)
    if first - reach <= score <= last + reach:
        axes.axvline(float(score), color=ACCENT, linewidth=2, label=label)
        return
    text, x, side = (
        ("← far below this scale", 0.01, "left") if score < first else ("far above this scale →", 1, "right")
    )
    axes.text(x, 0.95, text, color=ACCENT, ha=side, weight="bold", transform=axes.transAxes)
