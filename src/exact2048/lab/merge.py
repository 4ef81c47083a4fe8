"""One line of tiles swiped with the merge guard, and in the two ways that programs without it merge."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from exact2048.errors import InputError
from exact2048.rules import Board, Direction
from exact2048.rules.board import slide_line
from exact2048.show import Block, Columns, Heading, Note, Shown, Text, Tiles
from exact2048.text import counted

Line = tuple[int, ...]


class Swipe(NamedTuple):
    row: Line
    gain: int


@dataclass(frozen=True, slots=True, repr=False)
class MergeResult(Shown):
    """Lines are listed from left to right, or from top to bottom for a swipe up or down."""

    row: Line
    with_guard: Swipe
    without_guard: Swipe
    """A cascade: the swipe is repeated until nothing more merges."""
    guard_deleted: Swipe
    """The original's code with only its guard deleted: each tile moves once, and may merge into any equal tile."""
    direction: Direction

    def __repr__(self) -> str:
        return f"<MergeResult {self.row} {self.direction.word}: {self.with_guard.row}, +{self.with_guard.gain}>"

    @property
    def is_column(self) -> bool:
        return self.direction in (Direction.UP, Direction.DOWN)

    def blocks(self) -> Iterator[Block]:
        def tiles(line: Line, caption: str) -> Tiles:
            return Tiles([[tile] for tile in line] if self.is_column else [line], caption)

        before, after = (",".join(map(str, line)) for line in (self.row, self.with_guard.row))
        yield Heading(
            f"{before} swiped {self.direction.word} gives {after} and {counted(self.with_guard.gain, 'point')}"
        )
        yield Text(self._conclusion())
        swipes = {
            "With the guard": self.with_guard,
            "Guard deleted": self.guard_deleted,
            "Full cascade": self.without_guard,
        }
        outcomes = (tiles(swipe.row, f"{name}: +{swipe.gain:,}") for name, swipe in swipes.items())
        yield Columns([tiles(self.row, "Before"), *outcomes])
        yield Note(
            "The guard keeps a tile that a merge has just made from merging again. “Guard deleted” is the original "
            "without that one check. In a full cascade, merging goes on until no pair is left."
        )

    def _conclusion(self) -> str:
        line = "column" if self.is_column else "row"
        if self.with_guard.row == self.row:
            return f"Nothing moves in this {line}. If no other {line} moved either, no tile would spawn."
        cascade = self.without_guard.gain - self.with_guard.gain
        if not cascade:
            return "The guard makes no difference here: no tile made by this swipe meets its equal."
        deleted = self.guard_deleted.gain - self.with_guard.gain
        effect = f"scores {counted(deleted, 'point')} too many"
        if not deleted:
            effect = "scores the same here, because a tile that has merged does not move on"
        return (
            f"In a full cascade, tiles made by this swipe merge again, for {counted(cascade, 'point')} too many. "
            f"The original with only its guard deleted {effect}."
        )

    def as_json(self) -> dict[str, Any]:
        swipes = {name: getattr(self, name) for name in ("with_guard", "without_guard", "guard_deleted")}
        outcomes = {name: {"row": list(swipe.row), "gain": swipe.gain} for name, swipe in swipes.items()}
        return {"row": list(self.row), "direction": self.direction.word, **outcomes}


def merge_experiment(row: str | Sequence[int], direction: Direction | int | str = Direction.LEFT) -> MergeResult:
    """Swipe one row, or for up and down one column, with the merge guard and without it.

    >>> result = merge_experiment("2 2 2 2")
    >>> result.with_guard, result.without_guard
    (Swipe(row=(4, 4, 0, 0), gain=8), Swipe(row=(8, 0, 0, 0), gain=16))
    >>> merge_experiment("8 4 2 2", "right").guard_deleted
    Swipe(row=(0, 0, 0, 16), gain=28)
    """
    direction = Direction(direction)  # type: ignore[arg-type]
    line = _read_line(row)
    step = 1 if direction in (Direction.LEFT, Direction.UP) else -1

    def swiped(slide: Callable[[Line], Swipe]) -> Swipe:
        tiles, gain = slide(line[::step])
        return Swipe(tiles[::step], gain)

    return MergeResult(line, swiped(_guarded), swiped(_cascade), swiped(_guard_deleted), direction)


def _read_line(row: str | Sequence[int]) -> Line:
    remedy = "Give one row of 2 to 16 cells, with 0 for an empty cell, as in 2 2 4 0"
    try:
        board = Board.parse(row) if isinstance(row, str) else Board([row])
    except InputError as error:  # whose advice is about whole boards
        cell = error.place.partition(", ")[2]
        raise InputError(f"row, {cell}" if cell else "row", error.cause, remedy) from None
    if min(board.size) > 1:
        raise InputError("row", f"{len(board.rows)} rows were given", remedy)
    return tuple(tile for tiles in board.rows for tile in tiles)


def _guarded(line: Line) -> Swipe:
    slid = slide_line(line)
    return Swipe(slid.tiles, slid.gain)


def _cascade(line: Line) -> Swipe:
    gain = 0
    while (slid := slide_line(line)).tiles != line:
        line, gain = slid.tiles, gain + slid.gain
    return Swipe(line, gain)


def _guard_deleted(line: Line) -> Swipe:
    rested: list[int] = []
    gain = 0
    for tile in filter(None, line):
        if rested[-1:] == [tile]:
            rested[-1] = 2 * tile
            gain += 2 * tile
        else:
            rested.append(tile)
    return Swipe((*rested, *[0] * (len(line) - len(rested))), gain)
