"""Each format's worked examples, and each way in which it can be damaged."""

import base64
import json

import pytest

from exact2048 import Board, records
from exact2048.records import UNKNOWN_TIME, Checkpoint, Position, Undo
from exact2048.rules import Spawn
from tests.records.helpers import (
    FUN_PIECES,
    FUN_PLIES,
    SAVE,
    content,
    open_fun_game,
    played,
    refusal,
    replayed,
    rpl1,
    verse_text,
)

PREFIX = "REPLAY_v1RPL_B64_"
EMPTY_ROWS = "/0,0,0,0" * 3
NATIVE = {
    "format": "exact2048",
    "version": 1,
    "size": [4, 4],
    "opening": [{"cell": 0, "tile": 2}, {"cell": 1, "tile": 2}],
    "moves": "L",
    "spawn_cells": [3],
    "spawn_tiles": [2],
}


def native(**changes):
    return json.dumps(NATIVE | changes)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("verse", "4x4-1_O00O0gO0O"),
        ("verse-text", "replay_ $ì"),
        ("verse-text", "REPLAY_ $ì"),
        ("rpl1", PREFIX + "UlBMMUQAAgABD2SEuUhc1g=="),
        ("rpl1", PREFIX + "UlBMMUQCAgABAWSAMg9khByd4AE="),
        ("exact2048", native()),
        ("exact2048", json.dumps(NATIVE | {"times": None}, sort_keys=True, indent=4)),
    ],
)
def test_one_game_reads_the_same_in_every_format(kind, text):
    document = records.parse(text.encode())
    assert document.format == kind
    assert replayed(document.content) == {"board": "4,0,0,2" + EMPTY_ROWS, "score": 4, "moves": 1, "fours": 0}


def test_verse_puts_rows_first_and_numbers_directions_its_own_way():
    record = content("2x4-1_000" + "01M" + "000001002003")
    assert record.size == (2, 4)
    assert record.opening[1] == Spawn((1, 3), 2)
    assert list(record.directions) == [0, 2, 3, 1]


@pytest.mark.parametrize(
    ("digits", "time"), [("O0O", 100), ("08O", 256), ("1gO", 1024 + 12 * 2), ("0MO", 266734), ("¾úO", UNKNOWN_TIME)]
)
def test_a_verse_time_is_a_base_and_steps(digits, time):
    assert content(f"4x4-1_O00O0g{digits}O0O").times[0] == time


def test_a_space_is_a_move_of_the_older_verse_text():
    assert replayed(content("replay_%) \r\n"))["board"] == "2,2,2,0" + EMPTY_ROWS


@pytest.mark.parametrize("mistaken", ["utf-8", "gbk", "cp1252", "latin-1"])
def test_the_older_verse_text_survives_a_program_that_mistook_its_encoding(mistaken):
    game = played(moves=100)
    assert replayed(content(verse_text(game).encode().decode(mistaken)))["board"] == str(game.board)


def test_the_older_verse_text_names_smaller_boards():
    game = played((3, 4))
    assert replayed(content(verse_text(game).replace("replay_", "replay_3x4")))["board"] == str(game.board)


def test_rpl1_keeps_undone_moves_and_their_times():
    record = content(rpl1("440002 0001 0164 8032 0f64 04ffffffff0f 8102ac02 84"))
    assert list(record.directions) == [1, 3, 0]
    assert list(record.times) == [100, 100, UNKNOWN_TIME]
    assert record.undos == (Undo(1, 1, 50), Undo(3, 2, 300))
    assert not record.standing().directions


def test_rpl1_starts_from_a_checkpoint_where_it_has_no_opening():
    record = content(PREFIX + "UlBMMUQAAILvAQAAAAAAAAAAD2SEnp+KQA==")
    assert replayed(record) == {"board": "65536,0,0,2" + EMPTY_ROWS, "score": 65536, "moves": 1, "fours": 0}


def test_a_later_rpl1_checkpoint_is_kept_for_comparing():
    record = content(rpl1("440402 0001 0f64 8202800000000000000000"))
    assert record.checkpoints == (Checkpoint(1, 0, Board.parse("4,0,0,2" + EMPTY_ROWS)),)


def test_rpl1_reaches_cells_above_15_with_wide_tiles_and_long_moves():
    record = content(rpl1("dd0802 00 d102 8501a00101ac02 0f64 8500100000 84"))
    assert record.opening == (Spawn((0, 0), 2), Spawn((12, 12), 4))
    assert list(zip(record.directions, record.cells, record.fours, record.times, strict=True)) == [
        (1, 160, 1, 300),
        (3, 3, 0, 100),
        (0, 16, 0, 0),
    ]


@pytest.mark.parametrize("stamp", ["8094ebdc03", "80a094a58d1d"], ids=["10**9", "10**12"])
def test_an_rpl1_start_time_may_be_seconds_or_milliseconds(stamp):
    assert content(rpl1(f"440102 {stamp} 0001")).notes == {"started": "2001-09-09T01:46:40+00:00"}


def test_rpl1_extensions_tell_of_other_rules_and_of_a_program():
    def mode(name):
        return content(rpl1(f"440002 0001 8301{len(name):02x}{name.encode().hex()} 837f0200ff 0f64"))

    assert mode("standard_4x4_pow2_no_undo").other_rules is None
    assert mode("capped_4x4").other_rules == "its mode is 'capped_4x4'"
    assert not mode("board_5x5").assisted
    assert content(rpl1("440002 0001 836600")).assisted


@pytest.mark.parametrize("layout", [1, 2])
def test_open_fun_game_opens_with_one_tile(layout):
    record = content(open_fun_game(FUN_PLIES, FUN_PIECES, layout))
    assert replayed(record) == {"board": "2,0,0,4" + EMPTY_ROWS, "score": 0, "moves": 1, "fours": 1}
    assert (len(record.opening), record.halved_score) == (1, True)


def test_an_illegal_open_fun_game_is_left_for_the_audit_to_judge():
    assert list(content(open_fun_game([(1, 0, 0), "left", (2, 3, 0)], FUN_PIECES)).directions) == [3]


def test_single_positions():
    assert content(SAVE).board == Board.parse("0,0/4,0")
    assert content("2 3\n2 0 0\n0 8 4\n20\n") == Position(Board.parse("2,0,0/0,8,4"), 20, computed_score=True)
    for code in ("gea8dc9765432121", "0xGEA8DC9765432121\n"):
        assert content(code) == Position(Board.parse("65536,16384,1024,256/8192,4096,512,128/64,32,16,8/4,2,4,2"))


REFUSED = [
    ("", "empty"),
    (" \r\n", "empty"),
    ("Hello there", "not a replay, a save or a table"),
    (b"GIF89a", "Save it as PNG"),
    (b"HPR2 and so on", "HPR2 is not supported"),
    (b"\1" * 8 + bytes(18), "not supported"),
    (b"\xff\xfe4\0x\0004\0-\0001\0_\0\0\xd8", "binary data"),
    ("replay_fib_abc", "not supported"),
    ("REPLAY_v4C_abc", "not supported"),
    ("replay_V9rpl_b64_abc", "not supported"),
    ("4x4-1_O00O0gO0", "2 of its 3 characters"),
    ("9x4-1_O00O0g", "outside 1 to 8"),
    ("4x4-1_O00", "before its two opening tiles"),
    ("4x4-1_O00O0gO0OO?O", "move 2: '?'"),
    ("4x4-1_O00O0gO0OO€O", "move 2: '€'"),
    ("4x4-1_O00O0gO08", "move 1: the spawn is neither"),
    ("4x4-1_O00O0gO40", "move 1: the spawn is off"),
    ("replay_ ", "before its two opening tiles"),
    ("replay_ $ì€", "move 2: '€'"),
    ("replay_2x4 $#", "move 1: the spawn is off"),
    (PREFIX + "UlBM*", "base64"),
    (PREFIX + base64.b64encode(b"RPL2" + bytes(20)).decode(), "do not start with RPL1"),
    (PREFIX + "UlBMMUQAAgABD2SEuUhc1w==", "checksum does not match"),
    (rpl1("4400"), "too short"),
    (rpl1("040002 0001"), "a side of the board is 0"),
    (rpl1("440000 0f64"), "no starting tiles"),
    (rpl1("220002 0004"), "opening tile"),
    (rpl1("220002 0001 1364"), "move 1: the spawn is off"),
    (rpl1("440002 0001 86"), "0x86 starts no known record"),
    (rpl1("440002 0001 0f"), "runs into the checksum"),
    (rpl1("440002 0001 830105"), "runs into the checksum"),
    (rpl1("440002 0001 84 0f64"), "after the end"),
    (rpl1("440002 0001 810000"), "takes back no move"),
    (rpl1("440002 0001 8504000000"), "diagonal move is not supported"),
    (rpl1("440002 0001 83080108"), "larger than 4 is not supported"),
    (rpl1("440002 0001 830209" + b"fibonacci".hex()), "'fibonacci' is not supported"),
    (open_fun_game(FUN_PLIES[:1], FUN_PIECES), "do not lead to its finalBoard"),
    (open_fun_game(FUN_PLIES[:2], FUN_PIECES), "no spawn"),
    (open_fun_game(FUN_PLIES, FUN_PIECES)[:-3], "ends too early"),
    (open_fun_game([(1, 1, 0), (1, 2, 0)], FUN_PIECES), "ply 2: spawns and slides do not alternate"),
    (open_fun_game([(1, 4, 0)], FUN_PIECES), "ply 1: the spawn is off"),
    (open_fun_game([(3, 1, 0)], FUN_PIECES), "ply 1, piece"),
    (open_fun_game([(1, 1, 0), "load"], FUN_PIECES), "'load' is not supported"),
    (open_fun_game(FUN_PLIES, FUN_PIECES[1:]), "no square board"),
    (SAVE.replace('"y":1', '"y":0'), "contradicts its place"),
    (SAVE.replace('"value":4', '"value":6'), "'6' is not a tile"),
    (SAVE.replace('"size":2', '"size":3'), "not 3 columns of 3"),
    (SAVE.replace('"score":4', '"score":true'), "score: it is not written as a whole number"),
    (SAVE.replace(",", ";", 1), "line 1, column 18"),
    ("// my save\n" + SAVE, "not a replay, a save or a table"),
    ('{"hello": 1}', "JSON of no known format"),
    ("2 3\n2 0 0\n", "1 row of the 2"),
    ("2 3\n2 0 0\n0 8\n20\n", "line 3: it has 2 cells"),
    ("2 3\n2 0 0\n0 8 5\n20\n", "5 is not a tile"),
    ("a87654321000", "--size"),
    ("0x121", "--size"),
    (native(version=2, moves={"new": "shape"}), "Upgrade exact2048"),
    (native(version=0), "version"),
    (native(colour="red"), "'colour' is no key"),
    (native()[:-1] + ', "moves": "R"}', "'moves' appears twice"),
    (native() + "{}", "more text after the end"),
    (native(moves="X"), "move 1: 'X'"),
    (native(moves="LL"), "its length is 1, but that of moves is 2"),
    (native(spawn_cells=[16]), "off the board"),
    (native(spawn_cells=[True]), "not a whole number"),
    (native(spawn_cells=[3.5]), "not a whole number"),
    (native(spawn_tiles=[8]), "neither a 2 nor a 4"),
    (native(times=[-1]), "times"),
    (native(seed=5), "seed: it is not text"),
    (native(seed=str(2**64)), "seed"),
    (native(size=[17, 4]), "1 to 16"),
    (native(opening=[]), "either an opening or a start"),
    (native(opening=[], start="0,0,0,0" + EMPTY_ROWS), "no tiles"),
    (native(undos=[{"after": 2, "steps": 1, "time": None}]), "more moves than there are"),
    (native(checkpoints=[{"after": 0, "undos": 1, "board": "2,0,0,0" + EMPTY_ROWS}]), "out of order"),
]


@pytest.mark.parametrize(("data", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(data, cause):
    assert cause in refusal(data)
