"""The JSON in which the original game and 2048verse keep a position in the browser."""

from typing import Any

from exact2048.errors import InputError
from exact2048.records.document import Document, Position
from exact2048.records.jsontext import COUNT, MAX_VALUE_CHARACTERS, JsonReader, Nullable, Shape, checked
from exact2048.records.refusals import check_count, damaged, within
from exact2048.rules import Board
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.limits import TILES, board_size
from exact2048.text import quoted

_FLAGS = "won", "keepPlaying", "over"
_ORIGINAL: Shape = {"grid": {"size": COUNT, "cells": [list]}, **dict.fromkeys(_FLAGS, Nullable(bool))}


def original(text: str) -> Document:
    """What the original stores under `gameState`."""
    save = _object(text)
    if "gameState" in save:  # all of the browser's storage was copied
        state = save["gameState"]
        save = _object(state) if isinstance(state, str) else checked(state, dict, "gameState")
    score, grid = _score(save), checked(save, _ORIGINAL)["grid"]
    (side, _), columns = board_size(grid["size"]), grid["cells"]
    if {len(columns), *map(len, columns)} != {side}:
        raise damaged(f"they are not {side} columns of {side}", "cells")
    board = Board([_tile(columns[x][y], x, y) for x in range(side)] for y in range(side))
    position = Position(board, score, False, *map(save.get, _FLAGS))
    return Document("original-save", position, _false_flags(position))


def verse(text: str) -> Document:
    """Its shape is known only from a program that reads it, sltlala/2048verse-ai."""
    save = _object(text)
    with within("boardState"):
        rows = checked(save.get("boardState"), [[Nullable({"value": Nullable(int)})]])
        board = Board([(cell or {}).get("value") or 0 for cell in row] for row in rows)
    return Document("verse-save", Position(board, _score(save)))


def _object(text: str) -> Any:
    check_count(len(text), MAX_VALUE_CHARACTERS, "characters in a save")
    reader = JsonReader(text)
    value = reader.value()
    reader.finish()
    return checked(value, dict, "gameState")


def _score(save: dict[str, Any]) -> int:
    if isinstance(score := save.get("score"), str):
        remedy = "Ask for the save as the game wrote it: this one was made or changed elsewhere"
        raise InputError("score", f"it is the text {quoted(score)}, and no game writes its score as text", remedy)
    return int(checked(score, COUNT, "score"))


def _tile(entry: Any, x: int, y: int) -> int:
    if entry is None:
        return 0
    with within(f"cells[{x}][{y}]"):
        if checked(entry, {"value": int}).get("position") != {"x": x, "y": y}:
            raise damaged("its position contradicts its place")
        if entry["value"] not in TILES:
            raise damaged(f"{quoted(str(entry['value']))} is not a tile")
    return int(entry["value"])


def _false_flags(save: Position) -> tuple[str, ...]:
    """Where a save contradicts its own board. Forks may win at another tile, so these are remarks and no verdict."""
    top = max(save.board.tiles, default=0)
    found = [
        (save.over and not save.board.over, "says that the game is over, but its board still has a move"),
        (save.over is False and save.board.over, "says that the game is not over, but its board has no move left"),
        (save.won and top < WINNING_TILE, f"says that the game is won, but its largest tile is {top}"),
        (save.won is False and top >= WINNING_TILE, f"says that the game is not won, but it has a tile of {top}"),
        (save.keep_playing and save.won is False, "says that play went on after a win, but also that there was none"),
    ]
    return tuple(f"The save {what}. The original game never writes that." for false, what in found if false)
