import json
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from math import comb

import pytest

from exact2048 import Board, Direction, Game, InputError, records
from exact2048.library import Library, NoSuchGame, StaleGame, events
from exact2048.library.reviews import review_key
from exact2048.records.record import Record, Undo
from exact2048.rules import State
from exact2048.rules.identity import expected_fours
from tests.library.helpers import play, played, save_of
from tests.records.helpers import replayed


@pytest.mark.parametrize("size", [2, (2, 8), (3, 4), 4, 8])
def test_any_mix_of_moves_undos_and_restarts_is_the_game_that_the_rules_play(size):
    chance, game = random.Random(1), Game(size, seed=2**64 - 1)
    view = None
    for _ in range(6):
        with Library() as library:
            view = library.resume() if view else library.new_game(size, 2**64 - 1)
            for _ in range(30):
                assert view.state == game.state
                assert view.panel.identity_score == game.score
                assert view.can_undo == bool(game.moves)
                if chance.random() < 0.3:
                    game.undo()
                    view = library.undo(view.id, view.revision)
                else:
                    direction = chance.randrange(4)
                    turn, view = game.move(direction), library.move(view.id, view.revision, direction)
                    assert view.turn == turn
            standing, expected = library.record(view.id).standing(), Record.from_game(game)
    for column in ("opening", "directions", "cells", "fours", "seed"):
        assert getattr(standing, column) == getattr(expected, column)


def test_a_view_tells_where_each_tile_went_also_after_a_restart(library):
    view = library.import_game(save_of("2,2/0,4"), "save", seed=1)
    library.move(view.id, 0, "left")
    with Library() as other:
        turn = json.loads(json.dumps(other.resume().as_json()))["turn"]
    assert turn["travels"] == [
        {"source": [0, 0], "target": [0, 0], "tile": 2, "merged": True},
        {"source": [0, 1], "target": [0, 0], "tile": 2, "merged": True},
        {"source": [1, 1], "target": [1, 0], "tile": 4, "merged": False},
    ]
    assert (turn["direction"], turn["gain"], turn["spawn"]["cell"][1]) == ("left", 4, 1)


def test_an_action_that_does_not_apply_stores_nothing(library):
    start = library.import_game(save_of("2,4/0,0"), "save")
    blocked = library.move(start.id, 0, "up")
    assert (blocked.turn.moved, blocked.legal) == (False, [Direction.DOWN])
    assert library.undo(start.id, 0) == library.keep_playing(start.id, 0) == library.view(start.id) == start


def test_the_win_pauses_until_keep_playing_which_is_stored(library):
    view = library.import_game(save_of("1024,1024,0/0,0,0/0,0,0"), "save")
    view = library.move(view.id, 0, "left")
    assert (view.state.won, view.paused, view.legal) == (True, True, [])
    assert not library.move(view.id, 1, "down").turn
    library.keep_playing(view.id, 1)
    with Library() as other:
        assert other.move(view.id, 2, "down").turn
        assert not other.undo(view.id, 3).paused
        before_the_win = other.undo(view.id, 4)
    assert (before_the_win.state.won, before_the_win.score, before_the_win.can_undo) == (False, 0, False)


def test_a_game_can_be_won_and_over_at_once(library):
    view = library.import_game(save_of("1024,1024/8,16"), "save")
    view = library.move(view.id, 0, "left")
    assert (view.state.won, view.over, view.status) == (True, True, "won, over")


def test_a_record_has_the_time_of_each_move_and_undo(library, monkeypatch):
    monkeypatch.setattr(events, "now", iter([1000, 1250, 1300, 1900, 1800]).__next__)
    view = play(library, library.new_game(seed=1), 2)
    play(library, library.undo(view.id, 2), 1)
    record = library.record(view.id)
    assert list(record.times) == [250, 50, 0]  # the clock was set back before the last
    assert record.undos == (Undo(after=2, steps=1, time=600),)


HELP = {
    "undo": lambda library, view: library.undo(view.id, view.revision),
    "hints": lambda library, view: library.note_hint(view.id, view.revision),
    "autoplay": lambda library, view: library.move(view.id, view.revision, view.legal[0], autoplay=True),
}


@pytest.mark.parametrize("kind", HELP)
def test_the_score_before_the_first_help_stands_and_what_follows_does_not_count(library, kind):
    view = play(library, library.new_game(seed=1), 30)
    honest = played(Game(seed=1), 30).score
    view = play(library, HELP[kind](library, view), 20)
    assert (view.best, view.earned, view.unranked) == (honest, honest, [kind])
    assert view.score > honest and f"used {kind}, only your first {honest} points count" in view.best_note
    assert library.record(view.id).assisted == (kind != "undo")
    library.delete(view.id)
    assert library.best_scores() == {"4x4": honest}


def test_practice_never_counts_and_does_not_pause_at_a_win(library):
    view = library.practise(State(Board.parse("1024,1024,0/0,0,0/0,0,0"), 18000), seed=1)
    view = library.move(view.id, 0, "left")
    assert (view.score, view.best, view.unranked, view.paused) == (20048, 0, ["practice"], False)
    record = library.record(view.id)
    assert (record.start_score, record.assisted, list(record.directions)) == (18000, True, [Direction.LEFT])


def test_a_game_that_is_left_is_dropped_only_if_it_holds_nothing(library):
    kept = [play(library, library.new_game(), 1).id, library.import_game(save_of("2,2/0,0"), "save").id]
    kept.append(library.practise(State(Board.parse("2,2/0,0"))).id)
    for game in (*kept, library.new_game().id, 99):
        library.leave(game)
    assert sorted(view.id for view in library.games()) == kept


@pytest.mark.parametrize("moves", [20, 1000], ids=["unfinished", "finished"])
def test_an_export_comes_back_whole(library, moves):
    view = play(library, library.new_game(3, seed=1), 5)
    view = play(library, library.undo(view.id, view.revision), moves)
    back = library.import_game(records.encode(library.record(view.id)).data, "export")
    assert (back.state, back.seed, back.panel, back.over) == (view.state, 1, view.panel, moves > 20)
    assert library.record(back.id) == library.record(view.id)
    assert play(library, back, 5).state == played(Game(3, seed=1), moves + 9).state


@pytest.mark.parametrize(("kind", "seed"), [("verse", None), ("exact2048", 2)])
def test_an_imported_replay_that_goes_on_under_another_seed_exports_all_its_moves(library, kind, seed):
    first = Record.from_game(played(Game(seed=1), 20))
    view = play(library, library.import_game(records.encode(first, kind).data, "replay", seed), 10)
    record = library.record(view.id)
    assert (record.directions[:20], record.opening, record.seed) == (first.directions, first.opening, None)
    assert replayed(record) == {"board": str(view.board), "score": view.score, "moves": 30, "fours": view.state.fours}


@pytest.mark.parametrize(("score", "verdict"), [(1320, "consistent"), (999_999, "impossible")])
def test_an_imported_score_is_judged_and_never_passes_as_added_up(library, score, verdict):
    view = play(library, library.import_game(save_of("0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16", score), "save"), 3)
    again = library.import_game(records.encode(library.record(view.id)).data, "export")
    for shown in (view, again):
        assert (shown.finding.verdict, shown.panel.from_position, shown.panel.start_score) == (verdict, True, score)
        assert "was not added up" in shown.import_note


def test_an_imported_game_does_not_count_for_best_score(library):
    view = play(library, library.import_game(save_of("2,2/0,0", score=500), "save"), 1)
    assert (view.score, view.best, view.unranked) == (504, 0, ["imported"])


def test_each_size_has_its_own_best_score_which_outlives_its_game(library):
    high = play(library, library.new_game((3, 4), seed=1), 20)
    low = play(library, library.new_game((3, 4), seed=1), 5)
    library.delete(high.id, low.id)
    assert library.new_game((3, 4)).best == played(Game((3, 4), seed=1), 20).score > 0
    assert library.new_game((4, 3)).best == 0


@pytest.mark.parametrize("kind", HELP)
def test_a_stale_action_is_refused_with_the_game_as_it_is_now(library, kind):
    old = play(library, library.new_game(seed=1), 3)
    with Library() as other:
        now = play(other, old, 1)
    with pytest.raises(StaleGame) as refusal:
        HELP[kind](library, old)
    assert refusal.value.view == now == library.view(old.id)


def test_a_move_and_its_undo_still_make_a_view_stale(library):
    old = library.new_game(seed=1)
    library.undo(old.id, play(library, old, 1).revision)
    with pytest.raises(StaleGame):
        play(library, old, 1)


def test_a_hint_makes_no_swipe_stale(library):
    view = library.new_game(seed=1)
    library.note_hint(view.id, view.revision)
    assert play(library, view, 1).state.moves == 1


def test_of_threads_that_answer_one_revision_exactly_one_moves(library):
    def attempt(view):
        try:
            return bool(play(library, view, 1))
        except StaleGame:
            return False

    game = library.new_game(8, seed=1).id
    with ThreadPoolExecutor(4) as pool:
        for _ in range(20):
            assert sum(pool.map(attempt, [library.view(game)] * 4)) == 1
    assert library.view(game).state == played(Game(8, seed=1), 20).state


def test_resume_gives_the_game_played_or_chosen_last(library):
    first, second = library.resume(), library.new_game(5)
    assert (first.size, library.resume().id) == ("4x4", second.id)
    play(library, first, 1)
    assert library.resume().id == first.id
    library.resume(second.id)
    assert [view.id for view in library.games()] == [second.id, first.id]
    assert [view.id for view in library.games(limit=1)] == [second.id]


def test_a_deleted_game_is_gone_and_its_number_is_not_used_again(library):
    view = library.new_game()
    with pytest.raises(NoSuchGame):
        library.delete(view.id, 99)
    library.delete(view.id, view.id)
    assert library.new_game().id != view.id
    with pytest.raises(NoSuchGame):
        play(library, view, 1)


def test_a_deleted_game_can_be_restored_whole_for_thirty_days(library, monkeypatch):
    early, late = (play(library, library.new_game(seed=seed), 20) for seed in (1, 2))
    record, today, day = library.record(late.id), events.now(), 86_400_000
    for view, days in ((early, 0), (late, 2)):
        monkeypatch.setattr(events, "now", lambda days=days: today + days * day)
        library.delete(view.id)
    assert (library.games(), [view.id for view in library.games(deleted=True)]) == ([], [late.id, early.id])
    monkeypatch.setattr(events, "now", lambda: today + 31 * day)
    library.resume()
    with pytest.raises(NoSuchGame):
        library.restore(late.id, early.id)
    library.restore(late.id)
    assert (library.record(late.id), library.games(deleted=True)) == (record, [])
    assert library.best_scores() == {"4x4": max(early.score, late.score)}


def test_a_review_is_found_by_the_moves_in_any_format_and_goes_with_its_game(library):
    view = play(library, library.new_game(seed=1), 21)
    record = library.record(library.undo(view.id, view.revision).id)
    key = review_key(Record.from_game(played(Game(seed=1), 20)))
    library.reviews.keep(key, b"review", [])
    for kind in records.SUFFIXES:
        assert review_key(records.parse(records.encode(record, kind).data, kind).content) == key
    assert review_key(record.first(19)) != key
    library.delete(view.id)
    assert library.reviews.read(key) == b"review"
    library.delete(view.id, for_good=True)
    assert (library.reviews.read(key), library.games(deleted=True)) == (None, [])


@pytest.mark.parametrize(("size", "seed"), [(1, 0), (9, 0), ((4, 9), 0), (4, -1), (4, 2**64)])
def test_a_size_or_seed_past_the_limits_starts_no_game(library, size, seed):
    with pytest.raises(InputError, match="out of range"):
        library.new_game(size, seed)
    assert library.games() == []


def test_moving_undoing_and_resuming_take_as_many_database_steps_late_as_early(library):
    def steps(view):
        counted = []
        library._connection.set_progress_handler(lambda: counted.append(1), 1)
        view = play(library, library.resume(), 1)
        library.undo(view.id, view.revision)
        library._connection.set_progress_handler(None, 1)
        return len(counted)

    early = steps(play(library, library.new_game(8, seed=1), 5))
    late = steps(play(library, library.resume(), 600))
    assert 0 < late < 1.1 * early


@pytest.mark.parametrize("mass", [0, 2, 4, 6, 8, 30, 296, 2000])
def test_the_expected_fours_are_the_mean_over_all_fair_ways_to_the_mass(mass):
    n = mass // 2
    weights = [comb(n - b, b) * Fraction(1, 10) ** b * Fraction(9, 10) ** (n - 2 * b) for b in range(n // 2 + 1)]
    mean = sum(b * weight for b, weight in enumerate(weights)) / sum(weights)
    assert expected_fours(mass) == pytest.approx(float(mean), rel=1e-12)


def test_the_expected_fours_of_the_worked_case():
    assert round(expected_fours(131_040), 2) == 5956.29


def test_an_opening_four_costs_points(library):
    view = library.new_game(2, seed=1)
    assert view.board.tiles == (4, 2)
    # A mass of 6 is 2+2+2 (0.729), or a 2 and a 4 in either order (0.18).
    assert (view.panel.total, view.panel.mass, view.panel.fours, view.panel.spawns) == (10, 6, 1, 2)
    assert view.panel.luck == pytest.approx(4 * (0.18 / 0.909 - 1))


def test_the_panel_of_an_imported_game_counts_from_the_import(library):
    view = play(library, library.import_game(save_of("8,8,0/0,0,0/0,0,64", score=777), "save", seed=3), 12)
    assert (view.panel.start_score, view.panel.spawns, view.panel.identity_score) == (777, 12, view.score)
    assert view.panel.mass == sum(view.board.tiles) - 80
