"""The sheets of an .xlsx archive, as rows of text.

openpyxl's own reader is not used: it keeps whole parts in memory, and drops rows that are out of order without a word.
"""

import datetime
import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from string import ascii_uppercase
from xml.parsers.expat import ExpatError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from exact2048.errors import InputError
from exact2048.records.refusals import check_count, damaged
from exact2048.records.source import Source
from exact2048.records.tables.cells import MAX_COLUMNS, SHEET_ROWS, Row
from exact2048.records.tables.xmlstream import Element, elements
from exact2048.rules.limits import MAX_FILE_BYTES

_MAX_ENTRIES = 50_000
_MAX_SHEETS = 100
_SHEET_COLUMNS = 2**14
_MAX_RATIO = 100
_SMALL_PART_BYTES = 4 * 2**20
_MAX_SHARED_TEXTS = 3_000_000
_MAX_CELL = 2**16
_ESCAPE = re.compile("_x(00[0-9A-Fa-f]{2})_")
_COLUMN_NAMES = ("".join(letters) for length in (1, 2, 3) for letters in product(ascii_uppercase, repeat=length))
_COLUMNS = dict(zip(_COLUMN_NAMES, range(MAX_COLUMNS), strict=False))
_ASIAN_DATES = (*range(27, 37), *range(50, 59))
"""Built-in formats of Chinese, Japanese and Korean Excel, which openpyxl does not list."""
_SAVE_AS_CSV = "Save the sheet with the claims as CSV"


class Workbook:
    """What all sheets share. The archive is opened again for each reading, so that no file stays open."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.titles: dict[str, str] = {}
        """Each worksheet's title, by the name of its part."""
        self.hidden: set[str] = set()
        self.hides_columns = False
        """Whether a sheet that has been looked at has a hidden column with content."""
        self._from_1904 = False
        with source.open() as stream:  # opening an archive lists its files in memory, so they are counted first
            entries = sum(piece.count(b"PK\1\2") for piece in iter(lambda: stream.read(2**20), b""))
        check_count(entries, _MAX_ENTRIES, "files in an archive")
        with _archive(source) as archive:
            self._read_shared(archive)

    def rows(self, part: str) -> Iterator[Row]:
        """The rows that have content. Hidden columns are left empty, so that nothing can show them."""
        with _archive(self._source) as archive:
            yield from self._rows(archive, part)

    def _read_shared(self, archive: ZipFile) -> None:
        books = _related(archive, "", "officeDocument") if "_rels/.rels" in archive.namelist() else {}
        book = next(iter(books.values()), "")
        if not book.startswith("xl/") or book.endswith(".bin"):
            raise InputError("", "it is a zip archive, but not an .xlsx workbook", "Unpack it, or save it as .xlsx")
        unpacked = sum(part.file_size for part in archive.infolist())  # zipfile never unpacks more than is declared
        if unpacked > MAX_FILE_BYTES:
            cause = f"it unpacks to {unpacked // 2**20:,} MB, past the limit of {MAX_FILE_BYTES // 2**20} MB"
            raise InputError("", cause, _SAVE_AS_CSV)
        worksheets = _related(archive, book, "worksheet")
        for name, _, attributes, _ in _elements(archive, book):
            if name == "workbookPr":
                self._from_1904 |= attributes.get("date1904") in ("1", "true")
            elif name == "sheet":
                links = (value for key, value in attributes.items() if key.endswith(":id"))
                parts = [worksheets[link] for link in links if link in worksheets]
                self.titles |= dict.fromkeys(parts, attributes["name"])
                self.hidden.update(parts if attributes.get("state", "visible") != "visible" else ())
        check_count(len(self.titles), _MAX_SHEETS, "sheets")
        texts, styles = (next(iter(_related(archive, book, kind).values()), "") for kind in ("sharedStrings", "styles"))
        self._texts = _shared_texts(archive, texts) if texts else []
        self._date_styles = _date_styles(archive, styles) if styles else {}

    def _rows(self, archive: ZipFile, part: str) -> Iterator[Row]:
        hidden: set[int] = set()
        cells: list[str] = []
        value = formula = ""
        column, number, count = -1, 0, 0
        for name, parent, attributes, text in _elements(archive, part, "row"):
            if name == "v" or (name == "t" and parent != "rPh"):
                value = _joined(value, text)
            elif name == "f":
                formula = _joined("=", text)
            elif name == "col" and _is_hidden(attributes):
                hidden.update(range(max(int(attributes["min"]), 1) - 1, min(int(attributes["max"]), MAX_COLUMNS)))
            elif name == "c":
                if not value and attributes.get("t") != "str":
                    value = formula  # one that was never calculated must not pass for an empty cell
                letters = attributes.get("r", "").rstrip("0123456789")
                column = _COLUMNS.get(letters, MAX_COLUMNS) if letters else column + 1
                self.hides_columns |= bool(value) and column in hidden
                if value and column < MAX_COLUMNS and column not in hidden:
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = self._shown(value, attributes)
                check_count(column + 1, _SHEET_COLUMNS, "cells in one row")
                value = formula = ""
            elif name == "row":
                number, count = int(float(attributes.get("r", number + 1))), count + 1
                check_count(max(number, count), SHEET_ROWS, "rows in a sheet")
                if any(map(str.strip, cells)):
                    yield Row(number, cells, hidden=part in self.hidden or _is_hidden(attributes))
                cells, column = [], -1

    def _shown(self, value: str, attributes: dict[str, str]) -> str:
        match attributes.get("t", "n"):
            case "s":
                return self._texts[int(value)] if value.isdecimal() and int(value) < len(self._texts) else "#REF!"
            case "b":
                return "FALSE" if value == "0" else "TRUE"
            case "n":
                with suppress(ValueError, OverflowError):
                    is_duration = self._date_styles.get(attributes.get("s", "0"))
                    if is_duration is None:
                        return _number(float(value))
                    return _duration(float(value)) if is_duration else _date(float(value), from_1904=self._from_1904)
        return _unescaped(value)


def _is_hidden(attributes: dict[str, str]) -> bool:
    return attributes.get("hidden") in ("1", "true")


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


def _elements(archive: ZipFile, name: str, unit: str = "") -> Iterator[Element]:
    part = archive.getinfo(name)
    if part.file_size > max(_SMALL_PART_BYTES, _MAX_RATIO * part.compress_size):
        raise InputError("", f"a part unpacks to more than the limit of {_MAX_RATIO} times its size", _SAVE_AS_CSV)
    with archive.open(part) as stream:
        yield from elements(stream, unit)


def _related(archive: ZipFile, part: str, kind: str) -> dict[str, str]:
    """The parts of one kind that `part` links to, by the link's id."""
    folder, name = posixpath.split(part)
    return {
        attributes["Id"]: posixpath.normpath(posixpath.join(folder, attributes["Target"])).lstrip("/")
        for _, _, attributes, _ in _elements(archive, posixpath.join(folder, "_rels", f"{name}.rels"))
        if attributes.get("Type", "").endswith(f"/{kind}")
    }


def _shared_texts(archive: ZipFile, part: str) -> list[str]:
    texts, value = [], ""
    for name, parent, _, text in _elements(archive, part, "si"):
        if name == "t" and parent != "rPh":  # which holds a guide to pronunciation
            value = _joined(value, text)
        elif name == "si":
            texts.append(_unescaped(value))
            check_count(len(texts), _MAX_SHARED_TEXTS, "different texts")
            value = ""
    return texts


def _joined(value: str, text: str) -> str:
    check_count(len(value) + len(text), _MAX_CELL, "characters in one cell")
    return value + text


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _date_styles(archive: ZipFile, part: str) -> dict[str, bool]:
    """The styles that show a number as a date or a time, each with whether it shows a duration."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format

    codes = {str(number): code for number, code in (dict.fromkeys(_ASIAN_DATES, "y-m-d") | BUILTIN_FORMATS).items()}
    styles = []
    for name, parent, attributes, _ in _elements(archive, part):
        if (parent, name) == ("numFmts", "numFmt"):
            codes[attributes["numFmtId"]] = attributes.get("formatCode", "")[:255]
        elif (parent, name) == ("cellXfs", "xf"):
            styles.append(attributes.get("numFmtId", "0"))
    dated = {number: bool(is_timedelta_format(code)) for number, code in codes.items() if is_date_format(code)}
    return {str(style): dated[number] for style, number in enumerate(styles) if number in dated}


def _duration(days: float) -> str:
    seconds, thousandths = divmod(round(abs(days) * 86_400_000), 1000)
    fraction = f".{thousandths:03}" if thousandths else ""
    return f"{'-' * (days < 0)}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"


def _date(days: float, *, from_1904: bool) -> str:
    from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

    moment = from_excel(days, MAC_EPOCH if from_1904 else WINDOWS_EPOCH)
    return str(moment.date() if isinstance(moment, datetime.datetime) and days.is_integer() else moment)


def _number(value: float) -> str:
    """Excel keeps 15 digits, so a board code stored as a number has lost its last cell and must not look whole."""
    return f"{value:.14E}" if abs(value) >= 10**15 else f"{value:.15g}"
