"""Hints, autoplay reviews and the grades of practice, off the thread that takes keys."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from textual.message import Message
from textual.message_pump import MessagePump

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
