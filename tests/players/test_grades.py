import json
import math
import random

import pytest

from exact2048 import Board, Direction, Game, InputError, records
from exact2048.players import Effort, hint, review
from exact2048.players.answers import Answer, Unit, break_down
from exact2048.records import Record
from exact2048.service import analysis
from tests.players import reference
from tests.players.reference import record_from

UP, RIGHT, DOWN, LEFT = Direction
SNAKE = "16384,4096,1024,256/8192,2048,512,128/2,2,2,4/0,0,2,2"
PDF = "16384,8192,1024,0/4096,2048,512,0/256,128,4,2/2,2,2,2"
WALLS, TARGETS = tuple(range(10)), (10,)
QUICK = {"effort": Effort(depth=1), "horizon": 1}


@pytest.mark.parametrize(
    ("share", "grade"),
    [(1, "best"), (0.999, "excellent"), (0.9989, "good"), (0.99, "good"), (0.975, "fair"), (0.974, "mistake"),
     (0.9, "mistake"), (0.75, "blunder"), (0.749, "severe blunder"), (0, "severe blunder")],
)  # fmt: skip
def test_a_grade_comes_from_the_chance_over_the_best_moves(share, grade):
    assert Answer(Unit.CHANCE, {UP: 0.5, LEFT: 0.5 * share}).grade(LEFT) == grade


@pytest.mark.parametrize("units", [(Unit.CHANCE, Unit.POINTS), (Unit.ESTIMATE,)])
def test_no_sum_mixes_units_or_adds_estimates(units):
    with pytest.raises(ValueError, match="one unit"):
        break_down([Answer(unit, {UP: 1}) for unit in units], [UP] * len(units), 0, 0)


def test_a_stretch_has_the_grades_accuracy_cost_and_luck_of_a_plain_recursion():
    outcomes = set()
    for seed in range(8):
        game = Game(board=Board.parse("32768,16384,8192,4096/256,512,1024,2048/128,65536,2,2/4,0,0,2"), seed=seed)
        draw, steps = random.Random(seed), []
        while True:
            chances = reference.formation_chances(game.board, WALLS, TARGETS, 16)
            if not any(chances.values()) or 16 in game.board.tiles:
                break
            move = draw.choice(list(chances)) if draw.random() < 0.3 else max(chances, key=chances.get)
            after = game.board.slide(move).board
            if 16 in after.tiles and after[2, 2] != 16:
                break
            steps.append((max(chances.values()), chances[move]))
            game.move(move)
        found = review(Record.from_game(game), formation="0-9:10", goal=16, **QUICK)
        (stretch,) = found.stretches
        end = 1 if stretch.outcome == "made" else max(chances.values(), default=0)
        bests = [best for best, _ in steps] + [end]
        luck = sum(after - played for (_, played), after in zip(steps, bests[1:], strict=True))
        assert (stretch.first, stretch.last, found.marks) == (1, game.moves, ())
        assert (stretch.outcome == "made") == (steps[-1][1] == 1 and 16 in game.board.tiles)
        assert stretch.accuracy == pytest.approx(math.prod(played / best for best, played in steps))
        assert stretch.ledger == pytest.approx((bests[0], sum(best - played for best, played in steps), luck, end))
        assert [chance for _, chance in stretch.series] == pytest.approx(bests)
        outcomes.add(stretch.outcome)
    assert outcomes > {"made"}


def test_a_move_that_leaves_the_formation_gets_no_grade_but_the_searchs_opinion():
    found = review(record_from(SNAKE, (LEFT, 15, 0), (DOWN, 3, 0)), effort=Effort(depth=3))
    (stretch,) = found.stretches
    assert (stretch.last, stretch.outcome, stretch.counts) == (1, "left", {"excellent": 1})
    assert stretch.accuracy == pytest.approx(0.782220 / 0.782384, abs=2e-6)
    assert [mark.move for mark in found.marks] == [2]


def test_making_the_goal_tile_in_another_cell_is_not_called_a_blunder():
    board = "16384,8192,1024,64/4096,2048,128,64/512,256,2,4/2,4,8,2"
    assert hint(Board.parse(board), **QUICK).source == "pdf8"
    assert review(record_from(board, (DOWN, 3, 0)), **QUICK).stretches == ()
    assert not analysis.judge_move(Board.parse(board), DOWN).exact


def test_practice_judges_by_chance_where_one_is_known_and_by_the_search_elsewhere():
    judged = analysis.judge_move(Board.parse(PDF), LEFT)
    assert (judged.grade, judged.best, judged.exact, judged.good) == ("mistake", UP, True, False)
    assert judged.sentence == "Left was a mistake, with a 77.2% chance of making 128; up had 81.2%."
    leaving = analysis.judge_move(Board.parse(PDF), RIGHT)
    assert (leaving.exact, "moves a wall" in leaving.sentence) == (False, True)
    fatal = analysis.judge_move(Board.parse("2,4,8,16/4,8,16,32/8,16,32,64/128,128,4,2"), RIGHT).as_json()
    assert (fatal["grade"], fatal["best"], fatal["exact"], fatal["good"]) == ("much worse", "left", False, False)
    with pytest.raises(InputError, match="changes nothing"):
        analysis.judge_move(Board.parse("2,4/0,0"), UP)


def test_the_command_the_json_and_the_report_show_the_same_stretch(cli, tmp_path):
    path, report = tmp_path / "a&b.json", tmp_path / "review.html"
    path.write_bytes(records.encode(record_from(PDF, (LEFT, 15, 0)), "exact2048").data)
    said = cli("review", path, "--report", report).stdout
    page = report.read_text(encoding="utf-8")
    for shown in (said, page):
        assert all(part in shown for part in ["95.1%", "81.2%", "Left was a mistake"])  # 0.771870 / 0.811834
    assert ("a&amp;b.json" in page, "<script" in page, 'class="main"' in page) == (True, False, True)
    (stretch,) = json.loads(cli("review", path, "--json").stdout)["stretches"]
    assert (stretch["formation"], stretch["goal"], stretch["grades"][0]["grade"]) == ("pdf8", 128, "mistake")
    assert cli("review", path, "--report", report).exit_code == 2


def test_a_real_long_game_gets_its_graded_review(public):
    record = records.read_record(public / "old-verse-32768.txt")
    found = review(record, marks=1, goal=128, **QUICK)
    last = found.stretches[-1]
    assert (last.formation, last.goal, last.last, last.outcome) == ("pdf8", 128, 22_283, "lost")
    assert last.grades[0].values == hint(last.grades[0].board, **QUICK).chances
    for stretch in found.stretches:
        assert 0 <= stretch.accuracy <= 1
        after = stretch.grades[-1].board.slide(stretch.grades[-1].played).board
        if stretch.outcome == "made":
            assert after.tiles.count(stretch.goal) == 2
    assert "exact2048 solve --formation 442" in " ".join(found.sentences)
