"""`exact2048 rules`: where the original decides each rule, or where a fork does."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from exact2048.cli.options import Full, Json, Overwrite, check_outputs
from exact2048.cli.output import paragraph, progress, say, say_json, show, warn
from exact2048.errors import InputError
from exact2048.files import atomic_write
from exact2048.rules.behaviours import OriginalRules
from exact2048.service.rules import fork_rules
from exact2048.text import printable

if TYPE_CHECKING:
    from exact2048.conformance import Example
    from exact2048.conformance.fork.findings import ForkRules
    from exact2048.conformance.fork.runner import CodeLine

_COLOURS = {True: "green", False: "red", None: "yellow"}


def _for_fork(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="With --fork")


def register(app: typer.Typer) -> None:
    app.command()(rules)


def rules(
    fork: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Find the lines in this fork of the original. Needs Node.js.")
    ] = None,
    report: Annotated[Path | None, _for_fork("OUT.html", "Also write the findings as a page to share.")] = None,
    spawns: Annotated[int, _for_fork("N", "How many moves to sample. More show smaller biases.")] = 20_000,
    seed: Annotated[int, _for_fork("S", "The same seed gives the same findings.")] = 0,
    timeout: Annotated[float, _for_fork("SECONDS", "How long one move may take.")] = 10,
    overwrite: Overwrite = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the page docs/rules.md.")] = False,
    full: Full = False,
    json: Json = False,
) -> None:
    """Show each rule of the original, and the lines that decide it there or in a fork.

    --fork runs the fork's code, with your rights and no sandbox. It exits 0 even if the fork differs.
    """
    if fork is None:
        if report:
            raise InputError("--report", "it is a page about a fork", "Add --fork and the fork's folder")
        found = OriginalRules()
        if json:
            say_json(found.as_json())
        elif markdown:
            typer.echo(found.as_markdown())
        else:
            show(found, full=full)
        return
    if markdown:
        raise InputError("--markdown", "it describes only the original", "For a fork, use --report OUT.html")
    check_outputs([report], [], overwrite)
    findings = fork_rules(fork, spawns=spawns, seed=seed, timeout=timeout, progress=progress)
    if report:
        from exact2048.reports.pages.fork import fork_page

        with atomic_write(report, overwrite=overwrite) as stream:
            stream.write(fork_page(findings).encode())
        warn(f"Wrote {report}.")
    if json:
        say_json(findings.as_json())
    else:
        _show_fork(findings)
    if findings.crash:
        raise findings.crash


def _show_fork(found: "ForkRules") -> None:
    from exact2048.conformance.fork.findings import CAVEAT

    say(found.folder, bold=True)
    paragraph(found.checkout.sentence)
    paragraph(found.summary)
    if found.value_lines:
        say("\nWhere a new tile's value is chosen", bold=True)
        _show_lines(found.value_lines)
        paragraph(" ".join(found.experiment), "  ")
    for behaviour in found.behaviours:
        say(f"\n{behaviour.name}: {behaviour.verdict}", bold=True, colour=_COLOURS[behaviour.as_original])
        if len(behaviour.lines) > 1 and behaviour.lines == found.value_lines:
            say("  Its lines are quoted above.")
        else:
            _show_lines(behaviour.lines)
        _labelled("The original", behaviour.original_rule)
        _labelled("This fork", behaviour.check)
        _show_example(behaviour.example)
        _labelled("Does not prove", behaviour.does_not_prove)
    for result in found.other_differences:
        say(f"\n{result.rule.capitalize()}: differs", bold=True, colour=_COLOURS[False])
        _labelled("This fork", result.reason)
        _show_example(result.example)
    say()
    for note in (*found.notes, CAVEAT):
        paragraph(note)
    say("\nCould not determine", bold=True)
    for name, what, why in found.undetermined:
        paragraph(f"{name}: {what}. {why}", "  - ", "    ")
    if not found.undetermined:
        say("  Nothing: every behaviour has its lines and a verdict.")


def _show_lines(lines: Iterable["CodeLine"]) -> None:
    for role, group in groupby(lines, lambda line: line.role):
        for line in group:
            say(printable(f"  {line.place}  {line.code.expandtabs(1)}"))
        say(f"      ^ {role}")


def _show_example(example: "Example | None") -> None:
    from exact2048.conformance.render import example_lines

    for line in example_lines(example) if example else ():
        say(" " * 18 + line)


def _labelled(label: str, text: str) -> None:
    start = f"  {label + ':':<16}"
    paragraph(text, start, " " * len(start))
