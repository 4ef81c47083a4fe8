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
    lighter: bool


def separate(differences: Floats, sample: Floats, lighter: bool | None = None) -> Ink:
    """`differences` are from the background. The text's colour is the one that stands out most in `sample`.

    With `lighter`, only the colours that are lighter than the background are considered, or only the darker ones.
    """
    sample = sample.reshape(3, -1)
    if lighter is not None:
        sample = sample * ((sample[0] > 0) == lighter)
    sizes = distance(sample)
    peak = np.sort(sizes)[-1 - min(len(sizes) // 100, 4)]
    strong = sample[:, sizes >= 0.7 * peak]
    is_light = strong[0] > 0
    colour = strong[:, is_light == (is_light.mean() > 0.5)].mean(axis=1)[:, None, None]
    contrast = max(float(distance(colour)[0, 0]), 1e-3)
    amount = (differences * colour).sum(axis=0) / np.float32(contrast**2)
    other = distance(differences - np.clip(amount, 0, 1.4) * colour) / np.float32(contrast)
    return Ink(amount, other, contrast, bool(colour[0, 0, 0] > 0))


def line_of(amount: Floats, box: Box, stretch: float = 1.0) -> Floats:
    """The text in `box`, as the network takes it."""
    left, top = max(0, int(box.left) - 1), max(0, int(box.top) - 1)
    part = np.clip(amount[top : int(box.bottom) + 1, left : int(box.right) + 1], 0, 1)
    return normalised(part, box.top - top, box.bottom - top, stretch)
