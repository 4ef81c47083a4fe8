"""What was read in a picture, and what is doubtful about it. This module loads no NumPy."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from exact2048.errors import InputError
from exact2048.rules import Board

PICTURE_CAVEAT = "A picture proves nothing about how it was made: it can be edited, or show a game that was set up."
TYPE_THE_BOARD = "Give a sharp screenshot of the whole board, or type the board"
_BY_COLOUR = "The tiles under the message were told by their colour, and by what shows of their digits."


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
    covered: bool = False
    """Whether a message hides some or all of the digits, so that the value rests on the tile's colour."""

    def __str__(self) -> str:
        if self.value is None:
            return "?"
        return f"{self.value}?" if self.doubtful else str(self.value)

    def as_json(self) -> dict[str, Any]:
        box = self.box and [round(side) for side in self.box]
        return {"value": self.value, "box": box, "doubtful": self.doubtful, "typed": self.typed}


Cells = tuple[tuple[Number, ...], ...]


@dataclass(frozen=True, slots=True)
class PictureReading:
    """What a picture shows. It depends on the pixels alone: whether the score fits the board plays no part."""

    width: int
    height: int
    cells: Cells = ()
    """By row. Empty if no whole board was found."""
    score: Number | None = None
    """None if the picture shows no score."""
    labelled: bool = True
    """Whether a word such as "score" or "pts" marks the score. If not, the number may be something else."""
    problem: str = ""
    """Why there are no cells, as a clause."""

    def __repr__(self) -> str:
        return f"<PictureReading of {self.width}x{self.height} pixels>"

    @property
    def board_doubts(self) -> tuple[str, ...]:
        """What keeps the board from being used, as clauses."""
        if self.problem:
            return (self.problem,)
        return tuple(
            f"the cell in row {r}, column {c} {_doubt(cell)}"
            for r, row in enumerate(self.cells, 1)
            for c, cell in enumerate(row, 1)
            if cell.doubtful
        )

    @property
    def doubts(self) -> tuple[str, ...]:
        """The doubts about the board and about the score, as clauses."""
        if self.score and self.score.doubtful:
            return (*self.board_doubts, f"the score {_doubt(self.score)}")
        return self.board_doubts

    @property
    def covered(self) -> int:
        """How many cells rest on their colour, because a message lies over their digits."""
        return sum(cell.covered for row in self.cells for cell in row)

    def board(self, name: str = "") -> Board:
        """The board, if there is no doubt about it. `name` is the picture's, for the message if there is."""
        if self.board_doubts:
            raise UnreadablePicture(name, clauses(self.doubts), TYPE_THE_BOARD, self)
        return Board([cell.value or 0 for cell in row] for row in self.cells)

    def corrected(self, board: Board | None = None, score: int | None = None) -> Self:
        """With what the user typed in place of what was read."""
        reading = self
        if board is not None:
            fits = [len(row) for row in self.cells] == [len(row) for row in board.rows]
            cells = tuple(
                tuple(_corrected(self.cells[r][c] if fits else None, tile) for c, tile in enumerate(row))
                for r, row in enumerate(board.rows)
            )
            reading = replace(reading, cells=cells, problem="")
        if score is not None:
            reading = replace(
                reading, score=Number(score, self.score.box if self.score else None, typed=True), labelled=True
            )
        return reading

    def lines(self) -> list[str]:
        """What was read, for a terminal or a report. Empty if nothing was."""
        if not self.cells:
            return []
        words = [["." if str(cell) == "0" else str(cell) for cell in row] for row in self.cells]
        width = max(len(word) for row in words for word in row)
        doubtful = " (? marks what is doubtful)" if self.doubts else ""
        return [
            f"Read from the picture{doubtful}:",
            *("  " + "  ".join(word.rjust(width) for word in row) for row in words),
            f"  {self._score_line()}",
            *([f"  {_BY_COLOUR}"] if self.covered else []),
        ]

    def _score_line(self) -> str:
        if self.score is None:
            return "No score was found."
        number = "?" if self.score.value is None else f"{self.score.value:,}{'?' * self.score.doubtful}"
        if self.score.typed:
            return f"Score, as typed: {number}"
        return f"Score: {number}" if self.labelled else f"Score: {number} (a number with no label)"

    def as_json(self) -> dict[str, Any]:
        return {
            "width": self.width,
            "height": self.height,
            "cells": [[cell.as_json() for cell in row] for row in self.cells],
            "score": self.score and self.score.as_json(),
            "labelled": self.labelled,
            "doubts": list(self.doubts),
            "caveat": PICTURE_CAVEAT,
        }


class UnreadablePicture(InputError):
    """A picture that gets no verdict, with what could be read of it."""

    def __init__(self, place: str, cause: str, remedy: str, reading: PictureReading) -> None:
        super().__init__(place, cause, remedy)
        self.args = (place, cause, remedy, reading)  # so that it survives pickling from a worker
        self.reading = reading


def clauses(doubts: tuple[str, ...], most: int = 3) -> str:
    """The first few doubts as one clause."""
    rest = f"; and {len(doubts) - most} more" if len(doubts) > most else ""
    return "; ".join(doubts[:most]) + rest


def _doubt(number: Number) -> str:
    if number.value is None:
        return "cannot be read"
    return f"looks {f'like {number.value}' if number.value else 'empty or 0'}, but that is not certain"


def _corrected(cell: Number | None, tile: int) -> Number:
    if cell and not (cell.doubtful or cell.covered) and cell.value == tile:
        return cell
    return Number(tile, cell.box if cell else None, typed=True)
