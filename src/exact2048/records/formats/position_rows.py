"""What 2048EndgameTablebase and 2048-next call `.rpl`: a row for each move of a 4x4 game, with the board before it."""

from dataclasses import replace

import numpy as np

from exact2048.errors import InputError
from exact2048.records.certainty import STATED, Guess, Reading
from exact2048.records.playback import Bytes, board_of, frames
from exact2048.records.record import Checkpoint, Record
from exact2048.records.refusals import check_count, damaged

_SIZE = (4, 4)
_ROW = np.dtype([("board", "<u8"), ("change", "u1"), ("chances", "<u4", 4)])
_DIRECTIONS = np.array([3, 1, 0, 2], np.uint8)
"""Ours, for the format's left, right, up and down."""
_LARGEST = 15
"""Four bits hold no larger exponent."""


def read(data: bytes) -> Reading[Record]:
    rows = np.frombuffer(data, _ROW)[:-1]
    check_count(len(rows))
    if not len(rows) or not rows["board"][0]:
        raise damaged("it has no starting tiles")
    changes = rows["change"]
    if (changes >= 128).any():
        raise damaged("its direction is none of the four", f"move {int((changes >= 128).argmax()) + 1:,}")
    pairs = rows["board"].astype(">u8").view(np.uint8).reshape(-1, 8)
    boards = np.stack([pairs >> 4, pairs & 15], axis=2).reshape(-1, 16)
    # Some versions of 2048-next put the first cell in the lowest bits. The order that goes further is the file's.
    record, boards, last = max(
        (_followed(order, changes) for order in (boards, boards[:, ::-1])), key=lambda way: way[2]
    )
    grown = sum(board_of(boards[last], _SIZE).tiles) - sum(board_of(boards[max(last - 1, 0)], _SIZE).tiles)
    if boards[last].max() == _LARGEST:
        cause = "its rows have cells that could be 32768, a larger tile or a wall"
    elif record.checkpoints and rows["board"][last] in rows["board"][:last]:
        cause = f"it goes back to an earlier board after move {last:,}, as undo would"
    elif record.checkpoints and grown > 2 + 2 * record.fours[last - 1]:
        cause = (
            f"there is a gap after move {last:,}, where the tiles grow by {grown:,}: "
            "2048EndgameTablebase leaves out the moves that are made outside its formation"
        )
    else:
        return Reading(record, STATED)
    return Reading(record, [Guess(InputError("", cause, "Export the game as a 2048verse or RPL1 replay"))])


def _followed(boards: Bytes, changes: Bytes) -> tuple[Record, Bytes, int]:
    """The record, its boards, and the first of them that its moves do not give, or else the last that they reach."""
    start = board_of(boards[0], _SIZE)
    record = replace(
        Record.starting_from(start),
        directions=_DIRECTIONS[changes >> 5].tobytes(),
        cells=(changes >> 1 & 15).tobytes(),
        fours=(changes & 1).tobytes(),
    )
    replayed = np.minimum(frames(record)[0][: len(boards)], _LARGEST)
    differs = np.flatnonzero((replayed != boards[: len(replayed)]).any(axis=1))
    if not len(differs):
        return record, boards, len(replayed) - 1
    last = int(differs[0])
    return replace(record, checkpoints=(Checkpoint(last, 0, board_of(boards[last], _SIZE)),)), boards, last
