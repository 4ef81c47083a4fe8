"""Boards as one-hot observations. The work is nearly all writing, so every byte is written once, a vector at a time."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.vector.build import CACHE_LINE, build
from exact2048.kernels.vector.lanes import Code, Memory, Value

_PIECE = 16  # x86 shuffles bytes cheaply only within 16 of them


def one_hot(boards: NDArray[np.uint8], channels: int) -> NDArray[np.uint8]:
    """Shape (count, rows, columns, channels), for contiguous boards. The last channel takes any larger exponent."""
    count, rows, columns = boards.shape
    length = boards.size * channels
    raw = np.empty(length + CACHE_LINE, np.uint8)
    skip = _kernel(rows * columns, channels)(count, boards, raw)
    return raw[skip : skip + length].reshape(count, rows, columns, channels)


@cache
def _kernel(cells: int, channels: int) -> Callable[..., int]:
    return build(_one_hot, "int64, uint8[:, :, ::1], uint8[::1]", cells, channels)


def _one_hot(code: Code, cells: int, channels: int, count: Value, boards: Memory, raw: Memory) -> Value:
    """Writes from the first cache line that starts in `raw`, and returns how far in that is."""
    skip = (code.number(0) - raw.address) % CACHE_LINE
    with code.count(count) as game:
        for first in range(0, cells, _PIECE):
            width = min(_PIECE, cells - first)
            exponents = boards.load(game * cells + first, width).call("umin", channels - 1)
            for start in range(0, width * channels, code.lanes):
                places = range(start, min(start + code.lanes, width * channels))
                spread = exponents.shuffle([place // channels for place in places])
                hot = spread == code.vector(8, [place % channels for place in places])
                raw[skip + (game * cells + first) * channels + start] = hot
    return skip
