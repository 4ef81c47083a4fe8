"""The charts of luck: a score among those of fair games, a game's 4s move by move, and the gap between two games."""

import math
from collections.abc import Sequence
from itertools import cycle
from statistics import NormalDist

from exact2048.forensics.scores.luck import USUAL_SHARE
from exact2048.rules.identity import FOUR_COST
from exact2048.rules.spawn import FOUR_CHANCE
from exact2048.show import Axis, Chart, Columns, Series
from exact2048.show.charts import Colour
from exact2048.show.numbers import signed

_COLOURS: tuple[Colour, ...] = "main", "accent", "second", "muted"
_MOST_DOTS = _MOST_BARS = 60
_FARTHEST = 3
"""In widths of the curve. A mark farther out would squeeze the curve flat, so it stands at the end of the scale."""


def luck_chart(
    title: str, axis: str, points: list[tuple[int, float]], marks: dict[str, int], usual: tuple[int, int] | None = None
) -> Chart:
    """The (score, probability) points of fair games, with the `usual` ones shaded and one or two named marks."""
    series = [Series("bars" if len(points) <= _MOST_BARS else "area", points)]
    if usual:
        low, high = usual
        name = f"The middle {USUAL_SHARE:.0%}: {low:,} to {high:,}"
        if len(points) <= _MOST_BARS:
            series.insert(0, Series("span", [[low - FOUR_COST / 2], [high + FOUR_COST / 2]], name))
        else:
            series.insert(0, Series("band", [(at, 0, share) for at, share in points if low <= at <= high], name))
    first, last = points[0][0], points[-1][0]
    width = last - first + FOUR_COST
    for order, (name, score) in enumerate(marks.items()):
        is_near = first - _FARTHEST * width <= score <= last + _FARTHEST * width
        at = score if is_near else first - width / 4 if score < first else last + width / 4
        where = "" if is_near else f", far {'below' if score < first else 'above'} this scale"
        series.append(Series("upright", [[at]], f"{name}: {score:,}{where}", "second" if order else "accent"))
    return Chart(title, Axis(axis), None, series)


def range_chart(low: int, high: int, marks: dict[str, int]) -> Chart:
    series = [Series("span", [[low], [high]], f"{low:,} to {high:,}")]
    series += [Series("upright", [[score]], f"{name}: {score:,}", "accent") for name, score in marks.items()]
    return Chart("The scores that could fit", Axis("Score"), None, series, small=True)


def gap_charts(path: Sequence[Sequence[int]]) -> Columns:
    """The points are (sum of the tiles, gap, the part of it that is due to 4s)."""
    lines = {
        "The whole gap, A minus B": [(mass, gap) for mass, gap, _ in path],
        "The part due to 4s, which lasts": [(mass, part) for mass, _, part in path],
    }
    x, y, level = Axis("Sum of the tiles"), Axis(label=signed), Series("level", [[0]], colour="muted")
    return Columns([Chart(title, x, y, [level, Series("line", points)]) for title, points in lines.items()])


def fours_chart(games: Sequence[tuple[str, Sequence[Sequence[int]]]]) -> Chart:
    """Each game is a name, and points of (move, spawns so far, 4s so far). Many games are drawn without their names."""
    spawns_by_move = {move: spawns for _, points in games for move, spawns, _ in points}
    bands = ((move, *fours_band(spawns)) for move, spawns in sorted(spawns_by_move.items()))
    band = [(move, low - mean, high - mean) for move, mean, low, high in bands]
    series = [Series("band", band, f"{USUAL_SHARE:.0%} of fair games, at any one move")]
    for (name, points), colour in zip(games, cycle(_COLOURS)):
        excess = [(move, fours - FOUR_CHANCE * spawns) for move, spawns, fours in points]
        series.append(Series("line", excess, name if len(games) <= len(_COLOURS) else "", colour))
        if len(excess) <= _MOST_DOTS:
            series.append(Series("dots", excess, colour=colour))
    return Chart("4s above or below the average", Axis("Move"), Axis(label=signed), series)


def fours_band(spawns: int) -> tuple[float, float, float]:
    """The average number of 4s among so many spawns, and the fewest and the most of the middle 95% of fair games.

    The band is the normal approximation.

    >>> fours_band(1000)
    (100.0, 81.41, 118.59)
    """
    mean = spawns * FOUR_CHANCE
    reach = NormalDist().inv_cdf((1 + USUAL_SHARE) / 2) * math.sqrt(mean * (1 - FOUR_CHANCE))
    return round(mean, 2), round(max(0, mean - reach), 2), round(mean + reach, 2)
