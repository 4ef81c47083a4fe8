"""Comparing two files. Two replays are compared at the last moment at which they had the same tiles."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from exact2048 import records
from exact2048.errors import InputError
from exact2048.forensics.audits.games import audit_game, judge_position
from exact2048.forensics.audits.results import Audit
from exact2048.forensics.scores.comparison import Comparison, GapPoint, Side
from exact2048.forensics.verdict import DEFAULT_ALPHA, check_alpha
from exact2048.records import Document, Position, ReadOptions, Record, Table
from exact2048.records.playback import Bytes, Integers, Playback, board_of, frames, play_back, terms_of
from exact2048.records.refusals import within
from exact2048.rules.identity import FOUR_COST
from exact2048.rules.notation import parse_score
from exact2048.show.thinning import chart_rows

__all__ = ["compare_files", "frames"]


class _Game(NamedTuple):
    """A replay, with a row for its start and for each move that stands."""

    audit: Audit
    record: Record
    end: Playback
    boards: Bytes
    scores: Integers
    totals: Integers
    masses: Integers

    def side(self, move: int) -> Side:
        board = board_of(self.boards[move], self.record.size)
        counts = int(self.scores[move]), int(self.end.fours[move]), move
        start = self.end.start, self.record.start_score
        return Side(self.audit.file, self.audit, board.tiles, board, *counts, (), *start)

    def last_side(self) -> Side:
        side, fault = self.side(self.end.moves), self.end.fault
        return side._replace(fours=None, moves=None, faults=(fault.reason,)) if fault else side

    def tile_set(self, move: int) -> list[int]:
        return sorted(filter(None, self.boards[move].tolist()))


def compare_files(
    a: str | os.PathLike[str],
    b: str | os.PathLike[str],
    *,
    scores: tuple[str | None, str | None] = (None, None),
    options: ReadOptions | None = None,
    alpha: float = DEFAULT_ALPHA,
) -> Comparison:
    """Explain the gap between two replays, saves or screenshots. One of `scores` replaces that read in its picture."""
    check_alpha(alpha)
    first, second = (
        _judged(os.fspath(path), records.read(path, options), score, alpha)
        for path, score in zip((a, b), scores, strict=True)
    )
    remarks = (*_remarks("A", first), *_remarks("B", second))
    last_a, last_b = (game if isinstance(game, Side) else game.last_side() for game in (first, second))
    ends = Comparison(last_a, last_b, remarks=remarks)
    if not (isinstance(first, _Game) and isinstance(second, _Game) and ends.possible):
        return ends
    ends = replace(ends, gap_path=_gap_path(first, second))
    if ends.same_tiles:
        return ends
    moves = _last_with_same_tiles(first, second)
    if moves is None:
        return replace(ends, remarks=("The games never had the same tiles, so their ends are compared.", *remarks))
    remark = "The games last had the same tiles after move {:,} of A and move {:,} of B.".format(*moves)
    final = replace(ends, remarks=())
    return replace(ends, a=first.side(moves[0]), b=second.side(moves[1]), final=final, remarks=(remark, *remarks))


def _judged(name: str, document: Document, score: str | None, alpha: float) -> _Game | Side:
    content = document.content
    with within(name):
        if isinstance(content, Table):
            raise InputError("", "it is a table of claims", "Give a replay, a save or a screenshot")
        if score is not None:
            if not (isinstance(content, Position) and content.picture):
                raise InputError("", "it is not a picture, so it keeps its own score", "Leave out the typed score")
            from exact2048.records.formats.picture import with_score

            content = with_score(content, parse_score(score))
            document = Document(document.format, content)
        audit = audit_game(name, document, alpha)
        if isinstance(content, Record):
            end = play_back(content)
            return _Game(audit, content, end, end.boards, end.scores, *terms_of(end.boards))
        claim = judge_position(content, alpha)  # which raises a doubt, where an audit only reports it
        if content.score is None:
            typed = "Type it with --score-a or --score-b" if content.picture else "Use --board BOARD SCORE SCORE"
            raise InputError("", "it holds a board without a score", typed)
    if claim.score is None:  # its program works out the score as if only 2s spawned, which is not judged
        claim = replace(claim, score=content.score, fours=0, moves=claim.terms.moves(fours=0))
    return Side.of_claim(name, claim)._replace(judged=audit)


def _remarks(label: str, game: _Game | Side) -> Iterator[str]:
    if isinstance(game, Side):
        return
    record = game.record
    departures = {
        "used undo": record.undos or record.retries,
        "has a custom start": record.start,
        "may have other rules": record.other_rules,
        f"states a score of {record.stated_score or 0:,}": record.stated_score not in (None, game.end.score),
    }
    if shown := " and ".join(words for words, applies in departures.items() if applies):
        yield f"{label} {shown}; its moves are scored by the original's rule."


def _last_with_same_tiles(a: _Game, b: _Game) -> tuple[int, int] | None:
    """The mass only grows, so each game has at most one moment for each mass."""
    _, moves_a, moves_b = np.intersect1d(a.masses, b.masses, assume_unique=True, return_indices=True)
    alike = a.totals[moves_a] == b.totals[moves_b]
    candidates = zip(moves_a[alike][::-1].tolist(), moves_b[alike][::-1].tolist(), strict=True)
    return next(((one, other) for one, other in candidates if a.tile_set(one) == b.tile_set(other)), None)


def _gap_path(a: _Game, b: _Game) -> list[GapPoint]:
    masses, moves_a, moves_b = np.intersect1d(a.masses, b.masses, assume_unique=True, return_indices=True)
    gaps, extra_fours = a.scores[moves_a] - b.scores[moves_b], b.end.fours[moves_b] - a.end.fours[moves_a]
    points = np.array([masses, gaps, FOUR_COST * extra_fours]).T[chart_rows(gaps, extra_fours)]
    return [GapPoint(*point) for point in points.tolist()]
