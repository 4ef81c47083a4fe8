"""Downloading the whole library."""

import sqlite3
from contextlib import closing

from exact2048.api import Request, Response, Route, download
from exact2048.library import Library


def backup(_: Request, library: Library) -> Response:
    """Gives the whole library, as a file that the installed program opens."""
    # SQLite makes the copy, because the file alone can lack the latest moves, which are in its log.
    with closing(sqlite3.connect(library.path)) as connection:
        return download(connection.serialize(), "library.sqlite3")


ROUTES = [Route("GET", "library", library=backup)]
