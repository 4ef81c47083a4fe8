"""Where compiled code is kept. This does not import Numba."""

import hashlib
import os
from functools import cache
from pathlib import Path

from exact2048.files import cache_folder

_SOURCE = Path(__file__).parents[1]
PACKAGES = "kernels", "rules"
"""All that compiled code is made from. A test holds kernels to that."""


def kernel_folder() -> Path:
    """It may not exist yet."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "kernels") / _digest()


@cache
def _digest() -> str:
    """Numba notices edits only to a kernel's own file, and would keep stale code after one to a helper or constant."""
    paths = sorted(path for package in PACKAGES for path in (_SOURCE / package).rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()[:16]
