"""The requests and replies through which every implementation is checked."""

import json
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any

import msgspec

from exact2048.conformance.report import Report
from exact2048.errors import InputError
from exact2048.rules import Board, Direction, Spawn
from exact2048.rules.board import Rows
from exact2048.rules.limits import MAX_SIDE
from exact2048.text import printable, quoted

Request = dict[str, Any]
Answer = Callable[[Request], Any]
Batch = Callable[[list[Request]], Iterator[Any]]
Exchange = tuple[Request, Any]

RESET = {"op": "reset"}
MOVES = [{"op": "move", "direction": direction.word} for direction in Direction]
UNSUPPORTED = {"unsupported": True}

_BATCH = 100
_REPLY_FORM = 'Reply like {"board": [[0, 2], [4, 0]], "score": 0, "over": false}, with tile values by row'
MEND = "Mend that, and check again"
_EXCEPTION = re.compile(r"[\w.]*(Error|Exception)\b")
_DIRECTIONS = {key: way for way in Direction for key in (way.word, way.letter.lower(), int(way))}
_IN_RANGE = msgspec.Meta(gt=-(2**62), lt=2**62)


class Misbehaviour(InputError):
    """The game under test crashed, hung or broke the protocol."""

    report: Report | None = None
    """All that could be judged, if the game got as far as showing a board."""

    def __init__(self, cause: str, remedy: str = _REPLY_FORM, crashed: bool = False) -> None:
        """It `crashed` if it raised an error or exited, so that starting it again is worth a try."""
        super().__init__("", cause, remedy)
        self.args = cause, remedy, crashed  # so that it survives pickling from a worker
        self.crashed, self.request, self.stderr = crashed, Request(), ""

    def in_brief(self) -> str:
        """The cause, with the exception that it printed, or else its last line, unless the cause names that."""
        lines = self.stderr.splitlines() or [""]
        last = next((line for line in reversed(lines) if _EXCEPTION.match(line)), lines[-1])
        return self.cause if last.partition(":")[0] in self.cause else f"{self.cause}, after printing: {last[:200]}"

    def __str__(self) -> str:
        lines = [super().__str__(), f"Last request: {json.dumps(self.request)}"]
        if self.stderr:
            lines += ["Its standard error ended with:", *(f"  {printable(line)}" for line in self.stderr.splitlines())]
        return "\n".join(lines)


class Reply(msgspec.Struct, dict=True, rename={"cells": "board", "draws": "random_draws"}):
    """Its numbers need not be tiles: a wrong tile is a finding, and a wrong shape is not."""

    cells: tuple[tuple[int | None, ...], ...]
    score: Annotated[int, _IN_RANGE] | Annotated[float, _IN_RANGE] | None = None
    over: bool | None = None
    won: bool | None = None
    legal: Any = None
    """As it was written, and then as a list of directions."""
    truncated: bool | None = None
    draws: list[float] | None = None
    """What `Math.random` gave, as a fork's runner reports it."""

    def __post_init__(self) -> None:
        values: set[Any] = set().union(*self.cells)
        self.rows: Rows = self.cells  # type: ignore[assignment]
        if None in values:
            self.rows = tuple(tuple(cell or 0 for cell in row) for row in self.cells)
        self.largest: int = max(values - {None}, default=0)
        try:
            self.board: Board | None = Board(self.rows)
        except InputError:  # one of its numbers is no tile
            self.board = None


def load_request(board: Board) -> Request:
    return {"op": "load", "board": list(map(list, board.rows))}


def differences(board: Board, rows: Rows) -> list[Spawn]:
    """What `rows` holds wherever it is not `board`."""
    return [
        Spawn((row, column), tile)
        for row, ours in enumerate(board.rows)
        if ours != rows[row]
        for column, tile in enumerate(rows[row])
        if tile != ours[column]
    ]


class Subject:
    """The game under test, behind a function that answers requests, and one that stops it and gives its errors.

    Its first reply may hold `notes` for the report, and `can_keep_playing` if it understands that request. A fork
    also answers a `batch` of requests, as far as it sees fit.
    """

    def __init__(self, name: str, answer: Answer, stop: Callable[[], str] = str, batch: Batch | None = None) -> None:
        self.name, self._answer, self._stop, self._batch = printable(name), answer, stop, batch
        self.requests, self.is_fork = 0, batch is not None
        self._ahead: Exchange | None = None
        self._coming: Iterator[Exchange] = iter(())
        self._widths: list[int] = []
        try:
            first = self.ask(RESET)
            self._required = [key for key in ("score", "over") if first.get(key) is not None]
            self.first = self._read(first)
            if any(1 in row for row in self.first.rows):
                raise Misbehaviour("its opening holds a 1", "Reply with tile values (2, 4, 8), not exponents")
        except Misbehaviour as error:
            self.stop_for(error)
            raise
        self.size = len(self._widths), self._widths[0]
        notes = first.get("notes")
        self.notes = [str(text)[:500] for text in notes[:20]] if isinstance(notes, list) else []
        self.can_keep_playing, self.started_by_page = first.get("can_keep_playing"), first.get("started_by_page")

    def stop_for(self, error: Misbehaviour) -> None:
        """Stop the game, and add to the error its name, the last request and what it wrote to standard error."""
        self._ahead, self._coming = None, iter(())
        error.place, error.request, error.stderr = self.name, self._request, self._stop()

    def state_after(self, request: Request) -> Reply:
        return self._read(self.ask(request))

    def load(self, board: Board) -> Reply | None:
        reply = self.ask(load_request(board))
        return None if reply.get("unsupported") else self._read(reply)

    def send_ahead(self, requests: Callable[[], Iterable[Request]]) -> None:
        """Have a fork answer the likely next requests in one exchange, since an exchange costs more than a move.

        A move may give an `order` of directions, of which the runner takes the first that is not blocked. The replies
        wait until they are asked for. Any other request drops them, so it must not be a move.
        """
        if self._batch and not self._next_ahead():
            sent = list(islice(requests(), _BATCH))
            replies = zip(self._batch(sent), sent, strict=False)
            self._coming = ((MOVES[reply["direction"]] if "order" in one else one, reply) for reply, one in replies)

    def direction_ahead(self) -> Direction | None:
        """The next move, if the runner has made it already."""
        return _DIRECTIONS.get(ahead[0].get("direction", "")) if (ahead := self._next_ahead()) else None

    def ask(self, request: Request) -> Mapping[str, Any]:
        ahead, self._ahead = self._next_ahead(), None
        if ahead and ahead[0] != request:
            list(self._coming)  # the rest is read, and dropped
            ahead = None
        self._request = request
        self.requests += 1
        reply = ahead[1] if ahead else self._answer(request)
        if not isinstance(reply, dict):
            raise Misbehaviour(f"its reply is not an object but {_shown(reply)}")
        if reply.get("error") and "board" not in reply:
            cause, remedy = (printable(str(text)[:500]) for text in (reply["error"], reply.get("remedy", MEND)))
            raise Misbehaviour(cause, remedy, reply.get("crashed") is True)
        return reply

    def _next_ahead(self) -> Exchange | None:
        if not self._ahead:
            self._request = {"op": "batch"}  # if the runner dies now, no single move is to blame
            self._ahead = next(self._coming, None)
        return self._ahead

    def _read(self, written: Mapping[str, Any]) -> Reply:
        for key in self._required:
            if written.get(key) is None:
                raise Misbehaviour(f'its reply has no "{key}": {_shown(written)}')
        try:
            reply = msgspec.convert(written, Reply, strict=False)
        except msgspec.ValidationError as error:
            raise Misbehaviour(f"its reply {_shown(written)} has the wrong form ({error})") from None
        if (widths := list(map(len, reply.rows))) != self._widths or not widths:
            self._set_size(widths)
        reply.legal = None if reply.legal is None else _legal(reply.legal)
        return reply

    def _set_size(self, widths: list[int]) -> None:
        if len(set(widths)) > 1:
            raise Misbehaviour('the rows of its "board" differ in length')
        size = f"{len(widths)}x{max(widths, default=0)}"
        if sum(widths) < 2 or max(len(widths), *widths) > MAX_SIDE:
            raise Misbehaviour(f'its "board" is {size}', f"Deal at least two cells, and no side above {MAX_SIDE}")
        if self._widths:
            raise Misbehaviour("its board is {}, but the first was {}x{}".format(size, *self.size), "Keep one size")
        self._widths = widths


def _legal(value: Any) -> list[Direction]:
    """Directions by name or number, or four flags. No list of four different directions holds only 0s and 1s."""
    with suppress(KeyError, TypeError):
        if isinstance(value, Mapping):
            value = [key for key, allowed in value.items() if allowed]
        if len(value) == len(Direction) and all(flag in (0, 1) for flag in value):
            return [way for way in Direction if value[way]]
        return sorted({_DIRECTIONS[way.lower() if isinstance(way, str) else operator.index(way)] for way in value})
    raise Misbehaviour(f'its "legal" is {_shown(value)}', 'List directions, such as ["up", "left"]')


def _shown(value: Any) -> str:
    return quoted(json.dumps(value, default=repr, skipkeys=True), 120)
