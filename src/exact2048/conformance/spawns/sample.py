"""Whether new tiles have the original's values and cells."""

from array import array
from itertools import chain
from typing import NamedTuple

import numpy as np

from exact2048.conformance.report import FALSE_ALARM, Example
from exact2048.conformance.spawns import biases, measurement
from exact2048.conformance.spawns.tally import Tally
from exact2048.rules import Board, Slide, Spawn
from exact2048.rules.limits import Size
from exact2048.rules.spawn import FOUR_CHANCE

_ALPHA = (FALSE_ALARM - measurement.FALSE_ALARM) / 4
"""Values and cells, in play and in openings, each get a quarter of what the measurements of a fork leave."""

_MAIN_SHARE = 0.8
"""Of the values' alpha, this much goes to the share of 4s over all spawns."""

_SHARE_OF_FOURS = "are 4s"


class Outcome(NamedTuple):
    noun: str
    tallies: dict[str, Tally]
    """By the rest of a sentence that begins with the noun."""
    detectable: float | None
    """The smallest bias that would have shown, if any would."""

    @property
    def rejected(self) -> str | None:
        """The question with the clearest departure from the rule, if there is any."""
        found = [question for question, tally in self.tallies.items() if tally.excess >= 0]
        if _SHARE_OF_FOURS in found:
            return _SHARE_OF_FOURS
        return max(found, key=lambda question: self.tallies[question].excess, default=None)

    @property
    def has_no_fours(self) -> bool:
        return not self.tallies[_SHARE_OF_FOURS].hits

    def example(self, question: str) -> Example:
        tally = self.tallies[question]
        expected = f"{tally.expected / tally.trials:.1%} of {self.noun} {question}"
        return Example(None, None, expected, f"{tally.hits / tally.trials:.1%} ({tally.hits:,} of {tally.trials:,})")


class Spawns:
    """New tiles, each judged against the cells that were empty when it came."""

    def __init__(self, size: Size, noun: str) -> None:
        self._size, self._noun = size, noun
        self._boards = bytearray()
        self._facts = array("h")
        self.tiles: set[int] = set()

    def __len__(self) -> int:
        return len(self._facts) // 3

    def add(self, board: Board, spawn: Spawn, slide: Slide | None = None) -> None:
        self._boards.extend(map(int.bit_length, chain(*board.rows, *(slide.before if slide else board).rows)))
        row, column = spawn.cell
        self._facts.extend((row * self._size[1] + column, spawn.tile == 4, slide.direction if slide else -1))
        self.tiles.add(spawn.tile)

    def values(self) -> Outcome:
        """`detectable` is a change in the share of 4s."""
        if not self:
            return Outcome(self._noun, {}, None)
        sample = self._sample()
        chances, occasions = np.full(len(self), FOUR_CHANCE), biases.occasions(sample)
        alpha = _ALPHA * (1 - _MAIN_SHARE) / len(occasions)
        tallies = {
            f"{occasion} {_SHARE_OF_FOURS}": Tally(chances[then], sample.fours[then], alpha)
            for occasion, then in occasions.items()
        }
        tallies[_SHARE_OF_FOURS] = Tally(chances, sample.fours, _ALPHA * _MAIN_SHARE)
        bias = tallies[_SHARE_OF_FOURS].detectable()
        return Outcome(self._noun, tallies, bias.share if bias else None)

    def cells(self, *, by_value: bool = True) -> Outcome:
        """`detectable` is a factor on the odds of any one cell, or of the cells beside tiles.

        Where the values are wrong they may depend on the cell, so they must not be used to judge it.
        """
        if not self:
            return Outcome(self._noun, {}, None)
        sample = self._sample()
        if not by_value:
            sample = sample._replace(fours=np.zeros_like(sample.fours))
        empty = sample.boards == 0
        room = empty.sum((0, 1))
        groups = {"with a choice": np.ones(len(self), np.bool_), **biases.groups(sample)}
        alpha = _ALPHA / (len(groups) * sum(1 for _ in biases.places(sample)))
        tallies = {}
        for place, cells in biases.places(sample):
            chances = (empty & cells).sum((0, 1), np.int16) / room
            hits = np.asarray((sample.chosen & cells).any((0, 1)))
            for group, members in groups.items():
                tallies[f"{group} land {place}"] = Tally(chances[members], hits[members], alpha)
        stated = [*(biases.cell_name(*cell) for cell in np.ndindex(self._size)), biases.BESIDE_A_TILE]
        smallest = [tally.detectable() for place in stated if (tally := tallies[f"with a choice land {place}"]).trials]
        odds = [bias.odds for bias in smallest if bias]
        return Outcome(self._noun, tallies, max(odds) if odds and all(smallest) else None)

    def _sample(self) -> biases.Sample:
        lengths = np.frombuffer(bytes(self._boards), np.uint8).reshape(len(self), 2, *self._size)
        boards, befores = np.ascontiguousarray(np.moveaxis(lengths - (lengths > 0), 0, -1))
        cells, fours, directions = np.array(self._facts).reshape(-1, 3).T
        chosen = np.arange(self._size[0] * self._size[1]).reshape(*self._size, 1) == cells
        return biases.Sample(boards, befores, directions, chosen, fours == 1)
