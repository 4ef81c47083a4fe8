"""The child process in which Python code is checked, so that it can print, hang or crash without harm."""

import importlib
import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any

from exact2048.conformance.protocol import Misbehaviour
from exact2048.conformance.subjects.objects import answerer, seeded_globally

_NAME_FORM = "Write MODULE:NAME or FILE.py:NAME, such as game:Game"


def command(**job: Any) -> list[str]:
    """The command line of a host. -P keeps the user's files from shadowing the modules that the host needs."""
    return [sys.executable, "-P", "-c", f"import {__name__} as host; host.main()", json.dumps(job)]


def main() -> None:
    job = json.loads(sys.argv.pop())
    # The protocol gets copies of the streams, so that nothing the game prints or reads can disturb it.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.path.insert(0, str(Path.cwd()))
    answer = answerer(lambda: _target(**job), job["seed"])
    with seeded_globally(job["seed"]):
        for line in requests:
            try:
                reply = answer(json.loads(line))
            except Misbehaviour as error:
                if error.__cause__:
                    _print_own_frames(error.__cause__)
                reply = {"error": error.cause, "remedy": error.remedy, "crashed": error.crashed}
            print(json.dumps(reply, default=repr, skipkeys=True), file=replies, flush=True)


def _print_own_frames(error: BaseException) -> None:
    """The traceback, without the checker's part of it."""
    trace = traceback.TracebackException.from_exception(error)
    trace.stack[:] = [frame for frame in trace.stack if Path(frame.filename).parent != Path(__file__).parent]
    print("".join(trace.format()), end="", file=sys.stderr, flush=True)


def _target(python: str | None = None, **gym: Any) -> Any:
    if python is not None:
        return _imported(python)
    from exact2048.conformance.subjects.environment import make

    return make(**gym)


def _imported(spec: str) -> Any:
    module, _, name = spec.rpartition(":")
    if module.endswith(".py"):
        path = Path(module).expanduser()
        if not path.is_file():
            raise Misbehaviour(f"there is no file {module}", _NAME_FORM)
        sys.path.insert(0, str(path.resolve().parent))
        module = path.stem
    if not name or not module or module.startswith("."):
        raise Misbehaviour("it does not name a module and an object in it", _NAME_FORM)
    try:
        found = importlib.import_module(module)
    except ModuleNotFoundError as error:
        remedy = "Run the check in the folder that holds it, or install it beside exact2048"
        raise Misbehaviour(f"there is no module {error.name}", remedy) from None
    for part in name.split("."):
        if not hasattr(found, part):
            raise Misbehaviour(f"{getattr(found, '__file__', module)} has no {name}", _NAME_FORM)
        found = getattr(found, part)
    return found
