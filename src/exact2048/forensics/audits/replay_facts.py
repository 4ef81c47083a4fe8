"""What a replay shows, as the subject of an audit."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from exact2048.forensics.audits.times import Times, duration
from exact2048.forensics.fairness.evidence import FairnessTest
from exact2048.forensics.fairness.fingerprint import Fingerprint
from exact2048.forensics.scores.charts import fours_chart
from exact2048.forensics.scores.derivation import score_sum
from exact2048.forensics.verdict import Untested
from exact2048.records import Record
from exact2048.rules import Board
from exact2048.rules.identity import Terms
from exact2048.rules.spawn import FOUR_CHANCE
from exact2048.show import Block, Columns, Note, Points, Section, Table, Tiles
from exact2048.show.numbers import whole
from exact2048.show.thinning import chart_rows

_EVIDENCE_MEANING = "Evidence of 500 means that at most 1 fair game in 500 looks this suspicious to that test."


class Milestone(NamedTuple):
    """When a large tile was first made, among the moves that stand."""

    tile: int
    move: int
    score: int
    seconds: float | None


class MarkedBoard(NamedTuple):
    """One board in the drawing of a bad move."""

    caption: str
    board: Board
    marked: tuple[tuple[int, int], ...] = ()
    """The row and column, from 0, of each cell at fault."""


class Damaged(NamedTuple):
    """A replay that can be read only up to a move."""

    recorded_moves: int


class Replay(NamedTuple):
    """For an illegal replay, the board and the counts are those before the bad move."""

    record: Record
    board: Board
    score: int
    moves: int
    fours: int
    first_bad_move: int | None
    bad_move: tuple[MarkedBoard, ...]
    untested: tuple[Untested, ...]
    p_value: float | None
    tests: tuple[FairnessTest, ...]
    jams: int
    milestones: tuple[Milestone, ...]
    times: Times | None
    fingerprint: Fingerprint | None

    @property
    def recorded_moves(self) -> int:
        """All the moves in the file, undone ones and those after a bad move included."""
        return len(self.record.directions)

    @property
    def undos(self) -> int:
        return len(self.record.undos) + self.record.retries

    @property
    def notes(self) -> dict[str, str]:
        return self.record.notes

    @property
    def terms(self) -> Terms:
        """T and W. Where the game has a custom start, that start's are subtracted."""
        return Terms.of(self.board.tiles).since(Terms.of(self.record.start.tiles if self.record.start else ()))

    def fours_path(self) -> list[list[int]]:
        """Points of (move, spawns, 4s), few enough for a chart."""
        opening = [spawn.tile == 4 for spawn in self.record.opening]
        fours = np.cumsum([sum(opening), *self.record.standing().fours[: self.moves]])
        moves = chart_rows(fours - FOUR_CHANCE * np.arange(len(fours)))
        points: list[list[int]] = np.array([moves, moves + len(opening), fours[moves]]).T.tolist()
        return points

    def evidence(self) -> Iterator[Block]:
        if self.bad_move:
            yield Columns([Tiles(board.rows, caption, marked) for caption, board, marked in self.bad_move])
        tests = self.tests if self.moves else ()
        if any(test.flagged for test in tests):
            yield Columns([test.chart() for test in tests if test.flagged])
        if self.moves:
            yield fours_chart([("This game", self.fours_path())])
        if self.first_bad_move is None:
            start_score, custom = self.record.start_score, bool(self.record.start)
            total = score_sum(self.terms, self.fours, self.score, start_score=start_score, custom_start=custom)
            yield Section("Where the score comes from", [total], folded=True)
        title = "Large tiles and times" if self.times else "Large tiles"
        yield Section(title, [self._milestones(), Points(self.times.sentences() if self.times else [])], folded=True)
        if tests:
            table = Table(["Test", "Evidence", "Flags at", "Built up over"], [test.row() for test in tests], "<>>")
            charts = Columns([test.chart() for test in tests if not test.flagged])
            yield Section("The tests of fairness", [table, Note(_EVIDENCE_MEANING), charts], folded=True)

    def _milestones(self) -> Table:
        rows = [
            [str(tile), whole(move), whole(score), "" if seconds is None else duration(seconds)]
            for tile, move, score, seconds in self.milestones
        ]
        return Table(["First tile of", "Move", "Score", "Time" if self.times else ""], rows, "<>>>")
