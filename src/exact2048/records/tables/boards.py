"""A board that a table spreads over several cells or rows, put together again."""

import math
from collections.abc import Iterable, Iterator

from exact2048.errors import InputError
from exact2048.records.document import Claim, Doubt
from exact2048.records.tables import cells
from exact2048.records.tables.header import Header
from exact2048.rules.limits import MAX_SIDE

ONE_CELL = "Put the whole board in one cell, with its rows between slashes"
_WIDEST_ROW = 8


def board_in(header: Header, row: list[str], size: str) -> tuple[str, list[int]]:
    """The text of a row's board, and the columns that it takes."""
    first = header.columns["board"]
    if header.series:
        return _joined([row[column].strip() for column in header.series], size, header.exponents), header.series
    named = header.row.cells
    taken = header.columns.values()
    end = next((at for at in range(first + 1, len(named)) if named[at].strip() or at in taken), len(row))
    parts = [cell.strip() for cell in row[first:end]]
    if not any(parts[1:]) or is_whole(parts[0], header.exponents):
        return row[first], [first]
    unquoted = ",".join(parts).rstrip(",")
    if ("/" in unquoted or "[" in unquoted) and is_whole(unquoted, header.exponents):
        return unquoted, list(range(first, end))
    counts = [sum(cells.widths(part, header.exponents)) for part in parts if part]
    if not all(counts) or min(counts) == 1 < max(counts):
        return row[first], [first]
    if first == len(named) - 1 and max(counts) == 1 and all(parts) and "0" not in parts:  # a list without its quotes
        return " ".join(parts), list(range(first, end))
    return _joined(parts, size, header.exponents), list(range(first, end))


def is_whole(text: str, exponents: bool) -> bool:
    """Whether the text has rows of its own, so that no neighbour can be part of it."""
    widths = cells.widths(text, exponents)
    return len(widths) > 1 and len(set(widths)) == 1 and widths[0] > 1


def _joined(parts: list[str], size: str, exponents: bool) -> str:
    """Rows on lines of their own, or else a list where the parts make no board of a known shape."""
    filled = parts[: max((at + 1 for at, part in enumerate(parts) if part), default=0)]
    if any(sum(cells.widths(part, exponents)) > 1 for part in filled):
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
        board = "\n".join(claim.board for claim in (first, *rest))
        if rest and first.score and _is_board(board, first) and not any(any(row.others.values()) for row in rest):
            remark = f"The board was put together from rows {first.row:,} to {rest[-1].row:,}."
            doubts = tuple(Doubt(d.answer, d.other and d.other._replace(board=board)) for d in first.doubts)
            first, rest = first._replace(board=board, remarks=(remark,), doubts=doubts), []
        disordered |= bool(rest) or _only_tiles(first)
        if disordered and "/" not in first.board:
            question = InputError("", "the board may go on in the rows above or below", ONE_CELL)
            first = first._replace(doubts=(*first.doubts, Doubt(question)))
        yield first
        yield from rest


def _with_rows_below(claims: Iterable[Claim]) -> Iterator[list[Claim]]:
    """Each claim, with the rows after it that hold only tiles."""
    group: list[Claim] = []
    try:
        for claim in claims:
            if group and not (_only_tiles(claim) and len(group) < MAX_SIDE and "/" not in group[0].board):
                yield group
                group = []
            group.append(claim)
    except InputError:  # damage further on takes no row with it
        yield from filter(None, [group])
        raise
    yield from filter(None, [group])


def _is_board(text: str, claim: Claim) -> bool:
    widths = cells.widths(text, claim.exponents)
    sizes = [claim.size] if claim.size else [f"{side}x{side}" for side in range(3, _WIDEST_ROW + 1)]
    return len(set(widths)) == 1 and f"{len(widths)}x{widths[0]}" in sizes


def _only_tiles(claim: Claim) -> bool:
    return not (claim.score or claim.problem or claim.file) and len(cells.widths(claim.board, claim.exponents)) == 1
