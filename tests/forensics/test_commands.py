import csv
import json
import os
from dataclasses import replace

import pytest

from exact2048 import records
from exact2048.forensics import compare_files, compare_scores
from tests.forensics.helpers import TILES, played, recorded

LEGAL, ILLEGAL = "4x4-1_O00O0gO0O", "4x4-1_O00O0gO1M"


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def words(result):
    return " ".join(result.stdout.split())


def test_score_explains_the_published_game(cli):
    result = cli("score", TILES, "1,811,320", "--json")
    (found,) = lines(result)
    assert (result.exit_code, found["verdict"], found["fours"], found["moves"]) == (0, "consistent", 5891, 59_627)
    assert found["p_value"] == pytest.approx(0.3304, abs=5e-5)
    assert "not proved reachable" in " ".join(cli("score", TILES, 1_811_320).stdout.split())


@pytest.mark.parametrize(("board", "score", "status"), [("8 2", 10, 1), ("8 3", 16, 2), ("8 2", "many", 2)])
def test_score_has_a_status_for_impossible_and_for_unreadable(cli, board, score, status):
    assert cli("score", board, score).exit_code == status


def test_score_works_the_sum_step_by_step(cli):
    (found,) = lines(cli("score", "16 4 2 2", 44, "--explain", "--json"))
    worked = found["explanation"]
    assert [list(part.values()) for part in worked["parts"]] == [
        [16, 1, 4, 64, 16, 48],
        [4, 1, 2, 8, 4, 4],
        [2, 2, 1, 4, 4, 0],
    ]
    names = "total", "mass", "score_without_fours", "fours", "twos", "moves"
    assert [worked[name] for name in names] == [76, 24, 52, 2, 8, 8]
    assert "(24 - 4 x 2) / 2 = 8" in words(cli("score", "16 4 2 2", 44, "--explain"))
    assert "would take 2.5 spawned 4s" in words(cli("score", "16 4 2 2", 42, "--explain"))
    assert "is 4 more" in words(cli("score", "16 4 2 2", 56, "--explain"))


@pytest.mark.parametrize(
    ("arguments", "status", "untested"),
    [
        (["3,866,948"], 0, ["spawns"]),
        (["--score", 2048], 0, ["spawns"]),
        (["--top-tile", 2048, 20_160], 0, ["spawns"]),
        (["--top-tile", 4096, 20_000], 1, []),
        (["2048", "16", "4", "2", "--score", 20_160], 0, []),
        (["11 4 2 1", 20_160, "--exponents"], 0, []),
    ],
)
def test_strict_fails_whatever_is_untested(cli, arguments, status, untested):
    result = cli("score", *arguments, "--json")
    assert (result.exit_code, lines(result)[0]["untested"]) == (status, untested)
    strict = cli("score", *arguments, "--strict")
    assert strict.exit_code == max(status, len(untested))
    assert ("(spawns not tested)" in strict.stdout) == bool(untested)


@pytest.mark.parametrize("arguments", [["2048"], ["0000000000010242"], ["2048", "16", "4", "2"], ["2048 16 4 2"], []])
def test_a_score_that_may_be_missing_is_asked_for(cli, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "2048").mkdir()  # a checkout of the original
    result = cli("score", *arguments)
    assert (result.exit_code, result.stdout) == (2, "") and "missing" in result.stderr


def test_compare_gives_each_side_its_verdict(cli, tmp_path):
    arguments = ["compare", "--board", TILES, 1_790_000, 1_790_432]
    result = cli(*arguments, "--json", "--report", tmp_path / "gap.html")
    (found,) = lines(result)
    assert (result.exit_code, found["gap"], cli(*arguments, "--strict").exit_code) == (0, -432, 1)
    for side, score in zip("ab", arguments[-2:], strict=True):
        assert found[side]["verdict"] == "unlikely"
        assert found[side]["reasons"] == lines(cli("score", TILES, score, "--json"))[0]["reasons"]
    for shown in (words(cli(*arguments)), (tmp_path / "gap.html").read_text(encoding="utf-8")):
        assert "A is unlikely" in shown and "B is unlikely" in shown


def test_compare_shows_what_was_not_tested_of_a_replay(cli, tmp_path):
    for name, record in {"a": recorded(seed=1), "b": replace(recorded(seed=2), retries=3)}.items():
        (tmp_path / name).write_bytes(records.encode(record, "exact2048").data)
    arguments = ["compare", tmp_path / "a", tmp_path / "b"]
    (found,) = lines(cli(*arguments, "--json"))
    assert (found["a"]["untested"], found["b"]["untested"], found["untested"]) == ([], ["spawns"], ["spawns"])
    assert "B is consistent (spawns not tested)" in cli(*arguments).stdout
    assert (cli(*arguments).exit_code, cli(*arguments, "--strict").exit_code) == (0, 1)


@pytest.mark.parametrize("moves", range(60, 70))
def test_compare_recognises_a_board_shown_one_move_later(moves):
    earlier, later = played(moves=moves), played(moves=moves + 1)
    found = compare_scores(later.board, later.score - 8, earlier.score, board_b=earlier.board)
    (sentence,) = [reason for reason in found.reasons if "one move later" in reason]
    assert f"scores {later.score - earlier.score} points" in sentence and "A's tiles are what B's" in sentence
    assert f"the gap was {8} = 4 x 2" in sentence
    much_later = played(moves=moves + 3)
    found = compare_scores(much_later.board, much_later.score, earlier.score, board_b=earlier.board)
    assert "one move later" not in " ".join(found.reasons)


def test_the_gap_over_time_keeps_its_extremes(data):
    gaps = [point.gap for point in compare_files(data / "long-a.vrs", data / "long-b.vrs").gap_path]
    assert (min(gaps), max(gaps), gaps[-1]) == (-12_224, 65_496, 432) and len(gaps) < 500


def test_compare_explains_the_432_points(cli, data):
    for arguments in (["--board", TILES, 1_811_320, 1_810_888], [data / "long-a.vrs", data / "long-b.vrs"]):
        (found,) = lines(cli("compare", *arguments, "--json"))
        assert (found["same_tiles"], found["gap"], found["fours"]) == (True, 432, [5891, 5999])
        assert found["p_value"] == pytest.approx(0.253, abs=5e-4)
        assert "432 = 4 x 108" in " ".join(cli("compare", *arguments).stdout.split())


def test_compare_splits_a_gap_between_tiles_and_fours(cli):
    # Without any 4s the boards score 48 + 16 = 64 and 48 + 4 = 52.
    (found,) = lines(cli("compare", "--board", "16 8 2", "--board", "16 4 2", 60, 44, "--json"))
    assert (found["same_tiles"], found["gap"], found["tiles_gap"], found["fours_gap"]) == (False, 16, 12, 4)


def test_compare_finds_the_last_moment_with_the_same_tiles(cli, tmp_path):
    histories = []
    for seed in (1, 2):
        record = recorded(seed=seed)
        (tmp_path / f"{seed}.json").write_bytes(records.encode(record, "exact2048").data)
        histories.append({played(4, seed, move).board.tiles: move for move in range(len(record.directions) + 1)})
    last = max(histories[0].keys() & histories[1].keys(), key=sum)
    (found,) = lines(cli("compare", tmp_path / "1.json", tmp_path / "2.json", "--json"))
    assert [found[side]["moves"] for side in "ab"] == [history[last] for history in histories]
    assert found["same_tiles"] and not found["final"]["same_tiles"]


def test_the_report_of_a_comparison_audits_both_games(cli, data, tmp_path):
    cli("compare", data / "long-a.vrs", data / "long-b.vrs", "--report", tmp_path / "gap.html")
    assert (tmp_path / "gap.html").read_text().count("This game is unlikely under fair spawns") >= 2


def test_the_report_audits_a_game_that_can_be_read_only_once(cli, tmp_path):
    source, sink = os.pipe()
    os.write(sink, LEGAL.encode())
    os.close(sink)
    result = cli("compare", f"/dev/fd/{source}", "-", "--report", tmp_path / "gap.html", input=LEGAL)
    os.close(source)
    assert result.exit_code == 0
    assert (tmp_path / "gap.html").read_text().count("Every move is legal") == 2


def test_a_folder_gives_every_verdict_and_the_highest_status(cli, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "a.vrs").write_text(LEGAL)
    assert cli("audit", tmp_path).exit_code == 0
    (tmp_path / "inner" / "b.txt").write_text(ILLEGAL)
    assert cli("audit", tmp_path).exit_code == 1
    (tmp_path / "binary").write_bytes(bytes(range(256)))
    (tmp_path / "loop").symlink_to(tmp_path)
    result = cli("audit", tmp_path, tmp_path / "missing", "--json")
    assert result.exit_code == 2
    assert [(found["file"].removeprefix(f"{tmp_path}/"), found["verdict"]) for found in lines(result)] == [
        ("a.vrs", "consistent"),
        ("binary", "unreadable"),
        ("inner/b.txt", "illegal"),
        ("loop", "unreadable"),
        ("missing", "unreadable"),
    ]


def test_standard_input_is_audited(cli):
    assert lines(cli("audit", "-", "--json", input=ILLEGAL))[0]["first_bad_move"] == 1


def test_a_table_is_written_back_with_its_text_kept_as_text(cli, tmp_path):
    table, out = tmp_path / "claims.csv", tmp_path / "verdicts.csv"
    table.write_text("player,board,score\n=1+1,8 2,12\nAl,8 3,12\n\x1b[2JBo,8 2,14\n")
    result = cli("audit", table, "--out", out)
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["verdict"] for row in rows] == ["consistent", "unreadable", "impossible"]
    assert rows[0]["player"] == "'=1+1"
    assert "\x1b[2J" not in result.stdout and "chance alone" in result.stdout


@pytest.mark.parametrize("option", ["--out", "--report"])
def test_an_output_replaces_no_file_unasked_and_never_an_input(cli, tmp_path, option):
    game, kept = tmp_path / "game.vrs", tmp_path / "kept"
    game.write_text(LEGAL)
    kept.write_text("mine")
    assert cli("audit", game, option, kept).exit_code == cli("audit", game, option, game, "--overwrite").exit_code == 2
    assert (game.read_text(), kept.read_text()) == (LEGAL, "mine")
