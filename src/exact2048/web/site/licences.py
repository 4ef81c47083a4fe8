"""The licences of all that the site hands out, as one text."""

import re
from importlib import metadata
from pathlib import Path

from exact2048.web.site import downloads
from exact2048.web.site.archives import PACKAGES, unzipped
from exact2048.web.site.downloads import Pin

_PYODIDE = f"""Pyodide {downloads.PYODIDE.version}

Its source is at https://github.com/pyodide/pyodide. We compiled its standard library to bytecode, and changed nothing
else. It is built with Emscripten (MIT licence), and holds CPython with the libraries that CPython uses. Their notices
are at https://docs.python.org/{downloads.PYTHON}/license.html."""


def licences(cache: Path) -> str:
    ours = metadata.distribution("exact2048").read_text("licenses/LICENSE")
    assert ours, "the installed exact2048 lacks its licence"
    parts = [
        f"exact2048\n\n{ours}",
        f"{_PYODIDE}\n\n{_texts(downloads.MICROPIP, cache)}",
        f"CPython {downloads.PYTHON}\n\n{_texts(downloads.TYPING_EXTENSIONS, cache)}",  # which is under Python's own
    ]
    pins = [pin for package in PACKAGES.values() for pin in package.pins]
    parts += [f"{pin.name} {pin.version}\n\n{_texts(pin, cache)}" for pin in pins]
    return f"\n\n{'=' * 80}\n\n".join(parts)


def _texts(pin: Pin, cache: Path) -> str:
    files = unzipped(downloads.fetch(pin, cache).read_bytes())
    found = [data.decode() for name, data in sorted(files.items()) if re.search(r"\.dist-info/licen", name, re.I)]
    assert found, f"{pin.name} holds no licence"
    return f"\n\n{'-' * 40}\n\n".join(found)
