"""Loading one library into another."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from exact2048 import Board, Direction, Game, InputError
from exact2048.library import Library
from exact2048.library.reviews import Mistake
from exact2048.rules import State
from tests.library.helpers import play, played, save_of

FIXTURES = sorted((Path(__file__).parent / "fixtures").glob("*.sqlite3"))


@pytest.fixture
def other(tmp_path):
    with Library(tmp_path / "other") as opened:
        yield opened


def load(library, other):
    return library.merge(other.copy(), "other").as_json()


def contents(library):
    """All that a player can see of each game, but its number."""
    games = [(view.summary() | {"id": 0, "best": 0}, library.record(view.id)) for view in library.games()]
    return sorted(games, key=lambda game: (json.dumps(game[0]), game[1].directions, list(game[1].times)))


def test_both_libraries_keep_all_their_games_and_best_scores(library, other):
    mine = play(library, library.new_game(seed=1), 10)
    other.delete(play(other, other.new_game(3, seed=2), 20).id, for_good=True)
    other.import_game(b"4x4-1_O00O0gO0O", "replay")
    play(other, other.practise(State(Board.parse("2,2/0,4"), 8)), 1)
    before = contents(library) + contents(other)
    assert load(library, other) == {"added": 2, "updated": 0, "unchanged": 0}
    assert len(contents(library)) == 3 and all(game in contents(library) for game in before)
    assert library.view(mine.id).state == mine.state
    assert library.best_scores() == {"3x3": played(Game(3, seed=2), 20).score, "4x4": mine.score}


def test_a_game_that_is_carried_there_and_back_stays_one_game(library, other):
    here = play(library, library.new_game(seed=1), 10)
    load(other, library)
    there = play(other, other.resume(), 10)
    other.undo(there.id, there.revision)
    assert load(library, other) == {"added": 0, "updated": 1, "unchanged": 0}
    now = library.view(here.id)
    assert (now.state, now.undos, now.earned) == (played(Game(seed=1), 19).state, 1, there.score)
    assert library.undo(now.id, now.revision).state == played(Game(seed=1), 18).state


def test_a_game_that_went_on_differently_is_kept_twice(library, other):
    view = play(library, library.new_game(seed=1), 10)
    load(other, library)
    ends = [place.move(1, 10, way).board for place, way in zip((library, other), view.legal, strict=False)]
    assert load(library, other)["added"] == 1
    assert {view.board for view in library.games()} == set(ends)


def test_two_games_with_one_seed_are_two_games(library, other, monkeypatch):
    monkeypatch.setattr("exact2048.library.events.now", lambda: 5)
    for moves in (3, 8):
        play(other, other.new_game(seed=1), moves)
    assert [load(library, other)["added"] for _ in range(2)] == [2, 0]


def test_a_game_is_deleted_only_if_neither_library_has_it(library, other):
    for seed in range(4):
        play(library, library.new_game(seed=seed), 2)
    load(other, library)
    library.delete(1, 3)
    other.delete(2, 3)
    load(library, other)
    assert [view.id for view in library.games(deleted=True)] == [3]


def test_an_old_copy_does_not_bury_the_game_played_last(library, other):
    play(other, other.new_game(seed=1), 2)
    latest = play(library, library.new_game(seed=2), 2)
    load(library, other)
    assert library.resume().id == latest.id


def test_reviews_are_carried_and_ours_stand(library, other):
    mistake = Mistake(1, Board.parse("2,2/0,4"), 0, Direction.UP, 0.5)
    library.reviews.keep("both", b"ours", [])
    for key in ("both", "theirs"):
        other.reviews.keep(key, b"theirs", [mistake])
    load(library, other)
    assert (library.reviews.read("both"), library.reviews.read("theirs")) == (b"ours", b"theirs")


@pytest.mark.parametrize("seed", range(4))
def test_after_any_play_and_carrying_no_move_is_lost_and_a_second_merge_adds_nothing(library, other, seed):
    chance = random.Random(seed)
    for _ in range(40):
        place, far = chance.sample([library, other], 2)
        view, roll = chance.choice([place.resume(), *place.games()]), chance.random()
        if roll < 0.1:
            place.new_game(seed=chance.randrange(2))
        elif roll < 0.2:
            place.undo(view.id, view.revision)
        elif roll < 0.8:
            place.move(view.id, view.revision, chance.choice(view.legal))
        else:
            played_before = [record for _, record in contents(place) + contents(far)]
            load(place, far)
            after = contents(place)
            for record in played_before:
                assert any(r.seed == record.seed and r.directions.startswith(record.directions) for _, r in after)
            assert load(place, far) == {"added": 0, "updated": 0, "unchanged": len(far.games())}
            assert contents(place) == after


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_the_command_loads_a_library_of_any_version_and_leaves_its_file_alone(cli, library, tmp_path, fixture):
    (folder := tmp_path / "downloads").mkdir()
    given = Path(shutil.copy(fixture, folder))
    with Library(shutil.copy(fixture, tmp_path)) as opened:
        assert json.loads(cli("games", "import", given, "--json").stdout)["added"] == len(opened.games())
        assert (contents(library), library.best_scores()) == (contents(opened), opened.best_scores())
    assert "no game that is not here" in cli("games", "import", given).stdout
    assert (list(folder.iterdir()), given.read_bytes()) == ([given], fixture.read_bytes())


def test_the_moves_that_are_still_in_a_librarys_log_are_loaded(cli, library, other, tmp_path):
    view = play(other, other.new_game(seed=1), 5)
    for suffix in ("", "-wal"):
        shutil.copy(f"{other.path}{suffix}", tmp_path / f"copy{suffix}")
    cli("games", "import", tmp_path / "copy")
    assert library.resume().state == view.state


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 99", "newer exact2048"),
        ("PRAGMA application_id = 1", "not a library"),
        ("UPDATE events SET board = 'x' WHERE game = 2", "damaged"),
        ("DELETE FROM events WHERE game = 2 AND revision = 1", "damaged"),
        ("INSERT INTO deleted_best VALUES ('4x4', 'many')", "damaged"),
        ("DROP TABLE answers", "damaged"),
    ],
)
def test_nothing_is_loaded_from_a_library_that_cannot_be_used(library, other, statement, cause):
    other.import_game(save_of("2,2/0,0"), "save")
    play(other, other.new_game(), 3)
    other.close()
    with closing(sqlite3.connect(other.path, isolation_level=None)) as connection:
        connection.execute(statement)
    with pytest.raises(InputError, match=f"^given: .*{cause}.*Nothing was loaded"):
        library.merge(other.path.read_bytes(), "given")
    assert (library.games(), library.best_scores()) == ([], {})
