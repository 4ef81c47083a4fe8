"""The web app's routes, with no web framework: the server and the browser's workers both answer from this table.

Each module of `routes` lists one topic's `ROUTES`. Those modules import NumPy, and whatever needs it, only inside
their functions, so that a game can start before NumPy has loaded.
"""

from exact2048.api.requests import File, Refusal, Request
from exact2048.api.responses import Json, Response, download
from exact2048.api.table import Route

__all__ = ["File", "Json", "Refusal", "Request", "Response", "Route", "download"]
