"""Moved."""

from exact2048.players.tables.formations.storage import *  # noqa: F403
