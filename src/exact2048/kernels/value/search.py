"""Expectimax on 4x4, over the learned value. All sums are of integers, so it is the same on every CPU.

The afterstates that play can reach form a graph, in which each board stands once however it is reached. A board's
*layer* is half the sum of the spawns that led to it, so a 4 uses up two moves of depth. The graph grows by a layer at a
time. A pass sends *reach* down the layers: the chance of the spawns, to each move that is not far behind the best.
Every board with enough reach gets its successors, and the values are then brought back up. Moves are only ever compared
at one depth, since a value drifts with the depth.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from exact2048.kernels.jit import helper, kernel
from exact2048.kernels.scalar import BLOCKED, Cells
from exact2048.kernels.search.evaluation import MAX_DEPTH
from exact2048.kernels.search.state import STATE, cut_short, make_move, mass_from, routine
from exact2048.kernels.value.boards import empty_cells, pick, rate, slides, with_tile
from exact2048.kernels.value.network import CERTAIN, FEATURES, HORIZON, Network

MOST_NODES = 2**22
"""A graph of this many boards takes 300 MB."""

_LEAST_REACH = CERTAIN >> 11
_NARROWNESS = 32
"""A move is not followed if its value is behind the best by 1 over this."""
_EVERY_MOVE_TO = 3
"""The position's own moves are all followed this deep, since the network undervalues some that shift large tiles."""
_GROWTH = 5
"""About how many times as many nodes each further move of depth takes."""

_NODE = np.dtype([("low", "i8"), ("high", "i8"), ("value", "i4"), ("reach", "i4"), ("next", "i4"), ("replies", "i4")])
"""`next` chains the reached boards of a layer. `replies` is the board's first row in `Graph.replies`, or 0."""
_NONE = 0
"""The node of a blocked move. Its value is 0."""
_MOST_SPAWNS, _BATCH = 32, 16
_HALF, _MIX_LOW, _MIX_HIGH = np.uint64(32), np.uint64(0x5851F42D4C957F2D), np.uint64(0x2545F4914F6CDD1D)


class Graph(NamedTuple):
    """The memory of one search at a time."""

    state: Any
    nodes: Any
    replies: Any
    """A row for each spawn, with the node after each move. Row 0 is for the position itself."""
    slots: Any
    """By a board's hash, the last node with that hash. What an earlier search left there fails the check on use."""
    layers: Any
    """The first reached node of each layer."""
    slid: Any
    picks: Any
    values: Any
    """The answer for each direction, or BLOCKED."""


def new_graph(nodes: int) -> Graph:
    room = min(nodes, MOST_NODES) + 8 * _MOST_SPAWNS
    return Graph(
        np.zeros(1, STATE)[0],
        np.zeros(room, _NODE),
        np.zeros((2 * room, 4), np.uint32),
        np.zeros(4 * min(room, 2**17), np.uint32),
        np.zeros(MAX_DEPTH + 2, np.int64),
        np.zeros(8, np.int64),
        np.zeros((_BATCH + 1, FEATURES), np.uint32),
        np.zeros(4, np.int64),
    )


@helper
def _add_replies(low: int, high: int, row: int, count: int, graph: Graph) -> int:
    """Fill a row of `graph.replies` for a position, making the nodes that are new. Returns the count of nodes."""
    slides(low, high, graph.slid)
    for direction in range(4):
        a, b = graph.slid[2 * direction], graph.slid[2 * direction + 1]
        mixed = np.uint64(a) * _MIX_LOW
        slot = (((mixed ^ mixed >> _HALF) + np.uint64(b)) * _MIX_HIGH >> _HALF) * np.uint64(len(graph.slots)) >> _HALF
        # Without branches, which a CPU would guess wrong half of the time. The next free node is always written.
        old, free = graph.slots[slot], graph.nodes[np.uint64(count)]
        known = (old != _NONE) & (old < count) & (graph.nodes[old].low == a) & (graph.nodes[old].high == b)
        moved = (a != low) | (b != high)
        free.low, free.high, free.reach, free.replies = a, b, 0, 0
        new = moved & ~known
        graph.slots[slot] = node = count if new else np.int64(old)
        graph.replies[np.uint64(row), direction] = node * moved
        count += new
    return count


@routine
def _rate(first: int, stop: int, graph: Graph, network: Network) -> None:
    """Give some new nodes the network's value. Picking a batch first lets a CPU read many rows of weights at once."""
    for start in range(first, stop, _BATCH):
        batch = graph.nodes[start : min(start + _BATCH, stop)]
        for row in range(len(batch)):
            batch[row].value = pick(batch[row].low, batch[row].high, graph.picks[row])
        rate(len(batch), graph.picks, batch.value, network)


@helper
def _expand(node: Any, graph: Graph) -> None:
    empty, row, count = empty_cells(node.low, node.high), graph.state.rows, graph.state.nodes
    node.replies = row
    while empty:
        for tile in range(1, 3):
            low, high = with_tile(node.low, node.high, trailing_zeros(empty), tile)
            count, row = _add_replies(low, high, row, count, graph), row + 1
        empty &= empty - 1
    graph.state.rows, graph.state.nodes = row, count


@helper
def _best(row: int, graph: Graph) -> int:
    best = 0
    for direction in range(4):
        best = max(best, graph.nodes[graph.replies[np.uint64(row), direction]].value)
    return best


@helper
def _share(row: int, reach: int, narrowness: int, layer: int, graph: Graph) -> int:
    """Give the reach to each move of a row that is within 1 / `narrowness` of the best. Returns how many there are."""
    best, reached = _best(row, graph), 0
    for direction in range(4):
        number = graph.replies[np.uint64(row), direction]
        node = graph.nodes[number]
        if (number != _NONE) & ((best - node.value) * narrowness <= CERTAIN):
            if node.reach == 0:
                node.next, graph.layers[layer] = graph.layers[layer], number
            node.reach, reached = min(node.reach + 1 + reach, CERTAIN), reached + 1
    return reached


@helper
def _spawns(node: Any) -> int:
    empty, count = empty_cells(node.low, node.high), 0
    while empty:
        empty, count = empty & empty - 1, count + 2
    return count


@routine
def _one_pass(threshold: int, depth: int, graph: Graph, network: Network) -> bool:
    """Grow the graph from the reach in its first layer, and update its values. Returns False if it was cut short."""
    state, finished = graph.state, True
    for layer in range(depth - 1):
        first, number = state.nodes, graph.layers[layer]
        while number != _NONE:
            node = graph.nodes[number]
            has_room = state.rows + _MOST_SPAWNS <= len(graph.replies)
            if node.reach >= threshold and not node.replies:
                finished &= has_room and not cut_short(state)
                if finished:
                    _expand(node, graph)
            number = node.next
        _rate(first, state.nodes, graph, network)
        number = graph.layers[layer]
        while number != _NONE:
            node = graph.nodes[number]
            if node.reach >= threshold and node.replies:
                spawns = _spawns(node)
                tenth = node.reach // (5 * spawns)
                for spawn in range(spawns):
                    later, reach = (layer + 2, tenth) if spawn & 1 else (layer + 1, 9 * tenth)
                    if later < depth - 1 and 4 * reach >= threshold:
                        _share(node.replies + spawn, reach, _NARROWNESS if threshold else 0, later, graph)
            number = node.next

    for layer in range(MAX_DEPTH - 1, -1, -1):
        number, graph.layers[layer] = graph.layers[layer], _NONE
        while number != _NONE:
            node = graph.nodes[number]
            if node.reach >= threshold and node.replies:
                spawns, tenths = _spawns(node), 0
                for spawn in range(spawns):
                    tenths += _best(node.replies + spawn, graph) * (1 if spawn & 1 else 9)
                mean = tenths // (5 * spawns)
                node.value = mean + (CERTAIN - mean) // HORIZON
            number, node.reach = node.next, 0
    return finished


@helper
def _halvings(board: Cells) -> int:
    """How many times to halve the effort. Most games are lost while large tiles leave little room."""
    ease = 6
    for tile in board:
        ease -= tile >= 6
    return min(max(ease, 0), 2)


@kernel(_nrt=False)
def search(board: Cells, depth: int, nodes: int, every_move: bool, graph: Graph, network: Network) -> int:
    """Fill `graph.values`, and return the depth of the last whole pass. With `nodes` of 0, no line is left out.

    Without `every_move`, only the best move is sought, and easy positions get fewer nodes.
    """
    state, low, high = graph.state, 0, 0
    for cell in range(16):
        low, high = with_tile(low, high, cell, np.int64(board[cell]))  # type: ignore[arg-type]
    state.rows, state.nodes = 1, _add_replies(low, high, 0, 1, graph)
    state.most_nodes = min(nodes or MOST_NODES, len(graph.nodes) - 8 * _MOST_SPAWNS)
    _rate(np.int64(1), state.nodes, graph, network)  # type: ignore[arg-type]

    enough = state.most_nodes if every_move else state.most_nodes >> _halvings(board)
    threshold, whole = _LEAST_REACH if nodes else 0, 1
    while True:
        for direction in range(4):
            number = graph.replies[0, direction]
            graph.values[direction] = BLOCKED if number == _NONE else graph.nodes[number].value
        if whole == depth or (nodes and whole > 1 and state.nodes * _GROWTH > enough):
            return whole
        narrowness = 0 if every_move or not nodes else _NARROWNESS * max(whole + 1 - _EVERY_MOVE_TO, 0)
        if _share(0, CERTAIN, narrowness, 0, graph) + every_move < 2:
            graph.layers[0] = _NONE
            return whole
        # A pass may show that the best-looking moves are worse than ones that it left out. Those must go as deep.
        while True:
            rows = state.rows
            if not _one_pass(threshold, whole + 1, graph, network):
                return whole
            if not nodes or state.rows == rows:
                break
            _share(0, CERTAIN, narrowness, 0, graph)
        whole += 1


@kernel(_nrt=False)
def search_each(boards: Cells, depth: int, graph: Graph, network: Network, values: Any) -> None:
    """Fill a row of `values` for each board, following every line to `depth`."""
    for row in range(len(boards)):
        search(boards[row], depth, np.int64(0), np.bool_(True), graph, network)  # type: ignore[arg-type]
        for direction in range(4):
            values[row, direction] = graph.values[direction]


@kernel(_nrt=False)
def play_moves(
    board: Cells, depth: int, nodes: int, graph: Graph, network: Network, draws: Any, target: int, moves: Any
) -> int:
    """As `kernels.search.root.play_moves`."""
    made = mass_from(board, target)
    for done in range(len(moves)):
        search(board, depth, nodes, np.bool_(False), graph, network)  # type: ignore[arg-type]
        if graph.state.halted or not make_move(board, 4, 4, graph.values, draws, done, moves):
            return done
        if mass_from(board, target) > made:
            return done + 1
    return len(moves)
