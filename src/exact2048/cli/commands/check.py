"""`exact2048 check`: does another 2048 follow the original's rule?"""

import json
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from exact2048.cli.options import Json, Overwrite, Seed
from exact2048.cli.output import progress, say, say_json
from exact2048.errors import InputError
from exact2048.files import atomic_write, refuse_existing
from exact2048.service.check import adapter_template, check_game
from exact2048.text import quoted


def _what(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="What to check (one of these)")


def _for_gym(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="With --gym")


def register(app: typer.Typer) -> None:
    app.command()(check)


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
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Test whether another 2048 follows the original's rule.

    This runs the code that it is given, with your rights and no sandbox.

    Exit status: 0 if no rule fails, 1 if one does, 2 if the game crashed or the check could not be made.
    """
    if template is not None:
        if (command, python, gym, fork) != (None,) * 4 or as_json:
            raise InputError(
                "--template", "it prints an adapter and checks nothing", "Use it alone, and save the output"
            )
        say(adapter_template(template).rstrip())
        return
    from exact2048.conformance import checks, render
    from exact2048.conformance.protocol import Misbehaviour

    def write_junit(xml: bytes) -> None:
        if junit:
            with atomic_write(junit, overwrite=overwrite) as stream:
                stream.write(xml)

    allowed = checks.allowed_rules(allow or ())
    if junit and not overwrite:
        refuse_existing(junit)
    try:
        checked = check_game(
            command=command,
            python=python,
            gym=gym,
            fork=fork,
            spawns=spawns,
            seed=seed,
            timeout=timeout,
            actions=None if actions is None else re.findall(r"(?i)up|right|down|left|[^\s,]", actions),
            encoding=encoding,
            board_attribute=board_attribute,
            gym_arguments=dict(map(_argument, gym_arg or ())),
            progress=progress,
        )
    except Misbehaviour as error:
        with suppress(InputError):  # the misbehaviour is the news
            write_junit(render.misbehaviour_as_junit(error))
        raise
    report = checked.report
    write_junit(render.as_junit(report, allow=allowed))
    if as_json:
        say_json(checked.as_json())
    else:
        say(render.as_text(report, allow=allowed, width=max(60, min(shutil.get_terminal_size((120, 24)).columns, 120))))
    if checked.crash:
        raise checked.crash
    raise typer.Exit(int(any(result.rule not in allowed for result in report.failures)))


def _argument(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError("--gym-arg", f"{quoted(text)} has no value", "Write KEY=VALUE, such as size=5")
    try:
        return key, json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError:
        return key, value
