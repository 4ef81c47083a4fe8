"""Every view with its results showing: axe-core, the width of a phone, and the keyboard alone."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.helpers import PHONE, SMALL_GAME, expect_board, original_save, played, start_from, upload
from tests.web.pages import ask

EVERY_COLOUR = "2,4,8,16/32,64,128,256/512,1024,2048,4096/8192,16384,32768,0"


def faults(page):
    violations = Axe().run(page).response["violations"]
    found = [(fault["id"], node["html"][:120]) for fault in violations for node in fault["nodes"]]
    excess = page.evaluate("document.documentElement.scrollWidth") - page.viewport_size["width"]
    return found + [("too wide", excess)] * (excess > 0)


@pytest.mark.parametrize(
    "window", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}], ids=["light desktop", "dark phone"]
)
def test_no_view_has_an_axe_finding_or_scrolls_sideways(visit, library, window):
    start_from(library, EVERY_COLOUR)
    page = visit(**window)
    page.keyboard.press("i")
    expect(page.locator("#advice")).to_be_visible()
    assert faults(page) == []
    page.keyboard.press("g")
    expect(page.locator("#games-list li").first).to_be_visible()
    assert faults(page) == []

    ask(page, "POST", "files/import", files={"save": original_save("1024,1024/8,16")})
    page.reload()
    expect_board(page, "1024,1024/8,16")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#banner")).to_be_visible()
    assert faults(page) == []

    for screen in ["exact2048", "Rules", "Score"]:
        page.get_by_role("link", name=screen, exact=True).click()
        expect(page).to_have_title(re.compile(f"^{screen}"))
        page.evaluate("document.querySelectorAll('.view:not([hidden]) details').forEach((fold) => (fold.open = true))")
        expect(page.locator(".experiment[open] .answer")).to_have_count(0 if screen == "exact2048" else 4)
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert faults(page) == []

    page.get_by_role("link", name="Audit", exact=True).click()
    upload(page, {"claims.csv": b"name,board,score\nZoe,2048 16 4 2,20161\n", "game.json": SMALL_GAME})
    expect(page.locator(".file > summary .badge")).to_have_count(2)
    for heading in page.locator(".file > summary h2").all():
        heading.click()
    page.get_by_role("button", name="Review the moves").click()
    expect(page.locator("#review-result").get_by_role("button", name="Download report")).to_be_enabled()
    assert faults(page) == []


def test_the_keyboard_alone_reaches_the_dialogs_the_theme_and_the_replay(visit, library):
    _, game = played(library, 6)
    page = visit(color_scheme="light")

    def tab_to(selector, key="Tab"):
        for _ in range(30):
            page.keyboard.press(key)
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return page.keyboard.press("Enter")
        pytest.fail(f"{key} never reaches {selector}")

    expect(page.locator("#field")).to_be_focused()
    page.keyboard.press("?")
    expect(page.locator("#keys")).to_be_visible()
    page.keyboard.press("ArrowUp")  # not a move while a dialog is open
    page.keyboard.press("Escape")
    expect(page.locator("#field")).to_be_focused()

    tab_to("#theme", "Shift+Tab")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect_board(page, game.board)

    tab_to("[href='#audit']", "Shift+Tab")
    expect(page.get_by_role("heading", name="Audit games")).to_be_focused()
    tab_to("#audit-latest")
    expect_board(page, game.board, ".replay")
    tab_to("[type=range]")
    page.keyboard.press("ArrowLeft")
    game.undo()
    expect_board(page, game.board, ".replay")
    assert "After move 5 of 6" in page.get_by_role("slider").get_attribute("aria-valuetext")
