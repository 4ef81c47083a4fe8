"""The start page and the Rules screen, in Chromium."""

import pytest
from playwright.sync_api import expect

from exact2048 import Game, lab
from exact2048.rules import behaviours, policies, seeds
from tests.web.helpers import MARKUP, PHONE, SMALL_GAME

SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}


def run(page, name, **fields):
    """Fill in an experiment's form and send it. Gives the place of its result."""
    experiment = page.locator(f"#{name}-experiment")
    if experiment.get_attribute("open") is None:
        experiment.locator("summary").first.click()
        expect(experiment.locator(".answer")).to_be_visible()
    for field, text in fields.items():
        experiment.locator(f"[name={field}]").fill(text)
    experiment.locator(".primary").click()
    return page.locator(f"#{name}-result")


def expect_tiles(result, caption, rows):
    board = result.locator("figure", has_text=caption).get_by_role("img")
    expect(board).to_have_attribute("aria-label", f"Row by row: {rows}")


def test_a_first_visit_shows_every_question_at_once_and_a_later_one_goes_on_where_it_left_off(visit):
    page = visit("", **SMALL_PHONE)
    questions = page.locator(".questions a")
    expect(questions).to_have_count(6)
    for control in [*questions.all(), *page.locator(".masthead :is(a, button)").all()]:
        expect(control).to_be_in_viewport(ratio=1)

    for question in questions.all():
        screen = question.get_attribute("href").partition("?")[0]
        question.tap()
        expect(page.locator("nav [aria-current]")).to_have_attribute("href", screen)
        page.locator(".brand").tap()
    questions.last.tap()
    expect(page).to_have_title("Rules · exact2048")
    page.goto(page.url.partition("#")[0])
    expect(page).to_have_title("Rules · exact2048")


@pytest.mark.parametrize("address", ["rules", "lab"])
def test_every_rule_is_on_the_page_once_with_its_source_and_names_no_command(visit, address):
    screen = visit(address, **PHONE).locator("#view-rules")
    for behaviour in behaviours.BEHAVIOURS:
        expect(screen.get_by_text(behaviour.rule)).to_be_visible()
        expect(screen.get_by_text(behaviour.does_not_prove)).to_be_attached()
        expect(screen.locator(f"a[href='{behaviour.sources[0].url}']").first).to_be_attached()
    assert not [word for word in ("`", " --", "lab merge") if word in screen.text_content()]


def test_the_spawn_and_opening_experiments_show_their_counts_in_their_bands(visit):
    page = visit("rules")
    spawn = run(page, "spawn", count="2,000", seed="5")
    fours = sum(seeds.spawn_draws(5, 0, spawn)[0] >= 0.9 for spawn in range(2000))
    expect(spawn.locator(".answer")).to_have_text(f"{fours / 2000:.2%} of 2,000 spawns made a 4 Within chance")
    expect(spawn.locator("path:is(.band, .line)")).to_have_count(2)

    with_a_four = sum(4 in Game(seed=5, index=index).board.tiles for index in range(300))
    expect(run(page, "opening", count="300", seed="5")).to_contain_text(f"{with_a_four / 300:.2%} of 300 games")

    expect(run(page, "spawn", count="1e5", seed="")).to_contain_text("of 100,000 spawns")
    spawn.get_by_role("button", name="Keep this seed").click()
    seed = int(page.locator("#spawn-experiment [name=seed]").input_value())
    expect(spawn.locator(".answer")).to_contain_text(f"{lab.spawn_experiment(10**5, seed).share:.3%}")

    expect(run(page, "spawn", count="many").locator(".problem")).to_contain_text("'many' is not a whole number")
    expect(run(page, "spawn", count="1")).to_contain_text("of 1 spawn made")
    expect(run(page, "spawn", count="99,000,000").locator(".problem")).to_contain_text("from 1 to 10,000,000")


def test_a_row_is_swiped_with_and_without_the_guard_and_an_edit_takes_the_old_result_away(visit):
    page = visit("rules")
    expect_tiles(page.locator("#merge-result"), "With the guard: +4", "4,4,8,0")
    result = run(page, "merge", row="4,0,4,8,16")
    expect_tiles(result, "With the guard: +8", "8,8,16,0,0")
    expect_tiles(result, "Full cascade: +56", "32,0,0,0,0")

    page.locator("[name=row]").fill("8 4 2 2")
    expect(result).to_be_empty()
    page.locator("#merge-experiment [name=direction]").select_option("down")
    expect_tiles(result, "With the guard", "0/8/4/4")
    expect_tiles(result, "Guard deleted", "0/0/0/16")
    expect(run(page, "merge", row="2 3")).to_contain_text("row, cell 2: '3' is not a tile. Give one row")


@pytest.mark.everyday
def test_the_identity_is_walked_through_and_checked_on_a_replay(visit):
    page = visit("rules")
    steps = run(page, "identity", steps="2", seed="7").locator("section")
    game = policies.play(Game(seed=7), "random", 2)
    expect(steps).to_have_count(3)
    expect_tiles(steps.last, "", game.board)
    expect(steps.last).to_contain_text(f"the merges add up to {game.score}.")

    file = {"name": MARKUP, "mimeType": "application/json", "buffer": SMALL_GAME}
    page.locator("#snapshots-files").set_input_files(file)
    expect(page.locator("#snapshots-result .answer")).to_contain_text("holds at all 41 snapshots")
    expect(page.locator("#snapshots-result .plot")).to_contain_text(MARKUP)
