"""How a table is read: which row is its header, and which column holds what. Headings and cells must agree."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from exact2048.errors import InputError
from exact2048.records.document import ROLES, Layout, ReadOptions
from exact2048.records.refusals import past_limit
from exact2048.records.tables import cells, headings
from exact2048.records.tables.boards import board_in
from exact2048.records.tables.cells import MAX_COLUMNS, TOP_ROWS, Row
from exact2048.records.tables.headings import Fit, says
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.text import quoted

_FILE_NAME = re.compile(r"://|\.[A-Za-z]\w{1,4}\Z")
_REPLAY_NAME = re.compile(r"\S+\.(?:vrs|rpl)", re.IGNORECASE)
_SCALED = re.compile(r"(?i)thousand|million|[(\[ _][km]\b|[x×'’ (]1?,?000s?\b")
_MEANS = "average|avg|mean|median"
_NO_PLAYER = "event|team|country|address|mail|email|phone|real|date|time|timestamp|note|notes|comment|mode|status"


class NoLayout(InputError):
    """A table that cannot be read until the user says which column is which."""

    layout: Layout | None = None
    """With its headings, to choose from."""


def find_header(rows: list[Row], options: ReadOptions) -> "Header | None":
    """The plainest header above the first claim. `rows` are the table's first."""
    if any(len(row.cells) > MAX_COLUMNS and any(headings.fit(cell, "score") for cell in row.cells) for row in rows):
        raise past_limit(MAX_COLUMNS, "columns")
    best = _above_the_first_score(rows, options)
    for at, row in enumerate(rows[:TOP_ROWS] if best is None else []):
        if best and best.has_claim_in(row):
            break
        found = Header(row._replace(cells=row.cells[:MAX_COLUMNS]), rows[at + 1 : at + 1 + TOP_ROWS], options)
        best = found if found.plainness and (not best or found.plainness >= best.plainness) else best
    if best:
        best.title = " ".join(cell for row in rows if row.number < best.row.number for cell in row.cells)
    return best


def no_header(rows: list[Row], options: ReadOptions, cause: str) -> NoLayout:
    widest = max(rows[:TOP_ROWS], key=lambda row: sum(map(bool, row.cells[:MAX_COLUMNS])), default=Row(0, []))
    header = Header(widest._replace(cells=widest.cells[:MAX_COLUMNS]), [], options)
    if options.score_column:
        return header.refusal("--score-column", f"the table has no column {quoted(options.score_column)}")
    return header.refusal("", cause)


def _above_the_first_score(rows: list[Row], options: ReadOptions) -> "Header | None":
    """With the score's column given by its number, the header is the row above the first score. There may be none."""
    column = _position(options.score_column or "")
    for at, row in enumerate(rows[: TOP_ROWS + 1]):
        if column is not None and cells.number_in(row.cell(column)) is not None:
            headed = at and column < len(rows[at - 1].cells)
            above = rows[at - 1] if headed else Row(row.number - 1, [""] * len(row.cells))
            return Header(above, rows[at : at + TOP_ROWS], options)
    return None


class Header:
    """A row taken as the header, with the rows below it."""

    def __init__(self, row: Row, below: list[Row], options: ReadOptions) -> None:
        self.row, self.below, self.options = row, below, options
        self._names: list[str] = []
        for column, cell in enumerate(row.cells):
            name = row.cell(column) or cell.strip() or f"column {column + 1}"
            self._names.append(f"{name} ({column + 1})" if name in self._names else name)
        self.title = self.separator = self.sheet = ""
        """The text above the header, what parts the cells of a text file, and the sheet of a workbook."""
        self._places: dict[str, tuple[int, ...]] = {}
        self._exponents = options.exponents
        self._scores = self._fits("score", lambda at: any(value[0].isdigit() for value in self._values(at)))
        self.plainness = self._plainness()

    def _plainness(self) -> tuple[int, ...]:
        """How well it names a score that stands below it, and how many cells it fills. Empty if it is no header."""
        filled = [cell for cell in self.row.cells if cell.strip()]
        words = [cell for cell in filled if any(map(str.isalpha, cell))]
        fit = max(self._fits("score").values(), default=Fit.NONE)
        if not words or (len(words) == 1 and words[0].rstrip()[-1].isdigit()):  # as in "my score 1,320"
            return ()
        if self._scores and (len(filled) > 1 or fit >= Fit.LIKELY):
            return max(self._scores.values()), len(filled)
        if len(filled) < 2 or self.options.score_column not in (None, "none"):
            return ()
        named = fit >= Fit.QUALIFIED or self._replays() or self._fits("board", self._is_board)
        above_boards = self.below and any(map(_is_board_text, self.below[0].cells))
        return (0, len(words)) if named or ((above_boards or self._series()) and len(words) == len(filled)) else ()

    def has_claim_in(self, row: Row) -> bool:
        if self._scores:
            return any(cells.number_in(row.cell(at)) is not None for at in self._scores)
        return any(_is_board_text(cell) or _FILE_NAME.search(cell) or cell.isdigit() for cell in row.cells)

    def refusal(self, place: str, cause: str) -> NoLayout:
        flag = place if place.startswith("--") else "--score-column"
        error = NoLayout(place, cause, f"Give {flag} with the column's heading, its number from 1, or its letter")
        error.layout = Layout(self.row.number, tuple(self.row.cells), tuple(self._names), {})
        return error

    def layout(self) -> Layout:
        options, places = self.options, self._places
        fixed_size = cells.size_in(options.size_column or "") if not self._stated("size") else ""
        for role in ROLES:
            if chosen := options.column(role):
                places[role] = tuple(self._stated(role))
                if not places[role] and chosen != "none" and not (role == "size" and fixed_size):
                    raise self.refusal(f"--{role}-column", f"the table has no column {quoted(chosen)}")
        stated = frozenset(places)
        series = self._series()
        if "board" not in places or set(series).intersection(places["board"]):
            places["board"] = self._board(series)
        self._choose("tile", self._fits("tile", self._is_top_tile))
        tiles = self._names[next(iter(places["board"] or places["tile"]), 0)]
        exponents = (places["board"] or places["tile"]) and not options.exponents and self._holds_exponents()
        self._exponents |= bool(exponents or re.search("(?i)exponent|log_?2", tiles))
        self._choose("size", self._fits("size", self._is_size) or self._columns_of_sizes())
        self._choose("moves", self._fits("moves", lambda at: not any(v[0] in "[{" for v in self._values(at))))
        self._choose("start", {at: Fit.NAME for at, name in enumerate(self._names) if name.lower() == "start"})
        facts = fixed_size or cells.size_in(self.title), self._exponents, self.separator, self.sheet
        layout = Layout(self.row.number, tuple(self.row.cells), tuple(self._names), places, stated, *facts)
        rivals = self._choose_score(layout)
        places.setdefault("replay", self._replays())
        if not places["score"] and not places["replay"]:
            raise self.refusal(f"row {self.row.number}", "the header has a board column but no score column")
        self._choose("player", self._fits("player", self._may_be_player) or self._first_names())
        remarks = ["The tiles were read as exponents, with 11 for 2048."] if exponents else []
        if places["moves"] and "moves" not in stated and self._counts_other_moves(layout):
            remarks.append(
                f"The column {quoted(self._names[places.pop('moves')[0]])} was left out, since most of its counts "
                "do not fit their boards. Many programs count blocked swipes too."
            )
        places = {role: columns for role, columns in places.items() if columns}
        return replace(layout, places=places, rivals=rivals, remarks=tuple(remarks), doubt=self._doubt(places))

    def boards(self) -> tuple[list[tuple[int, ...]], bool]:
        """The columns of each board that a row has, the earlier board first, and whether they hold exponents."""
        columns = [at for at in range(len(self._names)) if self._most(at, _is_board_text)]
        columns.sort(key=lambda at: not says(self._names[at], "before|prev|previous|start|initial"))
        groups: list[tuple[int, ...]] = [(at,) for at in columns] or list(filter(None, [self._series()]))
        values = [value for group in groups[:1] for at in group for value in self._values(at)]
        return groups, self.options.exponents or 8 * sum(not cells.tiles_in(value) for value in values) > len(values)

    def first_number(self, role: str) -> int | None:
        """What the first row has in the plainest column of numbers for a role."""
        fits = self._fits(role, lambda at: self._most(at, lambda value: cells.number_in(value) is not None))
        plain = [at for at in sorted(fits, key=lambda at: -fits[at]) if fits[at] >= Fit.SYNONYM]
        return cells.number_in(self.below[0].cell(plain[0])) if plain else None

    def _choose(self, role: str, fits: dict[int, Fit]) -> None:
        """The first of the plainest columns that have no role yet."""
        free = [at for at in fits if not any(at in taken for taken in self._places.values())]
        self._places.setdefault(role, (max(free, key=fits.__getitem__),) if free else ())

    def _choose_score(self, layout: Layout) -> tuple[int, ...]:
        """A plain heading decides, and otherwise the cells do. The result is the other columns that could be it."""
        if "score" in self._places:
            return ()
        taken = {at for columns in self._places.values() for at in columns}
        fits = self._scores or self._fits("score") or dict.fromkeys(range(len(self._names)), Fit.NONE)
        ranks = {}
        for at in fits.keys() - taken:
            share = self._share_that_fits(layout, at)
            if fits[at] or (self._places["board"] and share > 1 / 2):
                of_one_game = not (says(self._names[at], _MEANS) or _SCALED.search(self._names[at]))
                ranks[at] = of_one_game, fits[at] >= Fit.QUALIFIED, share > 1 / 2, fits[at], share
        if not ranks:
            self._places["score"] = ()
            return ()
        best, *rivals = sorted(sorted(ranks), key=ranks.__getitem__, reverse=True)
        self._places["score"] = (best,)
        if not ranks[best][0]:
            cause = f"the column {quoted(self._names[best])} holds averages or rounded scores, which prove nothing"
            raise self.refusal("", f"{cause}, and no other was found to hold the score of one game")
        if rivals and ranks[rivals[0]] == ranks[best] and not (ranks[best][2] and fits[best] < Fit.QUALIFIED):
            first, second = (f"{at + 1} ({quoted(self.row.cell(at))})" for at in (best, rivals[0]))
            raise self.refusal(f"row {self.row.number}", f"columns {first} and {second} could both be the score")
        return tuple(at for at in rivals if ranks[at][0])

    def _share_that_fits(self, layout: Layout, column: int) -> float:
        """A rough test of a column against the tiles beside it, which only serves to choose among columns."""
        fitting = 0
        for row in self.below:
            score, tiles = cells.number_in(row.cell(column)), self._tiles(layout, row)
            terms = Terms.of(tiles)
            most = terms.score(0) if len(tiles) > 1 else 4 * terms.total or float("inf")
            least = terms.score(0) - terms.mass if tiles else cells.LEAST_REAL_SCORE
            fitting += score is not None and score % FOUR_COST == 0 and least <= score <= most
        return fitting / max(len(self.below), 1)

    def _counts_other_moves(self, layout: Layout) -> bool:
        agree = []
        for row in self.below if self._places["score"] else ():
            score, moves = (cells.number_in(row.cell(self._places[role][0])) for role in ("score", "moves"))
            terms = Terms.of(tiles := self._tiles(layout, row))
            if len(tiles) > 1 and score is not None and moves is not None and 0 <= terms.score(0) - score <= terms.mass:
                agree.append(moves == terms.moves(int(terms.fours(score))))
        return len(agree) > 2 and 2 * sum(agree) < len(agree)

    def _tiles(self, layout: Layout, row: Row) -> list[int]:
        board = board_in(layout, row, "")[0] if self._places["board"] else ""
        text = board or "".join(map(row.cell, self._places["tile"]))
        return [tile for line in cells.tiles_in(text, self._exponents) for tile in line if tile]

    def _doubt(self, places: dict[str, tuple[int, ...]]) -> str:
        """Why the score may not be that of the game which the rest of the row tells of."""
        score, tile = (self._names[places[role][0]] if role in places else "" for role in ("score", "tile"))
        if says(score, "total|sum|combined|overall"):
            return f"the column {quoted(score)} may add up several games"
        best_tile = "board" not in places and says(tile, "best") and not says(score, "best|high|highest|top|max")
        counts_games = any(says(name, "games|attempts|plays") for name in self._names)
        if best_tile or ("board" not in places and (counts_games or says(score, "last|latest|current"))):
            return f"the column {quoted(score)} may be about another game than the rest of the row"
        return ""

    def _board(self, series: tuple[int, ...]) -> tuple[int, ...]:
        self._choose("board", self._fits("board", self._is_board))
        named = self._places["board"]
        if series and (not named or named[0] in series):
            return series
        return named or tuple(at for at in range(len(self._names)) if self._is_unnamed_board(at))[-1:]

    def _series(self) -> tuple[int, ...]:
        """The longest run of numbered headings, such as c1 to c16, above tiles."""
        places = [headings.numbering(cell) for cell in self.row.cells]
        runs = [list(run) for name, run in groupby(range(len(places)), lambda at: (places[at] or [""])[0]) if name]
        for run in sorted(runs, key=len, reverse=True):
            filled = [column for column in run if self._values(column)]
            exponents = len(run) == 16  # which no other run of small numbers is likely to be
            tiled = [self._most(at, lambda v: cells.count_tiles(v) or cells.count_tiles(v, exponents)) for at in filled]  # noqa: B023
            if len(run) > 2 and 2 * sum(tiled) > len(filled) and run[0] not in self._scores:
                numbers = [(places[column] or ("", ()))[1] for column in run]
                if len(set(numbers)) < len(run):  # A1 to D4, whose letters give the order
                    return tuple(run)
                unnumbered = [run[0] - 1] if min(numbers) == (2,) and run[0] else []  # "Board", "row 2", "row 3"
                return (*unnumbered, *(column for _, column in sorted(zip(numbers, run, strict=True))))
        return ()

    def _replays(self) -> tuple[int, ...]:
        if {"file", "verdict", "reasons"} <= set(self._names):  # an audit's own table, whose files have been judged
            return ()
        return tuple(
            at
            for at, name in enumerate(self._names)
            if headings.fit(name, "replay") in (Fit.NAME, Fit.LIKELY)
            or any(map(_REPLAY_NAME.fullmatch, self._values(at)))
            or ((headings.fit(name, "replay") or headings.fit(name, "board")) and self._holds_files(at))
        )

    def _first_names(self) -> dict[int, Fit]:
        """Under a heading in any language, the names are the first words in a row."""
        before = range(min(self._places["score"], default=0))
        return {at: Fit.PHRASE for at in before if self._may_be_player(at) and self._most(at, _is_name)}

    def _columns_of_sizes(self) -> dict[int, Fit]:
        return {
            at: Fit.PHRASE
            for at, name in enumerate(self._names)
            if self._most(at, lambda value: len(value) < 8 and cells.size_in(value))
            or (says(name, "mode|variant|category") and any(map(cells.size_in, self._values(at))))
        }

    def _stated(self, role: str) -> list[int]:
        """A number or a letter is a position, since any cell might hold it."""
        chosen = self.options.column(role).strip()
        if (at := _position(chosen)) is not None:
            return [at] if at < len(self._names) else []
        return [at for at, name in enumerate(self._names) if name.casefold() == chosen.casefold()][:1]

    def _fits(self, role: str, agrees: Callable[[int], object] = lambda column: True) -> dict[int, Fit]:
        """The columns whose headings name a role, and whose cells agree."""
        if self.options.column(role):
            return dict.fromkeys(self._stated(role), Fit.NAME)
        return {at: fit for at, cell in enumerate(self.row.cells) if (fit := headings.fit(cell, role)) and agrees(at)}

    def _values(self, column: int) -> list[str]:
        return [text for row in self.below if (text := row.cell(column))]

    def _most(self, column: int, test: Callable[[str], object]) -> bool:
        values = self._values(column)
        return 2 * sum(bool(test(value)) for value in values) > len(values)

    def _holds_files(self, column: int) -> bool:
        return any(map(_FILE_NAME.search, self._values(column)))

    def _holds_exponents(self) -> bool:
        columns = self._places["board"] or self._places["tile"]
        values = [value for column in columns for value in self._values(column)]
        odd = sum(not cells.tiles_in(value) for value in values)
        return odd > 1 + len(values) // 8 and all(cells.tiles_in(value, exponents=True) for value in values)

    def _is_board(self, column: int) -> bool:
        """A "Position" is often a rank, and a "Board" may be a size or a picture."""
        if self._most(column, lambda value: cells.size_in(value[:8]) or _FILE_NAME.search(value)):
            return False
        name, beside = self._names[column], self.row.cells[column + 1 : column + 4]
        if headings.fit(name, "board") > Fit.PHRASE and not says(name, "position"):
            return True
        spills = len(beside) == 3 and not "".join(beside).strip() and self._most(column + 1, cells.count_tiles)
        return spills or any(cells.count_tiles(v) > 2 or len(re.findall("[0-9]+", v)) > 8 for v in self._values(column))

    def _is_unnamed_board(self, column: int) -> bool:
        """One word of 16 letters and digits is more often an id than a board code."""
        return not says(self._names[column], "start|initial|previous") and self._most(
            column, lambda value: not value.isalnum() and (cells.count_tiles(value) > 3 or _is_board_text(value))
        )

    def _is_top_tile(self, column: int) -> bool:
        if says(self._names[column], _MEANS):
            return False
        plain = headings.fit(self._names[column], "tile") > Fit.PHRASE
        return self._most(column, lambda value: cells.count_tiles(value) or (plain and cells.count_tiles(value, True)))

    def _is_size(self, column: int) -> bool:
        return any(cells.size_in(value) or re.fullmatch("[2-8]", value) for value in self._values(column))

    def _may_be_player(self, column: int) -> bool:
        """An address is never shown as a player's name."""
        addresses = any(re.search(r"\w@\w|://|^[\[{]", value) for value in self._values(column))
        return not addresses and not says(self._names[column], _NO_PLAYER)


def _is_board_text(value: str) -> bool:
    """Rows, or as many cells in one list as a square board has."""
    return any(cells.is_whole(value, log) or cells.count_tiles(value, log) in (9, 16, 25, 36) for log in (False, True))


def _is_name(value: str) -> bool:
    return len(value) < 40 and value[0].isalpha() and not re.search(r"(?i)^(?:game|run|test|episode)|\d{4}-", value)


def _position(chosen: str) -> int | None:
    """The column that a number from 1 or a spreadsheet's letter stands for."""
    if re.fullmatch("[1-9][0-9]{0,2}", chosen):
        return int(chosen) - 1
    return ord(chosen.upper()) - ord("A") if re.fullmatch("[A-Za-z]", chosen) else None
