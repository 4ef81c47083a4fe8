"""`exact2048 audit --jobs N` beside `--jobs 1` on one folder, as whole processes. Their output must be the same."""

import argparse
import hashlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from audit import fill, games
from timing import machine

from exact2048.parallel import usable_cores


def run(folder, jobs):
    """The seconds on the clock, the seconds of CPU in all processes, and a digest of the output."""
    with tempfile.TemporaryFile() as output:
        started, before = time.perf_counter(), os.times()
        command = [sys.executable, "-m", "exact2048", "audit", folder, "--json", "--jobs", str(jobs)]
        status = subprocess.run(command, stdout=output, stderr=subprocess.DEVNULL).returncode
        seconds, after = time.perf_counter() - started, os.times()
        if status not in (0, 1) or not output.tell():
            sys.exit(f"The audit with --jobs {jobs} failed.")
        output.seek(0)
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return seconds, cpu, hashlib.file_digest(output, "sha256").digest()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=usable_cores())
    options = parser.parse_args()
    played = games(200)
    with tempfile.TemporaryDirectory() as name:
        fill(Path(name, "whole"), played, options.files)
        fill(Path(name, "few"), played, 200)
        run(Path(name, "few"), 1)  # so that no round pays for compiling
        rounds = [[run(Path(name, "whole"), jobs) for jobs in (1, options.jobs)] for _ in range(options.rounds)]
    if len({digest for runs in rounds for *_, digest in runs}) > 1:
        sys.exit("The outputs differ.")

    print(f"Auditing {options.files:,} files ({machine()}); the median of {options.rounds} rounds")
    for column, jobs in enumerate((1, options.jobs)):
        seconds, cpu = (statistics.median(runs[column][part] for runs in rounds) for part in (0, 1))
        ratio = statistics.median(runs[0][0] / runs[column][0] for runs in rounds)
        print(f"  --jobs {jobs:<4}{seconds:8.2f} s{cpu:8.2f} s of CPU{ratio:8.2f}x")


if __name__ == "__main__":
    main()
