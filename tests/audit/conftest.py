import json

import pytest


@pytest.fixture
def audit(cli):
    """Run `audit --json`, and give its exit status and its lines."""

    def run(*arguments):
        done = cli("audit", *arguments, "--json")
        return done.exit_code, [json.loads(line) for line in done.stdout.splitlines()]

    return run


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty folder, which is the current one."""
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


@pytest.fixture(scope="session")
def faults(data):
    return data / "faults"
