"""The message at a game's end, where it lies over digits."""

import pytest

from exact2048.errors import InputError
from exact2048.forensics.scores.pictures import judge_covered, judge_picture
from exact2048.forensics.verdict import Untested, Verdict
from exact2048.pictures import UnreadablePicture
from exact2048.records.certainty import Question
from exact2048.records.claims import read_claim
from exact2048.records.formats import picture
from tests.pictures.drawing import ENDED, ENDED_SCORE, ORIGINAL, encoded, phone

HIGH = "2,4,8,2/8,64,4,16/2,4,8192,2/32,8,4,2"
HIGH_SCORE = 97_276
"""T - W = 98,864 for these tiles, so this is the score with 397 spawned 4s."""


@pytest.mark.parametrize("style", [{}, {"won": True}, {"veil": 0.73}, {"drop": -35}, {"drop": 40}])
@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_the_tiles_under_the_message_are_read(style, kind):
    position = picture.parse(encoded(phone(**style), kind, quality=80))
    assert (str(position.board), position.score) == (ENDED, ENDED_SCORE)


def test_where_the_pixels_settle_the_board_the_score_is_tested():
    judgement = judge_picture(encoded(phone()))
    assert (judgement.verdict, judgement.fours, judgement.untested) == (Verdict.CONSISTENT, 25, ())


@pytest.mark.parametrize("won", [False, True])
@pytest.mark.parametrize("tile, number", [(32, 64), (32, 2), (64, 128), (8, 16), (256, 512), (32, 77)])
def test_a_number_that_was_changed_under_the_message_is_not_put_back_to_its_colour(won, tile, number):
    board, shown = (ENDED.replace("8,64,4", f"8,{value},4") for value in (tile, number))
    cell = picture.read(encoded(phone(board, shown, won=won))).cells[1][1]
    assert cell.doubtful or cell.value == number


@pytest.mark.parametrize("shown, typed", [(HIGH_SCORE, None), (1234, str(HIGH_SCORE))])
def test_where_the_score_settles_a_hidden_tile_the_verdict_says_that_it_was_not_tested(shown, typed):
    judgement = judge_picture(encoded(phone(HIGH, score=shown)), score=typed)
    assert (str(judgement.board), judgement.untested) == (HIGH, (Untested.SCORE,))
    assert "not tested independently" in judgement.reasons[0]


def test_a_hidden_tile_that_nothing_settles_is_named_with_the_cause():
    (doubt,) = picture.read(encoded(phone(HIGH, score=1234))).doubts
    assert doubt.startswith("the cell in row 3, column 3") and doubt.endswith("is covered")


def test_the_original_s_colours_say_nothing_in_a_program_that_has_others():
    colours = ORIGINAL | {2: "#b0e0e6", 4: "#98fb98", 128: "#3b5ef6", 32: "#800080"}
    assert picture.read(encoded(phone(colours=colours, score=1234))).cells[2][2].doubtful


@pytest.mark.parametrize("typed", [None, "9160"])
def test_nobody_is_accused_on_a_tile_that_was_not_seen(typed):
    with pytest.raises(UnreadablePicture, match="could not be seen") as caught:
        judge_picture(encoded(phone(score=9160)), score=typed)
    reading = caught.value.reading
    assert str(reading.likeliest) == ENDED and reading.cells[2][2].doubtful
    assert not any(cell.doubtful for cell in reading.cells[0] + reading.cells[3])


def test_what_was_not_seen_goes_with_the_claim_until_it_is_confirmed():
    covered = picture.read(encoded(phone())).covered
    with pytest.raises(Question, match="row 3, columns 2 and 3"):
        judge_covered(read_claim(ENDED, 9160), covered)
    assert judge_covered(read_claim(ENDED, 9160), "").verdict is Verdict.IMPOSSIBLE
    assert judge_covered(read_claim(ENDED, ENDED_SCORE), "5,10f").untested == (Untested.SCORE,)
    with pytest.raises(InputError, match="not a list of cells"):
        judge_covered(read_claim(ENDED, ENDED_SCORE), "<b>")
