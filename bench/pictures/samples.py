"""Lines of text for training: drawn, then blurred, faded and compressed as screenshots are."""

# ruff: noqa: SIM905 (a word to a line would fill pages)

import io
import random
import string
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from exact2048.pictures.labels import NEUTRAL_WORDS, OTHER_WORDS, SCORE_WORDS, fold
from exact2048.pictures.network import UNKNOWN, normalised
from pictures.fonts import TRAINING, font_files

_WORDS = SCORE_WORDS + OTHER_WORDS + NEUTRAL_WORDS
ALPHABET = "".join(sorted(set(string.digits + string.ascii_lowercase + " ,:+-/" + UNKNOWN + fold("".join(_WORDS)))))
_COMMON = ["score"] * 8 + ["best"] * 4 + ["best score", "high score", "your score", "moves", "time", "pts", "points"]
_PROSE = "new game over you win try again keep going join numbers and get to menu restart play how quit by of".split()
_SYMBOLS = "←↑→↓↺↻★☆♥♦●○■□▲▶◀▼✓✕☰⚙⌂♛%#@&()[]<>=*!«»_"
_OTHER_SCRIPTS = "新游戏重开始撤销退出设置菜单结束继续再来一次方块합게임새ゲームニュ"
_USUAL_FAMILIES = ["liberation2", "roboto-unhinted", "dejavu-core", "open-sans", "inter", "urw-base35"] * 3


def _number(rng: random.Random) -> str:
    digits = rng.choice([1, 2, 3, 3, 4, 4, 5, 5, 6, 7])
    value = rng.randrange(10 ** (digits - 1), 10**digits) if rng.random() < 0.95 else 0
    if value > 99 and rng.random() < 0.15:  # a repeated digit is the easiest one to drop
        text, n = str(value), rng.randrange(1, digits)
        value = int(text[:n] + text[n - 1] * 2 + text[n + 2 :])
    return f"{value:,}".replace(",", rng.choice(["", "", "", "", "", ",", ",", ",", ".", " ", "'"]))


def _label(rng: random.Random) -> str:
    text = rng.choice(rng.choice([_COMMON, _COMMON, _WORDS, _WORDS, [word for word in _WORDS if word > "я"]]))
    return rng.choice([str.upper, str.upper, str.title, str.title, str.lower])(text)


def _text(rng: random.Random) -> str:
    def letters() -> str:
        return "".join(rng.choices(string.ascii_lowercase + "aeiorstn", k=rng.randint(2, 7)))

    makers = {
        lambda: str(2 ** rng.choice([*range(1, 18), *range(1, 8)])): 18,
        lambda: _number(rng): 34,
        lambda: _label(rng) + rng.choice(["", "", ":"]): 16,
        lambda: _label(rng) + rng.choice([": ", ": ", ":", " ", " : "]) + _number(rng): 12,
        lambda: f"{_number(rng)} {rng.choice(['pts', 'points', 'moves', letters()])}": 2,
        lambda: f"{rng.randrange(24):0{rng.randint(1, 2)}}:{rng.randrange(60):02}": 2,
        lambda: rng.choice(["+{}", "-{}", "{}%", "{}k", "{}K", "{}M", "{}s", "{}/4", "({})", "{}x4", "#{}"]).format(
            rng.randrange(10 ** rng.randint(1, 3))
        ): 4,
        lambda: rng.choice([str.upper, str.title, str.lower])(
            " ".join(rng.choice([letters(), rng.choice(_PROSE)]) for _ in range(rng.randint(1, 2)))
        ): 8,
        lambda: rng.choice(_SYMBOLS): 3,
        lambda: "".join(rng.choices(_OTHER_SCRIPTS, k=rng.randint(1, 3))): 1,
    }
    return rng.choices(list(makers), list(makers.values()))[0]()


@cache
def _signs(path: Path) -> frozenset[str]:
    return frozenset(map(chr, TTFont(path, fontNumber=0, lazy=True).getBestCmap()))


@cache
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _glyph(path: Path, size: int, sign: str, bold: int, hollow: bool) -> tuple[Image.Image, float]:
    font, image = _font(path, size), Image.new("L", (2 * size, 2 * size))
    place, fill = (size // 4, 1.4 * size), 0 if hollow else 255
    ImageDraw.Draw(image).text(place, sign, fill, font, "ls", stroke_width=bold, stroke_fill=255)
    return image, font.getlength(sign) + bold


def _drawn(text: str, path: Path, size: int, rng: random.Random) -> Image.Image:
    bold = int(size > 30 and rng.random() < 0.3)
    hollow = bool(bold) and rng.random() < 0.25
    spacing = size * rng.choice([0, 0, 0, rng.uniform(-0.06, 0.15)])
    image, x = Image.new("L", ((len(text) + 2) * size * 5 // 4, 2 * size)), size / 4
    for sign in text:
        glyph, advance = _glyph(path, size, sign, bold, hollow)
        image.paste(255, (round(x), 0), glyph)
        x += advance + spacing
    left, top, right, bottom = image.getbbox() or (0, 0, 1, 1)
    margin = size // 4
    return image.crop((left - margin, top - margin, right + margin, bottom + margin))


def _bent(image: Image.Image, size: int, rng: random.Random) -> Image.Image:
    """With the waist of the signs moved, as it differs from font to font."""
    width, height = image.size
    cuts = [0, round(0.4 * height), round(0.6 * height), height]
    rise = rng.uniform(-0.07, 0.07) * size
    moves = [(0, 0), *((rng.uniform(-0.04, 0.04) * size, rise + rng.uniform(-0.02, 0.02) * size) for _ in "ab"), (0, 0)]
    ends = [(cut, x, cut + y) for cut, (x, y) in zip(cuts, moves, strict=True)]
    mesh = [
        ((0, top, width, bottom), (x0, y0, x1, y1, width + x1, y1, width + x0, y0))
        for (top, x0, y0), (bottom, x1, y1) in pairwise(ends)
    ]
    return image.transform(image.size, Image.Transform.MESH, mesh, Image.Resampling.BILINEAR)


def _degraded(image: Image.Image, size: int, rng: random.Random) -> np.ndarray:
    """Ink from 0 to 1."""
    if size > 30 and rng.random() < 0.35:
        image = _bent(image, size, rng)
    if rng.random() < 0.06:
        slant = rng.uniform(0.1, 0.22)
        shear = (1, slant, -slant * image.height / 2, 0, 1, 0)
        image = image.transform(image.size, Image.Transform.AFFINE, shear, Image.Resampling.BILINEAR)
    if size > 30:
        scale = rng.choice([rng.uniform(8.5, 15), rng.uniform(12, 32)]) / size
        sides = round(image.width * scale * rng.uniform(0.8, 1.2)), round(image.height * scale)
        image = image.resize(sides, rng.choice([Image.Resampling.BILINEAR, Image.Resampling.LANCZOS]))
    elif rng.random() < 0.2:
        image = image.point(lambda level: 255 * (level > 100))
    if image.height > 18 and rng.random() < 0.2:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.4, image.height / 26)))
    contrast = rng.choice([rng.uniform(20, 70), rng.uniform(60, 220)] if image.height > 20 else [rng.uniform(60, 220)])
    levels = (np.asarray(image) * np.float32(contrast / 255) + 16).astype(np.uint8)
    if rng.random() < 0.6:
        stream = io.BytesIO()
        Image.fromarray(levels).save(stream, "JPEG", quality=rng.randint(40, 92))
        levels = np.asarray(Image.open(stream))
    ink = levels.astype(np.float32) - 16
    peak = max(1.0, ink[ink >= ink.max() - 0.3 * abs(ink.max())].mean())
    return np.clip(ink / (peak * rng.uniform(0.85, 1.1)), 0, 1).astype(np.float32)


def samples(folder: Path, count: int, seed: int) -> list[tuple[np.ndarray, str]]:
    """Normalised lines, as bytes from 0 to 255, each with its text in the alphabet."""
    rng = random.Random(seed)
    families = [files for family in TRAINING + _USUAL_FAMILIES if (files := font_files(folder, family))]
    made = []
    while len(made) < count:
        text = _text(rng)
        tries = (rng.choice(rng.choice(families)) for _ in range(300))
        path = next((path for path in tries if _signs(path).issuperset(text)), None)
        if path is None:
            continue
        size = rng.choice([36, 36, 36, 36, 11, 13, 16])
        ink = _degraded(_drawn(text, path, size, rng), size, rng)
        marked = ink > rng.uniform(0.35, 0.55)
        rows, columns = np.flatnonzero(marked.any(axis=1)), np.flatnonzero(marked.any(axis=0))
        if not len(rows) or rows[-1] - rows[0] < 5:
            continue
        slack = 0.05 * (rows[-1] - rows[0])
        top, bottom = rows[0] - rng.uniform(-0.6, 1.4) * slack, rows[-1] + 1 + rng.uniform(-0.6, 1.4) * slack
        line = normalised(ink[:, max(0, columns[0] - 1) : columns[-1] + 2], top, bottom, rng.uniform(0.88, 1.15))
        spelled = "".join(sign if sign in ALPHABET else UNKNOWN for sign in fold(text))
        made.append(((line * 255).astype(np.uint8), spelled))
    return made
