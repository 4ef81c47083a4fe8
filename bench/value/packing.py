"""From trained weights to the file that is shipped, whose layout `players.weights` explains."""

import numpy as np

from exact2048.kernels.value import network as net

STEP = 8
WHOLE_USE, FINE_USE = 1e-3, 4e-4
"""A weight with the first use is not rounded, and one with the second is rounded to a STEP. One with a quarter of that
is rounded to two, and so on."""


def packed(weights, squares):
    """`squares` has each weight's sum of squared slopes, which says how much it has been used.

    A shape's shared table is the mean of its tables, by use. A table keeps its difference from that, rounded by use.
    So a pattern that one table has hardly seen gets what the others have learned.
    """
    near = weights[: net.SMALL_START].reshape(-1, net.NEAR_TABLE)
    uses, shapes = squares[: net.SMALL_START].reshape(near.shape), np.resize(net.SHAPES, len(near))
    shared = np.zeros((shapes.max() + 1, net.NEAR_TABLE), np.int8)
    for shape, table in enumerate(shared):
        use = np.sqrt(uses[shapes == shape].astype(np.float64)) + 1e-9
        table[:] = np.rint((near[shapes == shape] * use).sum(axis=0) / use.sum(axis=0) / (4 * STEP)).clip(-127, 127)
    arrays = {"shared": shared, "steps": np.array([4 * STEP, STEP], np.int16)}
    whole = [np.flatnonzero(weights[net.SMALL_START :]) + net.SMALL_START]
    for number, (table, use, shape) in enumerate(zip(near, uses, shapes, strict=True)):
        coarseness = 2 ** np.searchsorted(-FINE_USE / 4.0 ** np.arange(8), -use)
        changes = np.rint((table - 4.0 * STEP * shared[shape]) / (STEP * coarseness)) * coarseness
        unrounded = (use >= WHOLE_USE) | (abs(changes) >= 128) & (use > 0)
        changed = (changes != 0) & (use > 0) & ~unrounded
        arrays |= {f"changed_{number}": np.packbits(changed), f"changes_{number}": changes[changed].astype(np.int8)}
        whole.append(np.flatnonzero(unrounded) + number * net.NEAR_TABLE)
    places = np.sort(np.concatenate(whole))
    return arrays | {"gaps": np.diff(places, prepend=0).astype(np.int32), "whole": weights[places]}
