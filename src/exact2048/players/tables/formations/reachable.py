"""A small formation solved from one position, in NumPy alone: it needs no table, no disk and no compiler.

The sweep goes up through the layers to find what play can reach, and back down to weigh it. That is about a tenth of
the formation. A test holds its chances equal to those of a whole table.
"""

from typing import NamedTuple

import numpy as np

from exact2048.players.tables.formations.numbering import Array, Numbering, masses, numbering_of
from exact2048.players.tables.formations.shapes import Formation
from exact2048.players.tables.layers import SPAWNS

MOST_FREE_CELLS = 8
"""With more, this would take many seconds, and a set of cells would not fit in a byte."""


class _Layer(NamedTuple):
    """Boards are given by their numbers in the layer."""

    length: int
    positions: Array
    moves: Array
    """A row for each direction, with each position's afterstate. `length` stands for a move that is not allowed."""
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
        found = {mass: np.zeros(starts[mass][-1], np.int64)}
        found[mass][tables.numbers(np.array([key], np.int64), starts[mass])] = key
        for layer in starts:
            layers[layer] = _expand(tables, layer, starts, found)

        self._chances: dict[int, tuple[Array, Array]] = {}
        above: dict[int, Array] = {}
        for layer in reversed(starts):
            here = layers.pop(layer)
            total = np.zeros(len(here.parents))
            for exponent, children in here.children.items():
                total += SPAWNS[exponent] * above[layer + 2**exponent].take(children)
            cells = np.bincount(here.parents, minlength=len(here.afterstates))
            chances = np.bincount(here.parents, total, len(here.afterstates)) / cells.clip(min=1)
            chances[cells == 0] = 1  # only those that meet the goal were not followed
            by_number = np.zeros(here.length + 1)
            by_number[here.afterstates] = chances
            above[layer] = np.zeros(here.length)
            above[layer][here.positions] = by_number.take(here.moves).max(axis=0)
            above.pop(layer + 4, None)
            self._chances[layer] = here.afterstates, chances.clip(max=1)

    def chance(self, number: int, mass: int) -> float | None:
        """None for an afterstate that cannot be reached."""
        numbers, chances = self._chances.get(mass, (np.empty(0), np.empty(0)))
        place = np.searchsorted(numbers, number)
        return float(chances[place]) if place < len(numbers) and numbers[place] == number else None


def _expand(tables: Numbering, mass: int, starts: dict[int, Array], found: dict[int, Array]) -> _Layer:
    """Make every move from a layer's positions, and add what the spawns then make to the later layers.

    `found` has a slot for every position of a layer, which holds its key once play is known to reach it.
    """
    slots, length = found.pop(mass), int(starts[mass][-1])
    positions = np.flatnonzero(slots > 0)
    moved = tables.after_moves(slots.take(positions))
    moves = np.where(moved < 0, length, tables.numbers(moved.clip(min=0), starts[mass]))
    slots = np.zeros(length + 1, np.int64)
    slots[moves] = moved
    afterstates = np.flatnonzero(slots > 0)
    keys = slots.take(afterstates)
    open_cells = tables.open_cells(keys).astype(np.uint8)
    spots = np.flatnonzero(np.unpackbits(open_cells, bitorder="little").view(bool))
    parents, children = spots >> 3, {}
    before, places = keys.take(parents), tables.places.take(spots & 7)
    for exponent in SPAWNS:
        if (later := mass + 2**exponent) in starts:
            spawned = before + exponent * places
            numbers = tables.numbers(spawned, starts[later])
            if later not in found:
                found[later] = np.zeros(starts[later][-1], np.int64)
            found[later][numbers], children[exponent] = spawned, numbers.astype(np.int32)
    return _Layer(length, positions, moves.astype(np.int32), afterstates, parents.astype(np.int32), children)
