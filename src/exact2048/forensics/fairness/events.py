"""The things that a spawn may do, each with a chance that is known exactly before it is drawn."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.forensics.fairness.danger import Shares, escapes
from exact2048.forensics.fairness.scales import KINDNESS, LISTS, PLACES
from exact2048.forensics.fairness.scene import Mask, Measures, Scene, count, extremes
from exact2048.forensics.fairness.tastes import TASTES, rivals, standings
from exact2048.records.playback.stepping import Bytes
from exact2048.rules.limits import Size
from exact2048.rules.spawn import FOUR_CHANCE


class Event(NamedTuple):
    test: str
    wording: str
    """To follow "312 new tiles"."""
    stakes: tuple[float, ...] = (0.03, 0.1, 0.35)
    """Each is a bet that this share of the spawns was forced to do so."""


def _events() -> Iterator[Event]:
    """In the order of `observe`."""
    yield Event("fours", "were 4s", (0.005, 0.015, 0.05, 0.15, 0.5))
    yield Event("fours", "were 2s", (0.05, 0.15, 0.4, 0.95))
    for scale in LISTS:
        for wording in scale[1:]:
            yield Event("cells", wording)
            yield Event("cells", wording.replace("took", "did not take"), (0.2, 0.8))
    for scale in PLACES:
        yield from (Event("cells", scale.highest), Event("cells", scale.lowest))
    for scale in KINDNESS:
        yield from (Event("kind", scale.highest), Event("cruel", scale.lowest))
    for taste in TASTES:
        yield Event("kind", f"took the best cell for a player who wants {taste.aim}")
        yield Event("cruel", f"took the worst cell for a player who wants {taste.aim}")
    yield Event("survival", "ended the game, at once or for certain a move later", (0.98,))


EVENTS = tuple(_events())


def observe(size: Size, boards: Bytes, moves: Bytes) -> tuple[Shares, Mask, Shares]:
    """The surprises, what happened and its chances, with a row for each event and a column for each spawn.

    A surprise is 1 / chance - 1 if the event happened and -1 if not, so its mean is 0 for a fair spawn, whatever the
    player did before. Where a spawn had no choice, both are 0. The last row bets against its event: see `escapes`.
    `boards` are those after each of `moves`.
    """
    directions, _, fours = moves.view(np.int8)
    cells = moves[1].astype(np.intp)
    swiped = boards.T.astype(np.int8, order="C")
    swiped.put(cells * len(boards) + np.arange(len(boards)), 0)
    scene = Scene(swiped.reshape(*size, -1), directions, 1 + fours)

    surprises, chances = np.zeros((2, len(EVENTS), scene.count), np.float32)
    surprises[:2], chances[:2] = [fours, 1 - fours], [[FOUR_CHANCE], [1 - FOUR_CHANCE]]
    for row, (hit, inside, options) in enumerate(_tallies(scene, cells), 2):
        open_question = (inside < options) & (inside > 0)
        surprises[row] = hit & open_question
        np.divide(inside * open_question, options, out=chances[row], dtype=np.float32)
    surprises /= np.maximum(chances, np.float32(1e-9))
    surprises -= chances > 0
    happened = surprises > 0
    surprises[-1], chances[-1] = escapes(scene, cells)
    happened[-1] = surprises[-1] == -1
    return surprises, happened, chances


def _tallies(scene: Scene, cells: NDArray[np.intp]) -> Iterator[tuple[Mask, Measures, Measures]]:
    """For each event: whether it happened, how many cells make it, and how many the spawn chose among."""
    for scale in LISTS:
        for hit, inside in extremes(scale.measure(scene), scene.empty, cells):
            yield from ((hit, inside, scene.room), (~hit, scene.room - inside, scene.room))
    for scale in (*PLACES, *KINDNESS):
        yield from ((*found, scene.room) for found in extremes(scale.measure(scene), scene.empty, cells))
    candidates = rivals(scene, cells)
    options = count(candidates)
    yield from ((*found, options) for found in standings(scene, candidates, cells))
