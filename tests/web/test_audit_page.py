"""The Audit view and its replay viewer, in Chromium."""

import csv
import json
import re
from array import array
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from exact2048 import Game, records
from exact2048.api import limits
from exact2048.rules import policies
from tests.audit.helpers import DOUBTFUL, make_case
from tests.web.helpers import MARKUP, PHONE, SMALL_GAME, expect_board, figure, upload

HAND_OVER = """([kind, name, text]) => {
    const data = new DataTransfer();
    if (name) data.items.add(new File([text], name));
    else data.setData("text/plain", text);
    const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    document.body.dispatchEvent(kind === "drop" ? new DragEvent(kind, options) : new ClipboardEvent(kind, options));
}"""


def verdicts(page):
    return page.locator(".file > summary .badge")


def go_to_move(page, move):
    page.get_by_label("After move").fill(str(move))
    page.keyboard.press("Enter")


def downloaded(page, button):
    with page.expect_download() as waiting:
        button.click()
    return waiting.value.path().read_bytes()


def test_files_are_dropped_pasted_and_chosen(visit, data):
    page = visit()
    page.evaluate(HAND_OVER, ["drop", "save.json", (data / "save.json").read_text()])
    expect(verdicts(page)).to_have_text(["consistent"])
    expect(page.get_by_label("Row by row: 0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16")).to_be_visible()
    expect(figure(page.locator(".file[open]"), "Spawned 4s")).to_have_text("11")

    page.evaluate(HAND_OVER, ["paste", None, "replay_ $ì"])
    expect_board(page, "4,0,0,2/0,0,0,0/0,0,0,0/0,0,0,0", ".file[open] .replay")

    upload(page, {"blocked.vrs": b"4x4-1_O00O0gO1M", "cut.vrs": b"4x4-1_O00O0gO0", "empty": b""})
    expect(verdicts(page)).to_have_text(["unreadable", "unreadable", "illegal", "consistent", "consistent"])
    expect(page.locator(".count")).to_have_text(["2unreadable", "1illegal", "2consistent"])
    page.locator(".count[data-label=unreadable]").click()
    expect(page.locator(".file h2")).to_have_text(["cut.vrs", "empty"])
    page.get_by_label("Find").fill("CUT")
    expect(page.locator(".file h2")).to_have_text(["cut.vrs"])


@pytest.mark.everyday
def test_a_folder_gives_every_finding_which_outlasts_a_reload_and_can_be_shared(visit, tmp_path):
    page = visit("audit", permissions=["clipboard-read", "clipboard-write"])
    page.locator("#audit-folder").set_input_files(make_case(tmp_path / "case"))
    first = ["Ben, case/claims.csv, row 4", "ben-2.txt", "cleo-2.vrs"]
    expect(page.locator(".file:nth-child(-n + 3) h2")).to_contain_text(first)
    expect(page.locator(".file")).to_have_count(15)
    expect(page.locator(".file .tag")).to_have_text(["Duplicate", "Branch"])
    expect(page.locator(".pool").first).to_contain_text("looks lucky")
    page.get_by_label("Games that each player started").fill("10")
    page.get_by_role("button", name="Pool", exact=True).click()
    expect(page.locator(".pool:has(.badge:text-is('unlikely')) h2")).to_have_text(["The games of Dev together"])

    page.reload()
    expect(page.locator(".pool:has(.badge:text-is('unlikely')) h2")).to_have_text(["The games of Dev together"])
    card = page.locator(".file").first
    card.locator("h2").click()
    card.get_by_role("button", name="Copy as text").click()
    expect(card.get_by_role("status")).to_have_text("Copied.")
    text = page.evaluate("navigator.clipboard.readText()")
    assert (
        text.startswith("Ben, case/claims.csv, row 4 (case/ben/ben-1.vrs): impossible")
        and "may be the wrong one" in text
    )

    table = downloaded(page, card.get_by_role("button", name="Download CSV"))
    [row] = csv.DictReader(table.decode("utf-8-sig").splitlines())
    assert table.startswith(b"\xef\xbb\xbf") and int(row["claimed_score"]) - int(row["score"]) == 400
    assert b"ben-1.vrs): impossible" in downloaded(page, card.get_by_role("button", name="Download report"))
    assert b"<title>Dev: unlikely" in downloaded(page, page.get_by_role("button", name="Report of all"))
    of_dev = downloaded(page, page.locator(".pool").first.get_by_role("button", name="Download CSV"))
    assert of_dev.count(b"case/dev/dev-") == 2 * 8 and b"Ben" not in of_dev

    card.get_by_role("button", name="Copy link").click()
    expect(card.get_by_role("status")).to_contain_text("only on a computer that runs exact2048")
    link = page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("button", name="Clear the case").click()
    expect(page.locator(".file, .pool")).to_have_count(0)
    page.goto(link)
    expect(verdicts(page)).to_have_text(["impossible"])
    expect(figure(page.locator(".file"), "Claimed")).to_have_text(f"{int(row['claimed_score']):,}")


def test_a_game_is_checked_against_a_typed_claim_and_shows_what_is_untested_and_its_times(visit):
    record = replace(records.parse(SMALL_GAME).content, seed=None, retries=2, times=array("q", [1] * 40))
    page = visit("audit")
    upload(page, {"game.json": records.encode(record).data})
    expect(verdicts(page)).to_have_text(["consistent (spawns not tested)"])
    expect(page.locator(".file")).to_contain_text("40 moves in 0.04 s")
    expect(page.locator(".file")).to_contain_text("The play took 0.04 s")
    page.get_by_text("Check it against a claim").click()
    page.get_by_label("Claimed score").fill("99,99b")
    page.keyboard.press("Enter")
    expect(page.locator(".file").get_by_role("alert")).to_contain_text("99,99b")
    expect(verdicts(page)).to_have_text(["consistent (spawns not tested)"])
    page.get_by_label("Claimed score").fill("99,996")
    page.keyboard.press("Enter")
    expect(verdicts(page)).to_have_text(["impossible (spawns not tested)"])
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#audit-summary")).to_be_hidden()


def test_the_viewer_opens_at_the_first_bad_move_and_shows_every_position_before_it(visit):
    game = policies.play(Game((3, 5), seed=1), "corner", 40)
    record, after = records.Record.from_game(game), {}
    while game.moves:
        after[game.moves] = game.board
        game.undo()
    slid = after[29].slide(record.directions[29]).board
    taken = next(cell for cell in range(15) if slid[divmod(cell, 5)])
    forged = replace(record, cells=record.cells[:29] + bytes([taken]) + record.cells[30:])

    page = visit("audit")
    upload(page, {"forged.vrs": records.encode(forged, "verse").data})
    expect(verdicts(page)).to_have_text(["illegal"])
    expect_board(page, after[29], ".replay")
    expect(page.locator(".file dt")).to_have_text(["First bad move", "Moves in the file", "Score before the bad move"])
    expect(page.get_by_label(f"Row by row: {slid}")).to_be_visible()
    expect(page.locator(".cell.marked")).to_have_text(str(slid[divmod(taken, 5)]))
    page.get_by_label("To the start").click()
    expect_board(page, game.board, ".replay")
    go_to_move(page, 17)
    expect_board(page, after[17], ".replay")
    page.get_by_label("One move back").click()
    expect_board(page, after[16], ".replay")
    page.keyboard.press("ArrowLeft")
    expect_board(page, after[15], ".replay")
    page.locator(".replay .board").click()
    page.keyboard.press("ArrowRight")
    go_to_move(page, 1.5)
    expect(page.locator(".replay input:invalid")).to_have_count(1)
    expect_board(page, after[16], ".replay")
    page.get_by_role("button", name="First bad move: 30").click()
    expect_board(page, after[29], ".replay")
    expect(page.locator(".caption b")).to_contain_text("30")
    go_to_move(page, 27)
    page.locator(".replay").get_by_label("Play").click()
    expect_board(page, after[29], ".replay")


def test_a_damaged_spawn_has_a_viewer_and_a_mark_brings_its_board_onto_a_phones_screen(visit):
    damaged = json.loads(SMALL_GAME)
    damaged["spawn_tiles"][29] = 8
    page = visit("audit", **PHONE)
    upload(page, {"eight.json": json.dumps(damaged).encode()})
    expect(verdicts(page)).to_have_text(["unreadable"])
    expect_board(page, policies.play(Game(seed=3), "corner", 29).board, ".replay")
    mark = page.get_by_role("button", name="First bad move: 30")
    page.evaluate("document.body.style.paddingBottom = '100vh'")
    mark.evaluate("button => button.scrollIntoView()")
    mark.click()
    expect(page.locator(".replay .board")).to_be_in_viewport(ratio=0.99)


def test_a_flagged_stretch_that_was_undone_stays_on_the_scrubber(visit):
    rigged = records.read_record(DOUBTFUL / "rigged.json")
    moves = len(rigged.directions)
    page = visit("audit")
    upload(page, {"undone.json": records.encode(replace(rigged, undos=(records.Undo(moves, moves - 5),))).data})
    expect(page.locator(".jump.stretch").first).to_contain_text("after move 5 were undone")
    track, tick = page.locator(".track").bounding_box(), page.locator(".track span").first.bounding_box()
    assert tick["x"] + tick["width"] <= track["x"] + track["width"] + 3


def test_a_file_that_is_moved_after_it_was_chosen_still_opens(visit, tmp_path):
    paths = [tmp_path / "a.json", tmp_path / "b.vrs"]
    for path, content in zip(paths, [SMALL_GAME, b"4x4-1_O00O0gO0O"], strict=True):
        path.write_bytes(content)
    page = visit("audit")
    page.locator("#audit-files").set_input_files(paths)
    expect(verdicts(page)).to_have_count(2)
    paths[1].unlink()
    page.get_by_role("heading", name="b.vrs").click()
    expect_board(page, "4,0,0,2/0,0,0,0/0,0,0,0/0,0,0,0", ".replay")


@pytest.mark.server_only
def test_without_a_saved_game_none_is_made_to_audit(visit):
    page, posted = visit("audit", routes={"**/api/games?*": lambda route: route.fulfill(json=[])}), []
    page.on("request", lambda request: request.method == "POST" and posted.append(request.url))
    page.get_by_role("button", name="Audit my latest game").click()
    expect(page.locator("#audit-problem")).to_contain_text("no saved game")
    assert posted == []


def test_a_long_game_is_charted_and_scrubbed_without_asking_the_server(visit, data):
    page = visit("audit")
    page.locator("#audit-files").set_input_files(data / "long-a.vrs")
    expect(verdicts(page)).to_have_text(["unlikely"])
    expect(figure(page.locator(".file"), "Score")).to_have_text("1,811,320")
    expect(page.locator(".file svg .span").first).to_be_visible()
    scrubber = page.get_by_role("slider")
    expect(scrubber).to_have_attribute("max", "59627")

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    scrubber.press("End")
    expect(page.locator(".caption")).to_contain_text("1,811,320 points")
    tiles = sorted(map(int, page.locator(".replay .tile").all_inner_texts()))
    assert tiles == [2, 2, 4, 8, 16, *(2**power for power in range(6, 17))]
    stretch = page.locator(".jump.stretch").first
    stretch.click()
    assert f"moves {int(scrubber.input_value()):,} to" in stretch.inner_text()
    assert requests == []


def test_a_link_keeps_its_alpha_and_is_refused_when_cut_and_one_without_a_checksum_opens(visit):
    page = visit("audit", permissions=["clipboard-read", "clipboard-write"])
    upload(page, {"rigged.json": (DOUBTFUL / "rigged.json").read_bytes()})
    expect(verdicts(page)).to_have_text(["unlikely"])
    page.get_by_text("More settings").click()
    page.get_by_label("alpha").fill("1e-100")
    page.keyboard.press("Enter")
    expect(verdicts(page)).to_have_text(["consistent"])
    page.get_by_role("button", name="Copy link").click()
    link = page.evaluate("navigator.clipboard.readText()")

    page = visit("audit")
    page.goto(link[:-20])
    expect(page.locator("#audit-problem")).to_contain_text("This link is cut short")
    page.goto(link)
    expect(verdicts(page)).to_have_text(["consistent"])
    page.get_by_role("button", name="Clear the case").click()
    expect(verdicts(page)).to_have_count(0)
    page.goto(re.sub(r"check=\w+&alpha=[^&]*&|&end=x", "", link))
    expect(verdicts(page)).to_have_text(["unlikely"])


def test_neither_a_second_tab_nor_a_second_file_of_one_name_loses_a_file(visit):
    first = visit("audit")
    upload(first, {"replay.vrs": b"4x4-1_O00O0gO1M", "other.vrs": b"4x4-1_O00O0gO0O"})
    expect(verdicts(first)).to_have_count(2)
    second = first.context.new_page()
    second.add_init_script("BroadcastChannel = class { postMessage() {} }")  # as if this tab were asleep
    second.goto(first.url)
    expect(verdicts(second)).to_have_count(2)
    upload(first, {"replay.vrs": SMALL_GAME})
    expect(verdicts(first)).to_have_text(["illegal", "consistent", "consistent"])
    second.get_by_role("heading", name="other.vrs").click()
    second.get_by_role("button", name="Remove").click()
    expect(second.locator(".file h2")).to_have_text(["replay.vrs", "replay (2).vrs"])
    first.reload()
    expect(first.locator(".file h2")).to_have_text(["replay.vrs", "replay (2).vrs"])


def test_a_case_that_an_earlier_version_stored_opens(visit):
    page = visit("audit")
    page.evaluate("""() => new Promise((done) => {
        const opening = indexedDB.open("exact2048-audit", 1);
        opening.onupgradeneeded = () => opening.result.createObjectStore("desk");
        opening.onsuccess = () => {
            const files = [{ name: "a.vrs", bytes: new TextEncoder().encode("4x4-1_O00O0gO0O").buffer }];
            const kept = { files, settings: {}, claims: { "a.vrs": { score: "8" } }, found: { total: 1 } };
            opening.result.transaction("desk", "readwrite").objectStore("desk").put(kept, "case").onsuccess = done;
        };
    }).then(() => null)""")
    page.reload()
    expect(verdicts(page)).to_have_text(["impossible"])


def test_confirming_a_tables_columns_settles_its_question_and_no_other_tables(visit):
    table = 'Player,Score\nZoë,"487,366"\n'.encode()
    page = visit("audit")
    upload(page, {"a.csv": table, "b.csv": table.replace("Zoë".encode(), b"Ben").replace(b"487", b"488")})
    expect(verdicts(page)).to_have_text(["unreadable", "unreadable"])
    expect(page.locator("#audit-pool-problem")).to_be_empty()
    reading = page.locator(".table-reading").first
    expect(reading.get_by_label("Player column")).to_have_value("Player")
    reading.get_by_role("button", name="Confirm").click()
    expect(verdicts(page)).to_have_text(["unreadable", "impossible"])
    for words in ("zoe", "487,366"):
        page.get_by_label("Find").fill(words)
        expect(page.locator(".file h2")).to_have_text(["Zoë, a.csv, row 2"])

    page.locator(".file h2").click()
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Remove the table").click()
    page.reload()
    expect(verdicts(page)).to_have_text(["unreadable", "impossible"])


def test_a_result_far_down_a_long_list_opens_too(visit):
    page = visit("audit")
    upload(page, {"claims.csv": b"board,score\n" + b"2048 16 4 2,20160\n" * 40})
    page.locator(".file h2").last.click()
    expect(page.locator(".file[open] .tile")).to_have_text(["2048", "16", "4", "2"])


def test_text_from_a_file_stays_text_and_the_worst_rows_come_first(visit):
    page = visit("audit")
    upload(page, {MARKUP: f"name,board,score\nZoë,2048 16 4 2,20160\n{MARKUP},2048 16 4 2,20161\n".encode()})
    expect(verdicts(page)).to_have_text(["impossible", "consistent"])
    expect(page.locator(".file h2")).to_have_text([f"{MARKUP}, {MARKUP}, row 3", f"Zoë, {MARKUP}, row 2"])
    page.locator(".file h2").first.click()
    expect(page.locator(".file[open]")).to_contain_text(f"name: {MARKUP}")
    expect(page.locator(".file[open] .tile")).to_have_text(["2048", "16", "4", "2"])
    expect(page.locator(".file img")).to_have_count(0)


def test_a_file_past_the_limit_is_refused_in_words(visit, tmp_path):
    with (tmp_path / "large.vrs").open("wb") as file:
        file.truncate(limits.MAX_UPLOAD_BYTES + 1)
    page = visit("audit")
    page.locator("#audit-files").set_input_files(tmp_path / "large.vrs")
    expect(page.locator("#audit-problem")).to_contain_text(f"limit of {limits.MAX_UPLOAD_BYTES // 2**20} MB")
