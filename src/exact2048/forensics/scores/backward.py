"""Searching backwards: a board must have a previous board, and that one too.

The search is sound: it rules a board out only when every way back has ended. Most boards have very many ways back, so
it goes only a few moves deep, and a board passes once the budget is spent.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice, product
from operator import eq

from exact2048.forensics.scores import conditions
from exact2048.rules import Board, Direction
from exact2048.rules.board import read_lines

Line = tuple[int, ...]
"""Tiles from the wall that they slide towards; 0 is an empty cell."""
Rows = tuple[Line, ...]

BUDGET = 200
"""How many earlier boards one search may look at."""
DEPTH = 3
SMALL_BOARD_DEPTH = 4
"""For up to six cells. There the ways back are few, and on 2x2 this depth settles every claim."""
_SMALL_BOARD_CELLS = 6
_DIRECTIONS = _UP, _RIGHT, _DOWN, _ = tuple(Direction)
_MOST_LINES = BUDGET + 2
"""Enough ways back for one line to spend the budget, even if one of them is no move."""


def may_be_reached(board: Board, fours: int | None) -> bool:
    """False if no game comes to this board with this many spawned 4s, or with any number for None.

    >>> may_be_reached(Board.parse("8,4/0,0"), fours=2), may_be_reached(Board.parse("8,4/0,0"), fours=1)
    (True, False)
    """
    size, budget = board.size, BUDGET
    ruled_out: set[tuple[Rows, int | None]] = set()

    def passes(rows: Rows, fours: int | None, depth: int) -> bool:
        nonlocal budget
        if ruled_out and (rows, fours) in ruled_out:
            return False
        spawns = conditions.last_spawns(cells := sum(rows, ()), size, fours)
        if spawns and (depth == 0 or conditions.is_opening(cells, fours)):
            return True
        for spawn, earlier in _earlier_boards(rows, spawns):
            budget -= 1
            if budget < 0 or passes(earlier, None if fours is None else fours - (spawn == 4), depth - 1):
                return True
        ruled_out.add((rows, fours))
        return False

    return passes(board.rows, fours, SMALL_BOARD_DEPTH if size[0] * size[1] <= _SMALL_BOARD_CELLS else DEPTH)


def follows_a_slide(board: Board) -> bool:
    """Whether all tiles but one 2 or 4 are packed against one wall."""
    return any(_before_the_spawn(board.rows, (2, 4)))


def _earlier_boards(rows: Rows, spawns: tuple[int, ...]) -> Iterator[tuple[int, Rows]]:
    """Every board that one move and one of `spawns` turn into `rows`, with that spawn."""
    for direction, spawn, slid in _before_the_spawn(rows, spawns):
        for earlier in product(*map(_lines_before, slid)):
            if earlier != slid:  # a swipe that changes nothing is no move
                forwards = [line[::-1] for line in earlier] if direction in (_RIGHT, _DOWN) else earlier
                yield spawn, tuple(zip(*forwards, strict=True) if direction in (_UP, _DOWN) else forwards)


def _before_the_spawn(rows: Rows, spawns: tuple[int, ...]) -> Iterator[tuple[Direction, int, Rows]]:
    """Each direction and each of `spawns` without which all lines are packed, with those lines."""
    for direction in _DIRECTIONS if spawns else ():
        lines = read_lines(rows, direction)
        packed, last_tiles, rests = zip(*map(_ending, lines), strict=True)
        loose = packed.count(False)
        for at, tile in enumerate(last_tiles):
            if tile in spawns and loose == (not packed[at]):
                yield direction, tile, (*lines[:at], rests[at], *lines[at + 1 :])


@lru_cache(maxsize=2**14)
def _ending(line: Line) -> tuple[bool, int, Line]:
    """Whether a line is packed. Then its last tile and the line without it, or 0 unless that leaves it packed.

    A spawn lands beyond the tiles that slid, so it can only be the last.
    """
    *others, last = [*filter(None, line)] or [0]
    count = len(others)
    return all(line[: count + bool(last)]), last if all(line[:count]) else 0, (*others, *[0] * (len(line) - count))


@lru_cache(maxsize=2**12)
def _lines_before(slid: Line) -> tuple[Line, ...]:
    """The lines that slide to this packed one. Where there are more than the budget could try, only that many.

    >>> _lines_before((4, 2, 0))
    ((4, 2, 0), (4, 0, 2), (0, 4, 2), (2, 2, 2))
    """
    if slid[-1]:  # nothing moved or merged in a full line
        return () if any(map(eq, slid, slid[1:])) else (slid,)
    runs, cells = _unmerged(slid[: slid.index(0)], len(slid)), range(len(slid))
    ways = (dict(zip(places, run, strict=True)) for run in runs for places in combinations(cells, len(run)))
    return tuple(tuple([way.get(cell, 0) for cell in cells]) for way in islice(ways, _MOST_LINES))


def _unmerged(tiles: Line, length: int) -> list[Line]:
    """The runs of at most `length` tiles that merge to `tiles`.

    A tile that did not merge cannot have stood just before its equal, or the two would have merged.
    """
    runs: list[tuple[Line, int]] = [((), 0)]  # each with its last tile if that did not merge
    for done, tile in enumerate(tiles):
        half, longest = tile // 2, length - len(tiles) + done
        kept = [((*run, tile), tile) for run, single in runs if single != tile]
        split = [((*run, half, half), 0) for run, single in runs if single != half > 1 and len(run) < longest]
        runs = kept + split
    return [run for run, _ in runs]
