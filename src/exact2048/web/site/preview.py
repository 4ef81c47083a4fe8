"""A plain file server on loopback, which knows nothing of exact2048."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from exact2048.errors import InputError
from exact2048.web.page import correct_media_types


class QuietHandler(SimpleHTTPRequestHandler):
    def handle(self) -> None:
        with suppress(ConnectionError):  # a page that was closed in the middle of a download
            super().handle()

    def log_message(self, *_: Any, **__: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # a browser asks for many files at once


def file_server(folder: Path, port: int, handler: type[QuietHandler] = QuietHandler) -> ThreadingHTTPServer:
    if not folder.is_dir():
        raise InputError(str(folder), "there is no such folder", "Build the site first")
    correct_media_types()
    try:
        return _Server(("127.0.0.1", port), partial(handler, directory=str(folder)))
    except (OSError, OverflowError) as error:
        raise InputError(f"port {port}", f"it cannot be used ({error})", "Choose another with --port") from None
