"""Train the 4x4 value, and write `players/weights/network.npz`.

    python bench/value/train.py FOLDER

FOLDER gets a checkpoint after each phase, and a run that was stopped goes on from the last. The run is seeded, counts
moves and not seconds, and rounds alike on every CPU. Run `calibrate.py` after it.
"""

import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from learning import STAGES, greedy_games, practise
from packing import packed

from exact2048.kernels.value import network as net
from exact2048.players import weights

BATCH, ROUND, MOST_GAMES = 500_000, 20, 256
"""Moves in a batch, and batches in a round."""
IMPORTANCE = np.repeat([20, 5, 1], [130, 128, STAGES - 258])
"""Of each stage: up to 32768, up to 65536, and beyond."""
CROWDED = np.array([20, 20, 20, 20, 30, 50, 140, 400, 100])[np.bitwise_count(np.arange(STAGES))] * IMPORTANCE // 4
"""How often to play each stage, in hundredths, by the number of tiles from 256 up that it must hold."""
FAR_TOTALS = net.SMALL_START + 2 * net.SMALL_TABLE


class Phase(NamedTuple):
    rounds: int
    rate: float
    far_rate: float
    trace: float = 0.5
    sampled: bool = False
    """Whether a target looks at one spawn, which is quick, or at all of them, which has less noise."""
    games: int = 32
    """How many are under way at once."""
    lives: int = 150
    """A game begins anew after about this many losses."""
    stress: int = 100
    """How much more a stage is practised for being lost often."""
    caution: float = 0.1
    """Added to each sum of squared slopes. The less it is, the faster a rare pattern is learned."""
    exploring: bool = False
    """Whether to try other moves than the best, and to practise by CROWDED, with `stress` on its top."""
    before: str = ""
    """A step to take first."""


SCHEDULE = [
    Phase(4, 0.04, 0.015, sampled=True),
    Phase(2, 0.015, 0.005, sampled=True),
    Phase(8, 0.02, 0.005, sampled=True, before="part"),
    Phase(4, 0.02, 0.003, 0.3),
    Phase(6, 0.03, 0.004),
    Phase(2, 0.04, 0.008, 0.6, before="sharpen"),
    Phase(2, 0.025, 0.004, 0.6),
    Phase(8, 0.025, 0.002, games=256, lives=60, stress=70),
    Phase(6, 0.012, 0.002, games=256, lives=60, stress=70, caution=0.001),
    Phase(6, 0.012, 0.002, games=256, lives=60, stress=70, caution=0.0001),
    Phase(10, 0.012, 0.002, games=256, lives=60, stress=70, caution=0.00001),
    *[Phase(10, 0.008, 0.0015, games=256, lives=100, caution=0.00001, exploring=True)] * 2,
    *[Phase(12, 0.008, 0.0015, games=256, lives=200, stress=250, caution=0.00001, exploring=True)] * 6,
    Phase(16, 0.005, 0.001, games=256, lives=100, stress=120, caution=0.00001, exploring=True),
]


def beginning():
    """`exact` has each weight before rounding, and the sum of its squared slopes."""
    exact = np.zeros((net.WEIGHTS, 2), np.float32)
    totals, top_rows = exact[FAR_TOTALS : FAR_TOTALS + 2 * net.SMALL_TABLE, 0].reshape(2, -1)
    totals[:] = 3 * net.UNIT
    # A nudge towards keeping the largest tile in the corner, without which training may settle for the edge.
    top_row = np.indices((net.RANKS,) * 4).reshape(4, -1)
    top_rows[:] = (top_row[0] < top_row.max(axis=0)) * -net.UNIT
    return {
        "exact": exact,
        "entries": np.zeros((MOST_GAMES, STAGES, 2), np.int64),
        "stages": np.zeros(MOST_GAMES, np.int64),
        "counts": np.zeros((STAGES, 2)),
        "random": np.array([2048]),
    }


def part(exact):
    """Until now, near patterns of one shape have shared a table, to learn quickly. Give each a copy of its own."""
    near = exact[: net.SMALL_START].reshape(len(net.CROWDS) + 1, len(net.NEAR), -1)
    near[:] = near[0, net.SHAPES]
    exact[: net.SMALL_START, 1] /= 8


def sharpen(exact):
    """Bring a healthy board's near chance close to 1, where it tells small risks apart, and lower the far."""
    exact[:FAR_TOTALS, 0] *= 2
    exact[FAR_TOTALS - net.SMALL_TABLE : FAR_TOTALS, 0] += 0.7 * net.UNIT
    exact[FAR_TOTALS:, 0] *= 0.55
    exact[FAR_TOTALS : FAR_TOTALS + net.SMALL_TABLE, 0] -= 0.35 * net.UNIT


def run_phase(number, state):
    """Returns the network with its weights averaged over the phase, which takes away much of their noise."""
    phase, exact, counts = SCHEDULE[number], state["exact"], state["counts"]
    if phase.before:
        {"part": part, "sharpen": sharpen}[phase.before](exact)
    network, total = net.network_of(np.rint(exact[:, 0]).astype(np.int16)), np.zeros(net.WEIGHTS, np.int32)
    if not any(earlier.before == "part" for earlier in SCHEDULE[: number + 1]):
        network.tables[:] = net.SHAPES * net.NEAR_TABLE
    for batch in range(1, phase.rounds * ROUND + 1):
        losses, new = counts[:, 0] / (counts[:, 1] + 1), np.zeros_like(counts)
        repeats = 100 + (np.minimum(losses, 0.2) * IMPORTANCE * phase.stress).astype(np.int64)
        if phase.exploring:
            repeats = np.where(CROWDED < 500, CROWDED.clip(min=100), CROWDED * phase.stress // 100)
        games = state["entries"], state["stages"][: phase.games], repeats, new, state["random"]
        rates = phase.rate, phase.trace, phase.far_rate, phase.caution
        practise(
            BATCH,
            network.tables,
            network.weights,
            exact,
            network.logistic,
            *games,
            *rates,
            phase.lives,
            phase.sampled,
            phase.exploring,
        )
        counts[:] = 0.95 * counts + new
        if batch % (ROUND // 4) == 0:
            total += network.weights
        if batch % ROUND == 0:
            exact[:, 1] *= np.float32(0.8)
    return network._replace(weights=np.rint(total / (4 * phase.rounds)).astype(np.int16))


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"phase-{number}.npz" for number in range(len(SCHEDULE))]
    done = max((number + 1 for number, path in enumerate(paths) if path.exists()), default=0)
    state = dict(np.load(paths[done - 1])) if done else beginning()
    for number in range(done, len(SCHEDULE)):
        network = run_phase(number, state)
        state["weights"] = network.weights
        np.savez(folder / "unfinished.npz", **state)
        (folder / "unfinished.npz").rename(paths[number])
        totals = greedy_games(600, *network)
        score = (totals * (np.log2(totals) - 2)).mean()
        print(f"Phase {number}, {time.process_time():.0f} s: about {score:,.0f} points with no search", flush=True)
    np.savez_compressed(weights.FOLDER / "network.npz", **packed(state["weights"], state["exact"][:, 1]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
