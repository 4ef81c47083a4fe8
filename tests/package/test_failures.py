"""What the machine can do to a command: a full disk, a closed pipe, Ctrl-C, a kill, a damaged cache, no compiler."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from exact2048.files import atomic_write

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "exact2048"]
needs_a_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")

CACHED_KERNEL = """
import numpy as np
from exact2048.compiled import symmetries
print(len(symmetries(np.zeros((2, 3), np.uint8))))
"""


def python(code, **environment):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment)


@needs_a_full_disk
@pytest.mark.parametrize("arguments", [["--help"], ["rules"], ["score", "2048 16 4 2", "20160", "--json"]])
def test_output_to_a_full_disk_gives_a_message_and_status_2(arguments):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("exact2048: output: cannot be written (No space") and "Traceback" not in done.stderr


def test_a_closed_pipe_is_quiet_and_is_not_taken_for_a_finding():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "rules"], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == 2 and "Traceback" not in done.stderr


def test_ctrl_c_during_the_first_imports_is_quiet():
    done = python("""
import sys
class Interrupt:
    def find_spec(self, name, *_):
        if name == "typer":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupt())
from exact2048.cli import main
main()
""")
    assert (done.returncode, done.stderr) == (130, "")


def test_help_shows_no_value_after_a_flag_that_takes_none(cli):
    text = cli("audit", "--help").stdout
    assert "--json" in text and "bool" not in text.lower()


def test_the_next_write_removes_the_draft_of_a_killed_process_but_not_one_in_use(tmp_path):
    python(f"""
import os, pathlib
from exact2048.files import atomic_write
with atomic_write(pathlib.Path({str(tmp_path / "killed")!r})):
    os._exit(9)
""")
    assert len(list(tmp_path.iterdir())) == 1
    with atomic_write(tmp_path / "slow") as slow:
        for draft in tmp_path.iterdir():
            os.utime(draft, (0, 0))
        with atomic_write(tmp_path / "next"):
            pass
        slow.write(b"whole")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"slow": b"whole", "next": b""}


def test_a_damaged_cache_is_rebuilt(tmp_path):
    assert python(CACHED_KERNEL, NUMBA_CACHE_DIR=str(tmp_path)).stdout == "4\n"
    for pattern, damage in [
        ("*.nbi", lambda data: b""),
        ("*.nbc", lambda data: data[: len(data) // 2]),
        ("*.nbc", lambda data: data[:200] + bytes(200) + data[400:]),
    ]:
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(damaged := damage(path.read_bytes()))
        done = python(CACHED_KERNEL, NUMBA_CACHE_DIR=str(tmp_path))
        assert (done.stdout, done.stderr) == ("4\n", "")
        assert path.read_bytes() != damaged


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_cache_on_a_full_disk_stops_nothing(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    done = python(limit + CACHED_KERNEL, NUMBA_CACHE_DIR=str(tmp_path), PYTHONDONTWRITEBYTECODE="1")
    assert (done.stdout, done.stderr) == ("4\n", "")


def test_without_numba_a_process_audits_any_number_of_games():
    done = python(f"""
import sys
sys.modules["numba"] = None
from exact2048 import audit
print(*{{result.score for _ in range(10) for result in audit({str(ROOT / "examples" / "fair-long-game.json")!r})}})
""")
    assert (done.stdout, done.stderr) == ("488896\n", "")
