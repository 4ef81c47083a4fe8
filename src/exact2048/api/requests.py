"""What a route is asked: fields, and perhaps files."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from exact2048.api import limits
from exact2048.errors import InputError
from exact2048.progress import Meter, Progress, quiet
from exact2048.rules.notation import parse_number

SEE_ROUTES = "docs/server.md lists the routes and what they take"
MANY_FILES = "application/x-exact2048-files"
"""The type of a body that holds a line of JSON, `{"files": [{"name": ..., "size": ...}], ...}`, and then the files."""

_LONGEST_NAME = 1000


class Refusal(InputError):
    """An error that has an HTTP status of its own."""

    def __init__(self, status: int, place: str, cause: str, remedy: str) -> None:
        super().__init__(place, cause, remedy)
        self.status = status


class File(NamedTuple):
    data: bytes
    name: str
    """A label for messages. It is never opened."""


def meter(send: Callable[[int, int], None]) -> Meter:
    """A `progress` that calls `send(done, total)`."""
    return Meter(lambda work: send(work.done, work.total or work.done))


@dataclass(frozen=True, slots=True)
class Request:
    """The fields of the path, the query and the JSON body together. Numbers that people type arrive as text.

    A field that is left out, or null, takes the default. With no default it is required.
    """

    fields: Mapping[str, Any] = field(default_factory=dict)
    files: tuple[File, ...] = ()
    progress: Progress = quiet

    @property
    def file(self) -> File:
        if len(self.files) != 1:
            raise InputError("request", f"it holds {len(self.files)} files, and this route takes one", SEE_ROUTES)
        return self.files[0]

    @property
    def seed(self) -> int | None:
        """None, for a fresh seed, if the field is blank."""
        text = self.text("seed", "")
        return parse_number(text, "seed") if text.strip() else None

    def has(self, name: str) -> bool:
        return self.fields.get(name) is not None

    def text(self, name: str, default: str | None = None) -> str:
        value = self._value(name, default)
        if not isinstance(value, str) or re.search("[\ud800-\udfff]", value):
            raise InputError(name, "it must be text", SEE_ROUTES)
        return value

    def integer(self, name: str) -> int:
        value = self._value(name, None)
        if not re.fullmatch(r"[-+]?[0-9]{1,100}(\.0+)?", str(value)):
            raise InputError(name, "it must be a whole number", SEE_ROUTES)
        return int(str(value).partition(".")[0])

    def optional_integer(self, name: str) -> int | None:
        return self.integer(name) if self.has(name) else None

    def flag(self, name: str) -> bool:
        """False if it is left out."""
        value = str(self._value(name, False)).lower()
        if value not in ("true", "false"):
            raise InputError(name, "it must be true or false", SEE_ROUTES)
        return value == "true"

    def choice(self, name: str, choices: Collection[str], default: str | None = None) -> str:
        value = self.text(name, default)
        if value not in choices:
            raise InputError(name, f"it must be one of {', '.join(choices)}", SEE_ROUTES)
        return value

    def _value(self, name: str, default: object) -> object:
        if not self.has(name) and default is None:
            raise InputError(name, "it is missing", SEE_ROUTES)
        return self.fields[name] if self.has(name) else default


def json_fields(body: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError("body", "it is not a JSON object", SEE_ROUTES)
    return fields


def labelled(data: bytes, fields: Mapping[str, Any]) -> File:
    name = Request(fields).text("name", "file")
    if len(name) > _LONGEST_NAME:
        raise InputError("name", f"it is longer than {_LONGEST_NAME:,} characters", "Give the file a shorter name")
    return File(data, name)


def unpack(body: bytes) -> tuple[dict[str, Any], tuple[File, ...]]:
    r"""The fields and the files in a body of the type `MANY_FILES`.

    >>> unpack(b'{"files": [{"name": "a", "size": 2}, {"name": "b", "size": 1}], "alpha": "0.01"}\nAAB')
    ({'alpha': '0.01'}, (File(data=b'AA', name='a'), File(data=b'B', name='b')))
    """
    start = body.find(b"\n") + 1
    fields = json_fields(body[:start])
    listed = fields.pop("files", None)
    if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
        raise InputError("files", "it must list each file's name and size", SEE_ROUTES)
    if len(listed) > limits.MAX_FILES:
        cause = f"there are more than the page's limit of {limits.MAX_FILES:,}"
        raise Refusal(413, "files", cause, "Give fewer at a time, or use the installed program")
    sizes = [Request(entry).integer("size") for entry in listed]
    if min(sizes, default=0) < 0 or start + sum(sizes) != len(body):
        raise InputError("files", "their sizes do not add up to the body's", SEE_ROUTES)
    files = []
    for entry, size in zip(listed, sizes, strict=True):
        files.append(labelled(body[start : start + size], entry))
        start += size
    return fields, tuple(files)
