"""Arrays for vector code. This does not import a compiler."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

CACHE_LINE = 64


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """An array that starts on a cache line, so that no vector in it straddles two."""
    length = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(length + CACHE_LINE, np.uint8)
    skip = -raw.ctypes.data % CACHE_LINE
    return raw[skip : skip + length].view(dtype).reshape(shape)
