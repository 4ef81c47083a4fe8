"""Downloading the whole library."""

from exact2048.api import Request, Response, Route, download
from exact2048.library import Library


def backup(_: Request, library: Library) -> Response:
    """Gives the whole library, as a file that `files/import` loads and the installed program opens."""
    return download(library.copy(), "library.sqlite3")


ROUTES = [Route("GET", "library", library=backup)]
