"""Compiling the search in a process of its own, which goes on after the command that started it has ended.

Empty files beside the compiled code say that the work has begun, and that it is done.
"""

import importlib.metadata
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from exact2048.kernels.cache import kernel_folder
from exact2048.kernels.choice import can_compile
from exact2048.players.search.searcher import LEARNED_SIZE
from exact2048.rules.limits import Size

_GIVE_UP_SECONDS = 300
"""After this long, a process that has not finished is taken to have died."""

_started: list["subprocess.Popen[bytes]"] = []
"""Python warns of a running process that nothing refers to."""


def is_ready(size: Size) -> bool:
    """Whether a hint can load the compiled search without compiling it."""
    return can_compile() and os.path.lexists(_marker("ready", size))


def note_ready(size: Size) -> None:
    with suppress(OSError):
        _marker("ready", size).touch()


def start() -> None:
    """Begin compiling, unless another process is at it or the result could not be kept."""
    if not can_compile():
        return
    begun = _marker("begun", LEARNED_SIZE)
    with suppress(OSError):
        if begun.exists() and time.time() - begun.stat().st_mtime > _GIVE_UP_SECONDS:
            begun.unlink()
        begun.parent.mkdir(parents=True, exist_ok=True)
        begun.touch(exist_ok=False)
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from exact2048.players.hints import warm_up; warm_up()"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        _started.append(process)


def _marker(state: str, size: Size) -> Path:
    versions = f"{sys.implementation.cache_tag}-numba-{importlib.metadata.version('numba')}"
    return kernel_folder() / f"{'value' if size == LEARNED_SIZE else 'search'}-{versions}.{state}"
