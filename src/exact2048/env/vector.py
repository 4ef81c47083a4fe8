"""Many games as one Gymnasium vector environment, equal step for step to SyncVectorEnv over the single one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from exact2048.env.drawing import render
from exact2048.env.settings import METADATA, Settings, game_seed
from exact2048.errors import InputError
from exact2048.kernels.vector.stepping import INDEX, KEY_HIGH, KEY_LOW, Last, Stepper, one_hot
from exact2048.rules import Direction
from exact2048.rules.limits import whole_number
from exact2048.simulation.arrays import Boards, checked_count, checked_mask, checked_step
from exact2048.simulation.positions import for_games
from exact2048.text import quoted

Array = NDArray[Any]
Indexes = NDArray[np.intp]


class Exact2048VectorEnv(VectorEnv[Array, Array, Array]):
    """After `reset(seed=s)`, environment i takes seed s + i, as Gymnasium's own vectors have it.

    Runs whose seeds are less than `num_envs` apart therefore share games: for independent runs, space the seeds out.
    The options are those of `Settings`, where `board` and `exponents` may hold a position for each environment, and:

    autoreset_mode: any AutoresetMode, or its value.
    max_episode_steps: truncate as Gymnasium's TimeLimit does. -1 means no limit, as it does there.
    disable_env_checker: accepted as `gymnasium.make` accepts it. There is no checker to disable.
    """

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012  # as Gymnasium declares it

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        disable_env_checker: bool | None = None,
        **options: Any,
    ) -> None:
        self.num_envs = count = checked_count(num_envs, "num_envs", 1)
        self._settings = Settings(render_mode=render_mode, **options)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        self.render_mode = render_mode
        unlimited = max_episode_steps in (None, -1)
        self._max_steps = None if unlimited else checked_count(max_episode_steps, "max_episode_steps", 1)
        self._can_truncate = bool(self._max_steps or self._settings.max_blocked)
        self.single_observation_space = self._settings.observation_space()
        self.single_action_space = spaces.Discrete(len(Direction))
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)

        self._games = Stepper(self._settings.size, count, self._settings.target)
        starts = self._settings.starts
        self._starts = None if starts is None else for_games(starts, count)
        self._everyone = np.ones(count, np.bool_)
        self._steps, self._blocked = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self._ended: Indexes = np.zeros(0, np.intp)
        self._begun = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        starts, chosen = self._settings.starts_for(options, "reset_mask"), self._everyone
        if options and "reset_mask" in options:
            chosen = checked_mask(options["reset_mask"], self.num_envs, "reset_mask")
            if not self._begun and not chosen.all():
                raise ResetNeeded("Reset all environments before resetting some.")
        given = None if starts is None else for_games(starts, self.num_envs, chosen)
        self._name_games(chosen, seed)
        self._restart(np.flatnonzero(chosen), given)
        self._ended, self._begun = self._ended[~chosen[self._ended]], True
        legal, scores = self.action_masks() & chosen[:, None], self._games.scores[: self.num_envs] * chosen
        return self._observations(), _batched(legal, scores, chosen.copy())

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        games, settings, ended_before = self._games, self._settings, self._ended
        if not self._begun:
            raise ResetNeeded("Call reset() before step().")
        if len(ended_before) and self.autoreset_mode is AutoresetMode.DISABLED:
            raise ResetNeeded(f"Environment {ended_before[0]} has ended: call reset(options={{'reset_mask': ...}}).")

        rewards, moved, terminated = checked_step(games, actions, "actions", "float64")
        truncated = self._truncated(moved)
        if settings.blocked_reward:
            rewards += settings.blocked_reward * ~moved
        if len(ended_before):
            self._restart(ended_before)
            terminated[ended_before] = False
            # With none of these settings the games were lost, and the step gained them nothing.
            if self._can_truncate or settings.blocked_reward or settings.target:
                rewards[ended_before], truncated[ended_before] = 0.0, False

        ended, final = terminated | truncated if self._can_truncate else terminated.copy(), {}
        which = ended.nonzero()[0]
        if self.autoreset_mode is not AutoresetMode.SAME_STEP:
            self._ended = which
        elif len(which):
            legal, scores = np.zeros((self.num_envs, 4), np.bool_), np.zeros(self.num_envs, np.int64)
            boards = self._restart(which, last=(legal, scores))
            seen, count = np.empty(self.num_envs, object), len(which)
            boards = one_hot(boards, count, settings.channels) if settings.channels else boards
            seen[which], last = np.fromiter(boards, object, count), _batched(legal, scores, ended)
            final = {"final_obs": seen, "_final_obs": ended, "final_info": last, "_final_info": ended}
        info = _batched(self.action_masks(), games.scores[: self.num_envs].copy(), self._everyone.copy())
        return self._observations(), rewards, terminated, truncated, info | final

    def action_masks(self) -> NDArray[np.bool_]:
        """Shape (num_envs, 4): the legal actions now."""
        return self._games.legal[: self.num_envs].copy()

    def render(self) -> tuple[Any, ...]:
        games = self._games
        return tuple(render(self.render_mode, games.boards[i], int(games.scores[i])) for i in range(self.num_envs))

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """What a method or an attribute of the single environment gives, for each game, as in SyncVectorEnv."""
        words = self._games.words[:, : self.num_envs].astype(np.uint64)
        seeds = (words[KEY_HIGH] << np.uint64(32) | words[KEY_LOW]).tolist() if self._begun else [None] * self.num_envs
        methods = {"action_masks": self.action_masks, "render": self.render}
        own = {"game_seed": seeds, "game_index": words[INDEX].tolist()}
        shared = {
            "observation_space": self.single_observation_space,
            "action_space": self.single_action_space,
            "render_mode": self.render_mode,
            "metadata": METADATA,
            "spec": self.spec,
        }
        if name in methods:
            return tuple(methods[name](*args, **kwargs))
        if name in own or name in shared:
            return tuple(own[name]) if name in own else (shared[name],) * self.num_envs
        raise AttributeError(
            f"This vector holds no separate environments, so it has no {name!r} for each. It has "
            f"{', '.join([*methods, *own, *shared])}. For the rest, pass vectorization_mode='sync' to make_vec."
        )

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def _name_games(self, chosen: NDArray[np.bool_], seed: Any) -> None:
        """Give new seeds where they are due. The others go on to their next index."""
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.num_envs:
                raise InputError("seed", f"the list has {len(seed)} seeds", f"Give one, or {self.num_envs}")
            due = chosen & np.array([one is not None or not self._begun for one in seed])
            seeds = np.array([game_seed(one, self.np_random) for one in seed], np.uint64)
        elif seed is not None or not self._begun:
            super().reset(seed=None if seed is None else whole_number(seed, "seed"))
            due, seeds = chosen, np.uint64(game_seed(seed, self.np_random)) + np.arange(self.num_envs, dtype=np.uint64)
        else:
            return
        self._games.name_games(due, seeds[due], 0)

    def _observations(self) -> Array:
        boards, channels = self._games.boards, self._settings.channels
        return one_hot(boards, self.num_envs, channels) if channels else boards[: self.num_envs].copy()

    def _restart(self, which: Indexes, given: Boards | None = None, last: Last | None = None) -> Boards:
        """As `Stepper.start`. Positions that are `given` take the place of the usual start, this once."""
        if self._can_truncate:
            self._steps[which] = self._blocked[which] = 0
        boards = self._starts[which] if given is None and self._starts is not None else given
        return self._games.start(which, boards, last)

    def _truncated(self, moved: NDArray[np.bool_]) -> NDArray[np.bool_]:
        truncated = np.zeros(self.num_envs, np.bool_)
        if self._settings.max_blocked:
            self._blocked += 1
            self._blocked *= ~moved
            truncated |= self._blocked >= self._settings.max_blocked
        if self._max_steps:
            self._steps += 1
            truncated |= self._steps >= self._max_steps
        return truncated


def _batched(legal: NDArray[np.bool_], scores: Array, present: NDArray[np.bool_]) -> dict[str, Any]:
    """Gymnasium's form, in which `_key` marks the environments that report `key`. The others hold 0."""
    return {"action_mask": legal.view(np.int8), "_action_mask": present, "score": scores, "_score": present}


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        remedy = f"Use {', '.join(known.value for known in AutoresetMode)}"
        raise InputError("autoreset_mode", f"{quoted(str(mode))} is not one", remedy) from None
