"""The Lab and Score views, in Chromium."""

from base64 import b64encode
from itertools import combinations
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from exact2048 import Game, lab
from exact2048.rules import behaviours, policies, seeds
from tests.forensics.helpers import TILES
from tests.web.helpers import MARKUP, PHONE, SMALL_GAME, expect_board, figure


def submit(page, form, **fields):
    for name, text in fields.items():
        page.locator(f"#{form}-form [name={name}]").fill(text)
    page.locator(f"#{form}-form .primary").click()


def test_the_spawn_and_opening_experiments_show_their_counts_in_their_bands(visit):
    page = visit("lab")
    spawn, opening = page.locator("#spawn-result"), page.locator("#opening-result")
    expect(spawn).to_contain_text("of 10,000 spawns is")
    expect(opening).to_contain_text("of 10,000 games is")

    submit(page, "spawn", count="2,000", seed="5")
    fours = sum(seeds.spawn_draws(5, 0, spawn)[0] >= 0.9 for spawn in range(2000))
    expect(spawn).to_contain_text(f"{fours / 2000:.2%} of 2,000 spawns is inside the band")
    expect(spawn.locator("svg :is(.band, .line) path")).to_have_count(2)

    submit(page, "opening", count="300", seed="5")
    with_a_four = sum(4 in Game(seed=5, index=index).board.tiles for index in range(300))
    expect(opening).to_contain_text("of 300 games")
    expect(figure(opening, "With a 4")).to_have_text(str(with_a_four))
    expect(figure(opening, "Expected")).to_have_text("19%")

    submit(page, "spawn", count="1e5", seed="")
    expect(spawn).to_contain_text("of 100,000 spawns is")
    fours = figure(spawn, "4s").inner_text()
    spawn.get_by_role("button", name="Keep this seed").click()
    seed = int(page.locator("#spawn-form [name=seed]").input_value())
    assert fours == f"{lab.spawn_experiment(10**5, seed).hits:,}"

    submit(page, "spawn", count="many")
    expect(spawn.locator(".problem")).to_contain_text("as in 500, 10,000 or 1e6")
    submit(page, "spawn", count="1")
    expect(spawn).to_contain_text("of 1 spawn is")
    submit(page, "spawn", count="99,000,000")
    expect(spawn.locator(".problem")).to_contain_text("from 1 to 10,000,000")


def test_a_row_is_swiped_with_and_without_the_guard_above_the_table_of_rules(visit):
    page = visit("lab")
    guarded, unguarded = "[aria-label='With the guard']", "[aria-label='Full cascade']"
    expect_board(page, "4,4,0,0", guarded)
    expect_board(page, "8,0,0,0", unguarded)
    submit(page, "merge", row="4,0,4,8,16")
    expect_board(page, "8,8,16,0,0", guarded)
    expect_board(page, "32,0,0,0,0", unguarded)
    expect(page.locator("#merge-result")).to_contain_text("+56 points")
    page.get_by_role("button", name="Try 8 8 8 0").click()
    expect_board(page, "16,8,0,0", unguarded)
    page.locator("#merge-form [name=direction]").select_option("down")
    submit(page, "merge", row="8 4 2 2")
    expect_board(page, "0/8/4/4", guarded)
    expect_board(page, "0/0/0/16", "[aria-label='Guard deleted']")
    submit(page, "merge", row="2 3")
    expect(page.locator("#merge-result .problem")).to_contain_text("row, cell 2: '3' is not a tile. Give one row")

    limits = [behaviour.does_not_prove.replace("`", "") for behaviour in behaviours.BEHAVIOURS]
    expect(page.locator(".rules td:last-child")).to_have_text(limits)


@pytest.mark.everyday
def test_the_lab_walks_through_the_identity_and_checks_a_replay(visit):
    page = visit("lab")
    expect(page.locator("#view-lab")).to_contain_text("W is the sum of the tiles")
    submit(page, "identity", steps="2", seed="7")
    game = policies.play(Game(seed=7), "random", 2)
    expect(page.locator("#identity-result .step")).to_have_count(3)
    expect_board(page, game.board, "#identity-result .step:last-child")
    expect(page.locator("#identity-result .step").last).to_contain_text(f"the merges add up to {game.score}.")

    file = {"name": MARKUP, "mimeType": "application/json", "buffer": SMALL_GAME}
    page.locator("#snapshots-files").set_input_files(file)
    expect(figure(page.locator("#snapshots-result"), "Snapshots")).to_have_text("41")
    expect(page.locator("#snapshots-result h3")).to_contain_text(MARKUP)


@pytest.mark.everyday
def test_score_opens_on_the_432_point_case(visit):
    result = visit("score").locator("#score-result")
    expect(result.locator(".headline")).to_have_text("A is 432 points ahead")
    expect(figure(result, "Spawned 4s")).to_have_text(["5,891", "5,999"])
    expect(result.locator(".verdict")).to_have_text(["Consistent", "Consistent"])
    expect(result).to_contain_text("25.3%")
    expect(result.locator("svg .mark text")).to_have_text(["A 1,811,320", "B 1,810,888"])
    a, b = (mark.bounding_box()["x"] for mark in result.locator("svg .mark path").all())
    assert a > b


def test_a_typed_board_gets_its_verdict_and_bad_input_its_message(visit):
    page = visit("score")
    result = page.locator("#score-result")
    # T - W is 20,532 for these tiles, and the score is that less 4 for each spawned 4.
    board = "2048\t16\t4\t2\n0\t0\t0\t0\n0\t0\t0\t0\n0\t0\t0\t0\n"
    for score, verdict in {"20,160": "Consistent", "20161": "Impossible", "20,528": "Unlikely"}.items():
        submit(page, "score", board=board, score=score, score_b="")
        expect(result.locator(".verdict")).to_have_text([verdict])
    expect(figure(result, "Spawned 4s")).to_have_text("1")
    expect_board(page, "2048,16,4,2/0,0,0,0/0,0,0,0/0,0,0,0", "#score-boards")

    page.get_by_text("Another size, or two boards").click()
    submit(page, "score", score="20160", board_b="1024 512 8 2", score_b="13000")
    expect(result.locator(".headline")).to_have_text("A is 7,160 points ahead")
    expect(result.locator("svg")).to_have_count(2)

    submit(page, "score", board=MARKUP)
    expect(result.locator(".problem")).to_contain_text("'<img")


def test_the_answer_belongs_to_what_the_form_shows(visit):
    page = visit("score")
    result, form = page.locator("#score-result"), page.locator("#score-form")
    expect(result.locator(".verdict")).to_have_count(2)
    form.locator("[name=board]").fill("2048 16 4 2")
    expect(result.locator(".verdict")).to_have_count(0)
    expect(form.locator("[name=score_b]")).to_have_value("")

    submit(page, "score", score="99,999", score_b="20160")
    expect(result.locator(".headline")).to_have_text("A is impossible")

    page.get_by_text("Another size, or two boards").click()
    submit(page, "score", score="20140", board_b="64 4 2")
    expect(result.locator(".headline")).to_have_text("B is impossible")
    page.get_by_text("Another size, or two boards").click()
    expect(result.locator(".verdict")).to_have_count(0)
    submit(page, "score")
    expect(result.locator(".headline")).to_have_text("B is 20 points ahead")
    expect(result).to_contain_text("the middle 95% of fair games score from 20,088 to 20,220")
    result.get_by_text("The sum, step by step").last.click()
    expect(result.get_by_text("(2,070 - 4 x 93) / 2 = 849")).to_be_visible()

    page.get_by_role("button", name="Clear", exact=True).click()
    submit(page, "score", score="20160", top_tile="2048")
    expect(result.locator(".verdict")).to_have_text("Consistent (spawns not tested)")
    expect(result).to_contain_text("scores from 18,432 to 159,748")


def test_a_link_carries_the_question(visit):
    page = visit("score?" + urlencode({"board": "2048 16\n4 2", "score": "20160"}))
    result = page.locator("#score-result")
    expect(figure(result, "Spawned 4s")).to_have_text("93")
    submit(page, "score", score="20140")
    expect(figure(result, "Spawned 4s")).to_have_text("98")
    page.reload()
    expect(figure(result, "Spawned 4s")).to_have_text("98")

    page.goto(page.url.partition("#")[0] + "#score?board=2048,16,4,2&score=20160&size=3X3")
    expect(result.locator(".verdict")).to_have_text("Impossible")
    expect(page.locator("#score-form [name=size]")).to_be_visible()
    page.goto(page.url.partition("#")[0] + "#score?" + urlencode({"board": MARKUP, "score": "4"}))
    expect(result.locator(".problem")).to_contain_text("'<img")
    expect(page.locator("#score-form [name=board]")).to_have_value(MARKUP)


@pytest.mark.parametrize("scores", [(1_811_320, 1_810_888), (1_790_000, 1_790_432)])
def test_on_a_phone_no_labels_of_the_chart_overlap(visit, scores):
    page = visit(f"score?board={TILES}&score={scores[0]}&score_b={scores[1]}", **PHONE)
    expect(page.locator("#score-result svg .mark text")).to_have_count(2)
    boxes = [text.bounding_box() for text in page.locator("#score-result svg text").all()]
    for one, other in combinations(boxes, 2):
        assert any(
            max(one[at], other[at]) >= min(one[at] + one[extent], other[at] + other[extent])
            for at, extent in (("x", "width"), ("y", "height"))
        )
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def hand_over(page, event, *paths):
    """Paste or drop pictures on the Score view."""
    script = """([event, files]) => {
        const transfer = new DataTransfer();
        for (const [name, data] of files) {
            const bytes = Uint8Array.from(atob(data), (char) => char.charCodeAt(0));
            transfer.items.add(new File([bytes], name, { type: "image/png" }));
        }
        const options = { bubbles: true, cancelable: true, clipboardData: transfer, dataTransfer: transfer };
        const sent = event === "paste" ? new ClipboardEvent(event, options) : new DragEvent(event, options);
        document.querySelector("#score-form").dispatchEvent(sent);
    }"""
    page.evaluate(script, [event, [[path.name, b64encode(path.read_bytes()).decode()] for path in paths]])


def test_screenshots_are_judged_compared_and_never_accused_in_doubt(visit, public):
    fair, halved = (public.parents[1] / "screenshots" / name for name in ("game-over-65536.png", "dark-landscape.png"))
    page = visit("score")
    result = page.locator("#score-result")
    hand_over(page, "paste", fair)
    expect(result.locator(".headline")).to_have_text("1,358,216 points")
    expect(figure(result, "Spawned 4s")).to_have_text("4,511")

    hand_over(page, "drop", fair, halved)
    expect(page.locator("#score-picture-b .problem")).to_contain_text("only when doubled")
    expect(page.locator("#score-form [name=score]")).to_have_value("1358216")
    expect(result.locator(".verdict")).to_have_count(0)
    score = page.locator("#score-picture-b").get_by_label("Score in the picture")
    score.fill("1664880")
    score.blur()
    expect(result.locator(".headline")).to_have_text("B is 306,664 points ahead")
