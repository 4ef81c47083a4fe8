"""Moved."""

from exact2048.players.tables.formations.lookup import *  # noqa: F403
