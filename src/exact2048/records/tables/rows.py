"""The rows below a header as claims, each with the other ordinary ways to read it."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile

from exact2048.errors import InputError
from exact2048.records.document import Claim, Doubt, ReadOptions, Table
from exact2048.records.tables import cells
from exact2048.records.tables.boards import ONE_CELL, board_in, is_whole, stacked
from exact2048.records.tables.header import Header, Row, find_header
from exact2048.rules import Board
from exact2048.rules.limits import MAX_SIDE
from exact2048.text import quoted

_SUMMARY = re.compile(r"\b(?:totals?|sum|average|avg|mean|median)\b", re.IGNORECASE)
_SPLIT_NUMBER = re.compile(r"(?<![^\0])[1-9][0-9]{0,2}(?:\0[0-9]{3})+(?![^\0])")
"""In cells joined by NUL: what is left of 1,811,320 once a row has been cut at its commas."""
_MOST_CELLS = 64
_USE_QUOTES = "Put quotes around any board or number that contains a comma or another separator"


def table_of(headers: Iterable[Header], claims: Callable[[], Iterator[Claim]], name: str) -> Table:
    """A table that always has something to say: a failure in mid-file, or the lack of any row, is a last claim."""

    def guarded() -> Iterator[Claim]:
        problem: InputError | None = InputError(name, "it has a header but no rows", "Add a row for each claim")
        try:
            for claim in claims():
                problem = None
                yield claim
        except InputError as error:
            problem = InputError(name, error.cause, error.remedy)
        if problem:
            yield Claim(0, "", "", "", {}, problem=problem)

    return Table(tuple(dict.fromkeys(other for header in headers for other in header.others.values())), guarded)


def claims_below(
    header: Header, rows: Iterable[Row], options: ReadOptions, *, separator: str = "", sheet: str = ""
) -> Iterator[Claim]:
    """`separator` is the character that parts the cells, if one does: a cell may then have been cut at it."""
    reader = _RowReader(header, options, separator, sheet)
    return stacked(reader.claims(row for row in rows if row.number > header.row.number))


class _RowReader:
    """Reads rows in order, and remembers what the rows above say about the next."""

    def __init__(self, header: Header, options: ReadOptions, separator: str, sheet: str) -> None:
        self._header, self._options, self._separator, self._sheet = header, options, separator, sheet
        self._size_above = header.title_size
        self._total = self._count = self._rows_above = 0

    def claims(self, rows: Iterable[Row]) -> Iterator[Claim]:
        for row in rows:
            named = self._header.row.cells
            if row.cells == named[: len(row.cells)] and not any(named[len(row.cells) :]) and not row.fault:
                continue  # files joined end to end repeat their header
            claim = self._claim(row)
            if not claim.score[:1].isdigit():
                if self._starts_another_table(row):
                    continue
                self._size_above = cells.size_in(" ".join(row.cells)) or self._size_above
            self._size_above = claim.size or self._size_above
            yield claim if claim.problem else self._doubted(claim, row)
            self._rows_above += 1
            if (score := cells.number_in(claim.score)) is not None:
                self._total, self._count = self._total + score, self._count + 1

    def _starts_another_table(self, row: Row) -> bool:
        with suppress(InputError):
            if not any(map(str.isdigit, "".join(row.cells))) and (header := find_header([row], self._options)):
                self._header = header
                return True
        return False

    def _padded(self, row: Row) -> list[str]:
        return row.cells + [""] * (len(self._header.row.cells) - len(row.cells))

    def _claim(self, row: Row) -> Claim:
        header, named = self._header, self._header.row.cells
        texts = self._padded(row)
        found = {role: cells.given(texts[column]) for role, column in header.columns.items()}
        size = found.get("size", "")
        size = f"{size}x{size}" if re.fullmatch("[2-8]", size) else size and cells.size_in(size)
        board, taken = board_in(header, texts, size) if "board" in found else ("", [])
        others = {
            name: text
            for at, name in header.others.items()
            if ((text := texts[at].strip()) or named[at].strip()) and at not in taken
        }
        beyond = {at: texts[at].strip() for at in range(len(named), len(texts)) if texts[at] and at not in taken}
        fault, remedy = row.fault, "Correct the row"
        if beyond and self._separator and not fault:
            fault, remedy = f"it has {len(texts):,} cells, but the header has {len(named):,}", _USE_QUOTES
        elif beyond:
            others |= {f"column {at + 1}": text for at, text in beyond.items()}
        return Claim(
            row=row.number,
            board=board if cells.given(board) else "",
            score=cells.spelled_out(texts[header.columns["score"]]) if "score" in found else "",
            moves=cells.spelled_out(found.get("moves", "")),
            others=others,
            sheet=self._sheet,
            problem=InputError(f"row {row.number}", fault, remedy) if fault else None,
            size=size,
            top_tile=found.get("top tile", ""),
            file=found.get("file", ""),
            exponents=header.exponents,
            start=_start(found["start"], board) if "start" in found else None,
        )

    def _doubted(self, claim: Claim, row: Row) -> Claim:
        header = self._header
        texts = self._padded(row)
        doubts = [*self._cut_numbers(row), *self._rival_scores(claim, texts)]
        remarks: tuple[str, ...] = ()
        if not claim.board:
            # A score alone passes in nearly any reading, so the other one is named even then.
            scores = [doubt.other.score for doubt in doubts if doubt.other and doubt.other.score.count(",")]
            remarks = tuple(f"The score was read as {claim.score}. If it is {s}, put it in quotes." for s in scores[:1])
            if tiles := next((text for text in claim.others.values() if _is_list(text)), None):
                cause = f"{quoted(tiles)} may be part of a board that has moved the other cells along"
                doubts.append(Doubt(InputError("", cause, "Name the board's column with --board-column")))
            if summary := self._summaries(claim):
                doubts += summary
                remarks += ("This row may be a total or an average, and not one game.",)
        if "/" not in claim.board:
            doubts += self._other_sizes(claim, texts)
            if claim.board and not is_whole(claim.board, header.exponents):
                doubts += self._larger_boards(claim, row)
        if header.question:
            doubts.append(Doubt(header.question))
        return claim._replace(doubts=tuple(doubts), remarks=remarks) if doubts else claim

    def _cut_numbers(self, row: Row) -> Iterator[Doubt]:
        """20,160 without quotes is two cells, and moves the rest of its row along."""
        if self._separator != ",":
            return
        line = "\0".join(row.cells)
        runs = list(_SPLIT_NUMBER.finditer(line))
        if not runs:
            return
        joinings = {_SPLIT_NUMBER.sub(lambda run: run[0].replace("\0", ","), line): runs[0][0].replace("\0", ",")}
        for run in runs[:4]:
            groups = run[0].split("\0")[:6]
            for first, last in ((a, b) for a in range(len(groups)) for b in range(a + 2, len(groups) + 1)):
                number, at = "\0".join(groups[first:last]), run.start() + sum(len(g) + 1 for g in groups[:first])
                joinings[line[:at] + number.replace("\0", ",") + line[at + len(number) :]] = number.replace("\0", ",")
        for joined, number in joinings.items():
            question = InputError(
                "", f"the comma in {number} may be part of one number, or part two cells", _USE_QUOTES
            )
            other = self._claim(row := row._replace(cells=joined.split("\0")))
            yield Doubt(question, other)
            if other.board and not is_whole(other.board, other.exponents):
                yield from (Doubt(question, doubt.other) for doubt in self._larger_boards(other, row) if doubt.other)

    def _rival_scores(self, claim: Claim, texts: list[str]) -> Iterator[Doubt]:
        for column in self._header.rival_scores:
            cause = f"column {column + 1} ({quoted(self._header.row.cells[column])}) could also be the score"
            question = InputError("", cause, "Name the right one with --score-column")
            yield Doubt(question, claim._replace(score=cells.spelled_out(texts[column])))

    def _summaries(self, claim: Claim) -> list[Doubt]:
        score = cells.number_in(claim.score) or 0
        adds_up = self._count > 1 and (score == self._total or abs(score - self._total / self._count) < 1)
        nothing_beside = len(self._header.row.cells) > 1 and not (claim.top_tile or any(claim.others.values()))
        alone = self._rows_above > 1 and nothing_beside
        if adds_up or alone or any(map(_SUMMARY.search, claim.others.values())):
            return [Doubt(InputError("", "it may be a total or an average, and not one game", "Remove the row"))]
        return []

    def _other_sizes(self, claim: Claim, texts: list[str]) -> Iterator[Doubt]:
        if claim.size:
            return
        columns = self._header.columns
        if "size" in columns and (stated := cells.given(texts[columns["size"]])):
            yield Doubt(InputError("size", f"{quoted(stated)} is not a board size", "Write rows x columns, as in 4x4"))
        elif size := cells.size_in(" ".join(claim.others.values())) or self._size_above:
            yield Doubt(f"The board was taken to be {size}, which the table names.", claim._replace(size=size))

    def _larger_boards(self, claim: Claim, row: Row) -> Iterator[Doubt]:
        """The cells beside a list of tiles may be more of its tiles."""
        header, texts = self._header, self._padded(row)
        cause = "the board may go on in the cells beside it"
        question = InputError("", cause, ONE_CELL)

        def is_tiles(column: int) -> bool:
            return not texts[column].strip() or bool(cells.widths(texts[column], header.exponents))

        def is_free(column: int) -> bool:
            return column not in header.columns.values() and is_tiles(column)

        first = header.columns["board"]
        left = list(takewhile(is_free, range(first - 1, -1, -1)[:_MOST_CELLS]))
        right = list(takewhile(is_free, range(first + 1, len(texts))[:_MOST_CELLS]))
        nameless = takewhile(lambda at: not "".join(header.row.cells[at : at + 1]), range(first + 1, len(texts)))
        if sum(cells.widths(claim.board, header.exponents)) == 1:
            yield Doubt(InputError("board", "one tile is no board", "Give all of its tiles, in one cell"))
        elif any(not is_tiles(column) and texts[column].strip()[0].isdigit() for column in nameless):
            yield Doubt(question)
        spans = [(first - n, first) for n in range(len(left) + 1)] + [(first, first + n) for n in range(len(right) + 1)]
        spans.append((first - len(left), first + len(right)))
        boards = dict.fromkeys(" ".join(filter(None, map(str.strip, texts[a : b + 1]))) for a, b in spans)
        yield from (Doubt(question, claim._replace(board=board)) for board in list(boards)[1:])
        if self._separator:  # a board without quotes moves the rest of its row along
            for last in takewhile(is_tiles, range(first + 1, min(len(texts), first + MAX_SIDE))):
                moved = [*texts[:first], " ".join(texts[first : last + 1]), *texts[last + 1 :]]
                yield Doubt(InputError("", cause, _USE_QUOTES), self._claim(row._replace(cells=moved)))


def _is_list(text: str) -> bool:
    return " " in text and text[0].isdigit() and max(cells.widths(text), default=0) > 1


def _start(cell: str, board: str) -> Board | None:
    """A column headed `start` may as well hold a date or a time."""
    if is_whole(cell, exponents=False) and cells.widths(cell) == cells.widths(board):
        with suppress(InputError):
            return Board.parse(cell)
    return None
