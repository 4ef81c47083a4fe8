"""Compiled code, tested against `rules`. Only this package imports Numba and llvmlite.

Kernels check no index and no value: their callers validate first. Boards are uint8 exponents, 0 for an empty cell.
"""

import logging
import math
from functools import cache

from exact2048.rules.seeds import WORD
from exact2048.rules.spawn import TWO_BELOW

FOUR_FROM = math.ceil(TWO_BELOW * WORD)
"""The least value word that gives a 4."""

log = logging.getLogger("exact2048")


@cache
def announce_compiling() -> None:
    """Say once why there is a wait."""
    log.info("Compiling code for this computer. The result is kept, so this wait happens only once.")
