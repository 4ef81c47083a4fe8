"""Searching backwards: a board must have a previous board, and that one too.

The search is sound: it rules a board out only when every way back has ended. Most boards have very many ways back, so
it goes only a few moves deep, and a board passes once the budget is spent.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import chain, combinations, islice, product
from operator import itemgetter

from exact2048.forensics import conditions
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
SMALL_BOARD_DEPTH = 20
"""For up to six cells. There the ways back are few, and this depth is enough to settle every claim."""
_SMALL_BOARD_CELLS = 6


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
        if (cells, fours) in self._ruled_out:
            return False
        spawns = conditions.last_spawns(cells, self._size, fours)
        if spawns and (depth == 0 or conditions.is_opening(cells, fours)):
            return True
        for spawn, earlier in _earlier_boards(cells, self._size, spawns):
            self._budget -= 1
            earlier_fours = None if fours is None else fours - (spawn == 4)
            if self._budget < 0 or self.passes(earlier, earlier_fours, depth - 1):
                return True
        self._ruled_out.add((cells, fours))
        return False


def follows_a_slide(board: Board) -> bool:
    """Whether all tiles but one 2 or 4 are packed against one wall."""
    return any(_slid_boards(tuple(chain.from_iterable(board.rows)), board.size, (2, 4)))


def _earlier_boards(cells: Cells, size: Size, spawns: tuple[int, ...]) -> Iterator[tuple[int, Cells]]:
    """Every board that one move and one of `spawns` turn into `cells`, with that spawn."""
    for spawn, slid, to_rows in _slid_boards(cells, size, spawns):
        if all(options := [_lines_before(line) for line in slid]):
            for earlier in product(*options):
                if earlier != slid:  # a swipe that changes nothing is no move
                    yield spawn, to_rows(sum(earlier, ()))


def _slid_boards(
    cells: Cells, size: Size, spawns: tuple[int, ...]
) -> Iterator[tuple[int, tuple[Line, ...], Callable[[Cells], Cells]]]:
    """Each way to take a spawn off the board and leave it packed: the spawn, the lines, and how to make rows again."""
    for length, to_lines, to_rows in _orders(size) if spawns else ():
        found = tuple(zip(*[iter(to_lines(cells))] * length, strict=True))
        loose = [number for number, line in enumerate(found) if not _is_packed(line)]
        if len(loose) > 1:
            continue
        for number in loose or range(len(found)):
            spawn, rest = _without_last_tile(found[number])  # a spawn lands beyond the tiles that slid
            if spawn in spawns and _is_packed(rest):
                yield spawn, (*found[:number], rest, *found[number + 1 :]), to_rows


@cache
def _orders(size: Size) -> list[tuple[int, Callable[[Cells], Cells], Callable[[Cells], Cells]]]:
    """For each direction: the length of its lines, and functions that put cells in the lines' order and back."""
    found: list[tuple[int, Callable[[Cells], Cells], Callable[[Cells], Cells]]] = []
    for direction in Direction:
        along = lines(size, direction)
        order = [row * size[1] + column for line in along for row, column in line]
        found.append((len(along[0]), itemgetter(*order), itemgetter(*map(order.index, range(len(order))))))
    return found


def _is_packed(line: Line) -> bool:
    return 0 not in line or not any(line[line.index(0) :])


def _without_last_tile(line: Line) -> tuple[int, Line]:
    last = len(line) - 1
    while last and not line[last]:
        last -= 1
    return line[last], line[:last] + (0,) * (len(line) - last)


@lru_cache(maxsize=2048)
def _lines_before(slid: Line) -> tuple[Line, ...]:
    """The lines that slide to this packed one. Where there are more than the budget could try, only that many.

    >>> _lines_before((4, 2, 0))
    ((2, 2, 2), (4, 2, 0), (4, 0, 2), (0, 4, 2))
    """
    length = len(slid)

    def spread(tiles: Line, places: tuple[int, ...]) -> Line:
        line = [0] * length
        for place, tile in zip(places, tiles, strict=True):
            line[place] = tile
        return tuple(line)

    found = (
        spread(tiles, places)
        for tiles in _unmerged(slid[: length - slid.count(0)], room=slid.count(0))
        for places in combinations(range(length), len(tiles))
    )
    return tuple(islice(found, BUDGET + 2))  # one may be no move, and one more must spend the budget


def _unmerged(tiles: Line, room: int, unmerged_before: int = 0) -> Iterator[Line]:
    """The runs of tiles that merge to `tiles` and are at most `room` longer.

    A tile that did not merge cannot have stood just before its equal, or the two would have merged.
    """
    if not tiles:
        yield ()
        return
    tile, half = tiles[0], tiles[0] // 2
    if room and half > 1 and half != unmerged_before:
        yield from ((half, half, *rest) for rest in _unmerged(tiles[1:], room - 1))
    if tile != unmerged_before:
        yield from ((tile, *rest) for rest in _unmerged(tiles[1:], room, tile))
