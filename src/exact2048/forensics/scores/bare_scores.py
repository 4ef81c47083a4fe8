"""What a score proves without a board: alone, or with the top tile."""

from collections.abc import Iterator
from functools import partial

from exact2048.forensics.scores import conditions
from exact2048.forensics.scores.jams import Jams
from exact2048.forensics.scores.judgement import Judgement
from exact2048.forensics.scores.luck import luck_near
from exact2048.forensics.verdict import Untested, Verdict, fair_games, significant
from exact2048.rules.identity import FOUR_COST, Terms, expected_fours
from exact2048.rules.limits import Size
from exact2048.text import ten_to

_TOO_LOW = (
    f"The score is far too low for its top tile. Each spawned 4 costs {FOUR_COST} points, and whatever the other "
    "tiles are, {} spawn as many as this score needs."
)
_TOO_LONG_TO_READ = 10**15


def judge_bare_score(score: int, top_tile: int | None, size: Size, alpha: float) -> Judgement:
    """Such a claim is unlikely only if every board that fits it is."""
    judgement = partial(Judgement, tiles=(), size=size, board=None, score=score, top_tile=top_tile)
    if top_tile and (faults := list(conditions.tile_faults([top_tile], size))):
        return judgement(Verdict.IMPOSSIBLE, tuple(faults))
    low, high = conditions.score_range(top_tile, size)
    games = f"A game whose top tile is {top_tile}" if top_tile else f"A game on a {size[0]}x{size[1]} board"
    most = f"{high:,}" if high < _TOO_LONG_TO_READ else f"over {ten_to(len(str(high)) - 1)}"
    fitting = f"{games} scores from {low:,} to {most}, always in steps of {FOUR_COST}."
    if faults := list(_faults(score, low, high)):
        return judgement(Verdict.IMPOSSIBLE, (*faults, fitting))

    jams, luck = Jams.forced_by(score, top_tile or 0, size[0] * size[1]), _best_luck(score, top_tile, size)
    reasons = jams.beside(fitting, alpha, at_least=True)
    if too_low := luck < jams.alpha_left(alpha):
        reasons = (_TOO_LOW.format(fair_games(luck / 2, at_most=True)), *reasons)
    if too_low or jams.unlikely(alpha):
        p_value = significant(jams.p_value(luck))
        return judgement(Verdict.UNLIKELY, reasons, p_value=p_value, jams=jams.count)
    return judgement(Verdict.CONSISTENT, reasons, untested=(Untested.SPAWNS,), jams=jams.count)


def _faults(score: int, low: int, high: int) -> Iterator[str]:
    if score < 0:
        yield "A score starts at 0 and never falls, so it cannot be negative."
    elif score < low:
        yield "The score is too low: the merges that build the top tile score more than this."
    elif score > high:
        yield "The score is too high: the board has no room for the tiles that it would take."
    if score % FOUR_COST:
        yield f"{conditions.NOT_A_MULTIPLE} This one is not."


def _best_luck(score: int, top_tile: int | None, size: Size) -> float:
    """No board with this top tile and score has a higher p-value for its count of 4s.

    A low score needs many 4s. The board that makes them least surprising has only 2s beside the top tile, since any
    larger tile raises the score that the 4s must take away.
    """
    if top_tile is None:
        return 1.0
    terms = Terms.of([top_tile] + [2] * conditions.most_twos(size))
    fours = int(terms.fours(score))
    return luck_near(terms.mass, fours).p_value(fours) if fours > expected_fours(terms.mass) else 1.0
