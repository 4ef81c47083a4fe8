"""Compares each reply with the rule, and keeps count of what was exercised."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from exact2048.conformance.protocol import Reply, differences
from exact2048.conformance.trial.blame import Causes, Departure, Departures, Explanation, each
from exact2048.conformance.trial.diagnosis import SPAWNED, Line, board_explanations, score_suspects, tiles_made
from exact2048.conformance.trial.faults import Fault, Rule
from exact2048.rules import Board, Direction, Slide, Spawn
from exact2048.rules.board import read_lines, rows_text, slide_line
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.limits import TILES
from exact2048.rules.spawn import OPENING_TILES

_BEYOND_A_BYTE = 256
_MISPLACING = [fault for fault in Fault if fault.rule is Rule.DIRECTIONS]
_SLIDING = [*_MISPLACING, *(fault for fault in Fault if fault.rule is Rule.MERGE_GUARD)]
_TOO_MANY_FOR_CHANCE = 20
"""So many openings in a row do not all lose a tile, or gain one, through a slip of the spawns."""


@dataclass
class Exercised:
    """What came up in the run. A rule with nothing here is untested."""

    directions: set[Direction] = field(default_factory=set)
    slides: int = 0
    spawns: int = 0
    guarded: int = 0
    scored: int = 0
    blocked: int = 0
    wins: int = 0
    pauses: int = 0
    dead_boards: int = 0
    full_live_boards: int = 0
    legal_lists: int = 0
    largest_merge: int = 0
    reports_won: bool = False


class Observer:
    def __init__(self) -> None:
        self.departures, self.seen = Departures(), Exercised()
        self.can_load = self.paused = self.playing_on = self._won = self._merged = self._high = False
        self._miscounted_openings = 0

    def opening(self, reply: Reply, empty: Board) -> list[Spawn]:
        """Returns its tiles."""
        self._start(reply)
        tiles = differences(empty, reply.rows)
        if reply.score:
            spawns_scored = [Fault.SPAWN_SCORED] if reply.score == sum(map(sum, reply.rows)) else []
            departure = Departure(None, None, "score 0 in a new game", f"score {reply.score:g}")
            self._add(departure, Fault.START_SCORE, *spawns_scored)
        self._state(reply, reply.board, None)
        self._miscounted_openings = 0 if len(tiles) == OPENING_TILES else self._miscounted_openings + 1
        if self._miscounted_openings:
            slips = [Fault.OVERWRITES, Fault.NO_SPAWN] if len(tiles) < OPENING_TILES else [Fault.EXTRA_SPAWN]
            suspects = [Fault.OPENING_COUNT, *(slips if self._miscounted_openings < _TOO_MANY_FOR_CHANCE else [])]
        elif any(tile not in SPAWNED for _, tile in tiles):
            suspects = [Fault.OPENING_VALUE, Fault.ODD_VALUE]
        else:
            return tiles
        self._add(Departure(None, None, "two tiles, each a 2 or a 4", rows_text(reply.rows)), *suspects)
        return tiles

    def loaded(self, board: Board, reply: Reply) -> None:
        self._start(reply)
        if reply.rows != board.rows:
            self._add(Departure(board, None, str(board), rows_text(reply.rows)), Fault.OVERFLOW)
        elif not board.over:  # the original, too, notices the end only after a move
            self._state(reply, board, None)

    def move(self, before: Reply, slide: Slide, after: Reply) -> list[Spawn]:
        """Judge one swipe. Returns the new tiles, if it moved the others as the rule has it."""
        moved = slide.moved
        self.paused = after.rows == before.rows and moved and _may_pause(before)
        if self.paused:
            self.seen.pauses += 1
            if self.playing_on:
                self._note(slide, str(slide.board), rows_text(after.rows), Fault.STAYS_PAUSED)
            return []
        self._high |= slide.gain >= WINNING_TILE or before.largest >= WINNING_TILE
        new = differences(slide.board, after.rows)
        looks_slid = not any(slide.board[cell] for cell, _ in new)
        slid_surely = True
        if moved and looks_slid and len(new) == 1 and new[0].tile in SPAWNED:
            self.seen.spawns += 1
        elif moved or new:
            slid_surely = self._wrong_board(slide, after, new)
        gain = None if after.score is None or before.score is None else after.score - before.score
        # No slide changes one cell alone: that is a new tile on top of an old one.
        if not moved and (looks_slid or len(new) == 1):
            self._blocked(slide, after, gain or 0)
            return []
        if looks_slid:
            self._count(slide)
            self._score(slide, after, gain, [] if slid_surely else _SLIDING)
            self._win(slide, after)
        changed = [] if looks_slid else differences(slide.before, after.rows)
        stood_still = not looks_slid and not any(slide.before[cell] for cell, _ in changed)
        self._state(after, slide.before, slide.direction, may_be_blocked=stood_still)
        self._merged |= slide.gain > 0 or not looks_slid
        return new if looks_slid else []

    def _start(self, reply: Reply) -> None:
        self.paused = self.playing_on = self._won = self._merged = self._high = False
        self.seen.reports_won |= reply.won is not None

    def _wrong_board(self, slide: Slide, after: Reply, new: list[Spawn]) -> bool:
        """Returns whether the slide itself was surely right."""
        departure = Departure(slide.before, slide.direction, str(slide.board), rows_text(after.rows))
        known = board_explanations(slide, after.rows)
        if _is_surely_slid(slide, new) and (certain := frozenset.intersection(*known)):
            for fault in certain:
                self.departures.add(departure, Causes(each(fault)))
            return True
        # From the broadest reading to the narrowest. Each of these would show in more moves than the next.
        readings = [each(Fault.OTHER_SLIDE), _as(Fault.MISSED_MERGE, known), known]
        # A 2 that lands on a 2 leaves no trace, and a tile that lands on a merge looks like a wrong merge.
        if not new or {cell for cell, _ in new} & {travel.target for travel in slide.travels if travel.merged}:
            readings.append(frozenset(one for one in known if Fault.OVERWRITES not in one))
        if self._merged:  # only loaded positions, which have no past, can show that a missed merge is down to the past
            missing = frozenset(one for one in readings[-1] if Fault.MISSED_MERGE in one)
            narrower = readings[-1] - missing if self.can_load else readings[-1] | _as(Fault.MISSED_MERGE, missing)
            readings += _as(Fault.STALE_GUARD, known), narrower | _as(Fault.STALE_GUARD, readings[-1])
        if any(slide.board[cell] >= _BEYOND_A_BYTE for cell, _ in new):
            readings += each(*_MISPLACING), each(Fault.OVERFLOW)
        if not new and after.over and slide.makes(WINNING_TILE):
            readings.append(each(Fault.ENDS_AT_WIN))
        if after.rows == slide.before.rows and after.won is None and _BEYOND_A_BYTE <= after.largest < WINNING_TILE:
            readings.append(each(Fault.EARLY_WIN))
        self.departures.add(departure, Causes(readings[-1], frozenset().union(*readings[:-1])))
        return False

    def _count(self, slide: Slide) -> None:
        seen = self.seen
        seen.slides += 1
        seen.directions.add(slide.direction)
        if slide.gain:
            seen.guarded += any(map(_needs_guard, read_lines(slide.before.rows, slide.direction)))
        if slide.gain > seen.largest_merge:
            seen.largest_merge = max(seen.largest_merge, *tiles_made(slide))

    def _blocked(self, slide: Slide, after: Reply, gain: float) -> None:
        self.seen.blocked += 1
        unchanged = after.rows == slide.board.rows
        if gain < 0 or (gain and unchanged):
            broader = [Fault.OTHER_SCORE] if gain > 0 else []
            self._note(slide, "score +0", f"score {gain:+g}", Fault.BLOCKED_SCORE, *broader)
        if after.draws and unchanged:
            self._note(slide, "no draw", f"{len(after.draws)} of Math.random", Fault.BLOCKED_DRAW)
        if after.over and after.board and not after.board.over:
            self._note(slide, "not over", "over", Fault.BLOCKED_ENDS, Fault.EARLY_OVER)
        elif not slide.board.over:
            self._state(after, slide.before, slide.direction)

    def _score(self, slide: Slide, after: Reply, gain: float | None, other_slides: list[Fault]) -> None:
        if gain == slide.gain:
            self.seen.scored += slide.gain > 0
        elif gain is not None:
            departure = Departure(slide.before, slide.direction, f"score +{slide.gain}", f"score {gain:+.12g}")
            broad = each(Fault.OTHER_SCORE, *other_slides, *_overflow(slide.before))
            broad |= {frozenset([Fault.OTHER_SLIDE, Fault.EXTRA_SPAWN])}  # a second tile can stand in for a lost one
            if slide.gain - gain == 4:  # two 2s that did not merge look merged, if a new 4 lands on one of them
                broad |= {frozenset([Fault.OVERWRITES, fault]) for fault in _SLIDING}
            self.departures.add(departure, Causes(each(*score_suspects(slide, after.rows, gain)), broad))

    def _win(self, slide: Slide, after: Reply) -> None:
        if slide.makes(WINNING_TILE):
            self.seen.wins += 1
            self._won = bool(after.won)
            if after.won is False:
                self._note(slide, "won", "not won", Fault.MISSED_WIN, Fault.EARLY_WIN)
        elif self._won and after.won is False:
            self._won = False
            self._note(slide, "still won", "not won", Fault.FORGOTTEN_WIN)

    def _state(self, now: Reply, origin: Board | None, move: Direction | None, *, may_be_blocked: bool = False) -> None:
        """The flags are judged by the board that came with them, so that a wrong slide is not blamed twice."""
        if now.board is None or not now.largest:
            return

        def seen_as(expected: str, got: str) -> Departure:
            return Departure(origin, move, expected, got if now.board == origin else f"{got} on {now.board}")

        full = all(map(all, now.rows))
        dead = full and now.board.over
        if now.won and now.largest < WINNING_TILE and not self._high:  # another fault may have lost the tile
            self._add(seen_as("not won", "won"), Fault.EARLY_WIN)
        if now.over and not dead and (may_be_blocked or (now.won and now.largest < WINNING_TILE)):
            other = Fault.BLOCKED_ENDS if may_be_blocked else Fault.EARLY_WIN
            self.departures.add(seen_as("not over", "over"), Causes(each(Fault.EARLY_OVER, other)))
        elif now.over and not dead:
            at_the_win = [Fault.ENDS_AT_WIN] if now.largest >= WINNING_TILE else []
            self._add(seen_as("not over", "over"), *at_the_win, Fault.EARLY_OVER)
        elif dead and now.over is False:
            self._add(seen_as("over", "not over"), Fault.LATE_OVER)
        elif full and now.over is not None:
            self.seen.dead_boards += dead
            self.seen.full_live_boards += not dead
        # A finished or paused game may list no move, or every move to spare its learner a division by zero.
        if now.legal is not None and not now.over and (now.legal or not _may_pause(now)):
            self.seen.legal_lists += 1
            if now.legal != (legal := now.board.legal_moves()):
                self._add(seen_as(_listed(legal), _listed(now.legal)), Fault.WRONG_LEGAL)

    def _note(self, slide: Slide, expected: str, got: str, *suspects: Fault) -> None:
        self._add(Departure(slide.before, slide.direction, expected, got), *suspects)

    def _add(self, departure: Departure, fault: Fault, *broader: Fault) -> None:
        large = 2 * WINNING_TILE if fault.rule is Rule.WIN else _BEYOND_A_BYTE
        self.departures.add(departure, Causes(each(fault), each(*broader, *_overflow(departure.board, large))))


def _is_surely_slid(slide: Slide, new: list[Spawn]) -> bool:
    """Whether no slide at all, with one rightful new tile, could have given this board.

    An old tile may have strayed or been copied into a new one's place, or the new one may stand in for one now lost.
    """
    if not new:
        return set(SPAWNED).isdisjoint(slide.board.tiles)
    for (row, column), tile in new:
        could_stray = len(new) == 1 and tile in SPAWNED and tile in slide.board.tiles
        in_line = (
            tile in (*board.rows[row], *(one[column] for one in board.rows)) for board in (slide.before, slide.board)
        )
        if slide.board[row, column] or tile not in TILES or could_stray or any(in_line):
            return False
    return True


def _as(cause: Fault, explanations: frozenset[Explanation]) -> frozenset[Explanation]:
    """The explanations, with every merge that did not happen put down to `cause`."""
    missed = {Fault.MISSED_MERGE, Fault.ONE_MERGE}
    return frozenset(one - missed | {cause} if one & missed else one for one in explanations)


def _overflow(board: Board | None, large: int = _BEYOND_A_BYTE) -> list[Fault]:
    return [Fault.OVERFLOW] if board and max(board.tiles, default=0) >= large else []


def _may_pause(reply: Reply) -> bool:
    return reply.largest >= WINNING_TILE if reply.won is None else reply.won


@lru_cache(maxsize=2**16)
def _needs_guard(line: Line) -> bool:
    """Whether a tile that this line's slide makes comes to rest beside its equal."""
    return any(first and first == second for first, second in pairwise(slide_line(line).tiles))


def _listed(directions: list[Direction]) -> str:
    return "legal: " + (", ".join(direction.word for direction in directions) or "none")
