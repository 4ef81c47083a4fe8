"""2048verse replays: a header, then three base-128 digits a record."""

import re
from array import array
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from exact2048.errors import InputError
from exact2048.records.certainty import STATED, Guess, Reading
from exact2048.records.document import Encoded
from exact2048.records.pasted import left_out
from exact2048.records.record import UNKNOWN_TIME, Record, note
from exact2048.records.refusals import cannot_hold, check_count, damaged, damaged_move
from exact2048.rules import Spawn
from exact2048.rules.limits import Size, board_size
from exact2048.rules.spawn import OPENING_TILES
from exact2048.text import counted, quoted

Bytes = NDArray[np.uint8]

_HEADER = re.compile(r"([0-9]{1,9})x([0-9]{1,9})-([^_]*)_")
_USUAL_MODE = "1"
_MAX_SIDE = 8
_SHORTEST_RUN = 12
"""A word of so many letters is hardly ever moves on the board by chance."""
_DIGITS = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" + bytes([*range(0xC0, 0x100), 0xA4, 0xBE])
_FOREIGN = 255
_VALUES = bytes(_DIGITS.find(byte) & _FOREIGN for byte in range(256))

DIRECTIONS = np.array([0, 2, 3, 1], np.uint8)
"""Ours, for the format's up, down, left and right."""

# A time code is eleven bits: a count of steps above a band's three.
_BASES = np.array([0, 256, 1024, 4096, 16384, 65536, 266734, 1053166])
_STEPS = np.array([1, 3, 12, 48, 192, 768, 3072, 12288])
_UNKNOWN_CODE = 2047
_TIMES = (_BASES + _STEPS * np.arange(256)[:, None]).ravel().astype(np.int64)
_TIMES[_UNKNOWN_CODE] = UNKNOWN_TIME


def read(text: str) -> Reading[Record]:
    """Mail and chat programs wrap long lines, and people add words below them, in the same letters."""
    header = _HEADER.match(text)
    words = text[header.end() :].split() if header else []
    words[:1] = [(header[0] if header else text) + "".join(words[:1])]
    end = 1
    while end < len(words) and (len(words[end]) == len(words[0]) or _is_long_run(words[end])):
        end += 1
    sure, rest = "".join(words[:end]), words[end:]
    if any(map(_is_long_run, rest)):
        raise InputError("", "other text stands between the parts of the replay", "Remove it")
    try:
        without = Reading(parse(sure), STATED, left_out(" ".join(rest), "after"))
    except InputError:
        if not rest:
            raise
        return Reading(parse(sure + rest[0]), STATED, left_out(" ".join(rest[1:]), "after"))
    wrapped = end > 1 and len(words[end - 1]) >= len(words[end - 2])
    if rest and (wrapped or len(rest[0]) >= _SHORTEST_RUN):
        with suppress(InputError):
            cause = f"{quoted(rest[0])} could be the replay's last moves, or other text"
            question = InputError("", cause, "Put the replay on one line, with nothing after it")
            guess = Guess.unless(question, without.content)
            return Reading(parse(sure + rest[0]), [guess], left_out(" ".join(rest[1:]), "after"))
    return without


def _is_long_run(word: str) -> bool:
    """Whether a word is surely part of a replay, though a character or two may be damaged."""
    damage = word.encode("latin-1", "replace").translate(_VALUES).count(_FOREIGN)
    return len(word) >= 2 * _SHORTEST_RUN and damage <= len(word) // 25


def parse(text: str) -> Record:
    header = _HEADER.match(text)
    if not header:
        raise damaged("it does not have the form 4x4-1_", "header")
    size = int(header[1]), int(header[2])
    if not 1 <= min(size) <= max(size) <= _MAX_SIDE:
        raise damaged(f"a side is outside 1 to {_MAX_SIDE}", "header")
    check_count((len(text) - header.end()) // 3 - OPENING_TILES)
    high, middle, low = _digits(text[header.end() :]).T.copy()
    spawns = low >> 2 & 3
    codes = (high.astype(np.uint16) << 4 | middle >> 3)[OPENING_TILES:]
    return assemble(
        board_size(size),
        directions=DIRECTIONS.take(low & 3),
        rows=middle & 7,
        columns=low >> 4,
        fours=spawns,
        times=None if (codes == _UNKNOWN_CODE).all() else array("q", _TIMES.take(codes).tobytes()),
        notes={} if header[3] == _USUAL_MODE else {"verse mode": note(header[3])},
    )


def _digits(body: str) -> Bytes:
    """A row of three digits for each record."""
    values = body.encode("latin-1", "replace").translate(_VALUES)  # "?" is foreign too
    if (at := values.find(_FOREIGN)) >= 0:
        raise foreign(body[at], at // 3)
    if len(values) % 3:
        raise damaged(f"the last record has {len(values) % 3} of its 3 characters")
    return np.frombuffer(values, np.uint8).reshape(-1, 3)


def assemble(
    size: Size,
    *,
    directions: Bytes,
    rows: Bytes,
    columns: Bytes,
    fours: Bytes,
    times: "array[int] | None" = None,
    notes: dict[str, str] | None = None,
) -> Record:
    """The record for columns whose first two entries only place the opening tiles, as in both Verse forms."""
    if len(directions) < OPENING_TILES:
        raise damaged("it ends before its two opening tiles")
    record = Record(
        size=size,
        opening=tuple(Spawn((int(rows[n]), int(columns[n])), 4 if fours[n] else 2) for n in range(OPENING_TILES)),
        directions=directions[OPENING_TILES:].tobytes(),
        cells=(rows * size[1] + columns)[OPENING_TILES:].tobytes(),
        fours=fours[OPENING_TILES:].tobytes(),
        times=times,
        notes=notes or {},
    )
    if (wrong := (fours > 1) | (rows >= size[0]) | (columns >= size[1])).any():
        at = int(wrong.argmax())
        cause = "the spawn is " + ("neither a 2 nor a 4" if fours[at] > 1 else "off the {}x{} board".format(*size))
        raise damaged_move(cause, _place(at), record.first(at - OPENING_TILES) if at >= OPENING_TILES else None)
    return record


def foreign(character: str, position: int) -> InputError:
    return damaged(f"{quoted(character)} (U+{ord(character):04X}) is no character of this format", _place(position))


def _place(position: int) -> str:
    return f"opening tile {position + 1}" if position < OPENING_TILES else f"move {position - OPENING_TILES + 1:,}"


def encode(record: Record) -> Encoded:
    if max(record.size) > _MAX_SIDE:
        raise cannot_hold("verse", f"a board with a side above {_MAX_SIDE}")
    if record.start is not None:
        raise cannot_hold("verse", "a custom start")
    if len(record.opening) != OPENING_TILES:
        raise cannot_hold("verse", f"a game that opens with {counted(len(record.opening), 'tile')}")
    game, width = record.standing(), record.size[1]

    def column(opening: list[int], moves: bytes) -> NDArray[np.int32]:
        return np.frombuffer(bytes(opening) + moves, np.uint8).astype(np.int32)

    directions = np.argsort(DIRECTIONS)[column([0, 0], game.directions)]
    rows, columns = np.divmod(column([r * width + c for (r, c), _ in game.opening], game.cells), width)
    fours = column([spawn.tile == 4 for spawn in game.opening], game.fours)
    times = np.full(len(directions), UNKNOWN_TIME)
    if game.times:
        times[OPENING_TILES:] = game.times
    codes = _time_codes(times)
    digits = np.stack([codes >> 4, (codes & 15) << 3 | rows, columns << 4 | fours << 2 | directions], axis=1)
    body = digits.astype(np.uint8).tobytes().translate(_DIGITS * 2)

    losses = list(record.extras().values())
    if rounded := np.count_nonzero(_TIMES[codes] != times):
        losses.append(f"the exact time of {counted(int(rounded), 'move')} (rounded)")
    return Encoded("{}x{}-{}_".format(*record.size, _USUAL_MODE).encode() + body, tuple(losses))


def _time_codes(times: NDArray[np.int64]) -> NDArray[np.intp]:
    """The code of the nearest time that the format has."""
    codes = np.argsort(_TIMES)[1:]
    halfway = (_TIMES[codes[:-1]] + _TIMES[codes[1:]]) / 2
    return np.where(times == UNKNOWN_TIME, _UNKNOWN_CODE, codes[np.searchsorted(halfway, times)])
