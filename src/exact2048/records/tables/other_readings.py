"""The other ordinary ways to read the cells of one row."""

import re
from collections.abc import Iterator
from itertools import takewhile

from exact2048.errors import InputError
from exact2048.records.certainty import Guess
from exact2048.records.document import Claim
from exact2048.records.tables import cells
from exact2048.records.tables.boards import ONE_CELL
from exact2048.records.tables.rows import USE_QUOTES, claim_in
from exact2048.rules.limits import MAX_SIDE
from exact2048.text import quoted

_MOST_CELLS = 64


def guesses_in(claim: Claim, *, vouched: bool) -> Iterator[Guess[Claim]]:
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
