"""The search on 4x4, by table look-up.

A line is a number with a digit for each cell, in radix 18, so that every tile of a real game fits. Four lines are
two words, with a line in each half. A board's value does not change when it is transposed, so the search never
needs to know which lines are the rows.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from exact2048.kernels.jit import helper, kernel
from exact2048.kernels.scalar import BLOCKED, Cells, slide
from exact2048.kernels.search.evaluation import LINE_KINDS
from exact2048.kernels.search.state import (
    NO_MOVE,
    cut_short,
    entry_for,
    holds,
    line_value,
    routine,
    spawn_chance,
    store,
)

RADIX = 18
"""The caller sees to it that no merge within the horizon makes a tile of 2^RADIX."""

_COUNT = RADIX**4
_LINES = np.dtype([("form", "i8", (_COUNT, 4)), ("value", "f8", (LINE_KINDS, _COUNT))])
_TO_START, _TO_END, _AS_IS, _EMPTY = range(4)
"""A line's forms: its word after either slide, its word as it is, and a bit for each empty cell."""

# A word has digits 0 and 1 at the foot of its two halves, and digits 2 and 3 five bits higher, so that one
# multiplication adds two of them to the lines that cross. It also has the line itself, and whether the slide moved it.
_DIGITS = 31 << 32 | 31
_LINE_AT = 42
_MOVED_AT = 10
_MOVED = 1 << _MOVED_AT
_HALF = 2**32 - 1

NO_LINES = np.empty(0, _LINES)
"""In place of the tables, to take the general path. It has their type, so that both paths share compiled code."""

_Slid = tuple[int, int, float, int]
"""The two words of the crossing lines, the value of the slid lines, and _MOVED times the number of them that moved."""


def lines_for(weights: Any) -> Any:
    """The tables of this path, as an array of one record. Searches may share them."""
    lines = np.empty(1, _LINES)
    digits = np.indices((RADIX,) * 4, np.uint8).reshape(4, -1)[::-1].T.copy()
    _fill(lines[0], weights, digits, np.empty(4, np.uint8))
    return lines


@kernel(_nrt=False)
def _fill(lines: Any, weights: Any, digits: Cells, out: Cells) -> None:
    for line in range(_COUNT):
        cells = digits[line]
        for kind in range(LINE_KINDS):
            lines.value[kind, line] = line_value(cells, 0, 1, 4, kind, weights)
        for direction in range(2):
            moved = slide(cells, out, 1, 4, 3 - 2 * direction) != BLOCKED
            lines.form[line, direction] = _word(out) + moved * _MOVED
        lines.form[line, _AS_IS] = _word(cells)
        lines.form[line, _EMPTY] = (cells[0] == 0) + 2 * (cells[1] == 0) + 4 * (cells[2] == 0) + 8 * (cells[3] == 0)


@helper
def _number(cells: Cells) -> int:
    return int(cells[0] + RADIX * (cells[1] + RADIX * (cells[2] + RADIX * cells[3])))


@helper
def _word(cells: Cells) -> int:
    return int(cells[0] + 2**5 * cells[2] + 2**32 * cells[1] + 2**37 * cells[3] + 2**_LINE_AT * _number(cells))


@helper
def pack(board: Cells) -> tuple[int, int]:
    return _number(board) | _number(board[4:]) << 32, _number(board[8:]) | _number(board[12:]) << 32


@helper
def _place(position: int) -> int:
    return (1, RADIX, RADIX**2, RADIX**3)[position]


@helper
def _line(low: int, high: int, number: int) -> int:
    return (high if number & 2 else low) >> 32 * (number & 1) & _HALF


@helper
def _with_line(lines: Any, slid: _Slid, line: int, number: int, direction: int, sign: int) -> _Slid:
    """Add line `number`, slid, to a board, or with a sign of -1 take it away."""
    word, place = lines.form[np.uint64(line), direction], sign * _place(number)
    value = lines.value[np.uint64(number), np.uint64(word) >> np.uint64(_LINE_AT)]
    low, high = slid[0] + (word & _DIGITS) * place, slid[1] + (word >> 5 & _DIGITS) * place
    return low, high, slid[2] + sign * value, slid[3] + sign * (word & _MOVED)


@helper
def _slide_all(lines: Any, low: int, high: int, direction: int) -> _Slid:
    slid = 0, 0, 0.0, 0
    for number in range(4):
        slid = _with_line(lines, slid, _line(low, high, number), number, direction, 1)
    return slid


@helper
def _move(lines: Any, others: _Slid, line: int, number: int, direction: int) -> tuple[int, int, float]:
    """The board after a slide, and how good it looks. Only the line that the spawn changed is slid anew."""
    low, high, value, moved = _with_line(lines, others, line, number, direction, 1)
    for kind in range(4):
        value += lines.value[kind, _line(low, high, kind)]
    return low, high, value if moved else NO_MOVE


@helper
def rating(board: Cells, lines: Any) -> float:
    low, high = pack(board)
    cross_low, cross_high, value, _ = _slide_all(lines, low, high, _AS_IS)
    return value + _slide_all(lines, cross_low, cross_high, _AS_IS)[2]


@routine
def expected(low: int, high: int, left: int, lines: Any, table: Any, state: Any) -> float:
    """The value of an afterstate, `left` moves from the horizon."""
    cross_low, cross_high, _, _ = _slide_all(lines, low, high, _AS_IS)
    if (cross_low < low) | (cross_low == low) & (cross_high < high):
        low, high, cross_low, cross_high = cross_low, cross_high, low, high
    entry = entry_for(table, low, high)  # within a pass, the board's mass fixes `left`
    if holds(entry, low, high, state) or cut_short(state):
        return float(entry.value)

    rows_back, rows_forth = _slide_all(lines, low, high, _TO_START), _slide_all(lines, low, high, _TO_END)
    columns_back = _slide_all(lines, cross_low, cross_high, _TO_START)
    columns_forth = _slide_all(lines, cross_low, cross_high, _TO_END)
    total, count, empty = 0.0, 0, 0
    for number in range(4):
        empty |= lines.form[_line(low, high, number), _EMPTY] << 4 * number
    while empty:
        cell = trailing_zeros(empty)
        row, column, empty, count = cell >> 2 & 3, cell & 3, empty & empty - 1, count + 1
        across, down = _line(low, high, row), _line(cross_low, cross_high, column)
        a = _with_line(lines, rows_back, across, row, _TO_START, -1)
        b = _with_line(lines, rows_forth, across, row, _TO_END, -1)
        c = _with_line(lines, columns_back, down, column, _TO_START, -1)
        d = _with_line(lines, columns_forth, down, column, _TO_END, -1)
        for tile in range(1, 3):
            across, down = across + _place(column), down + _place(row)
            moves = (
                _move(lines, a, across, row, _TO_START),
                _move(lines, b, across, row, _TO_END),
                _move(lines, c, down, column, _TO_START),
                _move(lines, d, down, column, _TO_END),
            )
            best = rank = max(max(moves[0][2], moves[1][2]), max(moves[2][2], moves[3][2]))
            if left > tile:
                best = NO_MOVE
                while rank + state.margin > best:
                    below = NO_MOVE
                    for move in moves:
                        if move[2] == rank:
                            best = max(best, expected(move[0], move[1], left - tile, lines, table, state))
                        elif move[2] < rank:
                            below = max(below, move[2])
                    rank = below
            total += spawn_chance(tile) * max(best, state.loss)
    state.nodes += 2 * count
    store(entry, low, high, state, total / count)
    return total / count
