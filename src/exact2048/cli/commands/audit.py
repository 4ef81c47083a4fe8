"""`exact2048 audit`."""

import gc
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, nullcontext, redirect_stdout, suppress
from html import escape
from json import JSONEncoder
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Annotated

import typer

from exact2048.cli.options import Alpha, Json, Overwrite, Report, Scheduler, Strict, check_outputs, executor_for
from exact2048.cli.output import progress, say_json, show, warn
from exact2048.errors import InputError
from exact2048.files import atomic_write
from exact2048.forensics import audits
from exact2048.rules.notation import parse_count

_WORK_OF_A_JOB = 2**22
"""About a second of work, as `work_of` weighs it. Less does not repay the start of a worker process."""

_as_line = JSONEncoder(allow_nan=False, check_circular=False).encode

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
    full: Annotated[bool, typer.Option("--full", help="Show every result in full, and how to check a pool.")] = False,
    strict: Strict = False,
    claim: Annotated[str | None, _text(_CLAIMS, "SCORE", "The score that is claimed for the one game given.")] = None,
    claim_board: Annotated[str | None, _text(_CLAIMS, "BOARD", "The board, or the tiles, claimed for it.")] = None,
    pool: Annotated[
        bool, typer.Option("--pool", help="Also test the replays together, as one player's.", rich_help_panel=_CLAIMS)
    ] = False,
    by: Annotated[
        str | None, _text(_CLAIMS, "player|folder|COLUMN", "Make a pool for each player, folder, or name in a column.")
    ] = None,
    attempts: Annotated[
        str | None,
        _text(
            _CLAIMS, "N", "How many games each player started, abandoned ones too. A pool is unlikely only with this."
        ),
    ] = None,
    board_column: Annotated[
        str | None, _text(_READING, "COLUMN", "A table's column of boards: its heading, number or letter, or none.")
    ] = None,
    score_column: Annotated[
        str | None, _text(_READING, "COLUMN", "Its column of scores. Stating it confirms the reading.")
    ] = None,
    player_column: Annotated[str | None, _text(_READING, "COLUMN", "Its column of players, likewise.")] = None,
    tile_column: Annotated[str | None, _text(_READING, "COLUMN", "Its column of top tiles.")] = None,
    size_column: Annotated[
        str | None, _text(_READING, "COLUMN", "Its column of board sizes, or the one size, such as 5x5.")
    ] = None,
    moves_column: Annotated[str | None, _text(_READING, "COLUMN", "Its column of counts of moves.")] = None,
    replay_column: Annotated[str | None, _text(_READING, "COLUMN", "Its column of replays' names.")] = None,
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
    # Most of the objects that an audit keeps are those of its imports, so searching them for garbage is wasted.
    gc.set_threshold(100_000)

    from exact2048.records import ReadOptions

    more_columns = player_column, tile_column, size_column, moves_column, replay_column
    reading = ReadOptions(encoding, board_column, score_column, exponents, *more_columns)
    started = None if attempts is None else parse_count(attempts, "--attempts")
    settings = audits.Settings(alpha, reading, pool, by, started)
    if excel and not out:
        raise InputError("--excel", "it is about the table that --out writes", "Add --out OUT.csv")
    if jobs and scheduler:
        raise InputError("--jobs", "the cluster has its own workers", "Leave out --jobs or --scheduler")
    check_outputs([out, report], paths, overwrite)
    skipped: list[str] = []
    files = list(audits.gather(paths, filter(None, [out, report]), skipped.append))
    if claim is not None or claim_board is not None:
        if len(files) > 1:
            remedy = "Give one file, or a table of claims with a column that names each row's replay"
            raise InputError("--claim", f"a claim is about one game, but there are {len(files):,} files", remedy)
        files = [files[0]._replace(claimed_score=claim, claimed_board=claim_board)]

    with ExitStack() as stack:
        sinks: list[Callable[[audits.Audit], None]] = []
        if json:
            sinks.append(lambda result: _print_line(result, goes_on=bool(out or report)))
        elif full:
            in_full = stack.enter_context(TemporaryFile("w+", encoding="utf-8"))
            sinks.append(lambda result: _keep_in_full(result, in_full))
        if out:
            spool = TemporaryFile("w+", encoding="ascii", dir=out.parent, prefix=".exact2048-", suffix=".tmp")  # noqa: SIM115
            table = audits.VerdictTable(stack.enter_context(spool))
            sinks.append(table.add)
        workers = _workers(files, jobs) if scheduler is None else executor_for(scheduler)
        with workers as executor, progress() as meter:
            case = audits.audit_case(
                files,
                settings,
                lambda result: [sink(result) for sink in sinks],
                skipped=skipped,
                most_listed=0 if json and not report else None,
                executor=executor,
                shares_disk=scheduler is None,
                progress=meter,
            )
        if out:
            with atomic_write(out, overwrite=overwrite) as stream:
                table.write(stream, case.pools, excel=excel)
        if report:
            with atomic_write(report, overwrite=overwrite) as stream:
                stream.write(_report(case, paths).encode())
        with suppress(*([BrokenPipeError] if out or report else [])):
            if json:
                _close_json(case)
            elif full and not case.only:
                _show_in_full(case, in_full)
            else:
                show(case.blocks(private=True), full=full)
    if case.problem:
        raise case.problem
    raise typer.Exit(case.exit_status(strict=strict))


def _print_line(result: "audits.Audit", *, goes_on: bool) -> None:
    """With `goes_on`, the audit outlasts a reader such as `head`."""
    try:
        print(_as_line(result.as_json()), flush=result.row is None)  # rows come by the hundred
    except BrokenPipeError:
        if not goes_on:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _close_json(case: "audits.Case") -> None:
    for pool in case.pools:
        say_json({"pool": pool.as_json()})
    sys.stdout.flush()
    if sentences := case.sentences():
        warn(" ".join(sentences))


def _keep_in_full(result: "audits.Audit", file: IO[str]) -> None:
    """The findings are printed first, so the results wait in a file, which may hold any number."""
    with redirect_stdout(file):
        print()
        show(result.account(private=True), full=True)


def _show_in_full(case: "audits.Case", results: IO[str]) -> None:
    show([*case.findings(private=True), case.plain_pools(), *case.caveats()], full=True)
    results.seek(0)
    shutil.copyfileobj(results, sys.stdout)


def _report(case: "audits.Case", paths: Sequence[str]) -> str:
    """A report is for sharing, so it does not say where on this computer the files lie."""
    from exact2048.show import html

    page = html.report(case.blocks())
    folders = {Path(path).parent for path in paths if Path(path).is_absolute()}
    for folder in sorted((folder for folder in folders if folder.name), reverse=True):
        page = page.replace(escape(f"{folder}{os.sep}", quote=False), "")
    return page


def _workers(files: Sequence["audits.InputFile"], jobs: int | None) -> AbstractContextManager[Executor | None]:
    from exact2048.parallel import usable_cores

    jobs = jobs or min(usable_cores(), sum(map(audits.work_of, files)) // _WORK_OF_A_JOB)
    if jobs < 2:
        return nullcontext()
    from exact2048.cli.processes import processes

    return processes(jobs)
