"""Games from other packages, for `check --python exact2048.conformance.adapters:NAME`.

Each passes on what the package reports, and mends nothing. None of the packages is a dependency.
"""

import random
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np

from exact2048.conformance.subjects.encodings import tile_values
from exact2048.rules import Board

__all__ = ["Jumanji", "OpenSpiel", "Pgx"]

_CLOCKWISE = ("up", "right", "down", "left")


def _reply(values: Any, score: Any, over: Any, legal: Any) -> dict[str, Any]:
    return {"board": np.asarray(values, np.int64).tolist(), "score": float(score), "over": bool(over), "legal": legal}


def _keyed(function: Callable[..., Any], seed: int, calls: Iterator[int]) -> Callable[..., Any]:
    """`function` compiled by JAX, and given a fresh random key as its last argument."""
    import jax

    compiled = jax.jit(lambda number, *rest: function(*rest, jax.random.fold_in(jax.random.PRNGKey(seed), number)))
    return lambda *arguments: compiled(next(calls), *arguments)


class Pgx:
    """pgx's "2048". Loading sets its private `_board`, and has pgx compute the mask for it."""

    _ORDER = ("left", "up", "right", "down")

    def __init__(self, seed: int = 0) -> None:
        import pgx
        from pgx.play2048 import _legal_action_mask

        def with_board(exponents: Any, key: Any) -> Any:
            state = env.init(key).replace(_board=exponents.ravel(), legal_action_mask=_legal_action_mask(exponents))
            return state.replace(observation=env.observe(state))

        env, calls = pgx.make("2048"), count(1)
        self._init, self._step, self._load = (_keyed(one, seed, calls) for one in (env.init, env.step, with_board))

    def reset(self) -> dict[str, Any]:
        return self._show(self._init())

    def move(self, direction: str) -> dict[str, Any]:
        return self._show(self._step(self._state, self._ORDER.index(direction)), self._score)

    def load(self, board: list[list[int]]) -> dict[str, Any]:
        return self._show(self._load(np.array(Board(board).exponents, np.int32)))

    def _show(self, state: Any, score_before: float = 0.0) -> dict[str, Any]:
        self._state, self._score = state, score_before + float(np.asarray(state.rewards)[0])
        values, mask = tile_values(np.asarray(state.observation).argmax(-1)), np.asarray(state.legal_action_mask)
        return _reply(values, self._score, state.terminated, dict(zip(self._ORDER, mask, strict=True)))


class Jumanji:
    """Jumanji's `Game2048`. Loading replaces the board of a state, and has Jumanji compute the mask for it."""

    def __init__(self, seed: int = 0, size: int = 4) -> None:
        import jax
        from jumanji.environments import Game2048

        def with_board(exponents: Any, key: Any) -> Any:
            return env.reset(key)[0].replace(board=exponents, action_mask=env._get_action_mask(exponents))

        env, calls = Game2048(size), count(1)
        self._reset, self._load = (_keyed(one, seed, calls) for one in (env.reset, with_board))
        self._step = jax.jit(env.step)

    def reset(self) -> dict[str, Any]:
        return self._show(self._reset()[0])

    def move(self, direction: str) -> dict[str, Any]:
        state, timestep = self._step(self._state, _CLOCKWISE.index(direction))
        return self._show(state, over=np.asarray(timestep.step_type) == 2)  # dm_env's LAST

    def load(self, board: list[list[int]]) -> dict[str, Any]:
        return self._show(self._load(np.array(Board(board).exponents, np.int32)))

    def _show(self, state: Any, over: Any = False) -> dict[str, Any]:
        self._state = state
        return _reply(tile_values(np.asarray(state.board)), state.score, over, np.asarray(state.action_mask))


class OpenSpiel:
    """OpenSpiel's "2048", with spawns drawn by the chances that it states. Its Python API cannot load a position."""

    def __init__(self, seed: int = 0, **parameters: Any) -> None:
        import pyspiel

        self._game, self._chance = pyspiel.load_game("2048", parameters), random.Random(seed)

    def reset(self) -> dict[str, Any]:
        self._state = self._game.new_initial_state()
        return self._after_chance()

    def move(self, direction: str) -> dict[str, Any]:
        self._state.apply_action(_CLOCKWISE.index(direction))
        return self._after_chance()

    def _after_chance(self) -> dict[str, Any]:
        state = self._state
        while state.is_chance_node():
            state.apply_action(self._chance.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        values = np.reshape(state.observation_tensor(0), self._game.observation_tensor_shape())
        return _reply(values, state.returns()[0], state.is_terminal(), state.legal_actions())
