"""`exact2048 solve`."""

from typing import Annotated

import typer

from exact2048 import players
from exact2048.cli.analysis import Formation, Goal
from exact2048.cli.options import Json
from exact2048.cli.output import progress, show
from exact2048.errors import InputError
from exact2048.rules.notation import parse_size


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
    with progress() as meter:
        if text is not None and formation is None and goal is None:
            solution: players.Solution | players.FormationSolution = players.solve(parse_size(text), progress=meter)
        elif formation is not None and goal is not None and (text is None or parse_size(text) == (4, 4)):
            solution = players.solve_formation(formation, goal, progress=meter)
        else:
            remedy = "Write `solve 3x3`, or `solve --formation snake8 --goal 128`"
            raise InputError("solve", "it takes a small board, or else a formation and its goal", remedy)
    show(solution, json=json)
