"""Moved."""

from exact2048.players.tables.solving import *  # noqa: F403
