"""Reading the cells under the original's "Game over!" and "You win!", which on a phone lie over digits.

A tile's colour proposes its number. The number stands only if everything that shows of the digits agrees with it.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from exact2048.pictures.glyphs import Font
from exact2048.pictures.ink import separate
from exact2048.pictures.network import Floats
from exact2048.pictures.pixels import Mask, Pixels, distance, planes, spread, usual_colour
from exact2048.pictures.reading import COVERED, Cells, Number

# The colours and the sizes of the original's style sheet.
_TILES = {0: "cdc1b4", 2: "eee4da", 4: "ede0c8", 8: "f2b179", 16: "f59563", 32: "f67c5f", 64: "f65e3b"}
_TILES |= {128: "edcf72", 256: "edcc61", 512: "edc850", 1024: "edc53f", 2048: "edc22e", 4096: "3c3a32"}
_HIGHEST = max(_TILES)
"""Every higher tile has this one's colour."""
_DARK, _LIGHT, _BUTTON, _GLOW = "776e65", "f9f6f2", "8f7a66", "f3d774"
_MESSAGES = (("eee4da", _DARK), ("edc22e", _LIGHT))
"""The veil, which lets half of the board through, and the words on it."""
_SIDE, _SCORE_SIZE = 57.5, 25

_WORKING_SIDE = 64
_FEWEST_CLEAR_CELLS = 6
_SAME_COLOUR = 3.0
_RIVAL_COLOUR = 1.5
"""A tile is a candidate too if its colour fits less well than the best one by no more than this."""


class _Cell(NamedTuple):
    number: Number
    veil: str
    colours: Floats
    colour: Floats
    unevenness: float
    """How much the tile's colour differs from place to place, as it does in a yellow neighbour's glow."""
    hidden: Mask
    button: Mask

    @property
    def tile(self) -> int:
        return min(self.number.value or 0, _HIGHEST)

    @property
    def is_clear(self) -> bool:
        """Whether it was read with certainty, and nothing comes near its digits."""
        height, width = self.hidden.shape
        text = 0.58 * _font_size(self.tile) * len(str(self.number.value)) / _SIDE
        margin = max(width // 10, round(width * (0.85 - text) / 2))
        return not self.number.doubtful and not self.hidden[height // 4 : -height // 4, margin:-margin].any()

    def ink(self, tile: int) -> Floats:
        """How much each pixel has of the colour that this tile's digits would have."""
        digits = _colour(_DARK if tile < 8 else _LIGHT, self.veil) - self.colour
        amount = ((self.colours - self.colour) * digits).sum(axis=0) / max(1, (digits**2).sum())
        return np.asarray(np.clip(amount, 0, 1) * ~self.hidden, np.float32)


def read_under_message(pixels: Pixels, cells: Cells, score: Number | None) -> Cells:
    """`cells` stay as they are unless the clear ones have the original's colours, under one of its veils.

    The score only lends the shapes of its digits.
    """
    numbers = [(number, number.box) for row in cells for number in row if number.box]
    shrink = max(1, int(numbers[0][1].height // _WORKING_SIDE))
    views = [planes(pixels, box.grown(-0.04 * box.width, -0.04 * box.height), shrink) for _, box in numbers]
    for veil, words in _MESSAGES:
        seen = [_look_at(number, view, veil, words) for (number, _), view in zip(numbers, views, strict=True)]
        clear = [cell for cell in seen if cell.is_clear]
        if palette := _palette(clear):
            tiles = [(str(cell.number.value), cell.ink(cell.tile), _font_size(cell.tile)) for cell in clear]
            font = Font([*tiles, *_score_digits(pixels, score, shrink)])
            read = (cell.number if cell.is_clear else _covered(cell, palette, font) for cell in seen)
            return tuple(tuple(next(read) for _ in row) for row in cells)
    return cells


def _colour(*codes: str) -> Floats:
    """An even blend of colours, as planes."""
    pixels = np.frombuffer(bytes.fromhex("".join(codes)), np.uint8).reshape(1, -1, 3)
    return np.asarray(planes(pixels).mean(axis=2, keepdims=True), np.float32)


def _font_size(tile: int) -> float:
    return 35 if tile < 128 else 25 if tile < 1024 else 15 if tile < _HIGHEST else 10


def _look_at(number: Number, colours: Floats, veil: str, words: str) -> _Cell:
    reach = 1 + colours.shape[1] // 40
    brown = distance(colours - _colour(_BUTTON)) < 12
    button = spread(~spread(~brown, reach, reach), reach, reach)
    button = np.outer(button.any(axis=1), button.any(axis=0))  # with the words on it
    hidden = spread(button | (distance(colours - _colour(words)) < 18), reach, reach)
    open_ = ~spread(hidden, reach, reach)
    colour = usual_colour(colours[:, open_] if open_.any() else colours)
    open_ &= ~spread(distance(colours - colour) > 15, reach, reach)
    parts = [usual_colour(colours[:, *part][:, open_[part]]) for part in _parts(open_) if open_[part].mean() > 0.15]
    hidden[:, :reach] = hidden[:, -reach:] = True  # where the edge of a letter may reach in
    unevenness = max((float(distance(part - colour)[0, 0]) for part in parts), default=_SAME_COLOUR)
    return _Cell(number, veil, colours, colour, unevenness, hidden, button)


def _parts(mask: Mask) -> list[tuple[slice, slice]]:
    height, width = mask.shape
    return [
        (slice(r * height // 8, (r + 1) * height // 8), slice(c * width // 3, (c + 1) * width // 3))
        for r in (0, 1, 6, 7)
        for c in range(3)
    ]


def _palette(clear: list[_Cell]) -> dict[int, Floats] | None:
    """Each tile's colour in this picture. A screen's colour profile moves them all, as the clear cells show."""
    even = [cell for cell in clear if cell.unevenness < _SAME_COLOUR]
    if len(clear) < _FEWEST_CLEAR_CELLS or len(even) < _FEWEST_CLEAR_CELLS / 2:
        return None
    stated = {tile: _colour(code, even[0].veil) for tile, code in _TILES.items()}
    middle = np.mean([stated[cell.tile] for cell in even], axis=0)
    terms = {tile: np.append(colour - middle, 100) for tile, colour in stated.items()}
    known = np.array([terms[cell.tile] for cell in even])
    errors = np.array([(cell.colour - stated[cell.tile]).ravel() for cell in even])
    shift = np.linalg.solve(known.T @ known + 300 * np.eye(4), known.T @ errors)
    if np.abs(errors).max() > 3 * _SAME_COLOUR or distance((errors - known @ shift).T).max() > _SAME_COLOUR:
        return None
    return {tile: colour + (terms[tile] @ shift)[:, None, None] for tile, colour in stated.items()}


def _score_digits(pixels: Pixels, score: Number | None, shrink: int) -> Iterator[tuple[str, Floats, float]]:
    if score and score.box and not score.doubtful:
        colours = planes(pixels, score.box.grown(0.2 * score.box.height, 0.15 * score.box.height), shrink)
        differences = colours - usual_colour(colours[:, :1])
        yield str(score.value), np.clip(separate(differences, differences).amount, 0, 1), _SCORE_SIZE


def _covered(cell: _Cell, palette: dict[int, Floats], font: Font) -> Number:
    """A number that was read with certainty stays, so that an edited one is never put back to its colour's."""
    number, tiles = cell.number, _candidates(cell, palette)
    if not tiles or (number.value and not number.doubtful):
        return replace(number, doubtful=cell.tile not in tiles)
    if _HIGHEST in tiles:
        return replace(number, doubtful=True)
    agreeing = {
        tile: font.agrees(str(tile or ""), _font_size(tile), cell.ink(tile), cell.hidden, cell.button) for tile in tiles
    }
    left = [tile for tile in tiles if agreeing[tile] is not False]
    if len(left) == 1 and agreeing[left[0]]:
        return Number(left[0], number.box, cause=COVERED, options=((left[0], 1.0),))
    return Number(left[0] if left else None, number.box, doubtful=True)


def _candidates(cell: _Cell, palette: dict[int, Floats]) -> list[int]:
    """The tiles that could have this cell's colour, the likeliest first."""
    apart = {}
    for tile, colour in palette.items():
        glow = _colour(_GLOW, cell.veil) - colour
        tints = np.linspace(0, min(0.3, 2 * cell.unevenness / float(distance(glow)[0, 0])), 6)
        apart[tile] = float(distance(colour + tints * glow - cell.colour).min())
    least = min(apart.values())
    tiles = [tile for tile in palette if apart[tile] < least + _RIVAL_COLOUR and least < _SAME_COLOUR]
    return sorted(tiles, key=lambda tile: float(distance(palette[tile] - cell.colour)[0, 0]))
