"""The main jobs in Firefox, and in WebKit, the engine of Safari and of every browser on an iPhone."""

import pytest

from exact2048 import Game
from tests.web.conftest import program
from tests.web.drivers import Firefox, WebKit
from tests.web.helpers import SMALL_GAME, cells_of
from tests.web.pages import ask

CELLS = "#field .cell > :first-child"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with Firefox(program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


@pytest.fixture(scope="module")
def webkit(tmp_path_factory):
    program("xvfb-run")
    with WebKit(program("WebKitWebDriver"), tmp_path_factory.mktemp("webkit")) as webkit:
        yield webkit


def new_game(browser, url):
    browser.open(f"{url}/#play")
    browser.wait_for("#field .tile")
    assert ask(browser, "POST", "games", {"seed": "5"})[0] == 200
    return Game(seed=5)


def play_on(browser, url, game):
    """Come back, find the game as it was, and make four moves."""
    browser.open(f"{url}/#play")
    browser.wait_for(CELLS, cells_of(game.board))
    for direction in ["left", "down", "right", "down"]:
        browser.press(direction)
        game.move(direction)
    browser.wait_for(CELLS, cells_of(game.board))


def analyse(browser):
    _, audit = ask(browser, "POST", "files/audit", files={"game.json": SMALL_GAME})
    assert (audit["verdict"], audit["audits"][0]["moves"]) == ("consistent", 40)
    browser.evaluate("() => { location.hash = 'score' }")
    browser.wait_for("#score-result svg")
    assert "432" in browser.texts("#score-result")[0]


def test_the_servers_page_plays_and_analyses_in_firefox(firefox, server):
    play_on(firefox, server.url, new_game(firefox, server.url))
    analyse(firefox)


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_the_static_site_plays_goes_offline_plays_on_and_analyses(request, name, host):
    browser = request.getfixturevalue(name)
    game = new_game(browser, host.url)
    play_on(browser, host.url, game)
    browser.wait_for("#offline.ready")
    host.go_offline()
    play_on(browser, host.url, game)
    analyse(browser)
