"""Searching backwards: a board must have a previous board, and that one too.

The search is sound: it rules a board out only when every way back has ended. Most boards have very many ways back, so
it goes only a few moves deep, and a board passes once the budget is spent.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import chain, combinations, islice, product
from operator import eq, itemgetter

from exact2048.forensics.scores import conditions
from exact2048.rules import Board, Direction
from exact2048.rules.board import lines
from exact2048.rules.limits import Size

Line = tuple[int, ...]
"""Tiles from the wall that they slide towards; 0 is an empty cell."""
Cells = tuple[int, ...]
"""A board's tiles, row by row."""

BUDGET = 200
"""How many earlier boards one search may look at."""
DEPTH = 3
SMALL_BOARD_DEPTH = 4
"""For up to six cells. There the ways back are few, and on 2x2 this depth settles every claim."""
_SMALL_BOARD_CELLS = 6
_MOST_LINES = BUDGET + 2
"""Enough ways back for one line to spend the budget, even if one of them is no move."""


def may_be_reached(board: Board, fours: int | None) -> bool:
    """False if no game comes to this board with this many spawned 4s, or with any number for None.

    >>> may_be_reached(Board.parse("8,4/0,0"), fours=2), may_be_reached(Board.parse("8,4/0,0"), fours=1)
    (True, False)
    """
    cells = tuple(chain.from_iterable(board.rows))
    depth = SMALL_BOARD_DEPTH if len(cells) <= _SMALL_BOARD_CELLS else DEPTH
    return _Search(board.size).passes(cells, fours, depth)


class _Search:
    def __init__(self, size: Size) -> None:
        self._size, self._budget = size, BUDGET
        self._ruled_out: set[tuple[Cells, int | None]] = set()

    def passes(self, cells: Cells, fours: int | None, depth: int) -> bool:
        if self._ruled_out and (cells, fours) in self._ruled_out:
            return False
        spawns = conditions.last_spawns(cells, self._size, fours)
        if spawns and (depth == 0 or conditions.is_opening(cells, fours)):
            return True
        for spawn, earlier in _earlier_boards(cells, self._size, spawns):
            self._budget -= 1
            if self._budget < 0 or self.passes(earlier, None if fours is None else fours - (spawn == 4), depth - 1):
                return True
        self._ruled_out.add((cells, fours))
        return False


def follows_a_slide(board: Board) -> bool:
    """Whether all tiles but one 2 or 4 are packed against one wall."""
    cells = tuple(chain.from_iterable(board.rows))
    return any(cells[cell] in (2, 4) for cell, _ in _spawn_cells(bytes(map(bool, cells)), board.size))


def _earlier_boards(cells: Cells, size: Size, spawns: tuple[int, ...]) -> Iterator[tuple[int, Cells]]:
    """Every board that one move and one of `spawns` turn into `cells`, with that spawn."""
    for cell, order in _spawn_cells(bytes(map(bool, cells)), size):
        if cells[cell] in spawns:
            without_spawn = list(cells)
            without_spawn[cell] = 0
            slid = order.cut(order.to_lines(without_spawn))
            for earlier in product(*map(_lines_before, slid)):
                if earlier != slid:  # a swipe that changes nothing is no move
                    yield cells[cell], order.to_rows(sum(earlier, ()))


class _Order:
    """The cells as one direction sees them: line by line, each from the wall."""

    def __init__(self, size: Size, direction: Direction) -> None:
        self.lines = [[row * size[1] + column for row, column in line] for line in lines(size, direction)]
        flat, length = list(chain.from_iterable(self.lines)), len(self.lines[0])
        self.to_lines, self.to_rows = itemgetter(*flat), itemgetter(*map(flat.index, range(len(flat))))
        # One more, empty line makes this give a tuple even for a board of one line.
        self.cut = itemgetter(*(slice(first, first + length) for first in range(0, len(flat) + 1, length)))


@cache
def _orders(size: Size) -> list[_Order]:
    return [_Order(size, direction) for direction in Direction]


@lru_cache(maxsize=4096)
def _spawn_cells(taken: bytes, size: Size) -> list[tuple[int, _Order]]:
    """Each cell, with a direction, without whose tile all others are packed. `taken` has a 1 for each tile."""
    found = []
    for order in _orders(size):
        tiles = [[cell for cell in line if taken[cell]] for line in order.lines]
        loose = [own for own, line in zip(tiles, order.lines, strict=True) if own != line[: len(own)]]
        for own, line in zip(tiles, order.lines, strict=True):  # a spawn lands beyond the tiles that slid
            if own and loose in ([], [own]) and own[:-1] == line[: len(own) - 1]:
                found.append((own[-1], order))
    return found


@lru_cache(maxsize=2**12)
def _lines_before(slid: Line) -> tuple[Line, ...]:
    """The lines that slide to this packed one. Where there are more than the budget could try, only that many.

    >>> _lines_before((4, 2, 0))
    ((4, 2, 0), (4, 0, 2), (0, 4, 2), (2, 2, 2))
    """
    if all(slid):  # nothing moved or merged in a full line
        return () if any(map(eq, slid, slid[1:])) else (slid,)
    runs = _unmerged(slid[: slid.index(0)], len(slid))
    return tuple(islice((spread((0, *run)) for run in runs for spread in _spreads(len(run), len(slid))), _MOST_LINES))


@cache
def _spreads(count: int, length: int) -> list[Callable[[Line], Line]]:
    """The ways to put so many tiles into a line, in order. Each takes a 0 and then the tiles."""
    if length == 1:
        return [itemgetter(slice(count, None))]
    ways = islice(combinations(range(length), count), _MOST_LINES)
    return [itemgetter(*(way.index(cell) + 1 if cell in way else 0 for cell in range(length))) for way in ways]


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
