"""When the score in a picture may be judged. The identity can raise a doubt here, but it never changes a reading."""

from exact2048.forensics.scores.claims import judge_claim
from exact2048.forensics.verdict import Verdict
from exact2048.pictures import UnreadablePicture
from exact2048.pictures.reading import TYPE_THE_BOARD, clauses
from exact2048.records import Position
from exact2048.rules import Board

_TYPE_THE_SCORE = "Type the score beside the picture, as in: exact2048 score PICTURE SCORE"


def check_picture(position: Position, name: str = "") -> None:
    """Raise UnreadablePicture if `position` was read from a picture and its score is in doubt."""
    reading = position.picture
    if reading is None or reading.score is None:
        return
    if position.score is None:
        raise UnreadablePicture(name, clauses(reading.doubts), _TYPE_THE_SCORE, reading)
    if _fits(position.board, position.score):
        return
    if reading.covered:
        cause = f"the score {position.score:,} does not fit the board, but a message covers the digits of some tiles"
        raise UnreadablePicture(name, cause, TYPE_THE_BOARD, reading)
    if reading.score.typed:
        return
    if _fits(position.board, 2 * position.score):
        cause = (
            f"the score reads {position.score:,}, which fits the board only when doubled, "
            "and some programs count half of each merge"
        )
        remedy = f"If this one does, type {2 * position.score} as the score; if not, type {position.score}"
        raise UnreadablePicture(name, cause, remedy, reading)
    if not reading.labelled:
        cause = f"the number {position.score:,} does not fit the board, and no label says that it is the score"
        raise UnreadablePicture(name, cause, _TYPE_THE_SCORE, reading)


def _fits(board: Board, score: int) -> bool:
    """By the tiles alone, so that a fault in their layout raises no doubt about the score."""
    tiles = board.tiles if min(board.tiles) <= 4 else board
    return judge_claim(tiles, score, size=board.size).verdict is Verdict.CONSISTENT
