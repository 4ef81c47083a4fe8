"""A small player that makes 2048 in most games of 4x4, so that the win is reached where nothing can be loaded.

It is apart from the real players, which would have the check wait for a compiler or for weights, and whose every
improvement would change what a seed gives here.
"""

from functools import lru_cache
from itertools import pairwise

from exact2048.rules import Board, Direction
from exact2048.rules.board import Rows, slide_line

_ROOMY = 6
"""With more empty cells than this, it does not look ahead."""

_DEAD = -1e12


def good_move(board: Board) -> Direction | None:
    """The move with the best prospects, if there is any."""
    prospect = _outlook if sum(row.count(0) for row in board.rows) <= _ROOMY else _worth
    options = {
        way: prospect(rows) for way, rows in zip(Direction, _slid(board.rows), strict=True) if rows != board.rows
    }
    return max(options, key=options.__getitem__, default=None)


def _outlook(rows: Rows) -> float:
    """The mean, over the cells where a 2 can land, of the best that the next move can do."""
    spawned = [
        (*rows[:number], (*row[:place], 2, *row[place + 1 :]), *rows[number + 1 :])
        for number, row in enumerate(rows)
        for place, tile in enumerate(row)
        if not tile
    ]
    best = [max([_worth(after) for after in _slid(before) if after != before], default=_DEAD) for before in spawned]
    return sum(best) / len(best)


def _slid(rows: Rows) -> tuple[Rows, ...]:
    """The boards after each Direction."""
    left, right = zip(*map(_both_ways, rows), strict=True)
    up, down = zip(*map(_both_ways, zip(*rows, strict=True)), strict=True)
    return tuple(zip(*up, strict=True)), right, tuple(zip(*down, strict=True)), left


@lru_cache(maxsize=2**16)
def _both_ways(line: tuple[int, ...]) -> Rows:
    return slide_line(line).tiles, slide_line(line[::-1]).tiles[::-1]


@lru_cache(maxsize=2**10)
def _worth(rows: Rows) -> float:
    return sum(map(_line_worth, rows)) + sum(map(_line_worth, zip(*rows, strict=True)))


@lru_cache(maxsize=2**16)
def _line_worth(line: tuple[int, ...]) -> float:
    """Best are lines that run downhill from one end, with few tiles and with pairs to merge."""
    heights = [(tile.bit_length() - 1) ** 3 if tile else 0 for tile in line]
    steps = [second - first for first, second in pairwise(heights)]
    uphill = min(sum(step for step in steps if step > 0), -sum(step for step in steps if step < 0))
    return 40 * slide_line(line).tiles.count(0) - 3 * uphill - sum(heights)
