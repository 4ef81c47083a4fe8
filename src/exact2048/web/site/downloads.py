"""What the site takes from other projects: exact versions, fetched by npm and pip, and checked by their SHA-256."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from exact2048.errors import InputError

PYTHON = "3.14"
"""The version of Python in `PYODIDE`."""
WEBASSEMBLY = "pyemscripten_2026_0_wasm32"


class Pin(NamedTuple):
    name: str
    version: str
    sha256: str


# WebKit on iOS 18 crashes on WebAssembly's garbage collection (WebKit bug 293113). This version does without that on
# iOS, and 314.0.8 does not. Before you move on, look for "iPad" in both pyodide.mjs and pyodide.asm.mjs.
PYODIDE = Pin("pyodide", "314.0.7", "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0")
NUMPY = Pin("numpy", "2.6.0rc1", "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8")
PLATFORMDIRS = Pin("platformdirs", "4.16.0", "b1e850499b77dd0c1d949a34c72f54efa964c59e66eb94bcc9ea05ceeb33dc18")
LAZY_LOADER = Pin("lazy_loader", "0.6", "77253be3391b06124a0e16105bd663b6c54470af1a9ca8e1cf026f38d58ed056")
BEAUTIFULSOUP4 = Pin("beautifulsoup4", "4.15.0", "d6f88de62e1d4e38ecb1077eb9724cd0eff29d2a08ca16a401e9b9e93f117cf9")
SOUPSIEVE = Pin("soupsieve", "4.1.6", "85558f511c7d71e6695637939f3ff5997d54100abeca44df0d02903fe9368808")
TYPING_EXTENSIONS = Pin(
    "typing_extensions", "4.16.0", "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8"
)
OPENPYXL = Pin("openpyxl", "3.1.5", "5282c12b107bffeef825f4617dc029afaf41d0ea60823bbb665ef3079dc79de2")
ET_XMLFILE = Pin("et_xmlfile", "2.0.0", "7a91720bc756843502c3b7504c77b8fe44217c85c537d85037f0f536151b2caa")
# Pyodide's package lacks the text of its licence. This part of the same project has it, and gives nothing else.
MICROPIP = Pin("micropip", "0.7.2", "d2b63ea316a2a9dcbfeadd4f855d8cec7d54f65b3849e638a7cc627e6d35e4d5")


def fetch(pin: Pin, cache: Path) -> Path:
    """The package's file, which is downloaded only if `cache` lacks it."""
    path = cache / f"{pin.name}-{pin.version}{'.tgz' if pin == PYODIDE else '.whl'}"
    if path.exists() and _sha256(path) == pin.sha256:
        return path
    print(f"Downloading {pin.name} {pin.version}", file=sys.stderr)
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as folder:
        run(_command(pin), Path(folder))
        [fetched] = Path(folder).iterdir()
        if (found := _sha256(fetched)) != pin.sha256:
            cause = f"its SHA-256 is {found}, and not the pinned {pin.sha256}"
            raise InputError(fetched.name, cause, "It was thrown away. Check which registry npm or pip is using")
        return fetched.replace(path)


def run(command: list[str], folder: Path) -> None:
    program = shutil.which(command[0])
    if program is None:
        raise InputError(command[0], "it is not installed", "Building the site needs Node.js 20 or later, with npm")
    done = subprocess.run([program, *command[1:]], cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise InputError(" ".join(command), "it failed", f"It said:\n{done.stderr.strip()[-2000:]}")


def _command(pin: Pin) -> list[str]:
    """Neither of these runs any of the package's code."""
    if pin == PYODIDE:
        return ["npm", "pack", "--ignore-scripts", f"{pin.name}@{pin.version}"]
    wheel = ["--no-deps", "--only-binary=:all:", f"--platform={WEBASSEMBLY}", f"--python-version={PYTHON}"]
    return [sys.executable, "-m", "pip", "download", *wheel, f"{pin.name}=={pin.version}"]


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
