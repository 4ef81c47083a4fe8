"""Small seeded samples of what bench/fairness.py measures, and the property that the false-alarm rate rests on."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import opponents
import pytest
from opponents import Setup, play
from pools import followed

from exact2048 import Board
from exact2048.forensics import audit, audit_bytes, audit_record
from exact2048.forensics.audits import runs
from exact2048.forensics.fairness import bets, events
from exact2048.forensics.fairness.events import EVENTS, EXPECTED, HAPPENED, UNIT, add_up
from exact2048.forensics.fairness.evidence import TESTS
from exact2048.kernels import choice
from exact2048.kernels.choice import preferring
from exact2048.kernels.measures import plain
from exact2048.kernels.measures.plain import BLOCK, SUMS
from exact2048.records.record import Undo
from tests.forensics.helpers import played, recorded


def audits(setup, games, alpha=0.001):
    return [audit_record(play(setup, seed), alpha=alpha) for seed in range(games)]


def named(result, name):
    return next(test for test in result.tests if test.name == name)


def running_sums(size, boards, moves, slots):
    totals = np.zeros((slots[-1] // BLOCK + 2, len(EVENTS), SUMS), np.int64)
    add_up(size, boards, moves, slots, BLOCK, totals)
    return totals


def sums_of_each(size, boards, moves):
    """With each spawn in a block of its own."""
    return np.diff(running_sums(size, boards, moves, BLOCK * np.arange(len(boards))), axis=0) / UNIT


@pytest.mark.parametrize("size", [(1, 5), (2, 2), (3, 3), (4, 4), (3, 6), (6, 6)])
def test_every_bet_is_fair_over_all_the_spawns_that_could_come(size):
    boards, moves, chances, cases = [], [], [], []
    for seed in range(8):
        game = played((2, 5) if size == (1, 5) else size, seed, 300)
        for move in {game.moves // 4, game.moves // 2, *range(max(0, game.moves - 3), game.moves)}:
            board = Board(played(game.board.size, seed, move).board.rows[: size[0]])
            for direction in board.legal_moves():
                swiped = np.array(board.slide(direction).board.exponents, np.uint8).ravel()
                cases.append(len(boards))
                for cell, four in product(np.flatnonzero(swiped == 0), (0, 1)):
                    boards.append(np.where(np.arange(len(swiped)) == cell, 1 + four, swiped))
                    moves.append((direction, cell, four))
                    chances.append((0.1 if four else 0.9) / np.count_nonzero(swiped == 0))
    sums = sums_of_each(size, np.array(boards, np.uint8), np.array(moves, np.uint8).T)
    sums[:, :, :HAPPENED] = np.exp(sums[:, :, :HAPPENED])
    means = np.add.reduceat(sums * np.array(chances)[:, None, None], cases)
    assert np.allclose(means[:, :, :HAPPENED], 1, atol=1e-6, rtol=0)
    assert np.allclose(means[:, :, HAPPENED], means[:, :, EXPECTED], atol=1e-6, rtol=0)
    assert sums[:, :, HAPPENED].any(axis=0).mean() > 0.5


@pytest.mark.parametrize("size", [(4, 4), (2, 5), pytest.param((8, 8), marks=pytest.mark.slow)])
@pytest.mark.parametrize("largest", [3, 11, 40])
def test_compiled_code_gives_the_sums_that_numpy_gives(size, largest):
    chance, spawns = np.random.default_rng(largest), 3001
    filled = chance.random((size[0] * size[1], spawns)) < chance.random(spawns) ** 0.5
    boards = (chance.integers(1, largest + 1, filled.shape) * filled).astype(np.uint8).T.copy()
    moves = np.array([chance.integers(top, size=spawns) for top in (4, len(filled), 2)], np.uint8)
    found = []
    for compiled in (False, True):
        with preferring(compiled):
            found.append(running_sums(size, boards, moves, np.arange(spawns)))
    assert np.array_equal(*found)


@pytest.mark.parametrize("moves", [0, 1, 16, 48, 96, 97, 100, 2000])
def test_a_long_game_is_added_up_in_batches_and_longer_stretches_to_the_same_sums(monkeypatch, moves):
    record = play(Setup(opponents.RANDOM), 4).first(moves)
    ((_, whole),) = followed([record])
    monkeypatch.setattr(bets, "_MOST_STRETCHES", 3)
    monkeypatch.setattr(bets, "_BATCH_SPAWNS", 96)
    ((_, cut),) = followed([record])
    rows = np.minimum(np.arange(len(cut.totals)) * cut.span // BLOCK, len(whole.totals) - 1)
    assert np.array_equal(cut.totals, whole.totals[rows]) and np.array_equal(cut.whole_game, whole.whole_game)
    assert cut.whole_game[:2, HAPPENED].sum() == UNIT * len(record.directions)  # the 4s and the 2s


def test_a_large_audit_does_not_wait_for_the_compiler_over_one_game_of_a_rare_size(monkeypatch):
    monkeypatch.setattr(choice, "_work_done", Counter())
    assert events._code_for((4, 4), 600) is plain
    monkeypatch.setattr(runs, "_BYTES_FOR_COMPILING", 0)
    next(audit_bytes(b"2x2-1_O00O0gO0i"))
    assert events._code_for((4, 4), 600) is not plain
    assert events._code_for((8, 8), 600) is plain


def test_the_tests_share_one_alpha():
    assert sum(test.share for test in TESTS.values()) == pytest.approx(1)


def test_fair_games_are_flagged_no_more_than_alpha_allows():
    results = audits(Setup(opponents.SNAKE), 400, alpha=0.1)
    assert 0 < sum(result.verdict == "unlikely" for result in results) <= 40
    assert all((result.verdict == "unlikely") == (result.p_value <= 0.1) for result in results)


@pytest.mark.parametrize(
    ("changes", "test", "least"),
    [
        ({"four_chance": 0.25}, "fours", 19),
        ({"four_chance": 0.0}, "fours", 19),
        ({"placement": opponents.FIRST_BY_COLUMN, "placed_share": 0.3}, "cells", 19),
        ({"placement": opponents.BEST_AFTER_MOVE, "placed_share": 0.4}, "kind", 18),
        ({"placement": opponents.BEST_AFTER_MOVE, "placed_share": 0.4, "cruel": True}, "cruel", 12),
        ({"rescues": 1000, "most_moves": 5000}, "survival", 12),
    ],
)
def test_each_kind_of_unfairness_is_flagged_by_its_own_test(changes, test, least):
    assert sum(named(result, test).flagged for result in audits(Setup(careful=True, **changes), 20)) >= least


def test_the_stretch_is_where_the_spawns_were_unfair():
    forced = {"placement": opponents.FIRST_BY_ROW, "placed_share": 1.0, "placed_from": 300, "placed_until": 400}
    first, last = named(audits(Setup(careful=True, **forced), 1)[0], "cells").stretch
    assert abs(first - 300) <= 32 and abs(last - 400) <= 32


def test_a_draw_that_is_repeated_after_an_undo_is_no_evidence():
    record = next(one for seed in range(99) if (one := recorded(seed=seed, moves=20)).fours[-1])
    again = {name: getattr(record, name) + 50 * getattr(record, name)[-1:] for name in ("directions", "cells", "fours")}
    repeated = replace(record, **again, undos=tuple(Undo(20 + number) for number in range(50)))
    assert audit_record(repeated).tests == audit_record(record).tests


def test_the_constructed_games_are_legal_but_flagged(data):
    a, b = audit([data / "long-a.vrs", data / "long-b.vrs"])
    assert [(game.verdict, game.score) for game in (a, b)] == [("unlikely", 1_811_320), ("unlikely", 1_810_888)]
    assert named(a, "survival").finding.startswith("In that stretch, 0 new tiles ended the game")


def test_a_ledger_has_what_a_bet_on_4s_won_in_each_block():
    record = play(Setup(opponents.SNAKE), 0).first(2 * BLOCK)
    ((_, ledger),) = followed([record])
    sums = np.diff(ledger.totals[:, 0], axis=0) / UNIT
    fours = np.frombuffer(record.fours, np.uint8).reshape(2, BLOCK).sum(axis=1)
    assert fours.any() and sums[:, HAPPENED].tolist() == fours.tolist()
    assert sums[:, EXPECTED] == pytest.approx([1.6, 1.6], abs=1e-5)
    # The bet that 0.5% of the spawns were forced to be 4s.
    assert sums[:, 0] == pytest.approx(fours * np.log(1 + 0.005 * 9) + (BLOCK - fours) * np.log(1 - 0.005), abs=1e-5)
