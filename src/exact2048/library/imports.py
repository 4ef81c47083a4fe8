"""From a player's file, or a typed board, to a game that can go on."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from exact2048 import forensics, records
from exact2048.errors import InputError
from exact2048.forensics import Verdict, audits
from exact2048.records import Document, Position, Record
from exact2048.records.refusals import within
from exact2048.records.typed import position_of, typed_board
from exact2048.rules import Board, State, notation
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.limits import PLAYABLE_SIDES, Size, whole_number

if TYPE_CHECKING:
    from exact2048.pictures import PictureReading

LIBRARY_HEAD = b"SQLite format 3\0"
"""How a library's file starts."""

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
    remarks: tuple[str, ...] = ()
    """How the file was read. Like `picture`, this is shown once and not stored."""
    picture: "PictureReading | None" = None


def imported(document: Document, name: str, score: str | None = None) -> Imported:
    """A position as it stands, or a replay with its moves. A typed `score` takes the place of a position's own."""
    from exact2048.records.formats import picture

    content, remarks = document.content, document.remarks
    if isinstance(content, records.Table):
        content = position_of(document, name)
    if isinstance(content, Record):
        if score:
            raise InputError("score", "only a board can be given one", "Leave it out: a replay adds up its own")
        return replace(_of_replay(content, name), remarks=remarks)
    if score:
        content = picture.with_score(content, notation.parse_number(score))
    if content.picture:
        from exact2048.forensics.scores.pictures import judge_shown

        with within(name):
            judge_shown(content)  # it raises a question on anything that was not read for certain
    remarks += notation.code_remarks(content.text)
    state = playable_state(content, name)
    # A table's columns were picked by their headings, and a guess must not lead to a verdict.
    finding = None if isinstance(document.content, records.Table) and not score else _finding_on(content, name)
    return Imported(state, state, finding, remarks=remarks, picture=content.picture)


def typed_state(board: str, score: str | None = None, size: Size | None = None) -> State:
    """A typed position to practise. Any board with a move left will do, since practice claims nothing."""
    points = notation.parse_number(score) if score and score.strip() else 0
    return playable_state(Position(typed_board(board, size), points), "board")


def state_before(record: Record, move: int, name: str) -> State:
    """The position in which a move was made. Moves count from 1, without those that were undone."""
    from exact2048.records.playback import play_back

    game = record.standing()
    if not 1 <= move <= len(game.directions) + 1:
        cause = f"it has no move {move:,}"
        raise InputError(name, cause, f"Choose one from 1 to {max(1, len(game.directions)):,}")
    end = play_back(game.first(move - 1))
    if end.fault:
        raise InputError(name, "its moves do not replay under the rule", "Audit it to see why")
    return playable_state(Position(end.board, end.score), name)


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
    audit = forensics.audit_record(record)
    if audit.verdict is Verdict.UNREADABLE:
        raise InputError(name, "its moves cannot be followed for certain", "Audit it to see what is in doubt")
    if audit.first_bad_move is not None or not isinstance(audit.board, Board):
        raise InputError(name, "its moves do not replay under the rule", "Audit it to see why")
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
    audit = audits.audit_game(name, Document("position", position))
    return Finding(str(audit.verdict), audit.reasons[0])
