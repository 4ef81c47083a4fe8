"""`exact2048 hint`."""

from typing import Annotated

import typer

from exact2048 import players
from exact2048.cli.analysis import Depth, Formation, Horizon, Nodes, Seconds
from exact2048.cli.options import Full, Json
from exact2048.cli.output import progress, say_json, show, showing_refusals
from exact2048.rules.notation import code_remarks, parse_size
from exact2048.show import Note

_AS_WALLS = "To take them as the walls of a formation, add --goal with the tile that you want to make."


def hint(
    text: Annotated[
        str,
        typer.Argument(
            metavar="BOARD", help="Rows between slashes, as in 2,4,0/0,8,2/0,0,16; or a screenshot or a saved position."
        ),
    ],
    size: Annotated[str | None, typer.Option(metavar="RxC", help="Needed only for cells given as one list.")] = None,
    formation: Formation = None,
    goal: Annotated[
        int | None, typer.Option(metavar="TILE", help="The tile to make. By default, the next top tile.")
    ] = None,
    depth: Depth = None,
    nodes: Nodes = None,
    seconds: Seconds = None,
    horizon: Horizon = None,
    full: Full = False,
    json: Json = False,
) -> None:
    """Show the legal moves, best first, with each one's chance of making the next tile."""
    from exact2048.players.effort import HORIZON
    from exact2048.records.typed import position_in

    with showing_refusals(json):
        position = position_in(text, None if size is None else parse_size(size))
    effort, horizon = players.Effort(depth, nodes, seconds), HORIZON if horizon is None else horizon
    with progress() as meter:
        found = players.hint(
            position.board, effort=effort, horizon=horizon, formation=formation, goal=goal, wait=False, progress=meter
        )
    picture, remarks = position.picture, list(code_remarks(position.text or "", position.board.size))
    if remarks and found.held.fit:
        remarks = ["Each `f` in the board code was read as a 32768 tile, and for the chances as a wall."]
    elif remarks and found.estimated:
        remarks.append(_AS_WALLS)
    if json:
        say_json(
            found.as_json()
            | {"notes": remarks}
            | ({"format": "picture", "picture": picture.as_json()} if picture else {})
        )
    else:
        heading, *rest = found.blocks()
        show([heading, *([picture.note()] if picture else []), *map(Note, remarks), *rest], full=full)
