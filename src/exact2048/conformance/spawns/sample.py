"""Whether new tiles have the original's values and cells."""

import math
from array import array
from itertools import chain
from typing import NamedTuple

import numpy as np

from exact2048.conformance.report import FALSE_ALARM, Example, RuleResult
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
_SUPPORTING_ODDS = 20


class Outcome(NamedTuple):
    """What a sample shows about the values or the cells of new tiles."""

    aspect: measurement.Aspect
    noun: str
    tallies: dict[str, Tally]
    """By the rest of a sentence that begins with the noun."""
    rejected: str | None = None
    """The question with the clearest departure from the rule, if there is any."""
    detectable: float | None = None
    """The smallest bias that would have shown, if any would."""

    @property
    def rule(self) -> str:
        return f"spawn {self.aspect}"

    @property
    def power(self) -> str:
        if self.aspect == "value":
            return f"a share of 4s off by {100 * (self.detectable or 0):.1f} points"
        return f"a cell favoured or avoided {self.detectable:.2f} to 1"

    def shared_with(self, other: "Outcome") -> str | None:
        """The bias that `other` shows, if this sample leans the same way."""
        if (question := other.rejected) is None or question not in self.tallies:
            return None
        return question if self.tallies[question].supports(other.tallies[question], odds=_SUPPORTING_ODDS) else None

    def failure(self, rule: str, sample: str) -> RuleResult:
        tally = self.tallies[str(self.rejected)]
        expected = f"{tally.expected / tally.trials:.1%} of {self.noun} {self.rejected}"
        example = Example(None, None, expected, f"{tally.hits / tally.trials:.1%} ({tally.hits:,} of {tally.trials:,})")
        reason = "The empty cells are not equally likely"
        if self.aspect == "value":
            has_fours = self.tallies[_SHARE_OF_FOURS].hits
            reason = "A new tile is not a 4 one time in ten" if has_fours else "No new tile is ever a 4"
        return RuleResult(rule, "fail", f"{reason} ({sample}).", measurement.KINDS[self.aspect], example)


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
            return Outcome("value", self._noun, {})
        sample = self._sample()
        chances, occasions = np.full(len(self), FOUR_CHANCE), biases.occasions(sample)
        alpha = _ALPHA * (1 - _MAIN_SHARE) / len(occasions)
        tallies = {
            f"{occasion} {_SHARE_OF_FOURS}": Tally(chances[then], sample.fours[then], alpha)
            for occasion, then in occasions.items()
        }
        tallies[_SHARE_OF_FOURS] = Tally(chances, sample.fours, _ALPHA * _MAIN_SHARE)
        bias = tallies[_SHARE_OF_FOURS].detectable()
        return self._outcome("value", tallies, bias.share if bias else 0)

    def cells(self, *, by_value: bool = True) -> Outcome:
        """`detectable` is a factor on the odds of any one cell, or of the cells beside tiles.

        Where the values are wrong they may depend on the cell, so they must not be used to judge it.
        """
        if not self:
            return Outcome("cell", self._noun, {})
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
        return self._outcome("cell", tallies, max(odds) if odds and all(smallest) else 0)

    def _outcome(self, aspect: measurement.Aspect, tallies: dict[str, Tally], detectable: float) -> Outcome:
        found = [question for question, tally in tallies.items() if tally.excess >= 0]
        clearest = max(found, key=lambda one: (one == _SHARE_OF_FOURS, tallies[one].excess), default=None)
        return Outcome(aspect, self._noun, tallies, clearest, math.ceil(detectable * 1000) / 1000 or None)

    def _sample(self) -> biases.Sample:
        lengths = np.frombuffer(bytes(self._boards), np.uint8).reshape(len(self), 2, *self._size)
        boards, befores = np.ascontiguousarray(np.moveaxis(lengths - (lengths > 0), 0, -1))
        cells, fours, directions = np.array(self._facts).reshape(-1, 3).T
        chosen = np.arange(self._size[0] * self._size[1]).reshape(*self._size, 1) == cells
        return biases.Sample(boards, befores, directions, chosen, fours == 1)
