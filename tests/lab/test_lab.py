import json
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from exact2048 import Board, Game, lab
from exact2048.lab import shares, spawns
from exact2048.rules import game, spawn


def answer(cli, *arguments):
    return json.loads(cli("lab", *arguments, "--json").stdout)


@pytest.mark.parametrize(
    ("row", "with_guard", "without_guard"),
    [
        (["2 2 2 2"], ([4, 4, 0, 0], 8), ([8, 0, 0, 0], 16)),
        (["2", "2", "4", "8"], ([4, 4, 8, 0], 4), ([16, 0, 0, 0], 28)),
        (["4,2,2"], ([4, 4, 0], 4), ([8, 0, 0], 12)),
        (["2,.,4,-"], ([2, 4, 0, 0], 0), ([2, 4, 0, 0], 0)),
    ],
)
def test_without_the_guard_merges_repeat(cli, row, with_guard, without_guard):
    found = answer(cli, "merge", *row)
    assert tuple(found["with_guard"].values()) == with_guard
    assert tuple(found["without_guard"].values()) == without_guard


@pytest.mark.parametrize(
    ("row", "direction", "with_guard", "guard_deleted"),
    [
        ("2 2 2 2", "left", [4, 4, 0, 0], ([4, 4, 0, 0], 8)),
        ("2 2 4 8", "left", [4, 4, 8, 0], ([16, 0, 0, 0], 28)),
        ("2/2/4/8", "up", [4, 4, 8, 0], ([16, 0, 0, 0], 28)),
        ("2 2 4 8", "right", [0, 4, 4, 8], ([0, 4, 4, 8], 4)),
        ("4 2 2 2", "down", [0, 4, 2, 4], ([0, 4, 2, 4], 4)),
        ("- 4 2 2", "R", [0, 0, 4, 4], ([0, 0, 0, 8], 12)),
    ],
)
def test_a_swipe_in_any_direction_also_shows_the_original_less_its_guard(
    cli, row, direction, with_guard, guard_deleted
):
    found = answer(cli, "merge", row, "--direction", direction)
    assert (found["with_guard"]["row"], tuple(found["guard_deleted"].values())) == (with_guard, guard_deleted)


@pytest.mark.parametrize("chance", [0.1, 0.19])
def test_the_band_is_that_of_scipy(chance):
    counts = [*(round(10 ** (step / 40)) for step in range(40, 241)), 10**9]
    wanted = np.array(stats.binom.interval(0.999, counts, chance), np.int64).T.tolist()
    assert [list(shares.binomial_band(count, chance)) for count in counts] == wanted


def test_the_test_of_the_cells_is_that_of_scipy():
    result = lab.spawn_experiment(700, seed=3)
    assert result.uniform_p_value == pytest.approx(stats.chisquare(list(result.landed.values())).pvalue)


@pytest.mark.parametrize(("experiment", "chance"), [("spawn", 0.1), ("opening", 0.19)])
@pytest.mark.parametrize("count", [10_000, 3_000_000])
def test_the_share_closes_in_on_the_exact_one(cli, experiment, chance, count):
    found = answer(cli, experiment, "--count", f"{count:,}", "--seed", 1)
    margin = 3.29 * math.sqrt(chance * (1 - chance) / count)
    assert found["count"] == count
    assert found["share"] == pytest.approx(chance, abs=margin)
    assert found["band"] == pytest.approx([chance - margin, chance + margin], abs=margin / 20)
    assert found["inside_band"]


@pytest.mark.parametrize("experiment", [lab.spawn_experiment, lab.opening_experiment])
def test_the_kernels_count_what_the_rules_count(monkeypatch, experiment):
    by_rules = experiment(3001, seed=2**64 - 1)
    monkeypatch.setattr(spawns, "RULES_UP_TO", 0)
    assert experiment(3001, seed=2**64 - 1) == replace(by_rules, engine="kernels")
    monkeypatch.setattr(spawns, "can_compile", lambda: False)
    assert experiment(3001, seed=2**64 - 1) == replace(by_rules, engine="arrays")


def test_spawn_numbers_carry_over_into_the_next_game():
    first = 2**32 - 70
    for engine in ("kernels", "arrays"):
        assert spawns._spawns(engine, 9, first, first + 200) == spawns._spawns("rules", 9, first, first + 200)


def test_the_openings_are_those_of_real_games():
    boards = [Game(seed=4, index=index).board for index in range(500)]
    result = lab.opening_experiment(500, seed=4)
    assert result.hits == sum(4 in board.tiles for board in boards)
    assert result.two_fours == sum(board.tiles == (4, 4) for board in boards)


def test_the_experiments_see_a_change_in_the_spawn_code(monkeypatch):
    monkeypatch.setattr(spawn, "TWO_BELOW", 0.87)
    assert not lab.spawn_experiment(seed=1).inside_band
    assert not lab.opening_experiment(seed=1).inside_band


def test_the_spawn_experiment_sees_a_biased_cell(monkeypatch):
    assert lab.spawn_experiment(seed=1).uniform_p_value > 0.01
    monkeypatch.setattr(spawns, "choose_spawn", lambda board, value, cell: spawn.choose_spawn(board, value, cell**1.2))
    assert lab.spawn_experiment(seed=1).uniform_p_value < 1e-6


def test_the_identity_holds(cli):
    found = answer(cli, "identity", "--games", 2, "--seed", 2048)
    assert (found["holds"], found["moves"]) == (True, 143 + 178)


@pytest.mark.parametrize("broken", [lambda gain: gain // 2, lambda gain: gain + 4 * (gain == 32)])
def test_the_identity_fails_when_scoring_is_broken(cli, monkeypatch, broken):
    honest = Board.slide
    monkeypatch.setattr(Board, "slide", lambda *given: replace(honest(*given), gain=broken(honest(*given).gain)))
    result = cli("lab", "identity", "--seed", 1)
    assert result.exit_code == 1
    assert "The identity fails in game 0" in result.stdout


def test_the_identity_fails_when_a_spawn_is_not_counted(monkeypatch):
    honest = game.choose_spawn
    monkeypatch.setattr(game, "choose_spawn", lambda *given: honest(*given)._replace(tile=8))
    assert not lab.identity_experiment(1, seed=1).holds


@pytest.mark.parametrize(
    ("arguments", "title"),
    [
        (["spawn", "--count", 1], "Share of 4s"),
        (["opening", "--count", 300], "Games that open with a 4"),
        (["merge", "2,2,2,2"], "Full cascade: +16"),
        (["identity", "--games", 3, "--steps", 1000], "What 4s cost in 3 games"),
    ],
)
def test_each_experiment_can_be_plotted_once(cli, tmp_path, arguments, title):
    plot = tmp_path / "plot.svg"
    assert cli("lab", *arguments, "--plot", plot).exit_code == 0
    assert title in plot.read_text()
    again = cli("lab", *arguments, "--plot", plot)
    assert (again.exit_code, again.stdout) == (2, "")
    assert "--overwrite" in again.stderr


@pytest.mark.parametrize(("count", "label"), [(30, "10"), (10**4, "10,000"), (10**7, "10 million")])
def test_the_counts_on_a_plot_are_plain_text(cli, tmp_path, count, label):
    cli("lab", "spawn", "--count", count, "--seed", 1, "--plot", plot := tmp_path / "plot.svg")
    assert f"<!-- {label} -->" in plot.read_text() and "mathdefault" not in plot.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["spawn", "--count", 0], "count: 0 is out of range"),
        (["spawn", "--count", "1e13"], "to 1,000,000,000,000"),
        (["opening", "--count", "many"], "--count: 'many' is not a whole number"),
        (["spawn", "--seed", -1], "seed: -1 is out of range"),
        (["spawn", "--plot", "plot.gif"], ".png or .svg"),
        (["merge", "2,3"], "cell 2: '3' is not a tile"),
        (["merge", "2,2/2,2"], "2 rows were given"),
        (["merge", "2,2", "--direction", "in"], "'in' is not one"),
        (["identity", "--steps", 5000], "from 0 to 1,000"),
        (["identity", "--out", "snapshots.csv"], "it is for files"),
        (["identity", "game.vrs", "--seed", 1], "files were given"),
        (["identity", "--policy", "best"], "Use random, greedy, corner"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    result = cli("lab", *arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
