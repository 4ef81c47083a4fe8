"""How often `audit` flags fair and unfair games, and pools of them, at the default alpha.

Games come from opponents.py and are the same on every run. To try a change to the tests, give another --first-seed,
so that the default seeds stay a fair measure.
"""

import argparse
import sys
from collections import Counter
from itertools import count, cycle, islice
from typing import NamedTuple

import opponents as o
import pools
from opponents import Setup
from pools import PoolRow
from scipy.stats import binomtest

from exact2048.forensics import Verdict, audit_record
from exact2048.kernels.choice import preferring

JUDGES = o.LINES, o.SNAKE, o.SMOOTH, o.SLOPE, o.BALANCED
SIMPLE = o.RANDOM, o.GREEDY, o.CORNER
SEEDS_A_ROW = 10**6


class Row(NamedTuple):
    label: str
    setups: list[Setup]
    """They take turns."""
    games: int
    least: float | None = None
    """The target for the share that is flagged."""


def careful(**changes):
    """Five players who look past the next spawn. Most of their games last the 750 moves."""
    return [Setup(player, careful=True, **changes) for player in JUDGES]


def quick(**changes):
    """The same five without looking ahead, and three simpler ones. They lose after 100 to 400 moves."""
    return [Setup(player, **changes) for player in SIMPLE + JUDGES]


def sized(*sizes, **changes):
    return [setup for rows, columns in sizes for setup in quick(rows=rows, columns=columns, **changes)]


def placed(placement, share=0.4, **changes):
    return careful(placement=placement, placed_share=share, **changes)


UNDO = {"rescues": 1000, "most_moves": 5000}

FAIR = [
    Row("4x4, careful players", careful(), 12_000),
    Row("4x4, quick players", quick(), 44_000),
    Row("2x2, 2x4, 3x3 and 3x4", sized((2, 2), (2, 4), (3, 3), (3, 4)), 32_000),
    Row("4x5 and 5x5", sized((4, 5), (5, 5)), 10_000),
    Row("6x6 and 8x8", sized((6, 6), (8, 8)), 1_600),
    Row("5x5, up to 10,000 moves", sized((5, 5), most_moves=10_000), 400),
]
TARGETS = [
    Row("25% fours", careful(four_chance=0.25), 1000, 0.95),
    Row("30% to the first empty cell, by column", placed(o.FIRST_BY_COLUMN, 0.3), 500, 0.95),
    Row("30% to the first empty cell, by row", placed(o.FIRST_BY_ROW, 0.3), 500, 0.95),
    Row("40% where the player likes the board best", placed(o.BEST_NOW), 1000, 0.9),
    Row("40% where the player has the best reply", placed(o.BEST_AFTER_MOVE), 1000, 0.9),
    Row("1 to 6 moves back at each loss, careful players", careful(**UNDO), 500, 0.6),
    Row("1 to 6 moves back at each loss, quick players", quick(**UNDO), 1000, 0.6),
]
VARIANTS = [
    Row("15% fours", careful(four_chance=0.15), 200),
    Row("5% fours", careful(four_chance=0.05), 200),
    Row("no fours", careful(four_chance=0.0), 200),
    Row("10% to the first empty cell", placed(o.FIRST_BY_COLUMN, 0.1), 200),
    Row("20% where the player has the best reply", placed(o.BEST_AFTER_MOVE, 0.2), 200),
    Row(
        "40% where the player has the best reply, quick players",
        quick(placement=o.BEST_AFTER_MOVE, placed_share=0.4)[3:],
        500,
    ),
    Row("all of moves 301 to 400 likewise", placed(o.BEST_AFTER_MOVE, 1.0, placed_from=300, placed_until=400), 200),
    Row("40% where they leave the most room", placed(o.MOST_ROOM), 200),
    Row("40% where they give the most points", placed(o.MOST_POINTS), 200),
    Row("40% beside an equal tile", placed(o.BESIDE_EQUAL), 200),
    Row("40% far from the largest tile", placed(o.OUT_OF_THE_WAY), 200),
    Row("40% where the player has the worst reply", placed(o.BEST_AFTER_MOVE, cruel=True), 200),
    Row("always 6 moves back, quick players", quick(fewest_back=6, **UNDO), 400),
    Row("1 to 6 moves back, quick players, stopped at 750 moves", quick(rescues=1000), 400),
    Row("1 to 6 moves back, careful players, stopped at 750 moves", careful(rescues=1000), 200),
    Row("1 to 6 moves back at most 30 times, quick players", quick(**UNDO | {"rescues": 30}), 400),
    Row("1 to 6 moves back at most 5 times, quick players", quick(**UNDO | {"rescues": 5}), 400),
]
UNFORESEEN = [
    Row("30% to the middle of the list of empty cells", placed(o.MIDDLE_OF_LIST, 0.3), 200),
    Row("30% to the light squares of a chessboard", placed(o.LIGHT_SQUARES, 0.3), 200),
    Row("no fours where at most 3 cells are empty", careful(tight_four_chance=0.0), 200),
    Row("30% fours where at most 3 cells are empty", careful(tight_four_chance=0.3), 200),
]
SECTIONS = {"fair": FAIR, "targets": TARGETS, "variants": VARIANTS, "unforeseen": UNFORESEEN}

HABITS = {
    "5 moves undone at each of 10 losses": ({"rescues": 10, "fewest_back": 5, "most_back": 5}, 0.7),
    "a save every 200 moves, reloaded 20 times": ({"rescues": 20, "save_every": 200}, 0.7),
    "5 moves undone at each of 3 losses": ({"rescues": 3, "fewest_back": 5, "most_back": 5}, None),
}
FAIR_POOLS = [
    PoolRow("all ten games, quick players", quick(), 8_300),
    PoolRow("all ten games, 2x2 to 3x4", sized((2, 2), (2, 4), (3, 3), (3, 4)), 1_500),
    PoolRow("all ten games, careful players", careful(most_moves=20_000), 200),
    PoolRow("the best ten of a hundred, quick players", quick(), 10_000, attempts=100),
    PoolRow("ten games from one seed, quick players", quick(), 5_000, seeds=1),
    PoolRow("ten games from seven seeds, quick players", quick(), 5_000, seeds=7),
]
UNFAIR_POOLS = [
    row
    for label, (habit, target) in HABITS.items()
    for row in (
        PoolRow(label, careful(most_moves=20_000, **habit)[:1], 100, target),
        PoolRow("  the same, by the four weaker players", careful(most_moves=20_000, **habit)[1:], 100),
    )
]
POOL_SECTIONS = {"fair-pools": FAIR_POOLS, "unfair-pools": UNFAIR_POOLS}


def measure(row, games, first_seed):
    """The games flagged, the moves played, and the flags of each test."""
    flagged, moves, tests = 0, 0, Counter()
    for result in map(audit_record, islice(map(o.play, cycle(row.setups), count(first_seed)), games)):
        if result.verdict not in (Verdict.CONSISTENT, Verdict.UNLIKELY):
            sys.exit(f"A game of '{row.label}' is {result.verdict}: {result.reasons[0]}")
        flagged += result.verdict is Verdict.UNLIKELY
        moves += result.moves
        tests.update(test.name for test in result.tests if test.flagged)
    return flagged, moves, tests


def show(label, games, flagged, moves, remark):
    low, high = binomtest(flagged, games).proportion_ci()
    digits = 3 if high < 0.02 else 1
    shares = f"{flagged / games:>8.{digits}%}  {low:.{digits}%} to {high:.{digits}%}"
    print(f"  {label:<58}{games:>8,}{moves / games:>7,.0f}{flagged:>8,}  {shares:<28}{remark}", flush=True)


def show_pools(row, scale, first_seed, singly):
    number = max(1, round(row.pools * scale))
    flagged, moves, kept, alone = pools.measure(row, number, first_seed, singly)
    remarks = [f"{kept / number:.2f} games pooled"]
    if singly:
        remarks.append(f"one game alone {alone / number / pools.GAMES:.1%}")
    if row.least:
        remarks.append(f"target {row.least:.0%} {'met' if flagged >= row.least * number else 'MISSED'}")
    show(row.label, number, flagged, moves / pools.GAMES, "; ".join(remarks))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SECTIONS | POOL_SECTIONS, action="append", help="may be given several times")
    parser.add_argument("--scale", type=float, default=1, help="play this many times as many games")
    parser.add_argument("--first-seed", type=int, default=3_000_000_000)
    options = parser.parse_args()
    seeds = count(options.first_seed, SEEDS_A_ROW)
    print(f"  {'':<58}{'games':>8}{'moves':>7}{'flagged':>8}     share  95% interval")
    for name, rows in SECTIONS.items():
        seeded = list(zip(rows, seeds, strict=False))
        if options.only and name not in options.only:
            continue
        print(name.capitalize())
        totals = []
        for row, first_seed in seeded:
            games = max(1, round(row.games * options.scale))
            flagged, moves, tests = measure(row, games, first_seed)
            target = (
                f"target {row.least:.0%} {'met' if flagged >= row.least * games else 'MISSED'}; " if row.least else ""
            )
            show(row.label, games, flagged, moves, target + ", ".join(f"{n} {test}" for test, n in tests.most_common()))
            totals.append((games, flagged, moves))
        if rows is FAIR:
            games, flagged, moves = map(sum, zip(*totals, strict=True))
            show("all", games, flagged, moves, f"target 0.1% {'met' if flagged <= 0.001 * games else 'MISSED'}")
    for name, rows in POOL_SECTIONS.items():
        seeded = list(zip(rows, seeds, strict=False))
        if not options.only or name in options.only:
            print(name.capitalize().replace("-", " ") + ", counted in pools")
            for row, first_seed in seeded:
                show_pools(row, options.scale, first_seed, singly=rows is UNFAIR_POOLS)


if __name__ == "__main__":
    with preferring(True):
        main()
