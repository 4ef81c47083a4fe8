import os
import shutil
from pathlib import Path

import pytest

from exact2048.conformance.checks import adapter_template

EXAMPLES = Path(__file__).parents[2] / "examples"
EXAMPLE_FORK, SMALL_FORK = EXAMPLES / "fork", Path(__file__).with_name("fork")

needs_node = pytest.mark.skipif(not (shutil.which("node") or os.environ.get("CI")), reason="needs Node.js")


def failures(report):
    return [(result.rule, result.kind) for result in report.failures]


def result(report, rule):
    return next(found for found in report.rules if found.rule == rule)


def untested(report):
    return {found.rule for found in report.rules if found.status == "untested"}


def example(name, side):
    """The source of a template on another size, with its generator seeded so that a run repeats."""
    seeding = {
        "game.py": "\nrandom.seed(2)",
        "game.js": "; let state = 2; Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647",
    }
    return adapter_template(name.split(".")[1]).replace("SIZE = 4", f"SIZE = {side}{seeding[name]}")


def edited(fork, folder, edits):
    """A copy of a fork in `folder`, with each key of `edits` replaced by its value."""
    shutil.copytree(fork, folder)
    for old, new in edits.items():
        (file,) = [file for file in folder.rglob("*.*") if old in file.read_text()]
        file.write_text(file.read_text().replace(old, new))
    return folder


def kinds(report):
    """Every fault that a report names, also the further ones of a rule."""
    return {(one.rule, one.kind) for found in report.failures for one in (found, *found.others)}
