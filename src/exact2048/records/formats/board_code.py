"""A board code: one base-32 exponent a cell, for a 4x4 board."""

from exact2048.errors import InputError
from exact2048.records.document import Position
from exact2048.rules import Board

_SIDE = 4


def parse(text: str) -> Position:
    code = text.strip().lower().removeprefix("0x")
    if len(code) != _SIDE**2:
        cause = f"a board code of length {len(code)} may be a smaller board, or a 4x4 board without its leading zeros"
        raise InputError("", cause, "Write all 16 cells, or give the code to `exact2048 score` with --size")
    return Position(Board.parse(code, _SIDE), text=code)
