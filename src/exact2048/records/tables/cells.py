"""What the text of one cell could be."""

import re
from decimal import Decimal
from functools import lru_cache

from exact2048.errors import InputError
from exact2048.rules import notation

_SCIENTIFIC = re.compile(r"[0-9][.,][0-9]{1,30}[eE]\+?[0-9]{1,2}")
_SIZE = re.compile(r"(?<![\w.])([1-9]|1[0-6]) ?(?:[xX×]|by) ?([1-9]|1[0-6])(?![\w.]\d|\w)")
_NOT_GIVEN = {"", "-", "--", "–", "—", "?", "??", "n/a", "#n/a", "na", "n.a.", "nan", "none", "null", "unknown"}


def given(cell: str) -> str:
    """The cell's text, or nothing where it only says that there is no value."""
    text = cell.strip()
    return "" if text.lower() in _NOT_GIVEN else text


def spelled_out(cell: str) -> str:
    """A number in scientific notation as digits, but only if it states them all: a rounded score is another claim.

    >>> spelled_out("2.016000e+04"), spelled_out("2.02E+04")
    ('20160', '2.02E+04')
    """
    text = cell.strip()
    whole = _SCIENTIFIC.fullmatch(text) and re.fullmatch(r"([0-9]+)(\.0+)?", str(Decimal(text.replace(",", "."))))
    return whole[1] if whole else text


def number_in(cell: str) -> int | None:
    if cell.isascii() and cell.isdigit() and len(cell) < 40:
        return int(cell)
    try:
        return notation.parse_number(spelled_out(cell))
    except InputError:
        return None


def size_in(text: str) -> str:
    """
    >>> size_in("Results, 5 x 5 (March)"), size_in("0x12"), size_in("1920x1080")
    ('5x5', '', '')
    """
    found = _SIZE.search(text.replace("_", " "))
    return f"{found[1]}x{found[2]}" if found else ""


@lru_cache(maxsize=2**10)
def widths(cell: str, exponents: bool = False) -> tuple[int, ...]:
    """How many of a board's cells each row of this text has. Empty if it is not tiles."""
    try:
        return tuple(map(len, notation.parse_lines(cell, exponents=exponents).rows))
    except InputError:
        return ()
