"""The Play view, in Chromium."""

import random
import re

import pytest
from playwright.sync_api import expect

from exact2048 import Direction, Game, records
from exact2048.library import Library
from tests.web.helpers import PHONE, expect_board, original_save, played, start_from
from tests.web.serving import Server

KEYS = {
    Direction.UP: ["ArrowUp", "w", "k", "W"],
    Direction.RIGHT: ["ArrowRight", "d", "l"],
    Direction.DOWN: ["ArrowDown", "s", "j"],
    Direction.LEFT: ["ArrowLeft", "a", "h"],
}


def press(page, game, *directions):
    """Make the same moves on the page and by the rules alone."""
    for direction in map(Direction, directions):
        page.keyboard.press(KEYS[direction][0])
        game.move(direction)


@pytest.mark.server_only
def test_fast_typing_loses_and_reorders_nothing(visit, library):
    view, game = played(library, 0, size=6)
    held = []  # the first move gets no answer until all the keys are in
    hold_first = {"**/move": lambda route: route.continue_() if held else held.append(route)}
    page = visit(reduced_motion="no-preference", routes=hold_first)
    chance = random.Random(1)
    for direction in chance.choices(list(Direction), k=60):
        page.keyboard.press(chance.choice(KEYS[direction]))
        game.move(direction)
    expect_board(page, view.board)
    held[0].continue_()
    expect_board(page, game.board)
    assert list(library.record(view.id).directions) == [direction for direction, _ in game.history]
    expect(page.locator("#field .tile")).to_have_count(len(game.board.tiles))
    expect(page.locator("#points")).to_have_text(f"{game.score:,}")
    terms = [sum(game.board.tiles), 4 * game.fours, game.score]
    expect(page.locator("#panel tr:not(:first-child) .number")).to_have_text([f"{term:,}" for term in terms])


@pytest.mark.parametrize(
    ("motion", "animated"), [("no-preference", ["opacity,scale", "translate"]), ("reduce", [])], ids=["on", "reduced"]
)
def test_tiles_slide_and_pop_unless_motion_is_reduced(visit, library, motion, animated):
    start_from(library, "0,2,2/0,0,8/0,0,0")
    page = visit(reduced_motion=motion)
    page.evaluate("""() => {
        const animate = Element.prototype.animate;
        window.seen = new Set();
        Element.prototype.animate = function (frames, options) {
            if (this.matches(".tile")) seen.add(Object.keys(frames).sort().join());
            return animate.call(this, frames, options);
        };
    }""")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#speech")).to_contain_text("Left. Made 4 at row 1, column 1. New ")
    assert page.evaluate("[...seen].sort()") == animated


def test_a_blocked_swipe_says_so_and_shows_the_legal_moves(visit, library, saved):
    view = start_from(library, "2,4/0,0")
    page = visit()
    page.keyboard.press("ArrowUp")
    expect(page.locator("#status")).to_have_text("Nothing moves up. You can move down.")
    expect(page.locator("#pad [aria-disabled=false]")).to_have_attribute("aria-label", "Move down")
    page.keyboard.press("b")
    expect(page.locator("#speech")).to_have_text("Row 1: 2, 4. Row 2: empty, empty. Score 0. You can move down.")
    page.keyboard.press("Control+ArrowDown")
    page.keyboard.press("u")
    expect(page.locator("#status")).to_have_text("There is no move to undo.")
    assert saved(page).view(view.id).revision == 0


def test_a_swipe_moves_the_tiles_and_not_the_page(visit, library):
    _, game = played(library, 0)
    page = visit(**PHONE)
    touch = page.context.new_cdp_session(page)

    def swipe(x, y, right, down):
        for kind, step in [("touchStart", 0), *(("touchMove", step) for step in range(1, 6))]:
            point = {"x": x + 20 * step * right, "y": y + 20 * step * down}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    for direction, way in {"left": (-1, 0), "up": (0, -1), "right": (1, 0), "down": (0, 1)}.items():
        swipe(180, 280, *way)
        assert game.move(direction)
        expect_board(page, game.board)
    assert page.evaluate("scrollY") == 0
    swipe(180, 625, 0, -1)  # below the board, the same gesture scrolls
    expect(page.locator(".masthead")).not_to_be_in_viewport(ratio=1)


def test_the_win_waits_for_keep_playing(visit, library, saved):
    view = start_from(library, "1024,1024,0/0,0,0/0,0,0")
    page = visit()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#banner-title")).to_have_text("You made 2048!")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#status")).to_have_text("You won. Press C to keep playing.")
    page.keyboard.press("Enter")
    expect(page.locator("#banner")).to_be_hidden()
    expect(page.locator("#field")).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#game-facts")).to_contain_text("2 moves")
    assert saved(page).view(view.id).turn.slide.direction == Direction.DOWN


@pytest.mark.parametrize(
    ("board", "text"),
    [("1024,1024/8,16", "You made 2048: 2,048 points in 1 move."), ("32,32/8,16", "64 points in 1 move.")],
)
def test_a_game_can_be_over_with_or_without_the_win(visit, library, board, text):
    start_from(library, board)
    page = visit()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#banner")).to_be_visible()
    expect(page.locator("#banner-title")).to_have_text("Game over")
    expect(page.locator("#banner-text")).to_have_text(text)
    expect(page.locator("#keep-playing")).to_be_hidden()


def test_undo_is_recorded_and_the_score_before_it_stands(visit, library, saved):
    view, game = played(library, 30, size=(7, 2))
    page = visit()
    expect(page.locator("#best")).to_have_text(f"{game.score:,}")
    earned = f"{game.score:,}"
    page.keyboard.press("u")
    game.undo()
    expect_board(page, game.board)
    expect(page.locator("#unranked")).to_contain_text(f"only your first {earned} points count")
    expect(page.locator("#status")).to_contain_text("Since you used undo")
    expect(page.locator("#best")).to_have_text(earned)
    assert saved(page).view(view.id).undos == 1


def test_a_new_game_keeps_the_old_one_and_says_so(visit, library):
    view, game = played(library, 10)
    page = visit()
    page.keyboard.press("n")
    expect(page.locator("#status")).to_contain_text(f"Game {view.id} is saved: {game.score} points in 10 moves.")
    expect(page.locator("#points")).to_have_text("0")
    page.get_by_role("button", name="Go back to it").click()
    expect_board(page, game.board)


def test_a_seed_is_entered_and_shared(visit, server):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Size and seed").click()
    page.locator("#setup").get_by_label("Rows").select_option("2")
    page.locator("#setup").get_by_label("Columns").select_option("8")
    page.locator("#setup [name=seed]").press_sequentially("wasd")
    page.keyboard.press("Enter")
    expect(page.locator("#setup-problem")).to_contain_text("seed: 'wasd' is not a whole number")
    page.locator("#setup [name=seed]").fill(str(2**64 - 1))
    page.keyboard.press("Enter")
    expect_board(page, Game((2, 8), 2**64 - 1).board)
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#status")).to_contain_text("Copied")

    friend = visit(page.evaluate("navigator.clipboard.readText()").removeprefix(f"{server.url}/#"))
    friend.get_by_role("button", name="Start").click()
    expect_board(friend, Game((2, 8), 2**64 - 1).board)


@pytest.mark.server_only
def test_a_stale_tab_is_told_and_catches_up(visit, library):
    view, game = played(library, 5)
    first, second = visit(), visit()
    press(first, game, "up", "right")
    expect_board(first, game.board)
    second.keyboard.press("ArrowDown")
    expect(second.locator("#status")).to_contain_text("gone on in another window")
    expect_board(second, game.board)
    press(second, game, "left")
    expect_board(second, game.board)
    assert library.view(view.id).state == game.state

    first.evaluate("dispatchEvent(new Event('focus'))")
    expect_board(first, game.board)
    library.delete(view.id)
    first.keyboard.press("ArrowUp")
    expect(first.locator("#status")).to_contain_text(f"Game {view.id} cannot be played: it was deleted")


@pytest.mark.server_only
def test_a_game_survives_a_reload_and_a_killed_server(visit, home, local_library):
    _, game = played(local_library, 5)
    with Server(home) as server:
        page = visit(url=server.url)
        press(page, game, "up", "right")
        expect_board(page, game.board)
        page.reload()
        expect_board(page, game.board)
        server.kill()
        page.keyboard.press("ArrowDown")
        expect(page.locator("#status")).to_contain_text("The server does not answer")
        expect_board(page, game.board)
    with Server(home, server.port):
        press(page, game, "left")
        expect_board(page, game.board)
        expect(page.locator("#status")).to_be_empty()


def test_saved_games_are_exported_deleted_restored_and_resumed(visit, library, saved):
    older, game = played(library, 12)
    newer, _ = played(library, 3, seed=8)
    page = visit()
    page.keyboard.press("g")
    page.get_by_label("Export as").select_option("verse")
    with page.expect_download() as download:
        page.get_by_label(f"Export game {older.id}", exact=True).click()
    assert download.value.suggested_filename == f"game-{older.id}.vrs"
    assert list(records.read_record(download.value.path()).directions) == [way for way, _ in game.history]
    expect(page.locator("#games-note")).to_contain_text("the seed")

    page.get_by_label(f"Delete game {newer.id}", exact=True).dblclick()
    expect(page.locator("#games-note")).to_contain_text(f"Deleted game {newer.id}.")
    assert saved(page).games(1)[0].id == older.id
    page.locator("#games-note").get_by_role("button", name="Undo").click()
    expect(page.get_by_label(f"Resume game {newer.id}", exact=True)).to_be_visible()
    page.get_by_label(f"Resume game {older.id}", exact=True).click()
    expect(page.locator("#games")).to_be_hidden()
    expect_board(page, game.board)


def test_the_originals_save_is_imported_from_a_file_or_from_text(visit, data):
    page = visit()
    page.keyboard.press("g")
    page.get_by_text("Import a game or a library").click()
    page.get_by_label("Or as a file").set_input_files(data / "save.json")
    page.get_by_role("button", name="Import and play on").click()
    expect_board(page, "0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16")
    expect(page.locator("#points")).to_have_text("1,320")

    page.keyboard.press("g")
    page.get_by_text("Import a game or a library").click()
    page.get_by_label("The save, as text").fill("{")
    page.get_by_role("button", name="Import and play on").click()
    expect(page.locator("#games-problem")).to_contain_text("pasted text")
    page.get_by_label("The save, as text").fill(original_save("2,8/0,4").decode())
    page.get_by_role("button", name="Import and play on").click()
    expect_board(page, "2,8/0,4")


@pytest.mark.everyday
def test_a_hint_is_shown_and_recorded(visit, library, saved):
    # After left, the gap is beside a 2, and nine spawns in ten can merge. After right, no spawn can.
    view = start_from(library, "2,4,8,16/4,8,16,32/8,16,32,64/128,128,4,2")
    page = visit()
    page.keyboard.press("i")
    expect(page.locator("#advice tbody th")).to_have_text(["left", "right"])
    expect(page.locator("#advice")).to_contain_text("our default player")
    expect(page.locator("#field .arrow")).to_have_attribute("aria-label", "better: left")
    expect(page.locator("#pad .best")).to_have_attribute("aria-label", "Move left")
    assert saved(page).view(view.id).hints == 1
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#advice")).to_be_hidden()


def test_autoplay_is_recorded_and_stops_when_the_player_moves(visit, library, saved):
    view, _ = played(library, 0)
    page = visit()
    page.keyboard.press("p")
    expect(page.locator("#autoplay")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#points")).not_to_have_text("0")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("b")
    expect(page.locator("#speech")).to_contain_text("Row 1")
    expect(page.locator("#autoplay")).to_have_attribute("aria-pressed", "false")
    now = saved(page).view(view.id)
    expect_board(page, now.board)
    assert now.unranked == ["autoplay"]
    assert now.state.moves - now.autoplayed in (0, 1)


def visit_holding(visit, pattern):
    """The page, and its requests of this pattern, which get no answer until the test lets them go."""
    routes = []
    return visit(routes={pattern: lambda route: routes.append(route)}), routes


def answer(page, routes, count):
    while len(routes) < count:
        page.wait_for_timeout(20)
    with page.expect_response(routes[count - 1].request.url):
        routes[count - 1].continue_()


@pytest.mark.server_only
@pytest.mark.parametrize(("key", "route", "stop"), [("i", "hint", "n"), ("p", "autoplay", "p"), ("p", "autoplay", "n")])
def test_help_that_was_never_shown_is_not_counted(visit, library, key, route, stop):
    view, _ = played(library, 10)
    page, routes = visit_holding(visit, f"**/{route}")
    page.keyboard.press(key)
    expect(page.locator("#status")).to_contain_text("Thinking")
    page.keyboard.press(stop)
    expect(page.locator("#status")).to_contain_text("is saved" if stop == "n" else "Autoplay stopped")
    with page.expect_response(f"**/{route}"):
        routes[0].fulfill(json={"direction": "left", "hint": {}})
    page.keyboard.press("b")
    expect(page.locator("#speech")).to_contain_text("Row 1")
    assert (library.view(view.id).unranked, library.view(view.id).revision) == ([], 10)


@pytest.mark.server_only
def test_a_second_hint_during_the_first_is_answered(visit, library):
    _, game = played(library, 10)
    page, routes = visit_holding(visit, "**/hint")
    page.keyboard.press("i")
    expect(page.locator("#status")).to_contain_text("Thinking")
    press(page, game, game.board.legal_moves()[0])
    page.keyboard.press("i")
    answer(page, routes, 2)
    expect(page.locator("#advice .answer")).to_contain_text("to make")
    answer(page, routes, 1)


def test_double_clicks_and_unplayed_games_add_one_game(visit, library, saved, data):
    view, _ = played(library, 3)
    page = visit()
    page.locator(".scoreboard").get_by_role("button", name="New game").dblclick()
    expect(page.locator("#status")).to_contain_text(f"Game {view.id} is saved")
    page.keyboard.press("n")
    expect(page.locator("#game-title")).to_have_text(f"Game {view.id + 2}")
    page.keyboard.press("g")
    page.get_by_text("Import a game or a library").click()
    page.get_by_label("The save, as text").fill("left over")
    page.get_by_label("Or as a file").set_input_files(data / "save.json")
    page.get_by_role("button", name="Import and play on").dblclick()
    expect(page.locator("#points")).to_have_text("1,320")
    assert [game.id for game in saved(page).games(2)] == [view.id + 3, view.id]


def test_holding_enter_on_erase_only_asks(visit, library, saved):
    view, _ = played(library, 3)
    library.delete(view.id)
    page = visit()
    page.keyboard.press("g")
    page.get_by_text("Deleted games").click()
    page.get_by_label(f"Erase game {view.id}", exact=True).focus()
    for _ in range(4):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(page.get_by_label(f"Really erase game {view.id}", exact=True)).to_be_focused()
    assert saved(page).view(view.id, deleted_too=True)
    page.keyboard.press("Enter")
    expect(page.locator("#games-note")).to_contain_text("for good")
    assert view.id not in [game.id for game in saved(page).games(deleted=True)]


def test_an_imported_score_gets_its_verdict_and_no_tick(visit, library):
    start_from(library, "0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16", 999_999)
    page = visit()
    expect(page.locator("#import-note")).to_contain_text(
        "not added up from moves. The verdict on the import is impossible"
    )
    expect(page.locator("#panel")).not_to_contain_text("sum of merges")


def test_on_a_phone_a_new_game_and_the_answer_to_copy_link_are_in_view(visit):
    page = visit("play?size=3X3&seed=7", **PHONE)
    page.get_by_role("button", name="Start").click()
    expect_board(page, Game(3, 7).board)
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#status")).to_contain_text("link")
    expect(page.locator("#status")).to_be_in_viewport()
    page.get_by_role("button", name="Size and seed").click()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#field")).to_be_in_viewport(ratio=1)


def test_a_board_is_set_up_and_practised_with_grades_that_survive_a_reload(visit, saved):
    page = visit()
    page.keyboard.press("e")
    page.get_by_label("Or type or paste it").fill("2 4 8 16\n4 8 16 32\n8 16 32 64\n128 128 4 8")
    expect(page.get_by_label("Row 4, column 4")).to_have_value("8")
    page.get_by_label("Row 4, column 4").select_option("2")
    page.get_by_role("button", name="Practise from here").click()
    expect_board(page, "2,4,8,16/4,8,16,32/8,16,32,64/128,128,4,2")
    page.keyboard.press("ArrowRight")  # after which no spawn can merge, while nine in ten can after left
    expect(page.locator("#grades li:has(.bad)")).to_contain_text("Move 1. ")
    expect(page.locator("#status")).to_contain_text(re.compile("left", re.IGNORECASE))
    page.keyboard.press("u")
    expect(page.locator("#grades li")).to_contain_text("Move 1, undone.")
    page.reload()
    expect(page.locator("#grades li:has(.bad)")).to_contain_text("Move 1, undone.")
    assert saved(page).games(1)[0].unranked == ["practice", "undo"]


def test_a_link_to_a_board_that_cannot_be_played_opens_the_editor_on_it(visit):
    page = visit("play?board=2,4/6,<b>&practice=1")
    expect(page.locator("#editor-problem")).to_contain_text("'6' is not a tile")
    expect(page.get_by_label("Or type or paste it")).to_have_value("2,4/6,<b>")


@pytest.mark.server_only
def test_a_hint_in_a_formation_gives_its_chance(visit):
    page = visit("play?board=16384,4096,1024,256/8192,2048,512,128/2,2,2,4/0,0,2,2&score=100&practice=1")
    expect(page.locator("#points")).to_have_text("100")
    page.keyboard.press("i")
    expect(page.locator("#advice tbody tr", has_text="right")).to_contain_text("78.2")


PASTED = "2,4,8,16/0,0,0,0/0,0,0,0/0,0,0,2"


@pytest.mark.parametrize("change", ["paste", "cell", "size"])
def test_a_games_score_is_not_carried_over_to_another_board(visit, library, saved, change):
    _, game = played(library, 50)
    page = visit()
    page.keyboard.press("e")
    expect(page.locator("#editor [name=score]")).to_have_value(str(game.score))
    if change == "paste":
        page.get_by_label("Or type or paste it").fill(PASTED)
    else:
        page.locator("#editor").get_by_label("Rows" if change == "size" else "Row 1, column 1").select_option("8")
    page.get_by_role("button", name="Practise from here").click()
    expect(page.locator("#practice")).to_be_visible()
    copy = saved(page)
    again = copy.import_game(records.encode(copy.record(copy.resume().id)).data, "export")
    assert (again.score, again.finding) == (0, None)


def test_a_position_that_was_set_up_outlasts_a_closed_editor_and_a_new_game(visit, saved):
    page = visit(**PHONE)
    page.keyboard.press("e")
    page.locator("#editor [name=score]").fill("68")
    page.get_by_label("Or type or paste it").fill(PASTED)
    assert page.get_by_label("Or type or paste it").evaluate("box => box.scrollHeight <= box.clientHeight")
    page.keyboard.press("Escape")
    page.keyboard.press("e")
    page.get_by_role("button", name="Practise from here").click()
    expect_board(page, PASTED)
    page.keyboard.press("n")
    expect(page.locator("#status")).to_contain_text("is saved")
    assert (str(saved(page).games(2)[1].board), saved(page).games(2)[1].score) == (PASTED, 68)


@pytest.mark.server_only
def test_the_status_line_takes_back_what_no_longer_holds(visit, library):
    view, _ = played(library, 10)
    page, _ = visit_holding(visit, "**/hint")
    page.keyboard.press("i")
    expect(page.locator("#status")).to_contain_text("Thinking")
    page.keyboard.press("Escape")
    expect(page.locator("#status")).to_be_empty()
    page.keyboard.press("n")
    expect(page.locator("#status")).to_contain_text("Go back to it")
    page.keyboard.press("g")
    page.get_by_label(f"Delete game {view.id}", exact=True).click()
    expect(page.locator("#status")).to_be_empty()


def test_a_second_tab_follows_the_best_score_and_a_game_that_held_nothing(visit, library):
    view, game = played(library, 0, size=(2, 7))
    first = visit()
    second = first.context.new_page()
    second.goto(first.url)
    expect_board(second, game.board)
    first.keyboard.press("n")
    expect(second.locator("#game-title")).to_have_text(f"Game {view.id + 1}")
    expect(second.locator("#status")).not_to_contain_text("deleted")

    for key in "asdw":
        first.keyboard.press(key)
    expect(second.locator("#status")).to_contain_text("gone on in another window")
    second.keyboard.press("n")
    expect(second.locator("#game-title")).to_have_text(f"Game {view.id + 2}")
    for key in "asdw" * 5:
        first.keyboard.press(key)
    first.keyboard.press("b")
    expect(first.locator("#speech")).to_contain_text("Row 1")
    expect(second.locator("#best")).to_have_text(first.locator("#points").inner_text())


DROP = """(bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(bytes)], "library (1).sqlite3"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.mark.everyday
def test_a_downloaded_library_is_loaded_once_however_it_is_given(visit, library, saved, data, tmp_path):
    mine, _ = played(library, 7)
    with Library(tmp_path / "other") as other:
        _, game = played(other, 12, seed=3)
        download = other.copy()
    page = visit("play?import")
    before = len(saved(page).games())
    page.get_by_label("Or as a file").set_input_files({"name": "library", "mimeType": "", "buffer": download})
    page.get_by_role("button", name="Import and play on").click()
    expect(page.locator("#status")).to_have_text("Loaded the library: 1 game added.")
    expect_board(page, game.board)

    page.get_by_role("link", name="Audit").click()
    page.evaluate(DROP, list(download))
    expect(page.locator("#status")).to_have_text("The library holds no game that is not here already.")
    page.evaluate(DROP, list((data.parent / "library" / "fixtures" / "library-0.1.0.sqlite3").read_bytes()))
    expect(page.locator("#status")).to_have_text("Loaded the library: 3 games added.")
    assert (len(saved(page).games()), saved(page).view(mine.id).state) == (before + 4, mine.state)


@pytest.mark.server_only
def test_the_mistakes_of_all_saved_games_are_drilled_and_the_drill_survives_a_reload(visit, home):
    with Library() as library:
        played(library, 1000)
    with Server(home) as server:
        page = visit(url=server.url, **PHONE)
        page.get_by_role("button", name="Saved games").tap()
        page.locator("#games").get_by_role("button", name="Practise my mistakes").tap()
        expect(page.locator("#status")).to_contain_text("of game 1 you played")
        question = page.locator("#status").inner_text()
        page.reload()
        expect(page.locator("#status")).to_have_text(question)
        mistake = page.locator("#field .arrow").get_attribute("aria-label").removeprefix("played: ")
        page.get_by_label(f"Move {mistake}").tap()
        expect(page.locator("#status")).to_contain_text("This one will come back")
        page.get_by_role("button", name="Next mistake").tap()
        expect(page.locator("#status")).to_contain_text("Find a better move")
        expect(page.locator("#status")).not_to_have_text(question)
