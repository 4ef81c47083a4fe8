"""The ordinary reasons why an honest row is not what the original gives on a 4x4 board.

Each cause is worded so that it holds for one row or for many.
"""

import math
from collections.abc import Iterator

from exact2048.errors import InputError
from exact2048.records.certainty import Guess
from exact2048.records.document import StatedClaim
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.rules.limits import MAX_SIDE
from exact2048.rules.spawn import FOUR_CHANCE

_NEAR_THE_CAP = 2_000_000
"""Half of the most that a 4x4 game scores. Below it, no ordinary game needs a larger board."""
_MOST_REPEATS = 3


def other_programs(claim: StatedClaim, remedy: str) -> Iterator[Guess[StatedClaim]]:
    def question(cause: str) -> InputError:
        return InputError("", cause, remedy)

    yield from larger_board(claim, remedy)
    if not (score := claim.score):
        return
    terms = Terms.of(claim.tiles or filter(None, [claim.top_tile]))
    if score == sum(claim.tiles):
        yield Guess(question("the score is the sum of the tiles, which is how some programs score"))
    if score == max(claim.tiles, default=claim.top_tile):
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


def _with_repeats(claim: StatedClaim, score: int) -> tuple[int, ...]:
    """The tiles, and as many repeats as bring their usual score up to `score`, the largest first."""
    tiles = list(claim.tiles)
    for tile in sorted(claim.tiles[1:] * _MOST_REPEATS, reverse=True):
        if tile > 4 and len(tiles) < math.prod(claim.size) and _usual_score([*tiles, tile]) <= score + 4 * FOUR_COST:
            tiles.append(tile)
    return tuple(sorted(tiles, reverse=True))


def _usual_score(tiles: list[int]) -> float:
    terms = Terms.of(tiles)
    return terms.score(0) - FOUR_COST * FOUR_CHANCE * terms.mass / (2 + 2 * FOUR_CHANCE)
