"""From files to verdicts: the work is cut into chunks, judged wherever an executor runs them, and put back in order."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import dataclass
from functools import partial
from itertools import chain, tee
from typing import TypeVar

from exact2048.errors import InputError
from exact2048.forensics.audits.games import Judge
from exact2048.forensics.audits.named_files import FileFinder, NamedFile
from exact2048.forensics.audits.paths import InputFile, gather
from exact2048.forensics.audits.pools import Pools
from exact2048.forensics.audits.relations import with_relations
from exact2048.forensics.audits.results import Audit, Origin
from exact2048.forensics.audits.rows import ClaimedRow, judge_rows
from exact2048.forensics.audits.vouching import vouched
from exact2048.forensics.verdict import DEFAULT_ALPHA, check_alpha
from exact2048.kernels import choice
from exact2048.parallel import ordered_map
from exact2048.progress import Progress, quiet
from exact2048.records import Document, ReadOptions, Record, Table

Path = str | os.PathLike[str]
Item = TypeVar("Item")
Result = TypeVar("Result")

# Work is weighed in bytes of a 2048verse replay, which has three to a move.
_CHUNK_WORK = 3 * 2**16
_CASE_WORK = 3 * 2**8
"""What a file or a row costs beyond its bytes."""
_PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp")
TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".jsonl")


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
    return audit_files(list(gather(names)), alpha=alpha, executor=executor, options=options)


def audit_bytes(
    data: bytes, name: str = "input", *, alpha: float = DEFAULT_ALPHA, options: ReadOptions | None = None
) -> Iterator[Audit]:
    """As `audit`, for a file's content.

    >>> (result,) = audit_bytes(b"4x4-1_O00O0gO0O")
    >>> print(result.verdict, result.board, result.score)
    consistent 4,0,0,2/0,0,0,0/0,0,0,0/0,0,0,0 4
    """
    return audit_files([InputFile.of_bytes(data, name)], alpha=alpha, options=options)


def audit_files(
    files: Sequence[InputFile],
    *,
    alpha: float = DEFAULT_ALPHA,
    options: ReadOptions | None = None,
    pools: Pools | None = None,
    executor: Executor | None = None,
    shares_disk: bool = False,
    progress: Progress = quiet,
) -> Iterator[Audit]:
    """As `audit`, for files that have been gathered. Workers read them themselves if the executor `shares_disk`."""
    run = _Run(check_alpha(alpha), options, executor, executor is not None and not shares_disk, FileFinder(files))
    return with_relations(run.files(files, progress), len({file.name for file in files}), alpha, pools)


def audit_document(name: str, document: Document, *, alpha: float = DEFAULT_ALPHA) -> Iterator[Audit]:
    """As `audit`, for a file that has been read."""
    if isinstance(document.content, Table) and not document.problem:
        return _Run(check_alpha(alpha), None, None, False, FileFinder([])).table(
            InputFile.of_bytes(b"", name), document
        )
    return _documents(name, [document], check_alpha(alpha))


def audit_record(record: Record, name: str = "record", *, alpha: float = DEFAULT_ALPHA) -> Audit:
    """The verdict on a replay that is already in memory."""
    return next(audit_records([record], name, alpha=alpha))


def audit_records(replays: Iterable[Record], name: str = "record", *, alpha: float = DEFAULT_ALPHA) -> Iterator[Audit]:
    """As `audit_record` for each, and faster, because short games are tested together."""
    return _documents(name, (Document("", record) for record in replays), check_alpha(alpha))


def work_of(file: InputFile) -> int:
    """About what a file costs to audit. Its name is only a hint for this, and plays no part in reading it."""
    name = file.name.lower()
    if name.endswith(_PICTURE_ENDINGS):
        return 4 * _CHUNK_WORK
    return _CASE_WORK + file.size * (8 if name.endswith(TABLE_ENDINGS) else 1)


def expect_many_games() -> None:
    """Use compiled code from the first 4x4 game on. Another size is slow to compile, so it must first prove common."""
    choice.expect(["follow", "money", ("spawns", (4, 4))])


@dataclass(frozen=True, slots=True)
class _Run:
    alpha: float
    options: ReadOptions | None
    executor: Executor | None
    sends_bytes: bool
    finder: FileFinder

    def files(self, files: Iterable[InputFile], progress: Progress) -> Iterator[Audit]:
        chunks, to_send = tee(_chunks(files, work_of))
        sent = ([self._sendable(file) for file in chunk] for chunk in to_send)
        judged = ordered_map(partial(_judge_files, self.alpha, self.options), sent, self.executor)
        for chunk, verdicts in zip(chunks, judged, strict=True):
            for file, results in zip(chunk, verdicts, strict=True):
                yield from self._table_in(file) if results is None else results
                progress(1)

    def table(self, file: InputFile, document: Document) -> Iterator[Audit]:
        """Rows are read here, a few at a time, so that a table of any length needs little memory."""
        chunks, to_send = tee(_chunks(self._rows(file, document), _work_of_row))
        judge = partial(_sparing_the_rest, partial(judge_rows, self.alpha, self.options), _failed_row)
        judged = zip(
            chain.from_iterable(chunks), chain.from_iterable(ordered_map(judge, to_send, self.executor)), strict=True
        )
        return vouched(judged, lambda row: judge([row])[0])

    def _table_in(self, file: InputFile) -> Iterator[Audit]:
        try:
            yield from self.table(file, file.read(self.options)[0])
        except BrokenExecutor:
            raise
        except Exception as error:  # it may also have changed since a worker looked at it
            yield _failed(Origin(file.name), error)

    def _rows(self, file: InputFile, document: Document) -> Iterator[ClaimedRow]:
        for claim in document.content if isinstance(document.content, Table) else ():
            named = tuple(
                found._replace(file=self._sendable(found.file)) if isinstance(found, NamedFile) else found
                for found in self.finder.files_of_row(file, claim)
            )
            yield ClaimedRow(file.name, document.format, claim, named)

    def _sendable(self, file: InputFile) -> InputFile:
        return file.loaded() if self.sends_bytes else file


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


def _judge_files(alpha: float, options: ReadOptions | None, files: list[InputFile]) -> list[list[Audit] | None]:
    """The results of each file, or None where it is a table."""

    def together(some: list[InputFile]) -> list[list[Audit] | None]:
        judge = Judge(alpha, options)
        # Each step is done for all before the next, which keeps its code in the CPU's cache.
        parsed = [file.parsed(options) for file in some]
        begun = [judge.file(file) for file in parsed]
        judge.flush()
        return [None if games is None else [finish() for finish in games] for games in begun]

    return _sparing_the_rest(together, lambda file, error: [_failed(Origin(file.name), error)], files)


def _sparing_the_rest(
    judge: Callable[[list[Item]], list[Result]], failed: Callable[[Item, Exception], Result], items: list[Item]
) -> list[Result]:
    """What `judge` gives. If it fails in a way that nobody foresaw, that costs only the item which made it fail."""
    try:
        return judge(items)
    except Exception as error:
        if len(items) == 1:
            return [failed(items[0], error)]
    return [result for item in items for result in _sparing_the_rest(judge, failed, [item])]


def _failed_row(row: ClaimedRow, error: Exception) -> Audit:
    return _failed(row.origin, error)


def _failed(origin: Origin, error: Exception) -> Audit:
    if not isinstance(error, InputError):
        cause = f"this program failed on it ({type(error).__name__}), which says nothing about the game"
        error = InputError("", cause, "Save it again or in another format, and please report this with the file")
    return Audit.unreadable(origin, error)


def _documents(name: str, documents: Iterable[Document], alpha: float) -> Iterator[Audit]:
    def work(document: Document) -> int:
        return _CASE_WORK + (3 * len(document.content.directions) if isinstance(document.content, Record) else 0)

    for chunk in _chunks(documents, work):
        judge = Judge(alpha, None)
        begun = [judge.document(name, document) for document in chunk]
        judge.flush()
        yield from (finish() for finish in begun)
