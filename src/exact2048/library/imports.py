"""From a player's file to a game that can go on."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from exact2048 import records
from exact2048.errors import InputError
from exact2048.records import Document, Position, Record
from exact2048.rules import Board, State
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.limits import PLAYABLE_SIDES, whole_number

MAX_SCORE = 2**52
"""Above what the largest tiles can score, and with room below what a browser can count exactly."""


class Finding(NamedTuple):
    """What `exact2048 audit` said of a game when it was imported."""

    verdict: str
    reason: str


@dataclass(frozen=True, slots=True)
class Imported:
    """All that the library stores of an import. It can be made in another process."""

    state: State
    start: State | None
    """The position before which no moves are known, or None if they go back to an opening."""
    finding: Finding | None = None
    moves: bytes | None = None
    """The replay that led to `state`, as an exact2048 record."""
    seed: int | None = None
    """The replay's own, under which the game can go on."""


def imported(document: Document, name: str) -> Imported:
    """A position as it stands, or a replay with its moves."""
    content = document.content
    if isinstance(content, records.Table):
        raise InputError(name, "it is a table of claims, not a game", "Give a save, a board or a replay")
    if isinstance(content, Record):
        return _of_replay(content, name)
    state = playable_state(content, name)
    return Imported(state, state, _finding_on(content, name))


def playable_state(position: Position, name: str) -> State:
    state = _state(position, name)
    if not position.board.legal_moves():
        cause = "its game is over" if position.board.tiles else "its board is empty"
        raise InputError(name, cause, "Give a position that has a move left")
    return state


def _state(position: Position, name: str) -> State:
    board = position.board
    if not all(side in PLAYABLE_SIDES for side in board.size):
        remedy = f"Only sides from {PLAYABLE_SIDES[0]} to {PLAYABLE_SIDES[-1]} can be played"
        raise InputError(name, "its board is {}x{}".format(*board.size), remedy)
    score = whole_number(position.score or 0, f"{name}: score", 0, MAX_SCORE)
    if position.won is None:  # a format that does not say: a win on the board is not announced again
        won = max(board.tiles, default=0) >= WINNING_TILE
        return State(board, score, won=won, playing_on=won)
    return State(board, score, won=position.won, playing_on=bool(position.keep_playing))


def _of_replay(record: Record, name: str) -> Imported:
    from exact2048.forensics import Verdict, audit_record

    audit = audit_record(record)
    if audit.first_bad_move is not None or not isinstance(audit.board, Board):
        raise InputError(name, "its moves do not replay under the rule", "See why with `exact2048 audit`")
    finding: Finding | None = Finding(str(audit.verdict), audit.reasons[0])
    if record.start and audit.verdict is Verdict.CONSISTENT:
        finding = _finding_on(Position(record.start, record.start_score or None), name)
    state = _state(Position(audit.board, audit.score), name)._replace(moves=audit.moves or 0, fours=audit.fours or 0)
    start = State(record.start, record.start_score) if record.start else None
    moves = records.encode(replace(record, stated_score=None, halved_score=False)).data
    return Imported(state, start, finding, moves, None if record.index else record.seed)


def _finding_on(position: Position, name: str) -> Finding | None:
    if position.score is None or position.computed_score:
        return None
    from exact2048.forensics.audits.auditing import audit_document

    audit = next(audit_document(name, Document("position", position)))
    return Finding(str(audit.verdict), audit.reasons[0])
