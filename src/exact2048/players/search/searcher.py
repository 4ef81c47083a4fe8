"""What the compiled search and the plain one both do."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.search.evaluation import Weights
from exact2048.players.answers import Answer, MoveValues
from exact2048.rules import Board

Result = TypeVar("Result")

TUNED = Weights()


class Risks(NamedTuple):
    by_move: MoveValues
    horizon: int


class Searcher(Protocol):
    @property
    def nodes(self) -> int:
        """The positions that the search under way, or the last one, has looked at."""

    def answer(self, board: Board) -> Answer: ...

    def risks(self, board: Board, horizon: int) -> Risks:
        """Exact risks for `horizon`, or for the longest shorter one that does not take too long."""

    def play(
        self, cells: NDArray[np.uint8], seed: int, index: int, spawned: int, count: int, target: int
    ) -> NDArray[np.int64]:
        """Play up to `count` moves in place, after `spawned` spawns, unless a tile has the exponent `target`.

        A row of the result has the direction, the spawn's cell, 1 for a 4, and the gain.
        """

    def run(self, task: Callable[[], Result], stop: Callable[[], bool] | None = None) -> Result:
        """Run a task that uses this searcher, so that Ctrl-C is heard and `stop` is asked now and then."""


def cells_of(board: Board) -> NDArray[np.uint8]:
    return np.array(board.exponents, np.uint8).ravel()
