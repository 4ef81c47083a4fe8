"""The verdict on a replay."""

from collections.abc import Iterator

import numpy as np

from exact2048.forensics import fairness
from exact2048.forensics.audits.replay_facts import MarkedBoard, Milestone, Replay
from exact2048.forensics.audits.results import Audit, Kind, Origin, Reason
from exact2048.forensics.audits.times import Times, seconds_until
from exact2048.forensics.fairness.evidence import FairnessTest
from exact2048.forensics.fairness.fingerprint import Fingerprint
from exact2048.forensics.scores.jams import Jams
from exact2048.forensics.verdict import Untested, Verdict, fair_games, significant
from exact2048.records import Record
from exact2048.records.playback import Bytes, Playback, Segment, Timeline, Violation, play_back
from exact2048.records.stated_score import excuse
from exact2048.rules import Direction
from exact2048.rules.spawn import OPENING_TILES
from exact2048.text import counted

_LARGE_EXPONENT = 9
"""Tiles from 512 up are large. In a game that ends on smaller ones, its three largest are."""


class PendingAudit:
    """A replay that has been played through. Its verdict is ready once `batcher` has been flushed."""

    def __init__(self, record: Record, batcher: fairness.SpawnBatcher) -> None:
        self._record = record
        self._bets = None if record.other_rules or record.retries else fairness.GameBets(record, batcher)
        self._tree: Timeline | None = None
        self._with_undos: Segment | None = None
        self._largest = 2 if record.start is None else max(2, *map(max, record.start.exponents))
        self._first_made: list[tuple[int, int, int, int]] = []
        self._end = play_back(record, self._watch)
        self._retried = 0
        if self._tree and (segment := self._with_undos):
            line = self._end.line
            self._note_new_tiles(segment, segment.boards[line], line)
            self._retried = int(np.isin(line[1:] - 1, self._tree.first_tries(segment.last), invert=True).sum())
            self._with_undos = None

    def audit(self, origin: Origin, alpha: float) -> Audit:
        record, end = self._record, self._end
        tests: tuple[FairnessTest, ...] = ()
        p_value, jams, faults, passed = None, Jams(0), [], []
        innocent = excuse(record, end.board, end.score)
        if end.fault:
            verdict, faults = Verdict.ILLEGAL, [end.fault.reason]
        elif record.stated_score not in (None, end.score) and not innocent:
            verdict = Verdict.IMPOSSIBLE
            faults = [f"The file states a score of {record.stated_score:,}, but its moves score {end.score:,}."]
        else:
            passed = [*_legal(record, end), innocent or ""]
            if self._bets:
                jams = self._jams()
                tests = fairness.run_tests(self._bets, jams.alpha_left(alpha))
                p_value = significant(jams.p_value(fairness.least_alpha(tests)))
                faults = list(_flags(tests, p_value))
                if jams.unlikely(alpha):
                    faults.insert(0, jams.sentence(alpha))
                elif faults:
                    passed.append(jams.sentence(alpha))
                elif end.moves:
                    passed += [f"No test finds the spawns unlikely (alpha {alpha:g}).", jams.sentence(alpha)]
            verdict = Verdict.UNLIKELY if faults else Verdict.CONSISTENT
        times = self._times(origin.format)
        texts = {
            Kind.FAULT: faults,
            Kind.PASSED: passed,
            Kind.DEPARTURE: list(self._departures()),
            Kind.REMARK: [times.remark] if times else [],
        }
        replay = Replay(
            record,
            end.board,
            end.score,
            end.moves,
            int(end.fours[-1]),
            first_bad_move=end.fault.move if end.fault else None,
            bad_move=_drawn(end.fault, record, end) if end.fault else (),
            untested=tuple(self._untested()),
            p_value=p_value,
            tests=tests,
            jams=jams.count,
            milestones=self._milestones(),
            times=times,
            fingerprint=None if end.fault else Fingerprint.of(record, self._bets if tests else None),
        )
        return Audit(
            origin, verdict, tuple(Reason(kind, text) for kind in texts for text in texts[kind] if text), replay
        )

    def _watch(self, tree: Timeline, segment: Segment) -> None:
        self._tree = tree
        if self._bets:
            self._bets.watch(tree, segment)
        if self._record.undos:
            self._with_undos = segment  # such a record has one segment, and only its end shows which moves stand
        else:
            self._note_new_tiles(segment, segment.boards)

    def _note_new_tiles(self, segment: Segment, boards: Bytes, line: np.ndarray | None = None) -> None:
        """`boards` follow one another. `line` gives their rows in the segment, if they are not all of its boards."""
        cells, largest = boards.tobytes(), max(boards[-1].tobytes())
        for exponent in range(max(self._largest + 1, min(_LARGE_EXPONENT, largest - 2)), largest + 1):
            step = cells.index(exponent) // boards.shape[1]
            row = step if line is None else int(line[step])
            self._first_made.append((exponent, segment.first + step, segment.first + row, int(segment.tallies[row, 0])))
        self._largest = max(self._largest, largest)

    def _milestones(self) -> tuple[Milestone, ...]:
        smallest = min(_LARGE_EXPONENT, self._largest - 2)
        return tuple(
            Milestone(2**exponent, move, self._record.start_score + gain, seconds_until(self._record, recorded))
            for exponent, move, recorded, gain in self._first_made
            if exponent >= smallest and move <= self._end.moves
        )

    def _times(self, kind: str | None) -> Times | None:
        """Those of an illegal replay end at its bad move."""
        if self._tree is None:
            return None
        depths = self._tree.depths[: self._end.fault.state + 1] if self._end.fault else self._tree.depths
        return Times.of(self._record, depths[1:], verse=kind == "verse")

    def _jams(self) -> Jams:
        """Undo gets a game past any jam, so in a game that declares it they show nothing."""
        if self._record.undos:
            return Jams(0)
        rows, columns = self._record.size
        start = self._end.start.mass or sum(spawn.tile for spawn in self._record.opening)
        return Jams.between(start, sum(self._end.board.tiles), rows * columns)

    def _untested(self) -> Iterator[Untested]:
        record = self._record
        if not self._bets or (2 * self._retried > self._end.moves and record.seed is None):
            yield Untested.SPAWNS
        if record.start or len(record.opening) > OPENING_TILES:
            yield Untested.START
        if record.start_score:
            yield Untested.SCORE

    def _departures(self) -> Iterator[str]:
        """How the file shows that this was not an ordinary game, and what follows."""
        record = self._record
        if record.other_rules:
            yield (
                f"The game may have other rules: {record.other_rules}. "
                "Its moves are checked against the original's rule, but its spawns are not tested."
            )
        if record.undos:
            yield (
                f"The game used undo {counted(len(record.undos), 'time')}, so its score is not that of a game without "
                "undo. Only the moves that stand are counted. The tests of fairness see only the first try at each "
                f"move, which leaves out {self._retried:,} of the moves that stand."
            )
        if record.retries:
            yield (
                f"The game used undo: the file counts {counted(record.retries, 'attempt')} that it does not hold. "
                "The player could choose which spawns to keep, so they are not tested."
            )
        if record.start:
            score = f" with a score of {record.start_score:,}" if record.start_score else ""
            yield (
                f"The game has a custom start, {record.start}{score}. "
                "Nothing shows how it got there, and only the play from there is judged."
            )
        elif len(record.opening) != OPENING_TILES:
            yield f"The game opens with {counted(len(record.opening), 'tile')}, where the original has {OPENING_TILES}."
        if record.start_score and not record.start:
            yield f"The game starts with a score of {record.start_score:,}, which no merge in the file accounts for."
        if record.assisted:
            yield "The file says that hints or a program helped to choose moves."


def _legal(record: Record, end: Playback) -> Iterator[str]:
    if not end.moves:
        yield "The replay has no moves."
        return
    yield "Every move is legal, and after each one the points from merges agree with the tiles on the board."
    if record.seed is not None:
        yield f"Every spawn is the one that seed {record.seed}, index {record.index} gives."


def _flags(tests: tuple[FairnessTest, ...], p_value: float) -> Iterator[str]:
    flagged = [test for test in tests if test.flagged]
    if flagged:
        yield f"This game is unlikely under fair spawns: {fair_games(p_value, at_most=True)} look this suspicious."
    for test in flagged:
        if test.stretch:
            yield f"{test.title}, moves {test.stretch[0]:,} to {test.stretch[1]:,}. {test.finding}"


def _drawn(fault: Violation, record: Record, end: Playback) -> tuple[MarkedBoard, ...]:
    """What is wrong with a move or with a board that the file shows, as two boards."""
    board = end.board
    if fault.stated and fault.move > end.moves:  # a log that gives only boards has no move to draw
        return MarkedBoard("The last board that follows.", board), MarkedBoard("The log's next board.", fault.stated)
    if fault.stated and fault.stated.size == board.size:
        rows, columns = board.size
        differing = tuple((r, c) for r in range(rows) for c in range(columns) if board[r, c] != fault.stated[r, c])
        return (
            MarkedBoard(f"What the moves give after move {fault.move:,}.", board, differing),
            MarkedBoard("What the file shows there. The marked cells differ.", fault.stated, differing),
        )
    if fault.position is None:
        return ()
    slide, spawn = board.slide(Direction(record.directions[fault.position])), record.spawn(fault.position)
    swipe = f"Swiping {slide.direction.word} {'gives this' if slide.moved else 'changes nothing'}"
    return (
        MarkedBoard(f"Before move {fault.move:,}.", board),
        MarkedBoard(f"{swipe}. The file then puts a {spawn.tile} on the marked cell.", slide.board, (spawn.cell,)),
    )
