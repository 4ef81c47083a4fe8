"""Every step of played or recorded games, as rows of a NumPy file that is written a block at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from exact2048.errors import InputError
from exact2048.files import atomic_write
from exact2048.records import Record, reading
from exact2048.records.playback import Segment, Timeline, play_back
from exact2048.rules import Game
from exact2048.rules.limits import Size
from exact2048.rules.seeds import WORD
from exact2048.simulation.job import Chunk

Steps = NDArray[np.void]
Recorded = Record | Game | str | os.PathLike[str]

_BLOCK_STEPS = 2**16


class Directions(NamedTuple):
    """The moves of a chunk's games, game after game. With the seed, they give everything else."""

    moves: NDArray[np.uint8]
    lengths: NDArray[np.int64]


def step_type(size: Size) -> np.dtype[np.void]:
    spawn = [("spawn_cell", "u1"), ("spawn", "u1")]
    return np.dtype(
        [("game", "u4"), ("board", "u1", size), ("move", "u1"), ("gain", "i8"), *spawn, ("end", "?"), ("lost", "?")]
    )


def save_trajectories(
    games: Recorded | Iterable[Recorded], path: str | os.PathLike[str], *, overwrite: bool = False
) -> Steps:
    """Write a row for every move of recorded games to a .npy file, and return the rows, mapped from that file.

    games: replay files, folders of them, Records or Games, all of one board size. They are numbered from 0 in the
        order given, and a folder's files in the order of their names. Moves that were undone are left out, and an
        illegal replay is refused.

    A row has `game`, `board` (the exponents before the move), `move`, `gain`, `spawn_cell` (row * columns + column),
    `spawn` (1 for a 2, and 2 for a 4), `end` (the game's last move) and `lost` (no move is legal after it).
    """
    found = _records([games] if isinstance(games, str | os.PathLike | Record | Game) else games)
    name, record = next(found, ("", None))
    if record is None:
        raise InputError("games", "there are none", "Give replay files, folders, Records or Games")
    size, number = record.size, 0
    with steps_writer(Path(path), size, overwrite) as add:
        while record is not None:
            if record.size != size:
                cause = "it is {}x{}, but the games before it are {}x{}".format(*record.size, *size)
                raise InputError(name, cause, "Give each board size a file of its own")
            _add_recorded(record, name, number, add)
            (name, record), number = next(found, ("", None)), number + 1
    return np.load(path, mmap_mode="r")  # type: ignore[no-any-return]


@contextmanager
def steps_writer(path: Path | None, size: Size, overwrite: bool) -> Iterator[Callable[[Steps], object]]:
    """Yield a function that adds rows. The file appears only when it is whole."""
    if path is None:
        yield lambda steps: None
        return
    if path.suffix.lower() != ".npy":
        raise InputError(str(path), "trajectories are written in NumPy's .npy format", "End the name with .npy")
    row = step_type(size)

    def write_header(count: int) -> None:
        """NumPy pads a header so that its length does not change when the count grows."""
        header: Any = {"descr": npy.dtype_to_descr(row), "fortran_order": False, "shape": (count,)}
        npy.write_array_header_1_0(stream, header)

    with atomic_write(path, overwrite=overwrite) as stream:
        write_header(0)
        first = stream.tell()
        yield lambda steps: stream.write(steps.view(np.uint8).data)
        count = (stream.tell() - first) // row.itemsize
        stream.seek(0)
        write_header(count)


def played_steps(chunk: Chunk, directions: Directions) -> Iterator[Steps]:
    """The rows of a chunk's games, in blocks."""
    from exact2048.kernels.single import retrace  # this loads Numba, which other simulations do without

    size, key, ends = chunk.job.size, divmod(chunk.job.seed, WORD)[::-1], np.cumsum(directions.lengths)
    board, starts = np.zeros(size, np.uint8), np.zeros((chunk.count, *size), np.uint8)
    starts[:] = 0 if chunk.starts is None else chunk.starts
    for first in range(0, len(directions.moves), _BLOCK_STEPS):
        moves = directions.moves[first : first + _BLOCK_STEPS]
        places, steps = first + np.arange(len(moves), dtype=np.int64), np.empty(len(moves), step_type(size))
        games = np.searchsorted(ends, places, side="right")
        steps["game"], steps["move"], steps["end"] = chunk.first_index + games, moves, places + 1 == ends[games]
        numbers = places - (ends - directions.lengths)[games]
        retrace(board, key, chunk.first_index, starts, chunk.starts is None, numbers, steps)
        yield steps


def _records(games: Iterable[Recorded]) -> Iterator[tuple[str, Record]]:
    """Each game, with a name for messages."""
    from exact2048.forensics.audits.paths import walk

    for number, game in enumerate(games):
        if isinstance(game, Record | Game):
            yield f"games[{number}]", game if isinstance(game, Record) else Record.from_game(game)
            continue
        if not isinstance(game, str | os.PathLike):
            remedy = "Give replay files, folders, Records or Games. For played games, use simulate(trajectories=...)"
            raise InputError(f"games[{number}]", f"a {type(game).__name__} is not a recorded game", remedy)
        for path in walk([os.fspath(game)]):
            if isinstance(path, InputError):
                raise path
            for document in reading.read_all(path):
                if document.problem:
                    raise document.problem
                yield path, reading.record_of(document, path)


def _add_recorded(record: Record, name: str, number: int, add: Callable[[Steps], object]) -> None:
    whole = play_back(record)
    if whole.fault:
        raise InputError(name, "it breaks the rule", f"Leave it out. {whole.fault.reason}")

    def add_segment(tree: Timeline, segment: Segment) -> None:
        steps = np.zeros(segment.moves.shape[1], step_type(record.size))
        steps["game"], steps["board"] = number, segment.boards[:-1].reshape(-1, *record.size)
        steps["move"], steps["spawn_cell"], steps["spawn"] = segment.moves[0], segment.moves[1], segment.moves[2] + 1
        steps["gain"] = np.diff(segment.tallies[:, 0])
        if segment.last == whole.moves:
            steps["end"][-1:], steps["lost"][-1:] = True, whole.board.over
        add(steps)

    play_back(record.standing(), add_segment)
