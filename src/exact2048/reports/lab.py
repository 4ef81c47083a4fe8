"""Plots of the experiments."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter

from exact2048.lab import IdentityResult, MergeResult, OpeningResult, SpawnResult
from exact2048.lab.shares import CONFIDENCE, Share
from exact2048.reports.figure import ACCENT, BAND, INK, MAIN, MUTED, Plot, figure, thousands
from exact2048.rules.identity import FOUR_COST
from exact2048.text import counted, printable, ten_to

if TYPE_CHECKING:
    from exact2048.lab.snapshots import SnapshotsResult

_USUAL_FOURS = "95% of fair games at each move"
_MOST_NAMED = 4


def plot_spawns(result: SpawnResult, path: Path | None = None, *, overwrite: bool = False) -> Plot:
    with figure(path, overwrite=overwrite, size=(10, 4.5)) as drawing:
        share, cells = drawing.subplots(1, 2, width_ratios=(2, 1))
        _draw_share(share, result, "spawn", "Share of 4s")
        for row, tiles in enumerate(result.board.rows):
            for column, tile in enumerate(tiles):
                if tile:
                    _draw_tile(cells, column, row, str(tile), MUTED, "white")
                else:
                    _draw_tile(cells, column, row, f"{result.landed[row, column] / result.count:.2%}", BAND, INK)
        _frame_tiles(cells, *result.board.size)
        cells.set_title(f"Cells: {1 / len(result.landed):.2%} expected")
    return drawing


def plot_openings(result: OpeningResult, path: Path | None = None, *, overwrite: bool = False) -> Plot:
    with figure(path, overwrite=overwrite) as drawing:
        _draw_share(drawing.subplots(), result, "opening", "Games that open with a 4")
    return drawing


def plot_merge(result: MergeResult, path: Path | None = None, *, overwrite: bool = False) -> Plot:
    lines = {"Before": result.row} | {
        f"{name}: {swipe.gain:,} points": swipe.row for name, swipe in result.outcomes.items()
    }
    length = len(result.row)
    size = (8, max(3, 0.6 * length + 1)) if result.is_column else (max(6, 0.7 * length + 2.6), 3.4)
    with figure(path, overwrite=overwrite, size=size) as drawing:
        axes = drawing.subplots()
        for number, (tiles, fill) in enumerate(zip(lines.values(), (MUTED, MAIN, ACCENT, ACCENT), strict=False)):
            for place, tile in enumerate(tiles):
                column, row = (3 * number + 1, place) if result.is_column else (place, 1.2 * number)
                _draw_tile(axes, column, row, str(tile or ""), fill if tile else BAND, "white")
        if result.is_column:
            _frame_tiles(axes, length, 3 * len(lines))
            axes.set_xticks(
                [3 * number + 1.5 for number in range(len(lines))], [name.replace(": ", ":\n") for name in lines]
            )
        else:
            _frame_tiles(axes, 1.2 * len(lines), length)
            axes.set_yticks([1.2 * number + 0.5 for number in range(len(lines))], list(lines))
        axes.set_title(f"A swipe {result.direction.word}")
    return drawing


def plot_identity(result: IdentityResult, path: Path | None = None, *, overwrite: bool = False) -> Plot:
    with figure(path, overwrite=overwrite) as drawing:
        axes = drawing.subplots()
        fours, gaps = zip(*result.endings, strict=True)
        ends = [min(fours), max(fours)]
        axes.plot(ends, [FOUR_COST * end for end in ends], color=ACCENT, label=f"{FOUR_COST} points for each 4")
        axes.plot(fours, gaps, "o", color=MAIN, markersize=5, label="ends of games")
        axes.set(xlabel="4s spawned", ylabel="T - W, less the sum of the merges")
        axes.set_title(f"What 4s cost in {counted(result.games, 'game')}, seed {result.seed}")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend()
    return drawing


def plot_snapshots(result: "SnapshotsResult", path: Path | None = None, *, overwrite: bool = False) -> Plot:
    """In a long game, only the second panel has a band that is wide enough to see."""
    games = [(game.name, game.fours_series()) for game in result.games if len(game)]
    band = sorted({point.move: point for _, series in games for point in series}.values())
    with figure(path, overwrite=overwrite, size=(10, 4.8)) as drawing:
        panels = drawing.subplots(1, 2)
        for axes, centred in zip(panels, (False, True), strict=True):
            low, high = ([getattr(point, end) - centred * point.expected for point in band] for end in ("low", "high"))
            axes.fill_between([point.move for point in band], low, high, color=BAND, linewidth=0, label=_USUAL_FOURS)
            for number, (name, series) in enumerate(games):
                fours = [point.fours - centred * point.expected for point in series]
                label = f" {printable(name)[-60:]}" if len(games) <= _MOST_NAMED else None  # a first _ would hide it
                look = {"color": (MAIN, ACCENT, INK, MUTED)[number % _MOST_NAMED], "marker": "o" * (len(series) < 60)}
                axes.plot([point.move for point in series], fours, label=label, linewidth=1.2, markersize=4, **look)
            axes.set(title="The same, minus the average" if centred else "4s spawned so far", xlabel="move")
            for axis in (axes.xaxis, axes.yaxis):
                axis.set(major_locator=MaxNLocator(6, integer=True), major_formatter=thousands())
        drawing.suptitle(f"The 4s that {counted(result.snapshots, 'snapshot')} imply", x=0.01, ha="left")
        drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return drawing


def _draw_share(axes: Any, result: Share, trial: str, subject: str) -> None:
    counts, shares, lows, highs = zip(*result.path, strict=True)
    axes.fill_between(counts, lows, highs, color=BAND, linewidth=0, label=f"{CONFIDENCE:.1%} band at each count")
    axes.axhline(result.expected, color=ACCENT, linewidth=1, label=f"exactly {result.expected:.0%}")
    axes.plot(counts, shares, color=MAIN, marker="o", markevery=[-1], label=f"measured, seed {result.seed}")
    axes.set(xscale="log", xlabel=f"{trial}s so far")
    axes.set_ylim(0, 1.05 * max(*shares, *highs))
    axes.set_title(f"{subject}: {result.share:.3%} after {counted(result.count, trial)}")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    # Matplotlib's own labels on a log scale are math text, which is turned off.
    axes.xaxis.set_major_formatter(thousands() if result.count <= 10**6 else _power_of_ten)
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.figure.legend(loc="outside lower left", ncols=3)


def _power_of_ten(value: float, position: int) -> str:
    return ten_to(round(math.log10(value)))


def _draw_tile(axes: Any, column: float, row: float, text: str, fill: str, ink: str) -> None:
    axes.add_patch(Rectangle((column + 0.04, row + 0.04), 0.92, 0.92, color=fill, linewidth=0))
    size = min(12, 60 / max(1, len(text)))
    axes.text(column + 0.5, row + 0.5, text, color=ink, fontsize=size, ha="center", va="center")


def _frame_tiles(axes: Any, rows: float, columns: float) -> None:
    axes.set(xlim=(0, columns), ylim=(rows, 0), aspect="equal", xticks=[], yticks=[], anchor="N", frame_on=False)
    axes.tick_params(length=0)
