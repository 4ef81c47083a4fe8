"""What a chunk costs on a Dask cluster on loopback, and what a trillion moves would take on 100 such cores."""

import argparse
import logging
import time

from distributed import LocalCluster
from timing import machine, median_rates

from exact2048 import simulate
from exact2048.parallel import usable_cores
from exact2048.parallel.cluster import connect
from exact2048.simulation.chunks import play_chunk
from exact2048.simulation.job import Job
from exact2048.simulation.running import EXECUTOR_SECONDS

MOVES, CORES = 10**12, 100


def seconds_a_chunk(executor, chunks=200):
    """One chunk at a time, there and back, less the time spent playing it. Each brings back a full summary."""
    chunk = Job((4, 4), 2048, 0, 50_000, "random")
    started = time.perf_counter()
    playing = sum(executor.submit(play_chunk, chunk).result().seconds for _ in range(chunks))
    return (time.perf_counter() - started - playing) / chunks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    workers = usable_cores()

    def rate(**where):
        result = simulate(options.games, 2048, keep=False, **where)
        return result.summary.moves / result.seconds

    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.ERROR,
        ) as cluster,
        connect(cluster.scheduler_address) as executor,
    ):
        contenders = {"threads": lambda: rate(threads=workers), "workers": lambda: rate(executor=executor)}
        rates = median_rates(contenders, options.rounds)
        overhead = seconds_a_chunk(executor)

    print(f"Random 4x4 playouts on a local cluster ({machine()}); the median of {options.rounds} rounds")
    for name, found in rates.items():
        print(f"  {workers} {name:<10}{found / 1e6:8.1f} million moves/s{found / rates['threads']:8.2f}x")
    print(f"  A chunk costs {1000 * overhead:.1f} ms, and holds about {EXECUTOR_SECONDS:g} s of work.")
    # At worst the whole overhead falls on the one client and scheduler, and none of it overlaps with play.
    playing = MOVES / (CORES * rates["threads"] / workers)
    sending = overhead * playing * CORES / EXECUTOR_SECONDS
    print(f"  By extrapolation, {MOVES:.0e} moves on {CORES} cores: {playing:.0f} to {playing + sending:.0f} s.")


if __name__ == "__main__":
    main()
