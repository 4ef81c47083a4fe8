"""The rules, and the experiments that show them."""

from typing import Any

from exact2048 import lab, records
from exact2048.api import Json, Request, Route
from exact2048.rules import behaviours
from exact2048.rules.limits import whole_number
from exact2048.rules.notation import parse_count
from exact2048.show import Block, Heading, Section, Text, html

MAX_COUNT = 10_000_000
"""The most trials of an experiment on the page."""
MOST_STEPS = 200

EXAMPLES = {
    "spawn": {"count": "10,000", "seed": "2048"},
    "opening": {"count": "10,000", "seed": "2048"},
    "merge": {"row": "2 2 4 8", "direction": "left"},
    "identity": {"steps": "3", "seed": "2048"},
}
"""What each experiment shows before its form is used."""


def spawn(request: Request) -> Json:
    """Takes `count` and `seed`; gives the share of 4s as it settles, and where the tiles landed."""
    return _answer(lab.spawn_experiment(_count(request), request.seed, request.progress))


def opening(request: Request) -> Json:
    """Takes `count` and `seed`; gives the share of games that open with a 4."""
    return _answer(lab.opening_experiment(_count(request), request.seed, request.progress))


def merge(request: Request) -> Json:
    """Takes `row` and `direction`; gives the swipe with the merge guard and without it."""
    return _answer(lab.merge_experiment(request.text("row"), request.text("direction", "left")))


def identity(request: Request) -> Json:
    """Takes `steps` and `seed`; plays one game, checks the score identity throughout, and gives its first steps."""
    steps = whole_number(parse_count(request.text("steps", "5"), "moves to show"), "moves to show", 0, MOST_STEPS)
    return _answer(lab.identity_experiment(1, request.seed, steps=steps))


def identity_of_files(request: Request) -> Json:
    """Takes replays, or tables of one game's boards and scores; checks the score identity at every snapshot."""
    documents = ((name, records.parse_all(data, name, records.ReadOptions(logs=False))) for data, name in request.files)
    return _answer(lab.verify_documents(documents, progress=request.progress))


def _answer(result: Any) -> Json:
    return {**result.as_json(), "page": html.tree(result.blocks(), level=3)}


def _count(request: Request) -> int:
    return whole_number(parse_count(request.text("count", "10,000"), "N"), "N", 1, MAX_COUNT)


def _rule(behaviour: behaviours.Behaviour) -> list[Block]:
    evidence = Section("Source and limits", [behaviour.evidence()], folded=True)
    return [Heading(behaviour.name), Text(behaviour.rule), evidence]


ROUTES = [
    Route("POST", "lab/spawn", analysis=spawn, long=True, examples=[EXAMPLES["spawn"]]),
    Route("POST", "lab/opening", analysis=opening, long=True, examples=[EXAMPLES["opening"]]),
    Route("POST", "lab/merge", analysis=merge, examples=[EXAMPLES["merge"]]),
    Route("POST", "lab/identity", analysis=identity, examples=[EXAMPLES["identity"]]),
    Route("POST", "files/identity", analysis=identity_of_files, long=True),
]
PAGE = {
    "original": behaviours,
    "rules": {behaviour.name: _rule(behaviour) for behaviour in behaviours.BEHAVIOURS},
    "myths": [Heading("Often said, and wrong"), *behaviours.OriginalRules().myths().blocks],
    "experiments": EXAMPLES,
}
