"""All four slides of many boards, with no spawn."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from exact2048.kernels.vector.boards import Boards, Heading, with_points
from exact2048.kernels.vector.build import build, padded_copy
from exact2048.kernels.vector.lanes import Code, Memory, Value
from exact2048.kernels.vector.layout import store_cells, store_flags
from exact2048.rules.limits import Size


def slide_every_way(boards: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.bool_]]:
    """For boards of shape (count, rows, columns): the slid boards, the gains and the legal masks."""
    count, rows, columns = boards.shape
    given = padded_copy(boards)
    capacity = len(given)
    slid, legal = np.empty((capacity, 4, rows, columns), np.uint8), np.empty((capacity, 4), np.bool_)
    gains = np.empty((4, capacity), np.int64)
    _kernel((rows, columns))(capacity, given, slid, gains, legal)
    return slid[:count], gains[:, :count].T.copy(), legal[:count]


@cache
def _kernel(size: Size) -> Callable[..., int]:
    return build(_slide_all, "int64, uint8[:, :, ::1], uint8[:, :, :, ::1], int64[:, ::1], bool[:, ::1]", size)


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
