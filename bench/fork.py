"""How long `check --fork` and `rules --fork` take, beside another version of exact2048.

    python bench/fork.py [--original CHECKOUT_OF_THE_ORIGINAL] [--baseline CHECKOUT] [--rounds N]

Each is a whole command with its default options, first on one core and then on all. Without --original, the fork is
examples/fork. With --baseline, the two versions must also find the same.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path

from timing import checkout, machine, one_core, ratio

ROOT = Path(__file__).resolve().parents[1]


def findings(answer):
    """All that a result states, without its wording."""
    if "rules" in answer:
        rules = [[rule[key] for key in ("rule", "status", "kind", "example", "detectable")] for rule in answer["rules"]]
        return rules, answer["sites"], answer["requests"]
    keys = "name", "sources", "as_original", "example", "value_line"
    return [[behaviour[key] for key in keys] for behaviour in answer["behaviours"]]


def timed(source, command, fork):
    """Seconds, and what it found."""
    arguments = [sys.executable, "-m", "exact2048", command, "--fork", fork, "--seed", "1", "--json"]
    started = time.perf_counter()
    done = subprocess.run(arguments, env=os.environ | {"PYTHONPATH": str(source)}, capture_output=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr.decode())
    return time.perf_counter() - started, findings(json.loads(done.stdout))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--original", type=Path, default=ROOT / "examples" / "fork")
    parser.add_argument("--baseline", type=checkout)
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    print(f"Checking the fork in {options.original.name}, on {machine()}")
    for cores, pinned in ("one core", one_core), ("all cores", nullcontext):
        for command in ("check", "rules"):
            sources = [ROOT / "src", *filter(None, [options.baseline])]
            with pinned():
                rounds = [[timed(one, command, options.original) for one in sources] for _ in range(options.rounds)]
            ours, *theirs = ([seconds for seconds, _ in runs] for runs in zip(*rounds, strict=True))
            line = f"{command} --fork, {cores}: {min(ours):.1f} s"
            if theirs:
                same = all(mine == other for (_, mine), (_, other) in rounds)
                line += f"; baseline {min(theirs[0]):.1f} s; {ratio(theirs[0], ours)} as fast"
                line += "; the same findings" if same else "; THE FINDINGS DIFFER"
            print(line, flush=True)


if __name__ == "__main__":
    main()
