"""Hints, autoplay, the grades of practice, and the drill."""

from exact2048 import players
from exact2048.api import Json, Request, Route
from exact2048.api.game_json import game_json
from exact2048.api.routes.games import opened, read_direction, read_turn
from exact2048.errors import InputError
from exact2048.library import Library, advice
from exact2048.library.drill import Ungraded
from exact2048.library.practice import StoredGrade
from exact2048.library.reviews import Reviewed
from exact2048.records import Record
from exact2048.records.typed import typed_board
from exact2048.rules import Board, Direction
from exact2048.show import html


def board_to_advise_on(request: Request, library: Library) -> Board:
    """Takes `revision`. Gives the game with a `hint`, or after autoplay's move; with `peek`, only the answer."""
    now = library.view(*read_turn(request))
    if not now.legal:
        raise InputError(f"game {now.id}", "there is no move to make", "Keep playing if it is won, or start another")
    return now.board


def hint(_: Request, board: Board) -> Json:
    found = advice.hint(board)
    return found.as_json() | {"headline": found.headline, "page": html.tree(found.blocks())}


def note_hint(request: Request, library: Library, found: Json) -> Json:
    if request.flag("peek"):
        return {"hint": found}
    return game_json(library.note_hint(*read_turn(request))) | {"hint": found}


def best_move(_: Request, board: Board) -> Direction | None:
    return players.choose(board)


def play_move(request: Request, library: Library, best: Direction) -> Json:
    if request.flag("peek"):
        return {"direction": best.word}
    return game_json(library.move(*read_turn(request), best, autoplay=True))


def judge(request: Request) -> Json:
    """Takes a `board` and the `direction` played on it. Gives the move's `grade`, and a `sentence` on it."""
    return advice.grade_move(typed_board(request.text("board")), read_direction(request)).as_json()


def ungraded(request: Request, library: Library) -> list[Ungraded]:
    """Grades a practice game's latest moves, and gives the game. Its `graded` has the `chance` and the `accuracy`."""
    return library.drill.ungraded(request.integer("game"))


def grade(_: Request, steps: list[Ungraded]) -> list[StoredGrade]:
    return advice.grades(steps)


def keep_grades(request: Request, library: Library, grades: list[StoredGrade]) -> Json:
    return game_json(library.drill.keep_grades(request.integer("game"), grades))


def unreviewed(request: Request, library: Library) -> tuple[str, list[Record]]:
    """Takes optional `game` or `review` (a key), `move` and `leaving`. Gives a game that starts at a mistake."""
    if request.has("review"):
        return request.text("review"), []
    return library.drill.unreviewed(request.optional_integer("game"))


def review(request: Request, found: tuple[str, list[Record]]) -> tuple[str, list[Reviewed]]:
    drill, games = found
    return drill, advice.reviews(games, request.progress)


def start_drill(request: Request, library: Library, found: tuple[str, list[Reviewed]]) -> Json:
    return opened(request, library, library.drill.start(*found, request.optional_integer("move")))


def next_mistake(request: Request, library: Library) -> Json:
    """Takes optional `leaving`. Gives the drill's next practice game."""
    return opened(request, library, library.drill.next(request.integer("game")))


ROUTES = [
    Route("POST", "games/{game}/hint", library=board_to_advise_on, analysis=hint, store=note_hint),
    Route("POST", "games/{game}/autoplay", library=board_to_advise_on, analysis=best_move, store=play_move),
    Route("POST", "games/judge", analysis=judge),
    Route("POST", "games/{game}/grade", library=ungraded, analysis=grade, store=keep_grades),
    Route("POST", "games/drill", library=unreviewed, analysis=review, store=start_drill, long=True),
    Route("POST", "games/{game}/next-mistake", library=next_mistake),
]
