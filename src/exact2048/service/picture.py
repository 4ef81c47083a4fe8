"""What does this picture show?"""

from dataclasses import replace

from exact2048.errors import InputError
from exact2048.forensics.scores.pictures import check_picture
from exact2048.pictures import PictureReading, UnreadablePicture
from exact2048.pictures.reading import TYPE_THE_BOARD
from exact2048.records import Position
from exact2048.records.formats import picture
from exact2048.records.refusals import within
from exact2048.rules import Board
from exact2048.rules.notation import parse_number

_PAGE_REMEDIES = {False: TYPE_THE_BOARD, True: "Correct what is marked, or confirm it"}


def read_picture(data: bytes, name: str = "picture", *, board: str | None = None, score: str | None = None) -> Position:
    """The board and score of a picture, ready to judge, with what the user typed in place of what was read.

    Any doubt raises UnreadablePicture, which holds what was read.
    """
    typed_board = Board.parse(board) if board else None
    typed_score = parse_number(score, "score") if score else None
    position = picture.position(_reading(data, name).corrected(typed_board, typed_score), name)
    check_picture(position, name)
    return position


def describe_picture(data: bytes, name: str = "picture") -> dict[str, object]:
    """What was read, as JSON, with `problem` saying why it gets no verdict as it stands; that is None if it does."""
    problem: InputError | None = None
    try:
        reading = read_picture(data, name).picture
    except UnreadablePicture as error:
        reading, problem = error.reading, error
        if not reading.doubts:  # the score was read clearly, but must be confirmed
            cells = tuple(tuple(replace(cell, doubtful=cell.covered) for cell in row) for row in reading.cells)
            reading = replace(reading, cells=cells, score=reading.score and replace(reading.score, doubtful=True))
    assert reading
    return {**reading.as_json(), "problem": problem and _sentences(problem.cause, _PAGE_REMEDIES[bool(reading.cells)])}


def unreadable_json(error: UnreadablePicture) -> dict[str, object]:
    """What `--json` prints in place of a verdict."""
    blank = dict.fromkeys(["board", "score", "fours", "moves", "p_value"])
    reason = _sentences(error.cause, error.remedy)
    return {
        "verdict": "unreadable",
        "format": "picture",
        **blank,
        "reasons": [reason],
        "picture": error.reading.as_json(),
    }


def _reading(data: bytes, name: str) -> PictureReading:
    with within(name):
        return picture.read(data)


def _sentences(cause: str, remedy: str) -> str:
    return f"{cause[:1].upper()}{cause[1:]}. {remedy}."
