"""Audits, and the positions of a replay for the viewer."""

import heapq
from base64 import b64encode
from collections.abc import Iterator
from typing import TYPE_CHECKING

from exact2048 import records
from exact2048.errors import InputError
from exact2048.rules import Direction
from exact2048.service.api import Json, Request, Route
from exact2048.service.api.routes.score import claim_json

if TYPE_CHECKING:
    from exact2048.forensics import Audit

MAX_REPLAY_CELLS = 32_000_000
"""Positions times cells in the replay viewer: 2 million moves on 4x4."""
MAX_TABLE_ROWS = 1000
"""The rows of one table of claims that are shown. All are judged and counted."""


def audit(request: Request) -> Json:
    """Every row of a table is counted, but only those with the gravest verdicts are kept."""
    from exact2048.forensics import Summary, Verdict, audit_bytes

    summary = Summary()

    def counted() -> Iterator["Audit"]:
        for result in audit_bytes(*request.file):
            summary.add(result)
            yield result

    kept = heapq.nlargest(MAX_TABLE_ROWS, counted(), key=lambda result: list(Verdict).index(result.verdict))
    is_table = kept[0].row is not None
    return {
        "verdict": kept[0].verdict,
        "is_table": is_table,
        "total": summary.verdicts.total(),
        "summary": summary.sentences(),
        "audits": [row.as_json() | {"caveat": row.caveat} | ({} if is_table else _charts(row)) for row in kept],
    }


def replay(request: Request) -> Json:
    """Every position of a record, up to its first bad move."""
    import numpy as np

    from exact2048.records.playback import play_with_frames

    record = read_record(request)
    most = MAX_REPLAY_CELLS // (record.size[0] * record.size[1])
    if len(record.directions) > most:
        cause = f"the viewer shows up to {most:,} moves on a board of this size"
        raise InputError(request.file.name, cause, "The verdict covers the whole game all the same")
    playback, exponents, scores = play_with_frames(record)
    moves = playback.line[1:] - 1  # state i + 1 follows recorded move i
    cells, directions = (np.frombuffer(column, np.uint8)[moves] for column in (record.cells, record.directions))
    return {
        "size": record.size,
        "exponents": b64encode(exponents.tobytes()).decode(),
        "scores": scores.tolist(),
        "cells": b64encode(cells.tobytes()).decode(),
        "directions": "".join(map(str, directions.tolist())),
        "direction_words": [direction.word for direction in Direction],
    }


def read_record(request: Request) -> records.Record:
    content = records.parse(*request.file).content
    if not isinstance(content, records.Record):
        raise InputError(request.file.name, "it holds no moves", "Choose a replay")
    return content


def _charts(result: "Audit") -> Json:
    return {
        "claim": result.claim and claim_json(result.claim),
        "fours_series": result.fours_series(),
        "tests": [test.as_json() | {"series": test.series()} for test in result.tests],
    }


ROUTES = [
    Route("POST", "files/audit", analysis=audit, long=True),
    Route("POST", "files/replay", analysis=replay, long=True),
]
