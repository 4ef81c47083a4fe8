"""Which of a table's first rows is its header."""

import re

from exact2048.errors import InputError
from exact2048.records.document import Layout, ReadOptions
from exact2048.records.refusals import past_limit
from exact2048.records.tables import cells, headings
from exact2048.records.tables.cells import MAX_COLUMNS, TOP_ROWS, Row
from exact2048.records.tables.columns import FILE_NAME, columns_of, is_board, series_in
from exact2048.records.tables.headings import Fit
from exact2048.text import quoted


class NoLayout(InputError):
    """A table that cannot be read until the user says which column is which."""

    layout: Layout | None = None
    """With its headings, to choose from."""


class Header:
    """A row taken as the header, with the rows below it."""

    def __init__(self, row: Row, below: list[Row], options: ReadOptions) -> None:
        self.row, self.below, self.options = row._replace(cells=row.cells[:MAX_COLUMNS]), below, options
        self.columns = columns_of(self.row, below)
        self.title = self.separator = ""
        """The text above the header, and what parts the cells of a text file."""
        self._scores = self.fits("score")
        self.plainness = self._plainness()

    def fits(self, role: str) -> dict[int, Fit]:
        """The columns that could hold a role. One that the user states is the only one."""
        if not (stated := self.options.column(role).strip()):
            return {column.at: fit for column in self.columns if (fit := column.fit(role))}
        at = _position(stated)
        headed = [c.at for c in self.columns if (c.name.casefold() == stated.casefold() if at is None else c.at == at)]
        return dict.fromkeys(headed[:1], Fit.NAME)

    def has_claim_in(self, row: Row) -> bool:
        if self._scores:
            return any(cells.number_in(row.cell(at)) is not None for at in self._scores)
        return any(is_board(cell) or FILE_NAME.search(cell) or cell.isdigit() for cell in row.cells)

    def blank_layout(self) -> Layout:
        names = tuple(column.name for column in self.columns)
        return Layout(self.row.number, tuple(self.row.cells), names, {}, separator=self.separator)

    def refusal(self, place: str, cause: str) -> NoLayout:
        flag = place if place.startswith("--") else "--score-column"
        error = NoLayout(place, cause, f"Give {flag} with the column's heading, its number from 1, or its letter")
        error.layout = self.blank_layout()
        return error

    def _plainness(self) -> tuple[int, ...]:
        """How well it names a score that stands below it, and how many cells it fills. Empty if it is no header."""
        filled = [cell for cell in self.row.cells if cell.strip()]
        words = [cell for cell in filled if any(map(str.isalpha, cell))]
        if not words or (len(words) == 1 and words[0].rstrip()[-1].isdigit()):  # as in "my score 1,320"
            return ()
        if self._scores and (len(filled) > 1 or max(self._scores.values()) >= Fit.LIKELY):
            return max(self._scores.values()), len(filled)
        if len(filled) < 2 or self.options.score_column not in (None, "none"):
            return ()
        named = any(headings.fit(word, "score") >= Fit.QUALIFIED for word in words)
        above_boards = (self.below and any(map(is_board, self.below[0].cells))) or series_in(self.columns)
        plain = named or self.fits("replay") or self.fits("board") or (above_boards and len(words) == len(filled))
        return (0, len(words)) if plain else ()


def find_header(rows: list[Row], options: ReadOptions) -> Header | None:
    """The plainest header above the first claim. `rows` are the table's first."""
    if any(len(row.cells) > MAX_COLUMNS and any(headings.fit(cell, "score") for cell in row.cells) for row in rows):
        raise past_limit(MAX_COLUMNS, "columns")
    best = _above_the_first_score(rows, options)
    for at, row in enumerate(rows[:TOP_ROWS] if best is None else []):
        if best and best.has_claim_in(row):
            break
        if any(map(str.isalpha, "".join(row.cells))):
            found = Header(row, rows[at + 1 : at + 1 + TOP_ROWS], options)
            best = found if found.plainness and (not best or found.plainness >= best.plainness) else best
    if best:
        best.title = " ".join(cell for row in rows if row.number < best.row.number for cell in row.cells)
    return best


def no_header(rows: list[Row], options: ReadOptions, cause: str) -> NoLayout:
    widest = max(rows[:TOP_ROWS], key=lambda row: sum(map(bool, row.cells[:MAX_COLUMNS])), default=Row(0, []))
    header = Header(widest, [], options)
    if options.score_column:
        return header.refusal("--score-column", f"the table has no column {quoted(options.score_column)}")
    return header.refusal("", cause)


def _above_the_first_score(rows: list[Row], options: ReadOptions) -> Header | None:
    """With the score's column given by its number, the header is the row above the first score. There may be none."""
    column = _position(options.score_column or "")
    for at, row in enumerate(rows[: TOP_ROWS + 1]):
        if column is not None and cells.number_in(row.cell(column)) is not None:
            headed = at and column < len(rows[at - 1].cells)
            above = rows[at - 1] if headed else Row(row.number - 1, [""] * len(row.cells))
            return Header(above, rows[at : at + TOP_ROWS], options)
    return None


def _position(stated: str) -> int | None:
    """The column that a number from 1 or a spreadsheet's letter stands for. Any cell might hold it as a heading."""
    if re.fullmatch("[1-9][0-9]{0,2}", stated):
        return int(stated) - 1
    return ord(stated.upper()) - ord("A") if re.fullmatch("[A-Za-z]", stated) else None
