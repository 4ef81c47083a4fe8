"""What a file can hold: a replay, a position, or a table of claims."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from exact2048.errors import InputError
from exact2048.records.certainty import STATED, Guess
from exact2048.records.record import Record
from exact2048.rules import Board
from exact2048.text import quoted

if TYPE_CHECKING:
    from exact2048 import pictures


@dataclass(frozen=True, slots=True)
class Position:
    """A board without the moves that led to it. What the format does not state is None."""

    board: Board
    score: int | None = None
    computed_score: bool = False
    """Whether the program derives `score` from the tiles, as if only 2s spawned. It then says nothing of luck."""
    won: bool | None = None
    keep_playing: bool | None = None
    over: bool | None = None
    text: str = field(default="", compare=False, repr=False)
    """The board as a person wrote it, where that may have another reading."""
    guesses: "tuple[Guess[Position], ...]" = STATED
    """What the reader inferred. A board or a score that fails is accused only if these allow it."""
    picture: "pictures.PictureReading | None" = None
    """What was read, if this comes from a screenshot."""


class Doubt(NamedTuple):
    answer: InputError | str
    other: "Claim | None" = None


class Claim(NamedTuple):
    """One row of a table, as its text."""

    row: int
    """Counted from 1, as a spreadsheet shows it; 0 for a `problem` of the table as a whole."""
    board: str
    """Empty if the row gives none."""
    score: str
    moves: str
    """Empty if the table gives none."""
    others: dict[str, str]
    """The remaining cells, by the name of their column. An empty cell of a nameless column is left out."""
    sheet: str = ""
    """Named only where a workbook has claims on several sheets."""
    problem: InputError | None = None
    """Why the row cannot be read, if it cannot."""
    size: str = ""
    top_tile: str = ""
    file: str = ""
    """The name of the row's replay or screenshot. Like the size and the top tile, it is also among the `others`."""
    exponents: bool = False
    """Whether tiles are written as exponents: 11 for 2048."""
    doubts: "tuple[Doubt, ...]" = ()
    """The other ordinary ways to read this row."""
    remarks: tuple[str, ...] = ()
    start: Board | None = None
    """The custom start from which the row's score and moves count, as `simulate --board` writes it."""


@dataclass(frozen=True, slots=True)
class Table:
    """Claims, read as they are iterated over. Damage never raises: it is a row with a `problem`."""

    other_columns: tuple[str, ...]
    claims: Callable[[], Iterator[Claim]]

    def __iter__(self) -> Iterator[Claim]:
        return self.claims()


@dataclass(frozen=True, slots=True)
class Document:
    """One game, position or table from a file."""

    format: str
    content: Record | Position | Table
    remarks: tuple[str, ...] = ()
    """Sentences on how the file was read, and on anything in it that was left out."""
    problem: InputError | None = None
    """Why one of a file's several games cannot be read. The content is then an empty table."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What a file cannot say for itself."""

    encoding: str | None = None
    """Needed only for text that is not in UTF-8, UTF-16 or Windows-1252, such as "cp1251" or "gbk"."""
    board_column: str | None = None
    """A table's column of boards: its heading, its number from 1, or its letter."""
    score_column: str | None = None
    exponents: bool = False
    """Whether a table or a grid writes tiles as exponents: 11 for 2048."""

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            cause = f"{quoted(str(self.encoding))} is not the name of an encoding"
            raise InputError("encoding", cause, "Use a name such as utf-8, cp1251, gbk or shift_jis") from None


class Encoded(NamedTuple):
    data: bytes
    losses: tuple[str, ...] = ()
    """What the record has and the format cannot hold, each as a noun phrase: "the seed"."""

    def __repr__(self) -> str:
        return f"<Encoded, {len(self.data):,} bytes, losses {self.losses}>"
