"""The policies of `rules.policies`, for a vector of boards."""

from collections.abc import Callable
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike, NDArray

from exact2048.kernels.vector.boards import Boards, Heading, MarkedBoards, slide_line, with_points
from exact2048.kernels.vector.build import build, padded_copy
from exact2048.kernels.vector.draws import TWELFTHS, Draw, key_of
from exact2048.kernels.vector.lanes import Code, Memory, Value, total, where
from exact2048.rules.limits import Size
from exact2048.rules.policies import CORNER_ORDER
from exact2048.rules.spawn import OPENING_TILES

Directions = NDArray[np.uint8]


def random(boards: MarkedBoards, legal: list[Value], luck: Value) -> Heading:
    chosen = total([where(mask, luck, 0) for mask in legal])
    shares = accumulate(where(mask, TWELFTHS, 0) for mask in legal[:3])
    past_up, past_right, past_down = (chosen >= share for share in shares)
    return Heading(vertical=~(past_up ^ past_right ^ past_down), backward=past_up ^ past_down)


def greedy(boards: MarkedBoards, legal: list[Value], luck: Value) -> Heading:
    # Opposite swipes gain the same points, so only the two axes compete. An axis that gains is legal both ways.
    made = [[merge for line in lines for merge in slide_line(line)[1]] for lines in (boards.columns, boards.rows)]
    lead = with_points(boards.code, made, lambda up, left: (up > left).to(8) | (left > up).to(8) << 1)
    best = [mask & (lead != (1 if direction % 2 else 2)) for direction, mask in enumerate(legal)]
    return random(boards, best, luck)


def corner(boards: MarkedBoards, legal: list[Value], luck: Value) -> Heading:
    chosen = boards.code.constant(8, CORNER_ORDER[-1])
    for direction in reversed(CORNER_ORDER[:-1]):
        chosen = where(legal[direction], direction, chosen)
    return Heading.of(chosen)


POLICIES: dict[str, Callable[[MarkedBoards, list[Value], Value], Heading]] = {
    "random": random,
    "greedy": greedy,
    "corner": corner,
}


def seeded_choices(policy: str, boards: NDArray[np.uint8], seed: int, indexes: ArrayLike, moves: int) -> Directions:
    """What a policy chooses on the boards of a seed's games, which have all made `moves` moves."""
    return _choices(policy, boards, TWELFTHS, seed, indexes, OPENING_TILES + moves - 1)


def equally_likely_choices(policy: str, boards: NDArray[np.uint8]) -> list[Directions]:
    """What a policy chooses with each of the twelve kinds of luck."""
    return [_choices(policy, boards, luck) for luck in range(TWELFTHS)]


def _choices(
    policy: str, boards: NDArray[np.uint8], luck: int, seed: int = 0, indexes: ArrayLike = 0, number: int = 0
) -> Directions:
    count, given = len(boards), padded_copy(boards)
    names, chosen = np.zeros(len(given), np.uint32), np.empty(len(given), np.uint8)
    names[:count] = indexes
    signature = "int64, uint8[:, :, ::1], int64, uint64, uint32[::1], int64, uint8[::1]"
    build(_choose, signature, boards.shape[1:], policy)(count, given, luck, seed, names, number, chosen)
    return chosen[:count]


def _choose(
    code: Code,
    size: Size,
    policy: str,
    count: Value,
    given: Memory,
    luck: Value,
    seed: Value,
    indexes: Memory,
    number: Value,
    chosen: Memory,
) -> None:
    """A `luck` of TWELFTHS stands for that of spawn `number`."""
    lanes = code.lanes
    with code.count(count, lanes) as game:
        boards = Boards.load(code, size, given.at(game * (size[0] * size[1]))).marked()
        twelfth = code.choose(
            luck < TWELFTHS,
            lambda: luck.to(8).spread(lanes),
            lambda: Draw.of(key_of(seed, lanes), indexes.load(game, lanes), number.to(32).spread(lanes)).luck,
        )
        chosen[game] = POLICIES[policy](boards, boards.legal(), twelfth).direction
