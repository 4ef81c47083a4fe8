"""From what a trial saw to pass, fail or untested for each rule. What was not exercised is never a pass."""

import math
from typing import NamedTuple

from exact2048.conformance.judging.faults import Fault, Finding, Rule
from exact2048.conformance.judging.positions import LARGEST_TILE, LONGEST_COVERED_LINE, roomy
from exact2048.conformance.judging.storage import BEST_KEY, GAME_KEY
from exact2048.conformance.judging.trial import Trial
from exact2048.conformance.report import RuleResult
from exact2048.conformance.spawns.sample import Outcome
from exact2048.text import counted

_MUDDLING = {Fault.WRONG_WAY, Fault.STOPS_SHORT, Fault.JUMPS, Fault.OTHER_SLIDE, Fault.SPAWNS_FIRST}
"""Under these, a tile that went astray can pass for a new one, or for one that merged."""

_READ_OFF_THE_BOARD = {Rule.SPAWN_VALUE, Rule.SPAWN_CELL, Rule.SPAWN_COUNT, Rule.MERGE_GUARD, Rule.BLOCKED}
_MUDDLED = "What looks like a fault here may come of the tiles that go astray. Mend that first."

_SUPPORTING_ODDS = 20


class _Aspect(NamedTuple):
    key: str
    kind: str
    failure: str
    power: str


_VALUES = _Aspect(
    "share_of_fours", "wrong share of 4s", "A new tile is not a 4 one time in ten", "a share of 4s off by {:.1f} points"
)
_CELLS = _Aspect(
    "cell_odds", "biased cell", "The empty cells are not equally likely", "a cell favoured or avoided {:.2f} to 1"
)


def verdicts(trial: Trial) -> tuple[RuleResult, ...]:
    findings = trial.judge.mismatches.findings()
    muddles = max((times for fault, times, _ in findings if fault in _MUDDLING), default=0)
    results = _exact(trial) | _statistical(trial, muddled=muddles > 0)
    for rule in Rule:
        if broken := [finding for finding in findings if finding.fault.rule == rule]:
            doubtful = rule in _READ_OFF_THE_BOARD and broken[0].times < muddles
            results[rule] = RuleResult(rule.value, "untested", _MUDDLED) if doubtful else _failure(broken)
    return tuple(results[rule] for rule in Rule)


def _failure(findings: list[Finding]) -> RuleResult:
    reason = " ".join(f"{fault.sentence} ({counted(times, 'time')})." for fault, times, _ in findings)
    fault, _, smallest = findings[0]
    return RuleResult(fault.rule.value, "fail", reason, fault.kind, smallest.example())


def _exact(trial: Trial) -> dict[Rule, RuleResult]:
    seen, storage, size = trial.judge.seen, trial.storage, trial.subject.size
    unreached = "It did not come up" + ("." if trial.can_load else " in play, and positions cannot be loaded.")
    if trial.judge.mismatches.findings():
        unreached += " Another failure may stand in the way."
    patterns = "by play alone, since positions cannot be loaded"
    if trial.can_load:
        patterns = f"with {'every pattern' if max(size) <= LONGEST_COVERED_LINE else 'random patterns'} of a line"
    pause = "pauses there" if seen.pauses else "plays on without a pause, which is no failure"
    kept = f"It keeps only {', '.join(sorted(storage.keys))[:200]}" if storage.keys else "It keeps nothing"
    unstored = "Storage cannot be seen through this interface."
    if trial.has_storage:
        unstored = unreached
        if not storage.keys >= {GAME_KEY, BEST_KEY}:
            unstored = f"{kept}; the original keeps {BEST_KEY} and {GAME_KEY}."
    table: dict[Rule, tuple[object, str, str]] = {
        Rule.SPAWN_COUNT: (seen.spawns, f"One new tile after each of {counted(seen.spawns, 'move')}.", unreached),
        Rule.DIRECTIONS: (
            len(trial.judge.directions) == len(roomy(size)),
            f"{counted(seen.slides, 'slide')} in all {len(roomy(size))} directions, {patterns}.",
            "Not every direction gave a move that could be judged.",
        ),
        Rule.MERGE_GUARD: (
            seen.guarded,
            f"{counted(seen.guarded, 'move')} left a merged tile beside its equal.",
            unreached,
        ),
        Rule.SCORE: (seen.scored, f"{counted(seen.scored, 'move')} with merges.", unreached),
        Rule.BLOCKED: (seen.blocked, f"{counted(seen.blocked, 'blocked swipe')} changed nothing.", unreached),
        Rule.WIN: (
            seen.reports_won and seen.wins,
            f"Won when a merge makes 2048, and not before. It {pause}.",
            unreached if seen.reports_won else "It does not say whether the game is won.",
        ),
        Rule.OVER: (
            seen.dead_boards and seen.full_live_boards,
            f"Over on {counted(seen.dead_boards, 'full board')} with no move, and not on {seen.full_live_boards:,} "
            "with one.",
            unreached,
        ),
        Rule.LEGAL: (seen.legal_lists, f"Right on {counted(seen.legal_lists, 'board')}.", "It does not list them."),
        Rule.LARGE: (
            seen.largest_merge >= LARGEST_TILE,
            f"Tiles slide and merge up to {LARGEST_TILE}.",
            f"The largest merge seen made {seen.largest_merge}: "
            + ("it took or moved no larger tiles." if trial.can_load else "positions cannot be loaded."),
        ),
        Rule.SIZE: (
            True,
            "Always {}x{}".format(*size)
            + (", like the original." if size == (4, 4) else ". The original deals 4x4, but its rule fits any size."),
            "",
        ),
        Rule.STORAGE: (
            storage.lost_games and BEST_KEY in storage.keys,
            f"{BEST_KEY} and {GAME_KEY} were right after {counted(storage.looks, 'move')}, and lost games deleted.",
            unstored,
        ),
    }
    return {
        rule: RuleResult(rule.value, "pass", passed) if exercised else RuleResult(rule.value, "untested", untested)
        for rule, (exercised, passed, untested) in table.items()
    }


def _statistical(trial: Trial, *, muddled: bool) -> dict[Rule, RuleResult]:
    """A bias that the opening shares with later tiles is one fault, and is reported as theirs."""
    results, own = {}, {}
    for rule, aspect, in_play, at_start in (
        (Rule.SPAWN_VALUE, _VALUES, trial.spawns.values(), trial.openings.values()),
        (Rule.SPAWN_CELL, _CELLS, trial.spawns.cells(), trial.openings.cells()),
    ):
        rejected = in_play.rejected or _seconded(at_start, in_play)
        results[rule] = _sampled(rule, counted(len(trial.spawns), "spawn"), {aspect: (in_play, rejected)})
        if rejected and muddled:
            results[rule] = RuleResult(rule.value, "untested", _MUDDLED)
        if not (rejected and at_start.rejected):
            own[aspect] = at_start, at_start.rejected
    opening = _sampled(Rule.OPENING, counted(len(trial.openings) // 2, "opening") + " of two tiles", own)
    if opening.status != "fail" and (len(own) < len(results) or trial.judge.seen.odd_openings):
        opening = RuleResult(opening.rule, "untested", "Its tiles share a fault of all new tiles. Mend that first.")
    return results | {Rule.OPENING: opening}


def _seconded(at_start: Outcome, in_play: Outcome) -> str | None:
    """The question that the openings failed, if later tiles lean the same way. The run fails in any case."""
    question = at_start.rejected
    if question is None or question not in in_play.tallies:
        return None
    return question if in_play.tallies[question].supports(at_start.tallies[question], odds=_SUPPORTING_ODDS) else None


def _sampled(rule: Rule, sample: str, outcomes: dict[_Aspect, tuple[Outcome, str | None]]) -> RuleResult:
    detectable = {
        aspect.key: _rounded_up(found.detectable) for aspect, (found, _) in outcomes.items() if found.detectable
    }
    for aspect, (found, rejected) in outcomes.items():
        if rejected:
            reason = f"{aspect.failure} ({sample})."
            return RuleResult(rule.value, "fail", reason, aspect.kind, found.example(rejected), detectable)
    if len(detectable) < len(outcomes):
        return RuleResult(rule.value, "untested", f"Too few to show a bias: {sample}.")
    powers = (aspect.power.format(detectable[aspect.key] * (100 if aspect is _VALUES else 1)) for aspect in outcomes)
    return RuleResult(rule.value, "pass", f"{sample}; would catch {', or '.join(powers)}.", detectable=detectable)


def _rounded_up(bias: float) -> float:
    return math.ceil(bias * 1000) / 1000
