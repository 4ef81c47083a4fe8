import pytest

from exact2048.players.hints import warm_up


@pytest.fixture(scope="package", autouse=True)
def _compiled_search():
    """So that no hint is provisional by accident, and no test leaves a compiler running."""
    warm_up()
