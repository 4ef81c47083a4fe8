"""`exact2048 audit` as a whole process, on a folder of different replays and on one full of duplicates.

Beside them stands a bare replay of the same games through `Game`. Times are CPU times. With --baseline, the different
games are also audited and replayed by that version, whose verdicts must be the same.
"""

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from timing import all_rates, checkout, machine, ratio, repeated, second_process, serve_parent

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
    moves: int
    seconds: float
    megabytes: float
    digest: bytes


def games(number):
    """Different 4x4 games, of about 1,500 moves each."""
    from opponents import SNAKE, Setup, play

    with ProcessPoolExecutor() as executor:
        return list(
            executor.map(partial(play, Setup(SNAKE, careful=True, most_moves=20_000)), range(number), chunksize=50)
        )


def fill(folder, played, files):
    """Write 2048verse files. Games repeat if there are too few, but each copy is read and tested in full."""
    folder.mkdir()
    for number, data in enumerate(islice(cycle([records.encode(game, "verse").data for game in played]), files)):
        (folder / f"{number}.vrs").write_bytes(data)
    return folder


def audit(path, source=None):
    """Each result must have been tested for luck."""
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    command = [sys.executable, "-c", WATCHER, sys.executable, "-m", "exact2048", "audit", "--json", "--jobs", "1", path]
    moves, digest = 0, hashlib.sha256()
    with tempfile.TemporaryFile() as output:
        watched = subprocess.run(command, env=environment, stdout=output, stderr=subprocess.PIPE, check=True)
        output.seek(0)
        for result in map(json.loads, output):
            if result["p_value"] is None:
                sys.exit(f"Not every game in {path} was tested.")
            moves += result["moves"]
            digest.update(json.dumps([result[key] for key in COMPARED], sort_keys=True).encode())
    seconds, peak = map(float, watched.stderr.split())
    return Run(moves, seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), digest.digest())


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

    return repeated(work, 1)()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=4000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--baseline", type=checkout, help="a checkout of an earlier exact2048, to run beside this one")
    options = parser.parse_args()
    played, runs = games(options.files), {}

    def rate(label, folder, source=None):
        runs[label] = run = audit(folder, source)
        return run.moves / run.seconds

    with tempfile.TemporaryDirectory() as name, second_process(options.baseline) as ask:
        different = fill(Path(name, "different"), played, options.files)
        copies = fill(Path(name, "copies"), played[:100], options.files)
        few = fill(Path(name, "few"), played, 200)
        for source in {None, options.baseline}:
            audit(few, source)  # so that no round pays for compiling
        contenders = {
            "different games": partial(rate, "different games", different),
            "copies of 100 games": partial(rate, "copies of 100 games", copies),
            "bare replay": partial(bare_rate, different),
        }
        if options.baseline:
            contenders["baseline's audit"] = partial(rate, "baseline's audit", different, options.baseline)
            contenders["baseline's bare replay"] = partial(ask, str(different))
        rates = all_rates(contenders, options.rounds)

    print(f"A folder of {options.files:,} replays, with {runs['different games'].moves:,} moves")
    print(f"One process on {machine()}; the median of {options.rounds} rounds")
    for label, its in rates.items():
        used = f"{runs[label].seconds:7.2f} s{runs[label].megabytes:5.0f} MB" if label in runs else ""
        print(f"  {label:<24}{statistics.median(its):>12,.0f} moves/s{used}")
    for label in list(rates)[1:]:
        print(f"  different games / {label:<24}{ratio(rates['different games'], rates[label])}")
    if options.baseline and runs["different games"].digest != runs["baseline's audit"].digest:
        sys.exit("The results differ from the baseline's.")


if __name__ == "__main__":
    serve_parent(bare_rate) if sys.argv[1:] == ["--child"] else main()
