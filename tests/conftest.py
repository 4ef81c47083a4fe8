import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """Recorded behaviour of the original, known answers, and the two constructed long games."""
    return ROOT / "tests" / "data"


@pytest.fixture(scope="session")
def public():
    """Other people's games. They are read in place and are not part of this project."""
    folder = ROOT.parent / "shared" / "records" / "public"
    if not folder.is_dir():
        if os.environ.get("CI"):
            pytest.fail("../shared/records/public is missing, and CI must not skip the real games")
        pytest.skip("the real games in ../shared/records/public are not here")
    return folder


@pytest.fixture
def cli():
    """Run a command in this process. The result has exit_code, stdout and stderr."""
    from exact2048.cli.program import program

    def run(*arguments, input=None):
        return CliRunner().invoke(
            program(), [str(argument) for argument in arguments], input=input, catch_exceptions=False
        )

    return run
