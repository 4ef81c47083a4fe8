"""The learned value and its search in NumPy, for where nothing is compiled. A test holds them equal to `kernels.value`.

Boards are rows of 16 exponents. Every line of play is followed to the same depth.
"""

import math
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.search.evaluation import MAX_DEPTH
from exact2048.kernels.value import network as net
from exact2048.players.answers import Answer
from exact2048.players.search.plain import PlainSearcher
from exact2048.players.search.searcher import cells_of, learned_answer, load_network
from exact2048.rules import Board

Array = NDArray[Any]

_MIX = np.uint64(0x5851F42D4C957F2D)
_GROWTH = 6
"""About how many times as many boards each further move of depth takes."""
_MOST_NODES = 500_000
_TABLE_STARTS = [*range(0, net.FAR_START, net.NEAR_TABLE), *range(net.FAR_START, net.ROWS, net.FAR_TABLE)]


class ArraySearcher(PlainSearcher):
    def answer(self, board: Board) -> Answer:
        most, deadline = self._effort.nodes or _MOST_NODES, time.monotonic() + (self._effort.seconds or math.inf) / 2
        for depth in range(1, (self._effort.depth or MAX_DEPTH) + 1):
            values, self.nodes = search_each(cells_of(board)[None], depth)
            if not 0 < self.nodes * _GROWTH <= min(most, _MOST_NODES) or time.monotonic() > deadline:
                break
        return learned_answer(values[0], depth, self.nodes)


def search_each(boards: Array, depth: int) -> tuple[Array, int]:
    """Each move's value on each board, or -1 where it is blocked; and the number of boards that this valued."""
    return _move_values(boards, np.full(len(boards), depth - 1), load_network())


def slides(boards: Array) -> Array:
    """The board after each of the four swipes."""
    line = list(boards.T[net.LINES.transpose(2, 0, 1)])  # by place in the line, direction, line and board

    def close(gaps: Array, place: int) -> None:
        for moved, after in enumerate([*line[place + 1 :], 0], place):
            line[moved] = line[moved] + gaps * (after - line[moved])

    for place in (2, 1, 0):
        close(line[place] == 0, place)
    for place in (0, 1, 2):
        pair = (line[place] == line[place + 1]) & (line[place] != 0)
        line[place] = line[place] + pair
        close(pair, place + 1)
    return np.reshape(line, (64, len(boards)))[net.ORIGINS].T.copy().reshape(-1, 4, 16)


def values_of(afterstates: Array, network: net.Network) -> Array:
    """`kernels.value.boards.pick` and `value`, with a row for each cell."""
    cells = _turned(afterstates.T.clip(max=net.MOST_EXPONENT).astype(np.int32, "C"))
    tiles, large = 1 << cells & ~1, cells >= net.LARGE
    so_far = np.bitwise_or.accumulate(tiles)
    seen, twice = so_far[-1], np.bitwise_or.reduce(so_far[:-1] & tiles[1:]) & -(1 << net.LARGE)
    active = np.maximum(twice & -twice, 1 << net.LARGE)
    above = seen & -2 * active
    symbols = np.where(large, net.WALL - 2 * (tiles == active) - (tiles == above & -above), cells).astype(np.int32)
    counted = (seen | seen << 1 | 3 << net.ORDERED) & -(1 << net.ORDERED)
    ranks = np.bitwise_count(counted & (2 << cells) - 1).clip(max=net.RANKS - 1).astype(np.int32)
    half, small = tiles.sum(axis=0) >> 1 & net.TOTALS - 1, ((tiles * ~large).sum(axis=0) >> 1).clip(max=255)
    crowd = large.sum(axis=0).clip(max=15) * 256
    near = _numbers(symbols, net.NEAR, net.SYMBOLS)
    far = [half >> 6, small + crowd, (half & 255) + crowd, *_numbers(ranks, net.FAR, net.RANKS)]
    inputs = np.zeros((len(afterstates), net.WIDTH), np.int16)
    for start, numbers in zip(_TABLE_STARTS, [*near, *far], strict=True):
        inputs += network.rows.take(start + numbers, axis=0)
    # A float64 holds these sums exactly, and multiplies faster than an integer.
    sums = inputs.clip(min=0) @ network.hidden.swapaxes(1, 2).reshape(net.WIDTH, -1).astype(float)
    units = (sums.astype(np.int64) + network.biases).astype(np.int32).clip(min=0) >> net.UNIT_BITS
    health = network.logistic.take((units @ network.outputs >> net.UNIT_BITS) + net.REACH, mode="clip")
    values: Array = health.astype(np.int64) * network.by_total[half] // net.CERTAIN
    return values


def _turned(cells: Array) -> Array:
    weights = np.minimum(1 << cells, net.HEAVY) + cells + 2 * net.HEAVY * (cells == cells.max(axis=0))
    grid, levers = weights.reshape(4, 4, -1), np.array(net.LEVERS)
    left, top, square = levers @ grid.sum(axis=0), levers @ grid.sum(axis=1), cells.reshape(4, 4, -1)
    square = np.where(left < 0, square[:, ::-1], square)
    square = np.where(top < 0, square[::-1], square)
    return np.where(abs(left) > abs(top), square.swapaxes(0, 1), square).reshape(16, -1)


def _numbers(symbols: Array, patterns: Array, radix: int) -> Array:
    numbers: Array = symbols[patterns[:, 0]]
    for column in patterns.T[1:]:
        numbers = numbers * radix + symbols[column]
    return numbers


def _move_values(boards: Array, left: Array, network: net.Network) -> tuple[Array, int]:
    """`left` is the number of moves to look beyond each board's own."""
    after = slides(boards)
    rows, moves = np.nonzero((after.view(np.uint64) != boards.view(np.uint64)[:, None]).any(axis=2))
    after, left = after[rows, moves], left[rows].clip(min=0)
    keys = left.astype(np.uint64)
    for word in after.view(np.uint64).T:
        keys = (keys * _MIX + word) * _MIX
        keys ^= keys >> 32
    _, firsts, copies = np.unique(keys, return_index=True, return_inverse=True)
    after, left = after[firsts], left[firsts]
    values, nodes = np.zeros(len(after), np.int64), len(after)
    values[left == 0] = values_of(after[left == 0], network)
    if left.any():
        values[left > 0], more = _means(after[left > 0], left[left > 0], network)
        nodes += more
    found = np.full((len(boards), 4), -1, np.int64)
    found[rows, moves] = values[copies]
    return found, nodes


def _means(afterstates: Array, left: Array, network: net.Network) -> tuple[Array, int]:
    parents, cells = np.nonzero(afterstates == 0)
    spawned, exponents = afterstates[parents].repeat(2, axis=0), np.tile([1, 2], len(parents))
    spawned[np.arange(len(spawned)), cells.repeat(2)] = exponents
    values, nodes = _move_values(spawned, left[parents].repeat(2) - exponents, network)
    best, counts = values.max(axis=1).clip(min=0), np.bincount(parents)
    means = np.add.reduceat(9 * best[::2] + best[1::2], counts.cumsum() - counts) // (10 * counts)
    return means + (net.CERTAIN - means) // net.HORIZON, nodes
