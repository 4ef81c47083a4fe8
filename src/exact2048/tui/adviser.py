"""Hints, autoplay, reviews and the grades of practice, off the thread that takes keys."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from exact2048.errors import InputError

_Answer = TypeVar("_Answer")
_one_search = threading.Lock()


async def searched(search: Callable[..., _Answer], *arguments: Any) -> _Answer:
    """Answer in a daemon thread: a search may have to compile first, and quitting must not wait for that."""
    answer: Future[_Answer] = Future()

    def run() -> None:
        with _one_search:
            try:
                if answer.set_running_or_notify_cancel():
                    answer.set_result(search(*arguments))
            except Exception as error:
                answer.set_exception(InputError("no answer", str(error).rstrip("."), "You can play on without it"))

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(answer)
