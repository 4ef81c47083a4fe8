"""CSV and TSV, with any usual separator, and columns lined up by spaces. Rows are read as they are asked for."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from exact2048.errors import InputError
from exact2048.records.document import Document, ReadOptions
from exact2048.records.refusals import check_count
from exact2048.records.source import Source, lines_of
from exact2048.records.tables.cells import SHEET_ROWS, TOP_ROWS, Row
from exact2048.records.tables.header import Header, find_header, no_header
from exact2048.records.tables.headings import Fit
from exact2048.records.tables.rows import read_table

MAX_LINE = 2**16
_MAX_ROW_LINES = 40
_SEPARATORS = ("\t", ";", ",", "|", "  ", " ")
_BLANK = " \t\n-=:`+"
"""A line of only these is empty, a ruled line or a code fence."""


def find_table(source: Source, head: str, options: ReadOptions, *, plain: bool = False) -> list[Document]:
    """The table, if `head`, the start of the text, has a header; with `plain`, one that is beyond doubt."""
    # The tab is always tried, since it also reads a table of one column.
    found = (_header(head, sign, options) for sign in _SEPARATORS if sign in head or sign == "\t")
    header = max(filter(None, found), key=lambda header: (header.plainness, -header.row.number), default=None)
    if not header or (plain and header.plainness[0] < Fit.SYNONYM):
        return []
    format = "csv" if header.separator.strip() else "tsv"
    return read_table(format, source.name, header, lambda: _rows(source.lines(options.encoding), header.separator))


def missing_header(text: str, options: ReadOptions) -> InputError:
    cause = "it is not a replay, a save or a table of any known format, and a table needs a header that names a score"
    return no_header(_top(text, max(_SEPARATORS[:-1], key=text.count)), options, cause)


def _header(text: str, separator: str, options: ReadOptions) -> Header | None:
    header = find_header(_top(text, separator), options)
    if header and separator.startswith(" "):  # any sentence has spaces, so the rows must line up with the header
        lined_up = sum(len(row.cells) == len(header.row.cells) for row in header.below)
        if 2 * lined_up <= len(header.below) or any(cell[:1].isdigit() for cell in header.row.cells[:2]):
            return None
    if header:
        header.separator = separator
    return header


def _top(text: str, separator: str) -> list[Row]:
    return list(islice(_rows(lines_of(text), separator), 2 * TOP_ROWS))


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
            yield Row.spoilt(number, [], f"it is longer than the limit of {MAX_LINE:,} characters")
            continue
        spaced = separator.startswith(" ")
        cells = re.split(separator + "+", line.strip()) if spaced else _cells([line, "\0"], separator, strict=False)
        row = Row(number, cells)
        if cells[-1].endswith("\n\0"):  # a quote was left open, so the row may go on in the next lines
            ahead.extend(islice(remaining, _MAX_ROW_LINES - len(ahead)))
            rest = iter(ahead)
            try:
                row, ahead = Row(number, _cells(chain([line], rest), separator, strict=True)), deque(rest)
            except csv.Error:
                row = Row.spoilt(number, cells, "a quote is opened and never closed")
        if any(map(str.strip, row.cells)):
            yield row


def _cells(lines: Iterable[str], separator: str, *, strict: bool) -> list[str]:
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), [])
