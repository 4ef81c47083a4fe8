"""The score identity worked out for one board, step by step."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from exact2048.forensics.scores.judgement import Judgement
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.rules.spawn import OPENING_TILES
from exact2048.text import counted


class TilePart(NamedTuple):
    """What all the tiles of one value add to T, to W and so to the score."""

    tile: int
    number: int
    log2: int
    total: int
    mass: int
    points: int
    """What the merges that build them from 2s alone score."""


@dataclass(frozen=True, slots=True)
class Derivation:
    """For a claim with tiles and no custom start.

    >>> from exact2048.forensics import judge_claim
    >>> print(Derivation(judge_claim("8 4 2", 16)).steps()[-1])
    So 1 + 5 = 6 tiles spawned. The first 2 open the game and each move brings one more, so it took 4 moves.
    """

    claim: Judgement

    @property
    def twos(self) -> int | None:
        """How many 2s spawned."""
        return None if self.claim.fours is None else self.claim.terms.mass // 2 - 2 * self.claim.fours

    def parts(self) -> list[TilePart]:
        found = []
        for tile, number in Counter(self.claim.tiles).items():
            terms = Terms.of([tile] * number)
            found.append(TilePart(tile, number, tile.bit_length() - 1, *terms, terms.score(fours=0)))
        return found

    def steps(self) -> list[str]:
        """Sentences, which stop where the score is missing or does not fit."""
        return list(self._steps())

    def as_json(self) -> dict[str, Any]:
        claim = self.claim
        return {
            "parts": [part._asdict() for part in self.parts()],
            **claim.terms._asdict(),
            "score_without_fours": claim.terms.score(fours=0),
            "fours": claim.fours,
            "twos": self.twos,
            "moves": claim.moves,
            "steps": self.steps(),
        }

    def _steps(self) -> Iterator[str]:
        terms, score, fours, twos = self.claim.terms, self.claim.score, self.claim.fours, self.twos
        most = terms.score(fours=0)
        yield (
            f"T = {terms.total:,} is the sum of each tile times its log2, which is 1 for a 2, 2 for a 4, 3 for an 8, "
            f"and so on. W = {terms.mass:,} is the sum of the tiles."
        )
        yield (
            "Building a tile from 2s scores its value once for each round of merges, which is log2 - 1 rounds. "
            f"So with no 4s at all, the score would be T - W = {terms.total:,} - {terms.mass:,} = {most:,}."
        )
        if score is None:
            return
        cost = f"A 4 that spawns was not made by merging two 2s, so each costs {FOUR_COST} points."
        if score > most:
            yield f"{cost} Nothing adds any, and yet the score of {score:,} is {score - most:,} more."
            return
        short = f"{cost} The score is {most:,} - {score:,} = {most - score:,} less"
        if fours is None or twos is None:
            needed = f"{float(terms.fours(score)):,}".removesuffix(".0")
            yield f"{short}, which would take {needed} spawned 4s. No game with these tiles has that many."
            return
        yield f"{short}, so the number of 4s spawned is b = {most - score:,} / {FOUR_COST} = {fours:,}."
        yield (
            "A merge leaves the sum of the tiles alone, so the spawns add up to W. "
            f"The number of 2s spawned is then ({terms.mass:,} - 4 x {fours:,}) / 2 = {twos:,}."
        )
        yield (
            f"So {fours:,} + {twos:,} = {fours + twos:,} tiles spawned. The first {OPENING_TILES} open the game and "
            f"each move brings one more, so it took {counted(self.claim.moves or 0, 'move')}."
        )
