"""Self-play for the 4x4 value: boards, each with a better estimate of its value than the network's own."""

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from exact2048.kernels.jit import helper
from exact2048.kernels.value.boards import empty_cells, pick, rate, slides, with_tile
from exact2048.kernels.value.network import CERTAIN, FEATURES, HORIZON

STAGE, STAGES = 256, 288
"""A game is cut into stages by the total of its tiles. It keeps the board with which it entered each."""
OFFSET, UNTIDY_MOVES = 40, 40
LONGEST = 2 * STAGE
TRACE = 0.5
LIVES = 100
"""A game begins anew after about this many losses."""
ORDERS = np.array(
    [
        (0, 1, 2, 3, 7, 6, 5, 4, 8, 9, 10, 11, 15, 14, 13, 12),
        (0, 1, 2, 3, 7, 6, 5, 4, 11, 10, 9, 8, 12, 13, 14, 15),
        (0, 1, 2, 3, 4, 5, 6, 7, 11, 10, 9, 8, 12, 13, 14, 15),
        (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
        (0, 1, 4, 2, 5, 6, 8, 9, 10, 7, 3, 12, 13, 11, 14, 15),
        (0, 1, 2, 4, 5, 6, 8, 9, 10, 3, 7, 11, 12, 13, 14, 15),
        (0, 1, 2, 6, 5, 4, 8, 9, 10, 11, 7, 3, 12, 13, 14, 15),
    ]
)
"""Orders in which people keep their tiles, largest first. The network would seldom meet them by itself."""


@helper
def draw(random, below):
    """A number below `below`, from a linear congruential generator."""
    random[0] = np.uint64(random[0]) * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return (random[0] >> 33 & 0x7FFFFFFF) * below >> 31


@helper
def count_bits(bits):
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


@helper
def with_spawn(low, high, ticket):
    """Each empty cell has nine tickets for a 2. After all of those, each has one for a 4."""
    empty = empty_cells(low, high)
    twos = 9 * count_bits(empty)
    for _ in range(ticket // 9 if ticket < twos else ticket - twos):
        empty &= empty - 1
    return with_tile(low, high, trailing_zeros(empty), 1 + (ticket >= twos))


@helper
def spawned(low, high, random):
    return with_spawn(low, high, draw(random, 10 * count_bits(empty_cells(low, high))))


@helper
def shaken(low, high, moves, random, slid):
    """The afterstate that some random swipes lead to, or the last one before they lose."""
    for _ in range(moves):
        a, b = spawned(low, high, random)
        slides(a, b, slid)
        way = draw(random, 4)
        if slid[2 * way] != a or slid[2 * way + 1] != b:
            low, high = slid[2 * way], slid[2 * way + 1]
    return low, high


@njit
def rearranged(low, high, random):
    """The same tiles in one of ORDERS, but for a few swaps, most of them among the small ones."""
    tiles = np.sort(np.array([low, high]).view(np.uint8))[::-1]
    count, order, low, high = np.count_nonzero(tiles), ORDERS[draw(random, len(ORDERS))], 0, 0
    for _ in range(draw(random, 8)):
        place = max(draw(random, min(count, 15)), draw(random, min(count, 15)), draw(random, min(count, 15)))
        tiles[place], tiles[place + 1] = tiles[place + 1], tiles[place]
    for place in range(16):
        low, high = with_tile(low, high, order[place], np.int64(tiles[place]))
    return low, high


@helper
def total_of(low, high):
    total = 0
    for shift in range(0, 64, 8):
        total += (1 << (low >> shift & 255) & ~1) + (1 << (high >> shift & 255) & ~1)
    return total


@njit
def new_space():
    return (
        np.zeros(8, np.int64),
        np.zeros((129, 3), np.int64),
        np.zeros((129, FEATURES), np.uint32),
        np.zeros((33, 2), np.int64),
    )


@helper
def look_ahead(low, high, spawns, network, random, space):
    """An afterstate's value one move on, over an even sample of `spawns` spawns.

    Then, for one of those spawns, the best reply's value and its board. The value is -1 if there is none.
    """
    slid, boards, picks, tried = space
    tickets, rows, kinds, last, followed = 10 * count_bits(empty_cells(low, high)), 0, 0, (0, 0), 0
    offset, chosen = draw(random, tickets), draw(random, spawns)
    for number in range(spawns):
        a, b = with_spawn(low, high, (number * tickets + offset) // spawns)
        if (a, b) != last:
            slides(a, b, slid)
            for way in range(4):
                boards[rows, 0], boards[rows, 1] = slid[2 * way], slid[2 * way + 1]
                rows += (slid[2 * way] != a) | (slid[2 * way + 1] != b)
            tried[kinds, 0], tried[kinds, 1], kinds, last = rows, 0, kinds + 1, (a, b)
        tried[kinds - 1, 1] += 1
        followed = kinds - 1 if number == chosen else followed
    for row in range(rows):
        boards[row, 2] = pick(boards[row, 0], boards[row, 1], picks[row])
    rate(rows, picks, boards[:, 2], network)
    mean, row, reply = 0, 0, -1
    for kind in range(kinds):
        best = -1
        while row < tried[kind, 0]:
            best, row = max(best, boards[row, 2] << 8 | row), row + 1
        mean += max(best >> 8, 0) * tried[kind, 1]
        reply = best if kind == followed else reply
    row = max(reply, 0) & 255
    return mean / (spawns * CERTAIN), (reply >> 8) / CERTAIN if reply >= 0 else -1.0, boards[row, 0], boards[row, 1]


@njit(cache=True, nogil=True, error_model="numpy")
def practise(boards, targets, network, entries, stages, repeats, counts, random, spawns, orders):
    """Play until `boards` is nearly full, and return how many it has. `counts` gains each stage's losses and attempts.

    A target is a board's value one move on, plus TRACE times what the next target added to the move that was played.
    """
    space, replies, filled = new_space(), np.zeros(len(boards)), 0
    while filled + LONGEST <= len(boards):
        game = draw(random, len(stages))
        stage = stages[game]
        low, high = (entries[game, stage, 0], entries[game, stage, 1]) if stage else spawned(0, 0, random)
        # Some episodes begin with random swipes, so that untidy boards are valued too. They are short, and not kept.
        untidy = draw(random, 6 if stage >= 16 else 2) == 0
        if untidy:
            low, high = shaken(low, high, 1 + draw(random, 2 << draw(random, 8 if stage < 16 else 5)), random, space[0])
        elif orders and filled and draw(random, 4) == 0:
            earlier, untidy = boards[draw(random, filled)], True
            low, high = rearranged(earlier[0], earlier[1], random)
        first, alive = filled, True
        while alive and (
            filled < first + UNTIDY_MOVES if untidy else total_of(low, high) < (stage + 1) * STAGE + OFFSET
        ):
            boards[filled, 0], boards[filled, 1] = low, high
            targets[filled], replies[filled], low, high = look_ahead(low, high, spawns, network, random, space)
            alive, filled = replies[filled] >= 0, filled + 1
        for row in range(filled - 1, first - 1, -1):
            later = TRACE * (targets[row + 1] - replies[row]) if row + 1 < filled else 0.0
            targets[row] = min(max(1 / HORIZON + (1 - 1 / HORIZON) * (targets[row] + later), 0.0), 1.0)
        if untidy:
            continue
        counts[stage, 0] += not alive
        counts[stage, 1] += 1
        if not alive:
            stages[game] = (
                0 if draw(random, LIVES) == 0 else max(stage - (draw(random, 4 + repeats[stage] // 50) == 0), 0)
            )
        elif draw(random, repeats[stage]) < 100:
            stages[game] = (stage + 1) % STAGES
            entries[game, stages[game]] = low, high
    return filled


@njit(cache=True, error_model="numpy")
def greedy_games(games, network):
    """The final totals of whole games with no search, which show how training is going."""
    space, totals, random = new_space(), np.zeros(games), np.ones(1, np.int64)
    for game in range(games):
        (low, high), reply = spawned(0, 0, random), 0.0
        while reply >= 0:
            totals[game] = total_of(low, high)
            _, reply, low, high = look_ahead(low, high, 1, network, random, space)
    return totals
