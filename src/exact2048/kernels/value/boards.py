"""One 4x4 board in one vector: its four slides, the rows of weights that it picks, and its value.

Between these steps a board is two words, `low` and `high`, with an exponent in each byte.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from exact2048.kernels.jit import helper
from exact2048.kernels.value import network as net
from exact2048.kernels.value.network import CERTAIN, FEATURES, HIDDEN, REACH, WIDTH, Network
from exact2048.kernels.vector.boards import EMPTY, slide_line
from exact2048.kernels.vector.lanes import Code, Memory, Value, Variable, where

TOGETHER = 4
"""So many boards go through the hidden layer at once, and share the reading of its weights."""


def step(writer: Callable[..., Value | None]) -> Callable[..., int]:
    """Make `writer(code, first, second, third, fourth)` a step that kernels can call. It sees arrays as `Memory`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def wrap(kind: Any, value: Any) -> Memory | Value:
            if isinstance(kind, types.Array):
                return Memory(builder, context.make_array(kind)(context, builder, value).data, kind.dtype.bitwidth)
            return Value(builder, value)

        code = Code(builder, 16)
        result = writer(code, *map(wrap, signature.args[0], cgutils.unpack_tuple(builder, values[0])))
        return (code.number(0) if result is None else result.to(64)).ir

    def typed(typing_context: Any, *arguments: Any) -> Any:
        return types.int64(types.StarArgTuple.from_types(arguments)), generate

    return intrinsic(typed)  # type: ignore[no-any-return]


def _cells(low: Value, high: Value) -> Value:
    return low.reinterpret(8, 8).shuffle(range(16), high.reinterpret(8, 8))


@step
def slides(code: Code, low: Value, high: Value, out: Memory) -> None:
    """Write the board after each of the four swipes to `out`, as eight words."""
    cells = _cells(low, high) - 1
    slid, _ = slide_line([cells.shuffle(net.LINES[..., place].ravel().tolist()) for place in range(4)], EMPTY)
    inner, outer = slid[0].shuffle(range(32), slid[1]), slid[2].shuffle(range(32), slid[3])
    out.viewed(8)[0] = inner.shuffle(net.ORIGINS.tolist(), outer) + 1


def _partner(value: Value, distance: int) -> Value:
    return value.shuffle([lane ^ distance for lane in range(16)])


def _lane_sum(value: Value) -> Value:
    """The sum of the lanes, in every lane."""
    for distance in (8, 4, 2, 1):
        value += _partner(value, distance)
    return value


def _turned(code: Code, cells: Value, largest: Value) -> Value:
    weight = (cells.like(1) << cells).call("umin", net.HEAVY) + cells + largest.to(32) * (2 * net.HEAVY)
    # Both moments are summed at once, one in each half of a lane. The offset keeps them positive.
    levers = [(down << 16) + across for down in net.LEVERS for across in net.LEVERS]
    moments = _lane_sum(weight * code.vector(32, levers)) + 0x40004000
    left, top = (moments & 0xFFFF) - 0x4000, (moments >> 16) - 0x4000
    cells = where(left.signed_below(0), _partner(cells, 3), cells)
    cells = where(top.signed_below(0), _partner(cells, 12), cells)
    sideways = left * left > top * top
    return where(sideways, cells.shuffle(net.LINES[0].ravel().tolist()), cells)


def _numbers(symbols: Value, patterns: Any, radix: int) -> Value:
    """Each pattern's symbols as the digits of a number."""
    number = symbols.shuffle(patterns[:, 0].tolist())
    for column in patterns.T[1:]:
        number = number * radix + symbols.shuffle(column.tolist())
    return number


@step
def pick(code: Code, low: Value, high: Value, picks: Memory) -> Value:
    """Write the numbers of a board's rows to `picks`, and return its place in `Network.by_total`."""
    cells = _cells(low, high).call("umin", net.MOST_EXPONENT).to(32)
    tiles = (cells.like(1) << cells) & ~1
    seen, twice = tiles, tiles.like(0)
    for distance in (8, 4, 2, 1):
        other = _partner(seen, distance)
        seen, twice = seen | other, twice | _partner(twice, distance) | seen & other
    half = _lane_sum(tiles) >> 1 & net.TOTALS - 1
    small = (_lane_sum(where(cells < net.LARGE, tiles, 0)) >> 1).call("umin", 255)
    crowd = (cells >= net.LARGE).population().call("umin", 15) * 256

    cells = _turned(code, cells, tiles + tiles > seen)
    tiles = cells.like(1) << cells
    twice &= -(1 << net.LARGE)
    active = (twice & (~twice + 1)).call("umax", 1 << net.LARGE)
    above = seen & ~(active + active - 1)
    large = where(
        tiles == active, cells.like(net.ACTIVE), where(tiles == above & (~above + 1), cells.like(net.NEXT), net.WALL)
    )
    lane = code.lane_numbers(32)
    picks[0] = _numbers(where(cells < net.LARGE, cells, large), net.NEAR, net.SYMBOLS) + lane * net.NEAR_TABLE

    counted = (seen | seen << 1 | 3 << net.ORDERED) & -(1 << net.ORDERED)
    ranks = (counted & (tiles + tiles - 1)).call("ctpop").call("umin", net.RANKS - 1)
    far = _numbers(ranks, np.vstack([net.FAR[:3], net.FAR]), net.RANKS)
    totals = where(lane == 0, half >> 6, where(lane == 1, small, half & 255) + crowd)
    picks[len(net.NEAR)] = where(lane < 3, totals, far) + lane * net.FAR_TABLE + net.FAR_START
    return half.shuffle([0]).reinterpret(32, None)


def _widened(value: Value) -> Value:
    return Value(value.builder, value.builder.sext(value.ir, value.to(32).ir.type))


def _pair_products(left: Value, right: Value) -> Value:
    products = _widened(left) * _widened(right)
    return products.shuffle(range(0, 2 * HIDDEN, 2)) + products.shuffle(range(1, 2 * HIDDEN, 2))


@step
def _healths(
    code: Code, picks: Memory, rows: Memory, hidden: Memory, biases: Memory, outputs: Memory, out: Memory
) -> None:
    """For each of TOGETHER boards, the place in `Network.logistic` of the health that its picked rows give."""
    inputs = code.scratch(16, TOGETHER * WIDTH)
    with code.count(TOGETHER) as board:
        found = Variable(code.vector(16, [0] * WIDTH))
        with code.count(FEATURES) as feature:
            found.value += rows.load(picks[board * FEATURES + feature] * WIDTH, WIDTH)
        inputs[board * WIDTH] = found.value.call("smax", 0)

    sums = [Variable(biases.load(0, HIDDEN)) for _ in range(TOGETHER)]
    with code.count(WIDTH, 2) as first:
        weights = hidden.load(first * HIDDEN, 2 * HIDDEN)
        for number, units in enumerate(sums):
            pair = inputs.at(first + number * WIDTH).viewed(32)[0]
            units.value += _pair_products(pair.spread(HIDDEN).reinterpret(16, 2 * HIDDEN), weights)
    for number, units in enumerate(sums):
        terms = (units.value.call("smax", 0) >> net.UNIT_BITS) * outputs.load(0, HIDDEN)
        health = terms.call("vector.reduce.add", lanes=None) + REACH * net.UNIT
        out[number] = (health.call("smax", 0) >> net.UNIT_BITS).call("umin", 2 * REACH - 1)


@helper
def rate(count: int, picks: Any, values: Any, network: Network) -> None:
    """Turn what `pick` returned for some boards into their values. `players.search.arrays` does the same in NumPy.

    `picks` has a spare row at its end, and whole groups of TOGETHER before that.
    """
    healths = picks[-1]
    for first in range(0, count, TOGETHER):
        _healths(picks[first:], network.rows, network.hidden, network.biases, network.outputs, healths)
        for row in range(first, min(first + TOGETHER, count)):
            health = np.int64(network.logistic[healths[row - first]])
            values[row] = health * network.by_total[np.uint64(values[row])] // CERTAIN


@step
def empty_cells(code: Code, low: Value, high: Value) -> Value:
    """A bit for each empty cell."""
    return (_cells(low, high) == 0).bitset()


@helper
def with_tile(low: int, high: int, cell: int, exponent: int) -> tuple[int, int]:
    tile = exponent << 8 * (cell & 7)
    return low | (tile if cell < 8 else 0), high | (0 if cell < 8 else tile)
