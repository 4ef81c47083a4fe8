"""The rule as users' own Numba code calls it."""

import numpy as np
import pytest
from numba import njit

from exact2048 import Board, Direction, Game, simulate
from exact2048.compiled import BLOCKED, legal_moves, slide, spawn, symmetries
from tests.simulation.oracle import SEED, awkward_boards, played_to


@njit
def corner(board):
    legal = legal_moves(board)
    for direction in (2, 3, 1, 0):
        if legal[direction]:
            return direction
    return -1


@njit
def play(board, seed, index):
    for number in range(2):
        spawn(board, seed, index, number)
    score, moves = 0, 0
    while corner(board) >= 0:
        score, moves = score + slide(board, corner(board), board), moves + 1
        spawn(board, seed, index, moves + 1)
    return score


@pytest.mark.parametrize("size", [(4, 4), (2, 3)])
def test_compiled_code_plays_the_seeds_game(size):
    board, game = np.zeros(size, np.uint8), played_to(Game(size, SEED, 2**32 - 1), "corner")
    assert play(board, np.uint64(SEED), 2**32 - 1) == game.score
    assert Board.from_exponents(board) == game.board
    assert spawn(board, 1, 0, 0) == -1


def test_a_compiled_function_is_a_policy():
    games = [played_to(Game((2, 3), 3, index), "corner") for index in range(9)]
    assert simulate(9, 3, size=(2, 3), policy=corner).scores.tolist() == [game.score for game in games]


def test_slides_equal_the_rules_in_any_layout():
    for exponents in awkward_boards((3, 4), 30).transpose(0, 2, 1):
        board, out = Board.from_exponents(exponents), np.empty((4, 3), np.uint8)
        for direction in Direction:
            expected = board.slide(direction)
            assert slide(exponents, int(direction), out) == (expected.gain if expected.moved else BLOCKED)
            assert Board.from_exponents(out) == expected.board


def test_the_symmetries_come_in_the_stated_order():
    for grid in (np.arange(9).reshape(3, 3), np.arange(6).reshape(2, 3)):
        turns = [grid, grid.T] if grid.shape == (3, 3) else [grid]
        expected = [image for turn in turns for image in (turn, np.fliplr(turn), np.flipud(turn), np.flip(turn))]
        assert np.array_equal(symmetries(grid), expected)


def test_arguments_that_would_corrupt_memory_or_the_seed_are_refused():
    board = np.ones((4, 4), np.uint8)
    for call in (lambda: slide(board, 0, board[:2]), lambda: slide(board, 4, board), lambda: spawn(board, 1, -1, 0)):
        with pytest.raises(ValueError, match="must"):
            call()
