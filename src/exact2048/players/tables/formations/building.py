"""Building a formation's table: one sweep from the heaviest layer down, over every position."""

from collections.abc import Callable
from concurrent.futures import Executor
from zipfile import ZipFile

import numpy as np

from exact2048.kernels.solver import formations as kernels
from exact2048.players.tables.formations.numbering import Array, Numbering, masses, numbering_of
from exact2048.players.tables.formations.shapes import Formation
from exact2048.players.tables.formations.storage import write_layer
from exact2048.players.tables.layers import in_parts, thread_pool
from exact2048.progress import Progress

_LEAST_PART = 20_000


def build(formation: Formation, goal: int, archive: ZipFile, progress: Progress) -> None:
    """`progress` is told of the positions in each layer."""
    tables, heaviest = numbering_of(formation, goal), masses(goal)[-1]
    room = max(int(tables.starts(mass)[-1]) for mass in range(2, heaviest + 5, 2))
    after_two, after_four = ((tables.starts(heaviest + spawn), np.zeros(room, np.float32)) for spawn in (2, 4))
    afterstates = np.zeros(room, np.float32)
    with thread_pool() as pool:
        for mass in reversed(masses(goal)):
            layer = _Layer(tables, mass, pool)
            layer.run(kernels.mean_over_spawns, afterstates, after_two, after_four)
            written = pool.submit(write_layer, archive, mass, afterstates[: layer.length], kernels.drop_zeros)
            positions = after_four[1]  # no later layer needs them
            layer.run(kernels.best_over_moves, positions, afterstates)
            written.result()
            after_two, after_four = (layer.starts, positions), after_two
            progress(layer.length)


class _Layer:
    def __init__(self, tables: Numbering, mass: int, pool: Executor) -> None:
        self.tables, self.mass, self.pool = tables, mass, pool
        self.starts: Array = tables.starts(mass)
        self.length = int(self.starts[-1])

    def run(self, kernel: Callable[..., None], *arrays: object) -> None:
        def work(part: slice) -> None:
            begin, end = np.searchsorted(self.starts, [part.start, part.stop]).tolist()
            kernel(self.tables, self.mass, begin, end, self.starts, *arrays)

        list(in_parts(self.pool, self.length, _LEAST_PART, work))
