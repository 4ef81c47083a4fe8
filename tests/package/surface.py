"""The names, arguments and flags that programs can use. Run as a script, it prints them for a release."""

import importlib
import inspect
import json
from enum import EnumType
from pathlib import Path

import typer

import exact2048
from exact2048.cli import app


def parameters(thing):
    """In order, with a star before those that can be passed only by keyword, and = after those with a default."""
    try:
        found = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return []
    named = [one for one in found if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    return ["*" * (one.kind is one.KEYWORD_ONLY) + one.name + "=" * (one.default is not one.empty) for one in named]


def python_names():
    root, found = Path(exact2048.__file__).parent, {}
    for path in sorted(root.rglob("__init__.py")):
        if "__all__" not in path.read_text(encoding="utf-8"):
            continue
        package = importlib.import_module(".".join(path.parent.relative_to(root.parent).parts))
        for name in package.__all__:
            thing, full = getattr(package, name), f"{package.__name__}.{name}"
            ours = getattr(thing, "__module__", "").startswith("exact2048")
            found[full] = parameters(thing) if ours and not isinstance(thing, EnumType) else []
            for base in thing.__mro__ if ours and inspect.isclass(thing) else []:
                members = vars(base) if base.__module__.startswith("exact2048") else []
                found |= {f"{full}.{one}": parameters(getattr(thing, one)) for one in members if one[0] != "_"}
    return found


def flags(command=None, name="exact2048"):
    command = command or typer.main.get_command(app)
    found = {name: sorted(flag for one in command.params for flag in one.opts + one.secondary_opts if flag[0] == "-")}
    for word, part in getattr(command, "commands", {}).items():
        found |= flags(part, f"{name} {word}")
    return found


if __name__ == "__main__":
    for key, value in (python_names() | flags()).items():
        print(json.dumps([key, value]))
