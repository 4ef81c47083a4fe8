"""Are these games and claims legal, possible and fair? All the files of one audit are a case."""

import io
import re
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any

from exact2048.errors import InputError
from exact2048.forensics.audits.auditing import TABLE_ENDINGS, audit_files
from exact2048.forensics.audits.export import VerdictTable
from exact2048.forensics.audits.paths import InputFile, is_litter
from exact2048.forensics.audits.relations import BY_FOLDER, PlayerPool, Pools, player_of
from exact2048.forensics.audits.results import LABELS, Audit, Summary, label_words
from exact2048.forensics.verdict import DEFAULT_ALPHA, check_alpha
from exact2048.records import ReadOptions, Table
from exact2048.text import counted

MOST_LISTED = 1000
"""How many results of each kind a page lists. All are judged and counted."""
_MOST_NAMED = 5
_MOST_COLUMNS = 50
_ROWS_LOOKED_AT = 20
_PLAYER_HEADER = re.compile(r"player|user|nick|(?<!file)(?<!file[ _])name", re.IGNORECASE)
_REPLAY_ENDINGS = ".vrs", ".rpl", ".json", ".txt"

Part = int | str | None
"""The result with this number, or the games and the pool of this player, or with None the whole case."""
Progress = Callable[[int, int], object]
"""Is told the files that are done, and the files in all."""


@dataclass(frozen=True, slots=True)
class Settings:
    alpha: float = DEFAULT_ALPHA
    reading: ReadOptions = field(default_factory=ReadOptions)
    pool: bool = False
    """Whether to test the games together. `by` and `attempts` each imply it."""
    by: str | None = None
    """A pool for each player: "folder", or the header of the column that names them."""
    attempts: int | None = None
    """How many games each player started."""

    def __post_init__(self) -> None:
        check_alpha(self.alpha)
        if self.attempts is not None and self.attempts < 1:
            raise InputError("attempts", "it must be at least 1", "Give the number of games that the player started")


@dataclass(frozen=True, slots=True)
class Case:
    """What an audit found as a whole."""

    summary: Summary
    pools: tuple[PlayerPool, ...] = ()
    notes: tuple[str, ...] = ()
    """On the files that were skipped, and on the pools."""
    problem: InputError | None = None
    """Why a pool was refused. The results of the single games stand."""

    def sentences(self) -> list[str]:
        return [*self.summary.sentences(), *self.notes]

    def exit_status(self, *, strict: bool = False) -> int:
        untested = bool(self.summary.untested) or any(pool.result.untested for pool in self.pools)
        pooled = (pool.result.verdict.exit_status for pool in self.pools)
        return max(self.summary.exit_status, int(strict and untested), 2 * bool(self.problem), *pooled)

    def as_json(self) -> dict[str, Any]:
        return {
            "total": self.summary.verdicts.total(),
            "counts": {label: self.summary.labels[label] for label in LABELS if self.summary.labels[label]},
            "sentences": self.sentences(),
            "pools": [
                {**pool.as_json(), "title": pool.title, "text": pool.as_post()}
                for pool in sorted(self.pools, key=PlayerPool.rank)
            ],
            "problem": self.problem and str(self.problem),
        }


@dataclass(frozen=True, slots=True)
class ListedCase:
    """A case with its results, findings first, each with its number in the order of the files."""

    case: Case
    results: tuple[tuple[int, Audit], ...]
    names: frozenset[str]

    def as_json(self) -> dict[str, Any]:
        summary = self.case.summary
        notes = [*summary.luck_sentences(), *self.case.notes]
        if len(self.results) < summary.verdicts.total():
            notes.append(f"Only the first {MOST_LISTED:,} results of each kind are listed. The CSV has them all.")
        columns = dict.fromkeys(name for _, result in self.results if result.named_file for name in result.notes)
        return {
            **self.case.as_json(),
            "notes": notes,
            "label_words": {label: label_words(label, total) for label, total in summary.labels.items()},
            "columns": list(columns)[:_MOST_COLUMNS],
            "results": [self._listed(number, result) for number, result in self.results],
        }

    def _listed(self, number: int, result: Audit) -> dict[str, Any]:
        source = result.named_file or (result.file if result.row is None else None)
        related = result.duplicate_of or (result.branch and result.branch.of)
        # A link carries a claimed score and board, so it could not show a false top tile or count of moves.
        linkable = source and not (result.mismatch and result.claimed_score in (None, result.score) and result.row)
        return result.as_json() | {
            "number": number,
            "place": result.place,
            "labels": result.labels,
            "gist": next(iter(result.highlights), ""),
            "caveat": result.caveat,
            "text": result.as_post(),
            "source": source,
            "has_moves": result.recorded_moves is not None,
            "link_files": [name for name in (related, source) if linkable and name in self.names],
            "claim": result.claim and result.claim.as_json(),
            "bad_move": [{**step._asdict(), "board": str(step.board)} for step in result.bad_move],
            "milestones": [{**milestone._asdict(), "time": milestone.time} for milestone in result.milestones],
        }


@dataclass(frozen=True, slots=True)
class FileAudit:
    """One file's results, findings first. A game or a position comes with the points of its charts."""

    summary: Summary
    results: tuple[Audit, ...]

    def as_json(self) -> dict[str, Any]:
        is_table = any(result.row is not None for result in self.results)
        return {
            "verdict": self.results[0].verdict,
            "untested": self.results[0].untested,
            "is_table": is_table,
            "total": self.summary.verdicts.total(),
            "summary": self.summary.sentences(),
            "audits": [
                result.as_json() | {"caveat": result.caveat} | ({} if is_table else _charts(result))
                for result in self.results
            ],
        }


def audit_case(
    files: Sequence[InputFile],
    settings: Settings,
    each: Callable[[Audit], object],
    *,
    skipped: Sequence[str] = (),
    executor: Executor | None = None,
    shares_disk: bool = False,
    file_done: Callable[[], object] = lambda: None,
) -> Case:
    """Audit `files` together. `each` gets every result in turn, and none is kept, so a case may be of any size."""
    summary = Summary(settings.alpha)
    pooling = settings.pool or settings.by is not None or settings.attempts is not None
    pools = Pools(settings.alpha, settings.by) if pooling else None
    for result in audit_files(
        files,
        alpha=settings.alpha,
        options=settings.reading,
        pools=pools,
        executor=executor,
        shares_disk=shares_disk,
        file_done=file_done,
    ):
        summary.add(result)
        each(result)
    pooled = list(pools.results(settings.attempts)) if pools else []
    judged = tuple(pool for pool in pooled if isinstance(pool, PlayerPool))
    return Case(
        summary,
        judged,
        (*_skipped_sentence(skipped), *(pools.sentences(judged) if pools else ())),
        next((error for error in pooled if isinstance(error, InputError)), None),
    )


def list_case(files: Sequence[InputFile], settings: Settings, progress: Progress) -> ListedCase:
    """Audit files that were handed over, and keep the first results of each kind."""
    kept: dict[str, list[tuple[int, Audit]]] = {label: [] for label in LABELS}
    numbers = count()

    def keep(result: Audit) -> None:
        number, same_kind = next(numbers), kept[result.labels[0]]
        if len(same_kind) < MOST_LISTED:
            same_kind.append((number, result))

    case = _audit_handed_over(files, settings, keep, progress)
    results = tuple(numbered for same_kind in kept.values() for numbered in same_kind)
    return ListedCase(case, results, frozenset(file.name for file in files))


def way_to_players(files: Sequence[InputFile], reading: ReadOptions) -> str | None:
    """What to pool by, where a case shows whose each game is: a table's column of names, or folders side by side."""
    for file in files:
        with suppress(InputError):
            table = file.read(reading)[0].content if file.name.lower().endswith(TABLE_ENDINGS) else None
            for row in islice(table, _ROWS_LOOKED_AT) if isinstance(table, Table) else ():
                if row.file and (column := next(filter(_PLAYER_HEADER.search, row.others), None)):
                    return column
    folders = {file.name.rpartition("/")[0] for file in files if file.name.lower().endswith(_REPLAY_ENDINGS)}
    return BY_FOLDER if len(folders - {""}) > 1 else None


def audit_file(data: bytes, name: str, settings: Settings | None = None, game: int | None = None) -> FileAudit:
    """Audit one file by itself, or only one of its several games."""
    listed = list_case([InputFile.of_bytes(data, name)], settings or Settings(), lambda done, total: None)
    results = [result for _, result in listed.results if game in (None, result.game)]
    if not results:
        raise InputError(name, "it has no such game", "Leave out the game's number")
    gravest_first = sorted(results, key=lambda result: LABELS.index(result.verdict))
    return FileAudit(listed.case.summary, tuple(gravest_first[:MOST_LISTED]))


def case_report(files: Sequence[InputFile], settings: Settings, only: Part, progress: Progress) -> str:
    """The HTML report of a case, or of a part of it."""
    from exact2048.reports.pages import AuditReport

    report = AuditReport(settings.alpha)
    return report.html(*_audit_part(files, settings, only, report.add, progress))


def case_table(files: Sequence[InputFile], settings: Settings, only: Part, progress: Progress) -> bytes:
    """The same as CSV, as Excel wants it."""
    table, written = VerdictTable(io.StringIO()), io.BytesIO()
    pools, _ = _audit_part(files, settings, only, table.add, progress)
    table.add_pools(pools)
    table.write(written, excel=True)
    return written.getvalue()


def _audit_part(
    files: Sequence[InputFile], settings: Settings, only: Part, each: Callable[[Audit], object], progress: Progress
) -> tuple[Sequence[PlayerPool], Sequence[str]]:
    """Give `each` the results of a part, and return its pools and notes."""
    if isinstance(only, int):
        each(_one_result(files, settings, only))
        return (), ()

    def of_player(result: Audit) -> None:
        if only is None or player_of(result, settings.by) == only:
            each(result)

    case = _audit_handed_over(files, settings, of_player, progress)
    return (case.pools, case.notes) if only is None else ([pool for pool in case.pools if pool.player == only], ())


def _audit_handed_over(
    files: Sequence[InputFile], settings: Settings, each: Callable[[Audit], object], progress: Progress
) -> Case:
    wanted, skipped = _sorted_out(files)
    done = count(1)
    return audit_case(wanted, settings, each, skipped=skipped, file_done=lambda: progress(next(done), len(wanted)))


def _one_result(files: Sequence[InputFile], settings: Settings, number: int) -> Audit:
    """A result depends on those before it, of which it may be a duplicate."""
    results = audit_files(_sorted_out(files)[0], alpha=settings.alpha, options=settings.reading)
    for result in islice(results, number, number + 1) if 0 <= number < 2**31 else ():
        return result
    raise InputError("result", "the case has none of this number", "Audit the files again")


def _sorted_out(files: Sequence[InputFile]) -> tuple[list[InputFile], list[str]]:
    """The files to audit, and the names of the audits' outputs. A folder is read as the command reads it."""
    kept = [file for file in files if "/" not in file.name or not is_litter(file.name)]
    skipped = [file.name for file in kept if "/" in file.name and file.is_own_output()]
    wanted = [file for file in kept if file.name not in skipped]
    return (wanted, skipped) if wanted else (list(files), [])


def _skipped_sentence(names: Sequence[str]) -> list[str]:
    if not names:
        return []
    named = ", ".join(names[:_MOST_NAMED]) + (" and more" if len(names) > _MOST_NAMED else "")
    return [f"Skipped as the output of an audit, {counted(len(names), 'file')}: {named}."]


def _charts(result: Audit) -> dict[str, Any]:
    return {
        "claim": result.claim and result.claim.as_json() | {"distribution": result.claim.distribution()},
        "fours_series": result.fours_series(),
        "tests": [test.as_json() | {"series": test.series()} for test in result.tests],
    }
