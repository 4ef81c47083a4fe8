"""The things that a spawn may do, each with a chance that is known exactly before it is drawn, and the bets on them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.choice import use_compiled
from exact2048.kernels.measures import plain, spawns
from exact2048.kernels.measures.heuristics import HEURISTICS, TIGHT
from exact2048.kernels.measures.orderings import KINDNESS, LISTS, PLACES
from exact2048.kernels.measures.plain import SUMS
from exact2048.records.playback import Bytes, Integers
from exact2048.rules.limits import PLAYABLE_SIDES, Size
from exact2048.rules.spawn import FOUR_CHANCE

UNIT = 2**24
"""Sums count in steps of 1 / UNIT, so that they do not depend on the order of adding. A block's sums fit 32 bits."""
HAPPENED, EXPECTED = SUMS - 2, SUMS - 1
"""An event's sums are the log of what each stake won, and in these two places, its count and the sum of its chances."""

_BREAK_EVEN_SPAWNS = 150_000
_CALL_SPAWNS = 1500
"""NumPy's calls for one game take as long as this many spawns do."""
_TIGHT_CELLS = np.arange(2.0 * TIGHT)[:, None] // 2
_TIGHT_TILES = np.tile([1 - FOUR_CHANCE, FOUR_CHANCE], TIGHT)[:, None]
"""For each of the safeties, which of the empty cells it is about, and the chance of its tile."""


class Event(NamedTuple):
    test: str
    wording: str
    """To follow "312 new tiles"."""
    question: int
    """Its row in `kernels.measures.spawns`."""
    stakes: tuple[float, ...] = (0.03, 0.1, 0.35)
    """Each is a bet that this share of the spawns was forced to do so."""
    negated: bool = False
    """Whether the event is that the answer was no."""


def _counted_events() -> Iterator[Event]:
    yield Event("fours", "were 4s", spawns.FOUR, (0.005, 0.015, 0.05, 0.15, 0.5))
    yield Event("fours", "were 2s", spawns.FOUR, (0.05, 0.15, 0.4, 0.95), negated=True)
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


def add_up(size: Size, boards: Bytes, moves: Bytes, slots: NDArray[np.intp], span: int, totals: Integers) -> None:
    """Fill `totals` from its first row on with the sums of each of EVENTS after each stretch of `span` slots.

    `boards` are those after each of `moves`, which take those `slots`. `span` is a multiple of BLOCK.
    """
    planes, code, count = np.concatenate([boards.T, moves]), _code_for(size, len(slots)), len(slots)
    by_room = (planes[:-3] == 0).sum(axis=0, dtype=np.uint8).argsort(kind="stable")
    measures, slots = code.measure(size, planes.take(np.append(by_room, 0), axis=1)), slots[by_room]
    measures[:, count:] = 0  # a column that adds nothing, for the slots without a spawn
    stretches = np.full((len(totals) - 1, span), count, np.int32)
    stretches.put(slots, np.arange(count, dtype=np.int32))
    code.add_up(*_winnings(spawns.most_options(size)), measures, stretches, totals)
    (which, sums), survivals = _survivals(measures), np.zeros_like(totals[1:, -1])
    np.add.at(survivals, slots[which] // span, sums)
    totals[1:, -1] += survivals.cumsum(axis=0)


def losing_chances(size: Size, boards: Bytes, moves: Bytes) -> list[tuple[int, float, bool]]:
    """For each of these spawns that could have been the event SURVIVAL: its row, that chance, and whether it was."""
    (tight,) = (np.count_nonzero(boards == 0, axis=1) < TIGHT).nonzero()
    which, sums = _survivals(plain.measure(size, np.concatenate([boards[tight].T, moves[:, tight]])))
    found = zip(tight[which].tolist(), sums[:, EXPECTED].tolist(), sums[:, HAPPENED].tolist(), strict=True)
    return [(row, round(chance / UNIT, 4), bool(happened)) for row, chance, happened in found if chance]


def _code_for(size: Size, spawn_count: int) -> ModuleType:
    playable = all(side in PLAYABLE_SIDES for side in size)
    if playable and use_compiled(("spawns", size), _CALL_SPAWNS + spawn_count, _BREAK_EVEN_SPAWNS):
        from exact2048.kernels.vector import fairness

        return fairness
    return plain


@lru_cache(maxsize=4)
def _winnings(most: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """A table of what each `spawns.outcome` adds to an event's sums, and each event's question and first row there.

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
    nothing = spawns.FOUR, len(options) * len(kinds)  # survivals are added afterwards
    return np.concatenate([*tables, np.zeros_like(tables[0])]).astype(np.int32), np.array([*sources, nothing], np.int32)


def _survivals(measures: NDArray[Any]) -> tuple[NDArray[np.intp], Integers]:
    """The spawns that could have been safer or less safe than they were, and what each adds to the sums of SURVIVAL.

    The surprise is the spawn's safety over the mean of all that could have come, minus 1. The event is a spawn with no
    safety at all, where another would have had some.
    """
    (which,) = measures[spawns.RISKY_ROOM].nonzero()
    risky = measures[spawns.RISKY_ROOM :].take(which, axis=1).astype(np.float64)
    room, came, safeties = risky[0], risky[1], risky[2:]
    chances = (room > _TIGHT_CELLS) * _TIGHT_TILES / room
    surprise = came / (safeties * chances).sum(axis=0) - 1
    return which, _sums_of(SURVIVAL.stakes, surprise, came == 0, (chances * (safeties == 0)).sum(axis=0))


def _sums_of(stakes: tuple[float, ...], surprise: Any, happened: Any, chance: Any) -> Integers:
    sums = np.zeros((len(surprise), SUMS))
    sums[:, : len(stakes)] = np.log1p(surprise[:, None] * stakes)
    sums[:, HAPPENED], sums[:, EXPECTED] = happened, chance
    return np.asarray(np.rint(UNIT * sums), np.int64)
