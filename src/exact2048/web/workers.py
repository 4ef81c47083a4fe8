"""Analysis runs in other processes, so that it cannot hold up a move and the server never loads Numba."""

import asyncio
import pickle
import subprocess
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import anyio
import anyio.to_thread
from starlette.requests import Request

from exact2048 import api
from exact2048.api import limits
from exact2048.api.table import Found, Route

JOB_HEADER = "Exact2048-Job"
"""A name that the page gives to a request, to ask for its progress by."""


class Process:
    """A running `exact2048.web.worker`."""

    def __init__(self) -> None:
        # In a group of its own, because Ctrl-C is for the server, which then ends its workers.
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "exact2048.web.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    @property
    def is_running(self) -> bool:
        return self._child.poll() is None

    def ask(self, task: tuple[Any, ...], job: "Job") -> Any:
        """Blocks until the task is done, or the process has ended."""
        assert self._child.stdin and self._child.stdout
        try:
            pickle.dump(task, self._child.stdin)
            self._child.stdin.flush()
            while True:
                is_result, value = pickle.load(self._child.stdout)
                if is_result:
                    return value
                job.progress = value
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            remedy = "Try again. Memory may be short, or the server's terminal may show why"
            raise api.Refusal(503, "analysis", "its process ended early", remedy) from None

    def end(self) -> None:
        self._child.kill()
        with suppress(OSError), self._child:  # closes the pipes, and waits
            pass


class Job:
    """One request that needs analysis."""

    def __init__(self, name: str | None, idle: list[Process]) -> None:
        self.name, self._idle = name, idle
        self.progress: tuple[int, int] | None = None
        self.scope = anyio.move_on_after(limits.JOB_SECONDS)

    async def run(self, route: Route, request: api.Request, found: Found) -> Any:
        """Run a route's analysis in a worker. If this is cancelled, the worker is ended."""
        while self._idle and not self._idle[-1].is_running:
            self._idle.pop().end()
        process = self._idle.pop() if self._idle else Process()
        try:
            result = await anyio.to_thread.run_sync(process.ask, (route, request, found), self, abandon_on_cancel=True)
        except BaseException:
            process.end()
            raise
        self._idle.append(process)
        return result


class Workers:
    """A queue of jobs. A job is ended when its page stops waiting, its time is up or the server stops."""

    def __init__(self) -> None:
        self._slots = anyio.Semaphore(limits.JOBS_AT_ONCE)
        self._jobs: set[Job] = set()
        self._idle: list[Process] = []

    async def admit(self, http: Request, answer: Callable[[Job], Awaitable[api.Response]]) -> api.Response:
        """`answer(job)` in its turn. A large body is not read until then, so waiting uploads take no memory."""
        if len(self._jobs) >= limits.JOBS_AT_ONCE + limits.JOBS_WAITING:
            cause = f"{limits.JOBS_WAITING} jobs are waiting already"
            raise api.Refusal(429, "analysis", cause, "Try again when they are done")
        job = Job(http.headers.get(JOB_HEADER), self._idle)
        is_large = int(http.headers.get("content-length", 0)) > limits.MAX_JSON_BYTES
        self._jobs.add(job)
        watcher = None
        try:
            with job.scope:
                watcher = None if is_large else await _read_and_watch(http, job)
                async with self._slots:
                    watcher = watcher or await _read_and_watch(http, job)
                    return await answer(job)
        finally:
            self._jobs.discard(job)
            if watcher:
                watcher.cancel()
        late = anyio.current_time() >= job.scope.deadline
        cause = f"it took longer than {limits.JOB_SECONDS:g} seconds" if late else "it was stopped"
        raise api.Refusal(503, "analysis", cause, "Try again, or use the command line, which has no time limit")

    def progress(self, name: str) -> tuple[int, int] | None:
        return next((job.progress for job in self._jobs if job.name == name and job.progress), None)

    def stop(self) -> None:
        for job in self._jobs:
            job.scope.cancel()
        while self._idle:
            self._idle.pop().end()


async def _read_and_watch(http: Request, job: Job) -> asyncio.Task[None]:
    """Read the body, which `http` then keeps. From there on, the job is cancelled if its client leaves."""

    async def watch() -> None:
        while (await http.receive())["type"] != "http.disconnect":
            pass
        job.scope.cancel()

    await http.body()
    return asyncio.create_task(watch())
