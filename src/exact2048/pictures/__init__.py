"""Reading a board and a score from the pixels of a screenshot. Nothing here judges them."""

from exact2048.pictures.reading import PictureReading, UnreadablePicture

__all__ = ["PictureReading", "UnreadablePicture"]
