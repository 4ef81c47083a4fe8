"""`exact2048 games`: list, export, import, delete and restore saved games."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from exact2048 import records
from exact2048.cli.options import Json, Overwrite
from exact2048.cli.output import show, warn
from exact2048.cli.replays import Format, Target, write_replay
from exact2048.errors import InputError
from exact2048.library import Library
from exact2048.library.imports import LIBRARY_HEAD, imported
from exact2048.library.results import Added, Changed, Listing
from exact2048.records.typed import names_a_file, position_in
from exact2048.show import terminal

subcommands = typer.Typer()

Ids = Annotated[list[int], typer.Argument(metavar="ID...", help="The games' numbers in the list.")]
Deleted = Annotated[bool, typer.Option("--deleted", help="List the deleted games that can be restored.")]


@subcommands.callback(invoke_without_command=True)
def _root(context: typer.Context, json: Json = False, deleted: Deleted = False) -> None:
    """List, export, import, delete and restore saved games."""
    if context.invoked_subcommand is None:
        list_games(json, deleted)
    else:  # they may stand before the subcommand as well as after it
        context.default_map = {context.invoked_subcommand: {"json": json, "deleted": deleted}}


@subcommands.command("list")
def list_games(json: Json = False, deleted: Deleted = False) -> None:
    """List the games, the one played last first, and the best scores."""
    with Library() as library:
        show(Listing(library.path, library.games(deleted=deleted), library.best_scores(), deleted), json=json)


@subcommands.command()
def export(
    game: Annotated[int, typer.Argument(metavar="ID", help="The game's number in the list.")],
    target: Target,
    to: Format = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Write a game as a replay, with its times and undos."""
    with Library() as library:
        file = os.path.realpath(library.path)
        if target != "-" and os.path.realpath(target) in (file, f"{file}-wal", f"{file}-shm"):
            raise InputError(target, "it is the library itself", "Choose another name")
        write_replay(lambda: library.record(game), target, to, overwrite=overwrite, json=json)


@subcommands.command("import")
def import_game(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="A save, replay, screenshot or library, or - for standard input. Or a board, as in 2,4/0,8.",
        ),
    ],
    seed: Annotated[int | None, typer.Option(help="The seed of the spawns to come, 0 to 2^64-1.")] = None,
    json: Json = False,
    score: Annotated[str | None, typer.Option(metavar="N", help="The score of a board or a screenshot.")] = None,
) -> None:
    """Play on from a save, a replay or any other position; or merge another library into this one."""
    from exact2048.pictures import UnreadablePicture

    if _is_library(Path(file)):
        log = Path(f"{file}-wal")
        with Library() as library:
            show(library.merge(Path(file).read_bytes(), file, log.read_bytes() if log.exists() else b""), json=json)
        return
    try:
        document = records.read(file) if names_a_file(file) else records.Document("grid", position_in(file))
        found = imported(document, file, score)
    except UnreadablePicture as error:
        if error.reading.cells:
            warn(terminal.as_text(error.reading.blocks()))
        remedy = (
            "Type the board in place of the picture" if error.reading.board_doubts else "Give the score with --score"
        )
        raise InputError(error.place, error.cause, remedy) from None
    with Library() as library:
        show(Added(library.add(found, seed), found), json=json)


@subcommands.command()
def delete(
    ids: Ids,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    for_good: Annotated[bool, typer.Option("--for-good", help="Leave no way to restore them.")] = False,
    json: Json = False,
) -> None:
    """Delete games. They can be restored for 30 days, and their best scores stay."""
    ids = list(dict.fromkeys(ids))
    with Library() as library:
        if not yes and _can_ask():
            views = [library.view(game, deleted_too=for_good) for game in ids]
            lines = [f"Game {view.id}: {view.size}, {view.progress}, {view.when}" for view in views]
            if not typer.confirm("\n".join([*lines, "Delete for good?" if for_good else "Delete?"]), err=True):
                raise typer.Exit(1)
        library.delete(*ids, for_good=for_good)
    show(Changed(ids, "deleted", for_good), json=json)


@subcommands.command()
def restore(ids: Ids, json: Json = False) -> None:
    """Bring back games that were deleted in the last 30 days."""
    with Library() as library:
        library.restore(*ids)
    show(Changed(ids, "restored"), json=json)


def _can_ask() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def _is_library(path: Path) -> bool:
    with suppress(OSError):  # the reader of games says what is wrong with the name
        if path.is_file():
            with path.open("rb") as stream:
                return stream.read(len(LIBRARY_HEAD)) == LIBRARY_HEAD
    return False
