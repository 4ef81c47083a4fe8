import asyncio
import contextlib
import functools
import re
import threading

import pytest
from textual.events import Key

from exact2048 import Board, Direction, Game, players
from exact2048.library import Library, LibraryError, advice
from exact2048.rules import State
from exact2048.tui import GameApp, playing
from tests.library.helpers import play, played, save_of


def piloted(test):
    """Run an async test without a plugin."""

    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


@pytest.fixture
def library(home, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setattr(playing, "CATCH_UP_SECONDS", 3600)
    monkeypatch.setattr(playing, "AUTOPLAY_SECONDS", 0.01)
    with Library() as opened:
        yield opened


@contextlib.asynccontextmanager
async def start(library, view=None, window=(80, 24)):
    async with GameApp(library, view or library.new_game(seed=2048)).run_test(size=window) as pilot:
        await pilot.pause()  # the first frame is laid out after the window's size is known
        yield pilot


def strips(pilot):
    return pilot.app.screen._compositor.render_strips()


def seen(pilot):
    """The characters in the window."""
    return "\n".join(strip.text for strip in strips(pilot))


def seen_tiles(pilot):
    """The numbers inside the board's part of the window, in reading order."""
    left, top, width, height = pilot.app.screen.query_one("#board").region
    lines = seen(pilot).split("\n")[top : top + height]
    return [int(word) for line in lines for word in re.findall(r"\d+", line[left : left + width])]


def tiles_of(board):
    return [tile for row in board.rows for tile in row if tile]


async def until(pilot, text):
    async with asyncio.timeout(120):
        while text not in seen(pilot):
            await pilot.pause(0.02)


@piloted
async def test_every_set_of_keys_plays_the_seeds_game_in_order_however_fast_they_come(library):
    game = Game(seed=2048)
    async with start(library) as pilot:
        for keys in [("up", "right", "down", "left"), "wdsa", "kljh", "WDSA", "KLJH"] * 2:
            for direction, key in zip(Direction, keys, strict=True):
                game.move(direction)
                pilot.app.post_message(Key(key, key if len(key) == 1 else None))
        await pilot.press("x")
        await pilot.pause()
        assert seen_tiles(pilot) == tiles_of(game.board)
        assert re.search(rf"Score (\+\d+)? +{game.score}\b", seen(pilot))
    assert library.resume().state == game.state


@piloted
async def test_the_panel_shows_the_identity_and_the_luck(library):
    async with start(library, library.new_game(2, seed=1)) as pilot:  # opens with a 4 and a 2
        for line in ("T +10", "W +6", "4b +4", "= Score +0", "Expected +0.2", "In points +-3.2", "seed 1"):
            assert re.search(rf"{line}\b", seen(pilot)), line


@piloted
async def test_a_blocked_swipe_names_the_legal_ones(library):
    async with start(library, library.import_game(save_of("2,4/0,0"), "save")) as pilot:
        await pilot.press("left")
        assert re.search(r"Nothing moves left. You can move down. *\n", seen(pilot))


@piloted
async def test_undo_is_recorded_and_ends_what_counts_for_best_score(library):
    async with start(library) as pilot:
        await pilot.press("u")
        assert "no move to undo" in seen(pilot) and "Not for best" not in seen(pilot)
        await pilot.press("up", "u")
        assert seen_tiles(pilot) == tiles_of(Game(seed=2048).board)
        assert "Best counts 4, before" in seen(pilot) and "only your first 4 points count" in seen(pilot)
    assert library.resume().undos == 1


@piloted
async def test_the_win_waits_for_keep_playing(library):
    async with start(library, library.import_game(save_of("1024,1024,0/0,0,0/0,0,0"), "save")) as pilot:
        await pilot.press("left", "down", "i", "p")
        assert "You made 2048!" in seen(pilot) and library.resume().state.moves == 1
        await pilot.press("c", "down")
        assert "You made 2048!" not in seen(pilot) and library.resume().state.moves == 2


@pytest.mark.parametrize(
    ("board", "banner"), [("4,4/16,32", "Game over. 8 points"), ("1024,1024/8,16", "Game over. You made 2048")]
)
@piloted
async def test_the_end_is_announced(library, board, banner):
    async with start(library, library.import_game(save_of(board), "save")) as pilot:
        await pilot.press("left", "up")
        assert banner in seen(pilot)


@piloted
async def test_a_new_game_takes_a_size_and_a_seed_and_the_old_one_can_be_resumed(library):
    old = play(library, library.new_game(seed=1), 3)
    async with start(library, old) as pilot:
        await pilot.press("n", "escape", "n", "9", "enter")
        assert "9 is out of range" in seen(pilot)
        await pilot.press("backspace", "3", "x", "5", "down", *"[b]", "enter")
        assert "'[b]' is not a whole number" in seen(pilot) and len(library.games()) == 1
        await pilot.press("ctrl+u", "7", "enter")
        await until(pilot, "3x5 · seed 7")
        assert library.resume().board == Game((3, 5), seed=7).board
        await pilot.press("g", "down", "enter")
        await until(pilot, "4x4 · seed 1")
    assert library.resume() == old


@piloted
async def test_keys_typed_ahead_of_a_dialog_land_where_they_were_meant(library):
    keys = "n 3 x 6 backspace 5 tab 7 enter a s question_mark w enter d g j enter w"
    async with start(library, play(library, library.new_game(seed=2048), 1)) as pilot:
        for key in keys.split():
            pilot.app.post_message(Key(key, key if len(key) == 1 else None))
        await pilot.press("x")
    first, second = played(Game(seed=2048), 1), Game((3, 5), seed=7)
    first.move("up"), second.move("left"), second.move("down"), second.move("right")
    assert [view.state for view in library.games()] == [first.state, second.state]


@piloted
async def test_without_colour_the_chosen_game_still_stands_out(library, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    library.new_game(5)
    async with start(library) as pilot:
        await pilot.press("g", "down")
        marked = "".join(part.text for strip in strips(pilot) for part in strip if part.style and part.style.underline)
        assert "5x5" in marked and "4x4" not in marked


@piloted
async def test_keys_do_not_reach_the_game_through_the_help(library):
    async with start(library) as pilot:
        await pilot.press("question_mark", "up", "d")
        assert "Start or stop autoplay" in seen(pilot)
        await pilot.press("escape")
        assert "Start or stop autoplay" not in seen(pilot)
    assert library.resume().revision == 0


@piloted
async def test_a_stale_window_is_told_and_catches_up_without_playing_its_key(library):
    async with start(library) as pilot:
        now = play(library, library.resume(), 4)
        await pilot.press(now.legal[0].word)
        assert "another window" in seen(pilot) and seen_tiles(pilot) == tiles_of(now.board)
    assert library.resume() == now


@piloted
async def test_an_idle_window_follows_another_and_learns_of_a_deletion(library, monkeypatch):
    monkeypatch.setattr(playing, "CATCH_UP_SECONDS", 0.05)
    async with start(library) as pilot:
        now = play(library, library.resume(), 4)
        await until(pilot, "another window")
        assert seen_tiles(pilot) == tiles_of(now.board)
        library.delete(now.id)
        await until(pilot, "was deleted")
        await pilot.press("up", "n", "enter")
        await until(pilot, "game 2")


@piloted
async def test_a_move_that_cannot_be_stored_is_not_shown(library):
    view = library.new_game(8, seed=1)
    library._connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(LibraryError, match="disk is full"):
        play(library, view, 100)
    view = library.resume()
    async with start(library, view) as pilot:
        await pilot.press(view.legal[0].word)
        assert "disk is full" in seen(pilot) and seen_tiles(pilot) == tiles_of(view.board)


@pytest.mark.parametrize("plain", [False, True])
@piloted
async def test_every_size_fits_80_by_24_with_its_panel(library, monkeypatch, plain):
    if plain:
        monkeypatch.setenv("NO_COLOR", "1")
    async with start(library) as pilot:
        for side in range(2, 9):
            board = Board(
                [[2 ** (1 + (row * side + column) // 2 % 16) for column in range(side)] for row in range(side)]
            )
            pilot.app.playing._show(library.import_game(save_of(str(board), keep_playing=True), "save"))
            await pilot.pause()
            assert seen_tiles(pilot) == tiles_of(board)
            assert all(text in seen(pilot) for text in ("Score", "Expected", "imported", "←↑↓→ move", "q quit"))


@piloted
async def test_a_small_window_drops_the_panel_and_a_tiny_one_says_what_it_needs(library):
    async with start(library, window=(40, 11)) as pilot:
        await pilot.press("up")
        assert "too small" in seen(pilot) and "needs 30x12" in seen(pilot)
        await pilot.resize_terminal(30, 12)
        await until(pilot, "Score 0")
        assert seen_tiles(pilot) == tiles_of(Game(seed=2048).board) and "Expected" not in seen(pilot)
        await pilot.resize_terminal(80, 17)
        await until(pilot, "In points")
        assert seen_tiles(pilot) == tiles_of(Game(seed=2048).board) and "q quit" in seen(pilot)
        await pilot.resize_terminal(20, 5)
        await until(pilot, "too")
        await pilot.press("q")
        assert pilot.app.return_code == 0


@piloted
async def test_a_hint_is_recorded_and_shown_but_not_played(library):
    view = library.import_game(save_of("2,4,8,16/0,0,0,0/0,0,0,0/0,0,0,0"), "save")
    async with start(library, view) as pilot:
        await pilot.press("i")
        await until(pilot, "Down: ")
    assert (library.resume().hints, library.resume().state) == (1, view.state)


SNAKE = Board.parse("16384,4096,1024,256/8192,2048,512,128/2,2,2,4/0,0,2,2")


@piloted
async def test_a_hint_in_a_formation_gives_its_chance_and_practice_judges_the_move(library):
    async with start(library, library.practise(State(SNAKE), seed=1)) as pilot:
        await pilot.press("i")
        await until(pilot, "Press i for more")
        await pilot.press("i")
        await until(pilot, "snake8")
        await pilot.press("escape", "right")
        await until(pilot, advice.grade_move(SNAKE, Direction.RIGHT).sentence[:40])
    assert (library.resume().best, library.resume().unranked) == (0, ["practice", "hints"])


@piloted
async def test_in_a_window_of_40_by_12_the_help_and_the_list_keep_their_columns(library):
    async with start(library, play(library, library.new_game(seed=1), 3), window=(40, 12)) as pilot:
        await pilot.press("question_mark")
        await until(pilot, "Arrows")
        texts = [line[1:-2] for line in seen(pilot).splitlines()[1:7]]
        assert {len(text[9:]) - len(text[9:].lstrip()) for text in texts} == {0}
        await pilot.press("escape", "g")
        await until(pilot, "Saved games")
        heading, row = (line[1:-1].split() for line in seen(pilot).splitlines() if "Size" in line or "4x4" in line)
        assert (heading, row) == (["Game", "Size", "Score", "Top", "tile"], ["1", "4x4", "0", "4"])


@piloted
async def test_a_game_without_moves_is_dropped_for_a_new_one(library):
    async with start(library) as pilot:
        await pilot.press("n", "enter", "n", "enter")
        await pilot.pause()
    assert [view.id for view in library.games()] == [3]


@piloted
async def test_a_game_is_deleted_and_restored_in_the_list(library):
    older, newer = (play(library, library.new_game(seed=seed), 3) for seed in (1, 2))
    async with start(library, newer) as pilot:
        await pilot.press("g", "x")
        await until(pilot, "Deleted game 2")
        assert seen_tiles(pilot) == tiles_of(older.board) and library.games() == [library.view(1)]
        await pilot.press("g", "down")
        await until(pilot, "deleted")
        await pilot.press("enter")
        await until(pilot, "seed 2")
    assert library.resume().state == newer.state


@piloted
async def test_autoplay_is_recorded_and_stops_at_a_key(library):
    async with start(library) as pilot:
        await pilot.press("p")
        async with asyncio.timeout(120):
            while library.resume().state.moves < 3:
                await asyncio.sleep(0.02)
        await pilot.press("p")
        stopped = library.resume()
        await pilot.pause(0.2)
        assert "Autoplay stopped" in seen(pilot)
    assert library.resume() == stopped
    assert (stopped.autoplayed, stopped.best) == (stopped.state.moves, 0)


@piloted
async def test_autoplay_stops_at_the_win(library):
    view = library.import_game(save_of("1024,1024,8,16/8,16,32,64/16,32,64,128/32,64,128,256"), "save")
    async with start(library, view) as pilot:
        await pilot.press("p")
        await until(pilot, "You made 2048")
        await pilot.pause(0.1)
    assert library.resume().revision == 1


@piloted
async def test_play_goes_on_during_a_search_and_its_late_answer_is_dropped(library, monkeypatch):
    searching, release, hint = threading.Event(), threading.Event(), players.hint
    monkeypatch.setattr(players, "hint", lambda board, **_: (searching.set(), release.wait(60), hint(board))[-1])
    async with start(library) as pilot:
        await pilot.press("i")
        await asyncio.to_thread(searching.wait, 60)
        await pilot.press("up")
        assert library.resume().state.moves == 1
        release.set()
        await pilot.pause(0.2)
        assert "Press i for more" not in seen(pilot)
    assert library.resume().unranked == []


@piloted
async def test_a_search_that_fails_is_reported_and_not_counted(library, monkeypatch):
    def fail(board, **options):
        raise MemoryError("no room")

    monkeypatch.setattr("exact2048.players.choose", fail)
    async with start(library) as pilot:
        await pilot.press("p")
        await until(pilot, "No answer: no room")
    assert library.resume().unranked == []


@piloted
async def test_a_lost_game_leads_to_its_mistakes_one_after_another(library):
    async with start(library, play(library, library.new_game(seed=3), 1000)) as pilot:
        await pilot.press("m")
        await until(pilot, "Find a better move")
        first = library.resume()
        await pilot.press(first.graded.question.mistake.played.word)
        await until(pilot, "Accuracy")
        assert "come back" in " ".join(seen(pilot).split())
        await pilot.press("u")
        await until(pilot, "undone")
        await pilot.press("m")
        await until(pilot, "Find a better move")
        assert library.resume().board != first.board and len(library.games()) == 2
