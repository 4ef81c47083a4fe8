"""A record played through: where it ends, whether it is legal, and that the score identity holds all the way."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from exact2048.records.playback import legality
from exact2048.records.playback.stepping import Bytes, Integers, States, follow
from exact2048.records.playback.timeline import Timeline, timeline
from exact2048.records.record import Record
from exact2048.rules import Board
from exact2048.rules.identity import Terms


@dataclass(frozen=True, slots=True)
class Playback:
    """The end of a record, or the moment before its fault."""

    board: Board
    score: int
    line: NDArray[np.intp]
    """The states of the moves that stand, from the start."""
    start: Terms
    """Those of a custom start, or zero."""
    fault: legality.Violation | None
    tree: Timeline
    states: States

    @property
    def moves(self) -> int:
        return len(self.line) - 1

    @property
    def boards(self) -> Bytes:
        """The exponents at each state of `line`."""
        return self.states.boards.take(self.line, axis=0)

    @property
    def scores(self) -> Integers:
        gains: Integers = self.states.tallies[self.line, 0]
        return self.score - int(gains[-1]) + gains

    @property
    def fours(self) -> Integers:
        """The 4s spawned up to each state of `line`, the opening's included."""
        return self.states.tallies[:, 1].take(self.line)

    @property
    def played(self) -> Bytes:
        """The directions, cells and fours of the moves that stand."""
        return self.states.moves.take(self.line[1:] - 1, axis=1)


def play_back(record: Record) -> Playback:
    board, tree, fault = legality.first_board(record), timeline(record), legality.opening_fault(record)
    start = Terms.of(record.start.tiles if record.start else ())
    states = follow(record, board, tree.parents[: 0 if fault else -1])
    if not fault:
        _check_identity(states, tree, start, len(record.opening))
        fault = legality.first_fault(record, tree, states)
    end = fault.state if fault else int(tree.parents[-1])
    board, score = legality.board_of(states.boards[end], record.size), record.start_score + int(states.tallies[end, 0])
    return Playback(board, score, tree.line_to(end), start, fault, tree, states)


def frames(record: Record) -> tuple[Bytes, Integers]:
    """The board and the score at the start and after each move that stands, up to the first bad one.

    A board is a row of exponents, one for each cell.

    >>> from exact2048 import records
    >>> boards, scores = frames(records.parse(b"2x2-1_O00O0gO0i").content)
    >>> boards.tolist(), scores.tolist()
    ([[1, 1, 0, 0], [2, 1, 0, 0]], [0, 4])
    """
    end = play_back(record)
    return end.boards, end.scores


def _check_identity(states: States, tree: Timeline, start: Terms, opening: int) -> None:
    """The scores are sums of merges, so this holds only if the replay moved, merged and scored as the rule does."""
    scores, fours, totals, masses = states.tallies.T
    terms, moves = Terms(totals, masses).since(start), tree.depths[: len(scores)]
    implied = terms.score(fours), terms.moves(fours, opening)
    broken = (scores != implied[0]) | (moves != implied[1])
    if broken.any():
        raise RuntimeError(f"The score identity fails after move {moves[broken.argmax()]:,}: a bug in exact2048.")
