"""A Dask cluster as an executor. Dask is the extra `cluster`."""

import asyncio
import importlib.metadata
import logging
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager, suppress
from typing import Any

from exact2048.errors import InputError
from exact2048.version import __version__

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 30.0
"""How long work waits when the last worker has gone. Dask starts a crashed one again well within this time."""

_POLL_SECONDS = 1.0
_log = logging.getLogger("exact2048")


@contextmanager
def connect(address: str, timeout: float = CONNECT_SECONDS) -> Iterator[Executor]:
    """An executor for the scheduler at `address`, once it and its workers are known to run the same software."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        remedy = "Install the extra from a clone: pip install '.[cluster]'"
        raise InputError("--scheduler", "Dask is not installed", remedy) from None

    place = f"scheduler {address}"
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its failures are reported here, once
    with _connecting(place, timeout):
        versions = asyncio.run(asyncio.wait_for(_scheduler_versions(address), timeout))
    _check_dask(place, versions)
    with _connecting(place, timeout):
        client = Client(address, timeout=timeout, set_as_default=False)
    with client:
        _check_software(client, place, timeout)
        all_gone = threading.Event()
        try:
            with _watching_workers(client, all_gone):
                yield client.get_executor(pure=False)
        except KilledWorker:
            cause = "one chunk of the work ended several workers in turn"
            raise InputError(place, cause, "Look in the workers' logs; they may be short of memory") from None
        except Exception as error:
            if all_gone.is_set():
                cause = f"its last worker has gone, and none came within {WORKERLESS_SECONDS:g} s"
                raise InputError(place, cause, "Start one with `dask worker ADDRESS`, and repeat the command") from None
            if not isinstance(error, CancelledError) and client.status == "running":
                raise
            raise InputError(place, "the connection was lost", "Start it again and repeat the command") from None


@contextmanager
def _connecting(place: str, timeout: float) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:  # what is not a scheduler can fail in any way
        cause = f"it did not answer within {timeout:g} s" if isinstance(error, OSError) else f"bad address ({error})"
        raise InputError(place, cause, "Start `dask scheduler`, and give its address as tcp://HOST:PORT") from None


async def _scheduler_versions(address: str) -> Any:
    """Asked without a client, because one that meets another Dask fails while starting and cannot then be closed."""
    from distributed import Security
    from distributed.core import rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as scheduler:
        return await scheduler.versions(packages=[])


def _check_software(client: Any, place: str, timeout: float) -> None:
    """Work travels as pickles, which the scheduler opens too, so every machine needs what this one has."""

    def installed() -> str | None:
        """Local, so that it travels by value and runs on a machine without this package."""
        try:
            return str(__import__("exact2048").__version__)
        except ImportError:
            return None

    try:
        client.wait_for_workers(1, timeout=timeout)
    except TimeoutError:
        raise InputError(place, "it has no workers", "Start one with `dask worker ADDRESS`") from None
    for worker, versions in client.get_versions()["workers"].items():
        _check_dask(f"worker {worker}", versions)
    found = {f"worker {worker}": version for worker, version in client.run(installed).items()}
    for machine, version in (found | {place: client.run_on_scheduler(installed)}).items():
        if version != __version__:
            cause = f"it has exact2048 {version}" if version else "it does not have exact2048"
            raise InputError(machine, cause, f"Install version {__version__} on every machine, the scheduler's too")


def _check_dask(machine: str, versions: dict[str, Any]) -> None:
    packages = versions["packages"]
    theirs = packages.get("distributed"), ".".join(str(packages.get("python")).split(".")[:2])
    ours = importlib.metadata.version("distributed"), "{}.{}".format(*sys.version_info)
    if theirs != ours:
        cause = "it has Dask {} on Python {}, but this machine has Dask {} on Python {}".format(*theirs, *ours)
        raise InputError(machine, cause, "Install the same versions on every machine")


@contextmanager
def _watching_workers(client: Any, all_gone: threading.Event) -> Iterator[None]:
    """Dask waits for a worker for ever. This closes the client instead, which cancels the work, and sets the event."""
    finished = threading.Event()

    def watch() -> None:
        last_seen, said = time.monotonic(), False
        with suppress(Exception):  # a lost connection shows in the work itself
            while not finished.wait(_POLL_SECONDS):
                if client.nthreads():
                    last_seen, said = time.monotonic(), False
                elif time.monotonic() - last_seen > WORKERLESS_SECONDS:
                    all_gone.set()
                    client.close()
                    return
                elif not said:
                    said = True
                    _log.warning("The cluster has no workers left. Waiting up to %g s for one.", WORKERLESS_SECONDS)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
