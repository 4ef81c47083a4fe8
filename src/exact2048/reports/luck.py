"""The plot for `score --plot`: where a score stands among fair games with the same tiles."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from exact2048.forensics import Judgement
from exact2048.forensics.luck import USUAL_SHARE
from exact2048.reports.figure import ACCENT, BAND, MAIN, figure, thousands
from exact2048.rules.identity import FOUR_COST

_MOST_BARS = 60
_MOST_LABELLED = 8
_STEPS = (1, 2, 4, 5, 10)
_FARTHEST = 3
"""In widths of the curve. A score farther out would squeeze the curve flat, so an arrow points to it."""


def plot_luck(judgement: Judgement, path: Path, *, overwrite: bool = False) -> None:
    with figure(path, overwrite=overwrite, size=(8, 4.8)) as drawing:
        axes = drawing.subplots()
        scores = _draw_fair_games(axes, judgement)
        if judgement.score is not None:
            _mark(axes, judgement.score, scores[0], scores[-1])
            axes.set_title(f"A score of {judgement.score:,} is {judgement.verdict}", pad=10)
        axes.set(xlabel="Score", ylabel="Share of fair games with these tiles")
        axes.set_ylim(0, 1.12 * axes.get_ylim()[1])
        axes.xaxis.set(major_locator=MaxNLocator(7, steps=_STEPS, integer=True), major_formatter=thousands())
        if len(scores) <= _MOST_LABELLED:
            axes.set_xticks(scores)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        _count_fours(axes, judgement)
        drawing.legend(loc="outside lower center", ncols=2)


def _draw_fair_games(axes: Axes, judgement: Judgement) -> tuple[int, ...]:
    scores, shares = zip(*judgement.distribution(), strict=True)
    low, high = judgement.usual_scores or (0, 0)
    usual = [low <= score <= high for score in scores]
    label = f"{USUAL_SHARE:.0%} of fair games: {low:,} to {high:,}"
    if len(scores) <= _MOST_BARS:
        colours = [BAND if inside else "white" for inside in usual]
        bars = axes.bar(scores, shares, 0.8 * FOUR_COST, color=colours, edgecolor=MAIN)
        axes.plot([scores[0] - FOUR_COST, scores[-1] + FOUR_COST], [0, 0], linewidth=0)  # room beside a lone bar
        bars[usual.index(True) if any(usual) else 0].set_label(label)
    else:
        axes.fill_between(scores, shares, where=usual, color=BAND, linewidth=0, label=label)
        axes.plot(scores, shares, color=MAIN)
    return scores


def _mark(axes: Axes, score: int, first: int, last: int) -> None:
    reach = _FARTHEST * (last - first + FOUR_COST)
    if first - reach <= score <= last + reach:
        axes.axvline(score, color=ACCENT, linewidth=2, label=f"This score: {score:,}")
        return
    text, x, side = (
        ("← far below this scale", 0.01, "left") if score < first else ("far above this scale →", 1, "right")
    )
    axes.text(x, 0.95, text, color=ACCENT, ha=side, weight="bold", transform=axes.transAxes)


def _count_fours(axes: Axes, judgement: Judgement) -> None:
    """A second scale along the top: each score stands for one count of 4s."""
    without_fours = float(judgement.terms.score(0))
    top = axes.secondary_xaxis(
        "top",
        functions=(
            lambda score: (without_fours - score) / FOUR_COST,  # type: ignore[operator]
            lambda fours: without_fours - FOUR_COST * fours,  # type: ignore[operator]
        ),
    )
    here = "" if judgement.fours is None else f"{judgement.fours:,} for this score, "
    top.set_xlabel(f"4s spawned: {here}{judgement.expected_fours:,.1f} on average", loc="left", labelpad=8)
    top.xaxis.set_major_locator(MaxNLocator(6, steps=_STEPS, integer=True, min_n_ticks=1))
    top.xaxis.set_major_formatter(lambda fours, _: f"{fours:,.0f}" if fours >= 0 else "")
