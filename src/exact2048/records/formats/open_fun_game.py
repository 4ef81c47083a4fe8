"""2048 Open Fun Game: a JSON header, and plies that are each one spawn or one slide."""

import math
from array import array
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from exact2048.errors import InputError
from exact2048.records.certainty import STATED, Reading
from exact2048.records.jsontext import COUNT, JsonReader, Shape, checked
from exact2048.records.playback import play_back
from exact2048.records.record import UNKNOWN_TIME, Record, note
from exact2048.records.refusals import check_count, damaged, unsupported, within
from exact2048.rules import Board, Direction, Spawn
from exact2048.rules.limits import MAX_EXPONENT, MAX_SIDE
from exact2048.rules.notation import fold
from exact2048.text import counted, quoted

_TYPES = ("org.andstatus.game2048:GameRecord:1", "org.andstatus.game2048:GameRecord:2")
_DIRECTIONS = {direction.word: direction for direction in Direction}
_SLIDE: Shape = {"seconds": range(2**40 + 1), "retries": range(2**31 + 1)}
_SPAWN: Shape = {"moves": [{"first": {"piece": range(1, 3), "square": {"x": range(MAX_SIDE), "y": range(MAX_SIDE)}}}]}
_MAX_TRIALS = 20_000
_OTHER_SETTINGS = (
    "2048 Open Fun Game has settings that allow blocked slides and repeated merges, and its files do not record them. "
    "A game played with one of them breaks the original's rule without any cheating."
)


class _Plies:
    """Plies, reduced to what a replay needs as they are read. Spawns and slides alternate, a spawn first."""

    def __init__(self) -> None:
        self.spawns, self.directions, self.times = bytearray(), bytearray(), array("q")
        """A spawn has three bytes: its row, its column, and 1 for a 4."""
        self.retries = self.seconds = 0
        self.gaps: list[int] = []
        """The moves, counted from 0, whose spawns the program dropped when a later move was undone and replaced."""

    @property
    def awaits_spawn(self) -> bool:
        return len(self.spawns) == 3 * len(self.directions)

    def add(self, ply: Any) -> None:
        kind = checked(checked(ply, dict).get("ply", ply.get("moveEnum", "place")), str)
        if kind != "place" and kind not in _DIRECTIONS:
            raise unsupported(f"a ply of the kind {quoted(kind)}")
        if kind != "place" and ply.get("retries") and self.spawns and self.awaits_spawn:
            self.gaps.append(len(self.directions) - 1)
            self.spawns += bytes(3)
        if (kind == "place") != self.awaits_spawn:
            raise damaged("spawns and slides do not alternate, which this program's undo can cause")
        if kind == "place":
            if len(checked(ply, _SPAWN)["moves"]) != 1:
                raise damaged("a spawn must place exactly one tile")
            tile = ply["moves"][0]["first"]
            self.spawns.extend([tile["square"]["y"], tile["square"]["x"], tile["piece"] - 1])
            return
        slide = checked({"seconds": self.seconds, "retries": 0} | ply, _SLIDE)
        self.directions.append(_DIRECTIONS[kind])
        check_count(len(self.directions))
        self.times.append(max(1000 * (slide["seconds"] - self.seconds), UNKNOWN_TIME))
        self.seconds, self.retries = slide["seconds"], self.retries + slide["retries"]


def read(text: str) -> Reading[Record]:
    header: dict[str, Any] = {}
    plies = _Plies()
    for number, ply in enumerate(_plies(JsonReader(text), header), 1):
        with within(f"ply {number:,}"):
            plies.add(ply)
    final = checked(header, {"finalBoard": {"pieces": [range(MAX_EXPONENT + 1)]}})["finalBoard"]
    side = math.isqrt(count := len(final["pieces"]))
    if side * side != count or not 2 <= side <= MAX_SIDE:
        raise damaged(f"{count:,} of them make no square board", "pieces")
    board = Board.from_exponents(fold(final["pieces"], (side, side)))
    if plies.awaits_spawn:
        raise damaged("its last slide has no spawn" if plies.spawns else "it has no plies")
    rows, columns, fours = (bytes(plies.spawns[at::3]) for at in range(3))
    for position, square in enumerate(zip(rows, columns, strict=True)):
        if max(square) >= side:
            raise damaged("the spawn is off the board", f"ply {2 * position + 1:,}")
    notes = {"note": header.get("note"), "started": header.get("start")}
    record = Record(
        size=board.size,
        opening=(Spawn((rows[0], columns[0]), 4 if fours[0] else 2),),
        directions=bytes(plies.directions),
        cells=bytes(row * side + column for row, column in zip(rows, columns, strict=True))[1:],
        fours=fours[1:],
        times=plies.times or None,
        retries=plies.retries,
        stated_score=None if "score" not in final else checked(final["score"], COUNT, "score"),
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
    if not end.fault and end.board != board:
        raise damaged("its plies do not lead to its finalBoard, so some are missing or changed")
    return Reading(record, STATED, (_OTHER_SETTINGS,) if end.fault else ())


def _plies(reader: JsonReader, header: dict[str, Any]) -> Iterator[Any]:
    """Layout 1 lists them inside the `header`, which is filled on the way. In layout 2 they follow it, one by one."""
    for key in reader.keys():  # noqa: SIM118
        if key == "playersMoves":
            yield from (reader.value() for _ in reader.items())
            continue
        value = reader.value()
        if key == "type" and value not in _TYPES:
            cause = f"{quoted(str(value), 60)} is not a layout that this exact2048 reads"
            raise InputError("type", cause, "Upgrade exact2048")
        if key in ("finalBoard", "note", "start"):
            header[key] = value
    while not reader.finished:
        yield reader.value()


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
