from playwright.sync_api import expect

from exact2048 import Direction, records
from tests.players.reference import record_from
from tests.web.helpers import expect_board, upload

PDF = "16384,8192,1024,0/4096,2048,512,0/256,128,4,2/2,2,2,2"


def test_a_graded_move_is_shown_with_its_stretch_and_can_be_tried_again(visit):
    page = visit("audit")
    upload(page, {"game.json": records.encode(record_from(PDF, (Direction.LEFT, 15, 0)), "exact2048").data})
    page.get_by_role("button", name="Review the moves").click()
    expect(page.locator(".stretches summary")).to_have_text(
        "Move 1: pdf8 for 128, accuracy 95.1%"
    )  # 0.771870 / 0.811834
    expect(page.locator(".stretches .chart .line")).to_have_count(1)
    page.locator(".jump.mistake").click()
    expect_board(page, PDF, ".replay")
    expect(page.locator(".caption b")).to_contain_text("Left was a mistake, with a 77.2% chance of making 128")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the review").click()
    assert "accuracy 95.1%" in download.value.path().read_text(encoding="utf-8")
    page.get_by_role("button", name="Try again from here").click()
    expect_board(page, PDF)
