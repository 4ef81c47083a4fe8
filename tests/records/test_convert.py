import json
import os
import subprocess
import sys
from dataclasses import replace
from unittest.mock import ANY

import pytest

from exact2048 import Board, Game, InputError, records
from exact2048.records import Record
from tests.records.helpers import FUN_PIECES, FUN_PLIES, SAVE, content, open_fun_game, played, replayed

VERSE = b"4x4-1_O00O0gO0O"
RPL1 = b"REPLAY_v1RPL_B64_UlBMMUQAAgABD2SEuUhc1g=="
WITH_UNDO = b"REPLAY_v1RPL_B64_UlBMMUQCAgABAWSAMg9khByd4AE="


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "game.vrs").write_bytes(VERSE)
    return path


def test_rpl1_is_written_in_the_plain_shape_that_other_programs_read(cli):
    assert cli("convert", "-", "-", "--to", "rpl1", input=VERSE).stdout_bytes == RPL1


def test_verse_is_written_in_latin_1_with_untimed_opening_tiles(cli):
    assert cli("convert", "-", "-", "--to", "verse", input=RPL1).stdout_bytes == "4x4-1_¾ú0¾úgO0O".encode("latin-1")


@pytest.mark.parametrize(
    ("name", "start"), [("a.json", b"{"), ("a.VRS", b"4x4"), ("a.txt", b"REPLAY"), ("a.rpl", b"RPL1")]
)
def test_the_ending_chooses_the_format(cli, source, name, start):
    result = cli("convert", source, target := source.with_name(name))
    assert (result.exit_code, "another format" in result.stderr) == (0, name == "a.rpl")
    assert target.read_bytes().startswith(start)
    assert records.read_record(target) == content(VERSE)


def test_what_the_target_cannot_hold_is_said(cli, tmp_path):
    result = cli("convert", "-", tmp_path / "a.vrs", input=WITH_UNDO)
    assert "1 undo" in result.stderr
    assert records.read_record(tmp_path / "a.vrs") == content(VERSE)
    assert json.loads(cli("convert", "-", tmp_path / "b.vrs", "--json", input=WITH_UNDO).stdout) == {
        "file": str(tmp_path / "b.vrs"),
        "format": "verse",
        "moves": 1,
        "losses": ["1 undo and the moves taken back"],
        "warnings": [ANY],
    }


@pytest.mark.parametrize(
    ("game", "kind", "warning"),
    [
        (Game(board=Board.parse("2,2,0/0,0,0/0,0,0")), "rpl1", "ignores a custom start"),
        (Game(5), "rpl1-binary", "this game is 5x5"),
        (Game((3, 4)), "rpl1", None),
        (Game(5), "verse", None),
    ],
)
def test_what_another_program_will_get_wrong_is_said(cli, game, kind, warning):
    said = cli("convert", "-", "-", "--to", kind, input=records.encode(Record.from_game(game)).data).stderr
    assert warning in said if warning else "2048-next" not in said


@pytest.mark.parametrize("kind", ["verse", "rpl1"])
def test_a_seed_and_notes_are_lost_but_the_game_is_not(kind):
    game = played((3, 4))
    data, losses = records.encode(replace(Record.from_game(game), notes={"player": "Al"}), kind)
    assert losses == ("the seed", "the notes 'player'")
    assert replayed(content(data)) == {
        "board": str(game.board),
        "score": game.score,
        "moves": game.moves,
        "fours": game.fours,
    }


@pytest.mark.parametrize(
    ("record", "kind", "cause"),
    [
        (content(open_fun_game(FUN_PLIES, FUN_PIECES)), "verse", "opens with 1 tile"),
        (Record.from_game(Game(board=Board.parse("2,2/0,0"))), "verse", "a custom start"),
        (Record.from_game(Game(9)), "verse", "a side above 8"),
        (Record.from_game(Game(16)), "rpl1", "a side above 15"),
        (Record.from_game(Game(board=Board([[2**32, 2]]))), "rpl1", "a tile above 2"),
    ],
)
def test_a_game_that_does_not_fit_is_refused(record, kind, cause):
    with pytest.raises(InputError, match=cause):
        records.encode(record, kind)


def test_a_file_is_replaced_only_when_that_is_asked_for(cli, source):
    (target := source.with_name("kept.txt")).write_bytes(b"precious")
    result = cli("convert", source, target)
    assert (result.exit_code, target.read_bytes()) == (2, b"precious")
    assert "--overwrite" in result.stderr
    assert cli("convert", source, target, "--overwrite").exit_code == 0
    assert target.read_bytes() == RPL1


@pytest.mark.parametrize(
    ("data", "words", "cause"),
    [
        (VERSE[:-1], ["game.vrs", "--overwrite"], "damaged"),
        (SAVE, ["a.json"], "a single position"),
        (open_fun_game(FUN_PLIES, FUN_PIECES), ["game.vrs", "--overwrite"], "cannot hold"),
        (VERSE, ["a.png"], "Pass --to"),
        (VERSE, ["a.json", "--to", "pdf"], "Choose from"),
        (VERSE, ["none/a.json"], "cannot be written"),
        (VERSE, ["-", "--to", "verse", "--json"], "standard output"),
    ],
    ids=range(7),
)
def test_a_failure_leaves_the_folder_as_it_was(cli, source, monkeypatch, data, words, cause):
    monkeypatch.chdir(source.parent)
    result = cli("convert", "-", *words, input=data)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert {path: path.read_bytes() for path in source.parent.iterdir()} == {source: VERSE}


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize("words", ["kept.json --overwrite", "- --to json > out"])
def test_a_full_disk_is_named_and_spoils_no_file(source, words):
    (kept := source.with_name("kept.json")).write_bytes(b"precious")
    command = f'ulimit -f 0; "$0" -B -m exact2048 convert game.vrs {words}'
    result = subprocess.run(
        ["sh", "-c", command, sys.executable], cwd=source.parent, capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stderr.count("\n"), kept.read_bytes()) == (2, 1, b"precious")
    assert "cannot be written" in result.stderr
    assert {path.name for path in source.parent.iterdir()} <= {"game.vrs", "kept.json", "out"}


def test_a_verse_file_that_passes_for_chinese_text_gets_a_warning(cli, tmp_path):
    (tmp_path / "short.txt").write_text("replay_ $ì", encoding="utf-8")
    assert "Chinese" in cli("convert", tmp_path / "short.txt", tmp_path / "game.vrs").stderr
    assert len((tmp_path / "game.vrs").read_bytes().decode("gb18030")) < len("4x4-1_") + 9
