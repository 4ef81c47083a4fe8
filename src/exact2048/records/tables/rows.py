"""The rows of a table as claims. A row that is no game, such as a total, is named and left out."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.records.document import Claim, Document, Layout, ReadOptions, Table
from exact2048.records.formats import step_log
from exact2048.records.tables import cells
from exact2048.records.tables.boards import board_in, stacked
from exact2048.records.tables.cells import TOP_ROWS, Row
from exact2048.records.tables.header import Header
from exact2048.records.tables.layout import layout_of
from exact2048.rules import Board

USE_QUOTES = "Put quotes around any board or number that contains a comma or another separator"
_SUMMARY = re.compile(
    r"(?i)(?:grand |sub-?)?(?:totals?|sum|average|avg|mean|median|count|entries|variance|st(?:d|andard)?\W?(?:dev\w*)?)"
    r"(?: scores?| points| games)?[.:]?"
)


class Sheet(NamedTuple):
    layout: Layout
    rows: Callable[[], Iterable[Row]]
    options: ReadOptions
    place: str
    """What a message calls it, if it cannot be read to its end."""


def read_table(format: str, name: str, header: Header, rows: Callable[[], Iterator[Row]]) -> list[Document]:
    """The games of a step log, or else one table of claims."""
    if games := step_log.games_in(header, rows):
        return Document.of_games(games)
    return [Document(format, Table(partial(claims_in, [Sheet(layout_of(header), rows, header.options, name)], name)))]


def claims_in(sheets: list[Sheet], name: str, *remarks: str) -> Iterator[Claim]:
    """There is always one, since the lack of any row is a problem. `remarks` on the whole table go with the first."""
    claims = chain.from_iterable(_games(stacked(_claims(sheet))) for sheet in sheets)
    empty = InputError(name, "it has a header but no rows", "Add a row for each claim")
    first = next(claims, Claim(sheets[0].layout, Row(0, []), problem=empty))
    yield first._replace(remarks=(*remarks, *first.remarks))
    yield from claims


def up_to_damage(rows: Iterable[Row], place: str) -> Iterator[Row]:
    """Damage takes no row with it: it becomes a last row."""
    try:
        yield from rows
    except InputError as error:
        yield Row(0, [], InputError(place, error.cause, error.remedy))


def claim_in(layout: Layout, row: Row, block: int = 0) -> Claim:
    places, width = layout.places, len(layout.header)
    found = {role: row.cell(columns[0]) for role, columns in places.items()}
    if size := found.get("size", ""):
        size = f"{size}x{size}" if re.fullmatch("[2-8]", size) else cells.size_in(size)
    board, taken = board_in(layout, row, size or layout.size) if "board" in places else ("", ())
    texts = row.cells + [""] * (width - len(row.cells))
    others = {
        name: text
        for at, name in layout.others.items()
        if ((text := texts[at].strip()) or layout.header[at].strip()) and at not in taken
    }
    beyond = {at: texts[at].strip() for at in range(width, len(texts)) if texts[at].strip() and at not in taken}
    problem = row.fault
    if beyond and layout.separator and not problem:
        cause = f"it has {len(texts):,} cells, but the header has {width:,}"
        problem = InputError(f"row {row.number}", cause, USE_QUOTES)
    elif beyond:
        others |= {f"column {at + 1}": text for at, text in beyond.items()}
    return Claim(
        layout,
        row,
        board=board,
        score=cells.spelled_out(found.get("score", "")),
        moves=cells.spelled_out(found.get("moves", "")),
        top_tile=found.get("tile", ""),
        size=size,
        start=_start(found["start"], board) if "start" in found else None,
        player=found.get("player", ""),
        files=tuple(filter(None, map(row.cell, places.get("replay", ())))),
        others=others,
        block=block,
        problem=problem,
    )


def _claims(sheet: Sheet) -> Iterator[Claim]:
    """A further header begins another table. An empty row or one of words begins another block."""
    layout, rows = sheet.layout, up_to_damage(sheet.rows(), sheet.place)
    rows = (row for row in rows if not 0 < row.number <= sheet.layout.row)
    block, last, step = 0, layout.row, 0
    below = deque[Row]()
    while row := below.popleft() if below else next(rows, None):
        block += 0 < step < row.number - last  # some programs write an empty line after every row
        last, step = row.number, row.number - last
        claim = claim_in(layout, row, block) if row.number else Claim(layout, row, problem=row.fault)
        if claim.score[:1].isdigit() or row.fault or any(map(str.isdigit, claim.board)):
            yield claim
            continue
        filled = [cell.strip() for cell in row.cells if cell.strip()]
        if filled == [cell.strip() for cell in layout.header if cell.strip()]:
            continue  # files joined end to end repeat their header
        if len(filled) > 1 and all(cells.number_in(cell) is None for cell in filled):
            below.extend(islice(rows, TOP_ROWS - len(below)))
            if other := _another_table(layout, row, list(below), sheet.options):
                layout, step = replace(other, sheet=layout.sheet, separator=layout.separator), 0
                continue
            block += 1
        elif len(filled) == 1 and not _claims_something(claim):
            block += 1
            layout = replace(layout, size=size) if (size := cells.size_in(filled[0])) else layout
        yield claim


def _another_table(above: Layout, row: Row, below: list[Row], options: ReadOptions) -> Layout | None:
    """The layout that `row` is the header of. It has no roles if the table is about something else."""
    with suppress(InputError):
        if (header := Header(row, below, options)).plainness:
            return layout_of(header)
    if row.cell(0) and row.cell(0) == Row(0, list(above.header)).cell(0):
        return Layout(row.number, tuple(row.cells), tuple(row.cells), {})
    return None


def _games(claims: Iterable[Claim]) -> Iterator[Claim]:
    """Leave out what is no game, and say so on the claim before it."""
    above = part = (0, 0)  # the sum and the count of all games, and of those since a row that sums up
    held: list[Claim] = []  # a game, and the rows after it that are none if the table ends with them
    left_out: list[int] = []
    recent = deque[int | None](maxlen=TOP_ROWS)  # a score that a game had is no total
    for claim in claims:
        score = cells.number_in(claim.score)
        bare = not (claim.files or claim.problem or "/" in claim.board)
        bare = bare and (not claim.board or cells.number_in(claim.board) is not None)
        if not _claims_something(claim) or (bare and any(map(_SUMMARY.fullmatch, claim.others.values()))):
            left_out.append(claim.row)
        elif bare and score and score not in recent and (_sums_up(score, *above) or _sums_up(score, *part)):
            part = 0, 0
            cause = "the score equals the sum, the average or the count of the rows above, and may be no game's"
            held.append(claim._replace(doubt=InputError("", cause, "If it is none, remove the row")))
        else:
            yield from held
            held = [claim]
            recent.append(score)
            if score is not None:
                above, part = (above[0] + score, above[1] + 1), (part[0] + score, part[1] + 1)
    # Beside a top tile, such a number may well be a game.
    while len(held) > 1 and not held[-1].top_tile:
        left_out.append(held.pop().row)
    if held and left_out:
        numbers = [f"{number:,}" for number in sorted(left_out)[:9]] + ["..."] * (len(left_out) > 9)
        remark = (
            "Not judged, since a total, a title or another table is no game: "
            f"{'row' if len(numbers) == 1 else 'rows'} {', '.join(numbers)}."
        )
        held[-1] = held[-1]._replace(remarks=(*held[-1].remarks, remark))
    yield from held


def _sums_up(score: int, total: int, count: int) -> bool:
    return count > 1 and (score in (total, count) or abs(score - total / count) < 1)


def _claims_something(claim: Claim) -> bool:
    """A title fills one cell, and a row of a table about something else has no roles."""
    given = claim.score or claim.board or claim.top_tile or claim.files or claim.problem
    return bool(claim.layout.places and (given or sum(map(bool, claim.others.values())) > 1)) or not claim.row


def _start(cell: str, board: str) -> Board | None:
    """A column headed `start` may as well hold a date or a time."""
    if cells.is_whole(cell) and cells.count_tiles(cell) == cells.count_tiles(board):
        with suppress(InputError):
            return Board.parse(cell)
    return None
