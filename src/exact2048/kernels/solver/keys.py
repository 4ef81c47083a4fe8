"""A small board as a number. This module does not import Numba, so a table can be read without it.

A *key* has four bits for each cell, and of a board's mirror images and turns only the least key is kept.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.rules.limits import Size
from exact2048.rules.symmetry import symmetries

Keys = NDArray[np.int64]
Values = NDArray[np.float64]

MAX_CELLS = 10
BYTES = MAX_CELLS // 2
SYMMETRIES = 8


class Shape(NamedTuple):
    rows: int
    columns: int
    images: Keys
    """What each value of each byte of a key becomes under each symmetry."""


def shape_of(size: Size) -> Shape:
    targets = np.resize([image.cells for image in symmetries(size)], (SYMMETRIES, size[0] * size[1]))
    images = np.zeros((BYTES, 256, SYMMETRIES), np.int64)
    for cell, places in enumerate(np.transpose(targets)):
        images[cell // 2] |= (np.arange(256)[:, None] >> 4 * (cell % 2) & 15) << 4 * places
    return Shape(*size, images)


def key_of(exponents: Any, shape: Shape) -> int:
    """The key of one board, without compiled code."""
    raw = sum(int(tile) << 4 * cell for cell, tile in enumerate(np.ravel(exponents)))
    return int(shape.images[np.arange(BYTES), list(raw.to_bytes(BYTES, "little"))].sum(axis=0).min())
