"""The compiled twin of `forensics.fairness.evidence.money_in_numpy`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.jit import kernel


@kernel()
def money(
    stretches: NDArray[np.integer[Any]],
    places: NDArray[np.uint64],
    firsts: NDArray[np.int64],
    unit: float,
    start_shares: NDArray[np.float64],
) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
    # Every step is one exact or correctly rounded operation, in the same order as in NumPy, so the bits are the same.
    bets, tests = len(places), len(firsts) - 1
    largest, below = np.empty((len(stretches), tests)), np.empty((len(stretches), bets), np.float32)
    won, best_start, held = np.zeros(bets, np.int64), np.full(bets, -np.inf), np.empty(bets)
    for row in range(len(stretches)):
        sums, share = stretches[row], start_shares[row]
        for bet in range(bets):
            won[bet] += sums[places[bet]]
        for bet in range(bets):
            gain = won[bet] * unit
            best_start[bet] = max(best_start[bet], share - gain)
            held[bet] = gain + best_start[bet]
        for test in range(tests):
            its_held, its_below = held[firsts[test] : firsts[test + 1]], below[row, firsts[test] : firsts[test + 1]]
            most = its_held[0]
            for amount in its_held:
                most = max(most, amount)
            largest[row, test] = most
            for bet in range(len(its_held)):
                its_below[bet] = its_held[bet] - most
    return largest, below
