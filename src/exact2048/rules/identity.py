"""The score identity: score = T - W - 4b, and moves = W/2 - b - 2.

W is the sum of the tiles, T the sum of v * log2(v), and b the number of 4s spawned. A merge raises T by its
score and leaves W alone. A spawned 2 adds 2 to both; a spawned 4 adds 8 to T and 4 to W. So T - W - 4b moves
with the score, and both start at 0.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, Self

from exact2048.rules.spawn import FOUR_CHANCE, OPENING_TILES

FOUR_COST = 4
"""The points that a spawned 4 takes from the score: it was not made by merging two 2s."""


class Terms(NamedTuple):
    """What a tile set says about a game.

    >>> terms = Terms.of([2048, 16, 4, 2])
    >>> terms.score(fours=93), terms.moves(fours=93), terms.fours(score=20160)
    (20160, 940, Fraction(93, 1))
    """

    total: int
    """T."""
    mass: int
    """W."""

    @classmethod
    def of(cls, tiles: Iterable[int]) -> Self:
        present = tuple(tiles)
        return cls(sum(map(_total, present)), sum(present))

    def since(self, start: "Terms") -> "Terms":
        """The terms of the play since a custom start, for which `opening` is 0."""
        return Terms(self.total - start.total, self.mass - start.mass)

    def score(self, fours: int) -> int:
        return self.total - self.mass - FOUR_COST * fours

    def fours(self, score: int) -> Fraction:
        """The 4s that a score implies. In a real game this is a whole number."""
        return Fraction(self.total - self.mass - score, FOUR_COST)

    def moves(self, fours: int, opening: int = OPENING_TILES) -> int:
        return self.mass // 2 - fours - opening


@lru_cache(maxsize=64)
def _total(tile: int) -> int:
    return tile * (tile.bit_length() - 1)


def expected_fours(mass: int) -> float:
    """The mean number of 4s among fair spawns that add up to `mass`.

    A mass of 4 is two 2s (weight 0.81) or one 4 (weight 0.1):

    >>> round(expected_fours(4), 4), round(0.1 / 0.91, 4)
    (0.1099, 0.1099)
    """
    # Count mass in 2s. Fair spawns pass through k with chance u(k) = (1 - r^(k+1)) / (1 - r), where r = -FOUR_CHANCE.
    # The mean is the sum over k of u(k) * FOUR_CHANCE * u(n - 2 - k) / u(n), and this is that sum in closed form.
    n, r = mass // 2, -FOUR_CHANCE
    if n < 2:
        return 0.0
    pairs = (n - 1) * (1 + r**n) - 2 * r * (1 - r ** (n - 1)) / (1 - r)
    return FOUR_CHANCE * pairs / ((1 - r) * (1 - r ** (n + 1)))
