"""What the rules and the score may settle in a reading, and what they may not."""

import pytest

from exact2048 import Board
from exact2048.pictures.reading import COVERED, UNCLEAR, Number, PictureReading
from exact2048.pictures.settling import settled
from tests.pictures.drawing import ENDED, ENDED_SCORE


def reading(score, cause=UNCLEAR, **options):
    """ENDED, with the options of some cells, as in `at_11={64: 0.5, 32: 0.5}`."""

    def cell(r, c, tile):
        given = tuple(options.get(f"at_{r}{c}", {}).items())
        return Number(given[0][0], None, True, cause=cause, options=given) if given else Number(tile, None)

    rows = Board.parse(ENDED).rows
    cells = tuple(tuple(cell(r, c, tile) for c, tile in enumerate(row)) for r, row in enumerate(rows))
    return settled(PictureReading(9, 9, cells, Number(score, None) if isinstance(score, int) else score))


def test_a_game_that_is_over_has_no_equal_neighbours():
    cell = reading(None, COVERED, at_22={16: 0.8, 8: 0.1, 0: 0.1}).cells[2][2]
    assert (cell.value, cell.doubtful, cell.fitted) == (16, False, False)
    assert reading(None, UNCLEAR, at_22={16: 0.8, 8: 0.1, 0: 0.1}).cells[2][2].doubtful


def test_the_score_chooses_between_tiles_that_differ_by_more_than_luck():
    found = reading(ENDED_SCORE, at_11={512: 0.7, 64: 0.3})
    assert (str(found.board()), found.covered) == (ENDED, "5f")


def test_the_score_cannot_tell_small_tiles_apart():
    assert reading(ENDED_SCORE, at_00={2: 0.6, 4: 0.4}).cells[0][0].doubtful


def test_the_score_cannot_tell_which_of_two_cells_holds_a_tile():
    found = reading(ENDED_SCORE, at_32={128: 0.5, 256: 0.5}, at_33={128: 0.5, 256: 0.5})
    assert len(found.board_doubts) == 2


def test_the_score_does_not_overrule_what_the_pixels_make_nearly_certain():
    assert reading(ENDED_SCORE, at_11={512: 0.995, 64: 0.005}).cells[1][1].value == 512


@pytest.mark.parametrize(
    "chances, value, sure",
    [
        ({3384: 0.6, 3884: 0.3, 3386: 0.1}, 3384, True),
        ({3384: 0.6, 3364: 0.3}, 3384, False),
        ({3884: 0.6, 3384: 0.3}, 3384, False),
    ],
)
def test_an_unclear_score_is_confirmed_only_if_its_first_reading_alone_fits(chances, value, sure):
    first = next(iter(chances))
    score = reading(Number(first, None, True, options=tuple(chances.items()))).score
    assert (score.value, score.doubtful, score.fitted) == (value, not sure, sure)


def test_where_little_is_known_no_cell_becomes_certain():
    flat = {2**power: 0.1 for power in range(1, 11)}
    found = reading(None, COVERED, **{f"at_{r}{c}": flat for r in range(3) for c in range(4)})
    assert len(found.board_doubts) == 12
