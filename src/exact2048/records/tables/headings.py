"""What the heading of a column says that it holds."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache


class Fit(IntEnum):
    """How plainly a heading names a role."""

    NONE = 0
    PHRASE = 1
    """The role's word among others, as in a form's question."""
    LIKELY = 2
    """Such as "Best score"."""
    SYNONYM = 3
    QUALIFIED = 4
    """Such as "Final board"."""
    NAME = 5


_FINAL = "(?:(?:final|claimed|stated|end|game|episode|your) ?)"
_TOP = "(?:top|max|maximum|highest|high|hi|largest|biggest|best) ?"
_PATTERNS = {
    "player": (
        "player",
        "(?:player|user|nick) ?(?:name|id)?",
        "name|agent|model|bot|runner|handle",
        r".*\b(?:your|discord|agent|model|display) (?:user ?)?name\b.*|algorithm|strategy|policy|solver",
        r".*\b(?:player|username|nickname)\b.*",
    ),
    "score": (
        "scores?",
        f"{_FINAL}scores?",
        f"(?:{_FINAL}|total )?(?:points|pts|results?|scores?)",
        rf".*\b{_TOP}(?:scores?|points)\b.*|(?:personal )?best|pb|record",
        r".*\bscores?\b.*",
    ),
    "board": (
        "board",
        f"{_FINAL}board",
        f"(?:{_FINAL}|last )?(?:board|board ?(?:code|state)|grid|tiles|position)",
        "",
        r".*\b(?:board|grid)\b.*",
    ),
    "tile": (
        f"{_TOP}(?:tile|block)s?",
        "",
        "tile(?: reached)?",
        rf".*\b{_TOP}(?:tile|block)s?\b.*",
        f"{_TOP}(?:val|value|num|number|cell|square)?",
    ),
    "size": ("size|(?:board|grid) ?size|dimensions", "", "", "", r".*\b(?:size.*(?:board|grid)|(?:board|grid) size).*"),
    "moves": ("moves", "(?:number ?of|num|n|total) ?moves|moves? ?(?:count|made|played)", "", "", ""),
    "replay": (
        "replay",
        "",
        "file ?(?:name)?|picture|image|proof|evidence|recording",
        r".*\b(?:replay|screenshot)s?\b.*",
        "",
    ),
}
"""For each role, what the words of a heading match, from `Fit.NAME` down to `Fit.PHRASE`."""
_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:type|rank|per|rate|date|time|width|height|start|starting|initial|previous|delta|gain|diff|gap|std|target)\b"
)
_JSON_LIKE = re.compile(r"[{}]|:\s*[0-9\[]")
_LONGEST = 120


@lru_cache(maxsize=2**12)
def fit(heading: str, role: str) -> Fit:
    """
    >>> [fit(heading, "score").name for heading in ("Score (pts)", "finalScore", "Your best score?", "Score rank")]
    ['NAME', 'QUALIFIED', 'LIKELY', 'NONE']
    """
    if len(heading) > _LONGEST or _JSON_LIKE.search(heading):
        return Fit.NONE
    phrase = _words(re.sub(r"\(.*\)|\[.*\]", "", heading))
    if not phrase or _OF_SOMETHING_ELSE.search(phrase):
        return Fit.NONE
    return next((Fit(Fit.NAME - at) for at, form in enumerate(_PATTERNS[role]) if re.fullmatch(form, phrase)), Fit.NONE)


@lru_cache(maxsize=2**12)
def says(heading: str, words: str) -> bool:
    """Whether a heading has one of `words`, which bars part.

    >>> says("avgScore", "avg|mean"), says("Meaning", "avg|mean")
    (True, False)
    """
    return bool(re.search(rf"\b(?:{words})\b", _words(heading[:_LONGEST])))


def numbering(heading: str) -> tuple[str, tuple[int, ...]] | None:
    """What the headings of a series share, and the place of this one in it.

    >>> numbering("cell_12"), numbering("r2c3"), numbering("B4"), numbering("Score")
    (('cell_#', (12,)), ('r#c#', (2, 3)), ('#', (4,)), None)
    """
    text = re.sub(r"\A[a-p](?=\d+\Z)", "", heading.strip().lower())
    numbers = re.findall("[0-9]{1,9}", text)
    return (re.sub("[0-9]+", "#", text), tuple(map(int, numbers))) if numbers else None


def _words(heading: str) -> str:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading))
    return " ".join(re.findall("[a-z]+", spaced.lower()))
