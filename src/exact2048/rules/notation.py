"""Boards, sizes and numbers, read as people type them."""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.rules.limits import MAX_EXPONENT, MAX_SIDE, TILES, Size, board_size
from exact2048.text import quoted

TILE_REMEDY = f"Use 2, 4, 8, ... up to 2^{MAX_EXPONENT}, and 0 for an empty cell"
MAX_BOARD_TEXT = 20_000

_THOUSANDS = "[,. '’_]"
_EMPTY = dict.fromkeys(["0", ".", "-", "--", "_", "__", "___", "·", "–", "—", "x", "×", "*", "null", "none", ""], 0)
_POWERS = {f"2^{exponent}": 2**exponent for exponent in range(1, MAX_EXPONENT + 1)}
# Players write 65536 as 64k, 65k or 66k, by whether they divide by 1,024 or by 1,000 and how they round.
_SHORT = {
    f"{amount}{letter}": tile
    for letter, power in (("k", 1), ("m", 2))
    for tile in TILES
    if 1024**power <= tile <= 2**30
    for amount in (tile // 1024**power, tile // 1000**power, round(tile / 1000**power))
}
_DIGITS = {str(tile): tile for tile in (0, *TILES)}
_CELLS = _DIGITS | _POWERS | _SHORT | _EMPTY
_EXPONENTS = {str(exponent): 2**exponent for exponent in range(1, MAX_EXPONENT + 1)} | _POWERS | _EMPTY
# The last group of a power of two up to the limit is never a tile itself, so "2,048" cannot be two cells.
_GROUPED_TILE = re.compile(
    r"(?<!\d)(?:"
    + "|".join(f"{tile:,}".replace(",", _THOUSANDS) for tile in sorted(TILES, reverse=True) if tile > 1000)
    + r")(?!\d)"
)
_GROUPED_NUMBER = re.compile(rf"(\d{{1,3}}({_THOUSANDS})(?:\d{{2,3}}\2)*\d{{3}})(?:(?!\2)[.,]0+)?", re.ASCII)
_PLAIN_NUMBER = re.compile(r"(\d+)(?:[.,]0*)?", re.ASCII)
_RULED_LINE = re.compile(r"[-+=|:\s\u2500-\u257f]*(?:--|==|[\u2500\u2501\u2550])[-+=|:\s\u2500-\u257f]*")
_DASHES = re.compile(r"[\s|]*--(?:[\s,;|]+--)+[\s|]*")
_ARRAY = re.compile(r"(?s)\s*(?:\w+\.)?(?:array|tensor)\((.*?)(?:,\s*dtype=[\w.]+)?\)\s*", re.IGNORECASE)
_SAID_EXPONENTS = re.compile(r"\s*(?:exponents?|log2)\s*[:=]?", re.IGNORECASE)
_DECORATED = re.compile(
    r"(?i)\s*(?:[*_`]+\s*)?(?P<number>\d[\d,.'’ ]*?\d\d|\d\d?(?![⁰¹²³⁴-⁹]))\s*(?:pts?\.?|points?)?\s*"
    r"(?:[*_`†‡⁰¹²³⁴-⁹]|\[\^?\w{1,2}\])*\s*"
)
"""A number in bold, with its unit, or with the mark of a footnote. Raised digits after 2 or 10 may be a power."""
_VERSE_ADDRESS = re.compile(r"(?i)(?:https?://)?(?:www\.)?2048verse\.com/p/(\w+)/?")
_RAISED = re.compile("[⁰¹²³⁴-⁹]+")


class Lines(NamedTuple):
    rows: list[list[int]]
    marked: bool
    """Whether more than line breaks part the rows, so that they are surely a board's and not a list's."""


def parse_number(text: str, place: str = "score") -> int:
    """A whole number, with any usual thousands separator.

    >>> parse_number("1,811,320"), parse_number("1.811.320"), parse_number(" 20 160 "), parse_number("20160.0")
    (1811320, 1811320, 20160, 20160)
    """
    if text.isascii() and text.isdigit() and len(text) < 40:
        return int(text)
    tidy = _tidy(_carets(text)).strip().removeprefix("+")
    match = len(tidy) < 40 and (_GROUPED_NUMBER.fullmatch(tidy) or _PLAIN_NUMBER.fullmatch(tidy))
    if not match:
        cause = f"{quoted(text)} is not a whole number of 0 or more" if tidy else "it is empty"
        raise InputError(place, cause, "Write every digit, as in 20160 or 20,160")
    return int(re.sub(r"\D", "", match[1]))


def parse_score(text: str, place: str = "score") -> int:
    """A number as tables show it.

    >>> parse_score("20160¹"), parse_score("**6,980 pts**"), parse_score("512.00")
    (20160, 6980, 512)
    """
    decorated = not text.isdecimal() and len(text) < 80 and _DECORATED.fullmatch(text)
    return parse_number(decorated["number"] if decorated else text, place)


def parse_count(text: str, place: str) -> int:
    """A count that may be large.

    >>> parse_count("1,000,000", "--games"), parse_count("25e5", "--games"), parse_count("10^9", "--games")
    (1000000, 2500000, 1000000000)
    """
    if short := re.fullmatch(r"(?:(\d{1,20})[eE]|10\^)(\d{1,2})", text.strip()):
        return int(short[1] or 1) * int(10 ** int(short[2]))
    return parse_number(text, place)


def parse_size(text: str) -> Size:
    """Rows and columns.

    >>> parse_size("3x4"), parse_size("5")
    ((3, 4), (5, 5))
    """
    match = re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×*,]\s*(\d{1,9})\s*)?", text)
    if not match:
        raise InputError("size", f"{quoted(text)} is not a board size", "Write rows x columns, as in 4x4 or 3x4")
    return board_size((int(match[1]), int(match[2] or match[1])))


def parse_tile(text: str, place: str = "tile", *, exponents: bool = False) -> int:
    """One tile.

    >>> parse_tile("2,048"), parse_tile("65k"), parse_tile("2^11"), parse_tile("11", exponents=True)
    (2048, 65536, 2048, 2048)
    """
    if tile := _cell(_ungrouped(_tidy(_carets(text[:99]))).replace(" ", ""), exponents):
        return tile
    raise InputError(place, f"{quoted(text)} is not a tile", "Write its value, as in 2048")


def parse_rows(text: str, size: Size | None = None, *, exponents: bool = False) -> list[list[int]]:
    """Rows of tiles, of equal length. One row may be a board or just a list of tiles: the caller decides.

    `size` is needed only for a board code of other than 16 characters.

    >>> parse_rows("2 . / 1,024 -")
    [[2, 0], [1024, 0]]
    >>> parse_rows("[[1, 0], [2, 11]]", exponents=True)
    [[2, 0], [4, 2048]]
    >>> parse_rows("0a12", (2, 2))
    [[0, 1024], [2, 4]]
    """
    rows = parse_lines(text, size, exponents=exponents).rows
    check_rectangle([len(row) for row in rows])
    return rows


def parse_lines(text: str, size: Size | None = None, *, exponents: bool = False) -> Lines:
    """As `parse_rows`, but the rows may differ in length."""
    if len(text) > MAX_BOARD_TEXT:
        remedy = f"Give one board of at most {MAX_SIDE}x{MAX_SIDE} cells"
        raise InputError("board", f"the text is longer than {MAX_BOARD_TEXT:,} characters", remedy)
    if not exponents and (plain := _plain_rows(text)):
        return Lines(plain, marked=True)
    tidy = _tidy(_carets(text))
    if said := _SAID_EXPONENTS.match(tidy):
        tidy, exponents = tidy[said.end() :].strip(" \r\n"), True
    if array := _ARRAY.fullmatch(tidy):
        tidy = array[1]
    if not re.search(r"[^\s,;/|\[\]()]", tidy):
        raise InputError("board", "it is empty", "Write rows between slashes, as in 2,4/0,8")
    if code := _board_code(tidy.strip(), size):
        return Lines(code, marked=True)
    words, marked = _split(tidy if exponents else _ungrouped(tidy))
    rows = [[_cell(word, exponents) for word in row] for row in words]
    if any(None in row for row in rows):
        raise _not_a_tile(words, exponents)
    return Lines(rows, marked)  # type: ignore[arg-type]


def code_remarks(text: str, size: Size | None = None) -> tuple[str, ...]:
    """What to tell someone whose board code has an `f`, which programs use in three ways."""
    if "f" not in text.lower() or not _board_code(_tidy(text).strip(), size):
        return ()
    return ("Each `f` in the board code was read as a 32768 tile. Some programs mean a wall by it, or a larger tile.",)


def check_rectangle(widths: list[int]) -> None:
    for number, width in enumerate(widths, 1):
        if width != widths[0]:
            cause = f"its length is {width}, but that of row 1 is {widths[0]}"
            raise InputError(f"row {number}", cause, "Write empty cells as 0")


def fold(cells: list[int], size: Size) -> list[list[int]]:
    """Cut a flat list of cells into rows."""
    rows, columns = size
    return [cells[row * columns : (row + 1) * columns] for row in range(rows)]


def _plain_rows(text: str) -> list[list[int]] | None:
    """A short cut for the form that this package writes, which is what large tables hold."""
    with suppress(KeyError):
        return [[_DIGITS[word] for word in row.split(",")] for row in text.split("/")] if "/" in text else None
    return None


def _carets(text: str) -> str:
    """Powers written one way, before raised digits become plain ones."""
    return re.sub(r"(?<=2)\*\*(?=\d)", "^", _RAISED.sub(r"^\g<0>", text))


def _ungrouped(text: str) -> str:
    return _GROUPED_TILE.sub(lambda match: re.sub(r"\D", "", match[0]), text)


def _tidy(text: str) -> str:
    """Plain spaces and digits for their typographic forms, and no enclosing quotes."""
    plain = unicodedata.normalize("NFKC", text).replace("\ufeff", "").replace("\u200b", "")
    return plain.strip(" \r\n").strip("\"'“”‘’`")


def _board_code(word: str, size: Size | None) -> list[list[int]] | None:
    """One base-32 exponent a cell. After `0x`, leading zeros may be left out."""
    if address := _VERSE_ADDRESS.fullmatch(word):
        word, size = address[1], size or {8: (2, 4), 9: (3, 3), 12: (3, 4)}.get(len(address[1]))
    rows, columns = size or (4, 4)
    word = word.lower()
    if word.startswith("0x"):
        word = word[2:].zfill(rows * columns)
    elif word in _CELLS:
        return None
    if len(word) != rows * columns or not re.fullmatch("[0-9a-v]+", word):
        return None
    return fold([2 ** int(char, 32) if char != "0" else 0 for char in word], (rows, columns))


def _split(text: str) -> tuple[list[list[str]], bool]:
    """The words of each row, and whether more than line breaks part the rows."""
    text = re.sub(r"(?<=\w) *\+ *(?=\d)", " ", re.sub(r"(?<=\w) *\+ *(?=[\r\n])", "", text))  # a sum of tiles
    if re.search(r"[\[({]", text):
        lines = [" ".join(row.split()) for row in re.split(r"[\])}][\s,;]*[\[({]", text)]
        lines = [re.sub(r"[\[\](){}\"']", "", line).strip(", ") for line in lines]
        if len(lines) > 1:
            return _words(lines), True
        text = re.sub(r"[\[\](){}\"']", "", text)
    lines = _unruled([line for line in re.split(r"[/\r\n]|\\n", text) if line.strip(" ")])
    if len(lines) == 1:  # a semicolon or bar ends a row if something else parts the cells
        parts = [part for part in re.split("[;|]", lines[0]) if part.strip()]
        if any(re.search(r"\S[,\s]+\S", part) for part in parts):
            return _words(parts), True
    return _words(lines), bool(re.search("[/|│┃║]", text))


def _unruled(lines: list[str]) -> list[str]:
    """Without the ruled lines of a drawn table. A row of `--` is empty cells, if they are needed or not in a table."""
    rows = [line for line in lines if not _RULED_LINE.fullmatch(line)]
    with_dashes = [line for line in lines if line in rows or _DASHES.fullmatch(line)]
    if not rows or len(with_dashes) == len(rows):
        return rows
    drawn = any("|" in line for line in with_dashes)
    return with_dashes if not drawn or len(with_dashes) == len(_words(rows)[0]) else rows


def _words(lines: list[str]) -> list[list[str]]:
    """A blank between two separators is an empty cell, as in a spreadsheet, where that makes a rectangle."""
    lines = [re.sub(r"^ *[|│┃║](.*)[|│┃║] *$", r"\1", line) for line in lines]
    if not lines:
        raise InputError("board", "it has no cells", "Write rows between slashes, as in 2,4/0,8")
    fields = [re.split(r" *[,;|│┃║\t] *| +", line.strip(" ")) for line in lines]
    # A comma at the end of every line is punctuation, unless the empty column that it leaves makes a square.
    trimmed = [row[:-1] if line.rstrip(" ").endswith(",") else row for line, row in zip(lines, fields, strict=True)]
    if len(fields) > 1 and {len(row) for row in fields} == {len(fields)}:
        return fields
    for rows in (trimmed, fields):
        if len({len(row) for row in rows}) == 1:
            return rows
    return [[word for word in row if word] for row in fields]


def _cell(word: str, exponents: bool) -> int | None:
    known = _EXPONENTS if exponents else _CELLS
    return known.get(word, known.get(word.lower().removesuffix(".0").removesuffix(".")))


def _not_a_tile(words: list[list[str]], exponents: bool) -> InputError:
    cells = [(r, c, word) for r, row in enumerate(words, 1) for c, word in enumerate(row, 1)]
    row, column, word = next(cell for cell in cells if _cell(cell[2], exponents) is None)
    place = f"row {row}, cell {column}"
    if exponents:
        return InputError(place, f"{quoted(word)} is not an exponent", f"Use 1 to {MAX_EXPONENT}, and 0 for empty")
    if len(cells) > 3 and all(_cell(word, exponents=True) is not None for _, _, word in cells):
        remedy = f"{TILE_REMEDY}. If these are exponents, with 11 for 2048, write 'exponents:' before them"
        return InputError(place, f"{quoted(word)} is not a tile", remedy)
    return InputError(place, f"{quoted(word)} is not a tile", TILE_REMEDY)
