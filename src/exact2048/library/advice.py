"""What a front end asks of the player program while someone plays. This is slow work, which needs no library."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from exact2048.library.drill import Ungraded
from exact2048.library.events import Kind
from exact2048.library.practice import StoredGrade
from exact2048.library.reviews import Mistake, Reviewed, review_key
from exact2048.progress import Progress, begin, quiet
from exact2048.records import Record
from exact2048.rules import Board, Direction
from exact2048.show import Block, Heading, Note, Table

if TYPE_CHECKING:
    from exact2048 import players


def hint(board: Board) -> "players.Hint":
    from exact2048 import players

    return players.hint(board, wait=False)


def autoplay_move(board: Board) -> Direction | None:
    from exact2048.players.hints import autoplay_move

    return autoplay_move(board)


def grade_move(board: Board, direction: Direction) -> "players.JudgedMove":
    from exact2048 import players

    return players.JudgedMove(_remembered_hint(board), direction)


def grades(steps: Iterable[Ungraded]) -> list[StoredGrade]:
    return [_grade(step) for step in steps]


def reviews(games: Sequence[Record], progress: Progress = quiet) -> list[Reviewed]:
    begin(progress, "Moves reviewed", sum(len(game.standing().directions) for game in games))
    return [_reviewed(game, progress) for game in games]


def _reviewed(game: Record, progress: Progress) -> Reviewed:
    from exact2048 import players

    found = players.review(game, progress=progress)  # type: ignore[arg-type]
    return Reviewed(review_key(game), b"", [Mistake(m.move, m.board, 0, m.played, m.cost) for m in found.marks])


_remembered_hint = lru_cache(maxsize=8)(hint)
"""The position after one move is the position before the next."""


def _grade(step: Ungraded) -> StoredGrade:
    event, after = step.event, _remembered_hint(step.event.state.board)
    chance = max(after.chances.values()) if after.chances else None
    found = StoredGrade(event.revision, after.goal, chance, None if chance is None else f"{chance:.1%}")
    if step.before is None or event.direction is None:
        return found
    before = _remembered_hint(step.before)
    goal = before.goal or 2 * step.before.tiles[0]
    found = found._replace(made=goal if step.before.slide(event.direction).makes(goal) else None)
    if event.kind is Kind.AUTOPLAY:
        return found
    move = grade_move(step.before, event.direction)
    return found._replace(grade=move.grade, tone="good" if move.good else "bad", accuracy=None, sentence=move.sentence)


def hint_blocks(found: "players.Hint") -> list[Block]:
    headings, *rows = found.table
    return [Heading(found.headline), Table(headings, rows), Note(" ".join(found.sentences))]
