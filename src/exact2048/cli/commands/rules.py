"""`exact2048 rules`: where the original decides each rule, or where a fork does."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from exact2048 import conformance
from exact2048.cli.commands.check import Unconfined, in_panel, with_consent
from exact2048.cli.options import Full, Json, Overwrite, check_outputs
from exact2048.cli.output import save, show, warn
from exact2048.errors import InputError
from exact2048.rules.behaviours import OriginalRules

_for_fork = in_panel("With --fork")


def rules(
    fork: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Find the lines in this fork of the original. Needs Node.js.")
    ] = None,
    report: Annotated[Path | None, _for_fork("OUT.html", "Also write the findings as a page to share.")] = None,
    spawns: Annotated[int, _for_fork("N", "How many moves to sample. More show smaller biases.")] = 20_000,
    seed: Annotated[int, _for_fork("S", "The same seed gives the same findings.")] = 0,
    timeout: Annotated[float, _for_fork("SECONDS", "How long one move may take.")] = 10,
    unconfined: Unconfined = False,
    overwrite: Overwrite = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the page docs/rules.md.")] = False,
    full: Full = False,
    json: Json = False,
) -> None:
    """Show each rule of the original, and the lines that decide it there or in a fork.

    --fork runs the fork's code, confined to reading its own folder. It exits 0 even if the fork differs.
    """
    if report and fork is None:
        raise InputError("--report", "it is a page about a fork", "Add --fork and the fork's folder")
    if markdown and fork:
        raise InputError("--markdown", "it describes only the original", "For a fork, use --report OUT.html")
    if markdown and not json:
        typer.echo(OriginalRules().as_markdown())
        return
    check_outputs([report], [], overwrite)
    findings = None
    if fork:
        examine = partial(conformance.fork_rules, fork, spawns=spawns, seed=seed, timeout=timeout)
        findings = with_consent(examine, unconfined)
    result = findings or OriginalRules()
    if report:
        save(result, report=report, overwrite=overwrite)
        warn(f"Wrote {report}.")
    show(result, full=full, json=json)
    if findings and findings.crash:
        raise findings.crash
