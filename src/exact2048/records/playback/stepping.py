"""The one sequential step of a replay: each board from the one before it."""

import math
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.errors import InputError
from exact2048.kernels.choice import use_compiled
from exact2048.records.playback.timeline import Timeline
from exact2048.records.record import Record
from exact2048.rules import Board, Direction
from exact2048.rules.board import lines, slide_line
from exact2048.rules.identity import Terms
from exact2048.rules.limits import MAX_EXPONENT, Size

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]

_BYTES = bytes(range(256))
_SEGMENT_MOVES = 2**15
_BREAK_EVEN_MOVES = 150_000
"""Loading Numba takes about as long as following this many moves in Python."""
_TOTALS, _MASSES = np.array(
    [Terms.of([2**exponent * bool(exponent)]) for exponent in range(MAX_EXPONENT + 1)], np.int64
).T.copy()


class Segment(NamedTuple):
    """A run of legal moves, and the states around them: move i leads to row i + 1."""

    first: int
    """The number of the state in row 0."""
    moves: Bytes
    """Three rows: directions, cells and fours."""
    boards: Bytes
    """Flat exponents."""
    tallies: Integers
    """Four columns: the sum of all merges, the count of 4s that moves spawned, and the board's T and W."""

    @property
    def last(self) -> int:
        return self.first + len(self.boards) - 1


def segments(record: Record, tree: Timeline, start: Board) -> Iterator[Segment]:
    """Play `record` up to its first move that breaks the rule. There is always at least one segment."""
    moves, count = _moves(record), len(tree.parents) - 1
    step = count + 1 if record.undos else _SEGMENT_MOVES  # an undo may reach back to any state
    board, tally = np.array(start.exponents, np.uint8).ravel(), np.zeros(4, np.int64)
    for first in range(0, max(count, 1), step):
        part = np.ascontiguousarray(moves[:, first : min(count, first + step)])
        wanted = part.shape[1]
        boards, tallies = np.zeros((wanted + 1, len(board)), np.uint8), np.zeros((wanted + 1, 4), np.int64)
        boards[0], tallies[0] = board, tally
        legal = _follower(wanted)(*record.size, part, tree.parents[first : first + wanted] - first, boards, tallies)
        if boards[: legal + 1].max() > MAX_EXPONENT:
            raise InputError("", f"a tile grows past the limit of 2^{MAX_EXPONENT}", "Give a game with smaller tiles")
        yield Segment(first, part[:, :legal], boards[: legal + 1], tallies[: legal + 1])
        if legal < wanted:
            return
        board, tally = boards[-1], tallies[-1]


def follow_in_python(
    rows: int, columns: int, moves: Bytes, parents: NDArray[np.int32], boards: Bytes, tallies: Integers
) -> int:
    """Play move i from state `parents[i]` into state i + 1, and return how many moves were legal."""
    cuts = [_line_cuts((rows, columns), direction) for direction in Direction]
    states, (scores, fours) = [bytearray(boards[0].tobytes())], tallies[:1, :2].T.tolist()
    for direction, cell, four, parent in zip(*moves.tolist(), parents.tolist(), strict=True):
        board, score = states[parent].copy(), scores[parent]
        before = bytes(board)
        for cut in cuts[direction]:
            board[cut], gain = _slid(before[cut])
            score += gain
        if board == before or board[cell]:
            break
        board[cell] = 1 + four
        states.append(board)
        scores.append(score)
        fours.append(fours[parent] + four)
    boards[: len(states)] = np.frombuffer(b"".join(states), np.uint8).reshape(len(states), -1)
    tallies[: len(states)].T[:] = scores, fours, *terms_of(boards[: len(states)])
    return len(states) - 1


def terms_of(boards: Bytes) -> tuple[Integers, Integers]:
    """T and W of each board."""
    cells = boards.T.astype(np.intp, order="C")  # "clip" is faster, and no exponent is past the tables' end
    return _TOTALS.take(cells, mode="clip").sum(axis=0), _MASSES.take(cells, mode="clip").sum(axis=0)


@lru_cache(maxsize=2**16)
def _slid(exponents: bytes) -> tuple[bytes, int]:
    """`slide_line` for a line of exponents, with its gain."""
    tiles, gain, _ = slide_line(tuple(exponent and 1 << exponent for exponent in exponents))
    return bytes(tile and tile.bit_length() - 1 for tile in tiles), gain


def _follower(moves: int) -> Callable[[int, int, Bytes, NDArray[np.int32], Bytes, Integers], int]:
    if not use_compiled("follow", moves, _BREAK_EVEN_MOVES):
        return follow_in_python
    from exact2048.kernels.replay import follow

    return follow


def _moves(record: Record) -> Bytes:
    """Checked here, because anybody can build a Record and the kernel checks nothing."""
    columns, limits = (record.directions, record.cells, record.fours), (len(Direction), math.prod(record.size), 2)
    beyond = (column.translate(None, _BYTES[:limit]) for column, limit in zip(columns, limits, strict=True))
    if len(set(map(len, columns))) == 1 and not any(beyond):
        return np.frombuffer(bytearray().join(columns), np.uint8).reshape(3, -1)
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
