"""The table of routes, and how a request finds its route and goes through its steps."""

import importlib
import pkgutil
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, cached_property
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl

from exact2048.api import limits, routes
from exact2048.api.requests import MANY_FILES, SEE_ROUTES, Refusal, Request, json_fields, labelled, unpack
from exact2048.api.responses import Response, response_of
from exact2048.errors import InputError
from exact2048.library import Library

UPLOADS = "files/"
"""Only the routes under this prefix take files as their body."""

Found = tuple[Any, ...]
"""What the step before returned, in a tuple that is empty for the first step."""


@dataclass(frozen=True)
class Route:
    """A method and a path under `/api/`, answered in one to three steps.

    The steps run in the order below. Each one after the first also gets what the step before it returned, which is
    pickled on the way. The last returns JSON, a `download`, or None for no content.
    """

    method: str
    path: str
    """`{name}` stands for one part of the path, which becomes a field of the request."""
    _: KW_ONLY
    library: Callable[..., Any] | None = None
    """`library(request, library)` uses the saved games. Moves wait for it, so it must be quick."""
    analysis: Callable[..., Any] | None = None
    """`analysis(request)` runs in a worker that has no library, and is ended at once if it is cancelled."""
    store: Callable[..., Any] | None = None
    """`store(request, library, found)` saves what the analysis found. It does not run after a cancel."""
    long: bool = False
    """Whether the analysis can take long. Hints and scores never queue behind such work."""
    examples: Sequence[Mapping[str, str]] = ()
    """The fields of requests that a screen opens with. The static site holds their answers ready."""

    @cached_property
    def pattern(self) -> str:
        """A regular expression for the path, which means the same in Python and JavaScript."""
        return re.sub(r"\{\w+\}", "([^/]+)", self.path)

    @property
    def steps(self) -> list[str]:
        """The names of the steps that it has, in their order."""
        return [name for name in ("library", "analysis", "store") if getattr(self, name)]

    def run(self, step: str, request: Request, library: Library | None, found: Found) -> Response | Found:
        """The response if the request ends with this step, or else the `found` of the next one."""
        result = getattr(self, step)(request, *([library] if library else []), *found)
        return response_of(result) if step == self.steps[-1] else (result,)

    def read(self, path: str, query: str, content_type: str, body: bytes) -> Request:
        fields: dict[str, Any] = dict(parse_qsl(query, keep_blank_values=True))
        values = re.fullmatch(self.pattern, path)
        assert values
        in_path = dict(zip(re.findall(r"\{(\w+)\}", self.path), values.groups(), strict=True))
        content_type = content_type.partition(";")[0].strip().lower()
        if path.startswith(UPLOADS):
            options, files = unpack(body) if content_type == MANY_FILES else ({}, (labelled(body, fields),))
            return Request(fields | options | in_path, files)
        if self.method == "POST":
            if content_type != "application/json":  # which a form on another site cannot send
                raise InputError("body", "its Content-Type is not application/json", SEE_ROUTES)
            fields |= json_fields(body)
        return Request(fields | in_path)


@cache
def topics() -> list[ModuleType]:
    return [
        importlib.import_module(found.name) for found in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}.")
    ]


@cache
def all_routes() -> list[Route]:
    """Paths with no `{name}` come first, so that `games/{game}` hides none of them."""
    return sorted((route for topic in topics() for route in topic.ROUTES), key=lambda route: "{" in route.path)


def find(method: str, path: str) -> Route:
    matching = [route for route in all_routes() if re.fullmatch(route.pattern, path)]
    for route in matching:
        if route.method == method:
            return route
    status, cause = (405, "method not allowed") if matching else (404, "not found")
    raise Refusal(status, "request", cause, SEE_ROUTES)


def check_length(path: str, length: int) -> None:
    """Refuse a body that is too large, before it is read."""
    if path.startswith(UPLOADS):
        if length > limits.MAX_UPLOAD_BYTES:
            cause = f"it is larger than the browser's limit of {limits.MAX_UPLOAD_BYTES // 2**20} MB"
            raise Refusal(413, "file", cause, "The installed program takes larger files")
    elif length > limits.MAX_JSON_BYTES:
        raise Refusal(413, "request", f"it is larger than {limits.MAX_JSON_BYTES // 2**10} KB", "Send less text")
