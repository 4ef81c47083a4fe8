"""Working out the cells that could not be spelled, such as those under "Game over!", from their shapes and colours."""

from dataclasses import replace

import numpy as np

from exact2048.pictures.network import Floats
from exact2048.pictures.palette import Colour, Palette, colour_of
from exact2048.pictures.pixels import Pixels
from exact2048.pictures.reading import COVERED, NO_TILE, Number
from exact2048.pictures.shapes import NUMBERS, recognise, view_of

_AGREEING = 0.8
"""The share of a picture's clear tiles that the network must recognise, to be believed about the others."""
_RULED_OUT = 0.002
"""A tile whose shape has less chance is ruled out, whatever the colour says. So an edited tile is not put back."""


def add_options(pixels: Pixels, numbers: list[Number], width: int) -> None:
    """Each cell that was not seen clearly gets the values that it may have. It stays doubtful until it is settled."""
    boxes = [number.box for number in numbers if number.box]
    shapes, covers = recognise([view_of(pixels, box) for box in boxes])
    agreement = {
        n: shapes[n, NUMBERS.index(number.value)]
        for n, number in enumerate(numbers)
        if number.value in NUMBERS and not number.doubtful
    }
    # What is left of a half-covered number may well spell another.
    clear = [n for n, chance in agreement.items() if covers[n] < 0.5 or chance > 0.9]
    # A message leaves some cell unspelled. Without one, a dispute counts against the network.
    asked = clear if len(agreement) < len(numbers) else agreement
    witnesses = [agreement[n] > 0.5 for n in asked if numbers[n].value]
    if len(clear) == len(numbers) or not witnesses or np.mean(witnesses) < _AGREEING:
        return
    colours = [colour_of(pixels, box) for box in boxes]
    shapes, covers = recognise([view_of(pixels, box, colour.own) for box, colour in zip(boxes, colours, strict=True)])
    palette = Palette([(numbers[n].value or 0, colours[n]) for n in clear])
    covered = (covers >= 0.5).reshape(-1, width)
    for n, (row, column) in enumerate(np.ndindex(covered.shape)):
        # The end of a message may stand beside a cell's digits, and be taken for one more.
        if n not in clear and (numbers[n].cause != NO_TILE or covered[row].any()):
            # A button leaves a strip along the top or the bottom, where a glow from there is even and goes unmeasured.
            colour = palette.beside(colours[n], [colours[m] for m in (n - width, n + width) if 0 <= m < len(colours)])
            numbers[n] = _worked_out(numbers[n], shapes[n], bool(covered[row, column]), palette, colour)


def _worked_out(number: Number, shapes: Floats, covered: bool, palette: Palette, colour: Colour) -> Number:
    number = replace(number, doubtful=True, cause=COVERED if covered else number.cause)
    chances = {
        tile: float(shape) * palette.likeness(tile, colour)
        for tile, shape in zip(NUMBERS, shapes, strict=False)
        if shape > _RULED_OUT
    }
    total = sum(chances.values())
    # Where digits are hidden, it can never be ruled out that they spell no tile.
    if shapes[-1] > (0.7 if covered else 0.2):
        return replace(number, value=max(chances, key=chances.__getitem__, default=None))
    options = sorted(((tile, chance / total) for tile, chance in chances.items()), key=lambda option: -option[1])
    return replace(number, value=options[0][0], options=tuple(option for option in options if option[1] > 1e-4))
