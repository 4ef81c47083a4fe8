"""What a phone needs to put the site on its home screen: a manifest, and the icon as pixels."""

import io
import json
from xml.etree import ElementTree

from PIL import Image, ImageDraw

from exact2048.web.page import STATIC
from exact2048.web.site.archives import Files

_PAPER = "#f3f6f7"
_SIDES = 180, 192, 512  # the first is Apple's


def home_screen_files() -> Files:
    icons = [
        {"src": f"icon-{side}.png", "sizes": f"{side}x{side}", "type": "image/png", "purpose": "any maskable"}
        for side in _SIDES
    ]
    manifest = {
        "name": "exact2048",
        "description": "Play 2048, and find out what a score or a replay proves.",
        "start_url": "./",
        "display": "standalone",
        "background_color": _PAPER,
        "icons": icons,
    }
    return {"manifest.json": json.dumps(manifest).encode()} | {f"icon-{side}.png": _icon(side) for side in _SIDES}


def _icon(side: int) -> bytes:
    """The squares of icon.svg, with a margin that a phone may cut to a circle."""
    scale, margin = 32, 11
    image = Image.new("RGB", ((32 + 2 * margin) * scale,) * 2, _PAPER)
    for square in ElementTree.parse(STATIC / "icon.svg").getroot():
        x, y, width, height, radius = (float(square.attrib[name]) for name in ("x", "y", "width", "height", "rx"))
        corners = [(margin + edge) * scale for edge in (x, y, x + width, y + height)]
        ImageDraw.Draw(image).rounded_rectangle(corners, radius * scale, square.attrib["fill"])
    png = io.BytesIO()
    image.resize((side, side), Image.Resampling.LANCZOS).save(png, "PNG")
    return png.getvalue()
