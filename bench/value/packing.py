"""From trained rows to what is shipped, whose layout `players.weights` explains."""

import numpy as np

from exact2048.kernels.value import network as net
from exact2048.players.weights import stored_order

COARSENESS = 1.7
"""It keeps the file just within 8 MB."""


def packed(exact, squares, coarseness=COARSENESS):
    """`squares` says how much each row is used. A row that is used 16 times as much gets steps of half the size."""
    rows = exact.astype(np.float64) * net.UNIT
    steps = np.rint(coarseness / np.sqrt(np.sqrt(squares.astype(np.float64) + 1e-12)))
    steps = np.maximum(steps, np.ceil(abs(rows).max(axis=1) / 127)).clip(min=1)
    multiples = np.rint(rows / steps[:, None]).astype(np.int8)
    steps = (steps * multiples.any(axis=1)).astype(np.int16)
    return {"multiples": multiples[stored_order(steps)].T.copy(), "steps": steps}
