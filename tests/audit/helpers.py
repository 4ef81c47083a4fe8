import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from exact2048 import Game, records
from exact2048.rules.policies import play

B1320 = "0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16"
DOUBTFUL = Path(__file__).parent / "data"
"""Replays that once passed plainly: one with rigged spawns, the same with retries declared, and a set-up start."""
MAKE_CASE = Path(__file__).parents[2] / "examples" / "make_case.py"


def game_of(seed, moves=150, size=4):
    return play(Game(size, seed), "corner", moves)


def record_of(seed, moves=150, size=4):
    """Without its seed, as most formats are."""
    return replace(records.Record.from_game(game_of(seed, moves, size)), seed=None)


def save(path, record):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(records.encode(record, records.format_for(path, None)).data)
    return path


def make_case(folder):
    subprocess.run([sys.executable, MAKE_CASE, folder], check=True, capture_output=True)
    return folder


def said(line):
    return " ".join(line["reasons"])
