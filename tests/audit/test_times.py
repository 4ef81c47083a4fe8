"""Times and large tiles. Neither changes a verdict."""

from array import array
from dataclasses import replace

import pytest

from exact2048 import Board, Game, records
from exact2048.forensics import audit_record
from exact2048.records import UNKNOWN_TIME, Undo
from tests.audit.helpers import game_of, record_of, save


def timed(times, **changes):
    record = record_of(1, moves=len(times), size=5)
    assert len(record.directions) == len(times)
    return replace(record, times=array("q", times), **changes)


def first_made(record):
    """(move, score) by tile, from the rule alone."""
    board, score, found = record.start or Board.empty(record.size), record.start_score, {}
    for spawn in record.opening:
        board = board.place(*spawn)
    for move, direction in enumerate(record.directions):
        slide = board.slide(direction)
        board, score = slide.board.place(*record.spawn(move)), score + slide.gain
        found.setdefault(board.tiles[0], (move + 1, score))
    return found


def test_a_long_game_gives_each_tile_from_512_up(data):
    record = records.read_record(data / "long-a.vrs")
    expected = [(tile, *when, None) for tile, when in first_made(record).items() if tile >= 512]
    assert [tuple(made) for made in audit_record(replace(record, times=None)).milestones] == expected
    assert [made[0] for made in expected] == [2**power for power in range(9, 17)]


def test_a_small_game_gives_its_three_largest_tiles_with_their_times():
    record = timed([500] * 200)
    expected = [(tile, move, score, move / 2) for tile, (move, score) in first_made(record).items()][-3:]
    assert [tuple(made) for made in audit_record(record).milestones] == expected


def test_a_tile_that_was_undone_or_there_at_the_start_was_not_made():
    record = record_of(1)
    tile, (move, _) = max(first_made(record).items())
    undone = replace(record, undos=(Undo(150, 150 - move + 1),))
    assert audit_record(undone).milestones[-1].tile == tile // 2
    game = Game(board=Board.parse("1024,1024,4096/0,0,0"), seed=1)
    game.move("left")
    assert audit_record(records.Record.from_game(game)).milestones == ()


def test_seconds_pace_pauses_and_page_closes_are_given(audit, cli, here):
    times = [UNKNOWN_TIME, *[250] * 99]
    times[40], times[70] = 65_536, UNKNOWN_TIME
    status, [line] = audit(save("game.vrs", timed(times)), "--report", "r.html")
    assert (status, line["seconds"], line["remarks"]) == (0, 97 * 0.25 + 65.536, [])
    assert line["moves_per_second"] == pytest.approx(98 / 89.786, abs=1e-3)
    assert (line["times"]["pauses"], line["times"]["closed_before"]) == ([{"move": 41, "seconds": 65.536}], [71])
    for text in (
        " ".join(cli("audit", "game.vrs", "--full").stdout.split()),
        (here / "r.html").read_text(encoding="utf-8"),
    ):
        assert "took 1 min 30 s" in text and "1 min 6 s before move 41" in text and "closed, before move 71" in text
    assert audit(save("game.json", timed(times)))[1][0]["times"]["page_closes"] == 0


@pytest.mark.parametrize("written", [65_344, 261_376, 1_050_094])
def test_a_time_that_2048verse_may_have_made_four_times_too_long_is_no_pause(audit, here, written):
    record = timed([250] * 20 + [written])
    assert [audit(save(name, record))[1][0]["times"]["long_pauses"] for name in ("a.vrs", "a.json")] == [0, 1]


@pytest.mark.parametrize(
    ("times", "remark"),
    [
        ([1] * 343, "343 moves in 0.343 s"),
        ([0] * 50, "50 moves in 0 s"),
        ([900] * 100 + [5] * 100 + [900] * 100, "100 moves in 0.5 s, from move 101"),
        ([70] * 343, None),
        ([900] * 100 + [5] * 30 + [900] * 100, None),
        ([0, 0, 0, 0, 1000] * 60, None),
        ([1] * 5, None),
    ],
)
def test_a_pace_that_no_hand_keeps_up_is_a_remark(times, remark):
    result = audit_record(timed(times))
    assert result.verdict == "consistent"
    assert [remark in said for said in result.remarks] == [True] * bool(remark)


def test_undone_moves_and_undos_take_time_too():
    assert audit_record(timed([1000] * 10, undos=(Undo(10, 4, 2500),))).times.seconds == 12.5


def test_a_file_without_times_shows_none():
    line = audit_record(records.Record.from_game(game_of(1))).as_json()
    assert (line["seconds"], line["moves_per_second"], line["times"]) == (None, None, None)


def test_real_players_get_no_remark(public, audit):
    _, lines = audit(*public.glob("*.vrs"), *public.glob("open-fun*"))
    assert all(line["seconds"] and not line["remarks"] for line in lines) and len(lines) == 6
