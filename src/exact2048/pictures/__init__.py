"""Reading a board and a score from the pixels of a screenshot. Nothing here judges them."""

from exact2048.pictures.reading import Reading, UnreadablePicture

__all__ = ["Reading", "UnreadablePicture"]
