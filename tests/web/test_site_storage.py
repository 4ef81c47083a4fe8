"""Saved games in the static site: they are stored before they are shown, and never forked or lost."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from exact2048 import Game
from exact2048.library import Library
from exact2048.library.schema import MIGRATIONS
from tests.web.conftest import OFFLINE, PATIENCE_MILLISECONDS, program
from tests.web.helpers import SMALL_GAME, expect_board, played
from tests.web.pages import ask, ask_bytes, store_library

pytestmark = pytest.mark.site_only

COUNT_WRITES = """() => {
  const put = IDBObjectStore.prototype.put;
  self.written = 0;
  IDBObjectStore.prototype.put = function (value, key) {
    self.written += value.bytes?.length ?? 0;
    return put.call(this, value, key);
  };
}"""
RACE = """async ([id, which]) => {
  const { get, post } = await import(new URL("api.js", document.querySelector("script[type=module]").src));
  self.race = (async () => {
    const taken = [];
    while (taken.length < 15) {
      const { revision, legal } = await get(`games/${id}`);
      const after = await post(`games/${id}/move`, { revision, direction: legal.at(which) }).catch((error) => error);
      if (after.status === 409) continue;
      taken.push([after.revision, after.turn.direction]);
    }
    return taken;
  })();
}"""


def move(page, view, game):
    """One legal move, on the page and by the rules alone."""
    direction = game.board.legal_moves()[0]
    status, answer = ask(page, "POST", f"games/{view.id}/move", {"revision": game.moves, "direction": direction.word})
    if status == 200:
        game.move(direction)
    return status, answer


def test_two_tabs_that_move_at_once_make_one_game(visit, library, saved):
    view, game = played(library, 0, size=8)
    first = visit()
    second = first.context.new_page()
    second.goto(first.url)
    expect_board(second, game.board)
    assert move(first, view, game)[0] == 200
    status, refusal = ask(second, "POST", f"games/{view.id}/move", {"revision": 0, "direction": "up"})
    assert (status, refusal["game"]["board"]) == (409, str(game.board))

    for page, direction in [(first, 0), (second, -1)]:
        page.evaluate(RACE, [view.id, direction])
    taken = sorted(step for page in (first, second) for step in page.evaluate("self.race"))
    assert [revision for revision, _ in taken] == list(range(2, 32))
    for _, direction in taken:
        game.move(direction)
    assert saved(first).view(view.id).board == saved(second).view(view.id).board == game.board


def test_a_move_writes_a_few_blocks_however_long_the_game_and_the_download_opens(visit, library, cli, home):
    view, game = played(library, 1500, size=8)
    view = library.view(view.id)
    page = visit()
    [worker] = page.workers
    worker.evaluate(COUNT_WRITES)
    revision = view.revision
    for _ in range(10):
        direction = game.board.legal_moves()[0]
        _, now = ask(page, "POST", f"games/{view.id}/move", {"revision": revision, "direction": direction.word})
        game.move(direction)
        revision = now["revision"]
    assert 10 * 4096 <= worker.evaluate("self.written") <= 10 * 8 * 4096

    page.reload()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download the library").click()
    assert started.value.suggested_filename == "library.sqlite3"
    library.close()
    started.value.save_as(home / "library.sqlite3")
    assert (home / "library.sqlite3").stat().st_size > 50 * 4096
    assert str(game.board) in cli("games", "--json").stdout


def test_a_released_library_is_migrated_in_the_browser(browser, host, data, tmp_path):
    released = (data.parent / "library" / "fixtures" / "library-0.1.0.sqlite3").read_bytes()
    (tmp_path / "installed").write_bytes(released)
    with Library(tmp_path / "installed") as installed, browser.new_context() as context:
        page = context.new_page()
        store_library(page, host, released)
        page.goto(f"{host.url}/#play")
        assert [game | {"rows": 0, "words": 0} for game in ask(page, "GET", "games")[1]] == [
            view.summary() | {"rows": 0, "words": 0} for view in installed.games()
        ]
        (tmp_path / "downloaded").write_bytes(ask_bytes(page, "GET", "library")[1])
    with closing(sqlite3.connect(tmp_path / "downloaded")) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)


@pytest.mark.slow
def test_a_damaged_library_is_left_untouched_and_can_be_downloaded(browser, host):
    damaged = b"not a database!!" * 512
    with browser.new_context() as context:
        page = context.new_page()
        store_library(page, host, damaged)
        page.goto(f"{host.url}/#play")
        expect(page.locator("#status")).to_contain_text("left untouched")
        with page.expect_download() as started:
            page.get_by_role("button", name="Download the library").click()
        assert started.value.path().read_bytes() == damaged


def test_a_move_that_full_storage_refuses_is_not_shown_and_play_goes_on_later(visit, library):
    view, game = played(library, 3)
    page = visit()
    [worker] = page.workers
    # A browser looks at its quota only now and then, so this fails the transaction as a full one does.
    worker.evaluate("""() => {
      const put = IDBObjectStore.prototype.put;
      self.free = () => { IDBObjectStore.prototype.put = put };
      IDBObjectStore.prototype.put = function (value, key) {
        if (this.name === "blocks") return put.call(this, value, key);
        Object.defineProperty(this.transaction, "error", { value: new DOMException("", "QuotaExceededError") });
        this.transaction.abort();
      };
    }""")
    page.keyboard.press(f"Arrow{game.board.legal_moves()[0].word.title()}")
    expect(page.locator("#status")).to_contain_text("storage is full, so this was not stored")
    expect_board(page, game.board)
    worker.evaluate("self.free()")
    assert ask(page, "GET", f"games/{view.id}")[1]["moves"] == 3
    assert move(page, view, game)[1]["board"] == str(game.board)


def test_a_browser_that_refuses_storage_is_told_so_and_can_still_audit(playwright, host, tmp_path):
    (tmp_path / "Default").mkdir()
    no_site_data = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (tmp_path / "Default" / "Preferences").write_text(json.dumps(no_site_data))
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with playwright.chromium.launch_persistent_context(tmp_path, executable_path=chromium, args=OFFLINE) as context:
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        page = context.new_page()
        page.goto(f"{host.url}/#play")
        expect(page.locator("#status")).to_contain_text("this browser refuses to store them")
        expect(page.locator("#offline")).to_contain_text("cannot work offline")
        assert ask(page, "POST", "files/audit", files={"game": SMALL_GAME})[1]["verdict"] == "consistent"


@pytest.mark.slow
def test_each_visit_gets_new_seeds_though_python_starts_from_a_snapshot(visit):
    page, seeds = visit(), set()
    page.wait_for_selector("#offline.ready")
    for _ in range(2):
        page.reload()
        _, new = ask(page, "POST", "games", {"size": "5x5"})
        assert new["board"] == str(Game(5, int(new["seed"])).board)
        seeds.add(new["seed"])
        ask(page, "DELETE", f"games/{new['id']}")
    assert len(seeds) == 2
    assert any("snapshot" in name for name in page.evaluate("caches.keys()"))
