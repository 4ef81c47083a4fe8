"""GNOME 2048's save: the size, a line for each row, and a score computed from the tiles."""

import re

from exact2048.errors import InputError
from exact2048.records.certainty import Guess
from exact2048.records.document import Position
from exact2048.records.refusals import damaged
from exact2048.rules import Board
from exact2048.rules.limits import TILES, board_size
from exact2048.text import counted, quoted


def parse(text: str) -> Position:
    lines = [_numbers(line, f"line {n}") for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    (_, sides), *rest = lines
    height, width = board_size(tuple(sides))  # type: ignore[arg-type]
    if len(rest) < height:
        raise damaged(f"it has {counted(len(rest), 'row')} of the {height} that its first line states")
    for place, row in rest[:height]:
        if len(row) != width:
            raise damaged(f"it has {counted(len(row), 'cell')}, but the first line states {width}", place)
        for tile in row:
            if tile and tile not in TILES:
                raise damaged(f"{tile} is not a tile", place)
    scores = [score for _, line in rest[height:] for score in line]
    if len(scores) > 1:
        raise damaged("only a score may follow the rows", rest[height][0])
    board = Board(row for _, row in rest[:height])
    if scores:
        return Position(board, scores[0], computed_score=True)
    cause = "its first line could be the size in a save of GNOME 2048, or a row of tiles"
    question = InputError("line 1", cause, "Write the board on one line, with its rows between slashes")
    return Position(board, computed_score=True, guesses=(Guess(question, vouched=not TILES.issuperset(sides)),))


def _numbers(line: str, place: str) -> tuple[str, list[int]]:
    for word in line.split():
        if not re.fullmatch("[0-9]{1,18}", word):
            raise damaged(f"{quoted(word)} is not a number", place)
    return place, [int(word) for word in line.split()]
