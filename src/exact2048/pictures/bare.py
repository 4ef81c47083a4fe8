"""Finding a terminal's board, whose cells have no colour or outline: numbers in rows and columns.

Only a frame, or a mark in every empty cell, shows how far such a board goes. Without one it is not found.
"""

from dataclasses import replace

import numpy as np

from exact2048.pictures.grid import SIDES, Axis, Grid, working_shrink
from exact2048.pictures.ink import line_of, separate
from exact2048.pictures.network import Floats, spell
from exact2048.pictures.pixels import Mask, Pixels, edges, planes, regions, usual_colour
from exact2048.pictures.reading import Box
from exact2048.rules.limits import TILES

_FAINTEST_EDGE = 24.0
_MOST_SIGNS = 1500
_MOST_WORDS = 250
_FEWEST_NUMBERS = 4
_CELL_TEXTS = {"0", *map(str, TILES)}


def find_bare_grids(pixels: Pixels) -> list[Grid]:
    shrink = max(1, working_shrink(pixels) - 1)
    colours = planes(pixels, shrink=shrink)
    marks = np.maximum(*edges(colours)) > _FAINTEST_EDGE
    grids = (_grid(group, marks) for group in _groups(_numbers(colours, _words(marks))))
    return [grid.scaled(shrink) for grid in grids if grid]


def _words(marks: Mask) -> list[Box]:
    """Signs of one height that follow one another without a space. A page full of text gives none."""
    signs = [Box(*box) for box in regions(marks).boxes.tolist() if 8 <= box[3] - box[1] <= 80]
    words: list[Box] = []
    for sign in sorted(signs) if len(signs) <= _MOST_SIGNS else []:
        for n, word in enumerate(words):
            if word.holds(sign) and word.height < 2 * sign.height:
                break
            level = abs(word.top - sign.top) + abs(word.bottom - sign.bottom) < 1 + 0.15 * sign.height
            if level and sign.left - word.right < 0.45 * sign.height:
                words[n] = word._replace(right=max(word.right, sign.right))
                break
        else:
            words.append(sign)
    return [word for word in words if 0.4 < word.width / word.height < 6][:_MOST_WORDS]


def _numbers(colours: Floats, words: list[Box]) -> list[Box]:
    """The words that spell a tile."""
    lines = []
    for word in words:
        part = colours[:, *word.slices]
        differences = part - usual_colour(part[:, [0, -1]])
        lines.append(line_of(separate(differences, differences).amount, Box(1, 1, word.width - 1, word.height - 1)))
    return [word for word, spelling in zip(words, spell(lines), strict=True) if spelling.text in _CELL_TEXTS]


def _groups(numbers: list[Box]) -> list[list[Box]]:
    """Numbers of one height that stand near one another."""
    groups: list[list[Box]] = []
    for number in numbers:
        reach = number.grown(10 * number.height, 6 * number.height)
        near = [
            group
            for group in groups
            if any(reach.holds(other) and abs(other.height - number.height) < 0.2 * number.height for other in group)
        ]
        groups = [group for group in groups if group not in near] + [[number, *(box for g in near for box in g)]]
    return [group for group in groups if len(group) >= _FEWEST_NUMBERS]


def _axis(starts: list[float], ends: list[float], height: float) -> Axis | None:
    """The even spacing that all the numbers keep, whether they line up by their starts, middles or ends."""
    for share in 1, 0, 0.5:
        anchors = np.array(starts) * (1 - share) + np.array(ends) * share
        steps = [step for step in np.diff(np.sort(anchors)) if step > 1.1 * height]
        if not steps:
            continue
        places = np.round((anchors - anchors.min()) / min(steps))
        pitch, first = np.polyfit(places, anchors, 1)
        low, high = (starts - pitch * places).min(), (ends - pitch * places).max()
        if np.abs(anchors - first - pitch * places).max() < 0.45 * height and high - low < pitch:
            return Axis(float(low + high) / 2, float(pitch), min(float(pitch), float(high - low) + 1.2 * height))
    return None


def _lanes(axis: Axis, starts: list[float], ends: list[float]) -> range:
    """The rows, or the columns, from the first number's to the last one's."""
    return range(round(((max(starts) + max(ends)) / 2 - axis.origin) / axis.pitch) + 1)


def _grid(numbers: list[Box], marks: Mask) -> Grid | None:
    lefts, tops, rights, bottoms = map(list, zip(*numbers, strict=True))
    height = numbers[0].height
    x, y = _axis(lefts, rights, height), _axis(tops, bottoms, height)
    if not x or not y:
        return None
    held = Box(min(lefts), min(tops), max(rights), max(bottoms))
    grid = Grid(x, y, _lanes(y, tops, bottoms), _lanes(x, lefts, rights), frozenset())
    others = marks.copy()
    for number in numbers:
        others[number.grown(1, 1).slices] = False
    found = _within_frame(grid, held, others)
    if not found:
        found = _marked_all_over(grid, marks)
        if found and len(found.places) == len(numbers) == SIDES[0] ** 2:  # likelier the corner of a larger board
            return None
    return found if found and found.is_square and len(found.rows) in SIDES else None


def _within_frame(grid: Grid, held: Box, others: Mask) -> Grid | None:
    """The cells between the nearest lines around the numbers, if nothing else stands there."""
    down, across = held.slices
    rows = _between_lines(grid.y, down, others[:, across].mean(axis=1) > 0.5)
    columns = _between_lines(grid.x, across, others[down].mean(axis=0) > 0.5)
    framed = replace(grid, rows=rows, columns=columns)
    if not set(grid.places) <= set(framed.places):
        return None
    inner = framed.box.grown(-0.35 * grid.x.side, -0.25 * grid.y.side)
    return framed if others[inner.slices].mean() < 0.01 else None


def _between_lines(axis: Axis, numbers: slice, lines: Mask) -> range:
    before, after = np.flatnonzero(lines[: numbers.start]), np.flatnonzero(lines[numbers.stop :]) + numbers.stop
    if not len(before) or not len(after):
        return range(0)
    first, last = ((line - axis.origin) / axis.pitch for line in (before[-1], after[0]))
    return range(int(np.ceil(first + 0.3)), int(np.floor(last - 0.3)) + 1)


def _marked_all_over(grid: Grid, marks: Mask) -> Grid | None:
    """The largest square around the numbers that has a number or a dot in every cell, if only one is that large."""
    for side in range(SIDES.stop, max(len(grid.rows), len(grid.columns)) - 1, -1):
        full = [one for one in grid.squares_around(side) if all(_is_marked(one.cell(*at), marks) for at in one.places)]
        if full:
            # Where the picture ends so near, both a row and a column may be missing.
            down, across = full[0].margins(*marks.shape)
            return full[0] if len(full) == 1 and max(down / grid.y.pitch, across / grid.x.pitch) >= 0.5 else None
    return None


def _is_marked(cell: Box, marks: Mask) -> bool:
    return bool(marks[cell.grown(-1, -0.15 * cell.height).slices].any())
