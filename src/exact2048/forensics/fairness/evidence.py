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
from exact2048.show import Axis, Badge, Chart, Jump, Series
from exact2048.show.blocks import Line
from exact2048.show.numbers import about, power_of_ten
from exact2048.show.thinning import chart_rows
from exact2048.text import counted

_LARGEST_LOG10 = 300


class _Path(NamedTuple):
    """The log10 of a test's money at the start and after each `span` moves."""

    values: NDArray[np.float64]
    span: int
    moves: int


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
    path: _Path = field(repr=False, compare=False)

    @property
    def evidence(self) -> float:
        """Capped at 1e300; `log10_evidence` is not."""
        return significant(10 ** min(self.log10_evidence, _LARGEST_LOG10)) if self.log10_evidence else 1.0

    @property
    def flagged(self) -> bool:
        return self.log10_evidence >= math.log10(self.threshold)

    def series(self) -> list[tuple[int, float]]:
        """(move, log10 of the bet's value) points for a chart, with the peak among them."""
        values, span, moves = self.path
        return [(min(row * span, moves), round(float(values[row]), 3)) for row in chart_rows(values).tolist()]

    def row(self) -> list[Line]:
        """The title, the evidence, the threshold, and the stretch if it is worth a look."""
        stretch: Line = ""
        if self.stretch and (self.flagged or self.evidence >= 10):
            moves = Jump("moves {:,} to {:,}".format(*self.stretch), self.stretch[0])
            stretch = (moves, " ", Badge("flagged", "doubt")) if self.flagged else moves
        return [self.title, power_of_ten(self.log10_evidence), about(self.threshold), stretch]

    def chart(self) -> Chart:
        points, needed = self.series(), math.log10(self.threshold)
        stretch = [Series("span", [[move] for move in self.stretch or ()], colour="accent")]
        series = [
            *(stretch if self.stretch and self.flagged else []),
            Series("level", [[needed]], f"Flags at {about(self.threshold)}", "muted"),
            Series("line", points, "Evidence", "accent" if self.flagged else "main"),
        ]
        heights = min(-2, *(power for _, power in points)), 1.1 * max(needed, self.log10_evidence)
        title = f"{self.title}: {'flagged' if self.flagged else 'not flagged'}"
        return Chart(title, Axis("Move"), Axis(label=power_of_ten, range=heights), series, small=True)

    def as_json(self) -> dict[str, Any]:
        names = "name", "title", "evidence", "log10_evidence", "threshold", "flagged", "finding"
        return {name: getattr(self, name) for name in names} | {"stretch": self.stretch and list(self.stretch)}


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
_FIRST_BETS = np.concatenate([[0], _BETS_A_TEST.cumsum()])
"""Where each test's bets begin, and where the last test's end."""
_FROM_THE_START = 0.9


def run_tests(ledger: Ledger, alpha: float) -> tuple[FairnessTest, ...]:
    totals, span, moves = ledger.totals, ledger.span, ledger.moves
    gains = totals.reshape(len(totals), -1).take(_PLACES_IN_SUMS, axis=1) * (1 / UNIT)
    money = np.maximum.accumulate(_start_shares(len(totals), span)[:, None] - gains)
    money += gains
    # These logs may be huge, so each test's mean is taken from its largest. exp is slow where it underflows.
    largest = np.maximum.reduceat(money, _FIRST_BETS[:-1], axis=1)
    money -= largest.repeat(_BETS_A_TEST, axis=1)
    below = money.astype(np.float32)
    means = np.add.reduceat(np.exp(np.maximum(below, -40)), _FIRST_BETS[:-1], axis=1) / _BETS_A_TEST
    paths = (largest + np.log(means)).T / math.log(10)
    paths[:, 0] = 0

    found = []
    for number, ((name, test), peak) in enumerate(zip(TESTS.items(), paths.argmax(axis=1).tolist(), strict=True)):
        evidence, stretch, finding, path = 0.0, None, "", paths[number]
        if peak:
            first = _FIRST_BETS[number]
            _, event, stake = _GAME_BETS[first + below[peak, first : _FIRST_BETS[number + 1]].argmax()]
            so_far = totals[:, event]
            lowest = peak - 1 - int(so_far[peak - 1 :: -1, stake].argmin())
            evidence = math.floor(1e4 * path[peak]) / 1e4
            stretch = lowest * span + 1, min(peak * span, moves)
            finding = f"In that stretch, {describe(event, so_far[peak] - so_far[lowest])}."
        threshold = _threshold(test.share, alpha)
        found.append(FairnessTest(name, test.title, evidence, threshold, stretch, finding, _Path(path, span, moves)))
    return tuple(found)


@lru_cache
def _threshold(share: float, alpha: float) -> float:
    return significant(1 / (share * alpha))


def least_alpha(tests: Iterable[FairnessTest]) -> float:
    """The game's p-value: in at most this share of fair games does any test come as far towards its threshold."""
    return significant(min(1.0, *(1 / (test.evidence * TESTS[test.name].share) for test in tests)))


def describe(event: int, sums: NDArray[np.int64]) -> str:
    """How often an event happened, beside how often it would by chance."""
    happened, expected = int(sums[HAPPENED]) // UNIT, int(sums[EXPECTED]) / UNIT
    return f"{counted(happened, 'new tile')} {EVENTS[event].wording}, where chance gives {expected:,.1f}"


@lru_cache(maxsize=256)
def _start_shares(starts: int, span: int) -> NDArray[np.float64]:
    """The log of the share of a bet that starts after each stretch. Over all blocks they add up to 1."""
    blocks = span // BLOCK * np.arange(1, starts)
    later = (1 - _FROM_THE_START) * (1 / np.log2(blocks + 1) - 1 / np.log2(blocks + 2))
    return np.asarray(np.log(np.concatenate([[_FROM_THE_START], later])))
