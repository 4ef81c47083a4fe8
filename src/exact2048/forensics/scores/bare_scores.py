"""What a score proves without a board: alone, or with the top tile."""

from collections.abc import Iterator
from functools import cache

from exact2048.forensics.scores import conditions
from exact2048.forensics.scores.jams import Jams, jam_tiles
from exact2048.forensics.scores.judgement import Judgement
from exact2048.forensics.scores.luck import luck_near
from exact2048.forensics.verdict import Untested, Verdict, fair_games, significant
from exact2048.rules.identity import FOUR_COST, Terms, expected_fours
from exact2048.rules.limits import Size
from exact2048.text import ten_to

HALVED = "Some programs score half of each merge, as 2048 Open Fun Game did before version 1.16.2."
_TOO_LONG_TO_READ = 10**15


def judge_bare_score(score: int, top_tile: int | None, size: Size, alpha: float) -> Judgement:
    """Such a claim is unlikely only if every board that fits it is."""
    faults = list(conditions.tile_faults([top_tile], size)) if top_tile else []
    if faults:
        return Judgement(Verdict.IMPOSSIBLE, tuple(faults), (), size, None, score, top_tile=top_tile)
    fitting = low, high = score_range(top_tile, size)
    games = f"A game whose top tile is {top_tile}" if top_tile else f"A game on a {size[0]}x{size[1]} board"
    most = f"{high:,}" if high < _TOO_LONG_TO_READ else f"over {ten_to(len(str(high)) - 1)}"
    reasons = [f"{games} scores from {low:,} to {most}, always in steps of {FOUR_COST}."]
    jams, p_value = Jams(0), None
    untested: tuple[Untested, ...] = (Untested.SPAWNS,)
    if faults := list(_faults(score, low, high)):
        verdict, reasons, untested = Verdict.IMPOSSIBLE, faults + reasons, ()
    else:
        jams, luck = _forced_jams(score, top_tile, size), _best_luck(score, top_tile, size)
        too_low = luck < jams.alpha_left(alpha)
        verdict = Verdict.UNLIKELY if too_low or jams.unlikely(alpha) else Verdict.CONSISTENT
        reasons.insert(0 if jams.unlikely(alpha) else 1, jams.sentence(alpha, at_least=True))
        if too_low:
            reasons.insert(0, _too_low(luck))
        if verdict is Verdict.UNLIKELY:
            p_value, untested = significant(jams.p_value(luck)), ()
    if score and top_tile and verdict.exit_status and _ordinary_when_doubled(score, top_tile, size, alpha):
        reasons.append(f"Twice this score, {2 * score:,}, would fit. {HALVED}")
    return Judgement(
        verdict,
        tuple(filter(None, reasons)),
        (),
        size,
        None,
        score,
        p_value=p_value,
        untested=untested,
        jams=jams.count,
        top_tile=top_tile,
        score_range=fitting,
    )


def score_range(top_tile: int | None, size: Size) -> tuple[int, int]:
    """No game with this top tile, or on this board, scores less than the first or more than the second.

    The least is that of the top tile built from 4s alone. The most is that of the top tile as often as there is room
    to build it, one of every smaller tile from 4 up, and no spawned 4s.

    >>> score_range(None, (4, 4)), score_range(2048, (4, 4))
    ((0, 3932100), (18432, 159748))
    """
    cells = size[0] * size[1]
    cap = _best_scores_at_jams(cells)[-1][1]
    if top_tile is None:
        return 0, cap
    power = top_tile.bit_length() - 1
    return max(0, (power - 2) * top_tile), min(cap, ((cells - power + 2) * (power - 1) + power - 3) * top_tile + 4)


def _faults(score: int, low: int, high: int) -> Iterator[str]:
    if score < 0:
        yield "A score starts at 0 and never falls, so it cannot be negative."
    elif score < low:
        yield "The score is too low: the merges that build the top tile score more than this."
    elif score > high:
        yield "The score is too high: the board has no room for the tiles that it would take."
    if score % FOUR_COST:
        yield f"{conditions.NOT_A_MULTIPLE} This one is not."


@cache
def _best_scores_at_jams(cells: int) -> list[tuple[int, int]]:
    """For each jam, its sum of tiles and the most that a game scores without getting past it."""
    return [(sum(tiles), Terms.of(tiles).score(fours=passed)) for passed, tiles in enumerate(jam_tiles(cells))]


def _forced_jams(score: int, top_tile: int | None, size: Size) -> Jams:
    return Jams(sum(score > best or (top_tile or 0) > mass for mass, best in _best_scores_at_jams(size[0] * size[1])))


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


def _too_low(p_value: float) -> str:
    return (
        f"The score is far too low for its top tile. Each spawned 4 costs {FOUR_COST} points, and whatever the other "
        f"tiles are, {fair_games(p_value / 2, at_most=True)} spawn as many as this score needs."
    )


def _ordinary_when_doubled(score: int, top_tile: int, size: Size, alpha: float) -> bool:
    low, high = score_range(top_tile, size)
    if score >= (top_tile.bit_length() - 2) * top_tile or any(_faults(2 * score, low, high)):
        return False
    return _best_luck(2 * score, top_tile, size) >= alpha
