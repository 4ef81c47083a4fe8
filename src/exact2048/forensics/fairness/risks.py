"""The spawns that could have ended a game, one by one. They are what the test of survivals adds up."""

from collections.abc import Sequence
from typing import NamedTuple

from exact2048.forensics.fairness.bets import tested_rows
from exact2048.forensics.fairness.events import losing_chances
from exact2048.records import Record
from exact2048.records.playback import Segment, Timeline, board_of, play_back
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
    found: list[RiskySpawn] = []

    def watch(tree: Timeline, segment: Segment) -> None:
        rows = tested_rows(record, tree, segment)
        boards, moves, numbers = (
            segment.boards[1:][rows],
            segment.moves[:, rows],
            tree.depths[segment.first + 1 :][rows],
        )
        for row, share, lost in losing_chances(record.size, boards, moves) if len(boards) else ():
            cell = divmod(int(moves[1, row]), record.size[1])
            found.append(RiskySpawn(int(numbers[row]), board_of(boards[row], record.size), cell, share, lost))

    play_back(record, watch)
    return found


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
