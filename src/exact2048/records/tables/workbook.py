"""Excel workbooks (.xlsx). Every sheet with a header is read, a row at a time, and any other is named."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from xml.parsers.expat import ExpatError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from exact2048.errors import InputError
from exact2048.records.document import Claim, Document, Layout, ReadOptions
from exact2048.records.formats import step_log
from exact2048.records.refusals import check_count, damaged
from exact2048.records.source import Source
from exact2048.records.tables import cells
from exact2048.records.tables.cells import TOP_ROWS, Row
from exact2048.records.tables.header import find_header, no_header
from exact2048.records.tables.layout import layout_of
from exact2048.records.tables.rows import claims_below, table_of
from exact2048.records.tables.sheets import Sheets
from exact2048.text import quoted

_MAX_ENTRIES = 50_000
_ENTRY_MARK = b"PK\1\2"
_NO_HEADER = "no row is a header that names a score"


def read_workbook(source: Source, options: ReadOptions) -> list[Document]:
    _check_entries(source)
    with _archive(source) as archive:
        sheets = Sheets(archive)
    tops = {part: _top(source, sheets, part) for part in sheets.titles}
    layouts: dict[str, Layout] = {}
    problems: dict[str, InputError] = {}
    for part, (top, damage) in tops.items():
        title = sheets.titles[part]
        try:
            header = find_header(top, options.of_sheet(title))
            if header and len(tops) == 1 and (games := step_log.games_in(header, partial(_rows, source, sheets, part))):
                return Document.of_games(games)
            if header:
                header.title += f" {title}"
                layouts[part] = layout_of(header)
            elif damage or any(_may_be_a_claim(cell) for row in top for cell in row.cells):
                raise damage or no_header(top, options.of_sheet(title), _NO_HEADER)
        except InputError as error:
            problems[part] = error
    if not layouts:
        raise next(iter(problems.values()), no_header([], options, _NO_HEADER))
    if len(layouts) + len(problems) > 1:
        layouts = {part: replace(layout, sheet=sheets.titles[part]) for part, layout in layouts.items()}

    def claims() -> Iterator[Claim]:
        for part, title in sheets.titles.items():
            problem = problems.get(part)
            try:
                if part in layouts:
                    yield from claims_below(layouts[part], _rows(source, sheets, part), options.of_sheet(title))
            except InputError as error:
                problem = error
            if problem:
                place = f"sheet {quoted(title)} was not read" + (" to its end" if part in layouts else "")
                layout = layouts.get(part) or getattr(problem, "layout", None) or Layout(0, (), (), {})
                row = Row(0, [], hidden=part in sheets.hidden)
                yield Claim(replace(layout, sheet=title), row, problem=InputError(place, problem.cause, problem.remedy))

    remarks = [
        f"{'A hidden sheet' if part in sheets.hidden else f'The sheet {quoted(title)}'} holds no claims."
        for part, title in sheets.titles.items()
        if tops[part][0] and part not in layouts and part not in problems
    ]
    remarks += ["Hidden columns were not read."] if sheets.hides_columns else []
    return [Document("xlsx", table_of(layouts.values(), claims, source.name, *remarks))]


def _may_be_a_claim(cell: str) -> bool:
    """A sheet of notes has small numbers and years too."""
    number = cells.number_in(cell) or 0
    return cells.count_tiles(cell) > 2 or (number >= cells.LEAST_REAL_SCORE and not 1990 < number < 2040)


def _rows(source: Source, sheets: Sheets, part: str) -> Iterator[Row]:
    with _archive(source) as archive:
        yield from sheets.rows(archive, part)


def _top(source: Source, sheets: Sheets, part: str) -> tuple[list[Row], InputError | None]:
    """A sheet's first rows, all as wide as the widest, and the damage that ended them early."""
    rows, damage = [], None
    try:
        for row in islice(_rows(source, sheets, part), 2 * TOP_ROWS):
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
