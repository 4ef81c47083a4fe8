"""Excel workbooks (.xlsx). Every sheet with a header is read, a row at a time, and any other is named."""

from dataclasses import replace
from functools import partial
from itertools import islice

from exact2048.errors import InputError
from exact2048.records.document import Document, Layout, ReadOptions, Table
from exact2048.records.formats import step_log
from exact2048.records.source import Source
from exact2048.records.tables import cells
from exact2048.records.tables.cells import TOP_ROWS, Row
from exact2048.records.tables.header import find_header, no_header
from exact2048.records.tables.layout import layout_of
from exact2048.records.tables.rows import Sheet, claims_in, up_to_damage
from exact2048.records.tables.sheets import Workbook
from exact2048.text import quoted

_NO_HEADER = "no row is a header that names a score"


def read_workbook(source: Source, options: ReadOptions) -> list[Document]:
    book = Workbook(source)
    sheets: list[Sheet] = []
    problems, remarks = [], []
    for part, title in book.titles.items():
        rows, own = partial(book.rows, part), options.sheets.get(title, options)
        top, unread = list(islice(up_to_damage(rows(), ""), 2 * TOP_ROWS)), f"sheet {quoted(title)} was not read"
        damage = top.pop().fault if top and top[-1].fault else None
        width = max((len(row.cells) for row in top), default=0)
        top = [row._replace(cells=row.cells + [""] * (width - len(row.cells))) for row in top]
        try:
            if header := find_header(top, own):
                if len(book.titles) == 1 and (games := step_log.games_in(header, rows)):
                    return Document.of_games(games)
                header.title += f" {title}"
                sheets.append(Sheet(replace(layout_of(header), sheet=title), rows, own, f"{unread} to its end"))
            elif damage or any(_may_be_a_claim(cell) for row in top for cell in row.cells):
                raise damage or no_header(top, own, _NO_HEADER)
            elif top:
                name = "A hidden sheet" if part in book.hidden else f"The sheet {quoted(title)}"
                remarks.append(f"{name} holds no claims.")
        except InputError as error:
            problems.append(error)
            layout = replace(getattr(error, "layout", None) or Layout(0, (), (), {}), sheet=title)
            row = Row(0, [], InputError(unread, error.cause, error.remedy), part in book.hidden)
            sheets.append(Sheet(layout, [row].copy, own, unread))
    if len(problems) == len(sheets):
        raise problems[0] if problems else no_header([], options, _NO_HEADER)
    if len(sheets) == 1:
        sheets = [sheets[0]._replace(layout=replace(sheets[0].layout, sheet=""))]
    remarks += ["Hidden columns were not read."] if book.hides_columns else []
    return [Document("xlsx", Table(partial(claims_in, sheets, source.name, *remarks)))]


def _may_be_a_claim(cell: str) -> bool:
    """A sheet of notes has small numbers and years too."""
    number = cells.number_in(cell) or 0
    return cells.count_tiles(cell) > 2 or (number >= cells.LEAST_REAL_SCORE and not 1990 < number < 2040)
