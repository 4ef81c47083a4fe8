import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "src" / "exact2048"


def loaded_by(code):
    report = "import atexit, json, sys; atexit.register(lambda: print(json.dumps(list(sys.modules))))"
    done = subprocess.run([sys.executable, "-c", f"{report}\n{code}"], capture_output=True, text=True, check=True)
    return set(json.loads(done.stdout.splitlines()[-1]))


def test_a_game_needs_no_heavy_library():
    assert not loaded_by("import exact2048; exact2048.Game().move(0)") & {"numpy", "numba", "scipy", "gymnasium"}


@pytest.mark.parametrize(
    "arguments", [["--help"], ["rules"], ["lab", "merge", "2,2"], ["score", "2048,16,4,2", "20160"]]
)
def test_light_commands_stay_light(arguments):
    loaded = loaded_by(f"sys.argv[1:] = {arguments}; from exact2048.cli import main; main()")
    assert not loaded & {"numba", "scipy", "matplotlib", "starlette", "textual", "gymnasium", "distributed"}


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    sources = [path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if name.startswith("exact2048/")}
    assert packed == {path.relative_to(PACKAGE.parent).as_posix() for path in sources}
    assert "exact2048/py.typed" in packed
