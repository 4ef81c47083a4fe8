import json
import math
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import pytest

from exact2048 import Board, InputError
from exact2048.forensics import judge_claim
from exact2048.forensics.jams import jams_below
from exact2048.forensics.luck import Luck
from tests.forensics.helpers import TILES

CLAIMS = json.loads((Path(__file__).parents[1] / "data" / "cases.json").read_text())["claims"]


@pytest.mark.parametrize("case", CLAIMS, ids=lambda case: f"{case['board'][:16]}-{case['score']}")
def test_the_known_claims(case):
    found = judge_claim(case["board"], case["score"]).as_json()
    wanted = {key: case[key] for key in ("verdict", "fours", "moves") if key in case}
    assert {key: found[key] for key in wanted} == wanted


@pytest.mark.parametrize(
    ("board", "score", "size", "words"),
    [
        ("8 2", 20, None, "too high"),
        ("8 2", 10, None, "multiple of 4"),
        ("16 2 2", 28, None, "too low"),
        ("64 2", 300, 2, "can exceed 32"),
        ("32 2", 128, 2, "jams"),
        ("4", 0, None, "opens with 2 tiles"),
        ("0,0,0,0/0,8,0,0/0,0,2,0/0,0,0,0", 16, None, "packed against one wall"),
        ("8,8/0,0", 32, None, "has neither"),
    ],
)
def test_each_condition_gives_its_own_reason(board, score, size, words):
    found = judge_claim(board, score, size=size)
    assert found.verdict == "impossible" and words in found.reasons[0]


def test_the_highest_score_on_4x4():
    tiles = [2**power for power in range(2, 18)]
    assert judge_claim(tiles, 3_932_100).verdict == "unlikely"
    assert judge_claim(tiles, 3_932_104).verdict == "impossible"


def test_a_stated_count_of_moves_must_be_the_implied_one():
    assert judge_claim(TILES, 1_811_320, moves="59,627").verdict == "consistent"
    assert "exactly 59,627 moves" in judge_claim(TILES, 1_811_320, moves=59_628).reasons[0]


def test_other_programs_scores_are_recognised():
    assert "half of each merge" in judge_claim(TILES, 1_811_320 // 2).reasons[-1]
    assert "no 4 ever spawned" in judge_claim(TILES, 1_811_320 + 4 * 5891).reasons[-1]


def test_a_tile_set_without_small_tiles_is_incomplete():
    with pytest.raises(InputError, match="rest of the tiles"):
        judge_claim("2048 1024", 30_000)


@pytest.mark.parametrize("cells", [2, 4, 6])
def test_jams_are_the_masses_with_too_many_bits(cells):
    for mass in range(2, 600, 2):
        assert jams_below(mass, cells) == sum(low.bit_count() >= cells for low in range(0, mass, 2))


@pytest.mark.parametrize("mass", [4, 10, 64, 2070])
def test_luck_is_the_formula_in_exact_fractions(mass):
    half = mass // 2
    weights = [
        math.comb(half - b, b) * Fraction(1, 10) ** b * Fraction(9, 10) ** (half - 2 * b) for b in range(half // 2 + 1)
    ]
    total, luck = sum(weights), Luck(mass)
    assert luck.mean == pytest.approx(float(sum(b * weight for b, weight in enumerate(weights)) / total))
    for b in range(min(len(weights), 150)):
        tail = min(sum(weights[: b + 1]), sum(weights[b:])) / total
        assert luck.p_value(b) == pytest.approx(min(1, 2 * float(tail)), rel=1e-6)


def reachable(size):
    """Every board of this size that a game can show, with all of its scores."""
    empty, layers = Board.empty(size), {}
    for (one, other), a, b in product(combinations(product(*map(range, size)), 2), (2, 4), (2, 4)):
        layers.setdefault(a + b, {})[empty.place(one, a).place(other, b)] = {0}
    while layers:
        mass = min(layers)
        for board, scores in layers.pop(mass).items():
            yield board, scores
            for slide in map(board.slide, board.legal_moves()):
                for cell, tile in product(product(*map(range, size)), (2, 4)):
                    if not slide.board[cell]:
                        known = layers.setdefault(mass + tile, {}).setdefault(slide.board.place(cell, tile), set())
                        known.update(score + slide.gain for score in scores)


@pytest.mark.parametrize(
    ("size", "counts"),
    [((2, 2), (662, 4560, 180)), pytest.param((2, 3), (85_844, 2_514_259, 1260), marks=pytest.mark.slow)],
)
def test_no_reachable_board_and_score_is_called_impossible(size, counts):
    boards = pairs = top = 0
    for board, scores in reachable(size):
        boards, pairs, top = boards + 1, pairs + len(scores), max(top, *scores)
        for score in scores:
            assert judge_claim(board, score).verdict != "impossible", (board, score)
    assert (boards, pairs, top) == counts
