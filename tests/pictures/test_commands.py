import json

import pytest

from tests.pictures.drawing import BOARD, SCORE, screenshot, smudged


@pytest.fixture
def shot(tmp_path):
    def save(name="shot.png", score=SCORE, image=None, label="SCORE", board=BOARD):
        boxes = [(label, score), ("BEST", SCORE)] if score is not None else []
        (image or screenshot(board, boxes)).save(tmp_path / name)
        return str(tmp_path / name)

    return save


def answer(result):
    return result.exit_code, json.loads(result.stdout)


@pytest.mark.parametrize("command", ["score", "audit"])
def test_an_honest_picture_is_consistent_and_what_was_read_is_shown(cli, shot, command):
    status, found = answer(cli(command, shot(), "--json"))
    assert (status, found["format"], found["verdict"]) == (0, "picture", "consistent")
    assert (found["board"], found["score"], found["fours"]) == (BOARD, SCORE, 11)
    text = " ".join(cli(command, shot()).stdout.split())
    assert "16 64 128 16" in text and "proves nothing about how it was made" in text


@pytest.mark.parametrize("command", ["score", "audit"])
@pytest.mark.parametrize("edited", [1820, 1321])
def test_an_edited_score_is_impossible_though_the_best_beside_it_would_fit(cli, shot, command, edited):
    status, found = answer(cli(command, shot(score=edited), "--json"))
    assert (status, found["verdict"], found["score"]) == (1, "impossible", edited)


@pytest.mark.parametrize("command", ["score", "audit"])
def test_a_score_that_fits_only_when_doubled_is_unreadable(cli, shot, command):
    status, found = answer(cli(command, shot(score=660), "--json"))
    assert (status, found["format"], found["verdict"]) == (2, "picture", "unreadable")
    assert found["picture"]["score"]["value"] == 660 and "doubled" in found["reasons"][0]


def test_a_number_without_a_label_can_pass_but_never_accuses(cli, shot):
    assert answer(cli("score", shot(label=""), "--json"))[1]["verdict"] == "consistent"
    assert answer(cli("score", shot(label="", score=1820), "--json"))[1]["verdict"] == "unreadable"


@pytest.mark.parametrize("typed, verdict", [("1320", "consistent"), ("660", "impossible")])
def test_a_typed_score_replaces_the_one_read(cli, shot, typed, verdict):
    assert answer(cli("score", shot(score=660), typed, "--json"))[1]["verdict"] == verdict


def test_a_picture_without_a_score_gives_the_scores_that_fit(cli, shot):
    status, found = answer(cli("score", shot(score=None), "--json"))
    assert (status, found["board"], found["score"]) == (0, BOARD, None)
    assert found["usual_scores"][0] < SCORE < found["usual_scores"][1]


@pytest.mark.parametrize("command", [["score"], ["audit"], ["hint"], ["games", "import"]])
def test_a_doubtful_cell_stops_every_command(cli, shot, command):
    result = cli(*command, shot(image=smudged(screenshot())))
    assert result.exit_code == 2 and "row 3, column 3" in " ".join(result.output.split())


def test_two_pictures_with_the_same_tiles_differ_by_their_4s(cli, shot):
    status, found = answer(cli("compare", shot("a.png", 1332), shot("b.png"), "--json"))
    assert (status, found["gap"], found["fours"]) == (0, 12, [8, 11])


def test_a_picture_taken_a_move_later_is_recognised(cli, shot):
    before = "0,4,2,0/0,2,8,4/4,8,32,4/16,64,128,16"
    later = "0,4,2,2/0,2,8,0/4,8,32,8/16,64,128,16"  # down, which merges two 4s, then a new 2
    result = cli("compare", shot("a.png", 1324, board=later), shot("b.png", 1316, board=before))
    assert result.exit_code == 0 and "one move" in " ".join(result.stdout.split())


def test_a_folder_gives_a_line_for_each_picture(cli, shot, tmp_path):
    shot("a.png"), shot("b.jpg", 1820), shot("c.webp", image=smudged(screenshot()))
    result = cli("audit", str(tmp_path), "--json")
    verdicts = [json.loads(line)["verdict"] for line in result.stdout.splitlines()]
    assert verdicts == ["consistent", "impossible", "unreadable"]


def test_a_picture_is_imported_as_a_game_to_play_on(cli, shot):
    assert cli("games", "import", shot()).exit_code == 0
    assert "1,320" in cli("games", "list").stdout


def test_a_board_that_is_not_square_needs_the_user_s_word(cli, shot):
    path = shot(board="0,4,2,4/4,8,32,4/16,64,128,16", score=1296)
    status, found = answer(cli("score", path, "--json"))
    assert (status, found["verdict"], found["picture"]["size_doubtful"]) == (2, "unreadable", True)
    assert answer(cli("score", path, "--size", "3x4", "--json"))[1]["verdict"] == "consistent"


def test_a_picture_that_ends_in_the_board_s_margin_can_pass_but_accuses_only_once_its_size_is_given(cli, shot):
    honest, edited = (screenshot(boxes=[("SCORE", score)]).crop((0, 0, 560, 636)) for score in (SCORE, 1820))
    assert answer(cli("score", shot(image=honest), "--json"))[1]["verdict"] == "consistent"
    assert answer(cli("score", shot(image=edited), "--json"))[1]["verdict"] == "unreadable"
    assert answer(cli("score", shot(image=edited), "--size", "4", "--json"))[1]["verdict"] == "impossible"
