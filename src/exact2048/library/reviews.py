"""Reviews, kept once they are made. A review belongs to a game's moves, wherever those came from."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from exact2048.library.database import Database
from exact2048.records import Record
from exact2048.rules import Board, Direction


class Mistake(NamedTuple):
    """A move that a review marked."""

    move: int
    """Counted from 1, over the moves that stand."""
    board: Board
    """Before the move, as the score is."""
    score: int
    played: Direction
    cost: float
    """A drill asks the costliest first."""


class Reviewed(NamedTuple):
    """A review that is ready to be kept."""

    key: str
    data: bytes
    mistakes: Iterable[Mistake]


def review_key(record: Record) -> str:
    """The same for a saved game and for its replay in any format."""
    game = record.standing()
    opening = sorted((*spawn.cell, spawn.tile) for spawn in game.opening)
    start = f"{game.size[0]}x{game.size[1]} {opening} {game.start} {game.start_score}\n"
    return hashlib.sha256(start.encode() + game.directions + game.cells + game.fours).hexdigest()[:32]


class Reviews:
    """The library does not read a review's bytes. Their writer must tell whether they are still of use."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self, key: str) -> bytes | None:
        with self._database.transaction() as connection:
            row = connection.execute("SELECT data FROM reviews WHERE review = ?", (key,)).fetchone()
        return row["data"] if row else None

    def keep(self, key: str, data: bytes, mistakes: Iterable[Mistake]) -> None:
        """This replaces any review of the same moves."""
        with self._database.transaction(write=True) as connection:
            self.forget(key)
            connection.execute("INSERT INTO reviews VALUES (?, ?)", (key, data))
            rows = [(key, int(m.move), str(m.board), int(m.score), int(m.played), float(m.cost)) for m in mistakes]
            connection.executemany("INSERT INTO mistakes VALUES (?, ?, ?, ?, ?, ?)", rows)

    def forget(self, key: str) -> None:
        with self._database.transaction(write=True) as connection:
            for table in ("reviews", "mistakes"):
                connection.execute(f"DELETE FROM {table} WHERE review = ?", (key,))
