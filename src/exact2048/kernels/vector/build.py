"""From a function that writes vector code to a kernel that Python can call."""

import ctypes
import re
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from exact2048.kernels.vector.lanes import Code, Memory, Value, declared
from exact2048.kernels.vector.machine import address_of, lane_count

MAX_LANES = 64

Writer = Callable[..., Value | None]

_WORD = ir.IntType(64)
_C_CONTIGUOUS = 0x38
_BUFFER_WORDS, _DATA, _ITEM_SIZE = 10, 0, 3  # Python's Py_buffer
_lock = threading.Lock()


def padded(count: int) -> int:
    """Kernels work on whole vectors, so their arrays have this many entries for `count` games, on any CPU."""
    return -(-count // MAX_LANES) * MAX_LANES


def padded_copy(boards: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The boards in one piece of memory, followed by empty ones up to a whole vector."""
    copy = np.zeros((padded(len(boards)), *boards.shape[1:]), np.uint8)
    copy[: len(boards)] = boards
    return copy


@cache
def build(writer: Writer, signature: str, *settings: Any) -> Callable[..., int]:
    """Compile `writer(code, *settings, *arguments)`, or load it from the cache. It runs without the GIL.

    `signature` lists the kernel's arguments: a number as "int64", and an array as "uint8[:, :]". An array must lie in
    one piece, row by row, and reaches the writer as flat `Memory`.
    """
    words = ["x".join(map(str, item)) if isinstance(item, tuple) else str(item) for item in settings]
    name = "_".join([writer.__module__.rpartition(".")[2], writer.__name__.strip("_"), *words, str(lane_count())])
    with _lock:
        address = address_of(name, lambda: _text_of(name, writer, signature, settings))
    function = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.py_object)(address)
    return lambda *arguments: function(arguments)


def _text_of(name: str, writer: Writer, signature: str, settings: tuple[Any, ...]) -> str:
    """A function of one tuple, which it takes apart itself: ctypes would spend a microsecond on each array."""
    function = ir.Function(ir.Module(), ir.FunctionType(_WORD, [_WORD]), name)
    code = Code(ir.IRBuilder(function.append_basic_block()), lane_count())
    given, arguments = Value(code.builder, function.args[0]), []
    for place, (kind, is_array) in enumerate(re.findall(r"(\w+)(\[.*?\])?", signature)):
        item = _call(code, "PyTuple_GetItem", given, code.number(place))
        _return_if(code, item == 0)
        arguments.append(_array(code, item, np.dtype(kind).itemsize) if is_array else _number(code, item))
    thread = _call(code, "PyEval_SaveThread")
    result = writer(code, *settings, *arguments)
    _call(code, "PyEval_RestoreThread", thread)
    code.builder.ret((code.number(0) if result is None else result.to(64)).ir)
    return str(function.module)


def _number(code: Code, item: Value) -> Value:
    number = _call(code, "PyLong_AsUnsignedLongLongMask", item)
    _return_if(code, _call(code, "PyErr_Occurred") != 0)
    return number


def _array(code: Code, item: Value, item_size: int) -> Memory:
    """The tuple keeps the array alive, so its buffer can be released at once."""
    view = code.scratch(64, _BUFFER_WORDS)
    _return_if(code, _call(code, "PyObject_GetBuffer", item, view.address, code.number(_C_CONTIGUOUS)).to(32) != 0)
    data, fits = view[_DATA], view[_ITEM_SIZE] == item_size
    _call(code, "PyBuffer_Release", view.address)
    with code.when(~fits):
        _call(code, "PyErr_BadArgument")
        code.builder.ret(_WORD(0))
    return Memory(code.builder, code.builder.inttoptr(data.ir, _WORD.as_pointer()), 8 * item_size)


def _call(code: Code, name: str, *arguments: Value) -> Value:
    """A function of the interpreter. On a 64-bit system, their arguments and results each travel in one word."""
    values = [argument.ir for argument in arguments]
    return Value(code.builder, code.builder.call(declared(code.builder, name, _WORD, values), values))


def _return_if(code: Code, failed: Value) -> None:
    """Python has set an exception, which ctypes raises."""
    with code.when(failed):
        code.builder.ret(_WORD(0))
