"""The files that players keep: reading them, whatever their name, and writing replays."""

from exact2048.records.conversion import SUFFIXES, encode, format_for
from exact2048.records.document import (
    ROLES,
    Claim,
    Document,
    Encoded,
    Layout,
    Position,
    ReadOptions,
    StatedClaim,
    Table,
)
from exact2048.records.reading import parse, parse_all, read, read_all, read_record
from exact2048.records.record import UNKNOWN_TIME, Checkpoint, Record, Undo
from exact2048.records.tables.writer import CsvWriter

__all__ = [
    "ROLES",
    "SUFFIXES",
    "UNKNOWN_TIME",
    "Checkpoint",
    "Claim",
    "CsvWriter",
    "Document",
    "Encoded",
    "Layout",
    "Position",
    "ReadOptions",
    "Record",
    "StatedClaim",
    "Table",
    "Undo",
    "encode",
    "format_for",
    "parse",
    "parse_all",
    "read",
    "read_all",
    "read_record",
]
