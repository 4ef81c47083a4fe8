"""What can follow from many boards: all four slides with no spawn, and keys by which to look the results up."""

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.solver.keys import Keys, shape_of
from exact2048.kernels.vector.boards import Boards, Heading, with_points
from exact2048.kernels.vector.build import build, padded_copy
from exact2048.kernels.vector.lanes import Code, Memory, Value, total
from exact2048.kernels.vector.layout import store_cells, store_flags
from exact2048.rules.limits import Size


def slide_every_way(boards: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.bool_]]:
    """For boards of shape (count, rows, columns): the slid boards, the gains and the legal masks."""
    count, rows, columns = boards.shape
    given = padded_copy(boards)
    capacity = len(given)
    slid, legal = np.empty((capacity, 4, rows, columns), np.uint8), np.empty((capacity, 4), np.bool_)
    gains = np.empty((4, capacity), np.int64)
    signature = "int64, uint8[:], uint8[:], int64[:], bool[:]"
    build(_slide_all, signature, (rows, columns))(capacity, given, slid, gains, legal)
    return slid[:count], gains[:, :count].T.copy(), legal[:count]


def least_keys(boards: NDArray[np.uint8], symmetric: bool = True) -> Keys:
    """`key_of` each small board in a contiguous array. If not `symmetric`, a board's images keep keys of their own."""
    keys = np.empty(boards.shape[:-2], np.int64)
    build(_least_keys, "int64, uint8[:], int64[:]", boards.shape[-2:], symmetric)(keys.size, boards, keys)
    return keys


def _least_keys(code: Code, size: Size, symmetric: bool, count: Value, boards: Memory, keys: Memory) -> None:
    """Here a vector holds the images of one board."""
    places = [code.vector(64, images if symmetric else images[:1]) for images in shape_of(size).T.tolist()]
    with code.count(count) as board:
        images = total([place * boards[board * len(places) + cell] for cell, place in enumerate(places)])
        keys[board] = images.call("vector.reduce.umin", lanes=None)


def _slide_all(
    code: Code, size: Size, capacity: Value, given: Memory, slid: Memory, gains: Memory, legal: Memory
) -> None:
    cells = size[0] * size[1]
    with code.count(capacity, code.lanes) as game:
        boards = Boards.load(code, size, given.at(game * cells)).marked()
        store_flags(code, legal.at(game * 4), boards.legal())
        with code.count(4) as direction:
            after, made = boards.slid(Heading.of(direction.to(8).spread(code.lanes)))
            store_cells(code, slid.at((game * 4 + direction) * cells), after.exponents, stride=4 * cells)
            gains[capacity * direction + game] = with_points(code, [made], lambda points: points.to(64))
