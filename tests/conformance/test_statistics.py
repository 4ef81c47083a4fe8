"""The stated false-alarm rate and power, against the binomial distribution itself."""

import numpy as np
import pytest
from scipy.stats import binom

from exact2048.conformance import check
from exact2048.conformance.spawns import measurement
from exact2048.conformance.spawns import sample as spawns
from exact2048.conformance.spawns.tally import Tally
from tests.conformance.clones import Correct

TRIALS, ALPHA = 2000, 0.0002


def tally(hits, trials=TRIALS, chance=0.1):
    return Tally(np.full(trials, chance), np.arange(trials) < hits, ALPHA)


@pytest.fixture(scope="module")
def accepted():
    counts = [hits for hits in range(100, 320) if tally(hits).excess < 0]
    assert counts == list(range(counts[0], counts[-1] + 1))
    return counts


def test_a_fair_sample_is_rejected_less_often_than_alpha(accepted):
    assert 0 < 1 - binom.pmf(accepted, TRIALS, 0.1).sum() < ALPHA


def test_the_stated_bias_is_caught_99_times_in_100_and_a_smaller_one_is_not(accepted):
    def power(shift):
        return min(1 - binom.pmf(accepted, TRIALS, 0.1 + way).sum() for way in (shift, -shift))

    share = tally(200).detectable().share
    assert power(share) > 0.985
    assert power(0.9 * share) < 0.98


def test_trials_that_are_certain_say_nothing():
    found = Tally(np.array([0, 1, 1, 0.5]), np.array([False, True, True, True]), ALPHA)
    assert (found.trials, found.hits, found.expected) == (1, 1, 0.5)
    assert found.detectable() is None


def test_all_the_questions_of_a_run_share_one_in_a_thousand(monkeypatch):
    spent = []

    def recording(chances, hits, alpha):
        spent.append(alpha)
        return Tally(chances, hits, alpha)

    monkeypatch.setattr(spawns, "Tally", recording)
    check(Correct(loads=False), spawns=20, seed=1)
    assert sum(spent) + measurement.FALSE_ALARM == pytest.approx(0.001)


@pytest.mark.slow
def test_no_question_leans_on_a_fair_game(monkeypatch):
    """A question that peeked at the choice which it judges would stray further and further as the sample grows."""
    scores = []

    def recording(chances, hits, alpha):
        if (variance := (chances * (1 - chances)).sum()) > 20:
            scores.append((hits.sum() - chances.sum()) / variance**0.5)
        return Tally(chances, hits, alpha)

    monkeypatch.setattr(spawns, "Tally", recording)
    assert check(Correct(loads=False), spawns=200_000, seed=1).conforms
    assert len(scores) > 300
    assert np.abs(scores).max() < 4.5
