"""Small first jobs as whole processes on one core: with nothing compiled yet, and then again."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile

from timing import all_rates, checkout, children_seconds, machine, one_core, ratio

JOBS = ["simulate --games 10000 --seed 1", "solve 2x3"]


def run(job, home, source, *more):
    """The CPU seconds that it takes, and what it prints."""
    environment = os.environ | {"EXACT2048_HOME": home} | ({"PYTHONPATH": str(source)} if source else {})
    environment.pop("NUMBA_CACHE_DIR", None)
    command, started = [sys.executable, "-m", "exact2048", *job.split(), *more], children_seconds()
    done = subprocess.run(command, env=environment, capture_output=True, check=True)
    return children_seconds() - started, done.stdout


def first_and_second(job, source):
    with tempfile.TemporaryDirectory() as home:
        return run(job, home, source)[0], run(job, home, source)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=checkout, help="a checkout of an earlier exact2048, to run beside this one")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    versions = {"now": None} | ({"baseline": options.baseline} if options.baseline else {})

    print(f"First jobs on one core ({machine()}); the median of {options.rounds} rounds")
    for job in JOBS:
        means = set()
        for source in versions.values():  # this also writes Python's bytecode, as installing does
            with tempfile.TemporaryDirectory() as home:
                means.add(json.loads(run(job, home, source, "--json")[1])["mean_score"])
        if len(means) > 1:
            sys.exit(f"The versions disagree on the mean score of `{job}`: {means}.")
        contenders = {name: lambda j=job, s=source: first_and_second(j, s) for name, source in versions.items()}
        times = {name: list(zip(*pairs, strict=True)) for name, pairs in all_rates(contenders, options.rounds).items()}
        for turn, label in enumerate(("first run", "second run")):
            ours = times["now"][turn]
            beside = f"   {ratio(times['baseline'][turn], ours)} as fast as the baseline" if options.baseline else ""
            print(f"  {job + ', ' + label:<46}{statistics.median(ours):6.2f} s{beside}")


if __name__ == "__main__":
    with one_core():
        main()
