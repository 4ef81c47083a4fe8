"""A table written as JSON: objects in a list or one a line, or lists side by side, at any depth."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from exact2048.errors import InputError
from exact2048.records.document import Document, GameReader, ReadOptions
from exact2048.records.formats import step_log
from exact2048.records.jsontext import JsonReader
from exact2048.records.refusals import check_count
from exact2048.records.source import lines_of
from exact2048.records.tables.cells import MAX_COLUMNS, TOP_ROWS, Row
from exact2048.records.tables.header import Header
from exact2048.records.tables.headings import Fit, fit, says
from exact2048.records.tables.rows import read_table

_DEEPEST = 8
_STEPS = "moves|steps|turns|history|log|trajectory|frames|states|boards|transitions"
Object = dict[str, Any]


def read_json(text: str, name: str, options: ReadOptions) -> list[Document]:
    by_line = text.startswith("{") and next(lines_of(text)).rstrip().endswith("}")

    def objects() -> Iterator[tuple[int, Object | None]]:
        """Each with its line, or else its place among them. None for what is no object."""
        if not by_line or "\n" not in text.strip():
            yield from enumerate((found for value in _values(text) for found in _objects(value, options)), 1)
            return
        for number, line in enumerate(lines_of(text), 1):
            with suppress(InputError):
                yield from ((number, found) for value in _values(line) for found in _objects(value, options))
                continue
            yield from [(number, None)] if line.strip() else []

    keys: dict[str, None] = {}
    games: list[GameReader] | None = []
    for _, found in objects():
        keys |= dict.fromkeys(found or ())
        check_count(len(keys), MAX_COLUMNS, "columns")
        logged = found and games is not None and _logged_games(found, options)
        games = [*(games or ()), *logged] if logged else None
    if games:
        return Document.of_games(games)

    def rows() -> Iterator[Row]:
        return _rows(keys, objects())

    header = Header(Row(0, list(keys)), list(islice(rows(), TOP_ROWS)), options)
    if not (header.plainness or any(column.has_boards() for column in header.columns)):
        JsonReader(text).value(large=True)  # if it is not even JSON, say so
        raise header.refusal("", "it is JSON of no known format, and no key names a score")
    return read_table("jsonl" if by_line else "json", name, header, rows)


def _values(text: str) -> Iterator[Any]:
    reader = JsonReader(text)
    for _ in reader.items() if text.startswith("[") else [None]:
        yield reader.value(large=True)
    reader.finish()


def _objects(value: Any, options: ReadOptions) -> list[Object | None]:
    return [*(_rows_in(value, options, "", _DEEPEST) or [value])] if isinstance(value, dict) else [None]


def _rows_in(value: Any, options: ReadOptions, name: str, depth: int) -> list[Object]:
    """The objects in a value that are rows. The key that holds one of several may be its player's `name`."""
    if isinstance(value, list) and depth:
        return [row for item in value if isinstance(item, dict) for row in _rows_in(item, options, name, depth - 1)]
    if not isinstance(value, dict) or not depth:
        return []
    own = value if not name or any(fit(key, "player") for key in value) else {"name": name} | value
    scores = [inner for key, inner in value.items() if fit(key, "score") or key == options.score_column]
    if _steps(value):
        return [own]
    is_one_game = any(fit(key, "score") >= Fit.QUALIFIED and isinstance(value[key], int) for key in value)
    for column in [] if is_one_game else scores:
        if isinstance(column, list) and column and isinstance(column[0], int | float):
            lists = {key: inner for key, inner in own.items() if isinstance(inner, list) and len(inner) == len(column)}
            words = {key: inner for key, inner in own.items() if isinstance(inner, str)}
            return [words | dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    listed: list[Object] = []
    single: list[Object] = []
    for key, part in value.items():
        rows = _rows_in(part, options, key if len(value) > 1 and isinstance(part, dict) else name, depth - 1)
        (listed if len(rows) > 1 or isinstance(part, list) else single).extend(rows)
    return listed or ([own] if any(isinstance(score, int | float | str) for score in scores) else single)


def _steps(value: Object) -> list[Object]:
    """The list within an object that may have a board for each move."""
    for key, inner in value.items():
        if isinstance(inner, list) and len(inner) > 2 and isinstance(inner[0], dict | list) and says(key, _STEPS):
            return [step if isinstance(step, dict) else {"board": step} for step in inner]
    return []


def _logged_games(value: Object, options: ReadOptions) -> list[GameReader]:
    if not (steps := _steps(value)):
        return []
    keys = dict.fromkeys(islice((key for step in steps[:TOP_ROWS] for key in step), MAX_COLUMNS))
    rows = list(_rows(keys, enumerate(steps, 1)))
    end = Header(Row(0, list(value)), list(_rows(value, [(len(rows) + 1, value)])), options)
    return step_log.games_in(Header(Row(0, list(keys)), rows[:TOP_ROWS], options), lambda: iter(rows), end)


def _rows(keys: Iterable[str], objects: Iterable[tuple[int, Object | None]]) -> Iterator[Row]:
    for number, value in objects:
        if value is None:
            yield Row.spoilt(number, [], "it is not one whole JSON object")
        else:
            yield Row(number, [_cell(value.get(key)) for key in keys])


def _cell(value: Any) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f"[{len(value):,} objects]"
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)
