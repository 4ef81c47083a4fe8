"""Blocks as lines of text: for commands, for the terminal game, and for pasting into a chat."""

import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from exact2048.show.blocks import (
    Badge,
    Block,
    Code,
    Columns,
    Figures,
    Heading,
    Line,
    Points,
    Section,
    Table,
    Text,
    Tiles,
    Tip,
    plain,
    titled,
    words,
)
from exact2048.show.charts import Chart
from exact2048.text import printable

WIDTH = 100
_INDENT = "  "
_NARROWEST_COLUMN = 14
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_COLOURS = {"good": 32, "doubt": 33, "bad": 31, "question": 36, "plain": 39}


def as_text(
    blocks: Iterable[Block], *, full: bool = False, width: int = WIDTH, colour: bool = False, tips: bool = False
) -> str:
    """Folded sections need `full`. Control characters are spelled out, so no text can steer a terminal."""
    return "\n".join(_Layout(width, full, colour, tips).blocks(blocks))


@dataclass(frozen=True)
class _Layout:
    width: int
    full: bool
    colour: bool
    tips: bool

    def blocks(self, blocks: Iterable[Block]) -> Iterator[str]:
        """An empty line parts each block from the next."""
        parts = filter(None, (list(self._block(block)) for block in blocks))
        yield from next(parts, [])
        for lines in parts:
            yield from ["", *lines]

    def _block(self, block: Block) -> Iterator[str]:
        match block:
            case Heading():
                yield from self._title(titled(block.text, block.badge))
            case Text() if self.tips or not isinstance(block, Tip):
                yield from self._wrapped(block.text, self.width)
            case Points():
                for number, item in enumerate(block.items, 1):
                    start = f"{_INDENT}{number}. " if block.numbered else f"{_INDENT}- "
                    for index, line in enumerate(self._wrapped(item, self.width - len(start))):
                        yield (" " * len(start) if index else start) + line
            case Figures():
                are_short = all(len(plain(value)) <= _NARROWEST_COLUMN for _, value in block.known)
                yield from self._table(Table([], block.known, "<>" if are_short else ""))
            case Table():
                yield from self._table(block)
            case Tiles():
                yield from self._tiles(block)
            case Code():
                yield from (f"{_INDENT * 2}{printable(line)}".rstrip() for line in block.text.expandtabs(4).split("\n"))
            case Chart() if block.terminal_rows:
                yield from self._chart(block)
            case Chart():
                yield from self._wrapped(block.summary, self.width)
            case Section() if self.full or not block.folded:
                if lines := list(self.blocks(block.blocks)):
                    yield from self._title(titled(block.title, block.badge))
                    yield from lines
            case Columns():
                yield from self._columns(block)

    def _title(self, line: Line) -> list[str]:
        lines = self._wrapped(line, self.width)
        return [f"\x1b[1m{one}\x1b[22m" for one in lines] if self.colour else lines

    def _wrapped(self, line: Line, width: int) -> list[str]:
        text = printable(plain(line))
        lines = [text] if 0 < len(text) <= width else _wrap(text, width)
        for badge in (word for word in words(line) if self.colour and isinstance(word, Badge)):
            # The last place is taken, since a name before the badge may hold the same word.
            for index in reversed(range(len(lines))):
                before, found, after = lines[index].rpartition(printable(badge.text))
                if found:
                    lines[index] = f"{before}\x1b[{_COLOURS[badge.tone]}m{found}\x1b[39m{after}"
                    break
        return lines

    def _table(self, table: Table) -> Iterator[str]:
        """Where it is too wide, the widest columns of words are wrapped."""
        rows = [table.headings, *table.rows] if any(table.headings) and table.rows else table.rows
        texts = [[printable(plain(cell)) for cell in column] for column in zip(*rows, strict=True)]
        widths = [max(map(_cells, column)) for column in texts]
        longest_words = [max(_cells(word) for cell in column for word in cell.split(" ")) for column in texts]
        for _ in range(sum(widths) + len(_INDENT) * len(widths) - self.width):
            narrowable = [
                column
                for column, width in enumerate(widths)
                if not table.is_number(column) and width > max(_NARROWEST_COLUMN, longest_words[column])
            ]
            if not narrowable:
                break
            widths[max(narrowable, key=widths.__getitem__)] -= 1
        for row in rows:
            for line in zip_longest(*map(self._wrapped, row, widths), fillvalue=""):
                padded = (_padded(cell, widths[column], table.is_number(column)) for column, cell in enumerate(line))
                yield (_INDENT + _INDENT.join(padded)).rstrip()

    def _tiles(self, tiles: Tiles) -> Iterator[str]:
        if tiles.loose:
            listed = " ".join(str(tile) for row in tiles.rows for tile in row)
            yield from self._table(Table([], [[f"{tiles.caption}:", listed]]))
            return
        cells = [
            [f"[{tile or '.'}]" if (r, c) in tiles.marked else f"{tile or '.'}" for c, tile in enumerate(row)]
            for r, row in enumerate(tiles.rows)
        ]
        width = max(len(cell) for row in cells for cell in row)
        yield from (_INDENT + printable(" ".join(cell.rjust(width + 1) for cell in row)) for row in cells)
        yield from (_INDENT + line for line in self._wrapped(tiles.caption, self.width - 2))

    def _chart(self, chart: Chart) -> Iterator[str]:
        """Each column is as high as the lowest point in it, so that no dip is lost."""
        x, y = chart.axes()
        high, low = map(y.label, reversed(y.ends))
        margin = max(len(high), len(low))
        width = min(self.width - margin - 4, 72)
        lows: dict[int, float] = {}
        for at, value in next(series for series in chart.series if series.kind in ("line", "area")).points:
            column = min(int(x.share(at) * width), width - 1)
            lows[column] = min(lows.get(column, 1), y.share(value))
        for column in range(width):
            lows.setdefault(column, lows.get(column - 1, 0))
        yield from self._title(chart.title)
        for row in reversed(range(chart.terminal_rows)):
            heights = (round(8 * (lows[column] * chart.terminal_rows - row)) for column in range(width))
            label = high if row == chart.terminal_rows - 1 else "" if row else low
            bars = "".join(_EIGHTHS[min(max(height, 0), 8)] for height in heights)
            yield f"{_INDENT}{label:>{margin}} │{bars}".rstrip()
        first, last = f"{x.name} {x.label(x.ends[0])}", x.label(x.ends[1])
        yield f"{_INDENT}{'':{margin}}  {first}{last:>{max(0, width - len(first))}}"

    def _columns(self, columns: Columns) -> Iterator[str]:
        """Side by side if each begins with a board and keeps its shape in its share of the width."""
        firsts = [next(iter(one.blocks), None) if isinstance(one, Section) else one for one in columns.blocks]
        narrow = replace(self, width=self.width // max(1, len(firsts)) - len(_INDENT))
        parts = [list(narrow.blocks([block])) for block in columns.blocks]
        widths = [max(map(_cells, part), default=0) for part in parts]
        if all(isinstance(first, Tiles) and not first.loose for first in firsts) and sum(widths) < self.width:
            for line in zip_longest(*parts, fillvalue=""):
                yield _INDENT.join(map(_padded, line, widths)).rstrip()
        else:
            yield from self.blocks(columns.blocks)


def _wrap(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, max(1, width), break_long_words=False, break_on_hyphens=False)


def _cells(text: str) -> int:
    """How wide a terminal draws it: a colour takes no room, an accent none, and a Chinese character two cells."""
    first, *coloured = text.split("\x1b[")
    seen = first + "".join(part.partition("m")[2] for part in coloured)
    if seen.isascii():
        return len(seen)
    kinds = (unicodedata.east_asian_width(char) for char in seen if not unicodedata.combining(char))
    return sum(2 if kind in ("W", "F") else 1 for kind in kinds)


def _padded(text: str, width: int, right: bool = False) -> str:
    room = " " * (width - _cells(text))
    return room + text if right else text + room
