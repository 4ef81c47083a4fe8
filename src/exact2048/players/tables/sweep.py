"""The solver's two sweeps: forwards to find every position, and backwards to weigh them.

A layer is a sorted array of keys. A *position* waits for a move, and an *afterstate* for a spawn.

Each board has a row of values, and each value has a best play of its own. Column 0 is the points still to come, and
column e is the chance of ever holding a tile of 2^e or more.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations, product
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from exact2048.kernels.solver.keys import Keys, Values, boards_of, key_of
from exact2048.kernels.vector.afterstates import least_keys, slide_every_way
from exact2048.parallel import usable_cores
from exact2048.players.tables.layers import SPAWNS, in_parts, masses
from exact2048.progress import Progress, begin
from exact2048.rules.limits import Size

_PART = 2**13  # boards whose arrays stay in a core's cache


class Sweep:
    """A board size, solved."""

    def __init__(self, size: Size, progress: Progress) -> None:
        self.size, self.openings = size, _openings(size)
        self.positions: dict[int, Keys] = {}
        self.values: dict[int, Values] = {}
        self.afterstates: dict[int, Keys] = defaultdict(lambda: np.empty(0, np.int64))
        self.points: dict[int, Values] = {}
        """For each afterstate, the points still to come."""
        self.start = np.zeros(size[0] * size[1] + 2)
        """The row of values before the opening."""

        begin(progress, "Solving layers", 2 * len(masses(size)))  # once on the way up, and once on the way down
        with ThreadPoolExecutor(usable_cores()) as self.pool:
            for mass in masses(size):
                self._find(mass)
                progress(1)
            self.count = sum(map(len, self.positions.values()))
            for mass in reversed(masses(size)):
                self._weigh(mass)
                progress(1)

    def write(self, archive: ZipFile) -> None:
        """Two parts for each mass: the steps between its sorted afterstates, and their points."""
        for mass in masses(self.size):
            steps = np.diff(self.afterstates[mass], prepend=0)
            archive.writestr(f"{mass}.keys", steps.astype("<i8").tobytes(), ZIP_DEFLATED, 1)
            archive.writestr(f"{mass}.points", self.points[mass].astype("<f8").tobytes())

    def _find(self, mass: int) -> None:
        def spawned(tile: int) -> list[Keys]:
            def children(boards: Any) -> Keys:
                return _distinct(keys for _, keys in _spawns(boards, tile))

            return self._in_parts(self.afterstates[mass - 2**tile], children)

        def moved(boards: Any) -> Keys:
            slid, _, legal = slide_every_way(boards)
            return _distinct([least_keys(slid)[legal]])

        opened = np.array(list(self.openings[mass]), np.int64)
        here = self.positions[mass] = _distinct([opened, *spawned(1), *spawned(2)])
        self.afterstates[mass] = _distinct(self._in_parts(here, moved))

    def _weigh(self, mass: int) -> None:
        here, after, columns = self.positions[mass], self.afterstates[mass], np.arange(len(self.start))

        def mean_over_spawns(boards: Any) -> Values:
            means, empty = np.zeros((len(boards), len(columns))), np.count_nonzero(boards == 0, axis=(1, 2))
            for tile, chance in SPAWNS.items():
                for rows, keys in _spawns(boards, tile):
                    later = mass + 2**tile
                    known = self.values[later].take(self.positions[later].searchsorted(keys), axis=0)
                    known *= (chance / empty[rows])[:, None]
                    means[rows] = means.take(rows, axis=0) + known
            return means

        def best_over_moves(boards: Any) -> Values:
            held = (columns > 0) & (columns <= columns[:, None])  # for each top tile, the tiles that it makes certain
            best: Values = held.astype(np.float64).take(boards.max(axis=(1, 2)), axis=0)
            slid, gains, legal = slide_every_way(boards)
            for keys, gain, moves in zip(least_keys(slid).T, gains.T, legal.T, strict=True):
                known = after_values.take(np.where(moves, after.searchsorted(keys), len(after)), axis=0)
                known[:, 0] += gain
                np.maximum(best, known, out=best)
            return best

        blocked = np.zeros((1, len(columns)))  # the last row, which stands for a swipe that moves nothing
        after_values = np.concatenate([*self._in_parts(after, mean_over_spawns), blocked])
        values = np.concatenate([blocked[:0], *self._in_parts(here, best_over_moves)])
        for key, chance in self.openings[mass].items():
            self.start += chance * values[np.searchsorted(here, key)]
        self.values[mass], self.points[mass] = values, after_values[:-1, 0].copy()
        self.values.pop(mass + 4, None)
        self.positions.pop(mass + 4, None)

    def _in_parts(self, layer: Keys, work: Callable[[Any], Any]) -> list[Any]:
        return in_parts(self.pool, len(layer), _PART, lambda part: work(boards_of(layer[part], self.size)))


def _spawns(boards: Any, tile: int) -> Iterator[tuple[Any, Keys]]:
    """Cell by cell: the boards on which it is empty, and their keys with this exponent in it."""
    for row, column in np.ndindex(boards.shape[1:]):
        if len(rows := (boards[:, row, column] == 0).nonzero()[0]):
            spawned = boards.take(rows, axis=0)
            spawned[:, row, column] = tile
            yield rows, least_keys(spawned)


def _openings(size: Size) -> dict[int, dict[int, float]]:
    """By mass, the key of each opening and its chance."""
    cells = size[0] * size[1]
    found: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for places, (first, second) in product(permutations(range(cells), 2), product(SPAWNS, repeat=2)):
        board = np.zeros(size, np.uint8)
        board.flat[list(places)] = first, second
        found[2**first + 2**second][key_of(board)] += SPAWNS[first] * SPAWNS[second] / cells / (cells - 1)
    return found


def _distinct(parts: Iterable[Keys]) -> Keys:
    """Sorted and without repeats. `np.unique` hashes, which is several times slower here."""
    keys = np.concatenate([np.empty(0, np.int64), *parts])
    keys.sort()
    return keys.compress(np.diff(keys, prepend=-1) != 0)
