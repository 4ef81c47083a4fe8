"""2048 Open Fun Game: a JSON header, and plies that are each one spawn or one slide."""

import math
from array import array
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from exact2048.errors import InputError
from exact2048.records.certainty import STATED, Reading
from exact2048.records.jsontext import JsonReader, number, typed
from exact2048.records.notes import note
from exact2048.records.playback import play_back
from exact2048.records.record import UNKNOWN_TIME, Record
from exact2048.records.refusals import check_count, damaged, unsupported
from exact2048.rules import Board, Direction, Spawn
from exact2048.rules.limits import MAX_EXPONENT, MAX_SIDE
from exact2048.rules.notation import fold
from exact2048.text import counted, quoted

_TYPES = ("org.andstatus.game2048:GameRecord:1", "org.andstatus.game2048:GameRecord:2")
_DIRECTIONS = {direction.word: direction for direction in Direction}
_MAX_TRIALS = 20_000
_OTHER_SETTINGS = (
    "2048 Open Fun Game has settings that allow blocked slides and repeated merges, and its files do not record them. "
    "A game played with one of them breaks the original's rule without any cheating."
)


@dataclass
class _Plies:
    """Plies, reduced to what a replay needs as they are read. Spawns and slides alternate, a spawn first."""

    rows: bytearray = field(default_factory=bytearray)
    columns: bytearray = field(default_factory=bytearray)
    fours: bytearray = field(default_factory=bytearray)
    directions: bytearray = field(default_factory=bytearray)
    times: "array[int]" = field(default_factory=lambda: array("q"))
    retries: int = 0
    seconds: int = 0
    gaps: list[int] = field(default_factory=list)
    """The moves, counted from 0, whose spawns the program dropped when a later move was undone and replaced."""

    def add(self, value: Any) -> None:
        place = f"ply {len(self.fours) + len(self.directions) - len(self.gaps) + 1:,}"
        ply = typed(value, dict, place)
        kind = typed(ply.get("ply", ply.get("moveEnum", "place")), str, place)
        if kind != "place" and kind not in _DIRECTIONS:
            raise unsupported(f"a ply of the kind {quoted(kind)}", place)
        if kind != "place" and ply.get("retries") and 0 < len(self.fours) == len(self.directions):
            self.gaps.append(len(self.directions) - 1)
            for column in (self.rows, self.columns, self.fours):
                column.append(0)
        if (kind == "place") != (len(self.fours) == len(self.directions)):
            raise damaged("spawns and slides do not alternate, which this program's undo can cause", place)
        if kind == "place":
            self._spawn(typed(ply.get("moves"), list, f"{place}, moves"), place)
            return
        self.directions.append(_DIRECTIONS[kind])
        check_count(len(self.directions))
        seconds = number(ply.get("seconds", self.seconds), f"{place}, seconds", most=2**40)
        self.times.append(1000 * (seconds - self.seconds) if seconds >= self.seconds else UNKNOWN_TIME)
        self.seconds = seconds
        self.retries += number(ply.get("retries", 0), f"{place}, retries", most=2**31)

    def _spawn(self, steps: list[Any], place: str) -> None:
        if len(steps) != 1:
            raise damaged("a spawn must place exactly one tile", place)
        tile = typed(typed(steps[0], dict, f"{place}, moves").get("first"), dict, f"{place}, first")
        square = typed(tile.get("square"), dict, f"{place}, square")
        self.fours.append(number(tile.get("piece"), f"{place}, piece", 1, 2) - 1)
        self.rows.append(number(square.get("y"), f"{place}, y", most=MAX_SIDE - 1))
        self.columns.append(number(square.get("x"), f"{place}, x", most=MAX_SIDE - 1))


def read(text: str) -> Reading[Record]:
    header, plies = _read(text)
    final = typed(header.get("finalBoard"), dict, "finalBoard")
    board = _board(typed(final.get("pieces"), list, "pieces"))
    side = board.size[0]
    if len(plies.fours) == len(plies.directions):
        raise damaged("its last slide has no spawn" if plies.fours else "it has no plies")
    for position, square in enumerate(zip(plies.rows, plies.columns, strict=True)):
        if max(square) >= side:
            raise damaged("the spawn is off the board", f"ply {2 * position + 1:,}")
    notes = {"note": header.get("note"), "started": header.get("start")}
    record = Record(
        size=board.size,
        opening=(Spawn((plies.rows[0], plies.columns[0]), 4 if plies.fours[0] else 2),),
        directions=bytes(plies.directions),
        cells=bytes(row * side + column for row, column in zip(plies.rows, plies.columns, strict=True))[1:],
        fours=bytes(plies.fours[1:]),
        times=plies.times or None,
        retries=plies.retries,
        stated_score=None if "score" not in final else number(final["score"], "score"),
        halved_score=True,
        notes={name: note(value) for name, value in notes.items() if value and isinstance(value, str)},
    )
    if plies.gaps:
        remark = (
            f"After undo, 2048 Open Fun Game left {counted(len(plies.gaps), 'spawn')} out of the file. "
            "The moves that follow and the final board were used to fill in what is missing."
        )
        return Reading(_with_missing_spawns(record, plies.gaps, board), STATED, (remark,))
    end = play_back(record)
    if end.fault:
        return Reading(record, STATED, (_OTHER_SETTINGS,))
    if end.board != board:
        raise damaged("its plies do not lead to its finalBoard, so some are missing or changed")
    return Reading(record, STATED)


def _read(text: str) -> tuple[dict[str, Any], _Plies]:
    """Layout 1 lists the plies inside the header. In layout 2 they follow it, one JSON value after another."""
    reader, header, plies = JsonReader(text), {}, _Plies()
    for key in reader.keys():  # noqa: SIM118
        if key == "playersMoves":
            for _ in reader.items():
                plies.add(reader.value())
            continue
        value = reader.value()
        if key == "type" and value not in _TYPES:
            cause = f"{quoted(str(value), 60)} is not a layout that this exact2048 reads"
            raise InputError("type", cause, "Upgrade exact2048")
        if key in ("finalBoard", "note", "start"):
            header[key] = value
    while not reader.finished:
        plies.add(reader.value())
    return header, plies


def _board(pieces: list[Any]) -> Board:
    side = math.isqrt(len(pieces))
    if side * side != len(pieces) or not 2 <= side <= MAX_SIDE:
        raise damaged(f"{len(pieces):,} of them make no square board", "pieces")
    return Board.from_exponents(fold([number(piece, "pieces", most=MAX_EXPONENT) for piece in pieces], (side, side)))


def _with_missing_spawns(record: Record, gaps: list[int], final: Board) -> Record:
    """Try every spawn in each gap, and keep those after which the recorded moves stay legal up to the next."""
    lost = InputError(
        f"move {gaps[0] + 1:,}",
        "after undo, 2048 Open Fun Game left a spawn out of the file, and it cannot be worked out from the rest",
        "Give the final board and the score to `exact2048 score`",
    )
    before = play_back(record.first(gaps[0]))
    ways: dict[Board, tuple[tuple[int, int], ...]] = {} if before.fault else {before.board: ()}
    trials = 0
    for gap, end in zip(gaps, [*gaps[1:], len(record.directions)], strict=True):
        moves, cells, fours = record.directions[gap:end], record.cells[gap + 1 : end], record.fours[gap + 1 : end]
        starts, ways = ways, {}
        for start, spawns in starts.items():
            for (row, column), four in product(start.slide(moves[0]).board.empty_cells(), (0, 1)):
                if (trials := trials + 1) > _MAX_TRIALS:
                    raise lost
                cell = row * record.size[1] + column
                trial = play_back(
                    Record(record.size, (), start, 0, moves, bytes([cell]) + cells, bytes([four]) + fours)
                )
                if not trial.fault:
                    ways.setdefault(trial.board, (*spawns, (cell, four)))
    if final not in ways:
        raise lost
    all_cells, all_fours = bytearray(record.cells), bytearray(record.fours)
    for gap, spawn in zip(gaps, ways[final], strict=True):
        all_cells[gap], all_fours[gap] = spawn
    return replace(record, cells=bytes(all_cells), fours=bytes(all_fours))
