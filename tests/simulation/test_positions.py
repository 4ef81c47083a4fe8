"""Starting anywhere, and stopping at a tile."""

import csv
import json

import numpy as np
import pytest
from scipy import stats

from exact2048 import Board, Game, InputError, audit, simulate
from tests.simulation.oracle import awkward_boards, check_positions, played_to, row_of, rows_of
from tests.simulation.test_simulate import down_left_right_up

LATE = Board.parse("0,0,2,4/2,0,8,16/4,8,32,32/256,128,64,2")


@pytest.mark.parametrize(
    ("size", "policy", "target"), [((4, 4), "random", None), ((4, 4), "random", 512), ((2, 3), "greedy", 32)], ids=str
)
def test_games_from_positions_equal_the_rules(size, policy, target):
    check_positions(size, policy, target)


@pytest.mark.parametrize("target", [4, 64])
def test_games_from_openings_stop_at_the_target(target):
    expected = [
        row_of(played_to(Game(seed=5, index=index), "random", target, opening_counts=True)) for index in range(40)
    ]
    assert rows_of(simulate(40, 5, target=target)) == expected


def test_a_function_starts_and_stops_as_the_kernels_do():
    starts = awkward_boards((2, 3), 90)
    games = [Game(seed=1, index=index, board=Board.from_exponents(start)) for index, start in enumerate(starts)]
    result = simulate(90, 1, boards=starts, target=32, policy=down_left_right_up)
    assert rows_of(result) == [row_of(played_to(game, "corner", 32)) for game in games]


@pytest.mark.parametrize("policy", ["corner", down_left_right_up])
def test_a_target_is_a_new_tile_whatever_larger_ones_are_on_the_board(policy):
    # Left is the first legal move of each. The first makes a 16 beside a 32; the second only merges two given 16s.
    found = simulate(2, 1, board=["32,8,8/4,2,4", "4,16,16/2,4,2"], target=16, policy=policy, max_moves=1)
    assert (found.moves.tolist(), found.reached, found.summary.made_target) == ([1, 1], 0.5, 1)
    late = Board.parse("256,1024,4096,16384/128,64,8,0/2,4,4,0/2,0,2,0")
    found = simulate(50, 1, board=late, target=256, policy=policy)
    assert rows_of(found) == [row_of(played_to(Game(seed=1, index=n, board=late), "corner", 256)) for n in range(50)]
    assert found.moves.min() > 0 and found.reached < 1


def test_two_policies_are_compared_on_the_target(cli):
    settings = {"board": "64,8,4/2,0,0", "target": 16}
    first, other = (simulate(2000, 1, policy=policy, **settings) for policy in ("greedy", "corner"))
    arguments = ["--board", settings["board"], "--target", 16, "--policy", "greedy", "--against", "corner", "--exact"]
    found = json.loads(cli("simulate", "--games", 2000, "--seed", 1, "--json", *arguments).stdout)
    assert (found["reached"], found["against"]["reached"]) == (first.reached, other.reached)
    assert found["reached_difference"] == pytest.approx(first.reached - other.reached)
    for side in found, found["against"]:
        assert 0 < side["reached_interval"][0] < side["exact"]["reached"] < side["reached_interval"][1] < 1


def test_the_search_starts_and_stops_too():
    result = simulate(2, 1, board="2,0,0,0/0,0,0,0/0,0,0,0/256,128,64,64", target=512, policy="expectimax")
    beside_larger = simulate(2, 1, board="0,0,0,0/0,0,0,0/0,0,0,2/4096,32,16,8", target=64, policy="expectimax")
    assert beside_larger.reached == 1 and (beside_larger.boards == 6).any(axis=(1, 2)).all()
    assert beside_larger.moves.max() < 60
    assert result.reached == 1 and result.boards.max() == 9 and result.moves.max() < 200


@pytest.mark.filterwarnings("error")
def test_every_way_to_write_a_position_gives_the_same_games():
    flat, expected = str(LATE).replace("/", ","), rows_of(simulate(3, 1, board=LATE))
    for board in (
        str(LATE),
        flat,
        LATE.rows,
        np.array(LATE.rows),
        [LATE, str(LATE), LATE.rows],
        np.array([LATE.rows] * 3),
    ):
        assert rows_of(simulate(3, 1, board=board)) == expected
    assert rows_of(simulate(3, 1, boards=LATE.exponents)) == expected


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"board": LATE.exponents}, r"board\[0, 2\]: 1 is not a tile.* pass those as `boards`"),
        ({"boards": LATE.rows}, "256 is out of range. Use exponents"),
        ({"board": LATE, "boards": LATE.exponents}, "Give one of the two"),
        ({"board": [LATE, LATE]}, "one for each of the 3 games"),
        ({"board": LATE, "size": 3}, "it is 4x4, but the size is 3x3"),
        ({"board": [[2, -2], [0, 0]]}, "-2 is not a tile"),
        ({"target": 11}, "not its exponent"),
        ({"games": 2.5}, "not an integer"),
    ],
)
def test_a_position_or_target_in_doubt_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        simulate(**{"games": 3} | settings)


def test_the_chance_of_a_target_is_that_worked_out_by_hand(cli):
    arguments = ["--board", "2,2/8,32", "--target", 64, "--games", 4000, "--seed", 1, "--json"]
    never = json.loads(cli("simulate", *arguments, "--max-moves", 1).stdout)
    assert (never["reached"], never["reached_interval"][0], never["start"]) == (0, 0, "2,2/8,32")
    # From a lone 2, the first move's spawn is a 4 one time in ten.
    found = simulate(4000, 1, board="2,0/0,0", target=4, max_moves=1)
    hits = int(found.fours.sum())
    assert found.reached == hits / 4000 and found.reached_interval[0] < 0.1 < found.reached_interval[1]
    assert found.reached_interval == pytest.approx(stats.binomtest(hits, 4000).proportion_ci(method="wilson"))
    assert found.summary.cut_short == 4000 - hits


def test_a_table_names_each_start_and_resumes(tmp_path):
    path, starts = tmp_path / "games.csv", awkward_boards((4, 4), 3000)
    settings = {"boards": starts, "target": 512, "out": path}
    expected, whole = simulate(3000, 2, threads=2, **settings), path.read_bytes()
    rows = list(csv.DictReader(whole.decode().splitlines()))
    assert [row["start"] for row in rows] == [str(Board.from_exponents(start)) for start in starts]
    path.write_bytes(whole[:90_000])
    with pytest.raises(InputError, match="from this start"):
        simulate(3000, 2, resume=True, **settings | {"boards": starts[::-1]})
    assert simulate(3000, 2, resume=True, **settings).summary == expected.summary
    assert path.read_bytes() == whole


def test_the_audit_counts_from_the_start_column(cli, tmp_path):
    path = tmp_path / "games.csv"
    cli(
        "simulate",
        "--games",
        30,
        "--seed",
        3,
        "--board",
        LATE,
        "--target",
        512,
        "--out",
        path,
        "--records",
        tmp_path / "r",
    )
    rows = list(csv.DictReader(path.read_text().splitlines()))
    for results in (audit([path]), audit([tmp_path / "r"])):
        expected = [("consistent", int(row["score"]), int(row["moves"])) for row in rows]
        assert [(result.verdict, result.score, result.moves) for result in results] == expected
    path.write_text(path.read_text().replace(f'",{rows[0]["score"]},', f'",{int(rows[0]["score"]) + 400},', 1))
    assert next(iter(audit([path]))).verdict == "impossible"
