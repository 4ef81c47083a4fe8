"""Reading the cells of a grid."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from exact2048.pictures.grid import Grid
from exact2048.pictures.ink import MARKED, line_of, separate
from exact2048.pictures.network import Floats, Spelling, spell
from exact2048.pictures.pixels import Mask, Pixels, bounds, distance, planes, regions, spread, usual_colour
from exact2048.pictures.reading import Box, Number
from exact2048.rules.limits import TILES

_WORKING_SIDE = 64
_FAINTEST_TEXT = 7.0
_SMALLEST_TEXT = 6
_SURE = 0.8


class _Cell(NamedTuple):
    box: Box
    colour: Floats
    line: Floats | None = None
    """Its text, if it has any."""
    text_box: Box = Box(0, 0, 0, 0)
    """Where that stands, in shares of the cell's sides."""
    contrast: float = 0.0
    lighter: bool = False
    covered: bool = False
    """Whether something lies where it could hide digits."""


def read_cells(pixels: Pixels, grid: Grid) -> tuple[tuple[Number, ...], ...]:
    cells = [_look_at(pixels, grid.cell(*place)) for place in grid.places]
    if sum(cell.line is not None for cell in cells) < 2:  # the numbers are not in the middle
        cells = [_look_at(pixels, cell.box, 0.12) for cell in cells]
    numbers = _numbers(cells)
    for n, (cell, number) in enumerate(zip(cells, numbers, strict=True)):
        if cell.contrast and (number.value is None or cell.line is None):  # perhaps only the digits' shadow was seen
            other = _look_at(pixels, cell.box, lighter=not cell.lighter)
            if other.line is not None and not other.covered and (found := _numbers([other])[0]).value:
                cells[n], numbers[n] = other, found
    for n in _speckled(cells, numbers):
        cells[n], numbers[n] = _Cell(cells[n].box, cells[n].colour), Number(0, cells[n].box)
    numbers = _compared(cells, numbers)
    width = len(grid.columns)
    return tuple(tuple(numbers[n : n + width]) for n in range(0, len(numbers), width))


def _numbers(cells: list[_Cell]) -> list[Number]:
    spellings = iter(spell([cell.line for cell in cells if cell.line is not None]))
    return [Number(0, cell.box, cell.covered) if cell.line is None else _tile(cell, next(spellings)) for cell in cells]


def _look_at(pixels: Pixels, box: Box, edge: float = 0.38, lighter: bool | None = None) -> _Cell:
    """The colour of the text is taken from the cell without a share `edge` at its top and at its bottom."""
    inset = 1 + 0.02 * box.height
    colours = planes(pixels, box.grown(-inset, -inset), max(1, int(box.height // _WORKING_SIDE)))
    _, height, width = colours.shape
    colour = usual_colour(colours)
    cell = _Cell(box, colour)
    differences = colours - colour
    sample = differences[:, round(edge * height) : round((1 - edge) * height), width // 10 : width - width // 10]
    if not sample.size:
        return cell._replace(covered=True)
    ink = separate(differences, sample, lighter)
    if ink.contrast < _FAINTEST_TEXT:
        return cell

    cell = cell._replace(lighter=ink.lighter)
    foreign = ink.other > max(0.6, 14 / ink.contrast)
    text, intruding = _text_and_rest((ink.amount > MARKED) & ~foreign)
    found = bounds(text)
    if found is None or found.height < max(_SMALLEST_TEXT - 1, 0.07 * height):  # a dot or a dash marks an empty cell
        centre = intruding[round(0.3 * height) : round(0.7 * height), round(0.25 * width) : round(0.75 * width)]
        return cell._replace(contrast=ink.contrast * bool(centre.mean() > 0.03))
    near = found.grown(0.6 * found.height, -0.15 * found.height)
    beside = np.s_[
        round(near.top) : round(near.bottom),
        max(width // 12, round(near.left)) : min(width - width // 12, round(near.right)),
    ]
    hiding = intruding | _text_and_rest(foreign)[1]
    if lighter is not None:  # a shadow keeps close to its digits, and a message that lies over them does not
        reach = 1 + round(found.height / 7)
        hiding |= foreign & ~spread(text, reach, reach)
    return cell._replace(
        line=line_of(ink.amount * spread(text, 2, 2), found),
        text_box=Box(found.left / width, found.top / height, found.right / width, found.bottom / height),
        contrast=ink.contrast,
        covered=bool(hiding[beside].sum() > 0.05 * found.height**2) or found.height < _SMALLEST_TEXT,
    )


def _text_and_rest(marked: Mask) -> tuple[Mask, Mask]:
    """The marks that stand on one line inside the cell, and those that reach in from outside."""
    height, width = marked.shape
    joined = marked.copy()  # thin strokes hang together only by their corners
    joined[:, 1:-1] |= marked[:, :-2]
    parts = regions(joined)
    left, top, right, bottom = parts.boxes.T
    outside = (top == 0) | (bottom == height) | ((left == 0) | (right == width)) & (bottom - top > 0.7 * height)
    outside |= ((left == 0) | (right == width)) & (right - left <= 1 + 0.04 * width)
    inside = ~outside & (bottom > 0.2 * height) & (top < 0.8 * height) & (parts.areas > 2)
    if inside.any():
        off_middle = np.abs(top + bottom - height) / height
        main = np.argmax(inside * parts.areas * (1 - off_middle) ** 3)
        inside &= parts.areas > 0.03 * parts.areas[main]
        level = np.arange(len(inside)) == main
        for _ in range(2):
            high, low = top[level].min(), bottom[level].max()
            reach = 1 + 0.1 * (low - high)
            level = inside & (bottom > high - reach) & (top < low + reach)
        inside = level
    return parts.selected(joined, inside) & marked, parts.selected(joined, outside) & marked


def _tile(cell: _Cell, spelling: Spelling) -> Number:
    digits = spelling.text.replace(" ", "").replace(",", "")
    if not digits.isdigit() or str(int(digits)) != digits or not (int(digits) in TILES or digits == "0"):
        return Number(None, cell.box, doubtful=True)
    return Number(int(digits), cell.box, cell.covered or spelling.probability(digits) < _SURE)


def _speckled(cells: list[_Cell], numbers: list[Number]) -> list[int]:
    """The cells that have the very colour of an empty one, and in place of digits only the faint dots of dithering."""
    blank = [cell.colour for cell, number in zip(cells, numbers, strict=True) if number.value == 0]
    return [
        n
        for n, (cell, number) in enumerate(zip(cells, numbers, strict=True))
        if number.value is None and cell.contrast < 2 * _FAINTEST_TEXT and not cell.covered
        if any(distance(cell.colour - colour)[0, 0] < 3 for colour in blank)
    ]


def _compared(cells: list[_Cell], numbers: list[Number]) -> list[Number]:
    """Doubt the cells that are unlike the rest. This never changes what a cell was read as."""
    pairs = list(zip(cells, numbers, strict=True))
    tiles = [cell for cell, number in pairs if number.value and not number.doubtful]
    empties = [cell.colour for cell, number in pairs if number.value == 0]
    if not tiles:
        return numbers
    x, y = np.median([(cell.text_box.x, cell.text_box.y) for cell in tiles], axis=0)
    right = np.median([cell.text_box.right for cell in tiles])
    left = np.median([cell.text_box.left for cell in tiles])
    height = np.median([cell.text_box.height for cell in tiles])
    faintest = min(cell.contrast for cell in tiles)

    def odd(cell: _Cell, number: Number) -> bool:
        if number.value == 0:
            apart = float(distance(cell.colour - usual_colour(np.hstack(empties)))[0, 0])
            return cell.line is None and (apart > 14 or cell.contrast > 0.5 * faintest)
        text = cell.text_box
        aligned = abs(text.x - x) < 0.2 or min(abs(text.right - right), abs(text.left - left)) < 0.03
        return not aligned or abs(text.y - y) > 0.1 or text.height < 0.22 * height

    return [replace(number, doubtful=True) if odd(cell, number) else number for cell, number in pairs]
