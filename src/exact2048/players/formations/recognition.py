"""Moved."""

from exact2048.players.tables.formations.recognition import *  # noqa: F403
