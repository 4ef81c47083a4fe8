"""What a front end asks of the player program while someone plays. This is slow work, which needs no library."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from exact2048 import players
from exact2048.library.drill import Ungraded
from exact2048.library.events import Kind
from exact2048.library.practice import StoredGrade
from exact2048.library.reviews import Mistake, Reviewed, review_key
from exact2048.progress import Progress, quiet
from exact2048.records import Record
from exact2048.rules import Board, Direction


def hint(board: Board) -> "players.Hint":
    return players.hint(board, wait=False)


def grade_move(board: Board, direction: Direction) -> "players.Mark":
    return players.Mark(board, direction, _remembered_hint(board).answers)


def grades(steps: Iterable[Ungraded]) -> list[StoredGrade]:
    return [_grade(step) for step in steps]


def reviews(games: Sequence[Record], progress: Progress = quiet) -> list[Reviewed]:
    return [to_keep(review_key(game), players.review(game, progress=progress)) for game in games]


def to_keep(key: str, review: "players.Review") -> Reviewed:
    from exact2048.players.analysis.keeping import to_bytes

    mistakes = [Mistake(mark.move, mark.board, mark.score, mark.played, mark.cost) for mark in review.mistakes]
    return Reviewed(key, to_bytes(review), mistakes)


_remembered_hint = lru_cache(maxsize=8)(hint)
"""The position after one move is the position before the next."""


def _grade(step: Ungraded) -> StoredGrade:
    event, after = step.event, _remembered_hint(step.event.state.board).estimated
    chance = (after.goal, after.top, after.written(after.top)) if after else (None, None, None)
    found = StoredGrade(event.revision, *chance)
    if step.before is None or event.direction is None:
        return found
    # A formation has a goal of its own, beside the next top tile.
    goals = [2 * max(4, step.before.tiles[0]), *(answer.goal for answer in _remembered_hint(step.before).answers)]
    slide = step.before.slide(event.direction)
    found = found._replace(made=next((goal for goal in goals if goal and slide.makes(goal)), None))
    if event.kind is Kind.AUTOPLAY:
        return found
    move = grade_move(step.before, event.direction).graded
    return found._replace(grade=move.word, tone=move.badge.tone, accuracy=move.accuracy, sentence=move.sentence)
