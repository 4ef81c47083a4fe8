"""Hints, autoplay and the judging of practice, off the thread that takes keys."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from textual.message import Message
from textual.message_pump import MessagePump

from exact2048.rules import Board, Direction

if TYPE_CHECKING:
    from exact2048.players import Hint, JudgedMove

_one_search = threading.Lock()


@dataclass(eq=False)
class Advice(Message):
    """A search to run, which is posted back with its answer."""

    search: Callable[[], Any]
    use: Callable[[Any], None]
    """What the screen does with the answer, if it still wants it."""
    answer: Any = None
    """The error, if the search failed."""
    wanted: bool = True


def ask(asker: MessagePump, advice: Advice, least_seconds: float = 0) -> None:
    """Answer in a daemon thread: a search may have to compile first, and quitting must not wait for that."""
    threading.Thread(target=_search, args=(asker, advice, time.monotonic() + least_seconds), daemon=True).start()


# The searches are imported in their thread, because loading them takes a moment.
def hint(board: Board) -> "Hint":
    from exact2048.service import analysis

    return analysis.hint(board)


def autoplay_move(board: Board) -> Direction | None:
    from exact2048.service import analysis

    return analysis.autoplay_move(board)


def judge_move(board: Board, direction: Direction) -> "JudgedMove":
    from exact2048.service import analysis

    return analysis.judge_move(board, direction)


def _search(asker: MessagePump, advice: Advice, not_before: float) -> None:
    with _one_search:
        if not advice.wanted:
            return
        try:
            advice.answer = advice.search()
        except Exception as error:  # shown to the player, whose game goes on without hints
            advice.answer = error
    time.sleep(max(0, not_before - time.monotonic()))
    if advice.wanted:
        asker.post_message(advice)
