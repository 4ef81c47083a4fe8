"""Games as rows of CSV, and back."""

import io

import numpy as np
from numpy.typing import NDArray

from exact2048.rules.limits import MAX_EXPONENT, Size
from exact2048.simulation.arrays import Boards
from exact2048.simulation.games import Games

_TILES = np.array([b"0", *(b"%d" % 2**exponent for exponent in range(1, MAX_EXPONENT + 1))])
_GROUP = 10_000
_PADDED_GROUPS = np.array([b"%04d" % group for group in range(_GROUP)])
_LEADING_GROUPS = np.array([b"%d" % group for group in range(_GROUP)])

Text = NDArray[np.uint8]
"""A row of bytes for each game, in which a zero byte stands for nothing."""


def header(starts: Boards | None) -> bytes:
    return b"index,board,score,moves,fours" + (b"\n" if starts is None else b",start\n")


def format_rows(games: Games, starts: Boards | None = None) -> bytes:
    """`starts` has one position for all the games, or one for each."""

    def each(text: Text) -> Text:
        return np.broadcast_to(text, (len(games), text.shape[-1]))

    def mark(text: bytes) -> Text:
        return each(np.frombuffer(text, np.uint8))

    fields = [*_digits(games.indexes), mark(b',"'), _board_text(games.boards)]
    for numbers in (games.scores, games.moves, games.fours):
        fields += [mark(b","), *_digits(numbers)]
    if starts is not None:
        fields += [mark(b',"'), each(_board_text(starts))]
    return np.hstack([*fields, mark(b"\n")]).tobytes().translate(None, b"\0")


def parse_rows(text: bytes, size: Size, first_index: int, starts: Boards | None = None) -> Games | None:
    """The games from `first_index` on, if `format_rows` would give exactly this text for them."""
    plain, cells = text.translate(bytes.maketrans(b"/", b","), b'"'), size[0] * size[1]
    if not plain.strip():
        return None
    try:
        numbers = np.loadtxt(io.BytesIO(plain), np.int64, comments=None, delimiter=",", ndmin=2)
    except ValueError:
        return None
    has_starts = starts is None or len(starts) in (1, len(numbers))
    if numbers.shape[1] < cells + 4 or numbers.min() < 0 or not has_starts:
        return None
    exponents = np.clip(np.frexp(numbers[:, 1 : 1 + cells])[1] - 1, 0, MAX_EXPONENT).astype(np.uint8)
    games = Games(first_index, exponents.reshape(-1, *size), *numbers[:, 1 + cells : 4 + cells].T.copy())
    return games if format_rows(games, starts) == text else None


def _board_text(boards: Boards) -> Text:
    """As `str(board)`, with a closing quote."""
    count, rows, columns = boards.shape
    width = len(_TILES[boards.max()])
    marks = ("," * (columns - 1) + "/") * (rows - 1) + "," * (columns - 1) + '"'
    cells = np.empty((count, rows * columns), [("tile", f"S{width}"), ("mark", "S1")])
    cells["tile"], cells["mark"] = _TILES.astype(f"S{width}").take(boards.reshape(count, -1)), list(marks)
    return cells.view(np.uint8)


def _digits(numbers: NDArray[np.int64], zero: bytes = b"0") -> list[Text]:
    """Decimal digits, four at a time, with `zero` for a number that is 0."""
    leading = _LEADING_GROUPS.copy()
    leading[0] = zero
    if numbers.max() < _GROUP:
        return [leading.take(numbers).view(np.uint8).reshape(len(numbers), -1)]
    above = numbers // _GROUP
    last = np.concatenate([leading, _PADDED_GROUPS]).take(numbers - above * _GROUP + (above > 0) * _GROUP)
    return [*_digits(above, b""), last.view(np.uint8).reshape(len(numbers), -1)]
