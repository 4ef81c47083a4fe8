from .cards import listing, opened
from .case import Case, Settings, audit_case
from .export import VerdictTable
from .games import audit_game
from .paths import InputFile, gather, sorted_out
from .positions import read_game, replay_positions
from .results import Audit
from .runs import audit_record, work_of

__all__ = [
    "Audit",
    "Case",
    "InputFile",
    "Settings",
    "VerdictTable",
    "audit_case",
    "audit_game",
    "audit_record",
    "gather",
    "listing",
    "opened",
    "read_game",
    "replay_positions",
    "sorted_out",
    "work_of",
]
