"""A policy's mean score on a small board, with no sampling, beside that of perfect play.

Chance is carried forwards through every position that the policy can reach. A move keeps the sum of the tiles, its
mass, and a spawn adds 2 or 4, so all ways into a position are known once the smaller masses are done.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.errors import InputError
from exact2048.kernels.solver.keys import Keys, boards_of
from exact2048.kernels.vector.afterstates import least_keys
from exact2048.kernels.vector.policies import equally_likely_choices
from exact2048.players.tables.solved import solved_answer
from exact2048.players.tables.solving import can_solve, solve
from exact2048.progress import Progress, begin, quiet
from exact2048.rules import Board
from exact2048.rules.limits import MAX_EXPONENT, Size
from exact2048.rules.spawn import OPENING_TILES
from exact2048.show import Block, Heading, Shown, Text
from exact2048.simulation.arrays import Boards
from exact2048.simulation.lookahead import afterstates, spawn_outcomes
from exact2048.simulation.policies import EXPECTIMAX, Policy, checked_policy, legal_choices, name_of
from exact2048.simulation.positions import TileValues, made_target, start_of_games, target_exponent

Chances = NDArray[np.float64]

_AT_ONCE = 2**15
_SYMMETRIC = ("random", "greedy")  # these treat a board and its mirror images alike, so one stands for all


@dataclass(frozen=True, slots=True)
class ExactMean(Shown):
    """What whole games of one policy give on average. The only error is the rounding of floats."""

    policy: str
    mean_score: float
    mean_moves: float
    tile_chances: dict[int, float]
    """For each tile that can be the largest at the end, the chance of it or a larger one."""
    perfect_score: float
    """The best mean score that any policy has from the same start."""
    target: int | None
    reached: float
    """The chance of making a new tile of the target's size."""

    @property
    def shortfall(self) -> float:
        """The points a game that the policy loses against perfect play."""
        return max(0.0, self.perfect_score - self.mean_score)

    def as_json(self) -> dict[str, Any]:
        names = "policy", "mean_score", "mean_moves", "perfect_score", "shortfall"
        found = {name: getattr(self, name) for name in names} | ({"reached": self.reached} if self.target else {})
        return found | {"tile_chances": {str(tile): chance for tile, chance in self.tile_chances.items()}}

    @property
    def finding(self) -> str:
        return f"With no sampling, whole games of {self.policy} average exactly {self.mean_score:,.6f} points"

    @property
    def reason(self) -> str:
        share = f", or {self.shortfall / self.perfect_score:.1%}," if self.perfect_score else ""
        perfect = f"short of perfect play, which averages {self.perfect_score:,.6f}"
        target = f" Its exact chance of a new {self.target:,} is {100 * self.reached:.6g}%." if self.target else ""
        return f"That is {self.shortfall:,.6f} points{share} {perfect}.{target}"

    def blocks(self) -> list[Block]:
        return [Heading(self.finding), Text(self.reason)]


def exact_mean(
    policy: Policy | Callable[..., Any],
    size: int | Size | None = None,
    *,
    board: TileValues | None = None,
    target: int | None = None,
    progress: Progress = quiet,
) -> ExactMean:
    """A policy's mean score on a board that `solve` can solve: up to 3x3 and 2x4. It is solved first if need be.

    policy: as for `simulate`, except that it must choose by the board alone, or be "random" or "greedy".
    board: one position to start from, in place of the openings.
    target: a tile, for the result's `reached`. Games do not stop at it.

    >>> found = exact_mean("corner", 2)
    >>> round(found.mean_score, 2), round(found.perfect_score, 2)
    (26.51, 66.96)
    """
    chosen = checked_policy(policy)
    size, starts = start_of_games(size, board, name="Board.from_exponents(array)")
    check_exact(chosen, size, starts)
    perfect = _perfect_score(size, None if starts is None else Board.from_exponents(starts[0]), progress)
    sweep = _Sweep(chosen, size, starts, target_exponent(target))
    begin(progress, "Positions")
    while sweep.waiting:
        sweep.weigh_lightest(progress)
    reached = np.minimum(np.cumsum(sweep.ended[::-1])[::-1], 1)
    tiles = {2**exponent: float(reached[exponent]) for exponent in np.flatnonzero(sweep.ended).tolist()}
    return ExactMean(name_of(chosen), sweep.score, sweep.moves, tiles, perfect, target and int(target), sweep.reached)


def check_exact(policy: Policy, size: Size, starts: Boards | None) -> None:
    """Refuse what has no exact mean here, before any work is done."""
    if starts is not None and len(starts) != 1:
        raise InputError("board", f"there are {len(starts):,} of them", "For an exact mean, give one board")
    if not can_solve(size):
        cause = "{}x{} has too many positions to visit them all".format(*size)
        raise InputError("exact mean", cause, "Use 2x2, 2x3, 2x4 or 3x3, or rely on the interval of a simulation")
    if policy == EXPECTIMAX or (not isinstance(policy, str) and policy.wants_ids):
        cause = f"{name_of(policy)} can remember earlier moves, so the board alone does not decide its move"
        raise InputError("exact mean", cause, "Give a function of the board alone, without ids")


def _perfect_score(size: Size, start: Board | None, progress: Progress) -> float:
    solution = solve(size, progress=progress)
    if start is None:
        return solution.mean_score
    if (answer := solved_answer(start)) is None:
        cause = "the solved table does not cover it, or could not be kept"
        raise InputError("board", cause, "Give a position that a game on this board can reach")
    return max(answer.values.values(), default=0.0)


class _Sweep:
    def __init__(self, policy: Policy, size: Size, starts: Boards | None, target: int | None) -> None:
        self.policy, self.size, self.starts, self.target = policy, size, starts, target
        self.score = self.moves = self.reached = 0.0
        self.ended = np.zeros(MAX_EXPONENT + 1)
        """The chance of ending with each top exponent."""
        self.waiting: defaultdict[int, list[tuple[Keys, Chances]]] = defaultdict(list)
        """By mass, positions with the chance of one way into each."""

        boards, chances = np.zeros((1, *size), np.uint8) if starts is None else starts, np.ones(1)
        for _ in range(OPENING_TILES if starts is None else 0):
            parents, boards, shares = spawn_outcomes(boards)
            chances = chances[parents] * shares
        for board, chance in zip(boards, chances, strict=True):
            self.waiting[sum(Board.from_exponents(board).tiles)].append((self._keys(board[None]), np.array([chance])))

    def weigh_lightest(self, progress: Progress) -> None:
        """Make the policy's move in every position of the least mass, and then every spawn."""
        mass = min(self.waiting)
        keys, chances = _merged(self.waiting.pop(mass))
        moved = []
        for first in range(0, len(keys), _AT_ONCE):
            part = slice(first, first + _AT_ONCE)
            moved.append(self._moved(boards_of(keys[part], self.size), chances[part]))
            progress(len(keys[part]))
        keys, chances = _merged(moved)
        if len(keys):
            parents, boards, shares = spawn_outcomes(boards_of(keys, self.size))
            keys, chances = self._keys(boards), chances[parents] * shares
            for first, tile in enumerate((2, 4)):  # the outcomes come in pairs
                self.waiting[mass + tile].append((keys[first::2], chances[first::2]))

    def _moved(self, boards: Boards, chances: Chances) -> tuple[Keys, Chances]:
        after = afterstates(boards)
        alive = after.legal.any(axis=1)
        self.ended += np.bincount(boards[~alive].max(axis=(1, 2)), chances[~alive], len(self.ended))
        if self.target:
            self.reached += float(chances[~alive] @ made_target(boards[~alive], self.starts, self.target))
        ways = np.zeros(after.legal.shape)
        if alive.any():
            ways[alive] = self._shares(boards[alive], after.legal[alive]) * chances[alive, None]
        self.score += float((ways * after.gains).sum())
        self.moves += float(ways.sum())
        return self._keys(after.boards[ways > 0]), ways[ways > 0]

    def _shares(self, boards: Boards, legal: NDArray[np.bool_]) -> Chances:
        """Shape (boards, 4): the chance that the policy chooses each direction."""
        if isinstance(self.policy, str):
            choices = np.array(equally_likely_choices(self.policy, boards))
        else:
            no_ids = np.zeros(len(boards), np.int64)
            choices = legal_choices(self.policy, boards, legal, no_ids)[None]
            again = legal_choices(self.policy, boards[:64], legal[:64], no_ids[:64])
            if (differs := again != choices[0, :64]).any():
                board = Board.from_exponents(boards[differs.argmax()])
                cause = f"{self.policy.name} chose two different moves on {board}"
                raise InputError("exact mean", cause, "Give a function that always answers one board alike")
        counts = [(choices == direction).sum(axis=0, dtype=np.uint8) for direction in range(4)]
        return np.asarray(np.stack(counts, axis=1) / len(choices))

    def _keys(self, boards: Boards) -> Keys:
        return least_keys(boards, symmetric=self.policy in _SYMMETRIC)


def _merged(parts: list[tuple[Keys, Chances]]) -> tuple[Keys, Chances]:
    """Each key once, with the sum of its chances."""
    keys, which = np.unique(np.concatenate([keys for keys, _ in parts]), return_inverse=True)
    return keys, np.bincount(which, np.concatenate([chances for _, chances in parts])).astype(np.float64)
