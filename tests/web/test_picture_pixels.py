"""The static site decodes pictures in the browser, and must get what the command gets from Pillow."""

import base64
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image

from exact2048.records.formats.picture import decode
from tests.pictures.drawing import encoded

_DECODE = """async ([script, text, length]) => {
  const { asPixels } = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  const pixels = await asPixels(new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]));
  return [...new Uint8Array(await pixels.slice(0, length).arrayBuffer())];
}"""


@pytest.fixture(scope="module")
def in_browser(browser):
    page = browser.new_page()
    script = files("exact2048").joinpath("web/static/js/picture-pixels.js").read_text(encoding="utf-8")
    yield lambda data, length=9999: bytes(page.evaluate(_DECODE, [script, base64.b64encode(data).decode(), length]))
    page.close()


@pytest.mark.parametrize("kind", ["WEBP", "JPEG", "PNG"])
def test_every_orientation_is_undone_as_the_command_undoes_it(in_browser, kind):
    greys = Image.fromarray(np.kron(np.arange(6).reshape(2, 3) * 50, np.ones((8, 8))).astype(np.uint8)).convert("RGB")
    for orientation in range(9):
        tags = Image.Exif()
        tags[0x0112] = orientation
        data = encoded(greys, kind, exif=tags if orientation else b"", lossless=True)
        np.testing.assert_allclose(decode(in_browser(data)), decode(data).astype(int), atol=3)


def test_a_picture_is_made_small_enough_for_safari_s_canvas(in_browser):
    width, height = map(int, in_browser(encoded(Image.new("1", (6000, 4000))), 20).split()[1:3])
    assert 16_000_000 < width * height <= 16_777_216 and width / height == pytest.approx(1.5, abs=0.001)
