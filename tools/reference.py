"""Write docs/commands.md and docs/python.md from the program's own help texts and docstrings."""

import importlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from exact2048.cli.program import program

DOCS = Path(__file__).parents[1] / "docs"
CHOSEN = {
    "exact2048": {
        "Board": "parse rows size tiles exponents from_exponents slide legal_moves over",
        "Direction": "UP RIGHT DOWN LEFT word",
        "Game": "move undo board score moves fours won over seed keep_playing",
        "InputError": "place cause remedy",
        "audit": "",
        "simulate": "",
        "Batch": "boards scores step",
        "afterstates": "",
        "spawn_outcomes": "",
    },
    "exact2048.records": {
        "read": "",
        "read_all": "",
        "read_record": "",
        "parse": "",
        "encode": "",
        "Document": "format content",
        "Record": "size opening directions cells fours from_game standing",
        "Position": "board score",
        "ReadOptions": "encoding exponents board_column score_column",
    },
    "exact2048.forensics": {
        "judge_claim": "",
        "compare_scores": "",
        "compare_files": "",
        "audit_bytes": "",
        "audit_record": "",
        "frames": "",
        "Verdict": "CONSISTENT UNLIKELY IMPOSSIBLE ILLEGAL UNREADABLE exit_status",
        "Judgement": "verdict reasons untested score fours moves p_value usual_scores jams",
        "Comparison": "a b gap tiles_gap fours_gap fours same_tiles p_value",
        "Audit": "file row verdict reasons untested board score moves fours first_bad_move tests p_value",
        "FairnessTest": "name evidence threshold flagged",
    },
    "exact2048.players": {
        "hint": "",
        "choose": "",
        "estimate": "",
        "play": "",
        "review": "",
        "solve": "",
        "solve_formation": "",
        "Effort": "depth nodes seconds",
        "Hint": "best goal chances source values risks",
        "Estimates": "values chances errors goals",
        "Review": "accuracy moves graded grades marks mistakes ending",
        "Mark": "move board played best grade cost values exact",
    },
    "exact2048.lab": {
        "spawn_experiment": "",
        "opening_experiment": "",
        "merge_experiment": "",
        "identity_experiment": "",
        "verify_identity": "",
    },
    "exact2048.library": {"Library": "new_game resume move undo games record delete restore merge"},
    "exact2048.conformance": {"check": "", "assert_conforms": "", "fork_rules": "", "Report": "conforms rules"},
    "exact2048.simulation": {"Simulation": "games summary", "exact_mean": "", "save_trajectories": ""},
    "exact2048.env": {"Exact2048Env": "", "Exact2048VectorEnv": ""},
    "exact2048.compiled": {"slide": "", "legal_moves": "", "spawn": "", "symmetries": ""},
}
"""The names that the Python reference lists, each class with its chosen members."""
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
    for word, command in typer.main.get_command(program()).commands.items():
        lines += command_lines(command, word)
    return "\n".join(lines)


def summary(thing: Any) -> str:
    """The first paragraph of a docstring, which every entry must have."""
    text = inspect.cleandoc(thing.__doc__ or "").split("\n\n")[0]
    if not text or text.startswith((">>>", f"{thing.__name__}(")):
        raise ValueError(f"{thing.__name__} has no docstring that says what it is")
    return text


def call(name: str, thing: Any) -> str:
    """The name with its parameters, without types or defaults."""
    parameters = inspect.signature(thing).parameters.values()
    bare = [
        one.replace(annotation=one.empty, default=one.empty if one.default is one.empty else ...) for one in parameters
    ]
    return name + re.sub("=Ellipsis", "=…", str(inspect.Signature(bare, __validate_parameters__=False)))


def members(kind: type, chosen: list[str]) -> str:
    ours = [base for base in kind.__mro__ if base.__module__.startswith("exact2048")]
    source = "".join(map(inspect.getsource, ours))
    if missing := [name for name in chosen if not (hasattr(kind, name) or re.search(rf"\b{name}(:|,| =)", source))]:
        raise ValueError(f"{kind.__name__} has no {missing}")
    return " It has " + ", ".join(f"`{name}`" for name in chosen) + "." if chosen else ""


def python_page() -> str:
    lines = ["# Python reference", "", GENERATED, ""]
    lines += [
        "`help(name)` gives the types and the whole description. An argument with `=…` may be left out. A result has",
        "`as_json()` for programs, and `blocks()` and `plot()` for people.",
        "",
    ]
    for module_name, names in CHOSEN.items():
        module = importlib.import_module(module_name)
        lines += [f"## {module_name}", ""]
        for name, chosen in names.items():
            thing = getattr(module, name)
            thing = getattr(thing, "py_func", thing)
            if inspect.isclass(thing):
                shown, text = name, summary(thing) + members(thing, chosen.split())
            else:
                shown, text = call(name, thing), summary(thing)
            lines.append(f"- `{shown}`: {' '.join(text.split())}")
        lines.append("")
    return "\n".join(lines)


PAGES = {"commands.md": commands_page, "python.md": python_page}

if __name__ == "__main__":
    for file, write in PAGES.items():
        (DOCS / file).write_text(write(), encoding="utf-8", newline="\n")
