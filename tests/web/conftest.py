import os
import shutil

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from exact2048.library import Library
from exact2048.web.app import create_app
from exact2048.web.guards import Hosts
from exact2048.web.workers import Workers
from tests.web.serving import Server

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
PATIENCE_MILLISECONDS = 240_000  # only a failure waits this long; a busy machine may have a kernel to compile


def pytest_configure(config):
    config.addinivalue_line("markers", "server_only: a browser test that makes no sense in the static site")
    config.addinivalue_line("markers", "everyday: a browser test whose run in the static site is part of `make test`")


@pytest.fixture
def saved(library):
    """`saved(page)` is the library as that page has it now."""
    return lambda page: library


@pytest.fixture
def local_library():
    with Library() as library:
        yield library


@pytest.fixture
def client(local_library):
    """The app in this process, with an empty library."""
    quick, slow = Workers(), Workers()
    with TestClient(create_app(local_library, Hosts(), quick, slow), base_url="http://127.0.0.1") as client:
        yield client
    quick.stop()
    slow.stop()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server for many tests, so that its workers start only once."""
    with Server(tmp_path_factory.mktemp("served")) as server:
        yield server


@pytest.fixture
def library(server):
    """The library of `server`, opened as the terminal would open it."""
    with Library(server.home / "library.sqlite3") as library:
        yield library


@pytest.fixture
def api(server):
    with server.client() as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    """Playwright holds this thread's event loop while it runs, so it must not outlive the module."""
    names = "chromium", "chromium-browser", "google-chrome"
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        if os.environ.get("CI"):
            pytest.fail("Chromium is not on PATH, and CI must not skip the browser tests")
        pytest.skip("the browser tests need Chromium on PATH")
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def visit(browser, server):
    """Open a view in a new window. A script error, a policy violation or a request to another host fails the test."""
    contexts, faults = [], []

    def open_view(view="play", url=server.url, **options):
        contexts.append(browser.new_context(**{"reduced_motion": "reduce"} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.goto(f"{url}/#{view}")
        if view.startswith("play"):
            page.wait_for_selector("#field .tile")
        return page

    yield open_view
    for context in contexts:
        context.close()
    assert not faults
