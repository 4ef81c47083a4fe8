"""The original's message on a phone, where it lies over digits."""

import pytest

from exact2048.forensics.scores.pictures import judge_picture
from exact2048.pictures import UnreadablePicture
from exact2048.records.formats import picture
from tests.pictures.drawing import ENDED, ENDED_SCORE, ORIGINAL, encoded, phone


@pytest.mark.parametrize("won", [False, True])
@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_the_tiles_under_the_message_are_read(won, kind):
    position = picture.parse(encoded(phone(won=won), kind, quality=85))
    assert (str(position.board), position.score) == (ENDED, ENDED_SCORE)
    assert (2, 2) in position.picture.unseen


@pytest.mark.parametrize("won", [False, True])
@pytest.mark.parametrize("tile, number", [(32, 64), (32, 82), (32, 36), (32, 2), (64, 84), (8, 3), (256, 286)])
def test_a_number_that_was_changed_under_the_message_is_not_put_back_to_its_colour(won, tile, number):
    board, shown = (ENDED.replace("8,64,4", f"8,{value},4") for value in (tile, number))
    cell = picture.read(encoded(phone(board, shown, won=won))).cells[1][1]
    assert cell.doubtful or cell.value == number


def test_a_number_that_only_peeps_out_from_under_the_button_is_not_put_back_to_its_colour():
    board, shown = (ENDED.replace("4,8,16,2", f"4,{number},16,2") for number in (128, 126))
    assert picture.read(encoded(phone(board, shown))).cells[2][1].doubtful


def test_a_hidden_tile_whose_colour_many_tiles_share_is_doubtful():
    reading = picture.read(encoded(phone(ENDED.replace("4,8,16,2", "4,8,4096,2"))))
    assert reading.board_doubts == ("the cell in row 3, column 3 is not clear and cannot be read",)


def test_colours_say_nothing_in_a_program_that_has_others():
    colours = ORIGINAL | {128: "#3b5ef6"}
    assert picture.read(encoded(phone(colours=colours))).cells[2][2].doubtful


@pytest.mark.parametrize("typed", [None, "9160"])
def test_nobody_is_accused_on_a_tile_that_cannot_be_seen_until_the_board_is_confirmed(typed):
    data = encoded(phone(score=9160))
    with pytest.raises(UnreadablePicture, match="could not be seen"):
        judge_picture(data, score=typed)
