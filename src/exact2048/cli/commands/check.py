"""`exact2048 check`: does another 2048 follow the original's rule?"""

import json
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from exact2048.cli.options import Full, Json, Overwrite, Seed, check_outputs
from exact2048.cli.output import progress, show
from exact2048.errors import InputError
from exact2048.files import atomic_write
from exact2048.text import quoted

Unconfined = Annotated[bool, typer.Option("--unconfined", help="Run a fork even where Node.js cannot confine it.")]
_Result = TypeVar("_Result")


def in_panel(title: str) -> Callable[[str, str], Any]:
    """Makes options, from a metavar and a help text, that --help lists under this title."""
    return lambda metavar, text: typer.Option(metavar=metavar, help=text, rich_help_panel=title)


_what, _for_gym = in_panel("What to check (one of these)"), in_panel("With --gym")


def check(
    command: Annotated[
        str | None, _what("CMD", "A program in any language that answers one line of JSON with another.")
    ] = None,
    python: Annotated[str | None, _what("MODULE:NAME", "A Python class or function.")] = None,
    gym: Annotated[str | None, _what("ID", "A Gymnasium environment, as ID or MODULE:ID.")] = None,
    fork: Annotated[Path | None, _what("DIR", "A fork of the original's JavaScript. Needs Node.js.")] = None,
    template: Annotated[
        str | None, typer.Option(metavar="LANGUAGE", help="Print an adapter to put your game in: python or javascript.")
    ] = None,
    actions: Annotated[str | None, _for_gym("ORDER", "Directions from action 0 on: left,up,right,down.")] = None,
    encoding: Annotated[str | None, _for_gym("NAME", "values, exponents or one-hot.")] = None,
    board_attribute: Annotated[str | None, _for_gym("NAME", "Load positions by setting this attribute.")] = None,
    gym_arg: Annotated[list[str] | None, _for_gym("KEY=VALUE", "An argument for gymnasium.make. Repeatable.")] = None,
    spawns: Annotated[int, typer.Option(help="How many moves to sample. More show smaller biases.")] = 20_000,
    seed: Seed = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="How long one reply may take.")] = 10,
    allow: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help="Exit 0 although this rule fails. Repeatable.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the result as JUnit XML.")] = None,
    unconfined: Unconfined = False,
    overwrite: Overwrite = False,
    full: Full = False,
    as_json: Json = False,
) -> None:
    """Test whether another 2048 follows the original's rule.

    This runs the code that it is given. A fork can only read its own folder; any other game has your rights.

    Exit status: 0 if no rule fails, 1 if one does, 2 if the game crashed or the check could not be made.
    """
    from exact2048.conformance import Report, checks
    from exact2048.conformance.junit import as_junit
    from exact2048.conformance.protocol import Misbehaviour

    if template is not None:
        if (command, python, gym, fork) != (None,) * 4 or as_json:
            raise InputError("--template", "it prints an adapter and checks nothing", "Use it alone, and save that")
        typer.echo(checks.adapter_template(template), nl=False)
        return
    check_outputs([junit], [], overwrite)
    run = partial(
        checks.check,
        command=command,
        python=python,
        gym=gym,
        fork=fork,
        spawns=spawns,
        seed=seed,
        timeout=timeout,
        allow=allow or (),
        actions=None if actions is None else re.findall(r"(?i)up|right|down|left|[^\s,]", actions),
        encoding=encoding,
        board_attribute=board_attribute,
        gym_arguments=dict(map(_argument, gym_arg or ())),
    )
    try:
        found: Report | Misbehaviour = with_consent(run, unconfined)
    except Misbehaviour as error:
        found = error
    report = found if isinstance(found, Report) else found.report
    if junit:
        with atomic_write(junit, overwrite=overwrite) as stream:
            stream.write(as_junit(report or found))
    if report:
        show(report, full=full, json=as_json)
    raise typer.Exit(int(not found.accepted)) if isinstance(found, Report) else found


def with_consent(run: Callable[..., _Result], unconfined: bool) -> _Result:
    """Where a fork cannot be confined, ask before running it, if there is a terminal to ask at."""
    from exact2048.conformance.fork.runner import CannotConfine

    try:
        with progress() as meter:
            return run(unconfined=unconfined, progress=meter)
    except CannotConfine as error:
        if not (sys.stdin.isatty() and typer.confirm(f"{error.cause}. Run it anyway?", err=True)):
            raise
    return with_consent(run, unconfined=True)


def _argument(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError("--gym-arg", f"{quoted(text)} has no value", "Write KEY=VALUE, such as size=5")
    try:
        return key, json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError:
        return key, value
