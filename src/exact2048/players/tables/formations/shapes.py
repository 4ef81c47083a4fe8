"""What a formation is, and the ones that have names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from exact2048.errors import InputError
from exact2048.rules.limits import whole_number
from exact2048.rules.symmetry import symmetries
from exact2048.text import quoted

SIDE = 4
CELLS = range(SIDE * SIDE)
FREE_CELLS = range(4, 13)
FORMATION_GOALS = [2**exponent for exponent in range(3, 13)]

SLACK = 96
"""A position counts as lost once its free tiles add up to more than the goal plus this."""

SYMMETRIES = symmetries((SIDE, SIDE))

_NAMED = {
    "snake8": ((0, 1, 2, 3, 4, 5, 6, 7), (11,)),
    "pdf8": ((0, 1, 2, 4, 5, 6, 8, 9), (10,)),
    "L3": ((0, 1, 2, 4, 5, 6), (7, 10)),
    "442": ((0, 1, 2, 3, 4, 5), (6,)),
}


@dataclass(frozen=True, slots=True)
class Formation:
    """Walls are large tiles that may not move and never merge. The goal tile is wanted in one of the target cells.

    Cells count from 0, row by row. Use `of` or `parse`, which give every turn and mirror image the same cells.
    """

    walls: tuple[int, ...]
    targets: tuple[int, ...]

    @classmethod
    def of(cls, walls: Iterable[int], targets: Iterable[int]) -> Self:
        walls, targets = set(walls), set(targets)
        if not walls | targets <= set(CELLS):
            cause = f"{min((walls | targets) - set(CELLS))} is not a cell"
            raise InputError("formation", cause, "Number the cells from 0 to 15, row by row")
        if not targets or walls & targets:
            raise InputError("formation", "every target must be a free cell", "Name at least one that is not a wall")
        if len(CELLS) - len(walls) not in FREE_CELLS:
            remedy = f"Leave from {FREE_CELLS[0]} to {FREE_CELLS[-1]} cells free"
            raise InputError("formation", f"it leaves {len(CELLS) - len(walls)} cells free", remedy)
        images = [
            (tuple(sorted(cells[cell] for cell in walls)), tuple(sorted(cells[cell] for cell in targets)))
            for _, cells, _ in SYMMETRIES
        ]
        return cls(*min(images, key=lambda image: (image not in _NAMED.values(), image)))

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a name, or the walls and the targets with a colon between.

        >>> Formation.parse("l3").name, Formation.parse("8-15:4").name, Formation.parse("0-4, 8: 5").name
        ('L3', 'snake8', '0,1,2,3,4,8:5')
        """
        for name, cells in _NAMED.items():
            if text.strip().lower() == name.lower():
                return cls(*cells)
        walls, colon, targets = text.partition(":")
        if not colon:
            remedy = f"Use {', '.join(_NAMED)}, or walls and targets as in 0-4,8:5"
            raise InputError("formation", f"{quoted(text)} is not the name of one", remedy)
        return cls.of(_parse_cells(walls), _parse_cells(targets))

    @property
    def name(self) -> str:
        """Text that `parse` reads."""
        spelled = ":".join(",".join(map(str, cells)) for cells in (self.walls, self.targets))
        return next((name for name, cells in _NAMED.items() if cells == (self.walls, self.targets)), spelled)

    @property
    def free(self) -> tuple[int, ...]:
        return tuple(cell for cell in CELLS if cell not in self.walls)

    @property
    def goals(self) -> list[int]:
        """The tiles that the free cells have room to make."""
        most = 2 ** (len(CELLS) - len(self.walls) + 1)
        return [goal for goal in FORMATION_GOALS if goal <= most]

    def checked_goal(self, goal: int) -> int:
        if whole_number(goal, "goal") not in self.goals:
            remedy = f"Use a tile from {self.goals[0]} to {self.goals[-1]}"
            raise InputError("goal", f"{goal} is not a goal of the formation {self.name}", remedy)
        return int(goal)

    def grid(self) -> list[list[int | str]]:
        """Rows of cells, with # for a wall, T for a target and 0 for any other."""
        marks: list[int | str] = ["#" if cell in self.walls else "T" if cell in self.targets else 0 for cell in CELLS]
        return [marks[first : first + SIDE] for first in CELLS[::SIDE]]


NAMED = [Formation(*cells) for cells in _NAMED.values()]


def _parse_cells(text: str) -> list[int]:
    cells: list[int] = []
    for word in re.findall(r"[^\s,;]+", re.sub(r"\s*-\s*", "-", text)):
        match = re.fullmatch(r"([0-9]{1,2})(?:-([0-9]{1,2}))?", word)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else ()
        if not span:
            raise InputError("formation", f"{quoted(word)} is not a cell", "List cells from 0 to 15, as in 0-4,8")
        cells += span
    return cells


def parse_choice(formation: str | None, goal: int | None) -> tuple[Formation | None, int | None]:
    """A formation and a goal as a user names them, either or both of which may be missing."""
    shape = None if formation is None else Formation.parse(formation)
    if goal is None:
        return shape, None
    if shape is None and whole_number(goal, "goal") not in FORMATION_GOALS:
        remedy = f"Use a tile from {FORMATION_GOALS[0]} to {FORMATION_GOALS[-1]}"
        raise InputError("goal", f"{goal} is not a tile that can be one", remedy)
    return shape, shape.checked_goal(goal) if shape else int(goal)
