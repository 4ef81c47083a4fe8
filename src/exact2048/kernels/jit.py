"""How kernels are compiled, cached and announced."""

import hashlib
import inspect
import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from exact2048.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_KERNELS = Path(__file__).parent
_log = logging.getLogger("exact2048")


def helper(function: Function) -> Function:
    """Compile a small function that only kernels call. It is inlined and may not allocate."""
    return cast(Function, numba.njit(forceinline=True, nogil=True, _nrt=False, error_model="numpy")(function))


def kernel(signature: Any = None, **options: Any) -> Callable[[Function], Function]:
    """Compile a function that Python calls: without the GIL, and cached on disk if the disk allows.

    With a signature it is compiled at once; without one, at its first call.
    """

    def compile_it(function: Function) -> Function:
        compiled = numba.njit(**{"nogil": True, "error_model": "numpy", **options})(function)
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_for(Path(inspect.getfile(function)).parent))
        try:
            compiled.enable_caching()
        except RuntimeError:
            _log.debug("No folder can hold compiled code, so %s is compiled on every run.", function.__name__)
        finally:
            numba.config.CACHE_DIR = usual
        if signature is not None:
            compiled.compile(signature)
            compiled.disable_compile()
        return cast(Function, compiled)

    return compile_it


def _cache_for(package: Path) -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "kernels") / _digest(package)


@cache
def _digest(package: Path) -> str:
    """A name for everything that a kernel in `package` can be built from.

    Numba notices edits only to a kernel's own file, and would keep stale code after an edit to a helper or a
    constant. Subpackages therefore take compiled code only from themselves and from this folder.
    """
    folders = {package, _KERNELS, _KERNELS / "measures", _KERNELS.parent / "rules"}
    sources = sorted(source for folder in folders for source in folder.glob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says once why there is a wait. Numba sends this event only when its cache has no answer."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith(__package__):
            self.said = True
            _log.info("Compiling for this CPU. The result is cached, so this happens once.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
