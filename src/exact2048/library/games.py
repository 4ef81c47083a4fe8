"""The library of saved games, and every action on one."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from exact2048 import records
from exact2048.errors import InputError
from exact2048.files import data_folder
from exact2048.library import events
from exact2048.library.database import Damage, Database
from exact2048.library.events import Kind, StoredEvent
from exact2048.library.imports import Finding, Imported, imported
from exact2048.library.panel import Panel
from exact2048.library.view import View
from exact2048.records import Record
from exact2048.rules import Direction, Game, State, Turn
from exact2048.rules.limits import Size, playable_size, whole_number
from exact2048.rules.seeds import chosen_seed

FILE_NAME = "library.sqlite3"
_MAX_ID = 2**63 - 1


class NoSuchGame(InputError):
    """The game never existed, or was deleted."""


class StaleGame(InputError):
    """The game has gone on elsewhere, so the action was not taken. `view` is the game as it is now."""

    view: View


class Library:
    """The saved games in one file, which any number of threads and processes may share.

    An action is on disk before it returns. It names the revision that it follows, and raises `StaleGame` if the
    game has gone on since. An action that does not apply, such as a blocked swipe, stores nothing.
    """

    def __init__(self, path: Path | str | None = None) -> None:
        self.path = data_folder() / FILE_NAME if path is None else Path(path)
        self._database = Database(self.path)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def new_game(self, size: int | Size = 4, seed: int | None = None) -> View:
        """Start a game. The others stay as they are."""
        with self._database.transaction(write=True) as connection:
            return _open(connection, size, seed)

    def import_game(self, data: bytes, name: str, seed: int | None = None) -> View:
        """Play on from a file: a position, such as the original's save, or a replay. `name` is for messages."""
        return self.add(imported(records.parse(data, name), name), seed)

    def play_from(self, state: State, seed: int | None = None) -> View:
        """Add an imported game whose score is not judged."""
        return self.add(Imported(state, state), seed)

    def add(self, game: Imported, seed: int | None = None) -> View:
        """Store an import. Without a `seed`, a replay that has one goes on as it would have."""
        with self._database.transaction(write=True) as connection:
            return _start(connection, game.state, chosen_seed(game.seed if seed is None else seed), game)

    def practise(self, state: State, seed: int | None = None) -> View:
        """Start a practice game, which never counts for a best score and does not pause at a win."""
        state = state._replace(won=False, playing_on=True)
        with self._database.transaction(write=True) as connection:
            return _start(connection, state, chosen_seed(seed), Imported(state, state), practice=True)

    def leave(self, game: int) -> None:
        """Drop a game that the player has left for another, if it holds no move and nothing imported."""
        query = "SELECT 1 FROM games WHERE id = ? AND NOT imported"
        with self._database.transaction(write=True) as connection:
            found = connection.execute(query, (whole_number(game, "game", 0, _MAX_ID),)).fetchone()
            if found and not events.latest(connection, game).revision:
                _remove(connection, game)

    def resume(self, game: int | None = None) -> View:
        """The game played last, or a new one in an empty library. Given a game, make it the one played last."""
        with self._database.transaction(write=True) as connection:
            if game is not None:
                _mark_played(connection, _view(connection, game).id)
            last = connection.execute("SELECT id FROM games ORDER BY played DESC LIMIT 1").fetchone()
            return _view(connection, last["id"]) if last else _open(connection)

    def view(self, game: int, revision: int | None = None) -> View:
        """The game as it is now. Given a `revision`, raise `StaleGame` unless that is the latest."""
        with self._database.transaction() as connection:
            return _unless_stale(_view(connection, game), revision)

    def games(self, limit: int | None = None) -> list[View]:
        """The games, the one played last first."""
        with self._database.transaction() as connection:
            rows = connection.execute("SELECT id FROM games ORDER BY played DESC LIMIT ?", (limit or -1,)).fetchall()
            return [_view(connection, row["id"]) for row in rows]

    def best_scores(self) -> dict[str, int]:
        """The best score of each size that has one, such as `{"4x4": 20160}`."""
        with self._database.transaction() as connection:
            sizes = connection.execute("SELECT size FROM games UNION SELECT size FROM deleted_best ORDER BY size")
            return {size: best for (size,) in sizes.fetchall() if (best := _best(connection, size))}

    def record(self, game: int) -> Record:
        """The whole game, with its times and undos, ready to be written or audited."""
        with self._database.transaction() as connection:
            view = _view(connection, game)
            with events.decoding(game):
                earlier = _before_first_event(connection, view)
            assisted = earlier.assisted or bool(view.hints or view.autoplayed or view.practice)
            return events.as_record(connection, game, replace(earlier, assisted=assisted))

    def delete(self, *games: int) -> None:
        """Delete all of these games or, if one is missing, none. A best score outlives its game."""
        with self._database.transaction(write=True) as connection:
            for view in [_view(connection, game) for game in games]:
                connection.execute(
                    "INSERT INTO deleted_best VALUES (?, ?) "
                    "ON CONFLICT (size) DO UPDATE SET earned = max(earned, excluded.earned)",
                    (view.size, view.earned),
                )
                _remove(connection, view.id)

    def move(self, game: int, revision: int, direction: Direction | int | str, *, autoplay: bool = False) -> View:
        """Swipe. `autoplay` says that the program chose the direction."""
        with self._acting(game, revision) as (connection, view):
            playing = _playing(view.state, view.seed)
            turn = playing.move(direction)
            if not turn:
                return replace(view, turn=turn)
            kind = Kind.AUTOPLAY if autoplay else Kind.MOVE
            event = StoredEvent(
                revision + 1, kind, events.now(), playing.state, revision, turn.slide.direction, turn.spawn
            )
            return _store(connection, game, event)

    def undo(self, game: int, revision: int) -> View:
        with self._acting(game, revision) as (connection, view):
            undo_to = events.latest(connection, game).undo_to
            if undo_to is None:
                return replace(view, turn=None)
            then = events.read(connection, game, undo_to)
            return _store(
                connection, game, StoredEvent(revision + 1, Kind.UNDO, events.now(), then.state, then.undo_to)
            )

    def keep_playing(self, game: int, revision: int) -> View:
        with self._acting(game, revision) as (connection, view):
            if not view.paused:
                return replace(view, turn=None)
            playing = _playing(view.state, view.seed)
            playing.keep_playing()
            undo_to = events.latest(connection, game).undo_to
            event = StoredEvent(revision + 1, Kind.KEEP_PLAYING, events.now(), playing.state, undo_to)
            return _store(connection, game, event)

    def note_hint(self, game: int, revision: int) -> View:
        """Record a hint before showing it. The revision stays, so a swipe already under way is not made stale."""
        with self._acting(game, revision) as (connection, _):
            connection.execute("UPDATE games SET hints = hints + 1 WHERE id = ?", (game,))
            return replace(_view(connection, game), turn=None)

    @contextmanager
    def _acting(self, game: int, revision: int) -> Iterator[tuple[sqlite3.Connection, View]]:
        with self._database.transaction(write=True) as connection:
            yield connection, _unless_stale(_view(connection, game), whole_number(revision, "revision"))


def _unless_stale(view: View, revision: int | None) -> View:
    if revision not in (None, view.revision):
        stale = StaleGame(f"game {view.id}", "it has gone on in another window", "Play on from where it is now")
        stale.view = view
        raise stale
    return view


def _playing(state: State, seed: int) -> Game:
    return Game.resume(state, seed=seed, stop_at_win=True)


def _open(connection: sqlite3.Connection, size: int | Size = 4, seed: int | None = None) -> View:
    seed = chosen_seed(seed)
    return _start(connection, Game(playable_size(size), seed).state, seed)


def _start(
    connection: sqlite3.Connection, state: State, seed: int, origin: Imported | None = None, *, practice: bool = False
) -> View:
    values = "{}x{}".format(*state.board.size), str(seed), bool(origin) and not practice, practice
    game = connection.execute(
        "INSERT INTO games (size, seed, imported, practice) VALUES (?, ?, ?, ?)", values
    ).lastrowid
    assert game is not None
    if origin:
        start = (str(origin.start.board), origin.start.score) if origin.start else (None, 0)
        finding = origin.finding or (None, None)
        connection.execute("INSERT INTO imports VALUES (?, ?, ?, ?, ?, ?)", (game, *start, *finding, origin.moves))
    return _store(connection, game, StoredEvent(0, Kind.START, events.now(), state))


def _store(connection: sqlite3.Connection, game: int, event: StoredEvent) -> View:
    events.append(connection, game, event)
    counts = event.kind is Kind.UNDO, event.kind is Kind.AUTOPLAY
    connection.execute("UPDATE games SET undos = undos + ?, autoplayed = autoplayed + ? WHERE id = ?", (*counts, game))
    _mark_played(connection, game)
    view = _view(connection, game)
    if view.unranked:  # what it earned before the first help stands
        return view
    connection.execute("UPDATE games SET earned = ? WHERE id = ?", (view.score, game))
    return replace(view, earned=view.score, best=max(view.best, view.score))


def _remove(connection: sqlite3.Connection, game: int) -> None:
    for table, key in (("events", "game"), ("imports", "game"), ("games", "id")):
        connection.execute(f"DELETE FROM {table} WHERE {key} = ?", (game,))


def _before_first_event(connection: sqlite3.Connection, view: View) -> Record:
    """The moves that were imported, or else just the game's start."""
    size = view.board.size
    row = connection.execute("SELECT start, start_score, moves FROM imports WHERE game = ?", (view.id,)).fetchone()
    if row is None:
        return Record(size, Game(size, view.seed).opening, seed=view.seed)
    if row["moves"] is None:
        return Record(size, start=events.stored_board(row["start"]), start_score=row["start_score"], seed=view.seed)
    from exact2048.records.formats import native

    earlier = native.parse(row["moves"].decode())
    # A seed must give every spawn, so it is dropped once the game has gone on under another.
    same_seed = not view.revision or (earlier.seed, earlier.index) == (view.seed, 0)
    return earlier if same_seed else replace(earlier, seed=None, index=0)


def _mark_played(connection: sqlite3.Connection, game: int) -> None:
    """A counter and not a time, so that setting the clock cannot change which game is resumed."""
    connection.execute("UPDATE games SET played = (SELECT max(played) FROM games) + 1 WHERE id = ?", (game,))


def _best(connection: sqlite3.Connection, size: str) -> int:
    query = """SELECT max(
        coalesce((SELECT max(earned) FROM games WHERE size = :size), 0),
        coalesce((SELECT earned FROM deleted_best WHERE size = :size), 0))"""
    best = connection.execute(query, {"size": size}).fetchone()[0]
    if not isinstance(best, int) or not isinstance(size, str):
        raise Damage("a best score cannot be read")
    return best


def _row(connection: sqlite3.Connection, game: int) -> sqlite3.Row:
    game = whole_number(game, "game", 0, _MAX_ID)
    row: sqlite3.Row | None = connection.execute("SELECT * FROM games WHERE id = ?", (game,)).fetchone()
    if row is None:
        raise NoSuchGame(f"game {game}", "it is not in the library", "`exact2048 games` lists those that are")
    return row


def _view(connection: sqlite3.Connection, game: int) -> View:
    row = _row(connection, game)
    first, last = events.read(connection, game, 0), events.latest(connection, game)
    with events.decoding(game):
        query = "SELECT start, start_score, verdict, reason FROM imports WHERE game = ?"
        start, points, verdict, reason = connection.execute(query, (game,)).fetchone() or (None, 0, None, None)
        seed, turn = int(row["seed"]), None
        if last.direction is not None:
            before = events.read(connection, game, last.revision - 1).state.board
            turn = Turn(before.slide(last.direction), last.spawn)
        return View(
            id=game,
            revision=last.revision,
            seed=seed,
            state=last.state,
            paused=_playing(last.state, seed).paused,
            turn=turn,
            can_undo=last.undo_to is not None,
            panel=Panel.of(last.state, State(events.stored_board(start), int(points)) if start else None),
            best=_best(connection, row["size"]),
            imported=bool(row["imported"]),
            undos=int(row["undos"]),
            hints=int(row["hints"]),
            autoplayed=int(row["autoplayed"]),
            started=datetime.fromtimestamp(first.at // 1000, UTC),
            played=datetime.fromtimestamp(last.at // 1000, UTC),
            earned=int(row["earned"]),
            practice=bool(row["practice"]),
            finding=Finding(str(verdict), str(reason)) if verdict else None,
        )
