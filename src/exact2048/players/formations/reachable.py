"""A small formation solved from one position, in NumPy alone: it needs no table, no disk and no compiler.

The sweep goes up through the layers to find what play can reach, and back down to weigh it. That is about a tenth of
the formation. A test holds its chances equal to those of a whole table.
"""

from typing import NamedTuple

import numpy as np

from exact2048.players.formations.numbering import Array, Numbering, masses, numbering_of
from exact2048.players.formations.shapes import Formation
from exact2048.players.layers import SPAWNS, distinct

MOST_FREE_CELLS = 8
"""With more, this would take many seconds."""


class _Layer(NamedTuple):
    """Boards are given by their numbers in the layer."""

    length: int
    positions: Array
    moves: Array
    """A row for each direction, with each position's afterstate. `length` stands for a move that is not allowed."""
    keys: Array
    afterstates: Array
    parents: Array
    """For each empty cell of each afterstate, the afterstate's place in `afterstates`."""
    children: dict[int, Array]
    """By exponent: the position that a spawn in that cell makes, in its own layer."""


class Reachable:
    """The chances of all the afterstates that play can reach from one position."""

    def __init__(self, formation: Formation, goal: int, key: int, mass: int) -> None:
        tables, layers = numbering_of(formation, goal), {}
        starts = {layer: tables.starts(layer) for layer in range(mass, masses(goal).stop, 2)}
        waiting: dict[int, list[Array]] = {layer: [np.empty(0, np.int64)] for layer in starts}
        waiting[mass].append(np.array([key], np.int64))
        for layer in starts:
            layers[layer] = _expand(tables, layer, starts, waiting)

        self._chances: dict[int, tuple[Array, Array]] = {}
        above: dict[int, Array] = {}
        for layer in reversed(starts):
            here = layers.pop(layer)
            total = np.zeros(len(here.parents))
            for exponent, children in here.children.items():
                total += SPAWNS[exponent] * above[layer + 2**exponent].take(children)
            cells = np.bincount(here.parents, minlength=len(here.keys))
            chances = np.bincount(here.parents, total, len(here.keys)) / cells.clip(min=1)
            chances[cells == 0] = 1  # only those that meet the goal were not followed
            by_number = np.zeros(here.length + 1)
            by_number[here.afterstates] = chances
            above[layer] = np.zeros(here.length)
            above[layer][here.positions] = by_number.take(here.moves).max(axis=0)
            above.pop(layer + 4, None)
            self._chances[layer] = here.keys, chances.clip(max=1)

    def chance(self, key: int, mass: int) -> float | None:
        """None for an afterstate that cannot be reached."""
        keys, chances = self._chances.get(mass, (np.empty(0), np.empty(0)))
        place = np.searchsorted(keys, key)
        return float(chances[place]) if place < len(keys) and keys[place] == key else None


def _expand(tables: Numbering, mass: int, starts: dict[int, Array], waiting: dict[int, list[Array]]) -> _Layer:
    """Make every move from a layer's positions, and add what the spawns then make to the later layers."""
    positions, length = distinct(waiting.pop(mass)), int(starts[mass][-1])
    moved = tables.after_moves(positions)
    keys = distinct([moved[moved >= 0]])
    moves = np.where(moved < 0, length, tables.numbers(moved.clip(min=0), starts[mass])).astype(np.int32)
    open_cells = np.where(tables.met(keys), 0, tables.empty(keys)).astype(np.uint8)
    parents, cells = np.divmod(np.flatnonzero(np.unpackbits(open_cells, bitorder="little")), MOST_FREE_CELLS)
    children = {}
    for exponent in SPAWNS:
        if (later := mass + 2**exponent) in starts:
            waiting[later].append(spawned := keys.take(parents) + exponent * tables.places.take(cells))
            children[exponent] = tables.numbers(spawned, starts[later]).astype(np.int32)
    numbers = tables.numbers(positions, starts[mass]), tables.numbers(keys, starts[mass])
    return _Layer(length, numbers[0], moves, keys, numbers[1], parents.astype(np.int32), children)
