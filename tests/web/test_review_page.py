"""The Review page, in Chromium."""

import pytest
from playwright.sync_api import expect

from exact2048 import records
from exact2048.records import Record
from tests.players import reference
from tests.web.helpers import PHONE, expect_board, upload
from tests.web.pages import ask

GAME = Record.from_game(reference.random_game(4, seed=1))
FILES = {"game.json": records.encode(GAME, "exact2048").data}


def caption(page):
    return page.locator("#review-result .replay [data-part=caption]")


@pytest.mark.everyday
def test_on_a_phone_a_lost_game_leads_to_its_turning_point_and_to_practising_it_in_two_taps(visit):
    page = visit("play", **PHONE)
    _, game = ask(page, "POST", "files/import", files=FILES)
    page.reload()
    page.locator("#banner-review").tap()
    expect(page.get_by_role("button", name="Download report")).to_be_enabled()
    _, found = ask(page, "POST", f"games/{game['id']}/review", {"page": True})
    turn = found["ending"]
    expect(page.locator("#review-result .answer")).to_contain_text(f"The game turned at move {turn['move']}")
    expect_board(page, turn["board"], "#review-result .replay")
    _, _, played, best, _ = found["positions"][turn["move"] - 1]
    expect(page.locator("#review-result .replay .arrow")).to_have_count(len({played, best}))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    page.get_by_role("button", name="Practise from here").tap()
    expect_board(page, turn["board"])


def test_an_audit_leads_to_the_review_which_is_scrubbed_kept_and_downloaded(visit):
    page = visit("audit")
    upload(page, FILES)
    page.get_by_role("button", name="Review the moves").click()
    expect(page.get_by_role("button", name="Download report")).to_be_enabled()
    key = page.url.rpartition("kept=")[2]
    mistakes = ask(page, "POST", f"reviews/{key}", {})[1]["mistakes"]

    page.keyboard.press("Home")
    expect(caption(page)).to_contain_text("Move 1.")
    for move in [move for move in mistakes if move > 1][:2]:
        page.keyboard.press("]")
        expect(caption(page)).to_contain_text(f"Move {move}.")
    curve = page.locator("#review-result .plot svg").first
    curve.click(position={"x": curve.bounding_box()["width"] / 4, "y": 20})
    assert abs(int(caption(page).inner_text().split()[1][:-1]) - len(GAME.directions) / 4) <= 2

    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download report").click()
    assert page.locator("#review-result .answer").inner_text() in download.value.path().read_text(encoding="utf-8")


def test_a_review_that_is_not_kept_says_so_and_offers_another(visit):
    page = visit("review?kept=0")
    expect(page.locator("#review-result .problem")).to_contain_text("not kept here")
    expect(page.get_by_role("button", name="Review a replay file")).to_be_visible()
