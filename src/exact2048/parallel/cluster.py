"""A Dask cluster as an executor. Dask is the extra `cluster`."""

import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from typing import Any

from exact2048.errors import InputError
from exact2048.version import __version__

CONNECT_SECONDS = 10


@contextmanager
def connect(address: str, timeout: float = CONNECT_SECONDS) -> Iterator[Executor]:
    """An executor for the scheduler at `address`, once its workers are known to run this version."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        remedy = "Install the extra from a clone: pip install '.[cluster]'"
        raise InputError("--scheduler", "Dask is not installed", remedy) from None

    place = f"scheduler {address}"
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its failures are reported here, once
    try:
        with warnings.catch_warnings(action="ignore"):
            client = Client(address, timeout=timeout, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        cause = f"it did not answer within {timeout:g} s" if isinstance(error, OSError) else f"bad address ({error})"
        raise InputError(place, cause, "Start `dask scheduler`, and give its address as tcp://HOST:PORT") from None
    with client:
        _check_workers(client, place, timeout)
        executor = client.get_executor(pure=False)
        executor._max_workers = sum(client.nthreads().values())  # as the standard pools have it, for `ordered_map`
        try:
            yield executor
        except KilledWorker:
            cause = "one chunk of the work ended several workers in turn"
            raise InputError(place, cause, "Look in the workers' logs; they may be short of memory") from None
        except Exception as error:
            if not isinstance(error, CancelledError) and client.status == "running":
                raise
            raise InputError(place, "the connection was lost", "Start it again and repeat the command") from None


def _check_workers(client: Any, place: str, timeout: float) -> None:
    def installed() -> str | None:
        """Local, so that it travels by value and runs on a worker without this package."""
        try:
            return str(__import__("exact2048").__version__)
        except ImportError:
            return None

    try:
        client.wait_for_workers(1, timeout=timeout)
    except TimeoutError:
        raise InputError(place, "it has no workers", "Start one with `dask worker ADDRESS`") from None
    for worker, version in client.run(installed).items():
        if version != __version__:
            cause = f"it has exact2048 {version}" if version else "it does not have exact2048"
            raise InputError(f"worker {worker}", cause, f"Install version {__version__} on every machine")
