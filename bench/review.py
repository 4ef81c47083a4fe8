"""How good a review's grades are, and how fast it is.

python bench/review.py [--expert REPLAY] [--baseline CHECKOUT] [--only speed|tables|planted|players]
"""

import argparse
import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

from timing import checkout, one_core

from exact2048 import Board, Game, players, records
from exact2048.players import Effort, Mark
from exact2048.players.analysis.grades import GRADES
from exact2048.players.effort import HINT
from exact2048.players.weighing import weigh
from exact2048.records import Record
from exact2048.rules import policies

SEED = 20_481_230
"""No part of training or tuning used it."""
FORMATIONS = {
    "snake8": "16384,8192,4096,2048/128,256,512,1024/2,2,4,0/0,0,2,0",
    "pdf8": "16384,8192,2048,0/4096,1024,512,0/256,128,4,2/2,2,0,0",
}
"""In each, a new 128 leads to the next top tile, so the table and the estimate speak of nearly the same goal."""
TIMED = """
import sys, time
from exact2048 import players, records
game = records.read_record(sys.argv[1])
players.review(players.play(4, 1, max_moves=int(sys.argv[2])).record)
start = time.process_time()
players.review(game)
print(time.process_time() - start)
"""


def speed(expert, baseline):
    def seconds(source=None):
        environment = None if source is None else {"PYTHONPATH": str(source), "HOME": str(Path.home())}
        command = [sys.executable, "-c", TIMED, expert, "300"]
        return json.loads(subprocess.run(command, env=environment, check=True, capture_output=True).stdout)

    with one_core():
        ours = seconds()
        moves = len(records.read_record(expert).standing().directions)
        print(f"Review of {moves:,} moves, once compiled: {ours:.1f} s of one core")
        if baseline:
            print(f"  {seconds(baseline) / ours:.1f} times as fast as the baseline")


def against_tables(seed, games=20):
    """Every legal move of positions that a table's player meets, graded by the estimate alone."""
    found, draw = Counter(), random.Random(seed)
    for name, start in FORMATIONS.items():
        for index in range(games):
            game = Game(board=Board.parse(start), seed=seed, index=index)
            while game.board.tiles.count(128) == 1 and not game.over:
                estimate, *exact = weigh([game.board], HINT, formation=name, goal=128)[0]
                if not exact or exact[0].top < 0.05:
                    break
                for move in exact[0].values:
                    truth, given = (Mark(game.board, move, (answer,)).graded for answer in (exact[0], estimate))
                    if truth.word == "best":
                        found.update(best=1, best_marked=not given.good, accused=given.rank >= GRADES.index("mistake"))
                    elif truth.rank >= GRADES.index("blunder"):
                        found.update(blunders=1, caught=not given.good)
                game.move(exact[0].best if draw.random() < 0.95 else draw.choice(list(exact[0].values)))
    print(f"Of {found['blunders']:,} blunders by the tables, {found['caught'] / found['blunders']:.1%} are marked")
    shares = (f"{found[kind] / found['best']:.2%}" for kind in ("accused", "best_marked"))
    print("Of {:,} best moves, {} are called a mistake or worse, and {} are marked".format(found["best"], *shares))


def planted(seed, games=10, moves=2000, every=100):
    """A planted move is costly if a search 10 times a hint's says that it lost 2 points of chance or more."""
    draw, costly, leading = random.Random(seed), 0, 0
    for index in range(games):
        game = Game(board=Board.parse("16384,8192,2048,1024/0,0,0,0/0,0,0,2/0,0,0,2"), seed=seed, index=index)
        costs = {}
        while game.moves < moves and not game.over:
            move = players.choose(game.board)
            if game.moves % every == every - 1:
                move = draw.choice(game.board.legal_moves())
                costs[game.moves + 1] = weigh([game.board], Effort(nodes=10 * HINT.learned[0]))[0][0].cost(move)
            game.move(move)
        wanted = {move for move, cost in costs.items() if cost >= 0.02}
        marks = players.review(Record.from_game(game), marks=len(wanted)).marks
        costly, leading = costly + len(wanted), leading + len(wanted & {mark.move for mark in marks})
    print(f"Of {costly} costly random moves planted in strong games, {leading} lead their game's marks")


def by_player(seed, expert, games=4, moves=3000):
    def simple(name, index):
        return Record.from_game(policies.play(Game(seed=seed, index=index), name))

    def searching(effort, index):
        return players.play(4, seed, index, effort=effort, max_moves=moves).record

    played = {name: [simple(name, index) for index in range(10 * games)] for name in ("random", "greedy", "corner")}
    efforts = {**{f"depth {depth}": Effort(depth) for depth in (1, 2, 3)}, "default": None}
    played |= {name: [searching(effort, index) for index in range(games)] for name, effort in efforts.items()}
    played |= {"the expert": [records.read_record(expert)]} if expert else {}
    for name, some in played.items():
        reviews = list(map(players.review, some))
        marked = sum(len(one.mistakes) for one in reviews) / sum(one.moves for one in reviews)
        print(f"{name:>10}: accuracy {fmean(one.accuracy for one in reviews):.2%}, {marked:.2%} of moves marked")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--expert", help="a strong player's replay")
    parser.add_argument("--baseline", type=checkout)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--only", choices=["speed", "tables", "planted", "players"])
    given = parser.parse_args()
    parts = {
        "speed": lambda: speed(
            given.expert or Path(__file__).parents[1] / "examples/fair-long-game.json", given.baseline
        ),
        "tables": lambda: against_tables(given.seed),
        "planted": lambda: planted(given.seed),
        "players": lambda: by_player(given.seed, given.expert),
    }
    for name in [given.only] if given.only else parts:
        parts[name]()
