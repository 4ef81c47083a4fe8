"""Options that several commands share."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from exact2048.errors import InputError
from exact2048.files import refuse_existing

Json = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Full = Annotated[bool, typer.Option("--full", help="Show the details too.")]
Report = Annotated[Path | None, typer.Option(metavar="OUT.html", help="Write one self-contained page with charts.")]
Seed = Annotated[int | None, typer.Option(help="0 to 2^64-1. Without it, a fresh seed is chosen and shown.")]
Size = Annotated[str, typer.Option(metavar="RxC", help="Rows x columns.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace output files that exist.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the result to a .png or .svg file.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")]
Alpha = Annotated[float, typer.Option(help="At most this share of fair games are called unlikely.")]
TileSetSize = Annotated[
    str | None, typer.Option("--size", metavar="RxC", help="The board that a tile set or code is on; 4x4 if not given.")
]
Exponents = Annotated[bool, typer.Option("--exponents", help="Tiles are written as exponents: 11 for 2048.")]
Strict = Annotated[bool, typer.Option("--strict", help="Exit with status 1 if anything could not be tested.")]

BOARDS_MAY_START_WITH_A_DASH = {"ignore_unknown_options": True}


def refuse_options(words: Iterable[str]) -> None:
    """A word that was let through because it might have been a board."""
    for word in words:
        if word.startswith("-") and word.lstrip("-")[:1].isalpha():
            raise InputError(word, "there is no such option", "See --help")


def refuse_given(options: Mapping[str, object], cause: str, remedy: str = "Leave it out") -> None:
    """Refuse the first of these options that was given, since it would have no effect."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise InputError(name, cause, remedy)


def check_outputs(outputs: Iterable[Path | None], inputs: Sequence[str], overwrite: bool) -> None:
    """Refuse before the work what could not be written after it, or would replace an input."""
    taken = set(map(os.path.realpath, inputs))
    for path in filter(None, outputs):
        if os.path.realpath(path) in taken:
            raise InputError(str(path), "it is also an input or another output", "Choose another name")
        taken.add(os.path.realpath(path))
        if not os.path.isdir(path.parent):  # noqa: PTH112
            raise InputError(str(path), "its folder does not exist", "Create the folder, or choose another")
        if os.path.isdir(path) or not (os.path.exists(path) or os.access(path.parent, os.W_OK)):  # noqa: PTH110, PTH112
            raise InputError(str(path), "cannot be written", "Name a file in a folder that may be written to")
        if not overwrite:
            refuse_existing(path)


def check_plot(path: Path | None, overwrite: bool) -> None:
    """As `check_outputs`, for a plot, whose name must also give its format."""
    if path and path.suffix.lower() not in (".png", ".svg"):
        raise InputError(str(path), "a plot is written as PNG or SVG", "End the name in .png or .svg")
    check_outputs([path], [], overwrite)


@contextmanager
def executor_for(scheduler: str | None) -> Iterator[Executor | None]:
    """The executor that `--scheduler` names, if it names one."""
    if scheduler is None:
        yield None
        return
    from exact2048.parallel.cluster import connect

    with connect(scheduler) as executor:
        yield executor
