"""What did the board look like after each move of a replay?"""

from base64 import b64encode
from typing import Any

from exact2048 import records
from exact2048.errors import InputError
from exact2048.records import ReadOptions, Record
from exact2048.records.playback import play_back
from exact2048.records.reading import record_of
from exact2048.records.refusals import DamagedMove
from exact2048.rules import Direction

MOST_CELLS = 32_000_000
"""Positions times cells: 2 million moves on 4x4."""


def replay_positions(data: bytes, name: str, options: ReadOptions | None, game: int | None) -> dict[str, Any]:
    """For the viewer: the start, and the position after each move that stands, up to the first bad or damaged move.

    `game` counts from 1, in a file that holds several.
    """
    try:
        record, damaged = read_game(data, name, options, game), False
    except DamagedMove as error:
        if error.record is None:
            raise
        record, damaged = error.record, True
    most = MOST_CELLS // (record.size[0] * record.size[1])
    if len(record.directions) > most:
        cause = f"the viewer shows up to {most:,} moves on a board of this size"
        raise InputError(name, cause, "The verdict covers the whole game all the same")
    end = play_back(record)
    directions, cells, _ = end.played
    return {
        "size": record.size,
        "exponents": b64encode(end.boards.tobytes()).decode(),
        "scores": end.scores.tolist(),
        "cells": b64encode(cells.tobytes()).decode(),
        "directions": "".join(map(str, directions.tolist())),
        "direction_words": [direction.word for direction in Direction],
        "damaged": damaged and not end.fault,
    }


def read_game(data: bytes, name: str, options: ReadOptions | None = None, game: int | None = None) -> Record:
    if game is None:
        document = records.parse(data, name, options)
    elif 1 <= game <= len(documents := records.parse_all(data, name, options)):
        document = documents[game - 1]
    else:
        raise InputError(name, "it has no such game", "Leave out the game's number")
    if document.problem:
        raise document.problem
    return record_of(document, name)
