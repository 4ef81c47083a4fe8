"""A board in a text file, as a person writes it, perhaps with its score on a line of its own."""

import re

from exact2048.errors import InputError
from exact2048.records.certainty import Guess
from exact2048.records.document import Position
from exact2048.rules import Board, notation
from exact2048.rules.limits import TILES
from exact2048.text import quoted

_NAMED_SCORE = re.compile(r"(?im)^[ \t]*(?:final )?score\b[ \t]*[:=]?[ \t]*(\S.*)$")
_LAST_NUMBER = re.compile(r"(?m)^[ \t]*([0-9]{1,3}(?:[,.][0-9]{3})+|[0-9]+)\s*\Z")


def parse(text: str, *, exponents: bool = False) -> Position:
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip("\n")
    named = _NAMED_SCORE.search(text)
    found = named or _LAST_NUMBER.search(text)
    score = notation.parse_number(found[1]) if found else None
    cells = ("exponents:" if exponents else "") + (text[: found.start()] + text[found.end() :] if found else text)
    board = Board(notation.parse_rows(cells))
    rows, columns = board.size
    if min(rows, columns) < 2:
        raise InputError("board", "it is a list of tiles, without rows", "Give it to `exact2048 score`")
    question = None
    if found and not named and score in TILES:
        cause = f"the last line, {quoted(found[1])}, could be the score or one more tile"
        question = InputError("", cause, "If it is the score, write 'score:' before it")
    elif rows > columns and "\n" in cells.strip():
        cause = f"its {rows} rows could be more than one board"
        question = InputError("", cause, "Give one board, on one line, with its rows between slashes")
    return Position(board, score, text=cells, guesses=(Guess(question),) if question else ())
