"""The learned value on 4x4: its two forms, its search, its chances and its weights."""

import random
import re
import shutil
from itertools import pairwise

import numpy as np
import pytest

from exact2048 import Board, Direction, Game, InputError
from exact2048.kernels import cache, choice
from exact2048.kernels.value.network import HORIZON
from exact2048.players import Effort, choose, estimate, hint, play, weights
from exact2048.players.search import arrays, cells_of, searcher_for
from exact2048.players.search import chances as fitted
from exact2048.players.search.searcher import load_network
from exact2048.players.weighing import weigh
from tests.players import reference

MIDGAME = Board.parse("2048,512,128,32/4,16,64,8/2,4,0,2/0,0,2,0")
CROWDED = Board.parse("256,32,8,4/16,64,128,2/4,8,2,16/2,0,4,8")


def random_cells(count, seed):
    """Any boards at all: sparse and full, with many equal tiles, and with tiles far past any game's."""
    draw = np.random.default_rng(seed)
    cells = draw.integers(1, draw.choice([3, 8, 12, 18, 41], (count, 1)), (count, 16))
    return (cells * (draw.random((count, 16)) < draw.uniform(0.1, 1.3, (count, 1)))).astype(np.uint8)


def board_of(cells):
    return Board.from_exponents(cells.reshape(4, 4).tolist())


def test_slides_in_numpy_are_the_rules():
    cells = random_cells(300, 1).clip(max=39)
    for before, slid in zip(cells, arrays.slides(cells), strict=True):
        assert list(map(board_of, slid)) == [board_of(before).slide(move).board for move in Direction]


@pytest.mark.parametrize(("depth", "count"), [(1, 20_000), (2, 1000), (3, 50), (4, 4)])
def test_numpy_and_the_kernel_give_the_very_same_values(depth, count):
    found = []
    for compiled in (False, True):
        with choice.preferring(compiled):
            found.append(estimate(random_cells(count, depth), depth).values)
    assert np.array_equal(*found, equal_nan=True)
    assert np.nanstd(found[0]) > 0


def plain_value(afterstate, left):
    if left <= 0:
        return arrays.values_of(cells_of(afterstate)[None], load_network())[0] / 2**30
    mean, cells = 0, afterstate.empty_cells()
    for cell in cells:
        for tile, chance in (2, 0.9), (4, 0.1):
            board = afterstate.place(cell, tile)
            replies = (plain_value(board.slide(move).board, left - tile // 2) for move in board.legal_moves())
            mean += chance * max(replies, default=0) / len(cells)
    return mean + (1 - mean) / HORIZON


@pytest.mark.parametrize("board", [CROWDED, Board.parse("131072,65536,65536,2/2,8,32,4/4,16,2,8/0,2,8,16")])
def test_values_are_those_of_a_plain_expectimax(board):
    expected = {move: 100 * plain_value(board.slide(move).board, 3) for move in board.legal_moves()}
    assert hint(board, effort=Effort(depth=4)).values == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("nodes", [1, 30, 1000, 30_000])
@pytest.mark.parametrize("plain", [False, True])
def test_a_search_keeps_to_about_its_nodes(nodes, plain):
    found = searcher_for((4, 4), Effort(nodes=nodes), plain=plain).answer(MIDGAME)
    assert nodes / 100 < found.nodes <= 3 * nodes + 140
    assert list(found.values) == list(MIDGAME.legal_moves())


def test_a_search_that_outgrows_its_memory_gives_its_last_whole_pass(monkeypatch):
    monkeypatch.setattr("exact2048.kernels.value.search.MOST_NODES", 5000)
    found = hint(MIDGAME, effort=Effort(depth=16)).searched
    monkeypatch.undo()
    assert found.depth < 16
    assert found.values == hint(MIDGAME, effort=Effort(depth=found.depth)).values


def test_a_hint_gives_each_move_a_chance_of_the_next_top_tile():
    found = hint(MIDGAME)
    assert (found.goal, found.source, set(found.chances)) == (4096, "estimate", set(MIDGAME.legal_moves()))
    assert found.best == found.best_by_chance == max(found.values, key=found.values.get)
    assert found.headline.endswith("% to make 4096.")


def test_a_farther_goal_is_less_likely():
    chances = [max(hint(MIDGAME, goal=goal).chances.values()) for goal in (4096, 16384, 32768, 65536, 131072)]
    assert chances == sorted(set(chances), reverse=True)


def test_only_a_move_that_makes_the_goal_is_sure_and_grades_still_tell_such_moves_apart():
    board = Board.parse("1024,1024,8,2/4,16,64,8/2,4,0,2/0,0,2,0")
    found = hint(board)
    assert {move for move, chance in found.chances.items() if chance == 1} == {Direction.LEFT, Direction.RIGHT}
    assert (found.goal, found.answers[0].goal, found.answers[0].best) == (2048, 4096, found.best)


def test_chances_keep_the_order_of_the_values_unless_an_exact_risk_holds_one_down():
    cells = random_cells(2000, 5).clip(max=17)
    found = estimate(cells)
    for row, values, chances in zip(cells, found.values, found.chances, strict=True):
        assert np.array_equal(np.isnan(values), np.isnan(chances))
        moves = sorted(np.flatnonzero(chances < 1).tolist(), key=values.__getitem__)
        for worse, better in pairwise(moves):
            if chances[better] < chances[worse] - 1e-12:
                risks = reference.risks(Board.from_exponents(row.reshape(4, 4)), 3)
                assert chances[better] >= 1 - risks[better] - 1e-9


def test_the_risks_that_hold_chances_down_are_the_exact_ones():
    cells = np.random.default_rng(6).integers(1, 8, (150, 16)).astype(np.uint8)
    found, expected = [], []
    for row, slid in zip(cells, arrays.slides(cells), strict=True):
        risks = reference.risks(board_of(row), 3)
        never = np.full(len(risks), 2**20)
        found += fitted._early_risks(slid[list(risks)], never, never * 0, 3).tolist()
        expected += risks.values()
    assert found == pytest.approx(expected)
    assert len(set(expected)) > 10


def test_chances_near_the_end_of_random_games_are_the_share_that_the_player_achieves():
    draw, stated, made = random.Random(4), [], []
    for seed in range(400):
        game = reference.random_game(4, seed)
        replay = Game(4, seed=seed)
        for direction, *_ in game.history[: -draw.randint(2, 4)]:
            replay.move(direction)
        found = hint(replay.board, effort=Effort(nodes=3000), horizon=1)
        stated.append(found.chances[choose(replay.board)])
        made.append(play(seed=seed + 10**6, board=replay.board, target=found.goal).board.tiles[0] == found.goal)
    stated, made = np.array(stated), np.array(made)
    for some in stated < np.median(stated), stated >= np.median(stated):
        luck = (stated * (1 - stated))[some].sum() ** 0.5 / some.sum()
        assert made[some].mean() == pytest.approx(stated[some].mean(), abs=0.03 + 2 * luck)
    assert stated.min() < 0.5


def test_a_review_and_a_hint_get_the_same_answers():
    boards, effort = [MIDGAME, CROWDED], Effort(depth=2)
    for board, (answer,) in zip(boards, weigh(boards, effort), strict=True):
        assert answer.values == pytest.approx(hint(board, effort=effort).chances)


@pytest.mark.parametrize(
    "arguments",
    [
        {"boards": np.zeros((2, 3, 3), int)},
        {"boards": np.full((1, 16), 2048)},
        {"boards": np.full((1, 16), 1.5)},
        {"boards": np.ones((1, 16), int), "depth": 0},
        {"boards": np.ones((1, 16), int), "goals": 100},
        {"boards": np.ones((1, 16), int), "goals": [8, 16]},
    ],
)
def test_a_bad_batch_is_refused(arguments):
    with pytest.raises(InputError):
        estimate(**arguments)


def test_an_empty_batch_has_empty_answers():
    assert estimate(np.zeros((0, 4, 4), int)).chances.shape == (0, 4)


@pytest.mark.parametrize("damage", ["missing", "cut", "one byte"])
def test_missing_or_damaged_weights_give_a_message(damage, tmp_path, monkeypatch, cli):
    whole = (weights.FOLDER / "network.npz").read_bytes()
    if damage != "missing":
        changed = whole[:9999] + bytes([whole[9999] ^ 1]) + whole[10_000:]
        (tmp_path / "network.npz").write_bytes(whole[:-500] if damage == "cut" else changed)
    monkeypatch.setattr(weights, "FOLDER", tmp_path)
    monkeypatch.setattr(weights, "network", weights.network.__wrapped__)
    result = cli("hint", MIDGAME)
    assert result.exit_code == 2
    assert "missing or damaged" in " ".join(result.stderr.split())


def test_the_weights_take_at_most_8_mb():
    assert 0 < sum(path.stat().st_size for path in weights.FOLDER.glob("*.npz")) <= 8_000_000


@pytest.mark.parametrize(
    ("edited", "noticed"),
    [
        ("kernels/vector/boards.py", True),
        ("kernels/search/state.py", True),
        ("rules/spawn.py", True),
        ("cli/output.py", False),
    ],
)
def test_compiled_code_is_not_reused_after_an_edit_to_any_file_that_it_uses(edited, noticed, tmp_path, monkeypatch):
    package = tmp_path / "exact2048"
    shutil.copytree(cache._SOURCE, package, ignore=shutil.ignore_patterns("*.npz", "__pycache__", "web"))
    monkeypatch.setattr(cache, "_SOURCE", package)
    before = cache._digest.__wrapped__()
    (package / edited).write_bytes((package / edited).read_bytes() + b"\n")
    assert (cache._digest.__wrapped__() != before) == noticed


def test_kernels_take_nothing_that_could_be_compiled_from_outside_the_digest():
    def imported(package):
        sources = "".join(path.read_text("utf-8") for path in (cache._SOURCE / package).rglob("*.py"))
        return set(re.findall(r"^ *(?:from|import) exact2048(?:\.| import )(\w+)", sources, re.MULTILINE))

    assert imported("kernels") == {*cache.PACKAGES, "errors", "files"}
    assert imported("rules") <= {*cache.PACKAGES, "errors", "show", "text"}
