"""What 2048EndgameTablebase and 2048-next call `.rpl`: a row for each move of a 4x4 game, with the board before it."""

from dataclasses import replace

import numpy as np

from exact2048.errors import InputError
from exact2048.records.certainty import STATED, Guess, Reading
from exact2048.records.playback import board_of, frames
from exact2048.records.record import Checkpoint, Record
from exact2048.records.refusals import check_count, damaged
from exact2048.rules import Spawn
from exact2048.rules.spawn import OPENING_TILES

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
    start = board_of(boards[0], _SIZE)
    opens = len(start.tiles) == OPENING_TILES and start.tiles[0] <= 4
    cells = (divmod(int(cell), _SIZE[1]) for cell in np.flatnonzero(boards[0]))
    record = Record(
        size=_SIZE,
        opening=tuple(Spawn(cell, start[cell]) for cell in cells) if opens else (),
        start=None if opens else start,
        directions=_DIRECTIONS[changes >> 5].tobytes(),
        cells=(changes >> 1 & 15).tobytes(),
        fours=(changes & 1).tobytes(),
    )

    replayed = np.minimum(frames(record)[0][: len(boards)], _LARGEST)
    differs = np.flatnonzero((replayed != boards[: len(replayed)]).any(axis=1))
    last = int(differs[0]) if len(differs) else len(replayed) - 1
    if len(differs):
        record = replace(record, checkpoints=(Checkpoint(last, 0, board_of(boards[last], _SIZE)),))
    if boards[last].max() == _LARGEST:
        cause = "its rows have cells that could be 32768, a larger tile or a wall"
    elif len(differs) and rows["board"][last] in rows["board"][:last]:
        cause = f"it goes back to an earlier board after move {last:,}, as undo would"
    else:
        return Reading(record, STATED)
    return Reading(record, (Guess(InputError("", cause, "Export the game as a 2048verse or RPL1 replay")),))
