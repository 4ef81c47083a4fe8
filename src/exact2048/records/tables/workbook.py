"""Excel workbooks (.xlsx). Every sheet with a header is read, a row at a time, and any other is named."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from xml.parsers.expat import ExpatError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from exact2048.errors import InputError
from exact2048.records.document import Claim, Document, ReadOptions
from exact2048.records.refusals import check_count, damaged
from exact2048.records.source import Source
from exact2048.records.tables import cells
from exact2048.records.tables.header import HEADER_ROWS, Header, Row, find_header, no_header
from exact2048.records.tables.rows import claims_below, table_of
from exact2048.records.tables.sheets import Sheets
from exact2048.text import quoted

_MAX_ENTRIES = 50_000
_ENTRY_MARK = b"PK\1\2"
_NO_HEADER = "no row is a header that names a score", "Name one column 'score', or pass --score-column"


def read_workbook(source: Source, options: ReadOptions | None = None) -> Document:
    """Read a file that must be an .xlsx workbook."""
    options = options or ReadOptions()
    _check_entries(source)
    with _archive(source) as archive:
        sheets = Sheets(archive)
    tops = {part: _top(source, sheets, part) for part in sheets.titles}
    headers: dict[str, Header] = {}
    problems: dict[str, InputError] = {}
    for part, (top, damage) in tops.items():
        try:
            if header := find_header(top, options):
                header.title_size = header.title_size or cells.size_in(sheets.titles[part])
                headers[part] = header
            elif damage or any(char.isdigit() for row in top for cell in row.cells for char in cell):
                raise damage or no_header(top, options) or InputError("", *_NO_HEADER)
        except InputError as error:
            problems[part] = error
    if not headers:
        raise (
            next(iter(problems.values()), None)
            or no_header((row for top, _ in tops.values() for row in top), options)
            or InputError("", *_NO_HEADER)
        )

    def claims() -> Iterator[Claim]:
        for part, title in sheets.titles.items():
            problem = problems.get(part)
            try:
                if part in headers:
                    named = title if len(headers) + len(problems) > 1 else ""
                    yield from claims_below(headers[part], _rows(source, sheets, part), options, sheet=named)
            except InputError as error:
                problem = error
            if problem:
                place = f"sheet {quoted(title)} was not read" + (" to its end" if part in headers else "")
                yield Claim(0, "", "", "", {}, title, InputError(place, problem.cause, problem.remedy))

    remarks = tuple(
        f"The sheet {quoted(title)} holds no numbers, and was not read."
        for part, title in sheets.titles.items()
        if tops[part][0] and part not in headers and part not in problems
    )
    return Document("xlsx", table_of(headers.values(), claims, source.name), remarks)


def _rows(source: Source, sheets: Sheets, part: str) -> Iterator[Row]:
    with _archive(source) as archive:
        yield from sheets.rows(archive, part)


def _top(source: Source, sheets: Sheets, part: str) -> tuple[list[Row], InputError | None]:
    """A sheet's first rows, all as wide as the widest, and the damage that ended them early."""
    rows, damage = [], None
    try:
        for row in islice(_rows(source, sheets, part), 2 * HEADER_ROWS):
            rows.append(row)
    except InputError as error:
        damage = error
    width = max((len(row.cells) for row in rows), default=0)
    return [row._replace(cells=row.cells + [""] * (width - len(row.cells))) for row in rows], damage


def _check_entries(source: Source) -> None:
    """Opening an archive lists all of its files in memory, so they are counted first."""
    with source.open() as stream:
        count = sum(piece.count(_ENTRY_MARK) for piece in iter(lambda: stream.read(2**20), b""))
    check_count(count, _MAX_ENTRIES, "files in an archive")


@contextmanager
def _archive(source: Source) -> Iterator[ZipFile]:
    with source.open() as stream:
        try:
            with ZipFile(stream) as archive:
                if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in archive.infolist()):
                    # zipfile unpacks the other methods without a bound
                    raise InputError("", "it is a zip archive packed as no workbook is", "Unpack it")
                yield archive
        except InputError:
            raise
        except (BadZipFile, EOFError, OSError, RuntimeError, zlib.error):  # RuntimeError: a password, a newer zip
            raise damaged("its zip archive cannot be unpacked") from None
        except (ExpatError, LookupError, OverflowError, ValueError):
            raise damaged("a part of the workbook is missing or malformed") from None
