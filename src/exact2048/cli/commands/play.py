"""`exact2048 play`: the game in the terminal."""

import os
import sys
from typing import Annotated

import typer

from exact2048.cli.output import say
from exact2048.errors import InputError
from exact2048.rules.limits import playable_size
from exact2048.rules.notation import code_remarks, parse_size
from exact2048.rules.seeds import chosen_seed


def play(
    size: Annotated[str | None, typer.Option(metavar="RxC", help="Start a new game of this size, 2x2 to 8x8.")] = None,
    seed: Annotated[int | None, typer.Option(help="Start a new game from this seed, 0 to 2^64-1.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Start a new game. The last one stays saved.")] = False,
    game: Annotated[int | None, typer.Option(metavar="ID", help="Resume this game from `exact2048 games`.")] = None,
    board: Annotated[
        str | None,
        typer.Option("--board", metavar="BOARD", help="Practise from this board. Each move is judged at once."),
    ] = None,
    score: Annotated[str | None, typer.Option(metavar="N", help="The score that --board starts with.")] = None,
) -> None:
    """Play in the terminal. Without options, resume the game played last."""
    sides = playable_size(parse_size("4x4" if size is None else size))
    new = new or size is not None or seed is not None or board is not None
    if new and game is not None:
        raise InputError("--game", "a saved game has its own size and seed", "Leave out the other options")
    if score is not None and board is None:
        raise InputError("--score", "only practice starts with a score", "Give --board too")
    from exact2048.library.imports import typed_state

    start = None if board is None else typed_state(board, score, None if size is None else sides)
    seed = chosen_seed(seed)
    _require_terminal()
    if not os.environ.get("NO_COLOR"):
        os.environ.pop("NO_COLOR", None)  # an empty one means nothing, but Textual would obey it

    from exact2048.library import Library

    with Library() as library:
        last = library.games(limit=1)
        if start:
            view = library.practise(start, seed)
        else:
            view = library.new_game(sides, seed) if new else library.resume(game)
        if last and last[0].id != view.id:
            library.leave(last[0].id)

        from exact2048.tui import GameApp

        app = GameApp(library, view, " ".join(code_remarks(board or "", sides)))
        app.run()
    if app.return_code:
        raise typer.Exit(app.return_code)
    view = app.playing.view
    say(f"Game {view.id} (seed {view.seed}): {view.progress}.")


def _require_terminal() -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        cause = "it needs a terminal, and its input or output is not one"
    elif os.environ.get("TERM") == "dumb":
        cause = "this terminal cannot move its cursor (TERM is dumb)"
    else:
        return
    raise InputError("play", cause, "Run it in a terminal window, or play in a browser with `exact2048 serve`")


def register(app: typer.Typer) -> None:
    app.command()(play)
