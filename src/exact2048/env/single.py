"""One game as a Gymnasium environment."""

import operator
from os import PathLike
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from exact2048 import records
from exact2048.env.drawing import render
from exact2048.env.settings import METADATA, Settings, game_seed
from exact2048.errors import InputError
from exact2048.files import atomic_write
from exact2048.kernels.scalar import BLOCKED
from exact2048.kernels.single import LEGAL_BITS, advance
from exact2048.rules import Board, Direction, Game
from exact2048.rules.limits import MAX_INDEX
from exact2048.rules.seeds import WORD
from exact2048.rules.spawn import OPENING_TILES
from exact2048.simulation.arrays import DIRECTIONS, Boards
from exact2048.simulation.positions import made_target
from exact2048.text import quoted

Observation = NDArray[np.uint8]

_MASKS = [np.array([bits >> direction & 1 for direction in Direction], np.int8) for bits in range(2**LEGAL_BITS)]
_LEGAL = 2**LEGAL_BITS - 1


class Exact2048Env(gymnasium.Env[Observation, Any]):
    """After `reset(seed=s)` this plays `Game(seed=s)`, and after each unseeded reset the next index of that seed.

    The options are those of `Settings`. One episode starts from a position after `reset(options={"board": tiles})`
    or `reset(options={"exponents": observation})`. An action is a direction's number, or a word such as "left".
    A letter is that word's first, so "d" is down, and not right as in WASD.
    """

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self._settings = Settings(render_mode=render_mode, **options)
        self.render_mode = render_mode
        self.observation_space = self._settings.observation_space()
        self.action_space = spaces.Discrete(len(Direction))
        self.game_seed: int | None = None
        self.game_index = 0
        self._start = _one_board(self._settings.starts)
        self._board = self._first = np.zeros(self._settings.size, np.uint8)
        self._words = np.zeros(4, np.int64)
        self._played = bytearray()
        self._score = self._legal = self._blocked = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self._start = _one_board(self._settings.starts_for(options))
        super().reset(seed=seed)
        if seed is not None or self.game_seed is None:
            self.game_seed, self.game_index = game_seed(seed, self.np_random), 0
        else:
            self.game_index = (self.game_index + 1) & MAX_INDEX
        spawns = OPENING_TILES if self._start else 0
        self._words[:] = self.game_seed % WORD, self.game_seed // WORD, self.game_index, spawns
        self._board[:] = self._start.exponents if self._start else 0
        self._legal, self._first = advance(self._board, self._words, -1), self._board.copy()
        self._played.clear()
        self._score = self._blocked = 0
        return self._settings.observe(self._board), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        try:
            direction = operator.index(action)
        except TypeError:
            direction = Direction(action).value if isinstance(action, str) else -1  # type: ignore[arg-type]
        if not 0 <= direction <= 3:
            raise InputError("action", f"{quoted(repr(action))} is not one", DIRECTIONS)
        if self.game_seed is None:
            raise ResetNeeded("Call reset() before step().")
        settings, result = self._settings, advance(self._board, self._words, direction)
        gain, self._legal = result >> LEGAL_BITS, result & _LEGAL
        if gain == BLOCKED:
            self._blocked += 1
            reward = settings.blocked_reward
            truncated = settings.max_blocked is not None and self._blocked >= settings.max_blocked
        else:
            self._played.append(direction)
            self._score += gain
            self._blocked, reward, truncated = 0, float(gain), False
        terminated = not self._legal or bool(settings.target and made_target(self._board, self._first, settings.target))
        return settings.observe(self._board), reward, terminated, truncated, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions now, under the name that MaskablePPO asks for."""
        return _MASKS[self._legal].astype(np.bool_)

    def render(self) -> Any:
        return render(self.render_mode, self._board, self._score)

    def record(self) -> records.Record:
        """The episode so far."""
        if self.game_seed is None:
            raise ResetNeeded("Call reset() before record().")
        game = Game(self._settings.size, self.game_seed, self.game_index, board=self._start)
        for direction in self._played:
            game.move(direction)
        return records.Record.from_game(game)

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write the episode so far as a record that `exact2048 audit` reads."""
        with atomic_write(Path(path), overwrite=overwrite) as stream:
            stream.write(records.encode(self.record(), "exact2048").data)

    def _info(self) -> dict[str, Any]:
        return {"action_mask": _MASKS[self._legal].copy(), "score": self._score}


def _one_board(starts: Boards | None) -> Board | None:
    if starts is not None and len(starts) != 1:
        raise InputError("board", f"there are {len(starts):,} of them", "Give one, or use make_vec for many games")
    return None if starts is None else Board.from_exponents(starts[0].tolist())
