"""A table of claims with boards, audited as a user does it: CPU time a row, and the memory for ten times the rows.

    python bench/claims.py [--before CHECKOUT] [--rows N] [--table FILE.csv]

The rows are random games, one in a hundred with a false score, or else those of FILE.csv over and over. A claim that
comes again is judged only once, so give --rows no more than the file has for the time of distinct claims. The time of a
table of one row is subtracted, so that the start of the program does not count. With --before, the verdicts, their
p-values and their counts must be those of that version.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from timing import all_rates, checkout, machine, ratio

COMPARED = ("row", "verdict", "board", "score", "moves", "fours", "p_value", "score_range", "jams")


def run(arguments, output, source=None):
    """The CPU seconds and the peak megabytes of a command."""
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    with output.open("wb") as stream:
        command = [sys.executable, "-m", "exact2048", *map(str, arguments)]
        child = subprocess.Popen(command, stdout=stream, stderr=subprocess.DEVNULL, env=environment)
        _, _, used = os.wait4(child.pid, 0)
    return used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def random_games(folder, count):
    run(["simulate", "--games", count, "--seed", 1, "--out", folder / "games.csv"], folder / "log")
    lines = ["player,board,score"]
    for number, line in enumerate((folder / "games.csv").read_text().splitlines()[1:]):
        _, board, rest = line.split('"')
        lines.append(f'Player {number},"{board}",{int(rest.split(",")[1]) + 4000 * (number % 100 == 50)}')
    return lines


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--before", type=checkout, help="another checkout of exact2048, to compare with")
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--table", type=Path)
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        header, *rows = options.table.read_text().splitlines() if options.table else random_games(folder, options.rows)

        def audit(count, version, source=None):
            (folder / "claims.csv").write_text("\n".join([header, *islice(cycle(rows), count)]))
            return run(["audit", folder / "claims.csv", "--json", "--jobs", 1], folder / version, source)

        def rate(version, source):
            start = audit(1, version, source)[0]
            return options.rows / (audit(options.rows, version, source)[0] - start)

        versions = {"now": None} | ({"before": options.before} if options.before else {})
        rates = all_rates({version: partial(rate, version, src) for version, src in versions.items()}, options.rounds)
        for version, found in rates.items():
            print(f"{options.rows:,} claims with boards, {version}: {1000 / max(found):.3f} ms a row")
        if options.before:
            now, before = (
                [[line[key] for key in COMPARED] for line in map(json.loads, (folder / version).open())]
                for version in versions
            )
            differing = sum(a != b for a, b in zip(now, before, strict=True))
            print(f"Faster by {ratio(*rates.values())}. Results that differ: {differing}")
        print(f"{10 * options.rows:,} claims: {audit(10 * options.rows, 'now')[1]:.0f} MB at the peak")


if __name__ == "__main__":
    main()
