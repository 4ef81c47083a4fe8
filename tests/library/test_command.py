import json

import pytest

from exact2048 import Board, Game, records
from tests.library.helpers import play, played, save_of


def test_an_empty_library_says_how_to_start(cli):
    assert "exact2048 play" in cli("games").stdout
    assert json.loads(cli("games", "--json").stdout)["games"] == []


def test_the_list_has_every_game_the_latest_first(cli, library):
    play(library, library.new_game((3, 4), seed=2**64 - 1), 20)
    library.import_game(save_of("2,0/0,2", score=12345), "save")
    game = played(Game((3, 4), seed=2**64 - 1), 20)
    for words in (["--json"], ["list", "--json"], ["--json", "list"]):
        listed = json.loads(cli("games", *words).stdout)
        assert [row["id"] for row in listed["games"]] == [2, 1]
        expected = {"seed": str(2**64 - 1), "board": str(game.board), "score": game.score, "moves": 20, "size": "3x4"}
        assert expected.items() <= listed["games"][1].items()
        assert listed["best"] == {"3x4": game.score}
    latest = cli("games").stdout.splitlines()[3].split()
    assert (latest[:6], latest[-1]) == (["2", "2x2", "12,345", "2", "0", "playing"], "imported")


@pytest.mark.parametrize("kind", records.SUFFIXES)
def test_a_game_is_exported_in_every_writable_format(cli, library, tmp_path, kind):
    view = play(library, library.new_game(seed=1), 20)
    play(library, library.undo(view.id, view.revision), 6)
    target = tmp_path / f"game{records.SUFFIXES[kind]}"
    assert json.loads(cli("games", "export", 1, target, "--json").stdout)["format"] == kind
    read, expected = records.read_record(target).standing(), records.Record.from_game(played(Game(seed=1), 25))
    assert (read.opening, read.directions, read.cells) == (expected.opening, expected.directions, expected.cells)
    assert cli("games", "export", 1, "-", "--to", kind).stdout_bytes == target.read_bytes()


def test_an_export_replaces_a_file_only_when_told_and_the_library_never(cli, library, tmp_path):
    library.new_game()
    target = tmp_path / "game.json"
    target.write_text("mine")
    assert (cli("games", "export", 1, target).exit_code, target.read_text()) == (2, "mine")
    assert cli("games", "export", 1, target, "--overwrite").exit_code == 0
    refused = cli("games", "export", 1, library.path, "--to", "verse", "--overwrite")
    assert (refused.exit_code, "library itself" in refused.stderr) == (2, True)


def test_the_originals_save_is_played_on_and_its_export_passes_an_audit(cli, library, data, tmp_path):
    assert cli("games", "import", data / "save.json", "--seed", 3).exit_code == 0
    game = played(Game(board=Board.parse("0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16"), score=1320, seed=3), 10)
    view = play(library, library.resume(), 10)
    assert view.state == game.state
    cli("games", "export", view.id, tmp_path / "game.json")
    audit = json.loads(cli("audit", tmp_path / "game.json", "--json").stdout)
    assert (audit["verdict"], audit["score"], audit["board"]) == ("consistent", game.score, str(game.board))


@pytest.mark.parametrize(
    ("saved", "paused"),
    [
        (save_of("2048,2/0,0", won=True), True),
        (save_of("2048,2/0,0", won=True, keep_playing=True), False),
        (b"b100000000000000", False),
    ],
)
def test_an_import_keeps_the_win_and_whether_it_was_answered(cli, library, saved, paused):
    assert json.loads(cli("games", "import", "-", "--json", input=saved).stdout)["won"]
    assert library.resume().paused == paused


@pytest.mark.parametrize("in_file", [False, True])
def test_a_board_with_slashes_is_imported_with_its_score(cli, library, tmp_path, in_file):
    board = "0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16"
    (path := tmp_path / "board.txt").write_text(board)
    result = cli("games", "import", path if in_file else board, "--score", "1,320")
    assert (str(library.resume().board), library.resume().score) == (board, 1320)
    assert "import is consistent" in " ".join(result.stdout.split())


@pytest.mark.parametrize(("word", "cause"), [("2,4/6,8", "'6' is not a tile"), ("saves/2.json", "no such file")])
def test_a_mistyped_board_and_a_missing_file_each_get_their_own_message(cli, word, cause):
    assert cause in cli("games", "import", word).stderr


def test_a_picture_is_imported_and_what_was_read_is_shown(cli, library, public):
    folder = public.parents[1] / "screenshots"
    shown = cli("games", "import", folder / "opening.png").stdout
    assert "Check the board and the score against the picture" in shown
    assert str(library.resume().board) == json.loads((folder / "expected.json").read_text())["opening.png"]["board"]


def test_a_replay_is_played_on_from_its_end(library):
    view = library.import_game(b"4x4-1_O00O0gO0O", "replay")
    assert (view.board.rows[0], view.score, view.unranked) == ((4, 0, 0, 2), 4, ["imported"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (save_of("2,4/4,2"), "game is over"),
        (save_of("2,0/0,0", score=2**60), "score"),
        (b"2 2\n0 0\n0 0\n0\n", "empty"),
        (b"2 9\n2 0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 2\n0\n", "2x9"),
        (b"4x4-1_O00O0gO02", "do not replay"),
        (b'board,score\n"2,2/0,0",0\n"2,4/0,0",0\n', "one position"),
        (save_of("2,0/0,0")[:-9], "given.txt"),
    ],
)
def test_what_cannot_be_played_on_is_refused(cli, library, tmp_path, content, message):
    (tmp_path / "given.txt").write_bytes(content)
    result = cli("games", "import", tmp_path / "given.txt")
    assert (result.exit_code, library.games()) == (2, [])
    assert message in result.stderr and "given.txt" in result.stderr


def test_delete_removes_all_the_games_named_or_none(cli, library):
    for _ in range(3):
        library.new_game()
    for missing in (9, 2**70):
        assert (cli("games", "delete", 1, missing).exit_code, len(library.games())) == (2, 3)
    assert json.loads(cli("games", "delete", 1, 3, "--json").stdout) == {"deleted": [1, 3]}
    assert [view.id for view in library.games()] == [2]


def test_a_deletion_that_nobody_was_asked_about_can_be_taken_back(cli, library):
    view = play(library, library.new_game(seed=1), 20)
    assert "exact2048 games restore 1" in cli("games", "delete", 1, input="").stdout
    assert [game["id"] for game in json.loads(cli("games", "--deleted", "--json").stdout)["games"]] == [1]
    assert json.loads(cli("games", "restore", 1, "--json").stdout) == {"restored": [1]}
    assert library.games() == [view]
    cli("games", "delete", 1, "--for-good")
    assert cli("games", "restore", 1).exit_code == 2


@pytest.mark.parametrize(("answer", "status", "left"), [("n\n", 1, 1), ("\n", 1, 1), ("y\n", 0, 0)])
def test_in_a_terminal_delete_asks_first(cli, library, monkeypatch, answer, status, left):
    monkeypatch.setattr("exact2048.cli.commands.games._can_ask", lambda: True)
    library.new_game()
    result = cli("games", "delete", 1, input=answer)
    assert (result.exit_code, len(library.games())) == (status, left)
    assert "Game 1: 4x4, 0 points in 0 moves" in result.stderr
