"""Spelling out one line of text, with a small convolutional network. `bench/pictures/train.py` makes its weights.

The network gives, for every second column of a line, the probability of each sign or of none. A text's probability is
the sum over all the ways of placing it along the line (connectionist temporal classification).
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

HEIGHT = 16
MARGIN = 4
"""Blank columns at each end of a line."""
STRIDE = 2
DILATIONS = (1, 2, 1)
UNKNOWN = "?"
"""The sign for everything that the alphabet lacks."""


class Spelling(NamedTuple):
    text: str
    steps: tuple[int, ...]
    """The row of `chances` at which each sign begins."""
    chances: Floats
    """A row for each step along the line. Column 0 is for no sign, and the rest follow the alphabet."""

    def probability(self, text: str, start: int = 0, stop: int | None = None) -> float:
        """That the steps from `start` to `stop` hold the digits `text`, with any spaces or commas, and nothing else."""
        signs = alphabet()
        chances = self.chances[start:stop].astype(np.float64)
        chances[:, 0] += chances[:, [signs.index(sign) + 1 for sign in " ,:"]].sum(axis=1)
        for letter, digit in "o0", "l1", "i1":  # many fonts draw these alike
            chances[:, signs.index(digit) + 1] += chances[:, signs.index(letter) + 1]
        states = np.zeros(2 * len(text) + 1, np.intp)
        states[1::2] = [signs.index(sign) + 1 for sign in text]
        may_skip = states[2:] != states[:-2]
        reached = np.zeros(len(states))
        reached[0] = 1
        for row in chances[:, states]:
            before = reached.copy()
            reached[1:] += before[:-1]
            reached[2:] += before[:-2] * may_skip
            reached *= row
        return float(reached[-2:].sum())


def normalised(ink: Floats, top: float, bottom: float, stretch: float = 1.0) -> Floats:
    """A line as the network takes it. `ink` is 0 for background and 1 for text, which fills `top` to `bottom`."""
    scale = (HEIGHT - 2) / (bottom - top)
    down = resampling(ink.shape[0], top - 1 / scale, scale, HEIGHT)
    width = ink.shape[1] * scale * stretch
    steps = int(np.ceil((width + 2 * MARGIN) / STRIDE))
    across = resampling(ink.shape[1], -MARGIN / scale / stretch, scale * stretch, steps * STRIDE)
    return down @ ink @ across.T


def resampling(size: int, start: float, scale: float, count: int) -> Floats:
    """The matrix of a triangular filter. What lies outside the source counts as 0."""
    reach = max(1.0, 0.8 / scale)
    centres = start + (np.arange(count) + 0.5) / scale - 0.5
    near = np.floor(centres)[:, None] + np.arange(-int(reach) - 1, int(reach) + 2)
    totals = np.maximum(0, 1 - np.abs(near - centres[:, None]) / reach).sum(axis=1, keepdims=True)
    weights = np.maximum(0, 1 - np.abs(np.arange(size) - centres[:, None]) / reach) / totals
    return np.asarray(weights, np.float32)


def spell(lines: Sequence[Floats]) -> list[Spelling]:
    """Read normalised lines. They are laid end to end, so that the network runs once."""
    if not lines:
        return []
    gap = np.zeros((HEIGHT, 2 * MARGIN), np.float32)
    chances = _run(np.hstack([gap, *(part for line in lines for part in (line, gap))]))
    spellings, start = [], gap.shape[1] // STRIDE
    for line in lines:
        own = chances[start : start + line.shape[1] // STRIDE]
        best = own.argmax(axis=1)
        steps = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0)).tolist()
        spellings.append(Spelling("".join(alphabet()[best[step] - 1] for step in steps), tuple(steps), own))
        start += len(own) + gap.shape[1] // STRIDE
    return spellings


@cache
def alphabet() -> str:
    return "".join(map(chr, weights()["alphabet"].astype(np.int32)))


@cache
def weights(file: str = "weights.npz") -> dict[str, Floats]:
    with files("exact2048.pictures").joinpath(file).open("rb") as stream, np.load(stream) as arrays:
        return {name: arrays[name].astype(np.float32) for name in arrays}


def _run(strip: Floats) -> Floats:
    """Arrays here are indexed by column, row and channel."""
    x = linear("image0", _patches(strip.T[:, :, None])).clip(0)
    x = np.maximum(x[0::2], x[1::2])
    x = linear("image1", _patches(np.maximum(x[:, 0::2], x[:, 1::2]))).clip(0)
    x = np.maximum(x[:, 0::2], x[:, 1::2]).reshape(len(x), -1)
    for n, reach in enumerate(DILATIONS):
        padded = np.pad(x, ((reach, reach), (0, 0)))
        found = linear(f"line{n}", np.hstack([padded[: -2 * reach], x, padded[2 * reach :]])).clip(0)
        x = x + found if n else found
    return softmax(linear("signs", x))


def _patches(x: Floats) -> Floats:
    """Each point's 3x3 neighbourhood, as its channels."""
    columns, rows, _ = x.shape
    padded = np.pad(x, ((1, 1), (1, 1), (0, 0)))
    return np.concatenate([padded[c : c + columns, r : r + rows] for r in range(3) for c in range(3)], axis=2)


def linear(name: str, x: Floats, file: str = "weights.npz") -> Floats:
    """One layer's weights and bias, applied along the last axis."""
    sums = x.reshape(-1, x.shape[-1]) @ weights(file)[name].T + weights(file)[f"{name}_bias"]
    return sums.reshape(*x.shape[:-1], -1)


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)
