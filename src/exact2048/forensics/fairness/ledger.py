"""What the bets on a game's spawns won and lost, block by block."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from exact2048.forensics.fairness.events import EVENTS, observe
from exact2048.forensics.luck import Floats
from exact2048.records.playback.stepping import Bytes
from exact2048.rules.limits import Size

BLOCK = 16
"""Bets start, and their money is counted, every this many moves."""

BETS = sorted(
    ((row, stake) for row, event in enumerate(EVENTS) for stake in event.stakes), key=lambda bet: EVENTS[bet[0]].test
)
"""Each is a row of EVENTS and a stake. A test's bets are next to each other."""

_BET_ROWS = np.array([row for row, _ in BETS])
_STAKES = np.array([[stake] for _, stake in BETS], np.float32)
_MOST_ENTRIES = 2**13
_BATCH_CELLS = 2**17

# glibc hands freed memory back to the system unless it has seen a larger block freed. Without this one, which is
# never touched, every batch would fault its arrays in anew, and that takes a third of an audit's time.
np.empty(30 * 2**20, np.uint8)


class Ledger:
    """Sums over a game's spawns. Column 0 is the start, and each later column is `span` moves.

    A very long game has several blocks to a column, which bounds the memory and can only lower the evidence.
    """

    def __init__(self, most_moves: int) -> None:
        self.span = BLOCK * max(1, math.ceil(most_moves / (BLOCK * _MOST_ENTRIES)))
        self.moves = 0
        self._sums = np.zeros((len(BETS) + 2 * len(EVENTS), 1 + math.ceil(most_moves / self.span)))

    def add(self, first_move: int, blocks: Floats) -> None:
        if self.span == BLOCK:
            self._sums[:, 1 + first_move // BLOCK :][:, : blocks.shape[1]] = blocks
            return
        columns = 1 + (first_move + BLOCK * np.arange(blocks.shape[1])) // self.span
        np.add.at(self._sums.T, columns, blocks.T)

    def sums(self) -> tuple[Floats, Floats, Floats]:
        """The log of each bet's factor; how often each event happened; and how often it was expected to."""
        used = self._sums[:, : 1 + math.ceil(self.moves / self.span)]
        return used[: len(BETS)], used[len(BETS) : -len(EVENTS)], used[-len(EVENTS) :]


class _Part(NamedTuple):
    ledger: Ledger
    first_move: int
    boards: Bytes
    moves: Bytes


class Bookkeeper:
    """Fills the ledgers of many games together, so that a short game does not pay for NumPy's calls alone.

    A block's sums depend on its own spawns only, so results do not depend on which games share a batch.
    """

    def __init__(self) -> None:
        self._parts: defaultdict[Size, list[_Part]] = defaultdict(list)
        self._waiting_cells = 0

    def enter(self, ledger: Ledger, size: Size, boards: Bytes, moves: Bytes) -> None:
        """Add moves, at the latest by `flush`, with the boards after them. Only a game's last may end in mid-block."""
        step = BLOCK * (_BATCH_CELLS // (BLOCK * boards.shape[1]))
        for first in range(0, len(boards), step):
            part = _Part(ledger, ledger.moves, boards[first : first + step], moves[:, first : first + step])
            self._parts[size].append(part)
            ledger.moves += len(part.boards)
            self._waiting_cells += part.boards.size
            if self._waiting_cells + BLOCK * boards.shape[1] > _BATCH_CELLS:
                self.flush()

    def flush(self) -> None:
        for size, parts in self._parts.items():
            _settle(size, parts)
        self._parts.clear()
        self._waiting_cells = 0


def _settle(size: Size, parts: list[_Part]) -> None:
    lengths = np.array([len(part.boards) for part in parts])
    ends, blocks = lengths.cumsum(), -(-lengths // BLOCK)
    first_blocks = blocks.cumsum() - blocks
    # One row for each place in a block, so that a block's product runs across rows. Spare places count for nothing.
    starts = (ends - lengths - BLOCK * first_blocks).repeat(blocks) + BLOCK * np.arange(blocks.sum())
    places = starts + np.arange(BLOCK)[:, None]
    real = places < ends.repeat(blocks)
    order = (places * real).ravel()
    boards = np.concatenate([part.boards for part in parts]).take(order, axis=0)
    moves = np.concatenate([part.moves for part in parts], axis=1).take(order, axis=1)
    surprises, happened, chances = (rows.reshape(-1, *real.shape) for rows in observe(size, boards, moves))
    surprises *= real
    chances *= real

    money, expected = np.ones((len(BETS), len(starts)), np.float32), np.zeros((len(EVENTS), len(starts)))
    for place in range(BLOCK):
        money *= 1 + _STAKES * surprises[_BET_ROWS, place]
        expected += chances[:, place]
    counts = (happened & real).view(np.uint8).sum(axis=1, dtype=np.uint8)
    sums = np.concatenate([np.log(money, dtype=np.float64), counts, expected])
    for part, first, number in zip(parts, first_blocks.tolist(), blocks.tolist(), strict=True):
        part.ledger.add(part.first_move, sums[:, first : first + number])
