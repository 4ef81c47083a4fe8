"""Playing, and the saved games. docs/server.md says what each route takes and gives."""

import json
from collections.abc import Callable
from functools import partial

from exact2048 import records
from exact2048.api import Json, Request, Response, Route, download
from exact2048.api.game_json import entry_json, game_json
from exact2048.library import Library, View
from exact2048.library.games import FILE_NAME
from exact2048.library.imports import LIBRARY_HEAD, Imported, imported, state_before, typed_state
from exact2048.library.results import Added
from exact2048.library.view import RESTORABLE_DAYS
from exact2048.records.conversion import convert, format_named
from exact2048.records.typed import typed_board
from exact2048.rules import Direction
from exact2048.rules.limits import PLAYABLE_SIDES, whole_number
from exact2048.rules.notation import code_remarks, parse_size


def games(request: Request, library: Library) -> list[Json]:
    limit = whole_number(request.integer("limit"), "limit", 1, 10**9) if request.has("limit") else None
    return [entry_json(view) for view in library.games(limit, deleted=request.flag("deleted"))]


def new_game(request: Request, library: Library) -> Json:
    return opened(request, library, library.new_game(parse_size(request.text("size", "4x4")), request.seed))


def practice(request: Request, library: Library) -> Json:
    """Starts from a typed `board`, or else from before a `move` of a saved `game`."""
    if (game := request.optional_integer("game")) is None:
        text = request.text("board")
        state, remarks = typed_state(text, request.text("score", "")), code_remarks(text)
    else:
        state, remarks = state_before(library.record(game), request.integer("move"), f"game {game}"), ()
    return opened(request, library, library.practise(state, request.seed), *remarks) | {"remarks": remarks}


def board(request: Request, _: Library) -> Json:
    """Reads a board as people type it, for the editor."""
    text = request.text("board")
    return {"rows": typed_board(text).rows, "remarks": code_remarks(text)}


def resume(request: Request, library: Library) -> Json:
    return opened(request, library, library.resume(request.optional_integer("id")))


def view(request: Request, library: Library) -> Json:
    return game_json(library.view(request.integer("game")))


def delete(request: Request, library: Library) -> None:
    library.delete(request.integer("game"), for_good=request.flag("for_good"))


def restore(request: Request, library: Library) -> Json:
    library.restore(request.integer("game"))
    return view(request, library)


def move(request: Request, library: Library) -> Json:
    return game_json(library.move(*read_turn(request), read_direction(request), autoplay=request.flag("autoplay")))


def act(action: Callable[[Library, int, int], View], request: Request, library: Library) -> Json:
    """Any action that needs only the game and its revision."""
    return game_json(action(library, *read_turn(request)))


def saved_record(request: Request, library: Library) -> records.Record:
    return library.record(request.integer("game"))


def export(request: Request, record: records.Record) -> Response:
    format = format_named(request.text("format", "exact2048"))
    name = f"game-{request.integer('game')}{records.SUFFIXES[format]}"
    made = convert(record, format, name)
    headers = {"Exact2048-Losses": json.dumps(made.losses), "Exact2048-Warnings": json.dumps(made.warnings)}
    return download(made.data, name, headers)


def read_import(request: Request) -> Imported | None:
    """None for a library, which needs no analysis."""
    data, name = request.file
    if data.startswith(LIBRARY_HEAD):
        return None
    return imported(records.parse(data, name), name, request.text("score", "").strip())


def store_import(request: Request, library: Library, found: Imported | None) -> Json:
    """After a library, the game is the one played last in either."""
    if found:
        added = Added(library.add(found), found)
        return added.as_json() | opened(request, library, added.view, added.headline, *added.sentences)
    merged = library.merge(*request.file)
    if request.has("leaving") and (merged.added or merged.updated):
        library.leave(request.integer("leaving"))
    return game_json(library.resume(), merged.headline) | merged.as_json()


def backup(_: Request, library: Library) -> Response:
    return download(library.copy(), FILE_NAME)


def opened(request: Request, library: Library, view: View, *news: str) -> Json:
    """A game that takes the place of the one that the page is `leaving`, which is dropped if it holds nothing."""
    if request.optional_integer("leaving") not in (None, view.id):
        library.leave(request.integer("leaving"))
    return game_json(view, " ".join(news))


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
    Route("POST", "games/{game}/undo", library=partial(act, Library.undo)),
    Route("POST", "games/{game}/keep-playing", library=partial(act, Library.keep_playing)),
    Route("POST", "games/{game}/note-hint", library=partial(act, Library.note_hint)),
    Route("GET", "games/{game}/export", library=saved_record, analysis=export),
    Route("POST", "files/import", analysis=read_import, store=store_import, long=True),
    Route("GET", "library", library=backup),
]
PAGE = {"formats": records.SUFFIXES, "sides": PLAYABLE_SIDES, "restorable_days": RESTORABLE_DAYS}
