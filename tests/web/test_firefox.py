"""The main path through both transports, in a second browser."""

import pytest

from exact2048 import Game
from tests.web.conftest import program
from tests.web.firefox import Firefox
from tests.web.helpers import SMALL_GAME, cells_of
from tests.web.pages import ask

CELLS = "#field .cell > :first-child"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with Firefox(program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


def play_on(firefox, game):
    """Come back, find the game as it was, and make four moves. Marionette's reload would bypass the offline copy."""
    for url in ["about:blank", firefox.command("GetCurrentURL")]:
        firefox.command("Navigate", url=url)
    firefox.wait_for(CELLS, cells_of(game.board))
    for direction in ["left", "down", "right", "down"]:
        firefox.press(direction)
        game.move(direction)
    firefox.wait_for(CELLS, cells_of(game.board))


def analyse(firefox):
    _, audit = ask(firefox, "POST", "files/audit", files={"game.json": SMALL_GAME})
    assert (audit["verdict"], audit["audits"][0]["moves"]) == ("consistent", 40)
    firefox.evaluate("() => { location.hash = 'score' }")
    firefox.wait_for("#score-result svg")
    assert "432" in firefox.texts("#score-result")[0]


def new_game(firefox, url):
    firefox.command("Navigate", url=f"{url}/#play")
    firefox.wait_for("#field .tile")
    assert ask(firefox, "POST", "games", {"seed": "5"})[0] == 200
    return Game(seed=5)


def test_the_servers_page_plays_and_analyses(firefox, server):
    play_on(firefox, new_game(firefox, server.url))
    analyse(firefox)


def test_the_static_site_plays_goes_offline_plays_on_and_analyses(firefox, host):
    game = new_game(firefox, host.url)
    play_on(firefox, game)
    firefox.wait_for("#offline.ready")
    host.go_offline()
    play_on(firefox, game)
    analyse(firefox)
