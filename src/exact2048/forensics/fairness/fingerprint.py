"""What is needed of a replay to compare it with others, and to pool it with them."""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from exact2048.records import Record
from exact2048.records.playback import Bytes, Playback
from exact2048.rules.limits import Size
from exact2048.rules.symmetry import symmetries

_HEADER = 3
"""Rows, columns, and whether the start is a custom one."""


class Fingerprint(NamedTuple):
    course: bytes
    """The game, in whichever of its eight turns and mirror images sorts first.

    It is a header, the first board's exponents, and two bytes for each move that stands: 2 * direction + four, and the
    cell. So a game that is cut short is a prefix of the whole one, and games that start alike sort next to each other.
    """
    rooms: bytes
    """How many empty cells each move's spawn could have taken."""
    sums: bytes
    """`Ledger.whole_game`, or nothing if the spawns were not tested."""
    recorded_moves: int
    started: float | None
    """When the file says that the game began, in seconds since 1970."""

    @classmethod
    def of(cls, record: Record, end: Playback, sums: bytes = b"") -> Self:
        boards = end.boards
        rooms = 1 + np.einsum("ij->i", (boards[1:] == 0).view(np.uint8))  # much faster than `sum` on short rows
        return cls(_course(record, boards[0], end.played), rooms.tobytes(), sums, end.states.last, _start_time(record))

    @property
    def digest(self) -> bytes:
        return hashlib.blake2b(self.course, digest_size=16).digest()

    @property
    def custom_start(self) -> bool:
        return bool(self.course[2])

    @property
    def first_move(self) -> int:
        """Where the moves begin in `course`."""
        return _HEADER + self.course[0] * self.course[1]

    @property
    def first_board(self) -> bytes:
        return self.course[_HEADER : self.first_move]

    def fours(self, most: int) -> bytes:
        """1 for each of the first `most` moves that spawned a 4, and 0 for the others."""
        return (np.frombuffer(self.course, np.uint8)[self.first_move :: 2][:most] & 1).tobytes()


def _course(record: Record, board: Bytes, moves: Bytes) -> bytes:
    (directions, cells, fours), (sizes, sources, new_cells, new_directions) = moves, _images(record.size)
    starts = list(zip(sizes, board.take(sources).tolist(), strict=True))
    size, exponents = first = min(starts)
    courses = []
    for image in (image for image, start in enumerate(starts) if start == first):
        steps = np.empty((len(fours), 2), np.uint8)
        steps[:, 0], steps[:, 1] = 2 * new_directions[image].take(directions) + fours, new_cells[image].take(cells)
        courses.append(steps.tobytes())
    return bytes((*size, record.start is not None, *exponents)) + min(courses)


@cache
def _images(size: Size) -> tuple[list[Size], NDArray[np.intp], Bytes, Bytes]:
    """For each `Symmetry`: its size, where its cells come from, and what becomes of each cell and each direction."""
    images = symmetries(size, reshaped=True)
    cells, directions = np.array([one.cells for one in images]), np.array([one.directions for one in images])
    return [one.size for one in images], cells, cells.argsort().astype(np.uint8), directions.argsort().astype(np.uint8)


def _start_time(record: Record) -> float | None:
    with suppress(KeyError, ValueError):
        started = datetime.fromisoformat(record.notes["started"])
        return started.replace(tzinfo=started.tzinfo or UTC).timestamp()
    return None
