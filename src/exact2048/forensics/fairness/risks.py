"""The spawns that could have ended a game, one by one. They are what the test of survivals adds up."""

from collections.abc import Sequence
from typing import NamedTuple

from exact2048.forensics.fairness.bets import tested_spawns
from exact2048.forensics.fairness.events import losing_chances
from exact2048.records import Record
from exact2048.records.playback import board_of, play_back
from exact2048.rules import Board
from exact2048.show import Table
from exact2048.show.numbers import chance, whole


class RiskySpawn(NamedTuple):
    move: int
    board: Board
    """With the new tile."""
    cell: tuple[int, int]
    chance: float
    """That a fair spawn would have ended the game, at once or for certain a move later."""
    lost: bool


def risky_spawns(record: Record) -> list[RiskySpawn]:
    size, (numbers, boards, moves) = record.size, tested_spawns(play_back(record))
    return [
        RiskySpawn(int(numbers[row]), board_of(boards[row], size), divmod(int(moves[1, row]), size[1]), share, lost)
        for row, share, lost in losing_chances(size, boards, moves)
    ]


def risks_table(risks: Sequence[RiskySpawn]) -> Table:
    rows = [
        [
            whole(move),
            chance(share),
            "lost" if lost else "survived",
            f"{board[cell]} at {cell[0] + 1},{cell[1] + 1}",
            str(board),
        ]
        for move, board, cell, share, lost in risks
    ]
    return Table(["Move", "Chance of losing", "Outcome", "New tile, at row and column", "Board with it"], rows, ">>")
