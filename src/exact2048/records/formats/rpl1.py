"""RPL1, the replay of 2048-next and 2048EndgameTablebase: raw, or in base64 after a prefix."""

import base64
import re
import zlib
from array import array
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain, repeat, takewhile
from operator import itemgetter

from exact2048.records.certainty import STATED, Reading
from exact2048.records.document import Encoded
from exact2048.records.pasted import left_out
from exact2048.records.record import UNKNOWN_TIME, Checkpoint, Record, Undo, note
from exact2048.records.refusals import (
    MOST,
    cannot_hold,
    check_checkpoints,
    check_count,
    check_spawns,
    damaged,
    unsupported,
)
from exact2048.rules import Board, Spawn
from exact2048.rules.limits import board_size
from exact2048.rules.notation import fold
from exact2048.text import counted, quoted

MAGIC, TEXT_PREFIX = b"RPL1", "REPLAY_v1RPL_B64_"
HAS_START_TIME, HAS_UNDO, HAS_CHECKPOINTS, WIDE_TILES = 1, 2, 4, 8
UNDO, UNDO_SEVERAL, CHECKPOINT, EXTENSION, END, LONG_MOVE = range(0x80, 0x86)
MODE, RULES, LARGE_SPAWN, RANKED_SEED, DIFFICULTY, AI_USED = 1, 2, 8, 100, 101, 102
NOTES = {MODE: "mode", 3: "challenge", 4: "site seed"}
"""The extensions that are text, and the notes in which they are kept."""
UNTIMED = 0xFFFFFFFF
SHORT_CELLS = 16
"""The cells that a one-byte move can name."""
EXPONENT_BITS = 5

_VARINT = rb"[\x80-\xff]{0,8}+[\x00-\x7f]"
_NUMBER = re.compile(_VARINT)
_MOVE = re.compile(rb"([\x00-\x7f]|\x85[\x00-\x7f]%b[\x00-\x7f])(%b)" % (_VARINT, _VARINT))
"""A short or a long move, and its time."""
_MOVES = re.compile(rb"(?:%b){1,32768}+" % _MOVE.pattern)
_LEAST_BYTES = 11
_MAX_EXTRA_WORDS = 30
_MAX_EXTENSIONS = 100_000
_MAX_SIDE, _MAX_OPENING = 15, 255


def read(text: str) -> Reading[Record]:
    """The text form. Its checksum shows where it ends, whatever words follow."""
    words = text[len(TEXT_PREFIX) :].split()
    coded = len(list(takewhile(re.compile("[A-Za-z0-9+/=]+").fullmatch, words)))
    for end in range(coded, max(coded - _MAX_EXTRA_WORDS, 0), -1):
        with suppress(ValueError):
            _checked_body(data := base64.b64decode("".join(words[:end]), validate=True))
            break
    else:
        try:
            end, data = len(words), base64.b64decode("".join(words), validate=True)
        except ValueError:
            raise damaged(f"what follows {TEXT_PREFIX} is not valid base64") from None
    return Reading(parse(data), STATED, left_out(" ".join(words[end:]), "after"))


def parse(data: bytes) -> Record:
    return check_spawns(_Decoder(_checked_body(data)).record())


def _checked_body(data: bytes) -> bytes:
    if len(data) < _LEAST_BYTES:
        raise damaged("it is too short to be an RPL1 replay")
    if not data.startswith(MAGIC):
        raise damaged("its bytes do not start with RPL1")
    for ending in (b"", b"\n", b"\r\n"):  # some programs end every file with a newline
        end = len(data) - len(ending)
        if data.endswith(ending) and zlib.crc32(data[: end - 4]).to_bytes(4, "little") == data[end - 4 : end]:
            return data[: end - 4]
    raise damaged("its checksum does not match its content")


class _Decoder:
    """A cursor in the bytes before the checksum. It begins after the header."""

    def __init__(self, body: bytes) -> None:
        self._body, self._at = body, len(MAGIC)
        shape, flags, count = self._take(3)
        if 0 in divmod(shape, 16):
            raise damaged("a side of the board is 0", "header")
        if flags >= 2 * WIDE_TILES:
            raise unsupported(f"the flag byte {flags:#04x}", "header")
        self._size = rows, columns = board_size(divmod(shape, 16))
        self._cells = rows * columns
        notes = _start_note(_value(self._number())) if flags & HAS_START_TIME else {}
        opening = tuple(self._opening_tile(wide=bool(flags & WIDE_TILES)) for _ in range(count))
        self._head = Record(self._size, opening, notes=notes)
        self._extensions = 0

    def record(self) -> Record:
        moves, times = bytearray(), array("q")  # three bytes a move: its direction, cell and four
        undos: list[Undo] = []
        points: list[Checkpoint] = []
        while self._at < len(self._body):
            if run := _MOVES.match(self._body, self._at):
                parts, self._at = _MOVE.split(run[0]), run.end()
                moves += b"".join(map(_move, parts[1::3]))
                times.extend(map(_time, parts[2::3]))
                check_count(len(times))
                continue
            (kind,) = self._take(1)
            if kind in (UNDO, UNDO_SEVERAL):
                if not (steps := 1 if kind == UNDO else _value(self._number())):
                    raise self._damaged("an undo takes back no move")
                undos.append(Undo(len(times), steps, _time(self._number())))
                check_count(len(undos), MOST["undos"], "undos")
            elif kind == CHECKPOINT:
                points.append(Checkpoint(len(times), len(undos), self._board()))
                check_checkpoints(len(points), self._size)
            elif kind == EXTENSION:
                self._extend(_value(self._number()), self._take(_value(self._number())))
            elif kind > LONG_MOVE:
                raise self._damaged(f"{kind:#04x} starts no known record")
            elif kind != END:
                raise self._damaged("a move is malformed or runs into the checksum")
            elif self._at < len(self._body):
                raise self._damaged("there is data after the end record")

        directions, cells, fours = (bytes(moves[at::3]) for at in range(3))
        if odd := re.search(rb"[^\0-\3]", directions):
            way, place = odd[0][0], f"move {odd.end():,}"
            raise unsupported("a diagonal move", place) if way < 8 else damaged(f"{way} is no direction", place)
        first = None if self._head.opening or not points else points.pop(0)
        if not (self._head.opening or (first and not first.after and not first.undos and first.board.tiles)):
            raise damaged("it has no starting tiles")
        return replace(
            self._head,
            start=first and first.board,
            directions=directions,
            cells=cells,
            fours=fours,
            times=None if times.count(UNKNOWN_TIME) == len(times) else times,
            undos=tuple(undos),
            checkpoints=tuple(points),
        )

    def _extend(self, kind: int, content: bytes) -> None:
        """Take what an extension record says. An unknown one is skipped."""
        self._extensions += 1
        check_count(self._extensions, _MAX_EXTENSIONS, "extension records")
        head, text = self._head, note(content.decode(errors="backslashreplace"))
        if kind in NOTES:
            head.notes[NOTES[kind]] = text
        if kind == RANKED_SEED:
            head.notes["ranked seed"] = note(content[1:].hex())
        elif kind == MODE and text and not text.startswith(("standard_", "classic_", "board_")):
            self._head = replace(head, other_rules=f"its mode is {quoted(text)}")
        elif kind == DIFFICULTY and any(content) and not head.other_rules:
            self._head = replace(head, other_rules=f"its difficulty was set to {max(content)}")
        elif kind == AI_USED:
            self._head = replace(head, assisted=True)
        elif kind == RULES and text != "pow2":
            raise unsupported(f"the rule set {quoted(text)}")
        elif kind == LARGE_SPAWN:
            raise unsupported("a spawn larger than 4")

    def _opening_tile(self, *, wide: bool) -> Spawn:
        cell, four = divmod(_value(self._number()), 2) if wide else divmod(self._take(1)[0], SHORT_CELLS)[::-1]
        if four > 1 or cell >= self._cells:
            raise self._damaged("an opening tile is not a 2 or a 4 on the board")
        return Spawn(divmod(cell, self._size[1]), 4 if four else 2)

    def _board(self) -> Board:
        bits = int.from_bytes(self._take((EXPONENT_BITS * self._cells + 7) // 8), "little")
        exponents = [(bits >> EXPONENT_BITS * cell) % 2**EXPONENT_BITS for cell in range(self._cells)]
        return Board.from_exponents(fold(exponents, self._size))

    def _number(self) -> bytes:
        if not (digits := _NUMBER.match(self._body, self._at)):
            self._take(9)
            raise self._damaged("a number has too many digits")
        return self._take(len(digits[0]))

    def _take(self, count: int) -> bytes:
        if self._at + count > len(self._body):
            raise self._damaged("a field runs into the checksum")
        self._at += count
        return self._body[self._at - count : self._at]

    def _damaged(self, cause: str) -> Exception:
        return damaged(cause, f"byte {self._at:,}")


@lru_cache(maxsize=2**12)
def _move(code: bytes) -> bytes:
    if len(code) == 1:
        return bytes([code[0] & 3, code[0] >> 2 & 15, code[0] >> 6])
    return bytes([code[1], min(_value(code[2:-1]), 255), code[-1]])


@lru_cache(maxsize=2**14)
def _time(digits: bytes) -> int:
    return UNKNOWN_TIME if (time := _value(digits)) == UNTIMED else time


def _value(digits: bytes) -> int:
    return sum((digit & 0x7F) << 7 * place for place, digit in enumerate(digits))


def _start_note(stamp: int) -> dict[str, str]:
    with suppress(OverflowError, OSError, ValueError):
        seconds = stamp if stamp < 2**32 else stamp // 1000
        return {"started": datetime.fromtimestamp(seconds, UTC).isoformat()}
    return {}


def encode_text(record: Record) -> Encoded:
    data, losses = encode(record)
    return Encoded(TEXT_PREFIX.encode() + base64.b64encode(data), losses)


def encode(record: Record) -> Encoded:
    """An ordinary game takes the plain shape that every other reader allows: no flags, no extensions."""
    rows, columns = record.size
    if max(record.size) > _MAX_SIDE:
        raise cannot_hold("rpl1", f"a board with a side above {_MAX_SIDE}")
    if len(record.opening) > _MAX_OPENING:
        raise cannot_hold("rpl1", f"more than {_MAX_OPENING} opening tiles")
    wide = rows * columns > SHORT_CELLS
    flags = HAS_UNDO * bool(record.undos) | HAS_CHECKPOINTS * bool(record.checkpoints)
    data = bytearray([*MAGIC, 16 * rows + columns, flags | WIDE_TILES * wide, len(record.opening)])
    for (row, column), tile in record.opening:
        cell, four = row * columns + column, int(tile == 4)
        data += _varint(2 * cell + four if wide else cell + SHORT_CELLS * four)
    if record.start is not None:
        data += _written_board(record.start)
    extensions = {kind: record.notes[name] for kind, name in NOTES.items() if name in record.notes}
    for kind, text in (extensions | ({AI_USED: ""} if record.assisted else {})).items():
        content = text.encode(errors="replace")
        data += bytes([EXTENSION, *_varint(kind), *_varint(len(content))]) + content

    events = _events(record)
    moves = zip(record.directions, record.cells, record.fours, record.times or repeat(UNKNOWN_TIME), strict=False)
    for done, (direction, cell, four, time) in enumerate(moves):
        data += events.get(done, b"")
        if cell < SHORT_CELLS:
            data.append(direction + 4 * cell + 64 * four)
        else:
            data += bytes([LONG_MOVE, direction, *_varint(cell), four])
        data += _written_time(time)
    data += events.get(len(record.directions), b"")
    data.append(END)
    return Encoded(bytes(data) + zlib.crc32(data).to_bytes(4, "little"), _losses(record))


def _losses(record: Record) -> tuple[str, ...]:
    left_out = replace(record, notes={k: v for k, v in record.notes.items() if k not in NOTES.values()})
    if "mode" in record.notes and quoted(record.notes["mode"]) in (record.other_rules or ""):
        left_out = replace(left_out, other_rules=None)  # the mode says it again
    losses = [
        phrase for field, phrase in left_out.extras().items() if field not in ("undos", "checkpoints", "assisted")
    ]
    times = chain(record.times or (), (undo.time for undo in record.undos))
    if too_long := sum(time >= UNTIMED for time in times):
        losses.append(f"{counted(too_long, 'time')} of more than 49 days")
    return tuple(losses)


def _events(record: Record) -> dict[int, bytearray]:
    """Undos and checkpoints, by the number of moves before them."""
    ordered: list[tuple[int, Undo | Checkpoint]] = [(point.undos, point) for point in record.checkpoints]
    ordered += enumerate(record.undos)
    events: defaultdict[int, bytearray] = defaultdict(bytearray)
    for _, event in sorted(ordered, key=itemgetter(0)):  # stable: a checkpoint stays before the undo that follows it
        if isinstance(event, Checkpoint):
            events[event.after] += _written_board(event.board)
        else:
            kind = [UNDO] if event.steps == 1 else [UNDO_SEVERAL, *_varint(event.steps)]
            events[event.after] += bytes(kind) + _written_time(event.time)
    return events


def _written_board(board: Board) -> bytes:
    exponents = [exponent for row in board.exponents for exponent in row]
    if max(exponents) >= 2**EXPONENT_BITS:
        raise cannot_hold("rpl1", f"a stated board with a tile above 2^{2**EXPONENT_BITS - 1}")
    bits = sum(exponent << EXPONENT_BITS * cell for cell, exponent in enumerate(exponents))
    return bytes([CHECKPOINT]) + bits.to_bytes((EXPONENT_BITS * len(exponents) + 7) // 8, "little")


def _written_time(time: int) -> bytearray:
    return _varint(time if 0 <= time < UNTIMED else UNTIMED)


def _varint(value: int) -> bytearray:
    digits = bytearray()
    while value >= 0x80:
        digits.append(value & 0x7F | 0x80)
        value >>= 7
    digits.append(value)
    return digits
