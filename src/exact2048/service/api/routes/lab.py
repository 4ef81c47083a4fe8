"""The experiments."""

from exact2048 import lab
from exact2048.lab.spawns import DEFAULT_COUNT
from exact2048.rules import behaviours
from exact2048.rules.limits import whole_number
from exact2048.rules.notation import parse_number
from exact2048.service.api import Json, Request, Route
from exact2048.service.api.routes.games import read_seed

MAX_COUNT = 10_000_000
"""The largest N of an experiment on the page."""


def spawn(request: Request) -> Json:
    return lab.spawn_experiment(_count(request), read_seed(request)).as_json()


def opening(request: Request) -> Json:
    return lab.opening_experiment(_count(request), read_seed(request)).as_json()


def merge(request: Request) -> Json:
    return lab.merge_experiment(request.text("row")).as_json()


def _count(request: Request) -> int:
    return whole_number(parse_number(request.text("count", str(DEFAULT_COUNT)), "N"), "N", 1, MAX_COUNT)


ROUTES = [
    Route("POST", "lab/spawn", analysis=spawn, long=True),
    Route("POST", "lab/opening", analysis=opening, long=True),
    Route("POST", "lab/merge", analysis=merge),
]
PAGE = {"behaviours": behaviours, "default_count": DEFAULT_COUNT, "max_count": MAX_COUNT}
