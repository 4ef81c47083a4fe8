"""The learned value's weights, as `bench/value` writes them. The static site fetches this package at its first import.

`network.npz` has the arguments of `kernels.value.network.network_of`. Each row is stored as small `multiples` of its
entry in `steps`. The more a row is used, the finer its step is. A row whose step is 0 is all zeros, and is left out.
`chances.npz` has the arrays of `players.search.chances.Scale`.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.errors import InputError
from exact2048.kernels.memory import aligned_zeros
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
    stored, rows = arrays_in("network.npz"), aligned_zeros((net.ROWS, net.WIDTH), np.int16)
    order = stored_order(stored["steps"])
    rows[order] = stored["multiples"].T * stored["steps"][order, None]
    return net.network_of(rows, stored["layer"], stored["totals"])


def stored_order(steps: NDArray[np.int16]) -> NDArray[np.intp]:
    """The row that each column of `multiples` is for. In this order, like numbers stand together and compress well."""
    return np.argsort(steps, kind="stable")[np.count_nonzero(steps == 0) :]
