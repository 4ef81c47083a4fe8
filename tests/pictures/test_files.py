import io
import pickle
import struct
import zlib
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageOps

from exact2048 import records
from exact2048.errors import InputError
from exact2048.pictures import UnreadablePicture
from exact2048.pictures.reader import MAX_PIXELS
from exact2048.records.formats.picture import decode
from tests.pictures.drawing import BOARD, SCORE, encoded, screenshot, smudged


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "PPM"])
def test_a_picture_is_a_position(kind):
    document = records.parse(encoded(screenshot(), kind))
    assert (document.format, str(document.content.board), document.content.score) == ("picture", BOARD, SCORE)


def test_a_picture_that_a_phone_stored_sideways_is_turned_upright():
    tags = Image.Exif()
    tags[0x0112] = 6
    data = encoded(screenshot().rotate(90, expand=True), "JPEG", exif=tags)
    assert str(records.parse(data).content.board) == BOARD


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_undone_as_pillow_undoes_it(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    data = encoded(Image.fromarray(np.arange(18, dtype=np.uint8).reshape(2, 3, 3)), exif=tags)
    assert decode(data).tolist() == np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data)))).tolist()


@pytest.mark.parametrize("tag, kind", [(0x011A, 2), (0x0128, 2), (0x8769, 2), (0x0115, 11)])
def test_an_odd_tag_beside_the_orientation_does_no_harm(tag, kind):
    entries = struct.pack("<HHIHH", 0x0112, 3, 1, 6, 0) + struct.pack("<HHI4s", tag, kind, 1 if kind > 2 else 4, b"abc")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + bytes(4)
    data = encoded(screenshot().rotate(90, expand=True), "JPEG", exif=exif)
    assert str(records.parse(data).content.board) == BOARD


def test_what_is_transparent_is_white_and_deep_grey_keeps_its_shade():
    assert decode(encoded(Image.new("RGBA", (1, 1), (9, 9, 9, 0)))).tolist() == [[[255, 255, 255]]]
    assert decode(encoded(Image.fromarray(np.array([[0x8000]], np.uint16)))).tolist() == [[[128, 128, 128]]]


@pytest.mark.parametrize("side", [5001, 60_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"
    for data in png, f"P6\n{side} {side}\n255\n".encode():
        with pytest.raises(InputError, match="limit of 25,000,000 pixels"):
            records.parse(data)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "PPM"])
def test_half_a_file_is_called_damaged(kind):
    data = encoded(screenshot(), kind)
    with pytest.raises(InputError, match="damaged"):
        records.parse(data[: len(data) // 2])


def test_a_refusal_keeps_its_name_and_its_reading_on_the_way_from_a_worker():
    with pytest.raises(UnreadablePicture) as caught:
        records.parse(encoded(smudged(screenshot())), "shot.png")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.place, copy.reading.cells[3][2].value) == ("shot.png", 128)


def test_the_browser_has_the_same_limit():
    script = files("exact2048").joinpath("web/static/js/picture-pixels.js").read_text(encoding="utf-8")
    assert f"const MAX_PIXELS = {MAX_PIXELS:_};" in script
