"""Input that has a second reading, or is written as people write: the right value, or a question. Never a guess."""

import datetime
import io
import json
import struct

import openpyxl
import pytest

from exact2048 import Board, Game, InputError, records
from exact2048.forensics import audit, audit_bytes, judge_claim
from exact2048.records import Position, ReadOptions, Record
from exact2048.records.claims import read_claim, read_row
from exact2048.records.refusals import DamagedMove
from tests.records.helpers import (
    PARTS,
    SAVE,
    SHEET,
    content,
    open_fun_game,
    packed,
    played,
    refusal,
    rpl1,
    verse_text,
    workbook,
)

B1320 = "0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16"
CELLS = [int(cell) for cell in B1320.replace("/", ",").split(",")]
GAME = played(moves=100)
VERSE = records.encode(Record.from_game(GAME), "verse").data.decode("latin-1")


def results(data):
    return list(audit_bytes(data.encode() if isinstance(data, str) else data))


def verdicts(data):
    return [str(result.verdict) for result in results(data)]


def said(result):
    return " ".join(result.reasons)


@pytest.fixture
def fault(data):
    return lambda name: list(audit(data / "faults" / name))


@pytest.mark.parametrize(
    "name",
    ["board-over-16-cells.csv", "board-over-4-cells.csv", "column-per-cell.csv", "form.csv", "moves-not-given.csv"],
)
def test_a_board_is_found_however_a_table_holds_it(fault, name):
    assert {(str(one.verdict), str(one.board), one.score) for one in fault(name)} == {("consistent", B1320, 1320)}


@pytest.mark.parametrize(
    "rows",
    [
        [["A", 1320, *CELLS]],
        [["A", 1320, *(cell or None for cell in CELLS)]],
        [["A", 1320, *B1320.split("/")]],
        [["A", 1320, *CELLS[:4]], *([None, None, *CELLS[at : at + 4]] for at in (4, 8, 12))],
    ],
    ids=["cells", "blank cells", "rows", "a block"],
)
def test_a_board_under_a_merged_header_is_read_whole_and_judged(rows):
    (result,) = results(workbook(Claims=[["player", "score", "board"], *rows]))
    assert (str(result.verdict), str(result.board)) == ("consistent", B1320)
    rows[0][1] = 9320
    assert verdicts(workbook(Claims=[["player", "score", "board"], *rows])) == ["impossible"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("leaderboard.csv", ["consistent"] * 4),
        ("size-column.csv", ["impossible", "consistent"]),
        ("unquoted-thousands.csv", ["unreadable", "consistent"]),
        ("skipped-sheets.xlsx", ["consistent", "unreadable", "unreadable"]),
    ],
)
def test_each_row_gets_its_own_verdict(fault, name, expected):
    assert [str(result.verdict) for result in fault(name)] == expected


def test_a_question_names_its_doubt(fault):
    assert "comma in 20,160" in said(fault("unquoted-thousands.csv")[0])
    _, guessed, headless = fault("skipped-sheets.xlsx")
    assert (guessed.sheet, "--score-column" in said(guessed)) == ("Week 2", True)
    assert "'Week 3' was not read" in said(headless)


@pytest.mark.parametrize(
    ("name", "score", "moves"),
    [
        ("results.jsonl", 319_396, 11_880),
        ("verse-save.json", 319_396, 11_880),
        ("rows.rpl", 444, 60),
        ("grid.txt", None, None),
        # Two 8s, two 4s and three 2s, made from 2s alone, score 2 x 16 + 2 x 4.
        ("open-fun-game-after-undo.json", 40, 15),
    ],
)
def test_other_programs_files_are_read(fault, name, score, moves):
    (result,) = fault(name)
    assert (str(result.verdict), result.score, result.moves) == ("consistent", score, moves)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("player,board,moves,score,note\nA,2048 1024 4 2,1,397,29140", "comma in 1,397"),
        ("board,score,note\n2048 16 4,2,20160", "cells beside it"),
        ("player;score;board;rest\nA;20160;16 4 2;2048", "cells beside it"),
        ("player,board,score\nA,4,20160", "cells beside it"),
        ("Team,Points\nA,25", "too few other rows"),
        ("Player,Total score\nA,5000000", "add up several games"),
        ("Player,Score,Top tile\nA,1358260,16", "exponent"),
        ("Score,Best score,Board\n25,20160,2048 16 4 2", "could also be the score"),
        ("score,board\n1320,0 4 2 4 0 2 8 4 4 8 32 4 16 64 128", "part of the board may be missing"),
        ("score,board\n40640,2048 x 2", "mean 'times'"),
        ("size,score\nlarge,5000000", "larger than 4x4"),
        ("board,score\n2048 256 8 4,\n16 4 2 2,21500", "rows above or below"),
        ("board;score\n16 4 2;48.000", "could be 48 or 48000"),
        ("16 8\n4 2\n2", "score or one more tile"),
        ("replay_01.txt", "name of a file"),
        ("Replay: 2 games", "other words on its line"),
    ],
)
def test_where_another_reading_would_pass_the_answer_is_a_question(text, doubt):
    last = results(text)[-1]
    assert (str(last.verdict), doubt in said(last)) == ("unreadable", True)


@pytest.mark.parametrize(
    "text",
    [
        "rank,board,score,seconds\n2,2048 16 4 2,20162,128",
        "board,score,moves\n16 4 2,444,160",
        "Position,Score\n1,20161\n2,20160",
        f"Position;Score\n{B1320};9320",
        "board;score\n2048,16/4,2;20160",
        "board,score\nfedcba9876543211,20160",
    ],
)
def test_a_claim_that_fails_in_every_reading_is_still_impossible(text):
    assert verdicts(text)[0] == "impossible"


@pytest.mark.parametrize("text", ["Results on 5x5\nname,score\nA,5000000", "Board,Score\n5x5,5000000"])
def test_a_size_may_be_named_anywhere(text):
    assert verdicts(text) == ["consistent"]


def test_a_comment_about_a_score_is_no_header():
    assert verdicts("Best score;comment;;\n20;score;a;b\n8;21;;\n") == ["consistent"] * 2


def test_a_title_about_scores_is_no_header():
    assert verdicts("Leaderboard, by score\n\nYour score,Highest tile\n756,64\n0,2") == ["consistent"] * 2


def test_a_second_header_changes_the_columns():
    text = "board,score,moves\n2048 16 4 2,20160,940\n\nboard,moves,score\n2048 16 4 2,940,20160\n"
    assert verdicts(text) == ["consistent"] * 2


@pytest.mark.parametrize(("board", "score"), [("Поле", "очки"), ("2", "3"), ("b", "C"), (None, "Очки")])
@pytest.mark.parametrize("encoding", ["cp1251", "gbk"])
def test_columns_and_encodings_can_be_named(board, score, encoding):
    data = f"Итоги\nИгрок;Поле;Очки\nЮля;{B1320};1320\n".encode(encoding)
    (claim,) = records.parse(data, options=ReadOptions(encoding, board, score)).content
    assert (claim.row, claim.board, claim.score, claim.moves, claim.others) == (3, B1320, "1320", "", {"Игрок": "Юля"})


def test_a_table_without_a_header_is_read_by_its_columns_numbers():
    table = records.parse(f"{B1320};1320\n2 2;0".encode(), options=ReadOptions(None, "1", "2")).content
    assert [(claim.row, claim.board, claim.score) for claim in table] == [(1, B1320, "1320"), (2, "2 2", "0")]


def test_a_wrong_option_is_named():
    with pytest.raises(InputError, match="no column 'Punkte'"):
        records.parse(b"board,score\n2 2,0", options=ReadOptions(score_column="Punkte"))
    with pytest.raises(InputError, match="not the name of an encoding"):
        ReadOptions("base64")


@pytest.mark.parametrize(("name", "encoding"), [("Юля", "cp1251"), ("李雷", "gbk")])
def test_verdicts_are_right_without_the_encoding(name, encoding):
    assert verdicts(f"name,board,score\n{name},2048 16 4 2,20160".encode(encoding)) == ["consistent"]


@pytest.mark.parametrize(("heading", "options"), [("board", ReadOptions(exponents=True)), ("Board (log2)", None)])
def test_exponents_are_read_when_they_are_said_to_be(heading, options):
    (claim,) = records.parse(f"{heading};score\n11 4 2 1;20160".encode(), options=options).content
    assert read_row(claim).content.tiles == (2048, 16, 4, 2)


def test_a_sheet_of_notes_is_named_and_a_damaged_one_keeps_its_good_rows():
    (result,) = results(workbook(About=[["Read me"]], Claims=[["board", "score"], [B1320, 1320]]))
    assert (str(result.verdict), "'About'" in said(result)) == ("consistent", True)
    cut = PARTS[SHEET].replace("</worksheet>", " " * 20_000 + "<row><c></row>")
    first, last = content(packed({SHEET: cut}))
    assert (first.score, first.problem, "not read to its end" in last.problem.place) == ("16", None, True)


def test_dates_and_durations_are_carried_through_as_shown():
    book = openpyxl.Workbook()
    book.active.append(["score", "time", "a", "b", "c"])
    book.active.append([16, datetime.timedelta(hours=26, minutes=3), *[46285] * 3])
    for column, built_in in zip("CDE", (31, 57, 58), strict=True):
        book.active[f"{column}2"]._style = openpyxl.styles.cell_style.StyleArray([0, 0, 0, built_in, 0, 0, 0, 0, 0])
    book.save(stream := io.BytesIO())
    (claim,) = content(stream.getvalue())
    assert claim.others == {"time": "26:03:00"} | dict.fromkeys("abc", "2026-09-20")


@pytest.mark.parametrize(
    ("text", "tiles"),
    [
        ("65k 32k 16k 64K 131k 2", (131072, 65536, 65536, 32768, 16384, 2)),
        ("2^11 2**4 2² 2", (2048, 16, 4, 2)),
        ("128+64 + 4+2", (128, 64, 4, 2)),
        ("2048 16 4\n2", (2048, 16, 4, 2)),
        ("exponents: 11 4 2 1", (2048, 16, 4, 2)),
    ],
)
def test_tiles_are_read_as_people_write_them(text, tiles):
    assert read_claim(text, None).content[:3] == (tiles, (4, 4), None)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{empty} {empty} {empty}\n{empty} 4 2\n2 8 {empty}" for empty in ("x", "*", "__", "--")),
        "| -- | -- | -- |\n|----|----|----|\n| -- | 4 | 2 |\n| 2 | 8 | -- |",
        ",,\n,4,2\n2,8,",
        "array([[0, 0, 0],\n       [0, 4, 2],\n       [2, 8, 0]], dtype=uint16)",
        "np.array([[0., 0., 0.], [0., 4., 2.], [2., 8., 0.]])",
    ],
)
def test_an_empty_row_is_never_lost(text):
    assert str(Board.parse(text)) == "0,0,0/0,4,2/2,8,0"


def test_a_list_on_two_lines_is_not_accused_as_a_small_board():
    claim = judge_claim("2048 16\n4 2", 20160)
    assert (str(claim.verdict), claim.board, "read as a list" in said(claim)) == ("consistent", None, True)


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("2048 16 4 2", "seems to be missing"),
        ("256 64 4 2 2 040", "could be 040 or 2 040"),
        ("2048", "--score 2048"),
        ("4 2", "missing"),
    ],
)
def test_a_last_word_that_may_be_no_score_gets_a_question(cli, words, question):
    result = cli("score", *words.split())
    assert (result.exit_code, question in " ".join(result.stderr.split())) == (2, True)


def test_an_f_that_may_be_a_larger_tile_is_not_accused():
    with pytest.raises(InputError, match="larger tile or a wall"):
        judge_claim("fe00210000000000", 1_181_140)  # which fits 65536, 16384, 4 and 2


@pytest.mark.parametrize("start", ["replay_4x4", "replay:", "replay:4x4", "replay", "Replay_"])
def test_the_older_verse_text_may_start_in_any_of_its_ways(start):
    assert content(verse_text(GAME).replace("replay_", start)) == content(verse_text(GAME))


def test_a_colon_after_the_bare_word_may_be_an_opening_tile():
    seeded = next(game for game in (played(seed=n) for n in range(999)) if verse_text(game)[7] == ":")
    assert content(verse_text(seeded).replace("replay_", "replay")) == content(verse_text(seeded))


def test_a_small_old_replay_may_number_its_directions_as_the_new_format_does():
    game = played((3, 4))
    swapped = Game((3, 4), seed=1)
    swapped._past = [(state, {0: 0, 1: 3, 2: 1, 3: 2}[way], spawn) for state, way, spawn in game._past]
    assert content(verse_text(swapped).replace("_", "_3x4", 1)).directions == Record.from_game(game).directions


@pytest.mark.parametrize(
    "text", [VERSE, verse_text(GAME), records.encode(Record.from_game(GAME), "rpl1").data.decode()]
)
@pytest.mark.parametrize("around", ["{}\nthx", "thx\n{}", "```\n{}\n```\nthx", "thx: {}", "'{}'\r\n\r\nthx\r\n"])
def test_words_around_a_replay_are_named_and_left_out(text, around):
    (result,) = results(around.format(text))
    assert (str(result.verdict), result.board, result.moves, "'thx" in said(result)) == (
        "consistent",
        GAME.board,
        100,
        True,
    )


@pytest.mark.parametrize("chat", ["score 1,320\n2048", "my best score, at last\n2048"])
def test_talk_of_a_score_does_not_make_a_replay_a_table(chat):
    assert content(f"{VERSE}\n{chat}") == content(VERSE)


def test_a_word_that_happens_to_be_a_legal_move_is_not_played():
    assert content("4x4-1_O00O0gO0O\nthx") == content("4x4-1_O00O0gO0O") != content("4x4-1_O00O0gO0Othx")


def test_an_illegal_replay_does_not_pass_for_being_wrapped_or_followed_by_words():
    forged = VERSE[:150] + VERSE[153:]
    wrapped = "\n".join(forged[at : at + 72] for at in range(0, len(forged), 72))
    old = verse_text(GAME)[:50] + verse_text(GAME)[51:]
    assert verdicts(f"{wrapped}\nthx\n{forged}\nthx\n{old} \nthx") == ["illegal", "illegal", "unreadable"]
    assert verdicts(f"{old[:40]}\n{old[40:]}") == verdicts(wrapped.replace("\n", "\nsee below\n", 1)) == ["unreadable"]


def test_replays_on_several_lines_are_several_games():
    text = f"{VERSE}\n4x4-1_O00O0gO0\n{verse_text(played(moves=7))}\n"
    assert [(str(one.verdict), one.moves) for one in results(text)] == [
        ("consistent", 100),
        ("unreadable", None),
        ("consistent", 7),
    ]
    assert "holds 3 games" in refusal(text)


def test_a_spawn_lost_to_undo_is_recovered_or_undo_is_named(data):
    text = (data / "faults" / "open-fun-game-after-undo.json").read_text()
    assert "undo" in refusal(text.replace("[0, 0, 1, 3,", "[0, 0, 1, 9,"))
    assert "undo" in refusal(text.replace(', "retries": 1', ""))
    assert "settings" in said(*results(open_fun_game([(1, 0, 0), "left", (2, 3, 0)], [0] * 16)))


@pytest.mark.parametrize(("stated", "verdict"), [(263_944, "consistent"), (263_948, "impossible")])
def test_open_fun_games_value_for_its_256k_tile_is_only_noted(stated, verdict):
    game = Game(board=Board.parse("131072,131072,0,0,0" + "/0,0,0,0,0" * 4), seed=1)
    game.move("left")
    saved = json.loads(records.encode(Record.from_game(game)).data) | {"stated_score": stated, "halved_score": True}
    (result,) = results(json.dumps(saved))
    assert (str(result.verdict), f"{stated:,}" in said(result)) == (verdict, True)


def test_a_save_that_contradicts_itself_says_how(fault):
    (result,) = fault("save-false-flags.json")
    assert "still has a move" in said(result) and "largest tile is 128" in said(result)
    assert "no game writes its score as text" in refusal(SAVE.replace('"score":4', '"score":"Infinity"'))


def test_rows_of_positions_must_follow_from_one_another(data):
    rows = bytearray((data / "faults" / "rows.rpl").read_bytes())
    rows[25 * 30 : 25 * 30 + 8] = struct.pack("<Q", 0x1234_0000_0000_0001)
    (result,) = results(bytes(rows))
    assert (str(result.verdict), result.first_bad_move) == ("illegal", 30)


def test_a_grid_may_have_its_score_on_a_line():
    for text in (f"Score: 1,320\n{B1320}", f"score 1,320\n{B1320}", B1320.replace("/", "\r\n") + "\r\n1320\r\n"):
        assert content(text) == Position(Board.parse(B1320), 1320)


@pytest.mark.parametrize(
    "data",
    [
        "4x4-1_O00O0gO0OO08",
        "replay_2x4 $ì#",
        rpl1("220002 0001 0764 1364"),
        rpl1("220002 0001 0764 8032 1364"),
        '{"format":"exact2048","version":1,"size":[2,2],"opening":[{"cell":1,"tile":2}],"moves":"LR",'
        '"spawn_cells":[1,0],"spawn_tiles":[2,8]}',
    ],
)
def test_a_spawn_that_no_record_can_hold_leaves_the_moves_before_it(data):
    with pytest.raises(DamagedMove, match="move 2") as caught:
        content(data)
    assert len(caught.value.record.directions) == 1
