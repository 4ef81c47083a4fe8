"""However an honest game is written down, it is read or refused, and never accused."""

import random
from collections import Counter

import pytest

from exact2048 import InputError, records
from exact2048.forensics import audit_bytes
from exact2048.records.playback import play_back
from exact2048.service.score import judge_typed
from tests.records import layouts

ALPHA = 1e-9
"""So small that no fair game here is unlikely by chance: an `unlikely` is a misreading too."""


def verdicts(seed):
    """The kind of layout, what was written, and the verdicts on it."""
    chance = random.Random(seed)
    kind = chance.choice(["typed", "table", "table", "pasted"])
    if kind == "typed":
        words, size = written = layouts.typed(chance)
        try:
            return kind, written, [str(judge_typed(words, None, size=size, alpha=ALPHA).as_json()["verdict"])]
        except InputError:
            return kind, written, ["unreadable"]
    if kind == "table":
        data = layouts.table(chance)
        return kind, data, [str(result.verdict) for result in audit_bytes(data, alpha=ALPHA)]
    data = layouts.pasted(chance)
    try:
        documents = records.parse_all(data)
    except InputError:
        return kind, data, ["unreadable"]
    # Only a replay's legality depends on how it is read, so the tests of fairness are spared.
    return (
        kind,
        data,
        [
            "unreadable" if one.problem else "illegal" if play_back(one.content).fault else "consistent"
            for one in documents
        ],
    )


@pytest.mark.parametrize("count", [1000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_no_honest_game_is_accused_and_most_are_read(count):
    tried, read = Counter(), Counter()
    for seed in range(count):
        kind, written, found = verdicts(seed)
        assert set(found) <= {"consistent", "unreadable"}, (seed, written)
        tried[kind] += 1
        read[kind] += set(found) == {"consistent"}
    print({kind: f"{read[kind]:,} of {tried[kind]:,} read in full" for kind in tried})
    # Refusing everything would accuse nobody. Two in five typed claims lack their score, and must be refused.
    assert all(read[kind] > tried[kind] / 2 for kind in tried), read
