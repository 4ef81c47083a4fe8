"""A board that a table spreads over several cells, put together again."""

import math

from exact2048.records.tables import cells
from exact2048.records.tables.header import Header


def board_in(header: Header, row: list[str], size: str) -> tuple[str, list[int]]:
    """The text of a row's board, and the columns that it takes."""
    first = header.columns["board"]
    if header.series:
        return _joined([row[column].strip() for column in header.series], size, header.exponents), header.series
    named = header.row.cells
    end = next((column for column in range(first + 1, len(named)) if named[column].strip()), len(row))
    parts = [cell.strip() for cell in row[first:end]]
    if not any(parts[1:]) or is_whole(parts[0], header.exponents):
        return row[first], [first]
    unquoted = ",".join(parts).rstrip(",")
    if ("/" in unquoted or "[" in unquoted) and is_whole(unquoted, header.exponents):
        return unquoted, list(range(first, end))
    counts = [sum(cells.widths(part, header.exponents)) for part in parts if part]
    if not all(counts) or min(counts) == 1 < max(counts):
        return row[first], [first]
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
    rows, columns = map(int, size.split("x")) if size else [math.isqrt(len(shown))] * 2
    if rows * columns != len(shown) or (not size and rows < 3 and all(filled) and "0" not in filled):
        return " ".join(filter(None, filled))
    return "\n".join(" ".join(part or "0" for part in shown[at : at + columns]) for at in range(0, len(shown), columns))
