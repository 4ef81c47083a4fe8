"""A table written as JSON: an object a line (JSON Lines), or one list of objects."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from exact2048.errors import InputError
from exact2048.records.document import Document, ReadOptions
from exact2048.records.jsontext import JsonReader
from exact2048.records.refusals import check_count
from exact2048.records.source import lines_of
from exact2048.records.tables.header import HEADER_ROWS, MAX_COLUMNS, Row, find_header, no_header
from exact2048.records.tables.rows import claims_below, table_of


def read_json(text: str, name: str, options: ReadOptions) -> Document:
    by_line = text.startswith("{") and next(lines_of(text)).rstrip().endswith("}")
    objects = _lines if by_line else _values
    keys: dict[str, None] = {}
    for _, value in objects(text):
        keys |= dict.fromkeys(value if isinstance(value, dict) else ())
        check_count(len(keys), MAX_COLUMNS, "columns")

    def rows() -> Iterator[Row]:
        for number, value in objects(text):
            if isinstance(value, dict):
                yield Row(number, [_cell(value.get(key)) for key in keys])
            else:
                yield Row(number, [], "it is not one whole JSON object")

    top = [Row(0, list(keys)), *islice(rows(), HEADER_ROWS)]
    header = find_header(top, options)
    if not header or header.row.number:
        JsonReader(text).value()  # if it is not even JSON, say so
        remedy = "Give an exact2048 record, a save, a game of 2048 Open Fun Game, or objects with a 'score'"
        raise no_header(top[:1], options) or InputError("", "it is JSON of no known format", remedy)
    table = table_of([header], lambda: claims_below(header, rows(), options), name)
    return Document("jsonl" if by_line else "json", table)


def _lines(text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines_of(text), 1):
        if line.strip():
            reader = JsonReader(line)
            try:
                value = reader.value()
                reader.finish()
            except InputError:
                value = None
            yield number, value


def _values(text: str) -> Iterator[tuple[int, Any]]:
    reader = JsonReader(text)
    for number, _ in enumerate(reader.items() if text.startswith("[") else [None], 1):
        yield number, reader.value()
    reader.finish()


def _cell(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)
