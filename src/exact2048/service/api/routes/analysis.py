"""Hints, autoplay and reviews."""

from exact2048.errors import InputError
from exact2048.library import Library
from exact2048.rules import Board, Direction
from exact2048.service.api import Json, Request, Route
from exact2048.service.api.routes.audit import read_record
from exact2048.service.api.routes.games import read_turn


def board_to_search(request: Request, library: Library) -> Board:
    now = library.view(*read_turn(request))
    if not now.legal:
        raise InputError(f"game {now.id}", "there is no move to make", "Keep playing if it is won, or start another")
    return now.board


def hint(_: Request, board: Board) -> Json:
    from exact2048 import players

    return players.hint(board).as_json()


def note_hint(request: Request, library: Library, found: Json) -> Json:
    return library.note_hint(*read_turn(request)).as_json() | {"hint": found}


def best_move(_: Request, board: Board) -> Direction | None:
    from exact2048.players.hints import autoplay_hint

    return autoplay_hint(board).best


def play_move(request: Request, library: Library, best: Direction) -> Json:
    return library.move(*read_turn(request), best, autoplay=True).as_json()


def review(request: Request) -> Json:
    from exact2048 import players

    return players.review(read_record(request)).as_json()


ROUTES = [
    Route("POST", "games/{game}/hint", library=board_to_search, analysis=hint, store=note_hint),
    Route("POST", "games/{game}/autoplay", library=board_to_search, analysis=best_move, store=play_move),
    Route("POST", "files/review", analysis=review, long=True),
]
