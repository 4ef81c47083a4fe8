"""Where games start and stop. An argument named `board` holds tile values; `boards` and `exponents` hold exponents."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from exact2048.errors import InputError
from exact2048.rules import Board
from exact2048.rules.limits import MAX_EXPONENT, TILES, Size, playable_size
from exact2048.simulation.arrays import Boards, checked_boards, checked_count, integers, outside, warn

TileValues = Board | str | ArrayLike
"""A Board, its text or its rows of tile values, or a list or an array of these."""

_TILES = np.array([0, *sorted(TILES)])


def start_of_games(
    size: int | Size | None, board: TileValues | None, exponents: ArrayLike | None = None, name: str = "exponents"
) -> tuple[Size, Boards | None]:
    """The size, and the positions that `board` or the argument `name` gives, if any, as a new array of boards."""
    size = None if size is None else playable_size(size)
    if board is None and exponents is None:
        return size or (4, 4), None
    if board is not None and exponents is not None:
        raise InputError("board", f"it was given together with `{name}`", "Give one of the two")
    if exponents is None:
        place, found = "board", _exponents_of(board, size, name)
    else:
        place, found = name, checked_boards(exponents, name, wary=True)
    if found.ndim not in (2, 3):
        raise InputError(place, f"the shape is {found.shape}", "Give one board, or an array of boards")
    if size not in (None, own := playable_size(found.shape[-2:])):
        cause = "it is {}x{}, but the size is {}x{}".format(*own, *size or own)
        raise InputError(place, cause, "Make them agree")
    if not found.any(axis=(-2, -1)).all():
        raise InputError(place, "a board has no tile, so nothing can move", "Leave it out for an ordinary opening")
    return own, found.reshape(-1, *own).copy()


def for_games(starts: Boards, count: int, mask: NDArray[np.bool_] | None = None) -> Boards:
    """A board for each of `count` games, or for those of them in `mask`: from one board, or from one for each."""
    wanted = count if mask is None else int(mask.sum())
    if mask is not None and len(starts) == count:
        return starts[mask]
    if len(starts) not in (1, wanted):
        remedy = f"Give one board, or one for each of the {wanted:,} games. numpy.repeat can repeat each board"
        raise InputError("boards", f"there are {len(starts):,} of them", remedy)
    return np.broadcast_to(starts, (wanted, *starts.shape[1:]))


def target_exponent(target: Any) -> int | None:
    if target is None:
        return None
    tile = checked_count(target, "target")
    if tile not in TILES:
        raise InputError("target", f"{tile:,} is not a tile", "Give the tile's value, such as 2048, not its exponent")
    return tile.bit_length() - 1


def made_target(boards: Boards, starts: Boards | None, target: int) -> NDArray[np.bool_]:
    """Whether each game has made a new tile of the `target` exponent, since its start or else from an empty board.

    Nothing else adds to the sum of the tiles of that size and above, and nothing takes from it.
    """
    worth = 1 << np.arange(63, dtype=np.int64) >> target  # in tiles of that size, so smaller ones count for nothing
    before = 0 if starts is None else worth[starts].sum(axis=(-2, -1))
    return np.asarray(worth[boards].sum(axis=(-2, -1)) > before)


def _exponents_of(board: Any, size: Size | None, name: str) -> Boards:
    remedy = f"Give tile values (0, 2, 4, 8, ...). Observations and batches hold exponents: pass those as `{name}`"
    tiles = _tile_values(board, size, remedy)
    exponents = np.minimum(np.searchsorted(_TILES, tiles), MAX_EXPONENT).astype(np.uint8)
    if (wrong := _TILES[exponents] != tiles).any():
        raise outside(tiles, wrong, "board", "is not a tile", remedy)
    if tiles.dtype.itemsize == 1 and tiles.max(initial=0) <= MAX_EXPONENT:
        warn(
            f"`board` takes tile values, but this {tiles.dtype} array looks like an observation, which holds "
            f"exponents. If it is one, pass it as `{name}`. If it holds tile values, pass Board(array)."
        )
    return exponents


def _tile_values(board: Any, size: Size | None, remedy: str) -> NDArray[Any]:
    if isinstance(board, str):
        parsed = Board.parse(board, size)
        board = Board.parse(board, 4) if parsed.size == (1, 16) else parsed
    if isinstance(board, Board):
        board = board.rows
    elif isinstance(board, list | tuple) and any(isinstance(one, str | Board) for one in board):
        board = [_tile_values(one, size, remedy) for one in board]
    return integers(board, "board", remedy)
