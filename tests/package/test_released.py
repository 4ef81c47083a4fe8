"""Programs that were written for an earlier release keep working."""

import json
from pathlib import Path

import pytest

from tests.package import surface

RELEASES = sorted(Path(__file__).parent.glob("released-*.jsonl"))


def accepts_old_calls(old, new):
    def names(parameters):
        return {parameter.strip("*=") for parameter in parameters}

    def by_position(parameters):
        return [parameter.strip("=") for parameter in parameters if parameter[0] != "*"]

    def required(parameters):
        return names(parameter for parameter in parameters if parameter[-1] != "=")

    same_order = by_position(new)[: len(by_position(old))] == by_position(old)
    return same_order and names(old) <= names(new) and required(new) <= required(old)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_released_name_argument_and_flag_is_still_there(release):
    names, flags, broken = surface.python_names(), surface.flags(), []
    for key, old in map(json.loads, release.read_text().splitlines()):
        kept = set(old) <= set(flags[key]) if key in flags else key in names and accepts_old_calls(old, names[key])
        if not kept:
            broken.append((key, old, flags.get(key, names.get(key))))
    assert not broken, "\n".join(map(str, broken))
