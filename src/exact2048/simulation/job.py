"""The settings that decide which games a simulation plays, and how it is cut into chunks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from exact2048 import players
from exact2048.errors import InputError
from exact2048.kernels.vector.build import MAX_LANES
from exact2048.rules import Board
from exact2048.rules.limits import MAX_RECORD_MOVES, Size
from exact2048.rules.seeds import WORD
from exact2048.rules.spawn import OPENING_TILES
from exact2048.simulation.arrays import Boards, checked_count
from exact2048.simulation.games import Games, Played
from exact2048.simulation.policies import EXPECTIMAX, Policy
from exact2048.simulation.positions import made_target

MOST_MOVES = WORD - 1 - OPENING_TILES
"""A game's spawns are numbered with one word."""

FUNCTION_GAMES = 4096
"""A policy in Python may keep state, so its batches are the same on every run."""

_KERNEL_GAMES = 8 * MAX_LANES  # lanes idle at the end of a chunk, so each should have had several games
_MOST_HELD = 2**16
_MOST_SUMMED = 2**20


@dataclass(frozen=True, eq=False)
class Job:
    """Consecutive games of a seed. A job carries all that it needs and writes nothing, so it is safe to repeat."""

    size: Size
    seed: int
    first_index: int
    count: int
    policy: Policy
    against: Policy | None = None
    effort: "players.Effort | None" = None
    target: int | None = None
    """An exponent."""
    starts: Boards | None = None
    """One position for all the games, or one for each."""
    wants: frozenset[str] = frozenset()
    """What is to come back beside the summary: any of "games", "rows", "records" and "moves"."""
    max_moves: int = MOST_MOVES

    @property
    def policies(self) -> list[Policy]:
        return [self.policy] if self.against is None else [self.policy, self.against]

    @property
    def calls_python(self) -> bool:
        return not all(isinstance(policy, str) for policy in self.policies)

    @property
    def keeps_moves(self) -> bool:
        return bool(self.wants & {"records", "moves"})

    def limited(self, max_moves: Any) -> Self:
        """With the user's limit on moves, or a record's where the games are held as records."""
        searches = EXPECTIMAX in self.policies
        if self.effort and not searches:
            raise InputError("policy", "depth, nodes and seconds limit a search", f"Use them with {EXPECTIMAX}")
        most = MAX_RECORD_MOVES if self.keeps_moves or searches else MOST_MOVES
        return replace(self, max_moves=most if max_moves is None else min(checked_count(max_moves, "max moves"), most))

    def part(self, first_index: int, count: int) -> Self:
        starts, skipped = self.starts, first_index - self.first_index
        if starts is not None and len(starts) > 1:
            starts = starts[skipped : skipped + count]
        return replace(self, first_index=first_index, count=count, starts=starts)

    def played(self, games: Games, tops: Boards | None = None) -> Played:
        """Some of these games, with their top exponents if those are known already."""
        tops, target = games.boards.max(axis=(1, 2)) if tops is None else tops, self.target
        starts = self.part(games.first_index, len(games)).starts
        if target is None:
            return Played(games, tops, None)
        return Played(games, tops, tops >= target if starts is None else made_target(games.boards, starts, target))

    def start_of(self, index: int) -> Board | None:
        starts = self.part(index, 1).starts
        return None if starts is None else Board.from_exponents(starts[0].tolist())


class ChunkSizer:
    """No result of a built-in policy depends on the cuts, so they follow the clock: about `seconds` for a chunk."""

    def __init__(self, job: Job, workers: int, seconds: float) -> None:
        self._job, self._workers, self._seconds = job, workers, seconds
        if job.calls_python:
            least = self._most = FUNCTION_GAMES
        elif EXPECTIMAX in job.policies:
            least, self._most = 1, FUNCTION_GAMES
        elif job.keeps_moves:  # larger boards last far longer
            least = self._most = max(FUNCTION_GAMES >> max(0, job.size[0] * job.size[1] - 16) // 3, 4)
        else:
            least, self._most = _KERNEL_GAMES, _MOST_HELD if job.wants else _MOST_SUMMED
        self._least = self._wanted = least if job.calls_python else min(least, -(-job.count // workers))

    def chunks(self) -> Iterator[Job]:
        done = 0
        while left := self._job.count - done:
            fair_share = left // (2 * self._workers - 1)  # chunks shrink towards the end, so that workers end together
            count = min(left, max(self._least, min(self._wanted, self._most, fair_share)))
            yield self._job.part(self._job.first_index + done, count)
            done += count

    def learn(self, games: int, seconds: float) -> None:
        self._wanted = int(games * self._seconds / max(seconds, 1e-6))
