import random
from itertools import product

import pytest

from exact2048 import Direction
from exact2048.conformance.trial import positions


def lines_of(board, direction):
    lines = board.rows if direction in (Direction.LEFT, Direction.RIGHT) else zip(*board.rows, strict=True)
    return [line if direction in (Direction.LEFT, Direction.UP) else line[::-1] for line in lines]


@pytest.fixture(scope="module")
def ordinary():
    return [setup for group in positions.ordinary((4, 4), random.Random(1)) for setup in group]


@pytest.mark.parametrize("direction", Direction)
def test_every_pattern_of_a_line_is_swiped_in_each_direction(ordinary, direction):
    swiped = {line for board, moves in ordinary if moves[0] == direction for line in lines_of(board, direction)}
    assert swiped >= set(product((0, 2, 4, 8, 16), repeat=4))


def test_every_pair_of_neighbours_is_the_only_move_of_some_full_board(ordinary):
    pairs = set()
    for board, _ in ordinary:
        equal = [
            (row, column, down)
            for row, column, down in product(range(4), range(4), (0, 1))
            if row + down < 4 and column + 1 - down < 4 and board[row, column] == board[row + down, column + 1 - down]
        ]
        if len(board.tiles) == 16 and len(equal) == 1:
            pairs.update(equal)
    assert len(pairs) == 24


def test_every_large_tile_is_made_in_each_direction():
    made = {(moves[0], board.slide(moves[0]).gain) for board, moves in positions.large((4, 4), random.Random(1))}
    assert made >= set(product(Direction, [4096, 8192, 16384, 32768, 65536, 131072]))
