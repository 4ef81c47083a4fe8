"""Keeps every test, the docs' examples included, away from the user's own saved games and caches."""

import os
from pathlib import Path

import pytest

# Each test has a home of its own, but they share compiled code.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parent / ".cache" / "kernels"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("EXACT2048_HOME", str(folder))
    monkeypatch.setenv("COLUMNS", "100")  # commands wrap their lines for the terminal that runs the tests
    return folder
