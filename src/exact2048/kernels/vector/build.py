"""From a function that writes vector code to a kernel that Python can call."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numpy.typing import DTypeLike, NDArray

from exact2048.kernels.jit import kernel
from exact2048.kernels.vector.lanes import Code, Memory, Value

MAX_LANES = 64
CACHE_LINE = 64

Writer = Callable[..., Value | None]
_recipes: dict[str, tuple[Writer, tuple[Any, ...]]] = {}
_built: dict[str, Callable[..., int]] = {}
_lock = threading.Lock()


@cache
def instruction_set() -> str:
    """The widest vector instructions that Numba will use here. NUMBA_CPU_NAME and NUMBA_CPU_FEATURES change it."""
    triple, name, features = cpu_target.target_context.codegen().magic_tuple()
    if "+avx512bw" in features:
        return "AVX-512"
    # With no list of features, LLVM goes by the CPU's name.
    if "+avx2" in features or (not features and name in ("haswell", "broadwell", "skylake", "x86-64-v3")):
        return "AVX2"
    return "SSE2" if triple.startswith("x86_64") else "128-bit"


def lane_count() -> int:
    """Games in a vector: one register of bytes. The results never depend on it."""
    return {"AVX-512": 64, "AVX2": 32}.get(instruction_set(), 16)


def padded(count: int) -> int:
    """Kernels work on whole vectors, so their arrays have this many entries for `count` games, on any CPU."""
    return -(-count // MAX_LANES) * MAX_LANES


def padded_copy(boards: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The boards in one piece of memory, followed by empty ones up to a whole vector."""
    copy = np.zeros((padded(len(boards)), *boards.shape[1:]), np.uint8)
    copy[: len(boards)] = boards
    return copy


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """An array that starts on a cache line, so that no vector in it straddles two."""
    length = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(length + CACHE_LINE, np.uint8)
    skip = -raw.ctypes.data % CACHE_LINE
    return raw[skip : skip + length].view(dtype).reshape(shape)


def build(writer: Writer, signature: str, *settings: Any) -> Callable[..., int]:
    """Compile `writer(code, *settings, *arguments)`, or load it from the cache.

    `signature` lists the kernel's arguments in Numba's notation. Arrays reach the writer as flat `Memory`.
    """
    name = "_".join([writer.__name__.strip("_"), *_words(settings), str(lane_count())])
    with _lock:
        if name not in _built:
            _recipes[name] = writer, settings

            def run(*arguments: Any) -> int:
                return _write(name, arguments)  # type: ignore[no-any-return]

            run.__qualname__ = name  # a cache file of its own, so that processes compiling others cannot clash
            _built[name] = kernel(f"int64(Tuple(({signature},)))", _nrt=False)(run)
        return _built[name]


def _words(settings: tuple[Any, ...]) -> list[str]:
    return ["x".join(map(str, item)) if isinstance(item, tuple) else str(item) for item in settings]


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def _write(typing_context: Any, name: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def wrap(position: int, kind: Any) -> Memory | Value:
            value = builder.extract_value(values[1], position)
            if isinstance(kind, types.Array):
                bits = getattr(kind.dtype, "bitwidth", 8)
                return Memory(builder, context.make_array(kind)(context, builder, value).data, bits)
            return Value(builder, value)

        writer, settings = _recipes[name.literal_value]
        code = Code(builder, lane_count())
        result = writer(code, *settings, *(wrap(position, kind) for position, kind in enumerate(arguments)))
        return (code.number(0) if result is None else result.to(64)).ir

    return types.int64(name, arguments), generate
