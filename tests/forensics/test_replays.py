import json
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from exact2048 import Board, Direction, Game, InputError
from exact2048.forensics import audit, audit_record, frames
from exact2048.forensics.fairness import events
from exact2048.forensics.scores.jams import Jams
from exact2048.kernels import choice
from exact2048.records import Record
from exact2048.records.playback import stepping
from exact2048.records.record import Checkpoint, Undo
from exact2048.rules import Spawn
from tests.forensics.helpers import changed, played, recorded


@pytest.fixture(params=["python", "kernel"])
def follower(request, monkeypatch):
    """The fairness tests stay in NumPy: they would be compiled anew for each size, and have tests of their own."""
    monkeypatch.setattr(events, "use_compiled", lambda *_: False)
    with choice.preferring(request.param == "kernel"):
        yield


@pytest.mark.parametrize("size", [(2, 2), (2, 5), (4, 4), (5, 3), (8, 8)])
def test_a_replay_ends_where_the_game_did(follower, size):
    game = played(size, moves=600)
    found = audit_record(Record.from_game(game))
    assert (found.verdict, found.board, found.score) == ("consistent", game.board, game.score)
    assert (found.moves, found.fours, found.first_bad_move) == (game.moves, game.fours, None)


@pytest.mark.parametrize("size", [(1, 2), (7, 1), (3, 4), (9, 9), pytest.param((16, 16), marks=pytest.mark.slow)])
def test_the_kernel_follows_any_moves_as_python_does(size):
    chance, cells, moves = np.random.default_rng(1), size[0] * size[1], 0
    for _ in range(300):
        exponents = chance.choice([0, 0, 1, 2, 38], cells)
        start = Board.from_exponents(exponents.reshape(size))
        columns = (bytes(chance.integers(top, size=3).tolist()) for top in (4, cells, 2))
        found, record = [], Record(size, (), start, 0, *columns)
        for compiled in (False, True):
            with choice.preferring(compiled), suppress(InputError):
                found.append([part.tolist() for part in stepping.follow(record, start, np.int32([0, 1, 1]))])
        assert found[:1] == found[1:]
        moves += len(found[0][1]) - 1 if found else 0
    assert moves > 20


def test_a_spawn_on_a_tile_is_the_first_bad_move(follower):
    record, before = replace(recorded(), seed=None), played(moves=39)
    swiped = before.board.slide(Direction(record.directions[39])).board
    taken = next(cell for cell in range(16) if swiped[divmod(cell, 4)])
    found = audit_record(replace(record, cells=changed(record.cells, 39, taken)))
    assert (found.verdict, found.first_bad_move, found.board, found.score) == (
        "illegal",
        40,
        before.board,
        before.score,
    )
    assert "left a tile there" in found.reasons[0]


def test_a_spawn_after_a_blocked_swipe_is_illegal(follower):
    record = Record((2, 2), start=Board.parse("2,0/4,0"), directions=bytes([Direction.LEFT]), cells=b"\1", fours=b"\0")
    found = audit_record(record)
    assert (found.verdict, found.first_bad_move) == ("illegal", 1) and "changes nothing" in found.reasons[0]


def test_a_move_after_the_end_is_illegal(follower):
    record = recorded()
    longer = replace(
        record, directions=record.directions + b"\0", cells=record.cells + b"\0", fours=record.fours + b"\0"
    )
    found = audit_record(longer)
    assert found.first_bad_move == len(longer.directions) and "game was over" in found.reasons[0]


def test_a_seeded_record_is_held_to_its_seed():
    record = recorded(moves=30)
    other = replace(record, fours=changed(record.fours, 29, 1 - record.fours[29]))
    assert audit_record(other).first_bad_move == 30
    assert audit_record(replace(other, seed=None)).verdict == "consistent"
    assert audit_record(replace(record, seed=2)).first_bad_move == 0


def test_a_stated_board_or_score_must_be_the_replays():
    game, record = played(moves=30), recorded(moves=30)
    assert audit_record(replace(record, checkpoints=(Checkpoint(30, 0, game.board),))).verdict == "consistent"
    assert audit_record(replace(record, checkpoints=(Checkpoint(29, 0, game.board),))).verdict == "illegal"
    assert audit_record(replace(record, stated_score=game.score + 4)).verdict == "impossible"
    assert audit_record(replace(record, stated_score=game.score // 2)).verdict == "impossible"
    assert audit_record(replace(record, stated_score=game.score // 2, halved_score=True)).verdict == "consistent"


def test_undone_moves_do_not_count(follower):
    game, record = played(moves=20), recorded(moves=20)
    again = {name: getattr(record, name) + getattr(record, name)[-3:] for name in ("directions", "cells", "fours")}
    found = audit_record(replace(record, **again, undos=(Undo(20, 3),)))
    assert (found.verdict, found.board, found.score, found.moves) == ("consistent", game.board, game.score, 20)
    assert found.undos == 1 and "used undo" in found.departures[0]
    assert audit_record(replace(record, undos=(Undo(20, 21),))).verdict == "illegal"


def test_a_custom_start_is_judged_from_there(follower):
    game = Game(board=Board.parse("65536,65536/0,0"), score=100, seed=1)
    game.move(Direction.LEFT)
    found = audit_record(Record.from_game(game))
    assert (found.verdict, found.score) == ("consistent", 100 + 131_072) and "custom start" in found.departures[0]


@pytest.mark.parametrize("change", [{"retries": 2}, {"other_rules": "its mode is 'hard'"}])
def test_spawns_that_need_not_be_fair_are_not_tested(change):
    found = audit_record(replace(recorded(), **change))
    assert (found.tests, found.p_value) == ((), None) and "not tested" in found.departures[0]


def lucky_game(tiles):
    """A 2x2 game that ends on these tiles, found by choosing the spawns."""
    first = Board.parse("4,4/0,0")
    paths, waiting = {first: ()}, [first]
    for board in waiting:
        for direction in board.legal_moves():
            slid = board.slide(direction).board
            for cell, four in product(range(4), (0, 1)):
                if not slid[divmod(cell, 2)] and (after := slid.place(divmod(cell, 2), 2 << four)) not in paths:
                    paths[after] = (*paths[board], (direction, cell, four))
                    waiting.append(after)
    directions, cells, fours = map(bytes, zip(*next(paths[end] for end in waiting if end.tiles == tiles), strict=True))
    return Record((2, 2), (Spawn((0, 0), 4), Spawn((0, 1), 4)), directions=directions, cells=cells, fours=fours)


def test_jams_bound_a_replays_p_value_unless_it_declares_undo():
    # On the way to a sum of 60, the sums 30, 46, 54 and 58 would each fill the board with unequal tiles.
    record = lucky_game((32, 16, 8, 4))
    found = audit_record(record)
    assert found.jams == 4 and "4 jams" in " ".join(found.reasons)
    assert [test.threshold for test in found.tests] == pytest.approx(
        [test.threshold / 0.99 for test in audit_record(recorded()).tests], rel=1e-5
    )
    again = {name: getattr(record, name) + getattr(record, name)[-1:] for name in ("directions", "cells", "fours")}
    assert audit_record(replace(record, **again, undos=(Undo(len(record.directions)),))).jams == 0
    assert audit_record(replace(record, retries=1)).jams == 0


def test_jams_alone_can_make_a_replay_unlikely(monkeypatch):
    monkeypatch.setattr(Jams, "between", lambda *sums: Jams(8))
    found = audit_record(recorded())
    assert (found.verdict, found.p_value) == ("unlikely", 1e-4) and "8 jams" in found.reasons[0]
    monkeypatch.setattr(Jams, "between", lambda *sums: Jams(7))
    assert audit_record(recorded()).verdict == "consistent"


def test_a_bad_move_and_a_wrong_checkpoint_are_drawn():
    record = Record((2, 2), start=Board.parse("2,0/4,0"), directions=bytes([Direction.RIGHT]), cells=b"\1", fours=b"\0")
    drawn = [(str(step.board), step.marked) for step in audit_record(record).bad_move]
    assert drawn == [("2,0/4,0", ()), ("0,2/0,4", ((0, 1),))]
    stated = replace(record, cells=b"\0", checkpoints=(Checkpoint(1, 0, Board.parse("2,2/0,8")),))
    drawn = [(str(step.board), step.marked) for step in audit_record(stated).bad_move]
    assert drawn == [("2,2/0,4", ((1, 1),)), ("2,2/0,8", ((1, 1),))]


def test_the_identity_check_notices_wrong_scoring(monkeypatch):
    slid = stepping._slid

    def halved(line):
        tiles, gain = slid(line)
        return tiles, gain // 2

    monkeypatch.setattr(stepping, "_slid", halved)
    with choice.preferring(False), pytest.raises(RuntimeError, match="identity fails"):
        audit_record(recorded())


@pytest.mark.parametrize("change", [{"directions": b"\4"}, {"cells": b"\x10"}, {"fours": b"\2"}, {"cells": b""}])
def test_a_malformed_record_never_reaches_the_kernel(change):
    record = replace(recorded(moves=1), **change)
    assert audit_record(record).verdict == "unreadable"
    with pytest.raises(InputError):
        frames(record)


def test_the_real_replays_are_consistent_and_end_as_their_sources_state(public):
    for name, expected in json.loads((public / "expected.json").read_text()).items():
        (found,) = audit(public / name)
        assert found.verdict == "consistent", name
        assert {key: found.as_json()[key] for key in expected} == expected


def test_the_real_table_of_fair_games_has_no_impossible_row(public):
    verdicts = [found.verdict for found in audit(public / "final-boards.csv")]
    assert len(verdicts) == 1000 == verdicts.count("consistent") + verdicts.count("unlikely")
    assert verdicts.count("unlikely") <= 4
