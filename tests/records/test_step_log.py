"""A log with a board for each move is one game."""

import json
from dataclasses import replace
from itertools import pairwise

import pytest

from exact2048 import Game, records
from exact2048.forensics import audit, audit_bytes
from exact2048.records import ReadOptions, Record
from tests.records.helpers import played


def steps(seed=1, moves=120):
    """The game, and for each board the move that follows it."""
    game, again, found = played(seed=seed, moves=moves), Game(seed=seed), []
    for direction, _ in [*game.history, (None, None)]:
        board = [list(row) for row in again.board.rows]
        action = None if direction is None else "wdsa"[direction]
        found.append({"step": len(found), "board": board, "action": action, "score": again.score})
        if direction is not None:
            again.move(direction)
    return game, found


def lines(rows):
    return "\n".join(map(json.dumps, rows)).encode()


def only(data):
    (result,) = audit_bytes(data)
    return result


def flat(row, write=str):
    return ",".join(write(tile) for line in row["board"] for tile in line)


LAYOUTS = {
    "lines": lines,
    "list": lambda rows: json.dumps(rows, indent=1).encode(),
    "nested": lambda rows: json.dumps({"runs": [{"model": "a", "history": rows}]}).encode(),
    "blocked swipes": lambda rows: lines(copy for row in rows for copy in [row] * (1 + row["step"] % 3)),
    "before and after": lambda rows: lines(
        {"move": a["action"], "next_state": b["board"], "prev_state": a["board"]} for a, b in pairwise(rows)
    ),
    "a column a cell": lambda rows: "\n".join(
        [",".join(f"c{n}" for n in range(16)) + ",key", *(f"{flat(row)},{row['action']}" for row in rows)]
    ).encode(),
    "exponents": lambda rows: "\n".join(
        [
            "grid;move",
            *(f"{flat(row, lambda tile: str(max(tile.bit_length() - 1, 0)))};{row['action']}" for row in rows),
        ]
    ).encode(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_every_move_and_spawn_is_recovered(layout, seed):
    game, rows = steps(seed)
    document = records.parse(LAYOUTS[layout](rows))
    expected = Record.from_game(game)
    assert (document.format, set(document.content.opening)) == ("step-log", set(expected.opening))
    assert replace(document.content, opening=()) == replace(expected, opening=(), seed=None)


def test_a_row_that_does_not_follow_is_named(data):
    (result,) = audit(data / "logs" / "step-log-with-a-jump.jsonl")
    assert (result.verdict, result.first_bad_move, result.score) == ("illegal", 6, 20)
    assert "row 7 does not follow from row 6" in result.reasons[0]


def test_missing_rows_and_another_way_to_merge_are_questions():
    _, rows = steps()
    assert "rows may be missing" in only(lines(rows[:50] + rows[55:])).reasons[0]
    boards = ["2,0/0,2", "2,2/2,0", "4,2/2,0", "4,2/2,2", "4,2/4,2", "8,4/2,0", "4,8/2,2"]  # the last swaps two tiles
    result = only(lines({"board": board} for board in boards))
    assert (result.verdict, "may slide or merge otherwise" in result.reasons[0]) == ("unreadable", True)


def test_a_question_about_one_game_spoils_no_other():
    _, rows = steps()
    found = audit_bytes(json.dumps([{"steps": rows[:50] + rows[55:]}, {"steps": rows}]).encode())
    assert [(result.game, result.verdict) for result in found] == [(1, "unreadable"), (2, "consistent")]


def test_games_follow_one_another_and_undo_is_kept():
    (first, a), (second, b) = steps(1), steps(2)
    found = list(audit_bytes(lines(a + b[:60] + b[57:])))
    assert [(one.verdict, one.score, one.undos > 0) for one in found] == [
        ("consistent", first.score, False),
        ("consistent", second.score, True),
    ]


def test_a_false_score_is_accused_only_where_the_log_shows_the_originals_scoring():
    _, rows = steps()
    raised = [row | {"score": row["score"] + 4000 * (row["step"] > 20)} for row in rows]
    assert only(lines(raised)).verdict == "impossible"
    boards = [row["board"] for row in rows]
    assert only(json.dumps({"boards": boards, "final_score": 99_000}).encode()).verdict == "unreadable"
    assert only(lines(row | {"score": sum(map(sum, row["board"]))} for row in rows)).verdict == "consistent"


def test_a_log_may_begin_after_its_first_merge():
    game, rows = next(found for seed in range(99) if (found := steps(seed))[1][1]["score"] == 4)
    assert (only(lines(rows[1:])).verdict, only(lines(rows[1:])).score) == ("consistent", game.score)
    assert only(lines([*rows[1:-1], rows[-1] | {"score": 99_000}])).verdict == "impossible"


def test_a_last_move_without_its_board_is_played(data):
    (result,) = audit(data / "logs" / "moves-is-a-list.json")
    assert (result.verdict, result.score, result.moves) == ("consistent", 36, 12)
    assert "stands in" in " ".join(result.remarks)


def test_a_log_may_be_larger_than_a_megabyte():
    game, rows = steps()
    wordy = [{"moves": [row | {"reasoning": "Hmm. " * 3000} for row in rows], "finalScore": game.score}]
    assert only(json.dumps(wordy).encode()).moves == game.moves


def test_a_stated_score_column_makes_each_row_a_claim():
    assert len(list(audit_bytes(lines(steps(moves=9)[1]), options=ReadOptions(score_column="score")))) == 10


def test_a_log_is_converted_and_reviewed(cli, tmp_path):
    game, rows = steps(moves=20)
    (log := tmp_path / "log.jsonl").write_bytes(lines(rows))
    assert cli("convert", log, tmp_path / "game.vrs").exit_code == 0
    assert records.read_record(tmp_path / "game.vrs").cells == Record.from_game(game).cells
    assert json.loads(cli("review", log, "--json").stdout)["moves"] == 20
