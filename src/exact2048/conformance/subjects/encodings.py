"""The ways in which environments turn a board into an array, and how to tell which one is in use."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.conformance.protocol import Misbehaviour
from exact2048.rules.limits import MAX_EXPONENT, MAX_SIDE, TILES

Array = NDArray[Any]

ENCODINGS = ("values", "exponents", "one-hot")
_BOARD_KEYS = ("board", "observation", "obs", "grid", "state")
_REMEDY = "Pass --encoding, or wrap the environment in a class for --python"
_NO_TILE = -1


class Decoder(NamedTuple):
    encoding: str
    description: str
    decode: Callable[[Array], Array]


def board_array(observation: Any) -> Array:
    """A copy, since an environment may go on writing to its own."""
    if isinstance(observation, Mapping):
        keys = [key for key in _BOARD_KEYS if key in observation]
        observation = observation[keys[0]] if keys else max(observation.values(), key=np.size)
    try:
        return np.array(observation, dtype=np.float64)
    except (TypeError, ValueError):
        raise Misbehaviour(
            f"its observation is a {type(observation).__name__}, not an array of numbers", _REMEDY
        ) from None


def find_decoder(games: Sequence[Sequence[Array]], encoding: str | None) -> Decoder:
    """The reading under which most steps of these games add a 2 or a 4 to a board of tiles."""
    seen = [observation for game in games for observation in game]
    if len({observation.shape for observation in seen}) > 1:
        raise Misbehaviour("its observations differ in shape", "Keep one size throughout")
    decoders = [decoder for decoder in _decoders(np.stack(seen)) if encoding in (None, decoder.encoding)]
    fits = [_fit(decoder, games) for decoder in decoders]
    if not decoders or (encoding is None and max(fits)[0] < len(seen) / 4):
        known = encoding or "values, exponents or one-hot"
        raise Misbehaviour(f"its observations, of shape {seen[0].shape}, do not read as a board of {known}", _REMEDY)
    return decoders[fits.index(max(fits))]


def tile_values(exponents: Array) -> Array:
    whole = np.rint(exponents)
    sound = (np.abs(exponents - whole) < 0.01) & (whole >= 0) & (whole <= MAX_EXPONENT)
    return np.where(sound, np.where(whole > 0, np.exp2(np.where(sound, whole, 0)), 0), _NO_TILE)


def _fit(decoder: Decoder, games: Sequence[Sequence[Array]]) -> tuple[int, int]:
    """Steps that look right, and, to settle a tie, those among them that add a 2."""
    growth = []
    for game in games:
        boards = [decoder.decode(observation) for observation in game]
        masses = [board.sum() if TILES.issuperset(board[board != 0].tolist()) else math.nan for board in boards]
        growth += [after - before for before, after in pairwise(masses)]
    return sum(step in (2, 4, 6, 8) for step in growth), growth.count(2)


def _decoders(seen: Array) -> Iterator[Decoder]:
    shape = tuple(side for side in seen.shape[1:] if side > 1)
    unit = seen[seen > 0].min(initial=1)
    if grid := _grid(shape):
        yield Decoder("values", "tile values", lambda array: array.reshape(grid))
        yield Decoder("exponents", "exponents", lambda array: tile_values(array.reshape(grid)))
    if grid and unit < 1:
        description = f"exponents divided by {1 / unit:.4g}"
        yield Decoder("exponents", description, lambda array: tile_values(array.reshape(grid) / unit))
        description = f"tile values divided by {2 / unit:.6g}"
        yield Decoder("values", description, lambda array: np.rint(array.reshape(grid) * 2 / unit))
    for layout, axis in _layouts(shape) if shape and np.isin(seen, (0, 1)).all() else ():
        for first, meaning in enumerate(("an empty cell", "a 2")):
            yield Decoder("one-hot", f"one-hot, with channel 0 for {meaning}", partial(_one_hot, layout, axis, first))


def _grid(shape: tuple[int, ...]) -> tuple[int, ...] | None:
    if len(shape) == 1 and math.isqrt(shape[0]) ** 2 == shape[0]:
        shape = (math.isqrt(shape[0]),) * 2
    return shape if len(shape) == 2 and max(shape) <= MAX_SIDE else None


def _layouts(shape: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Shapes of three axes, each with the axis of its channels."""
    splits = [shape]
    if len(shape) == 1:
        cells = [side * side for side in range(2, 9) if shape[0] % (side * side) == 0]
        splits = [split for count in cells for split in ((count, shape[0] // count), (shape[0] // count, count))]
    for split in splits:
        if grid := _grid(split[:-1]):
            yield (*grid, split[-1]), 2
        if grid := _grid(split[1:]):
            yield (split[0], *grid), 0


def _one_hot(shape: tuple[int, ...], axis: int, first: int, array: Array) -> Array:
    planes = array.reshape(shape)
    lit = planes.sum(axis)
    return np.where(lit > 1, _NO_TILE, tile_values((planes.argmax(axis) + first) * (lit > 0)))
