"""Whether the rest of a table vouches for a row that does not fit. If most rows fail, the table has one question."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import groupby, islice

from exact2048.errors import InputError
from exact2048.forensics.audits.results import Audit, Kind
from exact2048.forensics.audits.rows import ClaimedRow
from exact2048.forensics.scores.claims import judge_reading
from exact2048.forensics.verdict import Verdict
from exact2048.records import Claim
from exact2048.records.certainty import COVERED, Guess, Question, Reading
from exact2048.records.claims import read_row
from exact2048.records.tables import headings
from exact2048.records.tables.cells import LEAST_REAL_SCORE, number_in
from exact2048.rules.identity import FOUR_COST

_AHEAD = 1000
"""How many rows are judged before the first of them is decided. All earlier rows count too."""
_ENOUGH = 5
"""So many rows that fit show what a source's program is like."""
_OTHER_SPAWNS = "the score implies another share of 4s than the original's, as a program with other spawns gives"
_MODES = "mode|variant|category|rules|size"

Judged = tuple[ClaimedRow, Audit]


def vouched(judged: Iterable[Judged], judge_again: Callable[[list[ClaimedRow]], list[Audit]]) -> Iterator[Audit]:
    """The final result of each row. A file may hold several tables, each with its own header."""
    for _, rows in groupby(judged, lambda pair: (pair[0].claim.layout.sheet, pair[0].claim.layout.row)):
        table = _Table(judge_again)
        while batch := list(islice(rows, _AHEAD)):
            while len(batch) < 2 * _AHEAD and not _fits(batch[-1][1]) and (following := next(rows, None)):
                batch.append(following)
            stated = "score" in batch[0][0].claim.layout.stated
            yield from (result for _, result in batch) if stated else table.decide(batch)


class _Table:
    def __init__(self, judge_again: Callable[[list[ClaimedRow]], list[Audit]]) -> None:
        self._judge_again = judge_again
        self._fits, self._fails = Counter[Hashable](), Counter[Hashable]()
        """Of all rows under None, and of those that have a block, a shape or a source in common."""
        self._last_fit: dict[int, int] = {}
        """For each block, its last row that fits and is surely a game."""
        self._scores: tuple[int, ...] = ()
        """The lowest and the highest of those rows' scores."""
        self._summed: tuple[int, ...] = ()
        """The same, when a row last seemed to sum up."""
        self._cause: str | None = None
        """Once the table has had its question, what explains most of its failures."""

    def decide(self, batch: list[Judged]) -> Iterator[Audit]:
        causes: dict[int, str] = {}
        fitting: list[Hashable] = []
        for at, (row, result) in enumerate(batch):
            claim = row.claim
            if _fits(result):
                fitting += None, claim.block, _shape(claim), claim.player
                self._note_game(claim, result.score or 0)
            elif (cause := _cause(row, result)) is not None:
                self._fails.update((None, claim.block, claim.player, (claim.player, result.verdict)))
                causes[at] = cause
        self._fits.update(fitting)
        most_fail = self._fails[None] > max(self._fits[None], 1)
        if most_fail and causes and self._cause is None:
            yield self._question(*batch[min(causes)], Counter(causes.values()))
        for at, (row, result) in enumerate(batch):
            if at not in causes:
                yield result
            elif most_fail and self._cause in ("", causes[at]):
                yield _asking(result, COVERED, *result.reasons[:1])
            else:
                yield self._settled(row, result)

    def _note_game(self, claim: Claim, score: int) -> None:
        """A small number, a total, or a score once more below a total may be a footer that only happens to fit."""
        if claim.doubt:
            self._summed = self._scores
        if claim.board or claim.top_tile or not (claim.doubt or score < LEAST_REAL_SCORE or score in self._summed):
            self._last_fit[claim.block] = claim.row
            self._scores = min((score, *self._scores)), max((score, *self._scores))

    def _question(self, first: ClaimedRow, result: Audit, causes: Counter[str]) -> Audit:
        fails, total = self._fails[None], self._fails[None] + self._fits[None]
        ((cause, count),) = causes.most_common(1)
        self._cause = cause if 2 * count > causes.total() else ""
        likely = f"In {'all' if len(causes) == 1 else 'most'} of them {cause}"
        if not self._cause:
            example = f"In row {first.claim.row:,}: {result.reasons[0].rstrip('.')}"
            likely = f"A column may be misread, or the program may score in its own way. {example}"
        finding = f"{fails:,} of {total:,} rows do not fit, so nobody is accused. {likely}"
        origin = first.origin._replace(row=None, player="", notes=None)
        return Audit.unreadable(origin, InputError("", finding, first.claim.layout.confirming))

    def _settled(self, row: ClaimedRow, result: Audit) -> Audit:
        source = row.claim.player
        if result.verdict is Verdict.UNREADABLE and self._fits[source] >= max(_ENOUGH, 9 * (self._fails[source] - 1)):
            (result,) = self._judge_again([row._replace(vouched=True)])
        if result.verdict is Verdict.UNREADABLE:
            return result
        reading = Reading(result, self._guesses(row.claim, result))
        try:
            return reading.settle(lambda audit: audit, lambda audit: audit.reasons[0])[0]
        except Question as question:
            return _asking(result, *Audit.unreadable(result.origin, question).reasons)

    def _guesses(self, claim: Claim, result: Audit) -> Iterator[Guess[Audit]]:
        """The signs that a row is one game of the original, read rightly. A board or a replay is itself such a sign."""
        fits, fails, source, block = self._fits, self._fails, claim.player, claim.block
        shows_game = bool(claim.board or result.named_file)

        def sign(cause: str, *, holds: object) -> Guess[Audit]:
            return Guess(InputError("", cause, claim.layout.confirming), bool(holds))

        named = result.named_file or headings.fit(claim.layout.columns.get("board", ""), "board")
        alone = shows_game and named and fits[None] + fails[None] == 1
        yield sign(
            "too few other rows fit to show that the table was read rightly", holds=alone or fits[None] >= fails[None]
        )
        yield sign("the row has another shape than those that fit", holds=alone or fits[_shape(claim)])
        if not shows_game:
            within = self._last_fit.get(block, 0) > claim.row or (claim.top_tile and fits[source])
            yield sign("it ends the table, where totals and notes stand", holds=within)
            yield sign("it stands apart from the rows that fit", holds=claim.top_tile or fits[block] >= fails[block])
            large = claim.top_tile or (result.score or 0) >= LEAST_REAL_SCORE
            yield sign("so small a number may be a count or a league's points", holds=large)
        if not shows_game or result.verdict is Verdict.UNLIKELY:  # such rows fit another program's scores by chance
            alike = fails[source, result.verdict] if shows_game else fails[source]
            rare = alike < (2 * _ENOUGH if source else _ENOUGH - 1) or fits[source] >= 99 * alike
            yield sign("many rows of the same source fail, so its program may not be the original", holds=rare)
        if not shows_game and (number_in(claim.score) or 0) % FOUR_COST == 2:
            cause = "some programs give any even score, and too few rows fit to rule that out"
            yield sign(cause, holds=fits[None] > 5 * fails[None] or (claim.top_tile and fails[None] == 1))


def _fits(result: Audit) -> bool:
    """What is wrong with a replay itself does not depend on how its row was read."""
    if result.named_file:
        return result.board is not None and not result.mismatch
    return result.verdict is Verdict.CONSISTENT


def _shape(claim: Claim) -> tuple[object, ...]:
    """Whether the row is short, which cells before its score are empty, numbers or words, and any other mode."""
    layout, row = claim.layout, claim.cells
    short = bool(layout.separator) and len(row.cells) < len(layout.header)
    before = [at for at in range(layout.places.get("score", (0,))[0]) if at in layout.others]
    kinds = [(text := row.cell(at)) and text.isdigit() for at in before]
    modes = (text for name, text in claim.others.items() if not claim.size and headings.says(name, _MODES))
    return short, *kinds, *modes


def _cause(row: ClaimedRow, result: Audit) -> str | None:
    """What may explain why a row fails, as a clause. None for a row that does not fail, but cannot be read."""
    if result.verdict is not Verdict.UNREADABLE:
        return _OTHER_SPAWNS if result.verdict is Verdict.UNLIKELY and row.claim.board else ""
    try:
        judge_reading(read_row(row.claim._replace(files=())), start=row.claim.start)
    except Question as question:
        return question.guessed
    except InputError:
        return "" if re.fullmatch(r"[\d,]+\.\d*[1-9]\d*", row.claim.score) else None  # as an average has
    return None


def _asking(result: Audit, *questions: str) -> Audit:
    """A row's result without its accusation."""
    remarks = (text for kind, text in result.reasoning if kind is Kind.REMARK)
    return Audit(result.origin, Verdict.UNREADABLE, ()).adding(Kind.QUESTION, *questions).adding(Kind.REMARK, *remarks)
