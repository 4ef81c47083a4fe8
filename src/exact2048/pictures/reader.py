"""From pixels to a Reading."""

import numpy as np
from numpy.typing import NDArray

from exact2048.pictures.reading import Reading

MAX_PIXELS = 25_000_000


def read_pixels(pixels: NDArray[np.uint8]) -> Reading:
    """Read a screenshot, given as the red, green and blue of each pixel, by row."""
    height, width, _ = pixels.shape
    return Reading(width, height, problem="no board was found in the picture")
