"""Learn 4x4 2048 from nothing, with your own compiled code on exact2048's rule.

    python examples/learn.py
    exact2048 simulate --policy examples/learn.py:policy --against corner

The first command trains, and saves weights.npz in the current folder. The second reads it from there. To use another
file, name it in the environment variable WEIGHTS.

The method is that of Szubert and Jaskowski, "Temporal Difference Learning of N-Tuple Networks for the Game 2048"
(2014). An afterstate is a board after the slide and before the spawn. Its value, the points still to come, is a sum of
weights, each looked up by the tiles in a group of cells. Every move pulls the value of one afterstate towards what the
next move gains and leads to.
"""

import argparse
import os
from functools import cache
from pathlib import Path

import numpy as np
from numba import njit

from exact2048.compiled import BLOCKED, slide, spawn, symmetries

WEIGHTS = Path(os.environ.get("WEIGHTS", "weights.npz"))
TILE_KINDS = 16

# Two rows and three squares, by cell number. Each is looked up in all eight images of the board, in one shared table.
SHAPES = np.array([[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 4, 5], [1, 2, 5, 6], [5, 6, 9, 10]])
GROUPS = symmetries(np.arange(16).reshape(4, 4)).reshape(8, 16)[:, SHAPES].reshape(-1, 4)
STEP_SIZE = 0.1 / len(GROUPS)


@njit
def entry(board, group):
    """Where a group's weight is: its table and its four exponents, read as one number."""
    place = group % len(SHAPES)
    for i in range(4):
        place = place * TILE_KINDS + min(board.flat[GROUPS[group, i]], TILE_KINDS - 1)
    return place


@njit
def value(weights, board):
    total = 0.0
    for group in range(len(GROUPS)):
        total += weights[entry(board, group)]
    return total


@njit
def best_move(weights, board, scratch):
    """The direction with the most points now and to come, and those points. A lost board gives -1 and 0."""
    best, most = -1, 0.0
    for direction in range(4):
        gain = slide(board, direction, scratch)
        if gain != BLOCKED:
            points = gain + value(weights, scratch)
            if best < 0 or points > most:
                best, most = direction, points
    return best, most


@njit
def learn_from_game(weights, seed, index):
    """Play `Game(seed=seed, index=index)`, learning at every move. Returns the score."""
    board, scratch = np.zeros((4, 4), np.uint8), np.zeros((4, 4), np.uint8)
    spawn(board, seed, index, 0)
    spawn(board, seed, index, 1)
    score, spawns = 0, 2
    direction, _ = best_move(weights, board, scratch)
    while direction >= 0:
        score += slide(board, direction, board)
        afterstate = board.copy()
        spawn(board, seed, index, spawns)
        spawns += 1
        direction, points = best_move(weights, board, scratch)
        change = STEP_SIZE * (points - value(weights, afterstate))
        for group in range(len(GROUPS)):
            weights[entry(afterstate, group)] += change
    return score


@njit
def best_moves(weights, boards):
    directions, scratch = np.zeros(len(boards), np.int64), np.zeros((4, 4), np.uint8)
    for game in range(len(boards)):
        directions[game] = best_move(weights, boards[game], scratch)[0]
    return directions


@cache
def saved_weights():
    if not WEIGHTS.exists():
        raise FileNotFoundError(f"there is no {WEIGHTS} here: run learn.py first")
    with np.load(WEIGHTS) as saved:
        return saved["weights"]


def policy(boards, legal):
    """The trained agent, for `simulate`."""
    return best_moves(saved_weights(), boards)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=20_000, help="how many to learn from")
    parser.add_argument("--steps", type=int, help="in place of --games: a step is 256 moves, or a quarter of a game")
    parser.add_argument("--seed", type=int, default=1, help="evaluate on another one")
    options = parser.parse_args()
    games = options.games if options.steps is None else -(-options.steps // 4)

    weights = np.zeros(len(SHAPES) * TILE_KINDS**4, np.float32)
    for indexes in np.array_split(np.arange(games), min(10, games)):
        mean = np.mean([learn_from_game(weights, np.uint64(options.seed), index) for index in indexes])
        print(f"games {indexes[0] + 1:>7,} to {indexes[-1] + 1:>7,}: mean score {mean:>7,.0f}", flush=True)
    np.savez_compressed(WEIGHTS, weights=weights)
    print(f"Saved {WEIGHTS}.")


if __name__ == "__main__":
    main()
