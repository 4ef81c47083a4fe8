"""The verdict on one file or one row of a table. This is the part of an audit that workers do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.forensics import fairness
from exact2048.forensics.audits.claim_checks import against_claim, remark_on_name
from exact2048.forensics.audits.named_files import NamedFile
from exact2048.forensics.audits.paths import InputFile
from exact2048.forensics.audits.replays import PendingAudit
from exact2048.forensics.audits.results import Audit, Kind, Origin, Reason
from exact2048.forensics.scores.claims import Judgement, judge_reading
from exact2048.forensics.verdict import DEFAULT_ALPHA, Verdict
from exact2048.records import Claim, Document, Position, ReadOptions, Record, Table
from exact2048.records.certainty import Reading
from exact2048.records.claims import StatedClaim, read_claim, read_position, read_row
from exact2048.rules.limits import Size
from exact2048.text import quoted

Later = Callable[[], Audit]
"""Gives a result once the judge's batch has been flushed."""
ClaimReader = Callable[[Size | None], Reading[StatedClaim]]
"""Reads a claim as one about a board of this size."""

_GRAVEST_FIRST = (Verdict.ILLEGAL, Verdict.IMPOSSIBLE, Verdict.UNLIKELY, Verdict.UNREADABLE, Verdict.CONSISTENT)
_NO_FILE = (
    "The row's cell for a replay or a screenshot names no file here, so none was checked. "
    "Links to the web are not followed."
)


class Row(NamedTuple):
    """A row of a table, with all that is needed to judge it."""

    table: str
    format: str
    claim: Claim
    named: tuple[NamedFile | InputError, ...] = ()
    remarks: tuple[str, ...] = ()


def judge_position(position: Position, alpha: float = DEFAULT_ALPHA) -> Judgement:
    if position.picture:
        from exact2048.forensics.scores.pictures import check_picture

        check_picture(position)
    claim = judge_reading(read_position(position), alpha)
    if not position.computed_score:
        return claim
    remark = "This program works out its score from the tiles, as if only 2s spawned, so that score is not judged."
    return replace(claim, reasons=(*claim.reasons, remark))


class Judge:
    """Begins any number of verdicts, and finishes them after `flush`: short replays are tested much faster together."""

    def __init__(self, alpha: float, options: ReadOptions | None) -> None:
        self._alpha, self._options = alpha, options
        self._batcher = fairness.SpawnBatcher()

    def flush(self) -> None:
        self._batcher.flush()

    def file(self, file: InputFile) -> list[Later] | None:
        """A verdict for each of a file's games. None for a table, whose rows may be too many to judge in one go."""
        claim = None
        if file.claimed_score is not None or file.claimed_board is not None:
            claim = partial(_typed_claim, file.claimed_board, file.claimed_score)
        try:
            documents = file.read(self._options)
            if claim:
                return [self.document(file.name, _one_game(documents, "a claim is checked against one game"), claim)]
        except InputError as error:
            return [_unreadable(file.name, None, error)]
        if len(documents) > 1:
            return [self.document(file.name, found, game=number) for number, found in enumerate(documents, 1)]
        return None if _is_table(documents[0]) else [self.document(file.name, documents[0])]

    def document(
        self, name: str, document: Document, claim: ClaimReader | None = None, game: int | None = None
    ) -> Later:
        """For a replay or a position."""
        content, origin = document.content, Origin(name, document.format or None, game=game)
        try:
            if isinstance(content, Table):
                raise document.problem or InputError("", "it is a table among games", "Give it as a file of its own")
            begun = PendingAudit(content, self._batcher) if isinstance(content, Record) else content
        except InputError as error:
            return partial(Audit.unreadable, origin, error)

        def finish() -> Audit:
            try:
                if isinstance(begun, Position):
                    result = self._position(origin, begun, claim)
                else:
                    assert isinstance(content, Record)
                    result = begun.audit(origin, self._alpha)
                    result = result if game else result.adding(Kind.REMARK, remark_on_name(result, content))
                    result = _checked(result, claim, lambda stated: against_claim(result, stated, content))
            except InputError as error:
                result = Audit.unreadable(origin, error)
                if isinstance(begun, Position):
                    result = replace(result, picture=result.picture or begun.picture)
            return result.adding(Kind.REMARK, *document.remarks)

        return finish

    def row(self, row: Row) -> Later:
        stated = row.claim
        named = [self._named(row, found) for found in row.named] if not stated.problem else []

        def finish() -> Audit:
            results = [later() for later in named]
            if all(result.verdict is Verdict.UNREADABLE for result in results):
                alone = self._row_alone(row)  # a claim that is impossible in itself needs no replay
                results = [alone, *results] if not results or alone.verdict is Verdict.IMPOSSIBLE else results
            result = results[0] if len(results) == 1 else _joined(results)
            origin = result.origin._replace(
                file=row.table, row=stated.row or None, sheet=stated.sheet, notes=stated.others
            )
            return result.at(origin).adding(Kind.REMARK, *row.remarks)

        return finish

    def _position(self, origin: Origin, position: Position, claim: ClaimReader | None) -> Audit:
        def judged(position: Position) -> Audit:
            result = Audit.of_claim(origin, judge_position(position, self._alpha))
            return replace(
                result, unjudged_score=position.score if position.computed_score else None, picture=position.picture
            )

        def with_claim(stated: StatedClaim) -> Audit:
            if stated.score is None or (position.score is not None and not position.computed_score):
                return against_claim(alone, stated, None)
            # The file has no score to compare, so the claimed one is judged with the file's board.
            picture = position.picture and position.picture.corrected(score=stated.score)
            scored = replace(position, score=stated.score, computed_score=False, picture=picture)
            return against_claim(judged(scored), stated, None)

        alone = judged(position)
        return _checked(alone, claim, with_claim)

    def _row_alone(self, row: Row) -> Audit:
        stated = row.claim
        try:
            result = Audit.of_claim(
                Origin(row.table, row.format), judge_reading(read_row(stated), self._alpha, stated.start)
            )
        except InputError as error:
            return Audit.unreadable(Origin(row.table, row.format), _in_row(error, stated))
        return result.adding(Kind.UNCOMPARED, _NO_FILE) if stated.file.strip() and not row.named else result

    def _named(self, row: Row, named: NamedFile | InputError) -> Later:
        """The verdict on a file that a row names, held to the row's claim."""
        if isinstance(named, InputError):
            return _unreadable(row.table, row.format, named)
        name, stated = named.file.name, row.claim
        has_claim = any(map(str.strip, (stated.board, stated.score, stated.top_tile, stated.moves)))
        try:
            document = _one_game(named.file.read(self._options), "a row must name one game")
            later = self.document(name, document, partial(_row_claim, stated) if has_claim else None)
        except InputError as error:
            later = _unreadable(name, None, error)

        def finish() -> Audit:
            result = later()
            if result.mismatch and named.guessed:
                cause = f"the row names a file in a folder, and {quoted(name, 80)} was given without its folder"
                remedy = f"Give the whole folder, so that it is sure to be the right file. {result.reasons[0]}"
                return Audit.unreadable(Origin(row.table, row.format), InputError("", cause, remedy))
            if result.verdict is Verdict.UNREADABLE:
                opening = Reason(Kind.QUESTION, f"The row cannot be checked against {name}.")
                result = replace(result, reasoning=(opening, *result.reasoning))
            return result.at(result.origin._replace(named_file=name))

        return finish


def _checked(result: Audit, claim: ClaimReader | None, check: Callable[[StatedClaim], Audit]) -> Audit:
    """A claim is held against `result` only if every ordinary reading of it is."""
    if claim is None or result.board is None:
        return result
    try:
        reading = claim(result.board.size)
    except InputError:
        reading = claim(None)  # a board of another size is a mismatch, and anything else is raised again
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


def _row_claim(row: Claim, size: Size | None) -> Reading[StatedClaim]:
    """A row that names its file may claim a board or a top tile without a score."""
    sized = row._replace(size="{}x{}".format(*size)) if size and not row.size else row
    try:
        reading = read_row(sized if row.score.strip() else sized._replace(score="0"))
    except InputError as error:
        raise _in_row(error, row) from None
    if row.score.strip():
        return reading
    guesses = (guess.map(lambda other: other._replace(score=None)) for guess in reading.guesses)
    return replace(reading, content=reading.content._replace(score=None), guesses=guesses)


def _joined(results: list[Audit]) -> Audit:
    """One result for a row that names several files: its replay's, with the gravest of their verdicts."""
    gravest = min(results, key=lambda result: _GRAVEST_FIRST.index(result.verdict))
    main = next((result for result in results if result.fingerprint), gravest)

    def told(other: Audit) -> list[str]:
        read = f", read as {other.board}" if other.picture and other.board else ""
        heading = [f"{other.named_file}: {other.headline}{read}."] if other.named_file else []
        return [*heading, *other.highlights]

    others = [line for other in results if other is not main and other is not gravest for line in told(other)]
    kind = Kind.MISMATCH if gravest.mismatch else Kind.QUESTION if gravest.verdict is Verdict.UNREADABLE else Kind.FAULT
    return main.adding(kind, *([] if gravest is main else told(gravest)), verdict=gravest.verdict).adding(
        Kind.PASSED, *others
    )


def _in_row(error: InputError, row: Claim) -> InputError:
    """The table's row stands beside the message, and must not be mixed up with a row of the board."""
    in_board = not row.problem and error.place.startswith("row")
    place = f"board, {error.place}" if in_board else "" if error.place == f"row {row.row}" else error.place
    return InputError(place, error.cause, error.remedy)


def _is_table(document: Document) -> bool:
    return isinstance(document.content, Table) and not document.problem


def _one_game(documents: list[Document], need: str) -> Document:
    if len(documents) > 1 or _is_table(documents[0]):
        holds = f"{len(documents):,} games" if len(documents) > 1 else "a table"
        raise InputError("", f"the file holds {holds}, and {need}", "Give a file with one replay, save or screenshot")
    return documents[0]


def _unreadable(name: str, kind: str | None, error: InputError) -> Later:
    return partial(Audit.unreadable, Origin(name, kind), error)
