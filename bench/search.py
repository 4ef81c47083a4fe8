"""The strength and speed of the 4x4 player, beside macroxue/2048-ai on the same core.

To judge a change, give --last-stage before and after it: the same spawns, from the stage at which most games are lost.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import stats
from timing import machine, one_core

from exact2048 import Board, forensics, players

TILES = (8192, 16384, 32768, 65536)
LAST_STAGE = Board.parse("16384,8192,4096,2048/2,8,512,1024/0,2,4,16/0,0,2,4")


class Result(NamedTuple):
    score: int
    moves: int
    tile: int
    seconds: float
    """CPU time for ours. The peer reports wall time, which is the same on an idle core."""


def our_game(options, index):
    start = {"board": LAST_STAGE, "target": 32768} if options.last_stage else {}
    effort, started = players.Effort(options.depth, options.nodes), time.process_time()
    played = players.play(4, options.seed, index, effort=effort, **start)
    result = Result(played.score, played.moves, played.board.tiles[0], time.process_time() - started)
    if result.tile >= 65536:
        verdict = forensics.audit_record(played.record).verdict
        print(f"game {index} made {result.tile}, and the audit of its replay says: {verdict}", flush=True)
    return result


def our_games(options):
    """Each game is added to the file of results as it ends, and a later run goes on from there."""
    players.play(4, options.seed, max_moves=1)  # compiles
    kept = options.results.read_text().splitlines() if options.results and options.results.exists() else []
    results = [Result(*json.loads(line)) for line in kept[: options.games]]
    for index in range(len(results), options.games):
        results.append(our_game(options, index))
        print(f"game {index}: {results[-1]}", file=sys.stderr)
        if options.results:
            with options.results.open("a") as stream:
                print(json.dumps(results[-1]), file=stream)
    return results


def peer_games(options):
    """The peer keeps its tables beside its program. After each game it prints running totals."""
    command = [options.peer.resolve(), f"-d{options.peer_depth}", f"-i{options.peer_games}", "2001"]
    said = subprocess.run(command, capture_output=True, text=True, check=True, cwd=options.peer.parent).stdout
    games = re.findall(r"moves (\d+) seconds \S+ moves/s (\S+)\n(\d+)-game average (\d+) max (.*)", said)
    if len(games) != options.peer_games:
        sys.exit(f"{options.peer} did not play as macroxue/2048-ai does.")
    results, points, tops = [], 0, set()
    for moves, speed, count, mean, tiles in games:
        before, tops = tops, set(re.findall(r"(\d+)\*(\d+)", tiles))
        [(tile, _)] = tops - before
        results.append(Result(int(count) * int(mean) - points, int(moves), int(tile), int(moves) / float(speed)))
        points += results[-1].score
    return results


def speeds(results):
    """Moves per CPU second: of the games as they are, and then of 2,000 resamples of them."""
    moves, seconds = np.array([(result.moves, result.seconds) for result in results]).T
    picks = np.vstack([np.arange(len(moves)), np.random.default_rng(len(moves)).choice(len(moves), (2000, len(moves)))])
    return moves[picks].sum(axis=1) / seconds[picks].sum(axis=1)


def with_interval(values, form):
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return f"{values[0]:{form}} ({low:{form}} to {high:{form}})"


def report(name, results):
    scores = [result.score for result in results]
    low, high = stats.t.interval(0.95, len(scores) - 1, np.mean(scores), stats.sem(scores))
    print(f"{name}: {len(results)} games, {sum(result.moves for result in results):,} moves")
    print(f"  mean score      {np.mean(scores):,.0f} ({low:,.0f} to {high:,.0f})")
    print(f"  moves a second  {with_interval(speeds(results), ',.0f')}")
    for tile in TILES:
        count = sum(result.tile >= tile for result in results)
        low, high = stats.binomtest(count, len(results)).proportion_ci()
        print(f"  reached {tile:<8}{count / len(results):.0%} ({low:.0%} to {high:.0%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=20270101, help="the default had no part in tuning")
    parser.add_argument("--depth", type=int)
    parser.add_argument("--nodes", type=int)
    parser.add_argument("--last-stage", action="store_true", help="play only from a board that lacks 512 for 32768")
    parser.add_argument("--results", type=Path, help="a file in which to keep our games, for one seed and effort")
    parser.add_argument("--peer", type=Path, help="the peer's program with the small tables, 2048")
    parser.add_argument("--peer-depth", type=int, default=3)
    parser.add_argument("--peer-games", type=int, default=20)
    options = parser.parse_args()
    if min(options.games, options.peer_games) < 2:
        parser.error("an interval needs at least two games")
    if options.peer and not options.peer.is_file():
        parser.error(f"{options.peer} is not a file")
    with one_core():
        ours, theirs = our_games(options), options.peer and peer_games(options)

    print(f"{machine()}. In brackets: 95% confidence intervals.")
    report(f"exact2048, seed {options.seed}", ours)
    if not theirs:
        print("No peer was given, so there is no ratio. Pass --peer PATH.")
        return
    report(f"macroxue/2048-ai, depth {options.peer_depth}", theirs)
    print(f"Our speed over the peer's: {with_interval(speeds(ours) / speeds(theirs), '.1f')}")


if __name__ == "__main__":
    main()
