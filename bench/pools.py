"""How often a pool of ten games is flagged at the default alpha. `fairness.py` prints these rows."""

from contextlib import closing
from itertools import count, cycle, islice
from typing import NamedTuple

import opponents as o
from opponents import Setup

from exact2048.forensics.fairness.bets import Ledger
from exact2048.forensics.fairness.duplicates import Duplicates
from exact2048.forensics.fairness.evidence import least_alpha, run_tests
from exact2048.forensics.fairness.fingerprint import Fingerprint
from exact2048.forensics.fairness.pooling import Entry, pool
from exact2048.records.playback import play_back

GAMES = 10
ALPHA = 0.001


class PoolRow(NamedTuple):
    label: str
    setups: list[Setup]
    """They take turns, a pool each."""
    pools: int
    least: float | None = None
    attempts: int = GAMES
    """So many games are played for each pool, and the longest are kept."""
    seeds: int = 0
    """If not 0, a pool's games come from only this many seeds."""


def followed(records):
    """Each game's fingerprint and ledger."""
    for record in records:
        end = play_back(record)
        assert end.fault is None
        ledger = Ledger.of(end)
        yield Fingerprint.of(record, end, ledger.whole_game.tobytes()), ledger


def fingerprints(records):
    return [game for game, _ in followed(records)]


def pooled(games, attempts, alpha=ALPHA):
    with closing(Duplicates(alpha, len(games))) as index:
        entries = [Entry(f"game {n}", game, index.add(f"game {n}", game)) for n, game in enumerate(games, 1)]
    return pool(entries, attempts, alpha)


def measure(row, pools, first_seed, singly):
    """The pools flagged, the moves in them, the games pooled, and if `singly`, those flagged by themselves."""
    seeds, flagged, moves, kept, alone = count(first_seed), 0, 0, 0, 0
    for setup in islice(cycle(row.setups), pools):
        shared = cycle([next(seeds) for _ in range(row.seeds)] or [-1])
        records = [o.play(setup._replace(shared_seed=next(shared)), next(seeds)) for _ in range(row.attempts)]
        games = list(followed(sorted(records, key=lambda record: len(record.directions))[-GAMES:]))
        result = pooled([game for game, _ in games], row.attempts)
        flagged, kept = flagged + (result.verdict == "unlikely"), kept + result.games
        moves += sum(game.recorded_moves for game, _ in games)
        alone += singly and sum(least_alpha(run_tests(bets, ALPHA)) <= ALPHA for _, bets in games)
    return flagged, moves, kept, alone
