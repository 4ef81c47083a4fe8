"""One run of the game under test: openings, play, loaded positions, large tiles, and for a fork its chances."""

import json
import random
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from itertools import permutations
from typing import NamedTuple

from exact2048.conformance.protocol import MOVES, RESET, Misbehaviour, Request, Subject, load_request
from exact2048.conformance.spawns.measurement import Measurement, Moment, moments
from exact2048.conformance.spawns.sample import Spawns
from exact2048.conformance.trial import positions
from exact2048.conformance.trial.blame import Causes, Departure, each
from exact2048.conformance.trial.faults import Fault
from exact2048.conformance.trial.observer import Observer
from exact2048.conformance.trial.positions import Setup
from exact2048.conformance.trial.simple_player import good_move
from exact2048.conformance.trial.storage import Storage
from exact2048.progress import Progress, begin
from exact2048.rules import Board, Direction, Slide, Spawn
from exact2048.rules.board import Rows, rows_text
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.limits import TILES
from exact2048.rules.spawn import choose_spawn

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


class _Part(NamedTuple):
    step: Callable[[int], object]
    """It is given the number of steps that are left, itself included."""
    steps: int = 1


class Trial:
    def __init__(self, subject: Subject, seed: int) -> None:
        self.subject, self.observer = subject, Observer()
        self.openings, self.spawns = Spawns(subject.size, "opening tiles"), Spawns(subject.size, "new tiles")
        self.storage, self.measurement = Storage(subject, self.observer), Measurement(subject)
        self.crashes: list[Misbehaviour] = []
        self.first_crash: Departure | None = None
        self.repeated_opening: Rows | None = None
        """The opening, if every new game deals the same tiles, as when each one seeds the generator alike."""
        self.draws_a_spawn: Counter[int] = Counter()
        self._drawn_alike = 0
        """Of the spawns whose draws were shown, those that the original would have made of the same draws."""
        self._drawn_otherwise: deque[Moment] = deque(maxlen=_MOMENTS_FROM_PLAY)
        self._chance = random.Random(f"trial {seed}")  # not the stream of a game that was given the same seed
        self._now, self._empty = subject.first, Board.empty(subject.size)
        self._blocked_tries = self._past_the_win = self._turn = self._latest_sampled_turn = 0
        self._is_sampling, self._needs_restart = True, False

    def steps(self, spawns: int, progress: Progress, label: str = "Checking", *, brief: bool = False) -> Iterator[None]:
        """Run it, with a pause after each step. A crashed game is started again, so that one fault hides no other.

        A `brief` run loads only a sample of the positions, and measures none.
        """
        self._attempt(self._try_loading, 1)
        parts = self._plan(spawns, brief=brief)
        begin(progress, label, sum(part.steps for part in parts))
        for step, count in parts:
            most_crashes = len(self.crashes) + _CRASHES_A_PART
            for left in range(count, 0, -1):
                if self.crashes and not self.crashes[-1].crashed:
                    return  # it hung or broke the protocol, and would only do so again
                if len(self.crashes) < most_crashes:
                    self._attempt(step, left)
                progress(1)
                yield

    @property
    def notes(self) -> list[str]:
        if not any(self.draws_a_spawn):
            return self.subject.notes
        drawn = self.draws_a_spawn.total()
        alike = "all" if self._drawn_alike == drawn else f"{self._drawn_alike:,} of"
        note = f"From the same random draws, the original makes the same tile in {alike} {drawn:,} spawns."
        if self._drawn_alike < drawn and not self.measurement.failures:
            note += " That alone is no fault: a game can use its draws in another way, with the same chances."
        return [*self.subject.notes, note]

    def _plan(self, spawns: int, *, brief: bool) -> list[_Part]:
        size, chance = self.subject.size, self._chance
        parts = [_Part(self._watch_storage)] if self.subject.is_fork else []
        parts += [
            _Part(self._see_if_games_repeat),
            _Part(self._open, 1 + int(spawns * _OPENINGS_A_SPAWN)),
            _Part(lambda left: self._play(partial(self._any_move, ahead=left)), spawns),
            _Part(self._open),
            _Part(self._play_to_win, int(spawns * _GOOD_MOVES_A_SPAWN)),
        ]
        if self.observer.can_load:
            for group in positions.ordinary(size, chance):
                setups = chance.sample(group, min(len(group), _BRIEF_GROUP)) if brief else group
                parts.append(_Part(partial(self._visit_next, setups), len(setups)))
            parts += _Part(self._shrink), _Part(self._visit_large)
        if self.subject.is_fork and self.observer.can_load and not brief:
            count = min(max(int(spawns * _MOMENTS_A_SPAWN), _LEAST_MOMENTS), _MOST_MOMENTS)
            chosen = list(moments(size, count, positions.LARGEST_TILE, chance))
            parts += _Part(self._screen_play), _Part(lambda left: self._screen(chosen[-left]), count)
            parts.append(_Part(lambda left: self.measurement.confirm("value" if left > 1 else "cell"), 2))
        return parts

    def _attempt(self, step: Callable[[int], object], left: int) -> None:
        try:
            if self._needs_restart:
                self._needs_restart = self.storage.watching = False
                self._reset(sampled=False)
                # A program that seeds itself now deals the same tiles again, which must not count twice.
                self._is_sampling &= self._now.rows != self.subject.first.rows
            step(left)
        except Misbehaviour as error:
            departure = self._stop_for(error)
            self.first_crash = self.first_crash or departure
            self.crashes.append(error)

    def _stop_for(self, error: Misbehaviour) -> Departure:
        self.subject.stop_for(error)
        request, self._needs_restart = error.request, True
        board = Board(request["board"]) if "board" in request else self._now.board if request["op"] == "move" else None
        move = Direction(request["direction"]) if "direction" in request else None
        return Departure(board, move, "a reply" if board else f"a reply to {json.dumps(request)}", error.in_brief())

    def _try_loading(self, _: int) -> None:
        """A load that garbles a simple board would make every later finding meaningless."""
        board = self._empty.place((0, 0), 2).place((0, 1) if self.subject.size[1] > 1 else (1, 0), 8)
        reply = self.subject.load(board)
        if reply and reply.board != board:
            remedy = 'Reply with the board as it was given, with no new tile, or with {"unsupported": true}'
            raise Misbehaviour(f"asked to load {board}, it gave {rows_text(reply.rows)}", remedy)
        self.observer.can_load = reply is not None

    def _watch_storage(self, _: int) -> None:
        self.storage.watching = True
        self._reset(sampled=False)
        for _ in range(_STORAGE_MOVES):
            self._play(self._any_move, sampled=False)
        for setup in positions.wins(self.subject.size):
            self._visit(setup)
        self.storage.watching = False

    def _see_if_games_repeat(self, _: int) -> None:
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

    def _open(self, left: int) -> None:
        self.subject.send_ahead(lambda: (RESET for _ in range(left)))
        self._reset()

    def _reset(self, *, sampled: bool = True) -> None:
        self._now, self._turn = self.subject.state_after(RESET), 0
        tiles = self.observer.opening(self._now, self._empty)
        if sampled and self._is_sampling and not self.repeated_opening:
            self._sample(self.openings, self._empty, tiles)

    def _sample(self, sample: Spawns, board: Board, tiles: list[Spawn], slide: Slide | None = None) -> None:
        if len(tiles) > 1:  # their order is unknown, and under the rule a random order is as good as the true one
            self._chance.shuffle(tiles)
        for spawn in tiles:
            sample.add(board, spawn, slide)
            if spawn is not tiles[-1]:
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

    def _play_to_win(self, _: int) -> None:
        """Play well, until a little past the first 2048."""
        if self._past_the_win < _MOVES_PAST_THE_WIN:
            self._play(good_move)
            self._past_the_win += self._past_the_win > 0 or self._now.largest >= WINNING_TILE

    def _any_move(self, board: Board, ahead: int = 0) -> Direction | None:
        """A fork may play up to `ahead` such moves at once. The run is the same as if it were asked for each."""
        if ahead:
            self.subject.send_ahead(partial(self._coming_moves, ahead))
        order = self._order(self._chance)
        if len(order) == 1:
            self._blocked_tries += not board.can_slide(order[0])
        if (made := self.subject.direction_ahead()) is not None:
            return made
        return order[0] if len(order) == 1 else next(filter(board.can_slide, order), None)

    def _order(self, chance: random.Random) -> Sequence[Direction]:
        """Directions by preference, or just one, which is to be swiped even if it is blocked."""
        order = chance.choice(_ORDERS)
        return order[:1] if self._blocked_tries < _BLOCKED_TRIES and chance.random() < _BLOCKED_SHARE else order

    def _coming_moves(self, most: int) -> Iterator[Request]:
        chance, tries_left = copy(self._chance), _BLOCKED_TRIES - self._blocked_tries
        return ({"op": "move", "order": self._order(chance)} for _ in range(min(most, tries_left or most)))

    def _playable(self) -> Board | None:
        if self.observer.paused and self.subject.can_keep_playing and not self.observer.playing_on:
            self._now = self.subject.state_after({"op": "keep_playing"})
            self.observer.paused, self.observer.playing_on = False, True
        now = self._now
        return None if now.over or now.truncated or self.observer.paused or not now.largest else now.board

    def _move(self, slide: Slide) -> list[Spawn]:
        before, self._now = self._now, self.subject.state_after(MOVES[slide.direction])
        tiles = self.observer.move(before, slide, self._now)
        if self.storage.watching and self._now.rows != before.rows:
            self.storage.look(slide, self._now)
        if len(tiles) == 1 and (draws := self._now.draws) is not None:
            self.draws_a_spawn[len(draws)] += 1
            if len(draws) == 2 and [choose_spawn(slide.board, *draws)] == tiles:
                self._drawn_alike += 1
            elif before.score:  # a loaded position has none, and `moments` covers those
                self._drawn_otherwise.append(Moment(slide, before.score))
        return tiles

    def _visit_next(self, setups: list[Setup], left: int) -> None:
        self._clear_flags()
        if len(setups[-left].moves) == 1:
            self.subject.send_ahead(
                lambda: (one for board, moves in setups[-left:] for one in (load_request(board), MOVES[moves[0]]))
            )
        self._visit(setups[-left])

    def _clear_flags(self) -> None:
        """The protocol does not promise that a load clears them."""
        if self._now.over or self._now.won or self._now.largest >= WINNING_TILE:
            self._reset(sampled=False)

    def _visit(self, setup: Setup) -> None:
        self._clear_flags()
        if reply := self.subject.load(setup.board):
            self._now = reply
            self.observer.loaded(setup.board, reply)
            for direction in setup.moves if reply.rows == setup.board.rows else ():
                if board := self._playable():
                    self._move(board.slide(direction))

    def _shrink(self, _: int) -> None:
        """Try the boards just below each finding's smallest example, for as long as that finds a smaller one."""
        tried: set[Setup] = set()
        for _ in range(_SHRINKING_ROUNDS):
            fresh = [
                setup
                for _, _, (example, move, _, _) in self.observer.departures.blame().findings
                if example and move is not None
                for board in positions.smaller(example)
                if (setup := Setup(board, (move,))) not in tried and not board.over
            ]
            if not fresh:
                return
            tried.update(fresh)
            for setup in fresh:
                self._visit(setup)

    def _visit_large(self, _: int) -> None:
        """A game that held until now and fails here has a limit on its tiles, which is a finding like any other."""
        try:
            for setup in positions.large(self.subject.size, self._chance):
                self._visit(setup)
        except Misbehaviour as error:
            if self.crashes:
                raise
            self.observer.departures.add(self._stop_for(error), Causes(each(Fault.LARGE_CRASH)))

    def _screen_play(self, _: int) -> None:
        """Where the original would have made another tile of the same draws is the likeliest place for a bias."""
        self._reset(sampled=False)
        for moment in self._drawn_otherwise:
            self._screen(moment)

    def _screen(self, moment: Moment) -> None:
        if max(moment.slide.board.tiles) <= max(self.observer.seen.largest_merge, WINNING_TILE):
            self.measurement.screen(moment)
