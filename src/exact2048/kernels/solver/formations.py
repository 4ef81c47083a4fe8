"""One layer of a formation at a time, with a slot for every position, so that nothing is sorted or searched for.

`tables` is a formation's `Numbering`, which explains the numbers, and `starts` is its `starts` for a
layer. A call covers the positions whose first halves are from `begin` up to `end`, so that threads can share a layer.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from exact2048.kernels.jit import helper, kernel
from exact2048.rules.spawn import FOUR_CHANCE

_SECOND = 2**32 - 1
_MOST_KEY = 2**59


@helper
def _at(array: Any, index: Any) -> Any:
    """An unsigned index spares the test for a negative one."""
    return array[np.uint64(index)]


@helper
def _chance(chances: Any, starts: Any, ranks: Any, key: int) -> Any:
    return _at(chances, _at(starts, key >> 32) + _at(ranks, key & _SECOND))


@kernel(_nrt=False)
def mean_over_spawns(
    tables: Any, mass: int, begin: int, end: int, starts: Any, chances: Any, after_two: Any, after_four: Any
) -> None:
    """Fill in the chances of a layer's afterstates, and 0 for boards that no slide leaves.

    `after_two` and `after_four` have the starts and the positions' chances of the next two layers.
    """
    firsts, seconds, ranks = tables.first, tables.second, tables.ranks
    for first in range(begin, end):
        start, count = starts[first], starts[first + 1] - starts[first]
        if not count:
            continue
        group = tables.groups[(mass - firsts.mass[first]) >> 1]
        first_empty, first_met = firsts.empty[first], firsts.met[first]
        for rank in range(count):
            empty, chance = np.int64(first_empty | _at(seconds.empty, group + rank)), 0.0
            if _at(tables.settled, empty):
                key, twos, fours, cells = first << 32 | _at(seconds.code, group + rank), 0.0, 0.0, 0
                while empty:
                    place = _at(tables.places, trailing_zeros(empty))
                    twos += _chance(after_two[1], after_two[0], ranks, key + place)
                    fours += _chance(after_four[1], after_four[0], ranks, key + 2 * place)
                    empty, cells = empty & empty - 1, cells + 1
                met = first_met | _at(seconds.met, group + rank)
                chance = 1.0 if met else ((1 - FOUR_CHANCE) * twos + FOUR_CHANCE * fours) / cells
            chances[np.uint64(start + rank)] = chance


@kernel()
def best_over_moves(tables: Any, mass: int, begin: int, end: int, starts: Any, chances: Any, after: Any) -> None:
    """Fill in the chances of the positions that a spawn can make, from those of the same layer's afterstates."""
    _best_over_moves(tables, mass, begin, end, starts, chances, after, np.empty(len(tables.ranks), np.uint32))


@helper
def _best_over_moves(
    tables: Any, mass: int, begin: int, end: int, starts: Any, chances: Any, after: Any, wanted: Any
) -> None:
    """As a helper this counts no references to its slices, which threads would fight over."""
    firsts, seconds, lines = tables.first, tables.second, tables.second.lines
    for first in range(begin, end):
        if starts[first + 1] == starts[first]:
            continue
        group, count = tables.groups[(mass - firsts.mass[first]) >> 1], 0
        offset, first_empty, first_small = starts[first] - group, firsts.empty[first], firsts.small[first]
        for second in range(group, starts[first + 1] - offset):
            wanted[np.uint64(count)], chances[np.uint64(offset + second)] = second, 0
            spawned = _at(tables.spawned, first_empty | _at(seconds.empty, second))
            count += spawned & (first_small | _at(seconds.small, second)) != 0
        for direction in range(4):
            across, slides = direction % 2 * 4, tables.slides[direction]
            codes = firsts.lines[first, across:]
            a, b, c, d = slides[0, codes[0] :], slides[1, codes[1] :], slides[2, codes[2] :], slides[3, codes[3] :]
            for second in wanted[:count]:
                moved = a[lines[second, across]] + b[lines[second, across + 1]]
                moved += c[lines[second, across + 2]] + d[lines[second, across + 3]]
                key = first << 32 | seconds.code[second]
                if (moved != key) & (moved < _MOST_KEY):
                    slot = np.uint64(offset + second)
                    chances[slot] = max(chances[slot], _chance(after, starts, tables.ranks, moved))


@kernel(_nrt=False)
def drop_zeros(chances: Any, kept: Any) -> int:
    """Copy the chances above 0, and return their number. Several times as fast as NumPy's masks."""
    count = 0
    for chance in chances:
        kept[np.uint64(count)] = chance
        count += chance > 0
    return count
