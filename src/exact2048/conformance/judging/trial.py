"""One run of the game under test: openings, play, loaded positions, large tiles, and for a fork its chances."""

import json
import logging
import random
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from itertools import permutations
from typing import NamedTuple

from exact2048.conformance.judging import positions
from exact2048.conformance.judging.faults import Case, Fault
from exact2048.conformance.judging.judge import Judge
from exact2048.conformance.judging.positions import Setup
from exact2048.conformance.judging.simple_player import good_move
from exact2048.conformance.judging.storage import Storage
from exact2048.conformance.protocol import BadReply, Misbehaviour, Rows, Subject, rows_text
from exact2048.conformance.spawns.measurement import Measurement, Moment, moments
from exact2048.conformance.spawns.sample import Spawns
from exact2048.rules import Board, Direction, Slide, Spawn
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.limits import TILES
from exact2048.rules.spawn import choose_spawn

Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
"""Given a label and a total, yields a function to call with each amount done."""

_Step = Callable[[], None]
_OPENINGS_A_SPAWN, _GOOD_MOVES_A_SPAWN = 0.4, 0.25
_MOVES_PAST_THE_WIN = 50
_BLOCKED_TRIES, _BLOCKED_SHARE = 400, 0.2
_STORAGE_MOVES = 400
_SHRINKING_ROUNDS = 100
_CRASHES_A_PART = 2
_BRIEF_GROUP = 100
_REPEATED_GAMES, _REPEATED_MOVES = 100, 8
"""Even on 1x2, where four games in five are the same, so many do not agree by chance."""

_MOMENTS_A_SPAWN, _LEAST_MOMENTS, _MOST_MOMENTS, _MOMENTS_FROM_PLAY = 0.0125, 48, 2500, 30
_ORDERS = list(permutations(Direction))
_PACE_SECONDS, _LONG_SECONDS = 3, 120


class Crash(NamedTuple):
    error: Misbehaviour
    case: Case
    suspects: set[Fault]
    """The faults of which there had been some sign by then."""


class Trial:
    def __init__(self, subject: Subject, seed: int, *, is_fork: bool = False) -> None:
        self.subject, self.is_fork = subject, is_fork
        self.judge = Judge()
        self.openings, self.spawns = Spawns(subject.size, "opening tiles"), Spawns(subject.size, "new tiles")
        self.storage, self.measurement = Storage(subject, self.judge), Measurement(subject)
        self.crashes: list[Crash] = []
        self.repeated_opening: Rows | None = None
        """The opening, if every new game deals the same tiles, as when each one seeds the generator alike."""
        self.draws_a_spawn: Counter[int] = Counter()
        self.drawn_alike = 0
        """Of the spawns whose draws were shown, those that the original would have made of the same draws."""
        self._drawn_otherwise: deque[Moment] = deque(maxlen=_MOMENTS_FROM_PLAY)
        self._chance = random.Random(f"trial {seed}")  # not the stream of a game that was given the same seed
        self._now, self._empty = subject.first, Board.empty(subject.size)
        self._blocked_tries = self._past_the_win = self._turn = self._latest_sampled_turn = 0
        self._is_sampling, self._needs_restart = True, False

    def run(self, spawns: int, progress: Progress, *, label: str = "Checking", brief: bool = False) -> None:
        """After a crash the game is started again, so that one fault does not hide the rest.

        A `brief` run loads only a sample of the positions, and measures none.
        """
        self._attempt(self._try_loading)
        parts = self._plan(spawns, brief=brief)
        total, done = sum(map(len, parts)), 0
        started, paced = time.monotonic(), False
        with progress(label, total) as advance:
            for part in parts:
                failures = 0
                for step in part:
                    if self.crashes and not self.crashes[-1].error.crashed:
                        return  # it hung or broke the protocol, and would only do so again
                    if failures < _CRASHES_A_PART:
                        failures += not self._attempt(step)
                    done += 1
                    advance(1)
                    if not paced and (paced := (seconds := time.monotonic() - started) > _PACE_SECONDS):
                        _warn_if_long(seconds / done * total)

    @property
    def notes(self) -> list[str]:
        drawn = self.draws_a_spawn.total()
        if not drawn or not any(self.draws_a_spawn):
            return []
        alike = "all" if self.drawn_alike == drawn else f"{self.drawn_alike:,} of"
        note = f"From the same random draws, the original makes the same tile in {alike} {drawn:,} spawns."
        if self.drawn_alike < drawn and not self.measurement.departures:
            note += " That alone is no fault: a game can use its draws in another way, with the same chances."
        return [note]

    def _plan(self, spawns: int, *, brief: bool) -> list[list[_Step]]:
        parts: list[list[_Step]] = [
            [self._watch_storage] if self.is_fork else [],
            [self._see_if_games_repeat],
            [self._reset] * (1 + int(spawns * _OPENINGS_A_SPAWN)),
            [partial(self._play, self._any_move)] * spawns,
            [self._reset, *[self._play_to_win] * int(spawns * _GOOD_MOVES_A_SPAWN)],
        ]
        if self.judge.can_load:
            groups = positions.ordinary(self.subject.size, self._chance)
            if brief:
                groups = [self._chance.sample(group, min(len(group), _BRIEF_GROUP)) for group in groups]
            parts += ([partial(self._visit, setup) for setup in group] for group in groups)
            parts += [self._shrink], [self._visit_large]
        if self.is_fork and not brief:
            count = min(max(int(spawns * _MOMENTS_A_SPAWN), _LEAST_MOMENTS), _MOST_MOMENTS)
            chosen = moments(self.subject.size, count, positions.LARGEST_TILE, self._chance)
            parts.append([self._screen_play, *(partial(self._screen, moment) for moment in chosen)])
            parts += ([partial(self.measurement.confirm, aspect)] for aspect in self.measurement.screened)
        return parts

    def _attempt(self, step: _Step) -> bool:
        try:
            if self._needs_restart:
                self._needs_restart = self.storage.watching = False
                self._reset(sampled=False)
                # A program that seeds itself now deals the same tiles again, which must not count twice.
                self._is_sampling &= self._now.rows != self.subject.first.rows
            step()
        except Misbehaviour as error:
            self.crashes.append(Crash(error, self._crash_case(error), self.judge.mismatches.suspects()))
            self._needs_restart = True
            return False
        return True

    def _crash_case(self, error: Misbehaviour) -> Case:
        request = json.loads(error.request)
        board = Board(request["board"]) if "board" in request else self._now.board if request["op"] == "move" else None
        move = Direction(request["direction"]) if "direction" in request else None
        return Case(board, move, "a reply" if board else f"a reply to {error.request}", error.in_brief())

    def _try_loading(self) -> None:
        """A load that garbles a simple board would make every later finding meaningless."""
        board = self._empty.place((0, 0), 2).place((0, 1) if self.subject.size[1] > 1 else (1, 0), 8)
        reply = self.subject.load(board)
        if reply and reply.board != board:
            remedy = 'Reply with the board as it was given, with no new tile, or with {"unsupported": true}'
            self.subject.refuse(BadReply(f"asked to load {board}, it gave {rows_text(reply.rows)}", remedy))
        self.judge.can_load = reply is not None

    def _watch_storage(self) -> None:
        self.storage.watching = True
        self._reset(sampled=False)
        for _ in range(_STORAGE_MOVES):
            self._play(self._any_move, sampled=False)
        for setup in positions.wins(self.subject.size):
            self._visit(setup)
        self.storage.watching = False

    def _see_if_games_repeat(self) -> None:
        def short_game() -> list[Rows]:
            self._reset(sampled=False)
            seen = [self._now.rows]
            while len(seen) < _REPEATED_MOVES and (board := self._playable()) and (legal := board.legal_moves()):
                self._move(board.slide(legal[len(seen) % len(legal)]))
                seen.append(self._now.rows)
            return seen

        first = short_game()
        if all(short_game() == first for _ in range(_REPEATED_GAMES)):
            self.repeated_opening = first[0]

    def _reset(self, *, sampled: bool = True) -> None:
        self._now, self._turn = self.subject.reset(), 0
        tiles = self.judge.opening(self._now)
        if sampled and self._is_sampling and not self.repeated_opening:
            self._sample(self.openings, self._empty, tiles)

    def _sample(self, sample: Spawns, board: Board, tiles: list[Spawn], slide: Slide | None = None) -> None:
        if len(tiles) > 1:  # their order is unknown, and under the rule a random order is as good as the true one
            self._chance.shuffle(tiles)
        for spawn in tiles:
            sample.add(board, spawn, slide)
            if len(tiles) > 1:
                board = board.place(spawn.cell, spawn.tile if spawn.tile in TILES else 2)

    def _play(self, choose: Callable[[Board], Direction | None], *, sampled: bool = True) -> None:
        """One move, or a new game. Only spawns in play are sampled, since a load may also reseed the generator."""
        board = self._playable()
        direction = choose(board) if board else None
        if board is None or direction is None:
            self._reset(sampled=sampled)
        elif tiles := self._move(slide := board.slide(direction)):
            self._turn += 1
            # Where games repeat, each one's nth tile comes from the same draws, so only the first of them is news.
            if sampled and self._is_sampling and (not self.repeated_opening or self._turn > self._latest_sampled_turn):
                self._latest_sampled_turn = self._turn
                self._sample(self.spawns, slide.board, tiles, slide)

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

    def _move(self, slide: Slide) -> list[Spawn]:
        before, self._now = self._now, self.subject.move(slide.direction)
        tiles = self.judge.move(before, slide, self._now)
        if self._now.rows != before.rows:
            self.storage.look(slide, self._now)
        if len(tiles) == 1 and (draws := self._now.draws) is not None:
            self.draws_a_spawn[len(draws)] += 1
            if len(draws) == 2 and [choose_spawn(slide.board, *draws)] == tiles:
                self.drawn_alike += 1
            elif before.score:  # a loaded position has none, and `moments` covers those
                self._drawn_otherwise.append(Moment(slide, before.score))
        return tiles

    def _visit(self, setup: Setup) -> None:
        if self._now.over or self._now.won or self._now.largest >= WINNING_TILE:
            self._reset(sampled=False)  # the protocol does not promise that a load clears those flags
        reply = self.subject.load(setup.board)
        if reply is None:
            return
        self._now = reply
        self.judge.loaded(setup.board, reply)
        for direction in setup.moves if reply.board == setup.board else ():
            if board := self._playable():
                self._move(board.slide(direction))

    def _shrink(self) -> None:
        """Try the boards just below each finding's smallest example, for as long as that finds a smaller one."""
        tried: set[Setup] = set()
        for _ in range(_SHRINKING_ROUNDS):
            cases = [finding.smallest for finding in self.judge.mismatches.findings()]
            fresh = [
                setup
                for case in cases
                if case.board and case.move is not None
                for board in positions.smaller(case.board)
                if (setup := Setup(board, (case.move,))) not in tried and not board.over
            ]
            if not fresh:
                return
            tried.update(fresh)
            for setup in fresh:
                self._visit(setup)

    def _visit_large(self) -> None:
        """A game that held until now and fails here has a limit on its tiles, which is a finding like any other."""
        for setup in positions.large(self.subject.size, self._chance):
            try:
                self._visit(setup)
            except Misbehaviour as error:
                if self.crashes:
                    raise
                self.judge.mismatches.add(self._crash_case(error), Fault.LARGE_CRASH)
                self._needs_restart = True
                return

    def _screen_play(self) -> None:
        """Where the original would have made another tile of the same draws is the likeliest place for a bias."""
        self._reset(sampled=False)
        for moment in self._drawn_otherwise:
            self._screen(moment)

    def _screen(self, moment: Moment) -> None:
        if max(moment.slide.board.tiles) <= max(self.judge.seen.largest_merge, WINNING_TILE):
            self.measurement.screen(moment)


def _warn_if_long(seconds: float) -> None:
    if seconds > _LONG_SECONDS:
        message = "At this pace the check takes about %d minutes. Fewer --spawns are quicker, and miss more biases."
        logging.getLogger(__name__).info(message, round(seconds / 60))
