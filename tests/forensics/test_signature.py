"""One number for what the fairness tests say about fixed games, by which a change shows that it changed nothing."""

import json
import zlib

import opponents
from opponents import Setup, play

from exact2048.forensics import audit, audit_record
from tests.forensics.helpers import recorded

RELEASED = 215064307
"""Taken at a3269ad. It is a record of that release, and not an independent expectation."""


def test_the_fairness_tests_give_what_they_gave_when_released(data):
    setups = Setup(careful=True), Setup(careful=True, four_chance=0.2), Setup(opponents.SNAKE, rescues=50)
    records = [play(setup, seed) for setup in setups for seed in range(5)]
    records += [recorded(size, seed, 2000) for size in ((2, 2), (3, 3), (2, 5), (5, 5), (8, 8)) for seed in range(3)]
    results = [*map(audit_record, records), *audit(data / "long-a.vrs")]
    found = [(test.name, round(test.log10_evidence, 2), test.stretch) for result in results for test in result.tests]
    assert zlib.crc32(json.dumps(found).encode()) == RELEASED
