"""How often a 4 spawns, where spawns land, and how often a game opens with a 4.

Small experiments run on `rules`. Large ones run on the kernels, or in a browser on NumPy's arrays. A seed gives the
same counts on each.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from exact2048.kernels.choice import can_compile
from exact2048.lab.shares import Share, banded, stretches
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
    count_spawns = {"rules": _spawns_by_rules, "arrays": _spawns_by_arrays, "kernels": _spawns_by_kernels}[engine]
    fours, fours_by_count, landed = 0, {}, dict.fromkeys(BOARD.empty_cells(), 0)
    begin(progress, "Spawns", count)
    for first, stop in stretches(count, _SPAWNS_A_CALL[engine]):
        new_fours, new_landed = count_spawns(seed, first, stop)
        fours_by_count[stop] = fours = fours + new_fours
        landed = {cell: old + new for (cell, old), new in zip(landed.items(), new_landed, strict=True)}
        progress(stop - first)
    path = banded(fours_by_count, FOUR_CHANCE)
    return SpawnResult(seed, FOUR_CHANCE, fours, path, engine, BOARD, landed, _uniformity(list(landed.values())))


def opening_experiment(
    count: int = DEFAULT_COUNT, seed: int | None = None, progress: Progress = quiet
) -> OpeningResult:
    """Open games 0 to `count - 1` of a seed."""
    count, seed = whole_number(count, "count", 1, MAX_INDEX + 1), chosen_seed(seed)
    engine = _engine(count)
    counters = {"rules": _openings_by_rules, "arrays": _openings_by_arrays, "kernels": _openings_by_kernels}
    by_fours: Counter[int] = Counter()
    hits_by_count = {}
    begin(progress, "Openings", count)
    for first, stop in stretches(count, _OPENINGS_A_CALL[engine]):
        by_fours += counters[engine](seed, first, stop)
        hits_by_count[stop] = stop - by_fours[0]
        progress(stop - first)
    path = banded(hits_by_count, OPENING_CHANCE)
    return OpeningResult(seed, OPENING_CHANCE, hits_by_count[count], path, engine, by_fours[2])


def _engine(count: int) -> str:
    return "rules" if count <= RULES_UP_TO else "kernels" if can_compile() else "arrays"


def _spawns_by_rules(seed: int, first: int, stop: int) -> tuple[int, list[int]]:
    spawns = [choose_spawn(BOARD, *spawn_draws(seed, *divmod(number, WORD))) for number in range(first, stop)]
    landed = Counter(spawn.cell for spawn in spawns)
    return sum(spawn.tile == 4 for spawn in spawns), [landed[cell] for cell in BOARD.empty_cells()]


def _spawns_by_arrays(seed: int, first: int, stop: int) -> tuple[int, list[int]]:
    numbers: Any = np.arange(first, stop, dtype=np.uint64)
    draws: Any = spawn_draws(seed, numbers // WORD, numbers % WORD)  # its arithmetic suits arrays as it stands
    empty = len(BOARD.empty_cells())
    return int((draws[0] >= TWO_BELOW).sum()), np.bincount((draws[1] * empty).astype(np.intp), minlength=empty).tolist()


def _spawns_by_kernels(seed: int, first: int, stop: int) -> tuple[int, list[int]]:
    from exact2048.kernels.vector.spawns import count_spawns

    return count_spawns(BOARD, seed, first, stop)


def _openings_by_rules(seed: int, first: int, stop: int) -> Counter[int]:
    return Counter(Game(seed=seed, index=index).fours for index in range(first, stop))


def _openings_by_arrays(seed: int, first: int, stop: int) -> Counter[int]:
    indexes: Any = np.arange(first, stop, dtype=np.uint64)
    fours = np.sum([spawn_draws(seed, indexes, number)[0] >= TWO_BELOW for number in range(OPENING_TILES)], axis=0)
    return Counter(fours.tolist())


def _openings_by_kernels(seed: int, first: int, stop: int) -> Counter[int]:
    from exact2048.kernels.vector.playouts import Playouts

    games = Playouts((4, 4), "random", seed, first, stop - first, max_moves=0)
    sum(games.run())
    return Counter({fours: int((games.fours == fours).sum()) for fours in range(OPENING_TILES + 1)})


def _uniformity(counts: list[int]) -> float | None:
    """The chi-square test. An odd number of cells gives its tail a closed form: the first terms of a Poisson sum."""
    expected = sum(counts) / len(counts)
    if expected < _LEAST_EXPECTED:
        return None
    half = sum((count - expected) ** 2 for count in counts) / expected / 2
    return math.exp(-half) * sum(half**term / math.factorial(term) for term in range(len(counts) // 2))
