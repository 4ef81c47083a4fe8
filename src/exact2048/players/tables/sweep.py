"""The solver's two sweeps: forwards to find every position, and backwards to weigh them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from itertools import permutations, product
from typing import NamedTuple, TypeVar

import numpy as np

from exact2048.kernels.solver import layers
from exact2048.kernels.solver.keys import Keys, Shape, Values, key_of, shape_of
from exact2048.players.tables.layers import SPAWNS, in_parts, masses, thread_pool
from exact2048.rules.limits import Size

Result = TypeVar("Result")

_LEAST_PART = 2000


class Swept(NamedTuple):
    positions: int
    start: Values
    """The row of values before the opening."""
    afterstates: dict[int, tuple[Keys, Values]]
    """For each mass, the keys and their points still to come."""


def sweep(size: Size, advance: Callable[[int], None]) -> Swept:
    """`advance` is told of each layer, once on the way up and once on the way down."""
    with thread_pool() as pool:
        solver = _Solver(size, pool)
        for mass in masses(size):
            solver.find(mass)
            advance(1)
        count = sum(map(len, solver.positions.values()))
        for mass in reversed(masses(size)):
            solver.weigh(mass)
            advance(1)
    return Swept(count, solver.start, {mass: (solver.afterstates[mass], solver.points[mass]) for mass in masses(size)})


class _Solver:
    def __init__(self, size: Size, pool: Executor) -> None:
        self.shape, self.pool = shape_of(size), pool
        self.openings = _openings(self.shape)
        self.positions: dict[int, Keys] = {}
        self.afterstates: dict[int, Keys] = defaultdict(lambda: np.empty(0, np.int64))
        self.values: dict[int, Values] = {}
        self.points: dict[int, Values] = {}
        self.start = np.zeros(size[0] * size[1] + 2)

    def find(self, mass: int) -> None:
        def spawned(tile: int) -> list[Keys]:
            earlier = self.afterstates[mass - 2**tile]
            return self._in_parts(
                earlier, lambda part: _distinct([layers.after_spawns(earlier[part], self.shape, tile)])
            )

        opened = np.array(list(self.openings[mass]), np.int64)
        here = self.positions[mass] = _distinct([opened, *spawned(1), *spawned(2)])
        moved = self._in_parts(here, lambda part: _distinct([layers.after_moves(here[part], self.shape)]))
        self.afterstates[mass] = _distinct(moved)

    def weigh(self, mass: int) -> None:
        here, after = self.positions[mass], self.afterstates[mass]
        values, after_values = np.zeros((len(here), len(self.start))), np.zeros((len(after), len(self.start)))

        def add_spawns(part: slice) -> None:
            for tile in SPAWNS:
                later = mass + 2**tile
                layers.add_spawns(
                    after[part], after_values[part], self.shape, tile, self.positions[later], self.values[later]
                )

        if len(after):
            self._in_parts(after, add_spawns)
        self._in_parts(here, lambda part: layers.best_moves(here[part], values[part], self.shape, after, after_values))
        for key, chance in self.openings[mass].items():
            self.start += chance * values[np.searchsorted(here, key)]
        self.values[mass], self.points[mass] = values, after_values[:, 0].copy()
        self.values.pop(mass + 4, None)
        self.positions.pop(mass + 4, None)

    def _in_parts(self, layer: Keys, work: Callable[[slice], Result]) -> list[Result]:
        return list(in_parts(self.pool, len(layer), _LEAST_PART, work))


def _openings(shape: Shape) -> dict[int, dict[int, float]]:
    """By mass, the key of each opening and its chance."""
    cells = shape.rows * shape.columns
    found: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for places, (first, second) in product(permutations(range(cells), 2), product(SPAWNS, repeat=2)):
        board = np.zeros(cells, np.uint8)
        board[list(places)] = first, second
        found[2**first + 2**second][key_of(board, shape)] += SPAWNS[first] * SPAWNS[second] / cells / (cells - 1)
    return found


def _distinct(parts: Iterable[Keys]) -> Keys:
    """Sorted and without repeats. `np.unique` hashes, which is several times slower here."""
    keys = np.concatenate(list(parts))
    keys.sort()
    return keys.compress(np.diff(keys, prepend=-1) != 0)
