import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from exact2048 import InputError, simulate
from exact2048.simulation import output


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "games.csv"
    simulate(2000, 6, out=path)
    return path


@pytest.mark.parametrize("length", [0, 9, 30, 35, 50_000, -1, None])
def test_a_table_cut_anywhere_resumes_to_the_whole(table, monkeypatch, length):
    monkeypatch.setattr(output, "_BLOCK_BYTES", 9000)
    whole, expected = table.read_bytes(), simulate(2000, 6)
    table.write_bytes(whole[:length])
    resumed = simulate(2000, 6, out=table, resume=True)
    assert table.read_bytes() == whole
    assert resumed.summary == expected.summary
    assert (resumed.boards == expected.boards).all()
    assert resumed.new_moves == expected.moves[max(0, whole[:length].count(b"\n") - 1) :].sum()


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"seed": 7}, "is not the one that this seed"),
        ({"policy": "greedy"}, "is not the one that this seed"),
        ({"max_moves": 250}, "is not the one that this seed"),
        ({"target": 256}, "is not the one that this seed"),
        ({"board": "2,2/0,0"}, "with these settings"),
        ({"size": 2}, "not those of 2x2 games"),
        ({"games": 1999}, "more than 1,999 games"),
        ({"resume": False}, "already exists"),
    ],
)
def test_other_settings_leave_the_table_alone(table, changed, message):
    before = table.read_bytes() + b"2000,"
    table.write_bytes(before)
    with pytest.raises(InputError, match=message):
        simulate(**{"games": 3000, "seed": 6, "resume": True, "out": table} | changed)
    assert table.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda lines: [b"my notes"],
        lambda lines: lines[:5] + lines[6:],
        lambda lines: [*lines[:5], b"\xff\x00,junk\n", *lines[5:]],
        lambda lines: [lines[0], b"\n"],
        lambda lines: [line.replace(b"\n", b"\r\n") for line in lines],
    ],
)
def test_a_file_that_simulate_did_not_write_is_left_alone(table, damage):
    before = b"".join(damage(table.read_bytes().splitlines(keepends=True)))
    table.write_bytes(before)
    with pytest.raises(InputError, match="as `simulate` writes"):
        simulate(3000, 6, out=table, resume=True)
    assert table.read_bytes() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_reported():
    with pytest.raises(InputError, match="No space left"):
        simulate(10, 1, out="/dev/full")


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("threads", ["1", "2"])
def test_ctrl_c_stops_a_run_that_can_then_be_resumed(tmp_path, threads):
    table = tmp_path / "games.csv"
    command = [sys.executable, "-m", "exact2048", "simulate", "--games", "4e9", "--seed", "6", "--threads", threads]
    with subprocess.Popen(
        [*command, "--out", table],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            while child.poll() is None and (not table.exists() or table.stat().st_size < 1000):
                time.sleep(0.01)
            child.send_signal(signal.SIGINT)
            message = child.communicate(timeout=60)[1]
        finally:
            child.kill()
    assert child.returncode == 130
    assert "--seed 6 --resume" in message and "Traceback" not in message
    games = table.read_bytes().count(b"\n") + 100
    simulate(games, 6, out=table, resume=True, keep=False)
    simulate(games, 6, out=tmp_path / "whole.csv", keep=False)
    assert table.read_bytes() == (tmp_path / "whole.csv").read_bytes()
