"""Finding a formation on a board, in any turn or mirror image."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

from exact2048.errors import InputError
from exact2048.players.tables.formations.shapes import NAMED, SIDE, SLACK, SYMMETRIES, Formation
from exact2048.rules import Board
from exact2048.rules.symmetry import Symmetry

WALL_CODE = 32768
"""The tile that a board code writes as f, which other programs use for any wall."""

LEAST_USUAL_GOAL = 64
"""Smaller tiles are so easily made that nobody holds a formation for them."""


@dataclass(frozen=True, slots=True)
class Placement:
    """A formation as it lies on a board. Its cells are the board's."""

    formation: Formation
    symmetry: Symmetry
    walls: tuple[int, ...]
    free: tuple[int, ...]
    targets: tuple[int, ...]
    beside_targets: tuple[int, ...]
    """The walls with which a tile in a target could merge."""

    def walls_can_merge(self, tiles: Sequence[int]) -> bool:
        return any(tiles[a] == tiles[b] and _touch(a, b) for a, b in combinations(self.walls, 2))


@dataclass(frozen=True, slots=True)
class Fit:
    """A formation on a board, and the tile to make in it."""

    placement: Placement
    goal: int

    def __repr__(self) -> str:
        return f"<Fit {self.formation.name} goal={self.goal}>"

    @property
    def formation(self) -> Formation:
        return self.placement.formation

    @property
    def command(self) -> str:
        return f"exact2048 solve --formation {self.formation.name} --goal {self.goal}"

    @property
    def aim(self) -> str:
        cells = " or ".join(
            f"row {cell // SIDE + 1}, column {cell % SIDE + 1}" for cell in sorted(self.placement.targets)
        )
        return f"making {self.goal} in {cells}"

    def holds(self, tiles: Sequence[int]) -> bool:
        """Whether the walls are large enough and the other tiles small enough."""
        walls, free = self.placement.walls, self.placement.free
        return (
            min(tiles[cell] for cell in walls) >= self.goal
            and 0 < sum(tiles[cell] for cell in free) <= self.goal + SLACK
        )

    def as_json(self) -> dict[str, Any]:
        cells = {"walls": sorted(self.placement.walls), "targets": sorted(self.placement.targets)}
        return {"name": self.formation.name, "goal": self.goal, **cells, "command": self.command}


def tiles_of(board: Board) -> list[int]:
    return [tile for row in board.rows for tile in row]


def evident_fits(board: Board, built: Sequence[tuple[Formation, int]]) -> list[Fit]:
    """Formations that the player is plainly holding, those with most walls first.

    The walls are the largest tiles and cannot merge. The smallest of them is beside a target, and is the goal.
    """
    tiles, found = tiles_of(board), []
    for placement, least in _under_largest_tiles(board, built):
        formation, fit = placement.formation, Fit(placement, least)
        wanted = least in formation.goals if least >= LEAST_USUAL_GOAL else (formation, least) in built
        beside = any(tiles[cell] == least for cell in placement.beside_targets)
        if wanted and beside and fit.holds(tiles) and not placement.walls_can_merge(tiles):
            found.append(fit)
    return _in_order(found, tiles)


def built_fits(board: Board, built: Sequence[tuple[Formation, int]]) -> list[Fit]:
    """Every table that has something true to say of the board, even if its goal is only a step on the way."""
    tiles, found = tiles_of(board), []
    for placement, least in _under_largest_tiles(board, built):
        if {tiles[cell] for cell in placement.walls} == {WALL_CODE} or not placement.walls_can_merge(tiles):
            most = max(tiles[cell] for cell in placement.free)
            found += [
                Fit(placement, goal) for shape, goal in built if shape == placement.formation and most < goal <= least
            ]
    return _in_order([fit for fit in found if fit.holds(tiles)], tiles)


def chosen_fits(
    board: Board, formation: Formation | None, goal: int | None, built: Sequence[tuple[Formation, int]]
) -> list[Fit]:
    """The fits with the formation or the goal that the user named. Without a goal, it is the smallest wall."""
    if board.size != (SIDE, SIDE):
        return []
    tiles, found = tiles_of(board), []
    for shape in [formation] if formation else _known(built):
        for placement in _placements(shape):
            fit = Fit(placement, goal or min(tiles[cell] for cell in placement.walls))
            if fit.goal in shape.goals and fit.holds(tiles):
                found.append(fit)
    if formation and not found and not goal:
        return [fit for fit in built_fits(board, built) if fit.formation == formation]
    return _in_order(found, tiles)


def no_fit(formation: Formation | None, goal: int | None) -> InputError:
    """The refusal of a board on which what the user named is not found."""
    name = f"the formation {formation.name}" if formation else "a known formation"
    cause = f"it does not hold {name}" + (f" with the goal {goal}" if goal else ", with its smallest wall as the goal")
    remedy = (
        f"On a 4x4 board, every wall must be at least as large as the goal, and the other tiles must add up to at most "
        f"the goal plus {SLACK}" + ("" if goal else ". Name another goal with --goal")
    )
    return InputError("board", cause, remedy)


def _under_largest_tiles(board: Board, built: Sequence[tuple[Formation, int]]) -> Iterator[tuple[Placement, int]]:
    """Each placement whose walls are larger than all the other tiles, with its smallest wall."""
    if board.size == (SIDE, SIDE):
        tiles = tiles_of(board)
        cells = sorted(range(len(tiles)), key=tiles.__getitem__, reverse=True)
        for formation in _known(built):
            count = len(formation.walls)
            if (least := tiles[cells[count - 1]]) > tiles[cells[count]]:
                walls = tuple(sorted(cells[:count]))
                yield from ((placement, least) for placement in _placements(formation) if placement.walls == walls)


def _known(built: Sequence[tuple[Formation, int]]) -> list[Formation]:
    return list(dict.fromkeys([*NAMED, *(formation for formation, _ in built)]))


def _in_order(fits: list[Fit], tiles: Sequence[int]) -> list[Fit]:
    """Most walls first. Where a formation lies on the same walls in two ways, its target is beside the smaller wall."""

    def order(fit: Fit) -> tuple[int, int]:
        return -len(fit.placement.walls), min((tiles[cell] for cell in fit.placement.beside_targets), default=0)

    first: dict[tuple[Formation, tuple[int, ...], int], Fit] = {}
    for fit in sorted(fits, key=order):
        first.setdefault((fit.formation, fit.placement.walls, fit.goal), fit)
    return list(first.values())


@cache
def _placements(formation: Formation) -> list[Placement]:
    found = []
    for symmetry in SYMMETRIES:
        walls, free, targets = (
            tuple(symmetry.cells[cell] for cell in cells)
            for cells in (formation.walls, formation.free, formation.targets)
        )
        beside = tuple(wall for wall in walls if any(_touch(wall, target) for target in targets))
        found.append(Placement(formation, symmetry, tuple(sorted(walls)), free, targets, beside))
    return found


def _touch(a: int, b: int) -> bool:
    return abs(a // SIDE - b // SIDE) + abs(a % SIDE - b % SIDE) == 1
