"""The chart of a game's luck with 4s, move by move."""

from collections.abc import Sequence
from itertools import cycle

from exact2048.forensics.scores.luck import USUAL_SHARE, fours_band
from exact2048.rules.spawn import FOUR_CHANCE
from exact2048.show import Axis, Chart, Series
from exact2048.show.charts import Colour
from exact2048.show.numbers import signed

_COLOURS: tuple[Colour, ...] = "main", "accent", "second", "muted"
_MOST_DOTS = 60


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
