"""The score identity, followed through the first moves of one game."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from exact2048.records import Record
from exact2048.records.playback import play_back
from exact2048.rules import Board, Direction
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.show import Block, Note, Section, Shown, Text, Tiles
from exact2048.text import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_STEPS = 1000
_TERMS_DEFINED = (
    "The identity says that score = T - W - 4b. "
    "W is the sum of the tiles. T is the sum of each tile times its log2: a 2 counts 2, a 4 counts 8, an 8 counts 24. "
    "b is the number of 4s that have spawned."
)


@dataclass(frozen=True, slots=True)
class WorkedMove:
    """A game after one move, or for move 0 at its start. `terms` and `score` count from a custom start."""

    move: int
    direction: Direction | None
    made: tuple[int, ...]
    """The tiles that this move's merges made."""
    spawned: tuple[int, ...]
    board: Board
    terms: Terms
    fours: int
    score: int
    """Added up from the merges."""

    def section(self) -> Section:
        title = "Start" if self.direction is None else f"Move {self.move:,}, {self.direction.word}"
        story = " ".join([self._before_spawn(), *map(_spawn_sentence, sorted(set(self.spawned)))])
        total, mass = self.terms
        worked = f"{total:,} - {mass:,} - {FOUR_COST} x {self.fours:,} = {self.terms.score(self.fours):,}"
        check = f"T - W - 4b = {worked}, and the merges add up to {self.score:,}."
        return Section(title, [Tiles(self.board.rows), Text(story), Note(check)])

    def as_json(self) -> dict[str, Any]:
        return {
            "move": self.move,
            "direction": None if self.direction is None else self.direction.word,
            "made": list(self.made),
            "spawned": list(self.spawned),
            "board": str(self.board),
            **self.terms._asdict(),
            "fours": self.fours,
            "identity_score": self.terms.score(self.fours),
            "score": self.score,
        }

    def _before_spawn(self) -> str:
        if self.direction is None and not self.spawned:
            return "The game has a custom start, so T, W and the score are counted from this board."
        if self.direction is None:
            return f"The game opens with {' and '.join(f'a {tile}' for tile in self.spawned)}."
        if not self.made:
            return "Nothing merges."
        merges = ", ".join(f"{tile // 2} + {tile // 2}" for tile in self.made)
        return f"Merging {merges} scores {counted(sum(self.made), 'point')} and raises T by {sum(self.made):,}."


@dataclass(frozen=True, repr=False, kw_only=True)
class IdentityCheck(Shown):
    """What the checks of the identity share, on games that are played now and on files."""

    steps: tuple[WorkedMove, ...]
    """The first moves of the first game, if they were asked for."""

    def plot(self) -> "Figure":
        return Shown.plot(replace(self, steps=()))  # there may be a thousand boards

    def _steps_blocks(self) -> list[Block]:
        return [Note(_TERMS_DEFINED), *(step.section() for step in self.steps)]

    def _steps_json(self) -> dict[str, Any]:
        return {"steps": [step.as_json() for step in self.steps]} if self.steps else {}


def first_steps(record: Record, moves: int) -> tuple[WorkedMove, ...]:
    """The start of a game and so many of the moves that stand, which must be legal."""
    return tuple(islice(_steps(record.standing()), moves + 1))


def _steps(record: Record) -> Iterator[WorkedMove]:
    board = play_back(record.first(0)).board
    start = Terms.of(record.start.tiles if record.start else ())
    spawned = tuple(spawn.tile for spawn in record.opening)
    step = WorkedMove(0, None, (), spawned, board, Terms.of(board.tiles).since(start), spawned.count(4), 0)
    yield step
    for position, direction in enumerate(record.directions):
        slide, spawn = step.board.slide(direction), record.spawn(position)
        made = {travel.target: 2 * travel.tile for travel in slide.travels if travel.merged}
        board = slide.board.place(*spawn)
        counts = Terms.of(board.tiles).since(start), step.fours + (spawn.tile == 4), step.score + slide.gain
        step = WorkedMove(position + 1, slide.direction, tuple(made.values()), (spawn.tile,), board, *counts)
        yield step


def _spawn_sentence(tile: int) -> str:
    if tile == 2:
        return "A new 2 adds 2 to both T and W, which cancels."
    return f"A new 4 adds 8 to T and 4 to W but scores nothing, so it costs {FOUR_COST}."
