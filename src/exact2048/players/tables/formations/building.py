"""Building a formation's table: one sweep from the heaviest layer down, over every position."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import numpy as np

from exact2048.kernels.solver import formations as kernels
from exact2048.parallel import usable_cores
from exact2048.players.tables.formations.numbering import masses, numbering_of
from exact2048.players.tables.formations.shapes import Formation
from exact2048.players.tables.formations.storage import write_layer
from exact2048.players.tables.layers import in_parts
from exact2048.progress import Progress

_LEAST_PART = 20_000
_PARTS_PER_CORE = 4


def build(formation: Formation, goal: int, archive: ZipFile, progress: Progress) -> None:
    """`progress` is told of the positions in each layer."""
    tables, heaviest = numbering_of(formation, goal), masses(goal)[-1]
    room = max(int(tables.starts(mass)[-1]) for mass in range(2, heaviest + 5, 2))
    after_two, after_four = ((tables.starts(heaviest + spawn), np.zeros(room, np.float32)) for spawn in (2, 4))
    afterstates = np.zeros(room, np.float32)

    def run(kernel: Callable[..., None], *arrays: object) -> None:
        def work(part: slice) -> None:
            kernel(tables, mass, *np.searchsorted(starts, [part.start, part.stop]).tolist(), starts, *arrays)

        in_parts(pool, length, max(_LEAST_PART, length // _PARTS_PER_CORE // usable_cores()), work)

    with ThreadPoolExecutor(usable_cores()) as pool:
        for mass in reversed(masses(goal)):
            starts = tables.starts(mass)
            length, positions = int(starts[-1]), after_four[1]  # those are not needed after this layer's spawns
            run(kernels.mean_over_spawns, afterstates, after_two, after_four)
            written = pool.submit(write_layer, archive, mass, afterstates[:length], kernels.drop_zeros)
            run(kernels.best_over_moves, positions, afterstates)
            written.result()
            after_two, after_four = (starts, positions), after_two
            progress(length)
