"""The evidence of several games together.

Each bet of the fairness tests is carried on from the end of one game to the next, so its money is the product of its
final values. The pool's evidence is the weighted mean of those products, which at most 1 fair pool in x brings to x.
Four things keep that true:

- Final values are multiplied, never the peaks by which single games are judged, and they include the fatal spawn.
- A spawn counts once. Copies of a game count as one, and of games that share their sequence of 2s and 4s, as games from
  one seed do whatever the moves, only the one that was played first.
- Games whose spawns were not tested are left out.
- m games can be picked from N that were started in C(N, m) ways, so the p-value is multiplied by that.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from exact2048.errors import InputError
from exact2048.forensics.fairness.duplicates import Match
from exact2048.forensics.fairness.events import EVENTS, SURVIVAL, UNIT
from exact2048.forensics.fairness.evidence import BETS, describe
from exact2048.forensics.fairness.fingerprint import Fingerprint
from exact2048.forensics.verdict import DEFAULT_ALPHA, Untested, Verdict, significant
from exact2048.rules.spawn import FOUR_CHANCE
from exact2048.show.numbers import about
from exact2048.text import counted

POOL_CAVEAT = (
    "A pool cannot rule out luck in more games than were counted, abandoned ones included, or a program whose spawns "
    "are not the original's. It does not show who played."
)

_COMPARED_SPAWNS = 512
_FALSE_SHARING = 0.001
"""About this share of fair pools lose some games because their 2s and 4s happen to start alike."""
_MOST_ATTEMPTS = 10**9
_LARGEST_LOG10 = 300
_MOST_NAMED = 5
_SURVIVAL_WEIGHTS = 0.05, 0.4, 0.4, 0.05
"""For each stake. Rigged spawns soon show in many games together, so most of a pool's purse goes on undo."""
_OTHER_WEIGHT = (1 - sum(_SURVIVAL_WEIGHTS)) / (len(BETS) - len(SURVIVAL.stakes))
_LOG_WEIGHTS = np.log(
    [_SURVIVAL_WEIGHTS[bet.stake] if EVENTS[bet.event] is SURVIVAL else _OTHER_WEIGHT for bet in BETS]
)


@dataclass(frozen=True, slots=True)
class PoolResult:
    """The verdict on several games together."""

    verdict: Verdict
    p_value: float | None
    """With `attempts`, it allows for picking the games. Without, it holds only if no other game was started."""
    games: int
    """How many were pooled."""
    attempts: int | None
    most_attempts: int | None
    """The largest number of attempts that would not explain the evidence, if there is one."""
    log10_evidence: float
    left_out: int
    untested: tuple[Untested, ...]
    reasons: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": str(self.verdict),
            "p_value": self.p_value,
            "games": self.games,
            "attempts": self.attempts,
            "most_attempts": self.most_attempts,
            "log10_evidence": self.log10_evidence,
            "left_out": self.left_out,
            "untested": list(map(str, self.untested)),
            "reasons": list(self.reasons),
        }


class _Game(NamedTuple):
    name: str
    length: tuple[int, int]
    """The moves that stand, and those recorded."""
    fours: bytes
    started: float | None
    sums: bytes


class Pool:
    """One player's games. It keeps about 3 kB for each."""

    def __init__(self, alpha: float = DEFAULT_ALPHA) -> None:
        self._alpha = alpha
        self._games: dict[bytes, _Game] = {}
        self._untested = self._custom = self._copies = 0

    def add(self, name: str, game: Fingerprint | None, match: Match | None = None) -> None:
        """`match` is what `Duplicates` said of this game. None for `game` stands for one that was not legal."""
        if game is None or not game.sums:
            self._untested += 1
        elif game.custom_start:
            self._custom += 1
        else:
            new = _Game(name, (game.moves, game.recorded_moves), game.fours(_COMPARED_SPAWNS), game.started, game.sums)
            identity = match.game if match and match.duplicate else game.digest
            self._copies += identity in self._games
            self._games[identity] = max(self._games.get(identity, new), new, key=lambda one: one.length)

    def result(self, attempts: int | None = None) -> PoolResult:
        """`attempts` is how many games the player started, abandoned ones included."""
        games, remarks = _with_own_spawns(list(self._games.values()))
        remarks = [*self._left_out(), *remarks]
        left_out = self._untested + self._custom + self._copies + len(self._games) - len(games)
        if attempts is not None and attempts < max(1, len(games)):
            cause = f"{attempts:,} is fewer than the {counted(max(1, len(games)), 'game')} in the pool"
            raise InputError("attempts", cause, "Give the number of games that the player started, these included")
        if attempts is not None and attempts > _MOST_ATTEMPTS:
            raise InputError(
                "attempts", f"the limit is {_MOST_ATTEMPTS:,}", "Give the number of games that were started"
            )
        if not games:
            reasons = "No game could be pooled, so nothing was tested.", *remarks
            return PoolResult(Verdict.CONSISTENT, None, 0, attempts, None, 0.0, left_out, (Untested.SPAWNS,), reasons)

        log_evidence, finding = _evidence(games)
        p_value = _p_value(log_evidence, attempts or len(games), len(games))
        most = _most_attempts(log_evidence, len(games), self._alpha)
        verdict = Verdict.UNLIKELY if attempts and p_value <= self._alpha else Verdict.CONSISTENT
        reasons = *_sentences(len(games), attempts, most, verdict, p_value, self._alpha), *([finding] if most else [])
        log10 = math.floor(1e4 * log_evidence / math.log(10)) / 1e4
        return PoolResult(verdict, p_value, len(games), attempts, most, log10, left_out, (), (*reasons, *remarks))

    def _left_out(self) -> Iterator[str]:
        if self._untested:
            yield f"Left out, because the spawns were not tested: {counted(self._untested, 'game')}."
        if self._custom:
            yield (
                "Left out, because a game with a custom start may be a piece of another game: "
                f"{counted(self._custom, 'game')}."
            )
        if self._copies:
            yield f"Left out, because a game counts once, at its longest: {counted(self._copies, 'duplicate')}."


def _evidence(games: list[_Game]) -> tuple[float, str]:
    """The log of the evidence, and a sentence on the bet that holds the most of it."""
    sums = sum(np.frombuffer(game.sums, np.int64).reshape(len(EVENTS), -1) for game in games)
    assert isinstance(sums, np.ndarray)
    money = np.array([sums[bet.event, bet.stake] for bet in BETS]) / UNIT + _LOG_WEIGHTS
    leader = BETS[money.argmax()]
    finding = f"In these games, {describe(leader.event, sums[leader.event])}."
    if leader.test == "survival":
        finding += " This is the trace that undo leaves: when a loss is taken back, the file keeps only the lucky try."
    return float(np.logaddexp.reduce(money)), finding


def _p_value(log_evidence: float, attempts: int, games: int) -> float:
    log_p = min(0.0, _log_choices(attempts, games) - log_evidence)
    return significant(max(math.exp(log_p), 10.0**-_LARGEST_LOG10))


def _log_choices(among: int, picked: int) -> float:
    return math.lgamma(among + 1) - math.lgamma(picked + 1) - math.lgamma(among - picked + 1)


def _most_attempts(log_evidence: float, games: int, alpha: float) -> int | None:
    lowest, highest = games - 1, _MOST_ATTEMPTS
    while lowest < highest:
        middle = (lowest + highest + 1) // 2
        lowest, highest = (middle, highest) if _p_value(log_evidence, middle, games) <= alpha else (lowest, middle - 1)
    return lowest if lowest >= games else None


def _sentences(
    games: int, attempts: int | None, most: int | None, verdict: Verdict, p_value: float, alpha: float
) -> Iterator[str]:
    pooled = f"the {counted(games, 'game')} in the pool"
    if most is None:
        yield f"No test finds the spawns of {pooled} unlikely (alpha {alpha:g})."
        return
    if attempts is None:
        yield (
            f"The spawns of {pooled} look lucky, but so do anyone's best games. "
            "For a verdict, give --attempts: the number of games that the player started."
        )
    elif verdict is Verdict.UNLIKELY:
        share = "under 1 in a trillion" if p_value < 1e-12 else f"at most 1 in {about(1 / p_value, down=True)}"
        yield (
            f"The spawns of {pooled} are unlikely under fair spawns: {share} fair players who start "
            f"{counted(attempts, 'game')} could pick {games:,} with as much evidence."
        )
    else:
        yield f"The spawns of {pooled} look lucky, but they were picked from {counted(attempts, 'game')}."
    if most == _MOST_ATTEMPTS:
        yield "Even with a billion attempts, this test would rule luck out."
    else:
        yield f"With {most + 1:,} or more attempts, this test cannot rule luck out."


def _with_own_spawns(games: list[_Game]) -> tuple[list[_Game], list[str]]:
    """The games whose spawns no other game shares, and sentences on the others."""
    kept, remarks = [], []
    for group in _sharing_groups(sorted(games, key=lambda game: game.fours), len(games)):
        if len(group) == 1:
            kept += group
            continue
        names = ", ".join(game.name for game in group[:_MOST_NAMED]) + (", ..." if len(group) > _MOST_NAMED else "")
        shared = f"{len(group):,} games start with the same sequence of 2s and 4s, as games from one seed do: {names}."
        if first := _played_first(group):
            kept.append(first)
            remarks.append(f"{shared} Only {first.name}, which was played first, is pooled.")
        else:
            remarks.append(f"{shared} The files do not say which was played first, so none of them is pooled.")
    return kept, remarks


def _sharing_groups(games: list[_Game], total: int) -> Iterator[list[_Game]]:
    """Split games, sorted by their 2s and 4s, into lone ones and groups that start alike for too long to be chance.

    That some g of the games share a given start of chance P has a chance of at most C(total, g) * P^g, and so all the
    starts that are as rare, of which at most 1 / P exclude each other, have at most C(total, g) * P^(g - 1).
    """
    pending = [(games, 0, 0.0)] if games else []
    while pending:
        group, depth, log_chance = pending.pop()
        rarity = _log_choices(total, len(group)) + (len(group) - 1) * log_chance
        if len(group) == 1 or rarity < math.log(_FALSE_SHARING):
            yield group
            continue
        for tile, same in groupby(group, key=lambda game: game.fours[depth : depth + 1]):
            if tile:
                pending.append(
                    (list(same), depth + 1, log_chance + math.log(FOUR_CHANCE if tile[0] else 1 - FOUR_CHANCE))
                )
            else:
                yield from ([game] for game in same)


def _played_first(group: list[_Game]) -> _Game | None:
    times = [game.started for game in group if game.started is not None]
    if len(times) < len(group) or times.count(min(times)) > 1:
        return None
    return group[times.index(min(times))]
