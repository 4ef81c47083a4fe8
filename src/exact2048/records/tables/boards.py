"""A board that a table spreads over several cells or rows, put together again."""

import math
from collections.abc import Iterable, Iterator

from exact2048.errors import InputError
from exact2048.records.document import Claim, Layout
from exact2048.records.tables import cells
from exact2048.records.tables.cells import Row
from exact2048.rules.limits import MAX_SIDE

ONE_CELL = "Put the whole board in one cell, with its rows between slashes"
_WIDEST_ROW = 8


def board_in(layout: Layout, row: Row, size: str) -> tuple[str, Iterable[int]]:
    """The text of a row's board, and the columns that it takes."""
    first, *more = columns = layout.places["board"]
    named, exponents = layout.header, layout.exponents
    texts = row.cells + [""] * (len(named) - len(row.cells))
    if more:
        return _joined([texts[column].strip() for column in columns], size, exponents), columns
    end = layout.board_end or len(texts)  # as under a merged heading
    parts = list(map(str.strip, texts[first:end]))
    if not any(parts[1:]) or cells.is_whole(parts[0], exponents):
        cell = row.cell(first)
        return texts[first] if cell and "\n" in texts[first] else cell, columns
    unquoted = ",".join(parts).rstrip(",")
    if ("/" in unquoted or "[" in unquoted) and cells.is_whole(unquoted, exponents):
        return unquoted, range(first, end)
    counts = [cells.count_tiles(part, exponents) for part in parts if part]
    if not all(counts) or min(counts) == 1 < max(counts):
        return parts[0], columns
    if first == len(named) - 1 and max(counts) == 1 and all(parts) and "0" not in parts:  # a list without its quotes
        return " ".join(parts), range(first, end)
    return _joined(parts, size, exponents), range(first, end)


def _joined(parts: list[str], size: str, exponents: bool) -> str:
    """Rows on lines of their own, or else a list where the parts make no board of a known shape."""
    filled = parts[: max((at + 1 for at, part in enumerate(parts) if part), default=0)]
    if not filled or any(cells.count_tiles(part, exponents) > 1 for part in filled):
        return "\n".join(filled)
    shown = parts if "" in filled and "0" not in filled else filled
    rows, columns = map(int, size.split("x")) if size else [max(math.isqrt(len(shown)), 3)] * 2
    if rows * columns != len(shown):  # a list, or one row of a board that goes on below
        return " ".join(part or "0" for part in (parts if len(parts) <= _WIDEST_ROW else filled))
    return "\n".join(" ".join(part or "0" for part in shown[at : at + columns]) for at in range(0, len(shown), columns))


def stacked(claims: Iterable[Claim]) -> Iterator[Claim]:
    """Put together each board whose rows stand one below the other, with the score beside the first."""
    disordered = False  # once rows of tiles fit no score above them, any score may belong to the rows above it
    for first, *rest in _with_rows_below(claims):
        board = "\n".join(claim.board for claim in (first, *rest)) if rest else ""
        if rest and first.score and _is_board(board, first) and not any(any(row.others.values()) for row in rest):
            remark = f"The board was put together from rows {first.row:,} to {rest[-1].row:,}."
            first, rest = first._replace(board=board, remarks=(remark,)), []
        disordered |= bool(rest) or _only_tiles(first)
        if disordered and "/" not in first.board:
            first = first._replace(doubt=InputError("", "the board may go on in the rows above or below", ONE_CELL))
        yield first
        yield from rest


def _with_rows_below(claims: Iterable[Claim]) -> Iterator[list[Claim]]:
    """Each claim, with the rows after it that hold only tiles."""
    group: list[Claim] = []
    for claim in claims:
        if group and not (_only_tiles(claim) and len(group) < MAX_SIDE and "/" not in group[0].board):
            yield group
            group = []
        group.append(claim)
    yield from filter(None, [group])


def _is_board(text: str, claim: Claim) -> bool:
    rows = cells.tiles_in(text, claim.layout.exponents)
    sizes = [claim.size] if claim.size else [f"{side}x{side}" for side in range(3, _WIDEST_ROW + 1)]
    return cells.is_whole(text, claim.layout.exponents) and f"{len(rows)}x{len(rows[0])}" in sizes


def _only_tiles(claim: Claim) -> bool:
    if claim.score or claim.problem or claim.files:
        return False
    return len(cells.tiles_in(claim.board, claim.layout.exponents)) == 1
