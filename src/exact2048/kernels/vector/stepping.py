"""Many games that move together, a direction for each, chosen outside."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.vector.afterstates import slide_every_way
from exact2048.kernels.vector.boards import Boards, Heading, makes, with_points
from exact2048.kernels.vector.build import aligned_zeros, build, padded
from exact2048.kernels.vector.draws import Draw
from exact2048.kernels.vector.lanes import Code, Memory, Value, Variable, either, where
from exact2048.kernels.vector.layout import load_flag, store_flags
from exact2048.rules.limits import Size
from exact2048.rules.spawn import OPENING_TILES

KEY_LOW, KEY_HIGH, INDEX, MOVES, FOURS = _WORDS = range(5)
NO_TARGET = 127
"""An exponent that no tile reaches."""

_DIRECTION_TYPE = np.dtype(np.int64)
_STATE = "int64, uint8[:, :, ::1], uint32[:, ::1], int64[::1], bool[:, ::1]"


class Stepped(NamedTuple):
    gains: NDArray[Any]
    moved: NDArray[np.bool_]
    over: NDArray[np.bool_]
    """Lost, or has just made the target tile."""


class Finals(NamedTuple):
    """The last state of the games that have ended."""

    which: NDArray[np.int64]
    boards: NDArray[np.uint8]
    """Those of `which` alone."""
    legal: NDArray[np.int8]
    scores: NDArray[np.int64]
    """Like `legal`, this has an entry for every game, which is 0 unless it has ended."""


class Stepper:
    """The games' state, in arrays padded to whole vectors. It is plain data, and means the same on every CPU."""

    def __init__(self, size: Size, count: int, target: int | None = None) -> None:
        self.target = target or NO_TARGET
        self.size, self.count, self.capacity = size, count, padded(count)
        self.boards = aligned_zeros((self.capacity, *size), np.uint8)
        self.words = aligned_zeros((len(_WORDS), self.capacity), np.uint32)
        self.scores = aligned_zeros((self.capacity,), np.int64)
        self.legal = aligned_zeros((self.capacity, 4), np.bool_)
        self._directions = aligned_zeros((self.capacity,), np.int64)
        self._ended = np.zeros(self.capacity, np.bool_)

    @property
    def fours(self) -> NDArray[np.uint32]:
        return self.words[FOURS]  # type: ignore[no-any-return]

    def name_games(self, which: Any, seeds: NDArray[np.uint64], indexes: Any) -> None:
        words = self.words[:, : self.count]
        words[KEY_LOW, which], words[KEY_HIGH, which], words[INDEX, which] = seeds, seeds >> np.uint64(32), indexes

    def keep(self, which: NDArray[np.intp]) -> "Stepper":
        """A stepper with some of these games."""
        kept = Stepper(self.size, len(which), self.target)
        kept.boards[: kept.count], kept.scores[: kept.count] = self.boards[which], self.scores[which]
        kept.words[:, : kept.count], kept.legal[: kept.count] = self.words[:, which], self.legal[which]
        return kept

    def open(self, which: NDArray[np.intp], index_step: int) -> None:
        """Add `index_step` to these games' indexes, and start them with their openings."""
        _open_kernel(self.size)(
            self.capacity, self.boards, self.words, self.scores, self.legal, which, len(which), index_step
        )

    def load(self, which: NDArray[np.intp], index_step: int, boards: NDArray[np.uint8], legal: Any = None) -> None:
        """As `open`, but from one position, or one for each game. Their `legal` directions, if known, save time."""
        legal = slide_every_way(boards)[2] if legal is None else legal
        self.boards[which], self.legal[which], self.scores[which] = boards, legal, 0
        self.words[INDEX, which] += np.uint32(index_step)
        self.words[MOVES:, which] = 0

    def finish(self, ended: NDArray[np.bool_], ends: int, reopen: bool) -> Finals:
        """Take out the `ends` games that have ended, and with `reopen` start the next index's game in their places.

        One call does both, because each of the NumPy calls that it replaces costs as much as moving a hundred games.
        """
        count, capacity = self.count, self.capacity
        if count != capacity:
            self._ended[:count] = ended
            ended = self._ended
        which, boards = np.empty(ends, np.int64), np.empty((ends, *self.size), np.uint8)
        legal, scores = np.empty((capacity, 4), np.int8), np.empty(capacity, np.int64)
        state = capacity, self.boards, self.words, self.scores, self.legal
        _finish_kernel(self.size)(*state, ended, reopen, which, boards, legal, scores)
        return Finals(which, boards, legal[:count], scores[:count])

    def step(self, directions: NDArray[np.integer[Any]], gain_type: str = "int64") -> Stepped | None:
        """Make one move in each game, or none at all if a direction is not 0 to 3. Gains are int64 or float64."""
        count, capacity = self.count, self.capacity
        if not (count == capacity and directions.dtype == _DIRECTION_TYPE and directions.flags.carray):
            self._directions[:count] = directions
            directions = self._directions
        gains, moved, over = np.empty(capacity, gain_type), np.empty(capacity, np.bool_), np.empty(capacity, np.bool_)
        kernel = _step_kernel(self.size, gain_type)
        state = capacity, self.boards, self.words, self.scores, self.legal
        if not kernel(*state, self.target, directions, gains, moved, over):
            return None
        return Stepped(gains, moved, over) if count == capacity else Stepped(gains[:count], moved[:count], over[:count])


@cache
def _step_kernel(size: Size, gain_type: str) -> Callable[..., int]:
    return build(_step, f"{_STATE}, int64, int64[::1], {gain_type}[::1], bool[::1], bool[::1]", size, gain_type)


@cache
def _open_kernel(size: Size) -> Callable[..., int]:
    return build(_open, f"{_STATE}, intp[::1], int64, int64", size)


@cache
def _finish_kernel(size: Size) -> Callable[..., int]:
    finals = "int64[::1], uint8[:, :, ::1], int8[:, ::1], int64[::1]"
    return build(_finish, f"{_STATE}, bool[::1], int64, {finals}", size)


def _step(
    code: Code,
    size: Size,
    gain_type: str,
    capacity: Value,
    boards: Memory,
    words: Memory,
    scores: Memory,
    legal: Memory,
    target: Value,
    directions: Memory,
    gains: Memory,
    moved: Memory,
    over: Memory,
) -> Value:
    lanes, cells = code.lanes, size[0] * size[1]
    bits = Variable(code.number(0).spread(8))  # a negative or large direction sets one above the lowest two
    with code.count(capacity, 8) as game:
        bits.value |= directions.load(game, 8)
    valid = bits.value.call("vector.reduce.or", lanes=None) < 4
    with code.count(where(valid, capacity, 0), lanes) as game:
        key_low, key_high, index, moves, fours = (words.load(capacity * word + game, lanes) for word in _WORDS)
        draw = Draw.of((key_low, key_high), index, moves + OPENING_TILES)
        direction = directions.load(game, lanes).to(8)
        changed = load_flag(code, legal.at(game * 4), direction)
        slid, made = Boards.load(code, size, boards.at(game * cells)).marked().slid(Heading.of(direction))
        after = slid.spawned(draw, only=changed)
        after.store(boards.at(game * cells))
        masks = after.legal()
        store_flags(code, legal.at(game * 4), masks)
        moved[game], over[game] = changed, ~either(masks) | changed & makes(target, made, draw.four)
        words[capacity * MOVES + game] = moves + changed.to(32)
        words[capacity * FOURS + game] = fours + where(changed, draw.four, 0).to(32)
        gain = with_points(code, [made], lambda points: points.to(64))
        scores[game] = scores.load(game, lanes) + gain
        gains[game] = gain.as_float() if gain_type == "float64" else gain
    return valid


def _finish(
    code: Code,
    size: Size,
    capacity: Value,
    boards: Memory,
    words: Memory,
    scores: Memory,
    legal: Memory,
    ended: Memory,
    reopen: Value,
    which: Memory,
    last_boards: Memory,
    last_legal: Memory,
    last_scores: Memory,
) -> None:
    lanes, cells, found = code.lanes, size[0] * size[1], Variable(code.number(0))
    with code.count(capacity, lanes) as first:
        last_legal.viewed(32)[first], last_scores[first] = code.constant(32, 0), code.constant(64, 0)
        with code.each_lane(ended.load(first, lanes) != 0) as lane:
            game = first + lane
            which[found.value], last_boards[found.value * cells] = game, boards.load(game * cells, cells)
            last_legal.viewed(32)[game], last_scores[game] = legal.viewed(32)[game], scores[game]
            found.value += 1
    _open(code, size, capacity, boards, words, scores, legal, which, found.value * reopen, code.number(1))


def _open(
    code: Code,
    size: Size,
    capacity: Value,
    boards: Memory,
    words: Memory,
    scores: Memory,
    legal: Memory,
    which: Memory,
    count: Value,
    index_step: Value,
) -> None:
    """Few games end at once, so they are gathered into one vector, opened, and put back."""
    lanes, cells = code.lanes, size[0] * size[1]
    names = {word: code.scratch(32, lanes) for word in (KEY_LOW, KEY_HIGH, INDEX)}
    new_boards, new_legal, new_fours = code.scratch(8, lanes * cells), code.scratch(32, lanes), code.scratch(8, lanes)
    for name in names.values():
        name[0] = code.constant(32, 0)
    with code.count(count, lanes) as first:
        used = (count - first).call("umin", lanes)
        with code.count(used) as lane:
            game = which[first + lane]
            words[capacity * INDEX + game] += index_step.to(32)
            for word, name in names.items():
                name[lane] = words[capacity * word + game]
        key_low, key_high, index = (name.load(0, lanes) for name in names.values())
        opened, new_fours[0], _ = Boards.opened(code, size, (key_low, key_high), index)
        opened.store(new_boards)
        store_flags(code, new_legal, opened.legal())
        with code.count(used) as lane:
            game = which[first + lane]
            boards[game * cells] = new_boards.load(lane * cells, cells)
            legal.viewed(32)[game], scores[game] = new_legal[lane], 0
            words[capacity * MOVES + game], words[capacity * FOURS + game] = 0, new_fours[lane]
