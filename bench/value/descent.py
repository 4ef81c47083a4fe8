"""Gradient descent on the 4x4 value. Every sum is in a fixed order, so it rounds alike on every CPU."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import njit

from exact2048.kernels.jit import helper
from exact2048.kernels.memory import aligned_zeros
from exact2048.kernels.value.boards import pick, step
from exact2048.kernels.value.network import CERTAIN, FEATURES, HIDDEN, REACH, TOTALS_APART, UNIT, WIDTH
from exact2048.kernels.vector.lanes import Value, Variable, declared

BATCH = 64
F = np.float32


class Weights(NamedTuple):
    """The arguments of `network_of`, before rounding, each with what its optimiser keeps."""

    rows: Any
    row_squares: Any
    """For each row, the sum of its squared slopes (AdaGrad). It also says how much the row is used."""
    layer: Any
    layer_moments: Any
    """The running means of each weight's slope and of its square (Adam)."""
    totals: Any
    total_squares: Any


def times_plus(number, vector, other):
    """number * vector + other, with one rounding. A `Value` here holds the bits of float32s."""
    builder, floats = vector.builder, ir.VectorType(ir.FloatType(), vector.lanes)
    parts = [builder.bitcast(part.ir, floats) for part in (number.spread(vector.lanes), vector, other)]
    found = builder.call(declared(builder, f"llvm.fma.v{vector.lanes}f32", floats, parts), parts)
    return Value(builder, builder.bitcast(found, vector.ir.type))


def product(height, inner, width, transposed=False):
    """A step that multiplies matrices of these sizes, sixteen vectors of the result at a time."""
    block, (down, across) = 256 // width, (1, height) if transposed else (inner, 1)

    @step
    def multiply(code, left, right, out):
        with code.count(height, block) as first:
            sums = [Variable(code.vector(32, [0] * width)) for _ in range(block)]
            with code.count(inner) as term:
                row = right.load(term * width, width)
                for number, part in enumerate(sums):
                    part.value = times_plus(left[(first + number) * down + term * across], row, part.value)
            for number, part in enumerate(sums):
                out[(first + number) * width] = part.value

    return multiply


forward, backward = product(BATCH, WIDTH, HIDDEN), product(BATCH, HIDDEN, WIDTH)
slopes_of_layer = product(WIDTH, BATCH, HIDDEN, transposed=True)


@step
def add_rows(code, picks, rows, out):
    one, found = code.number(int(F(1).view(np.int32))).to(32), Variable(code.vector(32, [0] * WIDTH))
    with code.count(FEATURES) as feature:
        found.value = times_plus(one, rows.load(picks[feature] * WIDTH, WIDTH), found.value)
    out[0] = found.value.call("smax", 0)  # the bits of a negative float are a negative integer


@step
def move_rows(code, picks, rates, slopes, rows):
    slope = slopes.load(0, WIDTH)
    with code.count(FEATURES) as feature:
        start = picks[feature] * WIDTH
        rows[start] = times_plus(rates[feature], slope, rows.load(start, WIDTH))


@helper
def logistic_of(odds, logistic):
    return F(logistic[min(max(int(odds * UNIT) + REACH, 0), 2 * REACH - 1)] / CERTAIN)


@helper
def slope_of_health(health, place, target, weights, logistic, rate, evenness):
    """Of the cross-entropy, with more weight near 0 and 1, where small differences count. It also moves `totals`."""
    below, share = place // TOTALS_APART, F(place % TOTALS_APART / TOTALS_APART)
    chance = logistic_of(health, logistic)
    usual = logistic_of(weights.totals[below] * (1 - share) + weights.totals[below + 1] * share, logistic)
    error = (target - chance * usual) / (1 - chance * usual + F(1e-6))
    for knot, part in (below, F(1) - share), (below + 1, share):
        slope = error * (1 - usual) * part
        weights.total_squares[knot] += slope * slope
        weights.totals[knot] += rate * slope / np.sqrt(weights.total_squares[knot] + 0.01)
    return F(min(max(error * (1 - chance) * (0.25 + evenness) / (chance * (1 - chance) + evenness), -2), 2))


def new_space():
    shapes = (BATCH, WIDTH), (BATCH, WIDTH), (BATCH, HIDDEN), (WIDTH + 2, HIDDEN), (HIDDEN, WIDTH)
    return tuple(aligned_zeros(shape, F) for shape in shapes)


@njit(cache=True, nogil=True, error_model="numpy")
def learn(boards, targets, weights, logistic, row_rate, layer_rate, evenness, used, space):
    """One step towards each board's target. `used` notes the rows that change."""
    picks, places, rates = np.zeros((BATCH, FEATURES), np.uint32), np.zeros(BATCH, np.int64), np.zeros(FEATURES, F)
    inputs, input_slopes, units, layer_slopes, turned = space
    layer, sums = weights.layer, np.zeros(HIDDEN, F)
    for first in range(0, len(boards) - BATCH + 1, BATCH):
        for row in range(BATCH):
            places[row] = pick(boards[first + row, 0], boards[first + row, 1], picks[row])
        for row in range(BATCH):
            add_rows(picks[row], weights.rows, inputs[row])
        forward(inputs, layer, units)

        layer_slopes[WIDTH:] = 0
        for row in range(BATCH):
            for unit in range(HIDDEN):
                units[row, unit] = max(units[row, unit] + layer[WIDTH, unit], F(0))
                sums[unit] = units[row, unit] * layer[WIDTH + 1, unit]
            slope = slope_of_health(
                sums.sum(), places[row], targets[first + row], weights, logistic, row_rate, evenness
            )
            for unit in range(HIDDEN):  # `units` turns into their slopes
                layer_slopes[WIDTH + 1, unit] += slope * units[row, unit]
                units[row, unit] = slope * layer[WIDTH + 1, unit] * F(units[row, unit] > 0)
                layer_slopes[WIDTH, unit] += units[row, unit]
        if first % (8 * BATCH) == 0:  # the layer changes slowly
            turned[:] = layer[:WIDTH].T
        backward(units, turned, input_slopes)
        slopes_of_layer(inputs, units, layer_slopes)

        for row in range(BATCH):
            slopes = input_slopes[row]
            for entry in range(WIDTH):
                slopes[entry] *= F(inputs[row, entry] > 0)
            square = mean_square(slopes, sums)
            for feature in range(FEATURES):
                weights.row_squares[picks[row, feature]] += square
                rates[feature], used[picks[row, feature]] = weights.row_squares[picks[row, feature]], True
            for feature in range(FEATURES):
                rates[feature] = F(row_rate) / np.sqrt(rates[feature] + F(0.001))
            move_rows(picks[row], rates, slopes, weights.rows)
        adam(layer.reshape(-1), layer_slopes.reshape(-1), weights.layer_moments, F(layer_rate))


@njit(cache=True)
def before_clipping(boards, weights):
    """Each board's inputs and hidden units, with the negative ones as they are."""
    picks = np.zeros(FEATURES, np.uint32)
    inputs, units = np.zeros((len(boards), WIDTH), F), np.zeros((len(boards), HIDDEN), F)
    for row in range(len(boards)):
        pick(boards[row, 0], boards[row, 1], picks)
        for picked in picks:
            inputs[row] += weights.rows[picked]
    clipped = np.maximum(inputs, F(0))
    for first in range(0, len(boards), BATCH):
        forward(clipped[first:], weights.layer, units[first:])
    return inputs, units + weights.layer[WIDTH]


@helper
def mean_square(slopes, sums):
    for unit in range(HIDDEN):
        sums[unit] = 0
        for part in range(0, WIDTH, HIDDEN):
            sums[unit] += slopes[part + unit] * slopes[part + unit]
    return sums.sum() / F(WIDTH)


@njit(error_model="numpy")
def adam(weights, slopes, moments, rate):
    means, squares = moments[0], moments[1]
    for place in range(len(weights)):
        # The tiny terms keep the moments of an idle unit from becoming subnormal, which is slow.
        means[place] += F(0.05) * (slopes[place] - means[place]) + F(1e-20)
        squares[place] += F(0.0005) * (slopes[place] * slopes[place] - squares[place]) + F(1e-14)
        weights[place] += rate * (means[place] / np.sqrt(squares[place]) - F(0.01) * weights[place])


@njit(cache=True)
def round_rows(exact, used, rows):
    for row in np.flatnonzero(used):
        for entry in range(WIDTH):
            rows[row, entry] = np.int32(np.rint(exact[row, entry] * F(UNIT)))
    used[:] = False
