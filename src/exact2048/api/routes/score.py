"""Judging a score, and comparing two."""

from typing import TYPE_CHECKING

from exact2048.api import Json, Request, Route
from exact2048.errors import InputError

if TYPE_CHECKING:
    from exact2048.forensics import Judgement


def score(request: Request) -> Json:
    """Takes `board`, `score`, `top_tile`, `size`, `score_b` and `board_b`; gives `a`, `b` and their `comparison`."""
    from exact2048.service.score import compare_typed, judge_typed

    def field(name: str) -> str | None:
        text = request.text(name, "")
        return text if text.strip() else None

    board, points, size = field("board"), field("score"), field("size")
    if not field("board_b") and not field("score_b"):
        claim = judge_typed(board, points, top_tile=field("top_tile"), size=size).claim
        return {"a": claim_json(claim), "b": None, "comparison": None}
    if not board:
        raise InputError("board", "it is empty, and two scores alone do not explain a gap", "Give A's board or tiles")
    scores = points or "", field("score_b") or ""
    comparison = compare_typed((board, field("board_b") or board), scores, size=size).comparison
    a, b = (side.claim and claim_json(side.claim) for _, side in comparison.sides)
    shown = {"headline": comparison.headline, "gap_reasons": list(comparison.gap_reasons)}
    return {"a": a, "b": b, "comparison": comparison.as_json() | shown}


def claim_json(claim: "Judgement") -> Json:
    """With all that a page shows."""
    from exact2048.service.score import ScoreAnswer

    shown = {"subject": claim.subject, "usual": claim.usual, "distribution": claim.distribution()}
    return ScoreAnswer(claim).as_json(explain=True) | shown


ROUTES = [Route("POST", "score", analysis=score)]
