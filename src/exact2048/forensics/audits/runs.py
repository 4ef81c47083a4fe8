"""From files to verdicts: the work is cut into chunks, judged wherever an executor runs them, and put back in order."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import dataclass
from itertools import chain, tee
from typing import TypeVar

from exact2048.errors import InputError
from exact2048.forensics.audits.games import audit_file, audit_game
from exact2048.forensics.audits.named_files import FileFinder, NamedFile
from exact2048.forensics.audits.paths import InputFile, gather
from exact2048.forensics.audits.pools import Pools
from exact2048.forensics.audits.relations import with_relations
from exact2048.forensics.audits.results import Audit, Origin
from exact2048.forensics.audits.rows import ClaimedRow, judge_row
from exact2048.forensics.audits.steps import Steps, in_step
from exact2048.forensics.audits.vouching import vouched
from exact2048.forensics.verdict import DEFAULT_ALPHA, check_alpha
from exact2048.kernels import choice
from exact2048.parallel import ordered_map
from exact2048.records import Document, ReadOptions, Record, Table

Path = str | os.PathLike[str]
Item = TypeVar("Item")

# Work is weighed in bytes of a 2048verse replay, which has three to a move.
_CHUNK_WORK = 3 * 2**16
_CASE_WORK = 3 * 2**8
"""What a file or a row costs beyond its bytes."""
_PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp")
_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".jsonl")
_BYTES_FOR_COMPILING = 500_000


def audit(
    paths: Path | Iterable[Path],
    *,
    alpha: float = DEFAULT_ALPHA,
    executor: Executor | None = None,
    options: ReadOptions | None = None,
) -> Iterator[Audit]:
    """The verdict on each game or table row in files and folders, in order and as they come. `-` is standard input.

    A file that cannot be read gets the verdict `unreadable`. At most a share `alpha` of fair games are called
    unlikely. An executor changes where the work is done, and nothing else.
    """
    names = (os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths))
    return audit_files(list(gather(names)), alpha, options, executor)


def audit_bytes(
    data: bytes, name: str = "input", *, alpha: float = DEFAULT_ALPHA, options: ReadOptions | None = None
) -> Iterator[Audit]:
    """As `audit`, for a file's content.

    >>> (result,) = audit_bytes(b"4x4-1_O00O0gO0O")
    >>> print(result.verdict, result.board, result.score)
    consistent 4,0,0,2/0,0,0,0/0,0,0,0/0,0,0,0 4
    """
    return audit_files([InputFile(name, len(data), data)], alpha, options)


def audit_files(
    files: Sequence[InputFile],
    alpha: float,
    options: ReadOptions | None,
    executor: Executor | None = None,
    shares_disk: bool = False,
    pools: Pools | None = None,
) -> Iterator[Audit]:
    """As `audit`, for files that have been gathered. Workers read them themselves if the executor `shares_disk`."""
    judge = _Judge(check_alpha(alpha), options, sum(file.size for file in files) > _BYTES_FOR_COMPILING)
    run = _Run(judge, executor, executor is not None and not shares_disk, FileFinder(files))
    return with_relations(run.files(files), len({file.name for file in files}), alpha, pools)


def audit_record(record: Record, name: str = "record", *, alpha: float = DEFAULT_ALPHA) -> Audit:
    """The verdict on a replay that is already in memory."""
    return audit_game(name, Document("", record), check_alpha(alpha))


def work_of(file: InputFile) -> int:
    """About what a file costs to audit. Its name is only a hint for this, and plays no part in reading it."""
    name = file.name.lower()
    if name.endswith(_PICTURE_ENDINGS):
        return 4 * _CHUNK_WORK
    return _CASE_WORK + file.size * (8 if name.endswith(_TABLE_ENDINGS) else 1)


@dataclass(frozen=True, slots=True)
class _Judge:
    """What a worker does. A failure that nobody foresaw costs only the file or the row which caused it."""

    alpha: float
    options: ReadOptions | None
    many_games: bool

    def files(self, files: list[InputFile]) -> list[list[Audit] | None]:
        if self.many_games:  # another size is slow to compile, so it must first prove common
            choice.expect([("follow", (4, 4)), ("spawns", (4, 4))])
        return in_step(map(self._file, files))

    def rows(self, rows: list[ClaimedRow]) -> list[Audit]:
        return in_step(map(self._row, rows))

    def _file(self, file: InputFile) -> Steps[list[Audit] | None]:
        try:
            return (yield from audit_file(file, self.options, self.alpha))
        except Exception as error:
            return [_failed(Origin(file.name), error)]

    def _row(self, row: ClaimedRow) -> Steps[Audit]:
        try:
            return (yield from judge_row(row, self.options, self.alpha))
        except Exception as error:
            return _failed(row.origin, error)


@dataclass(frozen=True, slots=True)
class _Run:
    judge: _Judge
    executor: Executor | None
    sends_bytes: bool
    finder: FileFinder

    def files(self, files: Sequence[InputFile]) -> Iterator[Audit]:
        to_send = map(InputFile.loaded, files) if self.sends_bytes else files
        judged = ordered_map(self.judge.files, _chunks(to_send, work_of), self.executor)
        for file, results in zip(files, chain.from_iterable(judged), strict=True):
            yield from self._table(file) if results is None else results

    def _table(self, file: InputFile) -> Iterator[Audit]:
        """Rows are read here, a few at a time, so that a table of any length needs little memory."""
        try:
            rows, to_send = tee(self._rows(file))
            judged = ordered_map(self.judge.rows, _chunks(to_send, _work_of_row), self.executor)
            yield from vouched(zip(rows, chain.from_iterable(judged), strict=True), self.judge.rows)
        except BrokenExecutor:
            raise
        except Exception as error:  # it may also have changed since a worker looked at it
            yield _failed(Origin(file.name), error)

    def _rows(self, file: InputFile) -> Iterator[ClaimedRow]:
        document = file.read(self.judge.options)[0]
        for claim in document.content if isinstance(document.content, Table) else ():
            named = self.finder.files_of_row(file, claim) if claim.files else ()
            if self.sends_bytes:
                named = tuple(it._replace(file=it.file.loaded()) if isinstance(it, NamedFile) else it for it in named)
            yield ClaimedRow(file.name, document.format, claim, named)


def _work_of_row(row: ClaimedRow) -> int:
    return _CASE_WORK + sum(work_of(named.file) for named in row.named if isinstance(named, NamedFile))


def _chunks(items: Iterable[Item], work_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    chunk, work = [], 0
    for item in items:
        chunk.append(item)
        work += work_of(item)
        if work >= _CHUNK_WORK:
            yield chunk
            chunk, work = [], 0
    if chunk:
        yield chunk


def _failed(origin: Origin, error: Exception) -> Audit:
    if not isinstance(error, InputError):
        cause = f"this program failed on it ({type(error).__name__}), which says nothing about the game"
        error = InputError("", cause, "Save it again or in another format, and please report this with the file")
    return Audit.unreadable(origin, error)
