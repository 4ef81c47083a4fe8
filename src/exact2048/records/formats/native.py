"""This package's own record: versioned JSON that holds everything a `Record` does."""

import json
import re
from array import array
from typing import Any

from exact2048.errors import InputError
from exact2048.records.document import Encoded
from exact2048.records.jsontext import JsonReader, number, typed
from exact2048.records.notes import note
from exact2048.records.record import UNKNOWN_TIME, Checkpoint, Record, Undo
from exact2048.records.refusals import (
    MAX_CHECKPOINTS,
    MAX_UNDOS,
    check_checkpoints,
    check_count,
    damaged,
    damaged_move,
    within,
)
from exact2048.rules import Board, Direction, Spawn
from exact2048.rules.limits import MAX_INDEX, MAX_SEED, Size, board_size
from exact2048.text import quoted

NAME = "exact2048"
VERSION = 1

_LETTERS = "".join(direction.letter for direction in Direction)
_DIRECTIONS = bytes(range(len(_LETTERS)))
_COLUMNS = {"spawn_cells": "B", "spawn_tiles": "B", "times": "q"}
_EVENTS = {"undos": MAX_UNDOS, "checkpoints": MAX_CHECKPOINTS}
_DEFAULTS: dict[str, Any] = {
    "seed": None,
    "index": 0,
    "opening": [],
    "start": None,
    "start_score": 0,
    "stated_score": None,
    "halved_score": False,
    "assisted": False,
    "retries": 0,
    "other_rules": None,
    "notes": {},
    "times": None,
    "undos": [],
    "checkpoints": [],
}
_REQUIRED = ("format", "version", "size", "moves", "spawn_cells", "spawn_tiles")


def encode(record: Record) -> Encoded:
    """One key a line, and no key that has its default."""
    fields = {
        "format": NAME,
        "version": VERSION,
        "size": record.size,
        "seed": None if record.seed is None else str(record.seed),
        "index": record.index,
        "opening": [{"cell": row * record.size[1] + column, "tile": tile} for (row, column), tile in record.opening],
        "start": None if record.start is None else str(record.start),
        "start_score": record.start_score,
        "stated_score": record.stated_score,
        "halved_score": record.halved_score,
        "assisted": record.assisted,
        "retries": record.retries,
        "other_rules": record.other_rules,
        "notes": record.notes,
        "moves": record.directions.translate(bytes.maketrans(_DIRECTIONS, _LETTERS.encode())).decode(),
        "spawn_cells": list(record.cells),
        "spawn_tiles": [4 if four else 2 for four in record.fours],
        "times": None if record.times is None else list(map(_known, record.times)),
        "undos": [{"after": undo.after, "steps": undo.steps, "time": _known(undo.time)} for undo in record.undos],
        "checkpoints": [{"after": at, "undos": n, "board": str(board)} for at, n, board, _ in record.checkpoints],
    }
    lines = [
        f'  "{key}": {json.dumps(value, separators=(",", ":"))}'
        for key, value in fields.items()
        if key in _REQUIRED or value != _DEFAULTS[key]
    ]
    return Encoded(("{\n" + ",\n".join(lines) + "\n}\n").encode())


def _known(time: int) -> int | None:
    return None if time == UNKNOWN_TIME else time


def parse(text: str) -> Record:
    fields = _fields(text)
    sides = typed(fields["size"], list, "size")
    size = board_size(tuple(number(side, "size") for side in sides))  # type: ignore[arg-type]
    directions, cells, tiles = _moves(fields)
    fours = tiles.translate(bytes.maketrans(b"\2\4", b"\0\1"))
    opening = tuple(_spawn(entry, size) for entry in typed(fields["opening"], list, "opening"))
    start = None if fields["start"] is None else _board(fields["start"], size, "start")
    if bool(opening) == (start is not None):
        raise damaged("it must have either an opening or a start")
    if start and not start.tiles:
        raise damaged("it has no tiles", "start")
    if opening and fields["start_score"] != 0:
        raise damaged("only a custom start has one", "start_score")
    undos = tuple(fields["undos"])
    check_checkpoints(len(fields["checkpoints"]), size)
    checkpoints = tuple(_checkpoint(entry, size) for entry in fields["checkpoints"])
    _check_order(undos, checkpoints, len(directions))
    stated, rules = fields["stated_score"], fields["other_rules"]
    record = Record(
        size=size,
        opening=opening,
        start=start,
        start_score=number(fields["start_score"], "start_score"),
        directions=directions,
        cells=cells,
        fours=fours,
        times=fields["times"],
        undos=undos,
        checkpoints=checkpoints,
        retries=number(fields["retries"], "retries"),
        seed=None if fields["seed"] is None else _seed(fields["seed"]),
        index=number(fields["index"], "index", most=MAX_INDEX),
        assisted=typed(fields["assisted"], bool, "assisted"),
        stated_score=None if stated is None else number(stated, "stated_score"),
        halved_score=typed(fields["halved_score"], bool, "halved_score"),
        other_rules=None if rules is None else note(typed(rules, str, "other_rules")),
        notes={note(k): note(typed(v, str, "notes")) for k, v in typed(fields["notes"], dict, "notes").items()},
    )
    _check_each(record, cells, bytes(range(size[0] * size[1])), "the spawn is off the board")
    _check_each(record, tiles, b"\2\4", "the spawn is neither a 2 nor a 4")
    return record


def _fields(text: str) -> dict[str, Any]:
    """Every key's value. The version is judged first, wherever it stands: a newer one may differ in anything."""
    if (version := re.search(r'"version"\s*:\s*([0-9]{1,9})', text)) and int(version[1]) > VERSION:
        cause = f"it is a record of version {version[1]}, and this exact2048 reads up to version {VERSION}"
        raise InputError("", cause, "Upgrade exact2048")
    reader, fields = JsonReader(text), dict(_DEFAULTS)
    for key in reader.keys():  # noqa: SIM118
        if key == "times" and reader.skip_null():
            continue
        if key in _COLUMNS:
            fields[key] = _column(reader, key)
        elif key in _EVENTS:
            fields[key] = events = []
            for _ in reader.items():
                events.append(_undo(reader.value()) if key == "undos" else _point(reader.value()))
                check_count(len(events), _EVENTS[key], key)
        elif key in _REQUIRED or key in _DEFAULTS:
            fields[key] = reader.value()
        else:
            raise damaged(f"{quoted(key)} is no key of a version {VERSION} record")
    reader.finish()
    for key in _REQUIRED:
        if key not in fields:
            raise damaged("it is missing", key)
    if fields["format"] != NAME:
        raise damaged(f"it is not '{NAME}'", "format")
    number(fields["version"], "version", 1, VERSION)
    return fields


def _column(reader: JsonReader, key: str) -> "array[int]":
    column = array(_COLUMNS[key])
    for batch in reader.batches():
        nulls = batch.count(None) if key == "times" else 0
        try:
            if type(batch[0]) is bool or (key == "times" and min(filter(None, batch), default=0) < 0):
                raise ValueError  # anything but a plain number or null comes in a batch of its own
            column.fromlist([UNKNOWN_TIME if time is None else time for time in batch] if nulls else batch)
        except (TypeError, ValueError, OverflowError):
            raise damaged("an entry is not a whole number within its range", key) from None
        check_count(len(column))
    return column


def _moves(fields: dict[str, Any]) -> tuple[bytes, bytes, bytes]:
    moves = typed(fields["moves"], str, "moves")
    check_count(len(moves))
    if wrong := re.search(f"[^{_LETTERS}]", moves):
        raise damaged(f"{quoted(wrong[0])} is not U, R, D or L", f"move {wrong.start() + 1:,}")
    for key in _COLUMNS:
        if fields[key] is not None and len(fields[key]) != len(moves):
            raise damaged(f"its length is {len(fields[key]):,}, but that of moves is {len(moves):,}", key)
    directions = moves.encode().translate(bytes.maketrans(_LETTERS.encode(), _DIRECTIONS))
    return directions, fields["spawn_cells"].tobytes(), fields["spawn_tiles"].tobytes()


def _check_each(record: Record, column: bytes, allowed: bytes, cause: str) -> None:
    if wrong := column.translate(None, allowed):
        at = column.index(wrong[0])
        before = record.first(at)
        sound = max(before.cells, default=0) < record.size[0] * record.size[1] and max(before.fours, default=0) < 2
        raise damaged_move(cause, f"move {at + 1:,}", before if sound else None)


def _entry(value: Any, keys: tuple[str, ...], place: str) -> list[Any]:
    if typed(value, dict, place).keys() != set(keys):
        raise damaged(f"each entry must have just the keys {', '.join(keys)}", place)
    return [value[key] for key in keys]


def _spawn(value: Any, size: Size) -> Spawn:
    cell, tile = _entry(value, ("cell", "tile"), "opening")
    if number(tile, "opening") not in (2, 4):
        raise damaged("a tile is neither a 2 nor a 4", "opening")
    return Spawn(divmod(number(cell, "opening", most=size[0] * size[1] - 1), size[1]), tile)


def _undo(value: Any) -> Undo:
    after, steps, time = _entry(value, Undo._fields, "undos")
    return Undo(
        number(after, "undos"), number(steps, "undos", 1), UNKNOWN_TIME if time is None else number(time, "undos")
    )


def _point(value: Any) -> tuple[int, int, str]:
    """A checkpoint whose board waits for the size, which may come later in the file."""
    after, undos, board = _entry(value, Checkpoint._fields[:3], "checkpoints")
    return number(after, "checkpoints"), number(undos, "checkpoints"), typed(board, str, "checkpoints")


def _checkpoint(point: tuple[int, int, str], size: Size) -> Checkpoint:
    return Checkpoint(*point[:2], _board(point[2], size, "checkpoints"))


def _board(value: Any, size: Size, place: str) -> Board:
    text = typed(value, str, place)
    with within(place):
        return Board.parse(text, size)


def _seed(value: Any) -> int:
    if not re.fullmatch("[0-9]{1,20}", typed(value, str, "seed")):
        raise damaged("it is not a number in decimal digits", "seed")
    return number(int(value), "seed", most=MAX_SEED)


def _check_order(undos: tuple[Undo, ...], checkpoints: tuple[Checkpoint, ...], moves: int) -> None:
    bounds = [0, *(undo.after for undo in undos), moves]
    if bounds != sorted(bounds):
        raise damaged("they are out of order, or come after more moves than there are", "undos")
    places = [(point.undos, point.after) for point in checkpoints]
    if places != sorted(places) or any(n > len(undos) or not bounds[n] <= at <= bounds[n + 1] for n, at in places):
        raise damaged("they are out of order with the moves and undos", "checkpoints")
