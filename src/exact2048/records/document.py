"""What a file can hold: a replay, a position, or a table of claims."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

from exact2048.errors import InputError
from exact2048.records.certainty import STATED, Guess, Reading
from exact2048.records.record import Record
from exact2048.records.refusals import within
from exact2048.records.tables.cells import Row
from exact2048.rules import Board
from exact2048.rules.limits import Size
from exact2048.text import quoted

if TYPE_CHECKING:
    from exact2048 import pictures

USUAL_SIZE = (4, 4)
ROLES = ("player", "score", "board", "tile", "size", "moves", "replay")
"""What a table's column can hold."""
GameReader = tuple[str, Callable[[], "Document"]]
"""A game's format, and a function that reads it."""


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


class StatedClaim(NamedTuple):
    """One reading of a claim. Nothing here has been checked against the rule."""

    tiles: tuple[int, ...]
    """Largest first. Empty for a claim without a board."""
    size: Size
    board: Board | None = None
    """None unless the cells are known."""
    score: int | None = None
    moves: int | None = None
    top_tile: int | None = None
    """Only for a claim without a board."""
    size_assumed: bool = False


@dataclass(frozen=True)
class Layout:
    """How one table is read."""

    row: int
    header: tuple[str, ...]
    names: tuple[str, ...]
    """A name of its own for each column."""
    places: Mapping[str, tuple[int, ...]] = field(hash=False)
    """The columns of each role that the table has, counted from 0."""
    stated: frozenset[str] = frozenset()
    """The roles that the user gave. With the score among them, the table's reading is stated."""
    size: str = ""
    """The size of the boards, where a title or the user names one."""
    exponents: bool = False
    separator: str = ""
    sheet: str = ""
    """Named only where a workbook has claims on several sheets."""
    rivals: tuple[int, ...] = ()
    """The other columns that could be the score."""
    doubt: str = ""
    """Why the columns may not be about one game, as a clause."""
    remarks: tuple[str, ...] = ()

    @property
    def headings(self) -> tuple[str, ...]:
        """The columns that a user can choose from."""
        return tuple(name for name, cell in zip(self.names, self.header, strict=True) if cell or not any(self.header))

    @cached_property
    def columns(self) -> dict[str, str]:
        """The heading of each role's first column."""
        return {role: self.names[self.places[role][0]] for role in ROLES if role in self.places}

    @cached_property
    def others(self) -> dict[int, str]:
        """The columns that are carried through as text."""
        read = {at for role in ("board", "score", "moves") for at in self.places.get(role, ())}
        return {at: name for at, name in enumerate(self.names) if at not in read}

    @cached_property
    def board_end(self) -> int | None:
        """The first column after the board's that has a heading or a role. Those between may be part of the board."""
        later, taken = range(self.places["board"][0] + 1, len(self.header)), sum(self.places.values(), ())
        return next((at for at in later if self.header[at].strip() or at in taken), None)

    @property
    def confirming(self) -> str:
        """How a question about this table is settled."""
        column = quoted(self.columns.get("score", "none"), 200)
        return f"If the table was read rightly and the game was the original, confirm it with --score-column {column}"

    @property
    def sentence(self) -> str:
        names = {role: [quoted(self.names[at]) for at in self.places.get(role, ())] for role in ROLES}
        names["board"] = names["board"][:1] + names["board"][1:][-1:]
        names["size"] = names["size"] or list(filter(None, [self.size]))
        found = [
            f"{role} {(' to ' if role == 'board' else ' and ').join(name)}" for role, name in names.items() if name
        ]
        *missing, last = [role for role in ROLES if not names[role] and role != "moves"] or [""]
        lacks = f"; no {', '.join(missing)}{' or ' if missing else ''}{last} column" if last else ""
        return (
            f"{'Read as you stated' if 'score' in self.stated else 'Read as'}: {', '.join(found) or 'nothing'}{lacks}."
        )


class Claim(NamedTuple):
    """One row of a table, as its text. What the row does not give is empty."""

    layout: Layout
    cells: Row
    board: str = ""
    score: str = ""
    moves: str = ""
    top_tile: str = ""
    size: str = ""
    start: Board | None = None
    """The custom start from which the row's score and moves count, as `simulate --board` writes it."""
    player: str = ""
    files: tuple[str, ...] = ()
    """The names of the row's replays and screenshots."""
    others: Mapping[str, str] = {}
    """All but the board, the score and the moves, by the name of their column."""
    block: int = 0
    """Which of the table's unbroken runs of rows this is in."""
    problem: InputError | None = None
    """Why the row cannot be read, if it cannot."""
    doubt: InputError | None = None
    """What to ask in place of an accusation, where the rows around it cast doubt on the reading."""
    remarks: tuple[str, ...] = ()

    @property
    def row(self) -> int:
        """Counted from 1, as a spreadsheet shows it; 0 for a `problem` of the table as a whole."""
        return self.cells.number

    @property
    def sheet(self) -> str:
        return self.layout.sheet


@dataclass(frozen=True, slots=True)
class Table:
    """Claims, read as they are iterated over. Damage never raises: it is a row with a `problem`."""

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
    claim: Reading[StatedClaim] | None = None
    """A score that a log gives for its game, and that differs from the game's."""

    @classmethod
    def of_replay(cls, format: str, reading: Reading[Record], claim: Reading[StatedClaim] | None = None) -> Self:
        """Raises a Question where the replay would be illegal only by a guess."""
        if not reading.guesses:
            return cls(format, reading.content, reading.remarks, claim=claim)
        from exact2048.records.playback import play_back

        def misfit(record: Record) -> str:
            fault = play_back(record).fault
            return fault.reason if fault else ""

        return cls(format, *reading.settle(lambda record: record, misfit), claim=claim)

    @classmethod
    def of_games(cls, readers: Sequence[GameReader]) -> "list[Document]":
        """Of several games, one that cannot be read spoils no other."""
        if len(readers) == 1:
            return [readers[0][1]()]
        documents: list[Document] = []
        for number, (format, read) in enumerate(readers, 1):
            try:
                with within(f"game {number:,}"):
                    documents.append(read())
            except InputError as error:
                documents.append(cls(format, Table(lambda: iter(())), problem=error))
        return documents


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What a file cannot say for itself."""

    encoding: str | None = None
    """Needed only for text that is not in UTF-8, UTF-16 or Windows-1252, such as "cp1251" or "gbk"."""
    board_column: str | None = None
    """A table's column of boards: its heading, its number from 1, its letter, or "none". So for each of `ROLES`."""
    score_column: str | None = None
    exponents: bool = False
    """Whether a table or a grid writes tiles as exponents: 11 for 2048."""
    player_column: str | None = None
    tile_column: str | None = None
    size_column: str | None = None
    """This may also be the size itself, such as "5x5"."""
    moves_column: str | None = None
    replay_column: str | None = None
    logs: bool = True
    """Whether a table whose boards follow from one another is one game. A stated score column also ends that."""
    sheets: "Mapping[str, ReadOptions]" = field(default_factory=dict, hash=False)
    """In place of these options, for the sheets of a workbook by their names."""

    def column(self, role: str) -> str:
        return getattr(self, f"{role}_column") or ""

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
