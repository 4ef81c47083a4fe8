"""Files written by earlier versions. They are never written again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from exact2048 import Board, Game, records
from exact2048.library import Library
from exact2048.library.reviews import review_key
from tests.library.helpers import play, played

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def old(tmp_path):
    with Library(shutil.copy(FIXTURES / "library-0.1.0.sqlite3", tmp_path)) as library:
        yield library


def test_a_library_of_version_0_1_0_has_its_games_and_best_scores(old):
    undone, imported, finished = old.games()
    assert (undone.state, undone.unranked) == (played(Game(seed=2048), 40).state, ["undo"])
    assert (finished.state, finished.over) == (played(Game(2, seed=2**64 - 1), 100).state, True)
    game = Game(board=Board.parse("1024,1024,0/0,0,0/0,0,0"), score=18000, seed=7)
    game.move("left"), game.keep_playing(), game.move("down")
    assert (imported.state, imported.unranked) == (game.state, ["imported", "hints", "autoplay"])
    assert (imported.panel.start_score, imported.finding, imported.practice) == (18000, None, False)
    assert old.record(imported.id).start == Board.parse("1024,1024,0/0,0,0/0,0,0")
    first_undo = records.read_record(FIXTURES / "record-0.1.0.json").undos[0].after
    assert old.best_scores() == {
        "2x2": finished.score,
        "3x3": played(Game(3, seed=1), 20).score,
        "4x4": played(Game(seed=2048), first_undo).score,  # which that version had lost to the undo
    }


@pytest.mark.parametrize(("hints", "kept"), [(0, True), (1, False)])
def test_the_migration_restores_a_score_only_where_it_is_known_to_come_before_all_help(tmp_path, hints, kept):
    path = shutil.copy(FIXTURES / "library-0.1.0.sqlite3", tmp_path)
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE games SET hints = ? WHERE undos", (hints,))
        before = connection.execute("SELECT * FROM events").fetchall()
    with Library(path) as library, closing(sqlite3.connect(path)) as connection:
        assert ("4x4" in library.best_scores()) == kept
        assert connection.execute("SELECT * FROM events").fetchall() == before


def test_a_game_of_version_0_1_0_can_be_undone_and_played_on(old):
    view = old.resume()
    view = old.undo(view.id, view.revision)
    assert play(old, view, 6).state == played(Game(seed=2048), 45).state


def test_a_record_of_version_0_1_0_is_the_game_in_that_library(old):
    record = records.read_record(FIXTURES / "record-0.1.0.json")
    assert record.standing().cells == records.Record.from_game(played(Game(seed=2048), 40)).cells
    stored = old.record(old.resume().id)
    assert (record.standing(), sum(undo.steps for undo in record.undos)) == (stored.standing(), 2)


def test_a_library_of_schema_2_has_its_imports_practice_and_earned_scores(tmp_path):
    with Library(shutil.copy(FIXTURES / "library-schema-2.sqlite3", tmp_path)) as library:
        practice, imported, hinted = library.games()
        assert (hinted.earned, hinted.state) == (played(Game(seed=1), 10).score, played(Game(seed=1), 15).state)
        assert library.record(imported.id).cells == records.Record.from_game(played(Game(seed=2048), 45)).cells[:40]
        assert (imported.finding.verdict, practice.unranked, practice.score) == ("consistent", ["practice"], 100)


def test_a_library_of_schema_3_has_its_deleted_game_its_review_and_its_drill(tmp_path):
    with Library(shutil.copy(FIXTURES / "library-schema-3.sqlite3", tmp_path)) as library:
        (question, lost), [deleted] = library.games(), library.games(deleted=True)
        assert (lost.state, deleted.state) == (played(Game(seed=1), 1000).state, played(Game(3, seed=2), 10).state)
        assert library.reviews.read(review_key(library.record(lost.id)))
        asked, [answer] = question.graded.question, question.graded.moves
        assert (asked.mistake.board, asked.missed) == (played(Game(seed=1), asked.mistake.move - 1).board, True)
        assert (answer.direction, answer.undone, answer.found.good) == (asked.mistake.played, True, False)


@pytest.mark.parametrize("name", ["library-0.1.0.sqlite3", "library-schema-2.sqlite3"])
def test_an_older_library_is_migrated_with_every_event_and_takes_the_new_actions(tmp_path, name):
    path = shutil.copy(FIXTURES / name, tmp_path)
    with closing(sqlite3.connect(path)) as connection:
        before = connection.execute("SELECT * FROM events").fetchall()
    with Library(path) as library, closing(sqlite3.connect(path)) as connection:
        games = library.games()
        library.delete(*(view.id for view in games))
        library.restore(*(view.id for view in games))
        assert (library.games(), connection.execute("SELECT * FROM events").fetchall()) == (games, before)
        assert len(library.drill.unreviewed()[1]) == sum(not view.practice for view in games)
