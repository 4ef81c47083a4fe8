"""What a tile's colour says of its number, as learnt from the tiles that are clear in the same picture.

A veil draws all colours towards its own, and a screen's profile bends them a little. Both are fitted, so neither needs
to be known. Where a program has other colours than the original, a colour only tells of the tiles that were seen.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from exact2048.pictures.network import Floats
from exact2048.pictures.pixels import Pixels, distance, planes, usual_colour
from exact2048.pictures.reading import Box

_CODES = {0: "cdc1b4", 2: "eee4da", 4: "ede0c8", 8: "f2b179", 16: "f59563", 32: "f67c5f", 64: "f65e3b"}
_CODES |= {128: "edcf72", 256: "edcc61", 512: "edc850", 1024: "edc53f", 2048: "edc22e", 4096: "3c3a32"}
ORIGINAL = {tile: tuple(bytes.fromhex(code)) for tile, code in _CODES.items()}
"""From the original's style sheet. All higher tiles have the last colour."""

_STATED = dict(zip(ORIGINAL, planes(np.array([list(ORIGINAL.values())], np.uint8))[:, 0].T, strict=True))
_KNOWN = list(ORIGINAL)
_HIGH = max(ORIGINAL)
"""From this tile on, programs differ in their colours, and give many tiles the same."""
_GLOW = planes(np.array([[[243, 215, 116]]], np.uint8))
"""Yellow tiles throw this colour on the edges of their neighbours."""
_GLOWING = (1024, 2048)
_NOISES = (0.5, 0.8, 1.3, 2.0, 4.0, 30.0)
_SIDE = 40
_MOST_GLOW = 2
_LEAST_LIKENESS = 1e-4
"""A colour that is like none says nothing."""

Reals = NDArray[np.float64]


class Colour(NamedTuple):
    own: Floats
    glow: Floats
    """How much it changes towards a glowing neighbour. Up to `_MOST_GLOW` times that is left in `own`."""


def colour_of(pixels: Pixels, cell: Box) -> Colour:
    """A tile's own colour, from its even parts that have the least of a neighbour's glow."""
    around = planes(pixels, cell.grown(0.06 * cell.width, 0.06 * cell.height), max(1, int(cell.height // _SIDE)))
    edge = round(0.09 * len(around[0]))
    colours = around[:, edge:-edge, edge:-edge]
    gaps = np.hstack([around[:, 0], around[:, -1], around[:, :, 0], around[:, :, -1]])[..., None]
    foreign = distance(gaps - usual_colour(gaps)) > 20

    def ownership(colour: Floats) -> float:
        """A button may fill most of a cell, but it goes on into the gaps around it."""
        return float((distance(colours - colour) < 6).mean() - 8 * (foreign & (distance(gaps - colour) < 10)).mean())

    usual = max(map(usual_colour, (colours, colours[:, :edge], colours[:, -edge:])), key=ownership)
    side = max(1, min(colours.shape[1:]) // 10)
    blocks = sliding_window_view(colours, (side, side), (1, 2))[:, ::2, ::2]
    means = blocks.mean(axis=(3, 4))
    unevenness = distance(blocks - means[..., None, None]).mean(axis=(2, 3))
    even = distance(means - usual) < 8
    if not even.any():
        return Colour(usual.ravel(), 0 * usual.ravel())
    even &= unevenness <= 0.2 + np.median(unevenness[even])
    ranked = means[:, even][:, np.argsort(distance(means - _GLOW)[even])]
    near, far = (np.median(part, axis=1) for part in (ranked[:, : 1 + even.sum() // 2], ranked[:, even.sum() // 2 :]))
    return Colour(far, near - far)


class Palette:
    """A Gaussian process over the tiles' colours: the one, of a few, under which those that were seen are likeliest."""

    def __init__(self, seen: Sequence[tuple[int, Colour]]) -> None:
        seen = [(tile, colour) for tile, colour in seen if tile < _HIGH]
        self._tiles = [tile for tile, _ in seen]
        places = np.array([3 * _KNOWN.index(tile) + plane for tile in self._tiles for plane in range(3)], np.intp)
        colours = np.array([colour.own for _, colour in seen]).ravel()
        fits = []
        for original, noise in product([False, True], _NOISES):
            prior = _covariance(original)
            among = prior[np.ix_(places, places)] + noise**2 * np.eye(len(places))
            inverse = np.linalg.inv(among)
            fits.append((colours @ inverse @ colours + np.linalg.slogdet(among)[1], original, noise, prior, inverse))
        _, self._original, noise, prior, inverse = min(fits, key=lambda fit: fit[0])
        gain = prior[:, places] @ inverse
        self._colours = (gain @ colours).reshape(-1, 3)
        self._spread = prior - gain @ prior[places] + noise**2 * np.eye(len(prior))

    def beside(self, colour: Colour, neighbours: Sequence[Colour]) -> Colour:
        """With the glow that the strongest yellows among these neighbours may throw, though none was measured."""
        glowing = any(self.likeness(tile, other) > 0.05 for tile in _GLOWING for other in neighbours)
        if not (self._original and glowing):
            return colour
        glow = (0.09 * (self._colours[_KNOWN.index(128)] - colour.own)).astype(np.float32)
        return colour._replace(glow=max(glow, colour.glow, key=lambda change: float(change @ change)))

    def likeness(self, tile: int, colour: Colour) -> float:
        """1 if this is just that tile's colour, and towards 0 the less it is like it."""
        if not self._original and tile not in self._tiles:
            return 0.05
        n = _KNOWN.index(min(tile, _HIGH))
        glows = np.linspace(0, _MOST_GLOW, 7)
        offs = colour.own - self._colours[n] - glows[:, None] * colour.glow
        squares = (offs @ np.linalg.inv(self._spread[3 * n : 3 * n + 3, 3 * n : 3 * n + 3]) * offs).sum(axis=1)
        # Student's t, whose long tails allow for a stray tint.
        return max(float(np.mean((1 + squares / 8) ** -5.5)), _LEAST_LIKENESS)


def _covariance(original: bool) -> Reals:
    """Of the three planes of each known tile's colour, before any is seen."""
    shared = 200.0**2 * np.ones((len(_KNOWN), len(_KNOWN)))
    if not original:
        return np.asarray(np.kron(shared + 30.0**2 * np.eye(len(_KNOWN)), np.eye(3)), np.float64)
    stated = np.array([_STATED[tile] - _STATED[8] for tile in _KNOWN], np.float64)
    bent = 0.02**2 * stated @ stated.T + 0.3**2 * np.eye(len(_KNOWN))
    return np.asarray(np.kron(shared + bent, np.eye(3)) + np.outer(stated, stated), np.float64)
