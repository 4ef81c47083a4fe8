"""The one sequential step of a replay: each board from the one before it."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.errors import InputError
from exact2048.kernels.choice import use_compiled
from exact2048.records.record import Record
from exact2048.rules import Board, Direction
from exact2048.rules.board import lines, slide_line
from exact2048.rules.identity import Terms
from exact2048.rules.limits import MAX_EXPONENT, Size

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]

_BYTES = bytes(range(256))
_BREAK_EVEN_MOVES = 100_000
"""Compiling takes about as long as following this many moves in Python."""
_TOTALS, _MASSES = np.array(
    [Terms.of([2**exponent * bool(exponent)]) for exponent in range(MAX_EXPONENT + 1)], np.int64
).T.copy()


class States(NamedTuple):
    """The recorded moves that the rule allows, undone ones included, and the states around them."""

    moves: Bytes
    """Three rows: directions, cells and fours."""
    boards: Bytes
    """Flat exponents. Move i leads to row i + 1."""
    tallies: Integers
    """Four columns: the sum of all merges, the count of spawned 4s, and the board's T and W."""

    @property
    def last(self) -> int:
        return len(self.boards) - 1


def follow(record: Record, start: Board, parents: NDArray[np.int32]) -> States:
    """Play a move of `record` from each of the states `parents`, up to the first that breaks the rule."""
    moves, count = _moves(record, len(parents)), len(parents)
    boards, tallies = np.zeros((count + 1, math.prod(record.size)), np.uint8), np.zeros((count + 1, 4), np.int64)
    boards[0], tallies[0, 1] = sum(start.exponents, ()), sum(spawn.tile == 4 for spawn in record.opening)
    if use_compiled(("follow", record.size), count, _BREAK_EVEN_MOVES):
        from exact2048.kernels.vector import replays

        legal = replays.follow(record.size, moves, parents, boards, tallies)
    else:
        legal = follow_in_python(record.size, moves, parents, boards, tallies)
    if boards[: legal + 1].max() > MAX_EXPONENT:
        raise InputError("", f"a tile grows past the limit of 2^{MAX_EXPONENT}", "Give a game with smaller tiles")
    return States(moves[:, :legal], boards[: legal + 1], tallies[: legal + 1])


def follow_in_python(size: Size, moves: Bytes, parents: NDArray[np.int32], boards: Bytes, tallies: Integers) -> int:
    """Play move i from state `parents[i]` into state i + 1, and return how many moves were legal."""
    cuts, width = [_line_cuts(size, direction) for direction in Direction], boards.shape[1]
    cells, scores, fours, legal = boards.ravel().data, tallies[:, 0].data, tallies[:, 1].data, 0
    for direction, cell, four, parent in zip(*map(bytes, moves), parents.data, strict=True):
        before, score = cells[parent * width : (parent + 1) * width].tobytes(), scores[parent]
        board = bytearray(before)
        for cut in cuts[direction]:
            board[cut], gain = _slid(before[cut])
            score += gain
        if board == before or board[cell]:
            break
        board[cell], legal = 1 + four, legal + 1
        cells[legal * width : (legal + 1) * width], scores[legal], fours[legal] = board, score, fours[parent] + four
    tallies[: legal + 1, 2:].T[:] = terms_of(boards[: legal + 1])
    return legal


def terms_of(boards: Bytes) -> tuple[Integers, Integers]:
    """T and W of each board."""
    totals, masses = np.zeros((2, len(boards)), np.int64)
    for cell in boards.T:  # with "clip", a tile past the limit reaches the check that refuses it
        totals, masses = totals + _TOTALS.take(cell, mode="clip"), masses + _MASSES.take(cell, mode="clip")
    return totals, masses


@lru_cache(maxsize=2**16)
def _slid(exponents: bytes) -> tuple[bytes, int]:
    """`slide_line` for a line of exponents, with its gain."""
    tiles, gain, _ = slide_line(tuple(exponent and 1 << exponent for exponent in exponents))
    return bytes(tile and tile.bit_length() - 1 for tile in tiles), gain


def _moves(record: Record, count: int) -> Bytes:
    """Checked here, because anybody can build a Record and the kernel checks nothing."""
    columns, limits = (record.directions, record.cells, record.fours), (len(Direction), math.prod(record.size), 2)
    beyond = (column.translate(None, _BYTES[:limit]) for column, limit in zip(columns, limits, strict=True))
    if len(set(map(len, columns))) == 1 and not any(beyond):
        return np.frombuffer(b"".join([column[:count] for column in columns]), np.uint8).reshape(3, -1)
    remedy = "Give each move a direction from 0 to 3, a cell on the board, and 0 or 1 for its 4"
    raise InputError("", "its directions, cells and fours do not describe moves", remedy)


@cache
def _line_cuts(size: Size, direction: Direction) -> list[slice]:
    """The slices of a flat board that are its `lines`."""
    cuts = []
    for line in lines(size, direction):
        cells = [row * size[1] + column for row, column in line]
        step = cells[1] - cells[0] if len(cells) > 1 else 1
        cuts.append(slice(cells[0], cells[-1] + step if cells[-1] + step >= 0 else None, step))
    return cuts
