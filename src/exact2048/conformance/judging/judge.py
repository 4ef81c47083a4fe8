"""Compares each reply with the rule, and keeps count of what was exercised."""

from collections import Counter
from dataclasses import dataclass

from exact2048.conformance.judging.diagnosis import (
    BEYOND_A_BYTE,
    SPAWNED,
    board_suspects,
    needs_guard,
    read_lines,
    score_suspects,
    tiles_made,
)
from exact2048.conformance.judging.faults import Case, Explanation, Fault, Mismatches, Rule
from exact2048.conformance.protocol import Reply, differences, lies_under, rows_text
from exact2048.rules import Board, Direction, Slide, Spawn
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.spawn import OPENING_TILES


@dataclass
class Exercised:
    """What came up in the run. A rule with nothing here is untested."""

    odd_openings: int = 0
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


class Judge:
    def __init__(self) -> None:
        self.can_load = False
        self.mismatches, self.seen = Mismatches(), Exercised()
        self.directions: Counter[Direction] = Counter()
        self.paused = self.playing_on = self._won = self._merged = self._high = False

    def opening(self, reply: Reply) -> list[Spawn]:
        """The tiles of an opening, if it is one that the original could deal."""
        self._start(reply)
        tiles = differences(Board.empty((len(reply.rows), len(reply.rows[0]))), reply.rows)
        if reply.score:
            case = Case(None, None, "score 0 in a new game", f"score {reply.score:g}")
            spawns_scored = [Fault.SPAWN_SCORED] * (reply.score == sum(map(sum, reply.rows)))
            self.mismatches.add(case, Fault.START_SCORE, *spawns_scored)
        self._state(reply, reply.board, None)
        if len(tiles) < OPENING_TILES:
            suspects = [Fault.OPENING_COUNT, Fault.OVERWRITES, Fault.NO_SPAWN]
        elif len(tiles) > OPENING_TILES:
            suspects = [Fault.OPENING_COUNT]
        elif any(tile not in SPAWNED for _, tile in tiles):
            suspects = [Fault.OPENING_VALUE, Fault.ODD_VALUE]
        else:
            return tiles
        self.seen.odd_openings += 1
        self.mismatches.add(Case(None, None, "two tiles, each a 2 or a 4", rows_text(reply.rows)), *suspects)
        return []

    def loaded(self, board: Board, reply: Reply) -> None:
        self._start(reply)
        if reply.board != board:
            self.mismatches.add(Case(board, None, str(board), rows_text(reply.rows)), Fault.OVERFLOW)
        elif not board.over:  # the original, too, notices the end only after a move
            self._state(reply, board, None)

    def move(self, before: Reply, slide: Slide, after: Reply) -> list[Spawn]:
        """Judge one swipe. Returns the new tiles, if it moved the others as the rule has it."""
        self.paused = False
        if after.rows == before.rows and slide.moved and self._may_pause(before):
            self.paused = True
            self.seen.pauses += 1
            if self.playing_on:
                self._note(slide, str(slide.board), rows_text(after.rows), Fault.STAYS_PAUSED)
            return []
        self._high |= slide.gain >= WINNING_TILE or before.largest >= WINNING_TILE
        slid_right = self._board(slide, after)
        gain = None if after.score is None or before.score is None else after.score - before.score
        # No slide changes one cell alone: that is a new tile on top of an old one.
        if not slide.moved and (lies_under(slide.board, after.rows) or len(differences(slide.board, after.rows)) == 1):
            self._blocked(slide, after, gain or 0)
            return []
        if slid_right:
            self._count(slide)
            if gain is not None:
                self._score(slide, after, gain)
            self._win(slide, after)
        self._state(after, slide.before, slide.direction, may_be_blocked=not slid_right)
        self._merged |= slide.gain > 0
        return differences(slide.board, after.rows) if lies_under(slide.board, after.rows) else []

    def _start(self, reply: Reply) -> None:
        self.paused = self.playing_on = self._won = self._merged = self._high = False
        self.seen.reports_won |= reply.won is not None

    @staticmethod
    def _may_pause(reply: Reply) -> bool:
        return reply.largest >= WINNING_TILE if reply.won is None else reply.won

    def _board(self, slide: Slide, after: Reply) -> bool:
        """Whether the slide itself was surely right, whatever came after it."""
        new = differences(slide.board, after.rows)
        if not slide.moved and not new:
            return True
        if slide.moved and len(new) == 1 and new[0].tile in SPAWNED and not slide.board[new[0].cell]:
            self.seen.spawns += 1
            return True
        suspects = self._suspects(slide, after)
        self._note(slide, str(slide.board), rows_text(after.rows), *suspects)
        return lies_under(slide.board, after.rows) and (Fault.OTHER_SLIDE,) not in suspects

    def _suspects(self, slide: Slide, after: Reply) -> list[Explanation]:
        """What the board alone suggests, and what the game's past and flags add to that."""
        suspects: list[Explanation] = []
        for suspect in board_suspects(slide, after.rows):
            # Only loaded positions, which have no past, can show that a missed merge is down to an earlier one.
            if Fault.MISSED_MERGE in suspect and self._merged and self.can_load:
                suspects.append(tuple(Fault.STALE_GUARD if one is Fault.MISSED_MERGE else one for one in suspect))
            suspects.append(suspect)
        if (Fault.NO_SPAWN,) in suspects and after.over and slide.makes(WINNING_TILE):
            suspects.append((Fault.ENDS_AT_WIN,))
        if (Fault.IGNORED,) in suspects and after.won is None and BEYOND_A_BYTE <= after.largest < WINNING_TILE:
            suspects.insert(0, (Fault.EARLY_WIN,))
        return suspects

    def _count(self, slide: Slide) -> None:
        seen = self.seen
        seen.slides += 1
        self.directions[slide.direction] += 1
        if slide.gain:
            seen.guarded += any(map(needs_guard, read_lines(slide.before.rows, slide.direction)))
        if slide.gain > seen.largest_merge:
            seen.largest_merge = max(seen.largest_merge, *tiles_made(slide))

    def _blocked(self, slide: Slide, after: Reply, gain: float) -> None:
        self.seen.blocked += 1
        unchanged = after.board == slide.board
        if gain < 0 or (gain and unchanged):
            self._note(slide, "score +0", f"score {gain:+g}", Fault.BLOCKED_SCORE, *[Fault.OTHER_SCORE] * (gain > 0))
        if after.draws and unchanged:
            self._note(slide, "no draw", f"{len(after.draws)} of Math.random", Fault.BLOCKED_DRAW)
        if after.over and after.board and not after.board.over:
            self._note(slide, "not over", "over", Fault.BLOCKED_ENDS, Fault.EARLY_OVER)
        elif not slide.board.over:
            self._state(after, slide.before, slide.direction)

    def _score(self, slide: Slide, after: Reply, gain: float) -> None:
        if gain == slide.gain:
            self.seen.scored += gain > 0
        else:
            suspects = score_suspects(slide, after.rows, gain)
            self._note(slide, f"score +{slide.gain}", f"score {gain:+.12g}", *suspects)

    def _win(self, slide: Slide, after: Reply) -> None:
        if slide.makes(WINNING_TILE):
            self.seen.wins += 1
            self._won = bool(after.won)
            if after.won is False:
                self._note(slide, "won", "not won", Fault.MISSED_WIN, Fault.EARLY_WIN)
        elif self._won and after.won is False:
            self._won = False
            self._note(slide, "still won", "not won", Fault.FORGOTTEN_WIN)

    def _state(
        self, reply: Reply, origin: Board | None, move: Direction | None, *, may_be_blocked: bool = False
    ) -> None:
        """The flags are judged by the board that came with them, so that a wrong slide is not blamed twice."""
        if reply.board is None or not reply.largest:
            return

        def note(expected: str, got: str, *suspects: Fault) -> None:
            where = "" if reply.board == origin else f" on {reply.board}"
            self._add(Case(origin, move, expected, got + where), *suspects)

        full = all(map(all, reply.rows))
        dead = full and reply.board.over
        if reply.won and reply.largest < WINNING_TILE and not self._high:  # another fault may have lost the tile
            note("not won", "won", Fault.EARLY_WIN)
        if reply.over and not dead:
            suspects = [Fault.ENDS_AT_WIN] * (reply.largest >= WINNING_TILE) + [Fault.EARLY_OVER]
            note(
                "not over", "over", *(reversed(suspects) if full else suspects), *[Fault.BLOCKED_ENDS] * may_be_blocked
            )
        elif dead and reply.over is False:
            note("over", "not over", Fault.LATE_OVER)
        elif reply.over is not None:
            self.seen.dead_boards += dead
            self.seen.full_live_boards += full and not dead
        # A finished or paused game may list no move, or every move to spare its learner a division by zero.
        if reply.legal is not None and not reply.over and (reply.legal or not self._may_pause(reply)):
            self.seen.legal_lists += 1
            if reply.legal != (legal := reply.board.legal_moves()):
                note(_listed(legal), _listed(reply.legal), Fault.WRONG_LEGAL)

    def _note(self, slide: Slide, expected: str, got: str, *suspects: Fault | Explanation) -> None:
        self._add(Case(slide.before, slide.direction, expected, got), *suspects)

    def _add(self, case: Case, *suspects: Fault | Explanation) -> None:
        likeliest = suspects[0] if isinstance(suspects[0], Fault) else suspects[0][0]
        large = 2 * WINNING_TILE if likeliest.rule is Rule.WIN else BEYOND_A_BYTE
        if case.board and max(case.board.tiles) >= large:
            suspects += (Fault.OVERFLOW,)
        self.mismatches.add(case, *suspects)


def _listed(directions: list[Direction]) -> str:
    return "legal: " + (", ".join(direction.word for direction in directions) or "none")
