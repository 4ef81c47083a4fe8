"""However an honest game is written down, it is read or refused, and never accused."""

import random
from collections import Counter

import pytest

from exact2048 import InputError, records
from exact2048.forensics import audit_bytes
from exact2048.forensics.scores.claims import judge_reading
from exact2048.records.claims import read_words
from exact2048.records.playback import play_back
from exact2048.rules.notation import parse_size
from tests.records import layouts

ALPHA = 1e-9
"""So small that no fair game here is unlikely by chance: an `unlikely` is a misreading too."""


def verdict_of(judge, *arguments):
    try:
        return str(judge(*arguments))
    except InputError:
        return "unreadable"


def of_words(words, size):
    return judge_reading(read_words(words, size=size and parse_size(size)), ALPHA).verdict


def of_replay(document):
    """Only a replay's legality depends on how it is read, so the tests of fairness are spared."""
    return "unreadable" if document.problem else "illegal" if play_back(document.content).fault else "consistent"


def verdicts(seed):
    """The kind of layout, what was written, and the verdicts on it."""
    chance = random.Random(seed)
    kind = chance.choice(["typed", "table", "table", "pasted"])
    written = getattr(layouts, kind)(chance)
    if kind == "typed":
        return kind, written, [verdict_of(of_words, *written)]
    try:
        documents = records.parse_all(written)
    except InputError:
        return kind, written, ["unreadable"]
    if kind == "pasted":
        return kind, written, list(map(of_replay, documents))
    return kind, written, [str(result.verdict) for result in audit_bytes(written, alpha=ALPHA)]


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
