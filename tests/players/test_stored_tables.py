"""Tables of version 1, as they were first written. They stay unchanged."""

import shutil
from itertools import product
from pathlib import Path

import pytest

from exact2048 import Board
from exact2048.players import Effort, hint, solve
from exact2048.players.tables.formations import lookup
from tests.players import reference


@pytest.fixture(autouse=True)
def _stored(home, monkeypatch):
    shutil.copytree(Path(__file__).parent / "tables", home / "cache" / "solved")
    monkeypatch.setattr("exact2048.players.tables.solving._build", None)
    monkeypatch.setattr(lookup, "Reachable", None)


def test_a_solved_board_still_opens():
    board = Board.parse("2,2/0,4")
    assert solve(2).mean_score == pytest.approx(66.96414946)
    assert hint(board).values == pytest.approx(reference.points_to_come(board))


def test_a_formation_still_opens_and_its_positions_are_numbered_as_they_were():
    walls = (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13)
    for a, b, c, d in list(product([0, 2, 4], repeat=4))[1:]:
        board = Board(
            [[2**20, 2**19, 2**18, 2**17], [2**16, 2**15, 512, 2**13], [2**12, 256, a, b], [2**11, 2**10, c, d]]
        )
        found = hint(board, effort=Effort(depth=1), horizon=1)
        assert found.chances == pytest.approx(reference.formation_chances(board, walls, (10,), 8), abs=1e-6)
