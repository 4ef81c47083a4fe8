"""A record played through: where it ends, whether it is legal, and that the score identity holds all the way."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from exact2048.records.playback import legality
from exact2048.records.playback.stepping import Bytes, Integers, Segment, segments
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
    fours: Integers
    """The 4s spawned up to each of those states, the opening's included."""
    start: Terms
    """Those of a custom start, or zero."""
    fault: legality.Violation | None

    @property
    def moves(self) -> int:
        return len(self.fours) - 1


def play_back(record: Record, watch: Callable[[Timeline, Segment], None] = lambda tree, segment: None) -> Playback:
    """`watch` sees every run of moves that the rule allows."""
    board, tree = legality.first_board(record), timeline(record)
    start = Terms.of(record.start.tiles if record.start else ())
    opening_fours = sum(spawn.tile == 4 for spawn in record.opening)
    if fault := legality.opening_fault(record):
        return Playback(board, record.start_score, tree.line_to(0), np.array([opening_fours]), start, fault)

    for segment in segments(record, tree, board):
        _check_identity(segment, tree, start, len(record.opening), opening_fours)
        watch(tree, segment)
        if fault := legality.segment_fault(record, tree, segment):
            break
    else:
        fault = legality.last_fault(record, tree, segment)

    end = fault.state if fault else int(tree.parents[-1])
    line = tree.line_to(end)
    spawned = np.frombuffer(record.fours, np.uint8)[line[1:] - 1 if record.undos else slice(end)]
    return Playback(
        legality.board_of(segment.boards[end - segment.first], record.size),
        record.start_score + int(segment.tallies[end - segment.first, 0]),
        line,
        np.concatenate([[opening_fours], spawned], dtype=np.int64).cumsum(),
        start,
        fault,
    )


def frames(record: Record) -> tuple[Bytes, Integers]:
    """The board and the score at the start and after each move that stands, up to the first bad one.

    A board is a row of exponents, one for each cell.

    >>> from exact2048 import records
    >>> boards, scores = frames(records.parse(b"2x2-1_O00O0gO0i").content)
    >>> boards.tolist(), scores.tolist()
    ([[1, 1, 0, 0], [2, 1, 0, 0]], [0, 4])
    """
    return play_with_frames(record)[1:]


def play_with_frames(record: Record) -> tuple[Playback, Bytes, Integers]:
    """The playback, with the frames that lead to its end."""
    boards, gains = [np.array(legality.first_board(record).exponents, np.uint8).reshape(1, -1)], [np.zeros(1, np.int64)]

    def keep(tree: Timeline, segment: Segment) -> None:
        boards.append(segment.boards[1:])
        gains.append(segment.tallies[1:, 0])

    end = play_back(record, keep)
    return end, np.concatenate(boards)[end.line], record.start_score + np.concatenate(gains)[end.line]


def _check_identity(segment: Segment, tree: Timeline, start: Terms, opening: int, opening_fours: int) -> None:
    """The scores are sums of merges, so this holds only if the replay moved, merged and scored as the rule does."""
    scores, fours, totals, masses = segment.tallies.T
    terms, fours = Terms(totals, masses).since(start), fours + opening_fours
    moves = tree.depths[segment.first : segment.last + 1]
    implied = terms.score(fours), terms.moves(fours, opening)
    broken = (scores != implied[0]) | (moves != implied[1])
    if broken.any():
        raise RuntimeError(f"The score identity fails after move {moves[broken.argmax()]:,}: a bug in exact2048.")
