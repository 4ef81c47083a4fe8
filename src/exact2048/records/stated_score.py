"""The innocent reasons why a replay's file may state another score than its moves give."""

from exact2048.records.record import Record
from exact2048.rules import Board

_MISVALUED_TILE, _ITS_POINTS = 262_144, 263_944


def excuse(record: Record, board: Board, score: int) -> str | None:
    """Why the stated score differs from the `score` of the moves, which end on `board`. None if nothing explains it."""
    stated = record.stated_score
    if stated is None or not record.halved_score:
        return None
    if score // 2 <= stated < score:
        return (
            f"The file states a score of {stated:,}, {'half' if stated == score // 2 else 'part'} of the original "
            f"rule's {score:,}: 2048 Open Fun Game scored half of each merge before version 1.16.2."
        )
    made = sum(tile // _MISVALUED_TILE for tile in board.tiles)
    if score < stated <= score + made * (_ITS_POINTS - _MISVALUED_TILE):
        return (
            f"The file states a score of {stated:,}, where the original rule gives {score:,}: "
            f"2048 Open Fun Game counts its {_MISVALUED_TILE} tile as {_ITS_POINTS:,} points."
        )
    return None
