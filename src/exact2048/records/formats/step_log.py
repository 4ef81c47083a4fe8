"""A table with a board for each move, as benchmarks write it. Each move and spawn follows from two boards."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.records.certainty import Guess, Reading
from exact2048.records.document import Document, GameReader, StatedClaim
from exact2048.records.record import Checkpoint, Record, Undo
from exact2048.records.refusals import check_count
from exact2048.records.tables import cells
from exact2048.records.tables.cells import SHEET_ROWS, Row
from exact2048.records.tables.columns import hold_exponents, is_board, series_in
from exact2048.records.tables.header import Header
from exact2048.records.tables.headings import Fit, fit
from exact2048.rules import Board, Direction
from exact2048.rules.notation import fold

_FIRST_BOARDS = 12
"""The most that the tiles add up to after one move. Some logs begin there."""
_EARLIER = "before|prev|previous|start|initial"
_AS_CLAIMS = "To judge each row as a claim of its own, give --score-column"


class LoggedBoard(NamedTuple):
    row: Row
    board: Board


class Move(NamedTuple):
    direction: Direction
    cell: int
    four: bool
    gain: int


def games_in(header: Header, rows: Callable[[], Iterator[Row]], end: Header | None = None) -> list[GameReader]:
    """Its games, or none unless most of its first boards follow from one another. `end` tells how the game ended."""
    pairs = [(a.board, b.board) for a, b in pairwise(_steps(header, header.below)) if a.board != b.board]
    following = sum(bool(_moves(a, b)) or _is_slide(a, b) for a, b in pairs)
    if header.options.score_column or not header.options.logs or following < 2 or 3 * following < 2 * len(pairs):
        return []
    games: list[list[LoggedBoard]] = []
    for count, step in enumerate(_steps(header, (row for row in rows() if row.number > header.row.number))):
        check_count(count, SHEET_ROWS, "boards")
        mass = sum(map(sum, step.board.rows))
        if not games or (mass <= _FIRST_BOARDS and mass < sum(games[-1][-1].board.tiles)):
            games.append([])
        games[-1].append(step)
    return [("step-log", _Game(header, game, end if len(games) == 1 else None).read) for game in games]


def _steps(header: Header, rows: Iterable[Row]) -> Iterator[LoggedBoard]:
    """A row may have the board before its move and the one after, or none."""
    boards = sorted((c for c in header.columns if c.most(is_board)), key=lambda column: not column.says(_EARLIER))
    series = () if boards else series_in(header.columns)
    groups = [series] if series else [(column.at,) for column in boards]
    exponents = header.options.exponents or hold_exponents([header.columns[at] for at in chain(*groups[:1])])
    for row in rows if groups else ():
        for columns in groups:
            lines = cells.tiles_in(" ".join(row.cell(column) or "0" for column in columns), exponents)
            side = math.isqrt(len(lines[0])) if len(lines) == 1 else 0
            with suppress(InputError):
                board = Board(fold(lines[0], (side, side)) if lines and side**2 == len(lines[0]) else lines)
                if board.tiles:
                    yield LoggedBoard(row, board)


def _moves(before: Board, after: Board) -> list[Move]:
    """Every move and spawn that lead from one board to the other."""
    found = []
    wanted = [tile for row in after.rows for tile in row]
    for slide in map(before.slide, Direction if before.size == after.size else ()):
        slid = [tile for row in slide.board.rows for tile in row]
        cell, *more = [at for at, tile in enumerate(slid) if tile != wanted[at]] or [0, 0]
        if not more and slide.moved and not slid[cell] and wanted[cell] in (2, 4):
            found.append(Move(slide.direction, cell, wanted[cell] == 4, slide.gain))
    return found


def _is_slide(before: Board, after: Board) -> bool:
    """Some logs also show each board before its spawn."""
    return any(before.slide(direction).board == after for direction in Direction)


def _keeps_lines(before: Board, after: Board) -> bool:
    """Whether every row, or every column, keeps its sum but for one spawn, as under any way of sliding."""
    for lines in (before.rows, after.rows), (zip(*before.rows, strict=True), zip(*after.rows, strict=True)):
        if [grown for a, b in zip(*lines, strict=False) if (grown := sum(b) - sum(a))] in ([], [2], [4]):
            return True
    return False


def _stand_ins(board: Board) -> list[Move]:
    """Each legal move, with a 2 in the first empty cell."""
    slides = map(board.slide, board.legal_moves())
    return [Move(s.direction, [tile for row in s.board.rows for tile in row].index(0), False, s.gain) for s in slides]


class _Game:
    def __init__(self, header: Header, steps: list[LoggedBoard], end: Header | None) -> None:
        self._header, self._steps, self._end = header, steps, end
        self._final = list(_steps(end, end.below))[-1:] if end else []
        self._choices: list[tuple[list[Move], Row, Row]] = []
        """For each move, what it can have been, with the rows before and after it."""
        self._points = {steps[0].board: 0}
        self._undos: list[Undo] = []
        self._jumps: list[tuple[int, LoggedBoard, LoggedBoard]] = []
        self._remarks = ["This is a log of boards, from which each move and each spawn was worked out."]

    def read(self) -> Document:
        last, first = self._follow(), self._steps[0].board
        running = self._running_scores()
        # A log may begin after a merge. Its first scores then all exceed the game's by the same points.
        leads = {score - self._points[step.board] for step, score in running[:20] if step.board in self._points}
        lead = max(0, *leads) if len(leads) == 1 else 0
        empty = Record(first.size, start=first, start_score=lead) if lead else Record.starting_from(first)
        comparable = not self._jumps and (empty.opening or len(leads) == 1)
        claim = self._claimed_score(last, lead + self._points[last.board], running) if comparable else None
        moves = self._chosen()
        record = replace(
            empty,
            directions=bytes(move.direction for move in moves),
            cells=bytes(move.cell for move in moves),
            fours=bytes(move.four for move in moves),
            undos=tuple(self._undos),
            checkpoints=tuple(self._checkpoint(*jump) for jump in self._jumps[:1]),
        )
        guesses = [self._guess(before, after) for _, before, after in self._jumps[:1]]
        return Document.of_replay("step-log", Reading(record, guesses, tuple(self._remarks)), claim)

    def _follow(self) -> LoggedBoard:
        """Find the moves, and give the last step."""
        before, line = self._steps[0], {self._steps[0].board: None}  # the boards that stand, in order
        for after in [*self._steps[1:], *self._final]:
            if after.board in line:  # a blocked swipe, or undo
                standing = len(line)
                while next(reversed(line)) != after.board:
                    line.popitem()
                self._undos += [Undo(len(self._choices), standing - len(line))] if len(line) < standing else []
            else:
                moves = _moves(before.board, after.board)
                if not moves and _is_slide(before.board, after.board):
                    continue
                self._jumps += [] if moves else [(len(self._choices) + 1, before, after)]
                moves = moves or _stand_ins(before.board) or [Move(Direction.UP, 0, False, 0)]
                self._choices.append((moves, before.row, after.row))
                line[after.board] = None
                self._points[after.board] = self._points[before.board] + moves[0].gain
            before = after
        return before

    def _chosen(self) -> list[Move]:
        """Where two moves give the same board, a column of actions decides. What its words mean shows in the rest."""
        columns = [column.at for column in self._header.columns if column.says("action|move|direction|dir|key")]

        def actions(*rows: Row) -> list[tuple[int, int, str]]:
            return [(side, at, row.cell(at).lower()) for side, row in enumerate(rows) for at in columns]

        clear = [(moves[0].direction, actions(*rows)) for moves, *rows in self._choices if len(moves) == 1]
        seen = Counter(action for _, found in clear for action in found)
        meant = Counter((action, direction) for direction, found in clear for action in found)
        sure = Counter(action[:2] for (action, _), n in meant.items() if n == seen[action] for _ in range(n - 1))

        def support(move: Move, rows: list[Row]) -> list[bool]:
            best_first = sorted(actions(*rows), key=lambda action: -sure[action[:2]])
            return [one[2] == move.direction.word or 2 * meant[one, move.direction] > seen[one] for one in best_first]

        return [max(moves, key=partial(support, rows=rows)) for moves, *rows in self._choices]

    def _claimed_score(
        self, last: LoggedBoard, points: int, running: list[tuple[LoggedBoard, int]]
    ) -> Reading[StatedClaim] | None:
        """The log's last score, if it is not the game's. It is vouched for if the rows' scores rose by the gains."""
        final = self._at_the_end("score")
        claimed = final if final is not None else running[-1][1] if running else None
        if claimed is None:
            return None
        next_moves = [] if self._final else [move for move in _stand_ins(last.board) if move.gain == claimed - points]
        counted = self._at_the_end("moves") == len(self._choices) + 1
        if next_moves and (claimed > points or counted):
            self._choices.append((next_moves, last.row, Row(0, [])))
            self._remarks.append("The log lacks the spawn after its last move. A 2 in the first empty cell stands in.")
        elif claimed != points:
            cause = "nothing in the log shows that its program scores as the original does"
            question = InputError("", cause, "If it does, give that score with --claim")
            claim = StatedClaim((), last.board.size, score=claimed)
            return Reading(claim, [Guess(question, vouched=bool(running))])
        return None

    def _at_the_end(self, role: str) -> int | None:
        """The number that the log gives once for the whole game."""
        fits = self._end.fits(role) if self._end else {}
        at = max(fits, key=fits.__getitem__, default=-1)
        return cells.number_in(self._end.below[0].cell(at)) if self._end and fits.get(at, 0) >= Fit.SYNONYM else None

    def _running_scores(self) -> list[tuple[LoggedBoard, int]]:
        gains = Counter(moves[0].gain for moves, _, _ in self._choices if moves[0].gain)
        for at, name in enumerate(self._header.row.cells):
            numbers = ((step, cells.number_in(step.row.cell(at))) for step in self._steps if fit(name, "score"))
            scores = [(step, score) for step, score in numbers if score is not None]
            rises = Counter(b - a for (_, a), (_, b) in pairwise(scores) if b != a)
            if 2 * (rises & gains).total() > max(gains.total(), rises.total()):
                return scores
        return []

    def _checkpoint(self, move: int, before: LoggedBoard, after: LoggedBoard) -> Checkpoint:
        jump = (
            f"The board in row {after.row.number:,} does not follow from row {before.row.number:,}: "
            f"no move and spawn lead from {before.board} to {after.board}."
        )
        return Checkpoint(move, sum(undo.after < move for undo in self._undos), after.board, jump)

    def _guess(self, before: LoggedBoard, after: LoggedBoard) -> Guess[Record]:
        """A log is taken to hold every move of one game, under the original's rule."""
        if len(self._jumps) > 2 + len(self._choices) // 50 or _keeps_lines(before.board, after.board):
            return Guess(InputError("", "the program may slide or merge otherwise than the original", _AS_CLAIMS))
        counters = [column.at for column in self._header.columns if column.says("step|move|turn|ply")]
        numbers = [[cells.number_in(step.row.cell(at)) for step in (before, after)] for at in counters]
        counts_on = any(a is not None and b == a + 1 for a, b in numbers)
        one_spawn = sum(after.board.tiles) - sum(before.board.tiles) in (2, 4)
        vouched = (counts_on or one_spawn) and after.row is not self._steps[-1].row and after not in self._final
        cause = "rows may be missing there, or that row may be of another game"
        return Guess(InputError("", cause, _AS_CLAIMS), vouched)
