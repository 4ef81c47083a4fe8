import csv
import json
import statistics
import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

from exact2048 import Board, Game, InputError, records, simulate
from exact2048.rules import policies
from exact2048.simulation import Summary
from exact2048.simulation.estimates import student_margin
from exact2048.simulation.games import Games, Played
from exact2048.simulation.table import format_rows, parse_rows
from tests.simulation.oracle import row_of, rows_of


def down_left_right_up(boards, legal):
    order = np.array([2, 3, 1, 0])
    return order[legal[:, order].argmax(axis=1)]


def test_random_play_matches_the_original(cli):
    found = json.loads(cli("simulate", "--games", "2e5", "--seed", 1, "--json").stdout)
    assert found["games"] == 200_000
    assert found["mean_score"] == pytest.approx(1094, abs=5)
    assert found["moves"] / found["games"] == pytest.approx(118.4, abs=0.4)


def test_the_games_do_not_depend_on_threads_or_executor():
    one = simulate(9001, 5, threads=1)
    with ThreadPoolExecutor(2) as pool:
        others = [simulate(9001, 5, threads=3), simulate(9001, 5, executor=pool)]
    for other in others:
        assert other.summary == one.summary
        assert format_rows(other) == format_rows(one)


def test_the_summary_is_that_of_the_games():
    result = simulate(3000, 8, max_moves=110)
    summary, scores = result.summary, result.scores.tolist()
    boards = list(map(Board.from_exponents, result.boards))
    assert (summary.moves, summary.fours) == (result.moves.sum(), result.fours.sum())
    assert (summary.lowest, summary.highest, summary.mean_score) == (min(scores), max(scores), sum(scores) / 3000)
    assert summary.score_deviation == pytest.approx(statistics.stdev(scores))
    assert summary.mean_score_interval == pytest.approx(stats.ttest_1samp(scores, 0).confidence_interval())
    assert summary.percentiles == {n: np.percentile(scores, n, method="inverted_cdf") for n in summary.percentiles}
    assert summary.cut_short == sum(not board.over for board in boards) < (result.moves == 110).sum()
    assert {top.tile: top.games for top in summary.top_tiles} == Counter(board.tiles[0] for board in boards)
    for top in summary.top_tiles:
        test = stats.binomtest(sum(board.tiles[0] >= top.tile for board in boards), 3000)
        assert (top.reached, *top.reached_interval) == pytest.approx(
            (test.statistic, *test.proportion_ci(method="wilson"))
        )


def test_students_margin_is_that_of_scipy():
    for freedom in (*range(1, 60), 99, 1000, 9999, 10**6, 2**32 - 1):
        assert student_margin(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-10)


def huge_games():
    games = Games.blank((2, 2), 2**32 - 3, 3)
    games.boards[:, 0, 0], games.scores[:], games.moves[:] = (
        [40, 0, 17],
        [2**45 + 4, 0, 100_000_004],
        [10_000, 9_999, 0],
    )
    return games


def test_large_scores_are_summed_exactly():
    summary = Summary.of(Played(huge_games(), np.array([40, 1, 17]), None), max_moves=10**6)
    assert summary.score_squares == (2**45 + 4) ** 2 + 100_000_004**2
    assert summary.percentiles[50] == pytest.approx(100_000_004, rel=2**-15)


def test_rows_are_written_in_full_and_read_back():
    text = (
        b'4294967293,"1099511627776,0/0,0",35184372088836,10000,0\n'
        b'4294967294,"0,0/0,0",0,9999,0\n'
        b'4294967295,"131072,0/0,0",100000004,0,0\n'
    )
    assert format_rows(huge_games()) == text
    assert rows_of(parse_rows(text, (2, 2), 2**32 - 3)) == rows_of(huge_games())


def test_the_table_holds_the_games_of_the_rules(cli, tmp_path):
    cli("simulate", "--games", 50, "--seed", 3, "--size", "3x2", "--policy", "corner", "--out", tmp_path / "a.csv")
    games = [policies.play(Game((3, 2), 3, index), "corner") for index in range(50)]
    assert list(csv.reader((tmp_path / "a.csv").read_text().splitlines())) == [
        ["index", "board", "score", "moves", "fours"],
        *([str(value) for value in (game.index, *row_of(game))] for game in games),
    ]


def test_memory_does_not_grow_with_the_games():
    def peak(games):
        tracemalloc.start()
        simulate(games, 1, size=2, keep=False, threads=1)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    simulate(1, 1, size=2)
    assert peak(30_000_000) < 100 * 2**20  # kept, these games would take 800 MB


@pytest.mark.parametrize("max_moves", [None, 0, 9])
def test_a_policy_in_python_plays_the_games_of_the_rules(max_moves):
    result = simulate(100, 3, size=(2, 3), policy=down_left_right_up, max_moves=max_moves)
    assert rows_of(result) == [row_of(policies.play(Game((2, 3), 3, n), "corner", max_moves)) for n in range(100)]


@pytest.mark.parametrize(
    ("policy", "message"),
    [(lambda boards, legal: [0] * len(boards), "chose up on .* moves nothing"), (lambda boards, legal: 0, "shape")],
)
def test_a_policy_that_would_never_finish_is_stopped(policy, message):
    with pytest.raises(InputError, match=message):
        simulate(10, 1, size=(2, 3), policy=policy)


@pytest.mark.parametrize("policy", ["greedy", down_left_right_up, "expectimax"])
def test_records_replay_to_the_same_games(tmp_path, policy):
    result = simulate(3, 11, policy=policy, max_moves=60, records=tmp_path / "games")
    replayed = []
    for path in sorted((tmp_path / "games").iterdir()):
        record = records.read_record(path)
        game = Game(seed=record.seed, index=record.index)
        assert all(game.move(direction) for direction in record.directions)
        replayed.append(row_of(game))
    assert replayed == rows_of(result)


def test_other_records_are_not_overwritten(tmp_path):
    simulate(1, 11, records=tmp_path)
    simulate(2, 11, records=tmp_path)
    with pytest.raises(InputError, match=r"11-000000\.json: already exists"):
        simulate(1, 11, policy="greedy", records=tmp_path)


def test_the_summary_can_be_read_and_plotted(cli, tmp_path):
    result = cli("simulate", "--games", 2, "--seed", 2048, "--plot", tmp_path / "plot.png")
    assert "averages 1,738 points" in result.stdout  # (1352 + 2124) / 2
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert "1 game on 4x4" in cli("simulate", "--games", 1, "--plot", tmp_path / "one.svg").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--games", 0], "games: 0 is out of range"),
        (["--games", "1e10"], "to 4,294,967,296"),
        (["--size", "9x9"], "from 2 to 8"),
        (["--size", "big"], "not a board size"),
        (["--seed", 2**64], "seed: "),
        (["--policy", "best"], "Use random, greedy, corner or expectimax, or name a function"),
        (["--threads", 0], "threads: 0 is out of range"),
        (["--max-moves", -1], "--max-moves: '-1'"),
        (["--depth", 2], "Use them with expectimax"),
        (["--target", 11], "--target: '11' is not a tile"),
        (["--board", "2,2/2,2", "--size", "3x3"], "it is 2x2"),
        (["--board", "0,0/0,0"], "has no tile"),
        (["--against", "agent.py:f"], "agent.py: it cannot be read"),
        (["--against", "corner", "--against", "greedy"], "--against: it is given 2 times"),
        (["--policy", "corner", "--policy", "greedy"], "--policy: it is given 2 times"),
        (["--target", 8, "--target", 16], "--target: it is given 2 times"),
        (["--exact"], "4x4 has too many positions"),
        (["--trajectories", "steps.npz"], "End the name with .npy"),
        (["--resume", "--seed", 1, "--out", "a.csv", "--against", "corner"], "Leave out --trajectories and --against"),
        (["--resume"], "Give --out and --seed"),
        (["--out", "no/such/folder.csv"], "cannot be written"),
        (["--plot", "no/such/folder.png"], "its folder does not exist"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    result = cli("simulate", *arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
