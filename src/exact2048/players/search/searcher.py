"""What the compiled search and the plain one both do."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.search.evaluation import Weights
from exact2048.kernels.value.network import CERTAIN, Network
from exact2048.players.answers import Answer, MoveValues, Unit
from exact2048.rules import Board, Direction
from exact2048.rules.seeds import spawn_draws
from exact2048.rules.spawn import choose_spawn

Result = TypeVar("Result")

TUNED = Weights()

LEARNED_SIZE = (4, 4)
SCALE = 100
"""The learned value of certain survival, in an answer."""


class Risks(NamedTuple):
    by_move: MoveValues
    horizon: int


class Searcher(Protocol):
    @property
    def nodes(self) -> int:
        """The positions that the search under way, or the last one, has looked at."""

    def answer(self, board: Board) -> Answer: ...

    def choose(self, board: Board) -> Direction | None:
        """The move that `play` makes. It may be found sooner than the value of every move."""

    def risks(self, board: Board, horizon: int) -> Risks:
        """Exact risks for `horizon`, or for the longest shorter one that does not take too long."""

    def play(
        self, cells: NDArray[np.uint8], seed: int, index: int, spawned: int, count: int, target: int
    ) -> NDArray[np.int64]:
        """Play up to `count` moves in place, after `spawned` spawns, until a tile of the exponent `target` is made.

        A row of the result has the direction, the spawn's cell, 1 for a 4, and the gain.
        """

    def run(self, task: Callable[[], Result], stop: Callable[[], bool] | None = None) -> Result:
        """Run a task that uses this searcher, so that Ctrl-C is heard and `stop` is asked now and then."""


def cells_of(board: Board) -> NDArray[np.uint8]:
    return np.array(board.exponents, np.uint8).ravel()


def play_one(cells: NDArray[np.uint8], board: Board, move: Direction | None, *draw: int) -> NDArray[np.int64]:
    """As `Searcher.play`, for one move on `board`, which `cells` holds. `draw` is the seed, the index and `spawned`."""
    if move is None:
        return np.empty((0, 4), np.int64)
    slide = board.slide(move)
    (row, column), tile = choose_spawn(slide.board, *spawn_draws(*draw))
    cells[:] = cells_of(slide.board.place((row, column), tile))
    return np.array([[move, row * board.size[1] + column, tile == 4, slide.gain]], np.int64)


def load_network() -> Network:
    from exact2048.players import weights  # the static site fetches them at this import

    return weights.network()


def learned_answer(values: NDArray[np.int64], depth: int, nodes: int) -> Answer:
    found = {move: SCALE * (value / CERTAIN) for move, value in zip(Direction, values.tolist(), strict=True)}
    return Answer(Unit.ESTIMATE, {move: value for move, value in found.items() if value >= 0}, depth, nodes)
