"""Writing RPL1. An ordinary game takes the plain shape that every other reader allows: no flags, no extensions."""

import base64
import zlib
from collections import defaultdict
from dataclasses import replace
from itertools import chain, repeat
from operator import itemgetter

from exact2048.records.document import Encoded
from exact2048.records.formats import rpl1
from exact2048.records.record import UNKNOWN_TIME, Checkpoint, Record, Undo
from exact2048.records.refusals import cannot_hold
from exact2048.rules import Board
from exact2048.text import counted, quoted

_MAX_SIDE = 15
_MAX_OPENING = 255
_HELD = ("undos", "checkpoints", "assisted")


def encode_text(record: Record) -> Encoded:
    data, losses = encode(record)
    return Encoded(rpl1.TEXT_PREFIX.encode() + base64.b64encode(data), losses)


def encode(record: Record) -> Encoded:
    rows, columns = record.size
    if max(record.size) > _MAX_SIDE:
        raise cannot_hold("rpl1", f"a board with a side above {_MAX_SIDE}")
    if len(record.opening) > _MAX_OPENING:
        raise cannot_hold("rpl1", f"more than {_MAX_OPENING} opening tiles")
    wide = rows * columns > rpl1.SHORT_CELLS
    flags = rpl1.HAS_UNDO * bool(record.undos) | rpl1.HAS_CHECKPOINTS * bool(record.checkpoints)
    data = bytearray([*rpl1.MAGIC, 16 * rows + columns, flags | rpl1.WIDE_TILES * wide, len(record.opening)])
    for (row, column), tile in record.opening:
        cell, four = row * columns + column, int(tile == 4)
        data += _varint(2 * cell + four if wide else cell + rpl1.SHORT_CELLS * four)
    if record.start is not None:
        data += _checkpoint(record.start)
    extensions = {kind: record.notes[name] for kind, name in rpl1.NOTES.items() if name in record.notes}
    for kind, text in (extensions | ({rpl1.AI_USED: ""} if record.assisted else {})).items():
        content = text.encode(errors="replace")
        data += bytes([rpl1.EXTENSION, *_varint(kind), *_varint(len(content))]) + content

    events = _events(record)
    moves = zip(record.directions, record.cells, record.fours, record.times or repeat(UNKNOWN_TIME), strict=False)
    for done, (direction, cell, four, time) in enumerate(moves):
        data += events.get(done, b"")
        if cell < rpl1.SHORT_CELLS:
            data.append(direction + 4 * cell + 64 * four)
        else:
            data += bytes([rpl1.LONG_MOVE, direction, *_varint(cell), four])
        data += _time(time)
    data += events.get(len(record.directions), b"")
    data.append(rpl1.END)
    return Encoded(bytes(data) + zlib.crc32(data).to_bytes(4, "little"), _losses(record))


def _losses(record: Record) -> tuple[str, ...]:
    left_out = replace(record, notes={k: v for k, v in record.notes.items() if k not in rpl1.NOTES.values()})
    if "mode" in record.notes and quoted(record.notes["mode"]) in (record.other_rules or ""):
        left_out = replace(left_out, other_rules=None)  # the mode says it again
    losses = [phrase for field, phrase in left_out.extras().items() if field not in _HELD]
    times = chain(record.times or (), (undo.time for undo in record.undos))
    if too_long := sum(time >= rpl1.UNTIMED for time in times):
        losses.append(f"{counted(too_long, 'time')} of more than 49 days")
    return tuple(losses)


def _events(record: Record) -> dict[int, bytearray]:
    """Undos and checkpoints, by the number of moves before them."""
    ordered: list[tuple[int, Undo | Checkpoint]] = [(point.undos, point) for point in record.checkpoints]
    ordered += enumerate(record.undos)
    events: defaultdict[int, bytearray] = defaultdict(bytearray)
    for _, event in sorted(ordered, key=itemgetter(0)):  # stable: a checkpoint stays before the undo that follows it
        if isinstance(event, Checkpoint):
            events[event.after] += _checkpoint(event.board)
        else:
            kind = [rpl1.UNDO] if event.steps == 1 else [rpl1.UNDO_SEVERAL, *_varint(event.steps)]
            events[event.after] += bytes(kind) + _time(event.time)
    return events


def _checkpoint(board: Board) -> bytes:
    exponents = [exponent for row in board.exponents for exponent in row]
    if max(exponents) >= 2**rpl1.EXPONENT_BITS:
        raise cannot_hold("rpl1", f"a stated board with a tile above 2^{2**rpl1.EXPONENT_BITS - 1}")
    bits = sum(exponent << rpl1.EXPONENT_BITS * cell for cell, exponent in enumerate(exponents))
    return bytes([rpl1.CHECKPOINT]) + bits.to_bytes((rpl1.EXPONENT_BITS * len(exponents) + 7) // 8, "little")


def _time(time: int) -> bytearray:
    return _varint(time if 0 <= time < rpl1.UNTIMED else rpl1.UNTIMED)


def _varint(value: int) -> bytearray:
    digits = bytearray()
    while value >= 0x80:
        digits.append(value & 0x7F | 0x80)
        value >>= 7
    digits.append(value)
    return digits
