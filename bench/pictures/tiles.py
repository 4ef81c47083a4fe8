"""Cells for training: drawn under a veil, words and buttons, then shrunk and compressed as screenshots are.

A cell's colour is drawn apart from its number, so that the network can only learn from the digits that show.
"""

# ruff: noqa: SIM905 (a word to a line would fill pages)

import io
import random
import string
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from exact2048.pictures.palette import ORIGINAL
from exact2048.pictures.reading import Box
from exact2048.pictures.shapes import NUMBERS, view_of
from pictures.fonts import TRAINING, font_files

_PLAIN_BOLD = (
    "liberation2/Sans-Bold. roboto-unhinted/Roboto-Bold. roboto-unhinted/Roboto-Medium. lato/-Bold. "
    "open-sans/OpenSans-Bold. open-sans/OpenSans-Semibold. inter/Inter-Bold. paratype/PTS75F. dejavu-core/Sans-Bold. "
    "urw-base35/NimbusSans-Bold. cantarell/-Bold. sil-andika/-Bold. mplus/1-Bold. firacode/-Bold. "
    "jetbrains-mono/Mono-Bold. go/Go-Bold."
).split()
"""The package and a part of the file's name of fonts like those that most games use."""
_WORDS = ["Game over!"] * 6 + ["You win!"] * 4 + ["GAME OVER", "Game Over", "YOU WON!", "You lose!", "Score: 2480"]
_BUTTONS = ["Try again"] * 3 + ["Keep going", "New Game", "Play Again", "OK"]
_DARK, _LIGHT, _BROWN, _BOARD, _GOLD, _CREAM = map(
    ImageColor.getrgb, ["#776e65", "#f9f6f2", "#8f7a66", "#bbada0", "#edc22e", "#eee4da"]
)
_ACROSS = 4
_CHANCES = [4, 5, 5, 5, 5, 5, 5, 4, 4, 4, 4, 4, 3, 3, 2.5, 2.5, 2, 1.5, 8]
"""Of each of NUMBERS, and last of a text that is no tile."""

Colour = tuple[int, ...]


@cache
def _families(folder: Path) -> tuple[list[list[Path]], list[Path]]:
    plain = [(font_files(folder, name.split("/")[0]), name.split("/")[1]) for name in _PLAIN_BOLD]
    families = [files for family in TRAINING if (files := font_files(folder, family))]
    return families, [path for files, part in plain for path in files if part in path.name]


def _font(folder: Path, rng: random.Random, plain_share: float) -> Path:
    families, plain = _families(folder)
    return rng.choice(plain if rng.random() < plain_share else rng.choice(families))


@cache
def _ink(path: Path, text: str) -> Image.Image:
    """`text` at 48 pixels, cut to its marks."""
    font = ImageFont.truetype(path, 48, layout_engine=ImageFont.Layout.BASIC)
    image = Image.new("L", (60 * len(text) + 20, 90))
    ImageDraw.Draw(image).text((10, 65), text, 255, font, "ls")
    return image.crop(image.getbbox() or (0, 0, 1, 1))


def _sized(ink: Image.Image, height: float, stretch: float = 1.0, widest: float = 1e9) -> Image.Image:
    scale = min(height / ink.height, widest / (ink.width * stretch))
    return ink.resize((max(1, round(ink.width * scale * stretch)), max(1, round(ink.height * scale))), Image.BILINEAR)


def _put(image: Image.Image, colour: Colour | int, ink: Image.Image, x: float, y: float) -> None:
    image.paste(colour, (round(x - ink.width / 2), round(y - ink.height / 2)), ink)


def _any_colour(rng: random.Random, unlike: Colour | None = None) -> Colour:
    while True:
        colour = tuple(rng.choice([rng.choices(range(256), k=3), [rng.randrange(40)] * 3, [rng.randint(225, 255)] * 3]))
        if unlike is None or abs(np.dot(np.subtract(colour, unlike), [0.3, 0.59, 0.11])) > 45:
            return colour


def _no_tile(rng: random.Random) -> str:
    """A tile with one digit changed, another number, or a word."""
    tile = str(rng.choice(NUMBERS[1:14]))
    n = rng.randrange(len(tile))
    edited = tile[:n] + rng.choice(string.digits) + tile[n + 1 :]
    word = "".join(rng.choices(string.ascii_letters, k=rng.randint(2, 5)))
    text = rng.choice([edited, edited, edited, edited, str(rng.randrange(3, 10 ** rng.randint(1, 5))), word])
    return _no_tile(rng) if text in map(str, NUMBERS) else text


def _message(image: Image.Image, cells: list[Box], folder: Path, original: bool, rng: random.Random) -> Image.Image:
    """Lays a veil with words or buttons over a row, and returns where those lie."""
    side, cover, font = cells[0].width, Image.new("L", image.size), _font(folder, rng, 0.8)
    veil, share, words = rng.choice([(_CREAM, 0.5, _DARK), (_CREAM, 0.73, _DARK), (_GOLD, 0.5, _LIGHT)])
    button, on_button = _BROWN, _LIGHT
    if not original:
        veil, share = rng.choice([(veil, share), (_any_colour(rng), rng.uniform(0, 0.7))])
        words, button = _any_colour(rng, veil), _any_colour(rng)
        on_button = _any_colour(rng, button)
    image.paste(Image.blend(image, Image.new("RGB", image.size, veil), share))
    x, y = image.width * rng.uniform(0.4, 0.6), cells[0].y + side * rng.choice([0.3, 0.3, 0.6]) * rng.uniform(-1, 1)
    if rng.random() < 0.6:
        ink = _sized(_ink(font, rng.choice(_WORDS)), side * rng.uniform(0.33, 0.55), rng.uniform(0.9, 1.1))
        _put(image, words, ink, x, y)
        _put(cover, 255, ink, x, y)
        return cover
    height, count = side * rng.choice([0.38, 0.7, rng.uniform(0.3, 0.72)]), rng.choice([1, 2])
    width = height * rng.uniform(2.5, 3.2)
    for n in range(count):
        middle = x + (n - (count - 1) / 2) * (width + 0.3 * height)
        box = middle - width / 2, y - height / 2, middle + width / 2, y + height / 2
        ImageDraw.Draw(image).rectangle(box, button)
        ImageDraw.Draw(cover).rectangle(box, 255)
        _put(image, on_button, _sized(_ink(font, rng.choice(_BUTTONS)), 0.42 * height, widest=0.8 * width), middle, y)
    return cover


def _row(folder: Path, rng: random.Random) -> list[tuple[np.ndarray, int, bool]]:
    original, side = rng.random() < 0.62, rng.choice([48, 56, 64])
    gap = round(side * (rng.uniform(0.12, 0.18) if original else rng.uniform(0.02, 0.2)))
    cells = [Box(gap + n * (side + gap), gap, (n + 1) * (side + gap), gap + side) for n in range(_ACROSS)]
    image = Image.new("RGB", (round(cells[-1].right) + gap, side + 2 * gap), _BOARD if original else _any_colour(rng))
    font, stretch = _font(folder, rng, 0.85 if original else 0.45), rng.uniform(0.88, 1.15)
    height = side * (rng.uniform(0.33, 0.47) if original else rng.uniform(0.17, 0.55))
    labels, places = rng.choices(range(len(_CHANCES)), _CHANCES, k=_ACROSS), []
    for cell, label in zip(cells, labels, strict=True):
        text = _no_tile(rng) if label == len(NUMBERS) else str(NUMBERS[label] or "")
        like = rng.choice([2, 4, *ORIGINAL])
        colour = ORIGINAL[like] if original else _any_colour(rng)
        digits = (_DARK if like < 8 else _LIGHT) if original else _any_colour(rng, colour)
        ImageDraw.Draw(image).rectangle((cell.left, cell.top, cell.right - 1, cell.bottom - 1), colour)
        smaller = rng.uniform(*[(1, 1), (0.68, 0.9), (0.3, 0.75), (0.3, 0.62)][min(max(len(text) - 2, 0), 3)])
        if not original and rng.random() < 0.3:  # one size for all, which may be wider than the tile
            smaller = 1
        widest = side * rng.uniform(0.8, 1.15 if smaller == 1 and len(text) > 2 else 0.95)
        ink = _sized(_ink(font, text or " "), height * smaller, stretch, widest)
        x, y = cell.x + side * rng.gauss(0, 0.012), cell.y + side * rng.gauss(0.01, 0.025 if original else 0.04)
        places.append((digits, ink, x, y))
    for place in places:
        _put(image, *place)
    cover = Image.new("L", image.size)
    if rng.random() < (0.85 if original else 0.5):
        cover = _message(image, cells, folder, original, rng)

    scale = rng.choice([1, 1, rng.uniform(30, side) / side])
    image = image.resize((round(image.width * scale), round(image.height * scale)), Image.BICUBIC)
    if rng.random() < 0.6:
        stream = io.BytesIO()
        image.save(stream, "JPEG", quality=rng.randint(55, 97))
        image = Image.open(stream)
    pixels, made = np.asarray(image), []
    for cell, label, (_, ink, x, y) in zip(cells, labels, places, strict=True):
        across, down = (ink.width / 2 + 2, ink.height / 2) if label else (side / 4, side / 6)
        hidden = np.asarray(cover.crop((x - across, y - down, x + across, y + down))).mean() > 8
        found = Box(*(edge * scale + rng.gauss(0, 0.01 * side * scale) for edge in cell))
        made.append((np.round(view_of(pixels, found) * 24).astype(np.int8), label, bool(hidden)))
    return made


def tiles(folder: Path, count: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Views in 24ths, the place of each one's number in NUMBERS, and whether something lies over its digits."""
    rng = random.Random(seed)
    views, labels, hidden = zip(*(cell for _ in range(count // _ACROSS) for cell in _row(folder, rng)), strict=True)
    return np.stack(views), np.array(labels), np.array(hidden)
