"""A test that takes `visit` runs twice: against `exact2048 serve`, and against the static site.

In the site, `library` is copied into the browser's storage at each visit, and `saved(page)` reads the games back.
"""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from starlette.testclient import TestClient

from exact2048.library import Library
from exact2048.web.app import create_app
from exact2048.web.guards import Hosts
from exact2048.web.site.build import build
from exact2048.web.workers import Workers
from tests.web.hosting import Host
from tests.web.pages import ask_bytes, store_library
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
SITE_CACHE = Path(__file__).parents[2] / ".cache" / "site"


def pytest_configure(config):
    config.addinivalue_line("markers", "server_only: a browser test that makes no sense in the static site")
    config.addinivalue_line("markers", "site_only: a browser test of the static site itself")
    config.addinivalue_line("markers", "everyday: a browser test whose run in the static site is part of `make test`")


def pytest_generate_tests(metafunc):
    if "visit" not in metafunc.fixturenames:
        return
    marked = metafunc.definition.get_closest_marker
    if marked("site_only"):
        transports = ["site"]
    elif marked("server_only") or "server" in metafunc.fixturenames:
        transports = ["server"]
    else:  # every visit to the site starts a Python, which takes seconds
        transports = ["server", pytest.param("site", marks=[] if marked("everyday") else pytest.mark.slow)]
    metafunc.parametrize("transport", transports)


def program(*names):
    """The first of these that is installed. Without one the test is skipped, except in CI."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {names[0]} on PATH")
    return found


@pytest.fixture
def transport():
    return "server"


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
def api(server):
    with server.client() as client:
        yield client


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of the built site."""
    program("npm")
    folder = tmp_path_factory.mktemp("site")
    build(folder, SITE_CACHE)
    return folder


@pytest.fixture
def host(site):
    with Host(site) as host:
        yield host


@pytest.fixture
def library(request, transport):
    """The library of `server`, opened as the terminal would open it; or the one that the site starts with."""
    home = request.getfixturevalue("server").home if transport == "server" else request.getfixturevalue("home")
    with Library(home / "library.sqlite3") as library:
        yield library


@pytest.fixture
def saved(tmp_path_factory):
    """`saved(page)` is a copy of the library as that page has it now."""
    with ExitStack() as copies:

        def download(page):
            path = tmp_path_factory.mktemp("saved") / "library.sqlite3"
            path.write_bytes(ask_bytes(page, "GET", "library")[1])
            return copies.enter_context(Library(path))

        yield download


@pytest.fixture(scope="module")
def playwright():
    """It holds this thread's event loop while it runs, so it must not outlive the module."""
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(playwright):
    chromium = program("chromium", "chromium-browser", "google-chrome")
    return playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(request, browser, transport):
    """Open a view in a new window. A script error, a policy violation or a request to another host fails the test.

    `routes` maps patterns of requests to the functions that answer them. They are set before the page loads, since
    Chromium now and then lets a request past a route that was just added to an open page.
    """
    place = request.getfixturevalue("server" if transport == "server" else "host")
    contexts, faults = [], []

    def watch(page):
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))

    def open_view(view="play", url=place.url, wait=True, routes=None, **options):
        context = browser.new_context(**{"reduced_motion": "reduce"} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        context.on("page", watch)
        origin = "/".join(url.split("/")[:3])
        context.on(
            "request", lambda sent: origin in sent.url or sent.url.startswith("data:") or faults.append(sent.url)
        )
        for pattern, handler in (routes or {}).items():
            context.route(pattern, handler)
        page = context.new_page()
        if transport == "site" and "library" in request.fixturenames:
            store_library(page, place, request.getfixturevalue("library").copy())
        page.goto(f"{url}/#{view}")
        if wait and view.startswith("play"):
            page.wait_for_selector("#field .tile")
        return page

    yield open_view
    for context in contexts:
        context.close()
    assert not faults
