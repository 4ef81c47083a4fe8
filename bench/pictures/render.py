"""Seeded screenshots of this project's page and of the original's, in fonts that training never saw."""

import base64
import io
import math
import random
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL import Image, ImageChops
from playwright.sync_api import CDPSession, Page, sync_playwright

from exact2048.rules import Board
from exact2048.rules.identity import Terms
from pictures.fonts import TESTING, font_files
from tests.web.serving import Server

_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--disable-sync"]
_SCREENS = [(1280, 800, 1), (1440, 900, 1), (700, 860, 1), (640, 820, 1.5), (390, 760, 2), (360, 700, 2.5)]
"""Width, height and pixels to a point."""
_PHONES = [(390, 760, 2), (360, 700, 2.5), (393, 700, 3)]
_COMPUTERS = [(1280, 800, 1), (700, 860, 1), (640, 820, 1.5), (600, 800, 2)]
_THEMES = ["none"] * 4 + ["invert(1) hue-rotate(180deg)", "hue-rotate(150deg)", "grayscale(1)", "hue-rotate(270deg)"]
_PLAY2048 = """.game-container .game-message.game-over { background: rgba(238, 228, 218, 0.73) }
.game-container .game-message.game-over, .game-container .game-message.game-won {
  display: flex; flex-direction: column; align-items: center; justify-content: center }
.game-container .game-message p { margin: 0 0 10px !important }
.game-container .game-message .lower { margin-top: 29px }"""
_PLAY2048_TILES = {4: "eee1c9", 8: "f3b27a", 16: "f69664", 32: "f77c5f", 64: "f75f3b", 128: "edd073", 512: "edc950"}
"""With `_PLAY2048`, how play2048.co differs from the original: a thicker veil, and the message in the middle."""

_PREPARE = """async (fonts) => {
  for (const [name, data] of Object.entries(fonts)) {
    const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
    document.fonts.add(await new FontFace(name, bytes, { weight: "100 900" }).load());
  }
  document.adoptedStyleSheets = [(window.sheet = new CSSStyleSheet())];
}"""
_DRAW_ORIGINAL = """({ rows, shown, score, best, overlay, font, theme, style = "" }) => {
  const one = (name) => document.querySelector(name);
  const n = rows.length, whole = one(".game-container").offsetWidth, gap = Math.round((whole > 300 ? 60 : 40) / n);
  const side = (whole - gap * (n + 1)) / n, usual = whole > 300 ? 106.25 : 57.5;
  sheet.replaceSync(`*, ::after { animation: none !important; transition: none !important }
    * { font-family: "${font}" !important }
    html { filter: ${theme} } .game-container { padding: ${gap}px } .grid-row { margin-bottom: ${gap}px }
    .grid-cell { width: ${side}px; height: ${side}px; margin-right: ${gap}px } .score-addition { display: none }
    ${style}`);
  const cells = '<div class="grid-cell"></div>'.repeat(n);
  one(".grid-container").innerHTML = `<div class="grid-row">${cells}</div>`.repeat(n);
  one(".grid-container").style.width = `${whole}px`;
  one(".tile-container").innerHTML = rows.flatMap((row, r) => row.map((tile, c) => !tile ? "" :
    `<div class="tile tile-${tile} ${tile > 2048 ? "tile-super" : ""}" style="transform-origin: 0 0;
      transform: translate(${c * (side + gap)}px, ${r * (side + gap)}px) scale(${side / usual})">
      <div class="tile-inner" style="${tile > 99999 ? `font-size: ${usual / 4.4}px` : ""}">
      ${shown[r][c]}</div></div>`)).join("");
  one(".score-container").textContent = score;
  one(".best-container").textContent = best;
  one(".game-message").className = `game-message ${overlay}`;
  one(".game-message p").textContent = overlay === "game-won" ? "You win!" : "Game over!";
  return one(".game-container").getBoundingClientRect().bottom + scrollY;
}"""
_DRAW_OURS = """async ({ rows, shown, score, best, font, theme }) => {
  const { BoardView } = await import(new URL("board.js", document.querySelector("script[type=module]").src));
  const one = (name) => document.querySelector(name);
  sheet.replaceSync(`* { font-family: "${font}" !important }`);
  document.documentElement.dataset.theme = theme === "none" ? "light" : "dark";
  new BoardView(one("#field")).draw(rows);
  const texts = shown.flat().filter(Boolean);
  document.querySelectorAll("#field .tile").forEach((tile, n) => (tile.textContent = texts[n]));
  one("#points").textContent = score.toLocaleString("en");
  one("#best").textContent = best.toLocaleString("en");
  return one("#field").getBoundingClientRect().bottom + scrollY;
}"""


class Picture(NamedTuple):
    name: str
    data: bytes
    board: str | None
    """As the picture shows it. None if the picture must be refused."""
    score: int | None


def render(kind: str, count: int, seed: int, original: Path, fonts: Path) -> Iterator[Picture]:
    """`kind` is "rendered", "edited", "floating", or "ended" or "ended-edited", for the screens at a game's end."""
    rng = random.Random(f"{kind} {seed}")
    files = [path for family in TESTING for path in font_files(fonts, family) if "light" not in path.name.lower()]
    faces = {path.stem: base64.b64encode(path.read_bytes()).decode() for path in files}
    with _pages(original, faces) as page_for:
        for number in range(count):
            if kind.startswith("ended"):
                yield _ended(rng, number, page_for, list(faces), edited=kind == "ended-edited")
                continue
            ours, screen = rng.random() < 0.4 and kind != "floating", rng.choice(_SCREENS)
            side = rng.choice([3, 4, 4, 4, 4, 4, 4, 5, 6, 7, 8] if screen[0] > 520 or ours else [3, 4, 4, 4, 5])
            clear_of_digits = side == 4 and screen[0] > 520
            overlay = rng.choice(["game-over", "game-won"] * (clear_of_digits and not ours) + [""])
            rows, score = _position(rng, side, full=overlay == "game-over")
            shown, best = [list(row) for row in rows], rng.choice([score, score + 4 * rng.randrange(50_000)])
            if kind == "edited":
                score = _edit(rng, rows, shown, score)
            font = "ClearSans-Bold" if not ours and rng.random() < 0.4 else rng.choice(list(faces))
            theme = rng.choice(_THEMES)
            page = page_for(ours, screen)
            state = {"rows": rows, "shown": shown, "score": score, "best": best, "overlay": overlay}
            looks = {"font": font, "theme": theme, "style": _floating_gain(rng) if kind == "floating" else ""}
            bottom = page.evaluate(_DRAW_OURS if ours else _DRAW_ORIGINAL, state | looks)
            data, how = _sent(rng, _screenshot(page, screen, bottom))
            name = "_".join(map(str, [f"{number:04}", "ours" if ours else "original", screen[0], font, overlay, how]))
            yield Picture(name, data, _text(shown), score)


def _floating_gain(rng: random.Random) -> str:
    """The points of the last move, at some moment as they rise from the score and fade."""
    time = rng.random() ** 1.7
    return f""".score-container::before {{ content: "+{4 * rng.choice([1, 2, 3, 4, 8, 16, 33])}"; position: absolute;
      right: 30px; top: {25 - 75 * time:.1f}px; z-index: 100; color: rgba(119, 110, 101, {0.9 * (1 - time):.2f}) }}"""


def _ended(rng: random.Random, number: int, page_for: Callable[..., Page], fonts: list[str], edited: bool) -> Picture:
    """A game that is lost or won. An edit changes a number under the message, and leaves the tile's colour."""
    device, site = rng.choice(["phone", "computer"]), rng.choice(["original", "play2048"])
    screen, overlay = rng.choice(_PHONES if device == "phone" else _COMPUTERS), rng.choice(["over", "over", "won"])
    font = "ClearSans-Bold" if rng.random() < 0.8 else rng.choice([font for font in fonts if "Bold" in font])
    style = f".game-message > * {{ translate: 0 {rng.choice([0, 0, rng.uniform(-8, 8)]):.1f}vmin }}"
    if site == "play2048":
        colours = (f".tile.tile-{tile} .tile-inner {{ background: #{code} }}" for tile, code in _PLAY2048_TILES.items())
        style += _PLAY2048 + "".join(colours)
    page = page_for(False, screen)

    def shot(shown: list[list[int]]) -> Image.Image:
        state = {"rows": rows, "shown": shown, "score": score, "best": best, "overlay": f"game-{overlay}"}
        bottom = page.evaluate(_DRAW_ORIGINAL, state | {"font": font, "theme": "none", "style": style})
        return _screenshot(page, screen, bottom)

    top = 11 if overlay == "won" else rng.randint(7, 15)
    while True:
        rows, score = _position(rng, 4, full=overlay == "over", top=top)
        if overlay == "over" and not Board(rows).over:
            continue
        best = rng.choice([score, score + 4 * rng.randrange(20_000)])
        image = honest = shot(shown := [list(row) for row in rows])
        r, c = rng.choice([1, 2]), rng.randrange(4)
        if edited and rows[r][c]:
            shown[r][c] = rng.choice([_neighbour(rows[r][c]), _one_digit_changed(rng, rows[r][c])])
            image = shot(shown)
        shows = ImageChops.difference(image, honest).convert("L").getextrema()[1] > 8  # a button can hide it all
        if shows or not edited:
            data, how = _sent(rng, image)
            return Picture(f"{number:04}_{site}_{device}_{overlay}_{font}_{how}", data, _text(shown), score)


def _text(rows: list[list[int]]) -> str:
    return "/".join(",".join(map(str, row)) for row in rows)


@contextmanager
def _pages(original: Path, faces: dict[str, str]):
    with TemporaryDirectory() as home, Server(Path(home)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)
        pages = {}

        def page_for(ours: bool, screen: tuple[int, int, float]) -> Page:
            if (ours, screen) not in pages:
                width, height, density = screen
                page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=density)
                page.goto(f"{server.url}/#play" if ours else (original / "index.html").resolve().as_uri())
                page.wait_for_selector("#field .tile" if ours else ".tile")
                page.evaluate(_PREPARE, faces)
                pages[ours, screen] = page
            return pages[ours, screen]

        yield page_for
        browser.close()


def _screenshot(page: Page, screen: tuple[int, int, float], bottom: float) -> Image.Image:
    """Chromium's own command can be told to compress lightly, and Playwright's cannot."""
    width, height, density = screen
    clip = {"x": 0, "y": 0, "width": width, "height": max(height, math.ceil(bottom) + 20), "scale": density}
    options = {"clip": clip, "captureBeyondViewport": bottom + 20 > height, "optimizeForSpeed": True}
    data = _session(page).send("Page.captureScreenshot", options)["data"]
    return Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")


@cache
def _session(page: Page) -> CDPSession:
    return page.context.new_cdp_session(page)


def _position(rng: random.Random, side: int, full: bool, top: int = 0) -> tuple[list[list[int]], int]:
    """Any tiles, of which the largest is 2 to the power of `top`, with a score of ordinary luck for them."""
    top, share = top or rng.randint(3, min(17, side * side)), 1 if full else rng.uniform(0.3, 1)
    powers = [min(rng.randint(1, top), rng.randint(1, top)) * (rng.random() < share) for _ in range(side * side - 2)]
    tiles = [2**power if power else 0 for power in [1, top, *powers]]
    rng.shuffle(tiles)
    terms = Terms.of(tiles)
    fours = round(max(0, rng.gauss(terms.mass / 22, (terms.mass / 30) ** 0.5)))
    return [tiles[n : n + side] for n in range(0, len(tiles), side)], max(0, terms.score(fours))


def _edit(rng: random.Random, rows: list[list[int]], shown: list[list[int]], score: int) -> int:
    """Change one digit of the score, or one tile: its number and colour, its number alone, or one of its digits."""
    how = rng.choice(["score", "score", "score", "tile", "number", "digit"])
    if how == "score":
        return _one_digit_changed(rng, score)
    r, c = rng.choice([(r, c) for r, row in enumerate(rows) for c, tile in enumerate(row) if tile])
    tile = rows[r][c]
    other = _neighbour(tile)
    shown[r][c] = _one_digit_changed(rng, tile) if how == "digit" else other
    if how == "tile":
        rows[r][c] = other
    return score


def _neighbour(tile: int) -> int:
    return tile // 2 if len(str(2 * tile)) > len(str(tile)) and tile > 2 else 2 * tile


def _one_digit_changed(rng: random.Random, number: int) -> int:
    text = str(number)
    n = rng.randrange(len(text))
    return int(text[:n] + rng.choice([digit for digit in "0123456789"[n == 0 :] if digit != text[n]]) + text[n + 1 :])


def _sent(rng: random.Random, image: Image.Image) -> tuple[bytes, str]:
    """As a chat app passes it on: perhaps smaller, and usually compressed."""
    scale = rng.choice([1, rng.uniform(0.7, 1)])
    image = image.resize((round(image.width * scale), round(image.height * scale)), Image.Resampling.BICUBIC)
    kind, quality, stream = rng.choice(["png", "jpeg", "jpeg", "webp"]), rng.randint(50, 95), io.BytesIO()
    image.save(stream, kind, quality=quality, compress_level=1, method=0)
    return stream.getvalue(), f"x{scale:.2f}_q{quality}.{kind}"
