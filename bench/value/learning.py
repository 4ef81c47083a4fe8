"""The compiled loop that trains the 4x4 value: temporal differences, with the mean over every spawn as the target."""

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from exact2048.kernels.jit import helper
from exact2048.kernels.value.boards import empty_cells, factors, pick, prefetch, slides, value, with_tile
from exact2048.kernels.value.network import CERTAIN, FEATURES, HORIZON, NEAR_FEATURES, UNIT

STAGE, STAGES = 256, 288
NEARS = NEAR_FEATURES - 2
"""A game is cut into stages by the total of its tiles. Each stage keeps a pool of boards that entered it."""
OFFSET = 40
LONGEST = 2 * STAGE
FLOOR = 0.1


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
def spawned(low, high, random):
    empty = empty_cells(low, high)
    for _ in range(draw(random, count_bits(empty))):
        empty &= empty - 1
    return with_tile(low, high, trailing_zeros(empty), 1 + (draw(random, 10) == 0))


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


@helper
def total_of(low, high):
    total = 0
    for shift in range(0, 64, 8):
        total += (1 << (low >> shift & 255) & ~1) + (1 << (high >> shift & 255) & ~1)
    return total


@helper
def look_ahead(low, high, tables, weights, logistic, random, slid, boards, picks, ends, sampled):
    """An afterstate's value one move on; a spawn's number; and the row and value of its best reply, or -1 and 0."""
    empty, rows, spawns = empty_cells(low, high), 0, 0
    chosen = 2 * draw(random, count_bits(empty)) + (draw(random, 10) == 0)
    while empty:
        cell, empty = trailing_zeros(empty), empty & empty - 1
        for tile in range(1, 3):
            if not sampled or spawns == chosen:
                a, b = with_tile(low, high, cell, tile)
                slides(a, b, slid)
                for way in range(4):
                    boards[rows, 0], boards[rows, 1] = slid[2 * way], slid[2 * way + 1]
                    rows += (slid[2 * way] != a) | (slid[2 * way + 1] != b)
            ends[spawns], spawns = rows, spawns + 1
    for row in range(rows):
        pick(boards[row, 0], boards[row, 1], tables, picks, row)
        for feature in range(NEARS):
            prefetch(weights, picks[row, feature])
    for row in range(rows):
        boards[row, 2] = value(picks, row, weights, logistic) << 8 | row
    mean, row, reply = 0, 0, -1
    for spawn in range(spawns):
        best = -1
        while row < ends[spawn]:
            best, row = max(best, boards[row, 2]), row + 1
        mean += max(best >> 8, 0) * (1 if spawn & 1 else 9)
        reply = best if spawn == chosen else reply
    if sampled:
        mean = max(reply >> 8, 0) * 5 * spawns
    return (
        mean / (5 * spawns * CERTAIN),
        chosen,
        reply & 255 if reply >= 0 else -1,
        max(reply >> 8, 0) / CERTAIN,
    )


@helper
def learn(path, means, replies, steps, weights, exact, logistic, rate, trace, far_rate, caution):
    """Move the weights towards an episode's targets, last move first, by steps that shrink with use (AdaGrad)."""
    target = 0.0
    for step in range(steps - 1, -1, -1):
        for feature in range(NEARS):
            prefetch(exact, 2 * np.int64(path[max(step - 3, 0), feature]))
        surprise = target - replies[step] if step < steps - 1 and replies[step] >= 0 else 0.0
        target = min(max(1 / HORIZON + (1 - 1 / HORIZON) * (means[step] + surprise), 0.0), 1.0)
        near, far = factors(path, step, weights, logistic)
        near, far = near / CERTAIN, far / CERTAIN
        error = (
            (target - near * far) / (1 - near * far) * (0.25 + FLOOR) / (near * (1 - near) + far * (1 - far) + FLOOR)
        )
        slopes = np.float32(error * (1 - near)), np.float32(error * (1 - far))
        for feature in range(FEATURES):
            place, slope = path[step, feature], slopes[0] if feature < NEAR_FEATURES else slopes[1]
            squares = exact[place, 1] + slope * slope
            weight = exact[place, 0] + (rate if feature < NEARS else far_rate) * slope / np.sqrt(squares + caution)
            weight = min(max(weight, np.float32(-30 * UNIT)), np.float32(30 * UNIT))
            exact[place, 0], exact[place, 1], weights[place] = weight, squares, np.int32(np.rint(weight))
        near, far = factors(path, step, weights, logistic)
        target = trace * target + (1 - trace) * (near / CERTAIN) * (far / CERTAIN)


@njit(cache=True, error_model="numpy")
def practise(
    moves,
    tables,
    weights,
    exact,
    logistic,
    entries,
    stages,
    repeats,
    counts,
    random,
    rate,
    trace,
    far_rate,
    caution,
    lives,
    sampled,
    exploring,
):
    """Play and learn for about this many moves. `counts` gains each stage's losses and attempts."""
    slid, boards, ends = np.zeros(8, np.int64), np.zeros((129, 3), np.int64), np.zeros(32, np.int64)
    picks, path = np.zeros((128, FEATURES), np.uint32), np.zeros((LONGEST, FEATURES), np.uint32)
    means, replies = np.zeros(LONGEST), np.zeros(LONGEST)
    while moves > 0:
        game = draw(random, len(stages))
        stage = stages[game]
        low, high = (entries[game, stage, 0], entries[game, stage, 1]) if stage else spawned(0, 0, random)
        # Some episodes begin with random swipes, so that untidy boards are valued too. They are short, and not kept.
        untidy = draw(random, 6 if stage >= 16 else 2) == 0
        if untidy:
            low, high = shaken(low, high, 1 + draw(random, 2 << draw(random, 8 if stage < 16 else 5)), random, slid)
        # Others, in the hardest stages, try moves that look worse: one that is valued too low would stay so.
        wandering = exploring and repeats[stage] >= 500 and draw(random, 2) == 0
        total, steps, row = total_of(low, high), 0, 0
        while row >= 0 and (steps < 40 if untidy else total < (stage + 1) * STAGE + OFFSET):
            pick(low, high, tables, path, steps)
            means[steps], spawn, row, replies[steps] = look_ahead(
                low, high, tables, weights, logistic, random, slid, boards, picks, ends, sampled
            )
            if wandering and row >= 0 and draw(random, 6) == 0:
                first = ends[spawn - 1] if spawn else 0
                other = first + draw(random, ends[spawn] - first)
                if other != row and 2 * boards[other, 2] > boards[row, 2]:
                    row, replies[steps] = other, -1  # what follows says nothing of the best reply
            low, high, steps, total = boards[row, 0], boards[row, 1], steps + 1, total + 2 + 2 * (spawn & 1)
        learn(
            path,
            means,
            replies,
            steps,
            weights,
            exact,
            logistic,
            np.float32(rate * UNIT),
            trace,
            np.float32(far_rate * UNIT),
            np.float32(caution),
        )
        moves -= steps
        if untidy or wandering:
            continue
        counts[stage, 0] += row < 0
        counts[stage, 1] += 1
        if row < 0:
            stages[game] = (
                0
                if draw(random, lives) == 0
                else max(stage - (draw(random, 4 + exploring * repeats[stage] // 50) == 0), 0)
            )
        elif draw(random, repeats[stage]) < 100:
            stages[game] = (stage + 1) % STAGES
            entries[game, stages[game]] = low, high


@njit(cache=True, error_model="numpy")
def greedy_games(games, tables, weights, logistic):
    """The final totals of whole games with no search, which show how training is going."""
    slid, boards, ends = np.zeros(8, np.int64), np.zeros((129, 3), np.int64), np.zeros(32, np.int64)
    picks, totals, random = np.zeros((128, FEATURES), np.uint32), np.zeros(games), np.ones(1, np.int64)
    for game in range(games):
        (low, high), row = spawned(0, 0, random), 0
        while row >= 0:
            _, spawn, row, _ = look_ahead(low, high, tables, weights, logistic, random, slid, boards, picks, ends, True)
            low, high, totals[game] = boards[row, 0], boards[row, 1], totals[game] + 2 + 2 * (spawn & 1)
    return totals
