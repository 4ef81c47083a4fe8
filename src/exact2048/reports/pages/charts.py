"""The charts of the reports."""

import math
from collections.abc import Sequence

from exact2048.forensics import Audit, Comparison, FairnessTest, Judgement
from exact2048.forensics.scores.luck import USUAL_SHARE
from exact2048.reports.pages.geometry import Axis, Chart, Point, signed, whole
from exact2048.rules.identity import FOUR_COST
from exact2048.text import ten_to

_USUAL = f"{USUAL_SHARE:.0%} of fair games"
_MARGIN = 0.06
_MOST_BARS = 60


def power_of_ten(exponent: float) -> str:
    """
    >>> [power_of_ten(exponent) for exponent in (-2, 0.5, 3.602, 12, 431.7)]
    ['0.01', '3.2', '4,000', '10¹²', '10⁴³¹']
    """
    if not -3 <= exponent < 7:
        return ten_to(math.floor(exponent))
    return f"{10**exponent:.2g}" if exponent < 1 else whole(float(f"{10**exponent:.3g}"))


def fours(result: Audit, *, centred: bool) -> Chart | None:
    """The 4s so far, inside their band. In a long game only the `centred` form has a band wide enough to see."""
    series = result.fours_series()
    if len(series) < 2:
        return None
    count, average, low, high = (
        [(point.move, getattr(point, name) - centred * point.expected) for point in series]
        for name in ("fours", "expected", "low", "high")
    )
    heights = [y for _, y in count + low + high]
    chart = Chart(
        "4s beyond the average, move by move" if centred else "4s spawned, move by move",
        Axis.around([point.move for point in series], "move"),
        Axis.around(heights, label=signed, margin=_MARGIN) if centred else Axis.around([0, *heights]),
    )
    chart.area("band", high, low, "" if centred else _USUAL)
    chart.line("guide", average, "" if centred else "average")
    chart.line("main", count, "" if centred else "this game")
    return chart


def evidence(test: FairnessTest) -> Chart | None:
    series, limit = test.series(), math.log10(test.threshold)
    if len(series) < 2:
        return None
    chart = Chart(
        f"Evidence move by move: {test.title}",
        Axis.around([move for move, _ in series], "move"),
        Axis.around([0, limit, *(value for _, value in series)], label=power_of_ten, margin=_MARGIN),
    )
    if test.stretch and test.flagged:
        chart.span("stretch", *test.stretch, "stretch")
    chart.level("limit", limit, "needed")
    chart.line("main", series, "evidence")
    return chart


def luck(claim: Judgement) -> Chart | None:
    return _distribution("The scores of fair games with these tiles", "score", claim.distribution(), claim.score)


def usual_gaps(comparison: Comparison) -> Chart | None:
    name = "A's score minus B's"
    return _distribution(
        "The gaps between fair games with these tiles", name, comparison.distribution(), comparison.gap
    )


def _distribution(description: str, name: str, points: Sequence[Point], found: int | None) -> Chart | None:
    if not points:
        return None
    half = FOUR_COST / 2
    if len(points) <= _MOST_BARS:
        points = [(x + side, share) for x, share in points for side in (-half, half)]
    first, last = points[0][0], points[-1][0]
    chart = Chart(
        description,
        Axis.around([first, last] if found is None else [first, last, found], name, margin=0.02),
        Axis(0, (1 + _MARGIN) * max(share for _, share in points) or 1, label=None),
    )
    chart.area("hill", points, [(first, 0), (last, 0)], "fair games")
    if found is not None:
        chart.upright("found", found, f"this one: {whole(found)}")
    return chart


def gap(comparison: Comparison, *, only_fours: bool) -> Chart | None:
    points = [(point.mass, point.fours_gap if only_fours else point.gap) for point in comparison.gap_series()]
    if len(points) < 2:
        return None
    chart = Chart(
        "The part of the gap that is due to 4s, as the games grow" if only_fours else "The gap as the games grow",
        Axis.around([0, points[-1][0]], "sum of the tiles"),
        Axis.around([0, *(y for _, y in points)], label=signed, margin=_MARGIN),
    )
    chart.level("guide", 0)
    chart.line("main", points)
    return chart
