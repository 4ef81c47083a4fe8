import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from exact2048 import Board, Game, InputError, records, simulate
from exact2048.rules import policies
from exact2048.simulation import save_trajectories, trajectories
from tests.simulation.oracle import SEED, played_to
from tests.simulation.test_simulate import down_left_right_up


def rows_by_the_rules(games):
    found = []
    for game in games:
        again = Game(game.board.size, game.seed, game.index, board=game.start)
        for direction, ((row, column), tile) in game.history:
            before, gain = again.board.exponents, again.move(direction).gain
            spawn = row * game.board.size[1] + column, tile // 2
            found.append((game.index, before, direction, gain, *spawn, again.moves == game.moves, again.over))
    return found


def rows_of(steps):
    return [(game, tuple(map(tuple, board.tolist())), *rest) for game, board, *rest in steps.tolist()]


@pytest.mark.parametrize(
    ("policy", "name"), [("random", "random"), ("greedy", "greedy"), (down_left_right_up, "corner")]
)
@pytest.mark.parametrize("board", [None, Board.parse("16,0,0/2,8,8")])
def test_played_steps_are_those_of_the_rules(tmp_path, monkeypatch, policy, name, board):
    monkeypatch.setattr(trajectories, "_BLOCK_STEPS", 37)
    path, settings = tmp_path / "steps.npy", {"target": 32, "max_moves": 20}
    simulate(40, SEED, size=(2, 3), policy=policy, board=board, first_index=7, trajectories=path, **settings)
    games = [played_to(Game((2, 3), SEED, index, board=board), name, **settings) for index in range(7, 47)]
    assert rows_of(np.load(path)) == rows_by_the_rules(games)


def test_recorded_steps_equal_played_ones(tmp_path):
    simulate(12, 5, size=(2, 3), records=tmp_path / "games", trajectories=tmp_path / "played.npy")
    steps = save_trajectories(tmp_path / "games", tmp_path / "recorded.npy")
    assert rows_of(steps) == rows_by_the_rules(policies.play(Game((2, 3), 5, n), "random") for n in range(12))
    assert (tmp_path / "played.npy").read_bytes() == (tmp_path / "recorded.npy").read_bytes()


def test_a_long_replay_adds_up_to_its_score(data, tmp_path):
    steps = save_trajectories([data / "long-a.vrs"], tmp_path / "steps.npy")
    assert (len(steps), steps["gain"].sum(), steps["end"].nonzero()[0].tolist()) == (59_627, 1_811_320, [59_626])


def test_undone_moves_are_left_out(tmp_path):
    game = policies.play(Game(seed=1), "random", max_moves=5)
    record = replace(records.Record.from_game(game), undos=(records.Undo(after=5, steps=2),))
    game.undo(), game.undo()
    assert rows_of(save_trajectories([record, Game(seed=2)], tmp_path / "steps.npy")) == rows_by_the_rules([game])


def test_what_is_not_a_legal_replay_leaves_no_file(tmp_path):
    game = policies.play(Game(seed=1), "random", max_moves=5)
    forged = replace(records.Record.from_game(game), fours=b"\1" * 5)
    for games, message in [
        ([game, forged], r"games\[1\]: it breaks the rule"),
        ([game, Game(3)], "it is 3x3"),
        ([], "none"),
    ]:
        with pytest.raises(InputError, match=message):
            save_trajectories(games, tmp_path / "steps.npy")
    assert not list(tmp_path.iterdir())


def test_memory_does_not_grow_with_the_steps(tmp_path):
    simulate(1, 1, size=(2, 3), trajectories=tmp_path / "one.npy")
    tracemalloc.start()
    simulate(150_000, 1, size=(2, 3), keep=False, threads=1, trajectories=tmp_path / "steps.npy")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "steps.npy").stat().st_size / 5
