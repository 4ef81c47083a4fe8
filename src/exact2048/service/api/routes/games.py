"""Playing, and the saved games."""

import json

from exact2048 import records
from exact2048.library import Library
from exact2048.library.imports import starting_state
from exact2048.records.writing import format_named
from exact2048.rules import Direction, State
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.limits import PLAYABLE_SIDES, whole_number
from exact2048.rules.notation import parse_number, parse_size
from exact2048.service.api import Json, Request, Response, Route, download


def games(request: Request, library: Library) -> list[Json]:
    limit = whole_number(request.integer("limit"), "limit", 1, 10**9) if request.has("limit") else None
    return [view.summary() for view in library.games(limit)]


def new_game(request: Request, library: Library) -> Json:
    return library.new_game(parse_size(request.text("size", "4x4")), read_seed(request)).as_json()


def resume(request: Request, library: Library) -> Json:
    return library.resume(request.integer("id") if request.has("id") else None).as_json()


def view(request: Request, library: Library) -> Json:
    return library.view(request.integer("game")).as_json()


def delete(request: Request, library: Library) -> None:
    library.delete(request.integer("game"))


def move(request: Request, library: Library) -> Json:
    game, revision = read_turn(request)
    direction = request.choice("direction", [direction.word for direction in Direction])
    return library.move(game, revision, direction).as_json()


def undo(request: Request, library: Library) -> Json:
    return library.undo(*read_turn(request)).as_json()


def keep_playing(request: Request, library: Library) -> Json:
    return library.keep_playing(*read_turn(request)).as_json()


def saved_record(request: Request, library: Library) -> records.Record:
    return library.record(request.integer("game"))


def export(request: Request, record: records.Record) -> Response:
    format = format_named(request.text("format", "exact2048"))
    data, losses = records.encode(record, format)
    name = f"game-{request.integer('game')}{records.SUFFIXES[format]}"
    return download(data, name, {"Exact2048-Losses": json.dumps(losses)})


def read_import(request: Request) -> State:
    return starting_state(*request.file)


def store_import(_: Request, library: Library, state: State) -> Json:
    return library.play_from(state).as_json()


def read_turn(request: Request) -> tuple[int, int]:
    """The game that an action is for, and the revision that it follows."""
    return request.integer("game"), request.integer("revision")


def read_seed(request: Request) -> int | None:
    text = request.text("seed", "")
    return parse_number(text, "seed") if text.strip() else None


ROUTES = [
    Route("GET", "games", library=games),
    Route("POST", "games", library=new_game),
    Route("POST", "games/resume", library=resume),
    Route("GET", "games/{game}", library=view),
    Route("DELETE", "games/{game}", library=delete),
    Route("POST", "games/{game}/move", library=move),
    Route("POST", "games/{game}/undo", library=undo),
    Route("POST", "games/{game}/keep-playing", library=keep_playing),
    Route("GET", "games/{game}/export", library=saved_record, analysis=export),
    Route("POST", "files/import", analysis=read_import, store=store_import, long=True),
]
PAGE = {"formats": records.SUFFIXES, "sides": PLAYABLE_SIDES, "winning_tile": WINNING_TILE}
