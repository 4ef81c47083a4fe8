"""Merging another library into this one, so that nothing of either is lost.

Two games are copies of one if they have the same seed and the same start, to the millisecond. Events are only ever
appended, so the longer copy holds the shorter unless they were played on differently. Then both are kept.
"""

import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from exact2048.errors import InputError
from exact2048.library import events, rows
from exact2048.library.database import Database, LibraryError
from exact2048.show import Block, Heading, Shown
from exact2048.text import counted

Change = Literal["added", "updated", "unchanged"]

_COPIES = """SELECT id FROM games JOIN events ON game = id AND revision = 0
    WHERE seed = ? AND at = ? AND board = ? ORDER BY id"""
_EVENTS = "SELECT kind, at, direction, board FROM events WHERE game = ? ORDER BY revision"
_UPDATE = """UPDATE games SET
    undos = max(undos, :undos), hints = max(hints, :hints), autoplayed = max(autoplayed, :autoplayed),
    earned = max(earned, :earned), deleted = CASE WHEN :deleted IS NULL THEN NULL ELSE deleted END
    WHERE id = :id"""
_ORDER_BY_TIME = """UPDATE games SET played = ranked.place FROM (
    SELECT id, row_number() OVER (
        ORDER BY (SELECT at FROM events WHERE game = id ORDER BY revision DESC LIMIT 1), played) AS place
    FROM games) AS ranked WHERE games.id = ranked.id"""


@dataclass(frozen=True, slots=True)
class Merged(Shown):
    """What became of the games of a library that was loaded. Its deleted games are merged too, but not counted."""

    added: int
    updated: int
    """Games that the other library had played further, or that had been deleted here."""
    unchanged: int

    @property
    def headline(self) -> str:
        if not self.added and not self.updated:
            return "The library holds no game that is not here already."
        parts = {"added": self.added, "brought up to date": self.updated, "here already": self.unchanged}
        said = [f"{counted(games, 'game')} {what}" for what, games in parts.items() if games]
        return f"Loaded the library: {', '.join(said)}."

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.headline)

    def as_json(self) -> dict[str, Any]:
        return {"added": self.added, "updated": self.updated, "unchanged": self.unchanged}


def merge(database: Database, data: bytes, name: str, log: bytes) -> Merged:
    """All or nothing."""
    with _opened(data, name, log) as theirs, database.transaction(write=True) as ours:
        changes: Counter[Change] = Counter()
        taken: set[int] = set()
        for game in theirs.execute("SELECT * FROM games ORDER BY id").fetchall():
            change = _merge_game(game, theirs, ours, taken)
            if game["deleted"] is None:
                changes[change] += 1
        for size, earned in theirs.execute("SELECT size, earned FROM deleted_best"):
            rows.keep_best(ours, size, earned)
        _merge_reviews(theirs, ours)
        if changes["added"] or changes["updated"]:
            ours.execute(_ORDER_BY_TIME)
        return Merged(changes["added"], changes["updated"], changes["unchanged"])


@contextmanager
def _opened(data: bytes, name: str, log: bytes) -> Iterator[sqlite3.Connection]:
    """A copy of the file, migrated to this version. Every game is read first, so that no damage is taken over."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "library")
        path.write_bytes(data)
        if log:
            Path(f"{path}-wal").write_bytes(log)
        try:
            with Database(path) as database, database.transaction() as connection:
                for table in (*rows.GAME_TABLES, "reviews", "mistakes", "answers"):
                    connection.execute(f"SELECT count(*) FROM {table}")
                for (game,) in connection.execute("SELECT id FROM games").fetchall():
                    rows.record(connection, rows.view(connection, game, deleted_too=True))
                for (size,) in connection.execute("SELECT size FROM deleted_best").fetchall():
                    rows.best(connection, size)
        except LibraryError as error:
            remedy = "Nothing was loaded. Give a whole library, from this version of exact2048 or an earlier one"
            raise InputError(name, error.cause, remedy) from error
        with closing(sqlite3.connect(path)) as connection:
            connection.row_factory = sqlite3.Row
            yield connection


def _merge_game(game: sqlite3.Row, theirs: sqlite3.Connection, ours: sqlite3.Connection, taken: set[int]) -> Change:
    """`taken` holds our games that already stand for one of theirs, and gains the one that stands for `game`."""
    copy = _copy_of(game, theirs, ours, taken)
    change: Change = "added"
    if copy is None:
        _insert(ours, "games", [game], id=None, played=0)
        copy = ours.execute("SELECT last_insert_rowid()").fetchone()[0]
    else:
        was = rows.view(ours, copy, deleted_too=True)
        longer = events.latest(theirs, game["id"]).revision > was.revision
        change = "updated" if longer or was.deleted else "unchanged"
        ours.execute(_UPDATE, {**dict(game), "id": copy})
    taken.add(copy)
    for table in rows.GAME_TABLES:
        _insert(ours, table, theirs.execute(f"SELECT * FROM {table} WHERE game = ?", (game["id"],)), game=copy)
    return change


def _copy_of(game: sqlite3.Row, theirs: sqlite3.Connection, ours: sqlite3.Connection, taken: set[int]) -> int | None:
    """Our game that has the same events as `game`, as far as both go."""
    start = events.read(theirs, game["id"], 0)
    for (copy,) in ours.execute(_COPIES, (game["seed"], start.at, str(start.state.board))).fetchall():
        both = zip(ours.execute(_EVENTS, (copy,)), theirs.execute(_EVENTS, (game["id"],)), strict=False)
        if copy not in taken and all(one == other for one, other in both):
            return int(copy)
    return None


def _merge_reviews(theirs: sqlite3.Connection, ours: sqlite3.Connection) -> None:
    """Of two reviews of one game ours stands, and of two answers to one mistake the later."""
    kept = {key for (key,) in ours.execute("SELECT review FROM reviews")}
    for table in ("reviews", "mistakes"):
        _insert(ours, table, (row for row in theirs.execute(f"SELECT * FROM {table}") if row["review"] not in kept))
    ours.executemany(
        """INSERT INTO answers VALUES (?, ?, ?)
        ON CONFLICT (board) DO UPDATE SET at = excluded.at, good = excluded.good WHERE excluded.at > at""",
        theirs.execute("SELECT board, at, good FROM answers"),
    )


def _insert(ours: sqlite3.Connection, table: str, found: Iterable[sqlite3.Row], **changed: object) -> None:
    """Add the rows whose keys are new."""
    columns = [column["name"] for column in ours.execute(f"PRAGMA table_info({table})")]
    values = ([changed.get(column, row[column]) for column in columns] for row in found)
    ours.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})", values)
