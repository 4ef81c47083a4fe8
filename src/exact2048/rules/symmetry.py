"""The turns and mirror images of a board, which the rule treats alike."""

from functools import cache
from typing import NamedTuple

from exact2048.rules.board import Direction
from exact2048.rules.limits import Size


class Symmetry(NamedTuple):
    """One image of a board. Cells count from 0, row by row."""

    size: Size
    cells: tuple[int, ...]
    """For each cell of the image, the board's cell that it shows."""
    directions: tuple[Direction, ...]
    """For each swipe on the image, the swipe on the board that does the same."""


@cache
def symmetries(size: Size, *, reshaped: bool = False) -> tuple[Symmetry, ...]:
    """The board itself, and its images of the same shape. With `reshaped`, those that swap rows and columns too.

    >>> [image.cells for image in symmetries((1, 2))]
    [(0, 1), (1, 0), (0, 1), (1, 0)]
    """
    swaps = (False, True) if reshaped or size[0] == size[1] else (False,)
    return tuple(_image(size, swap, down, across) for swap in swaps for down in (1, -1) for across in (1, -1))


def _image(size: Size, swap: bool, down: int, across: int) -> Symmetry:
    rows, columns = size
    grid = [range(row * columns, (row + 1) * columns)[::across] for row in range(rows)][::down]
    cells = tuple(cell for line in (zip(*grid, strict=True) if swap else grid) for cell in line)
    top, bottom = (Direction.UP, Direction.DOWN)[::down]
    left, right = (Direction.LEFT, Direction.RIGHT)[::across]
    if swap:
        return Symmetry((columns, rows), cells, (left, bottom, right, top))
    return Symmetry(size, cells, (top, right, bottom, left))
