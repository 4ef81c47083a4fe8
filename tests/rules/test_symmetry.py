import pytest

from exact2048 import Board, Direction
from exact2048.rules.symmetry import symmetries


def image_of(board, symmetry):
    tiles, columns = [tile for row in board.rows for tile in row], symmetry.size[1]
    cells = [tiles[cell] for cell in symmetry.cells]
    return Board([cells[first : first + columns] for first in range(0, len(cells), columns)])


@pytest.mark.parametrize(("text", "count"), [("2,2,4/0,8,4/16,0,32", 8), ("2,2,4/0,8,4", 4)])
def test_a_swipe_on_an_image_is_the_image_of_its_swipe(text, count):
    board = Board.parse(text)
    assert len({image_of(board, symmetry) for symmetry in symmetries(board.size)}) == count
    for symmetry in symmetries(board.size, reshaped=True):
        for move in Direction:
            expected = image_of(board.slide(symmetry.directions[move]).board, symmetry)
            assert image_of(board, symmetry).slide(move).board == expected
