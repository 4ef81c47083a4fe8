"""Options that several commands share."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from exact2048.errors import InputError
from exact2048.files import refuse_existing
from exact2048.rules.notation import parse_count as parse_count

Json = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Seed = Annotated[int | None, typer.Option(help="0 to 2^64-1. Without it, a fresh seed is chosen and shown.")]
Size = Annotated[str, typer.Option(metavar="RxC", help="Rows x columns.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", "--force", help="Replace output files that exist.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the result to a .png or .svg file.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")]


def check_plot(path: Path | None, overwrite: bool) -> None:
    """Refuse a plot that could not be saved before the work is done, not after."""
    if path is None:
        return
    from exact2048.reports.figure import plot_format

    plot_format(path)
    if not path.parent.is_dir():
        raise InputError(str(path), "its folder does not exist", "Create the folder, or choose another")
    if not overwrite:
        refuse_existing(path)


@contextmanager
def executor_for(scheduler: str | None) -> Iterator[Executor | None]:
    """The executor that `--scheduler` names, if it names one."""
    if scheduler is None:
        yield None
        return
    from exact2048.parallel.cluster import connect

    with connect(scheduler) as executor:
        yield executor
