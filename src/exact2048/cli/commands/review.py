"""`exact2048 review`."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exact2048.cli.analysis import Depth, Formation, Goal, Horizon, Nodes, Seconds, show_moves, show_sentences
from exact2048.cli.options import Json, Overwrite, check_outputs
from exact2048.cli.output import paragraph, progress, say, say_json, table, warn
from exact2048.files import atomic_write

if TYPE_CHECKING:
    from exact2048.players import Review, Stretch
    from exact2048.records import Record

_BARS = "▁▂▃▄▅▆▇█"
_GRAPH_WIDTH = 24


def review(
    source: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="A replay in any format, the number of a saved game, or - for standard input."
        ),
    ],
    marks: Annotated[int, typer.Option(help="How many of the costliest moves to show.")] = 5,
    formation: Formation = None,
    goal: Goal = None,
    depth: Depth = None,
    nodes: Nodes = None,
    seconds: Seconds = None,
    horizon: Horizon = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the review as an HTML page.")] = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Grade the moves played in formations, and show the moves that cost a game most and how it ended."""
    check_outputs([report], [source], overwrite)
    record, name = _read(source)

    from exact2048.players.effort import HORIZON, Effort
    from exact2048.service import analysis

    effort, horizon = Effort(depth, nodes, seconds), HORIZON if horizon is None else horizon
    with progress("Reviewing moves", len(record.standing().directions)) as advance:
        found = analysis.review(
            record, effort=effort, marks=marks, horizon=horizon, progress=advance, formation=formation, goal=goal
        )
    if report:
        with atomic_write(report, overwrite=overwrite) as stream:
            stream.write(analysis.review_page(found, name).encode())
    if json:
        say_json(found.as_json())
    else:
        _show(found, wanted=marks)
    if report:
        warn(f"Wrote {report}.")


def _read(source: str) -> tuple["Record", str]:
    """A file comes before a saved game of the same name."""
    from exact2048 import records

    if os.path.lexists(source) or not re.fullmatch("[0-9]{1,18}", source):
        return records.read_record(source), Path(source).name
    from exact2048.library import Library

    with Library() as library:
        return library.record(int(source)), f"Saved game {source}"


def _show(found: "Review", wanted: int) -> None:
    paragraph(found.headline)
    if found.stretches:
        _show_stretches(found.stretches)
    if wanted and found.no_marks:
        say()
        paragraph(found.no_marks)
    for mark in (*found.graded_marks, *found.marks):
        say(f"\nMove {mark.move:,}: {mark.sentence}\n", bold=True)
        show_moves(mark.board, mark.table)
    if ending := found.ending:
        say(f"\nThe end, from move {ending.move:,}:\n", bold=True)
        show_moves(ending.board, ending.table)
    show_sentences(found.sentences)


def _show_stretches(stretches: Sequence["Stretch"]) -> None:
    from exact2048.players.answers import GRADES

    rows = [["moves", "goal", "accuracy", "chance", "cost", "luck", "outcome", "chance over time"]]
    for stretch in stretches:
        accuracy, start, _, cost, luck = stretch.figures
        moves, goal = f"{stretch.first:,}-{stretch.last:,}", f"{stretch.formation} {stretch.goal}"
        rows.append([moves, goal, accuracy, start, cost, luck, stretch.outcome, _graph(stretch)])
    say()
    table(rows, "<<>>>><<")
    say()
    grades = sum((Counter(stretch.counts) for stretch in stretches), Counter[str]())
    paragraph(
        "Each line is a stretch of moves in one formation, with the chance of making its goal at the start. Cost is "
        "what the moves lost of that chance, and luck is what the spawns gave or took, both in percentage points. "
        f"The grades: {', '.join(f'{grades[grade]:,} {grade}' for grade in GRADES if grades[grade])}."
    )


def _graph(stretch: "Stretch") -> str:
    """The chance over time, from 0 to 1. A bar for several moves shows the least, so that no dip is hidden."""
    chances = [chance for _, chance in stretch.series]
    step = -(-len(chances) // _GRAPH_WIDTH)
    lows = [*(min(chances[first : first + step]) for first in range(0, len(chances) - 1, step)), chances[-1]]
    return "".join(_BARS[round(chance * (len(_BARS) - 1))] for chance in lows)


def register(app: typer.Typer) -> None:
    app.command()(review)
