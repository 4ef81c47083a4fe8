"""Questions about play: which move is best, how good was mine, and what cost me the game."""

from collections.abc import Callable

from exact2048 import players
from exact2048.players import Effort, Hint, JudgedMove, Review, review
from exact2048.players.effort import HORIZON
from exact2048.players.hints import autoplay_move
from exact2048.rules import Board, Direction

__all__ = ["autoplay_move", "hint", "judge_move", "review", "review_page"]


def hint(
    board: Board,
    *,
    effort: Effort | None = None,
    horizon: int = HORIZON,
    formation: str | None = None,
    goal: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> Hint:
    """`players.hint` for someone who is waiting: with no effort stated, it never waits for the compiler."""
    return players.hint(
        board, effort=effort, horizon=horizon, formation=formation, goal=goal, wait=False, progress=progress
    )


def judge_move(board: Board, direction: Direction) -> JudgedMove:
    """How good a move from `board` is, for practice."""
    return JudgedMove(hint(board, horizon=1), Direction(direction))


def review_page(found: Review, name: str) -> str:
    """A review as one self-contained HTML page."""
    from exact2048.reports.pages import review

    return review.review_page(found, name)
