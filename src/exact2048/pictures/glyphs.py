"""Checking what shows of a partly hidden number, against the digits that are clear in the same picture."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from exact2048.pictures.network import Floats, resampling
from exact2048.pictures.pixels import Mask, bounds, runs, spread

_MOST_WRONG = 0.002
"""The pixels that may disagree with the right number, as a share of the square of the digits' height."""
_CLEARLY_WRONG = 0.02
_LEAD = 0.001
"""The difference, in the same unit, at which one digit fits better than another."""


class _Glyph(NamedTuple):
    ink: Floats
    """With a margin of one pixel."""
    size: float
    """Of its font."""


class _Fit(NamedTuple):
    ink: Floats
    error: float


class Font:
    """The digits that can be cut out of some numbers, each given as its text, its ink and the size of its font."""

    def __init__(self, numbers: Iterable[tuple[str, Floats, float]]) -> None:
        self._glyphs: dict[str, list[_Glyph]] = {}
        widths, heights = [], []
        for text, ink, size in numbers:
            padded = np.pad(ink, 1)
            box = bounds(padded > 0.5)
            _, lefts, rights = runs(np.atleast_2d((padded > 0.5).any(axis=0)))
            if box and len(lefts) == len(text):
                rows = padded[int(box.top) - 1 : int(box.bottom) + 1]
                for digit, left, right in zip(text, lefts, rights, strict=True):
                    self._glyphs.setdefault(digit, []).append(_Glyph(rows[:, left - 1 : right + 1], size))
                    widths.append((right - left) / size)
                heights.append(box.height / size)
        self._advance = 1.17 * float(np.median(widths or [0]))
        self._height = float(np.median(heights or [0]))

    def agrees(self, text: str, size: float, ink: Floats, hidden: Mask, gone: Mask) -> bool | None:
        """Whether `text` in the middle of a cell gives this ink wherever it is not hidden. None if that is unclear.

        `gone` is where nobody could see anything. Unless all of the number lies there, each of its digits must fit
        better than every other digit.
        """
        if not self._glyphs:
            return None
        height, advance = self._height * size, self._advance * size
        drawn, unknown = np.zeros(ink.shape, np.float32), np.zeros(ink.shape, np.bool_)
        rivalled = False
        is_gone = gone[_around(len(ink) / 2, 1.2 * height), _around(ink.shape[1] / 2, len(text) * advance)].all()
        for n, digit in enumerate("" if is_gone else text):
            x = ink.shape[1] / 2 + (n - (len(text) - 1) / 2) * advance
            place = _around(len(ink) / 2, 1.2 * height), _around(x, advance)
            if digit not in self._glyphs:
                unknown[place] = True
                continue
            near = _around(len(ink) / 2, 1.2 * height + 6), _around(x, 1.2 * advance + 6)
            fits = {other: _fitted(self._nearest(other, size), size, ink[near], hidden[near]) for other in self._glyphs}
            drawn[near] = np.maximum(drawn[near], fits[digit].ink)
            lead = min((fits[other].error for other in fits if other != digit), default=0) - fits[digit].error
            rivalled |= lead / height**2 < _LEAD
        extra = (ink > 0.6) & (spread(drawn, 1, 1) < 0.5)
        missing = (ink < 0.4) & (-spread(-drawn, 1, 1) > 0.5)
        wrong = ((extra | missing | (np.abs(ink - drawn) > 0.75)) & ~hidden & ~unknown).sum() / height**2
        if wrong > _CLEARLY_WRONG:
            return False
        return True if wrong <= _MOST_WRONG and not rivalled and not unknown.any() else None

    def _nearest(self, digit: str, size: float) -> _Glyph:
        """Making a glyph smaller keeps it sharp, and making it larger does not."""
        return min(self._glyphs[digit], key=lambda glyph: (glyph.size < size, abs(glyph.size - size)))


def _around(middle: float, length: float) -> slice:
    return slice(max(0, round(middle - length / 2)), round(middle + length / 2))


def _fitted(glyph: _Glyph, size: float, ink: Floats, hidden: Mask) -> _Fit:
    """`glyph` drawn near the middle, at the place where it is most like the ink that shows."""
    scale, (rows, columns), (height, width) = size / glyph.size, glyph.ink.shape, ink.shape
    left, top = (width - scale * columns) / 2, (height - scale * rows) / 2
    shifts = np.linspace(-1, 1, 9, dtype=np.float32) * (1.5 + 0.05 * scale * rows)
    downs = np.stack([resampling(rows, -(top + shift) / scale, scale, height) for shift in shifts]) @ glyph.ink
    acrosses = np.stack([resampling(columns, -(left + shift) / scale, scale, width).T for shift in shifts])
    tried = (downs[:, None] @ acrosses[None]).reshape(len(shifts) ** 2, -1)
    errors = tried**2 @ (~hidden).ravel() - 2 * (tried @ ink.ravel())  # the square of `ink` is the same for all
    best = np.argmin(errors + 0.02 * (shifts[:, None] ** 2 + shifts[None] ** 2).ravel())
    return _Fit(tried[best].reshape(ink.shape), float(errors[best]))
