"""Puts an implementation through its paces: openings, play, loaded positions, and large tiles last."""

import json
import logging
import random
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from itertools import permutations

from exact2048.conformance.judging import positions
from exact2048.conformance.judging.faults import Case, Fault
from exact2048.conformance.judging.judge import Judge
from exact2048.conformance.judging.positions import Setup
from exact2048.conformance.judging.simple_player import good_move
from exact2048.conformance.judging.storage import Storage
from exact2048.conformance.protocol import BadReply, Misbehaviour, Subject, rows_text
from exact2048.conformance.spawns.sample import Spawns
from exact2048.rules import Board, Direction, Slide, Spawn
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.spawn import choose_spawn

Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
"""Given a label and a total, yields a function to call with each amount done."""

_Step = Callable[[], None]
_OPENINGS_A_SPAWN, _GOOD_MOVES_A_SPAWN = 0.4, 0.25
_MOVES_PAST_THE_WIN = 50
_BLOCKED_TRIES, _BLOCKED_SHARE = 400, 0.2
_STORAGE_MOVES = 400
_SHRINKING_ROUNDS = 100
_ORDERS = list(permutations(Direction))
_PACE_SECONDS, _LONG_SECONDS = 3, 120


class Trial:
    def __init__(self, subject: Subject, seed: int, *, has_storage: bool) -> None:
        self.subject, self.has_storage = subject, has_storage
        self.can_load = self._try_loading()
        self.judge = Judge(can_load=self.can_load)
        self.openings, self.spawns = Spawns(subject.size, "opening tiles"), Spawns(subject.size, "new tiles")
        self.storage = Storage(subject, self.judge)
        self.drawn = self.drawn_alike = 0
        """Spawns whose draws were shown, and those that the original would have made of the same draws."""
        self._chance = random.Random(f"trial {seed}")  # not the stream of a game that was given the same seed
        self._now = subject.first
        self._empty = Board.empty(subject.size)
        self._blocked_tries = self._past_the_win = 0

    def run(self, spawns: int, progress: Progress) -> None:
        steps = self._plan(spawns)
        started, paced = time.monotonic(), False
        try:
            with progress("Checking", len(steps)) as advance:
                for done, step in enumerate(steps, 1):
                    step()
                    advance(1)
                    if not paced and (paced := (seconds := time.monotonic() - started) > _PACE_SECONDS):
                        _warn_if_long(seconds / done * len(steps))
        except Misbehaviour as error:
            error.broken = [str(finding.fault) for finding in self.judge.mismatches.findings()]
            raise

    def _plan(self, spawns: int) -> list[_Step]:
        steps: list[_Step] = [self._watch_storage] if self.has_storage else []
        steps += [self._reset] * (1 + int(spawns * _OPENINGS_A_SPAWN))
        steps += [partial(self._play, self._any_move)] * spawns
        steps += [self._reset, *[self._play_to_win] * int(spawns * _GOOD_MOVES_A_SPAWN)]
        if self.can_load:
            steps += (partial(self._visit, found) for found in positions.ordinary(self.subject.size, self._chance))
            steps += self._shrink, self._visit_large
        return steps

    def _try_loading(self) -> bool:
        """A load that garbles a simple board would make every later finding meaningless."""
        empty = Board.empty(self.subject.size)
        board = empty.place((0, 0), 2).place((0, 1) if empty.size[1] > 1 else (1, 0), 8)
        reply = self.subject.load(board)
        if reply and reply.board != board:
            remedy = 'Reply with the board as it was given, with no new tile, or with {"unsupported": true}'
            self.subject.refuse(BadReply(f"asked to load {board}, it gave {rows_text(reply.rows)}", remedy))
        return reply is not None

    def _watch_storage(self) -> None:
        self.storage.watching = True
        self._reset(sampled=False)
        for _ in range(_STORAGE_MOVES):
            self._play(self._any_move)
        for position in positions.wins(self.subject.size):
            self._visit(position)
        self.storage.watching = False

    def _reset(self, *, sampled: bool = True) -> None:
        self._now = self.subject.reset()
        tiles = self.judge.opening(self._now)
        # The order of the two is unknown. Under the rule, a random order is as good as the true one.
        self._chance.shuffle(tiles)
        board = self._empty
        for spawn in tiles if sampled else ():
            self.openings.add(board, spawn)
            board = board.place(*spawn)

    def _play(self, choose: Callable[[Board], Direction | None]) -> None:
        """One move, or a new game. Only spawns in play are sampled, since a load may also reseed the generator."""
        board = self._playable()
        direction = choose(board) if board else None
        if board is None or direction is None:
            self._reset()
        elif spawn := self._move(slide := board.slide(direction)):
            self.spawns.add(slide.board, spawn, slide)

    def _play_to_win(self) -> None:
        """Play well, until a little past the first 2048."""
        if self._past_the_win < _MOVES_PAST_THE_WIN:
            self._play(good_move)
            self._past_the_win += self._past_the_win > 0 or self._now.largest >= WINNING_TILE

    def _any_move(self, board: Board) -> Direction | None:
        directions = self._chance.choice(_ORDERS)
        if self._blocked_tries < _BLOCKED_TRIES and self._chance.random() < _BLOCKED_SHARE:
            self._blocked_tries += not board.can_slide(directions[0])
            return directions[0]
        return next(filter(board.can_slide, directions), None)

    def _playable(self) -> Board | None:
        if self.judge.paused and self.subject.can_keep_playing and not self.judge.playing_on:
            self._now = self.subject.keep_playing()
            self.judge.paused, self.judge.playing_on = False, True
        now = self._now
        return None if now.over or now.truncated or self.judge.paused or not now.largest else now.board

    def _move(self, slide: Slide) -> Spawn | None:
        before, self._now = self._now, self.subject.move(slide.direction)
        spawn = self.judge.move(before, slide, self._now)
        if self._now.rows != before.rows:
            self.storage.look(slide, self._now)
        if spawn and (draws := self._now.draws) is not None:
            self.drawn += 1
            self.drawn_alike += len(draws) == 2 and choose_spawn(slide.board, *draws) == spawn
        return spawn

    def _visit(self, position: Setup) -> None:
        if self._now.over or self._now.won or self._now.largest >= WINNING_TILE:
            self._reset(sampled=False)  # the protocol does not promise that a load clears those flags
        reply = self.subject.load(position.board)
        if reply is None:
            return
        self._now = reply
        self.judge.loaded(position.board, reply)
        for direction in position.moves if reply.board == position.board else ():
            if board := self._playable():
                self._move(board.slide(direction))

    def _shrink(self) -> None:
        """Try the boards just below each finding's smallest example, for as long as that finds a smaller one."""
        tried: set[Setup] = set()
        for _ in range(_SHRINKING_ROUNDS):
            cases = [finding.smallest for finding in self.judge.mismatches.findings()]
            fresh = [
                position
                for case in cases
                if case.board and case.move is not None
                for board in positions.smaller(case.board)
                if (position := Setup(board, (case.move,))) not in tried and not board.over
            ]
            if not fresh:
                return
            tried.update(fresh)
            for position in fresh:
                self._visit(position)

    def _visit_large(self) -> None:
        for position in positions.large(self.subject.size, self._chance):
            try:
                self._visit(position)
            except Misbehaviour as crash:
                move = position.moves[0] if json.loads(crash.request)["op"] == "move" else None
                case = Case(position.board, move, "a reply", crash.in_brief())
                self.judge.mismatches.add(case, Fault.LARGE_CRASH)
                return


def _warn_if_long(seconds: float) -> None:
    if seconds > _LONG_SECONDS:
        message = "At this pace the check takes about %d minutes. Fewer --spawns are quicker, and miss more biases."
        logging.getLogger(__name__).info(message, round(seconds / 60))
