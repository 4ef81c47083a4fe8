"""From LLVM's text to machine code for this CPU, which is kept on disk.

Numba has no part in this, because merely loading it takes longer than a small job does.
"""

import hashlib
import os
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding as llvm

from exact2048.errors import InputError
from exact2048.files import atomic_write
from exact2048.kernels import announce_compiling, log
from exact2048.kernels.cache import kernel_folder


@cache
def _cpu() -> tuple[str, str, str]:
    """The system, the CPU and its features. NUMBA_CPU_NAME and NUMBA_CPU_FEATURES change them as they do for Numba."""
    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if name == "generic" else None)
    if features is None:
        try:
            features = llvm.get_host_cpu_features().flatten()
        except RuntimeError:  # some systems do not say
            features = ""
    return llvm.get_process_triple(), name, features


def lane_count() -> int:
    """Games in a vector: one register of bytes, in AVX-512, AVX2 or any other. The results never depend on it."""
    _, name, features = _cpu()
    # With no list of features, LLVM goes by the CPU's name.
    has_avx2 = "+avx2" in features or (not features and name in ("haswell", "broadwell", "skylake", "x86-64-v3"))
    return 64 if "+avx512bw" in features else 32 if has_avx2 else 16


def address_of(name: str, write: Callable[[], str]) -> int:
    """Where a function's machine code lies. `write` gives its text, and is called only if none has been kept."""
    target = hashlib.sha256(repr((_cpu(), llvmlite.__version__)).encode()).hexdigest()[:16]
    path = kernel_folder() / f"{name}.{target}.zlib"
    try:
        machine_code = zlib.decompress(path.read_bytes())  # changed bytes would crash the process, and zlib sees them
    except (OSError, zlib.error):
        announce_compiling()
        machine_code = _compiled(write())
        _keep(path, zlib.compress(machine_code))
    _engine().add_object_file(llvm.ObjectFileRef.from_data(machine_code))
    _engine().finalize_object()
    return int(_engine().get_function_address(name))


def _compiled(text: str) -> bytes:
    module, machine = llvm.parse_assembly(text), _target_machine()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    options = llvm.create_pipeline_tuning_options(speed_level=1)  # higher levels take longer and find nothing more
    options.loop_unrolling = options.loop_vectorization = False  # the code has the shape that it should keep
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    llvm.set_option("", "-enable-misched=false")  # or LLVM would sort the instructions that `Code.interleaved` mixed
    try:
        return bytes(machine.emit_object(module))
    finally:
        llvm.set_option("", "-enable-misched=true")  # Numba shares the setting


def _keep(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path, overwrite=True) as stream:
            stream.write(data)
    except (OSError, InputError) as error:
        log.debug("Compiled code could not be kept in %s: %s", path.parent, error)


def _target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    triple, name, features = _cpu()
    addressing = "static" if triple.startswith("x86") else "pic" if triple.startswith("ppc") else "default"
    return llvm.Target.from_triple(triple).create_target_machine(name, features, 3, addressing, jit=True)


@cache
def _engine() -> Any:
    """It owns all the machine code, and finds the interpreter's functions in the process, as it does for Numba."""
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
