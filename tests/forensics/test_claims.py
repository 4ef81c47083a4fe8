import csv
import json
import math
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

from exact2048 import Board, Game, InputError
from exact2048.forensics import judge_claim
from exact2048.forensics.scores.jams import jams_below
from exact2048.forensics.scores.luck import Luck
from exact2048.rules.identity import Terms
from exact2048.rules.policies import play
from tests.forensics.helpers import TILES

B1320 = "0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16"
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
        ("32 32 4", 240, 2, "add up to 68"),
        ("2048 2", 20_108, None, "No move and spawn can lead to these tiles"),
        ("2048 1024 512 4", 33_000, None, "no such second tile"),
        ("2048,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0", 20_108, None, "no such second tile"),
        ("2048,1024,512,4/0,0,0,0/0,0,0,0/0,0,0,0", 33_000, None, "no such second tile"),
        ("2 " * 16, 0, None, "more than 9"),
        ("2,2,2,2/2,2,2,2/2,2,2,2/2,2,2,2", 0, None, "more than 9"),
        ("4", 4, None, "no such second tile"),
        ("8,4,0,0/0,0,0,0/0,0,0,0/0,0,0,0", 20, None, "allows 0 spawned 4s"),
        ("8,8,16,16/8,8,16,16/32,32,4,4/32,32,4,2", 700, None, "taking back the last few moves"),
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


@pytest.mark.parametrize("mass", [64, 214])
def test_the_sentence_on_luck_states_the_tail_that_it_describes(mass):
    """For "128 64 16 4 2", a sentence once gave 1 in 2,500 for a share that is 1 in 840."""
    tiles = [2**power for power in range(1, 8) if mass - 2 >> power & 1] + [2]
    half, most = mass // 2, Terms.of(tiles).score(0)
    weights = [math.comb(half - b, b) * 0.1**b * 0.9 ** (half - 2 * b) for b in range(half // 2 + 1)]
    for b in range(min(len(weights), 22)):
        found = judge_claim(tiles, most - 4 * b)
        pattern = r"(?:([\d.]+)%|(?<!under )1 in ([\d,.]+)( .illion)?) (?:of )?fair games spawn this many or (\w+)"
        said = re.search(pattern, found.reasons[0])
        if said:
            tail = sum(weights[: b + 1] if said[4] == "fewer" else weights[b:]) / sum(weights)
            share = float(said[1]) / 100 if said[1] else 1 / float(said[2].replace(",", ""))
            share /= {None: 1, " million": 1e6, " billion": 1e9}[said[3]]
            assert share == pytest.approx(tail, rel=0.05)
        else:
            assert found.verdict == "impossible" or re.search("ordinary luck|trillion", found.reasons[0])


def test_a_list_is_said_to_be_taken_as_complete():
    for score in (20_160, 20_161):
        assert "taken as complete" in " ".join(judge_claim("2048 16 4 2", score).reasons)
    assert "taken as complete" not in " ".join(judge_claim(B1320, 1320).reasons)


def ladder(cells):
    return [2**power for power in range(2, cells + 2)]


@pytest.mark.parametrize(("size", "score"), [((4, 4), 3_884_500), ((3, 3), 16_016), ((2, 4), 6_984)])
def test_the_full_ladder_is_unlikely_by_its_jams_alone(size, score):
    cells = size[0] * size[1]
    found = judge_claim(ladder(cells), score, size=size)
    assert abs(found.fours - found.expected_fours) < 2
    assert (found.verdict, found.jams, found.p_value) == ("unlikely", cells, pytest.approx(10.0 ** (4 - cells)))
    assert found.as_json()["jam_bound"] == pytest.approx(0.1**cells) and f"{cells} jams" in found.reasons[0]


def test_seven_jams_pass_and_eight_do_not():
    # On 2x4 the seventh jam is 1024 - 2 - 8 and the eighth is 1024 - 2 - 4.
    seven, eight = (judge_claim(tiles, score, size=(2, 4)) for tiles, score in [
        ([512, 256, 128, 64, 32, 16, 4, 4], 6_972), (ladder(8), 6_984)
    ])  # fmt: skip
    assert (seven.jams, seven.verdict, seven.p_value) == (7, "consistent", 0.001)
    assert (eight.jams, eight.verdict) == (8, "unlikely")
    assert judge_claim(seven.tiles, 6_972, size=(2, 4), alpha=0.0011).verdict == "unlikely"


def test_one_jam_takes_a_hundredth_of_alpha():
    found = judge_claim("32 4 2", 112, size=2)
    assert found.jams == 1 and found.p_value == pytest.approx(Luck(38).p_value(5) / 0.99, rel=1e-5)


def test_tiles_without_a_score_are_not_tested_but_their_jams_count():
    found = judge_claim("2048 16 4 2", None)
    assert (found.verdict, found.untested, found.score_range) == ("consistent", ("score",), (18_464, 20_532))
    assert judge_claim(ladder(16), None).verdict == "unlikely"


def test_a_claim_from_a_custom_start_counts_from_there():
    start = Board.parse("64,32,0,0/0,0,0,0/0,0,0,0/0,0,0,8")
    game = play(Game(board=start, seed=5), "random", 40)
    found = judge_claim(game.board, game.score, moves=game.moves, start=start)
    assert (found.verdict, found.fours, found.untested) == ("consistent", game.fours, ("start",))
    assert judge_claim(start, 0, start=start).verdict == "consistent"
    for score in (game.score + 2, game.score + 4 * game.fours + 4, 0):
        assert judge_claim(game.board, score, start=start).verdict == "impossible"
    assert judge_claim(start, 0, start=game.board).verdict == "impossible"


def test_the_public_final_boards_keep_their_verdicts(public):
    with (public / "final-boards.csv").open(encoding="utf-8") as rows:
        verdicts = Counter(judge_claim(row["board"], row["score"]).verdict for row in csv.DictReader(rows))
    assert verdicts == {"consistent": 999, "unlikely": 1}


def test_nothing_is_said_of_scores_that_no_game_has():
    assert min(judge_claim("4", 0).usual_scores or [0]) >= 0
    # 328 would fit the sum, but no 2x2 board has a 64.
    assert not any("Twice" in reason for reason in judge_claim("64 8 4 2", 164, size=2).reasons)
