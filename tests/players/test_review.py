import json
from dataclasses import replace

import pytest

from exact2048 import Board, Direction, Game, InputError, records
from exact2048.players import Effort, hint, play, review, solve
from exact2048.players.search.searcher import TUNED
from exact2048.records import Record, Undo
from exact2048.rules import Spawn
from tests.players import reference
from tests.players.reference import record_from

UP, RIGHT, DOWN, LEFT = Direction
LAST_CHANCE = "2,4,8,16/4,8,16,32/8,16,32,64/128,128,4,2"


def boards_of(record):
    game = Game(record.size, record.seed, record.index)
    return [game.board] + [game.move(direction) and game.board for direction in record.directions]


def test_the_marks_are_the_moves_on_which_the_hint_differs_most():
    record, effort, told = Record.from_game(reference.random_game(4, seed=1)), Effort(depth=2), []
    found = review(record, effort=effort, marks=3, progress=told.append)
    boards = boards_of(record)
    values = [hint(board, effort=effort, horizon=1).values for board in boards]
    costs = [max(values[move].values()) - values[move][way] for move, way in enumerate(record.directions)]
    assert [mark.cost for mark in found.marks] == sorted(costs, reverse=True)[:3]
    for mark in found.marks:
        assert (mark.board, mark.played) == (boards[mark.move - 1], record.directions[mark.move - 1])
        assert mark.values == values[mark.move - 1]
    assert sum(told) == found.moves == len(record.directions)
    assert not found.exact


def test_a_blunder_in_a_well_played_game_is_the_first_mark():
    game = reference.replayed(play(4, 3, max_moves=600).record)
    while True:
        values = hint(game.board, effort=Effort(depth=3), horizon=1).values
        corner = max((game.board[cell], cell) for cell in [(0, 0), (0, 3), (3, 0), (3, 3)])[1]
        worst = min(values, key=values.get)
        if not game.board.slide(worst).board[corner]:
            break
        game.move(max(values, key=values.get))
    game.move(worst)
    told = []
    found = review(Record.from_game(game), marks=1, progress=told.append)
    assert sum(told) == game.moves
    assert (found.marks[0].move, found.marks[0].played) == (game.moves, worst)
    assert found.marks[0].values == hint(found.marks[0].board).values
    assert (found.ending, found.score, found.board) == (None, game.score, game.board)


@pytest.mark.parametrize("seed", range(5))
def test_on_a_solved_board_the_costs_and_the_luck_are_exact(seed):
    solve(2)
    game = reference.random_game(2, seed)
    record = Record.from_game(game)
    found, boards = review(record, marks=1000), boards_of(record)
    best = [max(reference.points_to_come(board).values(), default=0) for board in boards]
    chosen = [reference.points_to_come(board)[way] for board, way in zip(boards, record.directions, strict=False)]
    costs = {move + 1: best[move] - value for move, value in enumerate(chosen) if best[move] - value > 1e-9}
    gains = [board.slide(way).gain for board, way in zip(boards, record.directions, strict=False)]
    luck = sum(gains) + sum(best[1:]) - sum(chosen)
    assert found.exact
    assert {mark.move: mark.cost for mark in found.marks} == pytest.approx(costs)
    assert found.ledger == pytest.approx((best[0], sum(costs.values()), luck, 0))


def test_a_game_that_opens_with_one_tile_is_exact_too():
    solve(2)
    assert review(Record((2, 2), (Spawn((0, 0), 2),), directions=b"\1", cells=b"\0", fours=b"\0")).exact


def test_walking_into_a_certain_loss_was_avoidable():
    ending = review(record_from(LAST_CHANCE, (RIGHT, 12, 0)), horizon=1).ending
    assert (ending.kind, ending.move, ending.played, ending.safest) == ("avoidable", 1, RIGHT, LEFT)
    assert ending.risks == {RIGHT: 1.0, LEFT: 0.1}
    assert "chance of losing within 1 move at 100%, against 10% for left" in ending.sentence


def test_a_4_after_the_safest_move_was_a_forced_risk():
    ending = review(record_from(LAST_CHANCE, (LEFT, 15, 1)), horizon=1).ending
    assert (ending.kind, ending.probability, ending.safest) == ("forced", 0.1, LEFT)
    assert "at 10%, and no move was safer" in ending.sentence


def test_a_position_that_is_lost_anyway_is_said_to_be():
    ending = review(record_from("64,32/16,0", (RIGHT, 2, 0))).ending
    assert (ending.kind, ending.probability) == ("forced", 1.0)
    assert "every way of playing lost" in ending.sentence


def test_endings_name_a_real_risk_and_call_it_forced_only_if_no_choice_added_much():
    games = [Record.from_game(reference.random_game((2, 3), seed)) for seed in range(12)]
    games += [play((2, 3), seed).record for seed in range(12)]
    kinds = set()
    for record in games:
        ending, boards = review(record, marks=0, effort=Effort(depth=1), horizon=3).ending, boards_of(record)
        last = [(reference.risks(boards[move - 1], 3), record.directions[move]) for move in (-3, -2, -1)]
        added = max(risks[way] - min(risks.values()) for risks, way in last)
        assert (ending.board, ending.played) == (boards[ending.move - 1], record.directions[ending.move - 1])
        assert ending.risks == pytest.approx(reference.risks(ending.board, 3))
        assert ending.probability > 0
        if ending.kind == "forced":
            assert added < 0.01
        else:
            assert ending.probability > ending.risks[ending.safest] == min(ending.risks.values())
        kinds.add(ending.kind)
    assert kinds == {"avoidable", "forced"}


def test_only_the_moves_that_stand_are_reviewed():
    record = replace(record_from(LAST_CHANCE, (RIGHT, 12, 0), (LEFT, 15, 0)), undos=(Undo(after=1),))
    found = review(record)
    assert (found.moves, found.marks, found.ending) == (1, (), None)
    assert any("taken back" in sentence for sentence in found.sentences)


def test_a_game_with_no_moves():
    found = review(Record.from_game(Game(4, 1)))
    assert (found.moves, found.marks, found.ending, found.as_json()["best"]) == (0, (), None, None)


@pytest.mark.parametrize(("move", "cause"), [((UP, 0, 0), "changes nothing"), ((LEFT, 0, 0), "left a tile there")])
def test_an_illegal_game_is_refused_at_its_first_bad_move(move, cause):
    with pytest.raises(InputError, match=f"^move 1: .*{cause}"):
        review(record_from(LAST_CHANCE, move))


def test_a_game_whose_spawns_are_not_its_seeds_is_refused_as_an_audit_refuses_it():
    record = Record.from_game(reference.random_game(4, seed=1))
    record = replace(record, fours=record.fours[:-1] + bytes([1 - record.fours[-1]]))
    with pytest.raises(InputError, match=f"^move {len(record.directions)}: .*seed"):
        review(record)


def test_progress_can_cancel():
    def cancel(amount):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        review(play(4, 1, max_moves=5).record, progress=cancel)


def test_a_real_game_from_3x3(public):
    name = "player_3x3_2026-09-20_11976.vrs"
    found = review(records.read_record(public / name), effort=Effort(depth=3)).as_json()
    stated = json.loads((public / "expected.json").read_text(encoding="utf-8"))[name]
    assert (found["board"], found["score"], found["moves"]) == (stated["board"], 11_976, stated["moves"])
    assert len(found["marks"]) == 5
    for mark in found["marks"]:
        values = reference.expectimax(Board.parse(mark["board"]), 3, TUNED)
        assert mark["cost"] == pytest.approx(max(values.values()) - values[Direction(mark["played"])])
