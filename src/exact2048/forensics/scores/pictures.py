"""The verdict on a screenshot. It accuses only on what was seen, and says so where the score helped to read it."""

import re
from dataclasses import replace
from itertools import chain

from exact2048.errors import InputError
from exact2048.forensics.scores.claims import judge_reading
from exact2048.forensics.scores.judgement import Judgement
from exact2048.forensics.verdict import DEFAULT_ALPHA, Untested
from exact2048.pictures import PictureReading, UnreadablePicture
from exact2048.records import Position, StatedClaim
from exact2048.records.certainty import Question, Reading
from exact2048.records.claims import read_position
from exact2048.records.formats import picture
from exact2048.records.refusals import within
from exact2048.rules.notation import parse_score, parse_size

_COVERED = re.compile(r"(?:(?:[0-9]{1,2}|s)f?(?:,|$))*")
_FITTED = (
    "The score's fit to the board helped to read the picture, so the score was not tested independently. "
    "Confirm the board and the score to have it tested."
)


def judge_picture(
    data: bytes,
    name: str = "picture",
    *,
    score: str | None = None,
    size: str | None = None,
    moves: str | None = None,
    alpha: float = DEFAULT_ALPHA,
) -> Judgement:
    """Judge a screenshot, with a typed `score` in place of the one read. Any doubt raises UnreadablePicture."""
    stated = parse_score(score) if score else None, parse_size(size) if size else None
    with within(name):
        return judge_shown(picture.parse(data, *stated), moves=moves, alpha=alpha)


def judge_shown(position: Position, *, moves: str | None = None, alpha: float = DEFAULT_ALPHA) -> Judgement:
    """As `judge_picture`, for the position that was read from one."""
    reading = position.picture
    assert reading
    if reading.doubts:
        raise reading.refusal()
    try:
        judgement = judge_reading(read_position(position, moves), alpha)
    except Question as question:
        raise UnreadablePicture("", question.cause, question.remedy, _marked(reading)) from None
    return replace(_if_fitted(judgement, reading.covered), picture=reading)


def judge_covered(reading: Reading[StatedClaim], covered: str, alpha: float = DEFAULT_ALPHA) -> Judgement:
    """Judge a claim that a picture filled in. `covered` is what `PictureReading.covered` said was not seen."""
    if not _COVERED.fullmatch(covered):
        raise InputError("covered", "it is not a list of cells", "Read the picture again")
    if places := [divmod(int(n), reading.content.size[1]) for n in re.findall("[0-9]+", covered)]:
        reading = replace(reading, guesses=chain(reading.guesses, [picture.unseen_guess(places)]))
    return _if_fitted(judge_reading(reading, alpha), covered)


def _if_fitted(judgement: Judgement, covered: str) -> Judgement:
    if "f" not in covered or Untested.SCORE in judgement.untested:
        return judgement
    return replace(judgement, untested=(*judgement.untested, Untested.SCORE), reasons=(_FITTED, *judgement.reasons))


def _marked(reading: PictureReading) -> PictureReading:
    """With all that the user must confirm marked as doubtful: a score read, and cells that were not seen."""
    cells = tuple(tuple(replace(cell, doubtful=bool(cell.options)) for cell in row) for row in reading.cells)
    score = reading.score and replace(reading.score, doubtful=not reading.score.typed)
    return replace(reading, cells=cells, score=score)
