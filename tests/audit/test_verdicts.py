"""Files that once got a false proof, a hollow pass or a needless refusal, each with its right verdict."""

import csv
import json
import subprocess
import sys
from dataclasses import replace

import pytest
from openpyxl import Workbook

from exact2048 import Board, Game, records
from exact2048.records import Record, Undo
from tests.audit.helpers import B1320, DOUBTFUL, record_of, said, save

LEGAL = "4x4-1_O00O0gO0O"
LADDER = " ".join(str(2**power) for power in range(17, 1, -1))
OK, NO, UNCLEAR = "consistent", "impossible", "unreadable"


def verdicts(lines):
    return [line["verdict"] for line in lines]


@pytest.mark.parametrize(
    ("name", "status", "expected"),
    [
        ("leaderboard.csv", 0, [OK] * 4),
        ("unquoted-thousands.csv", 2, [UNCLEAR, OK]),
        ("size-column.csv", 1, [NO, OK]),
        ("no-boards.csv", 2, [UNCLEAR, OK, OK, UNCLEAR, UNCLEAR, UNCLEAR]),
        ("grid.txt", 0, [OK]),
    ],
)
def test_each_row_gets_its_verdict(audit, faults, name, status, expected):
    found, lines = audit(faults / name)
    assert (found, verdicts(lines)) == (status, expected)


@pytest.mark.parametrize(
    "name",
    ["board-over-16-cells.csv", "board-over-4-cells.csv", "column-per-cell.csv", "form.csv", "moves-not-given.csv"],
)
def test_a_board_is_read_however_the_table_lays_it_out(audit, faults, name):
    status, lines = audit(faults / name, "--strict")
    assert status == 0 and lines
    assert {(line["verdict"], line["board"], line["score"], line["fours"]) for line in lines} == {(OK, B1320, 1320, 11)}


def test_a_board_under_a_merged_header_is_read_whole(audit, here):
    book = Workbook()
    book.active.append(["player", "score", "board"])
    book.active.append(["A", 1320, *(tile for row in Board.parse(B1320).rows for tile in row)])
    book.active.merge_cells("C1:R1")
    book.save("merged.xlsx")
    assert [(line["verdict"], line["board"]) for line in audit("merged.xlsx")[1]] == [(OK, B1320)]


@pytest.mark.parametrize(
    ("name", "score", "moves"),
    [("results.jsonl", 319_396, 11_880), ("verse-save.json", 319_396, 11_880), ("rows.rpl", 444, 60)],
)
def test_other_programs_files_are_judged(audit, faults, name, score, moves):
    status, [line] = audit(faults / name)
    assert (status, line["score"], line["moves"]) == (0, score, moves)


def test_a_rank_is_no_board_and_a_score_without_one_shows_little(audit, faults):
    status, lines = audit(faults / "leaderboard.csv", "--strict")
    assert [(line["score"], line["board"], line["untested"]) for line in lines] == [
        (score, None, ["spawns"]) for score in (20160, 20100, 10100, 9100)
    ]
    assert status == 1
    # With a top tile of 2^11 on 16 cells: from 9 * 2^11 to (7 * 10 + 8) * 2^11 + 4.
    assert (lines[0]["top_tile"], lines[0]["score_range"]) == (2048, [18_432, 159_748])


def test_a_comma_inside_a_number_is_named(audit, faults):
    assert "comma" in said(audit(faults / "unquoted-thousands.csv")[1][0])


def test_no_sheet_is_dropped_in_silence(audit, faults):
    status, lines = audit(faults / "skipped-sheets.xlsx")
    assert status and len({line["sheet"] for line in lines}) == 3


def test_a_list_of_tiles_on_two_lines_is_no_small_board(audit, here):
    (here / "t.csv").write_text('board,score\n"2048 16\n4 2",20160\n"2048 16 4\n2",20160\n')
    assert verdicts(audit("t.csv")[1]) == [OK, OK]


@pytest.mark.parametrize("start", ["replay_", "replay_4x4", "replay:", "replay:4x4", "replay"])
def test_old_verse_text_is_one_game_however_it_starts(audit, here, start):
    (here / "old.txt").write_text(f"{start} $ì", encoding="utf-8")
    status, [line] = audit("old.txt")
    assert (status, line["board"], line["score"]) == (0, "4,0,0,2/0,0,0,0/0,0,0,0/0,0,0,0", 4)


def test_a_line_after_a_replay_is_noted_and_two_replays_are_two_games(audit, here):
    (here / "thanks.txt").write_text(f"{LEGAL}\nthx\n")
    status, [line] = audit("thanks.txt")
    assert (status, line["moves"]) == (0, 1) and "thx" in line["remarks"][0]
    (here / "two.txt").write_text(f"{LEGAL}\n4x4-1_O00O0gO1M\n")
    assert [(line["game"], line["verdict"]) for line in audit("two.txt")[1]] == [(1, OK), (2, "illegal")]


def test_open_fun_games_undo_is_no_damage_and_no_accusation(audit, faults):
    _, [line] = audit(faults / "open-fun-game-after-undo.json")
    assert line["verdict"] in (OK, UNCLEAR) and "undo" in said(line)


def test_open_fun_games_misvalued_tile_is_only_noted(audit, here):
    game = Game(board=Board.parse("131072,131072/0,0"), seed=1)
    game.move("left")
    record = replace(Record.from_game(game), stated_score=263_944)
    assert audit(save("plain.json", record))[1][0]["verdict"] == NO
    _, [line] = audit(save("fun.json", replace(record, halved_score=True)))
    assert (line["verdict"], line["score"]) == (OK, 262_144) and "263,944" in said(line)


def test_invented_boards_do_not_pass_in_a_table(audit, here):
    empty = "/0 0 0 0" * 3
    rows = [
        ("2048 2", 20108),
        ("2048 1024 512 4", 33000),
        ("2048 2 0 0" + empty, 20108),
        ("2 " * 16, 0),
        ("4 0 0 0" + empty, 4),
    ]
    rows += [("8 4 0 0" + empty, 20), (LADDER, 3_884_500)]
    (here / "t.csv").write_text("board,score\n" + "".join(f"{board},{score}\n" for board, score in rows))
    assert verdicts(audit("t.csv", "--score-column", "score")[1]) == [NO] * 6 + ["unlikely"]


def test_a_saves_false_flags_and_a_cheat_scripts_save_are_named(audit, faults, here):
    _, [line] = audit(faults / "save-false-flags.json")
    assert "won" in " ".join(line["remarks"]) and "over" in " ".join(line["remarks"])
    cells = [[{"position": {"x": x, "y": y}, "value": 2048} for y in range(4)] for x in range(4)]
    (here / "cheat.json").write_text(json.dumps({"grid": {"size": 4, "cells": cells}, "score": "lots", "won": True}))
    status, [line] = audit("cheat.json")
    assert status and "no game writes" in said(line).lower()


def test_tiles_are_read_as_people_write_them(audit, here):
    (here / "t.csv").write_text("board;score\n2k 16 4 2;20160\n2^11 2^4 4 2;20160\n2048+16+4+2;20160\n")
    assert [(line["verdict"], line["fours"]) for line in audit("t.csv")[1]] == [(OK, 93)] * 3
    (here / "e.csv").write_text("board;score\n0 2 1 2/0 1 3 2/2 3 5 2/4 6 7 4;1320\n")
    assert audit("e.csv", "--exponents")[1][0]["board"] == B1320


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "Иван"), ("gbk", "玩家")])
def test_a_name_is_kept_with_its_encoding_and_the_verdict_is_right_without(audit, here, encoding, name):
    (here / "t.csv").write_bytes(f"player,board,score\n{name},2048 16 4 2,20160\n".encode(encoding))
    assert verdicts(audit("t.csv")[1]) == [OK]
    assert audit("t.csv", "--encoding", encoding)[1][0]["notes"] == {"player": name}


def test_columns_are_named_in_any_language(audit, here):
    (here / "t.csv").write_text("nimi,lauta,pisteet\nA,2048 16 4 2,20160\nB,2048 16 4 2,20161\n")
    assert verdicts(audit("t.csv", "--board-column", "lauta", "--score-column", "pisteet")[1]) == [OK, NO]


UNTESTED = {
    "rigged-retries.json": (["spawns"], "consistent (spawns not tested)"),
    "custom-start.json": (["start", "score"], "consistent (start and score not tested)"),
    "grid.txt": (["score"], "consistent (score not tested)"),
}


@pytest.mark.parametrize("name", UNTESTED)
def test_what_is_untested_stands_beside_the_verdict_everywhere(cli, audit, faults, here, name):
    untested, words = UNTESTED[name]
    faults = faults if name == "grid.txt" else DOUBTFUL
    status, [line] = audit(faults / name, "--out", "o.csv", "--report", "one.html")
    assert (status, line["verdict"], line["untested"]) == (0, OK, untested)
    assert audit(faults / name, "--strict")[0] == 1
    assert next(csv.DictReader((here / "o.csv").read_text().splitlines()))["untested"] == " ".join(untested)
    assert words in (here / "one.html").read_text(encoding="utf-8").partition("</title>")[0]
    assert words in " ".join(cli("audit", faults / name).stdout.splitlines()[:2])

    many = " ".join(cli("audit", *[faults / name] * 11, "--report", "many.html").stdout.split())
    page = (here / "many.html").read_text(encoding="utf-8")
    assert "All 11 consistent, 11 not fully tested" in many and page.count(words) >= 11


def test_other_rules_or_undoing_everything_hide_no_rigged_game_behind_a_plain_pass(audit, here):
    assert verdicts(audit(DOUBTFUL / "rigged.json")[1]) == ["unlikely"]
    rigged = records.read_record(DOUBTFUL / "rigged.json")
    assert audit(save("rules.json", replace(rigged, other_rules="its mode is 'easy'")))[1][0]["untested"] == ["spawns"]

    same_opening = (seed for seed in range(5000) if set(Game(seed=seed).opening) == set(rigged.opening))
    fair = next(record for record in map(record_of, same_opening) if len(record.cells) >= len(rigged.cells))
    both = {column: getattr(fair, column) + getattr(rigged, column) for column in ("directions", "cells", "fours")}
    hidden = replace(rigged, **both, undos=(Undo(len(fair.directions), len(fair.directions)),))
    _, [line] = audit(save("undone.json", hidden))
    assert (line["verdict"], line["untested"]) == (OK, ["spawns"])


def test_strict_passes_a_game_that_is_fully_tested(audit, here):
    assert audit(save("game.vrs", record_of(1)), "--strict")[0] == 0


def test_only_excel_gets_a_byte_order_mark(audit, here):
    (here / "t.csv").write_text("player,board,score\nZoë,2048 16 4 2,20160\n", encoding="utf-8")
    audit("t.csv", "--out", "plain.csv")
    audit("t.csv", "--out", "excel.csv", "--excel")
    plain = (here / "plain.csv").read_bytes()
    assert plain.startswith(
        b"file,sheet,row,format,verdict,board,score,moves,fours,first_bad_move,undos,p_value,flagged_tests,reasons,"
    )
    assert plain.splitlines()[0].endswith(b",player")
    assert (here / "excel.csv").read_bytes() == b"\xef\xbb\xbf" + plain and "Zoë".encode() in plain


def test_an_audit_does_not_audit_its_own_output_and_says_so(cli, audit, here):
    save("d/game.vrs", record_of(1))
    command = "d", "--out", "d/x.csv", "--report", "d/x.html", "--overwrite", "--excel"
    assert audit(*command) == audit(*command) == audit("d") == (0, audit("d/game.vrs")[1])
    assert "x.csv" in cli("audit", "d").stdout
    assert verdicts(audit("d/x.csv")[1]) == [OK]


def test_the_table_is_written_though_nobody_reads_the_output(here):
    (here / "t.csv").write_text("board,score\n" + "8 2,10\n" * 1500)
    command = [sys.executable, "-m", "exact2048", "audit", "t.csv", "--out", "o.csv", "--json"]
    command += ["--score-column", "score"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 1 and len((here / "o.csv").read_text().splitlines()) == 1 + 1500
