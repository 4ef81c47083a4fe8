"""Playing, and the saved games."""

import json

from exact2048 import records
from exact2048.api import Json, Request, Response, Route, download
from exact2048.api.game_json import entry_json, game_json
from exact2048.library import Library, View
from exact2048.library.games import FILE_NAME
from exact2048.library.imports import (
    LIBRARY_HEAD,
    Imported,
    LibraryFile,
    imported,
    state_before,
    typed_state,
)
from exact2048.library.results import Added
from exact2048.library.view import RESTORABLE_DAYS
from exact2048.records.conversion import convert
from exact2048.records.typed import typed_board
from exact2048.records.writing import format_named
from exact2048.rules import Direction
from exact2048.rules.limits import PLAYABLE_SIDES, whole_number
from exact2048.rules.notation import code_remarks, parse_size


def games(request: Request, library: Library) -> list[Json]:
    """Takes optional `limit` and `deleted`. Gives the games, the one played last first, or those that were deleted."""
    limit = whole_number(request.integer("limit"), "limit", 1, 10**9) if request.has("limit") else None
    return [entry_json(view) for view in library.games(limit, deleted=request.flag("deleted"))]


def new_game(request: Request, library: Library) -> Json:
    """Takes `size`, `seed` and `leaving`, a game to drop if it has no moves; all optional. Gives a new game."""
    view = library.new_game(parse_size(request.text("size", "4x4")), request.seed)
    return game_json(switched(request, library, view))


def practice(request: Request, library: Library) -> Json:
    """Takes `board` or else `game` and `move`, and optional `score`, `seed` and `leaving`. Gives a practice game."""
    board = "" if request.has("game") else request.text("board")
    if request.has("game"):
        game = request.integer("game")
        state = state_before(library.record(game), request.integer("move"), f"game {game}")
    else:
        state = typed_state(board, request.text("score", ""))
    view, remarks = switched(request, library, library.practise(state, request.seed)), code_remarks(board)
    return game_json(view, " ".join(remarks)) | {"remarks": remarks}


def board(request: Request, _: Library) -> Json:
    """Takes `board`, as people type it. Gives its `rows`, and `remarks` on how it was read."""
    text = request.text("board")
    return {"rows": typed_board(text).rows, "remarks": code_remarks(text)}


def resume(request: Request, library: Library) -> Json:
    """Takes optional `id` and `leaving`. Gives that game, or the one played last."""
    return game_json(switched(request, library, library.resume(request.integer("id") if request.has("id") else None)))


def view(request: Request, library: Library) -> Json:
    """Gives the game."""
    return game_json(library.view(request.integer("game")))


def delete(request: Request, library: Library) -> None:
    """Deletes the game, and gives nothing. It can be restored for 30 days, unless `for_good` is true."""
    library.delete(request.integer("game"), for_good=request.flag("for_good"))


def restore(request: Request, library: Library) -> Json:
    """Brings back a deleted game, and gives it."""
    library.restore(request.integer("game"))
    return view(request, library)


def move(request: Request, library: Library) -> Json:
    """Takes `revision`, `direction`, and `autoplay` if the program chose it. Gives the game, with its `turn`."""
    return game_json(library.move(*read_turn(request), read_direction(request), autoplay=request.flag("autoplay")))


def undo(request: Request, library: Library) -> Json:
    """Takes `revision`. Gives the game."""
    return game_json(library.undo(*read_turn(request)))


def keep_playing(request: Request, library: Library) -> Json:
    """Takes `revision`. Gives the game."""
    return game_json(library.keep_playing(*read_turn(request)))


def note_hint(request: Request, library: Library) -> Json:
    """Takes `revision`, and records that a hint fetched with `peek` is being shown. Gives the game."""
    return game_json(library.note_hint(*read_turn(request)))


def saved_record(request: Request, library: Library) -> records.Record:
    """Takes `format`. Gives the file, with the headers `Exact2048-Losses` and `Exact2048-Warnings`."""
    return library.record(request.integer("game"))


def export(request: Request, record: records.Record) -> Response:
    format = format_named(request.text("format", "exact2048"))
    name = f"game-{request.integer('game')}{records.SUFFIXES[format]}"
    made = convert(record, format, name)
    headers = {"Exact2048-Losses": json.dumps(made.losses), "Exact2048-Warnings": json.dumps(made.warnings)}
    return download(made.data, name, headers)


def read_import(request: Request) -> Imported | LibraryFile:
    """Takes a save, a replay, a board, its picture or a library, and optional `score` and `leaving`. Gives the game."""
    data, name = request.file
    if data.startswith(LIBRARY_HEAD):
        return LibraryFile(data, name)
    return imported(records.parse(data, name), name, request.text("score", "").strip())


def store_import(request: Request, library: Library, found: Imported | LibraryFile) -> Json:
    """After a library, the game is the one played last in either."""
    if isinstance(found, Imported):
        added = Added(switched(request, library, library.add(found)), found)
        return added.as_json() | game_json(added.view, " ".join([added.headline, *added.sentences]))
    merged = library.merge(*found)
    if request.has("leaving") and (merged.added or merged.updated):
        library.leave(request.integer("leaving"))
    return game_json(library.resume(), merged.headline) | merged.as_json()


def backup(_: Request, library: Library) -> Response:
    """Gives the whole library, as a file that `files/import` loads and the installed program opens."""
    return download(library.copy(), FILE_NAME)


def switched(request: Request, library: Library, view: View) -> View:
    if request.has("leaving") and request.integer("leaving") != view.id:
        library.leave(request.integer("leaving"))
    return view


def read_direction(request: Request) -> Direction:
    return Direction[request.choice("direction", [direction.word for direction in Direction]).upper()]


def read_turn(request: Request) -> tuple[int, int]:
    """The game that an action is for, and the revision that it follows."""
    return request.integer("game"), request.integer("revision")


ROUTES = [
    Route("GET", "games", library=games),
    Route("POST", "games", library=new_game),
    Route("POST", "games/resume", library=resume),
    Route("POST", "games/practice", library=practice),
    Route("POST", "games/board", library=board),
    Route("GET", "games/{game}", library=view),
    Route("DELETE", "games/{game}", library=delete),
    Route("POST", "games/{game}/restore", library=restore),
    Route("POST", "games/{game}/move", library=move),
    Route("POST", "games/{game}/undo", library=undo),
    Route("POST", "games/{game}/keep-playing", library=keep_playing),
    Route("POST", "games/{game}/note-hint", library=note_hint),
    Route("GET", "games/{game}/export", library=saved_record, analysis=export),
    Route("POST", "files/import", analysis=read_import, store=store_import, long=True),
    Route("GET", "library", library=backup),
]
PAGE = {"formats": records.SUFFIXES, "sides": PLAYABLE_SIDES, "restorable_days": RESTORABLE_DAYS}
