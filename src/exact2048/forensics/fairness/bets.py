"""What the bets on a game's spawns won and lost, stretch by stretch."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from exact2048.forensics.fairness.events import EVENTS, add_up
from exact2048.kernels.measures.plain import BLOCK, SUMS
from exact2048.records.playback import Bytes, Integers, Playback, board_of

_MOST_STRETCHES = 2**13
_BATCH_SPAWNS = 2**14
"""So many are measured at a time, which bounds the memory."""


class Ledger(NamedTuple):
    """The sums of every event over one game's spawns.

    Bets start, and their money is counted, after each stretch of `span` moves. That is one block, but several in a
    very long game, which bounds the memory and can only lower the evidence.
    """

    span: int
    moves: int
    """How many spawns the stretches hold. One that ended the game is left out: it could only hide a peak before it."""
    totals: Integers
    """A row of zeros for the start, and then the sums up to the end of each stretch."""
    whole_game: Integers
    """The sums over every spawn, the last included. Without it, a fair game would end ahead on average."""

    @classmethod
    def of(cls, end: Playback) -> Self:
        size, (_, boards, moves) = end.board.size, tested_spawns(end)
        span = BLOCK * max(1, math.ceil(end.states.last / (BLOCK * _MOST_STRETCHES)))
        farthest = board_of(boards[-1], size) if end.tree.landings and len(boards) else end.board
        survived = max(0, len(boards) - farthest.over)
        stretches, batch = math.ceil(survived / span), _BATCH_SPAWNS // span * span
        slots = np.arange(len(boards))
        slots[survived:] = stretches * span  # the fatal spawn gets a stretch of its own
        totals = np.empty((1 + stretches + len(boards) - survived, len(EVENTS), SUMS), np.int64)
        totals[0] = 0
        for first in range(0, len(boards), batch):
            cut = slice(first, first + batch)
            rows = totals[first // span : slots[cut][-1] // span + 2]
            add_up(size, boards[cut], moves[:, cut], slots[cut] - first, span, rows)
        return cls(span, survived, totals[: 1 + stretches], totals[-1])


def tested_spawns(end: Playback) -> tuple[NDArray[np.int32], Bytes, Bytes]:
    """The number of each tested move, the board after it, and its direction, cell and four.

    Only a move that takes the game farther than it has been is sure to get a fresh draw.
    """
    rows = end.tree.first_tries(end.states.last) if end.tree.landings else slice(end.states.last)
    return end.tree.depths[1:][rows], end.states.boards[1:][rows], end.states.moves[:, rows]
