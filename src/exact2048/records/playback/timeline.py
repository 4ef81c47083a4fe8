"""How undos turn a list of recorded moves into a tree of states.

State 0 is the start, and state i + 1 follows recorded move i, whether or not that move was later taken back.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.records.record import Record


class Timeline(NamedTuple):
    parents: NDArray[np.int32]
    """The state that each recorded move was made from. One more entry gives the state at which the record ends."""
    depths: NDArray[np.int32]
    """How many moves stand at each state."""
    landings: list[int]
    """The state to which each undo led. The list ends before an undo of more moves than stand."""

    def line_to(self, state: int) -> NDArray[np.intp]:
        """The states from the start to `state`: of each depth, the last that was reached before it."""
        if not self.landings:
            return np.arange(state + 1)
        depths = self.depths[: state + 1]
        lowest_later = np.minimum.accumulate(depths[::-1])[::-1]
        return np.flatnonzero(np.concatenate([depths[:-1] < lowest_later[1:], [True]]))

    def first_tries(self, moves: int) -> NDArray[np.intp]:
        """Of the first `moves` recorded moves, those that took the game farther than it had been."""
        return np.flatnonzero(np.diff(np.maximum.accumulate(self.depths[: moves + 1])))


def timeline(record: Record) -> Timeline:
    """The tree of `record`, up to the first undo that cannot be made."""
    parents = np.arange(len(record.directions) + 1, dtype=np.int32)
    if not record.undos:
        return Timeline(parents, parents, [])
    depths, landings = parents.copy(), []
    taken_back = np.zeros(len(parents) + 1, np.int32)
    standing, depth, done = [range(1)], 0, 0
    for after, steps, _ in record.undos:
        if after > done:
            standing.append(range(done + 1, after + 1))
        depth, done = depth + after - done - steps, after
        if depth < 0:
            parents, depths = parents[: after + 1], depths[: after + 1]
            break
        taken_back[after + 1] += steps
        while steps >= len(standing[-1]):
            steps -= len(standing.pop())
        standing[-1] = standing[-1][: len(standing[-1]) - steps]
        parents[after] = standing[-1][-1]
        landings.append(standing[-1][-1])
    return Timeline(parents, depths - np.cumsum(taken_back[: len(depths)], dtype=np.int32), landings)
