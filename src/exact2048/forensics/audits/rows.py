"""The verdict on one row of a table, held to the replays and screenshots that it names."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.forensics.audits.games import audit_game, one_game
from exact2048.forensics.audits.named_files import NamedFile
from exact2048.forensics.audits.results import Audit, Kind, Origin, Reason
from exact2048.forensics.audits.steps import Steps
from exact2048.forensics.scores.claims import judge_reading
from exact2048.forensics.verdict import Verdict
from exact2048.records import Claim, ReadOptions, StatedClaim
from exact2048.records.certainty import Reading
from exact2048.records.claims import read_row
from exact2048.rules.limits import Size
from exact2048.text import quoted

_NO_FILE = ": it names no one file that is here. Links are not followed"


class ClaimedRow(NamedTuple):
    """A row of a table, with all that is needed to judge it."""

    table: str
    format: str
    claim: Claim
    named: tuple[NamedFile | InputError, ...] = ()
    vouched: bool = False
    """Whether other rows of its source show that its columns and its program are the usual ones."""

    @property
    def origin(self) -> Origin:
        claim, layout = self.claim, self.claim.layout
        place = self.table, self.format, layout.sheet, claim.row or None
        return Origin(*place, player=claim.player, notes=claim.others, layout=layout, hidden=claim.cells.hidden)


def judge_row(row: ClaimedRow, options: ReadOptions | None, alpha: float) -> Steps[Audit]:
    """As if the rest of its table vouched for it. `vouching` decides whether it does."""
    results = [_against_file(row, named, options, alpha) for named in row.named if not row.claim.problem]
    if all(result.verdict is Verdict.UNREADABLE for result in results):
        alone = yield from _alone(row, alpha)  # a claim that is impossible in itself needs no replay
        result = _joined([alone, *results] if not results or alone.verdict is Verdict.IMPOSSIBLE else results)
        if "replay" in row.claim.layout.places:
            why = "" if any(isinstance(named, NamedFile) for named in row.named) else _NO_FILE
            result = result.adding(Kind.UNCOMPARED, f"The row was not compared with a replay{why}.")
    else:
        result = _joined(_meant(row, results))
    return result.adding(Kind.REMARK, *row.claim.remarks) if row.claim.remarks else result


def _alone(row: ClaimedRow, alpha: float) -> Steps[Audit]:
    claim = row.claim._replace(files=()) if row.claim.files else row.claim
    try:
        reading = read_row(claim, vouched=row.vouched)
        yield
        judgement = judge_reading(reading, alpha, claim.start)
    except InputError as error:
        return Audit.unreadable(row.origin, _in_row(error, claim))
    yield
    return Audit.of_claim(row.origin, judgement)


def _against_file(row: ClaimedRow, named: NamedFile | InputError, options: ReadOptions | None, alpha: float) -> Audit:
    if isinstance(named, InputError):
        return Audit.unreadable(row.origin, named)
    name, claim = named.file.name, row.claim
    try:
        document = one_game(named.file.read(options), "a row must name one game")
        claims = claim.board or claim.score or claim.top_tile or claim.moves
        result = audit_game(name, document, alpha, partial(_claim_on, row) if claims else None)
    except InputError as error:
        result = Audit.unreadable(Origin(name), error)
    if result.mismatch and named.guessed:
        cause = f"the row names a file in a folder, and {quoted(name, 80)} was given without its folder"
        remedy = f"Give the whole folder, so that it is sure to be the right file. {result.reasons[0]}"
        return Audit.unreadable(row.origin, InputError("", cause, remedy))
    if result.verdict is Verdict.UNREADABLE:
        opening = Reason(Kind.QUESTION, f"The row cannot be checked against {name}.")
        result = replace(result, reasoning=(opening, *result.reasoning))
    return replace(result, origin=row.origin._replace(format=result.format, named_file=name))


def _claim_on(row: ClaimedRow, size: Size | None) -> Reading[StatedClaim]:
    claim = row.claim._replace(size="{}x{}".format(*size)) if size and not row.claim.size else row.claim
    try:
        return read_row(claim, vouched=row.vouched)
    except InputError as error:
        raise _in_row(error, claim) from None


def _meant(row: ClaimedRow, results: list[Audit]) -> list[Audit]:
    """Of several replays, the claim is about one that fits it. A screenshot beside a replay must fit too."""
    fitting = {bool(result.recorded_moves) for result in results if result.board and not result.mismatch}
    others = [result for result in results if result.mismatch and bool(result.recorded_moves) in fitting]
    spares = [result for result, named in zip(results, row.named, strict=True) if getattr(named, "spare", False)]
    unneeded = [spare for spare in spares if not (results[0].mismatch and spare.board and not spare.mismatch)]
    meant = [result for result in results if result not in others and result not in unneeded] or results[:1]
    remarks = [f"{other.named_file} is another game than the one claimed." for other in others if other not in spares]
    return [meant[0].adding(Kind.READING, *remarks), *meant[1:]]


def _joined(results: list[Audit]) -> Audit:
    """One result for a row that names several files: its replay's, with the gravest of their verdicts."""
    if len(results) == 1:
        return results[0]
    accusing = [result for result in results if result.verdict.exit_status == 1]
    gravest = max(accusing or results, key=lambda result: result.gravity)
    main = next((result for result in results if result.recorded_moves), gravest)
    joined = replace(main, verdict=gravest.verdict)
    for other in results:
        for kind, text in other.reasoning if other is not main else ():
            joined = joined.adding(kind, f"{other.named_file}: {text}" if other.named_file else text)
    return joined


def _in_row(error: InputError, row: Claim) -> InputError:
    """The table's row stands beside the message, and must not be mixed up with a row of the board."""
    in_board = not row.problem and error.place.startswith("row")
    place = f"board, {error.place}" if in_board else "" if error.place == f"row {row.row}" else error.place
    return InputError(place, error.cause, error.remedy)
