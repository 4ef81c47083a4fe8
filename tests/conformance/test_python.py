"""Python objects, in this process and in a child."""

import random

import numpy as np
import pytest

from exact2048 import Board, Game, InputError
from exact2048.conformance import assert_conforms, check
from tests.conformance import clones
from tests.conformance.helpers import example, result, untested


def test_our_own_game_conforms():
    report = assert_conforms(Game, spawns=1000)
    assert untested(report) == {"legal moves", "storage"}


def test_a_game_that_pauses_at_the_win_is_told_to_keep_playing():
    def make(seed, board=None):
        return Game(2, seed, board=board, stop_at_win=True)

    assert "pauses there" in result(assert_conforms(make, spawns=10), "win").reason


def test_a_game_that_stays_paused_fails():
    class Stuck(clones.Pauses):
        def keep_playing(self):
            pass

    assert result(check(Stuck((2, 2)), spawns=10), "win").kind == "cannot keep playing"


def test_the_assertion_fails_with_the_report_unless_the_rule_is_allowed():
    with pytest.raises(AssertionError, match=r"(?s)Score: half score.*Expected +score \+4.*Got +score \+2"):
        assert_conforms(clones.HalfScore((2, 2)), spawns=10)
    assert not assert_conforms(clones.HalfScore((2, 2)), spawns=10, allow=["score"]).conforms


@pytest.mark.parametrize(
    "form",
    [
        lambda moves: [move.word for move in moves],
        lambda moves: [int(move) for move in moves],
        lambda moves: np.array([number in moves for number in range(4)]),
        lambda moves: {word: number in moves for number, word in enumerate(["up", "right", "down", "left"])},
    ],
)
def test_legal_moves_may_be_names_numbers_or_flags(form):
    class Lists(clones.Correct):
        def legal(self):
            return form(Board(self.board).legal_moves())

    assert result(check(Lists((2, 2), loads=False), spawns=50), "legal moves").status == "pass"


def test_a_seed_repeats_a_game_that_uses_the_global_generator_and_leaves_it_as_it_was():
    def run():
        game = clones.Correct((2, 2), loads=False)
        game.chance = random
        return check(game, spawns=200, seed=5)

    state = random.getstate()
    first = run()
    assert random.getstate() == state
    random.random()
    assert run() == first


def test_an_exception_is_reported_with_its_request_and_keeps_its_traceback():
    class Raises(clones.Correct):
        def move(self, direction):
            raise KeyError(direction)

    with pytest.raises(InputError, match=r'(?s)it raised KeyError.*"op": "move"') as caught:
        check(Raises, spawns=5)
    assert isinstance(caught.value.__cause__, KeyError)


@pytest.mark.parametrize(("target", "cause"), [(42, "no move method"), (dict, "no move method"), (Game(), "no reset")])
def test_an_object_of_another_shape_is_refused(target, cause):
    with pytest.raises(InputError, match=cause):
        check(target)


def test_in_a_child_a_game_may_print(tmp_path, monkeypatch):
    source = example("game.py", 2) + "print('Welcome')"
    (tmp_path / "chatty.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    assert result(check(python="chatty:Game", spawns=10), "large tiles").status == "pass"


def test_in_a_child_an_exception_comes_with_the_games_own_lines(tmp_path):
    (game := tmp_path / "game.py").write_text(
        "class Game:\n    def move(self, way): ...\n    reset = lambda self: 1 / 0"
    )
    with pytest.raises(InputError, match=r'(?s)it raised ZeroDivisionError.*"reset".*game\.py", line 3') as caught:
        check(python=f"{game}:Game")
    assert "host.py" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "cause"), [("no_such_game:Game", "no module no_such_game"), (f"{clones.__file__}:Gme", "has no Gme")]
)
def test_a_name_that_leads_nowhere_is_explained(name, cause):
    with pytest.raises(InputError, match=cause):
        check(python=name)
