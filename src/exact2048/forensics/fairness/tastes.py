"""Ways to order the empty cells by the best swipe that a new tile in each would leave, as players judge boards."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.forensics.fairness.scene import Boards, Mask, Measures, Scene, count, extremes, placed, swipe_all
from exact2048.kernels.choice import use_compiled

_CELLS_A_SPAWN = 128
"""Bounds the work: on 4x4, a spawn is compared with at most 8 cells, its own included."""
_SNAKE_CELLS = 16
_LOST = 2**30
_COMPILED_SIDES = range(2, 9)


class _Replies:
    """The boards after each swipe, with the shape (rows, columns, 4, candidates), and what players look at in them."""

    def __init__(self, boards: Boards, snakes: Boards) -> None:
        self._boards, self._snakes = boards, snakes
        self._squares = np.square(boards, dtype=np.int16)
        self.room = count(boards == 0)

    @cached_property
    def _steps(self) -> list[tuple[Boards, Mask]]:
        """For each axis, how far neighbours are apart, and whether both are tiles."""
        lines = [self._boards, self._boards.swapaxes(0, 1)]
        return [(abs(tiles[1:] - tiles[:-1]), np.minimum(tiles[1:], tiles[:-1]) > 0) for tiles in lines]

    @cached_property
    def pairs(self) -> Measures:
        return np.asarray(sum(count((steps == 0) & tiles) for steps, tiles in self._steps))

    @cached_property
    def roughness(self) -> Measures:
        by_line = ((steps * tiles.view(np.int8)).sum(axis=0, dtype=np.int8) for steps, tiles in self._steps)
        return np.asarray(sum(map(_total, by_line)))

    @cached_property
    def disorder(self) -> Measures:
        """Twice the lesser of each line's rises and falls."""
        lines = [self._squares, self._squares.swapaxes(0, 1)]
        return np.asarray(sum(_total(_total(abs(line[1:] - line[:-1])) - abs(line[-1] - line[0])) for line in lines))

    @cached_property
    def lean(self) -> Measures:
        """How much the large tiles lie towards one corner."""
        weights = [_total(self._squares), _total(self._squares.swapaxes(0, 1))]
        levers = [np.arange(1 - len(weight), len(weight), 2, dtype=np.int16)[:, None, None] for weight in weights]
        return np.asarray(sum(abs(_total(weight * lever)) for weight, lever in zip(weights, levers, strict=True)))

    @property
    def snake(self) -> Measures:
        return _along(self._boards, self._snakes[:, :, None])


class Taste(NamedTuple):
    value: Callable[[_Replies], Measures]
    aim: str
    """To follow "a player who wants"."""


TASTES = (
    Taste(lambda it: it.room, "room"),
    Taste(lambda it: 4 * (it.room + it.pairs) - it.disorder, "ordered lines"),
    Taste(lambda it: 3 * it.room - it.roughness, "like tiles together"),
    Taste(lambda it: 10 * it.room + it.lean, "large tiles in a corner"),
    Taste(lambda it: it.snake, "tiles in a snake"),
    Taste(lambda it: 80 * it.room + 20 * (it.pairs - it.roughness) - 5 * it.disorder + 2 * it.lean, "a tidy board"),
)


def rivals(scene: Scene, cells: NDArray[np.intp]) -> Mask:
    """The empty cells that each spawn is compared with: all, or where they are many, the hand that holds its own.

    The hands are dealt without regard to the spawn, so within its hand a fair spawn is still uniform.
    """
    empty = scene.empty.reshape(-1, scene.count)
    hands = -(-scene.room // max(2, _CELLS_A_SPAWN // len(empty)))
    dealt, hand = np.empty(empty.shape, np.int16), np.zeros(scene.count, np.int16)
    for cell, is_empty in enumerate(empty):
        dealt[cell] = hand
        hand += is_empty
        hand *= hand < hands
    own = dealt.take(cells * scene.count + np.arange(scene.count))
    return np.asarray(scene.empty & (dealt == own).reshape(scene.boards.shape))


def standings(scene: Scene, candidates: Mask, cells: NDArray[np.intp]) -> Iterable[tuple[Mask, Measures]]:
    """For each taste, the `extremes` of the candidates. Most of an audit's work is here, so a long one compiles it."""
    size = scene.rows, scene.columns
    if not (set(size) <= set(_COMPILED_SIDES) and use_compiled(("fairness", size), scene.count, 150_000)):
        return standings_in_numpy(scene, candidates, cells)
    from exact2048.kernels.vector import tastes

    found = tastes.standings(scene.boards, candidates, cells, scene.tiles, _snakes(*size))
    return [(hit.view(np.bool_), inside.astype(np.int16)) for hit, inside in found]


def standings_in_numpy(scene: Scene, candidates: Mask, cells: NDArray[np.intp]) -> list[tuple[Mask, Measures]]:
    return [found for values in _prospects(scene, candidates) for found in extremes(values, candidates, cells)]


def _prospects(scene: Scene, candidates: Mask) -> Iterator[Measures]:
    """For each taste, the value of the best swipe after a new tile in each candidate cell."""
    slots = np.flatnonzero(candidates)
    cells, spawns = np.divmod(slots, scene.count)
    after, moved = swipe_all(placed(scene.boards, spawns, cells, scene.tiles[spawns]))
    snakes = _snakes(scene.rows, scene.columns)
    followed = np.argmax(_along(scene.boards[:, :, None], snakes[..., None]), axis=0)
    replies, blocked = _Replies(after, snakes.take(followed[spawns], axis=2)), ~moved * np.int32(_LOST)
    for taste in TASTES:
        found = np.zeros(scene.boards.shape, np.int32)
        found.put(slots, (taste.value(replies) - blocked).max(axis=0))
        yield found


@cache
def _snakes(rows: int, columns: int) -> Boards:
    """The eight paths that wind through the board, along the third axis. The last 16 cells count 0 to 15."""
    paths = []
    for shape, axes in [((rows, columns), (0, 1)), ((columns, rows), (1, 0))]:
        path = np.arange(rows * columns).reshape(shape)
        path[1::2] = path[1::2, ::-1]
        paths += [path[::down, ::across].transpose(axes) for down in (1, -1) for across in (1, -1)]
    return np.maximum(np.stack(paths, axis=2) - max(0, rows * columns - _SNAKE_CELLS), 0).astype(np.int8)


def _along(boards: Boards, snakes: Boards) -> Measures:
    """The sum of the tiles, each doubled at every step of the path. Past 16384 it wraps, which only blunts a bet."""
    weighted = np.left_shift((boards > 0).view(np.int8), boards + snakes, dtype=np.int32)
    return np.asarray(weighted.sum(axis=(0, 1), dtype=np.int32))


def _total(values: Measures) -> Measures:
    return np.asarray(values.sum(axis=0, dtype=np.int16))
