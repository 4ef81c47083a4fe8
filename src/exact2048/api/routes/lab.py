"""The experiments."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from exact2048 import records
from exact2048.api import Json, Request, Route
from exact2048.lab.spawns import DEFAULT_COUNT
from exact2048.lab.steps import TERMS_DEFINED
from exact2048.rules import behaviours
from exact2048.service import lab

MAX_COUNT = 10_000_000
"""The largest N of an experiment on the page."""
MOST_STEPS = 200
DEFAULT_STEPS = 5
MOST_CHARTED = 4
"""The games of an upload whose 4s the page draws. All are checked."""


def spawn(request: Request) -> Json:
    """Takes `count` and `seed`; gives the share of 4s as it settles, and where the tiles landed."""
    return lab.measure_spawns(_count(request), _seed(request), partial(_progress, request)).as_json()


def opening(request: Request) -> Json:
    """Takes `count` and `seed`; gives the share of games that open with a 4."""
    return lab.measure_openings(_count(request), _seed(request), partial(_progress, request)).as_json()


def merge(request: Request) -> Json:
    """Takes `row` and `direction`; gives the swipe with the merge guard and without it."""
    return lab.swipe_line(request.text("row"), request.text("direction", "left")).as_json()


def identity(request: Request) -> Json:
    """Takes `steps` and `seed`; plays one game, checks the score identity throughout, and gives its first steps."""
    steps = lab.read_count(request.text("steps", str(DEFAULT_STEPS)), "moves to show", 0, MOST_STEPS)
    return lab.check_played_games(1, _seed(request), steps=steps).as_json()


def identity_of_files(request: Request) -> Json:
    """Takes replays, or tables of one game's boards and scores; checks the score identity at every snapshot."""
    result = lab.check_files((name, records.parse_all(data, name)) for data, name in request.files)
    charted = [{"name": game.name, "points": game.fours_series()} for game in result.games[:MOST_CHARTED] if len(game)]
    return result.as_json() | {"charts": charted}


def _count(request: Request) -> int:
    return lab.read_count(request.text("count", str(DEFAULT_COUNT)), "N", 1, MAX_COUNT)


def _seed(request: Request) -> int | None:
    return lab.read_seed(request.text("seed", ""))


@contextmanager
def _progress(request: Request, label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    done = 0

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        request.progress(done, total or done)

    yield advance


ROUTES = [
    Route("POST", "lab/spawn", analysis=spawn, long=True),
    Route("POST", "lab/opening", analysis=opening, long=True),
    Route("POST", "lab/merge", analysis=merge),
    Route("POST", "lab/identity", analysis=identity),
    Route("POST", "files/identity", analysis=identity_of_files, long=True),
]
PAGE = {
    "behaviours": behaviours,
    "default_count": DEFAULT_COUNT,
    "max_count": MAX_COUNT,
    "default_steps": DEFAULT_STEPS,
    "terms_defined": TERMS_DEFINED,
}
