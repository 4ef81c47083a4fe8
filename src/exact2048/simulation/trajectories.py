"""Every step of played or recorded games, as rows of a NumPy file that is written a block at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from exact2048.errors import InputError
from exact2048.files import atomic_write
from exact2048.records import Record, reading
from exact2048.records.playback import play_back
from exact2048.rules import Game
from exact2048.rules.limits import Size

Steps = NDArray[np.void]
Recorded = Record | Game | str | os.PathLike[str]

_BLOCK_STEPS = 2**16


class Moves(NamedTuple):
    """The moves of consecutive games."""

    first_index: int
    first_boards: NDArray[np.uint8]
    lengths: NDArray[np.int64]
    turns: NDArray[np.uint8]
    """Game after game, a row for each move: its direction, the spawn's cell, and 1 if that is a 4."""

    @classmethod
    def of(cls, records: list[Record], first_index: int) -> Self:
        """The records must be legal, and have no undo."""
        boards = np.array([play_back(record.first(0)).board.exponents for record in records], np.uint8)
        turns = [np.frombuffer(one.directions + one.cells + one.fours, np.uint8).reshape(3, -1).T for one in records]
        return cls(first_index, boards, np.array(list(map(len, turns)), np.int64), np.concatenate(turns))

    def steps(self) -> Iterator[Steps]:
        """The rows of the trajectories, in blocks."""
        from exact2048.kernels.single import retrace  # this loads Numba, which other simulations do without

        boards, ends = self.first_boards.copy(), np.cumsum(self.lengths)
        for first in range(0, len(self.turns), _BLOCK_STEPS):
            directions, cells, fours = self.turns[first : first + _BLOCK_STEPS].T
            places, steps = first + np.arange(len(cells)), np.empty(len(cells), step_type(boards.shape[1:]))
            games = np.searchsorted(ends, places, side="right")
            steps["game"], steps["end"] = self.first_index + games, places + 1 == ends[games]
            steps["move"], steps["spawn_cell"], steps["spawn"] = directions, cells, fours + 1
            retrace(boards, self.first_index, steps)
            yield steps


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
    if (first := next(found, None)) is None:
        raise InputError("games", "there are none", "Give replay files, folders, Records or Games")
    size = first[1].size
    with steps_writer(Path(path), size, overwrite) as add:
        for number, (name, record) in enumerate(chain([first], found)):
            if record.size != size:
                cause = "it is {}x{}, but the games before it are {}x{}".format(*record.size, *size)
                raise InputError(name, cause, "Give each board size a file of its own")
            if fault := play_back(record).fault:
                raise InputError(name, "it breaks the rule", f"Leave it out. {fault.reason}")
            add(Moves.of([record.standing()], number))
    return np.load(path, mmap_mode="r")  # type: ignore[no-any-return]


@contextmanager
def steps_writer(path: Path, size: Size, overwrite: bool) -> Iterator[Callable[[Moves], object]]:
    """Yield a function that adds games. The file appears only when it is whole."""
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
        yield lambda moves: stream.writelines(steps.view(np.uint8).data for steps in moves.steps())
        count = (stream.tell() - first) // row.itemsize
        stream.seek(0)
        write_header(count)


def _records(games: Iterable[Recorded]) -> Iterator[tuple[str, Record]]:
    """Each game, with a name for messages."""
    from exact2048.forensics.audits.paths import gather

    for number, game in enumerate(games):
        if isinstance(game, Record | Game):
            yield f"games[{number}]", game if isinstance(game, Record) else Record.from_game(game)
            continue
        if not isinstance(game, str | os.PathLike):
            remedy = "Give replay files, folders, Records or Games. For played games, use simulate(trajectories=...)"
            raise InputError(f"games[{number}]", f"a {type(game).__name__} is not a recorded game", remedy)
        for file in gather([os.fspath(game)]):
            for document in file.read(None):
                if document.problem:
                    raise document.problem
                yield file.name, reading.record_of(document, file.name)
