"""Plain operations on arrays of pixels, which SciPy would supply if a browser had it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.pictures.network import Floats
from exact2048.pictures.reading import Box

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Integers = NDArray[np.intp]

_COLOUR_SPACE = np.array([[0.299, 0.587, 0.114], [-0.101, -0.199, 0.3], [0.3, -0.251, -0.049]], np.float32)


def planes(pixels: Pixels, box: Box | None = None, shrink: int = 1) -> Floats:
    """Brightness and two planes of hue, for the part of `box` that is in the picture, `shrink` times smaller.

    Hue counts for less than brightness, since JPEG smears it.
    """
    pixels = pixels[box.slices] if box else pixels
    height, width = pixels.shape[0] // shrink, pixels.shape[1] // shrink
    pixels = pixels[: height * shrink, : width * shrink]
    rows = sum((pixels[n::shrink] for n in range(1, shrink)), pixels[::shrink].astype(np.uint16))
    weights = np.tile(_COLOUR_SPACE / np.float32(shrink**2), shrink)
    return np.asarray(weights @ rows.reshape(-1, 3 * shrink).astype(np.float32).T).reshape(3, height, width)


def enlarged(pixels: Pixels) -> Pixels:
    """Twice as large, with each new pixel blended from the two old ones nearest to it along each axis."""
    for axis in 0, 1:
        count = pixels.shape[axis]
        near = np.arange(2 * count) // 2
        far = np.clip(near + np.tile([-1, 1], count), 0, count - 1)
        pixels = ((3 * pixels.take(near, axis).astype(np.uint16) + pixels.take(far, axis) + 2) // 4).astype(np.uint8)
    return pixels


def distance(differences: Floats) -> Floats:
    """The size of differences of colour, whose planes are along the first axis."""
    return np.asarray(np.sqrt((differences * differences).sum(axis=0)), np.float32)


def usual_colour(colours: Floats) -> Floats:
    """The median colour, shaped to be taken from planes."""
    flat = colours.reshape(3, -1)
    sample = np.sort(flat[:, :: 1 + flat.shape[1] // 1500 | 1], axis=1)
    return sample[:, sample.shape[1] // 2, None, None]


def edges(colours: Floats) -> tuple[Floats, Floats]:
    """How much the colour changes across each pixel: from left to right, and from top to bottom."""
    across, down = np.zeros((2, *colours.shape[1:]), np.float32)
    across[:, 1:-1] = distance(colours[:, :, 2:] - colours[:, :, :-2])
    down[1:-1] = distance(colours[:, 2:] - colours[:, :-2])
    return across, down


def spread(values: NDArray[Any], across: int, down: int) -> NDArray[Any]:
    """Each pixel takes the largest value within the given reach."""
    values = values.copy()
    for view, reach in (values.T, across), (values, down):
        for _ in range(reach):
            view[1:] = np.maximum(view[1:], view[:-1])
            view[:-1] = np.maximum(view[:-1], view[1:])
    return values


def runs(mask: Mask) -> tuple[Integers, Integers, Integers]:
    """The row, first column and end column of each stretch of marked pixels, in reading order."""
    padded = np.zeros((mask.shape[0], mask.shape[1] + 2), np.bool_)
    padded[:, 1:-1] = mask
    rows, columns = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), mask.shape[1] + 1)
    return rows[::2], columns[::2], columns[1::2]


def without_long_runs(mask: Mask, longest: float) -> Mask:
    _, starts, ends = runs(mask)
    kept = np.zeros(mask.shape, np.bool_)
    kept[mask] = np.repeat(ends - starts <= longest, ends - starts)
    return kept


class Regions(NamedTuple):
    """The connected parts of a mask."""

    boxes: Integers
    """Left, top, right and bottom of each."""
    areas: Integers
    numbers: Integers
    """The region of each pixel, and -1 outside the mask."""

    def selected(self, chosen: Mask) -> Mask:
        """The pixels of the chosen regions."""
        return np.append(chosen, False)[self.numbers]


def regions(mask: Mask) -> Regions:
    """Pixels are connected if they share a side."""
    rows, starts, ends = runs(mask)
    line = rows * (mask.shape[1] + 1)
    above = line - (mask.shape[1] + 1)
    first = np.searchsorted(line + ends, above + starts, "right")
    counts = np.maximum(np.searchsorted(line + starts, above + ends, "left") - first, 0)
    lower = np.repeat(np.arange(len(rows)), counts)
    upper = np.arange(len(lower)) + np.repeat(first + counts - np.cumsum(counts), counts)

    roots = np.arange(len(rows))
    while len(lower):
        np.minimum.at(roots, np.maximum(lower, upper), np.minimum(lower, upper))
        while not np.array_equal(roots, further := roots[roots]):
            roots = further
        apart = roots[lower] != roots[upper]
        lower, upper = roots[lower[apart]], roots[upper[apart]]

    is_root = roots == np.arange(len(rows))
    owners = (np.cumsum(is_root, dtype=np.intp) - 1)[roots]
    sides = np.stack([starts[is_root], rows[is_root], ends[is_root], rows[is_root]])
    np.minimum.at(sides[0], owners, starts)
    np.maximum.at(sides[2], owners, ends)
    np.maximum.at(sides[3], owners, rows + 1)
    numbers = np.full(mask.shape, -1, np.intp)
    numbers[mask] = np.repeat(owners, ends - starts)
    return Regions(sides.T, np.bincount(owners, ends - starts).astype(np.intp), numbers)


def bounds(mask: Mask) -> Box | None:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1) if len(rows) else None
