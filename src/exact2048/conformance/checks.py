"""The ways in: a command, a Python object, a Gymnasium ID, a fork's folder."""

import logging
import os
import shlex
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path
from typing import Any

from exact2048.conformance.fork.runner import SPAWN_BEHAVIOURS, Fork, spawn_sites
from exact2048.conformance.protocol import Subject
from exact2048.conformance.report import Report
from exact2048.conformance.subjects import host
from exact2048.conformance.subjects.encodings import ENCODINGS
from exact2048.conformance.subjects.objects import answerer, seeded_globally
from exact2048.conformance.subjects.process import Process
from exact2048.conformance.trial.faults import Rule
from exact2048.conformance.trial.rule_results import rule_results
from exact2048.conformance.trial.run import Trial
from exact2048.errors import InputError
from exact2048.progress import Progress, quiet
from exact2048.rules import Direction
from exact2048.rules.limits import whole_number
from exact2048.rules.seeds import chosen_seed
from exact2048.show.terminal import as_text
from exact2048.text import printable, quoted

SPAWNS, TIMEOUT = 20_000, 10.0
_MOST_SPAWNS = 1_000_000
_COMMAND_STARTUP, _PYTHON_STARTUP = 2, 6
"""The first reply may take this many timeouts: it waits for imports and compilers."""

_SECONDS_BETWEEN_LOOKS, _SHARE_FOR_LOOKS = 0.5, 0.03
_TEMPLATES = {"python": "game.py", "py": "game.py", "javascript": "game.js", "js": "game.js", "node": "game.js"}


def check(
    game: Any = None,
    *,
    command: str | Sequence[str] | None = None,
    python: str | None = None,
    gym: str | None = None,
    fork: str | os.PathLike[str] | None = None,
    spawns: int = SPAWNS,
    seed: int | None = None,
    timeout: float = TIMEOUT,
    allow: Iterable[str] = (),
    actions: Sequence[str] | None = None,
    encoding: str | None = None,
    board_attribute: str | None = None,
    gym_arguments: Mapping[str, Any] | None = None,
    unconfined: bool = False,
    progress: Progress = quiet,
) -> Report:
    """Run one implementation against the original's rule. This runs its code, and only a fork's is confined.

    A `game` is a class, an object or a function, and runs in this process with no time limit. The other four ways
    run in a child process. `InputError` means that the check could not be finished. If the game crashed, the error's
    `report` has all that could be judged.

    >>> from exact2048 import Game
    >>> check(Game, spawns=200, seed=1).conforms
    True
    """
    if (given := sum(way is not None for way in (game, command, python, gym, fork))) != 1:
        cause = "more than one thing to check was given" if given else "nothing to check was given"
        raise InputError("check", cause, "Give one of --command, --python, --gym and --fork")
    if gym is None and (actions or encoding or board_attribute or gym_arguments):
        raise InputError("check", "an option for Gymnasium environments was given without one", "Use it with --gym")
    if encoding not in (None, *ENCODINGS):
        raise InputError("encoding", f"{quoted(str(encoding))} is not one", f"Use one of: {', '.join(ENCODINGS)}")
    (spawns, seed), allowed = checked_options(spawns, seed, timeout), _allowed_rules(allow)

    def child(name: str, command: str | Sequence[str], startup: int) -> Subject:
        process = running.enter_context(Process(command, timeout, startup * timeout))
        return Subject(name, process.answer, process.stop)

    with ExitStack() as running:
        if game is not None:
            running.enter_context(seeded_globally(seed))
            subject = Subject(getattr(game, "__qualname__", type(game).__qualname__), answerer(lambda: game, seed))
        elif fork is not None:
            runner = running.enter_context(Fork(Path(fork), seed, timeout, unconfined=unconfined))
            subject, located = runner.subject(), runner.locate(SPAWN_BEHAVIOURS)
        elif python is not None:
            subject = child(python, host.command(seed=seed, python=python), _PYTHON_STARTUP)
        elif gym is not None:
            options = {"actions": _order(actions), "encoding": encoding, "board_attribute": board_attribute}
            job = host.command(seed=seed, gym=gym, arguments=dict(gym_arguments or {}), **options)
            subject = child(gym, job, _PYTHON_STARTUP)
        elif command:
            words = command if isinstance(command, str) else list(map(str, command))
            subject = child(words if isinstance(words, str) else shlex.join(words), words, _COMMAND_STARTUP)
        else:
            raise InputError("command", "it is empty", "Give the command that starts the game")
        trial = run_trial(subject, spawns, seed, progress)
        sites, found = spawn_sites(*located) if fork is not None else ((), [])
    notes = (*trial.notes, *found)
    report = Report(subject.name, subject.size, seed, subject.requests, rule_results(trial), sites, notes, allowed)
    if trial.crashes:
        trial.crashes[0].report = report
        raise trial.crashes[0]
    return report


def assert_conforms(game: Any = None, *, seed: int | None = 0, **options: Any) -> Report:
    """`check` for a test: fails with the whole report if a rule fails, unless `allow` names it as deliberate."""
    __tracebackhide__ = True
    report = check(game, seed=seed, **options)
    if not report.accepted:
        raise AssertionError(as_text(report.blocks()))
    return report


def run_trial(subject: Subject, spawns: int, seed: int, progress: Progress) -> Trial:
    """Log each difference as it is found: a wrong move at once, and a bias at the next of a few looks at the sample.

    Which rule is to blame is settled only by the whole run.
    """
    trial, log, told = Trial(subject, seed), logging.getLogger(__name__), set()
    next_look, suspects = time.monotonic() + _SECONDS_BETWEEN_LOOKS, 0
    for _ in trial.steps(spawns, progress):
        now, known, suspects = time.monotonic(), suspects, len(trial.observer.departures.rules)
        if (now >= next_look or suspects > known) and log.isEnabledFor(logging.INFO):
            for result in rule_results(trial):
                if result.status == "fail" and result.rule not in told:
                    told.add(result.rule)
                    log.info("Found a difference (the check goes on): %s", printable(str(result.example)))
            next_look = now + max(_SECONDS_BETWEEN_LOOKS, (time.monotonic() - now) / _SHARE_FOR_LOOKS)
    return trial


def checked_options(spawns: int, seed: int | None, timeout: float) -> tuple[int, int]:
    """The number of spawns and the seed to use."""
    if not 0 < timeout < 1e5:
        raise InputError("timeout", f"{timeout} is out of range", "Give a number of seconds above 0")
    return whole_number(spawns, "spawns", 1, _MOST_SPAWNS), chosen_seed(seed)


def adapter_template(language: str) -> str:
    """The source of an adapter that passes as it stands, for a clone's author to put their own game in."""
    if (name := _TEMPLATES.get(language.strip().lower())) is None:
        remedy = "Use python or javascript. Either shows the few requests that any other adapter must answer"
        raise InputError("--template", f"there is none for {quoted(language)}", remedy)
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _allowed_rules(names: Iterable[str]) -> frozenset[str]:
    given = [names] if isinstance(names, str) else names
    rules = frozenset(name.lower().replace("-", " ").replace("_", " ") for name in given)
    if unknown := sorted(rules - set(Rule)):
        raise InputError("allow", f"{quoted(unknown[0])} is not a rule", f"Use one of: {', '.join(Rule)}")
    return rules


def _order(actions: Sequence[str] | None) -> list[int] | None:
    order = None if actions is None else [int(Direction(action)) for action in actions]  # type: ignore[arg-type]
    if order is not None and sorted(order) != list(Direction):
        remedy = "List them from action 0, as in left,up,right,down"
        raise InputError("actions", "each direction must come once", remedy)
    return order
