"""How Numba's kernels are compiled, cached and announced."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import serialize
from numba.core.caching import CompileResultCacheImpl, FunctionCache

from exact2048.errors import InputError
from exact2048.kernels import announce_compiling, log
from exact2048.kernels.cache import kernel_folder

Function = TypeVar("Function", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:
    raise InputError("NUMBA_DISABLE_JIT", "it is set, but this work needs compiled code", "Unset it, or set it to 0")


def helper(function: Function) -> Function:
    """Compile a small function that only kernels call. It is inlined and may not allocate."""
    return cast(Function, numba.njit(forceinline=True, nogil=True, _nrt=False, error_model="numpy")(function))


def kernel(signature: Any = None, **options: Any) -> Callable[[Function], Function]:
    """Compile a function that Python calls: without the GIL, and cached on disk if the disk allows.

    With a signature it is compiled at once; without one, at its first call.
    """

    def compile_it(function: Function) -> Function:
        compiled = numba.njit(**{"nogil": True, "error_model": "numpy", **options})(function)
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(kernel_folder())
        try:
            compiled._cache = _Cache(function)
        except RuntimeError:
            log.debug("No folder can hold compiled code, so %s is compiled on every run.", function.__name__)
        finally:
            numba.config.CACHE_DIR = usual
        if signature is not None:
            compiled.compile(signature)
            compiled.disable_compile()
        return cast(Function, compiled)

    return compile_it


class _Checksummed(CompileResultCacheImpl):  # type: ignore[misc]
    """Machine code with changed bytes would crash the process, so it is stored by zlib, which checks it."""

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(compiled)), 1)

    def rebuild(self, context: Any, stored: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(stored)))


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, which here never stops a command: what cannot be read or written is compiled again."""

    _impl_class = _Checksummed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            if found := super().load_overload(signature, context):
                return found
        except Exception:  # a damaged pickle can raise almost anything
            with suppress(OSError):
                self.flush()
        announce_compiling()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception as error:
            log.debug("Compiled code could not be kept in %s: %s", self.cache_path, error)
