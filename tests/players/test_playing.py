import statistics
from dataclasses import replace

import pytest

from exact2048 import Direction, Game, InputError
from exact2048.players import Effort, choose, hint, play, solve
from exact2048.players.search import cells_of, searcher_for
from exact2048.records import Record
from exact2048.rules import Board
from tests.players import reference


@pytest.mark.parametrize(("size", "most"), [(4, None), (3, None), ((2, 5), None), ((5, 3), 200), (8, 50)])
def test_a_played_game_is_the_seeded_game_under_the_rule(size, most):
    played = play(size, 2**64 - 3, 2**32 - 1, effort=Effort(depth=2), max_moves=most)
    game = reference.replayed(played.record)
    assert played[1:] == (game.board, game.score, game.moves, game.fours)
    assert played.record == replace(Record.from_game(game), assisted=True)
    assert game.moves == most if most else game.over


def test_play_follows_the_hint_so_it_knows_no_spawn_in_advance():
    game = Game(3, seed=5)
    for direction in play(3, 5, effort=Effort(depth=3), max_moves=80).record.directions:
        assert hint(game.board, effort=Effort(depth=3), horizon=1).best == direction
        game.move(direction)


def test_play_is_right_past_65536():
    game = Game(board=Board.parse("65536,32768,16384,8192/1024,1024,2048,4096/0,2,4,8/0,0,0,2"), seed=1)
    cells = cells_of(game.board)
    for direction, cell, four, gain in searcher_for((4, 4), Effort(depth=5)).play(cells, 1, 0, 2, 200, 64).tolist():
        turn = game.move(direction)
        assert (turn.spawn, turn.gain) == ((divmod(cell, 4), 2 + 2 * four), gain)
    assert Board.from_exponents(cells.reshape(4, 4)) == game.board
    assert game.board.tiles[0] == 131072


def test_a_game_cut_short_is_the_start_of_the_whole_game():
    whole = play(4, 9, max_moves=300).record.directions
    assert play(4, 9, max_moves=120).record.directions == whole[:120]
    assert play(4, 9, max_moves=0).board == Game(4, 9).board


def test_stop_leaves_a_whole_game():
    asked = iter([False, False, True])
    played = play(8, 1, effort=Effort(depth=2), stop=lambda: next(asked))
    assert reference.replayed(played.record).board == played.board
    assert not played.board.over


def test_a_time_limit_applies_to_each_move():
    played = play(4, 1, effort=Effort(seconds=0.002), max_moves=20)
    assert reference.replayed(played.record).moves == 20


def test_a_shallow_search_already_wins_most_games():
    """Random play averages 1,100 points, and a game that reaches 2048 has about 20,000."""
    assert statistics.median(play(4, 1, index, effort=Effort(depth=2)).score for index in range(15)) > 25_000


def test_play_from_a_board_stops_at_its_target():
    board = Board.parse("64,32,16,8/0,0,2,4/0,0,0,0/0,0,0,0")
    played, game = play(seed=3, board=board, target=128), Game(seed=3, board=board)
    tops = [game.move(direction) and game.board.tiles[0] for direction in played.record.directions]
    assert (tops[-1], set(tops[:-1]), played.board, played.record.start) == (128, {64}, game.board, board)


@pytest.mark.parametrize("text", ["512,64,16,8/0,0,2,4/0,0,0,0/0,0,0,0", "512,64,16,8/0,0,2,4/0,0,0,0"])
def test_a_target_is_a_new_tile_though_the_board_has_as_large_a_one(text):
    played, game = play(seed=3, board=Board.parse(text), target=64), Game(seed=3, board=Board.parse(text))
    for number, direction in enumerate(played.record.directions, 1):
        assert game.board.slide(Direction(direction)).makes(64) == (number == played.moves)
        game.move(direction)
    assert played.moves


@pytest.mark.parametrize("size", [4, 3, (2, 3)])
def test_a_game_is_made_of_the_moves_that_autoplay_chooses(size):
    solve((2, 3))
    game = Game(size, seed=8)
    for direction in play(size, 8, max_moves=150).record.directions:
        assert choose(game.board) == direction
        if size == (2, 3):
            points = reference.points_to_come(game.board)
            assert points[direction] == pytest.approx(max(points.values()))
        game.move(direction)


@pytest.mark.parametrize("arguments", [{"size": 9}, {"size": (1, 4)}, {"seed": -1}, {"max_moves": -1}])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        play(**arguments)
