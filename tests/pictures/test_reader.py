import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from exact2048.pictures.pixels import regions
from exact2048.records.formats import picture
from tests.pictures.drawing import BOARD, DARK, SCORE, encoded, screenshot, smudged, terminal, write

SCREENSHOTS = Path(__file__).parents[2].parent / "shared" / "screenshots"


def read(image, kind="PNG", **options):
    return picture.read(encoded(image, kind, **options))


def sure(reading):
    assert reading.doubts == ()
    return str(reading.board()), reading.score and reading.score.value


def test_real_screenshots_are_read_exactly_or_refused_where_they_hold_no_whole_board():
    if not SCREENSHOTS.is_dir() and not os.environ.get("CI"):
        pytest.skip("other people's screenshots are not part of the project")
    for name, expected in json.loads((SCREENSHOTS / "expected.json").read_text(encoding="utf-8")).items():
        reading = picture.read((SCREENSHOTS / name).read_bytes())
        if expected["board"] is None:
            assert reading.problem, name
        else:
            assert sure(reading) == (expected["board"], expected["score"]), name


@pytest.mark.parametrize("rows, columns", [(3, 3), (4, 4), (5, 5), (6, 6), (8, 8)])
def test_every_tile_is_read_on_every_size(rows, columns):
    tiles = [0 if n % 5 == 4 else 2 ** (17 - n % 17) for n in range(rows * columns)]
    board = "/".join(",".join(map(str, tiles[n : n + columns])) for n in range(0, len(tiles), columns))
    assert sure(read(screenshot(board, gap=6))) == (board, SCORE)


@pytest.mark.parametrize("style", [{"theme": DARK}, {"gap": 0}, {"show_empty": False}])
def test_the_theme_does_not_matter(style):
    assert sure(read(screenshot(**style))) == (BOARD, SCORE)


def test_an_empty_row_without_outlines_still_belongs_to_the_board():
    board = "0,0,0,0/2,4,8,0/4,8,16,0/8,16,32,0"
    assert sure(read(screenshot(board, show_empty=False)))[0] == board


@pytest.mark.parametrize("kind", ["JPEG", "WEBP"])
def test_a_board_is_found_on_a_desktop_after_a_chat_app_has_shrunk_it(kind):
    desktop = Image.new("RGB", (1920, 1080), "#3a6ea5")
    desktop.paste(screenshot(), (1100, 300))
    assert sure(read(desktop.resize((1280, 720)), kind, quality=60)) == (BOARD, SCORE)


@pytest.mark.parametrize(
    "boxes, score",
    [
        ([("BEST", 2480), ("SCORE", 1320)], 1320),
        ([("High score", 2480), ("Score", 1320), ("Moves", 130)], 1320),
        ([("Time", "12:40"), ("Points", "1,811,320")], 1811320),
        ([("SCORE", "20 160"), ("BEST", "1.024")], 20160),
        ([("BEST", 1320), ("MOVES", 130)], None),
        ([], None),
    ],
)
def test_the_score_is_the_number_whose_label_says_so(boxes, score):
    assert sure(read(screenshot(boxes=boxes))) == (BOARD, score)


@pytest.mark.parametrize(
    "boxes, cause",
    [
        ([("SCORE", "1.3k")], "rounded"),
        ([("SCORE", 1320), ("SCORE", 1324)], "another number"),
        ([("", 2480), ("", 1320)], "another number"),
    ],
)
def test_a_rounded_score_or_two_rival_scores_are_doubtful(boxes, cause):
    (doubt,) = read(screenshot(boxes=boxes)).doubts
    assert cause in doubt


def test_the_first_of_two_numbers_with_no_labels_is_the_score_if_it_alone_fits():
    reading = read(screenshot(boxes=[("", 1320), ("", 2480)]))
    assert (sure(reading), reading.covered) == ((BOARD, SCORE), "sf")


@pytest.mark.parametrize("place", [(135, 70), (128, 84), (150, 96), (120, 107)])
def test_a_gain_that_floats_over_the_score_is_not_taken_for_it(place):
    image = screenshot(theme=DARK)
    write(image, place, "+8", 26, "#101418")
    score = read(image).score
    assert score.doubtful or score.value == SCORE


def test_a_number_wider_than_its_tile_is_read():
    image = screenshot(BOARD.replace("128", "0"))
    ImageDraw.Draw(image).rectangle((286, 523, 390, 627), "#eee4da")
    write(image, (338, 575), "4096", 49)
    assert sure(read(image))[0] == BOARD.replace("128", "4096")


def test_score_boxes_that_look_like_cells_are_not_a_row_of_the_board():
    image = Image.new("RGB", (560, 800), "#bbada0")
    image.paste(screenshot(boxes=[]).crop((40, 160, 520, 640)), (40, 160))
    for left, text in (52, "Score"), (169, "1320"):
        ImageDraw.Draw(image).rectangle((left, 640, left + 104, 744), "#80e0c0")
        write(image, (left + 52, 692), text, 30)
    assert sure(read(image)) == (BOARD, SCORE)


def test_a_smudged_cell_is_named():
    (doubt,) = read(smudged(screenshot())).doubts
    assert doubt.startswith("the cell in row 3, column 3")


def test_a_number_that_is_no_tile_is_not_taken_for_the_nearest_tile():
    reading = read(screenshot(BOARD.replace("128", "126")))
    assert (reading.cells[3][2].value, reading.cells[3][2].doubtful) == (None, True)


@pytest.mark.parametrize("cover", [(346, 540, 430, 620), (270, 545, 420, 615)])
def test_digits_under_a_button_are_not_read_as_a_smaller_tile_or_an_empty_cell(cover):
    image = screenshot(BOARD.replace("128", "256"), boxes=[])
    ImageDraw.Draw(image).rectangle((cover[0] - 16, *cover[1:]), "#8f7a66")
    reading = read(image)
    assert reading.cells[3][2].doubtful or (reading.cells[3][2].value == 256 and (3, 2) in reading.unseen)


def test_a_board_is_read_under_a_veil_with_a_message_between_its_rows():
    image = Image.blend(screenshot(), Image.new("RGB", screenshot().size, "#eee4da"), 0.5)
    write(image, (280, 400), "Game over!", 56, "#776e65")
    assert sure(read(image)) == (BOARD, SCORE)


@pytest.mark.parametrize("box", [(0, 0, 560, 560), (0, 0, 560, 520), (0, 0, 440, 560), (130, 0, 560, 680)])
def test_a_board_that_is_cut_off_is_refused(box):
    assert "cut off" in read(screenshot().crop(box)).problem


@pytest.mark.parametrize("box", [(0, 0, 560, 528), (150, 0, 560, 680), (0, 0, 403, 523), (0, 0, 410, 530)])
def test_a_board_that_lost_whole_rows_or_columns_is_not_taken_for_a_smaller_one(box):
    assert "cut off" in read(screenshot().crop(box)).board_doubts[0]


def test_a_board_whose_last_row_is_under_a_banner_is_not_taken_for_a_smaller_one():
    image = screenshot()
    ImageDraw.Draw(image).rectangle((0, 518, 560, 680), "#202020")
    assert "cut off or hidden" in read(image).board_doubts[0]


def test_two_boards_are_refused():
    both = Image.new("RGB", (1200, 680), "white")
    both.paste(screenshot(), (0, 0))
    both.paste(screenshot(), (640, 0))
    assert "more than one board" in read(both).problem


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (300, 400)])
def test_noise_holds_no_board(shape):
    noise = np.random.default_rng(1).integers(0, 256, (*shape, 3), np.uint8)
    assert read(Image.fromarray(noise)).problem == "no board was found in the picture"


@pytest.mark.parametrize("share", [0, 0.3, 0.6, 1])
def test_regions_are_those_that_scipy_finds(share):
    mask = np.random.default_rng(2).random((60, 80)) < share
    labels, _ = ndimage.label(mask)
    found = regions(mask)
    assert found.boxes.tolist() == [[x.start, y.start, x.stop, y.stop] for y, x in ndimage.find_objects(labels)]
    assert found.areas.tolist() == np.bincount(labels.ravel())[1:].tolist()


def test_a_score_does_not_run_into_the_best_score_close_beside_it():
    image = screenshot(boxes=[])
    for x, label, number in (100, "Score", "453,612"), (212, "Best", "806,872"):
        write(image, (x, 90), label, 14)
        write(image, (x, 120), number, 26)
    assert sure(read(image)) == (BOARD, 453612)


@pytest.mark.parametrize("style", [{"empty": "."}, {"empty": "0"}, {"empty": "", "frame": True}])
@pytest.mark.parametrize("board", [BOARD, "0,0,0,0/2,4,8,0/4,8,16,0/8,16,1024,0"])
def test_a_terminal_s_bare_numbers_are_read(board, style):
    assert sure(read(terminal(board, **style))) == (board, SCORE)


def test_bare_numbers_are_refused_if_nothing_shows_how_far_the_board_goes():
    assert read(terminal("0,0,0,0/2,4,8,0/4,8,16,0/8,16,32,0", empty="")).problem


@pytest.mark.parametrize("size, drop", [(15, 0), (170, 18)])
def test_tiny_digits_and_huge_ones_are_not_taken_for_empty_cells(size, drop):
    image = screenshot("0,0,0,0/0,0,0,0/0,0,0,0/0,0,0,0").resize((840, 1020))
    for x, tile in (157, "2"), (332, "8"), (508, "4"):
        write(image, (x, 337 + drop), tile, size)
    assert sure(read(image)) == ("2,8,4,0/0,0,0,0/0,0,0,0/0,0,0,0", SCORE)


def test_a_score_with_an_unknown_word_before_it_is_doubtful_and_not_missing():
    assert read(screenshot(boxes=[("Team score", SCORE)])).score.doubtful


def test_an_average_score_is_not_the_score():
    assert sure(read(screenshot(boxes=[("Avg. score", 2480)]))) == (BOARD, None)


def test_a_number_in_brackets_is_a_score_with_no_label():
    image = screenshot(boxes=[])
    write(image, (120, 120), "[1320]", 30)
    reading = read(image)
    assert (reading.score.value, reading.labelled) == (SCORE, False)


def test_a_formula_about_the_score_is_no_rival_to_it():
    image = screenshot()
    write(image, (440, 100), "score=T", 13)
    assert sure(read(image)) == (BOARD, SCORE)


@pytest.mark.parametrize("left", range(536, 584, 8))
def test_widely_spaced_digits_far_from_the_board_lose_none_of_their_number(left):
    image = terminal(BOARD).crop((0, 80, 800, 360))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(20)
    draw.text((left - 70, 40), "Score:", "white", font)
    for n, digit in enumerate("1320"):
        draw.text((left + 15 * n, 40), digit, "white", font)
    score = read(image).score
    assert score is None or score.doubtful or score.value == SCORE


def test_a_full_corner_of_a_board_whose_empty_cells_do_not_show_is_not_taken_for_the_board():
    image = screenshot("0,8,8,16/0,32,1024,64/2,4,8,32/0,0,0,8", theme=DARK | {"board": DARK["page"]}, show_empty=False)
    assert read(image).board_doubts
