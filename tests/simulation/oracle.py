"""The kernels held against the rules. Run as a module, it does so on whatever code Numba is told to emit."""

import sys
from collections import Counter

import numpy as np

from exact2048 import Batch, Board, Direction, Game, afterstates, simulate
from exact2048.kernels.vector import build, machine
from exact2048.kernels.vector.stepping import one_hot
from exact2048.rules import policies

SEED = 2**63 + 12345


def rows_of(result):
    boards = map(Board.from_exponents, result.boards)
    return list(zip(boards, result.scores.tolist(), result.moves.tolist(), result.fours.tolist(), strict=True))


def row_of(game):
    return game.board, game.score, game.moves, game.fours


def check_playouts(size, policy, games=70, max_moves=None, every=1):
    first = 2**32 - games
    result = simulate(games, SEED, size=size, policy=policy, max_moves=max_moves, first_index=first, threads=1)
    expected = [policies.play(Game(size, SEED, index), policy, max_moves) for index in result.indexes[::every]]
    assert rows_of(result)[::every] == list(map(row_of, expected))


def awkward_boards(size, count):
    """From nearly empty to full, with many equal neighbours, and tiles on both sides of every integer width."""
    chance = np.random.default_rng(size)
    lowest = chance.choice([1, 1, 1, 7, 12, 14, 16, 30, 33], (count, 1, 1))
    kinds = chance.choice([1, 2, 3, 4], (count, 1, 1))
    filled = chance.random((count, *size)) < chance.choice([0.2, 0.7, 0.95, 1], (count, 1, 1))
    filled[:, 0, 0] |= ~filled.any(axis=(1, 2))
    return (filled * (lowest + chance.integers(0, kinds, (count, *size)))).astype(np.uint8)


def tiles_merged(before, after):
    """The tiles that a slide made, from the smallest up: each takes two of the size below."""
    made, lost = [], Counter(before.tiles)
    lost.subtract(after.tiles)
    for tile in sorted(set(before.tiles)):
        made += [2 * tile] * ((lost[tile] + made.count(tile)) // 2)
    return made


def played_to(game, policy, target=None, max_moves=None, opening_counts=False):
    made = game.board.tiles if opening_counts else []
    while not (game.over or game.moves == max_moves or target in made):
        before, fours, direction = game.board, game.fours, policies.choose(game, policy)
        game.move(direction)
        made = [*tiles_merged(before, before.slide(direction).board), 4 if game.fours > fours else 2]
    return game


def check_positions(size, policy, target, count=70, max_moves=40):
    starts = awkward_boards(size, count)
    result = simulate(count, SEED, boards=starts, policy=policy, target=target, max_moves=max_moves, first_index=9)
    games = [Game(size, SEED, 9 + number, board=Board.from_exponents(start)) for number, start in enumerate(starts)]
    assert rows_of(result) == [row_of(played_to(game, policy, target, max_moves)) for game in games]


def check_one_hot(size, channels):
    boards = awkward_boards(size, 128)
    expected = np.minimum(boards[:70], channels - 1)[..., None] == np.arange(channels)
    assert np.array_equal(one_hot(boards, 70, channels), expected)


def check_afterstates(size, count=200):
    boards = awkward_boards(size, count)
    found = afterstates(boards)
    for number, board in enumerate(map(Board.from_exponents, boards)):
        for direction in Direction:
            slide, place = board.slide(direction), (number, direction)
            assert Board.from_exponents(found.boards[place]) == slide.board
            assert (found.gains[place], found.legal[place]) == (slide.gain, slide.moved)


def check_steps(size, count=67, steps=20, from_positions=False):
    starts = awkward_boards(size, count) if from_positions else None
    batch = Batch(count, size, SEED, first_index=5, boards=starts)
    boards = [None] * count if starts is None else map(Board.from_exponents, starts)
    games = [Game(size, SEED, 5 + number, board=board) for number, board in enumerate(boards)]
    for directions in np.random.default_rng(0).integers(4, size=(steps, count)):
        step = batch.step(directions)
        turns = [game.move(direction) for game, direction in zip(games, directions, strict=True)]
        assert list(map(Board.from_exponents, step.boards)) == [game.board for game in games]
        assert step.gains.tolist() == [turn.gain for turn in turns]
        assert step.moved.tolist() == [turn.moved for turn in turns]
        assert step.over.tolist() == [game.over for game in games]
        assert [mask.nonzero()[0].tolist() for mask in step.legal] == [game.board.legal_moves() for game in games]
    assert rows_of(batch) == list(map(row_of, games))


if __name__ == "__main__":
    if len(sys.argv) > 1:  # LLVM splits vectors that are wider than the CPU's
        build.lane_count = lambda: int(sys.argv[1])
    check_playouts((4, 4), "random", games=150, every=7)
    check_positions((2, 3), "greedy", target=32)
    check_one_hot((2, 3), 12)
    check_steps((2, 3))
    check_steps((2, 3), from_positions=True)
    print(machine.lane_count(), build.lane_count())
