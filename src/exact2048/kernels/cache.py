"""Where compiled code is kept. This does not import Numba."""

import hashlib
import os
from functools import cache
from pathlib import Path

from exact2048.files import cache_folder

_KERNELS = Path(__file__).parent


def folder_for(package: Path) -> Path:
    """The folder for the kernels whose source is in `package`. It may not exist yet."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "kernels") / _digest(package)


@cache
def _digest(package: Path) -> str:
    """A name for everything that a kernel in `package` can be built from.

    Numba notices edits only to a kernel's own file, and would keep stale code after an edit to a helper or a
    constant. Subpackages therefore take compiled code only from themselves and from the folders named here.
    """
    folders = {package, _KERNELS, _KERNELS / "measures", _KERNELS.parent / "rules"}
    sources = sorted(source for folder in folders for source in folder.glob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]
