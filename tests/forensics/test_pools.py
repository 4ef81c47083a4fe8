"""Games taken together: copies, branches and pooled evidence."""

import math
from contextlib import closing
from dataclasses import replace

import numpy as np
import opponents
import pytest
from opponents import Setup, play
from pools import fingerprints, pooled

from exact2048 import Board, Direction, Game, InputError
from exact2048.forensics.fairness.duplicates import Duplicates
from exact2048.forensics.fairness.events import EVENTS, UNIT
from exact2048.forensics.fairness.fingerprint import Fingerprint
from exact2048.forensics.fairness.pooling import Entry, pool
from exact2048.records import Record
from exact2048.records.playback import play_back
from exact2048.rules import Spawn
from tests.forensics.helpers import played, recorded

QUICK = Setup(opponents.SNAKE)


def untested(record):
    return Fingerprint.of(record, play_back(record))


def matches(*records, alpha=0.001):
    with closing(Duplicates(alpha, len(records))) as index:
        return [index.add(f"game {number}", untested(record)) for number, record in enumerate(records)]


def cut(record, moves):
    return replace(record, **{name: getattr(record, name)[:moves] for name in ("directions", "cells", "fours")})


def mapped(record, size, place, direction):
    spawns = [place(*record.spawn(move).cell) for move in range(len(record.directions))]
    return Record(
        size,
        tuple(Spawn(place(*spawn.cell), spawn.tile) for spawn in reversed(record.opening)),
        directions=bytes(map(direction, record.directions)),
        cells=bytes(row * size[1] + column for row, column in spawns),
        fours=record.fours,
    )


def turned(record):
    """A quarter turn clockwise."""
    rows, columns = record.size
    return mapped(record, (columns, rows), lambda row, column: (column, rows - 1 - row), lambda way: (way + 1) % 4)


def mirrored(record):
    return mapped(record, record.size, lambda row, column: (row, record.size[1] - 1 - column), lambda way: -way % 4)


def branch(seed, shared, size=4):
    """The game of `seed` for `shared` moves, and then another move and other spawns."""
    game, whole = played(size, seed, shared), recorded(size, seed)
    other = Game(board=game.board, seed=seed + 1000)
    other.move(next(way for way in game.board.legal_moves() if way != whole.directions[shared]))
    tail = Record.from_game(other)
    columns = {name: getattr(whole, name)[:shared] + getattr(tail, name) for name in ("directions", "cells", "fours")}
    return replace(whole, seed=None, **columns)


@pytest.mark.parametrize("size", [(4, 4), (3, 4), (5, 5)])
def test_every_turn_and_mirror_image_is_the_same_game(size):
    copies = [recorded(size, 5, 60)]
    for _ in range(3):
        copies.append(turned(copies[-1]))
    copies += map(mirrored, copies[:4])
    assert not any(play_back(copy).fault for copy in copies)
    first, *others = matches(*copies)
    assert first is None
    assert [(match.other, match.duplicate) for match in others] == [("game 0", True)] * 7


def test_a_game_that_is_cut_short_is_a_duplicate_in_either_order():
    whole = recorded()
    for pair in (whole, cut(turned(whole), 30)), (cut(whole, 30), mirrored(whole)):
        match = matches(recorded(seed=2), *pair)[-1]
        assert (match.other, match.duplicate, match.shared_moves) == ("game 1", True, 30)


def test_a_branch_is_found_among_other_games_with_the_move_where_it_parts():
    others = [recorded(seed=seed) for seed in range(2, 200)]
    *before, match = matches(recorded(), *others, turned(branch(1, 40)))
    assert not any(before)
    assert (match.other, match.duplicate, match.shared_moves) == ("game 0", False, 40)
    assert "part at move 41" in match.sentence and "shared seed" in match.sentence


def test_a_shared_start_counts_from_the_move_at_which_its_chance_falls_below_the_limit():
    game = Game(seed=1)
    chance = 2 * math.prod(0.9 if spawn.tile == 2 else 0.1 for spawn in game.opening) / 16 / 15
    whole, alpha = recorded(), 1e-9
    while chance >= alpha / 8:
        game.move(whole.directions[game.moves])
        chance *= (0.1 if whole.fours[game.moves - 1] else 0.9) / (17 - len(game.board.tiles))
    assert matches(whole, cut(whole, game.moves), alpha=alpha)[1]
    assert not matches(whole, cut(whole, game.moves - 1), alpha=alpha)[1]


def test_honest_games_on_a_tiny_board_repeat_and_are_not_reported():
    games = [play(Setup(opponents.CORNER, rows=2, columns=2), seed) for seed in range(1000)]
    assert len({untested(game).course for game in games}) < 900
    assert not any(matches(*games))


def test_a_common_custom_start_alone_is_no_match():
    games = [Game(board=Board.parse("8,4,2,0/0,0,0,0/0,0,0,0/0,0,0,0"), seed=seed) for seed in (1, 2)]
    for game in games:
        game.move(Direction.DOWN)
    assert matches(*map(Record.from_game, games)) == [None, None]


def test_a_fair_game_ends_with_its_stake_on_average_because_the_fatal_spawn_counts():
    games = fingerprints(play(Setup(opponents.RANDOM, rows=2, columns=2), seed) for seed in range(3000))
    logs = np.array([np.frombuffer(game.sums, np.int64).reshape(len(EVENTS), -1)[-1, 3] for game in games]) / UNIT
    assert logs.std() > 0.2
    assert np.exp(logs).mean() == pytest.approx(1, abs=3 * np.exp(logs).std() / math.sqrt(len(games)))


@pytest.fixture(scope="module")
def undoer():
    return fingerprints(play(QUICK._replace(rescues=25, most_moves=5000), seed) for seed in range(10))


def test_a_pool_is_unlikely_only_when_the_attempts_are_given(undoer):
    open_question, judged = pooled(undoer, None), pooled(undoer, 10)
    assert (open_question.verdict, judged.verdict, judged.games) == ("consistent", "unlikely", 10)
    most = open_question.most_attempts
    assert [pooled(undoer, attempts).verdict for attempts in (most, most + 1)] == ["unlikely", "consistent"]
    assert pooled(undoer, 12).p_value == pytest.approx(66 * judged.p_value, rel=1e-4)


def test_fewer_attempts_than_games_are_refused(undoer):
    with pytest.raises(InputError, match="9 is fewer than the 10 games"):
        pooled(undoer, 9)


def test_copies_of_a_game_count_once_at_their_longest():
    game = play(QUICK, 1)
    alone, copied = pooled(fingerprints([game]), 1), pooled(fingerprints([cut(game, 50), game, cut(game, 80), game]), 1)
    assert (copied.games, copied.left_out, copied.log10_evidence) == (1, 3, alone.log10_evidence)


def test_of_games_from_one_seed_only_the_first_played_is_pooled():
    same_seed = [play(Setup(player, shared_seed=7), 1) for player in (opponents.SNAKE, opponents.SLOPE)]
    others = [play(QUICK, seed) for seed in range(3)]
    undated = pooled(fingerprints(same_seed + others), 5)
    assert undated.games == 3 and "none of them is pooled" in undated.reasons[-1]
    dated = [
        replace(game, notes={"started": f"2026-01-0{day}T10:00:00Z"})
        for game, day in zip(same_seed, (2, 1), strict=True)
    ]
    result = pooled(fingerprints(dated + others), 5)
    assert result.games == 4 and "Only game 2," in result.reasons[-1]


def test_a_pool_without_tested_games_says_so():
    result = pool([Entry("other rules", untested(recorded())), Entry("illegal", None)], 2, 0.001)
    assert (result.games, result.left_out, result.p_value, result.untested) == (0, 2, None, ("spawns",))


def test_fair_pools_are_flagged_no_more_than_alpha_allows():
    games = fingerprints(play(QUICK, seed) for seed in range(1000))
    results = [pooled(games[first : first + 5], 5, alpha=0.2) for first in range(0, len(games), 5)]
    assert 0 < sum(result.verdict == "unlikely" for result in results) <= 40
    assert sum(result.games < 5 for result in results) <= 2
