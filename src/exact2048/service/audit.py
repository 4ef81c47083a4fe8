"""Auditing files, and the positions of a replay for a viewer."""

import heapq
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from exact2048 import records
from exact2048.errors import InputError
from exact2048.forensics import Audit, Summary, Verdict, audit_bytes, frames
from exact2048.rules import Direction

MOST_LISTED = 1000
"""The results that a page lists. All are judged and counted."""
MOST_REPLAY_CELLS = 32_000_000
"""Positions times cells in the replay viewer: 2 million moves on 4x4."""


@dataclass(frozen=True, slots=True)
class FileAudit:
    summary: Summary
    listed: tuple[Audit, ...]

    def as_json(self) -> dict[str, Any]:
        is_table = self.listed[0].row is not None
        return {
            "verdict": self.listed[0].verdict,
            "is_table": is_table,
            "total": self.summary.verdicts.total(),
            "summary": self.summary.sentences(),
            "audits": [
                row.as_json() | {"caveat": row.caveat} | ({} if is_table else _charts(row)) for row in self.listed
            ],
        }


@dataclass(frozen=True, slots=True)
class ReplayFrames:
    facts: dict[str, Any]

    def as_json(self) -> dict[str, Any]:
        return self.facts


def audit_file(data: bytes, name: str) -> FileAudit:
    """Every row of a table is counted, but only those with the gravest verdicts are kept."""
    summary = Summary()

    def counted() -> Iterator[Audit]:
        for result in audit_bytes(data, name):
            summary.add(result)
            yield result

    kept = heapq.nlargest(MOST_LISTED, counted(), key=lambda result: list(Verdict).index(result.verdict))
    return FileAudit(summary, tuple(kept))


def replay_frames(data: bytes, name: str) -> ReplayFrames:
    """Every position of a record, up to its first bad move."""
    record = records.parse(data, name).content
    if not isinstance(record, records.Record):
        raise InputError(name, "it holds no moves", "Choose a replay")
    most = MOST_REPLAY_CELLS // (record.size[0] * record.size[1])
    if len(record.directions) > most:
        cause = f"the viewer shows up to {most:,} moves on a board of this size"
        raise InputError(name, cause, "The verdict covers the whole game all the same")
    exponents, scores = frames(record)
    standing, moves = record.standing(), len(scores) - 1
    return ReplayFrames(
        {
            "size": record.size,
            "exponents": b64encode(exponents.tobytes()).decode(),
            "scores": scores.tolist(),
            "cells": b64encode(standing.cells[:moves]).decode(),
            "directions": "".join(map(str, np.frombuffer(standing.directions[:moves], np.uint8).tolist())),
            "direction_words": [direction.word for direction in Direction],
        }
    )


def _charts(result: Audit) -> dict[str, Any]:
    return {
        "claim": result.claim and result.claim.as_json() | {"distribution": result.claim.distribution()},
        "fours_series": result.fours_series(),
        "tests": [test.as_json() | {"series": test.series()} for test in result.tests],
    }
