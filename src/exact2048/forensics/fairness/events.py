"""The things that a spawn may do, each with a chance that is known exactly before it is drawn, and the bets on them."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import count
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.choice import use_compiled
from exact2048.kernels.measures import plain, spawns
from exact2048.kernels.measures.heuristics import HEURISTICS, TIGHT
from exact2048.kernels.measures.orderings import KINDNESS, LISTS, ORDERINGS, PLACES
from exact2048.kernels.measures.plain import BLOCK, SUMS
from exact2048.records.playback import Bytes
from exact2048.rules.limits import PLAYABLE_SIDES, Size
from exact2048.rules.spawn import FOUR_CHANCE

UNIT = 2**24
"""Sums count in steps of 1 / UNIT, so that they do not depend on the order of adding. A block's sums fit 32 bits."""
HAPPENED, EXPECTED = SUMS - 2, SUMS - 1
"""An event's sums are the log of what each stake won, and in these two places, its count and the sum of its chances."""

_BREAK_EVEN_SPAWNS = 150_000
_FOUR = spawns.EXTREMES
"""After the extremes comes one more question: whether the new tile was a 4."""
_FOUR_ODDS = Fraction(str(FOUR_CHANCE))


class Event(NamedTuple):
    test: str
    wording: str
    """To follow "312 new tiles"."""
    question: int
    """Which of the extremes in `kernels.measures.spawns` the spawn took, or _FOUR."""
    stakes: tuple[float, ...] = (0.03, 0.1, 0.35)
    """Each is a bet that this share of the spawns was forced to do so."""
    negated: bool = False
    """Whether the event is that the answer was no."""


def _counted_events() -> Iterator[Event]:
    yield Event("fours", "were 4s", _FOUR, (0.005, 0.015, 0.05, 0.15, 0.5))
    yield Event("fours", "were 2s", _FOUR, (0.05, 0.15, 0.4, 0.95), negated=True)
    questions = count()
    for ordering in LISTS:
        for wording, question in zip((ordering.highest, ordering.lowest), questions, strict=False):
            yield Event("cells", wording, question)
            yield Event("cells", wording.replace("took", "did not take"), question, (0.2, 0.8), negated=True)
    for ordering in PLACES:
        yield Event("cells", ordering.highest, next(questions))
        yield Event("cells", ordering.lowest, next(questions))
    for ordering in KINDNESS:
        yield Event("kind", ordering.highest, next(questions))
        yield Event("cruel", ordering.lowest, next(questions))
    for heuristic in HEURISTICS:
        yield Event("kind", f"took the best cell for a player who wants {heuristic.aim}", next(questions))
        yield Event("cruel", f"took the worst cell for a player who wants {heuristic.aim}", next(questions))


SURVIVAL = Event("survival", "ended the game, at once or for certain a move later", -1, (0.98, 0.75, 0.55, 0.3))
"""This one is bet against, by `_survivals`. One game is judged by the first stake alone, and a pool by all of them."""
_COUNTED = tuple(_counted_events())
EVENTS = *_COUNTED, SURVIVAL


def block_sums(size: Size, boards: Bytes, moves: Bytes, slots: NDArray[np.int32], blocks: int) -> NDArray[np.int32]:
    """The sums of each of EVENTS over blocks of spawns, with the shape (blocks, events, SUMS).

    `boards` are those after each of `moves`. A spawn's slot is BLOCK * its block + its place in that block.
    """
    planes = np.concatenate([boards.T, moves])
    by_room = (planes[:-3] == 0).sum(axis=0, dtype=np.uint8).argsort(kind="stable")
    planes, slots, code = planes.take(by_room, axis=1), slots[by_room], _code_for(size, len(slots))
    measures, fours = code.measure(size, planes), planes[-1]
    most = max(size[0] * size[1], _FOUR_ODDS.denominator)
    columns = np.full((blocks, BLOCK), len(slots), np.int32)
    columns.put(slots, np.arange(len(slots), dtype=np.int32))
    sums: NDArray[np.int32] = code.sum_blocks(*_winnings(most), _outcomes(measures, fours, most), columns)
    which, survivals = _survivals(measures, fours)
    np.add.at(sums[:, -1], slots[which] // BLOCK, survivals)
    return sums


def losing_chances(size: Size, boards: Bytes, moves: Bytes) -> list[tuple[int, float, bool]]:
    """For each of these spawns that could have been the event SURVIVAL: its row, that chance, and whether it was."""
    planes = np.concatenate([boards.T, moves])
    rows, sums = _survivals(_code_for(size, len(boards)).measure(size, planes), planes[-1])
    found = zip(rows.tolist(), sums[:, EXPECTED].tolist(), sums[:, HAPPENED].tolist(), strict=True)
    return [(row, round(chance / UNIT, 4), bool(happened)) for row, chance, happened in found if chance]


def _code_for(size: Size, spawn_count: int) -> ModuleType:
    if all(side in PLAYABLE_SIDES for side in size) and use_compiled(("spawns", size), spawn_count, _BREAK_EVEN_SPAWNS):
        from exact2048.kernels.vector import fairness

        return fairness
    return plain


def _outcomes(measures: Bytes, fours: Bytes, most: int) -> NDArray[Any]:
    """A number for each question and spawn: `_outcome` of what it chose among, what would count, and its answer.

    One more column, of zeros, adds nothing. It is for the spare places of a block.
    """
    kind = np.promote_types(np.min_scalar_type(_outcome(most, most, 1, most)), np.uint16)
    by_ordering = 2 * len(ORDERINGS)
    codes = np.zeros((spawns.EXTREMES + 1, len(fours) + 1), kind)
    # `_outcome` is a sum, so the part that differs between questions is worked out in bytes where it fits them.
    counting = measures[spawns.OPTIONS].astype(np.min_scalar_type(2 * most + 1), copy=False)
    answered = counting + counting + measures[spawns.TAKEN]
    for rows, among in (slice(by_ordering), spawns.ROOM), (slice(by_ordering, _FOUR), spawns.RIVALS):
        np.add(answered[rows], _outcome(measures[among].astype(kind), 0, 0, most), out=codes[rows, :-1])
    codes[_FOUR, :-1] = _outcome(_FOUR_ODDS.denominator, _FOUR_ODDS.numerator, fours.astype(kind), most)
    return codes


def _outcome(options: Any, counting: Any, answer: Any, most: int) -> Any:
    return counting * 2 + answer + options * (2 * (most + 1))


@lru_cache(maxsize=4)
def _winnings(most: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """A table of what each outcome adds to an event's sums, and for each event, its question and its first row there.

    Where `counting` of `options` equally likely choices make the event, its chance is their ratio. The surprise is
    1 / chance - 1 if the event happened and -1 if not, so its mean is 0 for a fair spawn, whatever the player did
    before. Where the spawn had no choice, nothing is bet.
    """
    options, counting, answer = np.indices((most + 1, most + 1, 2)).reshape(3, -1)
    open_question = (counting > 0) & (counting < options)
    kinds = list(dict.fromkeys((event.stakes, event.negated) for event in _COUNTED))
    tables = []
    for stakes, negated in kinds:
        happened = open_question & (answer != negated)
        chance = open_question * (options - counting if negated else counting) / np.maximum(options, 1)
        surprise = np.divide(1, chance, out=np.zeros(len(chance)), where=happened) - open_question
        tables.append(_sums_of(stakes, surprise, happened, chance))
    sources = [(event.question, len(options) * kinds.index((event.stakes, event.negated))) for event in _COUNTED]
    nothing = _FOUR, len(options) * len(kinds)  # survivals are added afterwards
    table = np.concatenate([*tables, np.zeros((_outcome(_FOUR_ODDS.denominator + 1, 0, 0, most), SUMS), np.int32)])
    return table, np.array([*sources, nothing], np.int32)


def _survivals(measures: Bytes, fours: Bytes) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """The spawns that could have been safer or less safe than they were, and what each adds to the sums of SURVIVAL.

    The surprise is the spawn's safety over the mean of all that could have come, minus 1. The event is a spawn with no
    safety at all, where another would have had some.
    """
    safeties, room = measures[spawns.SAFETIES], measures[spawns.ROOM]
    possible = np.arange(2 * TIGHT, dtype=np.uint8)[:, None] // 2 < room
    which = np.flatnonzero((possible & (safeties != safeties[0])).any(axis=0))
    safeties = safeties[:, which]
    chances = possible[:, which] * np.tile([1 - FOUR_CHANCE, FOUR_CHANCE], TIGHT)[:, None] / room[which]
    came = safeties[2 * (measures[spawns.RANK, which] - 1) + fours[which], np.arange(len(which))]
    surprise = came / (safeties * chances).sum(axis=0) - 1
    return which, _sums_of(SURVIVAL.stakes, surprise, came == 0, (chances * (safeties == 0)).sum(axis=0))


def _sums_of(stakes: tuple[float, ...], surprise: Any, happened: Any, chance: Any) -> NDArray[np.int32]:
    sums = np.zeros((len(surprise), SUMS))
    sums[:, : len(stakes)] = np.log1p(np.outer(surprise, stakes))
    sums[:, HAPPENED], sums[:, EXPECTED] = happened, chance
    return np.asarray(np.rint(UNIT * sums), np.int32)
