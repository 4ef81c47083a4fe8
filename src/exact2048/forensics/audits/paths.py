"""The files of an audit: those that a list of paths names, or those that were handed over as bytes."""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from exact2048 import records
from exact2048.errors import InputError
from exact2048.records import Document, ReadOptions
from exact2048.records.refusals import within
from exact2048.records.source import Source

_LITTER = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|__MACOSX|\.git|\._.*|~\$.*|\.~lock\..*#|\.exact2048-\w+\.tmp")
"""What systems and tools leave in folders."""

_OWN_OUTPUT = re.compile(
    rb"(?:\xef\xbb\xbf)?file,sheet,row,format,verdict,board,"
    rb'|<!doctype html>.{0,500}<meta name="generator" content="exact2048',
    re.DOTALL,
)

_Folder = tuple[int, int]


class InputFile(NamedTuple):
    name: str
    size: int = 0
    data: bytes | None = None
    """None for a file that is still on disk, at `name`."""
    problem: InputError | None = None
    """Why there is nothing to read."""
    claimed_score: str | None = None
    claimed_board: str | None = None
    """What somebody says that this game reached, as they wrote it."""
    options: ReadOptions | None = None
    """How this file is to be read, whatever holds for the others."""

    @classmethod
    def at(cls, path: str) -> Self:
        """Standard input and pipes can be read only once, and only by this process, so they are read now."""
        with suppress(OSError, ValueError):
            if path != "-" and stat.S_ISREG((status := os.stat(path)).st_mode):  # noqa: PTH116
                return cls(path, status.st_size)
        return cls(path).loaded()

    def loaded(self) -> Self:
        """With its bytes, for a worker that has no way to the file."""
        if self.data is not None or self.problem:
            return self
        try:
            with within(self.name):
                data = Source.at(self.name).data()
        except InputError as error:
            return self._replace(problem=error)
        return self._replace(size=len(data), data=data)

    def read(self, options: ReadOptions | None) -> list[Document]:
        if self.problem:
            raise self.problem
        options = self.options or options
        if self.data is None:
            return records.read_all(self.name, options)
        return records.parse_all(self.data, self.name, options)

    def is_own_output(self) -> bool:
        """Whether this is a table or a report that an earlier audit wrote."""
        with suppress(InputError):
            if not self.problem and self.name.lower().endswith((".csv", ".html", ".htm")):
                return bool(_OWN_OUTPUT.match(Source.at(self.name).head if self.data is None else self.data))
        return False


def gather(
    paths: Iterable[str], outputs: Iterable[Path] = (), skip: Callable[[str], object] = lambda name: None
) -> Iterator[InputFile]:
    """Each file, a folder's in the order of their names. Links are followed.

    In folders, `outputs` and what earlier audits wrote are passed to `skip` instead.
    """
    written = {os.path.realpath(path) for path in outputs}
    endings = tuple(Path(path).name for path in written)
    for path in paths:
        if path == "-" or not os.path.isdir(path):  # noqa: PTH112
            yield InputFile.at(path)
            continue
        empty = True
        for file in _below(path):
            is_output = file.name.endswith(endings) and os.path.realpath(file.name) in written
            if is_output or file.is_own_output():
                skip(file.name)
            else:
                empty = False
                yield file
        if empty:
            yield _refused(path, "the folder holds no files to audit", "Name a folder with replays, saves or tables")


def sorted_out(files: Sequence[InputFile]) -> tuple[list[InputFile], list[str]]:
    """Of files that were handed over, those that `gather` would find in their folders, and the names that it skips."""
    kept = [file for file in files if "/" not in file.name or not any(map(_LITTER.fullmatch, file.name.split("/")))]
    skipped = [file.name for file in kept if "/" in file.name and file.is_own_output()]
    wanted = [file for file in kept if file.name not in skipped]
    return (wanted, skipped) if wanted else (list(files), [])


def _refused(path: str, cause: str, remedy: str) -> InputFile:
    return InputFile(path, problem=InputError(path, cause, remedy))


def _below(root: str) -> Iterator[InputFile]:
    seen: set[_Folder] = set()
    stack: list[tuple[_Folder | None, Iterator[str]]] = [(None, iter([root]))]
    while stack:
        path = next(stack[-1][1], None)
        if path is None:
            stack.pop()
            continue
        try:
            status = os.stat(path)  # noqa: PTH116
        except OSError:
            yield InputFile(path)  # reading it gives the cause
            continue
        folder = status.st_dev, status.st_ino
        if stat.S_ISREG(status.st_mode):
            yield InputFile(path, status.st_size)
        elif not stat.S_ISDIR(status.st_mode):
            yield _refused(path, "it is a device, a pipe or a socket, not a file", "Move it out of the folder")
        elif any(folder == above for above, _ in stack):
            yield _refused(path, "it is a link to a folder that holds it, which makes a loop", "Remove the link")
        elif folder not in seen:
            seen.add(folder)
            try:
                names = sorted(name for name in os.listdir(path) if not _LITTER.fullmatch(name))  # noqa: PTH208
            except OSError as error:
                yield _refused(path, f"the folder cannot be read ({error.strerror})", "Check its permissions")
            else:
                stack.append((folder, map(os.path.join(path, "").__add__, names)))  # noqa: PTH118
