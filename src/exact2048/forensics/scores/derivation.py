"""The score identity worked out for one board: as a short sum, and step by step."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.rules.spawn import OPENING_TILES
from exact2048.show import Block, Points, Table
from exact2048.show.numbers import whole
from exact2048.text import counted


def score_sum(
    terms: Terms, fours: int | None, score: int | None, *, start_score: int = 0, custom_start: bool = False
) -> Table:
    """Score = T - W - 4b, line by line. Without `fours` it stops at the score that no 4s would give."""
    less = ", less the start's" if custom_start else ""
    rows = [["Start", whole(start_score), "the score at the start"]] if start_score else []
    rows += [
        ["+ T" if rows else "T", whole(terms.total), f"the sum of tile × log₂(tile){less}"],
        ["- W", whole(terms.mass), f"the sum of the tiles{less}"],
    ]
    if fours is None or score is None:
        rows.append(["=", whole(start_score + terms.score(0)), "the score if no 4 spawned"])
    else:
        rows.append([f"- {FOUR_COST}b", whole(FOUR_COST * fours), f"b = {counted(fours, 'spawned 4')}"])
        rows.append(["= Score", whole(score), ""])
    return Table([], rows, "<>", total=True)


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
    """For tiles that were played from the usual start. `fours` and `moves` are None where no count fits the score.

    >>> print(Derivation((8, 4, 2), 16, fours=1, moves=4).steps()[-1])
    So 1 + 5 = 6 tiles spawned. The first 2 open the game and each move brings one more, so it took 4 moves.
    """

    tiles: tuple[int, ...]
    score: int | None
    fours: int | None
    moves: int | None

    @property
    def terms(self) -> Terms:
        return Terms.of(self.tiles)

    @property
    def twos(self) -> int | None:
        """How many 2s spawned."""
        return None if self.fours is None else self.terms.mass // 2 - 2 * self.fours

    def parts(self) -> list[TilePart]:
        found = []
        for tile, number in Counter(self.tiles).items():
            terms = Terms.of([tile] * number)
            found.append(TilePart(tile, number, tile.bit_length() - 1, *terms, terms.score(fours=0)))
        return found

    def steps(self) -> list[str]:
        """Sentences, which stop where the score is missing or does not fit."""
        return list(self._steps())

    def blocks(self) -> Iterator[Block]:
        yield Points(self.steps(), numbered=True)
        rows = [
            [f"{part.tile} × {part.number}" if part.number > 1 else str(part.tile), *map(whole, part[2:])]
            for part in self.parts()
        ]
        sums = ["Sum", "", *map(whole, (*self.terms, self.terms.score(fours=0)))]
        yield Table(["Tile", "log₂", "Adds to T", "Adds to W", "T - W"], [*rows, sums], "<>>>>", total=True)

    def as_json(self) -> dict[str, Any]:
        return {
            "parts": [part._asdict() for part in self.parts()],
            **self.terms._asdict(),
            "score_without_fours": self.terms.score(fours=0),
            "fours": self.fours,
            "twos": self.twos,
            "moves": self.moves,
            "steps": self.steps(),
        }

    def _steps(self) -> Iterator[str]:
        terms, score, fours, twos = self.terms, self.score, self.fours, self.twos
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
            needed = terms.fours(score)
            why = "No game with these tiles has that many" if needed == int(needed) else "That is not a whole number"
            yield f"{short}, which would take {f'{float(needed):,}'.removesuffix('.0')} spawned 4s. {why}."
            return
        yield f"{short}, so the number of 4s spawned is b = {most - score:,} / {FOUR_COST} = {fours:,}."
        yield (
            "A merge leaves the sum of the tiles alone, so the spawns add up to W. "
            f"The number of 2s spawned is then ({terms.mass:,} - 4 x {fours:,}) / 2 = {twos:,}."
        )
        yield (
            f"So {fours:,} + {twos:,} = {fours + twos:,} tiles spawned. The first {OPENING_TILES} open the game and "
            f"each move brings one more, so it took {counted(self.moves or 0, 'move')}."
        )
