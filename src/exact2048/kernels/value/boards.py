"""One 4x4 board in one vector: its four slides, and the weights that it picks.

Between these steps a board is two words, `low` and `high`, with an exponent in each byte.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from exact2048.kernels.jit import helper
from exact2048.kernels.value import network as net
from exact2048.kernels.value.network import CERTAIN, FEATURES, NEAR_FEATURES, REACH
from exact2048.kernels.vector.boards import EMPTY, slide_line
from exact2048.kernels.vector.lanes import Code, Memory, Value, where


def _step(writer: Callable[..., Value | None]) -> Callable[..., int]:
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


@_step
def slides(code: Code, low: Value, high: Value, out: Memory) -> None:
    """Write the board after each of the four swipes to `out`, as eight words."""
    cells = _cells(low, high) - 1
    slid, _ = slide_line([cells.shuffle(net.LINES[..., place].ravel().tolist()) for place in range(4)], EMPTY)
    inner, outer = slid[0].shuffle(range(32), slid[1]), slid[2].shuffle(range(32), slid[3])
    out.viewed(8)[0] = inner.shuffle(net.ORIGINS.tolist(), outer) + 1


def _partner(value: Value, distance: int) -> Value:
    return value.shuffle([lane ^ distance for lane in range(16)])


def _total(value: Value) -> Value:
    """The sum of the lanes, in every lane."""
    for distance in (8, 4, 2, 1):
        value += _partner(value, distance)
    return value


def _turned(code: Code, cells: Value, largest: Value) -> Value:
    weight = (cells.like(1) << cells).call("umin", net.HEAVY) + cells + largest.to(32) * (2 * net.HEAVY)
    # Both moments are summed at once, one in each half of a lane. The offset keeps them positive.
    levers = [(down << 16) + across for down in net.LEVERS for across in net.LEVERS]
    moments = _total(weight * code.vector(32, levers)) + 0x40004000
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


@_step
def pick(code: Code, low: Value, high: Value, tables: Memory, picks: Memory, row: Value) -> None:
    """Write the places of a board's weights to a row of `picks`. `players.search.arrays` does the same in NumPy."""
    cells = _cells(low, high).call("umin", net.MOST_EXPONENT).to(32)
    tiles = (cells.like(1) << cells) & ~1
    seen, twice = tiles, tiles.like(0)
    for distance in (8, 4, 2, 1):
        other = _partner(seen, distance)
        seen, twice = seen | other, twice | _partner(twice, distance) | seen & other
    total = _total(tiles)
    small = _total(where(cells < net.LARGE, tiles, 0))
    crowd = (cells >= net.LARGE).population()

    cells = _turned(code, cells, tiles + tiles > seen)
    tiles = cells.like(1) << cells
    twice &= -(1 << net.LARGE)
    active = (twice & (~twice + 1)).call("umax", 1 << net.LARGE)
    above = seen & ~(active + active - 1)
    large = where(
        tiles == active, cells.like(net.ACTIVE), where(tiles == above & (~above + 1), cells.like(net.NEXT), net.WALL)
    )
    picks[row * FEATURES] = tables.load(crowd * len(net.NEAR), len(net.NEAR)) + _numbers(
        where(cells < net.LARGE, cells, large), net.NEAR, net.SYMBOLS
    )

    counted = (seen | seen << 1 | 3 << net.ORDERED) & -(1 << net.ORDERED)
    ranks = (counted & (tiles + tiles - 1)).call("ctpop").call("umin", net.RANKS - 1)
    far, lane = _numbers(ranks, np.vstack([net.FAR[:3], net.FAR]), net.RANKS), code.lane_numbers(32)
    by_total = where(lane == 0, (small >> 1) + crowd * 1024, total >> 5 & 2047)
    picks[row * FEATURES + len(net.NEAR)] = where(lane < 3, by_total, far) + lane * net.SMALL_TABLE + net.SMALL_START


@_step
def prefetch(code: Code, memory: Memory, place: Value) -> None:
    pointer, word = code.builder.bitcast(memory.at(place).pointer, cgutils.voidptr_t), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
    function = cgutils.get_or_insert_function(code.builder.module, kind, "llvm.prefetch.p0")
    code.builder.call(function, [pointer, word(0), word(3), word(1)])


@helper
def factors(picks: Any, row: int, weights: Any, logistic: Any) -> tuple[int, int]:
    """The near and the far chance of the board whose weights a row of `picks` names."""
    near = far = REACH
    for feature in range(NEAR_FEATURES):
        near += weights[picks[np.uint64(row), feature]]
    for feature in range(NEAR_FEATURES, FEATURES):
        far += weights[picks[np.uint64(row), feature]]
    return logistic[np.uint64(min(max(near, 0), 2 * REACH - 1))], logistic[np.uint64(min(max(far, 0), 2 * REACH - 1))]


@helper
def value(picks: Any, row: int, weights: Any, logistic: Any) -> int:
    near, far = factors(picks, row, weights, logistic)
    return near * far // CERTAIN


@_step
def empty_cells(code: Code, low: Value, high: Value) -> Value:
    """A bit for each empty cell."""
    return (_cells(low, high) == 0).bitset()


@helper
def with_tile(low: int, high: int, cell: int, exponent: int) -> tuple[int, int]:
    tile = exponent << 8 * (cell & 7)
    return low | (tile if cell < 8 else 0), high | (0 if cell < 8 else tile)
