"""Reviews. Each is kept in the library once it is made, so that showing or downloading it again repeats no work."""

import hashlib
from functools import partial
from typing import NamedTuple

from exact2048 import players
from exact2048.api import Json, Request, Response, Route, download
from exact2048.api.routes.audit import read_record
from exact2048.errors import InputError
from exact2048.library import Library, advice
from exact2048.library.reviews import Reviewed, review_key
from exact2048.records import Record
from exact2048.show import html


class _Asked(NamedTuple):
    key: str
    kept: bytes | None
    name: str = ""
    record: Record | None = None


def saved_game(request: Request, library: Library) -> _Asked:
    """Gives a saved game's review. With `quick`, it gives a first look that is not kept, unless a review is."""
    game = request.integer("game")
    record = library.record(game)
    return _Asked(key := review_key(record), library.reviews.read(key), f"Saved game {game}", record)


def uploaded(request: Request, library: Library) -> _Asked:
    """Takes a replay, and gives what `exact2048 review --json` does, or with `review-report` its HTML page."""
    key = hashlib.sha256(request.text("game", "").encode() + b"\n" + request.file.data).hexdigest()[:32]
    return _Asked(key, library.reviews.read(key), request.file.name)


def kept(request: Request, library: Library) -> _Asked:
    """Gives the review that was kept under this `key`, or with `report` its HTML page."""
    key = request.text("key")
    return _Asked(key, library.reviews.read(key))


def review(request: Request, asked: _Asked, *, as_report: bool = False) -> tuple[Json | Response, Reviewed | None]:
    """The answer, and the review if it is new and final."""
    from exact2048.players.analysis.keeping import from_bytes

    found, to_keep = from_bytes(asked.kept, asked.name), None
    if not found:
        if not (asked.record or request.files):
            raise InputError("review", "it is not kept here", "Review the game again")
        record = asked.record or read_record(request)
        found = players.review(record, name=asked.name, quick=request.flag("quick"), progress=request.progress)
        to_keep = None if found.provisional else advice.to_keep(asked.key, found)
    if as_report:
        return download(html.report(found.blocks()).encode(), "review.html"), to_keep
    answer = found.as_json() | {"key": None if found.provisional else asked.key}
    if request.flag("page"):
        moves = [[str(one.board), one.score, one.played.word, one.best.word, one.sentence] for one in found.grades]
        answer |= {"page": html.tree(found.blocks()), "positions": moves}
    return answer, to_keep


def keep(_: Request, library: Library, found: tuple[object, Reviewed | None]) -> object:
    answer, to_keep = found
    if to_keep:
        library.reviews.keep(*to_keep)
    return answer


report = partial(review, as_report=True)
ROUTES = [
    Route("POST", "games/{game}/review", library=saved_game, analysis=review, store=keep, long=True),
    Route("POST", "files/review", library=uploaded, analysis=review, store=keep, long=True),
    Route("POST", "files/review-report", library=uploaded, analysis=report, store=keep, long=True),
    Route("POST", "reviews/{key}", library=kept, analysis=review, store=keep),
    Route("POST", "reviews/{key}/report", library=kept, analysis=report, store=keep),
]
