"""JSON read piece by piece, so that memory follows what is kept and not what a file holds.

`json.loads` would be shorter, but it builds everything before any limit can apply: 60 MB of `[],` take 1.3 GB that way,
and the server accepts such a file from anyone who can reach it. Here it is refused after its first megabyte.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from exact2048.errors import InputError
from exact2048.records.refusals import check_count, damaged, past_limit
from exact2048.text import quoted

COUNT = range(2**63)
MAX_VALUE_CHARACTERS = 2**20
_MAX_KEYS = 100
_MAX_PARTS = 2_000_000
_WINDOWS = (2**11, 2**15, MAX_VALUE_CHARACTERS)
_TEXT_WINDOWS = (*_WINDOWS, 2**23)  # room for a letter a move
_SPACE = re.compile(r"[ \t\r\n]*")
_NUMBERS = re.compile(r"[-0-9nul, \t\r\n]{0,65536}")
_DECODER = json.JSONDecoder()
_KINDS = {dict: "an object", list: "a list", str: "text", int: "written as a whole number", bool: "true or false"}


class JsonReader:
    """A cursor in JSON text. Whoever iterates over `keys` or `items` must read each value before the next.

    >>> reader = JsonReader('{"a": [1, 2], "b": [3]}')
    >>> {key: [reader.value() for _ in reader.items()] for key in reader.keys()}
    {'a': [1, 2], 'b': [3]}
    """

    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    @property
    def finished(self) -> bool:
        return not self._peek()

    def finish(self) -> None:
        if not self.finished:
            raise self._error("there is more text after the end")

    def value(self, *, large: bool = False) -> Any:
        """The next value, whole. Only text, or a `large` value, may be longer than MAX_VALUE_CHARACTERS."""
        for window in _TEXT_WINDOWS if self._peek() == '"' else (*_WINDOWS, 2**23, 2**26) if large else _WINDOWS:
            if window > MAX_VALUE_CHARACTERS and large:
                parts = sum(self._text.count(mark, self._at, self._at + window) for mark in ",[{")
                check_count(parts, _MAX_PARTS, "parts in one JSON value")
            last = self._at + window >= len(self._text)
            piece, start = (self._text, self._at) if last else (self._text[self._at : self._at + window], 0)
            try:
                value, end = _DECODER.raw_decode(piece, start)
            except json.JSONDecodeError as error:
                at = len(piece) if error.msg.startswith("Unterminated") else error.pos
                if last or at <= len(piece) - 16:  # else the window may be at fault
                    self._at += at - start
                    raise self._error(error.msg.removesuffix(" at").removesuffix(" starting").lower()) from None
            except RecursionError:
                raise self._error("it is nested too deeply") from None
            except ValueError:
                raise self._error("a number has too many digits") from None
            else:
                if last or end < window - 16:  # else the window may have cut a number short
                    self._at += end - start
                    return value
        raise past_limit(window, "characters in one JSON value")

    def skip_null(self) -> bool:
        """Whether the next value was null. Any other is left to be read."""
        return self._peek() == "n" and self.value() is None

    def keys(self) -> Iterator[str]:
        """The keys of the next object."""
        seen: set[str] = set()
        for _ in self._elements("{", "}"):
            if self._peek() != '"':
                raise self._error("a name in double quotes is missing")
            key = self.value()
            if key in seen:
                raise self._error(f"{quoted(key)} appears twice")
            seen.add(key)
            check_count(len(seen), _MAX_KEYS, "keys in one JSON object")
            self._expect(":")
            yield key

    def items(self) -> Iterator[None]:
        """One stop at each item of the next list."""
        return self._elements("[", "]")

    def batches(self) -> Iterator[list[Any]]:
        """The items of the next list, with whole numbers and nulls read thousands at a time."""
        for _ in self.items():
            run = _NUMBERS.match(self._text, self._at)[0]  # type: ignore[index]
            if not self._text.startswith("]", self._at + len(run)):
                run = run.rpartition(",")[0]
            try:
                batch = json.loads(f"[{run}]")
            except ValueError:
                raise self._error("a list of numbers is malformed") from None
            self._at += len(run) if batch else 0
            yield batch or [self.value()]

    def _elements(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        if self._peek() != closing:
            yield
            while self._peek() == ",":
                self._at += 1
                yield
        self._expect(closing)

    def _peek(self) -> str:
        self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
        return self._text[self._at : self._at + 1]

    def _expect(self, character: str) -> None:
        if self._peek() != character:
            raise self._error(f"'{character}' is missing")
        self._at += 1

    def _error(self, cause: str) -> InputError:
        if self.finished:
            return damaged("the JSON ends too early")
        line, column = self._text.count("\n", 0, self._at) + 1, self._at - self._text.rfind("\n", 0, self._at)
        return damaged(f"the JSON is not valid: {cause}", f"line {line:,}, column {column:,}")


class Nullable(NamedTuple):
    shape: "Shape"


Shape = type | range | Nullable | list["Shape"] | dict[str, "Shape"]
"""What a value must be: of a type, in a range, a list of one shape, or an object with these keys."""


def checked(value: Any, shape: Shape, place: str = "", *, exact: bool = False) -> Any:
    """`value`, if it has this shape. True is no number, and an `exact` object has no other keys."""
    if isinstance(shape, Nullable):
        return value if value is None else checked(value, shape.shape, place, exact=exact)
    kind: Any = shape if isinstance(shape, type) else int if isinstance(shape, range) else type(shape)
    if type(value) is not kind:
        raise damaged("it is missing" if value is None else f"it is not {_KINDS[kind]}", place)
    if isinstance(shape, range) and value not in shape:
        raise damaged(f"{quoted(str(value))} is not from {shape[0]:,} to {shape[-1]:,}", place)
    if isinstance(shape, list):
        for item in value:
            checked(item, shape[0], place, exact=exact)
    elif isinstance(shape, dict):
        if exact and value.keys() != shape.keys():
            raise damaged(f"each entry must have just the keys {', '.join(shape)}", place)
        for key, inner in shape.items():
            checked(value.get(key), inner, key, exact=exact)
    return value
