"""Many games that move together, a direction for each, chosen outside."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.vector.afterstates import slide_every_way
from exact2048.kernels.vector.boards import Boards, Heading, makes, with_points
from exact2048.kernels.vector.build import CACHE_LINE, aligned_zeros, build, padded
from exact2048.kernels.vector.draws import Draw
from exact2048.kernels.vector.lanes import Code, Memory, Value, Variable, either, where
from exact2048.kernels.vector.layout import load_flag, store_flags, store_observation
from exact2048.rules.limits import MAX_INDEX, Size
from exact2048.rules.spawn import OPENING_TILES

KEY_LOW, KEY_HIGH, INDEX, MOVES, FOURS = _WORDS = range(5)
NO_TARGET = 127
"""An exponent that no tile reaches."""

_DIRECTION_TYPE = np.dtype(np.int64)
_STATE = "int64, uint8[:], uint32[:], int64[:], bool[:], uint8[:]"
_OPEN_SIGNATURE = f"{_STATE}, intp[:], int64, bool[:], int64[:]"
_STEP_SIGNATURE = f"{_STATE}, int64, int64[:], int64[:], bool[:], bool[:]"
_MOST_PREFETCHED = 2**15  # bytes, which must fit in the nearest cache


class Stepped(NamedTuple):
    observations: NDArray[np.uint8]
    gains: NDArray[Any]
    moved: NDArray[np.bool_]
    over: NDArray[np.bool_]
    """Lost, or has just made the target tile."""


class Stepper:
    """The games' state, in arrays padded to whole vectors. It is plain data, and means the same on every CPU."""

    def __init__(self, size: Size, count: int, target: int | None = None, channels: int = 0) -> None:
        """With `channels`, observations are one-hot. Otherwise they are copies of the boards."""
        self.size, self.count, self.capacity = size, count, padded(count)
        self.target, self.channels = target or NO_TARGET, channels
        self._seen_shape = (count, *size, channels) if channels else (count, *size)
        self._seen_bytes = self.capacity * size[0] * size[1] * (channels or 1) + CACHE_LINE
        self.boards = aligned_zeros((self.capacity, *size), np.uint8)
        self.words = aligned_zeros((len(_WORDS), self.capacity), np.uint32)
        self.scores = aligned_zeros((self.capacity,), np.int64)
        self.legal = aligned_zeros((self.capacity, 4), np.bool_)
        self._directions = aligned_zeros((self.capacity,), np.int64)

    @property
    def fours(self) -> NDArray[np.uint32]:
        return self.words[FOURS]  # type: ignore[no-any-return]

    def name_games(self, which: Any, seeds: Any, indexes: Any) -> None:
        """Name the games that `open` or `load` will start next in these places."""
        words, seeds = self.words[:, : self.count], np.asarray(seeds, np.uint64)
        words[KEY_LOW, which], words[KEY_HIGH, which] = seeds.astype(np.uint32), seeds >> np.uint64(32)
        words[INDEX, which] = (indexes - 1) & MAX_INDEX

    def keep(self, which: NDArray[np.intp]) -> "Stepper":
        """A stepper with some of these games."""
        kept = Stepper(self.size, len(which), self.target, self.channels)
        kept.boards[: kept.count], kept.scores[: kept.count] = self.boards[which], self.scores[which]
        kept.words[:, : kept.count], kept.legal[: kept.count] = self.words[:, which], self.legal[which]
        return kept

    def open(self, which: NDArray[np.intp], observations: NDArray[np.uint8] | None = None, last: Any = None) -> None:
        """Start the next index's games in these places, from their openings, and show them in `observations`.

        `last` is a pair of arrays like `legal` and `scores`, which get the entries of the games that are replaced.
        """
        seen = np.empty(self._seen_bytes, np.uint8) if observations is None else observations
        state = self.capacity, self.boards, self.words, self.scores, self.legal
        kernel = build(_open, _OPEN_SIGNATURE, self.size, self.channels)
        kernel(*state, seen, which, len(which), *(last or (self.legal, self.scores)))

    def load(self, which: NDArray[np.intp], boards: NDArray[np.uint8], legal: Any = None) -> None:
        """As `open`, but from one position, or one for each game. Their `legal` directions, if known, save time."""
        legal = slide_every_way(boards)[2] if legal is None else legal
        self.boards[which], self.legal[which], self.scores[which] = boards, legal, 0
        self.words[INDEX, which] += np.uint32(1)
        self.words[MOVES:, which] = 0

    def step(self, directions: NDArray[np.integer[Any]], gain_type: str = "int64") -> Stepped | None:
        """Make one move in each game, or none at all if a direction is not 0 to 3. Gains are int64 or float64."""
        count, capacity = self.count, self.capacity
        if not (count == capacity and directions.dtype == _DIRECTION_TYPE and directions.flags.carray):
            self._directions[:count] = directions
            directions = self._directions
        gains, moved, over = np.empty(capacity, gain_type), np.empty(capacity, np.bool_), np.empty(capacity, np.bool_)
        kernel, seen = (
            build(_step, _STEP_SIGNATURE, self.size, self.channels, gain_type),
            np.empty(self._seen_bytes, np.uint8),
        )
        skip = kernel(
            capacity,
            self.boards,
            self.words,
            self.scores,
            self.legal,
            seen,
            self.target,
            directions,
            gains,
            moved,
            over,
        )
        if skip < 0:
            return None
        if count != capacity:
            gains, moved, over = gains[:count], moved[:count], over[:count]
        return Stepped(np.ndarray(self._seen_shape, np.uint8, seen, skip), gains, moved, over)


def _step(
    code: Code,
    size: Size,
    channels: int,
    gain_type: str,
    capacity: Value,
    boards: Memory,
    words: Memory,
    scores: Memory,
    legal: Memory,
    seen: Memory,
    target: Value,
    directions: Memory,
    gains: Memory,
    moved: Memory,
    over: Memory,
) -> Value:
    """Observations begin at the first cache line in `seen`. Returns how far in that is, or -1 for a bad direction."""
    lanes, cells, skip = code.lanes, size[0] * size[1], (code.number(0) - seen.address) % CACHE_LINE
    bits = Variable(code.number(0).spread(32))  # a negative or large direction sets one above the lowest two
    with code.count(capacity, 32) as game:
        bits.value |= directions.load(game, 32)
    valid = bits.value.call("vector.reduce.or", lanes=None) < 4

    def move(game: Value) -> list[Value]:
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
        return made

    with code.count(where(valid, capacity, 0), lanes) as game:
        # One-hot observations outgrow the caches, so their memory is fetched while the move is computed.
        block, lines = seen.at(skip + game * cells * (channels or 1)), min(lanes * cells * channels, _MOST_PREFETCHED)
        made, _ = code.interleaved(lambda: move(game), lambda: list(map(block.prefetch, range(0, lines, CACHE_LINE))))
        gain = with_points(code, [made], lambda points: points.to(64))
        scores[game] = scores.load(game, lanes) + gain
        gains[game] = gain.as_float() if gain_type == "float64" else gain
        with code.count(lanes * cells, lanes) as cell:
            store_observation(code, block.at(cell * (channels or 1)), boards.at(game * cells + cell), lanes, channels)
    return where(valid, skip, -1)


def _open(
    code: Code,
    size: Size,
    channels: int,
    capacity: Value,
    boards: Memory,
    words: Memory,
    scores: Memory,
    legal: Memory,
    seen: Memory,
    which: Memory,
    count: Value,
    last_legal: Memory,
    last_scores: Memory,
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
            words[capacity * INDEX + game] += 1
            for word, name in names.items():
                name[lane] = words[capacity * word + game]
        key_low, key_high, index = (name.load(0, lanes) for name in names.values())
        opened, new_fours[0], _ = Boards.opened(code, size, (key_low, key_high), index)
        opened.store(new_boards)
        store_flags(code, new_legal, opened.legal())
        with code.count(used) as lane:
            game = which[first + lane]
            boards[game * cells] = new_boards.load(lane * cells, cells)
            store_observation(
                code, seen.at(game * cells * (channels or 1)), new_boards.at(lane * cells), cells, channels
            )
            last_legal.viewed(32)[game], last_scores[game] = legal.viewed(32)[game], scores[game]
            legal.viewed(32)[game], scores[game] = new_legal[lane], 0
            words[capacity * MOVES + game], words[capacity * FOURS + game] = 0, new_fours[lane]
