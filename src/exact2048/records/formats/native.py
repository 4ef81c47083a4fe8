"""This package's own record: versioned JSON that holds everything a `Record` does."""

import json
import re
from array import array
from typing import Any

from exact2048.errors import InputError
from exact2048.records.document import Encoded
from exact2048.records.jsontext import COUNT, JsonReader, Nullable, Shape, checked
from exact2048.records.record import UNKNOWN_TIME, Checkpoint, Record, Undo, note
from exact2048.records.refusals import MOST, check_checkpoints, check_count, check_spawns, damaged, within
from exact2048.rules import Board, Direction, Spawn
from exact2048.rules.limits import MAX_INDEX, MAX_SEED, Size, board_size
from exact2048.text import quoted

VERSION = 1

_KEYS: dict[str, Shape] = {
    "format": str,
    "version": range(1, VERSION + 1),
    "size": [COUNT],
    "seed": Nullable(str),
    "index": range(MAX_INDEX + 1),
    "opening": [{"cell": COUNT, "tile": COUNT}],
    "start": Nullable(str),
    "start_score": COUNT,
    "stated_score": Nullable(COUNT),
    "halved_score": bool,
    "assisted": bool,
    "retries": COUNT,
    "other_rules": Nullable(str),
    "notes": dict,
    "moves": str,
    "spawn_cells": list,
    "spawn_tiles": list,
    "times": Nullable(list),
    "undos": {"after": COUNT, "steps": COUNT[1:], "time": Nullable(COUNT)},
    "checkpoints": {"after": COUNT, "undos": COUNT, "board": str},
}
"""In the order written. The last two give the shape of one entry. Most are a `Record`'s fields of the same name."""
_REQUIRED = ("format", "version", "size", "moves", "spawn_cells", "spawn_tiles")
_COLUMNS = {"spawn_cells": "B", "spawn_tiles": "B", "times": "q"}
_LETTERS, _DIRECTIONS = "".join(direction.letter for direction in Direction).encode(), bytes(Direction)
_FOURS = bytes({2: 0, 4: 1}.get(tile, 2) for tile in range(256))


def encode(record: Record) -> Encoded:
    """One key a line, and no key that has its default."""
    fields = {key: getattr(record, key, None) for key in _KEYS} | {
        "format": "exact2048",
        "version": VERSION,
        "seed": None if record.seed is None else str(record.seed),
        "opening": [{"cell": row * record.size[1] + column, "tile": tile} for (row, column), tile in record.opening],
        "start": record.start and str(record.start),
        "moves": record.directions.translate(bytes.maketrans(_DIRECTIONS, _LETTERS)).decode(),
        "spawn_cells": list(record.cells),
        "spawn_tiles": [4 if four else 2 for four in record.fours],
        "times": None if record.times is None else list(map(_known, record.times)),
        "undos": [undo._asdict() | {"time": _known(undo.time)} for undo in record.undos],
        "checkpoints": [{"after": at, "undos": n, "board": str(board)} for at, n, board, _ in record.checkpoints],
    }
    lines = [
        f'  "{key}": {json.dumps(value, separators=(",", ":"))}'
        for key, value in fields.items()
        if key in _REQUIRED or (value is not None if isinstance(_KEYS[key], Nullable) else value)
    ]
    return Encoded(("{\n" + ",\n".join(lines) + "\n}\n").encode())


def _known(time: int) -> int | None:
    return None if time == UNKNOWN_TIME else time


def parse(text: str) -> Record:
    fields = _fields(text)
    kind, _, sides, moves, cells, tiles = map(fields.pop, _REQUIRED)
    if kind != "exact2048":
        raise damaged("it is not 'exact2048'", "format")
    size = board_size(sides)
    check_checkpoints(len(fields.get("checkpoints", ())), size)
    for key, column in ("spawn_cells", cells), ("spawn_tiles", tiles), ("times", fields.get("times", moves)):
        if len(column) != len(moves):
            raise damaged(f"its length is {len(column):,}, but that of moves is {len(moves):,}", key)
    if wrong := re.search("[^URDL]", moves):
        raise damaged(f"{quoted(wrong[0])} is not U, R, D or L", f"move {wrong.end():,}")
    for key, value in fields.items():
        with within(key):
            fields[key] = _converted(key, value, size)
    directions = moves.encode().translate(bytes.maketrans(_LETTERS, _DIRECTIONS))
    record = Record(size, directions=directions, cells=bytes(cells), fours=bytes(tiles).translate(_FOURS), **fields)
    _check_sense(record)
    return check_spawns(record)


def _fields(text: str) -> dict[str, Any]:
    """The values that are not null. The version is judged first, since a newer one may differ in anything."""
    if (version := re.search(r'"version"\s*:\s*([0-9]{1,9})', text)) and int(version[1]) > VERSION:
        cause = f"it is a record of version {version[1]}, and this exact2048 reads up to version {VERSION}"
        raise InputError("", cause, "Upgrade exact2048")
    reader, fields = JsonReader(text), {}
    for key in reader.keys():  # noqa: SIM118
        if key not in _KEYS:
            raise damaged(f"{quoted(key)} is no key of a version {VERSION} record")
        if not (isinstance(_KEYS[key], Nullable) and reader.skip_null()):
            with within(key):
                fields[key] = _value(reader, key)
    reader.finish()
    for key in _REQUIRED:
        if key not in fields:
            raise damaged("it is missing", key)
    return fields


def _value(reader: JsonReader, key: str) -> Any:
    """A long list is read in pieces, and kept in its final form."""
    if key in _COLUMNS:
        return _column(reader, key)
    if not isinstance(shape := _KEYS[key], dict):
        return checked(reader.value(), shape, exact=True)
    entries: list[tuple[Any, ...]] = []
    for _ in reader.items():
        entries.append(tuple(map(checked(reader.value(), shape, exact=True).get, shape)))
        check_count(len(entries), MOST[key], key)
    return entries


def _column(reader: JsonReader, key: str) -> "array[int]":
    column = array(_COLUMNS[key])
    for batch in reader.batches():
        nulls = batch.count(None) if key == "times" else 0
        try:
            if type(batch[0]) is bool or (key == "times" and min(filter(None, batch), default=0) < 0):
                raise ValueError  # anything but a plain number or null comes in a batch of its own
            column.fromlist([UNKNOWN_TIME if time is None else time for time in batch] if nulls else batch)
        except (TypeError, ValueError, OverflowError):
            raise damaged("an entry is not a whole number within its range") from None
        check_count(len(column))
    return column


def _converted(key: str, value: Any, size: Size) -> Any:
    """A key's value as the `Record` holds it."""
    match key:
        case "seed":
            if not re.fullmatch("[0-9]{1,20}", value):
                raise damaged("it is not a number in decimal digits")
            return checked(int(value), range(MAX_SEED + 1))
        case "opening":
            if any(spawn["tile"] not in (2, 4) or spawn["cell"] >= size[0] * size[1] for spawn in value):
                raise damaged("a tile is not a 2 or a 4 on the board")
            return tuple(Spawn(divmod(spawn["cell"], size[1]), spawn["tile"]) for spawn in value)
        case "start":
            return Board.parse(value, size)
        case "other_rules":
            return note(value)
        case "notes":
            return {note(name): note(checked(text, str)) for name, text in value.items()}
        case "undos":
            return tuple(Undo(after, steps, UNKNOWN_TIME if time is None else time) for after, steps, time in value)
        case "checkpoints":
            return tuple(Checkpoint(after, undos, Board.parse(board, size)) for after, undos, board in value)
    return value


def _check_sense(record: Record) -> None:
    if bool(record.opening) == bool(record.start):
        raise damaged("it must have either an opening or a start")
    if record.start and not record.start.tiles:
        raise damaged("it has no tiles", "start")
    if record.opening and record.start_score:
        raise damaged("only a custom start has one", "start_score")
    bounds = [0, *(undo.after for undo in record.undos), len(record.directions)]
    if bounds != sorted(bounds):
        raise damaged("they are out of order, or come after more moves than there are", "undos")
    places = [(point.undos, point.after) for point in record.checkpoints]
    beside = all(undos <= len(record.undos) and bounds[undos] <= at <= bounds[undos + 1] for undos, at in places)
    if places != sorted(places) or not beside:
        raise damaged("they are out of order with the moves and undos", "checkpoints")
