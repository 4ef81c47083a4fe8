import json
from dataclasses import replace

import pytest

from exact2048 import Board, Direction, Game, InputError, records
from exact2048.players import Effort, Mark, Review, Trend, estimate, hint, play, review, solve
from exact2048.players.analysis.keeping import from_bytes, to_bytes
from exact2048.players.answers import Answer, Unit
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


def lost(*chances):
    """A lost game, from the chance of the best move and of the one played in each position."""
    board, end = Board.parse(LAST_CHANCE), Board.parse("2,4/4,2")
    answers = (Answer(Unit.LEARNED, {LEFT: best, RIGHT: played}, goal=512) for best, played in chances)
    marks = tuple(Mark(board, RIGHT, (answer,), move) for move, answer in enumerate(answers, 1))
    return Review(end, 0, marks, marks)


def test_every_move_is_graded_and_the_marks_are_those_that_cost_most():
    record, effort, told = Record.from_game(reference.random_game(4, seed=1)), Effort(depth=2), []
    found = review(record, effort=effort, marks=3, progress=told.append)
    boards = boards_of(record)
    chances = [hint(board, effort=effort, horizon=1).answers[0].values for board in boards[:-1]]
    costs = [max(chances[move].values()) - chances[move][way] for move, way in enumerate(record.directions)]
    assert [mark.cost for mark in found.marks] == pytest.approx(sorted(costs, reverse=True)[:3])
    assert [(mark.board, mark.played) for mark in found.grades] == list(zip(boards, record.directions, strict=False))
    assert sum(told) == found.moves == found.graded == len(record.directions)
    assert 0 < found.accuracy < review(play(4, 1, max_moves=200).record).accuracy <= 1


def test_a_move_that_loses_at_once_is_marked_as_a_hint_sees_it():
    found = review(record_from(LAST_CHANCE, (RIGHT, 12, 0)))
    assert [(mark.move, mark.grade, mark.best) for mark in found.marks] == [(1, "severe blunder", LEFT)]
    assert found.marks[0].values == hint(found.marks[0].board).answers[0].values


def test_a_lost_position_is_not_blamed_on_its_last_move():
    ending = lost((0.99, 0.99), (0.98, 0.3), (0.3, 0.3), (0.097, 0)).ending
    assert (ending.kind, ending.move, ending.first_move) == ("avoidable", 2, 2)
    assert ending.moves_share == pytest.approx((0.68 + 0.097) / 0.98)
    assert ending.sentence == "Playing right in place of left cut the chance to make 512 from about 98% to about 30%."
    assert ending.blame.endswith("Moves lost about 80% of it, and spawns the rest.")


def test_a_spawn_can_be_where_the_game_turned_and_a_mended_mistake_is_not():
    ending = lost((0.9, 0.2), (0.2, 0.2), (0.9, 0.9), (0.1, 0.1)).ending
    assert (ending.kind, ending.move, ending.moves_share) == ("forced", 3, 0)
    assert ending.blame == "At move 3 that chance was still about 90%. Spawns lost nearly all of it."


@pytest.mark.parametrize(
    ("played", "words"),
    [([2, 3, 8, 9], "a clear rise"), ([2, 7, 7, 3], "differ by anyway"), ([2, 7], "too few")],
)
def test_a_trend_is_claimed_only_where_the_games_show_one(played, words):
    assert words in Trend(tuple(lost(*[(0.8, 0.8)] * best, *[(0.8, 0.1)] * (10 - best)) for best in played)).sentence


@pytest.mark.parametrize("size", [3, 4])
def test_a_kept_review_is_the_same_and_damaged_bytes_are_none(size):
    found = review(Record.from_game(reference.random_game(size, seed=2)), effort=Effort(depth=1), name="Mine")
    assert from_bytes(to_bytes(found)).as_json() == found.as_json()
    assert from_bytes(to_bytes(found)[:-9]) is from_bytes(b"") is from_bytes(None) is None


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
    assert {mark.move: mark.cost for mark in found.grades if mark.cost > 1e-9} == pytest.approx(costs)
    assert found.ledger == pytest.approx((best[0], sum(costs.values()), luck, 0))


def test_a_game_that_opens_with_one_tile_is_exact_too():
    solve(2)
    assert review(Record((2, 2), (Spawn((0, 0), 2),), directions=b"\1", cells=b"\0", fours=b"\0")).exact


def test_off_4x4_the_end_is_judged_by_exact_risks():
    games = [Record.from_game(reference.random_game((2, 3), seed)) for seed in range(8)]
    games += [play((2, 3), seed).record for seed in range(8)]
    kinds = set()
    for record in games:
        ending, boards = review(record, marks=0, effort=Effort(depth=1), horizon=3).ending, boards_of(record)
        risks, played = reference.risks(boards[ending.move - 1], 3), record.directions[ending.move - 1]
        following = 1 - min(reference.risks(boards[ending.move], 3).values(), default=1)
        drops = {"avoidable": (1 - min(risks.values()), 1 - risks[played]), "forced": (1 - risks[played], following)}
        assert (ending.before, ending.after) == pytest.approx(drops[ending.kind])
        kinds.add(ending.kind)
    assert kinds == {"avoidable", "forced"}


def test_only_the_moves_that_stand_are_reviewed():
    record = replace(record_from(LAST_CHANCE, (RIGHT, 12, 0), (LEFT, 15, 0)), undos=(Undo(after=1),))
    found = review(record)
    assert (found.moves, found.marks, found.ending) == (1, (), None)
    assert any("taken back" in sentence for sentence in found.caveats)


def test_a_game_with_no_moves():
    found = review(Record.from_game(Game(4, 1)))
    assert (found.moves, found.marks, found.ending, found.headline) == (0, (), None, "There is no move to review.")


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


def test_the_command_fits_one_screen_and_several_games_give_a_line_each(cli, tmp_path):
    paths = [tmp_path / f"a&{seed}.json" for seed in range(2)]
    for seed, path in enumerate(paths):
        path.write_bytes(records.encode(Record.from_game(reference.random_game(4, seed)), "exact2048").data)
    said = cli("review", paths[0], "--report", tmp_path / "review.html").stdout
    found = json.loads(cli("review", paths[0], "--json").stdout)
    assert said.startswith(f"Accuracy {found['accuracy']:.1%}. The game turned at move {found['ending']['move']}")
    assert len(said.splitlines()) <= 50 and {mark["board"] in said for mark in found["marks"]} == {True}
    page = (tmp_path / "review.html").read_text(encoding="utf-8")
    assert "a&amp;0.json" in page and found["marks"][0]["sentence"] in page
    assert [line.split()[0] for line in cli("review", *paths).stdout.splitlines() if "a&" in line] == [
        path.name for path in paths
    ]


def test_real_long_games_are_graded_throughout(public):
    expert = review(records.read_record(public / "old-verse-32768.txt"))
    assert expert.graded == 22_283 and expert.accuracy > 0.85
    assert expert.grades[9263].good and expert.grades[9981].grade != "severe blunder"
    assert expert.ending.start >= 0.5 * 0.95 and expert.ending.move > 21_000
    casual = review(records.read_record(public / "open-fun-game.json"))
    assert casual.accuracy < expert.accuracy and casual.ending.move < casual.moves


def test_no_chance_is_above_that_of_surviving_the_next_few_moves():
    boards = [
        board for seed in range(6) for board in boards_of(Record.from_game(reference.random_game(4, seed)))[-4:-1]
    ]
    boards.append(Board.parse("4,8,0,2/32,2,4,2/2,64,16,4/256,128,32,16"))
    capped = 0
    for board, chances in zip(boards, estimate([board.exponents for board in boards], goals=1024).chances, strict=True):
        for move, risk in reference.risks(board, 3).items():
            assert chances[move] <= 1 - risk + 1e-9
            capped += 0 < risk < 1 and chances[move] == pytest.approx(1 - risk)
    assert capped >= 5
