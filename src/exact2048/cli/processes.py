"""Worker processes on this machine, for `audit --jobs`."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from exact2048.errors import InputError

_MOST_ON_WINDOWS = 61


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    # A forked worker need not import everything again, but that is safe only on Linux, and without other threads.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    most = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
    executor = ProcessPoolExecutor(most, multiprocessing.get_context(method), _start_worker)
    try:
        yield executor
    except BrokenProcessPool:
        cause = "a worker process ended early, perhaps for lack of memory"
        raise InputError("--jobs", cause, "Try again with fewer, or with --jobs 1") from None
    except BaseException:
        for worker in multiprocessing.active_children():  # else Ctrl-C would wait for the chunks that have begun
            worker.terminate()
        raise
    finally:
        executor.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command, which then ends its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
