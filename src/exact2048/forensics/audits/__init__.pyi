from .cards import listing, opened
from .case import Case, Settings, audit_case
from .export import VerdictTable
from .paths import InputFile, gather, sorted_out, walk
from .positions import read_game, replay_positions
from .results import Audit
from .runs import audit, audit_bytes, audit_document, audit_record, audit_records, expect_many_games, work_of
from .summary import Summary

__all__ = [
    "Audit",
    "Case",
    "InputFile",
    "Settings",
    "Summary",
    "VerdictTable",
    "audit",
    "audit_bytes",
    "audit_case",
    "audit_document",
    "audit_record",
    "audit_records",
    "expect_many_games",
    "gather",
    "listing",
    "opened",
    "read_game",
    "replay_positions",
    "sorted_out",
    "walk",
    "work_of",
]
