"""The move records of RPL1, decoded many at a time."""

import re
from array import array

import numpy as np
from numpy.typing import NDArray

from exact2048.records.formats.rpl1_layout import LONG_MOVE, UNKNOWN
from exact2048.records.record import UNKNOWN_TIME
from exact2048.records.refusals import check_count, damaged, damaged_move, unsupported

_VARINT = rb"[\x80-\xff]{0,8}+[\x00-\x7f]"
RUN = re.compile(rb"(?:[\x00-\x7f]%b|\x85[\x00-\x7f]%b[\x00-\x7f]%b){1,32768}+" % (_VARINT, _VARINT, _VARINT))
"""Whole moves, short or long, with no other record between them."""

_BATCH_BYTES = 2**17


class Moves:
    """Collects runs of moves into a record's columns. Call `decode` once more after the last."""

    def __init__(self, cell_count: int) -> None:
        self.directions, self.cells, self.fours = bytearray(), bytearray(), bytearray()
        self.times = array("q")
        self.timed = False
        self.marks: list[int] = []
        """How many moves came before each call of `mark`."""
        self._cell_count = cell_count
        self._waiting = bytearray()
        self._waiting_marks: list[int] = []

    def add(self, run: bytes) -> None:
        self._waiting += run
        if len(self._waiting) > _BATCH_BYTES:
            self.decode()

    @property
    def marked(self) -> bool:
        return bool(self.marks or self._waiting_marks)

    def mark(self) -> None:
        self._waiting_marks.append(len(self._waiting))

    def decode(self) -> None:
        # Read as varints, a short move is one pair of numbers (move, time) and a long move is two:
        # (0x85 joined to the direction, cell) and (four, time). Only a long move's first pair starts with 0x85.
        data = np.frombuffer(bytes(self._waiting), np.uint8)
        ends = np.flatnonzero(data < 0x80)
        starts = np.concatenate([[0], ends + 1])[:-1]
        values = data[ends].astype(np.int64)
        longer, back = np.flatnonzero(ends > starts), 1
        while len(longer):
            values[longer] = values[longer] << 7 | data[ends[longer] - back] & 0x7F
            longer, back = longer[ends[longer] - back > starts[longer]], back + 1

        offsets, firsts, times = starts[::2], values[::2], values[1::2]
        directions, cells, fours = firsts & 3, firsts >> 2 & 15, firsts >> 6
        if len(long := np.flatnonzero(data[offsets] == LONG_MOVE)):
            directions[long], cells[long], fours[long] = firsts[long] >> 7, times[long], firsts[long + 1]
            times[long] = times[long + 1]
            kept = np.ones(len(offsets), bool)
            kept[long + 1] = False
            offsets, directions, cells, fours, times = (a[kept] for a in (offsets, directions, cells, fours, times))

        before = len(self.directions)
        check_count(before + len(offsets))
        if (wrong := (directions > 3) | (cells >= self._cell_count) | (fours > 1)).any():
            at = int(wrong.argmax())
            place = f"move {before + at + 1:,}"
            if 4 <= directions[at] <= 7:
                raise unsupported("a diagonal move", place)
            if directions[at] > 7:
                raise damaged(f"{directions[at]} is no direction", place)
            self._keep(directions[:at], cells[:at], fours[:at])
            raise damaged_move(f"the spawn is {'neither a 2 nor a 4' if fours[at] > 1 else 'off the board'}", place)

        known = times != UNKNOWN
        self.timed |= bool(known.any())
        self.times.frombytes(np.where(known, times, UNKNOWN_TIME).tobytes())
        self._keep(directions, cells, fours)
        if self._waiting_marks:
            self.marks += (before + np.searchsorted(offsets, self._waiting_marks)).tolist()
        self._waiting, self._waiting_marks = bytearray(), []

    def _keep(self, *columns: NDArray[np.int64]) -> None:
        for kept, column in zip((self.directions, self.cells, self.fours), columns, strict=True):
            kept += column.astype(np.uint8).tobytes()
