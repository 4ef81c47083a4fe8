"""From what the bets won to the evidence of each test.

A test splits a purse of 1 equally among its bets, and each bet splits its part among the moves at which it may start.
With G(t) the log of all that a bet won up to move t, and share(s) the part of it that starts at move s:

    money(t) = the largest, over s <= t, of share(s) * exp(G(t) - G(s))
    evidence = the largest, over t, of the mean of money(t) over the test's bets

Counting each bet from its best start only never exceeds the whole purse, which is a martingale. So at most 1 fair game
in x reaches evidence x. The tests' shares of alpha add up to 1.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.forensics.fairness.bets import Ledger
from exact2048.forensics.fairness.events import EVENTS, EXPECTED, HAPPENED, SURVIVAL, UNIT
from exact2048.forensics.verdict import significant
from exact2048.kernels.measures.plain import BLOCK, SUMS
from exact2048.text import counted
from exact2048.thinning import chart_rows

Floats = NDArray[np.float64]


_LARGEST_LOG10 = 300


@dataclass(frozen=True, slots=True)
class FairnessTest:
    """One test of a replay's spawns.

    Evidence of x means that at most 1 in x fair games look this suspicious to this test.
    """

    name: str
    """fours, cells, kind, cruel or survival."""
    title: str
    log10_evidence: float
    threshold: float
    """The evidence at which this test flags a game."""
    stretch: tuple[int, int] | None
    """About the first and last move over which the evidence built up; None where there is none."""
    finding: str
    """What happened in that stretch, as a sentence; empty without one."""
    path: Floats = field(repr=False, compare=False)

    @property
    def evidence(self) -> float:
        """Capped at 1e300; `log10_evidence` is not."""
        return significant(10 ** min(self.log10_evidence, _LARGEST_LOG10))

    @property
    def flagged(self) -> bool:
        return self.log10_evidence >= math.log10(self.threshold)

    def series(self) -> list[tuple[int, float]]:
        """(move, log10 of the bet's value) points for a chart, with the peak among them."""
        points = self.path[chart_rows(self.path[:, 1])]
        return sorted({int(move): round(value, 3) for move, value in points.tolist()}.items())

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "title": self.title,
            "evidence": self.evidence,
            "log10_evidence": self.log10_evidence,
            "threshold": self.threshold,
            "flagged": self.flagged,
            "stretch": self.stretch and list(self.stretch),
            "finding": self.finding,
        }


class _Test(NamedTuple):
    title: str
    share: float
    """Of alpha. Undo leaves the faintest trace, so its test has the most."""


TESTS = {
    "fours": _Test("Share of 4s", 0.05),
    "cells": _Test("Choice of cell", 0.1),
    "kind": _Test("Kind spawns", 0.25),
    "cruel": _Test("Cruel spawns", 0.1),
    "survival": _Test("Survivals", 0.5),
}


class Bet(NamedTuple):
    test: str
    event: int
    """Its place in EVENTS."""
    stake: int
    """Its place among that event's stakes, which is also its place among the event's sums."""


BETS = [
    Bet(test, number, stake)
    for test in TESTS
    for number, event in enumerate(EVENTS)
    if event.test == test
    for stake in range(len(event.stakes))
]
"""A test's bets are next to each other."""

_GAME_BETS = [bet for bet in BETS if EVENTS[bet.event] is not SURVIVAL or bet.stake == 0]
_PLACES_IN_SUMS = np.array([bet.event * SUMS + bet.stake for bet in _GAME_BETS])
_BETS_A_TEST = np.array([sum(bet.test == test for bet in _GAME_BETS) for test in TESTS])
_FIRST_BETS = _BETS_A_TEST.cumsum() - _BETS_A_TEST
_FROM_THE_START = 0.9


def run_tests(ledger: Ledger, alpha: float) -> tuple[FairnessTest, ...]:
    stretches = ledger.stretches
    gains = stretches.reshape(len(stretches), -1).take(_PLACES_IN_SUMS, axis=1).cumsum(axis=0, dtype=np.int64) / UNIT
    money = gains + np.maximum.accumulate(_start_shares(len(gains), ledger.span) - gains)
    paths = np.empty((len(TESTS), len(gains), 2))
    paths[:, :, 0] = np.minimum(ledger.span * np.arange(len(gains)), ledger.moves)
    paths[:, :, 1] = _log_mean_of_each_test(money).T / math.log(10)
    paths[:, 0, 1] = 0

    found = []
    peaks = paths[:, :, 1].argmax(axis=1).tolist()
    for (name, test), path, peak, first, bets in zip(
        TESTS.items(), paths, peaks, _FIRST_BETS.tolist(), _BETS_A_TEST.tolist(), strict=True
    ):
        stretch, finding = None, ""
        if peak:
            leader = first + money[peak, first : first + bets].argmax()
            lowest = peak - 1 - gains[peak - 1 :: -1, leader].argmin()
            stretch = int(path[lowest, 0]) + 1, int(path[peak, 0])
            event = _GAME_BETS[leader].event
            finding = f"In that stretch, {describe(event, stretches[lowest + 1 : peak + 1, event].sum(0, np.int64))}."
        evidence, threshold = math.floor(1e4 * path[peak, 1]) / 1e4, significant(1 / (test.share * alpha))
        found.append(FairnessTest(name, test.title, evidence, threshold, stretch, finding, path))
    return tuple(found)


def least_alpha(tests: Iterable[FairnessTest]) -> float:
    """The game's p-value: in at most this share of fair games does any test come as far towards its threshold."""
    return significant(min(1.0, *(1 / (test.evidence * TESTS[test.name].share) for test in tests)))


def describe(event: int, sums: NDArray[np.int64]) -> str:
    """How often an event happened, beside how often it would by chance."""
    happened, expected = int(sums[HAPPENED]) // UNIT, int(sums[EXPECTED]) / UNIT
    return f"{counted(happened, 'new tile')} {EVENTS[event].wording}, where chance gives {expected:,.1f}"


def _log_mean_of_each_test(money: Floats) -> Floats:
    """`money` holds logs, which may be huge, so each test's are first measured from the largest of them."""
    largest = np.maximum.reduceat(money, _FIRST_BETS, axis=1)
    below = (money - largest.repeat(_BETS_A_TEST, axis=1)).astype(np.float32)
    shares = np.exp(np.maximum(below, -40))  # exp is slow where it underflows
    return np.asarray(largest + np.log(np.add.reduceat(shares, _FIRST_BETS, axis=1) / _BETS_A_TEST))


@lru_cache(maxsize=256)
def _start_shares(starts: int, span: int) -> Floats:
    """As a column, the log of the share of a bet that starts after each stretch. Over all blocks they add up to 1."""
    blocks = span // BLOCK * np.arange(1, starts)
    later = (1 - _FROM_THE_START) * (1 / np.log2(blocks + 1) - 1 / np.log2(blocks + 2))
    return np.asarray(np.log(np.concatenate([[_FROM_THE_START], later]))[:, None])
