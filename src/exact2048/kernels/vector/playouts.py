"""Whole games under a simple policy. A lane whose game ends takes the next one, so no lane waits for another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.memory import aligned_zeros
from exact2048.kernels.vector.boards import EMPTY, FIRST_MARK, Boards, MarkedBoards, makes
from exact2048.kernels.vector.build import MAX_LANES, build, padded
from exact2048.kernels.vector.draws import Draw, Key, every_fourth, key_of, words_of
from exact2048.kernels.vector.lanes import Code, Memory, Value, Variable, assign, either, where
from exact2048.kernels.vector.policies import POLICIES
from exact2048.rules.identity import FOUR_COST
from exact2048.rules.limits import Size
from exact2048.rules.spawn import OPENING_TILES

_SIGNATURE = "uint64[:], uint8[:], uint32[:], uint8[:], int64[:], int64[:], int64[:], uint8[:], uint8[:]"
_CELL_STEPS_A_CALL = 2**21  # about a fiftieth of a second, after which Python gets to see Ctrl-C
_NO_GAME = 2**32 - 1


class Playouts:
    """Games `first` to `first + count - 1` of a seed. The arrays hold the results once `run` is exhausted.

    starts: the exponents of one board, or of one for each game, in place of the openings.
    target: an exponent. A game stops as soon as it makes a new tile of that size.
    """

    def __init__(
        self,
        size: Size,
        policy: str,
        seed: int,
        first: int,
        count: int,
        max_moves: int,
        starts: NDArray[np.uint8] | None = None,
        target: int | None = None,
    ) -> None:
        self._kernel = build(_play, _SIGNATURE, size, policy, target is not None)
        cells, capacity = size[0] * size[1], padded(count)
        rounds = _CELL_STEPS_A_CALL // (cells * _round_length(size))
        numbers = np.array([0, 0, rounds, seed, first, count, max_moves, target or 0, starts is None], np.uint64)
        # One allocation, which malloc hands out again for the next chunk. Several would go back to the system each
        # time, and the page faults would take a tenth of the run.
        block = np.empty((3 * 8 + 2 + cells, capacity), np.uint8)
        counts, (luck, tops), boards = block[:24].reshape(3, -1).view(np.int64), block[24:26], block[26:].ravel()
        lanes = aligned_zeros((MAX_LANES * cells,), np.uint8), aligned_zeros((6 * MAX_LANES,), np.uint32)
        self._arrays = numbers, *lanes, boards, *counts, luck, tops
        self.boards, self.top_exponents = boards.reshape(capacity, *size)[:count], tops[:count]
        self.moves, self.fours, self.scores = counts[:, :count]
        self._starts = starts
        if starts is not None:
            self.boards[:] = starts

    def run(self) -> Iterator[int]:
        """Play, pausing now and then so that the caller can stop. Yields how many more games have ended."""
        left = len(self.scores)
        while left:
            before, left = left, self._kernel(*self._arrays)
            yield before - left
        if self._starts is not None:  # the kernel's scores include the merges that would have made the first tiles
            exponents = self._starts.astype(np.int64)
            self.scores -= (np.maximum(exponents - 1, 0) << exponents).sum(axis=(-2, -1))


def _round_length(size: Size) -> int:
    """Moves between looks for ended games. A look costs part of a move, and an ended lane idles until the next."""
    cells = size[0] * size[1]
    return 4 if cells <= 9 else 10 if cells <= 16 else 32


class _Settings(NamedTuple):
    key: Key
    first: Value
    count: Value  # type: ignore[assignment]  # hides tuple.count
    max_moves: Value
    target: Value | None
    from_openings: Value


@dataclass(frozen=True)
class _Games:
    """Boards with their counts.

    Those of the whole chunk lie board after board, as exponents. Those in the lanes lie cell after cell, with marks.
    """

    boards: Memory
    moves: Memory
    fours: Memory
    luck: Memory
    words: Memory
    """Those of the next spawn: in the chunk a pair for each game, and in the lanes two vectors, as dealt."""

    def copy_counts(self, place: Value, source: "_Games", source_place: Value) -> None:
        self.moves[place], self.fours[place] = source.moves[source_place], source.fours[source_place]
        self.luck[place] = source.luck[source_place]


def _play(code: Code, size: Size, policy: str, has_target: bool, numbers: Memory, *arrays: Memory) -> Value:
    """Play some rounds, and return the number of games not yet ended.

    Between calls, the first two `numbers` and the lanes' arrays keep the work. The other arrays have each game's entry.
    """
    lane_boards, lane_words, boards, moves, fours, scores, luck, tops = arrays
    started, ended, rounds = (Variable(numbers[place]) for place in range(3))
    seed, first, count, max_moves, target, from_openings = (numbers[place] for place in range(3, 9))
    cells, lanes = size[0] * size[1], code.lanes
    job = _Settings(key_of(seed, lanes), first, count, max_moves, target if has_target else None, from_openings != 0)
    chunk = _Games(boards, moves, fours, luck, scores.viewed(32))  # which holds no score until the end
    held = _Games(
        lane_boards, lane_words, lane_words.at(lanes), lane_words.at(2 * lanes).viewed(8), lane_words.at(4 * lanes)
    )
    game_in = lane_words.at(3 * lanes)

    def take_next(lane: Value) -> None:
        game_in[lane] = _NO_GAME
        with code.when(started.value < count):
            board = chunk.boards.load(started.value * cells, cells) - 1
            held.boards.scatter(lane, lanes, board.call("umin", code.vector(8, range(FIRST_MARK, FIRST_MARK + cells))))
            held.copy_counts(lane, chunk, started.value)
            held.words.scatter(lane % 4 * (lanes // 4) + (lane >> 2), lanes, chunk.words.load(started.value * 2, 2))
            game_in[lane] = started.value
            started.value += 1

    def put_back(lane: Value) -> None:
        game = game_in[lane].to(64)
        chunk.boards[game * cells] = held.boards.gather(lane, lanes, cells).call("smax", EMPTY) + 1
        chunk.copy_counts(game, held, lane)
        ended.value += 1

    with code.when(started.value == 0):
        _open_all(code, size, job, chunk)
        with code.count(lanes) as lane:
            take_next(lane)

    with code.loop(lambda: (ended.value < count) & (rounds.value > 0)):
        rounds.value -= 1
        with code.each_lane(_play_round(code, size, policy, job, held, game_in.load(0, lanes))) as lane:
            put_back(lane)
            take_next(lane)

    numbers[0], numbers[1] = started.value, ended.value
    with code.when(ended.value == count):
        _score_all(code, size, count, chunk, scores, tops)
    return count - ended.value


def _open_all(code: Code, size: Size, job: _Settings, chunk: _Games) -> None:
    """A game from a position has no opening, but its first move is chosen with the same luck."""
    key, wanted = job.key, job.from_openings
    with code.count(job.count, code.lanes) as game:
        index = code.lane_numbers(32) + (job.first + game)
        boards, fours, luck = Boards.opened(code, size, key, index)
        value_word, cell_word = words_of(key, index, index.like(OPENING_TILES))
        chunk.words.viewed(64)[game] = value_word.to(64) | cell_word.to(64) << 32
        chunk.moves[game], chunk.fours[game], chunk.luck[game] = code.constant(32, 0), where(wanted, fours, 0), luck
        with code.when(wanted):
            boards.store(chunk.boards.at(game * len(boards.cells)))


def _play_round(code: Code, size: Size, policy: str, job: _Settings, held: _Games, games: Value) -> Value:
    """A few moves in every lane. Returns the lanes whose games are done.

    A lost board is full and cannot slide, so further moves leave it as it is.
    """
    lanes, places = code.lanes, range(0, size[0] * size[1] * code.lanes, code.lanes)
    key, first, _, max_moves, target, from_openings = job
    index, busy = games + first, games != _NO_GAME
    moves = where(busy, held.moves.load(0, lanes), 0)
    length = (max_moves - moves.call("vector.reduce.umax", lanes=None).to(64)).call("umin", _round_length(size))

    start = MarkedBoards(code, size, [held.boards.load(place, lanes) for place in places])
    index, number = every_fourth(index), every_fourth(moves) + OPENING_TILES
    cells = [Variable(cell) for cell in start.cells]
    words = [Variable(held.words.load(place, lanes)) for place in (0, lanes)]
    luck, made, fours = Variable(held.luck.load(0, lanes)), Variable(code.constant(8, 0)), Variable(code.constant(8, 0))
    at_target = Variable(made.value != 0 if target is None else start.holds(target) & from_openings)

    def move() -> None:
        before, draw = start.holding([cell.value for cell in cells]), Draw.of_dealt(*(word.value for word in words))
        legal = before.legal()
        playing = either(legal)
        slid, merges = before.slid(POLICIES[policy](before, legal, luck.value))
        after = slid.spawned(draw).cells
        if target is not None:
            playing &= ~at_target.value
            at_target.value |= playing & makes(target, merges, draw.four)
            after = [where(playing, *pair) for pair in zip(after, before.cells, strict=True)]
        assign(cells, after)
        assign([luck, made, fours], [draw.luck, made.value + playing.to(8), fours.value + where(playing, draw.four, 0)])

    with code.count(length) as step:
        assign(words, code.interleaved(move, lambda: words_of(key, index, number + (step + 1)))[1])

    for place, cell in zip(places, cells, strict=True):
        held.boards[place] = cell.value
    held.luck[0], held.words[0], held.words[lanes] = luck.value, words[0].value, words[1].value
    moves += made.value.to(32)
    held.moves[0], held.fours[0] = moves, held.fours.load(0, lanes) + fours.value.to(32)
    return busy & ((made.value < length) | (moves == max_moves) | at_target.value)


def _score_all(code: Code, size: Size, count: Value, chunk: _Games, scores: Memory, tops: Memory) -> None:
    """Scores from the identity, which is exact and costs nothing a move. They are no evidence for the identity."""
    cells = size[0] * size[1]
    by_cell = code.scratch(8, cells * code.lanes)
    with code.count(count, code.lanes) as game:
        for cell, exponent in enumerate(Boards.load(code, size, chunk.boards.at(game * cells)).exponents):
            by_cell[cell * code.lanes] = exponent
        score = Variable(code.constant(64, 0) - chunk.fours.load(game, code.lanes) * FOUR_COST)
        top = Variable(code.constant(8, 0))
        with code.count(cells * code.lanes, code.lanes) as place:
            exponent = by_cell.load(place, code.lanes)
            score.value += exponent.call("usub.sat", 1).to(64) << exponent.to(64)
            top.value = top.value.call("umax", exponent)
        scores[game], tops[game] = score.value, top.value
