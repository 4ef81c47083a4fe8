"""Judging a score, and comparing two."""

from typing import TYPE_CHECKING

from exact2048.rules.notation import parse_size
from exact2048.service.api import Json, Request, Route

if TYPE_CHECKING:
    from exact2048.forensics import Judgement


def score(request: Request) -> Json:
    from exact2048.forensics import compare_scores, judge_claim

    board = request.text("board")
    score, score_b, board_b, size_text = (request.text(name, "") for name in ("score", "score_b", "board_b", "size"))
    size = parse_size(size_text) if size_text.strip() else None
    if not board_b.strip() and not score_b.strip():
        return {"a": claim_json(judge_claim(board, score.strip() or None, size=size)), "b": None, "comparison": None}
    other = board_b if board_b.strip() else None
    comparison = compare_scores(board, score, score_b, board_b=other, size=size)
    a, b = judge_claim(board, score, size=size), judge_claim(other or board, score_b, size=size)
    return {"a": claim_json(a), "b": claim_json(b), "comparison": comparison.as_json()}


def claim_json(claim: "Judgement") -> Json:
    return claim.as_json() | {"distribution": claim.distribution()}


ROUTES = [Route("POST", "score", analysis=score)]
