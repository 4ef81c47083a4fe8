"""Writing a replay from the command line, as `convert` and `games export` both do."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exact2048.cli.output import say_json, show, warn
from exact2048.errors import InputError
from exact2048.show import terminal

if TYPE_CHECKING:
    from exact2048.records import Record

Target = Annotated[str, typer.Argument(metavar="OUT", help="The file to write, or - for standard output.")]
Format = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="FORMAT",
        help="exact2048, verse, rpl1 or rpl1-binary. By default OUT's ending decides: .json, .vrs, .txt or .rpl.",
    ),
]


def write_replay(fetch: Callable[[], "Record"], target: str, to: str | None, *, overwrite: bool, json: bool) -> None:
    """Write the record that `fetch` gives, once the options are known to be good, and say what was left out."""
    from exact2048 import records
    from exact2048.files import atomic_write
    from exact2048.records.conversion import convert

    if target == "-" and json:
        raise InputError("--json", "standard output is taken by the replay", "Name a file to write")
    kind = records.format_for(Path(target), to)
    made = convert(fetch(), kind, target)
    if target == "-":
        sys.stdout.buffer.write(made.data)
    else:
        with atomic_write(Path(target), overwrite=overwrite) as stream:
            stream.write(made.data)

    if json:
        say_json({"file": target, **made.as_json()})
        return
    if target != "-":
        show([made.summary()])
    if cautions := made.cautions():
        warn(terminal.as_text(cautions).rstrip())
