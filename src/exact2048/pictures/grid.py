"""Finding boards: patches of one colour and one size that lie on a lattice, and how far that lattice goes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact2048.pictures.network import Floats
from exact2048.pictures.pixels import Mask, Pixels, edges, planes, regions, spread
from exact2048.pictures.reading import Box

SIDES = range(3, 9)

_WORKING_PIXELS = 900_000
_SMALLEST_CELL = 12
_PATCH_SEARCHES = ((3.0, 0), (8.0, 0), (24.0, 0), (24.0, 3))
"""The change of colour that ends a patch, and the width of the holes to close in dashed lines."""
_FAINTEST_EDGE = 3.0
_MOST_LATTICES = 10
_NARROWEST_STRIP = 4
"""Of a row or a column that the picture cuts off, this many pixels must show for it to be noticed."""

Patches = NDArray[np.float64]
"""A row for each: the x and y of its middle, its width and its height."""


class Axis(NamedTuple):
    """Where the columns, or the rows, of a lattice lie."""

    origin: float
    """The middle of number 0."""
    pitch: float
    side: float

    def span(self, n: int) -> tuple[float, float]:
        middle = self.origin + n * self.pitch
        return middle - self.side / 2, middle + self.side / 2


@dataclass(frozen=True, slots=True)
class Grid:
    x: Axis
    y: Axis
    rows: range
    columns: range
    outlined: frozenset[tuple[int, int]]
    """The row and column of each cell whose outline was seen."""
    whole: bool = True
    crowded: bool = False
    """Whether more boxes of the cells' size lie on the lattice, just outside."""

    def cell(self, row: int, column: int) -> Box:
        (left, right), (top, bottom) = self.x.span(column), self.y.span(row)
        return Box(left, top, right, bottom)

    @property
    def box(self) -> Box:
        first, last = self.cell(self.rows[0], self.columns[0]), self.cell(self.rows[-1], self.columns[-1])
        return Box(first.left, first.top, last.right, last.bottom)

    @property
    def places(self) -> list[tuple[int, int]]:
        return list(product(self.rows, self.columns))

    @property
    def support(self) -> int:
        return len(self.outlined.intersection(self.places))

    @property
    def is_square(self) -> bool:
        return len(self.rows) == len(self.columns)

    def squares_around(self, side: int) -> Iterator["Grid"]:
        """Every square of the lattice with this side that holds all of this grid."""
        tops, lefts = (range(lanes.stop - side, lanes.start + 1) for lanes in (self.rows, self.columns))
        for top, left in product(tops, lefts):
            yield replace(self, rows=range(top, top + side), columns=range(left, left + side))

    def margins(self, height: int, width: int) -> tuple[float, float]:
        """The least room above or below it in a picture of this size, and the least beside it."""
        box = self.box
        return min(box.top, height - box.bottom), min(box.left, width - box.right)

    def open_ends(self, height: int, width: int) -> list[bool]:
        """Whether the picture ends before another row would begin to show; and the same for a column."""
        rooms = zip((self.y, self.x), self.margins(height, width), strict=True)
        return [room < axis.pitch - axis.side + _NARROWEST_STRIP for axis, room in rooms]

    def scaled(self, factor: int) -> "Grid":
        return replace(self, x=Axis(*(factor * n for n in self.x)), y=Axis(*(factor * n for n in self.y)))


class _Edges:
    """Answers how much of a straight line is an edge. Vertical lines are kept transposed."""

    def __init__(self, across: Floats, down: Floats) -> None:
        self.height, self.width = across.shape
        self._horizontal, self._vertical = down > _FAINTEST_EDGE, (across > _FAINTEST_EDGE).T

    def along(self, vertical: bool, at: tuple[float, float], start: float, stop: float) -> float:
        """The best share among the lines from `at[0]` to `at[1]`."""
        marks = self._vertical if vertical else self._horizontal
        band = marks[max(0, round(at[0])) : max(0, round(at[1])), max(0, round(start)) : max(0, round(stop))]
        return float(band.sum(axis=1).max() / band.shape[1]) if band.size else 0.0

    def around(self, box: Box, outwards: float, inwards: float, middle: Box) -> list[float]:
        """The best share near the left, right, top and bottom of `box`, along the stretch that `middle` spans."""
        outer, inner = box.grown(outwards, outwards), box.grown(-inwards, -inwards)
        upright, level = (middle.top, middle.bottom), (middle.left, middle.right)
        shares = [self.along(True, at, *upright) for at in ((outer.left, inner.left), (inner.right, outer.right))]
        return shares + [self.along(False, at, *level) for at in ((outer.top, inner.top), (inner.bottom, outer.bottom))]

    def sides(self, box: Box) -> int:
        """How many sides of `box` are drawn."""
        reach, middle = 2 + 0.02 * box.height, box.grown(-0.2 * box.width, -0.2 * box.height)
        return sum(share > 0.7 for share in self.around(box, reach, reach, middle))

    def shows(self, box: Box) -> bool:
        slack = 0.1 * box.height
        return min(box.left, box.top, self.width - box.right, self.height - box.bottom) > -slack


def find_grids(pixels: Pixels) -> list[Grid]:
    """What may be a board, the best supported first. Several may be views of the same board."""
    shrink = working_shrink(pixels)
    if min(pixels.shape[:2]) // shrink < _SMALLEST_CELL:
        return []
    across, down = edges(planes(pixels, shrink=shrink))
    drawn = _Edges(across, down)
    grids = [grid for lattice in _lattices(_patches(np.maximum(across, down))) for grid in _extents(*lattice, drawn)]
    return sorted((grid.scaled(shrink) for grid in grids), key=_promise, reverse=True)


def working_shrink(pixels: Pixels) -> int:
    """How many times smaller a picture is made, to be searched quickly."""
    return int(np.ceil(np.sqrt(pixels.shape[0] * pixels.shape[1] / _WORKING_PIXELS)))


def _promise(grid: Grid) -> float:
    """Square grids come first. Wide digits cut cells in two, and the halves make a lattice with twice the rows."""
    short, long = sorted([len(grid.rows), len(grid.columns)])
    return grid.support * (short / long) ** 2


def _patches(change: Floats) -> Patches:
    """Areas of one colour that could be cells, each once."""
    found = []
    for threshold, closing in _PATCH_SEARCHES:
        flat: Mask = ~spread(change > threshold, closing, closing)
        boxes, areas, *_ = regions(flat)
        sizes = boxes[:, 2:] - boxes[:, :2]
        width, height = sizes.T
        fits = (sizes.min(axis=1) >= _SMALLEST_CELL) & (areas > 0.4 * width * height)
        fits &= (width < 5 * height) & (height < 2 * width) & (sizes < np.array(change.shape[::-1]) / 2).all(axis=1)
        found.append(np.hstack([(boxes[:, 2:] + boxes[:, :2]) / 2, sizes + 2 + 2 * closing])[fits])
    patches = np.vstack(found[::-1])
    patches = patches[np.argsort(-patches[:, 2] * patches[:, 3], kind="stable")[:1200]]
    same = (np.abs(patches[:, None] - patches[None]) < 1.5 + 0.02 * patches[:, None, 3:]).all(axis=2)
    return np.asarray(patches[~np.tril(same, -1).any(axis=1)], np.float64)


def _lattices(patches: Patches) -> Iterator[tuple[Axis, Axis, set[tuple[int, int]]]]:
    """Lattices, each with the rows and columns of the patches on it."""
    sizes = patches[:, 2:]
    offsets = patches[None, :, :2] - patches[:, None, :2]
    alike = np.asarray((np.abs(sizes[None] - sizes[:, None]) < 2 + 0.08 * sizes[:, None]).all(axis=2))
    steps = np.abs(offsets) / sizes[:, None]
    next_to = alike[:, :, None] & (steps > 0.9) & (steps < 1.7) & (steps[:, :, ::-1] < 0.08)
    unused, count = np.asarray(next_to.any(axis=(1, 2))), 0
    for anchor in np.argsort(-(alike & unused).sum(axis=1) * np.sqrt(sizes[:, 1]) * (1 + next_to.sum(axis=(1, 2)))):
        if not unused[anchor] or count == _MOST_LATTICES:
            continue
        group = alike[anchor] & (steps[anchor] < 12).all(axis=1)
        side = np.median(sizes[group], axis=0)
        seen = [np.abs(offsets[group, :, axis][next_to[group, :, axis]]) for axis in (0, 1)]
        gaps = [np.sort(pitches)[len(pitches) // 2] - side[n] for n, pitches in enumerate(seen) if len(pitches)]
        pitch, origin = side + np.array([gaps[0], gaps[-1]]), patches[anchor, :2]
        for reach in 2, 4, 8:
            places = (patches[:, :2] - origin) / pitch
            whole = np.round(places)
            on = group & (np.abs(places - whole) < 0.09).all(axis=1) & (np.abs(whole) <= reach).all(axis=1)
            on[anchor] = True
            origin, pitch = np.transpose([_fit(whole[on, n], patches[on, n], pitch[n]) for n in (0, 1)])
        unused &= ~on
        if on.sum() >= 3:
            count += 1
            x, y = map(Axis, origin.tolist(), pitch.tolist(), np.median(sizes[on], axis=0).tolist())
            yield x, y, {(int(row), int(column)) for column, row in whole[on]}


def _fit(places: NDArray[np.float64], middles: NDArray[np.float64], pitch: float) -> tuple[float, float]:
    """The origin and pitch by least squares. The pitch stays if all places are one."""
    apart = places - places.mean()
    if apart.any():
        pitch = (apart * middles).sum() / (apart * apart).sum()
    return float(np.median(middles - pitch * places)), pitch


def _extents(x: Axis, y: Axis, patched: set[tuple[int, int]], drawn: _Edges) -> list[Grid]:
    """The rectangle of the lattice that holds the most outlined cells and the fewest others, or a frame around it.

    A full square inside a larger frame gives both: its tiles may be all that shows of a larger board.
    """
    grid = Grid(x, y, range(0), range(0), frozenset())
    outlined, tried, waiting = dict.fromkeys(patched, 4), set(patched), list(patched)
    while waiting:
        row, column = waiting.pop()
        for place in {(row + r, column + c) for r in (-1, 0, 1) for c in (-1, 0, 1)} - tried:
            tried.add(place)
            box = grid.cell(*place)
            if max(map(abs, place)) <= SIDES[-1] + 1 and drawn.shows(box) and (sides := drawn.sides(box)) >= 3:
                outlined[place] = sides
                waiting.append(place)
    rows, columns = _best_rectangle(outlined)
    grid = replace(grid, rows=rows, columns=columns, outlined=frozenset(outlined))
    framed = _framed(grid, drawn)
    if len(rows) == len(columns) >= SIDES[0] and grid.support >= 0.8 * len(grid.places):
        grids = [grid, framed] if framed and framed != grid else [grid]
    else:
        grids = [framed or replace(grid, whole=grid.support == len(grid.places)), *_without_extra_row(grid)]
    grids = [grid for grid in grids if min(len(grid.rows), len(grid.columns)) >= 2]
    boxes = [place for place, sides in outlined.items() if sides == 4]
    return [
        replace(grid, whole=grid.whole and not _goes_on(grid, drawn), crowded=any(_borders(grid, *at) for at in boxes))
        for grid in grids
    ]


def _borders(grid: Grid, row: int, column: int) -> bool:
    rows, columns = grid.rows, grid.columns
    above_or_below = row in (rows.start - 1, rows.stop) and column in columns
    return above_or_below or (column in (columns.start - 1, columns.stop) and row in rows)


def _without_extra_row(grid: Grid) -> Iterator[Grid]:
    """A few boxes above or below a board, for the score or for buttons, may look just like cells."""
    if len(grid.rows) == len(grid.columns) + 1 > SIDES[1] and grid.support < len(grid.places):
        for rows in grid.rows[1:], grid.rows[:-1]:
            if (square := replace(grid, rows=rows)).support == len(square.places):
                yield square


def _best_rectangle(outlined: dict[tuple[int, int], int]) -> tuple[range, range]:
    """A cell with three of its four sides counts for little, since a row of buttons under a board has those."""
    places = np.array(list(outlined))
    top, left = places.min(axis=0).tolist()
    worth = np.full(np.ptp(places, axis=0) + 2, -0.9)
    worth[0], worth[:, 0] = 0, 0
    worth[places[:, 0] - top + 1, places[:, 1] - left + 1] = [1 if sides == 4 else -0.1 for sides in outlined.values()]
    sums = worth.cumsum(axis=0).cumsum(axis=1)
    bands = sums[None] - sums[:, None]
    totals = bands[:, :, None] - bands[:, :, :, None]
    totals[np.tril_indices(len(sums))] = -np.inf
    r0, r1, c0, c1 = map(int, np.unravel_index(totals.argmax(), totals.shape))
    return range(top + r0, top + r1), range(left + c0, left + c1)


def _framed(grid: Grid, drawn: _Edges) -> Grid | None:
    """Where empty cells have no outline: the smallest square around the cells found that has a border all round."""
    sides = range(max(len(grid.rows), len(grid.columns), SIDES[0]), SIDES.stop)
    squares = (square for side in sides for square in grid.squares_around(side))
    return next((square for square in squares if drawn.shows(square.box) and _has_border(square, drawn)), None)


def _has_border(grid: Grid, drawn: _Edges) -> bool:
    """Where a board fills the screen, the picture's edge is its border."""
    box, out = grid.box, 3 + 2.2 * max(0, grid.x.pitch - grid.x.side, grid.y.pitch - grid.y.side)
    shares = drawn.around(box, out, 3, box.grown(-0.1 * grid.x.side, -0.1 * grid.y.side))
    rooms = box.left, drawn.width - box.right, box.top, drawn.height - box.bottom
    most_seen = grid.support > 0.6 * len(grid.places)
    return all(share > 0.93 or (most_seen and room < out) for share, room in zip(shares, rooms, strict=True))


def _goes_on(grid: Grid, drawn: _Edges) -> bool:
    """Whether the board seems to continue past the picture's edge, or under something that covers it."""
    begun = 0
    for vertical, ahead, lines, beside, lanes, end in [
        (True, grid.y, grid.rows, grid.x, grid.columns, drawn.height),
        (False, grid.x, grid.columns, grid.y, grid.rows, drawn.width),
    ]:
        for n in lines.start - 1, lines.stop:
            near, far = ahead.span(n) if n == lines.stop else ahead.span(n)[::-1]
            room = end - near if n == lines.stop else near
            if room < _NARROWEST_STRIP:
                if len(lines) < len(lanes):
                    return True
                continue
            depth = np.sign(far - near) * min(room - 1, 0.25 * ahead.side)
            start, stop = sorted([near + 0.4 * depth, near + depth])
            walls = [wall for lane in lanes for wall in beside.span(lane)][1:-1]
            shares = [drawn.along(vertical, (wall - 2.5, wall + 2.5), start, stop) for wall in walls]
            if np.mean(np.array(shares) > 0.8) > 0.8:
                begun += 1
                if room < ahead.side or not grid.is_square:
                    return True
    return begun > 1
