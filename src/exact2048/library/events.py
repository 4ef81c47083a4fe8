"""A game as the library keeps it: a list of events that only grows."""

import sqlite3
import time
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from exact2048.library.database import Damage
from exact2048.records import UNKNOWN_TIME, Record, Undo
from exact2048.rules import Board, Direction, Spawn, State


class Kind(StrEnum):
    START = "start"
    MOVE = "move"
    AUTOPLAY = "autoplay"
    UNDO = "undo"
    KEEP_PLAYING = "keep playing"


class StoredEvent(NamedTuple):
    revision: int
    kind: Kind
    at: int
    """Unix time in milliseconds."""
    state: State
    """The game after the event."""
    undo_to: int | None = None
    """The revision whose state an undo would bring back."""
    direction: Direction | None = None
    spawn: Spawn | None = None


def now() -> int:
    return time.time_ns() // 1_000_000


@contextmanager
def decoding(game: int) -> Iterator[None]:
    """Stored values that do not convert are damage, not the caller's mistake."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise Damage(f"game {game} cannot be read") from error


def append(connection: sqlite3.Connection, game: int, event: StoredEvent) -> None:
    board, *numbers = event.state
    cell = tile = None
    if event.spawn:
        (row, column), tile = event.spawn
        cell = row * board.size[1] + column
    values = game, event.revision, event.kind, event.at, event.undo_to, event.direction, cell, tile, str(board)
    connection.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*values, *numbers))


def read(connection: sqlite3.Connection, game: int, revision: int) -> StoredEvent:
    row = connection.execute("SELECT * FROM events WHERE game = ? AND revision = ?", (game, revision)).fetchone()
    return _decode(game, row)


def latest(connection: sqlite3.Connection, game: int) -> StoredEvent:
    row = connection.execute("SELECT * FROM events WHERE game = ? ORDER BY revision DESC LIMIT 1", (game,)).fetchone()
    return _decode(game, row)


def stored_board(text: str) -> Board:
    return Board(map(int, line.split(",")) for line in text.split("/"))


def _decode(game: int, row: sqlite3.Row) -> StoredEvent:
    with decoding(game):
        board = stored_board(row["board"])
        counts = int(row["score"]), int(row["moves"]), int(row["fours"])
        state = State(board, *counts, bool(row["won"]), bool(row["playing_on"]))
        event = StoredEvent(int(row["revision"]), Kind(row["kind"]), int(row["at"]), state, row["undo_to"])
        if event.kind not in (Kind.MOVE, Kind.AUTOPLAY):
            return event
        spawn = Spawn(divmod(row["spawn_cell"], board.size[1]), row["spawn_tile"])
        return event._replace(direction=Direction(row["direction"]), spawn=spawn)


def as_record(connection: sqlite3.Connection, game: int, earlier: Record) -> Record:
    """`earlier`, which leads to the game's first event, and then every move and undo, each with its time."""
    first, last = read(connection, game, 0), latest(connection, game)
    directions, cells, fours = bytearray(earlier.directions), bytearray(earlier.cells), bytearray(earlier.fours)
    times = array("q", earlier.times or [UNKNOWN_TIME] * len(directions))
    undos, before = list(earlier.undos), first.at
    query = """SELECT kind, at, direction, spawn_cell, spawn_tile FROM events
        WHERE game = ? AND revision > 0 ORDER BY revision"""
    with decoding(game):
        for kind, at, direction, cell, tile in connection.execute(query, (game,)):
            if kind == Kind.KEEP_PLAYING:
                continue
            took, before = max(0, at - before), at  # the clock may have been set back
            if kind == Kind.UNDO:
                undos.append(Undo(len(directions), time=took))
            else:
                directions.append(direction)
                cells.append(cell)
                fours.append(tile == 4)
                times.append(took)
    if len(directions) - sum(undo.steps for undo in undos) != last.state.moves:
        raise Damage(f"moves of game {game} are missing")
    return replace(
        earlier,
        directions=bytes(directions),
        cells=bytes(cells),
        fours=bytes(fours),
        times=times,
        undos=tuple(undos),
        stated_score=last.state.score,
    )
