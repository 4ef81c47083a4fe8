"""Finding and reading the lines of text around a board."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from exact2048.pictures.grid import Grid
from exact2048.pictures.ink import MARKED, line_of, separate
from exact2048.pictures.network import UNKNOWN, Floats, Spelling, spell
from exact2048.pictures.pixels import (
    Mask,
    Pixels,
    bounds,
    distance,
    edges,
    planes,
    regions,
    runs,
    spread,
    usual_colour,
    without_long_runs,
)
from exact2048.pictures.reading import Box

_WORKING_BOARD = 450
_FAINTEST_EDGE = 16.0
_MOST_COLUMNS = 7000
"""Of normalised text, nearest the board first. This bounds the time that a crowded desktop takes."""


class Line(NamedTuple):
    box: Box
    background: Floats
    amount: Floats
    """The ink around the line."""
    inner: Box
    """Where the line stands in `amount`."""
    flaws: list[float]
    """The x of each place where it is covered, or runs into the edge of the picture or of its own background."""


def read_lines(pixels: Pixels, grid: Grid) -> list[tuple[Line, Spelling]]:
    board = grid.box
    size = (board.width + board.height) / 2
    around = board.grown(1.2 * size, 1.2 * size)
    left, top = max(0, round(around.left)), max(0, round(around.top))
    shrink = max(1, round(size / _WORKING_BOARD - 0.2))
    colours = planes(pixels, around, shrink)
    hole = board.moved(-left, -top).scaled(1 / shrink)
    boxes = [box.scaled(shrink).moved(left, top) for box in _joined(_glyphs(colours, hole, size / shrink))]
    lines: list[Line] = []
    columns = 0.0
    for box in sorted(boxes, key=lambda box: gap(box, board)):
        is_piece = box.width < 1.6 * box.height and any(_is_within(box, other) for other in boxes)
        if box.height >= 6 and 0.2 < box.width / box.height < 28 and columns < _MOST_COLUMNS and not is_piece:
            found = _cut_out(pixels, box)
            found += [line for rest in _remainders(box, found) for line in _cut_out(pixels, rest, tries=0)]
            lines += [_flawed_at_ends(line, around, pixels.shape[1]) for line in found]
            columns += sum(16 + 14 * line.box.width / line.box.height for line in found)
    return _distinct(list(zip(lines, spell([line_of(line.amount, line.inner) for line in lines]), strict=True)))


def gap(a: Box, b: Box) -> float:
    """The distance between the nearest points of two boxes."""
    return float(np.hypot(max(0, a.left - b.right, b.left - a.right), max(0, a.top - b.bottom, b.top - a.bottom)))


def _flawed_at_ends(line: Line, searched: Box, width: int) -> Line:
    """A line may go on where the search ends, if the picture does not end there too."""
    box = line.box
    ends = [(box.left, searched.left), (box.right, searched.right)]
    open_ends = [x for x, limit in ends if min(limit, width - limit) > box.height > abs(x - limit) / 1.5]
    return line._replace(flaws=line.flaws + open_ends)


def _is_within(box: Box, other: Box) -> bool:
    """As the hole of a 0 is within its line."""
    return other.holds(box) and box.height < other.height < 2.5 * box.height


def _remainders(box: Box, lines: list[Line]) -> list[Box]:
    """The ends of `box` that `lines` leave unread, where a label and its number differ in colour."""
    if not lines:
        return []
    left, right = min(line.box.left for line in lines), max(line.box.right for line in lines)
    ends = box._replace(right=left - 2), box._replace(left=right + 2)
    return [end for end in ends if end.width > box.height / 2]


def _distinct(read: list[tuple[Line, Spelling]]) -> list[tuple[Line, Spelling]]:
    """Without the boxes that only hold other lines, and without the pieces of a line."""
    words = [line.box for line, spelling in read if len(spelling.text) > 2 and UNKNOWN not in spelling.text]
    kept: list[tuple[Line, Spelling]] = []
    for line, spelling in sorted(read, key=lambda pair: -pair[0].box.width * pair[0].box.height):
        is_frame = any(line.box.holds(word) and line.box.height > 2.2 * word.height for word in words)
        if not is_frame and not any(old.box.holds(line.box) for old, _ in kept):
            kept.append((line, spelling))
    return kept


def _glyphs(colours: Floats, board: Box, size: float) -> list[Box]:
    """The boxes of small marks outside the board. Long straight edges are the outlines of other things."""
    across, down = edges(colours)
    threshold = np.maximum(_FAINTEST_EDGE, 0.3 * spread(np.maximum(across, down), 2, 2))
    upright = without_long_runs(np.ascontiguousarray((across > threshold).T), max(30, 0.17 * size)).T
    marks: Mask = upright | without_long_runs(down > threshold, max(30, 0.1 * size))
    marks[Box(*map(round, board)).grown(2, 2).slices] = False
    parts, glyphs = regions(marks), []
    for n, ((left, top, right, bottom), area) in enumerate(zip(parts.boxes.tolist(), parts.areas, strict=True)):
        width, height = right - left, bottom - top
        if not 6 <= height <= 0.25 * size + 8 or width < 3 or area < 2.2 * max(width, height) - 4:
            continue
        if width < 0.45 * height:  # the side of a box has different colours to its left and right
            rows = slice(top + height // 3, bottom - height // 3)
            step = colours[:, rows, max(0, left - 1)] - colours[:, rows, min(right, marks.shape[1] - 1)]
            if distance(step).min() > 0.5 * across[rows, left:right].max():
                continue
        elif width > 1.1 * height:
            inside = parts.numbers[top + height // 4 : bottom - height // 4, left + width // 4 : right - width // 4]
            if not (inside == n).any():  # the outline of a box
                continue
        glyphs.append(Box(left, top, right, bottom))
    return glyphs


def _joined(glyphs: list[Box]) -> list[Box]:
    """Glyphs of like height that follow one another make a line."""
    lines: list[Box] = []
    open_lines: list[Box] = []
    for glyph in sorted(glyphs):
        lines += [line for line in open_lines if glyph.left - line.right > 1.5 * line.height]
        open_lines = [line for line in open_lines if glyph.left - line.right <= 1.5 * line.height]
        for n, line in enumerate(open_lines):
            low, high = sorted([line.height, glyph.height])
            shared = min(line.bottom, glyph.bottom) - max(line.top, glyph.top)
            if shared > 0.7 * low and high < 1.75 * low and glyph.left - line.right < 1.1 * low:
                top, bottom = min(line.top, glyph.top), max(line.bottom, glyph.bottom)
                open_lines[n] = Box(line.left, top, max(line.right, glyph.right), bottom)
                break
        else:
            open_lines.append(glyph)
    return lines + open_lines


def _cut_out(pixels: Pixels, box: Box, tries: int = 6) -> list[Line]:
    """The lines in `box`: usually one, but a label can stand so close to its number that their edges touch."""
    shrink = max(1, int(box.height // 24))
    outer = box.grown(0.7 * box.height, 0.3 * box.height + 1)
    left, top = max(0, round(outer.left)), max(0, round(outer.top))
    colours = planes(pixels, outer, shrink)
    x0, y0, x1, y1 = (round(n / shrink) for n in box.moved(-left, -top))
    rim = colours[:, [max(0, y0 - 1), y0, min(y1, colours.shape[1]) - 1, min(y1, colours.shape[1] - 1)], x0:x1]
    if not rim.size:
        return []
    background = usual_colour(rim)
    differences = colours - background
    ink = separate(differences, differences[:, y0:y1, x0:x1])
    marked = ink.amount > MARKED - 0.05
    parts = regions(marked)
    lefts, tops, rights, bottoms = parts.boxes.T
    height, width = marked.shape
    level = (tops >= y0 - 1) & (bottoms <= y1 + 1)
    level |= (tops > 0) & (bottoms < height) & (tops < y1 - 1) & (bottoms > y0 + 1)  # commas, and taller letters
    own = level & ((lefts > 0) & (rights < width) | (rights > x0) & (lefts < x1))
    text = parts.selected(own)
    walls = (ink.other > 0.3).mean(axis=0) > 0.9
    walls |= marked.mean(axis=0) > 0.95
    walls[x0 + 2 : max(0, x1 - 2)] = False
    start = max((n + 1 for n in np.flatnonzero(walls[: x0 + 2]).tolist()), default=0)
    stop = min((n for n in np.flatnonzero(walls).tolist() if n >= x1 - 2), default=width)
    text[:, :start] = text[:, stop:] = False
    level &= bottoms - tops > 0.5 * (y1 - y0)
    space = 0.45 * (y1 - y0)  # between two digits, at the most
    more_left = start == 0 and left > 0 and bool((level & (lefts < space)).any())
    more_right = stop == width and outer.right < pixels.shape[1] and bool((level & (rights > width - space)).any())
    if (more_left or more_right) and tries:  # the line goes on, and a number must never lose a digit
        wider = box._replace(left=box.left - more_left * box.height, right=box.right + more_right * box.height)
        return _cut_out(pixels, wider, tries - 1)
    amount = ink.amount * spread(text, 1, 1)
    reach = 1 + (y1 - y0) // 8
    lost = (marked & ~text) | ((ink.amount < -0.2) & ~spread(text, reach, reach))  # a shadow would keep closer

    lines = []
    for inner in _pieces(text):
        if inner.height >= max(5, 0.2 * (y1 - y0)) and text[inner.slices].mean() < 0.9:
            place = inner.scaled(shrink).moved(left, top)
            covered = np.flatnonzero(lost[inner.slices[0]].sum(axis=0) > 0.2 * inner.height).tolist()
            flaws = [x for x in covered if max(start, x0) <= x < min(stop, x1)]
            flaws += [start] * (more_left or inner.left <= start) + [stop] * (more_right or inner.right >= stop)
            flaws += range(width) if inner.top == 0 or inner.bottom == height else []
            lines.append(Line(place, background, amount, inner, [left + shrink * x for x in flaws]))
    return lines


def _pieces(text: Mask) -> Iterator[Box]:
    """Text is cut at blank rows, and at gaps wider than a space, so that two numbers never run together."""
    _, tops, bottoms = runs(np.atleast_2d(text.any(axis=1)))
    for top, bottom in zip(tops.tolist(), bottoms.tolist(), strict=True):
        _, lefts, rights = runs(np.atleast_2d(text[top:bottom].any(axis=0)))
        wide = lefts[1:] - rights[:-1] > 0.7 * (bottom - top)
        for left, right in np.transpose([lefts[np.append(True, wide)], rights[np.append(wide, True)]]).tolist():
            if part := bounds(text[top:bottom, left:right]):
                yield part.moved(left, top)
