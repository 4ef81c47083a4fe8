"""Finding the header among a table's first rows, and which column holds what. Headings and cells must agree."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.records.document import ReadOptions
from exact2048.records.refusals import past_limit
from exact2048.records.tables import cells, headings
from exact2048.records.tables.headings import Fit
from exact2048.text import quoted

HEADER_ROWS = 50
"""How many rows with content are searched for the header, and how many below it are looked at."""
MAX_COLUMNS = 1000
SHEET_ROWS = 2**20
"""As many as Excel allows in a sheet."""

_FILE_NAME = re.compile(r"://|\.[A-Za-z]\w{1,4}\Z")


class Row(NamedTuple):
    number: int
    cells: list[str]
    fault: str = ""
    """What is wrong with the row as a whole, as a clause."""


@dataclass
class Header:
    row: Row
    plainness: tuple[bool, int, int]
    """Whether scores stand below it, how well it names the board and the score, and how many cells it fills."""
    columns: dict[str, int] = field(default_factory=dict)
    """By role: "board", "score", "moves", "size", "top tile", "file" and "start", where the table has them."""
    series: list[int] = field(default_factory=list)
    """Numbered columns that hold the board between them, in order."""
    others: dict[int, str] = field(default_factory=dict)
    exponents: bool = False
    question: InputError | None = None
    """What to ask in place of an accusation, where a column was guessed."""
    rival_scores: list[int] = field(default_factory=list)
    title_size: str = ""
    """A board size that the lines above the header name."""

    @property
    def is_plain(self) -> bool:
        """Whether this is surely a header, and no sentence with the word "score" in it."""
        scored, fit, _ = self.plainness
        return "board" in self.columns or (scored and fit >= Fit.QUALIFIED)


def find_header(rows: list[Row], options: ReadOptions) -> Header | None:
    """The row that names a table's columns most plainly; of equals, the first. `rows` are the table's first."""
    found = [
        _Candidate(row, rows[at + 1 : at + 1 + HEADER_ROWS], options)
        for at, row in enumerate(rows[:HEADER_ROWS])
        if len(row.cells) <= MAX_COLUMNS
    ]
    usable = [candidate for candidate in found if candidate.named] or _by_position(rows, options)
    headers: list[_Candidate] = []
    for candidate in filter(_Candidate.is_header, usable):
        if not any(above.has_claim_in(candidate.row) for above in headers):  # whose comment may say "my best score"
            if headers and headers[-1].is_title_of(candidate):
                headers.pop()
            headers.append(candidate)
    best = max(headers, key=_Candidate.plainness, default=None)
    if best is None:
        return None
    header = best.header()
    titles = (cell for row in rows if row.number < best.row.number for cell in row.cells)
    header.title_size = cells.size_in(" ".join(titles))
    return header


def no_header(rows: Iterable[Row], options: ReadOptions) -> InputError | None:
    """Why what looks like a table has no header, if there is a better reason than that none was found."""
    rows = list(rows)
    for role, chosen in (("score", options.score_column), ("board", options.board_column)):
        if chosen and not any(_headed(row, chosen) for row in rows) and _position(chosen) is None:
            remedy = "Give its heading as the table has it, its number from 1, or its letter"
            return InputError(f"--{role}-column", f"the table has no column {quoted(chosen)}", remedy)
    for row in rows:
        best = max(headings.fit(cell, "board") for cell in row.cells) if row.cells else Fit.NONE
        if best and len(row.cells) > MAX_COLUMNS:
            return past_limit(MAX_COLUMNS, "columns")
        if best > Fit.PHRASE and len(row.cells) > 1:
            cause = "the header has a board column but no score column"
            return InputError(f"row {row.number}", cause, "Name one column 'score', or pass --score-column")
    return None


class _Candidate:
    """A row taken as the header, with the rows below it."""

    def __init__(self, row: Row, below: list[Row], options: ReadOptions, *, by_position: bool = False) -> None:
        self.row, self._below, self._options = row, below, options
        self._chosen = {"board": options.board_column, "score": options.score_column}
        scores = self._fits("score")
        # A score column that is given by its number says nothing of which row is the header.
        numbered = bool(options.score_column) and not _headed(row, options.score_column or "")
        self.named = (by_position or not numbered) and bool(scores or (self._fits("file") and not options.score_column))
        self._scored = {column: fit for column, fit in scores.items() if self._has_numbers(column)}
        self._scores = self._scored or scores
        boards = self._fits("board") if self.named else {}
        self._boards = {column: fit for column, fit in boards.items() if self._may_be_board(column, fit)}

    def plainness(self) -> tuple[bool, int, int]:
        fit = max(self._boards.values(), default=0) + max(self._scores.values(), default=0)
        return bool(self._scored), fit, sum(bool(cell.strip()) for cell in self.row.cells)

    def is_header(self) -> bool:
        scored, _, filled = self.plainness()
        plain = max(self._scores.values(), default=0) >= Fit.QUALIFIED
        if (self._chosen["board"] and not self._boards) or self._states_a_score():
            return False
        if not self._scores:
            return filled > 1 and self._file() is not None
        if _best(self._boards) == _best(self._scores):
            return False
        return (filled > 1 or plain) if scored else filled > 1 and (plain or bool(self._boards))

    def is_title_of(self, other: "_Candidate") -> bool:
        """A title may have the word "score" in it, but no claim stands between it and the header."""
        between = (row for row in self._below if row.number < other.row.number)
        return self.plainness() <= other.plainness() and not any(map(self.has_claim_in, between)) and bool(self._scored)

    def has_claim_in(self, row: Row) -> bool:
        return any(cells.number_in(row.cells[at]) is not None for at in self._scored if at < len(row.cells))

    def _states_a_score(self) -> bool:
        """A line such as "my score 1,320" heads nothing."""
        words = [cell for cell in self.row.cells if any(map(str.isalpha, cell))]
        return len(words) == 1 and words[0].rstrip()[-1].isdigit()

    def header(self) -> Header:
        header = Header(self.row, self.plainness(), exponents=self._options.exponents)
        columns = header.columns
        if self._scores:
            columns["score"] = self._only("score", _best(self._scores))
        header.series = [] if self._chosen["board"] else self._series()
        boards = [column for column in _best(self._boards) if column != columns.get("score")]
        if boards and set(boards).isdisjoint(header.series):
            columns["board"], header.series = self._only("board", boards), []
            if self._may_be_rank(boards[0]) and not self._holds_tiles(boards[0], least=2):
                header.question = self._guessed("board", boards[0], "may hold ranks")
        elif header.series:
            columns["board"] = header.series[0]
        elif unnamed := self._unnamed_boards():
            columns["board"] = self._only("board", unnamed)
            header.question = self._guessed("board", columns["board"], "was taken for the board only by its cells")
        self._add_optional_columns(header)
        if "score" in columns:
            self._doubt_score(header)
        if (tiles := columns.get("board", columns.get("top tile"))) is not None:
            header.exponents |= headings.says_exponents(self._heading(tiles))

        read = {*header.series, *(columns.get(role) for role in ("board", "score", "moves"))}
        for column, cell in enumerate(self.row.cells):
            if column not in read:
                name = cell.strip() or f"column {column + 1}"
                while name in header.others.values():
                    name = f"{name} ({column + 1})"
                header.others[column] = name
        return header

    def _add_optional_columns(self, header: Header) -> None:
        columns = header.columns
        for role in ("moves", "size", "top tile", "start"):
            fits = {at: fit for at, fit in self._fits(role).items() if at not in (*columns.values(), *header.series)}
            if fits and (role != "top tile" or "board" not in columns or len(_best(fits)) == 1):
                columns[role] = self._only(role, _best(fits))
        sized = (at for at in self._fits("board") if at not in columns.values() and self._holds_sizes(at))
        if "size" not in columns and (size := next(sized, None)) is not None:
            columns["size"] = size
        if (file := self._file()) is not None and file not in columns.values():
            columns["file"] = file

    def _doubt_score(self, header: Header) -> None:
        """Points may be a league's, and a total may be of several games."""
        score = header.columns["score"]
        fit, alone = self._scores[score], header.columns.keys().isdisjoint(("board", "top tile"))
        if fit == Fit.DOUBTFUL or (fit == Fit.SYNONYM and alone):
            header.question = self._guessed("score", score, "may hold something else than the score of one game")
        if fit <= Fit.SYNONYM:
            header.rival_scores = [at for at, other in self._scores.items() if at != score and other >= Fit.PHRASE]

    def _fits(self, role: str) -> dict[int, Fit]:
        if chosen := self._chosen.get(role):
            at = _position(chosen)
            found = _headed(self.row, chosen) or ([] if at is None or at >= len(self.row.cells) else [at])
            return dict.fromkeys(found, Fit.NAME)
        return {column: fit for column, cell in enumerate(self.row.cells) if (fit := headings.fit(cell, role))}

    def _heading(self, column: int) -> str:
        return self.row.cells[column].strip()

    def _values(self, column: int) -> list[str]:
        return [text for row in self._below if column < len(row.cells) and (text := cells.given(row.cells[column]))]

    def _has_numbers(self, column: int) -> bool:
        return any(cells.number_in(value) is not None for value in self._values(column))

    def _holds_sizes(self, column: int) -> bool:
        values = self._values(column)
        return bool(values) and all(len(value) < 8 and cells.size_in(value) for value in values)

    def _holds_tiles(self, column: int, least: int = 1) -> bool:
        """Whether most of the column's cells are at least so many tiles."""
        exponents = self._options.exponents or headings.says_exponents(self._heading(column))
        fitting = [sum(cells.widths(value, exponents)) >= least for value in self._values(column)]
        return 2 * sum(fitting) > len(fitting)

    def _may_be_board(self, column: int, fit: Fit) -> bool:
        """A "Position" is often a rank, and a "Board" may be a size or a picture."""
        values = self._values(column)
        if self._chosen["board"]:
            return True
        if self._holds_sizes(column) or (values and all(map(_FILE_NAME.search, values))):
            return False
        if fit > Fit.PHRASE and not self._may_be_rank(column):
            return True
        nameless = list(takewhile(lambda cell: not cell.strip(), self.row.cells[column + 1 :]))
        spills = len(nameless) >= 3 and self._holds_tiles(column + 1)
        return spills or any(sum(cells.widths(v)) > 2 or len(re.findall("[0-9]+", v)) > 3 for v in values)

    def _may_be_rank(self, column: int) -> bool:
        return not self._chosen["board"] and "position" in self._heading(column).lower()

    def _series(self) -> list[int]:
        """The longest run of numbered headings, such as c1 to c16, above tiles."""
        places = [headings.numbering(cell) for cell in self.row.cells]
        runs = [list(run) for name, run in groupby(range(len(places)), lambda at: (places[at] or [""])[0]) if name]
        for run in sorted(runs, key=len, reverse=True):
            filled = [column for column in run if self._values(column)]
            if len(run) > 2 and 2 * sum(map(self._holds_tiles, filled)) > len(filled):
                numbers = [(places[column] or ("", ()))[1] for column in run]
                if len(set(numbers)) < len(run):  # A1 to D4, whose letters give the order
                    return run
                unnumbered = [run[0] - 1] if min(numbers) == (2,) and run[0] else []  # "Board", "row 2", "row 3"
                return unnumbered + [column for _, column in sorted(zip(numbers, run, strict=True))]
        return []

    def _unnamed_boards(self) -> list[int]:
        """One word of 16 letters and digits is more often an id than a board code."""
        return [
            column
            for column, heading in enumerate(self.row.cells)
            if not headings.says_start(heading)
            and not any(map(str.isalnum, self._values(column)))
            and self._holds_tiles(column, least=4)
        ]

    def _file(self) -> int | None:
        fitting = (*self._fits("file"), *self._fits("board"))
        return next((column for column in fitting if any(map(_FILE_NAME.search, self._values(column)))), None)

    def _guessed(self, role: str, column: int, doubt: str) -> InputError:
        cause = f"column {column + 1} ({quoted(self._heading(column))}) {doubt}"
        return InputError("", cause, f"If it is the {role}, head it '{role}' or pass --{role}-column {column + 1}")

    def _only(self, role: str, columns: list[int]) -> int:
        if len(columns) > 1:
            first, second = (f"{column + 1} ({quoted(self.row.cells[column])})" for column in columns[:2])
            remedy = f"Name just one of them '{role}'" + (f", or pass --{role}-column" if role in self._chosen else "")
            raise InputError(f"row {self.row.number}", f"columns {first} and {second} could both be the {role}", remedy)
        return columns[0]


def _best(fits: dict[int, Fit]) -> list[int]:
    best = max(fits.values(), default=None)
    return [column for column, fit in fits.items() if fit == best]


def _headed(row: Row, heading: str) -> list[int]:
    """The columns with this heading. A number or a letter is a position, since any cell might hold it."""
    wanted = heading.strip().casefold() if _position(heading) is None else None
    return [column for column, cell in enumerate(row.cells) if cell.strip().casefold() == wanted]


def _position(chosen: str) -> int | None:
    """The column that a number from 1 or a spreadsheet's letter stands for."""
    if re.fullmatch("[1-9][0-9]{0,2}", chosen):
        return int(chosen) - 1
    return ord(chosen.upper()) - ord("A") if re.fullmatch("[A-Za-z]", chosen) else None


def _by_position(rows: list[Row], options: ReadOptions) -> list[_Candidate]:
    """With the score's column given by number, the header is the row above the first score. There may be none."""
    column = _position(options.score_column or "")
    for at, row in enumerate(rows[: HEADER_ROWS + 1]):
        if column is not None and column < len(row.cells) and cells.number_in(row.cells[column]) is not None:
            headed = at and column < len(rows[at - 1].cells)
            above = rows[at - 1] if headed else Row(row.number - 1, [""] * len(row.cells))
            return [_Candidate(above, rows[at : at + HEADER_ROWS], options, by_position=True)]
    return []
