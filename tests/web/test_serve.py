import socket
import threading
import webbrowser
from concurrent.futures import ThreadPoolExecutor

import pytest

from exact2048.cli.commands import serve
from exact2048.web import server
from tests.web.serving import Server


@pytest.fixture
def served(monkeypatch):
    """The addresses that the command would have served on."""
    addresses = []
    monkeypatch.setattr(server, "serve", lambda listener, *_: addresses.append(listener.getsockname()))
    return addresses


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as other:
        yield other.getsockname()[1]


def test_it_listens_on_loopback_and_opens_the_browser_there(cli, served, monkeypatch):
    opened, done = [], threading.Event()
    monkeypatch.setattr(webbrowser, "open", lambda url: (opened.append(url), done.set()))
    result = cli("serve", "--port", 0)
    [(host, port)] = served
    assert done.wait(30)
    assert (host, opened, result.stderr) == ("127.0.0.1", [f"http://127.0.0.1:{port}/"], "")
    assert opened[0] in result.stdout


def test_listening_beyond_loopback_comes_with_a_warning(cli, served, monkeypatch):
    class Pretend(socket.socket):
        def getsockname(self):
            return "0.0.0.0", 1234

    monkeypatch.setattr(server, "listen", lambda *_, **__: Pretend())
    result = cli("serve", "--host", "0.0.0.0", "--no-browser")
    assert "Anyone who can reach this machine" in result.stderr
    assert "http://127.0.0.1:1234/" in result.stdout


def test_a_port_that_was_asked_for_and_is_taken_is_an_error(cli, served, taken_port):
    result = cli("serve", "--port", taken_port, "--no-browser")
    assert (result.exit_code, served) == (2, [])
    assert f"port {taken_port}: it cannot be used" in result.stderr


def test_the_default_port_gives_way_to_a_free_one(cli, served, taken_port, monkeypatch):
    monkeypatch.setattr(serve, "DEFAULT_PORT", taken_port)
    assert cli("serve", "--no-browser").exit_code == 0
    assert served[0][1] != taken_port


def test_a_damaged_library_is_left_untouched(cli, served, home):
    (home / "library.sqlite3").write_bytes(b"not a database" * 100)
    result = cli("serve", "--port", 0, "--no-browser")
    assert (result.exit_code, served) == (2, [])
    assert "left untouched" in result.stderr
    assert (home / "library.sqlite3").read_bytes() == b"not a database" * 100


def test_play_goes_on_during_an_analysis_loads_nothing_heavy_and_stops_cleanly(home, data):
    with (
        (home / "log").open("w") as log,
        Server(home, python_options=["-X", "importtime"], stderr=log) as running,
        running.client() as client,
        running.client() as other,
        ThreadPoolExecutor() as threads,
    ):
        review = threads.submit(other.post, "/api/files/review", content=(data / "long-a.vrs").read_bytes())
        game = client.post("/api/games", json={"size": "8x8", "seed": "1"}).json()
        for direction in ["left", "down", "right", "up"] * 10:
            move = {"revision": game["revision"], "direction": direction}
            game = client.post(f"/api/games/{game['id']}/move", json=move).json()
        assert game["moves"] > 30
        assert not review.done()
        assert running.stop() == 0
        assert review.result().json()["cause"] == "it was stopped"
    lines = (home / "log").read_text().splitlines()
    assert [line for line in lines if not line.startswith("import time:")] == []
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "starlette" in imported
    assert not imported & {"numba", "scipy"}
