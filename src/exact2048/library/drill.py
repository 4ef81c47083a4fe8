"""Storing the grades of practice, and going through the mistakes that reviews have marked.

Each question of a drill is a practice game that starts before the mistake, and its first move is the answer.
"""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.library import events, practice, rows
from exact2048.library.database import Database
from exact2048.library.events import StoredEvent
from exact2048.library.practice import ALL_GAMES, StoredGrade
from exact2048.library.reviews import Reviewed, Reviews, review_key
from exact2048.library.view import View
from exact2048.records import Record
from exact2048.rules import Board, State

_ANSWERS_BETWEEN = 3
"""A mistake that was missed comes back after this many others."""
_MOST_GRADED_AT_ONCE = 50
_KEEP_GRADE = f"INSERT OR IGNORE INTO grades VALUES (?{', ?' * len(StoredGrade._fields)})"


class Ungraded(NamedTuple):
    before: Board | None
    event: StoredEvent


class Drill:
    def __init__(self, database: Database, reviews: Reviews) -> None:
        self._database, self._reviews = database, reviews

    def unreviewed(self, game: int | Record | None = None) -> tuple[str, list[Record]]:
        """The name of the drill of one game or of all saved games, and those to be reviewed before it starts."""
        with self._database.transaction(write=True) as connection:
            if game is not None:
                key, record = (review_key(game), game) if isinstance(game, Record) else _keyed(connection, game)
                return key, [] if _is_reviewed(connection, key) else [record]
            waiting: dict[str, Record] = {}
            query = "SELECT id, review, review_revision FROM games WHERE deleted IS NULL AND NOT practice"
            for saved, key, revision in connection.execute(query).fetchall():
                view = rows.view(connection, saved)
                if view.state.moves and not (revision == view.revision and _is_reviewed(connection, key)):
                    waiting.update([_keyed(connection, saved)])
            return ALL_GAMES, [record for key, record in waiting.items() if not _is_reviewed(connection, key)]

    def start(self, drill: str, made: Iterable[Reviewed] = (), move: int | None = None) -> View:
        """Keep the reviews just `made`, and ask about the mistake at `move`, or else the one that is due."""
        for review in made:  # they stay even if there is no mistake to ask
            self._reviews.keep(*review)
        with self._database.transaction(write=True) as connection:
            return _ask(connection, drill, move)

    def next(self, game: int) -> View:
        """Go on from a drill's game to the next mistake. One that was not answered counts as missed."""
        with self._database.transaction(write=True) as connection:
            view = rows.view(connection, game)
            if not (view.graded and view.graded.drill):
                raise InputError(f"game {game}", "it is not part of a drill", "Choose to practise your mistakes first")
            if not view.revision:
                _answer(connection, game, good=False)
            return _ask(connection, view.graded.drill)

    def ungraded(self, game: int) -> list[Ungraded]:
        """The last events of a practice game, as far as they have no grade."""
        with self._database.transaction() as connection:
            view = rows.view(connection, game)
            query = "SELECT coalesce(max(revision) + 1, 0) FROM grades WHERE game = ?"
            first = max(connection.execute(query, (game,)).fetchone()[0], view.revision + 1 - _MOST_GRADED_AT_ONCE)
            return [
                Ungraded(
                    events.read(connection, game, revision - 1).state.board if revision else None,
                    events.read(connection, game, revision),
                )
                for revision in range(first, view.revision + 1 if view.practice else 0)
            ]

    def keep_grades(self, game: int, grades: Iterable[StoredGrade]) -> View:
        """A move that followed a hint, or that autoplay made, does not put a mistake right."""
        with self._database.transaction(write=True) as connection:
            view = rows.view(connection, game)
            for found in grades:
                is_new = connection.execute(_KEEP_GRADE, (game, *found)).rowcount
                if is_new and found.revision == 1 and view.graded and view.graded.drill:
                    _answer(connection, game, good=bool(found.grade and found.good and not view.hints))
            return rows.view(connection, game)


def _keyed(connection: sqlite3.Connection, game: int) -> tuple[str, Record]:
    """The key is stored, so that the moves need not be read again while the game stands still."""
    record = rows.record(connection, view := rows.view(connection, game))
    key = review_key(record)
    connection.execute("UPDATE games SET review = ?, review_revision = ? WHERE id = ?", (key, view.revision, game))
    return key, record


def _is_reviewed(connection: sqlite3.Connection, key: str) -> bool:
    return connection.execute("SELECT 1 FROM reviews WHERE review = ?", (key,)).fetchone() is not None


def _answer(connection: sqlite3.Connection, game: int, *, good: bool) -> None:
    """Each answer is later than the last, whatever the clock says."""
    connection.execute(
        "REPLACE INTO answers VALUES (?, max(?, coalesce((SELECT max(at) + 1 FROM answers), 0)), ?)",
        (str(events.read(connection, game, 0).state.board), events.now(), good),
    )


def _ask(connection: sqlite3.Connection, drill: str, move: int | None = None) -> View:
    """A drill that was finished starts again."""
    mistakes = practice.drilled(connection, drill)
    if not mistakes:
        cause = "no review has marked a move" if drill == ALL_GAMES else "this game has no marked move"
        raise InputError("Practice", cause, "Play another game, and come back")
    if all(row["good"] for row in mistakes):
        connection.executemany("DELETE FROM answers WHERE board = ?", [(row["board"],) for row in mistakes])
        mistakes = practice.drilled(connection, drill)
    mistake = practice.mistake_of(next((row for row in mistakes if row["move"] == move), None) or _due(mistakes))
    return rows.start_practice(connection, State(mistake.board, mistake.score), None, drill)


def _due(mistakes: list[sqlite3.Row]) -> sqlite3.Row:
    answered = sorted((row for row in mistakes if row["at"] is not None), key=lambda row: row["at"])
    missed_earlier = [row for row in answered[:-_ANSWERS_BETWEEN] if not row["good"]]
    unasked = [row for row in mistakes if row["at"] is None]
    return (missed_earlier or unasked or [row for row in answered if not row["good"]])[0]
