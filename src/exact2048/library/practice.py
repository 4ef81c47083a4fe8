"""A practice game's grades, and the mistake that it asks about in a drill."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from exact2048.library import events
from exact2048.library.events import Kind, StoredEvent
from exact2048.library.reviews import Mistake
from exact2048.rules import Direction
from exact2048.show import Badge, Block, Figures, Heading, Note, Points, Section, Shown, Table, Text, Tone
from exact2048.show.blocks import ARROWS, Line
from exact2048.text import counted

ALL_GAMES = "all"
"""The drill of every saved game. Any other is named by the key of its review."""

_MOVES_SHOWN = 5


class StoredGrade(NamedTuple):
    """What was found of one event. One that is not a move of the player's has only the chance after it."""

    revision: int
    goal: int | None
    chance: float | None
    """That of making the goal from the position after the event."""
    figure: str | None
    """The chance in words, which tell an exact one from an estimate."""
    made: int | None = None
    """The goal of the position before, if this move made it."""
    grade: str | None = None
    tone: Tone = "good"
    accuracy: float | None = None
    sentence: str | None = None

    @property
    def good(self) -> bool:
        """Whether a review would leave the move unmarked."""
        return self.tone == "good"


class Move(NamedTuple):
    number: int
    direction: Direction
    undone: bool
    found: StoredGrade | None

    @property
    def badge(self) -> Badge:
        if self.found and self.found.grade:
            return Badge(self.found.grade.capitalize(), self.found.tone)
        return Badge("Autoplay" if self.found else "…")

    @property
    def sentence(self) -> str:
        if not self.found:
            return ""
        made = f"You made the goal, {self.found.made}." if self.found.made else ""
        return f"{made} {self.found.sentence or ''}".strip()


class Question(NamedTuple):
    """The mistake from which a game of a drill starts."""

    mistake: Mistake
    game: int | None
    """The saved game in which it was made, if there is one."""
    missed: bool
    """Whether the latest answer to it was wrong."""
    solved: int
    total: int

    @property
    def sentence(self) -> str:
        place = f"move {self.mistake.move:,}" + (f" of game {self.game}" if self.game else "")
        again = " You missed it last time." if self.missed else ""
        return f"At {place} you played {self.mistake.played.word}. Find a better move.{again}"

    @property
    def progress(self) -> str:
        return f"{self.solved:,} of {counted(self.total, 'mistake')} put right"


@dataclass(frozen=True, slots=True)
class Practice(Shown):
    """How a practice game is going."""

    revision: int
    now: StoredGrade | None
    """None until the latest event has been graded."""
    moves: tuple[Move, ...]
    """The last few, the latest first."""
    accuracy: float | None
    """Over all the player's moves, undone ones included."""
    drill: str | None
    """The drill that it is part of."""
    question: Question | None

    @property
    def news(self) -> str:
        """A line on the latest event."""
        if not self.revision:
            return self.question.sentence if self.question else "Practice: each move is graded as you make it."
        if not self.now or not (self.now.grade or self.now.made):
            return ""
        said = self.moves[0].sentence
        if self.question and self.revision == 1 and self.question.missed:
            return f"{said} This one will come back."
        if self.question and self.question.solved == self.question.total and self.revision == 1:
            return f"{said} That was the last: {self.question.progress}."
        return said

    def blocks(self, *, brief: bool = False) -> Iterator[Block]:
        """`brief` fits a narrow panel."""
        title = self.question.progress if self.question else "Practice"
        chance = {f"Chance of {self.now.goal}": self.now.figure} if self.now else {}
        figures = Figures({**chance, "Accuracy": None if self.accuracy is None else f"{self.accuracy:.0%}"})
        if brief:
            moves: list[list[Line]] = [
                [f"{m.number} {ARROWS[m.direction.word]}{' undone' if m.undone else ''}", m.badge] for m in self.moves
            ]
            yield from (Section(title, [figures]), Section("", [Table([], moves)]))
            return
        yield Heading(title)
        if self.question and self.revision:
            yield Text("Go to the next mistake, undo to try again, or play on from here.")
        yield figures
        yield Points([_line(move) for move in self.moves])
        yield Note("The chance is that of our player from here. Accuracy counts undone moves too.")

    def as_json(self) -> dict[str, Any]:
        now, question = self.now, self.question
        return {
            "graded": now is not None,
            "goal": now and now.goal,
            "chance": now and now.chance,
            "good": not now or now.good,
            "accuracy": self.accuracy,
            "drill": question
            and {"played": question.mistake.played.word, "solved": question.solved, "total": question.total},
        }


def _line(move: Move) -> Line:
    return move.badge, f" Move {move.number:,}{', undone' if move.undone else ''}. {move.sentence}"


def read(connection: sqlite3.Connection, game: int, last: StoredEvent, drill: str | None) -> Practice:
    query = "SELECT avg(accuracy) FROM grades WHERE game = ?"
    return Practice(
        revision=last.revision,
        now=_grade_of(connection, game, last.revision),
        moves=tuple(_last_moves(connection, game)),
        accuracy=connection.execute(query, (game,)).fetchone()[0],
        drill=drill,
        question=_question(connection, game, drill) if drill else None,
    )


def _grade_of(connection: sqlite3.Connection, game: int, revision: int) -> StoredGrade | None:
    query = f"SELECT {', '.join(StoredGrade._fields)} FROM grades WHERE game = ? AND revision = ?"
    row = connection.execute(query, (game, revision)).fetchone()
    return StoredGrade(*row) if row else None


def drilled(connection: sqlite3.Connection, drill: str) -> list[sqlite3.Row]:
    """A drill's mistakes, one for each board and the costliest first, with the `at` and `good` of any answer."""
    reviews = "SELECT review FROM games WHERE deleted IS NULL AND NOT practice" if drill == ALL_GAMES else ":drill"
    query = f"""SELECT *, max(cost) AS worst FROM mistakes LEFT JOIN answers USING (board)
        WHERE review IN ({reviews}) GROUP BY board ORDER BY worst DESC, move"""
    return connection.execute(query, {"drill": drill}).fetchall()


def mistake_of(row: sqlite3.Row) -> Mistake:
    return Mistake(row["move"], events.stored_board(row["board"]), row["score"], Direction(row["played"]), row["cost"])


def _last_moves(connection: sqlite3.Connection, game: int) -> list[Move]:
    moves: list[Move] = []
    standing = float("inf")
    query = "SELECT revision, kind, direction, moves FROM events WHERE game = ? ORDER BY revision DESC"
    for revision, kind, direction, number in connection.execute(query, (game,)):
        if kind in (Kind.MOVE, Kind.AUTOPLAY):
            moves.append(Move(number, Direction(direction), number > standing, _grade_of(connection, game, revision)))
        if len(moves) == _MOVES_SHOWN:
            break
        standing = min(standing, number)
    return moves


def _question(connection: sqlite3.Connection, game: int, drill: str) -> Question | None:
    """None if the mistake's game has been deleted since."""
    board, mistakes = str(events.read(connection, game, 0).state.board), drilled(connection, drill)
    row = next((row for row in mistakes if row["board"] == board), None)
    if row is None:
        return None
    query = "SELECT min(id) FROM games WHERE review = ? AND deleted IS NULL"
    source = connection.execute(query, (row["review"],)).fetchone()[0]
    return Question(mistake_of(row), source, row["good"] == 0, sum(row["good"] == 1 for row in mistakes), len(mistakes))
