"""The plot of a simulation: its scores and its top tiles."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from exact2048.reports.figure import ACCENT, INK, MAIN, figure, thousands
from exact2048.simulation import Simulation, Summary
from exact2048.text import counted, printable

_SCORE_STEP = 4  # every score is a multiple of it, so bins of other widths would look like a comb


def plot_simulation(result: Simulation, path: Path, *, overwrite: bool = False) -> None:
    with figure(path, overwrite=overwrite, size=(10, 4.5)) as drawing:
        scores, tiles = drawing.subplots(1, 2, width_ratios=(3, 2))
        _draw_scores(scores, result.summary)
        _draw_tiles(tiles, result.summary)
        games, size = counted(result.summary.games, "game"), "{}x{}".format(*result.size)
        cut = f"; {result.summary.cut_short:,} met the limit on moves" if result.summary.cut_short else ""
        start = f"\nFrom {result.start}" if result.start else ""
        stop = f"\nGames stop at {result.target:,}" if result.target else ""
        title = f"{games} on {size}, policy {printable(result.policy)}, seed {result.seed}{cut}{start}{stop}"
        drawing.suptitle(title, x=0.01, ha="left", parse_math=False, wrap=True)


def _draw_scores(axes: Any, summary: Summary) -> None:
    scores, games = np.array(list(summary.by_score.items())).T
    bins = np.clip(2 * summary.games**0.5, 10, 100)
    width = _SCORE_STEP * max(1, round(np.ptp(scores) / bins / _SCORE_STEP))
    edges = np.arange(scores.min(), scores.max() + width + 1, width) - _SCORE_STEP / 2
    axes.hist(scores, edges, weights=games / summary.games, color=MAIN)
    axes.axvline(summary.mean_score, color=ACCENT, label=f"mean {summary.mean_score:,.1f}")
    axes.set(title="Scores", xlabel="score", ylabel=f"share of games, in bins of {width:,} points")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.xaxis.set_major_formatter(thousands())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend()


def _draw_tiles(axes: Any, summary: Summary) -> None:
    tops = summary.top_tiles
    labels, reached = [f"{top.tile:,}" for top in tops], np.array([top.reached for top in tops])
    margins = np.abs(np.array([top.reached_interval for top in tops]).T - reached)
    bars = axes.barh(labels, reached, xerr=margins, color=MAIN, ecolor=INK)
    axes.bar_label(bars, [f"{round(top.reached * summary.games):,}" for top in tops], padding=4)
    axes.set(title="Games that reached each tile", xlabel="share of games, with 95% interval", xlim=(0, 1.3))
    axes.set_xticks(np.linspace(0, 1, 5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.invert_yaxis()
