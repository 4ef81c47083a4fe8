"""What was read in a picture, and what is doubtful about it. This module loads no NumPy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from exact2048.errors import InputError
from exact2048.rules import Board
from exact2048.show import Badge, Block, Caveat, Heading, Note, Shown, Text, Tiles, Tip
from exact2048.text import counted

PICTURE_CAVEAT = "A picture proves nothing about how it was made: it can be edited, or show a game that was set up."
CONFIRM = "Check what is marked against the picture, then confirm or correct it"
COVERED = "is covered"
UNCLEAR = "is not clear"
NO_TILE = "holds a number that is no tile"
_NEW_PICTURE = "Give a screenshot of one whole board, or type the board"
_MOST_NAMED = 3

Place = tuple[int, int]
"""A cell's row and column, from 0."""


class Box(NamedTuple):
    """A rectangle of the picture, in pixels from its top left corner. `right` and `bottom` lie just outside it."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """Its rows and its columns in an array of the picture."""
        left, top, right, bottom = (max(0, round(side)) for side in self)
        return slice(top, bottom), slice(left, right)

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def scaled(self, factor: float) -> "Box":
        return Box(*(side * factor for side in self))

    def grown(self, across: float, down: float) -> "Box":
        """With a margin added on every side."""
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def holds(self, other: "Box") -> bool:
        """Whether the middle of `other` lies in this box."""
        return self.left <= other.x < self.right and self.top <= other.y < self.bottom


@dataclass(frozen=True, slots=True)
class Number:
    """A cell's tile, or the score."""

    value: int | None
    """0 for an empty cell. If it is doubtful, the best guess, or None."""
    box: Box | None
    """Where it stands in the picture."""
    doubtful: bool = False
    typed: bool = False
    """Whether the user gave this value, in place of the one read."""
    cause: str = UNCLEAR
    """Why it is doubtful or was not seen, if it is or was not."""
    options: tuple[tuple[int, float], ...] = ()
    """Only where the digits were not seen clearly: what the pixels allow, each value with its chance."""
    fitted: bool = False
    """Whether it took the score's fit to the board to settle it."""

    def as_json(self) -> dict[str, Any]:
        box = self.box and [round(side) for side in self.box]
        return {"value": self.value, "box": box, "doubtful": self.doubtful, "typed": self.typed}


@dataclass(frozen=True, slots=True, repr=False)
class PictureReading(Shown):
    """What a picture shows. A number that was seen clearly is never changed to one that would fit better."""

    width: int
    height: int
    cells: tuple[tuple[Number, ...], ...] = ()
    """By row. Empty if no whole board was found."""
    score: Number | None = None
    """None if the picture shows no score."""
    labelled: bool = True
    """Whether a word such as "score" or "pts" marks the score. If not, the number may be something else."""
    problem: str = ""
    """Why there are no cells, as a clause."""
    enclosed: bool = True
    """Whether the picture shows where the board ends, on all four sides."""
    size_doubtful: bool = False
    """Whether the cells may well be just a part of the board."""

    def __repr__(self) -> str:
        return f"<PictureReading of {self.width}x{self.height} pixels>"

    @property
    def numbered(self) -> dict[Place, Number]:
        return {(r, c): cell for r, row in enumerate(self.cells) for c, cell in enumerate(row)}

    @property
    def unseen(self) -> list[Place]:
        """The cells that were worked out from their colours and from what shows of their digits."""
        return [place for place, cell in self.numbered.items() if cell.options]

    @property
    def covered(self) -> str:
        """What was not seen, as text for a link: cells counted row by row, `s` for the score, and `f` if fitted."""
        numbers = [*enumerate(self.numbered.values()), ("s", self.score)]
        return ",".join(f"{n}{'f' if number.fitted else ''}" for n, number in numbers if number and number.options)

    @property
    def board_doubts(self) -> tuple[str, ...]:
        """What keeps the board from being used, as clauses."""
        if self.problem:
            return (self.problem,)
        doubts = [f"{named([place])} {_doubt(cell)}" for place, cell in self.numbered.items() if cell.doubtful]
        if self.size_doubtful:
            size = f"{len(self.cells)}x{len(self.cells[0])}"
            doubts.insert(0, f"the board found is {size}, so part of it may be cut off or hidden")
        return tuple(doubts)

    @property
    def doubts(self) -> tuple[str, ...]:
        """The doubts about the board and about the score, as clauses."""
        if self.score and self.score.doubtful:
            return (*self.board_doubts, f"the score {_doubt(self.score)}")
        return self.board_doubts

    @property
    def likeliest(self) -> Board | None:
        """The board with the best guess in each doubtful cell, if each has one."""
        if not self.cells or any(cell.value is None for cell in self.numbered.values()):
            return None
        return Board([cell.value or 0 for cell in row] for row in self.cells)

    def board(self, name: str = "") -> Board:
        """The board, if there is no doubt about it. `name` is the picture's, for the message if there is."""
        if self.board_doubts or not (board := self.likeliest):
            raise self.refusal(name)
        return board

    def refusal(self, name: str = "") -> "UnreadablePicture":
        """The question that its doubts raise."""
        rest = [f"and {len(self.doubts) - _MOST_NAMED} more"] if len(self.doubts) > _MOST_NAMED else []
        cause = "; ".join([*self.doubts[:_MOST_NAMED], *rest])
        return UnreadablePicture(name, cause, CONFIRM if self.cells else _NEW_PICTURE, self)

    def blocks(self) -> Iterator[Block]:
        if self.cells:
            marked = [place for place, cell in self.numbered.items() if cell.doubtful or cell.options]
            yield Tiles([[_shown(cell) for cell in row] for row in self.cells], marked=marked)
            yield self.note()

    def note(self) -> Note:
        """How the board and the score were come by."""
        score = self.score
        if score is None:
            found = "No score was found."
        else:
            how = "typed" if score.typed else "read" if self.labelled else "read from a number with no label"
            found = f"The score, as {how}: {'?' if score.value is None else f'{score.value:,}'}"
            found += "?" if score.doubtful and score.value is not None else "."
        worked_out = f" {counted(len(self.unseen), 'marked tile')} had to be told by colour and by what shows."
        return Note(f"Read from the picture.{worked_out if self.unseen else ''} {found}")

    def as_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in ("width", "height", "labelled", "size_doubtful", "covered")},
            "cells": [[cell.as_json() for cell in row] for row in self.cells],
            "score": self.score and self.score.as_json(),
            "board": self.likeliest and str(self.likeliest),
            "doubts": list(self.doubts),
            "caveat": PICTURE_CAVEAT,
        }


class UnreadablePicture(InputError, Shown):
    """A picture that gets no verdict, with what could be read of it."""

    def __init__(self, place: str, cause: str, remedy: str, reading: PictureReading) -> None:
        super().__init__(place, cause, remedy)
        self.args = (place, cause, remedy, reading)  # so that it survives pickling from a worker
        self.reading = reading

    @property
    def reason(self) -> str:
        """The message without the picture's name."""
        return str(InputError("", self.cause, self.remedy))

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.place or "The picture", Badge("unreadable", "question"))
        yield Text(self.reason)
        yield from self.reading.blocks()
        if board := self.reading.likeliest:
            score = self.reading.score and self.reading.score.value
            yield Tip(f"To confirm or correct it: exact2048 score {board} {'SCORE' if score is None else score}")
            yield Caveat(PICTURE_CAVEAT)

    def as_json(self) -> dict[str, Any]:
        blank = dict.fromkeys(["board", "score", "fours", "moves", "p_value"])
        found = {"verdict": "unreadable", "format": "picture", **blank, "reasons": [self.reason]}
        return found | {"picture": self.reading.as_json()}


def named(places: Sequence[Place]) -> str:
    """Cells in words.

    >>> named([(1, 2)]), named([(1, 2), (2, 1), (2, 2)])
    ('the cell in row 2, column 3', 'the cells in row 2, column 3 and row 3, columns 2 and 3')
    """
    rows: dict[int, list[str]] = {}
    for row, column in places:
        rows.setdefault(row + 1, []).append(str(column + 1))
    parts = [
        f"row {row}, columns {', '.join(others)} and {last}" if others else f"row {row}, column {last}"
        for row, (*others, last) in rows.items()
    ]
    return f"the {'cell' if len(places) == 1 else 'cells'} in {' and '.join(parts)}"


def _doubt(number: Number) -> str:
    if number.value is None:
        return f"{number.cause} and cannot be read" if number.cause in (COVERED, UNCLEAR) else number.cause
    return f"looks {f'like {number.value}' if number.value else 'empty or 0'}, but {number.cause}"


def _shown(cell: Number) -> int | str:
    return f"{cell.value or ''}?" if cell.doubtful or cell.value is None else cell.value
