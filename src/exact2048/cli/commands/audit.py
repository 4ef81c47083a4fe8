"""`exact2048 audit`."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

from exact2048.cli import verdicts
from exact2048.cli.audits import MOST_IN_FULL, AuditText, closing_sentences
from exact2048.cli.options import Json, Overwrite, Scheduler, check_outputs, executor_for
from exact2048.cli.output import progress, say_json, warn
from exact2048.cli.verdicts import Alpha, Report, Strict
from exact2048.errors import InputError
from exact2048.files import atomic_write
from exact2048.rules.notation import parse_count

if TYPE_CHECKING:
    from exact2048.forensics import Audit
    from exact2048.forensics.audits.paths import InputFile
    from exact2048.service.audit import Case

_WORK_FOR_JOBS = 2**23
"""About two seconds of work, as `work_of` weighs it. Less does not repay the start of worker processes."""
_BYTES_FOR_COMPILING = 500_000

_CLAIMS, _READING = "Claims and pools", "Reading files"


def _text(panel: str, metavar: str, help: str) -> object:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=panel)


def audit(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders, or - for standard input.")],
    alpha: Alpha = 0.001,
    out: Annotated[Path | None, typer.Option(metavar="OUT.csv", help="Write a row for each verdict.")] = None,
    excel: Annotated[
        bool, typer.Option("--excel", help="Start OUT.csv with the mark that Excel needs to show names such as Zoë.")
    ] = False,
    report: Report = None,
    full: Annotated[
        bool, typer.Option("--full", help=f"Show every result in full, also in tables and past {MOST_IN_FULL} files.")
    ] = False,
    strict: Strict = False,
    claim: Annotated[str | None, _text(_CLAIMS, "SCORE", "The score that is claimed for the one game given.")] = None,
    claim_board: Annotated[str | None, _text(_CLAIMS, "BOARD", "The board, or the tiles, claimed for it.")] = None,
    pool: Annotated[
        bool, typer.Option("--pool", help="Also test the replays together, as one player's.", rich_help_panel=_CLAIMS)
    ] = False,
    by: Annotated[
        str | None, _text(_CLAIMS, "folder|COLUMN", "Pool for each player: by folder, or by this column of a table.")
    ] = None,
    attempts: Annotated[
        str | None,
        _text(
            _CLAIMS, "N", "How many games each player started, abandoned ones too. A pool is unlikely only with this."
        ),
    ] = None,
    board_column: Annotated[
        str | None, _text(_READING, "COLUMN", "A table's column of boards: its header, its number or its letter.")
    ] = None,
    score_column: Annotated[str | None, _text(_READING, "COLUMN", "A table's column of scores, likewise.")] = None,
    encoding: Annotated[
        str | None, _text(_READING, "NAME", "The encoding, such as cp1251 or gbk, if names come out garbled.")
    ] = None,
    exponents: Annotated[
        bool, typer.Option("--exponents", help="Tiles are written as exponents: 11 for 2048.", rich_help_panel=_READING)
    ] = False,
    jobs: Annotated[
        int | None,
        typer.Option(
            min=1, max=1024, metavar="N", help="Worker processes. By default all cores, if there is enough work."
        ),
    ] = None,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Check replays, screenshots, saves and tables of scores: are they legal, possible and fair?

    The exit status is 0 if all are consistent, 2 if any is unreadable, and otherwise 1.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads: the other cores are for workers

    from exact2048.forensics.audits.export import VerdictTable
    from exact2048.forensics.audits.paths import gather
    from exact2048.records import ReadOptions
    from exact2048.service.audit import Settings, audit_case

    reading = ReadOptions(encoding, board_column, score_column, exponents)
    settings = Settings(alpha, reading, pool, by, None if attempts is None else parse_count(attempts, "--attempts"))
    if excel and not out:
        raise InputError("--excel", "it is about the table that --out writes", "Add --out OUT.csv")
    if jobs and scheduler:
        raise InputError("--jobs", "the cluster has its own workers", "Leave out --jobs or --scheduler")
    check_outputs([out, report], paths, overwrite)
    skipped: list[str] = []
    files = list(gather(paths, filter(None, [out, report]), skipped.append))
    if claim is not None or claim_board is not None:
        if len(files) > 1:
            remedy = "Give one file, or a table of claims with a column that names each row's replay"
            raise InputError("--claim", f"a claim is about one game, but there are {len(files):,} files", remedy)
        files = [files[0]._replace(claimed_score=claim, claimed_board=claim_board)]

    screen = _Screen(None if json else AuditText(full=full, files=len(files)), goes_on=bool(out or report))
    with ExitStack() as stack:
        sinks: list[Callable[[Audit], None]] = [screen.add]
        if out:
            spool = stack.enter_context(
                TemporaryFile("w+", encoding="ascii", dir=out.parent, prefix=".exact2048-", suffix=".tmp")
            )
            table = VerdictTable(spool)
            sinks.append(table.add)
        if report:
            from exact2048.reports.pages import AuditReport

            page = AuditReport(alpha)
            sinks.append(page.add)
        many = len(files) > MOST_IN_FULL  # a few files may be long tables, so then results are counted
        with (
            _workers(files, jobs, scheduler) as executor,
            progress("Files" if many else "Results", len(files) if many else None) as advance,
        ):

            def each(result: "Audit") -> None:
                for sink in sinks:
                    sink(result)
                advance(not many)

            case = audit_case(
                files,
                settings,
                each,
                skipped=skipped,
                executor=executor,
                shares_disk=scheduler is None,
                file_done=lambda: advance(many),
            )
        if out:
            table.add_pools(case.pools)
            with atomic_write(out, overwrite=overwrite) as stream:
                table.write(stream, excel=excel)
        if report:
            verdicts.write_page(report, page.html(case.pools, case.notes), overwrite)
    screen.close(case)
    if case.problem:
        raise case.problem
    raise typer.Exit(case.exit_status(strict=strict))


class _Screen:
    """Standard output, as `text` or else as JSON. With `goes_on`, the audit outlasts a reader such as `head`."""

    def __init__(self, text: AuditText | None, *, goes_on: bool) -> None:
        self._text, self._goes_on, self._open = text, goes_on, True

    def add(self, result: "Audit") -> None:
        self._print(lambda: self._text.add(result) if self._text else say_json(result.as_json()))

    def close(self, case: "Case") -> None:
        self._print(lambda: self._text.close(case) if self._text else _close_json(case))

    def _print(self, show: Callable[[], None]) -> None:
        try:
            if self._open:
                show()
        except BrokenPipeError:
            if not self._goes_on:
                raise
            self._open = False
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for what Python still holds to write


def _close_json(case: "Case") -> None:
    for pool in case.pools:
        say_json({"pool": pool.as_json()})
    if closing := closing_sentences(case):
        warn(" ".join(closing))


@contextmanager
def _workers(files: Sequence["InputFile"], jobs: int | None, scheduler: str | None) -> Iterator[Executor | None]:
    from exact2048.forensics.audits.auditing import expect_many_games, work_of
    from exact2048.parallel import usable_cores

    work = sum(map(work_of, files))
    if jobs is None:
        jobs = min(usable_cores(), work // (_WORK_FOR_JOBS // 2)) if work >= _WORK_FOR_JOBS else 1
    prepare = expect_many_games if sum(file.size for file in files) > _BYTES_FOR_COMPILING else None
    if scheduler is not None:
        with executor_for(scheduler) as executor:
            yield executor
    elif jobs > 1:
        from exact2048.cli.processes import processes

        with processes(jobs, prepare) as executor:
            yield executor
    else:
        if prepare:
            prepare()
        yield None


def register(app: typer.Typer) -> None:
    app.command()(audit)
