"""The Score page, in Chromium."""

import random
from base64 import b64encode
from itertools import combinations
from urllib.parse import parse_qsl, urlencode

import pytest
from playwright.sync_api import expect

from tests.forensics.helpers import TILES
from tests.pictures.drawing import BOARD, encoded, screenshot, smudged
from tests.web.helpers import MARKUP, PHONE

CONFIRM = "This is what the picture shows"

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

_IN_VIEW = """() => {
  const seen = {};
  for (const field of document.querySelectorAll("#score-form [name]")) {
    if (field.checkVisibility()) seen[field.name] = field.value;
  }
  for (const side of ["", "_b"]) {
    const rows = [...document.querySelectorAll(`#score-picture${side} .corrections > div`)];
    const written = rows.map((row) => [...row.children].map((cell) => cell.value).join());
    if (rows.length) seen[`board${side}`] = written.join("/");
  }
  return Object.fromEntries(Object.entries(seen).filter(([, text]) => text));
}"""


def field(page, name):
    return page.locator(f"#score-form [name={name}]")


def submit(page, **fields):
    for name, text in fields.items():
        field(page, name).fill(text)
    page.locator("#score-explain").click()


def answer(page):
    return page.locator("#score-result .answer")


def hand_over(page, event, *pictures):
    expect(page.locator("#score-result")).not_to_be_empty()
    page.evaluate(_HAND_OVER, [event, [b64encode(data).decode() for data in pictures]])


def choose(page, data, side="", kind="image/png"):
    page.locator(f"#score-picture{side} [type=file]").set_input_files({"name": "a", "mimeType": kind, "buffer": data})


@pytest.mark.everyday
def test_it_opens_on_the_432_point_case(visit):
    page = visit("score")
    result = page.locator("#score-result")
    expect(answer(page)).to_have_text("A is 432 points ahead")
    for words in ("5,891", "5,999", "25.3%", "A is consistent and B is consistent"):
        expect(result).to_contain_text(words)
    marks = result.locator("text.named:visible")
    expect(marks).to_have_text(["B: 1,810,888", "A: 1,811,320"])


def test_a_typed_board_gets_its_verdict_and_bad_input_its_message(visit):
    page = visit("score?new")
    # T - W is 20,532 for these tiles, and the score is that less 4 for each spawned 4.
    board = "2048\t16\t4\t2\n0\t0\t0\t0\n0\t0\t0\t0\n0\t0\t0\t0\n"
    for score, verdict in {"20,160": "consistent", "20161": "impossible", "20,528": "unlikely"}.items():
        submit(page, board=board, score=score)
        expect(answer(page).locator(".badge")).to_have_text(verdict)
    submit(page, score="20160", board_b="1024 512 8 2", score_b="13000")
    expect(answer(page)).to_have_text("A is 7,160 points ahead")
    submit(page, board=MARKUP)
    expect(page.locator("#score-result .problem")).to_contain_text("'<img")


@pytest.mark.parametrize(("name", "text"), [("score", "20160"), ("board", "2048 16 4 2"), ("top_tile", "2048")])
def test_no_part_of_the_example_is_judged_with_the_users_input(visit, name, text):
    page = visit("score")
    expect(answer(page)).to_contain_text("432")
    field(page, name).fill(text)
    assert page.evaluate(_IN_VIEW) == {name: text}


def test_a_link_carries_the_question_and_one_that_is_cut_gets_no_verdict(visit):
    page = visit("score?" + urlencode({"board": "2048 16\n4 2", "score": "20160"}))
    result = page.locator("#score-result")
    expect(result).to_contain_text("93 spawned 4s")
    submit(page, score="20140")
    expect(result).to_contain_text("98 spawned 4s")
    page.reload()
    expect(result).to_contain_text("98 spawned 4s")

    page.goto(page.url.partition("0&end")[0])
    expect(result.locator(".problem")).to_contain_text("cut short")
    page.goto(page.url.partition("#")[0] + "#score?board=2048,16,4,2&score=20160&size=3X3")
    expect(answer(page)).to_contain_text("impossible")
    page.goto(page.url.partition("#")[0] + "#score?" + urlencode({"board": MARKUP, "score": "4"}))
    expect(result.locator(".problem")).to_contain_text("'<img")
    expect(field(page, "board")).to_have_value(MARKUP)


def test_a_cell_that_was_not_seen_accuses_nobody_until_it_is_confirmed(visit):
    page = visit(f"score?board={BOARD}&score=1322&covered=5,6")
    expect(page.locator("#score-result .problem")).to_contain_text("could not be seen")
    page.get_by_role("button", name="Confirm the board and the score").click()
    expect(answer(page)).to_contain_text("impossible")
    expect(page.locator("#score-result")).to_contain_text("10.5 spawned 4s, which is not a whole number")


@pytest.mark.parametrize("scores", [(1_811_320, 1_810_888), (1_790_000, 1_790_432)])
def test_on_a_phone_no_labels_of_the_chart_overlap(visit, scores):
    page = visit(f"score?board={TILES}&score={scores[0]}&score_b={scores[1]}", **PHONE)
    expect(page.locator("#score-result text.named:visible")).to_have_count(2)
    boxes = [text.bounding_box() for text in page.locator("#score-result svg text:visible").all()]
    for one, other in combinations(boxes, 2):
        assert any(
            max(one[at], other[at]) >= min(one[at] + one[extent], other[at] + other[extent])
            for at, extent in (("x", "width"), ("y", "height"))
        )
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


@pytest.mark.everyday
def test_a_screenshot_is_judged_alone_whatever_was_compared_before(visit):
    page = visit("score?board=2048,16,4,2&score=20160&score_b=20140")
    expect(answer(page)).to_have_text("A is 20 points ahead")
    hand_over(page, "paste", encoded(screenshot()))
    expect(answer(page)).to_have_text("Score 1,320 on a 4x4 board consistent")
    assert page.evaluate(_IN_VIEW) == {"board": BOARD, "score": "1320"}


def test_on_a_phone_a_doubtful_cell_is_corrected_with_a_thumb_and_the_verdict_comes_into_view(visit):
    page = visit("score?new", **PHONE, permissions=["clipboard-read", "clipboard-write"])
    choose(page, encoded(smudged(screenshot(boxes=[])), "JPEG"), kind="image/jpeg")
    marked = page.locator(".corrections [aria-invalid=true]")
    expect(marked).to_have_accessible_name("Row 3, column 3")
    assert min(marked.bounding_box()[side] for side in ("width", "height")) >= 44
    field(page, "score").fill("1320")
    marked.fill("32")
    expect(answer(page)).to_have_count(0)
    page.get_by_role("button", name=CONFIRM).click()
    expect(answer(page)).to_have_text("Score 1,320 on a 4x4 board consistent")
    expect(answer(page)).to_be_in_viewport()

    page.get_by_label("Row 3, column 3").fill("64")
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#score-copied")).to_contain_text("Copied")
    link = dict(parse_qsl(page.evaluate("navigator.clipboard.readText()").partition("?")[2]))
    assert (link["board"], link["score"]) == (BOARD.replace("32", "64"), "1320")


def test_a_score_that_fits_only_when_doubled_must_be_confirmed(visit):
    page = visit("score")
    hand_over(page, "drop", encoded(screenshot(boxes=[("SCORE", 660)]), "WEBP"))
    expect(page.locator("#score-picture .problem")).to_contain_text("when doubled")
    submit(page)
    expect(answer(page)).to_have_count(0)
    page.get_by_role("button", name=CONFIRM).click()
    expect(answer(page)).to_contain_text("impossible")


def test_two_screenshots_are_compared_and_another_file_is_named(visit):
    page = visit("score")
    hand_over(page, "drop", *(encoded(screenshot(boxes=[("SCORE", score)])) for score in (1332, 1320)))
    expect(answer(page)).to_have_text("A is 12 points ahead")
    choose(page, b"2,4/0,8", kind="text/plain")
    expect(page.locator("#score-result .problem")).to_contain_text("is not a picture")
    submit(page)
    expect(answer(page)).to_have_text("A is 12 points ahead")


@pytest.mark.server_only
@pytest.mark.parametrize("seed", range(2))
def test_whatever_the_user_does_what_is_judged_is_what_is_shown(visit, seed):
    """The routes are stand-ins here: a picture is its own reading, and an answer repeats its question."""

    def read(route):
        score = int(route.request.post_data)
        cells = [[{"value": int(tile)} for tile in row.split(",")] for row in BOARD.split("/")]
        route.fulfill(json={"cells": cells, "score": {"value": score}, "problem": "Doubtful." if score % 3 else None})

    def judge(route):
        route.fulfill(json={"page": ["h2", {"class": "answer"}, urlencode(route.request.post_data_json)], "text": ""})

    def press(selector):
        usable = [one for one in page.locator(f"#view-score {selector}").all() if one.is_visible() and one.is_enabled()]
        return chance.choice(usable) if usable else None

    chance, judged = random.Random(seed), 0
    page = visit("score", routes={"**/api/files/picture*": read, "**/api/score": judge})
    actions = [
        lambda: choose(page, str(chance.randrange(1000, 2000)).encode(), chance.choice(["", "_b"])),
        lambda: (box := press("[name]")) and box.fill(chance.choice(["", "8", "2048 4 2"])),
        lambda: (cell := press(".corrections input")) and cell.fill(chance.choice(["2", "64"])),
        lambda: (button := press("[data-reading] button, [data-remove], #score-clear")) and button.click(),
        lambda: page.keyboard.press("Tab"),
        lambda: submit(page),
    ]
    for _ in range(60):
        chance.choice(actions)()
        expect(page.locator("#view-score [aria-busy=true]")).to_have_count(0)
        if said := answer(page).all_text_contents():
            judged += 1
            shown, linked = page.evaluate(_IN_VIEW), dict(parse_qsl(page.url.partition("?")[2]))
            assert dict(parse_qsl(said[0])) == shown
            assert linked.items() >= shown.items() or shown["score"] == "1,811,320"
            expect(page.locator("[data-reading] .problem")).to_have_count(0)
    assert judged >= 5
