import base64

import pytest
from playwright.sync_api import expect

from tests.pictures.drawing import BOARD, encoded, screenshot, smudged
from tests.web.helpers import PHONE

_HAND_OVER = """([event, pictures]) => {
  const transfer = new DataTransfer();
  for (const text of pictures) {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    transfer.items.add(new File([bytes], "image.png", { type: "image/png" }));
  }
  const options = { bubbles: true, cancelable: true, clipboardData: transfer, dataTransfer: transfer };
  const made = event === "paste" ? new ClipboardEvent(event, options) : new DragEvent(event, options);
  document.getElementById("score-form").dispatchEvent(made);
}"""


def hand_over(page, event, *pictures):
    expect(page.locator("#score-result")).to_contain_text("432")
    page.evaluate(_HAND_OVER, [event, [base64.b64encode(data).decode() for data in pictures]])
    return page.locator("#score-result")


@pytest.mark.everyday
def test_a_pasted_screenshot_is_drawn_with_its_reading_and_judged(visit):
    page = visit("score")
    result = hand_over(page, "paste", encoded(screenshot()))
    expect(result).to_contain_text("1,320 points")
    expect(result.locator(".verdict")).to_have_text("Consistent")
    read = [field.input_value() for field in page.locator(".picture input").all()]
    assert read == BOARD.replace("/", ",").split(",")
    expect(page.locator("#score-picture")).to_contain_text("proves nothing about how it was made")


def test_a_doubtful_cell_is_marked_and_holds_back_the_verdict_until_it_is_corrected(visit):
    page = visit("score", **PHONE)
    data = encoded(smudged(screenshot()), "JPEG")
    page.locator("#score-picture input[type=file]").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": data}
    )
    marked = page.locator(".picture input[aria-invalid=true]")
    expect(marked).to_have_accessible_name("Row 3, column 3")
    expect(page.locator("#score-result .verdict")).to_have_count(0)
    marked.fill("32")
    page.keyboard.press("Tab")
    expect(page.locator("#score-result .verdict")).to_have_text("Consistent")


def test_a_score_that_fits_only_when_doubled_must_be_confirmed(visit):
    page = visit("score")
    result = hand_over(page, "drop", encoded(screenshot(boxes=[("SCORE", 660)]), "WEBP"))
    expect(page.locator("#score-picture .problem")).to_contain_text("only when doubled")
    expect(result.locator(".verdict")).to_have_count(0)
    page.get_by_role("button", name="The marked values are right").click()
    expect(result.locator(".verdict")).to_have_text("Impossible")


def test_two_dropped_screenshots_are_compared(visit):
    pictures = [encoded(screenshot(boxes=[("SCORE", score)])) for score in (1332, 1320)]
    expect(hand_over(visit("score"), "drop", *pictures)).to_contain_text("A is 12 points ahead")
