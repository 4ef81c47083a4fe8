"""The `exact2048` command: its subcommands, and how errors reach the user."""

import gc
import io
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from exact2048.cli.output import warn
from exact2048.errors import InputError
from exact2048.files import system_error
from exact2048.version import __version__

COMMANDS = "rules score compare audit convert serve play hint review solve simulate check lab games".split()  # noqa: SIM905
"""Each is a module of `commands`. It has a function of its own name and perhaps `SETTINGS`, or else `subcommands`."""

_FAILED = 2


@contextmanager
def _failures_reported() -> Iterator[None]:
    """The one place where bad input and failed writes become a message and status 2. Status 1 is a finding."""
    try:
        try:
            yield
        finally:
            if not sys.stdout.closed:
                sys.stdout.flush()
    except InputError as error:
        _fail(error)
    except BrokenPipeError:
        _fail(None)  # the reader has had enough, as `head` does, and needs no message
    except OSError as error:
        _fail(system_error(error))


def _fail(error: InputError | None) -> NoReturn:
    with suppress(OSError):
        if error:
            warn(f"exact2048: {error}")
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except (OSError, ValueError):
            with suppress(OSError):
                stream.close()  # or Python would try again as it exits, and fail with another status
    sys.exit(_FAILED)


def _show_whole_summaries(group: Any) -> None:
    """A list of commands would otherwise cut each one's summary off at the end of its line."""
    for command in getattr(group, "commands", {}).values():
        command.short_help = " ".join((command.help or "").split("\n\n")[0].split())
        _show_whole_summaries(command)


class _Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        _show_whole_summaries(self)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _failures_reported():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _failures_reported():
            return super().invoke(ctx)


class _Announcements(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"exact2048 {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """The exact rule of 2048, what a score proves, and a fast simulator."""


def program(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(cls=_Commands, callback=_root, no_args_is_help=True, add_completion=False, rich_markup_mode=None)
    for name in commands:
        module = import_module(f"exact2048.cli.commands.{name}")
        if hasattr(module, "subcommands"):
            app.add_typer(module.subcommands, name=name)
        else:
            app.command(context_settings=getattr(module, "SETTINGS", None))(getattr(module, name))
    return app


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no crash
    log = logging.getLogger("exact2048")
    log.addHandler(_Announcements())
    log.setLevel(logging.INFO)
    named = [word for word in sys.argv[1:2] if word in COMMANDS]
    command = typer.main.get_command(program(named or COMMANDS))  # one does not wait for the imports of the others
    gc.freeze()  # what the imports made stays to the end, and searching it for garbage takes a fifth of a short run
    gc.enable()
    command(prog_name="exact2048")
