"""Many games that move together, a direction for each, chosen outside."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.memory import CACHE_LINE, aligned_zeros
from exact2048.kernels.vector.boards import Boards, Heading, makes, with_points
from exact2048.kernels.vector.build import build, padded, padded_copy
from exact2048.kernels.vector.draws import Draw
from exact2048.kernels.vector.lanes import Code, Memory, Value, Variable, either, where
from exact2048.kernels.vector.layout import load_flag, store_flags
from exact2048.rules.limits import MAX_INDEX, Size
from exact2048.rules.spawn import OPENING_TILES

Exponents = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Stepped = tuple[NDArray[Any], Flags, Flags]
"""Each game's gain, whether it moved, and whether it is over: lost, or has just made the target tile."""
Last = tuple[Flags, NDArray[np.int64]]

KEY_LOW, KEY_HIGH, INDEX, MOVES, FOURS = _WORDS = range(5)

_NO_TARGET = 127  # an exponent that no tile reaches
_STATE = "uint8[:], uint32[:], int64[:], bool[:]"
_START_SIGNATURE = f"int64, int64, {_STATE}, intp[:], uint8[:], bool[:], int64[:]"
_STEP_SIGNATURE = f"int64, int64, {_STATE}, int64[:], int64[:], bool[:], bool[:]"


class Stepper:
    """The games' state, in arrays padded to whole vectors. It is plain data, and means the same on every CPU."""

    def __init__(self, size: Size, count: int, target: int | None = None) -> None:
        self.size, self.count, self.target, capacity = size, count, target or _NO_TARGET, padded(count)
        self.boards = aligned_zeros((capacity, *size), np.uint8)
        self.words = aligned_zeros((len(_WORDS), capacity), np.uint32)
        self.scores = aligned_zeros((capacity,), np.int64)
        self.legal = aligned_zeros((capacity, 4), np.bool_)
        self._state = self.boards, self.words, self.scores, self.legal

    def name_games(self, which: Any, seeds: Any, indexes: Any) -> None:
        """Name the games that `start` will put next in these places."""
        words, seeds = self.words[:, : self.count], np.asarray(seeds, np.uint64)
        words[KEY_LOW, which], words[KEY_HIGH, which] = seeds.astype(np.uint32), seeds >> np.uint64(32)
        words[INDEX, which] = (indexes - 1) & MAX_INDEX

    def keep(self, which: NDArray[np.intp]) -> "Stepper":
        """A stepper with some of these games."""
        kept = Stepper(self.size, len(which), self.target)
        kept.boards[: kept.count], kept.scores[: kept.count] = self.boards[which], self.scores[which]
        kept.words[:, : kept.count], kept.legal[: kept.count] = self.words[:, which], self.legal[which]
        return kept

    def start(self, which: NDArray[np.intp], boards: Exponents | None = None, last: Last | None = None) -> Exponents:
        """Start the next index's games in these places: from their openings, or from a board for each.

        Returns the old games' boards, padded. Their entries of `legal` and `scores` go into the two arrays of `last`.
        """
        traded = np.empty((padded(len(which)), *self.size), np.uint8) if boards is None else padded_copy(boards)
        kernel = build(_start, _START_SIGNATURE, self.size, boards is None)
        kernel(len(self.boards), len(which), *self._state, which, traded, *(last or (self.legal, self.scores)))
        return traded

    def step(self, directions: NDArray[np.integer[Any]], gain_type: str = "int64") -> Stepped | None:
        """Make one move in each game, or none at all if a direction is not 0 to 3. Gains are int64 or float64."""
        count, capacity = self.count, len(self.boards)
        if count != capacity:
            directions = np.concatenate([directions, np.zeros(capacity - count, directions.dtype)])
        gains, moved, over = np.empty(capacity, gain_type), np.empty(capacity, np.bool_), np.empty(capacity, np.bool_)
        kernel, given = build(_step, _STEP_SIGNATURE, self.size, gain_type), np.ascontiguousarray(directions, np.int64)
        if not kernel(capacity, self.target, *self._state, given, gains, moved, over):
            return None
        return (gains, moved, over) if count == capacity else (gains[:count], moved[:count], over[:count])


def one_hot(boards: Exponents, count: int, channels: int) -> NDArray[np.uint8]:
    """The first of some padded boards, with a 1 in the channel of each exponent. The last takes larger ones too."""
    room = np.empty(boards.size * channels + CACHE_LINE, np.uint8)
    skip = build(_one_hot, "int64, uint8[:], uint8[:]", channels)(boards.size, boards, room)
    return np.ndarray((count, *boards.shape[1:], channels), np.uint8, room, skip)


def _step(code: Code, size: Size, gain_type: str, capacity: Value, target: Value, *arrays: Memory) -> Value:
    """Returns whether all the directions were valid."""
    boards, words, scores, legal, directions, gains, moved, over = arrays
    lanes, cells = code.lanes, size[0] * size[1]
    bits = Variable(code.number(0).spread(32))  # a negative or large direction sets one above the lowest two
    with code.count(capacity, 32) as game:
        bits.value |= directions.load(game, 32)
    valid = bits.value.call("vector.reduce.or", lanes=None) < 4

    with code.count(where(valid, capacity, 0), lanes) as game:
        key_low, key_high, index, moves, fours = (words.load(capacity * word + game, lanes) for word in _WORDS)
        direction, board = directions.load(game, lanes).to(8), boards.at(game * cells)
        changed = load_flag(code, legal.at(game * 4), direction)
        draw = Draw.of((key_low, key_high), index, moves + OPENING_TILES)
        slid, made = Boards.load(code, size, board).marked().slid(Heading.of(direction))
        after = slid.spawned(draw, only=changed)
        after.store(board)
        masks = after.legal()
        store_flags(code, legal.at(game * 4), masks)
        moved[game], over[game] = changed, ~either(masks) | changed & makes(target, made, draw.four)
        words[capacity * MOVES + game] = moves + changed.to(32)
        words[capacity * FOURS + game] = fours + where(changed, draw.four, 0).to(32)
        gain = with_points(code, [made], lambda points: points.to(64))
        scores[game] = scores.load(game, lanes) + gain
        gains[game] = gain.as_float() if gain_type == "float64" else gain
    return valid


def _start(code: Code, size: Size, from_openings: bool, capacity: Value, count: Value, *arrays: Memory) -> None:
    """Few games end at once, so they are gathered into one vector, started, and put back.

    `traded` brings the new games' positions, if they have any, and takes away the old games' last boards.
    """
    boards, words, scores, legal, which, traded, last_legal, last_scores = arrays
    lanes, cells = code.lanes, size[0] * size[1]
    names = {word: code.scratch(32, lanes) for word in (KEY_LOW, KEY_HIGH, INDEX)}
    new_boards, new_legal, new_fours = code.scratch(8, lanes * cells), code.scratch(32, lanes), code.scratch(8, lanes)
    for memory in (*names.values(), new_fours):
        memory[0] = code.constant(32, 0)
    with code.count(count, lanes) as first:
        used = (count - first).call("umin", lanes)
        with code.count(used) as lane:
            game = which[first + lane]
            words[capacity * INDEX + game] += 1
            for word, name in names.items():
                name[lane] = words[capacity * word + game]
        if from_openings:
            key_low, key_high, index = (name.load(0, lanes) for name in names.values())
            started, new_fours[0], _ = Boards.opened(code, size, (key_low, key_high), index)
        else:
            started = Boards.load(code, size, traded.at(first * cells))
        started.store(new_boards)
        store_flags(code, new_legal, started.marked().legal())
        with code.count(used) as lane:
            game = which[first + lane]
            traded[(first + lane) * cells] = boards.load(game * cells, cells)
            boards[game * cells] = new_boards.load(lane * cells, cells)
            last_legal.viewed(32)[game], last_scores[game] = legal.viewed(32)[game], scores[game]
            legal.viewed(32)[game], scores[game] = new_legal[lane], 0
            words[capacity * MOVES + game], words[capacity * FOURS + game] = 0, new_fours[lane]


def _one_hot(code: Code, channels: int, cells: Value, boards: Memory, room: Memory) -> Value:
    """Writing is quickest from the first cache line in `room`. Returns how far in that is."""
    lanes, skip = code.lanes, (code.number(0) - room.address) % CACHE_LINE
    with code.count(cells, lanes) as cell:
        exponents = boards.load(cell, lanes).call("umin", channels - 1)
        for first in range(0, lanes * channels, lanes):
            owners, own_channels = zip(*(divmod(place, channels) for place in range(first, first + lanes)), strict=True)
            room[skip + cell * channels + first] = exponents.shuffle(owners) == code.vector(8, own_channels)
    return skip
