import copy
import pickle
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import exact2048
from exact2048 import Board, Game, InputError

ID = "exact2048:Exact2048-v0"
CLONES = [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
OPTIONS = [
    {},
    {"size": (2, 3)},
    {"size": (2, 3), "one_hot": True, "blocked_penalty": 1.5, "max_blocked": 2},
    {"board": "65536,65536,2/0,4,8", "max_episode_steps": 7},
    {"exponents": np.array([[3, 1, 0], [0, 0, 2]], np.uint8), "target": 16},
    {"board": "64,16,16/2,0,0", "target": 16},
    {"size": (5, 4), "one_hot": True, "target": 32},
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_gymnasium_accepts_it(options):
    check_env(gym.make(ID, **options).unwrapped)


@pytest.mark.parametrize("size", [4, (2, 8), 8])
def test_it_plays_the_seeds_games_in_order(size):
    env, chance = gym.make(ID, size=size), np.random.default_rng(1)
    for index in range(3):
        observation, info = env.reset(seed=None if index else 2**64 - 1)
        game = Game(size, 2**64 - 1, index)
        for action in chance.integers(4, size=250):
            assert (observation.dtype, info["action_mask"].dtype) == (np.uint8, np.int8)
            assert Board.from_exponents(observation) == game.board
            assert info["action_mask"].nonzero()[0].tolist() == game.board.legal_moves()
            assert env.get_wrapper_attr("action_masks")().tolist() == info["action_mask"].tolist()
            if game.over:
                break
            observation, reward, terminated, truncated, info = env.step(action)
            assert (reward, terminated, truncated, info["score"]) == (
                game.move(action).gain,
                game.over,
                False,
                game.score,
            )


def test_a_run_of_blocked_moves_is_punished_and_cut_off():
    env = gym.make(ID, board="2,0/0,0", blocked_penalty=3, max_blocked=2)
    start, _ = env.reset(seed=0)
    steps = [env.step(action) for action in (0, 3)]
    assert [step[1:4] for step in steps] == [(-3, False, False), (-3, False, True)]
    assert all((step[0] == start).all() and step[4]["score"] == 0 for step in steps)


def test_one_hot_channels_are_exponents():
    observation, _ = gym.make(ID, size=2, one_hot=True).reset(options={"board": [[0, 2], [4, 32]]})
    assert observation.argmax(axis=2).tolist() == [[0, 1], [2, 5]]
    assert observation.shape == (2, 2, 6) and observation.sum() == 4


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_the_vector_equals_gymnasiums_own(mode, options):
    native = gym.make_vec(ID, 5, autoreset_mode=mode, **options)
    oracle = gym.make_vec(ID, 5, "sync", vector_kwargs={"autoreset_mode": mode}, **options)
    assert isinstance(native, exact2048.env.Exact2048VectorEnv)
    assert (native.observation_space, native.action_space) == (oracle.observation_space, oracle.action_space)

    def both(method, *arguments, **keywords):
        ours, theirs = (getattr(env, method)(*arguments, **copy.deepcopy(keywords)) for env in (native, oracle))
        assert data_equivalence(ours, theirs, exact=True), (method, ours, theirs)
        return ours

    ends, chance = 0, np.random.default_rng(2)
    for seed in (2**64 - 2, None, [5, None, 7, 5, None]):
        both("reset", seed=seed)
        for actions in chance.integers(4, size=(200, 5)):
            _, _, terminated, truncated, _ = both("step", actions)
            ended = terminated | truncated
            ends += ended.sum()
            if ended.any() and (mode is AutoresetMode.DISABLED or chance.random() < 0.2):
                both("reset", options={"reset_mask": ended})
    assert ends >= 10


@pytest.mark.parametrize("clone", CLONES)
@pytest.mark.parametrize("count", [None, 3])
def test_a_copy_plays_on_alike_and_apart(clone, count):
    env = gym.make_vec(ID, count, size=(2, 3)) if count else gym.make(ID, size=(2, 3))
    env.reset(seed=1)
    actions = np.random.default_rng(0).integers(4, size=(60, count) if count else 8)
    twin = clone(env)
    assert data_equivalence([twin.step(action) for action in actions], [env.step(action) for action in actions])
    assert data_equivalence(twin.reset(), env.reset())


def test_it_renders_text_and_pixels():
    text, pixels = (gym.make(ID, board="2,0/0,128", render_mode=mode) for mode in ("ansi", "rgb_array"))
    text.reset(), pixels.reset()
    assert text.render() == "  2   .\n  . 128\nscore 0\n"
    picture = pixels.render()
    two, empty, also_empty, large = (tuple(picture[y, x]) for y in (15, 85) for x in (15, 85))
    assert empty == also_empty and len({two, empty, large}) == 3


@pytest.mark.parametrize("options", [{}, {"board": "2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,512"}])
def test_a_saved_episode_passes_the_audit(tmp_path, options):
    env = gym.make(ID, **options)
    env.reset(seed=9)
    env.reset()
    score = sum(env.step(action)[1] for action in np.random.default_rng(0).integers(4, size=50))
    env.unwrapped.save(tmp_path / "episode.json")
    (result,) = exact2048.audit([tmp_path / "episode.json"])
    assert (result.verdict, result.score) == ("consistent", score)


@pytest.mark.parametrize(
    "options",
    [
        {"size": 9},
        {"board": "0,0/0,0"},
        {"board": "2,2/2,2", "size": 3},
        {"blocked_penalty": -1},
        {"max_blocked": 0},
        {"target": 11},
        {"board": [[1, 0], [0, 2]]},
        {"board": "2,0/0,0", "exponents": [[1, 0], [0, 0]]},
    ],
    ids=str,
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        gym.make(ID, **options)


@pytest.mark.parametrize("action", [4, -1, 1.0, "north", None, [1, 2]])
def test_bad_actions_are_refused(action):
    single, vector = gym.make(ID).unwrapped, gym.make_vec(ID, 1)
    single.reset(), vector.reset()
    with pytest.raises(InputError):
        single.step(action)
    with pytest.raises(InputError):
        vector.step([action])


def test_an_observation_given_as_tile_values_gets_a_warning():
    env = gym.make(ID)
    observation, _ = env.reset(seed=60)
    assert Game(seed=60).board.tiles == (4, 4)
    with pytest.warns(UserWarning, match="pass it as `exponents`") as caught:
        again, _ = env.reset(options={"board": observation})
    assert Board.from_exponents(again).tiles == (2, 2) and caught[0].filename == __file__


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("one_hot", [False, True])
@pytest.mark.parametrize("count", [None, 3])
def test_an_observation_can_be_given_back(count, one_hot):
    env = gym.make_vec(ID, count, one_hot=one_hot) if count else gym.make(ID, one_hot=one_hot)
    observation, info = env.reset(seed=60)
    assert data_equivalence(env.reset(options={"exponents": observation}), (observation, info))


def test_each_game_of_a_vector_can_have_its_own_board():
    boards = [Board.parse(text) for text in ("2,4,0/8,16,0", "0,0,0/0,0,4", "4,4,4/2,0,8")]
    envs = gym.make_vec(ID, 3, board=boards, autoreset_mode="SameStep")
    observations, _ = envs.reset(seed=7)
    games = [Game(seed=7 + number, board=board) for number, board in enumerate(boards)]
    for actions in np.random.default_rng(0).integers(4, size=(90, 3)):
        assert list(map(Board.from_exponents, observations)) == [game.board for game in games]
        observations = envs.step(actions)[0]
        for number, (game, action) in enumerate(zip(games, actions, strict=True)):
            if game.move(action) and game.over:
                games[number] = Game(seed=game.seed, index=game.index + 1, board=boards[number])
    assert all(game.index for game in games)
    mask = np.array([True, False, True])
    for given in (boards[::-1], boards[::-2]):
        observations, _ = envs.reset(options={"board": given, "reset_mask": mask})
        assert list(map(Board.from_exponents, observations[mask])) == boards[::-2]
    with pytest.raises(InputError, match="one for each of the 3 games"):
        envs.reset(options={"board": boards[:2]})


def test_an_episode_ends_when_it_makes_the_target():
    env = gym.make(ID, board="8,8,64/4,4,0", target=16)
    env.reset(seed=0)
    assert [env.step(action)[1:3] for action in ("up", "Left")] == [(0, False), (24, True)]


@pytest.mark.parametrize("word", ["d", "D", " down\n"])
def test_a_letter_is_the_first_of_the_directions_word(word):
    single, vector = gym.make(ID, board="8,0/0,0"), gym.make_vec(ID, 1, board="8,0/0,0")
    single.reset(), vector.reset()
    assert single.step(word)[0][1, 0] == vector.step([word])[0][0, 1, 0] == 3


@pytest.mark.parametrize("count", [None, 2])
def test_an_unknown_option_gets_a_warning(count):
    env = gym.make_vec(ID, count) if count else gym.make(ID)
    with pytest.warns(UserWarning, match="ignores the option 'bord'"):
        env.reset(options={"bord": "2,2/2,2"})


def test_the_vector_takes_gymnasiums_arguments_and_answers_for_each_game():
    native, oracle = (
        gym.make_vec(ID, 3, mode, disable_env_checker=True, max_episode_steps=-1, render_mode="ansi")
        for mode in (None, "sync")
    )
    for envs in (native, oracle):
        envs.reset(seed=2**63)
        envs.reset()
        envs.step(["left", "up", "down"])
    for name in ("action_masks", "render", "game_seed", "game_index", "render_mode", "observation_space"):
        assert data_equivalence(native.call(name), oracle.call(name)), name
    assert native.get_attr("game_index") == (1, 1, 1)
    with pytest.raises(AttributeError, match="vectorization_mode='sync'"):
        native.call("record")


def test_a_step_needs_a_reset():
    with pytest.raises(ResetNeeded):
        gym.make(ID).unwrapped.step(0)
    with pytest.raises(ResetNeeded):
        gym.make_vec(ID, 1).step([0])


@pytest.mark.parametrize("imports", ["exact2048, gymnasium", "gymnasium, exact2048"])
def test_it_is_registered_in_either_order_of_imports(imports):
    code = f"import {imports}; print(gymnasium.spec('Exact2048-v0').id)"
    assert subprocess.check_output([sys.executable, "-W", "error", "-c", code], text=True) == "Exact2048-v0\n"
