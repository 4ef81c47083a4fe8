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
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from exact2048.errors import InputError
from exact2048.forensics.fairness.duplicates import Match
from exact2048.forensics.fairness.events import EVENTS, SURVIVAL, UNIT
from exact2048.forensics.fairness.evidence import BETS, describe
from exact2048.forensics.fairness.fingerprint import Fingerprint
from exact2048.forensics.verdict import Untested, Verdict, significant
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


class PoolResult(NamedTuple):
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


class Entry(NamedTuple):
    """A game that is offered to a pool."""

    name: str
    fingerprint: Fingerprint | None
    """None for one that was not legal."""
    match: Match | None = None
    """What `Duplicates` said of it."""


_Games = dict[str, Fingerprint]


def pool(entries: Sequence[Entry], attempts: int | None, alpha: float) -> PoolResult:
    """One player's games. `attempts` is how many the player started, abandoned ones included."""
    distinct, remarks = _distinct(entries)
    games, on_seeds = _with_own_spawns(distinct)
    remarks, count, left_out = [*remarks, *on_seeds], len(games), len(entries) - len(games)
    if attempts is not None and attempts < max(1, count):
        cause = f"{attempts:,} is fewer than the {counted(max(1, count), 'game')} in the pool"
        raise InputError("attempts", cause, "Give the number of games that the player started, these included")
    if attempts is not None and attempts > _MOST_ATTEMPTS:
        raise InputError("attempts", f"the limit is {_MOST_ATTEMPTS:,}", "Give the number of games that were started")
    if not games:
        reasons = "No game could be pooled, so nothing was tested.", *remarks
        return PoolResult(Verdict.CONSISTENT, None, 0, attempts, None, 0.0, left_out, (Untested.SPAWNS,), reasons)

    log_evidence, finding = _evidence(games)
    p_value = _p_value(log_evidence, attempts or count, count)
    too_few = bisect(range(count, _MOST_ATTEMPTS + 1), alpha, key=lambda tried: _p_value(log_evidence, tried, count))
    most = count + too_few - 1 if too_few else None
    verdict = Verdict.UNLIKELY if attempts and p_value <= alpha else Verdict.CONSISTENT
    reasons = *_sentences(count, attempts, most, verdict, p_value, alpha), *([finding] if most else []), *remarks
    log10 = math.floor(1e4 * log_evidence / math.log(10)) / 1e4
    return PoolResult(verdict, p_value, count, attempts, most, log10, left_out, (), reasons)


def _distinct(entries: Sequence[Entry]) -> tuple[_Games, list[str]]:
    """The longest copy of each game that can be pooled, and sentences on the rest."""
    tested = [(name, game, match) for name, game, match in entries if game and game.sums]
    whole = [(name, game, match) for name, game, match in tested if not game.custom_start]
    longest: dict[bytes, tuple[str, Fingerprint]] = {}
    for name, game, match in whole:
        identity = match.game if match and match.duplicate else game.digest
        copies = longest.get(identity, (name, game)), (name, game)
        longest[identity] = max(copies, key=lambda copy: (len(copy[1].course), copy[1].recorded_moves))
    left_out = [
        ("the spawns were not tested", len(entries) - len(tested), "game"),
        ("a game with a custom start may be a piece of another game", len(tested) - len(whole), "game"),
        ("a game counts once, at its longest", len(whole) - len(longest), "duplicate"),
    ]
    return dict(longest.values()), [f"Left out, because {why}: {counted(n, what)}." for why, n, what in left_out if n]


def _evidence(games: list[Fingerprint]) -> tuple[float, str]:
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


def _with_own_spawns(games: _Games) -> tuple[list[Fingerprint], list[str]]:
    """The games whose spawns no other game shares, and sentences on the others."""
    kept, remarks = [], []
    for group in _sharing_groups({name: game.fours(_COMPARED_SPAWNS) for name, game in games.items()}):
        if len(group) == 1:
            kept.append(games[group[0]])
            continue
        names = ", ".join(group[:_MOST_NAMED]) + (", ..." if len(group) > _MOST_NAMED else "")
        shared = f"{len(group):,} games start with the same sequence of 2s and 4s, as games from one seed do: {names}."
        times = [started for name in group if (started := games[name].started) is not None]
        if len(times) == len(group) and times.count(min(times)) == 1:
            kept.append(games[first := group[times.index(min(times))]])
            remarks.append(f"{shared} Only {first}, which was played first, is pooled.")
        else:
            remarks.append(f"{shared} The files do not say which was played first, so none of them is pooled.")
    return kept, remarks


def _sharing_groups(fours: dict[str, bytes]) -> Iterator[list[str]]:
    """Split games, by their 2s and 4s, into lone ones and groups that start alike for too long to be chance.

    That some g of the games share a given start of chance P has a chance of at most C(total, g) * P^g, and so all the
    starts that are as rare, of which at most 1 / P exclude each other, have at most C(total, g) * P^(g - 1).
    """
    pending = [(sorted(fours, key=fours.__getitem__), 0, 0.0)] if fours else []
    while pending:
        group, depth, log_chance = pending.pop()
        rarity = _log_choices(len(fours), len(group)) + (len(group) - 1) * log_chance
        if len(group) == 1 or rarity < math.log(_FALSE_SHARING):
            yield group
            continue
        for tile, same in groupby(group, key=lambda name: fours[name][depth : depth + 1]):
            if tile:
                log_of_tile = math.log(FOUR_CHANCE if tile[0] else 1 - FOUR_CHANCE)
                pending.append((list(same), depth + 1, log_chance + log_of_tile))
            else:
                yield from ([name] for name in same)
