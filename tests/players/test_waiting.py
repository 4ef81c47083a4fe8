"""What a hint does while nothing is compiled, and where nothing can be."""

import json
import subprocess
import sys
import time

import pytest

from exact2048 import Board
from exact2048.players import Effort, choose, hint
from exact2048.players.effort import PLAY
from exact2048.players.search import warmup
from exact2048.show.terminal import as_text

BOARD = Board.parse("2,4,8,16/4,8,16,32/0,16,32,64/128,128,4,2")
SNAKE = "16384,4096,1024,256/8192,2048,512,128/2,2,2,4/0,0,2,2"


@pytest.fixture
def started(monkeypatch, tmp_path):
    """A fresh installation, in which the compiling is only recorded."""
    commands = []
    monkeypatch.setattr(warmup, "_marker", lambda state, size: tmp_path / "kernels" / state)
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: commands.append(command))
    return commands


def test_the_first_hints_are_provisional_and_start_one_compiler(started):
    first, second = hint(BOARD, wait=False), hint(BOARD, wait=False)
    assert (first.provisional, second.provisional, len(started)) == (True, True, 1)
    assert "provisional" in as_text(first.blocks())
    assert first.values == pytest.approx(hint(BOARD, effort=Effort(depth=first.searched.depth)).values)
    assert hint(BOARD, wait=False) == hint(BOARD) != first


def test_a_compiler_that_died_is_started_again(started, monkeypatch):
    hint(BOARD, wait=False)
    monkeypatch.setattr(warmup, "_GIVE_UP_SECONDS", -1)
    hint(BOARD, wait=False)
    assert len(started) == 2


def test_a_stated_effort_and_autoplay_wait_for_the_compiled_search(started):
    assert choose(BOARD) == choose(BOARD, PLAY.effort((4, 4), True))
    assert not hint(BOARD, effort=Effort(depth=2), wait=False).provisional
    assert not started


@pytest.mark.slow
def test_the_compiling_outlives_the_command(tmp_path, monkeypatch):
    def ask():
        command = [sys.executable, "-m", "exact2048", "hint", str(BOARD), "--json"]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert json.loads(ask().stdout)["provisional"]
    for _ in range(300):
        if warmup.is_ready((4, 4)):
            break
        time.sleep(1)
    later = ask()
    assert (json.loads(later.stdout)["provisional"], later.stderr) == (False, "")


def test_without_numba_or_threads_it_hints_plays_and_reviews():
    script = f"""
import json, sys, threading
sys.modules["numba"] = threading.Thread.start = None
from exact2048 import Board, Game, InputError, players
played, game = players.play((2, 3), seed=1), Game((2, 3), seed=1)
assert all(map(game.move, played.record.directions)) and game.over and game.score == played.score
found = players.review(played.record, marks=1)
assert found.ending and found.score == game.score
assert players.choose(Board.parse("2,4,8,16/4,8,16,32/8,16,32,64/128,128,4,2")).word == "left"
try:
    players.solve(2)
except InputError as error:
    print(json.dumps([round(max(players.hint(Board.parse("{SNAKE}")).chances.values()), 6), error.cause]))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert run.stderr == ""
    assert json.loads(run.stdout) == [
        0.782384,
        "building a table needs Numba, which is missing",
    ]
