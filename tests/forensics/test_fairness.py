"""Small seeded samples of what bench/fairness.py measures, and the property that the false-alarm rate rests on."""

from dataclasses import replace

import numpy as np
import opponents
import pytest
from opponents import Setup, play

from exact2048.forensics import audit, audit_record
from exact2048.forensics.auditing import audit_records
from exact2048.forensics.fairness.events import observe
from exact2048.forensics.fairness.evidence import TESTS
from exact2048.kernels.choice import preferring
from exact2048.records.record import Undo
from tests.forensics.helpers import played, recorded


def audits(setup, games, alpha=0.001):
    return list(audit_records((play(setup, seed) for seed in range(games)), alpha=alpha))


def named(result, name):
    return next(test for test in result.tests if test.name == name)


@pytest.mark.parametrize("size", [(2, 2), (3, 3), (4, 4), (3, 6), (6, 6)])
def test_every_bet_is_fair_over_all_the_spawns_that_could_come(size):
    for seed in range(8):
        moves = played(size, seed, 300).moves
        for move in {moves // 4, moves // 2, *range(max(0, moves - 3), moves)}:
            board = played(size, seed, move).board
            for direction in board.legal_moves():
                swiped = np.array(board.slide(direction).board.exponents, np.uint8).ravel()
                spawns = [(direction, cell, four) for cell in np.flatnonzero(swiped == 0) for four in (0, 1)]
                columns = np.array(spawns, np.uint8).T.copy()
                boards = np.tile(swiped, (len(spawns), 1))
                boards[np.arange(len(spawns)), columns[1]] = 1 + columns[2]
                surprises, happened, chances = observe(size, boards, columns)
                weights = np.where(columns[2], 0.1, 0.9) / (len(spawns) / 2)
                assert surprises.min() >= -1
                assert np.abs(surprises @ weights).max() < 1e-5
                assert np.allclose(happened @ weights, chances @ weights, atol=1e-5)


@pytest.mark.parametrize("size", [(4, 4), (2, 5), pytest.param((8, 8), marks=pytest.mark.slow)])
@pytest.mark.parametrize("largest", [3, 11, 40])
def test_the_compiled_tastes_equal_numpys(monkeypatch, size, largest):
    chance, spawns = np.random.default_rng(largest), 3001
    filled = chance.random((size[0] * size[1], spawns)) < chance.random(spawns)
    boards = (chance.integers(1, largest + 1, filled.shape) * filled).astype(np.uint8).T.copy()
    moves = np.array([chance.integers(top, size=spawns) for top in (4, len(filled), 2)], np.uint8)
    found = []
    for compiled in (False, True):
        with preferring(compiled):
            found.append(observe(size, boards, moves))
    assert all(np.array_equal(*pair) for pair in zip(*found, strict=True))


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


def test_a_result_does_not_depend_on_the_games_audited_with_it():
    records = [recorded(size, seed) for seed in range(3) for size in (3, 4)]
    assert [found.as_json() for found in audit_records(records)] == [audit_record(one).as_json() for one in records]


def test_a_draw_that_is_repeated_after_an_undo_is_no_evidence():
    record = next(one for seed in range(99) if (one := recorded(seed=seed, moves=20)).fours[-1])
    again = {name: getattr(record, name) + 50 * getattr(record, name)[-1:] for name in ("directions", "cells", "fours")}
    repeated = replace(record, **again, undos=tuple(Undo(20 + number) for number in range(50)))
    assert audit_record(repeated).tests == audit_record(record).tests


def test_the_constructed_games_are_legal_but_flagged(data):
    a, b = audit([data / "long-a.vrs", data / "long-b.vrs"])
    assert [(game.verdict, game.score) for game in (a, b)] == [("unlikely", 1_811_320), ("unlikely", 1_810_888)]
    assert named(a, "survival").finding.startswith("In that stretch, 0 new tiles ended the game")
