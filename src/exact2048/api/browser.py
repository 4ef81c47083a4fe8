"""What a Web Worker of the static site runs: one step of a route at a time. `static/js/site/python.js` calls it."""

import pickle
import random
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import invalidate_caches
from pathlib import Path
from typing import Any, Protocol

from exact2048.api import table
from exact2048.api.requests import Refusal, meter
from exact2048.api.responses import Json, Response, refusal_of
from exact2048.errors import InputError
from exact2048.library import Library, LibraryError


class Uint8Array(Protocol):
    """JavaScript's, as Pyodide hands it over."""

    def to_bytes(self) -> bytes: ...


class OnDemand:
    """An import hook that has a package installed when it is first imported."""

    def __init__(self, modules: Mapping[str, str], install: Callable[[str], str | None]) -> None:
        """`modules` names each module's archive. `install(archive)` returns None, or the cause of its failure."""
        self._missing, self._install = dict(modules), install
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: Any, **__: Any) -> None:
        if archive := self._missing.get(name):
            if cause := self._install(archive):
                raise NotDownloaded(name, cause)
            self._missing = {module: other for module, other in self._missing.items() if other != archive}
            invalidate_caches()


class NotDownloaded(BaseException):
    """Not an Exception, so that no reader can take it for a fault of the file that it was reading."""


class Worker:
    def __init__(self, path: str, progress: Callable[[int, int], None]) -> None:
        """`path` is the library's file in memory. JavaScript copies its changes to the browser's storage."""
        random.seed()  # Python may have started from a snapshot, which is the same every time
        self._path, self._progress = Path(path), progress
        self._library: Library | None = None

    def step(self, call: Json, body: Uint8Array, found: Uint8Array | None) -> Json:
        """Run step number `call["step"]`. The answer is a response, or has only `found`, for the next step."""
        try:
            result = self._run(call, body.to_bytes(), pickle.loads(found.to_bytes()) if found else ())
        except InputError as error:
            result = refusal_of(error)
        except NotDownloaded as error:
            name, cause = error.args
            result = refusal_of(Refusal(503, name, cause, "Connect to the internet, and try again"))
        except MemoryError:
            remedy = "Try fewer or smaller files, or use the installed program"
            result = refusal_of(Refusal(503, "analysis", "this browser ran out of memory", remedy))
        if isinstance(result, Response):
            return {"body": result.body, "status": result.status, "headers": dict(result.headers)}
        return {"found": pickle.dumps(result)}

    def close_library(self) -> None:
        """So that its file can be replaced."""
        if self._library:
            self._library.close()
        self._library = None

    def _run(self, call: Json, body: bytes, found: table.Found) -> Response | table.Found:
        table.check_length(call["path"], call["length"])
        route = table.find(call["method"], call["path"])
        request = route.read(call["path"], call["query"], call["type"], body)
        step = route.steps[call["step"]]
        if step == "analysis":
            return route.run(step, replace(request, progress=meter(self._progress)), None, found)
        library = self._open_library()
        try:
            return route.run(step, request, library, found)
        finally:  # only the file itself is stored, so SQLite's log must be folded into it
            library.fold_log()

    def _open_library(self) -> Library:
        try:
            self._library = self._library or Library(self._path)
        except LibraryError as error:
            remedy = (
                "They were left untouched. Reload the page, in case it is out of date. "
                "To start afresh, download the library at the foot of the page, and then clear this site's data"
            )
            raise LibraryError("Saved games", error.cause, remedy) from error
        return self._library
