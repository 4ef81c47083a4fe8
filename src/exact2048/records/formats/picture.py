"""Screenshots: PNG, JPEG and WebP, which Pillow decodes, and binary PPM, into which a browser decodes them."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.errors import InputError
from exact2048.pictures.reader import MAX_PIXELS, read_pixels
from exact2048.pictures.reading import CONFIRM, Number, PictureReading, Place, UnreadablePicture, named
from exact2048.pictures.settling import settled
from exact2048.records.certainty import Guess
from exact2048.records.document import Position
from exact2048.records.refusals import damaged
from exact2048.rules.limits import Size

_PPM_HEADER = re.compile(rb"P6\s([0-9]{1,9})\s([0-9]{1,9})\s255\s")
_TOO_LARGE = "", f"the picture has more than the limit of {MAX_PIXELS:,} pixels", "Crop it to the game"
_TURNS: dict[object, str] = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE"}
_TURNS |= {6: "ROTATE_270", 7: "TRANSVERSE", 8: "ROTATE_90"}
"""What makes a picture upright, by its EXIF orientation."""


def parse(data: bytes, score: int | None = None, size: Size | None = None) -> Position:
    """A typed `score` takes the place of the one read, and a `size` confirms the board's.

    Raises UnreadablePicture if the board is doubtful. A doubtful score is left out; `picture` tells of it.
    """
    reading = read(data)
    if size and reading.cells:
        if (found := (len(reading.cells), len(reading.cells[0]))) not in (size, size[::-1]):
            cause = "the board found is {}x{}, not of the size given".format(*found)
            raise UnreadablePicture("", cause, "Give a screenshot of the whole board", reading)
        reading = replace(reading, enclosed=True, size_doubtful=False)
    return _position(reading, score)


def with_score(position: Position, score: int) -> Position:
    """With a score that the user states, in place of any that the picture or the file has."""
    if position.picture:
        return _position(position.picture, score)
    return replace(position, score=score, computed_score=False)


def unseen_guess(places: Sequence[Place]) -> Guess[Any]:
    """Nothing vouches for a cell that was not seen."""
    return Guess(InputError("", f"{named(places)} could not be seen clearly", CONFIRM))


def _position(reading: PictureReading, typed: int | None) -> Position:
    if typed is not None:
        score = Number(typed, reading.score.box if reading.score else None, typed=True)
        reading = settled(replace(reading, score=score, labelled=True))
    points = reading.score.value if reading.score and not reading.score.doubtful else None
    position = Position(reading.board(), points, picture=reading)
    return replace(position, guesses=tuple(_guesses(position, reading)))


def _guesses(position: Position, reading: PictureReading) -> Iterator[Guess[Position]]:
    if position.score is not None and reading.score and not reading.score.typed:
        cause = "the score fits when doubled, and some programs count half of each merge"
        remedy = f"If this one does, give {2 * position.score} as the score; if not, give {position.score}"
        yield Guess.unless(InputError("", cause, remedy), replace(position, score=2 * position.score))
        if reading.score.options or not reading.labelled:
            cause = "no label says that this number is the score" if not reading.labelled else "the score is not clear"
            yield Guess.unless(InputError("", cause, CONFIRM), replace(position, score=None))
    if reading.unseen:
        yield unseen_guess(reading.unseen)
    cause = "the picture does not show where the board ends on all four sides"
    yield Guess(InputError("", cause, "Confirm the board, or give its size with --size"), vouched=reading.enclosed)


def read(data: bytes) -> PictureReading:
    return read_pixels(decode(data))


def decode(data: bytes) -> NDArray[np.uint8]:
    """The red, green and blue of each pixel, by row, upright and on white."""
    header = _PPM_HEADER.match(data)
    if not header:
        return _decoded_by_pillow(data)
    width, height = map(int, header.groups())
    if width * height > MAX_PIXELS:
        raise InputError(*_TOO_LARGE)
    if not 0 < 3 * width * height <= len(data) - header.end():
        raise damaged("the picture has fewer pixels than it states")
    return np.frombuffer(data, np.uint8, 3 * width * height, header.end()).reshape(height, width, 3)


def _decoded_by_pillow(data: bytes) -> NDArray[np.uint8]:
    try:
        from PIL import ExifTags, Image
    except ImportError:  # in a browser, whose own decoder has failed on it
        raise damaged("the picture cannot be decoded") from None

    try:
        with warnings.catch_warnings(action="ignore"):  # of large pictures, and of damage to what is not a pixel
            image: Image.Image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP"])
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            # Not `exif_transpose`, which also writes the tags anew, and fails on any that is odd.
            if turn := _TURNS.get(image.getexif().get(ExifTags.Base.Orientation)):
                image = image.transpose(Image.Transpose[turn])
            if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            if image.has_transparency_data:
                image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
            return np.asarray(image.convert("RGB"))
    except Image.DecompressionBombError:
        raise InputError(*_TOO_LARGE) from None
    except Exception:  # Pillow's parsers raise many kinds on damage
        raise damaged("the picture cannot be decoded") from None
