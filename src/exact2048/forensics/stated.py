"""Tiles as a person states them: with their cells, or as a bare list."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from exact2048.errors import InputError
from exact2048.forensics.conditions import SPAWNED_TILES
from exact2048.rules import Board, notation
from exact2048.rules.limits import TILES, Size, board_size, whole_number

USUAL_SIZE = (4, 4)
_LARGEST_NUMBER = 10**40

Stated = Board | str | Iterable[int]
"""A board, its text, or a tile set."""


class StatedTiles(NamedTuple):
    tiles: tuple[int, ...]
    """Largest first."""
    size: Size
    board: Board | None


def read_tiles(stated: Stated, size: int | Size | None) -> StatedTiles:
    """One row or one column of text is a tile set, unless `size` says that the board has that shape."""
    wanted = None if size is None else board_size(size)
    if isinstance(stated, str):
        rows = notation.parse_rows(stated, wanted)
        shape = len(rows), len(rows[0])
        stated = [tile for row in rows for tile in row] if 1 in shape and shape != wanted else Board(rows)
    if not isinstance(stated, Board):
        return _tile_set(stated, wanted or USUAL_SIZE)
    if wanted not in (None, stated.size):
        raise InputError("board", "it is {}x{}, not of the size given".format(*stated.size), "Leave out the size")
    if not stated.tiles:
        raise InputError("board", "it has no tiles", "Give the tiles that the game shows")
    return StatedTiles(stated.tiles, stated.size, stated)


def read_number(stated: int | str, place: str, *, signed: bool = False) -> int:
    if not isinstance(stated, str):
        return whole_number(stated, place, -_LARGEST_NUMBER if signed else 0, _LARGEST_NUMBER)
    if signed and (negative := re.fullmatch(r"\s*[-−](\d.*)", stated)):
        return -notation.parse_number(negative[1], place)
    return notation.parse_number(stated, place)


def read_size(stated: int | Size | str | None) -> Size | None:
    if isinstance(stated, str):
        return notation.parse_size(stated) if stated.strip() else None
    return None if stated is None else board_size(stated)


def read_tile(stated: int | str | None) -> int | None:
    if stated is None or not str(stated).strip():
        return None
    tile = read_number(stated, "top tile")
    if tile not in TILES:
        raise InputError("top tile", f"{tile} is not a tile", "Give the largest tile, such as 2048")
    return tile


def _tile_set(stated: Iterable[int], size: Size) -> StatedTiles:
    tiles = sorted(filter(None, (whole_number(tile, "tile", 0, max(TILES)) for tile in stated)), reverse=True)
    for tile in tiles:
        if tile not in TILES:
            raise InputError("tiles", f"{tile} is not a tile", notation.TILE_REMEDY)
    if len(tiles) > size[0] * size[1]:
        cause = f"{len(tiles)} tiles do not fit on a {size[0]}x{size[1]} board"
        raise InputError("tiles", cause, "Give the board's size, or write its rows between slashes")
    if SPAWNED_TILES.isdisjoint(tiles):
        cause = "the list is incomplete, since every board has a 2 or a 4"
        raise InputError("tiles", cause, "Give the rest of the tiles, the small ones too, or give only the top tile")
    return StatedTiles(tuple(tiles), size, None)
