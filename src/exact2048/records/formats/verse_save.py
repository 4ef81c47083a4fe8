"""A save of 2048verse. Its shape is known only from a program that reads it, sltlala/2048verse-ai."""

from typing import Any

from exact2048.records.document import Position
from exact2048.records.formats.original_save import save_object, stated_score, stated_tile
from exact2048.records.jsontext import typed
from exact2048.records.refusals import within
from exact2048.rules import Board


def parse(text: str) -> Position:
    save = save_object(text)
    rows = [typed(row, list, "boardState") for row in typed(save.get("boardState"), list, "boardState")]
    with within("boardState"):
        board = Board([_tile(cell, f"row {number}") for cell in row] for number, row in enumerate(rows, 1))
    return Position(board, stated_score(save))


def _tile(cell: Any, place: str) -> int:
    value = None if cell is None else typed(cell, dict, place).get("value")
    return stated_tile(value, place) if value else 0
