"""Blocks as a tree of elements. The page builds it node by node; reports and notebooks get it as text."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.resources import files

from exact2048.show import svg
from exact2048.show.blocks import (
    Badge,
    Block,
    Code,
    Columns,
    Figures,
    Heading,
    Jump,
    Line,
    Link,
    Points,
    Section,
    Table,
    Text,
    Tiles,
    Tip,
    Word,
    plain,
    titled,
    words,
)
from exact2048.show.charts import Chart
from exact2048.show.elements import Element, Node, element, markup
from exact2048.text import printable
from exact2048.version import __version__

_FLAG = re.compile(r"(?<![\w'/.=-])--([a-z]+(?:-[a-z]+)*)(?![\w'/-])")
_GIANT_POWER = 14
_PROSE = 40
"""A table with longer cells than this in several columns is stacked on a phone."""

_REPORT = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="exact2048 {version}">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title} · exact2048</title>
<style>{style}</style>
</head>
<body class="report">
<main>{content}</main>
<footer>Made by exact2048 {version}, under the rule of the original 2048.</footer>
</body>
</html>
"""


def tree(blocks: Iterable[Block], *, level: int = 2) -> Element:
    """For `draw` in the page's dom.js. The result's own heading is of this `level`."""
    return _Builder(in_page=True).result(blocks, level)


def report(blocks: Iterable[Block]) -> str:
    """One self-contained page: no script, and nothing fetched from elsewhere."""
    blocks = list(blocks)
    title = next((plain(titled(one.text, one.badge)) for one in blocks if isinstance(one, Heading)), "Report")
    content = markup(_Builder(in_page=False).result(blocks, 1))
    return _REPORT.format(version=__version__, title=escape(printable(title)), style=stylesheet(), content=content)


def notebook_cell(blocks: Iterable[Block]) -> str:
    """The styles are nested under one class, so that they touch nothing else in the notebook."""
    content = markup(_Builder(in_page=False).result(blocks, 3))
    style = stylesheet().replace(":root", "&") + "& { padding: 1rem; background: var(--card); color: var(--ink); }"
    return f'<style>.exact2048 {{ {style} }}</style><div class="exact2048">{content}</div>'


@cache
def stylesheet() -> str:
    return files(__package__).joinpath("result.css").read_text(encoding="utf-8")


def with_fields(message: str) -> str:
    """A message for the page, where each flag is a field of the same name.

    >>> with_fields("Give --top-tile, or the board. '--size' is a player.")
    "Give “Top tile”, or the board. '--size' is a player."
    """
    return _FLAG.sub(lambda flag: f"“{flag[1].replace('-', ' ').capitalize()}”", message)


class _Builder:
    def __init__(self, in_page: bool) -> None:
        self._in_page = in_page

    def result(self, blocks: Iterable[Block], level: int) -> Element:
        return element("div", {"class": "shown"}, *self._blocks(blocks, level))

    def _blocks(self, blocks: Iterable[Block], level: int) -> list[Element]:
        return list(filter(None, (self._block(block, level) for block in blocks)))

    def _block(self, block: Block, level: int) -> Element | None:
        match block:
            case Heading():
                return self._title(f"h{level}", "answer", block.text, block.badge)
            case Text() if not isinstance(block, Tip):
                return element("p", {"class": f"is-{type(block).__name__.lower()}"}, *self._prose(block.text))
            case Points() if block.items:
                items = (element("li", {}, *self._prose(item)) for item in block.items)
                return element("ol" if block.numbered else "ul", {}, *items)
            case Figures() if block.known:
                pairs = ((element("dt", {}, label), element("dd", {}, *self._line(one))) for label, one in block.known)
                return element("dl", {}, *(element("div", {}, *pair) for pair in pairs))
            case Table() if block.rows:
                return self._table(block)
            case Tiles():
                return _tiles(block)
            case Code():
                lines = (element("span", {}, line) for line in block.text.expandtabs(4).split("\n"))
                return element("pre", {"tabindex": "0"}, *lines)
            case Chart():
                return svg.chart(block)
            case Section():
                return self._section(block, min(level + 1, 6) if block.title else level)
            case Columns() if block.blocks:
                return element("div", {"class": "side-by-side"}, *self._blocks(block.blocks, level))
        return None

    def _section(self, section: Section, level: int) -> Element | None:
        inside, named = self._blocks(section.blocks, level), {"id": section.anchor} if section.anchor else {}
        if not inside:
            return None
        title = self._title("summary" if section.folded else f"h{level}", "title", section.title, section.badge)
        if section.folded:
            return element("details", named, title, element("div", {"class": "folded"}, *inside))
        return element("section", named, *([title] if section.title else []), *inside)

    def _title(self, tag: str, style: str, text: Line, badge: Badge | None) -> Element:
        badges = [" ", self._word(badge)] if badge else []
        return element(tag, {"class": style}, element("span", {}, *self._line(text)), *badges)

    def _table(self, table: Table) -> Element:
        columns = list(zip(*table.rows, strict=True))
        stacked = len(columns) > 2 and any(len(plain(cell)) > _PROSE for column in columns[1:] for cell in column)

        def cell(column: int, line: Line, heads: str) -> Element:
            heads = heads if plain(line) else ""
            attributes = {"scope": heads, "class": "number" if table.is_number(column) else ""}
            if stacked and not heads and table.headings and plain(line):
                attributes["data-label"] = printable(table.headings[column])
            return element("th" if heads else "td", attributes, *self._line(line))

        head = element("tr", {}, *(cell(column, name, "col") for column, name in enumerate(table.headings)))
        rows = (
            element("tr", {}, *(cell(column, line, "" if column else "row") for column, line in enumerate(row)))
            for row in table.rows
        )
        parts = [element("thead", {}, head)] if any(table.headings) else []
        style = " ".join(name for name, applies in [("stacked", stacked), ("summed", table.total)] if applies)
        whole = element("table", {"class": style}, *parts, element("tbody", {}, *rows))
        return element("div", {"class": "scroller", "tabindex": "0"}, whole)

    def _prose(self, line: Line) -> list[Node]:
        named = (with_fields(word) if self._in_page and isinstance(word, str) else word for word in words(line))
        return self._line(tuple(named))

    def _line(self, line: Line) -> list[Node]:
        return list(map(self._word, words(line)))

    def _word(self, word: Word) -> Node:
        match word:
            case Badge():
                return element("span", {"class": f"badge {word.tone}"}, word.text)
            case Code():
                # A long board is broken between its rows, and not inside a number.
                return element("code", {}, *(element("span", {}, part) for part in re.split("(?<=/)", word.text)))
            case Jump() if self._in_page:
                return element("button", {"type": "button", "class": "link", "data-move": str(word.move)}, word.text)
            case Link() if word.address.startswith(("https://", "#")):
                return element("a", {"href": word.address, "rel": "noreferrer"}, word.text)
        return plain(word)


def _tiles(tiles: Tiles) -> Element:
    """With the classes of the board that is played on, so that both look alike."""
    columns = max(map(len, tiles.rows))

    def cell(value: int | str, marked: bool) -> Element:
        power = value.bit_length() - 1 if isinstance(value, int) else 0
        style = "tile giant" if power >= _GIANT_POWER else "tile" if power else "tile label"
        look = {"class": style, "data-power": str(power or ""), "style": f"--digits:{len(str(value))}"}
        tile = [element("div", look, str(value))] if value else []
        return element("div", {"class": "cell marked" if marked else "cell"}, *tile)

    rows = [
        element("div", {}, *(cell(row[c] if c < len(row) else 0, (r, c) in tiles.marked) for c in range(columns)))
        for r, row in enumerate(tiles.rows)
    ]
    arrows = (element("span", {"class": f"arrow {word} {tone}"}) for word, tone in tiles.arrows)
    spoken = printable("/".join(",".join(map(str, row)) for row in tiles.rows))
    look = {"class": "board loose" if tiles.loose else "board", "role": "img", "aria-label": f"Row by row: {spoken}"}
    frame = element("div", {"class": "board-frame"}, element("div", look, *rows, *arrows))
    caption = [element("figcaption", {}, tiles.caption)] if tiles.caption else []
    return element("figure", {"class": "tiles", "style": f"--columns:{columns}"}, frame, *caption)
