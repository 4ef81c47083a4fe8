"""Reading RPL1, the replay of 2048-next and 2048EndgameTablebase: raw, or in base64 after a prefix."""

import base64
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import takewhile

from exact2048.records.certainty import STATED, Reading
from exact2048.records.formats import rpl1_layout as layout
from exact2048.records.formats.rpl1_layout import Extension
from exact2048.records.formats.rpl1_moves import RUN, Moves
from exact2048.records.notes import note
from exact2048.records.pasted import left_out
from exact2048.records.record import UNKNOWN_TIME, Checkpoint, Record, Undo
from exact2048.records.refusals import MAX_UNDOS, DamagedMove, check_checkpoints, check_count, damaged, unsupported
from exact2048.rules import Board, Spawn
from exact2048.rules.limits import Size, board_size
from exact2048.rules.notation import fold
from exact2048.text import quoted

_LEAST_BYTES = 11
_BASE64 = re.compile("[A-Za-z0-9+/=]+")
_MAX_EXTRA_WORDS = 30
_MAX_EXTENSIONS = 100_000
_ORDINARY_MODES = ("standard_", "classic_", "board_")


class _Cursor:
    def __init__(self, body: bytes) -> None:
        self.body, self.at = body, 0

    @property
    def place(self) -> str:
        return f"byte {self.at:,}"

    def take(self, count: int) -> bytes:
        if self.at + count > len(self.body):
            raise damaged("a field runs into the checksum", self.place)
        self.at += count
        return self.body[self.at - count : self.at]

    def varint(self) -> int:
        value = 0
        for shift in range(0, 63, 7):
            (byte,) = self.take(1)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise damaged("a number has too many digits", self.place)

    def time(self) -> int:
        time = self.varint()
        return UNKNOWN_TIME if time == layout.UNKNOWN else time


@dataclass
class _Extensions:
    """What the extension records say. Unknown ones are skipped."""

    notes: dict[str, str] = field(default_factory=dict)
    assisted: bool = False
    other_rules: str | None = None
    count: int = 0

    def add(self, kind: int, content: bytes) -> None:
        self.count += 1
        check_count(self.count, _MAX_EXTENSIONS, "extension records")
        text = note(content.decode(errors="backslashreplace"))
        if kind in layout.NOTES:
            self.notes[layout.NOTES[kind]] = text
        match kind:
            case Extension.MODE if text and not text.startswith(_ORDINARY_MODES):
                self.other_rules = f"its mode is {quoted(text)}"
            case Extension.RULES if text != "pow2":
                raise unsupported(f"the rule set {quoted(text)}")
            case Extension.LARGE_SPAWN:
                raise unsupported("a spawn larger than 4")
            case Extension.RANKED_SEED:
                self.notes["ranked seed"] = note(content[1:].hex())
            case Extension.DIFFICULTY if any(content):
                self.other_rules = self.other_rules or f"its difficulty was set to {max(content)}"
            case Extension.AI_USED:
                self.assisted = True


def read(text: str) -> Reading[Record]:
    """The text form. Its checksum shows where it ends, whatever words follow."""
    words = text[len(layout.TEXT_PREFIX) :].split()
    coded = len(list(takewhile(_BASE64.fullmatch, words)))
    for end in range(coded, max(coded - _MAX_EXTRA_WORDS, 0), -1):
        with suppress(ValueError):
            _checked_body(data := base64.b64decode("".join(words[:end]), validate=True))
            break
    else:
        try:
            end, data = len(words), base64.b64decode("".join(words), validate=True)
        except ValueError:
            raise damaged(f"what follows {layout.TEXT_PREFIX} is not valid base64") from None
    return Reading(parse(data), STATED, left_out(" ".join(words[end:]), "after"))


def parse(data: bytes) -> Record:
    cursor = _Cursor(_checked_body(data))
    shape, flags, count = cursor.take(len(layout.MAGIC) + 3)[-3:]
    if 0 in divmod(shape, 16):
        raise damaged("a side of the board is 0", "header")
    if flags >= 2 * layout.WIDE_TILES:
        raise unsupported(f"the flag byte {flags:#04x}", "header")
    size = board_size(divmod(shape, 16))
    extensions = _Extensions(_start_note(cursor.varint()) if flags & layout.HAS_START_TIME else {})
    opening = tuple(_opening_tile(cursor, size, wide=bool(flags & layout.WIDE_TILES)) for _ in range(count))

    moves = Moves(size[0] * size[1])
    try:
        undos, checkpoints = _read_records(cursor, size, moves, extensions)
    except DamagedMove as error:
        if opening and not moves.marked:
            directions, cells, fours = map(bytes, (moves.directions, moves.cells, moves.fours))
            error.record = Record(size, opening, directions=directions, cells=cells, fours=fours)
        raise
    start = None
    if not opening:
        if not checkpoints or checkpoints[0].after or checkpoints[0].undos or not checkpoints[0].board.tiles:
            raise damaged("it has no starting tiles")
        start = checkpoints.pop(0).board
    return Record(
        size=size,
        opening=opening,
        start=start,
        directions=bytes(moves.directions),
        cells=bytes(moves.cells),
        fours=bytes(moves.fours),
        times=moves.times if moves.timed else None,
        undos=tuple(undos),
        checkpoints=tuple(checkpoints),
        assisted=extensions.assisted,
        other_rules=extensions.other_rules,
        notes=extensions.notes,
    )


def _checked_body(data: bytes) -> bytes:
    if len(data) < _LEAST_BYTES:
        raise damaged("it is too short to be an RPL1 replay")
    if not data.startswith(layout.MAGIC):
        raise damaged("its bytes do not start with RPL1")
    for ending in (b"", b"\n", b"\r\n"):  # some programs end every file with a newline
        end = len(data) - len(ending)
        if data.endswith(ending) and zlib.crc32(data[: end - 4]).to_bytes(4, "little") == data[end - 4 : end]:
            return data[: end - 4]
    raise damaged("its checksum does not match its content")


def _start_note(stamp: int) -> dict[str, str]:
    with suppress(OverflowError, OSError, ValueError):
        seconds = stamp if stamp < 2**32 else stamp // 1000
        return {"started": datetime.fromtimestamp(seconds, UTC).isoformat()}
    return {}


def _opening_tile(cursor: _Cursor, size: Size, *, wide: bool) -> Spawn:
    cell, four = divmod(cursor.varint(), 2) if wide else divmod(cursor.take(1)[0], layout.SHORT_CELLS)[::-1]
    if four > 1 or cell >= size[0] * size[1]:
        raise damaged("an opening tile is not a 2 or a 4 on the board", cursor.place)
    return Spawn(divmod(cell, size[1]), 4 if four else 2)


def _read_records(
    cursor: _Cursor, size: Size, moves: Moves, extensions: _Extensions
) -> tuple[list[Undo], list[Checkpoint]]:
    events: list[tuple[int, int] | Board] = []  # an undo's steps and time, or a checkpoint's board
    board_count = 0
    while cursor.at < len(cursor.body):
        if run := RUN.match(cursor.body, cursor.at):
            moves.add(run[0])
            cursor.at = run.end()
            continue
        (kind,) = cursor.take(1)
        if kind in (layout.UNDO, layout.UNDO_SEVERAL):
            steps = 1 if kind == layout.UNDO else cursor.varint()
            if not steps:
                raise damaged("an undo takes back no move", cursor.place)
            moves.mark()
            events.append((steps, cursor.time()))
            check_count(len(events) - board_count, MAX_UNDOS, "undos")
        elif kind == layout.CHECKPOINT:
            moves.mark()
            events.append(_board(cursor.take(layout.checkpoint_length(size[0] * size[1])), size))
            board_count += 1
            check_checkpoints(board_count, size)
        elif kind == layout.EXTENSION:
            extensions.add(cursor.varint(), cursor.take(cursor.varint()))
        elif kind == layout.END:
            if cursor.at < len(cursor.body):
                raise damaged("there is data after the end record", cursor.place)
        elif kind > layout.LONG_MOVE:
            raise damaged(f"{kind:#04x} starts no known record", cursor.place)
        else:
            raise damaged("a move is malformed or runs into the checksum", cursor.place)
    moves.decode()

    undos: list[Undo] = []
    checkpoints: list[Checkpoint] = []
    for after, event in zip(moves.marks, events, strict=True):
        if isinstance(event, Board):
            checkpoints.append(Checkpoint(after, len(undos), event))
        else:
            undos.append(Undo(after, *event))
    return undos, checkpoints


def _board(packed: bytes, size: Size) -> Board:
    bits, width = int.from_bytes(packed, "little"), layout.EXPONENT_BITS
    return Board.from_exponents(fold([(bits >> width * cell) % 2**width for cell in range(size[0] * size[1])], size))
