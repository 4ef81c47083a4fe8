"""A review as bytes, so that it is made only once. It can always be made again, so no older layout is read."""

import json
import zlib
from dataclasses import replace
from typing import Any

from exact2048.players.analysis.marks import Mark
from exact2048.players.analysis.reviews import Review
from exact2048.players.answers import Answer, Unit
from exact2048.rules import Board, Direction
from exact2048.version import __version__

_MOST_BYTES = 2**28


def to_bytes(review: Review) -> bytes:
    facts = [str(review.board), review.score, review.to_come, review.caveats, review.name]
    marks = [list(map(_mark_row, marks)) for marks in (review.grades, review.last_moves)]
    return zlib.compress(json.dumps([__version__, facts, *marks], separators=(",", ":")).encode())


def from_bytes(data: bytes | None, name: str = "") -> Review | None:
    """None if the bytes are not a review by this version, whose player may weigh moves otherwise."""
    try:
        version, facts, *marks = json.loads(zlib.decompressobj().decompress(data or b"", _MOST_BYTES))
        if version != __version__:
            return None
        board, score, to_come, caveats, kept_name = facts
        grades, last_moves = (tuple(map(_mark, rows)) for rows in marks)
        found = Review(Board.parse(board), score, grades, last_moves, to_come, tuple(caveats), name=kept_name)
    except (ValueError, TypeError, zlib.error):
        return None
    return replace(found, name=name) if name else found


def _mark_row(mark: Mark) -> list[Any]:
    answers = [[one.unit, list(one.values.items()), one.depth, one.goal] for one in mark.answers]
    return [mark.board.rows, mark.played, answers, mark.move, mark.score]


def _mark(row: list[Any]) -> Mark:
    rows, played, answers, move, score = row
    weighed = tuple(
        Answer(Unit(unit), {Direction(move): value for move, value in values}, depth, goal=goal)
        for unit, values, depth, goal in answers
    )
    return Mark(Board(rows), Direction(played), weighed, move, score)
