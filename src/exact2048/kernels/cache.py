"""Where compiled code is kept. This does not import Numba."""

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from exact2048.files import cache_folder

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^ *from (exact2048[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def folder_for(package: Path) -> Path:
    """The folder for the kernels whose source is in `package`. It may not exist yet."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "kernels") / _digest(package)


@cache
def _digest(package: Path) -> str:
    """A name for the source of `package`, and of all of exact2048 that it imports, directly or not.

    Numba notices edits only to a kernel's own file, and would keep stale code after an edit to a helper or a constant.
    """
    sources: dict[Path, bytes] = {}
    waiting = list(package.glob("*.py"))
    while waiting:
        if (path := waiting.pop()) not in sources and path.is_file():
            sources[path] = path.read_bytes()
            waiting += _imported(sources[path].decode())
    return hashlib.sha256(b"".join(sources[path] for path in sorted(sources))).hexdigest()[:16]


def _imported(source: str) -> Iterator[Path]:
    """The files that a module's imports could name. Parsing it in full would slow every command's start."""
    for module, names in _IMPORT.findall(source):
        path = _ROOT.joinpath(*module.split("."))
        for place in (path, *(path / name for name in re.findall(r"\w+", names))):
            yield from (place.with_suffix(".py"), place / "__init__.py")
