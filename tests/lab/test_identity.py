"""`lab identity` on files, and its walk through the first moves."""

import csv
import json
from dataclasses import replace
from itertools import pairwise

import pytest

from exact2048 import Board, Game, lab, records
from exact2048.lab import snapshots
from exact2048.rules.policies import play
from tests.forensics.helpers import changed, played, recorded


def checked(cli, *arguments):
    result = cli("lab", "identity", *arguments, "--json")
    return result.exit_code, json.loads(result.stdout)


def printed(cli, *arguments):
    return " ".join(cli("lab", "identity", *arguments).stdout.split())


def saved(path, record):
    path.write_bytes(records.encode(record, "exact2048").data)
    return path


def table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("board", "score"), *rows])
    return path


def sampled(*moves):
    return [(str(game.board), game.score) for game in (played(moves=count) for count in moves)]


def test_every_snapshot_of_the_constructed_long_games_fits(cli, data):
    status, found = checked(cli, data / "long-a.vrs", data / "long-b.vrs")
    assert (status, found["snapshots"], [game["fours"] for game in found["files"]]) == (0, 119_148, [5891, 5999])
    assert all(found[name] is True for name in ("holds", "verified", "whole", "never_negative", "equal_to_count"))


@pytest.mark.parametrize(("error", "broken"), [(2, "whole"), (4, "equal_to_count"), (4000, "never_negative")])
def test_a_wrong_sum_of_merges_is_found(tmp_path, monkeypatch, error, broken):
    end = snapshots.play_back(recorded())
    end.states.tallies[30:, 0] += error
    monkeypatch.setattr(snapshots, "play_back", lambda record: replace(end, score=end.score + error))
    found = lab.verify_identity(saved(tmp_path / "game", recorded())).as_json()
    assert (found["holds"], found[broken]) == (False, False) and "fails after move 30" in found["reasons"][0]


def test_an_illegal_replay_is_checked_up_to_its_bad_move_and_does_not_pass(cli, tmp_path):
    record = recorded()
    record = replace(record, fours=changed(record.fours, 20, 1 - record.fours[20]))
    status, found = checked(cli, saved(tmp_path / "game", record), "--steps", 50)
    assert (status, found["holds"], found["snapshots"], len(found["steps"])) == (1, False, 21, 21)


def test_a_custom_start_is_subtracted(cli, tmp_path):
    game = play(Game(board=Board.parse("64,32,0/0,0,0/0,0,8"), score=500, seed=1), "random")
    status, found = checked(cli, saved(tmp_path / "game", records.Record.from_game(game)), "--steps", 1000)
    assert (status, found["snapshots"], found["files"][0]["fours"]) == (0, game.moves + 1, game.fours)
    assert found["steps"][-1]["identity_score"] == game.score - 500


def test_the_table_of_snapshots_is_the_game_and_reads_back(cli, tmp_path):
    games = [saved(tmp_path / f"={seed}.json", recorded(seed=seed, moves=40)) for seed in (1, 2)]
    cli("lab", "identity", *games, "--out", out := tmp_path / "out.csv", "--plot", plot := tmp_path / "fours.svg")
    rows = list(csv.DictReader(out.read_text(encoding="utf-8").splitlines()))
    for moves, row in enumerate(rows[:41]):
        game = played(moves=moves)
        wanted = game.board, game.score, moves, game.fours, game.fours
        assert [row[name] for name in ("board", "score", "moves", "implied_fours", "counted_fours")] == list(
            map(str, wanted)
        )
    assert "95% of fair games" in plot.read_text(encoding="utf-8")
    status, found = checked(cli, out)
    assert (status, found["games"], found["snapshots"]) == (0, 2, 82)


def test_rows_from_one_game_pass_but_verify_nothing(cli, tmp_path):
    status, found = checked(cli, table(tmp_path / "rows.csv", sampled(0, 10, 10, 11, 60)))
    assert (status, found["holds"], found["verified"], found["snapshots"], found["whole"]) == (0, True, False, 5, None)
    assert "verify neither the identity nor that the game can be played" in printed(cli, tmp_path / "rows.csv")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (sampled(60, 30, 10), "from the bottom up"),
        (sampled(10, 60, 30), "Row 4 cannot come after row 3: every move raises the sum"),
        ([("32 4 2", 120), ("32 8 4 2", 144)], "would have to fall, from 3 to 1"),
        ([("32 4 2", 128), ("32 4 4 2", 124)], "needs 2 more spawned 4s, but the sum of the tiles rises by 4"),
        ([("32 4 2", 128), ("32 8 4 2", 130)], "Row 3 is impossible"),
        ([("32 4 2", 130)], "Row 2 is impossible"),
    ],
)
def test_rows_that_cannot_be_one_games_fail(cli, tmp_path, rows, words):
    status, found = checked(cli, table(tmp_path / "rows.csv", rows), "--plot", tmp_path / "fours.png")
    assert (status, found["holds"]) == (1, False) and words in " ".join(found["reasons"])


def test_a_row_that_cannot_be_read_is_named(cli, tmp_path):
    result = cli("lab", "identity", table(tmp_path / "rows.csv", [("32 4 2", 128), ("32 3", 130)]))
    assert result.exit_code == 2 and "rows.csv, row 3" in result.stderr


def test_each_step_changes_t_and_w_as_its_sentence_says(cli):
    steps = checked(cli, "--steps", 60, "--seed", 1, "--games", 1)[1]["steps"]
    assert [step["board"] for step in steps] == [str(played(moves=moves).board) for moves in range(61)]
    assert {4, 2} == {tile for step in steps for tile in step["spawned"]}
    stories = printed(cli, "--steps", 60, "--seed", 1, "--games", 1).split("Move ")[1:]
    for (before, step), story in zip(pairwise(steps), stories, strict=True):
        (tile,), points = step["spawned"], sum(step["made"])
        assert step["score"] - before["score"] == points and step["score"] == step["identity_score"]
        assert (step["total"] - before["total"], step["mass"] - before["mass"]) == (points + {2: 2, 4: 8}[tile], tile)
        assert ("costs 4" if tile == 4 else "cancels") in story
        assert (f"raises T by {points}." if points else "Nothing merges") in story
