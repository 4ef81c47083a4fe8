"""`exact2048 review`."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exact2048 import players
from exact2048.cli.analysis import Depth, Formation, Goal, Horizon, Nodes, Seconds
from exact2048.cli.options import Full, Json, Overwrite, Plot, Report, check_outputs, check_plot
from exact2048.cli.output import progress, save, say_json, show

if TYPE_CHECKING:
    from exact2048.records import Record

_GAMES = "Replays in any format, numbers of saved games, or - for standard input. Several give a line each."


def review(
    sources: Annotated[list[str], typer.Argument(metavar="FILE...", help=_GAMES)],
    marks: Annotated[int, typer.Option(help="How many of the costliest moves to show.")] = 5,
    formation: Formation = None,
    goal: Goal = None,
    depth: Depth = None,
    nodes: Nodes = None,
    seconds: Seconds = None,
    horizon: Horizon = None,
    full: Full = False,
    report: Report = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Grade every move of a game, and show where it turned and which moves cost most."""
    from exact2048.players.effort import HORIZON
    from exact2048.records.refusals import within

    check_outputs([report, plot], sources, overwrite)
    check_plot(plot, overwrite)
    effort, horizon = players.Effort(depth, nodes, seconds), HORIZON if horizon is None else horizon
    games, reviews = list(map(_read, sources)), []
    for record, name in games:
        with progress() as meter, within(name if len(games) > 1 else ""):
            found = players.review(
                record,
                effort=effort,
                marks=marks,
                horizon=horizon,
                progress=meter,
                formation=formation,
                goal=goal,
                name=name,
            )
        reviews.append(found)
        if json:
            say_json(found.as_json())
    result = reviews[0] if len(reviews) == 1 else players.Trend(tuple(reviews))
    save(result, report=report, plot=plot, overwrite=overwrite)
    if not json:
        show(result, full=full)


def _read(source: str) -> tuple["Record", str]:
    """A file comes before a saved game of the same name."""
    from exact2048 import records

    if os.path.lexists(source) or not re.fullmatch("[0-9]{1,18}", source):
        return records.read_record(source), Path(source).name
    from exact2048.library import Library

    with Library() as library:
        return library.record(int(source)), f"Saved game {source}"
