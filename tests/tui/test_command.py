"""`exact2048 play` as a process, on a real pseudo-terminal."""

import os
import re
import select
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from exact2048 import Game, records
from exact2048.library import Library
from tests.library.helpers import play, played

pty = pytest.importorskip("pty")

COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:[34][0-8]|9[0-7]|10[0-7])[;m]")
PLAY = """
import atexit, sys
atexit.register(lambda: print("heavy:", sorted({"numba", "scipy"} & set(sys.modules))))
from exact2048.cli import main
main()
"""
ENDLESS_SEARCH = """
import os, time
from exact2048.library import advice
advice.hint = lambda board: (os.write(1, b"searching"), time.sleep(3600))
"""


class Terminal:
    def __init__(self, process, descriptor):
        self.process, self.descriptor, self.shown = process, descriptor, ""

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def wait_for(self, text):
        deadline = time.monotonic() + 120  # a blinking cursor keeps the output coming
        while text not in self.shown:
            assert time.monotonic() < deadline, self.shown
            assert select.select([self.descriptor], [], [], 60)[0], self.shown
            self.shown += os.read(self.descriptor, 65536).decode(errors="replace")


@contextmanager
def terminal(*options, prepare="", **variables):
    ours, theirs = pty.openpty()
    environment = os.environ | {
        "TERM": "xterm-256color",
        "COLUMNS": "80",
        "LINES": "24",
        "NO_COLOR": "",
        "COLORTERM": "",
    }
    environment |= variables
    command = [sys.executable, "-c", prepare + PLAY, "play", *options]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        try:
            yield Terminal(process, ours)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_a_killed_game_resumes_where_it_was_and_loads_nothing_heavy():
    game = Game((3, 4), seed=5)
    for direction in ("left", "down", "right", "up"):
        assert game.move(direction)
    game.undo()
    with terminal("--size", "3x4", "--seed", "5") as first:
        first.wait_for("quit")
        first.type("\x1b[Dsl\x1b[Au")
        first.wait_for("Move undone")
    assert COLOUR.search(first.shown)
    with terminal() as second:
        second.wait_for("Resumed after 3 moves")
        second.type("q")
        second.wait_for(f"Game 1 (seed 5): {game.score} points in 3 moves.\r\nheavy: []")
        assert second.process.wait(60) == 0
    with Library() as library:
        assert library.resume().state == game.state


@pytest.mark.parametrize("saved", [True, False], ids=["saved game", "file"])
def test_practice_starts_before_any_move_of_a_game(tmp_path, saved):
    with Library() as library:
        view = play(library, library.new_game(seed=1), 30)
        (tmp_path / "replay").write_bytes(records.encode(library.record(view.id)).data)
        with terminal("--game", "1" if saved else tmp_path / "replay", "--move", "21") as practice:
            practice.wait_for("Practice")
        view, before = library.resume(), played(Game(seed=1), 20)
    assert (view.board, view.score, view.practice, view.seed != 1) == (before.board, before.score, True, True)


def test_no_color_means_no_colour_at_all():
    with terminal(NO_COLOR="1") as plain:
        plain.wait_for("┼")
        plain.type("n")
        plain.wait_for("Esc close")
        plain.type("\x03")
        plain.wait_for("heavy")
    assert not COLOUR.search(plain.shown)


def test_sixteen_colours_get_a_grid_and_sigterm_gives_the_terminal_back():
    with terminal(TERM="xterm") as old:
        old.wait_for("┼")
        old.process.terminate()
        old.wait_for("0 points in 0 moves")
        assert "\x1b[?1049l" in old.shown


def test_quitting_does_not_wait_for_a_search():
    with terminal(prepare=ENDLESS_SEARCH) as slow:
        slow.wait_for("quit")
        slow.type("i")
        slow.wait_for("searching")
        slow.type("q")
        slow.wait_for("heavy")
        assert slow.process.wait(60) == 0
    with Library() as library:
        assert library.resume().hints == 0


def test_a_dumb_terminal_is_refused():
    with terminal(TERM="dumb") as dumb:
        dumb.wait_for("cannot move its cursor")
        assert dumb.process.wait(60) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "needs a terminal"),
        (["--size", "9x9"], "from 2 to 8"),
        (["--seed", "-1"], "out of range"),
        (["--game", "1", "--seed", "2"], "its own size and seed"),
        (["--move", "3"], "Give --game too"),
    ],
)
def test_a_game_that_cannot_start_says_why_and_stores_nothing(cli, home, options, message):
    result = cli("play", *options)
    assert (result.exit_code, result.stdout, list(home.iterdir())) == (2, "", [])
    assert message in result.stderr
