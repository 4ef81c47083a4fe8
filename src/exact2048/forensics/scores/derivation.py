"""The score identity worked out for one board: as a short sum, and step by step."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.rules.spawn import OPENING_TILES
from exact2048.show import Points, Section, Table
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


def derivation(tiles: tuple[int, ...], score: int | None, fours: int | None) -> Section:
    """For tiles that were played from the usual start. `fours` is None where no count fits the score."""
    terms, rows = Terms.of(tiles), []
    for tile, number, *adds in _parts(tiles):
        rows.append([f"{tile} × {number}" if number > 1 else str(tile), *map(whole, adds)])
    rows.append(["Sum", "", *map(whole, (*terms, terms.score(fours=0)))])
    table = Table(["Tile", "log₂", "Adds to T", "Adds to W", "T - W"], rows, "<>>>>", total=True)
    steps = Points(list(_steps(terms, score, fours)), numbered=True)
    return Section("The sum, step by step", [steps, table], folded=True)


def derivation_json(tiles: tuple[int, ...], score: int | None, fours: int | None) -> dict[str, Any]:
    terms, keys = Terms.of(tiles), ("tile", "number", "log2", "total", "mass", "points")
    return {
        "parts": [dict(zip(keys, part, strict=True)) for part in _parts(tiles)],
        **terms._asdict(),
        "score_without_fours": terms.score(fours=0),
        "fours": fours,
        "twos": None if fours is None else terms.mass // 2 - 2 * fours,
        "moves": None if fours is None else terms.moves(fours),
        "steps": list(_steps(terms, score, fours)),
    }


def _parts(tiles: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Each value, its count and its log2, and what its tiles add to T, to W and so to the score."""
    for tile, number in Counter(tiles).items():
        terms = Terms.of([tile] * number)
        yield tile, number, tile.bit_length() - 1, *terms, terms.score(fours=0)


def _steps(terms: Terms, score: int | None, fours: int | None) -> Iterator[str]:
    """Sentences, which stop where the score is missing or does not fit.

    >>> print(list(_steps(Terms.of([8, 4, 2]), 16, fours=1))[-1])
    So 1 + 5 = 6 tiles spawned. The first 2 open the game and each move brings one more, so it took 4 moves.
    """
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
    if fours is None:
        needed = terms.fours(score)
        why = "No game with these tiles has that many" if needed == int(needed) else "That is not a whole number"
        yield f"{short}, which would take {f'{float(needed):,}'.removesuffix('.0')} spawned 4s. {why}."
        return
    yield f"{short}, so the number of 4s spawned is b = {most - score:,} / {FOUR_COST} = {fours:,}."
    twos = terms.mass // 2 - 2 * fours
    yield (
        "A merge leaves the sum of the tiles alone, so the spawns add up to W. "
        f"The number of 2s spawned is then ({terms.mass:,} - 4 x {fours:,}) / 2 = {twos:,}."
    )
    yield (
        f"So {fours:,} + {twos:,} = {fours + twos:,} tiles spawned. The first {OPENING_TILES} open the game and "
        f"each move brings one more, so it took {counted(terms.moves(fours), 'move')}."
    )
