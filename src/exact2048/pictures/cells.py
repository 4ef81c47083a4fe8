"""Reading the cells of a grid."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from exact2048.pictures.grid import Grid
from exact2048.pictures.ink import MARKED, line_of, separate
from exact2048.pictures.network import Floats, Spelling, spell
from exact2048.pictures.pixels import Mask, Pixels, bounds, distance, planes, regions, spread, usual_colour
from exact2048.pictures.reading import NO_TILE, UNCLEAR, Box, Number
from exact2048.rules.limits import TILES

_WORKING_SIDE = 64
_FAINTEST_TEXT = 7.0
_SMALLEST_TEXT = 6
_SMALL_TEXT = 12
"""Text that shrinking leaves lower than this is looked at again, more closely."""
_HAIRLINE = 0.25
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


class _Look(NamedTuple):
    """A way to look for a cell's text."""

    edge: float = 0.38
    """The colour of the text is taken from the cell without this share at its top and at its bottom."""
    lighter: bool | None = None
    """Whether the text is lighter than the cell, if that is not to be found out."""
    marked: float = MARKED


def read_cells(pixels: Pixels, grid: Grid) -> list[Number]:
    """Row by row."""
    look = _Look()
    cells = [_look_at(pixels, grid.cell(*place), look) for place in grid.places]
    if sum(cell.line is not None for cell in cells) < 2:  # the numbers are not in the middle
        look = _Look(edge=0.12)
        cells = [_look_at(pixels, cell.box, look) for cell in cells]
    numbers = _numbers(cells)
    for n, (cell, number) in enumerate(zip(cells, numbers, strict=True)):
        if cell.contrast and (number.value is None or cell.line is None):
            cells[n], numbers[n] = _second_look(pixels, cell, look) or (cell, number)
    for n in _speckled(cells, numbers):
        cells[n], numbers[n] = _Cell(cells[n].box, cells[n].colour), Number(0, cells[n].box)
    return _compared(cells, numbers)


def _numbers(cells: list[_Cell]) -> list[Number]:
    spellings = iter(spell([cell.line for cell in cells if cell.line is not None]))
    return [Number(0, cell.box, cell.covered) if cell.line is None else _tile(cell, next(spellings)) for cell in cells]


def _second_look(pixels: Pixels, cell: _Cell, look: _Look) -> tuple[_Cell, Number] | None:
    """Perhaps only the digits' shadow was seen, or their hairlines were too faint to hold them together."""
    for other_look in look._replace(lighter=not cell.lighter), look._replace(marked=_HAIRLINE):
        other = _look_at(pixels, cell.box, other_look)
        if other.line is not None and not other.covered and (found := _numbers([other])[0]).value:
            return other, found
    return None


def _look_at(pixels: Pixels, box: Box, look: _Look, shrink: int = 0) -> _Cell:
    shrink, edge = shrink or max(1, int(box.height // _WORKING_SIDE)), look.edge
    inset = 1 + 0.02 * box.height
    colours = planes(pixels, box.grown(-inset, -inset), shrink)
    _, height, width = colours.shape
    colour = usual_colour(colours)
    cell = _Cell(box, colour)
    differences = colours - colour
    sample = differences[:, round(edge * height) : round((1 - edge) * height), width // 10 : width - width // 10]
    if not sample.size:
        return cell._replace(covered=True)
    ink = separate(differences, sample, look.lighter)
    if ink.contrast < _FAINTEST_TEXT:
        return cell

    cell = cell._replace(lighter=ink.lighter)
    foreign = ink.other > max(0.6, 14 / ink.contrast)
    text, intruding = _text_and_rest((ink.amount > look.marked) & ~foreign)
    found = bounds(text)
    if found and found.height < _SMALL_TEXT and shrink > 1:
        return _look_at(pixels, box, look, shrink // 2)
    if found is None or _is_dot(text, found):
        centre = intruding[round(0.3 * height) : round(0.7 * height), round(0.25 * width) : round(0.75 * width)]
        return cell._replace(contrast=ink.contrast * bool(centre.mean() > 0.03))
    near = found.grown(0.6 * found.height, -0.15 * found.height)
    beside = near._replace(left=max(width // 12, near.left), right=min(width - width // 12, near.right)).slices
    hiding = intruding | _text_and_rest(foreign)[1]
    if look.lighter is not None:  # a shadow keeps close to its digits, and a message that lies over them does not
        reach = 1 + round(found.height / 7)
        hiding |= foreign & ~spread(text, reach, reach)
    return cell._replace(
        line=line_of(ink.amount * spread(text, 2, 2), found),
        text_box=Box(found.left / width, found.top / height, found.right / width, found.bottom / height),
        contrast=ink.contrast,
        covered=bool(hiding[beside].sum() > 0.05 * found.height**2) or found.height < _SMALLEST_TEXT,
    )


def _is_dot(text: Mask, box: Box) -> bool:
    """A dot or a dash marks an empty cell. A digit, however small, has gaps."""
    solid = text.sum() > 0.7 * box.width * box.height
    return box.height < _SMALLEST_TEXT - 1 or bool(solid and box.height < 0.07 * len(text))


def _text_and_rest(marked: Mask) -> tuple[Mask, Mask]:
    """The marks that stand on one line inside the cell, and those that reach in from outside."""
    height, width = marked.shape
    joined = marked.copy()  # thin strokes hang together only by their corners
    joined[:, 1:-1] |= marked[:, :-2]
    parts = regions(joined)
    left, top, right, bottom = parts.boxes.T
    large = (top < 0.3 * height) & (bottom > 0.7 * height) & (bottom - top < height) & (left > 0) & (right < width)
    outside = ((top == 0) | (bottom == height)) & ~large
    outside |= ((left == 0) | (right == width)) & (bottom - top > 0.7 * height)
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
    return parts.selected(inside) & marked, parts.selected(outside) & marked


def _tile(cell: _Cell, spelling: Spelling) -> Number:
    digits = spelling.text.replace(" ", "").replace(",", "")
    sure = digits.isdigit() and not cell.covered and spelling.probability(digits) >= _SURE
    if digits.isdigit() and str(int(digits)) == digits and (int(digits) in TILES or digits == "0"):
        return Number(int(digits), cell.box, not sure)
    whole = cell.text_box.width < 0.85  # a number wider than its tile loses its ends
    return Number(None, cell.box, doubtful=True, cause=NO_TILE if sure and whole else UNCLEAR)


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
    boxes = [cell.text_box for cell in tiles]
    x, y, left, right, height = np.median([(box.x, box.y, box.left, box.right, box.height) for box in boxes], axis=0)
    faintest = min(cell.contrast for cell in tiles)

    def odd(cell: _Cell, number: Number) -> bool:
        if number.value == 0:
            apart = float(distance(cell.colour - usual_colour(np.hstack(empties)))[0, 0])
            return cell.line is None and (apart > 14 or cell.contrast > 0.5 * faintest)
        text = cell.text_box
        aligned = abs(text.x - x) < 0.2 or min(abs(text.right - right), abs(text.left - left)) < 0.03
        return not aligned or abs(text.y - y) > 0.1 or text.height < 0.22 * height

    return [replace(number, doubtful=True) if odd(cell, number) else number for cell, number in pairs]
