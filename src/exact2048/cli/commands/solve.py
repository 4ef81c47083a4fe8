"""`exact2048 solve`."""

from typing import Annotated

import typer

from exact2048.cli.analysis import Formation, Goal, show_grid, show_sentences
from exact2048.cli.options import Json
from exact2048.cli.output import paragraph, progress, say, say_json, table
from exact2048.errors import InputError
from exact2048.rules.notation import parse_size
from exact2048.text import printable


def solve(
    text: Annotated[str | None, typer.Argument(metavar="RxC", help="A small board: 2x2, 2x3, 2x4 or 3x3.")] = None,
    formation: Formation = None,
    goal: Goal = None,
    walls: Annotated[
        str | None,
        typer.Option(metavar="CELLS", help="A formation's walls, as in 0-4,8. Cells count from 0, row by row."),
    ] = None,
    targets: Annotated[str | None, typer.Option(metavar="CELLS", help="Where its goal tile may be made.")] = None,
    json: Json = False,
) -> None:
    """Compute the best play exactly, on a small board or in a formation on 4x4. `hint` and `review` then use it."""
    if (walls is None) != (targets is None) or (walls is not None and formation is not None):
        raise InputError("solve", "a formation needs a name, or else walls and targets", "Give one or the other")
    if walls is not None:
        formation = f"{walls}:{targets}"
    if text is not None and formation is None and goal is None:
        _solve_board(text, json)
    elif formation is not None and goal is not None and (text is None or parse_size(text) == (4, 4)):
        _solve_formation(formation, goal, json)
    else:
        remedy = "Write `solve 3x3`, or `solve --formation snake8 --goal 128`"
        raise InputError("solve", "it takes a small board, or else a formation and its goal", remedy)


def _solve_formation(name: str, goal: int, json: bool) -> None:
    from exact2048.players.tables.formations import shapes, solving

    formation = shapes.Formation.parse(name)
    with progress("Solving positions", solving.needs_of(formation, formation.checked_goal(goal)).positions) as advance:
        solution = solving.solve_formation(name, goal, progress=advance)
    if json:
        say_json(solution.as_json())
        return
    say(f"The formation {solution.formation} is solved for the goal {goal}. # is a wall, and T a target.\n", bold=True)
    show_grid(formation.grid())
    show_sentences(solution.sentences)
    say(f"Table: {printable(str(solution.table))}")


def _solve_board(text: str, json: bool) -> None:
    size = parse_size(text)

    from exact2048.players.tables import solving

    with progress("Solving layers", solving.steps(size)) as advance:
        solution = solving.solve(size, progress=advance)
    if json:
        say_json(solution.as_json())
        return
    say("The best play on {}x{} averages {:,.8f} points.\n".format(*size, solution.mean_score), bold=True)
    if solution.tile_chances:
        rows = [[str(tile), f"{chance:.10g}"] for tile, chance in solution.tile_chances.items()]
        table([["tile", "best chance"], *rows], "><")
        say()
    paragraph(
        f"These are exact, up to rounding, over all {solution.positions:,} positions (mirror images and turns count "
        "once). Each figure assumes play for that goal alone, so no one way of playing need reach them all."
    )
    if solution.table:
        say(f"Table: {printable(str(solution.table))}")


def register(app: typer.Typer) -> None:
    app.command()(solve)
