"""What the bets on a game's spawns won and lost, block by block."""

import math
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.forensics.fairness.events import EVENTS, block_sums
from exact2048.kernels.measures.plain import BLOCK, SUMS
from exact2048.records import Record
from exact2048.records.playback import Bytes, Integers, Segment, Timeline, board_of
from exact2048.rules.limits import Size

Sums = NDArray[np.integer[Any]]

_MOST_STRETCHES = 2**13
_BATCH_SPAWNS = 2**14


class Ledger:
    """The sums of every event over one game's spawns.

    Bets start, and their money is counted, after each stretch of `span` moves. That is one block, but several in a
    very long game, which bounds the memory and can only lower the evidence.
    """

    def __init__(self, most_moves: int) -> None:
        self.span = BLOCK * max(1, math.ceil(most_moves / (BLOCK * _MOST_STRETCHES)))
        self.moves = 0
        """How many spawns were entered, not counting a fatal one."""
        shape = 2 + math.ceil(most_moves / self.span), len(EVENTS), SUMS
        self._sums: Sums = np.zeros(shape, np.int32 if self.span == BLOCK else np.int64)

    @property
    def stretches(self) -> Sums:
        """A row of zeros for the start, and then the sums of each stretch.

        The spawn that ended the game is left out, because it could only hide a peak just before it.
        """
        return self._sums[: 1 + math.ceil(self.moves / self.span)]

    @property
    def whole_game(self) -> Integers:
        """The sums over every spawn, the last included. Without it, a fair game would end ahead on average."""
        return np.asarray(self._sums.sum(axis=0, dtype=np.int64))

    def _store(self, first_move: int | None, blocks: Sums) -> None:
        """Take the sums of the blocks from `first_move` on, or with None, those of the spawn that ended the game."""
        if first_move is None:
            self._sums[-1] = blocks[0]
        elif self.span == BLOCK:
            self._sums[1 + first_move // BLOCK :][: len(blocks)] = blocks
        else:
            np.add.at(self._sums, 1 + (first_move + BLOCK * np.arange(len(blocks))) // self.span, blocks)


class GameBets(Ledger):
    """The ledger of a record. Pass `watch` to `play_back`, and flush the batcher before reading it."""

    def __init__(self, record: Record, batcher: "SpawnBatcher") -> None:
        super().__init__(len(record.directions))
        self._size, self._record, self._batcher = record.size, record, batcher

    def watch(self, tree: Timeline, segment: Segment) -> None:
        rows = tested_rows(self._record, tree, segment)
        boards, moves = segment.boards[1:][rows], segment.moves[:, rows]
        if len(boards) and boards[-1].all() and board_of(boards[-1], self._size).over:
            self._batcher.enter_fatal(self, self._size, boards[-1:], moves[:, -1:])
            boards, moves = boards[:-1], moves[:, :-1]
        self._batcher.enter(self, self._size, boards, moves)


def tested_rows(record: Record, tree: Timeline, segment: Segment) -> slice | NDArray[np.intp]:
    """Among a segment's moves. Only one that takes the game farther than it has been is sure to get a fresh draw."""
    return tree.first_tries(segment.last) if record.undos else slice(None)


class _Part(NamedTuple):
    ledger: Ledger
    first_move: int | None
    boards: Bytes
    moves: Bytes


class SpawnBatcher:
    """Measures the spawns of many games together, so that a short game does not pay for NumPy's calls alone.

    A block's sums depend on its own spawns only, so results do not depend on which games share a batch.
    """

    def __init__(self) -> None:
        self._parts: defaultdict[Size, list[_Part]] = defaultdict(list)
        self._waiting = 0

    def enter(self, ledger: Ledger, size: Size, boards: Bytes, moves: Bytes) -> None:
        """Add moves, at the latest by `flush`, with the boards after them. Only a game's last may end in mid-block."""
        for first in range(0, len(boards), _BATCH_SPAWNS):
            cut = slice(first, first + _BATCH_SPAWNS)
            self._queue(size, _Part(ledger, ledger.moves + first, boards[cut], moves[:, cut]))
        ledger.moves += len(boards)

    def enter_fatal(self, ledger: Ledger, size: Size, board: Bytes, move: Bytes) -> None:
        self._queue(size, _Part(ledger, None, board, move))

    def _queue(self, size: Size, part: _Part) -> None:
        self._parts[size].append(part)
        self._waiting += len(part.boards)
        if self._waiting >= _BATCH_SPAWNS:
            self.flush()

    def flush(self) -> None:
        for size, parts in self._parts.items():
            _settle(size, parts)
        self._parts.clear()
        self._waiting = 0


def _settle(size: Size, parts: list[_Part]) -> None:
    lengths = np.array([len(part.boards) for part in parts], np.int32)
    blocks = -(-lengths // BLOCK)
    first_blocks = blocks.cumsum(dtype=np.int32) - blocks
    first_spawns = lengths.cumsum(dtype=np.int32) - lengths
    slots = np.arange(lengths.sum(), dtype=np.int32) + (BLOCK * first_blocks - first_spawns).repeat(lengths)
    boards = np.concatenate([part.boards for part in parts])
    moves = np.concatenate([part.moves for part in parts], axis=1)
    sums = block_sums(size, boards, moves, slots, int(blocks.sum()))
    for part, first, number in zip(parts, first_blocks.tolist(), blocks.tolist(), strict=True):
        part.ledger._store(part.first_move, sums[first : first + number])
