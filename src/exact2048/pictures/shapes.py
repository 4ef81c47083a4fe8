"""Which tile a cell shows, by the shapes of whatever digits can be seen, with a second small network.

It looks at the whole cell, so it needs no line of text to be cut out: the digits may be partly covered, faint, or
wider than their tile. It was never shown a link between a tile's colour and its number.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from exact2048.pictures.network import Floats, linear, resampling, softmax
from exact2048.pictures.pixels import Pixels, planes, usual_colour
from exact2048.pictures.reading import Box

NUMBERS = (0, *(2**power for power in range(1, 18)))
ROWS, COLUMNS = 32, 56
"""Of a view, which holds the middle two thirds of a cell's height, and a little more than its width."""
LAYERS = ((4, 2), (3, 2), (3, 1), (3, 2))
"""The size and the stride of each convolution."""

_SIDE = 48
_FAINT = 5.0
"""Differences of colour are taken in proportion up to about this, and by their logarithm above it."""


def view_of(pixels: Pixels, cell: Box, own: Floats | None = None) -> Floats:
    """A cell as the network takes it: how each pixel differs from the tile's colour, by row, column and plane.

    That colour is its `own`, or else a quick guess from the cell's top and bottom, which a button leaves mostly free.
    """
    shrink = max(1, int(cell.height // (1.5 * _SIDE)))
    around = cell.grown(0.1 * cell.width, 0)
    left, top = max(0, round(around.left)), max(0, round(around.top))
    colours = planes(pixels, around, shrink)
    at = cell.moved(-left, -top).scaled(1 / shrink)
    _, height, width = colours.shape
    rim = np.r_[height // 20 : height // 5 + 1, height - height // 5 - 1 : height - height // 20]
    colours -= usual_colour(colours[:, rim, width // 6 : width - width // 6]) if own is None else own[:, None, None]
    down = resampling(height, at.y - at.height * ROWS / _SIDE / 2, _SIDE / at.height, ROWS)
    across = resampling(width, at.x - at.width * COLUMNS / _SIDE / 2, _SIDE / at.width, COLUMNS)
    return np.asarray(np.arcsinh((down @ colours @ across.T) / _FAINT).transpose(1, 2, 0), np.float32)


def recognise(views: Sequence[Floats]) -> tuple[Floats, Floats]:
    """For each view, the chance of each of NUMBERS and last of no tile; and the chance that its digits are covered."""
    x, layer = np.stack(views), partial(linear, file="tiles.npz")
    for n, (size, stride) in enumerate(LAYERS):
        windows = sliding_window_view(np.pad(x, ((0, 0), (1, 1), (1, 1), (0, 0))), (size, size), (1, 2))
        windows = windows[:, ::stride, ::stride]
        x = layer(f"image{n}", windows.reshape(*windows.shape[:3], -1)).clip(0)
    logits = layer("answer", layer("whole", x.reshape(len(x), -1)).clip(0))
    return softmax(logits[:, :-1]), (1 + np.tanh(logits[:, -1] / 2)) / 2
