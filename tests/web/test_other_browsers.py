"""The main jobs in Firefox, and in WebKit, the engine of Safari and of every browser on an iPhone."""

import json
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from exact2048 import Game
from tests.web.conftest import program
from tests.web.drivers import Firefox, WebKit, until
from tests.web.helpers import PHONE, SMALL_GAME, cells_of
from tests.web.pages import ask

CELLS = "#field .cell > :first-child"
ASK_OF_A_SCORE, PICTURE, VERDICT, SHARE = (
    "[href='#score?new']",
    "#score-picture",
    "#score-result .answer",
    "#score-link",
)
KEEP_WHAT_IS_COPIED = """() => {
  const write = navigator.clipboard.writeText.bind(navigator.clipboard);
  navigator.clipboard.writeText = (text) => write(text).then(() => (self.copied = text));
}"""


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
    browser.evaluate("() => { location.hash = 'score?example' }")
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


def test_a_hint_is_shown_in_webkit(webkit, host):
    new_game(webkit, host.url)
    webkit.tap("#hint")
    until(lambda: "%" in webkit.texts("#advice")[0], "a hint")


@pytest.fixture
def end_screen(public):
    """A real one, with the board and the score that it shows."""
    folder, name = public.parents[1] / "screenshots", "game-over-65536.png"
    shown = json.loads((folder / "expected.json").read_text())[name]
    return folder / name, {"board": [shown["board"]], "score": [str(shown["score"])]}


def claim_in(link):
    fields = parse_qs(link.partition("?")[2])
    return {name: fields[name] for name in ("board", "score")}


def test_an_end_screen_becomes_a_shared_verdict_in_three_taps_in_webkit(webkit, host, end_screen):
    picture, claim = end_screen
    webkit.open(f"{host.url}/")
    assert webkit.evaluate("() => innerWidth") <= 390
    webkit.evaluate(KEEP_WHAT_IS_COPIED)
    webkit.tap(ASK_OF_A_SCORE)
    webkit.choose(f"{PICTURE} [type=file]", picture)
    [verdict] = webkit.wait_for(VERDICT)
    webkit.tap(SHARE)

    link = until(lambda: webkit.evaluate("() => self.copied"), "the link")
    assert claim_in(link) == claim and "consistent" in verdict
    webkit.open(link)
    webkit.wait_for(VERDICT, [verdict])


@pytest.mark.site_only
def test_an_end_screen_becomes_a_shared_verdict_in_three_taps_in_chromium(visit, end_screen):
    picture, claim = end_screen
    page = visit("", permissions=["clipboard-read", "clipboard-write"], **PHONE)
    page.tap(ASK_OF_A_SCORE)
    with page.expect_file_chooser() as chooser:
        page.tap(f"{PICTURE} .primary")
    chooser.value.set_files(picture)
    expect(page.locator(VERDICT)).to_contain_text("consistent")
    for wanted in VERDICT, SHARE:
        expect(page.locator(wanted)).to_be_in_viewport(ratio=0.99)
    page.tap(SHARE)
    assert claim_in(page.evaluate("navigator.clipboard.readText()")) == claim
