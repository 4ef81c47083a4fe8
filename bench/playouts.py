"""Random 4x4 playouts through `simulate`, with each width of vector that this CPU can run.

Beside them, TDL2048+ and an earlier exact2048, which must play the very same games.
"""

import argparse
import re
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from timing import all_rates, checkout, children_seconds, machine, one_core, ratio, second_process, serve_parent

from exact2048 import simulate
from exact2048.kernels.vector.build import lane_count

WIDTHS = {64: "AVX-512", 32: "AVX2", 16: "SSE2"}
NARROWER = {"AVX2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}, "SSE2": {"NUMBA_CPU_NAME": "generic"}}
RUNNABLE = {"AVX-512": ["AVX2", "SSE2"], "AVX2": ["SSE2"]}
PEER = "TDL2048+"


def in_wall_time(games, threads):
    result = simulate(games, 2048, threads=threads, keep=False)
    return result.summary.moves / result.seconds


def play(games):
    """The instructions used, the moves in a second of CPU time, and the sum of the scores."""
    simulate(1, 2048)
    started = time.process_time()
    result = simulate(games, 2048, threads=1, keep=False)
    return WIDTHS[lane_count()], result.summary.moves / (time.process_time() - started), result.summary.score_sum


def peer(binary, games):
    """Its own figure for whole random games, with no network loaded and start-up left out, in CPU time as ours is."""
    started, used = time.perf_counter(), children_seconds()
    output = subprocess.check_output([binary.resolve(), "-n", "none", "-e", f"1x{games}", "mode=random"], text=True)
    return float(re.findall(r"([\d.]+)ops", output)[-1]) * (time.perf_counter() - started) / (children_seconds() - used)


def race_on_one_core(options):
    """Numba's target is fixed when it is imported, so each width of each version takes a process of its own."""
    native, sums = WIDTHS[lane_count()], set()
    widths = [native, *RUNNABLE.get(native, [])]
    versions = {"now": None} | ({"baseline": options.baseline} if options.baseline else {})

    def rate(ask, width):
        used, moves_a_second, score_sum = ask(options.games)
        sums.add(score_sum)
        if used != width or len(sums) > 1:
            sys.exit(f"Asked for {width} code and got {used}. The sums of the scores are {sums}.")
        return moves_a_second

    with one_core(), ExitStack() as stack:
        contenders = {PEER: partial(peer, options.peer, options.games // 10)} if options.peer else {}
        for width in widths:
            for version, source in versions.items():
                ask = stack.enter_context(second_process(source, **{} if width == native else NARROWER[width]))
                contenders[width, version] = partial(rate, ask, width)
        rates = all_rates(contenders, options.rounds)
    for name, found in rates.items():
        others = {} if name == PEER else {PEER: PEER} | ({"baseline": (name[0], "baseline")} if "now" in name else {})
        ratios = "".join(f"   {ratio(found, rates[key])} {other}" for other, key in others.items() if key in rates)
        label = name if name == PEER else ", ".join(name)
        print(f"  {label:<20}{statistics.median(found) / 1e6:8.1f} million moves/s{ratios}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help=f"the binary of {PEER}")
    parser.add_argument("--baseline", type=checkout, help="a checkout of an earlier exact2048, to run beside this one")
    parser.add_argument("--games", type=int, default=400_000)
    parser.add_argument("--rounds", type=int, default=31)
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        serve_parent(play)
        return
    if options.peer and not options.peer.is_file():
        parser.error(f"there is no binary at {options.peer}")

    print(f"Random 4x4 playouts on one core ({machine()}); the median of {options.rounds} rounds")
    if not options.peer:
        print(f"  No binary of {PEER} was given with --peer, so there is no ratio to it.")
    race_on_one_core(options)

    rates = all_rates({n: lambda n=n: in_wall_time(8 * options.games, n) for n in (1, 2)}, 5)
    speed = f"{statistics.median(rates[2]) / 1e6:8.1f} million moves/s"
    print(f"  {'two threads':<20}{speed}   {ratio(rates[2], rates[1])} one thread")


if __name__ == "__main__":
    main()
