"""What a score proves without the moves."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from exact2048.errors import InputError
from exact2048.forensics.scores import backward, conditions
from exact2048.forensics.scores.bare_scores import judge_bare_score
from exact2048.forensics.scores.jams import Jams
from exact2048.forensics.scores.judgement import Judgement as Judgement
from exact2048.forensics.scores.luck import USUAL_SHARE, Luck, luck_at, luck_near
from exact2048.forensics.verdict import DEFAULT_ALPHA, Untested, Verdict, check_alpha, fair_games, significant
from exact2048.records import StatedClaim
from exact2048.records.certainty import Reading
from exact2048.records.claims import read_claim
from exact2048.rules import Board
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.rules.limits import Size
from exact2048.text import counted

Stated = Board | str | Iterable[int]
"""A board, its text, or a list of tiles."""

_HALVED = "Some programs score half of each merge, as 2048 Open Fun Game did before version 1.16.2."
_ONLY_TWOS = (
    "This is the score if no 4 ever spawned. Programs that spawn only 2s give it, and so do those that work out the "
    "score from the tiles, as GNOME 2048 does in its saves."
)


def judge_claim(
    board: Stated | None,
    score: int | str | None,
    *,
    moves: int | str | None = None,
    size: int | Size | None = None,
    alpha: float = DEFAULT_ALPHA,
    top_tile: int | str | None = None,
    start: Board | None = None,
) -> Judgement:
    """Judge a score with its board, or with a list of its tiles on `size`, and perhaps its count of moves.

    Without a board, the score is judged alone or with `top_tile`. Without a score, only the tiles are judged. With a
    custom `start`, the score and the moves count from there. Input that cannot be read raises InputError.

    >>> judgement = judge_claim("2048 16 4 2", "20,160")
    >>> print(judgement.verdict, judgement.fours, judgement.moves)
    consistent 93 940
    >>> print(judge_claim(None, 20_000, top_tile=4096).verdict)
    impossible
    """
    return judge_reading(read_claim(board, score, size=size, top_tile=top_tile, moves=moves), alpha, start)


def judge_reading(reading: Reading[StatedClaim], alpha: float = DEFAULT_ALPHA, start: Board | None = None) -> Judgement:
    """As `judge_claim`, for a claim that has been read. Where an accusation would rest on a guess, this asks."""
    check_alpha(alpha)
    claim, remarks = reading.settle(lambda stated: _judged(stated, alpha, start), _misfit)
    return replace(claim, reasons=(*claim.reasons, *remarks)) if remarks else claim


def _misfit(claim: Judgement) -> str:
    return "" if claim.verdict is Verdict.CONSISTENT else claim.reasons[0]


@lru_cache(maxsize=2**12)  # a row is judged again when it is vouched for, and tables repeat their claims
def _judged(stated: StatedClaim, alpha: float, start: Board | None) -> Judgement:
    claim = _by_the_rule(stated, alpha, start)
    if claim.board and not start and claim.verdict is Verdict.CONSISTENT:
        return claim
    causes = () if start or claim.verdict is Verdict.CONSISTENT else _other_programs(stated, alpha)
    return replace(claim, reasons=(*claim.reasons, *_assumptions(stated, claim), *causes))


def _by_the_rule(stated: StatedClaim, alpha: float, start: Board | None = None) -> Judgement:
    tiles, size, board, score = stated[:4]
    if not tiles:
        return judge_bare_score(score or 0, stated.top_tile, size, alpha)
    if start and start.size != size:
        raise InputError("start", "it is not of the board's size", "Give the board that this game started from")
    terms = Terms.of(tiles).since(Terms.of(start.tiles)) if start else Terms.of(tiles)
    faults = list(_score_faults(stated, terms, start))
    fours = moves = None
    if score is not None and not faults:
        fours = (terms.score(0) - score) // FOUR_COST
        moves = terms.moves(fours, opening=0) if start else terms.moves(fours)
        if stated.moves not in (None, moves):
            exactly = f"These tiles and this score take exactly {counted(moves, 'move')}, not {stated.moves:,}."
            faults.append(f"{exactly} Blocked swipes, undone moves and the opening tiles do not count.")
    if not start:
        faults = [*conditions.tile_faults(tiles, size), *faults] or list(_history_faults(stated, fours))
    known = tiles, size, board, score, tiles[0], start, fours, moves
    if faults:
        return Judgement(Verdict.IMPOSSIBLE, tuple(faults), *known)

    jams = Jams.between(sum(tiles) - terms.mass, sum(tiles), size[0] * size[1])
    untested: tuple[Untested, ...] = (Untested.START,) if start else ()
    if fours is None:
        unlucky, untested = False, (*untested, Untested.SCORE)
        finding = _no_score_sentence(*Judgement(Verdict.CONSISTENT, (), *known).score_range or (0, 0))
        p_value = jams.p_value(1) if jams.unlikely(alpha) else None
    else:
        unlucky, finding, p_value = _luck(terms.mass, fours, jams, alpha)
    verdict = Verdict.UNLIKELY if unlucky or jams.unlikely(alpha) else Verdict.CONSISTENT
    return Judgement(verdict, jams.beside(finding, alpha), *known, p_value, untested, jams.count)


def _score_faults(claim: StatedClaim, terms: Terms, start: Board | None) -> Iterator[str]:
    if terms.mass < 0:
        yield "The tiles add up to less than those of the start, but their sum never falls."
    elif (score := claim.score) is None:
        return
    elif not start:
        yield from conditions.score_faults(claim.tiles, terms, claim.size, score)
    elif fault := conditions.identity_fault(terms, score):
        yield fault
    elif 4 * terms.fours(score) > terms.mass:
        yield "The score is too low: it would need more spawned 4s than the tiles have grown by since the start."


def _history_faults(claim: StatedClaim, fours: int | None) -> Iterator[str]:
    """The last few moves must be possible. The plainest reason is given."""
    board = claim.board
    if board and backward.may_be_reached(board, fours):
        return
    start = f"{conditions.NO_WAY_HERE} in these cells."
    packed = not board or conditions.is_opening(claim.tiles, None) or backward.follows_a_slide(board)
    if not packed and conditions.last_spawns(claim.tiles, claim.size, None):
        yield f"{start} After a move, all tiles but the new 2 or 4 are packed against one wall, and these are not."
    elif faults := list(conditions.last_spawn_faults(claim.tiles, claim.size, fours)):
        yield from faults
    elif board and fours is not None and backward.may_be_reached(board, None):
        yield f"{start} No way of playing the last few moves fits the {counted(fours, 'spawned 4')} of this score."
    elif board:
        yield f"{start} Every way of taking back the last few moves ends at a board that no move leaves."


def _no_score_sentence(low: int, high: int) -> str:
    fits = f"Only a score of {low:,} fits them" if low == high else f"Only scores from {low:,} to {high:,} fit them"
    return f"Nothing rules out these tiles. {fits}. Without a score, the luck of the spawns is not judged."


@lru_cache(maxsize=2**13)  # the rows of a long table share few sums and counts
def _luck(mass: int, fours: int, jams: Jams, alpha: float) -> tuple[bool, str, float]:
    """Whether the count of 4s is unlikely, the sentence on it, and the claim's p-value."""
    luck = luck_near(mass, fours)
    p_value = luck.p_value(fours)
    unlikely = significant(p_value) < jams.alpha_left(alpha)
    return unlikely, _luck_sentence(fours, luck, unlikely), significant(jams.p_value(p_value))


def _luck_sentence(fours: int, luck: Luck, unlikely: bool) -> str:
    found = f"The score implies {counted(fours, 'spawned 4')}, where the average is {luck.mean:,.1f}"
    if abs(fours - luck.mean) < 1 and not unlikely:
        return f"{found}: ordinary luck."
    points = counted(round(FOUR_COST * abs(fours - luck.mean)), "point")
    if fours < luck.mean:
        worth, share = f"a gain of {points}", f"{fair_games(luck.tails(fours)[0])} spawn this many or fewer"
    else:
        worth, share = f"a loss of {points}", f"{fair_games(luck.tails(fours)[1])} spawn this many or more"
    how = "That is unlikely under fair spawns" if unlikely else "That is within chance"
    return f"{found}: {worth}. {how}: on the way to these tiles, {share}."


def _assumptions(stated: StatedClaim, claim: Judgement) -> Iterator[str]:
    if start := claim.start:
        yield f"The game has a custom start, {start}. Only the play from there is judged."
    if stated.tiles and not stated.board:
        board = "a {}x{} board".format(*stated.size) + (", since no size was given" if stated.size_assumed else "")
        yield f"The list was taken as complete: it must name every tile, the small ones too. It was judged on {board}."
    if not stated.tiles and stated.size_assumed:
        more = " A larger board could give more." if claim.verdict is Verdict.CONSISTENT else ""
        yield f"No size was given, so a 4x4 board was assumed.{more}"
    if not stated.tiles and stated.moves is not None:
        yield "A count of moves cannot be checked without the board."


def _other_programs(stated: StatedClaim, alpha: float) -> Iterator[str]:
    """Innocent causes of a score that is not the original's."""
    terms, score = Terms.of(stated.tiles or [stated.top_tile or 0]), stated.score or 0
    doubled = stated._replace(board=None, score=2 * score, moves=None)
    if stated.tiles and stated.score == terms.score(0) and luck_at(terms.mass).p_value(0) < 1 - USUAL_SHARE:
        yield _ONLY_TWOS
    elif 0 < score < terms.score(0) and _by_the_rule(doubled, alpha).verdict is Verdict.CONSISTENT:
        yield f"Twice this score, {2 * score:,}, would be ordinary. {_HALVED}"
