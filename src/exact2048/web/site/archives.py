"""The Python that the site runs: Pyodide, and zip files of compiled packages."""

import hashlib
import io
import re
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import exact2048
from exact2048.files import atomic_write
from exact2048.web.site import downloads
from exact2048.web.site.downloads import Pin

Files = dict[str, bytes]
"""Contents by relative path, with forward slashes."""


class Package(NamedTuple):
    title: str
    """What the page says that it is loading."""
    module: str | None
    """It is installed when this is first imported; if None, at the start."""
    pins: tuple[Pin, ...] = ()
    is_optional: bool = False
    """If so, a first visit leaves it out, and it joins the copy for use offline once it has been used."""


PACKAGES = {
    "exact2048": Package("exact2048", None, (downloads.LAZY_LOADER, downloads.PLATFORMDIRS)),
    "numpy": Package("NumPy", "numpy", (downloads.NUMPY,)),
    "bs4": Package(
        "the reader of text", "bs4", (downloads.BEAUTIFULSOUP4, downloads.SOUPSIEVE, downloads.TYPING_EXTENSIONS)
    ),
    "openpyxl": Package("the reader of workbooks", "openpyxl", (downloads.OPENPYXL, downloads.ET_XMLFILE)),
    "pictures": Package("the reader of pictures", "exact2048.pictures"),
    "weights": Package("the player for hints, once only", "exact2048.players.weights", is_optional=True),
}

_RUNTIME = {
    # Not every host knows that .mjs is JavaScript, and browsers will not run it otherwise.
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
}
_NEVER_RUN = re.compile(
    r"(^|/)(tests|__pycache__)/|\.dist-info/|\.(pxd|pyx|h|c|a|typed)$"
    r"|^(?!exact2048/).*\.pyi$"  # ours are read by lazy_loader
    r"|^numpy/(f2py|testing|_pyinstaller|random/_examples|_core/(include|lib))/|^numpy/_core/\w+_tests\."
    r"|^exact2048/(cli|tui|web|conformance|env)/"
)
_COMPILER = Path(__file__).with_name("compile.mjs")


def python_files(cache: Path) -> tuple[Files, Files]:
    """Pyodide's folder, and a zip file for each of `PACKAGES`."""
    with tarfile.open(downloads.fetch(downloads.PYODIDE, cache)) as tar:
        pyodide = {Path(entry.name).name: stream.read() for entry in tar if (stream := tar.extractfile(entry))}
    own = {f"exact2048/{path}": data for path, data in files_under(Path(exact2048.__file__).parent).items()}
    sources = {name: _sources(name, own, cache) for name in PACKAGES}
    compiled = _compiled({"stdlib": unzipped(pyodide["python_stdlib.zip"]), **sources}, pyodide, cache)
    runtime = {new: pyodide[old] for old, new in _RUNTIME.items()} | {"python_stdlib.zip": compiled.pop("stdlib")}
    return runtime, compiled


def files_under(folder: Path) -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def unzipped(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def fingerprint(files: Mapping[str, bytes]) -> str:
    """A short name that changes whenever any of the files does."""
    listing = [(name, hashlib.sha256(data).hexdigest()) for name, data in sorted(files.items())]
    return hashlib.sha256(repr(listing).encode()).hexdigest()[:12]


def _sources(name: str, own: Files, cache: Path) -> Files:
    files = {path: data for path, data in own.items() if _package_of(path) == name}
    for pin in PACKAGES[name].pins:
        files |= unzipped(downloads.fetch(pin, cache).read_bytes())
    return {path: data for path, data in files.items() if not _NEVER_RUN.search(path)}


def _package_of(path: str) -> str:
    """A file of ours goes with the package whose module holds it, or else with those that load at the start."""
    folders = {f"{package.module}.".replace(".", "/"): name for name, package in PACKAGES.items() if package.module}
    return next((name for folder, name in folders.items() if path.startswith(folder)), "exact2048")


def _compiled(sources: dict[str, Files], pyodide: Files, cache: Path) -> Files:
    """Each set of files as a zip file of bytecode. The latest of each is kept, so most builds compile only our own."""
    tools = {"/compiler": _COMPILER.read_bytes(), "/pyodide": downloads.PYODIDE.sha256.encode()}
    kept = {name: cache / f"{name}.{fingerprint(files | tools)}.zip" for name, files in sources.items()}
    if missing := [name for name, path in kept.items() if not path.exists()]:
        print(f"Compiling {', '.join(missing)}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as runtime, tempfile.TemporaryDirectory() as work:
            for name, data in pyodide.items():
                Path(runtime, name).write_bytes(data)
            for name in missing:
                Path(work, f"{name}.zip").write_bytes(_zipped(sources[name], zipfile.ZIP_STORED))
            downloads.run(["node", str(_COMPILER), runtime], Path(work))
            for name in missing:
                for outdated in set(cache.glob(f"{name}.*.zip")) - {kept[name]}:
                    outdated.unlink(missing_ok=True)
                with atomic_write(kept[name], overwrite=True) as stream:
                    stream.write(_zipped(unzipped(Path(work, f"{name}.zip").read_bytes()), zipfile.ZIP_DEFLATED))
    return {name: path.read_bytes() for name, path in kept.items()}


def _zipped(files: Files, compression: int) -> bytes:
    """With no dates in it, so that the same files always give the same bytes."""
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data, compression, compresslevel=9)
    return result.getvalue()
