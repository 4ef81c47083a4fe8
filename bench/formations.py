"""Building formation tables on all cores, beside the `analysis/` programs of macroxue/2048-ai on their two threads."""

import argparse
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from timing import machine

from exact2048 import Board, players
from exact2048.files import cache_folder

CASES = {
    "snake8": ("snake8", "ffffffff11120011", 256),
    "pdf8": ("pdf8", "fff0fff0ff211111", 256),
    "L3": ("dpdf", "fff0fff012110011", 128),
}
"""For each formation: the peer's program, a position whose chance both must give, and the goal."""


class Timing(NamedTuple):
    command: float
    """Seconds from the start of the process to its end, with the table written."""
    cpu: float
    """The same in CPU seconds, which other work on the machine changes less."""
    solving: float
    """For us, the call of `solve_formation`, writing included. For the peer, until it says that it has computed."""
    chance: float


def children_cpu():
    return os.times().children_user + os.times().children_system


def show(name, command, cpu, solving, chance=None):
    print(f"  {name:<9}  command {command:6.2f}  its CPU {cpu:6.2f}  solving {solving:6.2f}", end="")
    print("" if chance is None else f"  chance {chance:.6f}", flush=True)


def ours(name, code, goal, folder):
    os.environ["EXACT2048_HOME"] = str(folder)
    started = time.perf_counter()
    table = players.solve_formation(name, goal).table
    solving = time.perf_counter() - started
    table.unlink()
    command = [sys.executable, "-m", "exact2048", "solve", "--formation", name, "--goal", str(goal)]
    started, spent = time.perf_counter(), children_cpu()
    subprocess.run(command, capture_output=True, check=True)
    seconds, cpu = time.perf_counter() - started, children_cpu() - spent
    found = players.hint(Board.parse(code), formation=name, goal=goal, effort=players.Effort(depth=1), horizon=1)
    table.unlink()
    return Timing(seconds, cpu, solving, max(found.chances.values()))


def theirs(program, code, goal, folder):
    """Two of the programs print their whole table. The third keeps it in memory, and answers questions."""
    tiles = " ".join(str(2 ** int(digit) if int(digit) else 0) for digit in code.replace("f", ""))
    question, output = folder / "question.txt", folder / "table.txt"
    question.write_text(tiles + "\n", encoding="ascii")
    started, spent = time.perf_counter(), children_cpu()
    with question.open("rb") as asked, output.open("wb") as written, output.open("rb") as watched:
        peer, said = subprocess.Popen([program.resolve(), str(goal)], stdin=asked, stdout=written), b""
        while b"done" not in said and peer.poll() is None:
            time.sleep(0.01)
            said += watched.read(4096)
        solving = time.perf_counter() - started
        peer.wait()
    seconds, cpu = time.perf_counter() - started, children_cpu() - spent
    answer = re.search(rf"{tiles},?\s+\w+,? ([01]\.\d+)".encode(), output.read_bytes())
    if not answer:
        sys.exit(f"{program} did not answer as the programs of macroxue/2048-ai do.")
    return Timing(seconds, cpu, solving, float(answer[1]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="the peer's analysis folder, with snake8, pdf8 and dpdf built")
    parser.add_argument("--only", choices=CASES, action="append")
    options = parser.parse_args()
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))
    print(f"{machine()}. Seconds, with compiling left out on both sides.")
    with tempfile.TemporaryDirectory() as temporary:
        ours("0-11:12", "ffffffffffff1100", 8, Path(temporary))  # compiles
        for name in options.only or CASES:
            program, code, goal = CASES[name]
            we = ours(name, code, goal, Path(temporary))
            print(f"{name} for {goal}")
            show("exact2048", *we)
            if options.peer:
                it = theirs(options.peer / program, code, goal, Path(temporary))
                show(program, *it)
                show("ratio", *(its / (our or math.nan) for its, our in zip(it[:3], we[:3], strict=True)))
    if not options.peer:
        print("No peer was given, so there is no ratio. Pass --peer FOLDER.")


if __name__ == "__main__":
    main()
