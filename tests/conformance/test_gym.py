"""Probing Gymnasium environments."""

from itertools import permutations

import gymnasium
import numpy as np
import pytest

from exact2048 import InputError
from exact2048.conformance import check
from exact2048.conformance.subjects.environment import Environment
from tests.conformance import clones
from tests.conformance.helpers import failures, result, untested

CLOCKWISE = ("up", "right", "down", "left")


def exponents(board):
    return np.log2(np.maximum(board, 1)).astype(int)


def one_hot(board):
    return np.eye(18)[exponents(board)]


class Env(gymnasium.Env):
    action_space = gymnasium.spaces.Discrete(4)
    observation_space = gymnasium.spaces.Box(0, 2**20, (2, 2))

    def __init__(self, game="Correct", size=(2, 2), order=CLOCKWISE, encode=np.array):
        self.game, self.order, self.encode = getattr(clones, game)(size), order, encode

    def reset(self, *, seed=None, options=None):
        self.game.reset()
        self.grid = exponents(self.game.board)
        return self.encode(self.game.board), {}

    def step(self, action):
        self.game.load(np.where(self.grid, 2**self.grid, 0).tolist())
        self.game.move(self.order[action])
        self.grid = exponents(self.game.board)
        return self.encode(self.game.board), self.game.score, self.game.over, False, {}


gymnasium.register("Clone-v0", Env)


@pytest.mark.parametrize(
    ("encode", "description", "order"),
    [
        (*case, order)
        for case, order in zip(
            [
                (np.array, "tile values"),
                (lambda board: np.array(board) / 2048, "tile values divided by 2048"),
                (lambda board: exponents(board).ravel(), "exponents"),
                (lambda board: exponents(board)[None] / np.float32(11), "exponents divided by 11"),
                (lambda board: {"board": exponents(board), "score": 0}, "exponents"),
                (one_hot, "one-hot, with channel 0 for an empty cell"),
                (lambda board: one_hot(board).transpose(2, 0, 1)[1:], "one-hot, with channel 0 for a 2"),
                (lambda board: one_hot(board).ravel(), "one-hot, with channel 0 for an empty cell"),
            ],
            list(permutations(CLOCKWISE))[::3],
            strict=True,
        )
    ],
)
def test_probing_finds_the_encoding_and_the_order(encode, description, order):
    report = check(Env(size=(3, 3), order=order, encode=encode), spawns=50, seed=1)
    assert report.conforms
    assert report.size == (3, 3)
    assert report.notes[0] == f"Observations are {description} (found by probing)."
    assert report.notes[1].startswith("Actions are 0 {}, 1 {}, 2 {}, 3 {} ".format(*order))
    assert report.notes[2] == "Its attribute grid holds the board: try --board-attribute grid."


@pytest.mark.parametrize("game", ["Cascades", "SpawnsWhenBlocked", "EndsWhenBlocked", "TwoSpawns"])
def test_probing_is_not_misled_by_a_fault(game):
    report = check(Env(game, (3, 3), CLOCKWISE[::-1], exponents), spawns=200, seed=1)
    assert failures(report) == [clones.CLONES[game][1:3]]


def test_a_given_order_is_checked_and_not_replaced():
    game = Environment(Env(size=(3, 3)), seed=1, actions=[2, 1, 0, 3], encoding="values")
    assert failures(check(game, spawns=100, seed=1)) == [("directions", "wrong direction")]


def test_observations_that_are_no_board_are_refused():
    with pytest.raises(InputError, match=r"shape \(20, 20, 3\), do not read as a board"):
        check(Env(encode=lambda board: np.full((20, 20, 3), 255)))


def test_the_flags_reach_an_environment_in_a_child(cli, monkeypatch, pytestconfig):
    monkeypatch.chdir(pytestconfig.rootpath)
    flags = "--gym-arg game=FourBitsACell --actions up,right,down,left --encoding values --board-attribute grid"
    run = cli("check", "--gym", "tests.conformance.test_gym:Clone-v0", "--spawns", 10, *flags.split())
    assert run.exit_code == 1
    assert "Large tiles: overflow" in run.stdout
    assert run.stdout.count("(as given)") == 2


def test_an_unknown_id_is_explained():
    with pytest.raises(InputError, match="MODULE:ID"):
        check(gym="Nowhere-v0")


def test_our_own_environment_conforms():
    report = check(gymnasium.make("exact2048:Exact2048-v0", size=3), spawns=1000, seed=1)
    assert report.conforms
    assert untested(report) == {"win", "storage"}
    assert "every pattern" in result(report, "directions").reason


@pytest.mark.slow
@pytest.mark.parametrize(
    ("package", "adapter", "differences"),
    [
        ("pgx", "Pgx", {"blocked swipe"}),
        ("jumanji", "Jumanji", {"opening"}),
        ("pyspiel", "OpenSpiel", {"win", "legal moves"}),
    ],
)
def test_the_adapters_give_the_published_findings(package, adapter, differences):
    pytest.importorskip(package)
    report = check(python=f"exact2048.conformance.adapters:{adapter}", seed=1, timeout=60)
    assert {found.rule for found in report.failures} == differences
