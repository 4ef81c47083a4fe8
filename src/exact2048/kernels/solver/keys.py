"""A small board as a number. This module compiles nothing, so a table can be read without a compiler.

A *key* has four bits for each cell, and of a board's mirror images and turns only the least key is kept.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.rules.limits import Size
from exact2048.rules.symmetry import symmetries

Keys = NDArray[np.int64]
Values = NDArray[np.float64]


@cache
def shape_of(size: Size) -> Keys:
    """For each image, the board's own first, what an exponent of 1 in each cell adds to the key."""
    return np.int64(16) ** np.argsort([image.cells for image in symmetries(size)])


def key_of(board: NDArray[Any]) -> int:
    """The key of one board. `vector.afterstates.least_keys` gives those of many."""
    return int((shape_of(board.shape) @ board.ravel()).min())


def boards_of(keys: Keys, size: Size) -> NDArray[np.uint8]:
    return (keys[:, None] >> 4 * np.arange(size[0] * size[1]) & 15).astype(np.uint8).reshape(-1, *size)
