"""The original game's save: the JSON that it keeps in the browser under `gameState`."""

from typing import Any

from exact2048.errors import InputError
from exact2048.records.document import Position
from exact2048.records.jsontext import JsonReader, number, typed
from exact2048.records.refusals import damaged
from exact2048.rules import Board
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.limits import TILES, board_size
from exact2048.text import quoted


def parse(text: str) -> Position:
    save = save_object(text)
    if "gameState" in save:  # all of the browser's storage was copied
        state = save["gameState"]
        save = save_object(state) if isinstance(state, str) else typed(state, dict, "gameState")
    score = stated_score(save)
    grid = typed(save.get("grid"), dict, "grid")
    side, _ = board_size(number(grid.get("size"), "size"))
    columns = typed(grid.get("cells"), list, "cells")
    if len(columns) != side or any(len(typed(column, list, "cells")) != side for column in columns):
        raise damaged(f"they are not {side} columns of {side}", "cells")
    won, keep_playing, over = (
        None if save.get(key) is None else typed(save[key], bool, key) for key in ("won", "keepPlaying", "over")
    )
    return Position(
        Board([_tile(columns[x][y], x, y) for x in range(side)] for y in range(side)),
        score=score,
        won=won,
        keep_playing=keep_playing,
        over=over,
    )


def false_flags(save: Position) -> tuple[str, ...]:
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


def stated_score(save: dict[str, Any]) -> int:
    if isinstance(score := save.get("score"), str):
        cause = f"it is the text {quoted(score)}, and no game writes its score as text"
        raise InputError(
            "score", cause, "Ask for the save as the game wrote it: this one was made or changed elsewhere"
        )
    return number(score, "score")


def stated_tile(value: Any, place: str) -> int:
    if typed(value, int, place) not in TILES:
        raise damaged(f"{quoted(str(value))} is not a tile", place)
    return int(value)


def save_object(text: str) -> dict[str, Any]:
    reader = JsonReader(text)
    value = reader.value()
    reader.finish()
    return typed(value, dict, "gameState")


def _tile(entry: Any, x: int, y: int) -> int:
    if entry is None:
        return 0
    place = f"cells[{x}][{y}]"
    if typed(entry, dict, place).get("position") != {"x": x, "y": y}:
        raise damaged("its position contradicts its place", place)
    return stated_tile(entry.get("value"), f"{place}.value")
