"""Jams: sums of tiles that no game can go on from.

If a sum of tiles has as many one-bits as the board has cells, its tiles fill the board and are all unequal. A game gets
past such a sum only if a 4 spawns when the sum is 2 less. That has a chance of 1 in 10, whatever the player does.
"""

import math
from fractions import Fraction
from functools import cache
from typing import NamedTuple, Self

from exact2048.rules.identity import Terms
from exact2048.rules.spawn import FOUR_CHANCE
from exact2048.text import counted, ten_to

_JAMS_SHARE = Fraction(1, 100)
"""The part of alpha that goes to the jams. The rest is for the other tests of luck."""
_GAMES_ALLOWED_FOR = 100
"""A player may have sent in the best of this many games."""
_MOST_IN_A_FLOAT = 300


class Jams(NamedTuple):
    """The jams that one game got past.

    >>> Jams(7).unlikely(0.001), Jams(8).unlikely(0.001), Jams(8).p_value(0.5), Jams(0).p_value(0.5)
    (False, True, 0.0001, 0.5)
    """

    count: int  # type: ignore[assignment]  # hides tuple.count

    @classmethod
    def between(cls, start_mass: int, end_mass: int, cells: int) -> Self:
        """Those between two sums of tiles. A game without a custom start has a `start_mass` of 0."""
        return cls(max(0, jams_below(end_mass, cells) - jams_below(start_mass + 2, cells)))

    @classmethod
    def forced_by(cls, score: int, top_tile: int, cells: int) -> Self:
        """Those that every game with this score and top tile got past."""
        return cls(sum(score > best or top_tile > mass for mass, best in best_scores_at_jams(cells)))

    @property
    def bound(self) -> Fraction:
        """No player gets past them all with a greater chance."""
        return Fraction(str(FOUR_CHANCE)) ** min(self.count, _MOST_IN_A_FLOAT)

    def p_value(self, others: float) -> float:
        """The p-value of a game, from that of its other tests of luck."""
        return min(1.0, others / float(1 - _JAMS_SHARE), float(self._own_p_value)) if self.count else others

    def unlikely(self, alpha: float) -> bool:
        """Whether the jams alone make a game unlikely. In floats, seven jams would just fall below 0.001."""
        return self.count > 0 and self._own_p_value < Fraction(str(alpha))

    def alpha_left(self, alpha: float) -> float:
        """The level at which the other tests of luck flag a game."""
        return alpha * float(1 - _JAMS_SHARE) if self.count else alpha

    def beside(self, finding: str, alpha: float, *, at_least: bool = False) -> tuple[str, ...]:
        """The `sentence` on any jams with another finding. It comes first if it decides."""
        if not self.count:
            return (finding,)
        both = self.sentence(alpha, at_least=at_least), finding
        return both if self.unlikely(alpha) else both[::-1]

    def sentence(self, alpha: float, *, at_least: bool = False) -> str:
        """Empty for no jams."""
        if not self.count:
            return ""
        games = f"{10**self.count:,}" if self.count < 10 else ten_to(self.count)
        fact = (
            f"The game got past {'at least ' * at_least}{counted(self.count, 'jam')}. A jam is a sum of tiles that "
            "would fill the board with unequal tiles, and only a 4 at one given spawn gets a game past it. "
            f"So no player gets this far in more than 1 game of {games}."
        )
        if self.unlikely(alpha):
            return f"{fact} That is unlikely under fair spawns, though it is usual in play with undo."
        return f"{fact} That alone does not make it unlikely, since it may be the best of many games."

    @property
    def _own_p_value(self) -> Fraction:
        return self.bound * _GAMES_ALLOWED_FOR / _JAMS_SHARE


def jams_below(mass: int, cells: int) -> int:
    """How many even sums below `mass` have `cells` or more one-bits.

    >>> jams_below(30, 4), jams_below(32, 4)
    (0, 1)
    """
    count = ones = 0
    if mass.bit_length() <= cells + 1:
        return 0
    for bit in range(mass.bit_length() - 1, 0, -1):
        if mass >> bit & 1:  # sums that agree above this bit, lack it, and are free in bits 1 to bit - 1
            count += sum(math.comb(bit - 1, more) for more in range(max(0, cells - ones), bit))
            ones += 1
    return count


@cache
def best_scores_at_jams(cells: int) -> list[tuple[int, int]]:
    """For each jam in order, its sum and the most that a game scores without getting past it. None passes the last.

    >>> best_scores_at_jams(2)  # with the tiles 4 and 2, 8 and 2, and 8 and 4
    [(6, 4), (10, 12), (12, 12)]
    """
    ladder = [2**power for power in range(1, cells + 2)]
    jams = (Terms.of(tile for tile in ladder if tile != missing) for missing in reversed(ladder))
    return [(terms.mass, terms.score(fours=passed)) for passed, terms in enumerate(jams)]
