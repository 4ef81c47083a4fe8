"""Whether a replay, a save or a screenshot shows what somebody claims for it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from exact2048.errors import InputError
from exact2048.forensics.audits.results import Audit, Kind
from exact2048.forensics.verdict import Verdict
from exact2048.records import Record, StatedClaim
from exact2048.records.certainty import Guess
from exact2048.records.stated_score import excuse
from exact2048.rules import Board
from exact2048.rules.limits import TILES
from exact2048.text import counted

_NUMBER = r"[1-9]\d{0,2}(?:[,.]\d{3}){1,3}|[1-9]\d{0,11}"
_DATE = r"(?:(?:19|20)\d\d[-_.]\d\d?[-_.]\d\d?|\d\d?[-_.]\d\d?[-_.](?:19|20)\d\d|20[12]\d[01]\d[0-3]\d)"
_TIME = r"(?:[ T_-](?:[012]\d[-_.:][0-5]\d[-_.:][0-5]\d))"
_CALLED_A_SCORE = re.compile(
    rf"score[ _=:-]?({_NUMBER})(?!\d)|(?<![\d,.])({_NUMBER})[ _-]?(?:pts|points)|\dx\d_{_DATE}_({_NUMBER})(?![-\d])",
    re.IGNORECASE,
)
"""The last form is that of the names under which 2048verse's replays are saved."""
_NO_SCORE = re.compile(
    rf"(?<!\d)(?:{_DATE}(?:{_TIME}|[T_-]\d{{6}})?|(?:19|20)[0-39]\d|1\d{{9}}(?:\d{{3}})?)(?!\d)"
    r"|(?:seed|index|id|no|#)[ _=:-]?\d+|\d+[ _-]?moves|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    re.IGNORECASE,
)
"""Dates, years, Unix times, and numbers that are called something else."""
_LONE_NUMBER = re.compile(rf"(?<![^\W_])({_NUMBER})(?![^\W_])")


def against_claim(result: Audit, claim: StatedClaim, record: Record | None) -> Audit:
    """`result`, which is impossible if it is not what is claimed. `record` is its replay, if it has one."""
    stated_board = str(claim.board) if claim.board else ",".join(map(str, claim.tiles))
    result = replace(result, claimed_score=claim.score, claimed_board=stated_board or None)
    if result.board is None or result.verdict is Verdict.ILLEGAL:
        return result
    source = "replay" if record else "picture" if result.picture else "file"
    faults, score, remark = list(_board_faults(claim, result.board, source)), result.score or 0, ""
    if claim.score not in (None, score):
        if record and excuse(replace(record, stated_score=claim.score), result.board, score):
            remark = (
                f"The claimed score is {claim.score:,}, where the original rule gives {score:,}. 2048 Open Fun Game "
                "can count that way: before version 1.16.2, for one thing, it scored half of each merge."
            )
        else:
            shows = "moves score" if record else "score is"
            faults.insert(0, f"The claimed score is {claim.score:,}, but the {source}'s {shows} {score:,}.")
    counts = None, result.moves, result.recorded_moves  # programs differ in whether they count undone moves
    if not remark and result.moves is not None and claim.moves not in counts:
        faults.append(
            f"The claim is of {counted(claim.moves or 0, 'move')}, but the {source}'s game has {result.moves:,}."
        )
    result = result.adding(Kind.MISMATCH, *faults, verdict=Verdict.IMPOSSIBLE).adding(Kind.REMARK, remark)
    return result if faults or remark else result.adding(Kind.PASSED, f"The {source} shows what is claimed.")


def unclear_parts(result: Audit, claim: StatedClaim) -> Iterator[Guess[StatedClaim]]:
    """A claim is not held to what a picture does not show clearly."""
    if picture := result.picture:
        if not picture.labelled or (picture.score and picture.score.options):
            claim = claim._replace(score=result.score, moves=None)
        if picture.unseen or not picture.enclosed:
            claim = claim._replace(tiles=(), board=None, top_tile=None, size_assumed=True)
        cause = "that part of the picture has no label, or could not be seen clearly"
        yield Guess.unless(InputError("", cause, "Compare the picture with the claim yourself"), claim)


def remark_on_name(result: Audit, record: Record) -> str:
    """Empty unless the file's name seems to hold a score, and none that it holds is the replay's."""
    if result.verdict is Verdict.ILLEGAL or result.board is None or result.score is None:
        return ""
    stem = PurePath(result.file).stem
    named = [_value(next(filter(None, groups))) for groups in _CALLED_A_SCORE.findall(stem)]
    numbers = named or list(map(_value, _LONE_NUMBER.findall(_NO_SCORE.sub(" ", stem))))
    if {result.score, record.stated_score} & set(numbers):
        return ""
    if named:
        return f"The file's name gives a score of {named[0]:,}, but its moves score {result.score:,}."
    likely = [number for number in numbers if _could_be_a_score(number, stem, result)]
    if not likely:
        return ""
    return f"The file's name has the number {likely[-1]:,}, which looks like a score. Its moves score {result.score:,}."


def _could_be_a_score(number: int, stem: str, result: Audit) -> bool:
    """Files are often numbered, or named after a tile."""
    if number in TILES or number == result.moves or number < 1000:
        return False
    if stem.isdigit() or number < 10_000:
        return number % 4 == 0 and number < 2 * (result.score or 0) < 4 * number
    return True


def _value(digits: str) -> int:
    return int(re.sub(r"\D", "", digits))


def _board_faults(claim: StatedClaim, board: Board, source: str) -> Iterator[str]:
    ends = f"the {source} {'ends on' if source == 'replay' else 'shows'}"
    if claim.board and claim.board != board:
        same = " The tiles are the same, but their cells are not." if claim.tiles == board.tiles else ""
        yield f"The claimed board is {claim.board}, but {ends} {board}.{same}"
    elif claim.tiles and claim.tiles != board.tiles:
        claimed, shown = (" ".join(map(str, tiles)) for tiles in (claim.tiles, board.tiles))
        yield f"The claimed tiles are {claimed}, but {ends} {shown}."
    elif claim.top_tile and claim.top_tile != max(board.tiles, default=0):
        yield f"The claimed top tile is {claim.top_tile}, but the {source}'s is {max(board.tiles, default=0)}."
    elif not claim.size_assumed and sorted(claim.size) != sorted(board.size):
        yield "The claim is for a {}x{} board, but the {}'s is {}x{}.".format(*claim.size, source, *board.size)
