"""Write docs/commands.md and docs/python.md from the program's own help texts and docstrings."""

import importlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from exact2048.cli import app

DOCS = Path(__file__).parents[1] / "docs"
MODULES = [
    "exact2048",
    "exact2048.rules",
    "exact2048.records",
    "exact2048.forensics",
    "exact2048.pictures",
    "exact2048.lab",
    "exact2048.players",
    "exact2048.library",
    "exact2048.conformance",
    "exact2048.conformance.adapters",
    "exact2048.simulation",
    "exact2048.env",
    "exact2048.compiled",
]
GENERATED = "<!-- Written by `make reference`. Change the help texts and docstrings, not this file. -->"


def cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def command_lines(command: Any, name: str) -> Iterator[str]:
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    yield from [f"## {name}", "", " ".join(inspect.cleandoc(command.help or "").split()), ""]
    if command.params:
        yield from ["| Give | Meaning |", "|---|---|"]
    for one in command.params:
        if one in arguments:
            given, default = one.metavar or one.name.upper(), ""
        else:
            value = "" if one.is_flag else f" {one.metavar or 'N'}"
            given = ", ".join(one.opts + one.secondary_opts) + value
            default = "" if one.is_flag or one.default in (None, "") else f" The default is {one.default}."
        yield f"| `{cell(given)}` | {cell((one.help or '') + default)} |"
    yield from [""] * bool(command.params)
    for word, part in getattr(command, "commands", {}).items():
        yield from command_lines(part, f"{name} {word}")


def commands_page() -> str:
    lines = ["# Commands", "", GENERATED, ""]
    lines += [
        "Start each with `exact2048`, or with `python -m exact2048`. `--help` after a command prints its part.",
        "",
    ]
    for word, command in typer.main.get_command(app).commands.items():
        lines += command_lines(command, word)
    return "\n".join(lines)


def summary(thing: Any) -> str:
    """The first paragraph of a docstring that the project wrote."""
    text = inspect.cleandoc(thing.__doc__ or "").split("\n\n")[0]
    return "" if text.startswith((">>>", f"{getattr(thing, '__name__', '')}(")) else text


def call(name: str, thing: Any) -> str:
    """The name with its parameters, without types or defaults."""
    parameters = inspect.signature(thing).parameters.values()
    bare = [
        one.replace(annotation=one.empty, default=one.empty if one.default is one.empty else ...) for one in parameters
    ]
    return name + re.sub("=Ellipsis", "=…", str(inspect.Signature(bare, __validate_parameters__=False)))


def members(kind: type) -> str:
    ours = [base for base in reversed(kind.__mro__) if base.__module__.startswith("exact2048")]
    names = [name for base in ours for name in [*inspect.get_annotations(base), *vars(base)]]
    names += list(getattr(kind, "__members__", []))
    public = sorted({name for name in names if not name.startswith("_")})
    return " It has " + ", ".join(f"`{name}`" for name in public) + "." if public else ""


def python_page() -> str:
    lines = ["# Python reference", "", GENERATED, ""]
    lines += [
        "These are the public names. They keep working in later releases, and anything that is not listed may change.",
        "`help(name)` gives the types and the whole description. An argument with `=…` may be left out.",
        "",
    ]
    seen: dict[int, str] = {}
    for module in map(importlib.import_module, MODULES):
        lines += [f"## {module.__name__}", "", cell(summary(module)), "", "| Name | What it is |", "|---|---|"]
        for name in module.__all__:
            thing = getattr(module, name)
            thing = getattr(thing, "py_func", thing)
            if id(thing) in seen:
                shown, text = name, f"The same as `{seen[id(thing)]}`."
            elif inspect.isclass(thing):
                shown, text = name, summary(thing) + members(thing)
            elif inspect.isroutine(thing) or hasattr(thing, "__wrapped__"):
                shown, text = call(name, thing), summary(thing)
            else:
                shown, text = name, "A constant."
            seen.setdefault(id(thing), f"{module.__name__}.{name}")
            lines.append(f"| `{cell(shown)}` | {cell(text)} |")
        lines.append("")
    return "\n".join(lines)


PAGES = {"commands.md": commands_page, "python.md": python_page}

if __name__ == "__main__":
    for file, write in PAGES.items():
        (DOCS / file).write_text(write(), encoding="utf-8", newline="\n")
