"""The verdict on a replay."""

from collections.abc import Iterator

import numpy as np

from exact2048.forensics.audits.replay_facts import MarkedBoard, Milestone, Replay
from exact2048.forensics.audits.results import Audit, Kind, Origin, Reason
from exact2048.forensics.audits.steps import Steps
from exact2048.forensics.audits.times import Times, seconds_until
from exact2048.forensics.fairness.bets import Ledger
from exact2048.forensics.fairness.evidence import FairnessTest, least_alpha, run_tests
from exact2048.forensics.fairness.fingerprint import Fingerprint
from exact2048.forensics.scores.jams import Jams
from exact2048.forensics.verdict import Untested, Verdict, fair_games, significant
from exact2048.records import Record
from exact2048.records.playback import Playback, Violation, play_back
from exact2048.records.stated_score import excuse
from exact2048.rules import Direction
from exact2048.rules.spawn import OPENING_TILES
from exact2048.text import counted

_LARGE_EXPONENT = 9
"""Tiles from 512 up are large. In a game that ends on smaller ones, its three largest are."""


def audit_replay(origin: Origin, record: Record, alpha: float) -> Steps[Audit]:
    end = play_back(record)
    yield
    testable, innocent = not (record.other_rules or record.retries), excuse(record, end.board, end.score)
    tests: tuple[FairnessTest, ...] = ()
    sums, p_value, jams, faults, passed = b"", None, Jams(0), [], []
    if end.fault:
        verdict, faults = Verdict.ILLEGAL, [end.fault.reason]
    elif record.stated_score not in (None, end.score) and not innocent:
        verdict = Verdict.IMPOSSIBLE
        faults = [f"The file states a score of {record.stated_score:,}, but its moves score {end.score:,}."]
    else:
        passed = [*_legal(record, end), innocent or ""]
        if testable:
            ledger, jams = Ledger.of(end), _jams(record, end)
            tests, sums = run_tests(ledger, jams.alpha_left(alpha)), ledger.whole_game.tobytes()
            del ledger  # it is large, and all the jobs wait at once
            p_value = significant(jams.p_value(least_alpha(tests)))
            faults = list(_flags(tests, p_value))
            if jams.unlikely(alpha):
                faults.insert(0, jams.sentence(alpha))
            elif faults:
                passed.append(jams.sentence(alpha))
            elif end.moves:
                passed += [f"No test finds the spawns unlikely (alpha {alpha:g}).", jams.sentence(alpha)]
        verdict = Verdict.UNLIKELY if faults else Verdict.CONSISTENT
    yield
    # An illegal replay's times end at its bad move.
    numbers = end.tree.depths[1 : end.fault.state + 1 if end.fault else None]
    times, retried = Times.of(record, numbers, verse=origin.format == "verse"), _second_tries(record, end)
    untested = {
        Untested.SPAWNS: not testable or (2 * retried > end.moves and record.seed is None),
        Untested.START: record.start or len(record.opening) > OPENING_TILES,
        Untested.SCORE: record.start_score,
    }
    replay = Replay(
        record,
        end.board,
        end.score,
        end.moves,
        int(end.fours[-1]),
        first_bad_move=end.fault.move if end.fault else None,
        bad_move=_drawn(end.fault, record, end) if end.fault else (),
        untested=tuple(part for part, applies in untested.items() if applies),
        p_value=p_value,
        tests=tests,
        jams=jams.count,
        milestones=tuple(_milestones(record, end)),
        times=times,
        fingerprint=None if end.fault else Fingerprint.of(record, end, sums),
    )
    texts = {
        Kind.FAULT: faults,
        Kind.PASSED: passed,
        Kind.DEPARTURE: list(_departures(record, retried)),
        Kind.REMARK: [times.remark] if times else [],
    }
    return Audit(origin, verdict, tuple(Reason(kind, text) for kind in texts for text in texts[kind] if text), replay)


def _second_tries(record: Record, end: Playback) -> int:
    """How many of the moves that stand were not the first try."""
    return len(np.setdiff1d(end.line[1:] - 1, end.tree.first_tries(end.states.last))) if record.undos else 0


def _milestones(record: Record, end: Playback) -> Iterator[Milestone]:
    cells, width = end.boards.tobytes(), record.size[0] * record.size[1]
    at_first, largest = max(2, *cells[:width]), max(cells[-width:])
    for exponent in range(max(at_first + 1, min(_LARGE_EXPONENT, largest - 2)), largest + 1):
        move = cells.index(exponent) // width
        state = int(end.line[move])
        score = record.start_score + int(end.states.tallies[state, 0])
        yield Milestone(2**exponent, move, score, seconds_until(record, state))


def _jams(record: Record, end: Playback) -> Jams:
    """Undo gets a game past any jam, so in a game that declares it they show nothing."""
    if record.undos:
        return Jams(0)
    start = end.start.mass or sum(spawn.tile for spawn in record.opening)
    return Jams.between(start, sum(end.board.tiles), record.size[0] * record.size[1])


def _departures(record: Record, retried: int) -> Iterator[str]:
    """How the file shows that this was not an ordinary game, and what follows."""
    if record.other_rules:
        yield (
            f"The game may have other rules: {record.other_rules}. "
            "Its moves are checked against the original's rule, but its spawns are not tested."
        )
    if record.undos:
        yield (
            f"The game used undo {counted(len(record.undos), 'time')}, so its score is not that of a game without "
            "undo. Only the moves that stand are counted. The tests of fairness see only the first try at each "
            f"move, which leaves out {retried:,} of the moves that stand."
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
