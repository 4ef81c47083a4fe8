"""What the heading of a column says that it holds."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache


class Fit(IntEnum):
    """How plainly a heading names a role."""

    NONE = 0
    DOUBTFUL = 1
    """A phrase such as "Total score", which may be of several games."""
    PHRASE = 2
    """Such as "Best score", or a form's question."""
    SYNONYM = 3
    QUALIFIED = 4
    """Such as "Final board"."""
    NAME = 5


_TOP = ("top", "max", "maximum", "highest", "high", "largest", "biggest", "best")
_NAMES = {
    "board": ("board", "boardcode", "boardstate", "grid", "tiles", "position"),
    "score": ("score", "points"),
    "moves": ("moves", "movecount", "numberofmoves", "nummoves", "nmoves", "totalmoves", "movesmade", "movesplayed"),
    "size": ("size", "boardsize", "gridsize", "dimensions"),
    "top tile": (*(f"{top}{noun}" for top in _TOP for noun in ("tile", "block")), "tile", "tilereached"),
    "file": ("file", "filename", "replay", "screenshot", "picture", "image", "proof", "evidence", "recording"),
    "start": ("start",),
}
_IN_A_PHRASE = {
    "board": re.compile(r"\bboard\b(?! size)"),
    "score": re.compile(r"\b(?:hi|high|top|best)?score\b"),
    "size": re.compile(r"\b(?:board|grid) size\b|\bsize (?:of|is|was) .*\b(?:board|grid)\b"),
    "top tile": re.compile(rf"\b(?:{'|'.join(_TOP)}) (?:tile|block)\b"),
    "file": re.compile(r"\b(?:replay|screenshot)\b"),
}
_QUALIFIER = re.compile("final|claimed|stated|end|last|game")
_ABOUT_THE_THING = re.compile(r"\b(?:id|type|name|rank|per|date|width|height|start|starting|initial|previous)\b")
_OF_SEVERAL_GAMES = re.compile(r"\b(?:total|sum|combined|overall|average|avg|mean|median|diff|difference|gap)\b")
_JSON_LIKE = re.compile(r"[{}]|:\s*[0-9\[]")
_LONGEST = 120


@lru_cache(maxsize=2**12)
def fit(heading: str, role: str) -> Fit:
    """
    >>> [fit(heading, "score").name for heading in ("Score (pts)", "finalScore", "Your score?", "Score rank")]
    ['NAME', 'QUALIFIED', 'PHRASE', 'NONE']
    """
    if len(heading) > _LONGEST or _JSON_LIKE.search(heading):
        return Fit.NONE
    plain = unicodedata.normalize("NFKC", re.sub(r"\(.*\)|\[.*\]", "", heading))
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", plain).lower())
    name, phrase = "".join(words), " ".join(words)
    bare = name[qualifier.end() :] if (qualifier := _QUALIFIER.match(name)) else name
    if bare in _NAMES[role]:
        if role == "score" and _OF_SEVERAL_GAMES.search(heading.lower()):
            return Fit.DOUBTFUL
        return Fit.SYNONYM if bare != role else Fit.NAME if name == role else Fit.QUALIFIED
    if role not in _IN_A_PHRASE or not _IN_A_PHRASE[role].search(phrase) or _ABOUT_THE_THING.search(phrase):
        return Fit.NONE
    return Fit.DOUBTFUL if _OF_SEVERAL_GAMES.search(phrase) else Fit.PHRASE


def says_exponents(heading: str) -> bool:
    return bool(re.search("exponent|log_?2", heading, re.IGNORECASE))


def says_start(heading: str) -> bool:
    return bool(re.search("start|initial|previous|before", heading, re.IGNORECASE))


def numbering(heading: str) -> tuple[str, tuple[int, ...]] | None:
    """What the headings of a series share, and the place of this one in it.

    >>> numbering("cell_12"), numbering("r2c3"), numbering("B4"), numbering("Score")
    (('cell_#', (12,)), ('r#c#', (2, 3)), ('#', (4,)), None)
    """
    text = re.sub(r"\A[a-p](?=\d+\Z)", "", heading.strip().lower())
    numbers = re.findall("[0-9]{1,9}", text)
    return (re.sub("[0-9]+", "#", text), tuple(map(int, numbers))) if numbers else None
