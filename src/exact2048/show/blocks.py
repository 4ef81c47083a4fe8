"""The parts from which every result is worded. They are plain data, and any string in them may be a user's text."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from exact2048.show.charts import Chart

Tone = Literal["good", "doubt", "bad", "question", "plain"]

ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}


@dataclass(frozen=True)
class Badge:
    """A verdict or a grade, in its colour."""

    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Jump:
    """Words that lead to a move, where there is a board to show it on."""

    text: str
    move: int


@dataclass(frozen=True)
class Link:
    """Words that lead to an https address or to a `#place` in the page."""

    text: str
    address: str


@dataclass(frozen=True)
class Code:
    """Text to be copied as it is. As a block of its own it keeps its lines, and is never wrapped."""

    text: str


Word = str | Badge | Jump | Link | Code
Line = Word | tuple[Word, ...]
"""The words of a tuple follow each other with nothing between them."""


@dataclass(frozen=True)
class Heading:
    """The answer, in a line. Every result opens with one."""

    text: Line
    badge: Badge | None = None


@dataclass(frozen=True)
class Text:
    """A paragraph. A flag in it, such as --top-tile, becomes the name of a field in the page: “Top tile”."""

    text: Line


class Note(Text):
    """A paragraph that matters less."""


class Caveat(Text):
    """What the result does not prove."""


class Tip(Text):
    """A paragraph about commands, which only the terminal shows."""


@dataclass(frozen=True)
class Points:
    """A list of sentences, whose flags are treated as in a `Text`."""

    items: Sequence[Line]
    numbered: bool = False


@dataclass(frozen=True)
class Figures:
    """A few numbers by their labels. One that is None is left out."""

    values: Mapping[str, Line | None]

    @property
    def known(self) -> list[tuple[str, Line]]:
        return [(label, value) for label, value in self.values.items() if value is not None]


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    """Empty for a table that needs none."""
    rows: Sequence[Sequence[Line]]
    align: str = ""
    """A `<` or a `>` for each column. Those that it does not reach are aligned to the left."""
    total: bool = False
    """Whether the last row sums up the others."""

    def is_number(self, column: int) -> bool:
        return self.align[column : column + 1] == ">"


@dataclass(frozen=True)
class Tiles:
    """A board. A cell holds its tile, 0 if it is empty, or a short label."""

    rows: Sequence[Sequence[int | str]]
    caption: str = ""
    marked: Collection[tuple[int, int]] = ()
    arrows: Sequence[tuple[str, Tone]] = ()
    """Swipes that a page draws on it, each by its direction's word. The caption or the heading must name them."""
    loose: bool = False
    """Whether only the tiles are known, and not their cells."""

    @classmethod
    def listed(cls, tiles: Sequence[int], columns: int, caption: str = "The tiles, largest first") -> "Tiles":
        return cls([tiles[first : first + columns] for first in range(0, len(tiles), columns)], caption, loose=True)


@dataclass(frozen=True)
class Section:
    """Blocks under a title. A folded one is closed in a page, and needs --full in the terminal."""

    title: Line
    blocks: Sequence["Block"]
    folded: bool = False
    badge: Badge | None = None
    anchor: str = ""
    """A `Link` to `#` and this leads here."""


@dataclass(frozen=True)
class Columns:
    """Blocks side by side, where there is room. A `Section` with no title holds several as one."""

    blocks: Sequence["Block"]


Block = Heading | Text | Points | Figures | Table | Tiles | Code | Chart | Section | Columns


def words(line: Line) -> tuple[Word, ...]:
    return line if isinstance(line, tuple) else (line,)


def plain(line: Line) -> str:
    return "".join(word if isinstance(word, str) else word.text for word in words(line))


def titled(title: Line, badge: Badge | None) -> Line:
    """A title with its badge, where the two must share a line."""
    return (*words(title), ": ", badge) if badge else title


def flattened(blocks: Iterable[Block], *, folded: bool = True) -> Iterator[Block]:
    """Each block and all that it holds, in reading order; without `folded`, not what folded sections hold."""
    for block in blocks:
        yield block
        if isinstance(block, Columns) or (isinstance(block, Section) and (folded or not block.folded)):
            yield from flattened(block.blocks, folded=folded)
