"""The files of a simulation. The table grows in order, so an interrupted one is the start of the whole one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from exact2048.errors import InputError
from exact2048.files import atomic_write, write_error
from exact2048.simulation.chunks import play_chunk
from exact2048.simulation.games import Games
from exact2048.simulation.job import Job
from exact2048.simulation.table import header, parse_rows

_BLOCK_BYTES = 2**22
_SAME_SETTINGS = "Resume with the settings of the first run, or choose another file"


def refuse_filled(path: Path) -> None:
    if path.is_file() and path.stat().st_size:
        raise InputError(str(path), "already exists", "Choose another name, or pass --resume or --overwrite")


def read_back(path: Path, whole: Job, take: Callable[[Games], None]) -> int:
    """Hand the games in an interrupted table to `take`. Returns the number of bytes that hold them.

    The table does not name its settings, so a few of its games are played again: the first, the last, the longest,
    which shows a changed limit on moves, and the one with the largest tile, which shows a changed target.
    """
    size, heading, length, index = whole.size, header(whole.starts), 0, whole.first_index
    samples: dict[str, tuple[int, int, bytes]] = {}
    for block in _whole_lines(path, heading):
        length += len(block)
        if length == len(block) and not (block := block.removeprefix(heading)):
            continue
        part = whole.part(index, block.count(b"\n"))
        if index + part.count > whole.first_index + whole.count:
            raise InputError(str(path), f"it already holds more than {whole.count:,} games", "Ask for more games")
        if (games := parse_rows(block, size, index, part.starts)) is None:
            cause = "its rows from line {:,} on are not those of {}x{} games from this start, as `simulate` writes them"
            raise InputError(str(path), cause.format(index - whole.first_index + 2, *size), _SAME_SETTINGS)
        measures = {"first": -games.indexes, "last": games.indexes, "longest": games.moves}
        rows = block.splitlines(keepends=True)
        for name, measure in (measures | {"largest tile": games.boards.max(axis=(1, 2))}).items():
            place = int(measure.argmax())
            sample = int(measure[place]), index + place, rows[place]
            samples[name] = max(samples.get(name, sample), sample)
        take(games)
        index += len(games)
    for index, row in {sample[1:] for sample in samples.values()}:
        if play_chunk(replace(whole.part(index, 1), wants=frozenset({"rows"}))).rows != row:
            cause = f"its game {index:,} is not the one that this seed, policy, target and limit on moves give"
            raise InputError(str(path), cause, _SAME_SETTINGS)
    return length


@contextmanager
def table_writer(path: Path, heading: bytes, keep_bytes: int) -> Iterator[Callable[[bytes], None]]:
    """Yield a function that adds rows after the first `keep_bytes` of a table."""

    def add(rows: bytes) -> None:
        left = memoryview(rows)
        with _reported(path):
            while left:
                left = left[stream.write(left) :]

    with _reported(path):
        stream = path.open("r+b" if keep_bytes else "wb", buffering=0)
    with stream:
        if keep_bytes:
            with _reported(path):
                stream.truncate(stream.seek(keep_bytes))
        else:
            add(heading)
        yield add


def make_folder(folder: Path) -> None:
    with _reported(folder):
        folder.mkdir(parents=True, exist_ok=True)


def save_records(folder: Path, records: dict[str, bytes], overwrite: bool) -> None:
    """A file that already holds the very same game is no obstacle, so that a run can be repeated or resumed."""
    for name, data in records.items():
        path = folder / name
        with _reported(path):
            if not (path.is_file() and path.read_bytes() == data):
                with atomic_write(path, overwrite=overwrite) as stream:
                    stream.write(data)


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise write_error(path, error) from error


def _whole_lines(path: Path, heading: bytes) -> Iterator[bytes]:
    """The file in blocks of lines, the header first, without a last line that was cut off."""
    if not path.is_file():
        return
    with _reported(path), path.open("rb") as stream:
        if not heading.startswith(start := stream.read(len(heading))):
            raise InputError(str(path), "it is not a table as `simulate` writes it with these settings", _SAME_SETTINGS)
        if start != heading:
            return
        while more := stream.read(_BLOCK_BYTES):
            lines, newline, start = (start + more).rpartition(b"\n")
            if len(start) > _BLOCK_BYTES:
                raise InputError(str(path), "a line is far too long for a game", "Choose another file")
            if newline:
                yield lines + newline
