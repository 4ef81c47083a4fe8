"""`exact2048 play`: the game in the terminal."""

import os
import sys
from typing import Annotated

import typer

from exact2048.cli.output import progress, show
from exact2048.errors import InputError
from exact2048.library import Library, advice
from exact2048.library.imports import state_before, typed_state
from exact2048.records import read_record
from exact2048.rules.limits import playable_size
from exact2048.rules.notation import code_remarks, parse_size
from exact2048.rules.seeds import chosen_seed
from exact2048.show import Text
from exact2048.text import quoted


def play(
    size: Annotated[str | None, typer.Option(metavar="RxC", help="Start a new game of this size, 2x2 to 8x8.")] = None,
    seed: Annotated[int | None, typer.Option(help="Start a new game from this seed, 0 to 2^64-1.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Start a new game. The last one stays saved.")] = False,
    game: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Resume this saved game. With --move or --mistakes, a replay's file will do."),
    ] = None,
    move: Annotated[
        int | None, typer.Option(metavar="N", help="Practise from before this move of --game, with fresh spawns.")
    ] = None,
    mistakes: Annotated[
        bool, typer.Option("--mistakes", help="Practise your mistakes: those of --game, or of all saved games.")
    ] = False,
    board: Annotated[
        str | None,
        typer.Option("--board", metavar="BOARD", help="Practise from this board. Each move is graded at once."),
    ] = None,
    score: Annotated[str | None, typer.Option(metavar="N", help="The score that --board starts with.")] = None,
) -> None:
    """Play in the terminal. Without options, resume the game played last."""
    sides = playable_size(parse_size("4x4" if size is None else size))
    new = new or size is not None or board is not None or (seed is not None and move is None)
    if new and (game is not None or mistakes):
        option = "--mistakes" if mistakes else "--game"
        raise InputError(option, "a saved game has its own size and seed", "Leave out the other options")
    if score is not None and board is None:
        raise InputError("--score", "only practice starts with a score", "Give --board too")
    if move is not None and game is None:
        raise InputError("--move", "it does not say of which game", "Give --game too")
    if game is not None and not game.isdecimal() and move is None and not mistakes:
        raise InputError("--game", f"{quoted(game)} is not a game's number", "For a file, add --move or --mistakes")
    start = None if board is None else typed_state(board, score, None if size is None else sides)
    seed = chosen_seed(seed)
    _require_terminal()
    if not os.environ.get("NO_COLOR"):
        os.environ.pop("NO_COLOR", None)  # an empty one means nothing, but Textual would obey it

    with Library() as library:
        last, number = library.games(limit=1), int(game) if game and game.isdecimal() else None
        replay = read_record(game) if game is not None and number is None else None
        if start:
            view = library.practise(start, seed)
        elif mistakes:
            drill, games = library.drill.unreviewed(replay or number)
            with progress() as meter:
                view = library.drill.start(drill, advice.reviews(games, meter), move)
        elif game is not None and move is not None:
            record, name = (replay, game) if replay else (library.record(int(game)), f"game {number}")
            view = library.practise(state_before(record, move, name), seed)
        else:
            view = library.new_game(sides, seed) if new else library.resume(number)
        if last and last[0].id != view.id:
            library.leave(last[0].id)

        from exact2048.tui import GameApp

        app = GameApp(library, view, " ".join(code_remarks(board or "", sides)))
        app.run()
    if app.return_code:
        raise typer.Exit(app.return_code)
    view = app.playing.view
    show([Text(f"Game {view.id} (seed {view.seed}): {view.progress}.")])


def _require_terminal() -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        cause = "it needs a terminal, and its input or output is not one"
    elif os.environ.get("TERM") == "dumb":
        cause = "this terminal cannot move its cursor (TERM is dumb)"
    else:
        return
    raise InputError("play", cause, "Run it in a terminal window, or play in a browser with `exact2048 serve`")
