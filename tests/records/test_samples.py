"""Real files, and games whose ends are known from elsewhere."""

import json
from array import array
from pathlib import Path

import pytest

from exact2048 import Board, Game, records
from exact2048.records import UNKNOWN_TIME, Checkpoint, Position, Record, Undo
from tests.records.helpers import replayed

FIXTURES = Path(__file__).parent / "fixtures"
FORMATS = {
    "player_2x4_2026-09-21_5228.vrs": "verse",
    "player_3x3_2026-09-20_11976.vrs": "verse",
    "player_3x4_2026-09-20_71356.vrs": "verse",
    "opening_4x4.vrs": "verse",
    "old-verse-32768.txt": "verse-text",
    "open-fun-game.json": "open-fun-game",
    "open-fun-game-v1.json": "open-fun-game",
    "rpl1-one-move.txt": "rpl1",
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_real_replay_ends_as_its_source_states(public, name):
    document = records.read(public / name)
    assert document.format == FORMATS[name]
    assert replayed(document.content) == json.loads((public / "expected.json").read_text())[name]


@pytest.mark.parametrize("name", [name for name, kind in FORMATS.items() if kind == "verse"])
def test_a_real_verse_replay_is_written_back_byte_for_byte_even_by_way_of_rpl1(public, name):
    detour = records.parse(records.encode(records.read_record(public / name), "rpl1").data).content
    assert records.encode(detour, "verse") == ((public / name).read_bytes(), ())


def test_the_real_table_has_a_thousand_claims(public):
    claims = list(records.read(public / "final-boards.csv").content)
    assert [claim.row for claim in claims] == list(range(2, 1002))
    assert (claims[0].score, claims[0].moves, claims[0].others) == ("387208", "14880", {})
    assert not any(claim.problem for claim in claims)


def test_the_originals_save_lists_columns_first(data):
    board = Board.parse("0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16")
    assert records.read(data / "save.json").content == Position(board, 1320, won=False, keep_playing=False, over=False)


def test_version_1_of_our_record_keeps_opening():
    """The fixtures stand for files that users hold. They must never be edited."""
    assert records.read_record(FIXTURES / "version-1-custom.json") == Record(
        size=(2, 3),
        start=Board.parse("64,64,0/0,0,2"),
        start_score=600,
        directions=bytes([1, 3, 2]),
        cells=bytes([0, 2, 1]),
        fours=bytes([0, 1, 0]),
        times=array("q", [UNKNOWN_TIME, 250, 0]),
        undos=(Undo(1, 1, 40),),
        checkpoints=(Checkpoint(2, 1, Board.parse("128,0,4/2,0,0")),),
        retries=2,
        assisted=True,
        stated_score=728,
        halved_score=True,
        other_rules="its mode is 'capped'",
        notes={"player": "Zoë"},
    )
    game = Game((3, 4), seed=2**64 - 1, index=7)
    for direction in "LDRU" * 4:
        game.move(direction)
    assert records.read_record(FIXTURES / "version-1-seeded.json") == Record.from_game(game)
