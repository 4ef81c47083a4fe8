"""How often a 4 spawns, where spawns land, and how often a game opens with a 4.

Small experiments run on `rules`. Large ones run on the kernels, or in a browser on NumPy's arrays. A seed gives the
same counts on each.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from exact2048.kernels.choice import can_compile
from exact2048.lab.shares import Share, measured
from exact2048.progress import Progress, begin, quiet
from exact2048.rules import Board, Game
from exact2048.rules.board import Cell
from exact2048.rules.limits import MAX_INDEX, whole_number
from exact2048.rules.seeds import WORD, chosen_seed, spawn_draws
from exact2048.rules.spawn import FOUR_CHANCE, OPENING_TILES, TWO_BELOW, choose_spawn
from exact2048.show import Block, Caveat, Columns, Note, Text, Tiles
from exact2048.show.numbers import chance

DEFAULT_COUNT = 10_000
MAX_SPAWNS = 10**12
RULES_UP_TO = 50_000
BOARD = Board.parse("0,0,2,0/0,4,0,0/8,0,16,2/64,32,8,4")
"""Seven empty cells: a number that does not divide the generator's range, in no regular pattern."""

OPENING_CHANCE = round(1 - (1 - FOUR_CHANCE) ** OPENING_TILES, 12)
TWO_FOURS_CHANCE = round(FOUR_CHANCE**OPENING_TILES, 12)
_LEAST_EXPECTED = 5  # spawns in a cell, for the chi-square approximation to hold
_SPAWNS_A_CALL = {"rules": 2**12, "arrays": 2**15, "kernels": 2**25}
_OPENINGS_A_CALL = {"rules": 2**10, "arrays": 2**15, "kernels": 2**17}


@dataclass(frozen=True, repr=False)
class SpawnResult(Share):
    """The share of spawns that were 4s, and where all of them landed on `board`."""

    board: Board
    landed: dict[Cell, int]
    uniform_p_value: float | None
    """The chance of counts at least this uneven (chi-square); None with too few spawns."""

    def blocks(self) -> Iterator[Block]:
        yield from self._share_blocks("spawn", "made a 4", "Share of 4s")
        labels = {cell: f"{count / self.count:.2%}" for cell, count in self.landed.items()}
        rows = [[labels.get((r, c), tile) for c, tile in enumerate(row)] for r, row in enumerate(self.board.rows)]
        evenness = "These are too few spawns to test that."
        if self.uniform_p_value is not None:
            evenness = f"Chance gives counts at least this uneven in {chance(self.uniform_p_value)} of runs."
        equal = f"Each of the {len(labels)} empty cells should get {1 / len(labels):.2%}. {evenness}"
        yield Columns([Tiles(rows, "Where they landed"), Text(equal)])
        yield Caveat("This bounds a bias in our spawn code. It proves nothing about a browser's generator or a clone.")
        yield Note(f"Seed {self.seed}")

    def as_json(self) -> dict[str, Any]:
        cells = [{"row": row, "column": column, "count": count} for (row, column), count in self.landed.items()]
        extra = {"fours": self.hits, "board": str(self.board), "cells": cells, "uniform_p_value": self.uniform_p_value}
        return super().as_json() | extra


@dataclass(frozen=True, repr=False)
class OpeningResult(Share):
    """The share of games that opened with at least one 4."""

    two_fours: int

    def blocks(self) -> Iterator[Block]:
        yield from self._share_blocks("game", "opened with a 4", "Games that open with a 4")
        yield Text(
            "The chance is 1 - 0.9 x 0.9, and not 20%: adding 10% twice counts the games with two 4s twice. "
            f"Those are exactly {TWO_FOURS_CHANCE:.0%}, and here {self.two_fours / self.count:.2%}."
        )
        yield Caveat("This bounds a bias in our openings. It proves nothing about a clone's.")
        yield Note(f"Seed {self.seed}")

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"with_a_four": self.hits, "two_fours": self.two_fours}


def spawn_experiment(count: int = DEFAULT_COUNT, seed: int | None = None, progress: Progress = quiet) -> SpawnResult:
    """Spawn on the same board `count` times."""
    count, seed = whole_number(count, "count", 1, MAX_SPAWNS), chosen_seed(seed)
    engine = _engine(count)
    begin(progress, "Spawns", count)
    sums, path = measured(partial(_spawns, engine, seed), count, _SPAWNS_A_CALL[engine], FOUR_CHANCE, progress)
    landed = dict(zip(BOARD.empty_cells(), sums[1:], strict=True))
    return SpawnResult(seed, FOUR_CHANCE, sums[0], path, engine, BOARD, landed, _uniformity(sums[1:]))


def opening_experiment(
    count: int = DEFAULT_COUNT, seed: int | None = None, progress: Progress = quiet
) -> OpeningResult:
    """Open games 0 to `count - 1` of a seed."""
    count, seed = whole_number(count, "count", 1, MAX_INDEX + 1), chosen_seed(seed)
    engine = _engine(count)
    begin(progress, "Openings", count)
    sums, path = measured(partial(_openings, engine, seed), count, _OPENINGS_A_CALL[engine], OPENING_CHANCE, progress)
    return OpeningResult(seed, OPENING_CHANCE, sums[0], path, engine, sums[1])


def _engine(count: int) -> str:
    return "rules" if count <= RULES_UP_TO else "kernels" if can_compile() else "arrays"


def _spawns(engine: str, seed: int, first: int, stop: int) -> list[int]:
    """How many are 4s, and then how many land on each empty cell."""
    if engine == "kernels":
        from exact2048.kernels.vector.spawns import count_spawns

        fours, landed = count_spawns(BOARD, seed, first, stop)
        return [fours, *landed]
    empty = BOARD.empty_cells()
    if engine == "rules":
        spawns = [choose_spawn(BOARD, *spawn_draws(seed, *divmod(number, WORD))) for number in range(first, stop)]
        cells, tiles = zip(*spawns, strict=True)
        return [tiles.count(4), *map(cells.count, empty)]
    numbers: Any = np.arange(first, stop, dtype=np.uint64)
    draws: Any = spawn_draws(seed, numbers // WORD, numbers % WORD)  # its arithmetic suits arrays as it stands
    ranks = (draws[1] * len(empty)).astype(np.intp)
    return [(draws[0] >= TWO_BELOW).sum(), *np.bincount(ranks, minlength=len(empty))]


def _openings(engine: str, seed: int, first: int, stop: int) -> list[int]:
    """How many have a 4, and how many have two."""
    if engine == "kernels":
        from exact2048.kernels.vector.playouts import Playouts

        games = Playouts((4, 4), "random", seed, first, stop - first, max_moves=0)
        sum(games.run())
        fours = games.fours
    elif engine == "rules":
        fours = np.array([Game(seed=seed, index=index).fours for index in range(first, stop)])
    else:
        indexes: Any = np.arange(first, stop, dtype=np.uint64)
        fours = np.sum([spawn_draws(seed, indexes, number)[0] >= TWO_BELOW for number in range(OPENING_TILES)], axis=0)
    return [(fours > 0).sum(), (fours == 2).sum()]


def _uniformity(counts: list[int]) -> float | None:
    """The chi-square test. An odd number of cells gives its tail a closed form: the first terms of a Poisson sum."""
    expected = sum(counts) / len(counts)
    if expected < _LEAST_EXPECTED:
        return None
    half = sum((count - expected) ** 2 for count in counts) / expected / 2
    return math.exp(-half) * sum(half**term / math.factorial(term) for term in range(len(counts) // 2))
