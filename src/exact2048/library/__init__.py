"""Saved games. The terminal and the browser both play through a `Library` and show its `View`s."""

from exact2048.library.database import LibraryError
from exact2048.library.games import Library, StaleGame
from exact2048.library.rows import NoSuchGame
from exact2048.library.view import View

__all__ = ["Library", "LibraryError", "NoSuchGame", "StaleGame", "View"]
