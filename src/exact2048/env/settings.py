"""The options that the single and the vector environment share."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from exact2048.errors import InputError
from exact2048.rules.limits import MAX_EXPONENT, MAX_SEED, Size, whole_number
from exact2048.simulation.arrays import Boards, checked_count, warn
from exact2048.simulation.positions import TileValues, start_of_games, target_exponent
from exact2048.text import quoted

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 8}


class Settings:
    """
    size: one side or (rows, columns), each 2 to 8; by default that of `board`, or 4.
    board: a position from which every episode starts, as tile values: a Board, its text or its rows.
    exponents: the same, as an observation holds it. Both are options of `reset` too, for one episode.
    target: a tile, such as 2048. The episode terminates when a move makes a new one.
    one_hot: observations of shape (rows, columns, channels), with a 1 in the channel of each cell's exponent.
    blocked_penalty: taken from the reward of a blocked move. The score is not affected.
    max_blocked: truncate the episode after this many blocked moves in a row.
    """

    def __init__(
        self,
        *,
        size: int | Size | None = None,
        board: TileValues | None = None,
        exponents: ArrayLike | None = None,
        target: int | None = None,
        one_hot: bool = False,
        blocked_penalty: float = 0.0,
        max_blocked: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.size, self.starts = start_of_games(size, board, exponents)
        self.target = target_exponent(target)
        if not isinstance(blocked_penalty, int | float | np.number) or not 0 <= blocked_penalty < math.inf:
            remedy = "Give a number of 0 or more: it is subtracted from the reward"
            raise InputError("blocked_penalty", f"it is {quoted(str(blocked_penalty))}", remedy)
        self.blocked_reward = 0.0 - float(blocked_penalty)
        self.max_blocked = None if max_blocked is None else checked_count(max_blocked, "max_blocked", 1)
        if render_mode not in (None, *METADATA["render_modes"]):
            raise InputError("render_mode", f"{quoted(str(render_mode))} is not one", "Use ansi or rgb_array")
        self.render_mode = render_mode

        cells = self.size[0] * self.size[1]
        # Play makes no tile above 2^(cells + 1). One loaded above that can grow only by the mass beside it.
        self._highest = MAX_EXPONENT + cells.bit_length()
        mass = 0 if self.starts is None else int(((1 << self.starts.astype(np.int64)) & ~1).sum(axis=(1, 2)).max())
        self.channels = min(max(cells + 1, mass.bit_length()), self._highest) + 1 if one_hot else 0
        self._channel_rows = np.eye(self.channels, dtype=np.uint8)

    def observation_space(self) -> "spaces.Box[np.uint8]":  # not generic before Gymnasium 1.4
        if self.channels:
            return spaces.Box(0, 1, (*self.size, self.channels), np.uint8)
        return spaces.Box(0, self._highest, self.size, np.uint8)

    def observe(self, boards: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """A new array. The last channel also takes any larger tile that `reset` was given."""
        return self._channel_rows.take(boards, axis=0, mode="clip") if self.channels else boards.copy()

    def starts_for(self, options: Mapping[str, Any] | None, *other_keys: str) -> Boards | None:
        """The positions for a reset with these options, or None for openings."""
        if not options:
            return self.starts
        known = "board", "exponents", *other_keys
        if unknown := [quoted(str(key)) for key in options if key not in known]:
            warn(f"reset() ignores the option {', '.join(unknown)}. Its options are {', '.join(known)}.")
        exponents = options.get("exponents")
        if self.channels and isinstance(exponents, np.ndarray) and exponents.shape[-3:] == (*self.size, self.channels):
            exponents = exponents.argmax(axis=-1).astype(np.uint8)
        given = start_of_games(self.size, options.get("board"), exponents)[1]
        return self.starts if given is None else given


def game_seed(seed: int | None, generator: np.random.Generator) -> int:
    """Gymnasium's seeds have no upper limit; a game takes their low 64 bits."""
    if seed is None:
        return int(generator.integers(MAX_SEED, endpoint=True, dtype=np.uint64))
    return whole_number(seed, "seed") & MAX_SEED
