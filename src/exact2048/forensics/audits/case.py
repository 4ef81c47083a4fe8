"""All the files of one audit are a case: its questions, its findings, its pools and the games that pass."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import count, groupby
from operator import attrgetter

from exact2048.errors import InputError
from exact2048.forensics.audits.paths import InputFile
from exact2048.forensics.audits.pools import PlayerPool, Pools
from exact2048.forensics.audits.results import LABELS, Audit
from exact2048.forensics.audits.runs import audit_files
from exact2048.forensics.audits.summary import Summary, label_words
from exact2048.forensics.fairness.pooling import POOL_CAVEAT
from exact2048.forensics.verdict import DEFAULT_ALPHA, Verdict, check_alpha
from exact2048.progress import Progress, begin, quiet
from exact2048.records import ReadOptions
from exact2048.show import Badge, Block, Caveat, Heading, Note, Points, Section, Shown, Table, Text, Tip
from exact2048.show.blocks import Line, Word
from exact2048.show.numbers import known
from exact2048.text import counted

MOST_LISTED = 1000
"""How many results of each kind a case keeps. All are judged and counted."""
MOST_DETAILED = 25
"""How many of them a report or a page gives with their boards and charts."""
_MOST_UNFOLDED = 20
_MOST_NAMED = 3
_MANY_FILES = 10


@dataclass(frozen=True, slots=True)
class Settings:
    alpha: float = DEFAULT_ALPHA
    reading: ReadOptions = field(default_factory=ReadOptions)
    pool: bool = False
    """Whether to test the games together. `by` and `attempts` each imply it."""
    by: str | None = None
    """A pool for each player: "player", "folder", or the heading of the column that names them."""
    attempts: int | None = None
    """How many games each player started."""

    def __post_init__(self) -> None:
        check_alpha(self.alpha)
        if self.attempts is not None and self.attempts < 1:
            raise InputError("attempts", "it must be at least 1", "Give the number of games that the player started")


class Case(Shown):
    """Takes results as they come, and keeps the first `most_listed` of each kind, so it may be of any size."""

    def __init__(self, alpha: float = DEFAULT_ALPHA, most_listed: int | None = None) -> None:
        self.summary = Summary(alpha)
        self.pools: list[PlayerPool] = []
        self.notes: list[str] = []
        """On the files that were skipped, and on the pools."""
        self.problem: InputError | None = None
        """Why a pool was refused. The results of the single games stand."""
        self.tables: dict[tuple[str, str], Audit] = {}
        """The first result of each table, by its file and sheet."""
        self._most_listed = MOST_LISTED if most_listed is None else most_listed
        self._kept: dict[str, dict[str | int, tuple[int, Audit]]] = {label: {} for label in (*LABELS, "covered")}
        self._caveats: dict[str, None] = {}
        self._numbers = count()

    def add(self, result: Audit) -> None:
        number = next(self._numbers)
        self.summary.add(result)
        if (origin := result.origin).layout:
            self.tables.setdefault((origin.file, origin.sheet), result)
        if not self._most_listed or (result.row is None and result.place in self.summary.compared):
            return
        if result.named_file in self.summary.compared:
            for kept in self._kept.values():
                kept.pop(result.named_file, None)
        kept = self._kept["covered" if result.covered else result.labels[0]]
        if len(kept) < self._most_listed:
            kept[result.place if result.row is None and result.place not in kept else number] = number, result
            self._caveats |= dict.fromkeys(result.caveats)

    def results(self) -> dict[int, Audit]:
        """Those that were kept, questions and then findings first, each by its number in the order of the files."""
        return dict(numbered for kept in self._kept.values() for numbered in kept.values())

    def exit_status(self, *, strict: bool = False) -> int:
        untested = "untested" in self.summary.labels or any(pool.result.untested for pool in self.pools)
        pooled = (pool.result.verdict.exit_status for pool in self.pools)
        return max(self.summary.exit_status, int(strict and untested), 2 if self.problem else 0, *pooled)

    def sentences(self) -> list[str]:
        """A single result needs no count."""
        return [*(self.summary.sentences() if self.summary.verdicts.total() > 1 else ()), *self.notes]

    def unlisted_note(self) -> list[str]:
        note = f"Only the first {self._most_listed:,} results of each kind are listed. A CSV has all."
        return [note] if len(self.results()) < self.summary.verdicts.total() else []

    @property
    def only(self) -> Audit | None:
        """The result, if the case is no more than one."""
        results = [*self.results().values()]
        return results[0] if len(results) == self.summary.verdicts.total() == 1 and not self.pools else None

    def blocks(self, *, private: bool = False) -> Iterator[Block]:
        """Fit for sharing, unless they are `private`: those have a workbook's hidden rows too."""
        if (only := self.only) and (private or not only.origin.hidden):
            yield from only.blocks(private=private)
            yield from map(Note, self.notes)
            return
        yield from self.findings(private=private, detailed=MOST_DETAILED)
        yield from self._others(self._shown(private))
        yield self.plain_pools()
        yield from self.caveats()
        if not self.pools and not self.problem and sum(bool(result.tests) for result in self._shown(private)) > 1:
            yield Tip("Undo shows best in many games. Add --by player, or --pool, to test each player's together.")

    def findings(self, *, private: bool, detailed: int = 0) -> Iterator[Block]:
        """The answer, how each table was read, the questions, and whatever is flagged."""
        shown = self._shown(private)
        questions, flagged = _questions_and_findings(shown)
        readings = [Note(first.reading) for first in self.tables.values() if private or not first.origin.hidden]
        one_table = len(readings) == 1 and all(result.origin.layout and not result.named_file for result in shown)
        yield from readings if one_table else ()
        yield self.heading(private=private)
        hidden = len(self.results()) - len(shown)
        left_out = [f"Left out here, because the workbook hides them: {counted(hidden, 'row')}."] if hidden else []
        yield Text(" ".join([*self.sentences(), *self.unlisted_note(), *left_out]))
        yield from () if one_table else readings
        yield from _sections(questions, detailed)
        yield from (Section(pool.title, list(pool.body()), badge=pool.badge) for pool in self.pools if pool.stands_out)
        yield from _sections(flagged, detailed)

    def heading(self, *, private: bool = True) -> Heading:
        """How many questions there are, and who is flagged for what."""
        questions, flagged = _questions_and_findings(self._shown(private))
        named = [(pool.player or pool.title, pool.badge) for pool in self.pools if pool.stands_out]
        named += [(one.origin.player or one.place, Badge(one.verdict, one.badge.tone)) for one in flagged]
        named = list(dict.fromkeys(named))
        parts: list[tuple[Word, ...]] = [(f"{counted(len(questions), 'question')} to settle",)] if questions else []
        parts += [(f"{name}: ", badge) for name, badge in named[:_MOST_NAMED]]
        parts += [("and more",)] if len(named) > _MOST_NAMED else []
        if parts:
            return Heading(tuple(word for part in parts for word in ("; ", *part))[1:])
        total, labels = self.summary.verdicts.total(), self.summary.labels
        passed = labels.get(Verdict.CONSISTENT, 0)
        share = f"All {total:,}" if passed == total > 1 else f"{passed:,} of {total:,}"
        gaps = [
            f", {labels[gap]:,} {label_words(gap, labels[gap])}" for gap in ("uncompared", "untested") if gap in labels
        ]
        return Heading(f"{share} consistent{''.join(gaps)}")

    def plain_pools(self) -> Section:
        pools = [Section(one.title, [*one.body()], badge=one.badge) for one in self.pools if not one.stands_out]
        return Section("Pools in which no test finds anything", pools, folded=len(self.pools) > 1)

    def caveats(self) -> Iterator[Block]:
        yield from map(Caveat, [*self._caveats, *([POOL_CAVEAT] if self.pools else [])])

    def _shown(self, private: bool) -> list[Audit]:
        return [result for result in self.results().values() if private or not result.origin.hidden]

    def _others(self, shown: Sequence[Audit]) -> Iterator[Block]:
        """The passes, each on a line, and the rows that one question covers."""
        passes = [result for result in shown if result.verdict is Verdict.CONSISTENT]
        noted = [result for result in passes if result.highlights]
        points = Points([(f"{one.title}: ", one.badge, f". {' '.join(one.highlights)}") for one in noted])
        yield Section("Worth a look", [points], folded=len(noted) > _MOST_UNFOLDED)
        plain = [result for result in passes if not result.highlights]
        title = "The others" if len(plain) < len(shown) or self.pools else "The results"
        yield Section(title, [_table(plain)], folded=len(plain) > _MOST_UNFOLDED)
        covered = ", ".join(result.title for result in shown if result.covered)
        yield Section("The rows that wait for a question", [Text(covered)] if covered else [], folded=True)


def audit_case(
    files: Sequence[InputFile],
    settings: Settings,
    each: Callable[[Audit], object] = lambda result: None,
    *,
    skipped: Sequence[str] = (),
    most_listed: int | None = None,
    executor: Executor | None = None,
    shares_disk: bool = False,
    progress: Progress = quiet,
) -> Case:
    """Audit `files` together. `each` gets every result in turn."""
    case = Case(settings.alpha, most_listed)
    pooling = settings.pool or settings.by is not None or settings.attempts is not None
    pools = Pools(settings.alpha, settings.by) if pooling else None
    many = len(files) > _MANY_FILES  # a few files may be long tables, so then results are counted
    begin(progress, "Files" if many else "Results", len(files) if many else None)
    results = audit_files(files, settings.alpha, settings.reading, executor, shares_disk=shares_disk, pools=pools)
    for _, of_one_file in groupby(results, attrgetter("origin.file")):
        for number, result in enumerate(of_one_file):
            case.add(result)
            each(result)
            progress(0 if many and number else 1)
    if skipped:
        named = ", ".join(skipped[:_MOST_NAMED]) + (" and more" if len(skipped) > _MOST_NAMED else "")
        case.notes.append(f"Skipped as the output of an audit, {counted(len(skipped), 'file')}: {named}.")
    if pools:
        case.pools, notes, case.problem = pools.results(settings.attempts, files, settings.reading)
        case.notes += notes
    return case


def _questions_and_findings(results: Iterable[Audit]) -> tuple[list[Audit], list[Audit]]:
    found = [result for result in results if result.verdict is not Verdict.CONSISTENT and not result.covered]
    questions = [result for result in found if result.verdict is Verdict.UNREADABLE]
    return questions, found[len(questions) :]


def _sections(results: Iterable[Audit], detailed: int) -> Iterator[Section]:
    for number, result in enumerate(results):
        details = [*result.figures(), *result.evidence()] if number < detailed else []
        folded = Section("The evidence", details, folded=True)
        yield Section(result.title, [Points(result.highlights), folded], badge=result.badge)


def _table(results: Sequence[Audit]) -> Table:
    """Without the name of a file that holds them all, or columns that would be empty."""
    files = {result.file for result in results}

    def place(result: Audit) -> str:
        return result.place.removeprefix(f"{result.file}, ") if len(files) == 1 else result.place

    columns: dict[str, list[Line]] = {
        "Game": [", ".join(filter(None, [one.origin.player, one.named_file or place(one)])) for one in results],
        "Verdict": [result.badge for result in results],
        "Score": [known(result.score) or "" for result in results],
        "Top tile": [str(result.top_tile or "") for result in results],
        "Moves": [known(result.moves) or "" for result in results],
        "Picture read as": [str(result.board or "") if result.picture else "" for result in results],
    }
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    return Table(list(filled), list(zip(*filled.values(), strict=True)), "<<>>>")
