"""The one type that every replay format is read into and written from."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from exact2048.rules import Board, Game, Spawn
from exact2048.rules.limits import Size
from exact2048.rules.spawn import OPENING_TILES
from exact2048.text import counted, quoted

UNKNOWN_TIME = -1
_MAX_NOTE = 2000


def note(text: str) -> str:
    """A name or a remark from a file, cut short, and with only what can be written as UTF-8."""
    kept = text[:_MAX_NOTE].encode("utf-8", "replace").decode()
    return kept if len(text) <= _MAX_NOTE else kept[:-3] + "..."


class Undo(NamedTuple):
    after: int
    """How many moves had been recorded, undone ones included."""
    steps: int = 1
    time: int = UNKNOWN_TIME


class Checkpoint(NamedTuple):
    """A board that the file states in mid-game. A replay that differs from it is illegal."""

    after: int
    """How many moves had been recorded, undone ones included."""
    undos: int
    """How many undos had been recorded."""
    board: Board
    jump: str = ""
    """Where a log's board follows by no move, the sentence that says so. The move before is then only a stand-in."""


@dataclass(frozen=True, slots=True)
class Record:
    """What a file says happened. Nothing here has been checked against the rule.

    Moves are kept in columns, a byte a move, in the order played and with undone moves included.
    """

    size: Size
    opening: tuple[Spawn, ...] = ()
    start: Board | None = None
    """A custom start, in place of an opening."""
    start_score: int = 0
    directions: bytes = b""
    cells: bytes = b""
    """Where each move's spawn landed: row * columns + column."""
    fours: bytes = b""
    """1 where a move's spawn was a 4, else 0."""
    times: "array[int] | None" = None
    """Milliseconds that each move took, or UNKNOWN_TIME; type code "q"."""
    undos: tuple[Undo, ...] = ()
    """In order. One may take back more moves than stand, which is illegal."""
    checkpoints: tuple[Checkpoint, ...] = ()
    retries: int = 0
    """Attempts that the file says were taken back, but does not hold."""
    seed: int | None = None
    """With `index`, a seed under this package's contract. Other programs' seeds go in `notes`."""
    index: int = 0
    assisted: bool = False
    """Whether the file says that hints or a program chose moves."""
    stated_score: int | None = None
    halved_score: bool = False
    """Whether the program counted some or all merges at half their points, so `stated_score` may be that low."""
    other_rules: str | None = None
    """Why spawns or merges may not be the original's, as a clause: "its mode is 'capped_4x4'"."""
    notes: dict[str, str] = field(default_factory=dict)
    """Names and remarks from the file. This is users' text."""

    def __repr__(self) -> str:
        return f"<Record of {counted(len(self.directions), 'move')} on a {self.size[0]}x{self.size[1]} board>"

    @classmethod
    def from_game(cls, game: Game) -> Self:
        """The moves of `game` that stand."""
        columns, history = game.board.size[1], game.history
        return cls(
            size=game.board.size,
            opening=game.opening,
            start=game.start,
            start_score=game.start_score,
            directions=bytes(direction for direction, _ in history),
            cells=bytes(spawn.cell[0] * columns + spawn.cell[1] for _, spawn in history),
            fours=bytes(spawn.tile == 4 for _, spawn in history),
            seed=game.seed,
            index=game.index,
        )

    @classmethod
    def starting_from(cls, board: Board) -> Self:
        """Without moves. A board that can be an opening is taken for one, and any other is a custom start."""
        if len(board.tiles) != OPENING_TILES or board.tiles[0] > 4:
            return cls(board.size, start=board)
        cells = ((r, c, tile) for r, row in enumerate(board.rows) for c, tile in enumerate(row))
        return cls(board.size, tuple(Spawn((r, c), tile) for r, c, tile in cells if tile))

    def spawn(self, position: int) -> Spawn:
        """The spawn after the move at `position`, counted from 0."""
        return Spawn(divmod(self.cells[position], self.size[1]), 4 if self.fours[position] else 2)

    def first(self, moves: int) -> Self:
        """This record, cut after so many recorded moves."""
        undos = tuple(undo for undo in self.undos if undo.after <= moves)
        checkpoints = tuple(point for point in self.checkpoints if point.after <= moves)
        cut = self._with_columns(lambda column: column[:moves])
        return replace(cut, undos=undos, checkpoints=checkpoints, stated_score=None)

    def standing(self) -> Self:
        """This record without its undos, the moves that they took back, and the checkpoints that count those."""
        return replace(self._with_columns(self._kept), undos=(), checkpoints=()) if self.undos else self

    def extras(self) -> dict[str, str]:
        """A phrase for each optional field that is in use, by its name, for writers to say what they leave out."""
        phrases = {
            "undos": self.undos and f"{counted(len(self.undos), 'undo')} and the moves taken back",
            "checkpoints": self.checkpoints and counted(len(self.checkpoints), "checkpoint"),
            "retries": self.retries and "the mark that moves were retried",
            "start_score": self.start_score and f"the {counted(self.start_score, 'point')} that the game started with",
            "seed": self.seed is not None and "the seed",
            "assisted": self.assisted and "the mark that hints or a program chose moves",
            "stated_score": self.stated_score is not None and "the stated score",
            "other_rules": self.other_rules and "the mark that other rules may apply",
            "notes": self.notes and "the notes " + ", ".join(map(quoted, self.notes)),
        }
        return {field: phrase for field, phrase in phrases.items() if isinstance(phrase, str) and phrase}

    def _with_columns(self, change: "Callable[[array[int]], array[int]]") -> Self:
        directions, cells, fours = (bytes(change(array("B", one))) for one in (self.directions, self.cells, self.fours))
        times = None if self.times is None else change(self.times)
        return replace(self, directions=directions, cells=cells, fours=fours, times=times)

    def _kept(self, recorded: "array[int]") -> "array[int]":
        kept, done = recorded[:0], 0
        for undo in self.undos:
            kept += recorded[done : undo.after]
            del kept[max(0, len(kept) - undo.steps) :]
            done = undo.after
        return kept + recorded[done:]
