"""The ways in: a command, a Python object, a Gymnasium ID, a fork's folder."""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from exact2048.conformance.fork.runner import Fork
from exact2048.conformance.judging.faults import Fault, Rule
from exact2048.conformance.judging.trial import Progress, Trial
from exact2048.conformance.judging.verdicts import verdicts
from exact2048.conformance.protocol import BadReply, Request, Subject
from exact2048.conformance.render import as_text
from exact2048.conformance.report import Report
from exact2048.conformance.subjects import host
from exact2048.conformance.subjects.encodings import ENCODINGS
from exact2048.conformance.subjects.objects import answerer, seeded_globally
from exact2048.conformance.subjects.process import Process
from exact2048.errors import InputError
from exact2048.rules import Direction
from exact2048.rules.limits import whole_number
from exact2048.rules.seeds import chosen_seed
from exact2048.text import printable, quoted

SPAWNS, TIMEOUT = 20_000, 10.0
_MOST_SPAWNS = 1_000_000
_COMMAND_STARTUP, _PYTHON_STARTUP = 2, 6
"""The first reply may take this many timeouts: it waits for imports and compilers."""


@contextmanager
def quietly(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    yield lambda amount: None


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
    actions: Sequence[str] | None = None,
    encoding: str | None = None,
    board_attribute: str | None = None,
    gym_arguments: Mapping[str, Any] | None = None,
    progress: Progress = quietly,
) -> Report:
    """Run one implementation against the original's rule. This runs its code, with your rights.

    A `game` is a class, an object or a function, and runs in this process with no time limit. The other four ways
    run in a child process. `InputError` means that the check could not be finished. If the game crashed, the error's
    `report` has all that could be judged.

    >>> from exact2048 import Game
    >>> check(Game, spawns=200, seed=1).conforms
    True
    """
    ways = {"game": game, "command": command, "python": python, "gym": gym, "fork": fork}
    if (given := sum(way is not None for way in ways.values())) != 1:
        cause = "more than one thing to check was given" if given else "nothing to check was given"
        raise InputError("check", cause, "Give one of --command, --python, --gym and --fork")
    if gym is None and (actions or encoding or board_attribute or gym_arguments):
        raise InputError("check", "an option for Gymnasium environments was given without one", "Use it with --gym")
    spawns, seed = checked_options(spawns, seed, timeout)

    if game is not None:
        name = getattr(game, "__qualname__", type(game).__qualname__)
        with seeded_globally(seed):
            return _run(Subject(name, _in_process(game, seed)), spawns, seed, progress)
    if fork is not None:
        return _check_fork(Fork(Path(fork), seed, timeout), spawns, progress)
    startup = _PYTHON_STARTUP if command is None else _COMMAND_STARTUP
    if python is not None:
        name, command = python, host.command(seed=seed, python=python)
    elif gym is not None:
        options = {"actions": _order(actions), "encoding": _encoding(encoding), "board_attribute": board_attribute}
        name, command = gym, host.command(seed=seed, gym=gym, arguments=dict(gym_arguments or {}), **options)
    elif command:
        name = command if isinstance(command, str) else shlex.join(command := list(map(str, command)))
    else:
        raise InputError("command", "it is empty", "Give the command that starts the game")
    with Process(command, timeout=timeout, startup=startup * timeout) as child:
        return _run(Subject(printable(name), child.answer, child.stop), spawns, seed, progress)


def assert_conforms(game: Any = None, *, allow: Iterable[str] = (), seed: int | None = 0, **options: Any) -> Report:
    """`check` for a test: fails with the whole report if a rule fails, unless `allow` names it as deliberate."""
    __tracebackhide__ = True
    allowed = allowed_rules([allow] if isinstance(allow, str) else allow)
    report = check(game, seed=seed, **options)
    if any(result.rule not in allowed for result in report.failures):
        raise AssertionError(as_text(report, allow=allowed))
    return report


def allowed_rules(names: Iterable[str]) -> set[str]:
    rules = {name.lower().replace("-", " ").replace("_", " ") for name in names}
    if unknown := sorted(rules - set(Rule)):
        raise InputError("allow", f"{quoted(unknown[0])} is not a rule", f"Use one of: {', '.join(Rule)}")
    return rules


def checked_options(spawns: int, seed: int | None, timeout: float) -> tuple[int, int]:
    """The number of spawns and the seed to use."""
    if not 0 < timeout < 1e5:
        raise InputError("timeout", f"{timeout} is out of range", "Give a number of seconds above 0")
    return whole_number(spawns, "spawns", 1, _MOST_SPAWNS), chosen_seed(seed)


def _check_fork(fork: Fork, spawns: int, progress: Progress) -> Report:
    with fork.subject() as subject:
        return _run(subject, spawns, fork.seed, progress, fork)


def _run(subject: Subject, spawns: int, seed: int, progress: Progress, fork: Fork | None = None) -> Report:
    trial = Trial(subject, seed, is_fork=fork is not None)
    trial.run(spawns, progress)
    sites, found = fork.spawn_sites() if fork else ((), [])
    notes = (*subject.notes, *found, *trial.notes)
    report = Report(subject.name, subject.size, seed, subject.requests, verdicts(trial), sites, notes)
    if trial.crashes:
        error, _, suspects = trial.crashes[0]
        shown = {(one.rule, one.kind) for result in report.failures for one in (result, *result.others)}
        error.broken = [str(fault) for fault in Fault if fault in suspects and (fault.rule, fault.kind) in shown]
        error.report = report
        raise error
    return report


def _in_process(game: Any, seed: int) -> Callable[[Request], Any]:
    answer = None

    def guarded(request: Request) -> Any:
        nonlocal answer
        try:
            answer = answer or answerer(game, seed)
            return answer(request)
        except BadReply:
            raise
        except Exception as error:
            raise BadReply.raised(error) from error

    return guarded


def _order(actions: Sequence[str] | None) -> list[int] | None:
    if actions is None:
        return None
    order = [int(Direction(action)) for action in actions]  # type: ignore[arg-type]
    if sorted(order) != list(Direction):
        raise InputError(
            "actions", "each direction must come once", "List them from action 0, as in left,up,right,down"
        )
    return order


def _encoding(name: str | None) -> str | None:
    if name is not None and name not in ENCODINGS:
        raise InputError("encoding", f"{quoted(name)} is not one", f"Use one of: {', '.join(ENCODINGS)}")
    return name
