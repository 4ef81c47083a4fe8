"""`exact2048 games`: list, export, import and delete saved games."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exact2048.cli.options import Json, Overwrite
from exact2048.cli.output import paragraph, say, say_json, table, warn
from exact2048.cli.replays import Format, Target, write_replay
from exact2048.errors import InputError

if TYPE_CHECKING:
    from exact2048.library import Library, View
    from exact2048.library.imports import LibraryFile
    from exact2048.records import Document

games = typer.Typer()

Ids = Annotated[list[int], typer.Argument(metavar="ID...", help="The games' numbers in the list.")]

_HEADING = "Game", "Size", "Score", "Top tile", "Moves", "State", "Played", "Not for best score"


@games.callback(invoke_without_command=True)
def _root(context: typer.Context, json: Json = False) -> None:
    """List, export, import and delete saved games."""
    if context.invoked_subcommand is None:
        list_games(json)
    elif json:  # it may stand before the subcommand as well as after it
        context.default_map = {context.invoked_subcommand: {"json": True}}


@games.command("list")
def list_games(json: Json = False) -> None:
    """List the games, the one played last first, and the best scores."""
    with _library() as library:
        views, best = library.games(), library.best_scores()
    if json:
        say_json({"library": str(library.path), "games": [view.summary() for view in views], "best": best})
        return
    if views:
        table([_HEADING, *map(_row, views)], "><>>><<<", indent="")
    else:
        say("No games are saved. Start one with `exact2048 play` or `exact2048 serve`.")
    if best:
        say("\nBest: " + ", ".join(f"{score:,} on {size}" for size, score in best.items()))


@games.command()
def export(
    game: Annotated[int, typer.Argument(metavar="ID", help="The game's number in the list.")],
    target: Target,
    to: Format = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Write a game as a replay, with its times and undos."""
    with _library() as library:
        if target != "-" and _is_part_of(library, target):
            raise InputError(target, "it is the library itself", "Choose another name")
        write_replay(lambda: library.record(game), target, to, overwrite=overwrite, json=json)


@games.command("import")
def import_game(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="A save, a replay or a screenshot, or - for standard input. Or a board, as in 2,4,0/0,8,0/0,0,2.",
        ),
    ],
    seed: Annotated[int | None, typer.Option(help="The seed of the spawns to come, 0 to 2^64-1.")] = None,
    json: Json = False,
    score: Annotated[str | None, typer.Option(metavar="N", help="The score of a board or a screenshot.")] = None,
) -> None:
    """Play on from the original's save, a replay, a screenshot or any other position."""
    from exact2048.library.imports import imported
    from exact2048.library.results import Added
    from exact2048.pictures import UnreadablePicture

    if other := _library_file(file):
        with _library() as library:
            merged = library.merge(*other)
        say_json(merged.as_json()) if json else say(merged.headline)
        return
    try:
        found = imported(_document(file), file, score)
    except UnreadablePicture as error:
        warn("\n".join(error.reading.lines()))
        if error.reading.board_doubts:
            raise
        raise InputError(error.place, error.cause, "Give the score with --score") from None
    with _library() as library:
        added = Added(library.add(found, seed), found)
    view = added.view
    if json:
        say_json(added.as_json())
        return
    grid = [f"  {line}" for line in view.board.grid().splitlines()]
    say("\n".join([f"{added.headline}:\n", *(found.picture.lines() if found.picture else grid), ""]))
    for sentence in filter(None, (*found.remarks, view.import_note)):
        paragraph(sentence)
    next_step = "The game is over." if view.over else "Play on with `exact2048 play` or `exact2048 serve`."
    paragraph(f"{next_step} It does not count for best score.")


@games.command()
def delete(
    ids: Ids,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    for_good: Annotated[bool, typer.Option("--for-good", help="Leave no way to restore them.")] = False,
    json: Json = False,
) -> None:
    """Delete games. They can be restored for 30 days, and their best scores stay."""
    ids = list(dict.fromkeys(ids))
    with _library() as library:
        if not yes and _can_ask():
            lines = [f"Game {view.id}: {view.size}, {view.progress}, {view.when}" for view in map(library.view, ids)]
            if not typer.confirm("\n".join([*lines, "Delete for good?" if for_good else "Delete?"]), err=True):
                raise typer.Exit(1)
        library.delete(*ids, for_good=for_good)
    if json:
        say_json({"deleted": ids})
    else:
        say(f"Deleted game{'s' if ids[1:] else ''} {', '.join(map(str, ids))}.")


@games.command()
def restore(ids: Ids, json: Json = False) -> None:
    """Bring back games that were deleted in the last 30 days."""
    with _library() as library:
        library.restore(*ids)
    say_json({"restored": ids}) if json else say("Restored.")


def _library() -> "Library":
    from exact2048.library import Library

    return Library()


def _library_file(file: str) -> "LibraryFile | None":
    from exact2048.library.imports import LIBRARY_HEAD, LibraryFile

    path, log = Path(file), Path(f"{file}-wal")
    with suppress(OSError):  # the reader of games says what is wrong with the name
        if path.is_file():
            with path.open("rb") as stream:
                if stream.read(len(LIBRARY_HEAD)) == LIBRARY_HEAD:
                    return LibraryFile(path.read_bytes(), file, log.read_bytes() if log.exists() else b"")
    return None


def _document(file: str) -> "Document":
    """A word that names no file may be a typed board."""
    from exact2048 import records
    from exact2048.library.imports import read_board

    if file != "-" and not os.path.lexists(file):
        try:
            return records.Document("grid", records.Position(read_board(file), text=file))
        except InputError:
            if re.fullmatch(r"[-0-9.,/\s]*[,\s][-0-9.,/\s]*", file):  # surely meant as one
                raise
    return records.read(file)


def _can_ask() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def _is_part_of(library: "Library", target: str) -> bool:
    file = os.path.realpath(library.path)
    return os.path.realpath(target) in (file, f"{file}-wal", f"{file}-shm")


def _row(view: "View") -> list[str]:
    numbers = f"{view.score:,}", str(view.board.tiles[0]), f"{view.state.moves:,}"
    since = f" after {view.earned:,} points" if view.unranked and view.earned else ""
    return [str(view.id), view.size, *numbers, view.status, view.when, ", ".join(view.unranked) + since]


def register(app: typer.Typer) -> None:
    app.add_typer(games, name="games")
