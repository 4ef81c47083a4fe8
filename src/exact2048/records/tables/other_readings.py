"""The ordinary reasons why an honest row does not fit: its cells can be read otherwise, or its program differs."""

import math
import re
from collections.abc import Iterator
from itertools import takewhile

from exact2048.errors import InputError
from exact2048.records.certainty import Guess
from exact2048.records.document import USUAL_SIZE, Claim, StatedClaim
from exact2048.records.tables import cells
from exact2048.records.tables.boards import ONE_CELL
from exact2048.records.tables.rows import USE_QUOTES, claim_in
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.rules.limits import MAX_EXPONENT, MAX_SIDE
from exact2048.rules.spawn import FOUR_CHANCE
from exact2048.text import quoted

_MOST_CELLS = 64
_NEAR_THE_CAP = 2_000_000
"""Half of the most that a 4x4 game scores. Below it, no ordinary game needs a larger board."""
_MOST_REPEATS = 3


def of_cells(claim: Claim, *, vouched: bool) -> Iterator[Guess[Claim]]:
    """A source whose other rows are `vouched` to fit does not cut its numbers, or stop to add them up."""
    layout, row = claim.layout, claim.cells
    for column in layout.rivals:
        cause = f"the column {quoted(layout.names[column])} could also be the score"
        question = InputError("", cause, "Name the right one with --score-column")
        yield Guess.unless(question, claim._replace(score=cells.spelled_out(row.cell(column))))
    if not claim.size and "/" not in claim.board and (size := cells.size_in(" ".join(claim.others.values()))):
        yield Guess.unless(f"The board was taken to be {size}, which the row names.", claim._replace(size=size))
    if layout.separator == "," and not vouched:
        yield from _cut_numbers(claim)
    if layout.separator and (missing := len(layout.header) - len(row.cells)) > 0:
        cause = f"the row has {len(row.cells)} cells and the header {len(layout.header)}, so they may have shifted"
        shifted = _with_cells(claim, [""] * missing + row.cells)
        yield Guess.unless(InputError("", cause, "Give the row all of its cells, the empty ones too"), shifted)
    if claim.board and not cells.is_whole(claim.board, layout.exponents):
        yield from _more_tiles(claim)
    if claim.doubt and not vouched:
        yield Guess(claim.doubt)


def of_claim(row: Claim, claim: StatedClaim) -> Iterator[Guess[StatedClaim]]:
    """Each cause is worded so that it holds for one row or for many."""
    layout, score, top = row.layout, claim.score, claim.top_tile

    def question(cause: str) -> InputError:
        return InputError("", cause, layout.confirming)

    if layout.doubt and score is not None:
        yield Guess.unless(question(layout.doubt), StatedClaim((), (MAX_SIDE, MAX_SIDE), score=score))
    if layout.size and not row.size and "size" not in layout.stated and not claim.board:
        cause = f"the board was taken to be {layout.size} only because a title says so"
        yield Guess.unless(question(cause), claim._replace(size=USUAL_SIZE))
    if top and top <= 128:
        cause = f"{top} could also be short for {top}k, or be an exponent"
        others = (claim._replace(top_tile=tile) for tile in (top * 1024, 2 ** min(top, MAX_EXPONENT)))
        yield Guess.unless(InputError("top tile", cause, "Write the tile's whole value, as in 2048"), *others)
    yield from larger_board(claim, layout.confirming)
    if not score:
        return
    terms = Terms.of(claim.tiles or filter(None, [top]))
    if score == sum(claim.tiles):
        yield Guess(question("the score is the sum of the tiles, which is how some programs score"))
    if score == max(claim.tiles, default=top):
        yield Guess(question("the score is the top tile, which is how some programs score"))
    if score < terms.score(0):
        halved = question("twice the score fits, and some programs score half of each merge")
        yield Guess.unless(halved, claim._replace(score=2 * score))
    if claim.moves is not None and not (claim.tiles and claim.moves < terms.moves(int(terms.fours(score))) - 1):
        cause = "only the count of moves does not fit, and programs differ in whether they count blocked swipes"
        yield Guess.unless(question(cause), claim._replace(moves=None))
    if claim.tiles and not claim.board and len(set(claim.tiles)) == len(claim.tiles):
        cause = "no tile is listed twice, so the list may leave out repeats, with which the score fits"
        yield Guess.unless(question(cause), claim._replace(tiles=_with_repeats(claim, score), moves=None))


def larger_board(claim: StatedClaim, remedy: str) -> Iterator[Guess[StatedClaim]]:
    if claim.size_assumed and (claim.score or 0) > _NEAR_THE_CAP:
        question = InputError("", "no size was given, and a board larger than 4x4 could give the score", remedy)
        yield Guess.unless(question, claim._replace(size=(MAX_SIDE, MAX_SIDE)))


def _cut_numbers(claim: Claim) -> Iterator[Guess[Claim]]:
    """20,160 without quotes is two cells, and moves the rest of its row along."""
    texts = claim.cells.cells[:_MOST_CELLS]
    for first, head in enumerate(texts):
        groups = takewhile(re.compile("[0-9]{3}").fullmatch, texts[first + 1 : first + 3])
        for end, _ in enumerate(groups if re.search(r"(?<!\d)[1-9]\d{0,2}\Z", head) else (), first + 2):
            number = ",".join(texts[first:end])
            cause = f"the comma in {number[-11:]} may be part of one number, or part two cells"
            other = _with_cells(claim, [*texts[:first], number, *texts[end:]])
            yield Guess.unless(InputError("", cause, USE_QUOTES), other)


def _more_tiles(claim: Claim) -> Iterator[Guess[Claim]]:
    """The cells beside a list of tiles may be more of its tiles."""
    layout, texts = claim.layout, claim.cells.cells
    first, cause = layout.places["board"][0], "the board may go on in the cells beside it"

    def is_tiles(column: int) -> bool:
        return not claim.cells.cell(column) or bool(cells.tiles_in(texts[column], layout.exponents))

    def is_free(column: int) -> bool:
        return (column in layout.others or column >= len(layout.header)) and is_tiles(column)

    left = len(list(takewhile(is_free, range(first - 1, -1, -1)[:_MOST_CELLS])))
    right = len(list(takewhile(is_free, range(first + 1, len(texts))[:_MOST_CELLS])))
    spans = [(first - n, first) for n in range(left + 1)] + [
        (first - left * both, first + n) for n in range(right + 1) for both in (0, 1)
    ]
    others = (claim._replace(board=" ".join(filter(None, map(str.strip, texts[a : b + 1])))) for a, b in spans)
    yield Guess(InputError("", cause, ONE_CELL), cells.count_tiles(claim.board, layout.exponents) > 1, others)
    if layout.separator:  # a board without quotes moves the rest of its row along
        for last in takewhile(is_tiles, range(first + 1, min(len(texts), first + MAX_SIDE))):
            moved = [*texts[:first], " ".join(texts[first : last + 1]), *texts[last + 1 :]]
            yield Guess.unless(InputError("", cause, USE_QUOTES), _with_cells(claim, moved))


def _with_cells(claim: Claim, texts: list[str]) -> Claim:
    other = claim_in(claim.layout, claim.cells._replace(cells=texts))
    return other._replace(board=claim.board) if "\n" in claim.board else other  # which may be from several rows


def _with_repeats(claim: StatedClaim, score: int) -> tuple[int, ...]:
    """The tiles, and as many repeats as bring their usual score up to `score`, the largest first."""
    tiles = list(claim.tiles)
    for tile in sorted(claim.tiles[1:] * _MOST_REPEATS, reverse=True):
        terms = Terms.of([*tiles, tile])
        usual = terms.score(0) - FOUR_COST * FOUR_CHANCE * terms.mass / (2 + 2 * FOUR_CHANCE)
        if tile > 4 and len(tiles) < math.prod(claim.size) and usual <= score + 4 * FOUR_COST:
            tiles.append(tile)
    return tuple(sorted(tiles, reverse=True))
