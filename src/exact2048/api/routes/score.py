"""Judging a score, comparing two, and reading one in a screenshot."""

from typing import TYPE_CHECKING

from exact2048.api import Json, Request, Route
from exact2048.errors import InputError
from exact2048.rules.notation import parse_size
from exact2048.show import Shown, html, terminal

if TYPE_CHECKING:
    from exact2048.forensics import Judgement

EXAMPLE = {
    "board": "65536 32768 16384 8192 4096 2048 1024 512 256 128 64 16 8 4 2 2",
    "score": "1,811,320",
    "score_b": "1,810,888",
}
"""Two published games with the same tiles."""


def score(request: Request) -> Json:
    """Takes `board`, `score`, `top_tile`, `size`, `score_b` and `board_b`; gives `a`, `b` and their `comparison`."""
    from exact2048.forensics.scores.comparison import Comparison, Side
    from exact2048.records.refusals import within

    given = {name: text for name in request.fields if (text := request.text(name, "")).strip()}
    size = parse_size(given["size"]) if "size" in given else None
    if not given.keys() & {"board_b", "score_b"}:
        claim = _judged(given.get("board"), given.get("score"), given.get("covered"), size, given.get("top_tile"))
        return {"a": claim.as_json(explain=True), "b": None, "comparison": None, **_shown(claim)}
    if "board" not in given:
        raise InputError("board", "it is empty, and two scores alone do not explain a gap", "Give A's board or tiles")
    with within("A"):
        a = _judged(given["board"], given.get("score", ""), given.get("covered"), size, given.get("top_tile"))
    with within("B"):
        own = "_b" if "board_b" in given else ""
        b = _judged(given[f"board{own}"], given.get("score_b", ""), given.get(f"covered{own}"), size)
    found = Comparison(Side.of_claim("A", a), Side.of_claim("B", b))
    return {"a": a.as_json(explain=True), "b": b.as_json(explain=True), "comparison": found.as_json(), **_shown(found)}


def picture(request: Request) -> Json:
    """Takes a screenshot, and gives its cells and score with their places and doubts, but no verdict.

    `problem` says why it gets none as it stands, and is null if it does.
    """
    from exact2048.forensics.scores.pictures import judge_picture
    from exact2048.pictures import UnreadablePicture

    try:
        reading, problem = judge_picture(*request.file).picture, None
    except UnreadablePicture as error:
        reading, problem = error.reading, html.with_fields(error.reason)
    assert reading
    return reading.as_json() | {"problem": problem}


def _judged(
    board: str | None, score: str | None, covered: str | None, size: tuple[int, int] | None, top_tile: str | None = None
) -> "Judgement":
    """`covered` says which cells a picture did not show, if one filled in the board."""
    from exact2048.forensics.scores.claims import judge_reading
    from exact2048.records.claims import read_claim

    reading = read_claim(board, score, size=size, top_tile=top_tile)
    if covered:
        from exact2048.forensics.scores.pictures import judge_covered

        return judge_covered(reading, covered)
    return judge_reading(reading)


def _shown(result: Shown) -> Json:
    blocks = list(result.blocks())
    return {"page": html.tree(blocks), "text": terminal.as_text(blocks, width=80)}


PAGE = {"score_example": EXAMPLE}
ROUTES = [Route("POST", "score", analysis=score, examples=[EXAMPLE]), Route("POST", "files/picture", analysis=picture)]
