"""Games from other packages, for `check --python exact2048.conformance.adapters:NAME`.

Each passes on what the package reports, and mends nothing. None of the packages is a dependency.
"""

import random
from typing import Any

import numpy as np

from exact2048.conformance.subjects.encodings import tile_values
from exact2048.rules import Board

__all__ = ["Jumanji", "OpenSpiel", "Pgx"]

_CLOCKWISE = ("up", "right", "down", "left")


def _reply(values: Any, score: Any, over: Any, legal: Any) -> dict[str, Any]:
    board = np.asarray(values).astype(np.int64).tolist()
    return {"board": board, "score": float(score), "over": bool(over), "legal": legal}


def _allowed(order: tuple[str, ...], mask: Any) -> list[str]:
    return [way for way, allowed in zip(order, np.asarray(mask), strict=True) if allowed]


class Pgx:
    """pgx's "2048". Loading sets its private `_board`, and has pgx compute the mask for it."""

    _ORDER = ("left", "up", "right", "down")

    def __init__(self, seed: int = 0) -> None:
        import jax
        import pgx
        from pgx.play2048 import _legal_action_mask

        env = pgx.make("2048")

        def keyed(function: Any) -> Any:
            return jax.jit(lambda number, *rest: function(*rest, jax.random.fold_in(jax.random.PRNGKey(seed), number)))

        def with_board(exponents: Any, key: Any) -> Any:
            state = env.init(key).replace(_board=exponents.ravel(), legal_action_mask=_legal_action_mask(exponents))
            return state.replace(observation=env.observe(state))

        self._init, self._step, self._with_board = map(keyed, (env.init, env.step, with_board))
        self._calls, self._score = 0, 0.0

    def reset(self) -> dict[str, Any]:
        self._score = 0.0
        return self._call(self._init)

    def move(self, direction: str) -> dict[str, Any]:
        return self._call(self._step, self._state, self._ORDER.index(direction))

    def load(self, board: list[list[int]]) -> dict[str, Any]:
        self._score = 0.0
        return self._call(self._with_board, np.array(Board(board).exponents, np.int32))

    def _call(self, function: Any, *arguments: Any) -> dict[str, Any]:
        self._calls += 1
        self._state: Any = function(self._calls, *arguments)
        state = self._state
        self._score += float(np.asarray(state.rewards)[0])
        values = tile_values(np.asarray(state.observation).argmax(-1))
        return _reply(values, self._score, state.terminated, _allowed(self._ORDER, state.legal_action_mask))


class Jumanji:
    """Jumanji's `Game2048`. Loading replaces the board of a state, and has Jumanji compute the mask for it."""

    def __init__(self, seed: int = 0, size: int = 4) -> None:
        import jax
        from jumanji.environments import Game2048

        env = Game2048(size)

        def start(number: Any) -> Any:
            return env.reset(jax.random.fold_in(jax.random.PRNGKey(seed), number))[0]

        def with_board(number: Any, exponents: Any) -> Any:
            return start(number).replace(board=exponents, action_mask=env._get_action_mask(exponents))

        self._start, self._step, self._with_board = map(jax.jit, (start, env.step, with_board))
        self._games = 0

    def reset(self) -> dict[str, Any]:
        self._games += 1
        return self._show(self._start(self._games))

    def move(self, direction: str) -> dict[str, Any]:
        state, timestep = self._step(self._state, _CLOCKWISE.index(direction))
        return self._show(state, over=np.asarray(timestep.step_type) == 2)  # dm_env's LAST

    def load(self, board: list[list[int]]) -> dict[str, Any]:
        self._games += 1
        return self._show(self._with_board(self._games, np.array(Board(board).exponents, np.int32)))

    def _show(self, state: Any, over: Any = False) -> dict[str, Any]:
        self._state = state
        return _reply(tile_values(np.asarray(state.board)), state.score, over, _allowed(_CLOCKWISE, state.action_mask))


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
