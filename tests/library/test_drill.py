"""The drill and the grades of practice, with reviews and grades that are made up."""

import pytest

from exact2048 import Board, Direction, Game, InputError, players
from exact2048.library import Library, advice
from exact2048.library.practice import StoredGrade
from exact2048.library.reviews import Mistake, Reviewed, review_key
from exact2048.rules import State
from exact2048.show import terminal
from tests.library.helpers import play, played


def mistake(number):
    """The higher its number, the less it cost."""
    return Mistake(number, Board.parse(f"{2**number},0,0/0,0,0/0,0,2"), 100 * number, Direction.UP, 1 / number)


def started(library, count, **options):
    return library.drill.start("key", [Reviewed("key", b"", map(mistake, range(1, count + 1)))], **options)


def answer(library, view, good, accuracy=None):
    view = library.move(view.id, view.revision, view.legal[0])
    found = StoredGrade(
        view.revision,
        64,
        0.5,
        "about 50%",
        None,
        *(("best", "good") if good else ("blunder", "bad")),
        accuracy,
        "So it was.",
    )
    return library.drill.keep_grades(view.id, [found])


def asked(view):
    return view.graded.question.mistake.move


def test_the_costliest_comes_first_and_a_missed_one_returns_after_three_others(library):
    view, order = started(library, 6), []
    for good in (False, True, True, True, True, True, False, True):
        order.append(asked(view))
        done = answer(library, view, good)
        view = library.drill.next(view.id)
    assert order == [1, 2, 3, 4, 1, 5, 6, 6]
    assert "That was the last: 6 of 6 mistakes put right" in done.graded.news
    assert (asked(view), view.graded.question.solved) == (1, 0)


def test_a_question_is_the_position_before_the_mistake_and_survives_a_restart(library):
    answer(library, started(library, 3), False)
    started(library, 3, move=1)
    with Library() as again:
        view = again.resume()
    assert (view.board, view.score) == (mistake(1).board, 100)
    assert view.graded.news == "At move 1 you played up. Find a better move. You missed it last time."


def test_only_an_unaided_first_try_puts_a_mistake_right(library):
    view = started(library, 3)
    view = answer(library, view, False)
    answer(library, library.undo(view.id, view.revision), True)
    hinted = library.drill.next(view.id)
    answer(library, library.note_hint(hinted.id, 0), True)
    skipped = library.drill.next(hinted.id)
    view = library.drill.next(skipped.id)
    assert (asked(hinted), asked(skipped), asked(view), view.graded.question.solved) == (2, 3, 1, 0)


def test_a_question_is_dropped_when_it_is_left_unless_it_was_played_on(library):
    answered, played_on = answer(library, started(library, 2), True), play(library, started(library, 2), 2)
    for view in (answered, played_on):
        library.leave(view.id)
    assert [view.id for view in library.games()] == [played_on.id]


def test_the_drill_of_all_games_takes_the_saved_games_as_they_stand(library):
    first, second = (play(library, library.new_game(seed=seed), 5) for seed in (1, 2))
    library.new_game()
    play(library, library.practise(State(Board.parse("2,2/0,0"))), 1)
    library.reviews.keep("of an audited file", b"", [mistake(1)])
    drill, games = library.drill.unreviewed()
    assert games == [library.record(first.id), library.record(second.id)]
    made = [Reviewed(review_key(game), b"", [mistake(number)]) for number, game in enumerate(games, 2)]
    question = library.drill.start(drill, made).graded.question
    assert (question.mistake, question.game, question.total) == (mistake(2), first.id, 2)
    assert library.drill.unreviewed()[1] == library.drill.unreviewed(second.id)[1] == []

    library.delete(first.id)
    assert library.drill.start(drill).graded.question.total == 1
    play(library, second, 1)
    assert library.drill.unreviewed()[1] == [library.record(second.id)]


def test_a_game_without_mistakes_says_so_and_its_review_is_kept(library):
    with pytest.raises(InputError, match="no marked move"):
        started(library, 0)
    assert (library.reviews.read("key"), library.games()) == (b"", [])


def test_practice_marks_undone_moves_and_counts_them_in_its_accuracy(library):
    view = library.practise(State(Board.parse("2,0,0/0,0,0/0,0,4")), seed=1)
    view = answer(library, answer(library, view, True, 1.0), False, 0.2)
    view = answer(library, library.undo(view.id, view.revision), True, 0.9)
    assert [(move.number, move.undone) for move in view.graded.moves] == [(2, False), (2, True), (1, False)]
    shown = " ".join(terminal.as_text(view.graded.blocks()).split())
    assert "Chance of 64 about 50% Accuracy 70%" in shown and "Blunder Move 2, undone. So it was." in shown


def test_answers_and_grades_are_carried_to_another_library(library, tmp_path):
    view = answer(library, started(library, 2), True, 1.0)
    with Library(tmp_path / "other") as other:
        other.merge(library.copy(), "copy")
        assert other.resume().graded == view.graded
        assert asked(other.drill.start("key")) == 2


def graded(library, view):
    return library.drill.keep_grades(view.id, advice.grades(library.drill.ungraded(view.id)))


def test_practice_says_when_the_goal_is_made_even_by_autoplay(library):
    for autoplay in (False, True):
        view = graded(library, library.practise(State(Board.parse("64,32,32,2/0,0,0,0/0,0,0,0/0,0,0,0")), seed=1))
        assert (view.graded.now.goal, view.graded.now.chance > 0.9) == (128, True)
        view = graded(library, library.move(view.id, 0, "left", autoplay=autoplay))
        assert "made the goal" not in view.graded.news
        view = graded(library, library.move(view.id, 1, "left", autoplay=autoplay))
        assert view.graded.news.startswith("You made the goal, 128.")
        assert (view.graded.accuracy is None, library.drill.ungraded(view.id)) == (autoplay, [])


def test_a_drill_asks_what_the_review_marked_and_takes_the_move_that_it_names(library):
    view = play(library, library.new_game(seed=1), 1000)
    worst = max(players.review(library.record(view.id)).mistakes, key=lambda mark: mark.cost)
    drill, games = library.drill.unreviewed(view.id)
    library.drill.start(drill, advice.reviews(games))
    for direction, good in ((worst.played, False), (worst.best, True)):
        view = library.drill.start(drill, move=worst.move)
        assert (view.board, view.score) == (worst.board, played(Game(seed=1), worst.move - 1).score)
        assert graded(library, library.move(view.id, 0, direction)).graded.question.solved == good
