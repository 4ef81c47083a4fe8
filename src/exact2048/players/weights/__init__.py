"""The learned value's weights, as `bench/value` writes them. The static site fetches this package at its first import.

`network.npz` has the near patterns' weights as a table for each shape, `shared`, and what each table of the network
adds to that: `changed_N` has a bit for each weight of table N, and `changes_N` has the amounts. `steps` has the units
of those two. Every other weight that is not 0 is in `whole`, and `gaps` has the distances between their places.
`chances.npz` has the arrays of `players.search.chances.Scale`.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.errors import InputError
from exact2048.kernels.value import network as net

FOLDER = Path(__file__).parent


def arrays_in(name: str) -> dict[str, NDArray[Any]]:
    try:
        with (FOLDER / name).open("rb") as stream:
            return dict(np.load(stream))
    except Exception as error:  # a wrong byte makes zipfile and its codecs raise errors of a dozen kinds
        cause = "this file of the 4x4 player's weights is missing or damaged"
        raise InputError(str(FOLDER / name), cause, "Install exact2048 again") from error


@cache
def network() -> net.Network:
    stored, weights = arrays_in("network.npz"), np.zeros(net.WEIGHTS, np.int16)
    shared = stored["shared"] * stored["steps"][0]
    for number, table in enumerate(weights[: net.SMALL_START].reshape(-1, net.NEAR_TABLE)):
        table[:] = shared[net.SHAPES[number % len(net.NEAR)]]
        changed = np.flatnonzero(np.unpackbits(stored[f"changed_{number}"]).view(bool))
        table[changed] += stored[f"changes_{number}"] * stored["steps"][1]
    weights[stored["gaps"].cumsum()] = stored["whole"]
    return net.network_of(weights)
