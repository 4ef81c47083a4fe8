"""The search kernels behind Boards and Efforts, in a form that can be interrupted."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.scalar import Cells
from exact2048.kernels.search import risk, root
from exact2048.kernels.search.evaluation import MAX_DEPTH, as_record
from exact2048.kernels.search.state import UNLIMITED, Workspace, new_workspace
from exact2048.kernels.value import search as learned
from exact2048.players.answers import Answer, Unit
from exact2048.players.effort import HORIZON, Effort
from exact2048.players.search.searcher import LEARNED_SIZE, TUNED, Result, Risks, cells_of, learned_answer, load_network
from exact2048.rules import Board, Direction
from exact2048.rules.limits import Size
from exact2048.rules.seeds import WORD

_POLL_SECONDS = 0.05
_RISK_NODES = 10_000_000
"""For each horizon past the usual one, unless there is a time limit. It takes a second or two."""


class CompiledSearcher:
    """The memory for searches on one board size. It serves one thread, and no answer depends on an earlier one."""

    def __init__(self, size: Size, effort: Effort) -> None:
        self._size, self._seconds = size, effort.seconds
        self._limits = effort.depth or MAX_DEPTH, effort.nodes or UNLIMITED
        # The table's size changes the count of nodes, so it follows from the effort and from nothing else.
        self._space = self._new_workspace(min(8 ** self._limits[0], self._limits[1] // 4))
        self._compile()

    @property
    def nodes(self) -> int:
        return int(self._space.state["nodes"])

    def answer(self, board: Board, every_move: bool = True) -> Answer:
        with self._clock():
            answer = self._search(cells_of(board), every_move)
        self._check_halt()
        return answer

    def choose(self, board: Board) -> Direction | None:
        values = self.answer(board, every_move=False).values
        return max(values, key=values.__getitem__, default=None)

    def risks(self, board: Board, horizon: int) -> Risks:
        cells, reached = cells_of(board), min(horizon, HORIZON)
        space = self._new_workspace(8**horizon)._replace(state=self._space.state, values=self._space.values)
        risk.find_risks(cells, *self._size, reached, UNLIMITED, space)
        found, nodes = self._answers(), UNLIMITED if self._seconds else _RISK_NODES
        with self._clock():
            while reached < horizon and risk.find_risks(cells, *self._size, reached + 1, nodes, space):
                found, reached = self._answers(), reached + 1
        return Risks(found, reached)

    def play(self, cells: Cells, seed: int, index: int, spawned: int, count: int, target: int) -> NDArray[np.int64]:
        moves = np.empty((1 if self._seconds else count, 4), np.int64)
        with self._clock():
            return moves[: self._play(cells, (seed % WORD, seed // WORD, index, spawned), target, moves)]

    def run(self, task: Callable[[], Result], stop: Callable[[], bool] | None = None) -> Result:
        """Run `task` in another thread, so that this one is free to hear Ctrl-C and to ask `stop`.

        After either, `play` plays no more, and `answer` and `risks` raise CancelledError.
        """
        with ThreadPoolExecutor(1) as pool:
            try:
                future = pool.submit(task)
                while not (stop and stop()):
                    if wait([future], _POLL_SECONDS).done:
                        return future.result()
            except BaseException:
                self._halt()
                raise
            self._halt()
        return future.result()

    def _new_workspace(self, entries: int) -> Workspace:
        return new_workspace(self._size[0] * self._size[1], entries, as_record(TUNED))

    def _compile(self) -> None:
        """Search an empty board, so that the long first call is made here, where Ctrl-C is heard, not under `run`."""
        self._search(cells_of(Board.empty(self._size)), True)

    def _search(self, cells: Cells, every_move: bool) -> Answer:
        depth = root.search(cells, *self._size, *self._limits, every_move, self._space)
        return Answer(Unit.ESTIMATE, self._answers(), depth, self.nodes)

    def _play(self, cells: Cells, *game: Any) -> int:
        return root.play_moves(cells, *self._size, *self._limits, self._space, *game)

    def _check_halt(self) -> None:
        if self._space.state["halted"]:
            raise CancelledError

    def _halt(self) -> None:
        self._space.state["halted"] = 1

    @contextmanager
    def _clock(self) -> Iterator[None]:
        if self._seconds is None:
            yield
            return
        timer = threading.Timer(self._seconds, self._space.state.__setitem__, ("late", 1))
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            self._space.state["late"] = 0

    def _answers(self) -> dict[Direction, float]:
        self._check_halt()
        return {
            direction: value
            for direction, value in zip(Direction, self._space.values.tolist(), strict=True)
            if abs(value) < np.inf
        }


class LearnedSearcher(CompiledSearcher):
    """On 4x4. With a depth alone, it follows every line that far."""

    def __init__(self, effort: Effort) -> None:
        depth, nodes = effort.depth or MAX_DEPTH, effort.nodes or (0 if effort.seconds is None else learned.MOST_NODES)
        self._size, self._seconds, self._limits = LEARNED_SIZE, effort.seconds, (depth, nodes)
        self._graph, self._network = learned.new_graph(nodes or 4 * (4 * 2 * 16) ** (depth - 1)), load_network()
        self._space = self._new_workspace(0)._replace(state=self._graph.state)
        self._compile()

    def search_each(self, boards: Cells) -> NDArray[np.int64]:
        values = np.empty((len(boards), 4), np.int64)
        learned.search_each(boards, self._limits[0], self._graph, self._network, values)
        return values

    def _search(self, cells: Cells, every_move: bool) -> Answer:
        depth = learned.search(cells, *self._limits, every_move, self._graph, self._network)
        return learned_answer(self._graph.values, depth, self.nodes)

    def _play(self, cells: Cells, *game: Any) -> int:
        return learned.play_moves(cells, *self._limits, self._graph, self._network, *game)
