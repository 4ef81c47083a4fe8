"""Moved."""

from exact2048.players.tables.formations.shapes import *  # noqa: F403
