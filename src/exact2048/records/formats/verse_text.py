"""The older text of 2048verse and 2048league: `replay_`, then one character a record."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

import numpy as np

from exact2048.errors import InputError
from exact2048.records.certainty import Guess, Reading
from exact2048.records.formats.verse import DIRECTIONS, Bytes, assemble, foreign
from exact2048.records.pasted import left_out
from exact2048.records.playback import play_back
from exact2048.records.record import Record
from exact2048.records.refusals import check_count, damaged
from exact2048.rules.limits import Size
from exact2048.rules.spawn import OPENING_TILES

_HEADER = re.compile(r"\s*replay(?P<sign>[_:]?)(?P<size>2x4|3x3|3x4|4x4)?", re.IGNORECASE)
_LINE_ENDS = re.compile(r"[\r\n]+")
_FIRST_MOVES = 12
"""Words are hardly ever so many legal moves by chance."""
_SIGN = re.compile(r"[^\w\s,.:;!?'/=-]")
_FILE_NAME = re.compile(r"[-\w ]{1,60}\.(?:txt|vrs|rpl|json)")
_ALPHABET = bytes([*range(0x20, 0x7F), *range(0x80, 0xA1)]).decode("cp850")
_FOREIGN = 255
_VALUES = np.full(ord(max(_ALPHABET)) + 2, _FOREIGN, np.uint8)  # the last entry stands for all that follow
_VALUES[list(map(ord, _ALPHABET))] = range(len(_ALPHABET))
_FIELDS = np.indices((4, 2, 4, 4), np.uint8).reshape(4, -1)
"""What each value stands for: the direction, whether the spawn is a 4, its column and its row."""


def read(text: str) -> Reading[Record]:
    """Nearly every character is a move, the space too, so words around a replay look like part of it."""
    header = _HEADER.match(text)
    if not header:
        raise damaged("it does not start with replay_", "header")
    rows, columns = map(int, (header["size"] or "4x4").lower().split("x"))
    size = rows, columns
    body, rest = _body(_LINE_ENDS.split(text[header.end() :]), size)
    if _FILE_NAME.fullmatch(body):
        raise InputError("", "it holds the name of a file, and not a replay", "Give that file")
    record = _record(body, size)

    guesses: list[Guess[Record]] = []
    for remark, other in _other_bodies(header, body):
        with suppress(InputError):
            guesses.append(Guess.unless(remark, _record(other, size)))
    if size != (4, 4):
        remark = (
            "The directions were read in the order of the newer 2048verse format, as 2048-next writes small boards."
        )
        directions = DIRECTIONS[np.frombuffer(record.directions, np.uint8)].tobytes()
        guesses.append(Guess.unless(remark, replace(record, directions=directions)))
    cause = (
        "this text has no check, so an edit looks just like a chat program that dropped or changed characters, "
        "or like other words on its line"
    )
    guesses.append(Guess(InputError("", cause, "Ask for the game's file, as 2048verse saves it")))
    return Reading(record, guesses, left_out(rest, "after"))


def _body(lines: list[str], size: Size) -> tuple[str, str]:
    """The characters of the replay, which may have been wrapped, and the text after them."""
    body, *rest = lines
    full = len(list(takewhile(lambda line: len(line) >= len(body) >= _FIRST_MOVES, rest)))
    for count in (full + 1, full):
        more = "".join(rest[:count])
        with suppress(InputError):
            if len(more) >= _FIRST_MOVES and not play_back(_record(body + more, size)).fault:
                body, rest = body + more, rest[count:]
                break
    if any(map(_looks_like_moves, rest)):
        cause = "the lines after the first could be more of the replay, which then has an illegal move, or other text"
        raise InputError("", cause, "Put the replay on one line, with nothing after it")
    return body, " ".join(rest)


def _looks_like_moves(line: str) -> bool:
    """A fifth of the format's characters are signs that sentences hardly use, and few are spaces."""
    return len(line) >= 2 * _FIRST_MOVES and len(_SIGN.findall(line)) > max(line.count(" "), len(line) // 16)


def _other_bodies(header: re.Match[str], body: str) -> Iterator[tuple[str, str]]:
    if header["sign"] == ":" and not header["size"]:
        yield "The colon after 'replay' was read as the first opening tile.", ":" + body
    spaces = len(body) - len(body.rstrip(" "))
    for count in sorted({min(count, spaces) for count in (1, 2, 3, spaces)} - {0}):  # the first may be real moves
        yield "The text ends in a space, which was left out: this format would read it as a move.", body[:-count]


def _record(body: str, size: Size) -> Record:
    body = _repaired(body)
    check_count(len(body) - OPENING_TILES)
    values: Bytes = _VALUES.take(np.frombuffer(body.encode("utf-32-le", "surrogatepass"), "<u4"), mode="clip")
    if (at := values.tobytes().find(_FOREIGN)) >= 0:
        raise foreign(body[at], at)
    directions, fours, across, down = _FIELDS[:, values]
    return assemble(size, directions=directions, rows=down, columns=across, fours=fours)


def _repaired(body: str) -> str:
    """Undo a round trip through a program that took the UTF-8 for GBK, Windows-1252 or Latin-1.

    Each leaves characters outside the alphabet, so a sound replay is never changed.
    """
    if re.search("[ÂÃ’\x92\u4e00-\u9fff]", body):
        for mistaken in ("gbk", "cp1252", "latin-1"):
            with suppress(UnicodeError):
                return body.encode(mistaken).decode()
    return body
