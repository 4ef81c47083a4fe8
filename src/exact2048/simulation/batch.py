"""Many games, stepped together with an array of directions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from exact2048.errors import InputError
from exact2048.kernels.vector.stepping import FOURS, INDEX, MOVES, Stepper
from exact2048.rules.limits import MAX_INDEX, Size
from exact2048.rules.seeds import chosen_seed
from exact2048.simulation.arrays import checked_count, checked_mask, checked_step
from exact2048.simulation.positions import for_games, start_of_games


class Step(NamedTuple):
    """One entry a game, describing the board after the spawn."""

    boards: NDArray[np.uint8]
    gains: NDArray[np.int64]
    legal: NDArray[np.bool_]
    over: NDArray[np.bool_]
    moved: NDArray[np.bool_]


class Batch:
    """`count` games, of which number i is `Game(size, seed, index=first_index + i)`.

    Boards are uint8 exponents of shape (count, rows, columns): 0 is empty, 1 is a 2, and 11 is a 2048. With `boards`,
    one board of exponents or one for each game, the games start from those positions, and so do those that `restart`
    puts in their places. Every array that a batch hands out is the caller's to keep.
    """

    def __init__(
        self,
        count: int,
        size: int | Size | None = None,
        seed: int | None = None,
        *,
        first_index: int = 0,
        boards: ArrayLike | None = None,
    ) -> None:
        first_index = checked_count(first_index, "first index", 0, MAX_INDEX)
        count = checked_count(count, "count", 0, MAX_INDEX + 1 - first_index)
        self.size, starts = start_of_games(size, None, boards, "boards")
        self.seed = chosen_seed(seed)
        self._starts = None if starts is None else for_games(starts, count)
        self._games, self._next_index = Stepper(self.size, count), first_index
        self.restart()

    def __len__(self) -> int:
        return self._games.count

    @property
    def boards(self) -> NDArray[np.uint8]:
        return self._games.boards[: len(self)].copy()

    @property
    def legal(self) -> NDArray[np.bool_]:
        """Shape (count, 4): the directions that change each board."""
        return self._games.legal[: len(self)].copy()

    @property
    def over(self) -> NDArray[np.bool_]:
        return np.logical_not(self._games.legal[: len(self)].view(np.uint32)[:, 0])

    @property
    def scores(self) -> NDArray[np.int64]:
        """The sum of each game's gains."""
        return self._games.scores[: len(self)].copy()

    @property
    def moves(self) -> NDArray[np.int64]:
        return self._word(MOVES)

    @property
    def fours(self) -> NDArray[np.int64]:
        return self._word(FOURS)

    @property
    def indexes(self) -> NDArray[np.int64]:
        """With `seed`, these name the games now being played."""
        return self._word(INDEX)

    def step(self, directions: ArrayLike) -> Step:
        """Slide and spawn in every game. A blocked swipe, as any swipe in an ended game, changes nothing."""
        gains, moved, over = checked_step(self._games, directions, "directions")
        return Step(self.boards, gains, self.legal, over, moved)

    def restart(self, mask: ArrayLike | None = None, boards: ArrayLike | None = None) -> None:
        """Replace the games where `mask` is true, or all, with new ones that take the next unused indexes in order.

        A new game starts as the batch's first game in that place did: from an opening, or from its position. With
        `boards` it starts from those exponents, this once: give one board, or one for each new game, or one for each
        game of the batch.
        """
        mask = np.ones(len(self), np.bool_) if mask is None else checked_mask(mask, len(self), "mask")
        starts = self._starts if boards is None else start_of_games(self.size, None, boards, "boards")[1]
        starts, which = None if starts is None else for_games(starts, len(self), mask), np.flatnonzero(mask)
        if self._next_index + len(which) > MAX_INDEX + 1:
            raise InputError("restart", "the seed's 2^32 games are used up", "Make a batch with another seed")
        self._games.name_games(which, self.seed, self._next_index + np.arange(len(which)))
        self._games.start(which, starts)
        self._next_index += len(which)

    def keep(self, mask: ArrayLike) -> None:
        """Drop the games where `mask` is false, so that no more time is spent on them."""
        which = np.flatnonzero(checked_mask(mask, len(self), "mask"))
        self._games = self._games.keep(which)
        self._starts = None if self._starts is None else self._starts[which]

    def _word(self, word: int) -> NDArray[np.int64]:
        return self._games.words[word, : len(self)].astype(np.int64)
