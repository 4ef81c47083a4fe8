"""From what a trial saw to pass, fail or untested for each rule. What was not exercised is never a pass."""

import math
from dataclasses import replace
from typing import NamedTuple

from exact2048.conformance.judging.faults import Fault, Finding, Rule
from exact2048.conformance.judging.positions import LARGEST_TILE, LONGEST_COVERED_LINE, roomy
from exact2048.conformance.judging.storage import BEST_KEY, GAME_KEY
from exact2048.conformance.judging.trial import Trial
from exact2048.conformance.protocol import rows_text
from exact2048.conformance.report import CRASH, Example, RuleResult
from exact2048.conformance.spawns.measurement import Aspect
from exact2048.conformance.spawns.sample import Outcome
from exact2048.text import counted

_MISPLACING = {
    Fault.WRONG_WAY,
    Fault.STOPS_SHORT,
    Fault.JUMPS,
    Fault.ACROSS_LINES,
    Fault.OTHER_SLIDE,
    Fault.SPAWNS_FIRST,
    Fault.OVERWRITES,
}
"""Under these, a tile in the wrong place can pass for a new one, which skews a sample of new tiles."""

_LOOKALIKE_SHARES = {
    **dict.fromkeys([Rule.SPAWN_COUNT, Rule.BLOCKED, Rule.SCORE], 0.25),
    **dict.fromkeys([Rule.SPAWN_VALUE, Rule.SPAWN_CELL, Rule.DIRECTIONS, Rule.MERGE_GUARD], 1),
}
"""A slide that is wrong in no known way now and then looks like a known fault of these rules. Such a fault is reported
only if it was seen at least this many times as often as those slides."""

_UNCLEAR = "Something looks wrong here, but the cause may be the tiles that end up in the wrong place. Mend that first."
_SUPPORTING_ODDS = 20


class _Bias(NamedTuple):
    rule: Rule
    aspect: Aspect
    key: str
    kind: str
    failure: str
    power: str
    unit: int


_VALUES = _Bias(
    Rule.SPAWN_VALUE,
    "value",
    "share_of_fours",
    "wrong share of 4s",
    "A new tile is not a 4 one time in ten",
    "a share of 4s off by {:.1f} points",
    100,
)
_CELLS = _Bias(
    Rule.SPAWN_CELL,
    "cell",
    "cell_odds",
    "biased cell",
    "The empty cells are not equally likely",
    "a cell favoured or avoided {:.2f} to 1",
    1,
)


def verdicts(trial: Trial, *, judge_values: bool = True) -> tuple[RuleResult, ...]:
    """Without `judge_values`, the share of 4s is left out, as when the value of new tiles has been forced."""
    findings = trial.judge.mismatches.findings()
    results = _exact(trial) | _statistical(trial, findings, judge_values=judge_values)
    unexplained = sum(times for fault, times, _ in findings if fault is Fault.OTHER_SLIDE)
    suspected = {fault.rule for fault in trial.judge.mismatches.suspects()}
    for rule in Rule:
        own = [finding for finding in findings if finding.fault.rule == rule]
        sure = [_failure(one) for one in own if one.times >= unexplained * _LOOKALIKE_SHARES.get(rule, 0)]
        if results[rule].status == "fail" and results[rule].kind not in {one.kind for one in sure}:
            sure.append(results[rule])
        if sure:
            results[rule] = replace(sure[0], reason=" ".join(one.reason for one in sure), others=tuple(sure[1:]))
        elif own or (unexplained and rule is Rule.MERGE_GUARD and rule in suspected):
            results[rule] = RuleResult(rule.value, "untested", _UNCLEAR)
    return (*(results[rule] for rule in Rule), *_crashes(trial))


def _failure(finding: Finding) -> RuleResult:
    fault, times, smallest = finding
    reason = f"{fault.sentence} ({counted(times, 'time')})."
    return RuleResult(fault.rule.value, "fail", reason, fault.kind, smallest.example())


def _crashes(trial: Trial) -> list[RuleResult]:
    if not trial.crashes:
        return []
    error, case, _ = trial.crashes[0]
    reason = "It hung or broke the protocol, so the check stopped early."
    if error.crashed:
        reason = f"It crashed ({counted(len(trial.crashes), 'time')}), so parts of the check were cut short."
    return [RuleResult(CRASH, "fail", reason, None if error.crashed else "no usable reply", case.example())]


def _exact(trial: Trial) -> dict[Rule, RuleResult]:
    seen, storage, size, first = trial.judge.seen, trial.storage, trial.subject.size, trial.subject.first
    can_load = trial.judge.can_load
    unreached = "It did not come up" + (
        "." if can_load or trial.crashes else " in play, and positions cannot be loaded."
    )
    if trial.judge.mismatches.suspects() or trial.crashes:
        unreached += " Another failure may stand in the way."
    patterns = "by play alone, since positions cannot be loaded"
    if trial.crashes:
        patterns = "as far as the check got"
    elif can_load:
        patterns = f"with {'every pattern' if max(size) <= LONGEST_COVERED_LINE else 'random patterns'} of a line"
    pause = "pauses there" if seen.pauses else "plays on without a pause, which is no failure"
    kept = f"It keeps only {', '.join(sorted(storage.keys))[:200]}" if storage.keys else "It keeps nothing"
    unstored = "Only --fork can see what a game saves."
    if trial.is_fork:
        unstored = unreached
        if not storage.keys >= {GAME_KEY, BEST_KEY} and not trial.crashes:
            unstored = f"{kept} in localStorage, where the original keeps {BEST_KEY} and {GAME_KEY}."
    too_small = "it took or moved no larger tiles." if can_load else "positions cannot be loaded."
    table: dict[Rule, tuple[object, str, str]] = {
        Rule.SPAWN_COUNT: (seen.spawns, f"One new tile came after each of {counted(seen.spawns, 'move')}.", unreached),
        Rule.DIRECTIONS: (
            len(trial.judge.directions) == len(roomy(size)),
            f"{counted(seen.slides, 'slide')} in all {len(roomy(size))} directions were right, {patterns}.",
            "Not every direction gave a move that could be judged.",
        ),
        Rule.MERGE_GUARD: (
            seen.guarded,
            f"In {counted(seen.guarded, 'move')}, a tile that had just merged met its equal and did not merge again.",
            unreached,
        ),
        Rule.SCORE: (
            seen.scored,
            f"{counted(seen.scored, 'move')} with merges scored the tiles that they made.",
            "It does not report a score." if first.score is None else unreached,
        ),
        Rule.BLOCKED: (
            seen.blocked,
            f"{counted(seen.blocked, 'swipe')} that could move no tile changed nothing.",
            unreached,
        ),
        Rule.WIN: (
            seen.reports_won and seen.wins,
            f"It is won when a merge makes 2048, and not before. It {pause}.",
            unreached if seen.reports_won else "It does not say whether the game is won.",
        ),
        Rule.OVER: (
            seen.dead_boards and seen.full_live_boards,
            f"It was over on {counted(seen.dead_boards, 'full board')} with no move, and not on "
            f"{seen.full_live_boards:,} with one.",
            "It does not say whether the game is over." if first.over is None else unreached,
        ),
        Rule.LEGAL: (
            seen.legal_lists,
            f"Its list was right on {counted(seen.legal_lists, 'board')}.",
            "It does not list them.",
        ),
        Rule.LARGE: (
            seen.largest_merge >= LARGEST_TILE,
            f"Tiles slide and merge up to {LARGEST_TILE}.",
            unreached if trial.crashes else f"The largest merge seen made {seen.largest_merge}: {too_small}",
        ),
        Rule.SIZE: (
            True,
            "The board is always {}x{}".format(*size)
            + (", like the original's." if size == (4, 4) else ". The original's is 4x4, but its rule fits any size."),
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


def _statistical(trial: Trial, findings: list[Finding], *, judge_values: bool) -> dict[Rule, RuleResult]:
    """A bias that the opening shares with later tiles is one fault, and is reported as theirs."""
    faults = {finding.fault for finding in findings}
    results, own = {Rule.SPAWN_VALUE: RuleResult(Rule.SPAWN_VALUE.value, "untested", "It was forced.")}, {}
    for bias in (_VALUES, _CELLS) if judge_values else (_CELLS,):
        by_value = judge_values and results[Rule.SPAWN_VALUE].status != "fail" and Fault.ODD_VALUE not in faults
        in_play, at_start = (
            sample.values() if bias is _VALUES else sample.cells(by_value=by_value)
            for sample in (trial.spawns, trial.openings)
        )
        results[bias.rule] = _in_play(trial, bias, in_play, at_start, is_skewed=bool(faults & _MISPLACING))
        if not (results[bias.rule].status == "fail" and at_start.rejected):
            own[bias] = at_start, at_start.rejected
    opening = _sampled(Rule.OPENING, counted(len(trial.openings) // 2, "opening") + " of two tiles", own)
    if trial.repeated_opening and results[Rule.SPAWN_CELL].status != "fail":
        example = Example(None, None, "an opening by chance", rows_text(trial.repeated_opening))
        reason = "Every game deals the same tiles for the same moves, as when each new game seeds the generator alike."
        opening = RuleResult(Rule.OPENING.value, "fail", reason, "same game every time", example)
    elif opening.status != "fail" and (
        len(own) < 1 + judge_values or trial.judge.seen.odd_openings or trial.repeated_opening
    ):
        reason = "The opening tiles are wrong too, but the cause may be the fault of all new tiles. Mend that first."
        opening = RuleResult(opening.rule, "untested", reason)
    return results | {Rule.OPENING: opening}


def _in_play(trial: Trial, bias: _Bias, in_play: Outcome, at_start: Outcome, *, is_skewed: bool) -> RuleResult:
    """No slide can skew the openings, so a bias that they share is sure in any case."""
    shared = _shared_bias(at_start, in_play)
    rejected = shared if is_skewed else in_play.rejected or shared
    result = _sampled(bias.rule, counted(len(trial.spawns), "new tile"), {bias: (in_play, rejected)})
    measurement = trial.measurement
    departure = measurement.departures.get(bias.aspect)
    if departure and (rejected or not is_skewed):
        return replace(result, status="fail", **departure._asdict())
    if rejected:
        return result
    if in_play.rejected or departure:
        return RuleResult(bias.rule.value, "untested", _UNCLEAR)
    measured = measurement.summary(bias.aspect)
    if result.status == "untested" and measured and measurement.is_exact(bias.aspect):
        return RuleResult(bias.rule.value, "pass", measured)
    return replace(result, reason=f"{result.reason} {measured}".strip())


def _shared_bias(at_start: Outcome, in_play: Outcome) -> str | None:
    """The bias that the openings show, if later tiles lean the same way. The run fails in any case."""
    question = at_start.rejected
    if question is None or question not in in_play.tallies:
        return None
    return question if in_play.tallies[question].supports(at_start.tallies[question], odds=_SUPPORTING_ODDS) else None


def _sampled(rule: Rule, sample: str, outcomes: dict[_Bias, tuple[Outcome, str | None]]) -> RuleResult:
    detectable = {
        bias.key: math.ceil(found.detectable * 1000) / 1000 for bias, (found, _) in outcomes.items() if found.detectable
    }
    for bias, (found, rejected) in outcomes.items():
        if rejected:
            never = bias is _VALUES and found.has_no_fours
            reason = f"{'No new tile is ever a 4' if never else bias.failure} ({sample})."
            return RuleResult(rule.value, "fail", reason, bias.kind, found.example(rejected), detectable)
    if len(detectable) < len(outcomes):
        return RuleResult(rule.value, "untested", f"Too few were seen to show a bias: {sample}.")
    powers = ", or ".join(bias.power.format(detectable[bias.key] * bias.unit) for bias in outcomes)
    return RuleResult(
        rule.value, "pass", f"{sample} showed no bias, and would have shown {powers}.", detectable=detectable
    )
