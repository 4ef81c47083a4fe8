"""Moved."""

from exact2048.players.tables.solved import *  # noqa: F403
