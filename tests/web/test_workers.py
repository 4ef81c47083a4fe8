"""The server's workers, and uploads. No worker outlives its request or its server."""

import os
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import anyio
import pytest

from exact2048.api import Request, Route, limits
from exact2048.errors import InputError
from exact2048.progress import begin
from exact2048.web.workers import Workers
from tests.web.serving import Server

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads the list of processes from /proc")


def process_id(_):
    return os.getpid()


def work_for_ever(request):
    begin(request.progress, "Work", 10)
    request.progress(3)
    time.sleep(3600)


def crash(_):
    os._exit(1)


class Page:
    """A request whose client waits for `seconds`."""

    def __init__(self, seconds=3600, length=0):
        self.seconds, self.was_read = seconds, False
        self.headers = {"content-length": str(length), "Exact2048-Job": "mine"}

    async def body(self):
        self.was_read = True

    async def receive(self):
        await anyio.sleep(self.seconds)
        return {"type": "http.disconnect"}


@pytest.fixture
def run(monkeypatch):
    """Run `main(workers)` on a thread of its own, as this one may hold Playwright's loop."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))  # so that a worker finds this module

    async def with_workers(main):
        workers = Workers()
        try:
            await main(workers)
        finally:
            workers.stop()

    with ThreadPoolExecutor() as threads:
        yield lambda main: threads.submit(anyio.run, with_workers, main).result()


async def ask(workers, page, function):
    """What `function` returns in a worker, or the cause of the refusal."""
    route = Route("POST", "", analysis=function, store=print)
    try:
        [result] = await workers.admit(page, lambda job: job.run(route, Request(), ()))
    except InputError as refusal:
        return refusal.cause
    return result


def test_a_worker_is_kept_until_its_page_stops_waiting_or_it_crashes(run):
    async def main(workers):
        worker = await ask(workers, Page(), process_id)
        assert await ask(workers, Page(), process_id) == worker != os.getpid()
        assert await ask(workers, Page(0.1), work_for_ever) == "it was stopped"
        assert await ask(workers, Page(), crash) == "its process ended early"
        assert await ask(workers, Page(), process_id) not in (worker, os.getpid())

    run(main)


def test_jobs_are_limited_in_time_and_in_number(run, monkeypatch):
    monkeypatch.setattr(limits, "JOB_SECONDS", 0.2)
    monkeypatch.setattr(limits, "JOBS_AT_ONCE", 1)
    monkeypatch.setattr(limits, "JOBS_WAITING", 2)
    causes = []

    async def wait(workers):
        causes.append(await ask(workers, Page(), work_for_ever))

    async def main(workers):
        async with anyio.create_task_group() as group:
            for _ in range(4):
                group.start_soon(wait, workers)

    run(main)
    assert causes == ["2 jobs are waiting already", *["it took longer than 0.2 seconds"] * 3]


def test_only_the_uploads_that_are_running_are_read_and_their_progress_is_known(run):
    pages = [Page(length=60 * 2**20) for _ in range(20)]

    async def main(workers):
        async with anyio.create_task_group() as group:
            for page in pages:
                group.start_soon(ask, workers, page, work_for_ever)
            with anyio.fail_after(240):
                while not workers.progress("mine"):
                    await anyio.sleep(0.05)
            assert (workers.progress("mine"), workers.progress("another")) == ((3, 10), None)
            assert sum(page.was_read for page in pages) == limits.JOBS_AT_ONCE
            group.cancel_scope.cancel()

    run(main)


def post(server, path, body, length=None):
    """Send a request, and leave its connection open."""
    connection = socket.create_connection(("127.0.0.1", server.port), 240)
    head = f"POST /api/{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length or len(body)}\r\n\r\n"
    connection.sendall(head.encode() + body)
    return connection


def workers_of(server):
    lists = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def eventually(find):
    deadline = time.monotonic() + 240
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@on_linux
def test_uploads_are_refused_unread_and_clients_that_leave_take_their_workers_along(home, data):
    game = (data / "long-a.vrs").read_bytes()
    with (home / "log").open("w") as log, Server(home, stderr=log) as server:
        with ExitStack() as clients:
            for _ in range(limits.JOBS_AT_ONCE + limits.JOBS_WAITING):
                clients.enter_context(post(server, "files/review", game))
            eventually(lambda: len(workers_of(server)) == limits.JOBS_AT_ONCE)
            with post(server, "files/audit", b"", length=60 * 2**20) as unsent:
                assert unsent.recv(12) == b"HTTP/1.1 429"
        with server.client() as client:  # its turn comes after those that left
            eventually(lambda: client.post("/api/files/import", content=b"x").status_code == 422)
        eventually(lambda: len(workers_of(server)) == 1)
    assert (home / "log").read_text() == ""


@on_linux
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_workers_end_with_their_server_in_silence(home, data, name):
    with (
        (home / "log").open("w") as log,
        Server(home, stderr=log) as server,
        post(server, "files/review", (data / "long-a.vrs").read_bytes()) as client,
    ):
        [worker] = eventually(lambda: workers_of(server))
        os.killpg(server.process.pid, signal.Signals[name])  # as a terminal does
        eventually(lambda: not is_running(worker))
        if name == "SIGINT":
            assert (client.recv(12), server.process.wait(120)) == (b"HTTP/1.1 503", 0)
    assert (home / "log").read_text() == ""
