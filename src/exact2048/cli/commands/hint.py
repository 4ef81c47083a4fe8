"""`exact2048 hint`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from exact2048.cli.analysis import Depth, Formation, Goal, Horizon, Nodes, Seconds, show_moves, show_sentences
from exact2048.cli.options import Json
from exact2048.cli.output import progress, say, say_json, warn
from exact2048.errors import InputError
from exact2048.rules import Board
from exact2048.rules.notation import code_remarks, parse_size

if TYPE_CHECKING:
    from exact2048.pictures import PictureReading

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
    goal: Goal = None,
    depth: Depth = None,
    nodes: Nodes = None,
    seconds: Seconds = None,
    horizon: Horizon = None,
    json: Json = False,
) -> None:
    """Show the legal moves, best first, with their risks of losing and, in a formation, their exact chances."""
    board, picture = _read_file(text, json) if _names_a_file(text) else (_read_board(text, size), None)

    from exact2048.players.effort import HORIZON, Effort
    from exact2048.service import analysis

    effort, horizon = Effort(depth, nodes, seconds), HORIZON if horizon is None else horizon
    with progress("Positions searched", None) as advance:
        found = analysis.hint(board, effort=effort, horizon=horizon, formation=formation, goal=goal, progress=advance)
    remarks = [] if picture else list(code_remarks(text, board.size))
    if remarks and found.fit:
        remarks = ["Each `f` in the board code was read as a 32768 tile, and for the chances as a wall."]
    elif remarks and board.size == (4, 4):
        remarks.append(_AS_WALLS)
    if json:
        read = {"format": "picture", "picture": picture.as_json()} if picture else {}
        say_json(found.as_json() | {"sentences": [*found.sentences, *remarks]} | read)
        return
    if picture:
        say("\n".join(picture.lines()) + "\n")
    say(f"{found.headline}\n", bold=True)
    show_moves(board, found.table)
    if found.values:
        show_sentences([*remarks, *found.sentences])


def _names_a_file(text: str) -> bool:
    """A name with a picture's ending counts even if it is not there, so that the message is about the file."""
    return text == "-" or os.path.lexists(text) or text.lower().endswith((".png", ".jpg", ".jpeg", ".webp"))


def _read_file(path: str, json: bool) -> tuple[Board, "PictureReading | None"]:
    from exact2048 import records
    from exact2048.pictures import UnreadablePicture

    try:
        content = records.read(path).content
    except UnreadablePicture as error:
        from exact2048.service.picture import unreadable_json

        if json:
            say_json(unreadable_json(error))
        elif lines := error.reading.lines():
            warn("\n".join(lines))
        raise InputError(
            path, error.cause, "Type the board in place of the picture, with slashes between rows"
        ) from None
    if not isinstance(content, records.Position):
        raise InputError(path, "it does not hold one position", "Give a board or a screenshot; `review` takes a replay")
    return content.board, content.picture


def _read_board(text: str, size: str | None) -> Board:
    """Sixteen cells in one list are a 4x4 board. Any other single row is more likely a slip than a board."""
    board = Board.parse(text, None if size is None else parse_size(size))
    if size is not None or 1 not in board.size:
        return board
    if max(board.size) == 16:
        return Board.parse(text, 4)
    remedy = "Put slashes between the rows, or give --size"
    raise InputError("board", f"it is a single line of {max(board.size)} cells", remedy)


def register(app: typer.Typer) -> None:
    app.command()(hint)
