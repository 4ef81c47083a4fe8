"""Train the 4x4 value, and write `players/weights/network.npz`.

    python bench/value/train.py FOLDER

FOLDER gets a checkpoint after each phase, and a run that was stopped goes on from the last. The run is seeded, counts
moves and not seconds, and rounds alike on every CPU. Run `calibrate.py` after it.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from descent import BATCH, Weights, before_clipping, learn, new_space, round_rows
from packing import packed
from practice import STAGES, greedy_games, practise

from exact2048.kernels.memory import aligned_zeros
from exact2048.kernels.value import network as net
from exact2048.players import weights as shipped

SEED, MOST_GAMES = 2048, 256
BUFFER, BUFFERS = 2**15, 32
"""So many moves are played, then shuffled and learned from. So many buffers make a round of about a million moves."""
IMPORTANCE = np.repeat([20, 5, 1], [130, 128, STAGES - 258])
"""Of each stage: up to 32768, up to 65536, and beyond."""
CROWDED = np.array([20, 20, 20, 20, 30, 50, 140, 400, 100])[np.bitwise_count(np.arange(STAGES))] * IMPORTANCE // 4
"""How often to play each stage, in hundredths, by the number of tiles from 256 up that it must hold."""
EVERY_BOARD = slice(net.FAR_START, net.FAR_START + 512)
"""Every board picks one of these rows."""


class Phase(NamedTuple):
    rounds: int
    rates: tuple[float, float]
    """The rows' rate of learning at the start and at the end."""
    games: int = MOST_GAMES
    """How many are under way at once."""
    spawns: int = 6
    """How many a target looks at."""
    evenness: float = 0.03
    """The less this is, the more a small risk counts."""
    orders: bool = True
    """Whether to practise people's orders of tiles too."""
    tending: bool = False
    """Whether to keep every unit in use."""
    two_cores: bool = False
    """Whether to learn from one buffer while the next is played."""
    last_stages: int = 100
    """The least for CROWDED in the four stages before 65536."""


SCHEDULE = [
    Phase(8, (0.05, 0.05), games=32, spawns=4, evenness=0.1, orders=False, tending=True),
    Phase(22, (0.05, 0.01), games=32, spawns=4, evenness=0.1, orders=False),
    Phase(60, (0.04, 0.025), games=64, spawns=4, evenness=0.05, orders=False),
    Phase(100, (0.025, 0.02), games=128, spawns=5),
    Phase(100, (0.02, 0.016), spawns=5, two_cores=True),
    Phase(100, (0.016, 0.012), two_cores=True),
    Phase(100, (0.012, 0.009), two_cores=True),
    Phase(100, (0.009, 0.006), two_cores=True),
    Phase(130, (0.007, 0.0045), two_cores=True, last_stages=1000),
    Phase(120, (0.0045, 0.002), spawns=8, two_cores=True, last_stages=1000),
    Phase(80, (0.002, 0.0002), spawns=10, two_cores=True, last_stages=1000),
]


def beginning():
    random = np.random.default_rng([SEED])
    rows = np.zeros((net.ROWS, net.WIDTH), np.float32)
    rows[EVERY_BOARD] = 0.1
    layer = random.uniform(-1.5, 1.5, (net.WIDTH + 2, net.HIDDEN)).astype(np.float32) / np.float32(net.WIDTH**0.5)
    layer[net.WIDTH], layer[net.WIDTH + 1] = 0.1, np.resize([0.3, -0.3], net.HIDDEN)
    layer[net.WIDTH :, 0] = 3, 0.7  # always on
    totals = np.full(net.TOTALS // net.TOTALS_APART + 1, 3, np.float32)
    moments = np.stack([np.zeros(layer.size, np.float32), np.ones(layer.size, np.float32)])
    return Weights(rows, np.ones(net.ROWS, np.float32), layer, moments, totals, totals * 0)._asdict() | {
        "entries": np.zeros((MOST_GAMES, STAGES, 2), np.int64),
        "stages": np.zeros(MOST_GAMES, np.int64),
        "random": np.array([SEED]),
    }


def rounded(exact):
    return np.rint(exact * net.UNIT).astype(np.int16)


def aligned(array):
    copy = aligned_zeros(array.shape, array.dtype)
    copy[:] = array
    return copy


def keep_in_use(weights, boards):
    """Move the bias of each input and hidden unit that is nearly always on or off, which would waste it.

    The first hidden unit is left on, to carry what is linear.
    """
    inputs, units = before_clipping(boards, weights)
    for sums, biases in (inputs, weights.rows[EVERY_BOARD]), (units[:, 1:], weights.layer[net.WIDTH, 1:]):
        low, high = np.sort(sums, axis=0)[[len(sums) // 4, -len(sums) // 8]]
        biases -= (low.clip(min=0) + high.clip(max=0)) / 4


def run_phase(number, phase, state):
    """Returns the network, and each stage's losses and attempts."""
    state |= {name: aligned(state[name]) for name in Weights._fields}
    weights, rows = Weights(*(state[name] for name in Weights._fields)), aligned(rounded(state["rows"]))
    random, space, lessons = np.random.default_rng([SEED, number + 1]), new_space(), None
    used, counts = np.zeros(net.ROWS, bool), np.zeros((STAGES, 2))
    repeats = CROWDED.clip(min=np.where(np.arange(STAGES) // 4 == 63, phase.last_stages, 100))
    games = state["entries"], state["stages"][: phase.games], repeats, counts, state["random"]

    def play(network):
        boards, targets = np.zeros((BUFFER, 2), np.int64), np.zeros(BUFFER, np.float32)
        order = random.permutation(practise(boards, targets, network, *games, phase.spawns, phase.orders))
        return boards[order], targets[order]

    with ThreadPoolExecutor(1) as pool:
        for rate in np.linspace(*phase.rates, phase.rounds):
            for _ in range(BUFFERS):
                network = net.network_of(rows, rounded(weights.layer), rounded(weights.totals))
                playing = pool.submit(play, network)
                if lessons := lessons if phase.two_cores else playing.result():
                    learn(*lessons, weights, network.logistic, rate, rate / 500, phase.evenness, used, space)
                if phase.tending:
                    keep_in_use(weights, lessons[0][: 4 * BATCH])
                    used[EVERY_BOARD] = True
                lessons = playing.result()
                round_rows(weights.rows, used, rows)
            weights.row_squares[:] *= np.float32(0.9)
            weights.total_squares[:] *= np.float32(0.9)
    return network, counts


def report(number, network, counts):
    totals = greedy_games(600, network)
    score, lost = (totals * (np.log2(totals) - 2)).mean(), counts[127, 0] / max(counts[127, 1], 1)
    seconds = time.process_time()
    print(
        f"Phase {number}, {seconds:.0f} s: {score:,.0f} points with no search; last stage lost {lost:.1%}", flush=True
    )


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"phase-{number}.npz" for number in range(len(SCHEDULE))]
    done = max((number + 1 for number, path in enumerate(paths) if path.exists()), default=0)
    state = dict(np.load(paths[done - 1])) if done else beginning()
    for number in range(done, len(SCHEDULE)):
        network, counts = run_phase(number, SCHEDULE[number], state)
        np.savez(folder / "unfinished.npz", **state)
        (folder / "unfinished.npz").rename(paths[number])
        report(number, network, counts)
    small = {"layer": rounded(state["layer"]), "totals": rounded(state["totals"])}
    np.savez_compressed(shipped.FOLDER / "network.npz", **packed(state["rows"], state["row_squares"]), **small)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
