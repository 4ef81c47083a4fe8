"""What a route answers: JSON, a file to download, or a refusal."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from exact2048.api.requests import Refusal
from exact2048.errors import InputError
from exact2048.library import LibraryError, NoSuchGame, StaleGame
from exact2048.show import html

Json = dict[str, Any]

_STATUSES = {StaleGame: 409, NoSuchGame: 404, LibraryError: 503}


@dataclass(frozen=True, slots=True)
class Response:
    body: bytes = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


def download(data: bytes, name: str, headers: Mapping[str, str] | None = None) -> Response:
    """A file for the browser to save as `name`. The values of `headers` must be ASCII, as `json.dumps` writes."""
    escaped = quote(name, safe="")
    filename = f'filename="{name}"' if escaped == name else f"filename*=UTF-8''{escaped}"
    own = {"Content-Type": "application/octet-stream", "Content-Disposition": f"attachment; {filename}"}
    return Response(data, headers={**own, **(headers or {})})


def response_of(answer: object, status: int = 200) -> Response:
    """What a route returned, as a response. None is "no content"."""
    if isinstance(answer, Response):
        return answer
    if answer is None:
        return Response(status=204)
    body = json.dumps(answer, allow_nan=False, separators=(",", ":")).encode()
    return Response(body, status, {"Content-Type": "application/json"})


def refusal_of(error: InputError) -> Response:
    """Every refusal is the same JSON: a place, a cause and a remedy."""
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)
    words = {"message": str(error), "place": error.place, "cause": error.cause, "remedy": error.remedy}
    if isinstance(error, Refusal):
        return response_of(words, error.status)
    body: Json = {key: html.with_fields(text) for key, text in words.items()}  # the page has fields, and no flags
    if isinstance(error, StaleGame):
        body["game"] = error.view.as_json()
    return response_of(body, status)
