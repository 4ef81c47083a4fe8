"""An adapter for `exact2048 check`, with a whole 2048 in it so that it passes as it stands. Save it as adapter.py:

    exact2048 check --python adapter.py:Game
    exact2048 check --command "python adapter.py"

Then make the methods of `Game` call your own game. A board is a list of rows of tile values, with 0 for an empty cell.
Leave out `score`, `over` or `won` if your game has none, and `load` if it cannot take a board.
"""

import json
import random
import sys
from typing import Any

SIZE = 4
ACROSS = [[(row, column) for column in range(SIZE)] for row in range(SIZE)]
DOWNWARDS = [[(row, column) for row in range(SIZE)] for column in range(SIZE)]
# Each line is listed from the wall that its tiles move towards.
LINES = {
    "left": ACROSS,
    "right": [line[::-1] for line in ACROSS],
    "up": DOWNWARDS,
    "down": [line[::-1] for line in DOWNWARDS],
}


class Game:
    def reset(self) -> None:
        self.load([[0] * SIZE for _ in range(SIZE)])
        self.spawn()
        self.spawn()

    def load(self, board: list[list[int]]) -> None:
        self.board, self.score, self.won = board, 0, False

    def move(self, direction: str) -> None:
        before = [row[:] for row in self.board]
        for line in LINES[direction]:
            tiles = [before[row][column] for row, column in line if before[row][column]]
            for row, column in line:
                tile = tiles.pop(0) if tiles else 0
                if tiles and tiles[0] == tile:
                    tile += tiles.pop(0)
                    self.score += tile
                    self.won |= tile == 2048
                self.board[row][column] = tile
        if self.board != before:
            self.spawn()

    def spawn(self) -> None:
        row, column = random.choice([(r, c) for line in ACROSS for r, c in line if not self.board[r][c]])
        self.board[row][column] = 2 if random.random() < 0.9 else 4

    @property
    def over(self) -> bool:
        lines = [*self.board, *map(list, zip(*self.board, strict=True))]
        return all(map(all, self.board)) and all(line[i] != line[i + 1] for line in lines for i in range(SIZE - 1))


def answer(game: Game, request: dict[str, Any]) -> dict[str, Any]:
    if request["op"] == "reset":
        game.reset()
    elif request["op"] == "move":
        game.move(request["direction"])
    elif request["op"] == "load" and hasattr(game, "load"):
        game.load(request["board"])
    else:
        return {"unsupported": True}
    return {name: getattr(game, name, None) for name in ("board", "score", "over", "won")}


if __name__ == "__main__":
    game = Game()
    for line in sys.stdin:
        print(json.dumps(answer(game, json.loads(line))), flush=True)
