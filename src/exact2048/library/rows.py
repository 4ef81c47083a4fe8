"""One game's rows: adding to them, and reading them as a view or a record. The caller holds the transaction."""

import sqlite3
from dataclasses import replace
from datetime import UTC, datetime

from exact2048.errors import InputError
from exact2048.library import events, practice
from exact2048.library.database import Damage
from exact2048.library.events import Kind, StoredEvent
from exact2048.library.imports import Finding, Imported
from exact2048.library.panel import Panel
from exact2048.library.view import View
from exact2048.records import Record
from exact2048.rules import Game, State, Turn
from exact2048.rules.limits import whole_number
from exact2048.rules.seeds import chosen_seed

GAME_TABLES = "events", "imports", "grades"
"""The tables, other than `games`, whose rows each belong to one game."""

_MAX_ID = 2**63 - 1


class NoSuchGame(InputError):
    """The game never existed, or was deleted."""


def view(connection: sqlite3.Connection, game: int, *, deleted_too: bool = False) -> View:
    row = connection.execute("SELECT * FROM games WHERE id = ?", (whole_number(game, "game", 0, _MAX_ID),)).fetchone()
    if row is None:
        raise NoSuchGame(f"game {game}", "it is not in the library", "Choose one of the saved games")
    if row["deleted"] is not None and not deleted_too:
        raise NoSuchGame(f"game {game}", "it was deleted", "Restore it from the deleted games, or choose another")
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
            paused=playing(last.state, seed).paused,
            turn=turn,
            can_undo=last.undo_to is not None,
            panel=Panel.of(last.state, State(events.stored_board(start), int(points)) if start else None),
            best=best(connection, row["size"]),
            imported=bool(row["imported"]),
            undos=int(row["undos"]),
            hints=int(row["hints"]),
            autoplayed=int(row["autoplayed"]),
            started=_time(first.at),
            played=_time(last.at),
            earned=int(row["earned"]),
            graded=practice.read(connection, game, last, row["drill"]) if row["practice"] else None,
            finding=Finding(str(verdict), str(reason)) if verdict else None,
            deleted=None if row["deleted"] is None else _time(row["deleted"]),
        )


def playing(state: State, seed: int) -> Game:
    return Game.resume(state, seed=seed, stop_at_win=True)


def record(connection: sqlite3.Connection, game: View) -> Record:
    with events.decoding(game.id):
        earlier = _before_first_event(connection, game)
    assisted = earlier.assisted or bool(game.hints or game.autoplayed or game.practice)
    return events.as_record(connection, game.id, replace(earlier, assisted=assisted))


def best(connection: sqlite3.Connection, size: str) -> int:
    query = """SELECT max(
        coalesce((SELECT max(earned) FROM games WHERE size = :size), 0),
        coalesce((SELECT earned FROM deleted_best WHERE size = :size), 0))"""
    score = connection.execute(query, {"size": size}).fetchone()[0]
    if not isinstance(score, int) or not isinstance(size, str):
        raise Damage("a best score cannot be read")
    return score


def start(connection: sqlite3.Connection, state: State, seed: int, origin: Imported | None = None) -> View:
    values = "{}x{}".format(*state.board.size), str(seed), bool(origin)
    game = connection.execute("INSERT INTO games (size, seed, imported) VALUES (?, ?, ?)", values).lastrowid
    assert game is not None
    if origin:
        position = (str(origin.start.board), origin.start.score) if origin.start else (None, 0)
        finding = origin.finding or (None, None)
        connection.execute("INSERT INTO imports VALUES (?, ?, ?, ?, ?, ?)", (game, *position, *finding, origin.moves))
    return store(connection, game, StoredEvent(0, Kind.START, events.now(), state))


def start_practice(connection: sqlite3.Connection, state: State, seed: int | None, drill: str | None = None) -> View:
    state = state._replace(won=False, playing_on=True)
    game = start(connection, state, chosen_seed(seed), Imported(state, state)).id
    connection.execute("UPDATE games SET imported = 0, practice = 1, drill = ? WHERE id = ?", (drill, game))
    return view(connection, game)


def store(connection: sqlite3.Connection, game: int, event: StoredEvent) -> View:
    events.append(connection, game, event)
    counts = event.kind is Kind.UNDO, event.kind is Kind.AUTOPLAY
    connection.execute("UPDATE games SET undos = undos + ?, autoplayed = autoplayed + ? WHERE id = ?", (*counts, game))
    mark_played(connection, game)
    now = view(connection, game)
    if now.unranked:  # what it earned before the first help stands
        return now
    connection.execute("UPDATE games SET earned = ? WHERE id = ?", (now.score, game))
    return replace(now, earned=now.score, best=max(now.best, now.score))


def mark_played(connection: sqlite3.Connection, game: int) -> None:
    """A counter and not a time, so that setting the clock cannot change which game is resumed."""
    connection.execute("UPDATE games SET played = (SELECT max(played) FROM games) + 1 WHERE id = ?", (game,))


def keep_best(connection: sqlite3.Connection, size: str, earned: int) -> None:
    """Keep a score whose game is gone."""
    connection.execute(
        "INSERT INTO deleted_best VALUES (?, ?) ON CONFLICT (size) DO UPDATE SET earned = max(earned, excluded.earned)",
        (size, earned),
    )


def remove(connection: sqlite3.Connection, game: int) -> None:
    for table in GAME_TABLES:
        connection.execute(f"DELETE FROM {table} WHERE game = ?", (game,))
    connection.execute("DELETE FROM games WHERE id = ?", (game,))


def _time(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds // 1000, UTC)


def _before_first_event(connection: sqlite3.Connection, game: View) -> Record:
    """The moves that were imported, or else just the game's start."""
    size = game.board.size
    row = connection.execute("SELECT start, start_score, moves FROM imports WHERE game = ?", (game.id,)).fetchone()
    if row is None:
        return Record(size, Game(size, game.seed).opening, seed=game.seed)
    if row["moves"] is None:
        return Record(size, start=events.stored_board(row["start"]), start_score=row["start_score"], seed=game.seed)
    from exact2048.records.formats import native

    earlier = native.parse(row["moves"].decode())
    # A seed must give every spawn, so it is dropped once the game has gone on under another.
    same_seed = not game.revision or (earlier.seed, earlier.index) == (game.seed, 0)
    return earlier if same_seed else replace(earlier, seed=None, index=0)
