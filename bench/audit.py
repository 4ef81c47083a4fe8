"""`exact2048 audit` as a whole process on one core, beside a bare replay of the same games through `Game`."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from itertools import count, cycle
from pathlib import Path
from typing import NamedTuple

from opponents import LINES, SNAKE, Setup, play
from timing import all_rates, checkout, machine, one_core, ratio, repeated

from exact2048 import Board, Game, records

BARE = "bare replay through Game"
DISTINCT_MOVES = 200_000
KINDS = {
    "usual": Setup(LINES, careful=True, most_moves=20_000),
    "short": Setup(SNAKE),
    "5x5": Setup(SNAKE, rows=5, columns=5, most_moves=20_000),
}
# A child's peak memory starts at its parent's, so a small process stands between.
WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


class Run(NamedTuple):
    moves: int
    seconds: float
    megabytes: float

    @property
    def rate(self):
        return self.moves / self.seconds


def games_of(setup):
    games, seeds = [], count()
    while sum(len(game.directions) for game in games) < DISTINCT_MOVES:
        games.append(play(setup, next(seeds)))
    return games


def fill(folder, games, moves):
    """Write 2048verse files, and count them. Games repeat, but each copy is read and tested in full."""
    folder.mkdir()
    files = cycle([(records.encode(game, "verse").data, len(game.directions)) for game in games])
    for number, (data, length) in enumerate(files, 1):
        (folder / f"{number}.vrs").write_bytes(data)
        if (moves := moves - length) <= 0:
            return number
    return 0


def audit(path, home, source=None):
    """Moves are counted from the verdicts, each of which must have its tests."""
    environment = os.environ | {"EXACT2048_HOME": str(home), "NUMBA_CACHE_DIR": str(home)}
    environment |= {"PYTHONPATH": str(source)} if source else {}
    command = [sys.executable, "-c", WATCHER, sys.executable, "-m", "exact2048", "audit", "--json", path]
    with tempfile.TemporaryFile() as output:
        watched = subprocess.run(command, env=environment, stdout=output, stderr=subprocess.PIPE, check=True)
        output.seek(0)
        moves = [result["tests"] and result["moves"] for result in map(json.loads, output)]
    if not (moves and all(moves)):
        sys.exit(f"Not every game in {path} was tested.")
    seconds, peak = map(float, watched.stderr.split())
    return Run(sum(moves), seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))


def draws_of(record):
    """The draws that make `Game` spawn what the record holds."""
    board, draws = Board.empty(record.size), []
    steps = [(None, spawn) for spawn in record.opening]
    for direction, spawn in steps + [(way, record.spawn(move)) for move, way in enumerate(record.directions)]:
        board = board if direction is None else board.slide(direction).board
        empty = [(r, c) for c in range(record.size[1]) for r in range(record.size[0]) if not board[r, c]]
        draws += [0.95 * (spawn.tile == 4), (empty.index(spawn.cell) + 0.5) / len(empty)]
        board = board.place(*spawn)
    return draws


def bare_replay(games):
    """Work that replays the next game: no start-up, no file, no check and no test."""
    scripts = cycle([(game, draws_of(game)) for game in games])

    def work():
        record, draws = next(scripts)
        game = Game(record.size, random=iter(draws).__next__)
        for direction in record.directions:
            game.move(direction)
        assert game.moves == len(record.directions)
        return game.moves

    return work


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=5_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--games", choices=KINDS, default="usual", help="4x4 unless 5x5")
    parser.add_argument("--baseline", type=checkout, help="a checkout of an earlier exact2048, to run beside this one")
    options = parser.parse_args()
    games = games_of(KINDS[options.games])
    with tempfile.TemporaryDirectory() as name, one_core():
        whole, tenth, home = (Path(name, part) for part in ("whole", "tenth", "home"))
        files = fill(whole, games, options.moves)
        fill(tenth, games, options.moves // 10)
        small = audit(whole / "1.vrs", home)
        compiled = any(home.rglob("*.nbc"))
        shutil.rmtree(home, ignore_errors=True)
        first, warm, runs = audit(tenth, home), audit(tenth, home), []

        def ours():
            runs.append(audit(whole, home))
            return runs[-1].rate

        contenders = {BARE: repeated(bare_replay(games[:20]), 5), "audit with all tests": ours}
        if options.baseline:
            audit(tenth, home, options.baseline)  # so that no round pays for compiling
            contenders["the baseline's audit"] = lambda: audit(whole, home, options.baseline).rate
        rates = all_rates(contenders, options.rounds)

    usual = Run(*map(statistics.median, zip(*runs, strict=True)))
    print(f"Auditing {files:,} files on one core ({machine()}); the median of {options.rounds} rounds")
    for label, its in rates.items():
        print(f"  {label:<38}{statistics.median(its):>12,.0f} moves/s   {ratio(its, rates[BARE])}")
    for label, run in [
        (f"one file, empty cache, {'compiler used' if compiled else 'no compiler'}", small),
        ("a tenth, empty cache", first),
        ("a tenth", warm),
        ("the whole folder", usual),
    ]:
        print(f"  {label:<38}{run.moves:>12,} moves{run.seconds:8.2f} s{run.megabytes:6.0f} MB at most")


if __name__ == "__main__":
    main()
