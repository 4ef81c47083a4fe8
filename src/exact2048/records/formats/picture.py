"""Screenshots: PNG, JPEG and WebP, which Pillow decodes, and binary PPM, into which a browser decodes them."""

import io
import re
import warnings

import numpy as np
from numpy.typing import NDArray

from exact2048.errors import InputError
from exact2048.pictures import PictureReading
from exact2048.pictures.reader import MAX_PIXELS, read_pixels
from exact2048.records.document import Position
from exact2048.records.refusals import damaged

_PPM_HEADER = re.compile(rb"P6\s([0-9]{1,9})\s([0-9]{1,9})\s255\s")


def parse(data: bytes) -> Position:
    """Raises UnreadablePicture if the board is doubtful. A doubtful score is left out; `picture` tells of it."""
    return position(read(data))


def position(reading: PictureReading, name: str = "") -> Position:
    score = reading.score.value if reading.score and not reading.score.doubtful else None
    return Position(reading.board(name), score, picture=reading)


def read(data: bytes) -> PictureReading:
    return read_pixels(decode(data))


def decode(data: bytes) -> NDArray[np.uint8]:
    """The red, green and blue of each pixel, by row, upright and on white."""
    header = _PPM_HEADER.match(data)
    if not header:
        return _decoded_by_pillow(data)
    width, height = map(int, header.groups())
    _check_size(width * height)
    if not 0 < 3 * width * height <= len(data) - header.end():
        raise damaged("the picture has fewer pixels than it states")
    return np.frombuffer(data, np.uint8, 3 * width * height, header.end()).reshape(height, width, 3)


def _decoded_by_pillow(data: bytes) -> NDArray[np.uint8]:
    try:
        from PIL import Image, ImageOps
    except ImportError:  # in a browser, whose own decoder has failed on it
        raise damaged("the picture cannot be decoded") from None

    try:
        with warnings.catch_warnings(action="ignore"):  # of large pictures, and of damage to what is not a pixel
            image: Image.Image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP"])
            _check_size(image.width * image.height)
            ImageOps.exif_transpose(image, in_place=True)
            if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            if image.has_transparency_data:
                image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
            return np.asarray(image.convert("RGB"))
    except Image.DecompressionBombError:
        raise _too_large() from None
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError):
        raise damaged("the picture cannot be decoded") from None


def _check_size(pixels: int) -> None:
    if pixels > MAX_PIXELS:
        raise _too_large()


def _too_large() -> InputError:
    return InputError("", f"the picture has more than the limit of {MAX_PIXELS:,} pixels", "Crop it to the game")
