"""All that a front end shows of a game."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from exact2048.library.imports import Finding
from exact2048.library.panel import Panel
from exact2048.library.practice import Practice
from exact2048.rules import Board, Direction, State, Turn
from exact2048.text import counted

RESTORABLE_DAYS = 30


@dataclass(frozen=True, slots=True)
class View:
    """A saved game at one revision."""

    id: int
    revision: int
    """Rises with each move, undo and "keep playing". An action must name the revision that it follows."""
    seed: int
    state: State
    paused: bool
    """Whether the win waits for "keep playing"."""
    turn: Turn | None
    """The swipe that led here, if one did. It is false in the answer to a swipe that changed nothing."""
    can_undo: bool
    panel: Panel
    best: int
    """The best score on this size of board."""
    imported: bool
    undos: int
    hints: int
    autoplayed: int
    started: datetime
    played: datetime
    earned: int
    """What counts for the best score: the score before the first undo, hint or autoplay."""
    graded: Practice | None
    """How it is going, if it is a practice game."""
    finding: Finding | None
    """The verdict on what was imported, if there was something to judge."""
    deleted: datetime | None
    """When it was deleted, if it is one of the games that can be restored."""

    @property
    def board(self) -> Board:
        return self.state.board

    @property
    def score(self) -> int:
        return self.state.score

    @property
    def size(self) -> str:
        return "{}x{}".format(*self.board.size)

    @property
    def over(self) -> bool:
        return self.board.over

    @property
    def practice(self) -> bool:
        return self.graded is not None

    @property
    def disposable(self) -> bool:
        """Whether it holds nothing of the player's: it is a new game with no move, or a drill's question."""
        if self.graded:
            return bool(self.graded.question) and all(move.number == 1 for move in self.graded.moves)
        return not self.imported and not self.revision

    @property
    def legal(self) -> list[Direction]:
        """The swipes that would do something now."""
        return [] if self.paused else self.board.legal_moves()

    @property
    def unranked(self) -> list[str]:
        """Why the game's further moves do not count for best score; empty if they do."""
        starts = {"imported": self.imported, "practice": self.practice}
        used = starts | {"undo": self.undos, "hints": self.hints, "autoplay": self.autoplayed}
        return [reason for reason, count in used.items() if count]

    @property
    def best_note(self) -> str:
        """`unranked` and `earned` in words."""
        if self.imported or self.practice:
            return f"{'Practice' if self.practice else 'An imported game'} does not count for best score."
        used = " and ".join(self.unranked)
        counts = f"only your first {self.earned:,} points count" if self.earned else "this game does not count"
        return used and f"Since you used {used}, {counts} for best score."

    @property
    def import_note(self) -> str:
        """What is known about the score with which the game came in."""
        given = self.imported and self.panel.start_score
        said = [f"The imported score of {given:,} was not added up from moves."] if given else []
        if self.finding:
            said.append(f"The verdict on the import is {self.finding.verdict}. {self.finding.reason}")
        return " ".join(said)

    @property
    def status(self) -> str:
        if self.deleted:
            return "deleted"
        if self.over:
            return "won, over" if self.state.won else "over"
        return "won" if self.state.won else "playing"

    @property
    def progress(self) -> str:
        return f"{counted(self.score, 'point')} in {counted(self.state.moves, 'move')}"

    @property
    def when(self) -> str:
        """When it was last played, in local time."""
        return f"{self.played.astimezone():%Y-%m-%d %H:%M}"

    def summary(self) -> dict[str, Any]:
        """The JSON of a line in a list of games."""
        counts = "id", "score", "undos", "hints", "autoplayed", "best", "earned"
        states = "size", "over", "status", "unranked", "practice"
        times = {"started": self.started, "played": self.played, "deleted": self.deleted}
        return {
            **{name: getattr(self, name) for name in (*counts, *states)},
            **{name: getattr(self.state, name) for name in ("moves", "fours", "won")},
            **{name: time and time.isoformat(timespec="seconds") for name, time in times.items()},
            "seed": str(self.seed),
            "board": str(self.board),
            "finding": self.finding and self.finding._asdict(),
        }

    def as_json(self) -> dict[str, Any]:
        return self.summary() | {
            "revision": self.revision,
            "rows": self.board.rows,
            "legal": [direction.word for direction in self.legal],
            "paused": self.paused,
            "can_undo": self.can_undo,
            "turn": None if self.turn is None else _turn_json(self.turn),
            "panel": self.panel.as_json(),
            "graded": self.graded and self.graded.as_json(),
        }


def _turn_json(turn: Turn) -> dict[str, Any]:
    return {
        "direction": turn.slide.direction.word,
        "moved": turn.moved,
        "gain": turn.gain,
        "travels": [travel._asdict() for travel in turn.slide.travels] if turn else [],
        "spawn": turn.spawn._asdict() if turn.spawn else None,
    }
