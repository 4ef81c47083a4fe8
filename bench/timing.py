"""What the benchmarks share: one core, turns taken with the peer, and a line about the machine."""

import json
import os
import platform
import re
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

# An installed program keeps its bytecode. Without that, each timed process would spend seconds on its imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@contextmanager
def one_core():
    """Threads and processes started inside stay on one core, where the system can pin them."""
    if not hasattr(os, "sched_setaffinity"):
        print("This system cannot pin a process, so a peer may use more than one core.")
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def all_rates(contenders, rounds):
    """Each contender is a function that returns a rate. They take turns, so that noise falls on all alike."""
    taken = [{name: measure() for name, measure in contenders.items()} for _ in range(rounds)]
    return {name: [rates[name] for rates in taken] for name in contenders}


def median_rates(contenders, rounds):
    return {name: statistics.median(rates) for name, rates in all_rates(contenders, rounds).items()}


def ratio(ours, theirs):
    """The median of the rounds' ratios, with the lowest and the highest."""
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    return f"{statistics.median(ratios):.3g}x ({min(ratios):.3g} to {max(ratios):.3g})"


def checkout(text):
    """For argparse: the `src` folder of another version of exact2048."""
    source = Path(text).resolve() / "src"
    if not (source / "exact2048").is_dir():
        sys.exit(f"{text} is not a checkout of exact2048: it has no src/exact2048.")
    return source


@contextmanager
def second_process(source=None, **environment):
    """This script again, with --child, on another version or another target. Yields a function that asks it."""
    paths = {"PYTHONPATH": str(source)} if source else {}
    command, pipes = [sys.executable, sys.argv[0], "--child"], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | paths | environment, text=True, **pipes) as child:

        def ask(*arguments):
            print(json.dumps(arguments), file=child.stdin, flush=True)
            return json.loads(child.stdout.readline() or sys.exit("The second process failed."))

        imported = ask()
        if source and not Path(imported).is_relative_to(source):
            sys.exit(f"Asked for the code in {source}, but got {imported}.")
        yield ask


def serve_parent(answer):
    """The other side of `second_process`."""
    import exact2048

    for arguments in map(json.loads, sys.stdin):
        print(json.dumps(answer(*arguments) if arguments else exact2048.__file__), flush=True)


def repeated(work, seconds):
    """A contender that calls `work`, which returns how much it did, for this long. The first call is not timed."""
    work()

    def measure():
        done, started = 0, time.process_time()
        while (elapsed := time.process_time() - started) < seconds:
            done += work()
        return done / elapsed

    return measure


def children_seconds():
    """The CPU time of the processes that this one has waited for."""
    times = os.times()
    return times.children_user + times.children_system


def machine():
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    return f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
