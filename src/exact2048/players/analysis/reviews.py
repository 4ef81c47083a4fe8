"""What a player's own moves did to a game."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from exact2048.errors import InputError
from exact2048.kernels.choice import can_compile
from exact2048.players.analysis.endings import Ending, find_ending
from exact2048.players.analysis.marks import Mark
from exact2048.players.analysis.stretches import Stretch, find_stretches
from exact2048.players.answers import POINTS_SENTENCE, TIE, Answer, Breakdown, Unit, break_down, risks_sentence
from exact2048.players.effort import HINT, HORIZON, SCAN, Effort, checked_horizon
from exact2048.players.formations.shapes import parse_choice
from exact2048.players.lookup import advice_on_solving, solved_values
from exact2048.players.search import Searcher, searcher_for
from exact2048.records import Record
from exact2048.records.playback import board_of, play_with_frames
from exact2048.rules import Board, Direction
from exact2048.rules.limits import whole_number
from exact2048.text import counted

MARKS = 5
MAX_MARKS = 1000
_SUSPECTS_PER_MARK, _PLAIN_SUSPECTS_PER_MARK = 8, 3
_MOST_MISSING = 3

_GRADES_SENTENCE = (
    "In a formation, a move's grade comes from its exact chance over the best move's, and a stretch's accuracy is all "
    "those shares multiplied together. The chances are for play that keeps the formation. A move that leaves it gets "
    "no grade, and a player who had another plan may have had good reasons for a move with a low one."
)


@dataclass(frozen=True, slots=True)
class Review:
    """The moves that cost a game most, its graded stretches, and how it ended."""

    board: Board
    """The last one."""
    score: int
    moves: int
    marks: tuple[Mark, ...]
    """The moves that cost most, costliest first. Those in `stretches` are left out."""
    ending: Ending | None
    """None unless a move ended the game."""
    ledger: Breakdown | None
    """In points, and None unless the board is solved. `expected` includes the score at the start."""
    caveats: tuple[str, ...] = ()
    stretches: tuple[Stretch, ...] = ()
    """Where a formation stood and its chances are known, in the order played."""
    graded_marks: tuple[Mark, ...] = ()
    """The moves in `stretches` that lost most of their chance, worst first."""

    def __repr__(self) -> str:
        return f"<Review moves={self.moves} score={self.score} marks={len(self.marks)} stretches={len(self.stretches)}>"

    @property
    def exact(self) -> bool:
        return self.ledger is not None

    @property
    def headline(self) -> str:
        graded = sum(len(stretch.grades) for stretch in self.stretches)
        return f"{counted(self.moves, 'move')}, score {self.score:,}." + (
            f" A formation stood for {counted(graded, 'move')}, which {'has' if graded == 1 else 'have'} exact grades."
            if graded
            else ""
        )

    @property
    def no_marks(self) -> str | None:
        """What to say in place of the marks, if there are none."""
        if self.marks or self.moves == sum(len(stretch.grades) for stretch in self.stretches):
            return None
        where = "outside the formations" if self.stretches else "anywhere"
        return "No move cost anything." if self.exact else f"The search found no better move {where}."

    @property
    def sentences(self) -> list[str]:
        """How the game ended, and what the numbers mean."""
        if self.ending:
            said = [self.ending.sentence, risks_sentence(self.ending.horizon)]
        else:
            said = ["The game was over before its first move." if self.board.over else "The game is not over."]
        said += [*([_GRADES_SENTENCE] if self.stretches else []), *self.caveats]
        if self.ledger is None:
            moves = (
                "Outside formations no exact chance is known, so" if self.stretches else "No exact chance is known, so"
            )
            opinion = f"{moves} the marked moves are the opinion of a search, and a strong player may know better."
            return [*said, opinion, *advice_on_solving(self.board.size)]
        expected, cost, luck, to_come = self.ledger
        sums = (
            f"The best play would average {expected:,.1f} points from this start. The moves cost {cost:,.1f}, and the "
            f"spawns {'gave' if luck >= 0 else 'took'} {abs(luck):,.1f}, which leaves the score of {self.score:,}"
        )
        return [*said, POINTS_SENTENCE, sums + (f" and {to_come:,.1f} still to come." if to_come else ".")]

    def as_json(self) -> dict[str, Any]:
        """`best` and `values` are those of the costliest of `marks`."""
        marks = [mark.as_json() for mark in self.marks]
        return {
            "board": str(self.board),
            "score": self.score,
            "moves": self.moves,
            "exact": self.exact,
            "best": marks[0]["best"] if marks else None,
            "values": marks[0]["values"] if marks else {},
            "marks": marks,
            "ending": self.ending and self.ending.as_json(),
            "ledger": self.ledger and self.ledger._asdict(),
            "sentences": self.sentences,
            "headline": self.headline,
            "no_marks": self.no_marks,
            "stretches": [stretch.as_json() for stretch in self.stretches],
            "graded_marks": [mark.as_json() for mark in self.graded_marks],
        }


def review(
    record: Record,
    *,
    effort: Effort | None = None,
    marks: int = MARKS,
    horizon: int = HORIZON,
    progress: Callable[[int], None] | None = None,
    formation: str | None = None,
    goal: int | None = None,
) -> Review:
    """Find the `marks` costliest of the moves that stand, and how the game ended. `progress` is told of each move.

    Moves in a formation get exact grades; `formation` and `goal` choose one. Without an `effort` or a solved table,
    every other move gets a quick search, and the costliest get that of a hint.
    """
    marks, horizon = whole_number(marks, "marks", 0, MAX_MARKS), checked_horizon(horizon)
    shape, goal = parse_choice(formation, goal)
    game, advance = _Game(record), progress or (lambda amount: None)
    count, close = len(game.directions), searcher_for(record.size, effort or HINT)
    last = [game.board(done) for done in range(max(count - horizon, 0), count + 1)]
    stretches, missing = find_stretches(game.board, game.directions, shape, goal, advance)

    ledger = None
    if solved := solved_values(record.size, map(game.board, range(count + 1))):
        answers = [Answer(Unit.POINTS, values) for values in solved]
        worst = _costliest((game.mark(done, answers[done]) for done in range(count)), marks)
        ledger = break_down(answers, game.directions, game.score - record.start_score, answers[-1].top)
        ledger = ledger._replace(expected=record.start_score + ledger.expected)
        advance(count)
    else:
        graded = {mark.move - 1 for stretch in stretches for mark in stretch.grades}
        others = [done for done in range(count) if done not in graded]
        if effort:
            worst = _scan(close, game, others, marks, advance)
        else:
            worst = _scan_twice(searcher_for(record.size, SCAN), close, game, others, marks, advance)

    ending = close.run(lambda: find_ending(close, last, game.directions, horizon)) if count and last[-1].over else None
    caveats = [*_caveats(record), *_missing_tables(missing)]
    if ending and ending.horizon < horizon:
        caveats.insert(0, f"Looking {horizon} moves ahead for the risks would have taken too long here.")
    if (shape or goal) and not (stretches or missing):
        caveats.append("The formation that was asked for does not occur in this game.")
    slips = (mark for stretch in stretches for mark in stretch.slips)
    graded_marks = heapq.nsmallest(marks, slips, key=lambda mark: mark.answer.share(mark.played))
    return Review(
        last[-1], game.score, count, tuple(worst), ending, ledger, tuple(caveats), tuple(stretches), tuple(graded_marks)
    )


class _Game:
    """The moves that stand of a legal record. Boards are made when they are asked for, as a long game has many."""

    def __init__(self, record: Record) -> None:
        if not isinstance(record, Record):
            raise InputError("record", f"a {type(record).__name__} is not a Record", "Use records.read_record(path)")
        played, self._frames, _ = play_with_frames(record)
        if played.fault:
            remedy = "Only a legal game can be reviewed; `audit` tells more"
            raise InputError(f"move {played.fault.move:,}", played.fault.reason.removesuffix("."), remedy)
        self._size, self.score, self.directions = record.size, played.score, record.standing().directions

    def board(self, done: int) -> Board:
        return board_of(self._frames[done], self._size)

    def mark(self, done: int, answer: Answer) -> Mark:
        return Mark(done + 1, self.board(done), Direction(self.directions[done]), answer.values, answer.unit)


def _scan(searcher: Searcher, game: _Game, moves: list[int], count: int, advance: Callable[[int], None]) -> list[Mark]:
    def marked() -> Iterator[Mark]:
        for done in moves:
            yield game.mark(done, searcher.answer(game.board(done)))
            advance(1)

    return searcher.run(lambda: _costliest(marked(), count))


def _scan_twice(
    quick: Searcher, close: Searcher, game: _Game, moves: list[int], count: int, advance: Callable[[int], None]
) -> list[Mark]:
    """Look closely only at the moves that a quick search doubts most. They count as done after that second look."""
    most = min((_SUSPECTS_PER_MARK if can_compile() else _PLAIN_SUSPECTS_PER_MARK) * count, len(moves))
    amounts = chain(repeat(1, len(moves) - most), repeat(0))
    suspects = _scan(quick, game, moves, most, lambda _: advance(next(amounts)))
    advance(most - len(suspects))
    return _scan(close, game, [mark.move - 1 for mark in suspects], count, advance)


def _costliest(marks: Iterable[Mark], count: int) -> list[Mark]:
    return heapq.nlargest(count, (mark for mark in marks if mark.cost > TIE), key=lambda mark: mark.cost)


def _caveats(record: Record) -> Iterator[str]:
    if record.undos or record.retries:
        yield "Moves were taken back in this game. Only those that stand are reviewed."
    if record.other_rules:
        yield f"This review assumes the original's rule, which may not be the game's: {record.other_rules}."
    if not can_compile():
        yield "The search here is shallow. The installed program looks further ahead."


def _missing_tables(missing: Counter[str]) -> Iterator[str]:
    if missing and can_compile():
        listed = (f"`{command}` for {counted(moves, 'move')}" for command, moves in missing.most_common(_MOST_MISSING))
        yield f"More moves can be graded once their tables are built: {'; '.join(listed)}."
