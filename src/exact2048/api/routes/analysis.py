"""Hints, autoplay and reviews."""

from typing import TYPE_CHECKING

from exact2048.api import Json, Request, Response, Route, download
from exact2048.api.routes.audit import read_record
from exact2048.api.routes.games import read_turn
from exact2048.errors import InputError
from exact2048.library import Library
from exact2048.rules import Board, Direction

if TYPE_CHECKING:
    from exact2048.players import Review


def board_to_search(request: Request, library: Library) -> Board:
    """Takes a revision, and gives the game with a hint or after the search's move; with `peek`, only the answer."""
    now = library.view(*read_turn(request))
    if not now.legal:
        raise InputError(f"game {now.id}", "there is no move to make", "Keep playing if it is won, or start another")
    return now.board


def hint(_: Request, board: Board) -> Json:
    from exact2048.service import analysis

    return analysis.hint(board).as_json()


def note_hint(request: Request, library: Library, found: Json) -> Json:
    if request.flag("peek"):
        return {"hint": found}
    return library.note_hint(*read_turn(request)).as_json() | {"hint": found}


def best_move(_: Request, board: Board) -> Direction | None:
    from exact2048.service import analysis

    return analysis.autoplay_move(board)


def play_move(request: Request, library: Library, best: Direction) -> Json:
    if request.flag("peek"):
        return {"direction": best.word}
    return library.move(*read_turn(request), best, autoplay=True).as_json()


def review(request: Request) -> Json:
    """Takes a replay, and gives what `exact2048 review --json` does."""
    return _reviewed(request).as_json()


def review_report(request: Request) -> Response:
    """Takes a replay, and gives its review as an HTML page."""
    from exact2048.service import analysis

    return download(analysis.review_page(_reviewed(request), request.file.name).encode(), "review.html")


def _reviewed(request: Request) -> "Review":
    from exact2048.service import analysis

    record = read_record(request)
    done, total = 0, len(record.standing().directions)

    def advance(moves: int) -> None:
        nonlocal done
        request.progress(done := done + moves, total)

    return analysis.review(record, progress=advance)


ROUTES = [
    Route("POST", "games/{game}/hint", library=board_to_search, analysis=hint, store=note_hint),
    Route("POST", "games/{game}/autoplay", library=board_to_search, analysis=best_move, store=play_move),
    Route("POST", "files/review", analysis=review, long=True),
    Route("POST", "files/review-report", analysis=review_report, long=True),
]
