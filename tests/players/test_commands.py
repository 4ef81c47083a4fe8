import json

import pytest

from exact2048 import Direction, records
from exact2048.library import Library
from tests.players import reference

LAST_CHANCE = "2,4,8,16/4,8,16,32/8,16,32,64/128,128,4,2"


@pytest.fixture
def lost_game(tmp_path):
    game, path = reference.random_game(2, seed=3), tmp_path / "game.vrs"
    path.write_bytes(records.encode(records.Record.from_game(game), "verse").data)
    return game, path


def words(result):
    assert result.exit_code == 0
    return " ".join(result.stdout.split())


def test_hint_as_json(cli):
    found = json.loads(cli("hint", LAST_CHANCE, "--json", "--depth", 3, "--horizon", 1).stdout)
    assert (found["best"], found["exact"], found["depth"]) == ("left", False, 3)
    assert found["risks"] == {"right": 1.0, "left": 0.1}
    assert found["values"]["left"] > found["values"]["right"]
    assert (found["goal"], found["source"], found["chances"]) == (256, "estimate", {"right": 1, "left": 1})


def test_hint_says_which_numbers_are_exact(cli):
    said = words(cli("hint", "2,2/0,4"))
    assert all(part in said for part in ["search's opinion", "Lose in 6", "exact2048 solve 2x2"])
    cli("solve", "2x2")
    said = words(cli("hint", "2,2/0,4"))
    assert "To come (exact)" in said
    assert "estimate" not in said
    assert "no game" in words(cli("hint", "1024,2/0,4"))


def test_hint_reads_sixteen_cells_as_4x4(cli):
    assert json.loads(cli("hint", LAST_CHANCE.replace("/", ","), "--json").stdout)["board"] == LAST_CHANCE


def test_hint_on_a_lost_board(cli):
    assert "The game is over" in words(cli("hint", "2,4/4,2"))
    assert json.loads(cli("hint", "2,4/4,2", "--json").stdout)["best"] is None


def test_review_as_text_and_as_json(cli, lost_game):
    game, path = lost_game
    cli("solve", "2x2")
    found = json.loads(cli("review", path, "--json").stdout)
    mark = found["marks"][0]
    assert (found["score"], found["moves"], found["exact"]) == (game.score, game.moves, True)
    assert Direction(mark["played"]) == game.history[mark["move"] - 1][0]
    assert mark["best"] == max(mark["values"], key=mark["values"].get) != mark["played"]
    assert mark["sentence"] in words(cli("review", "-", "--full", input=path.read_bytes()))


def test_review_of_a_saved_game_by_its_number(cli):
    with Library() as library:
        view = library.new_game(2, seed=3)
        while view.legal:
            view = library.move(view.id, view.revision, view.legal[0])
    assert json.loads(cli("review", view.id, "--json").stdout)["board"] == str(view.board)
    assert cli("review", view.id + 1).exit_code == 2


def test_hint_shows_the_chance_of_a_formation(cli):
    said = words(cli("hint", "16384,4096,1024,256/8192,2048,512,128/2,2,2,4/0,0,2,2", "--goal", 128))
    assert all(
        part in said for part in ["Right: exactly 78.2% to make 128.", "Make 128 (exact)", "78.2%", "moves a wall"]
    )
    assert "exact chance is for the best play that keeps the formation snake8" in said


def test_hint_says_how_it_read_an_f(cli):
    assert "read as a 32768 tile" in words(cli("hint", "012412567fff8fff"))
    assert "solve --formation L3 --goal 512" in words(cli("hint", "012412567fff8fff", "--goal", 512))


def test_solve_as_text_and_as_json(cli):
    assert "66.96414946" in words(cli("solve", "2x2"))
    found = json.loads(cli("solve", "2x2", "--json").stdout)
    assert (round(found["mean_score"], 8), round(found["tile_chances"]["32"], 11)) == (66.96414946, 0.08288728907)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["hint", "2,3/0,0"], "not a tile"),
        (["hint", "2,2,0"], "single line"),
        (["hint", "2,2/0,0", "--depth", 0], "depth"),
        (["hint", "2,2/0,0", "--seconds", "nan"], "seconds"),
        (["hint", "2,2/0,0", "--horizon", 0], "horizon"),
        (["review", "no-such-file"], "no-such-file"),
        (["solve", "4x4"], "too large"),
        (["solve", "wide"], "wide"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, said):
    result = cli(*arguments, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr


def test_hint_reads_a_screenshot_and_refuses_one_with_no_board(cli, public):
    folder = public.parent.parent / "screenshots"
    labelled = json.loads((folder / "expected.json").read_text(encoding="utf-8"))["opening.png"]
    found = json.loads(cli("hint", folder / "opening.png", "--json", "--depth", 1).stdout)
    assert (found["board"], found["format"], bool(found["best"])) == (labelled["board"], "picture", True)
    refused = cli("hint", folder / "no-board.png", "--json")
    assert (refused.exit_code, json.loads(refused.stdout)["verdict"]) == (2, "unreadable")
