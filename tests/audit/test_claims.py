"""A replay held to what is claimed for it: on the command line, in a table's row, or in its name."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from exact2048.forensics import audit_record
from tests.audit.helpers import B1320, game_of, record_of, said, save

GAME, OTHER = game_of(1), game_of(2)


@pytest.fixture(autouse=True)
def replays(here):
    save("case/ana/a.vrs", record_of(1))
    save("case/bo/b.vrs", record_of(2))


def table(text, name="case/claims.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_a_claimed_score_must_be_the_replays(audit):
    assert audit("case/ana/a.vrs", "--claim", f"{GAME.score:,}")[0] == 0
    status, [line] = audit("case/ana/a.vrs", "--claim", GAME.score + 4)
    assert (status, line["verdict"], line["score"], line["claimed_score"]) == (
        1,
        "impossible",
        GAME.score,
        GAME.score + 4,
    )
    assert f"{GAME.score:,}" in line["reasons"][0] and f"{GAME.score + 4:,}" in line["reasons"][0]
    assert audit("case/ana/a.vrs", "--claim", 0)[0] == audit("case/ana/a.vrs", "--claim", GAME.score // 2)[0] == 1


def test_a_claimed_board_or_list_of_tiles_must_be_the_replays(audit):
    assert audit("case/ana/a.vrs", "--claim-board", GAME.board)[0] == 0
    assert audit("case/ana/a.vrs", "--claim-board", " ".join(map(str, GAME.board.tiles)))[0] == 0
    for board in (OTHER.board, "2,4/8,16", "2048 16 4 2"):
        status, [line] = audit("case/ana/a.vrs", "--claim-board", board, "--claim", GAME.score)
        assert (status, line["verdict"]) == (1, "impossible") and str(board) in line["reasons"][0]


def test_a_halved_score_is_only_noted_for_the_program_that_halves(audit):
    path = save("fun.json", replace(record_of(1), halved_score=True))
    status, [line] = audit(path, "--claim", GAME.score // 2)
    assert status == 0 and "half" in line["remarks"][0]
    assert audit(path, "--claim", GAME.score + 4)[0] == 1


def test_a_claim_that_is_unclear_accuses_nobody(audit):
    assert audit("case", "--claim", 4) == (2, [])
    for path, claim in [("case/ana/a.vrs", "lots"), (table("board,score\n8 2,12\n"), "12")]:
        assert [line["verdict"] for line in audit(path, "--claim", claim)[1]] == ["unreadable"]


def test_a_claim_is_compared_with_a_save_and_judged_with_a_bare_board(audit, data, here):
    assert [audit(data / "save.json", "--claim", score)[0] for score in (1320, 1324)] == [0, 1]
    (here / "grid.txt").write_text(B1320.replace("/", "\n").replace(",", " "))
    assert [audit("grid.txt", "--claim", score, "--strict")[0] for score in (1320, 1321)] == [0, 1]


def test_an_illegal_replay_stays_illegal(audit, here):
    (here / "bad.vrs").write_text("4x4-1_O00O0gO1M")
    assert audit("bad.vrs", "--claim", 400)[1][0]["verdict"] == "illegal"


def test_a_row_is_held_to_the_replay_that_it_names(audit):
    rows = [f"Ana,{GAME.score},ana/a.vrs", f"Bo,{OTHER.score + 400},bo\\b.vrs", f"Cy,{GAME.score},./ana/a.vrs"]
    status, lines = audit(table("\n".join(["player,score,replay", *rows])))
    assert (status, [line["verdict"] for line in lines]) == (1, ["consistent", "impossible", "consistent"])
    assert (lines[0]["board"], lines[0]["moves"], lines[0]["untested"]) == (str(GAME.board), GAME.moves, [])
    assert (lines[1]["score"], lines[1]["claimed_score"]) == (OTHER.score, OTHER.score + 400)
    assert [line["duplicate_of"] for line in lines] == [None, None, "case/claims.csv, row 2"]


def test_a_row_may_claim_only_a_top_tile_or_a_board(audit):
    top = GAME.board.tiles[0]
    _, lines = audit(table(f"Highest tile,replay\n{top},ana/a.vrs\n4096,bo/b.vrs\n"))
    assert [line["verdict"] for line in lines] == ["consistent", "impossible"]
    _, lines = audit(table(f"board;replay\n{GAME.board};ana/a.vrs\n{GAME.board};bo/b.vrs\n"))
    assert [line["verdict"] for line in lines] == ["consistent", "impossible"]


def test_a_row_that_names_two_files_is_held_to_both(audit, data):
    shutil.copy(data / "save.json", "case/save.json")
    _, [line] = audit(table(f"score,screenshot,replay\n{GAME.score},save.json,ana/a.vrs\n"))
    assert (line["verdict"], line["moves"]) == ("impossible", GAME.moves) and "1,320" in said(line)


def test_a_row_is_held_to_its_screenshot_unless_that_is_in_doubt(audit, public):
    shots = public.parents[1] / "screenshots"
    rows = ["1358216,game-over-65536.png", "1358220,game-over-65536.png", "4,dark-landscape.png"]
    path = table("\n".join(["score,screenshot", *rows]))
    _, lines = audit(path, shots / "game-over-65536.png", shots / "dark-landscape.png", "--report", "r.html")
    assert [line["verdict"] for line in lines[:3]] == ["consistent", "impossible", "unreadable"]
    assert [line["picture"]["score"]["value"] for line in lines[:3]] == [1_358_216, 1_358_216, 832_440]
    page = Path("r.html").read_text(encoding="utf-8")
    assert page.count("Read from the picture") >= 3 and "proves nothing about how it was made" in page


def test_a_replay_is_no_duplicate_of_the_row_that_names_it(audit):
    table(f"player,score,replay\nAna,{GAME.score},a.vrs\nBo,,bo/b.vrs\n")
    status, lines = audit("case")
    assert (status, len(lines), {line["duplicate_of"] for line in lines}) == (0, 4, {None})


def test_a_row_reaches_only_files_that_were_given_or_lie_under_its_folder(audit, here):
    outside = save("outside.vrs", record_of(1))
    os.symlink(here / outside, here / "case" / "link.vrs")  # noqa: PTH211
    names = ["../outside.vrs", here / "outside.vrs", "link.vrs", "ana/../../outside.vrs", "missing.vrs"]
    path = table("score,replay\n" + "".join(f"{GAME.score},{name}\n" for name in names))
    status, lines = audit(path)
    assert (status, {(line["verdict"], line["board"]) for line in lines}) == (2, {("unreadable", None)})
    assert audit(path, "outside.vrs")[1][0]["board"] == str(GAME.board)


def test_a_name_that_could_mean_another_file_accuses_nobody(audit):
    save("case/bo/a.vrs", record_of(3))
    table(f"score,replay\n{GAME.score},a.vrs\n")
    assert "2 of the files given" in said(audit("case")[1][-1])
    save("flat.vrs", record_of(1))
    _, lines = audit(table(f"score,replay\n{GAME.score},x/flat.vrs\n{OTHER.score},y/flat.vrs\n"), "flat.vrs")
    assert [line["verdict"] for line in lines[:2]] == ["consistent", "unreadable"]


def test_a_row_without_its_file_is_judged_as_far_as_it_can_be(audit):
    rows = ["2048 16 4 2,20160,https://example.org/a.vrs", "2048 16 4 2,20160,yes", "2048 16 4 2,20161,gone.vrs"]
    _, lines = audit(table("\n".join(["board,score,replay", *rows])))
    assert [line["verdict"] for line in lines] == ["consistent", "consistent", "impossible"]
    assert "not followed" in said(lines[0])


@pytest.mark.parametrize(
    ("name", "remarked"),
    [
        (f"ana_4x4_2026-09-21_{GAME.score}.vrs", None),
        ("ana_4x4_2026-09-21_5228.vrs", "5,228"),
        ("score=96.vrs", "96"),
        ("ana 1,358,216 pts.vrs", "1,358,216"),
        ("best_999999.vrs", "999,999"),
        (f"best_999999_{GAME.score}.vrs", None),
        ("2048 game 17 (65536 tile).vrs", None),
        ("2026-09-21 18.30.44.vrs", None),
        ("20260921_183044.vrs", None),
        ("replay_1758479444000.vrs", None),
        ("seed_123456.vrs", None),
        ("player12345.vrs", None),
        ("123456.vrs", None),
        ("score_4/game.vrs", None),
    ],
)
def test_a_score_in_a_files_name_is_a_remark_if_it_differs(name, remarked):
    result = audit_record(record_of(1), name)
    assert result.verdict == "consistent"
    assert [remarked in remark for remark in result.remarks] == [True] * bool(remarked)


@pytest.mark.parametrize("name", ["a", "Ana/A.vrs", "https://example.org/files/a.vrs?dl=1"])
def test_a_name_is_matched_where_only_one_file_fits(audit, name):
    table(f"player,score,replay\nBo,{OTHER.score},b\nAna,{GAME.score + 400},{name}\nCy,{OTHER.score},c-1\n")
    _, ana, cy = audit("case")[1][-3:]
    assert (ana["verdict"], ana["named_file"]) == ("impossible", str(Path("case/ana/a.vrs")))
    assert (cy["verdict"], cy["named_file"], "not compared with a replay" in said(cy)) == ("consistent", None, True)


def test_a_numbered_copy_of_the_name_may_be_the_file_that_is_meant(audit):
    save("case/ana/a (2).vrs", record_of(3))
    table(f"score,replay\n{game_of(3).score},ana/a.vrs\n{GAME.score},ana/a.vrs\n")
    assert [(line["verdict"], line["named_file"][-7:-4]) for line in audit("case")[1][-2:]] == [
        ("consistent", "(2)"),
        ("consistent", f"a{os.sep}a"),
    ]


def test_where_most_rows_differ_from_their_replays_nobody_is_accused(audit):
    _, lines = audit(table("player,best score,replay\nAna,50000,ana/a.vrs\nBo,60000,bo/b.vrs\n"))
    assert [(line["row"], line["verdict"]) for line in lines] == [(row, "unreadable") for row in (None, 2, 3)]
