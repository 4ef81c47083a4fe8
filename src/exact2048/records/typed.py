"""Whether a word of a command names a file or is a typed board, and the position in either."""

import os
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from exact2048.errors import InputError
from exact2048.records.claims import read_row
from exact2048.records.detection import is_picture
from exact2048.records.document import Document, Position, Table
from exact2048.records.reading import read
from exact2048.records.refusals import within
from exact2048.records.source import Source
from exact2048.rules import Board
from exact2048.rules.limits import Size

_ONLY_NUMBERS = re.compile(r"[\s,.;/_-]*\d[\d\s,.;/_-]*(?<!/)")
_FILE_ENDING = re.compile(r"(?i)\.(?:png|jpe?g|webp|vrs|rpl|jsonl?|txt|csv|tsv|xlsx)\Z")


def names_a_file(word: str) -> bool:
    """Tiles are tiles even beside a folder named 2048. A file's ending counts even if the file is missing.

    >>> names_a_file("2048"), names_a_file("2,4/0,8"), names_a_file("missing.png"), names_a_file("-")
    (False, False, True, True)
    """
    if _ONLY_NUMBERS.fullmatch(word):
        return False
    return word == "-" or bool(_FILE_ENDING.search(word)) or os.path.lexists(word)


def names_a_picture(word: str) -> bool:
    """Only a plain file is looked at, since a pipe can be read only once."""
    with suppress(InputError, OSError):
        return Path(word).is_file() and is_picture(Source.at(word).head)
    return False


def position_in(word: str, size: Size | None = None) -> Position:
    """The position in the file that `word` names, or a typed board."""
    return position_of(read(word), word) if names_a_file(word) else Position(typed_board(word, size), text=word)


def typed_board(text: str, size: Size | None = None) -> Board:
    """Sixteen cells in one list are a 4x4 board. Any other single row is more likely a slip than a board."""
    board = Board.parse(text, size)
    if size is not None or 1 not in board.size:
        return board
    if max(board.size) != 16:
        remedy = "Put slashes between the rows, or give --size"
        raise InputError("board", f"it is a single line of {max(board.size)} cells", remedy)
    return Board.parse(text, 4)


def position_of(document: Document, name: str) -> Position:
    """A save, a screenshot, or the only row of a table."""
    if isinstance(content := document.content, Position):
        return content
    rows = list(islice(content, 2)) if isinstance(content, Table) else []
    with within(name):
        claim = read_row(rows[0]).content if len(rows) == 1 else None
    if not (claim and claim.board):
        raise InputError(name, "it does not hold one position", "Give a board, a save or a screenshot")
    return Position(claim.board, claim.score)
