"""The rows of a table as claims. A row that is no game, such as a total, is named and left out."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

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


def read_table(format: str, name: str, header: Header, rows: Callable[[], Iterator[Row]]) -> list[Document]:
    """The games of a step log, or else one table of claims."""
    if games := step_log.games_in(header, rows):
        return Document.of_games(games)
    layout = layout_of(header)
    return [Document(format, table_of([layout], lambda: claims_below(layout, rows(), header.options), name))]


def table_of(layouts: Iterable[Layout], claims: Callable[[], Iterator[Claim]], name: str, *remarks: str) -> Table:
    """A table that always has something to say: a failure in mid-file, or the lack of any row, is a last claim.

    `remarks` on the whole table go with its first claim.
    """
    first, *_ = layouts = list(layouts)

    def guarded() -> Iterator[Claim]:
        problem: InputError | None = InputError(name, "it has a header but no rows", "Add a row for each claim")
        try:
            for claim in claims():
                yield claim._replace(remarks=(*remarks, *claim.remarks)) if problem else claim
                problem = None
        except InputError as error:
            problem = InputError(name, error.cause, error.remedy)
        if problem:
            yield Claim(first, Row(0, []), problem=problem)

    return Table(tuple(dict.fromkeys(other for layout in layouts for other in layout.others.values())), guarded)


def claims_below(layout: Layout, rows: Iterable[Row], options: ReadOptions) -> Iterator[Claim]:
    """Damage further on takes no row with it: it is raised after the rows before it."""
    damage: list[InputError] = []

    def sound() -> Iterator[Row]:
        try:
            yield from (row for row in rows if row.number > layout.row)
        except InputError as error:
            damage.append(error)

    yield from _games(stacked(_claims(layout, sound(), options)))
    if damage:
        raise damage[0]


def claim_in(layout: Layout, row: Row, block: int = 0) -> Claim:
    places, width = layout.places, len(layout.header)
    found = {role: row.cell(columns[0]) for role, columns in places.items()}
    size = found.get("size", "")
    size = f"{size}x{size}" if re.fullmatch("[2-8]", size) else size and cells.size_in(size)
    board, taken = board_in(layout, row, size or layout.size) if "board" in places else ("", ())
    texts = row.cells + [""] * (width - len(row.cells))
    others = {
        name: text
        for at, name in layout.others.items()
        if ((text := texts[at].strip()) or layout.header[at].strip()) and at not in taken
    }
    beyond = {at: texts[at].strip() for at in range(width, len(texts)) if texts[at].strip() and at not in taken}
    fault, remedy = row.fault, "Correct the row"
    if beyond and layout.separator and not fault:
        fault, remedy = f"it has {len(texts):,} cells, but the header has {width:,}", USE_QUOTES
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
        problem=InputError(f"row {row.number}", fault, remedy) if fault else None,
    )


def _claims(layout: Layout, rows: Iterator[Row], options: ReadOptions) -> Iterator[Claim]:
    """A further header begins another table. An empty row or one of words begins another block."""
    block, last, step = 0, layout.row, 0
    below = deque[Row]()
    while row := below.popleft() if below else next(rows, None):
        block += 0 < step < row.number - last  # some programs write an empty line after every row
        last, step = row.number, row.number - last
        claim = claim_in(layout, row, block)
        if claim.score[:1].isdigit() or row.fault or any(map(str.isdigit, claim.board)):
            yield claim
            continue
        filled = [cell.strip() for cell in row.cells if cell.strip()]
        if filled == [cell.strip() for cell in layout.header if cell.strip()]:
            continue  # files joined end to end repeat their header
        if len(filled) > 1 and all(cells.number_in(cell) is None for cell in filled):
            below.extend(islice(rows, TOP_ROWS - len(below)))
            if other := _another_table(layout, row, list(below), options):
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
    above, part = [0, 0], [0, 0]  # the sum and the count of all games, and of those since a row that sums up
    held: list[Claim] = []  # a game, and the rows after it that are none if the table ends with them
    left_out: list[int] = []
    recent = deque[int | None](maxlen=TOP_ROWS)  # a score that a game had is no total
    for claim in claims:
        score = cells.number_in(claim.score)
        bare = not (claim.files or claim.problem or (claim.board and cells.number_in(claim.board) is None))
        if not _claims_something(claim) or (bare and any(map(_SUMMARY.fullmatch, claim.others.values()))):
            left_out.append(claim.row)
        elif bare and score and score not in recent and (_sums_up(score, *above) or _sums_up(score, *part)):
            part = [0, 0]
            cause = "the score equals the sum, the average or the count of the rows above, and may be no game's"
            held.append(claim._replace(doubt=InputError("", cause, "If it is none, remove the row")))
        else:
            yield from held
            held = [claim]
            recent.append(score)
            above, part = ([total + (score or 0), count + (score is not None)] for total, count in (above, part))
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
    return bool(claim.layout.places and (given or sum(map(bool, claim.others.values())) > 1))


def _start(cell: str, board: str) -> Board | None:
    """A column headed `start` may as well hold a date or a time."""
    if cells.is_whole(cell) and cells.count_tiles(cell) == cells.count_tiles(board):
        with suppress(InputError):
            return Board.parse(cell)
    return None
