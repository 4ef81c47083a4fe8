"""What is needed of a replay to compare it with others, and to pool it with them."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np

from exact2048.records import Record
from exact2048.rules import Board, Direction, Spawn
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
    sums: bytes
    """`Ledger.whole_game`, or nothing if the spawns were not tested."""
    recorded_moves: int
    started: float | None
    """When the file says that the game began, in seconds since 1970."""

    @classmethod
    def of(cls, record: Record, sums: bytes = b"") -> Self:
        return cls(_course(record.standing()), sums, len(record.directions), _start_time(record))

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
    def moves(self) -> int:
        return (len(self.course) - self.first_move) // 2

    def first_board(self) -> Board:
        cells, columns = list(self.course[_HEADER : self.first_move]), self.course[1]
        return Board.from_exponents([cells[first : first + columns] for first in range(0, len(cells), columns)])

    def steps(self, moves: int) -> Iterator[tuple[Direction, Spawn]]:
        for at in range(self.first_move, self.first_move + 2 * moves, 2):
            direction, four = divmod(self.course[at], 2)
            yield Direction(direction), Spawn(divmod(self.course[at + 1], self.course[1]), 2 << four)

    def fours(self, most: int) -> bytes:
        """1 for each of the first `most` moves that spawned a 4, and 0 for the others."""
        return bytes(byte & 1 for byte in self.course[self.first_move : self.first_move + 2 * most : 2])


class _Image(NamedTuple):
    """A `Symmetry` as tables."""

    size: Size
    turn_board: itemgetter  # type: ignore[type-arg]
    cells: bytes
    """For `bytes.translate`, as is `directions`, which also doubles them."""
    directions: bytes


def _course(record: Record) -> bytes:
    rows, columns = record.size
    board = bytearray(b"".join(map(bytes, record.start.exponents)) if record.start else rows * columns)
    for (row, column), tile in record.opening:
        board[row * columns + column] = tile // 2
    images, custom = _images(record.size), record.start is not None
    starts = [bytes((*image.size, custom, *image.turn_board(board))) for image in images]
    first, fours, courses = min(starts), np.frombuffer(record.fours, np.uint8), []
    for start, image in zip(starts, images, strict=True):
        if start == first:
            moves = bytearray(2 * len(fours))
            moves[::2] = (np.frombuffer(record.directions.translate(image.directions), np.uint8) + fours).tobytes()
            moves[1::2] = record.cells.translate(image.cells)
            courses.append(start + moves)
    return min(courses)


@cache
def _images(size: Size) -> list[_Image]:
    return [
        _Image(
            image.size,
            itemgetter(*image.cells),
            bytes(map(image.cells.index, range(len(image.cells)))).ljust(256),
            bytes(2 * image.directions.index(direction) for direction in Direction).ljust(256),
        )
        for image in symmetries(size, reshaped=True)
    ]


def _start_time(record: Record) -> float | None:
    with suppress(KeyError, ValueError):
        started = datetime.fromisoformat(record.notes["started"])
        return started.replace(tzinfo=started.tzinfo or UTC).timestamp()
    return None
