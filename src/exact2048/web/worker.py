"""A process that runs the server's analysis: pickled steps come in, and their progress and results go out.

It ends as soon as its input closes, so it cannot outlive a server that was killed.
"""

import os
import pickle
import queue
import threading
from dataclasses import replace
from typing import Any, BinaryIO

from exact2048.api.requests import Request, meter
from exact2048.api.responses import refusal_of
from exact2048.api.table import Found, Route
from exact2048.errors import InputError


def main() -> None:
    # The pipes move aside, so that nothing else in this process can read from them or print into them.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(incoming, tasks), daemon=True).start()

    def send(is_result: bool, value: object) -> None:
        try:
            pickle.dump((is_result, value), outgoing)
            outgoing.flush()
        except OSError:  # the server has gone
            os._exit(0)

    def run(route: Route, request: Request, found: Found) -> None:
        request = replace(request, progress=meter(lambda *work: send(False, work)))
        try:
            send(True, route.run("analysis", request, None, found))
        except InputError as error:
            send(True, refusal_of(error))

    while True:
        run(*tasks.get())


def _receive(incoming: BinaryIO, tasks: queue.SimpleQueue[Any]) -> None:
    try:
        while True:
            tasks.put(pickle.load(incoming))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
