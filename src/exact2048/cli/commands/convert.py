"""`exact2048 convert`."""

from typing import Annotated

import typer

from exact2048.cli.options import Json, Overwrite
from exact2048.cli.replays import Format, Target, write_replay


def convert(
    source: Annotated[str, typer.Argument(metavar="IN", help="A replay in any format, or - for standard input.")],
    target: Target,
    to: Format = None,
    overwrite: Overwrite = False,
    json: Json = False,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The encoding of IN, if it is not UTF-8, UTF-16 or Windows-1252.")
    ] = None,
) -> None:
    """Write a replay in another format, and say what that format cannot hold."""
    from exact2048.records import ReadOptions, read_record

    write_replay(lambda: read_record(source, ReadOptions(encoding)), target, to, overwrite=overwrite, json=json)
