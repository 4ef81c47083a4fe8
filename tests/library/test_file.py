"""What happens to the library's file: versions, damage and lack of room."""

import random
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from exact2048 import Game, InputError
from exact2048.library import Library, LibraryError, database, schema
from exact2048.library.games import FILE_NAME
from tests.library.helpers import play, played


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("sound") / FILE_NAME) as library:
        play(library, library.new_game(8, seed=1), 120)
    return library.path


@pytest.fixture
def path(home, sound):
    return shutil.copy(sound, home / FILE_NAME)


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def overwrite(path, start, data):
    with path.open("r+b") as stream:
        stream.seek(start)
        stream.write(data)


def foreign(path):
    path.unlink()
    sql(path, "CREATE TABLE recipes (name)")


SPOILERS = {
    "text": (lambda path: path.write_text("my shopping list\n" * 100), "damaged"),
    "one byte": (lambda path: path.write_text("x"), "damaged"),
    "header": (lambda path: overwrite(path, 0, bytes(16)), "damaged"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:-6000]), "damaged"),
    "an old page": (lambda path: overwrite(path, path.stat().st_size - 3 * 4096, b"\xff" * 4096), "damaged"),
    "a table": (lambda path: sql(path, "DROP TABLE events"), "damaged"),
    "a board": (lambda path: sql(path, "UPDATE events SET board = '3,x'"), "damaged"),
    "a score": (lambda path: sql(path, "UPDATE events SET score = 'many'"), "damaged"),
    "a seed": (lambda path: sql(path, "UPDATE games SET seed = '-1'"), "damaged"),
    "no events": (lambda path: sql(path, "DELETE FROM events"), "damaged"),
    "newer": (lambda path: sql(path, "PRAGMA user_version = 99"), "newer exact2048"),
    "foreign": (foreign, "not a library"),
}


@pytest.mark.parametrize("kind", SPOILERS)
def test_a_library_that_cannot_be_used_is_left_untouched_with_a_message(path, cli, kind):
    spoil, message = SPOILERS[kind]
    spoil(path)
    before = contents(path.parent)
    with pytest.raises(LibraryError, match=message), Library() as library:
        library.resume()
    for command in (["games"], ["games", "export", 1, path.parent / "out.vrs"], ["games", "delete", 1, "--yes"]):
        result = cli(*command)
        assert (result.exit_code, result.stdout) == (2, "")
        assert message in result.stderr and "left untouched" in result.stderr and str(path) in result.stderr
    assert contents(path.parent) == before


def test_changed_bytes_give_a_game_or_a_message_and_never_another_error(path):
    sound, chance, refused = path.read_bytes(), random.Random(1), 0
    tables = sound.index(b"CREATE TABLE", 100)
    for trial in range(60):
        data = bytearray(sound)
        data[chance.randrange(tables, 4096) if trial % 2 else chance.randrange(len(data))] = chance.randrange(128, 256)
        path.write_bytes(data)
        try:
            with Library() as library:
                library.best_scores(), library.record(library.resume().id)
        except InputError as error:
            refused += str(error).isprintable()
    assert refused > 10


def test_a_write_is_flushed_past_the_disks_cache_on_macos(path):
    with Library() as library:
        assert library._connection.execute("PRAGMA fullfsync").fetchone()[0] == 1


def test_the_log_that_a_newer_program_left_behind_is_not_folded_in(path, tmp_path):
    with closing(sqlite3.connect(path, isolation_level=None)) as newer:
        newer.execute("PRAGMA user_version = 99")
        for name in (path.name, f"{path.name}-wal"):
            shutil.copy(path.parent / name, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(LibraryError, match="newer"):
        Library(tmp_path / path.name)
    assert before.items() <= contents(tmp_path).items()


def test_a_library_that_is_upgraded_while_open_takes_no_more_moves(path):
    with Library() as library:
        view = library.resume()
        sql(path, "PRAGMA user_version = 99")
        with pytest.raises(LibraryError, match="newer"):
            play(library, view, 1)
    assert sql(path, "SELECT max(revision) FROM events") == [(120,)]


def test_a_game_with_a_missing_move_is_not_exported(path):
    sql(path, "DELETE FROM events WHERE revision = 50")
    with Library() as library, pytest.raises(LibraryError, match="missing"):
        library.record(1)


def test_an_older_library_is_migrated_once_and_keeps_its_games(path, monkeypatch):
    version = len(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("CREATE TABLE later (x)",)))
    for _ in range(2):
        with Library() as library:
            assert library.resume().state == played(Game(8, seed=1), 120).state
    assert (sql(path, "PRAGMA user_version"), sql(path, "SELECT * FROM later")) == ([(version + 1,)], [])


def test_a_migration_that_fails_changes_nothing(path, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("DELETE FROM events", "DROP TABLE absent")))
    before = contents(path.parent)
    with pytest.raises(LibraryError):
        Library()
    assert contents(path.parent) == before


def test_on_a_full_disk_a_move_is_refused_and_play_goes_on_once_there_is_room(path):
    with Library() as library:
        view = library.resume()
        library._connection.execute("PRAGMA max_page_count = 1")  # SQLite reads this as "grow no more"
        with pytest.raises(LibraryError, match="disk is full"):
            for _ in range(100):
                view = play(library, view, 1)
        assert library.resume() == view
        library._connection.execute("PRAGMA max_page_count = 1000000")
        assert play(library, view, 30).state == played(Game(8, seed=1), view.state.moves + 30).state


def test_a_library_that_another_program_holds_is_reported(path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with Library() as library, closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(LibraryError, match="another program"):
            play(library, library.view(1), 1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
@pytest.mark.parametrize("new", [True, False])
def test_a_library_and_its_log_are_their_owners_alone(path, new):
    path.unlink() if new else path.chmod(0o664)
    with Library() as library:
        library.new_game()
        assert [file.stat().st_mode & 0o777 for file in path.parent.glob("library*")] == [0o600] * 3


def test_a_home_that_is_not_a_folder_is_reported(path):
    with pytest.raises(LibraryError, match="cannot be opened"):
        Library(path / "inside" / "library")


def test_any_folder_name_and_an_empty_file_will_do(tmp_path):
    path = tmp_path / "Zoë's 100% #1 games?" / "library"
    path.parent.mkdir()
    path.touch()
    with Library(path) as library:
        library.new_game()
    assert sql(path, "SELECT count(*) FROM games") == [(1,)]
