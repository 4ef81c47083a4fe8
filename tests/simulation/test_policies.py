"""Users' own policies: their forms, their mistakes, comparing two, and the exact mean."""

import json
import sys
from collections import Counter
from functools import cache, partial
from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats

from exact2048 import Board, Game, InputError, simulate
from exact2048.players import hint, solve
from exact2048.rules import policies
from exact2048.simulation import exact_mean
from tests.simulation.oracle import played_to, row_of, rows_of
from tests.simulation.test_simulate import down_left_right_up

AGENTS = """\
from dataclasses import dataclass
from neighbour import ORDER

@dataclass
class Agent:
    order: tuple
    def __call__(self, board):
        return next(word for word in self.order if board.slide(word).moved)

agent = Agent(ORDER)

def batch(boards, legal):
    print("thinking")
    order = [2, 3, 1, 0]
    return [order[place] for place in legal[:, order].argmax(axis=1)]

def broken(board):
    return 1 / 0

if __name__ == "__main__":
    raise SystemExit("this is a script")
"""


@pytest.fixture
def agents(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    (tmp_path / "neighbour.py").write_text("ORDER = 'down', 'left', 'right', 'up'")
    (tmp_path / "my agents.py").write_text(AGENTS)
    return tmp_path / "my agents.py"


def corner_games(count):
    return [row_of(played_to(Game((2, 3), 3, index), "corner")) for index in range(count)]


def with_depth(board, depth=2):
    return policies.corner(board, depth)


def spoils_its_arguments(boards, legal):
    chosen = down_left_right_up(boards, legal)
    boards[:], legal[:] = 0, False
    return chosen


@pytest.mark.parametrize(
    "policy",
    [
        lambda b: policies.corner(b, 0),
        lambda b: policies.corner(b, 0).word,
        with_depth,
        partial(policies.corner, word=0),
        spoils_its_arguments,
        lambda *arrays: down_left_right_up(*arrays),
        lambda boards, legal=None: down_left_right_up(boards, legal).astype(np.uint64),
    ],
)
def test_a_function_is_called_as_its_parameters_ask(policy):
    assert rows_of(simulate(20, 3, size=(2, 3), policy=policy)) == corner_games(20)


@pytest.mark.parametrize("one_board", [False, True])
def test_a_policy_can_keep_state_by_id(one_board):
    calls = Counter()

    def one(board, id):
        calls[id] += 1
        return board.legal_moves()[0]

    def many(boards, legal, ids):
        calls.update(ids.tolist())
        return legal.argmax(axis=1)

    result = simulate(30, 3, size=(2, 3), policy=one if one_board else many, first_index=100)
    assert calls == dict(zip(range(100, 130), result.moves, strict=True))


@pytest.mark.parametrize("name", ["agent", "batch"])
def test_the_command_runs_a_function_from_a_file(cli, agents, name):
    arguments = ["--games", 20, "--seed", 3, "--size", "2x3", "--json"]
    found = json.loads(cli("simulate", "--policy", f"{agents}:{name}", *arguments).stdout)
    assert found["mean_score"] == sum(score for _, score, _, _ in corner_games(20)) / 20


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("broken", "agents.py, line 18: it raised ZeroDivisionError"),
        ("nothing", "no function 'nothing'. It defines Agent, agent, batch, broken"),
        ("Agent", "it is a class"),
    ],
)
def test_a_mistake_in_a_file_is_named(cli, agents, name, message):
    result = cli("simulate", "--size", "2x3", "--policy", f"{agents}:{name}")
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("source", "message"), [("\ndef f(:", "line 2: it raised SyntaxError"), ("exit(3)", "SystemExit")]
)
def test_a_file_that_cannot_be_imported_is_named(cli, agents, source, message):
    agents.write_text(source)
    result = cli("simulate", "--policy", f"{agents}:f")
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda board: "left", "game 0, move 1: it chose left on 2,4,0/0,0,0, which moves nothing.* right or down"),
        (lambda board: None, "it gave 'None' on 2,4,0/0,0,0, which is not a direction"),
        (lambda board: "west", "it gave 'west' on 2,4,0/0,0,0"),
        (lambda boards, legal: np.array([1, -1]), "game 1, move 1: it gave '-1' on 2,4,0/0,0,0"),
        (lambda boards, legal: legal * 0.5, "float64"),
        (lambda boards, legal, weights: 0, "needs an argument named 'weights'"),
    ],
)
def test_a_wrong_answer_is_reported_with_its_board(policy, message):
    with pytest.raises(InputError, match=message):
        simulate(2, 1, board="2,4,0/0,0,0", policy=policy)


def test_the_difference_is_that_of_the_same_games_played_apart():
    first, other = (simulate(3000, 4, policy=policy) for policy in ("greedy", "random"))
    paired = simulate(3000, 4, policy="greedy", against="random", threads=2)
    found = paired.difference
    assert (paired.summary, found.summary) == (first.summary, other.summary)
    assert found.mean_score == pytest.approx((first.scores - other.scores).mean())
    assert found.mean_score_interval == pytest.approx(stats.ttest_rel(first.scores, other.scores).confidence_interval())
    assert (found.wins, found.losses) == ((first.scores > other.scores).sum(), (first.scores < other.scores).sum())
    for tile, difference, interval in found.top_tiles:
        leads = np.subtract(
            *(2 ** games.boards.max(axis=(1, 2)).astype(int) >= tile for games in (first, other)), dtype=int
        )
        margin = 1.96 * leads.std() / 3000**0.5
        assert difference == pytest.approx(leads.mean())
        assert interval == pytest.approx((difference - margin, difference + margin), abs=0.001)


def test_the_intervals_of_a_difference_cover_the_exact_answer():
    first, other = exact_mean("random", 2), exact_mean("corner", 2)
    found = [simulate(40, seed, size=2, against="corner", threads=1).difference for seed in range(300)]
    for truth, intervals in [
        (first.mean_score - other.mean_score, [one.mean_score_interval for one in found]),
        (first.tile_chances[16] - other.tile_chances[16], [one.reaching(16).difference_interval for one in found]),
    ]:
        assert 0.91 < np.mean([low <= truth <= high for low, high in intervals]) < 0.99


def test_a_policy_does_not_beat_itself(cli, agents):
    arguments = ["simulate", "--games", 50, "--size", "2x3", "--policy", f"{agents}:agent", "--against", "corner"]
    found = json.loads(cli(*arguments, "--json").stdout)
    assert (found["difference"], found["difference_interval"], found["wins"]) == (0, [0, 0], 0)
    assert "do not show whether" in " ".join(cli(*arguments).stdout.split())


def by_recursion(policy, size, start=None):
    """The mean score, from the plain rule: each board's value is that of its successors."""

    @cache
    def value(board):
        words = [] if board.over else range(2731, 2**16, 5461)  # one in each twelfth
        choices = Counter(policies.POLICIES[policy](board, word) for word in words)
        return sum(count / 12 * after(board.slide(direction)) for direction, count in choices.items())

    def after(slide):
        cells = slide.board.empty_cells()
        spawns = product(cells, [(2, 0.9), (4, 0.1)])
        return slide.gain + sum(chance * value(slide.board.place(cell, tile)) for cell, (tile, chance) in spawns) / len(
            cells
        )

    if start:
        return value(start)
    empty, chance = Board.empty(size), {2: 0.9, 4: 0.1}
    pairs = list(permutations(empty.empty_cells(), 2))
    openings = product(pairs, chance, chance)
    return sum(chance[a] * chance[b] * value(empty.place(p, a).place(q, b)) for (p, q), a, b in openings) / len(pairs)


@pytest.mark.parametrize("policy", policies.POLICIES)
def test_the_exact_mean_equals_a_recursion_over_the_rule(policy):
    assert exact_mean(policy, 2).mean_score == pytest.approx(by_recursion(policy, 2), rel=1e-12)


def test_the_exact_mean_from_a_position_on_an_oblong_board():
    start = Board.parse("64,32,16/2,0,4")
    found = exact_mean(down_left_right_up, board=start)
    assert found.mean_score == pytest.approx(by_recursion("corner", None, start), rel=1e-12)
    assert found.perfect_score == pytest.approx(max(hint(start).values.values())) and found.shortfall > 0


def test_perfect_play_falls_short_by_nothing():
    solve(2)
    found = exact_mean(lambda board: hint(board).best, 2)
    assert found.mean_score == pytest.approx(66.96414946) and found.shortfall < 1e-9


def test_the_command_sets_the_exact_mean_beside_a_sample(cli):
    found = json.loads(
        cli(
            "simulate", "--size", "2x2", "--games", "1e5", "--seed", 1, "--against", "corner", "--exact", "--json"
        ).stdout
    )
    for side in (found, found["against"]):
        assert side["mean_score_interval"][0] < side["exact"]["mean_score"] < side["mean_score_interval"][1]
        assert side["exact"]["mean_moves"] == pytest.approx(side["mean_moves"], rel=0.01)
        reached = {str(top["tile"]): top["reached"] for top in side["top_tiles"]}
        assert side["exact"]["tile_chances"] == pytest.approx(reached, abs=0.005)
    assert found["difference_interval"][0] < found["exact"]["difference"] < found["difference_interval"][1]


def test_the_command_gives_the_exact_chance_of_a_target(cli):
    # Left makes a 4, and only a spawned 4 keeps the game alive. Then left, down and left make an 8, a 16 and the 32.
    arguments = ["--board", "2,2/8,16", "--policy", "corner", "--target", 32, "--exact", "--games", 1]
    shown = " ".join(cli("simulate", *arguments).stdout.split())
    assert "exact chance of a new 32 is 10%" in shown


def test_a_policy_with_memory_or_chance_has_no_exact_mean():
    chance = np.random.default_rng(0)
    with pytest.raises(InputError, match="chose two different moves"):
        exact_mean(lambda board: chance.choice(board.legal_moves()), 2)
    with pytest.raises(InputError, match="can remember earlier moves"):
        exact_mean(lambda board, id: 0, 2)
