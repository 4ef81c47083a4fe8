"""What the backward search adds to each row of a table of final boards, and what it catches.

python bench/claims.py [TABLE.csv]

The table needs the columns `board` and `score`. Without one, 1,000 games of the corner policy are played.
"""

import csv
import random
import sys
import time
from pathlib import Path

from exact2048 import Board, Game
from exact2048.forensics import judge_claim
from exact2048.forensics.scores import backward
from exact2048.rules.identity import Terms
from exact2048.rules.policies import play


def final_boards():
    if len(sys.argv) > 1:
        with Path(sys.argv[1]).open(encoding="utf-8-sig") as rows:
            return [(Board.parse(row["board"]), int(row["score"])) for row in csv.DictReader(rows)]
    games = (play(Game(seed=1, index=index), "corner") for index in range(1000))
    return [(game.board, game.score) for game in games]


def milliseconds_each(function, cases):
    started = time.process_time()
    for case in cases:
        function(*case)
    return 1000 * (time.process_time() - started) / len(cases)


def with_two_tiles_swapped(board, choices):
    cells = [(row, column) for row in range(board.size[0]) for column in range(board.size[1])]
    one = choices.choice(cells)
    other = choices.choice([cell for cell in cells if board[cell] != board[one]])
    return board.place(one, board[other]).place(other, board[one])


def main():
    claims = final_boards()
    cases = [(board, int(Terms.of(board.tiles).fours(score))) for board, score in claims]
    search, whole = milliseconds_each(backward.may_be_reached, cases), milliseconds_each(judge_claim, claims)
    print(f"{len(cases):,} final boards: the search takes {search:.3f} ms a row, and the whole verdict {whole:.3f} ms")
    choices = random.Random(1)
    caught = sum(not backward.may_be_reached(with_two_tiles_swapped(board, choices), fours) for board, fours in cases)
    print(f"With two unequal tiles swapped, {caught / len(cases):.1%} are ruled out")


if __name__ == "__main__":
    main()
