"""A move's round trip through `exact2048 serve`, early in a game and late in one.

Each move is an HTTP request on loopback, and is on disk before it is answered. The two games take turns, so a
busy disk or core slows both alike. Every timed move is undone again, which holds each game at its length. A bare
write to the same disk is timed beside them, to show how much of a move is the disk's.

    python bench/roundtrip.py [--late MOVE] [--samples N]
"""

import argparse
import http.client
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from exact2048.api.limits import REQUESTS_PER_SECOND
from exact2048.library import Library
from exact2048.library.games import FILE_NAME

EARLY = 5
SIZE = 8  # random play lasts this long only on a large board
FRAME_MILLISECONDS = 1000 / 60


def saved_game(library: Library, moves: int) -> dict[str, Any]:
    view, chance = library.new_game(SIZE, seed=0), random.Random(0)
    while view.state.moves < moves or view.paused:
        if view.paused:
            view = library.keep_playing(view.id, view.revision)
        else:
            view = library.move(view.id, view.revision, chance.choice(view.legal))
    return view.as_json()


@contextmanager
def serving(home: str) -> Iterator[http.client.HTTPConnection]:
    command = [sys.executable, "-m", "exact2048", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | {"EXACT2048_HOME": home}, stdout=subprocess.PIPE) as server:
        try:
            port = int(re.search(rb":(\d+)/", server.stdout.readline())[1])
            yield http.client.HTTPConnection("127.0.0.1", port)
        finally:
            server.terminate()


def act(connection: http.client.HTTPConnection, game: dict[str, Any], action: str, **details: str) -> float:
    """Bring `game` up to date with the answer, and return the milliseconds that it took."""
    time.sleep(1 / REQUESTS_PER_SECOND)
    before = game["revision"]
    body = json.dumps({"revision": before, **details}).encode()
    started = time.perf_counter()
    connection.request("POST", f"/api/games/{game['id']}/{action}", body, {"Content-Type": "application/json"})
    game.update(json.load(connection.getresponse()))
    took = 1000 * (time.perf_counter() - started)
    if game["revision"] != before + 1:
        raise SystemExit(f"the {action} was not stored: {game.get('message')}")
    return took


def bare_write(path: Path) -> float:
    """The milliseconds that it takes to put one page on disk."""
    with path.open("ab", buffering=0) as file:
        started = time.perf_counter()
        file.write(bytes(4096))
        os.fsync(file.fileno())
        return 1000 * (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--late", type=int, default=50_000, metavar="MOVE")
    parser.add_argument("--samples", type=int, default=500, metavar="N")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as home:
        print(f"Storing a game of {options.late:,} moves on {SIZE}x{SIZE}...", file=sys.stderr)
        with Library(Path(home, FILE_NAME)) as library:
            games = {move: saved_game(library, move - 1) for move in (EARLY, options.late)}
        times: dict[int, list[float]] = {move: [] for move in games}
        writes = []
        with serving(home) as connection:
            for _ in range(options.samples):
                writes.append(bare_write(Path(home, "bare")))
                for move, game in games.items():
                    times[move].append(act(connection, game, "move", direction=game["legal"][0]))
                    act(connection, game, "undo")

    medians = {move: statistics.median(samples) for move, samples in times.items()}
    print(f"{'move':>8} {'median ms':>10} {'95% ms':>8} {'of a frame':>11} {f'vs move {EARLY}':>10}")
    for move, median in medians.items():
        slow = statistics.quantiles(times[move], n=20)[-1]
        print(
            f"{move:8,} {median:10.2f} {slow:8.2f} {median / FRAME_MILLISECONDS:11.0%} {median / medians[EARLY]:9.2f}x"
        )
    print(f"A bare write and fsync on this disk: {statistics.median(writes):.2f} ms")


if __name__ == "__main__":
    main()
