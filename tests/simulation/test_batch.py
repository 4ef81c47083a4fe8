import copy
import pickle

import numpy as np
import pytest

from exact2048 import Batch, Board, Game, InputError, afterstates, spawn_outcomes
from tests.simulation.oracle import check_steps


@pytest.mark.parametrize("count", [0, 1, 64, 65])
def test_a_batch_can_have_any_size(count):
    check_steps((2, 3), count=count, steps=5)


def test_restarted_games_take_the_next_indexes():
    batch = Batch(4, seed=3)
    batch.step([0, 1, 2, 3])
    untouched = batch.boards[[0, 2]]
    batch.restart(np.array([False, True, False, True]))
    assert batch.indexes.tolist() == [0, 4, 2, 5]
    assert (batch.boards[[0, 2]] == untouched).all()
    assert Board.from_exponents(batch.boards[3]) == Game(seed=3, index=5).board
    assert (batch.scores[3], batch.moves[3]) == (0, 0)


def test_a_restart_goes_back_to_the_position_or_to_boards_that_are_given():
    first, others = np.array([[1, 0, 0], [0, 0, 3]], np.uint8), np.arange(1, 19, dtype=np.uint8).reshape(3, 2, 3)
    batch, mask = Batch(3, seed=3, boards=first), np.array([True, False, True])
    for given, expected in [(others, others[mask]), (others[:2], others[:2]), (others[1], others[[1, 1]])]:
        batch.restart(mask, given)
        assert np.array_equal(batch.boards[mask], expected) and np.array_equal(batch.boards[1], first)
        assert batch.over.tolist() == [True, False, True]
    with pytest.raises(InputError, match="one for each of the 1 games"):
        batch.restart(~mask, others[:2])
    batch.restart()
    game = Game(seed=3, index=11, board=Board.from_exponents(first))
    game.move("up")
    assert Board.from_exponents(batch.step(["left", "down", "up"]).boards[2]) == game.board


@pytest.mark.parametrize("dtype", [None, np.uint8])
def test_tile_values_given_as_exponents_get_a_warning(dtype):
    tiles = np.array([[2, 4, 0, 0], [8, 16, 0, 0], [0] * 4, [0] * 4], dtype)
    with pytest.warns(UserWarning, match="the 16 is read as a 65536 tile"):
        assert Batch(1, boards=tiles).boards.max() == 16


@pytest.mark.filterwarnings("error")
def test_exponents_get_no_warning():
    Batch(1, boards=Batch(1, seed=60).boards)  # two 4s
    Batch(1, boards=[[1, 2], [4, 8]])
    afterstates(np.array([[0, 2], [4, 8]], np.uint8))


def test_arrays_that_were_handed_out_do_not_change():
    batch = Batch(64, seed=1)
    step = batch.step(np.zeros(64, int))
    before = copy.deepcopy(step)
    batch.step(np.ones(64, int))
    assert all((a == b).all() for a, b in zip(step, before, strict=True))


def test_a_pickled_batch_plays_on_alike():
    batch = Batch(70, seed=1)
    twin = pickle.loads(pickle.dumps(batch))
    assert (twin.step([3] * 70).boards == batch.step([3] * 70).boards).all()


def test_afterstates_keep_the_leading_axes_and_take_any_layout():
    boards = np.asfortranarray(np.broadcast_to([[1, 1, 16], [0, 0, 16]], (5, 2, 2, 3)))
    found = afterstates(boards)
    assert found.boards.shape == (5, 2, 4, 2, 3)
    assert found.gains[4, 1].tolist() == [131072, 4, 131072, 4]
    assert afterstates(boards[0, 0]).boards[3].tolist() == [[2, 16, 0], [16, 0, 0]]
    assert afterstates(boards[:0]).legal.shape == (0, 2, 4)


def test_spawn_outcomes_are_every_cell_with_a_two_and_a_four():
    found = spawn_outcomes([[[1, 2], [3, 4]], [[5, 0], [0, 6]]])
    assert found.parents.tolist() == [1, 1, 1, 1]
    assert found.boards.reshape(4, 4).tolist() == [[5, 0, 1, 6], [5, 0, 2, 6], [5, 1, 0, 6], [5, 2, 0, 6]]
    assert found.probabilities == pytest.approx([0.45, 0.05, 0.45, 0.05])


@pytest.mark.parametrize(
    ("directions", "message"),
    [
        ([0, 1], r"the shape is \(2,\)"),
        ([[0, 1, 2]], r"the shape is \(1, 3\)"),
        (2, r"the shape is \(\)"),
        ([0, 4, 1], r"directions\[1\]: 4 is out of range"),
        ([0, 1, -1], r"directions\[2\]: -1 is out of range"),
        ([0, 1, 256], "256 is out of range"),
        ([0.0, 1.0, 2.0], "float64, not an integer type"),
        ([True, False, True], "bool, not an integer type"),
        (["up", "up", "north"], "'north' is not one"),
        (None, "not an integer type"),
    ],
)
def test_bad_directions_never_reach_a_kernel(directions, message):
    batch = Batch(3, seed=1)
    with pytest.raises(InputError, match=message):
        batch.step(directions)
    assert (batch.boards == Batch(3, seed=1).boards).all()


@pytest.mark.parametrize("function", [afterstates, spawn_outcomes, lambda boards: Batch(1, boards=boards)])
@pytest.mark.parametrize(
    ("boards", "message"),
    [
        ([1, 2], r"the shape is \(2,\)"),
        ([[1, 2], [3]], "rows differ in length"),
        (np.zeros((1, 9, 9), int), "9 is out of range"),
        ([[0, 0], [0, 2048]], r"boards\[1, 1\]: 2048 is out of range. Use exponents"),
        ([[0, -1], [0, 0]], "-1 is out of range"),
        (np.zeros((2, 2)), "float64"),
    ],
)
def test_bad_boards_never_reach_a_kernel(function, boards, message):
    with pytest.raises(InputError, match=message):
        function(boards)


@pytest.mark.parametrize("count", [64, 70])
def test_directions_may_lie_in_memory_in_any_way_and_a_bad_one_changes_nothing(count):
    plain = np.arange(count) % 4
    wanted = Batch(count, seed=1).step(plain).boards
    frozen = np.frombuffer(plain.tobytes(), plain.dtype)
    for directions in (frozen, plain.repeat(2)[::2], plain.astype(">i8"), plain.astype(np.uint64)):
        assert np.array_equal(Batch(count, seed=1).step(directions).boards, wanted)
    batch = Batch(count, seed=1)
    for bad in (-1, 4, 256, 2**32, -(2**63)):
        with pytest.raises(InputError, match=rf"directions\[{count - 1}\]"):
            batch.step(np.append(plain[:-1], bad))
    assert np.array_equal(batch.step(plain).boards, wanted)
