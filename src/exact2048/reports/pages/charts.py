"""The charts of the reports."""

import math
from collections.abc import Sequence

from exact2048.forensics import Comparison, Judgement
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
