"""CSV and TSV, with any usual separator. Rows are read as they are asked for."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from exact2048.errors import InputError
from exact2048.records.document import Claim, Document, ReadOptions
from exact2048.records.refusals import check_count
from exact2048.records.source import Source, decode, lines_of
from exact2048.records.tables.header import HEADER_ROWS, SHEET_ROWS, Header, Row, find_header, no_header
from exact2048.records.tables.rows import claims_below, table_of

MAX_LINE = 2**16
_MAX_ROW_LINES = 40
_SEPARATORS = "\t;,|"
_BLANK = " \t\n-=:`"
"""A line of only these is empty, a ruled line or a code fence."""


def has_header(text: str) -> bool:
    """Whether the start of a file looks like a table of claims."""
    return bool(_headers(text, ReadOptions()))


def read_delimited(source: Source, options: ReadOptions | None = None) -> Document:
    """Read a file that must be CSV or TSV."""
    options = options or ReadOptions()
    head = decode(source.head, options.encoding)
    if table := find_table(source, head, options):
        return table
    raise missing_header(head, options)


def missing_header(text: str, options: ReadOptions) -> InputError:
    return no_header((row for separator in _SEPARATORS for row in _top(text, separator)), options) or InputError(
        "",
        "it is not a replay, a save or a table of any known format",
        "A table needs a header with a 'score' column, or --score-column and --board-column to say which is which",
    )


def find_table(source: Source, head: str, options: ReadOptions, *, plain: bool = False) -> Document | None:
    """The table, if `head`, the start of the text, has a header; with `plain`, one that is beyond doubt."""
    headers = {sign: header for sign, header in _headers(head, options).items() if header.is_plain or not plain}
    if not headers:
        return None
    separator, header = max(headers.items(), key=lambda found: (found[1].plainness, -found[1].row.number))

    def claims() -> Iterator[Claim]:
        return claims_below(header, _rows(source.lines(options.encoding), separator), options, separator=separator)

    return Document("tsv" if separator == "\t" else "csv", table_of([header], claims, source.name))


def _headers(text: str, options: ReadOptions) -> dict[str, Header]:
    """By separator. The tab is always tried, since it also reads a table of one column."""
    signs = [sign for sign in _SEPARATORS if sign in text or sign == "\t"]
    return {sign: header for sign in signs if (header := find_header(_top(text, sign), options))}


def _top(text: str, separator: str) -> list[Row]:
    return list(islice(_rows(lines_of(text), separator), 2 * HEADER_ROWS))


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows that have content. A quote that is never closed properly spoils only its own line."""
    # Files joined end to end have a byte order mark at the start of each.
    remaining, ahead = (line.lstrip("\ufeff").rstrip("\r\n") + "\n" for line in lines), deque[str]()
    number = filled = 0
    while (line := ahead.popleft() if ahead else next(remaining, None)) is not None:
        number += 1
        if not line.strip(_BLANK + separator):
            check_count(number - filled, SHEET_ROWS, "empty rows in a row")
            continue
        filled = number
        if len(line) > MAX_LINE:
            yield Row(number, [], f"it is longer than the limit of {MAX_LINE:,} characters")
            continue
        cells, fault = _cells([line], separator, strict=False), ""
        if '"' in line and _left_open(line, separator):
            ahead.extend(islice(remaining, _MAX_ROW_LINES - len(ahead)))
            if spanning := _spanning([line, *ahead], separator):
                cells, taken = spanning
                for _ in range(taken - 1):
                    ahead.popleft()
            else:
                fault = "a quote is opened and never closed"
        if any(map(str.strip, cells)):
            yield Row(number, cells, fault)


def _cells(lines: Iterable[str], separator: str, *, strict: bool) -> list[str]:
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), [])


def _left_open(line: str, separator: str) -> bool:
    rest = iter([line, ""])
    _cells(rest, separator, strict=False)
    return next(rest, None) is None


def _spanning(lines: list[str], separator: str) -> tuple[list[str], int] | None:
    """The cells of a row with line breaks inside quotes, and how many lines it takes."""
    rest = iter(lines)
    try:
        return _cells(rest, separator, strict=True), len(lines) - len(list(rest))
    except csv.Error:
        return None
