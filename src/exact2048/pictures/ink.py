"""Telling text from its background, whatever their colours."""

from typing import NamedTuple

import numpy as np

from exact2048.pictures.network import Floats, normalised
from exact2048.pictures.pixels import distance
from exact2048.pictures.reading import Box

MARKED = 0.45
"""A pixel with more ink than this belongs to the text."""


class Ink(NamedTuple):
    amount: Floats
    """About 0 for the background and 1 for the text, at each pixel."""
    other: Floats
    """How far each pixel is from any blend of the two, in the same unit."""
    contrast: float


def separate(differences: Floats, sample: Floats) -> Ink:
    """`differences` are from the background. The text's colour is the one that stands out most in `sample`."""
    sample = sample.reshape(3, -1)
    sizes = distance(sample)
    peak = np.sort(sizes)[-1 - min(len(sizes) // 100, 4)]
    strong = sample[:, sizes >= 0.7 * peak]
    lighter = strong[0] > 0
    colour = strong[:, lighter == (lighter.mean() > 0.5)].mean(axis=1)[:, None, None]
    contrast = max(float(distance(colour)[0, 0]), 1e-3)
    amount = (differences * colour).sum(axis=0) / np.float32(contrast**2)
    return Ink(amount, distance(differences - np.clip(amount, 0, 1.4) * colour) / np.float32(contrast), contrast)


def line_of(amount: Floats, box: Box, stretch: float = 1.0) -> Floats:
    """The text in `box`, as the network takes it."""
    left, top = max(0, int(box.left) - 1), max(0, int(box.top) - 1)
    part = np.clip(amount[top : int(box.bottom) + 1, left : int(box.right) + 1], 0, 1)
    return normalised(part, box.top - top, box.bottom - top, stretch)
