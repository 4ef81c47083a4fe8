"""The biases that a sample of new tiles is searched for. The original's new tiles depend on none of it.

Every set of cells and every occasion here is settled before the choice that it is used to judge.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.rules import Direction

Mask = NDArray[np.bool_]
BESIDE_A_TILE = "beside a tile"
_SIDES = {"below": (1, 0), "above": (-1, 0), "right of": (0, 1), "left of": (0, -1)}


class Sample(NamedTuple):
    """Spawns along the last axis. Boards have rows and columns before it, and hold exponents."""

    boards: NDArray[np.uint8]
    """As the new tile found them."""
    befores: NDArray[np.uint8]
    """Before the slide."""
    directions: NDArray[Any]
    """-1 in an opening."""
    chosen: Mask
    fours: Mask


def occasions(sample: Sample) -> dict[str, Mask]:
    """Times at which the share of 4s might differ."""
    largest, room = sample.boards.max((0, 1)), (sample.boards == 0).sum((0, 1))
    return {
        "after a 4": _earlier(sample.fours),
        "after eight 2s": ~np.any([_earlier(sample.fours, steps) for steps in range(1, 9)], axis=0),
        "on a board with at most two empty cells": room <= 2,
        "while the largest tile is a 4": largest == 2,
        "while no tile is above 16": largest <= 4,
        "once a tile is 128 or more": largest >= 7,
        "once a tile is 512 or more": largest >= 9,
        "after a merge": room > (sample.befores == 0).sum((0, 1)),
        **{f"after a swipe {way.word}": sample.directions == way for way in Direction},
    }


def groups(sample: Sample) -> dict[str, Mask]:
    """Spawns whose cells are also judged on their own. The 4s show a game that takes value and cell from one draw."""
    return {
        "that are 4s": sample.fours,
        "on a board with at most four empty cells": (sample.boards == 0).sum((0, 1)) <= 4,
        "once a tile is 256 or more": sample.boards.max((0, 1)) >= 8,
    }


def cell_name(row: int, column: int) -> str:
    return f"in row {row + 1}, column {column + 1}"


def places(sample: Sample) -> Iterator[tuple[str, Mask]]:
    """Sets of cells that a game might favour or avoid."""
    yield from _by_position(sample).items()
    yield from _by_neighbours(sample)
    yield from _by_listing(sample.boards == 0)
    yield "where the one before them did", _earlier(sample.chosen)
    yield "in a cell that a tile had just left", sample.befores > 0
    changed, upright = sample.boards != sample.befores, sample.directions % 2 == 0
    yield "in a line that moved", np.where(upright, changed.any(0, keepdims=True), changed.any(1, keepdims=True))
    rows, columns = _coordinates(sample)
    opposite = rows == rows.max(), columns == 0, rows == 0, columns == columns.max()
    yield "at the wall opposite the swipe", np.select([sample.directions == way for way in Direction], opposite, False)


def _by_position(sample: Sample) -> dict[str, Mask]:
    rows, columns = _coordinates(sample)
    height, width = sample.boards.shape[:2]
    ends, sides = (rows == 0) | (rows == height - 1), (columns == 0) | (columns == width - 1)
    return {
        **{cell_name(*cell): (rows == cell[0]) & (columns == cell[1]) for cell in np.ndindex(height, width)},
        **{f"in row {row + 1}": rows == row for row in range(height)},
        **{f"in column {column + 1}": columns == column for column in range(width)},
        "in the upper half": rows < height // 2,
        "in the left half": columns < width // 2,
        "in a corner": ends & sides,
        "along a wall": ends | sides,
        "on the diagonal": rows == columns,
        "on the dark squares of a chessboard": (rows + columns) % 2 == 1,
    }


def _by_neighbours(sample: Sample) -> Iterator[tuple[str, Mask]]:
    boards = sample.boards
    walled = np.pad(boards, ((1, 1), (1, 1), (0, 0)))
    neighbours = np.stack([np.roll(walled, step, (0, 1))[1:-1, 1:-1] for step in _SIDES.values()])
    yield BESIDE_A_TILE, np.asarray(neighbours.any(0))
    yield "beside two or more tiles", (neighbours > 0).sum(0, np.uint8) >= 2
    yield "beside a tile of their own value", (neighbours == sample.fours + np.uint8(1)).any(0)
    yield "beside the largest tile", (neighbours == boards.max((0, 1))).any(0)
    for side, tiles in zip(_SIDES, neighbours, strict=True):
        yield f"just {side} a tile", tiles > 0


def _by_listing(empty: Mask) -> Iterator[tuple[str, Mask]]:
    """What a slip in picking from a list of the empty cells would favour."""
    for line, axes in ("row", (0, 1, 2)), ("column", (1, 0, 2)):
        turned = empty.transpose(axes)
        ranks = turned.reshape(-1, empty.shape[2]).cumsum(0, np.int16).reshape(turned.shape)
        count, in_line = ranks[-1, -1], turned.sum(1, np.int16, keepdims=True)
        found = {
            f"in the first empty cell by {line}s": ranks == 1,
            f"in the last empty cell by {line}s": ranks == count,
            f"in the first half of the empty cells by {line}s": 2 * ranks <= count,
            f"in a {line} with the most room": in_line == in_line.max(0),
        }
        yield from ((name, cells.transpose(axes)) for name, cells in found.items())


def _coordinates(sample: Sample) -> NDArray[Any]:
    return np.indices(sample.boards.shape[:2])[..., None]


def _earlier(values: Mask, steps: int = 1) -> Mask:
    shifted = np.zeros_like(values)
    shifted[..., steps:] = values[..., :-steps]
    return shifted
