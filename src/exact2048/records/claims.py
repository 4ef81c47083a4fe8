"""What a person claims, read from typed text, a table's row or a position, with what had to be guessed."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations_with_replacement

from exact2048.errors import InputError
from exact2048.records.certainty import STATED, Guess, Reading
from exact2048.records.document import USUAL_SIZE, Claim, Position, StatedClaim
from exact2048.records.tables import other_readings
from exact2048.records.tables.cells import number_in, tiles_in
from exact2048.rules import Board, notation
from exact2048.rules.limits import MAX_SIDE, TILES, Size, board_size, whole_number
from exact2048.rules.notation import parse_score
from exact2048.text import quoted

_SPACED = re.compile(r"\d{1,3}( \d{3})+")
_F = 32768
"""The tile that `f` stands for in a board code."""


def read_claim(
    board: Board | str | Iterable[int] | None,
    score: int | str | None,
    *,
    size: int | Size | None = None,
    top_tile: int | str | None = None,
    moves: int | str | None = None,
    exponents: bool = False,
) -> Reading[StatedClaim]:
    """A board, a list of tiles or neither, with a score. One row of text is a list, unless `size` has that shape.

    >>> read_claim("2k 16 4 2", "20,160").content[:4]
    ((2048, 16, 4, 2), (4, 4), None, 20160)
    """
    if board is None and score is None:
        raise InputError("score", "it is missing", "Give a score, with its board or its top tile if you know them")
    reading = _read(board, score, None if size is None else board_size(size), top_tile, moves, exponents)
    guesses = other_readings.larger_board(reading.content, "Give its size, as in --size 4x4") if board is None else ()
    return Reading(reading.content, chain(reading.guesses, guesses), reading.remarks)


def _read(
    board: Board | str | Iterable[int] | None,
    score: int | str | None,
    wanted: Size | None,
    top_tile: int | str | None,
    moves: int | str | None,
    exponents: bool,
) -> Reading[StatedClaim]:
    if isinstance(board, str):
        tiles = _read_text(board, wanted, exponents)
    elif board is None:
        tiles = Reading(StatedClaim((), wanted or USUAL_SIZE, size_assumed=not wanted), STATED)
    else:
        tiles = Reading(_of_board(board, wanted) if isinstance(board, Board) else _of_list(board, wanted), STATED)
    points = None if score is None else _number(score, "score", signed=board is None)
    count = None if moves is None else _number(moves, "moves")
    top = _top_tile(top_tile, tiles.content.tiles, exponents)

    def completed(claim: StatedClaim) -> StatedClaim:
        return StatedClaim(claim.tiles, claim.size, claim.board, points, count, top, claim.size_assumed)

    def guesses() -> Iterator[Guess[StatedClaim]]:
        yield from (guess.map(completed) for guess in tiles.guesses)
        if isinstance(score, str) and (small := re.fullmatch(r"\s*(\d{1,3})[.,]000\s*", score)):
            question = InputError("score", f"{quoted(score)} could be {small[1]} or {points}", "Write only its digits")
            yield Guess.unless(question, claim._replace(score=int(small[1])))

    claim = completed(tiles.content)
    return Reading(claim, guesses(), tiles.remarks)


def read_words(
    words: Sequence[str],
    *,
    score: int | str | None = None,
    size: Size | None = None,
    top_tile: int | str | None = None,
    moves: int | str | None = None,
    exponents: bool = False,
) -> Reading[StatedClaim]:
    """The words of a command line: a board and then the score, unless `score` is given apart."""

    def read(board: Sequence[str], points: int | str | None) -> Reading[StatedClaim]:
        text = " ".join(board) if board else None
        return read_claim(text, points, size=size, top_tile=top_tile, moves=moves, exponents=exponents)

    def are_tiles(text: str) -> bool:
        return any(map(any, tiles_in(text, exponents, size)))

    if score is not None or not words:
        return read(words, score)
    *board, last = words
    remedy = 'Give the tiles and then the score, as in: score "2048 16 4 2" 20160'
    if not board:
        is_number = number_in(last) is not None
        if not are_tiles(last) or (top_tile and is_number):
            return read([], last)
        if not is_number:
            raise InputError("score", "it is missing", remedy)
        cause = f"{quoted(last)} could be a score, or tiles whose score is missing"
        raise InputError("score", cause, f"{remedy}. For a score alone, write --score {last.strip()}")

    cause = f"it seems to be missing, since the last word, {quoted(last)}, could be part of the board"
    forgotten = InputError("score", cause, f"{remedy}. If that word is the score, put --score before it")
    # Quotes around the board show where it ends. Without them, its last cell looks just like a score.
    unquoted = len(board) > 1 or re.fullmatch(r"[1-9]\w*(?:[,+](?:[1-9]\w*)?)+", board[0])
    loose = (unquoted or last.strip() == "2") and are_tiles(" ".join(words))
    try:
        reading = read(board, last)
    except InputError:
        if loose:
            raise forgotten from None
        if _SPACED.fullmatch(" ".join(words)):
            return read([], " ".join(words))
        raise
    guesses: list[Guess[StatedClaim]] = [Guess(forgotten)] if loose else []
    for cut in range(max(len(words) - 3, 0), len(words) - 1):
        if _SPACED.fullmatch(spaced := " ".join(words[cut:])):
            question = InputError("score", f"it could be {last} or {spaced}", "Write the score without spaces")
            with suppress(InputError):
                guesses.append(Guess.unless(question, read(words[:cut], spaced).content))
    return Reading(reading.content, chain(guesses, reading.guesses), reading.remarks)


def read_row(row: Claim, *, vouched: bool = False) -> Reading[StatedClaim]:
    """A table's row. Raises the row's own problem, if it has one.

    It is `vouched` for if other rows of the same source show that its columns and its program are the usual ones.
    """
    reading = _read_cells(row)

    def guesses() -> Iterator[Guess[StatedClaim]]:
        for guess in other_readings.of_cells(row, vouched=vouched):
            yield guess.map(lambda other: _read_cells(other).content)
        yield from reading.guesses
        if not vouched and "score" not in row.layout.stated:
            yield from other_readings.of_claim(row, reading.content)

    return Reading(reading.content, guesses(), reading.remarks)


def _read_cells(row: Claim) -> Reading[StatedClaim]:
    """A row that names its file may claim a board or a top tile without a score."""
    if row.problem:
        raise row.problem
    size = row.size or ("" if "/" in row.board or "[" in row.board else row.layout.size)
    score, top = row.score or (None if row.files else ""), None if row.board else row.top_tile or None
    sides = notation.parse_size(size) if size else None
    return _read(row.board or None, score, sides, top, row.moves or None, row.layout.exponents)


def read_position(position: Position, moves: int | str | None = None) -> Reading[StatedClaim]:
    """A save, a picture or a board in a file. A score that its program worked out from the tiles is left out."""
    score = None if position.computed_score else position.score
    reading = read_claim(position.text or position.board, score, moves=moves)
    guesses = (guess.map(lambda other: read_position(other, moves).content) for guess in position.guesses)
    return Reading(reading.content, chain(reading.guesses, guesses), reading.remarks)


def _read_text(text: str, size: Size | None, exponents: bool) -> Reading[StatedClaim]:
    rows, marked = notation.parse_lines(text, size, exponents=exponents)
    cells = list(chain.from_iterable(rows))
    if not marked and all(cells) and len(set(map(len, rows))) > 1:
        return Reading(_of_list(cells, size), STATED)
    notation.check_rectangle(list(map(len, rows)))
    shape = len(rows), len(rows[0])
    if 1 in shape and shape != size:
        return _read_list(text, cells, size)
    # Cells that only line breaks arrange may be just a list of tiles.
    if not marked and all(cells) and (shape != (size or USUAL_SIZE) or sorted(cells) in (cells, cells[::-1])):
        if size not in (None, shape, shape[::-1]) or max(shape) > MAX_SIDE:
            return Reading(_of_list(cells, size), STATED)
        remark = (
            f"The tiles were read as a list, in no order. As the rows of a {shape[0]}x{shape[1]} board they would not "
            "pass: if that is what they are, write the rows between slashes."
        )
        with suppress(InputError):
            return Reading(_of_board(Board(rows), size), [Guess.unless(remark, _of_list(cells, size))])
    claim = _of_board(Board(rows), size)
    remarks = notation.code_remarks(text, size)
    return Reading(claim, _other_meanings_of_f(claim) if remarks else STATED, remarks)


def _read_list(text: str, cells: list[int], size: Size | None) -> Reading[StatedClaim]:
    side = math.isqrt(len(cells))
    if not size and side > USUAL_SIZE[0] and side * side == len(cells) and side <= MAX_SIDE:
        remark = f"The {len(cells)} cells were read as those of a {side}x{side} board."
        return Reading(_of_list(cells, (side, side)), STATED, (remark,))
    claim = _of_list(cells, size)
    if all(cells) or len(cells) >= math.prod(claim.size):
        return Reading(claim, STATED)
    if sign := re.search(r"(?<!\*)[xX×*](?!\*)", text):
        cause, remedy = f"{quoted(sign[0])} could be an empty cell, or mean 'times'", "Write out every tile"
    else:
        cause = f"it has empty cells, but {len(cells)} cells in all, so part of the board may be missing"
        remedy = "Give every cell, with the rows between slashes, or just the tiles"
    return Reading(claim, [Guess(InputError("tiles", cause, remedy))])


def _other_meanings_of_f(claim: StatedClaim) -> Iterator[Guess[StatedClaim]]:
    cause = f"the `f` in this code could be {_F}, a larger tile or a wall"
    question = InputError("board", cause, "Write the tiles' values, with rows between slashes")
    others, count = [tile for tile in claim.tiles if tile != _F], claim.tiles.count(_F)
    larger = combinations_with_replacement((_F, 2 * _F, 4 * _F), min(count, 3))
    for tiles in [(), *(tiles for tiles in larger if max(tiles) > _F)]:
        with suppress(InputError):
            yield Guess.unless(question, _of_list([*others, *tiles], claim.size))


def _of_board(board: Board, size: Size | None) -> StatedClaim:
    if size and size not in (board.size, board.size[::-1]):  # programs differ in which side they name first
        raise InputError("board", "it is {}x{}, not of the size given".format(*board.size), "Leave out the size")
    if not (tiles := board.tiles):
        raise InputError("board", "it has no tiles", "Give the tiles that the game shows")
    return StatedClaim(tiles, board.size, board)


def _of_list(cells: Iterable[int], size: Size | None) -> StatedClaim:
    rows, columns = size or USUAL_SIZE
    tiles = sorted(filter(None, (whole_number(tile, "tile", 0, max(TILES)) for tile in cells)), reverse=True)
    for tile in tiles:
        if tile not in TILES:
            raise InputError("tiles", f"{tile} is not a tile", notation.TILE_REMEDY)
    if len(tiles) > rows * columns:
        cause = f"{len(tiles)} tiles do not fit on a {rows}x{columns} board"
        raise InputError("tiles", cause, "Give the board's size, or write its rows between slashes")
    if not tiles or tiles[-1] > 4:
        cause = "the list is incomplete, since every board has a 2 or a 4"
        top = ". If you know only the largest, give it as the top tile (--top-tile)" if len(tiles) == 1 else ""
        raise InputError("tiles", cause, f"Give the rest of the tiles, the small ones too{top}")
    return StatedClaim(tuple(tiles), (rows, columns), size_assumed=not size)


def _top_tile(stated: int | str | None, tiles: tuple[int, ...], exponents: bool) -> int | None:
    if stated is None:
        return None
    top = notation.parse_tile(str(stated), "top tile", exponents=exponents)
    if tiles and top != tiles[0]:
        raise InputError("top tile", f"it is {top}, but the board's largest tile is {tiles[0]}", "Leave it out")
    return None if tiles else top


def _number(stated: int | str, place: str, *, signed: bool = False) -> int:
    if not isinstance(stated, str):
        return whole_number(stated, place, -(10**40) if signed else 0, 10**40)
    if signed and (negative := re.fullmatch(r"\s*[-−](\d.*)", stated)):
        return -notation.parse_number(negative[1], place)
    return parse_score(stated, place)
