"""What commands print with. Nothing here reads markup, and control characters are spelled out."""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import typer

from exact2048.errors import InputError
from exact2048.files import atomic_write
from exact2048.progress import Meter
from exact2048.show import Block, Section, Shown, Tip, terminal
from exact2048.show.blocks import flattened
from exact2048.text import printable

_QUIET_SECONDS = 0.5
_LOG_EVERY_SECONDS = 10


def show(result: Shown | Iterable[Block], *, full: bool | None = None, json: bool = False) -> None:
    """Print a result. Pass `full` if the command has --full: where detail is left out, the last line then says so."""
    if json and isinstance(result, Shown):
        say_json(result.as_json())
        return
    blocks = list(result.blocks() if isinstance(result, Shown) else result)
    if full is False and any(isinstance(one, Section) and one.folded and one.blocks for one in flattened(blocks)):
        blocks.append(Tip("Add --full for the details."))
    width = min(shutil.get_terminal_size((terminal.WIDTH, 24)).columns, terminal.WIDTH)
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    typer.echo(terminal.as_text(blocks, full=bool(full), width=width, colour=colour, tips=True), color=colour)


def save(result: Shown, *, report: Path | None = None, plot: Path | None = None, overwrite: bool = False) -> None:
    """Write what --report and --plot ask for."""
    if report:
        from exact2048.show import html

        with atomic_write(report, overwrite=overwrite) as stream:
            stream.write(html.report(result.blocks()).encode())
    if plot:
        kind, drawing = plot.suffix.lower()[1:], result.plot()
        with atomic_write(plot, overwrite=overwrite) as stream:
            drawing.savefig(stream, format=kind, dpi=130, metadata={"Date": None} if kind == "svg" else None)


@contextmanager
def showing_refusals(json: bool) -> Iterator[None]:
    """A refusal that has something to show, such as a picture that was half read, is the command's result."""
    try:
        yield
    except InputError as error:
        if json and (as_json := getattr(error, "as_json", None)):
            say_json(as_json() | {"file": error.place})
        elif isinstance(error, Shown):
            show(error)
            raise typer.Exit(2) from None
        raise


def say_json(value: Any) -> None:
    """Print one JSON value on one line."""
    print(json.dumps(value, allow_nan=False), flush=True)


def warn(text: str) -> None:
    print("\n".join(map(printable, text.split("\n"))), file=sys.stderr, flush=True)


@contextmanager
def progress() -> Iterator[Meter]:
    """Show long work on standard error: as a bar on a terminal, and elsewhere as a line now and then."""
    started = logged = time.monotonic()
    bar = None

    def draw(meter: Meter) -> None:
        nonlocal logged, bar
        now, label = time.monotonic(), printable(meter.label)
        amount = f"{meter.done:,}" + (f" of {meter.total:,}" if meter.total else "")
        if not sys.stderr.isatty():
            if now - logged > _LOG_EVERY_SECONDS:
                logged = now
                warn(f"{label}: {amount}")
        elif now - started > _QUIET_SECONDS:
            bar = bar or stack.enter_context(_bar())
            if [task.description for task in bar.tasks] != [label]:  # a new stage has a pace of its own
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(label, total=meter.total, amount=amount)
            bar.update(bar.task_ids[0], completed=meter.done, amount=amount)

    with ExitStack() as stack:
        yield Meter(draw)


def _bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    label, amount = TextColumn("{task.description}", markup=False), TextColumn("{task.fields[amount]}")
    console, columns = Console(stderr=True), (label, BarColumn(), amount, TimeRemainingColumn())
    return Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty())
