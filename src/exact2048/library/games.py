"""The library of saved games, and every action on one."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from exact2048 import records
from exact2048.errors import InputError
from exact2048.files import data_folder
from exact2048.library import events, merging, rows
from exact2048.library.database import Damage, Database
from exact2048.library.drill import Drill
from exact2048.library.events import Kind, StoredEvent
from exact2048.library.imports import Imported, imported
from exact2048.library.reviews import Reviews, review_key
from exact2048.library.rows import NoSuchGame
from exact2048.library.view import RESTORABLE_DAYS, View
from exact2048.records import Record
from exact2048.rules import Direction, Game, State
from exact2048.rules.limits import Size, playable_size, whole_number
from exact2048.rules.seeds import chosen_seed

FILE_NAME = "library.sqlite3"
_DAY_MILLISECONDS = 24 * 60 * 60 * 1000


class StaleGame(InputError):
    """The game has gone on elsewhere, so the action was not taken. `view` is the game as it is now."""

    view: View


class Library(Database):
    """The saved games in one file, which any number of threads and processes may share.

    An action is on disk before it returns. It names the revision that it follows, and raises `StaleGame` if the
    game has gone on since. An action that does not apply, such as a blocked swipe, stores nothing.
    """

    def __init__(self, path: Path | str | None = None) -> None:
        super().__init__(data_folder() / FILE_NAME if path is None else Path(path))
        self.reviews = Reviews(self)
        self.drill = Drill(self, self.reviews)

    def new_game(self, size: int | Size = 4, seed: int | None = None) -> View:
        """Start a game. The others stay as they are."""
        seed = chosen_seed(seed)
        with self.transaction(write=True) as connection:
            return rows.start(connection, Game(playable_size(size), seed).state, seed)

    def import_game(self, data: bytes, name: str, seed: int | None = None) -> View:
        """Play on from a file: a position, such as the original's save, or a replay. `name` is for messages."""
        return self.add(imported(records.parse(data, name), name), seed)

    def add(self, game: Imported, seed: int | None = None) -> View:
        """Store an import. Without a `seed`, a replay that has one goes on as it would have."""
        with self.transaction(write=True) as connection:
            return rows.start(connection, game.state, chosen_seed(game.seed if seed is None else seed), game)

    def practise(self, state: State, seed: int | None = None) -> View:
        """Start a practice game, which never counts for a best score and does not pause at a win."""
        with self.transaction(write=True) as connection:
            return rows.start_practice(connection, state, seed)

    def leave(self, game: int) -> None:
        """Drop a game that the player has left for another, if it holds no move and no position of theirs."""
        with self.transaction(write=True) as connection, suppress(NoSuchGame):
            if rows.view(connection, game, deleted_too=True).disposable:
                rows.remove(connection, game)

    def resume(self, game: int | None = None) -> View:
        """The game played last, or a new one in an empty library. Given a game, make it the one played last."""
        with self.transaction(write=True) as connection:
            self._purge_expired(connection)
            if game is not None:
                rows.mark_played(connection, rows.view(connection, game).id)
            return (self.games(limit=1) or [self.new_game()])[0]

    def view(self, game: int, revision: int | None = None, *, deleted_too: bool = False) -> View:
        """The game as it is now. Given a `revision`, raise `StaleGame` unless that is the latest."""
        with self.transaction() as connection:
            view = rows.view(connection, game, deleted_too=deleted_too)
        if revision not in (None, view.revision):
            stale = StaleGame(f"game {view.id}", "it has gone on in another window", "Play on from where it is now")
            stale.view = view
            raise stale
        return view

    def games(self, limit: int | None = None, *, deleted: bool = False) -> list[View]:
        """The games, the one played last first; or those that were deleted and can be restored, the latest first."""
        which = "deleted IS NOT NULL ORDER BY deleted DESC" if deleted else "deleted IS NULL ORDER BY played DESC"
        with self.transaction() as connection:
            found = connection.execute(f"SELECT id FROM games WHERE {which} LIMIT ?", (limit or -1,)).fetchall()
            return [rows.view(connection, game, deleted_too=True) for (game,) in found]

    def best_scores(self) -> dict[str, int]:
        """The best score of each size that has one, such as `{"4x4": 20160}`."""
        with self.transaction() as connection:
            sizes = connection.execute("SELECT size FROM games UNION SELECT size FROM deleted_best ORDER BY size")
            return {size: best for (size,) in sizes.fetchall() if (best := rows.best(connection, size))}

    def record(self, game: int) -> Record:
        """The whole game, with its times and undos, ready to be written or audited."""
        with self.transaction() as connection:
            return rows.record(connection, rows.view(connection, game))

    def delete(self, *games: int, for_good: bool = False) -> None:
        """Delete all of these games or, if one is missing, none. A best score outlives its game.

        They can be restored for 30 days, unless they are deleted `for_good`.
        """
        with self.transaction(write=True) as connection:
            for view in [rows.view(connection, game, deleted_too=for_good) for game in dict.fromkeys(games)]:
                if for_good:
                    self._purge(connection, view)
                else:
                    connection.execute("UPDATE games SET deleted = ? WHERE id = ?", (events.now(), view.id))
            self._purge_expired(connection)

    def restore(self, *games: int) -> None:
        """Bring back all of these deleted games or, if one is gone for good, none."""
        with self.transaction(write=True) as connection:
            for view in [rows.view(connection, game, deleted_too=True) for game in games]:
                connection.execute("UPDATE games SET deleted = NULL WHERE id = ?", (view.id,))

    def merge(self, data: bytes, name: str, log: bytes = b"") -> merging.Merged:
        """Take in a library of this version or an earlier one. Nothing of either is lost, and nothing is added twice.

        `name` is for messages. `log` is the file beside it whose name ends in `-wal`, if there is one.
        """
        return merging.merge(self, data, name, log)

    def move(self, game: int, revision: int, direction: Direction | int | str, *, autoplay: bool = False) -> View:
        """Swipe. `autoplay` says that the program chose the direction."""
        with self._acting(game, revision) as (connection, view):
            playing = rows.playing(view.state, view.seed)
            turn = playing.move(direction)
            if not turn:
                return replace(view, turn=turn)
            kind = Kind.AUTOPLAY if autoplay else Kind.MOVE
            event = StoredEvent(
                revision + 1, kind, events.now(), playing.state, revision, turn.slide.direction, turn.spawn
            )
            return rows.store(connection, game, event)

    def undo(self, game: int, revision: int) -> View:
        with self._acting(game, revision) as (connection, view):
            undo_to = events.latest(connection, game).undo_to
            if undo_to is None:
                return replace(view, turn=None)
            then = events.read(connection, game, undo_to)
            return rows.store(
                connection, game, StoredEvent(revision + 1, Kind.UNDO, events.now(), then.state, then.undo_to)
            )

    def keep_playing(self, game: int, revision: int) -> View:
        with self._acting(game, revision) as (connection, view):
            if not view.paused:
                return replace(view, turn=None)
            playing = rows.playing(view.state, view.seed)
            playing.keep_playing()
            undo_to = events.latest(connection, game).undo_to
            event = StoredEvent(revision + 1, Kind.KEEP_PLAYING, events.now(), playing.state, undo_to)
            return rows.store(connection, game, event)

    def note_hint(self, game: int, revision: int) -> View:
        """Record a hint before showing it. The revision stays, so a swipe already under way is not made stale."""
        with self._acting(game, revision) as (connection, _):
            connection.execute("UPDATE games SET hints = hints + 1 WHERE id = ?", (game,))
            return replace(rows.view(connection, game), turn=None)

    @contextmanager
    def _acting(self, game: int, revision: int) -> Iterator[tuple[sqlite3.Connection, View]]:
        with self.transaction(write=True) as connection:
            yield connection, self.view(game, whole_number(revision, "revision"))

    def _purge(self, connection: sqlite3.Connection, view: View) -> None:
        """Remove a game and its review. Its best score stays."""
        rows.keep_best(connection, view.size, view.earned)
        with suppress(Damage):  # a game whose moves cannot be read has no review
            self.reviews.forget(review_key(rows.record(connection, view)))
        rows.remove(connection, view.id)

    def _purge_expired(self, connection: sqlite3.Connection) -> None:
        expired = events.now() - RESTORABLE_DAYS * _DAY_MILLISECONDS
        for (game,) in connection.execute("SELECT id FROM games WHERE deleted < ?", (expired,)).fetchall():
            self._purge(connection, rows.view(connection, game, deleted_too=True))
