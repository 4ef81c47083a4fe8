"""The verdict on each game of a file. This is the part of an audit that workers do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain

from exact2048.errors import InputError
from exact2048.forensics.audits.claim_checks import against_claim, remark_on_name, unclear_parts
from exact2048.forensics.audits.paths import InputFile
from exact2048.forensics.audits.replays import audit_replay
from exact2048.forensics.audits.results import Audit, Kind, Origin
from exact2048.forensics.audits.steps import Steps, in_step
from exact2048.forensics.scores.claims import Judgement, judge_reading
from exact2048.forensics.verdict import DEFAULT_ALPHA
from exact2048.records import Document, Position, ReadOptions, StatedClaim, Table
from exact2048.records.certainty import Reading
from exact2048.records.claims import read_claim, read_position
from exact2048.rules.limits import Size

ClaimReader = Callable[[Size | None], Reading[StatedClaim]]
"""Reads a claim as one about a board of this size."""


def judge_position(position: Position, alpha: float = DEFAULT_ALPHA) -> Judgement:
    if position.picture:
        from exact2048.forensics.scores.pictures import judge_shown

        return judge_shown(position, alpha=alpha)
    claim = judge_reading(read_position(position), alpha)
    if not position.computed_score:
        return claim
    remark = "This program works out its score from the tiles, as if only 2s spawned, so that score is not judged."
    return replace(claim, reasons=(*claim.reasons, remark))


def audit_file(file: InputFile, options: ReadOptions | None, alpha: float) -> Steps[list[Audit] | None]:
    """A verdict for each of a file's games. None for a table, whose rows may be too many to judge in one go."""
    try:
        documents = file.read(options)
        if file.claimed_score is not None or file.claimed_board is not None:
            claim = partial(_typed_claim, file.claimed_board, file.claimed_score)
            return [audit_game(file.name, one_game(documents, "a claim is checked against one game"), alpha, claim)]
    except InputError as error:
        return [Audit.unreadable(Origin(file.name, layout=getattr(error, "layout", None)), error)]
    yield
    if len(documents) == 1:
        return None if _is_table(documents[0]) else [(yield from _game(file.name, documents[0], alpha))]
    return [in_step([_game(file.name, found, alpha, game=number)])[0] for number, found in enumerate(documents, 1)]


def audit_game(name: str, document: Document, alpha: float = DEFAULT_ALPHA, claim: ClaimReader | None = None) -> Audit:
    """The verdict on a replay or a position that has been read."""
    return in_step([_game(name, document, alpha, claim)])[0]


def _game(
    name: str, document: Document, alpha: float, claim: ClaimReader | None = None, game: int | None = None
) -> Steps[Audit]:
    if logged := None if claim else document.claim:
        claim = lambda size: logged  # noqa: E731
    content, origin = document.content, Origin(name, document.format or None, game=game)
    try:
        if isinstance(content, Table):
            raise document.problem or InputError("", "it is a table among games", "Give it as a file of its own")
        if isinstance(content, Position):
            result = _audit_position(origin, content, claim, alpha)
        else:
            result = yield from audit_replay(origin, content, alpha)
            yield
            result = result if game else result.adding(Kind.REMARK, remark_on_name(result, content))
            result = _checked(result, claim, partial(against_claim, result, record=content))
    except InputError as error:
        result = Audit.unreadable(origin, error)
        if isinstance(content, Position):
            result = replace(result, picture=result.picture or content.picture)
    return result.adding(Kind.REMARK, *document.remarks)


def _audit_position(origin: Origin, position: Position, claim: ClaimReader | None, alpha: float) -> Audit:
    def judged(position: Position) -> Audit:
        result = Audit.of_claim(origin, judge_position(position, alpha))
        unjudged = position.score if position.computed_score else None
        return replace(result, unjudged_score=unjudged, picture=position.picture)

    def with_claim(stated: StatedClaim) -> Audit:
        if stated.score is None or (position.score is not None and not position.computed_score):
            return against_claim(alone, stated, None)
        # The file has no score to compare, so the claimed one is judged with the file's board.
        from exact2048.records.formats.picture import with_score

        return against_claim(judged(with_score(position, stated.score)), stated, None)

    alone = judged(position)
    return _checked(alone, claim, with_claim)


def _checked(result: Audit, claim: ClaimReader | None, check: Callable[[StatedClaim], Audit]) -> Audit:
    """A claim is held against `result` only if every ordinary reading of it is."""
    if claim is None or result.board is None:
        return result
    try:
        reading = claim(result.board.size)
    except InputError:
        reading = claim(None)  # a board of another size is a mismatch, and anything else is raised again
    reading = replace(reading, guesses=chain(reading.guesses, unclear_parts(result, reading.content)))
    checked, remarks = reading.settle(
        check, lambda found: found.reasons[0] if found.mismatch or found.verdict is not result.verdict else ""
    )
    return checked.adding(Kind.READING, *remarks)


def _typed_claim(board: str | None, score: str | None, size: Size | None) -> Reading[StatedClaim]:
    try:
        return read_claim(board, score, size=size)
    except InputError as error:
        place = f"board, {error.place}" if error.place.startswith("row") else error.place
        raise InputError(f"claimed {place}", error.cause, error.remedy) from None


def _is_table(document: Document) -> bool:
    return isinstance(document.content, Table) and not document.problem


def one_game(documents: list[Document], need: str) -> Document:
    if len(documents) > 1 or _is_table(documents[0]):
        holds = f"{len(documents):,} games" if len(documents) > 1 else "a table"
        raise InputError("", f"the file holds {holds}, and {need}", "Give a file with one replay, save or screenshot")
    return documents[0]
