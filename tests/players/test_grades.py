"""The one grading function, on chances that are given outright, and in hints, practice and reviews."""

import pytest

from exact2048 import Board, Direction, InputError
from exact2048.library import advice
from exact2048.players import Effort, Mark, hint, review
from exact2048.players.analysis.grades import grade
from exact2048.players.answers import Answer, Unit
from tests.players.reference import record_from

UP, RIGHT, DOWN, LEFT = Direction
PDF = "16384,8192,1024,0/4096,2048,512,0/256,128,4,2/2,2,2,2"
FATAL = "2,4,8,16/4,8,16,32/8,16,32,64/128,128,4,2"


def chances(up, left, unit=Unit.LEARNED, goal=4096):
    return Answer(unit, {UP: up, LEFT: left}, goal=goal)


@pytest.mark.parametrize(
    ("share", "word"),
    [(1, "best"), (0.999, "excellent"), (0.9989, "good"), (0.99, "good"), (0.975, "fair"), (0.974, "mistake"),
     (0.9, "mistake"), (0.75, "blunder"), (0.749, "severe blunder"), (0, "severe blunder")],
)  # fmt: skip
def test_an_exact_grade_comes_from_the_chance_over_the_best_moves(share, word):
    assert grade(LEFT, [chances(0.5, 0.5 * share, Unit.CHANCE)]).word == word


def test_a_difference_within_the_estimates_error_is_not_marked():
    assert not grade(LEFT, [chances(0.2, 0.19, Unit.CHANCE)]).good
    assert [grade(LEFT, [chances(0.5, left)]).word for left in (0.45, 0.4, 0.35)] == ["good", "fair", "severe blunder"]
    assert (
        grade(LEFT, [chances(0.2, 0.19)]).sentence == "Left was good: about 19% to make 4096, where up had about 20%."
    )


def test_exact_chances_and_estimates_say_which_they_are():
    exact, estimated = (grade(LEFT, [chances(0.881, 0.645, unit)]).sentence for unit in (Unit.CHANCE, Unit.LEARNED))
    assert exact == "Left was a severe blunder: exactly 64.5% to make 4096, where up had 88.1%."
    assert estimated == "Left was a severe blunder: about 64% to make 4096, where up had about 88%."


def test_two_figures_that_look_the_same_are_not_both_given():
    found = grade(LEFT, [chances(0.782384, 0.782220, Unit.CHANCE)])
    assert found.sentence == "Left was excellent: exactly 78.2% to make 4096, much as for up."


def test_where_both_chances_round_to_certain_the_risk_is_compared():
    found = grade(LEFT, [chances(1 - 0.00019, 1 - 0.00199, goal=256)])
    assert found.word == "mistake" and "the risk of missing 256 about 10 times as large as up did" in found.sentence


def test_a_formation_does_not_blame_a_move_that_does_well_with_the_walls_free():
    walls_stay = chances(0.881, 0.645, Unit.CHANCE, 256)
    assert grade(LEFT, [chances(0.97, 0.968), walls_stay]).good
    assert grade(LEFT, [chances(0.97, 0.9), walls_stay]).word == "mistake"
    assert grade(LEFT, [chances(0.9, 0.1), walls_stay]).answer is walls_stay
    assert grade(LEFT, [chances(0.5, 0.5), chances(0, 0, Unit.CHANCE)]).word == "best"


def test_accuracy_runs_from_the_worst_move_to_the_best():
    answer = Answer(Unit.LEARNED, {UP: 0.8, LEFT: 0.5, DOWN: 0}, goal=4096)  # odds of 4, 1 and 0
    found = [grade(move, [answer]).accuracy for move in (UP, LEFT, DOWN)]
    assert found == pytest.approx([1, 1 - 0.75 / 1.005, 1 - 1 / 1.005], abs=1e-4)
    assert grade(LEFT, [chances(0.5, 0.49995)]).accuracy > 0.95


def test_a_move_that_changes_nothing_has_no_grade():
    with pytest.raises(InputError, match="changes nothing"):
        Mark(Board.parse("2,4/0,0"), RIGHT, (chances(0.5, 0.5),))


@pytest.mark.parametrize("text", [PDF, FATAL, "16384,4096,1024,256/8192,2048,512,128/4,8,64,64/0,2,2,4"])
def test_a_hint_practice_and_a_review_give_a_bad_move_the_same_grade(text):
    board = Board.parse(text)
    shown = {row[0]: row[-1].text for row in hint(board).table().rows}
    for move in board.legal_moves():
        row, column = board.slide(move).board.empty_cells()[0]
        [reviewed] = review(record_from(text, (move, 4 * row + column, 0))).grades
        assert advice.grade_move(board, move).grade == shown[move.word]
        assert reviewed.grade == shown[move.word] or (
            reviewed.good and shown[move.word] in ("best", "excellent", "good")
        )


def test_a_review_knows_a_formations_published_chances():
    [mark] = review(record_from(PDF, (LEFT, 15, 0)), effort=Effort(depth=1)).grades
    assert mark.answers[1].values == pytest.approx({UP: 0.811834, DOWN: 0.811003, LEFT: 0.771870}, abs=2e-6)
