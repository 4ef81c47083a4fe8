from .errors import InputError
from .forensics import audit
from .rules import Board, Direction, Game
from .simulation import Batch, afterstates, simulate, spawn_outcomes
from .version import __version__

__all__ = [
    "Batch",
    "Board",
    "Direction",
    "Game",
    "InputError",
    "__version__",
    "afterstates",
    "audit",
    "simulate",
    "spawn_outcomes",
]
