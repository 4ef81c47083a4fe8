"""`exact2048 audit` as a whole process on one core: on a folder of replays, and on a table of claims with boards.

Beside the replays stands a bare replay of the same games through `Game`. Times are CPU times. With --baseline, every
figure is also a ratio to that version, whose verdicts must be the same.
"""

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from timing import all_rates, checkout, machine, one_core, ratio, repeated, second_process, serve_parent

from exact2048 import Board, Game, records

COMPARED = "verdict", "board", "score", "moves", "fours", "p_value", "tests", "milestones", "duplicate_of"
# A child's peak memory starts at its parent's, so a small process stands between.
WATCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
"""


class Run(NamedTuple):
    results: int
    moves: int
    seconds: float
    megabytes: float
    digest: bytes


def games(number):
    """Different 4x4 games, of about 1,500 moves each."""
    from opponents import SNAKE, Setup, play

    return [play(Setup(SNAKE, careful=True, most_moves=20_000), seed) for seed in range(number)]


def fill(folder, played, files):
    """Write 2048verse files. Games repeat if there are too few, but each copy is read and tested in full."""
    folder.mkdir()
    for number, data in enumerate(islice(cycle([records.encode(game, "verse").data for game in played]), files)):
        (folder / f"{number}.vrs").write_bytes(data)
    return folder


def claims(path, rows):
    """The final boards of the corner policy's games."""
    simulate = ["simulate", "--games", str(rows), "--seed", "1", "--policy", "corner", "--out", path]
    subprocess.run([sys.executable, "-m", "exact2048", *simulate], capture_output=True, check=True)
    return path


def audit(path, source=None):
    """Each result must have been tested for luck."""
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    command = [sys.executable, "-c", WATCHER, sys.executable, "-m", "exact2048", "audit", "--json", "--jobs", "1", path]
    results, moves, digest = 0, 0, hashlib.sha256()
    with tempfile.TemporaryFile() as output:
        watched = subprocess.run(command, env=environment, stdout=output, stderr=subprocess.PIPE, check=True)
        output.seek(0)
        for result in map(json.loads, output):
            if result["p_value"] is None:
                sys.exit(f"Not every game in {path} was tested.")
            results, moves = results + 1, moves + result["moves"]
            digest.update(json.dumps([result[key] for key in COMPARED]).encode())
    seconds, peak = map(float, watched.stderr.split())
    return Run(results, moves, seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), digest.digest())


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


def bare_rate(folder):
    """Moves a second through `Game`: no start-up, no file, no check and no test."""
    played = [records.read_record(path) for path in sorted(Path(folder).iterdir())[:10]]
    scripts = cycle([(game, draws_of(game)) for game in played])

    def work():
        record, draws = next(scripts)
        game = Game(record.size, random=iter(draws).__next__)
        for direction in record.directions:
            game.move(direction)
        assert game.moves == len(record.directions)
        return game.moves

    return repeated(work, 2)()


def compare(inputs, peers, options, unit):
    """Print each input's rate in `unit`, with its ratios to each of `peers` and to the baseline."""
    runs = {}

    def contender(path, source):
        def measure():
            runs[path, source] = run = audit(path, source)
            return getattr(run, unit) / run.seconds

        return measure

    versions = {"": None} | ({", baseline": options.baseline} if options.baseline else {})
    cases = {label + version: (path, source) for label, path in inputs.items() for version, source in versions.items()}
    rates = all_rates(peers | {label: contender(*case) for label, case in cases.items()}, options.rounds)
    for label, its in rates.items():
        run = runs.get(cases.get(label))
        used = f"{run.seconds:7.2f} s{run.megabytes:5.0f} MB" if run else ""
        print(f"  {label:<32}{statistics.median(its):>12,.0f} {unit}/s{used}")
        for other in [*peers, f"{label}, baseline"] if run else ():
            if other in rates:
                print(f"      {ratio(its, rates[other])} {other}")
    if options.baseline and any(
        runs[path, None].digest != runs[path, options.baseline].digest for path in inputs.values()
    ):
        sys.exit("The results differ from the baseline's.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=4000, help="0 leaves out the replays")
    parser.add_argument("--rows", type=int, default=10_000, help="0 leaves out the claims")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--baseline", type=checkout, help="a checkout of an earlier exact2048, to run beside this one")
    options = parser.parse_args()
    print(f"One core of {machine()}; the median of {options.rounds} rounds")
    with tempfile.TemporaryDirectory() as name, one_core(), second_process(options.baseline) as ask:
        if options.files:
            played = games(options.files)
            different = fill(Path(name, "different"), played, options.files)
            inputs = {
                "different games": different,
                "copies of 20 games": fill(Path(name, "copies"), played[:20], options.files),
            }
            few = fill(Path(name, "few"), played, 200)
            for source in {None, options.baseline}:
                audit(few, source)  # so that no round pays for compiling
            peers = {"bare replay": lambda: bare_rate(different)}
            peers |= {"bare replay, baseline": lambda: ask(str(different))} if options.baseline else {}
            print(f"A folder of {options.files:,} replays, with {sum(len(game.directions) for game in played):,} moves")
            compare(inputs, peers, options, "moves")
        if options.rows:
            print(f"A table of {options.rows:,} claims with boards")
            compare({"claims": claims(Path(name, "claims.csv"), options.rows)}, {}, options, "results")
            large = audit(claims(Path(name, "large.csv"), 10 * options.rows))
            print(f"  {large.results:,} claims take {large.seconds:.1f} s and {large.megabytes:.0f} MB")


if __name__ == "__main__":
    serve_parent(bare_rate) if sys.argv[1:] == ["--child"] else main()
