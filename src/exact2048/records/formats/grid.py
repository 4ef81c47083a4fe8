"""One board in a text file: a board code, a save of GNOME 2048, or rows as a person writes them."""

import re

from exact2048.errors import InputError
from exact2048.records.certainty import Guess
from exact2048.records.document import Position
from exact2048.records.refusals import damaged
from exact2048.rules import Board, notation
from exact2048.rules.limits import TILES, board_size
from exact2048.text import counted, quoted

_NAMED_SCORE = re.compile(r"(?im)^[ \t]*(?:final )?score\b[ \t]*[:=]?[ \t]*(\S.*)$")
_LAST_NUMBER = re.compile(r"(?m)^[ \t]*([0-9]{1,3}(?:[,.][0-9]{3})+|[0-9]+)\s*\Z")


def of_code(code: str) -> Position:
    """One base-32 exponent a cell, for a 4x4 board."""
    if len(code := code.lower().removeprefix("0x")) != 16:
        cause = f"a board code of length {len(code)} may be a smaller board, or a 4x4 board without its leading zeros"
        raise InputError("", cause, "Write all 16 cells, or give the code to `exact2048 score` with --size")
    return Position(Board.parse(code, 4), text=code)


def of_gnome_save(text: str) -> Position:
    """The size, a line for each row, and a score computed from the tiles."""
    lines = [(f"line {n}", line.split()) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    for place, words in lines:
        if odd := next((word for word in words if not re.fullmatch("[0-9]{1,18}", word)), None):
            raise damaged(f"{quoted(odd)} is not a number", place)
    (_, sides), *rest = [(place, list(map(int, words))) for place, words in lines]
    height, width = board_size(tuple(sides))  # type: ignore[arg-type]
    if len(rest) < height:
        raise damaged(f"it has {counted(len(rest), 'row')} of the {height} that its first line states")
    for place, row in rest[:height]:
        if len(row) != width:
            raise damaged(f"it has {counted(len(row), 'cell')}, but the first line states {width}", place)
    board, scores = Board(row for _, row in rest[:height]), [score for _, line in rest[height:] for score in line]
    if len(scores) > 1:
        raise damaged("only a score may follow the rows", rest[height][0])
    if scores:
        return Position(board, scores[0], computed_score=True)
    cause = "its first line could be the size in a save of GNOME 2048, or a row of tiles"
    question = InputError("line 1", cause, "Write the board on one line, with its rows between slashes")
    return Position(board, computed_score=True, guesses=(Guess(question, vouched=not TILES.issuperset(sides)),))


def of_rows(text: str, *, exponents: bool = False) -> Position:
    """Perhaps with the score on a line of its own."""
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
