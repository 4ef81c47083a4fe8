"""Reviewing a game: every move gets a quick look, and those that seem to have cost something get a hint's."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from exact2048.errors import InputError
from exact2048.kernels.choice import can_compile
from exact2048.players.analysis.marks import Mark
from exact2048.players.analysis.reviews import MARKS, Review
from exact2048.players.answers import Answer, Unit
from exact2048.players.effort import HINT, HORIZON, SCAN, Effort, Usual, checked_horizon
from exact2048.players.search import searcher_for
from exact2048.players.search.searcher import LEARNED_SIZE
from exact2048.players.tables.solved import solved_answer
from exact2048.players.weighing import estimate, weigh
from exact2048.progress import Progress, begin, quiet
from exact2048.records import Record
from exact2048.records.playback import board_of, play_back
from exact2048.rules import Board, Direction
from exact2048.rules.limits import whole_number

MAX_MARKS = 1000
_LOOKS = {True: (3, 25), False: (2, 10)}
"""With the compiler and without: the depth for every move on 4x4, and how many marked moves get a hint's search."""
_LIKELY, _LEAST_GOAL = 0.5, 8


def review(
    record: Record,
    *,
    effort: Effort | None = None,
    marks: int = MARKS,
    horizon: int = HORIZON,
    progress: Progress = quiet,
    formation: str | None = None,
    goal: int | None = None,
    name: str = "",
    quick: bool = False,
) -> Review:
    """Grade every move that stands, list the `marks` costliest, and find where a lost game turned.

    An `effort` is spent on every move. `formation` and `goal` choose whose exact chances count. Off 4x4, the end is
    judged by the risk of losing within `horizon` moves. A `quick` review of a 4x4 game is only a first look.
    """
    marks, horizon = whole_number(marks, "marks", 0, MAX_MARKS), checked_horizon(horizon)
    boards, scores = _positions(record)
    played, learned = record.standing().directions, record.size == LEARNED_SIZE
    quick = quick and learned and not effort

    def graded(moves: Sequence[int], effort: Effort | Usual, stage: str) -> dict[int, Mark]:
        begin(progress, stage, len(moves))
        found = weigh([boards[done] for done in moves], effort, formation=formation, goal=goal, progress=progress)
        return {
            done: Mark(boards[done], Direction(played[done]), answers, done + 1, scores[done])
            for done, answers in zip(moves, found, strict=True)
        }

    depth, second_looks = _LOOKS[can_compile()]
    first_look = Effort(1 if quick else depth) if learned else SCAN
    grades = graded(range(len(played)), effort or first_look, "Moves graded")
    if not (effort or quick):
        suspects = [done for done, mark in grades.items() if not (mark.good or mark.answers[0].exact)]
        suspects.sort(key=lambda done: -grades[done].cost)
        grades |= graded(suspects[: second_looks + marks], HINT, "Marked moves checked")

    last, in_order = boards[-1], tuple(grades.values())
    last_moves: tuple[Mark, ...] = ()
    if last.over and in_order:
        last_moves = _by_nearer_goal(in_order, quick) if learned else _by_risk(in_order[-horizon:], horizon)
    solved = solved_answer(last)
    caveats = tuple(_caveats(record))
    return Review(last, scores[-1], in_order, last_moves, solved.top if solved else 0, caveats, marks, name, quick)


def _positions(record: Record) -> tuple[list[Board], list[int]]:
    """The board and the score at the start, and after each move that stands."""
    if not isinstance(record, Record):
        raise InputError("record", f"a {type(record).__name__} is not a Record", "Use records.read_record(path)")
    end = play_back(record)
    frames, scores = end.boards, end.scores
    if end.fault:
        remedy = "Only a legal game can be reviewed; an audit tells more"
        raise InputError(f"move {end.fault.move:,}", end.fault.reason.removesuffix("."), remedy)
    return [board_of(frame, record.size) for frame in frames], scores.tolist()


def _by_nearer_goal(marks: Sequence[Mark], quick: bool) -> tuple[Mark, ...]:
    """The last moves, by their chances of the largest tile that was ever likely.

    A chance that was never more than a few points cannot show where a game turned.
    """
    own = goal = marks[-1].answers[0].goal or _LEAST_GOAL
    while True:
        last = _since_last_made(marks, min(goal, own // 2))
        if goal != own:
            found = estimate([mark.board.exponents for mark in last], 1 if quick else 2, goal).chances.tolist()
            chances = ({move: row[move] for move in Direction if row[move] >= 0} for row in found)
            # The earlier answers stay, so that no move is blamed here that its own grade calls good.
            last = tuple(
                replace(mark, answers=(Answer(Unit.LEARNED, values, goal=goal), *mark.answers))
                for mark, values in zip(last, chances, strict=True)
            )
        if goal == _LEAST_GOAL or max(mark.answers[0].top for mark in last) >= _LIKELY:
            return last
        goal //= 2


def _since_last_made(marks: Sequence[Mark], goal: int) -> tuple[Mark, ...]:
    def made(mark: Mark) -> int:
        return sum(tile for row in mark.board.rows for tile in row if tile >= goal)

    return tuple(marks[bisect_left(marks, made(marks[-1]), key=made) :])


def _by_risk(marks: Sequence[Mark], horizon: int) -> tuple[Mark, ...]:
    """The moves again, by their exact chances of lasting `horizon` more, or fewer if that would take too long."""
    searcher = searcher_for(marks[0].board.size, HINT)
    risks = searcher.run(lambda: [searcher.risks(mark.board, horizon) for mark in marks])
    if (reached := min(one.horizon for one in risks)) < horizon:
        return _by_risk(marks[-reached:], reached)
    chances = ({move: 1 - risk for move, risk in one.by_move.items()} for one in risks)
    return tuple(
        replace(mark, answers=(Answer(Unit.CHANCE, values, horizon),))
        for mark, values in zip(marks, chances, strict=True)
    )


def _caveats(record: Record) -> Iterator[str]:
    if record.undos or record.retries:
        yield "Moves were taken back in this game, and only those that stand are reviewed."
    if record.other_rules:
        yield f"This review assumes the original's rule, which may not be the game's: {record.other_rules}."
