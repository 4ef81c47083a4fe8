"""A table's rows as text, and what the text of one cell could be."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.rules import notation
from exact2048.rules.limits import Size

TOP_ROWS = 50
"""How many rows with content are searched for the header, and how many below it are looked at."""
MAX_COLUMNS = 1000
SHEET_ROWS = 2**20
"""As many as Excel allows in a sheet."""
LEAST_REAL_SCORE = 100
"""Nearly every finished game scores more. Counts, ranks and a league's points are mostly less."""

_SCIENTIFIC = re.compile(r"[0-9][.,][0-9]{1,30}[eE]\+?[0-9]{1,2}")
_SIZE = re.compile(r"(?<![\w.])([1-9]|1[0-6]) ?(?:[xX×]|by) ?([1-9]|1[0-6])(?![\w.]\d|\w)")
_NOT_GIVEN = {"", "-", "--", "–", "—", "?", "??", "n/a", "#n/a", "na", "n.a.", "nan", "none", "null", "unknown"}
_MARKDOWN = re.compile(r"(\*\*|`)([^*`]+)\1")


class Row(NamedTuple):
    number: int
    cells: list[str]
    fault: InputError | None = None
    """What is wrong with the row as a whole. With the number 0, it is what ended the table."""
    hidden: bool = False

    @classmethod
    def spoilt(cls, number: int, cells: list[str], cause: str, remedy: str = "Correct the row") -> "Row":
        return cls(number, cells, InputError(f"row {number}", cause, remedy))

    def cell(self, column: int) -> str:
        """Its text without Markdown's emphasis, or nothing where it only says that there is no value."""
        text = self.cells[column].strip() if column < len(self.cells) else ""
        text = plain[2] if text.startswith(("*", "`")) and (plain := _MARKDOWN.fullmatch(text)) else text
        return "" if text.lower() in _NOT_GIVEN else text


def spelled_out(cell: str) -> str:
    """A number in scientific notation as digits, but only if it states them all: a rounded score is another claim.

    >>> spelled_out("2.016000e+04"), spelled_out("2.02E+04")
    ('20160', '2.02E+04')
    """
    whole = _SCIENTIFIC.fullmatch(cell) and re.fullmatch(r"([0-9]+)(\.0+)?", str(Decimal(cell.replace(",", "."))))
    return whole[1] if whole else cell


def number_in(cell: str) -> int | None:
    try:
        return notation.parse_score(spelled_out(cell.strip()))
    except InputError:
        return None


def size_in(text: str) -> str:
    """The one size that a text names.

    >>> size_in("Results, 5 x 5 (March)"), size_in("0x12"), size_in("1920x1080"), size_in("3x3 and 4x4")
    ('5x5', '', '', '')
    """
    sizes = set(_SIZE.findall(text.replace("_", " ")))
    return "x".join(sizes.pop()) if len(sizes) == 1 else ""


@lru_cache(maxsize=2**10)
def tiles_in(cell: str, exponents: bool = False, size: Size | None = None) -> list[list[int]]:
    """The rows of a board's cells that this text has. Empty if it is not tiles."""
    try:
        return notation.parse_lines(cell, size, exponents=exponents).rows
    except InputError:
        return []


def count_tiles(cell: str, exponents: bool = False) -> int:
    return sum(map(len, tiles_in(cell, exponents)))


def is_whole(cell: str, exponents: bool = False) -> bool:
    """Whether the text has rows of its own, so that no neighbour can be part of it."""
    rows = tiles_in(cell, exponents)
    return len(rows) > 1 and len(set(map(len, rows))) == 1 and len(rows[0]) > 1
