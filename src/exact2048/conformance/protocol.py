"""The requests and replies through which every implementation is checked."""

import json
import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn, Self

from exact2048.conformance.report import Report
from exact2048.errors import InputError
from exact2048.rules import Board, Direction, Spawn
from exact2048.rules.limits import MAX_SIDE, Size
from exact2048.text import printable

Request = dict[str, Any]
Rows = tuple[tuple[int, ...], ...]

UNSUPPORTED = {"unsupported": True}
LONG_REQUESTS = ("lines", "tally", "exact")
"""Requests to a fork's runner that each take thousands of moves."""

REPLY_FORM = 'Reply like {"board": [[0, 2], [4, 0]], "score": 0, "over": false}, with tile values by row'
_MEND = "Mend that, and check again"
_LARGEST_NUMBER = 2**128
_EXCEPTION = re.compile(r"[\w.]*(Error|Exception)\b")


class Misbehaviour(InputError):
    """The game under test crashed, hung or broke the protocol."""

    def __init__(self, place: str, cause: str, remedy: str, request: str = "", stderr: str = "") -> None:
        super().__init__(place, cause, remedy)
        self.request, self.stderr = request, stderr
        self.crashed = False
        """Whether it raised an error or exited, so that starting it again is worth a try."""
        self.broken: list[str] = []
        """What had failed by then, which may be why."""
        self.report: Report | None = None
        """All that could be judged, if the game got as far as showing a board."""

    def in_brief(self) -> str:
        """The cause, with the exception that it printed, or else its last line, unless the cause names that."""
        lines = self.stderr.splitlines() or [""]
        last = next((line for line in reversed(lines) if _EXCEPTION.match(line)), lines[-1])
        return self.cause if last.partition(":")[0] in self.cause else f"{self.cause}, after printing: {last[:200]}"

    def __str__(self) -> str:
        lines = [super().__str__(), f"Last request: {self.request}"]
        if self.stderr:
            lines += ["Its standard error ended with:", *(f"  {printable(line)}" for line in self.stderr.splitlines())]
        if self.broken:
            lines.append(f"By then it had shown: {'; '.join(self.broken)}.")
        return "\n".join(lines)


class BadReply(Exception):
    """A cause and a remedy, to which `Subject` adds the place and the request."""

    def __init__(self, cause: str, remedy: str = REPLY_FORM, *, crashed: bool = False) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.crashed = cause, remedy, crashed

    @classmethod
    def raised(cls, error: Exception) -> Self:
        missing = isinstance(error, ModuleNotFoundError)
        return cls(f"it raised {error!r}", "Install what it needs beside exact2048" if missing else _MEND, crashed=True)


@dataclass(frozen=True, slots=True)
class Reply:
    rows: Rows
    board: Board | None
    """The same rows, unless one of their numbers is no tile."""
    score: float | None
    over: bool | None
    won: bool | None
    legal: list[Direction] | None
    truncated: bool
    draws: list[float] | None

    @property
    def largest(self) -> int:
        return max(map(max, self.rows))


def rows_text(rows: Rows) -> str:
    return "/".join(",".join(map(str, row)) for row in rows)


def differences(board: Board, rows: Rows) -> list[Spawn]:
    """What `rows` holds wherever it is not `board`."""
    return [
        Spawn((row, column), new)
        for row, (ours, theirs) in enumerate(zip(board.rows, rows, strict=True))
        if ours != theirs
        for column, (old, new) in enumerate(zip(ours, theirs, strict=True))
        if old != new
    ]


def lies_under(board: Board, rows: Rows) -> bool:
    """Whether `rows` is `board`, apart from tiles in its empty cells."""
    return not any(board[cell] for cell, _ in differences(board, rows))


class Subject:
    """The game under test, behind a function that answers requests, and one that stops it and gives its errors.

    Its first reply may hold `notes` for the report, and `can_keep_playing` if it understands that request.
    """

    def __init__(self, name: str, answer: Callable[[Request], Any], stop: Callable[[], str] = str) -> None:
        self.name, self._answer, self._stop = name, answer, stop
        self.requests = 0
        self._size: Size | None = None
        self._required = ["board"]
        first = self.ask({"op": "reset"})
        self.first = self._read(first)
        self.size = self._size = len(self.first.rows), len(self.first.rows[0])
        self._required += (key for key in ("score", "over") if first.get(key) is not None)
        self.notes, self.can_keep_playing = _texts(first.get("notes")), first.get("can_keep_playing") is True
        self.started_by_page = first.get("started_by_page") is True
        if any(1 in row for row in self.first.rows):
            self.refuse(BadReply("its opening holds a 1", "Reply with tile values (2, 4, 8), not exponents"))

    def reset(self) -> Reply:
        return self._read(self.ask({"op": "reset"}))

    def move(self, direction: Direction) -> Reply:
        return self._read(self.ask({"op": "move", "direction": direction.word}))

    def load(self, board: Board) -> Reply | None:
        reply = self.ask({"op": "load", "board": [list(row) for row in board.rows]})
        return None if reply.get("unsupported") else self._read(reply)

    def keep_playing(self) -> Reply:
        return self._read(self.ask({"op": "keep_playing"}))

    def ask(self, request: Request) -> Mapping[str, Any]:
        self._request = request
        self.requests += 1
        try:
            reply = self._answer(request)
        except BadReply as problem:
            self.refuse(problem)
        if not isinstance(reply, Mapping):
            self.refuse(BadReply(f"its reply is not an object but {_shown(reply)}"))
        if reply.get("error") and "board" not in reply:
            remedy = str(reply.get("remedy", _MEND))
            self.refuse(
                BadReply(
                    printable(str(reply["error"])[:500]), printable(remedy[:500]), crashed=reply.get("crashed") is True
                )
            )
        return reply

    def refuse(self, problem: BadReply) -> NoReturn:
        error = Misbehaviour(self.name, problem.cause, problem.remedy, json.dumps(self._request), self._stop())
        error.crashed = problem.crashed
        raise error from problem.__cause__

    def _read(self, reply: Mapping[str, Any]) -> Reply:
        try:
            return _parse(reply, self._size, self._required)
        except BadReply as problem:
            self.refuse(problem)


def _parse(reply: Mapping[str, Any], size: Size | None, required: list[str]) -> Reply:
    for key in required:
        if reply.get(key) is None:
            raise BadReply(f'its reply has no "{key}": {_shown(reply)}')
    board = _board(reply["board"])
    rows = board.rows if board else _rows(reply["board"])
    if size and size != (len(rows), len(rows[0])):
        cause = "its board is {}x{}, but the first was {}x{}".format(len(rows), len(rows[0]), *size)
        raise BadReply(cause, "Keep one size throughout")
    score = reply.get("score")
    if score is not None and (type(score) not in (int, float) or not abs(score) < _LARGEST_NUMBER):
        raise BadReply(f'its "score" is {_shown(score)}, not a number that a game could give')
    return Reply(
        rows=rows,
        board=board or _board(rows),
        score=score,
        over=_flag(reply, "over"),
        won=_flag(reply, "won"),
        legal=_legal(reply.get("legal")),
        truncated=bool(_flag(reply, "truncated")),
        draws=_draws(reply.get("draws")),
    )


def _rows(value: Any) -> Rows:
    """Rows of whole numbers, which need not be tiles: a wrong tile is a finding, and a wrong shape is not."""
    if not isinstance(value, list | tuple) or not value or not all(isinstance(row, list | tuple) for row in value):
        raise BadReply(f'its "board" is not a list of rows but {_shown(value)}')
    if len({len(row) for row in value}) > 1:
        raise BadReply(f'the rows of its "board" differ in length: {_shown(value)}')
    if max(len(value), len(value[0])) > MAX_SIDE or len(value) * len(value[0]) < 2:
        remedy = f"Deal at least two cells, and no side above {MAX_SIDE}"
        raise BadReply(f'its "board" is {len(value)}x{len(value[0])}', remedy)
    return tuple(tuple(map(_whole, row)) for row in value)


def _whole(cell: Any) -> int:
    if cell is None:
        return 0
    if type(cell) not in (int, float) or not abs(cell) < _LARGEST_NUMBER or cell != math.floor(cell):
        raise BadReply(f'its "board" holds {_shown(cell)}, which is not a whole number that a game could give')
    return int(cell)


def _board(rows: Any) -> Board | None:
    try:
        return Board(rows)
    except InputError:
        return None


def _flag(reply: Mapping[str, Any], key: str) -> bool | None:
    value = reply.get(key)
    if value not in (None, True, False):
        raise BadReply(f'its "{key}" is {_shown(value)}, not true or false')
    return None if value is None else bool(value)


_DIRECTIONS = {key: way for way in Direction for key in (way.word, way.letter.lower(), int(way))}


def _legal(value: Any) -> list[Direction] | None:
    """Directions by name or number, or four flags. No list of four different directions holds only 0s and 1s."""
    if value is None:
        return None
    try:
        if isinstance(value, Mapping):
            value = [key for key, allowed in value.items() if allowed]
        if len(value) == len(Direction) and all(flag in (0, 1) for flag in value):
            return [way for way in Direction if value[way]]
        return sorted({_DIRECTIONS[way.lower() if isinstance(way, str) else operator.index(way)] for way in value})
    except (KeyError, TypeError):
        raise BadReply(f'its "legal" is {_shown(value)}', 'List directions, such as ["up", "left"]') from None


def _draws(value: Any) -> list[float] | None:
    """What `Math.random` gave, as a fork's runner reports it."""
    return value if isinstance(value, list) and all(type(draw) is float and 0 <= draw < 1 for draw in value) else None


def _texts(value: Any) -> list[str]:
    return [str(text)[:500] for text in value[:20]] if isinstance(value, list) else []


def _shown(value: Any, most: int = 120) -> str:
    text = json.dumps(value, default=repr, skipkeys=True)
    return text[:most] + ("..." if len(text) > most else "")
