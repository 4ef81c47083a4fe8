"""Write a small case for a moderator: four made-up players' replays, and a table of what they claim.

    python examples/make_case.py case

The same files come out every time. Four things are planted in them:

- ben-2 is ana-1 in a mirror, saved in another format.
- cleo-2 starts with the first 60 moves of cleo-1, and then goes its own way.
- Ben claims 400 points more for ben-1 than its moves score.
- Dev takes two moves back whenever he loses, up to 25 times a game, and saves only the moves that stand.
"""

import csv
import random
import sys
from array import array
from dataclasses import replace
from pathlib import Path

from exact2048 import Direction, Game, records

SIZE = 3
"""Games on 3x3 are short, so the case is written and audited in a moment."""
GAMES_OF_DEV, RESCUES, MOVES_BACK = 8, 25, 2
MIRRORED = {Direction.LEFT: Direction.RIGHT, Direction.RIGHT: Direction.LEFT}


def choose(board, chance):
    """A simple player, who likes empty cells, and large tiles near the top left corner."""

    def liking(direction):
        rows = board.slide(direction).board.rows
        tiles = [(tile, r + c) for r, row in enumerate(rows) for c, tile in enumerate(row) if tile]
        return sum(tile / 3**far for tile, far in tiles) - 4 * len(tiles) + chance.random()

    return max(board.legal_moves(), key=liking)


def play(chance, start=(), rescues=0):
    """A game's record, its last position and its random draws. `start` is the draws that it begins with."""
    draws, waiting = [], list(start)

    def draw():
        draws.append(waiting.pop(0) if waiting else chance.random())
        return draws[-1]

    game, moves = Game(SIZE, random=draw), []
    while not game.over:
        moves.append(choose(game.board, random.Random(str(game.board))))
        game.move(moves[-1])
        if game.over and rescues:
            rescues -= 1
            del moves[-MOVES_BACK:]
            waiting, draws = draws[: -2 * MOVES_BACK], []
            game = Game(SIZE, random=draw)
            for move in moves:
                game.move(move)
    times = array("q", (200 + int(900 * chance.random()) for _ in moves))
    return replace(records.Record.from_game(game), times=times), game, draws


def mirrored(record):
    def across(cell):
        return cell - cell % SIZE + SIZE - 1 - cell % SIZE

    return replace(
        record,
        opening=tuple(spawn._replace(cell=(spawn.cell[0], SIZE - 1 - spawn.cell[1])) for spawn in record.opening),
        directions=bytes(MIRRORED.get(direction, direction) for direction in record.directions),
        cells=bytes(map(across, record.cells)),
    )


def write_case(folder):
    chance, claims = random.Random(2048), []

    def submit(name, record, score, ending=".vrs"):
        player = name.partition("-")[0]
        path = folder / player / f"{name}{ending}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(records.encode(record, records.format_for(path, None)).data)
        claims.append([player.title(), score, f"{player}/{path.name}"])

    first, first_game, _ = play(chance)
    submit("ana-1", first, first_game.score)
    record, game, _ = play(chance)
    submit("ana-2", record, game.score)

    record, game, _ = play(chance)
    submit("ben-1", record, game.score + 400)
    submit("ben-2", mirrored(first), first_game.score, ".txt")

    record, game, draws = play(chance)
    submit("cleo-1", record, game.score)
    record, game, _ = play(chance, start=draws[: 2 * (2 + 60)])  # two draws a tile, and two tiles open the game
    submit("cleo-2", record, game.score)
    record, game, _ = play(random.Random(3))
    submit("cleo-3", record, game.score)

    for number in range(1, GAMES_OF_DEV + 1):
        record, game, _ = play(chance, rescues=RESCUES)
        submit(f"dev-{number}", record, game.score)

    with (folder / "claims.csv").open("w", newline="", encoding="utf-8") as table:
        csv.writer(table).writerows([["player", "score", "replay"], *claims])
    print(f"Wrote {len(claims)} replays and claims.csv to {folder}.")


if __name__ == "__main__":
    write_case(Path(sys.argv[1] if len(sys.argv) > 1 else "case"))
