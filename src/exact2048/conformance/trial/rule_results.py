"""From what a trial saw to pass, fail or untested for each rule. What was not exercised is never a pass."""

from dataclasses import replace

from exact2048.conformance.report import CRASH, UNEXPLAINED, Example, RuleResult
from exact2048.conformance.spawns.sample import Outcome
from exact2048.conformance.trial.blame import Blame
from exact2048.conformance.trial.faults import Fault, Rule
from exact2048.conformance.trial.positions import LARGEST_TILE, LONGEST_COVERED_LINE, roomy
from exact2048.conformance.trial.run import Trial
from exact2048.conformance.trial.storage import BEST_KEY, GAME_KEY
from exact2048.rules.board import rows_text
from exact2048.text import counted

_SKEWING = {
    Fault.WRONG_WAY,
    Fault.STOPS_SHORT,
    Fault.JUMPS,
    Fault.ACROSS_LINES,
    Fault.OTHER_SLIDE,
    Fault.SPAWNS_FIRST,
}
"""Under these, a tile in the wrong place can pass for a new one, which skews a sample of new tiles."""

_DETECTABLE = {"value": "share_of_fours", "cell": "cell_odds"}
_UNCLEAR = "Something looks wrong here, but another fault could explain it. Mend that one, and check again."


def rule_results(trial: Trial, *, judge_values: bool = True) -> tuple[RuleResult, ...]:
    """Without `judge_values`, the share of 4s is left out, as when the value of new tiles has been forced."""
    blame = trial.observer.departures.blame()
    results = _exact(trial) | _statistical(trial, blame, judge_values=judge_values)
    for rule in Rule:
        failures = [
            RuleResult(rule.value, "fail", f"{fault.sentence} ({counted(times, 'time')}).", fault.kind, one.example())
            for fault, times, one in blame.findings
            if fault.rule is rule
        ]
        if results[rule].status == "fail" and results[rule].kind not in {one.kind for one in failures}:
            failures.append(results[rule])
        if failures:
            results[rule] = replace(failures[0], others=tuple(failures[1:]))
        elif rule in blame.doubted:
            results[rule] = RuleResult(rule.value, "untested", _UNCLEAR)
    rows = [results[rule] for rule in Rule]
    if blame.unexplained and all(row.status != "fail" for row in rows):
        reason = f"It does not do what the original does. The cause may lie in {' or '.join(sorted(blame.doubted))}."
        rows.append(RuleResult(UNEXPLAINED, "fail", reason, None, blame.unexplained.example()))
    if trial.first_crash:
        kind, reason = None, f"It crashed ({counted(len(trial.crashes), 'time')}), which cut parts of the check short."
        if not trial.crashes[0].crashed:
            kind, reason = "no usable reply", "It hung or broke the protocol, so the check stopped early."
        rows.append(RuleResult(CRASH, "fail", reason, kind, trial.first_crash.example()))
    return tuple(rows)


def _exact(trial: Trial) -> dict[Rule, RuleResult]:
    seen, storage, size, first = trial.observer.seen, trial.storage, trial.subject.size, trial.subject.first
    can_load, results = trial.observer.can_load, {}
    why = "" if can_load or trial.crashes else " in play, and positions cannot be loaded"
    obstacle = " Another failure may stand in the way." if trial.observer.departures.times or trial.crashes else ""

    def add(rule: Rule, exercised: object, passed: str, untested: str | None = None) -> None:
        reason = passed if exercised else untested or f"It did not come up{why}.{obstacle}"
        results[rule] = RuleResult(rule.value, "pass" if exercised else "untested", reason)

    add(Rule.SPAWN_COUNT, seen.spawns, f"One new tile came after each of {counted(seen.spawns, 'move')}.")
    add(Rule.BLOCKED, seen.blocked, f"{counted(seen.blocked, 'swipe')} that could move no tile changed nothing.")
    right = f"Its list was right on {counted(seen.legal_lists, 'board')}."
    add(Rule.LEGAL, seen.legal_lists, right, "It does not list them.")

    patterns = f"with {'every pattern' if max(size) <= LONGEST_COVERED_LINE else 'random patterns'} of a line"
    if trial.crashes or not can_load:
        patterns = "as far as the check got" if trial.crashes else "by play alone, since positions cannot be loaded"
    slid = f"{counted(seen.slides, 'slide')} in all {len(roomy(size))} directions were right, {patterns}."
    all_ways = len(seen.directions) == len(roomy(size))
    add(Rule.DIRECTIONS, all_ways, slid, "Not every direction gave a move that could be judged.")

    guarded = f"In {counted(seen.guarded, 'move')}, a tile that had just merged met its equal and did not merge again."
    add(Rule.MERGE_GUARD, seen.guarded, guarded)

    scored = f"{counted(seen.scored, 'move')} with merges scored the tiles that they made."
    add(Rule.SCORE, seen.scored, scored, "It does not report a score." if first.score is None else None)

    pause = "pauses there" if seen.pauses else "plays on without a pause, which is no failure"
    silent = None if seen.reports_won else "It does not say whether the game is won."
    add(Rule.WIN, seen.wins and not silent, f"It is won when a merge makes 2048, and not before. It {pause}.", silent)

    ends = f"{counted(seen.dead_boards, 'full board')} with no move, and not on {seen.full_live_boards:,} with one"
    silent = "It does not say whether the game is over." if first.over is None else None
    add(Rule.OVER, seen.dead_boards and seen.full_live_boards, f"It was over on {ends}.", silent)

    limit = "it took or moved no larger tiles" if can_load else "positions cannot be loaded"
    small = None if trial.crashes else f"The largest merge seen made {seen.largest_merge}: {limit}."
    add(Rule.LARGE, seen.largest_merge >= LARGEST_TILE, f"Tiles slide and merge up to {LARGEST_TILE}.", small)

    like = ", like the original's" if size == (4, 4) else ". The original's is 4x4, but its rule fits any size"
    add(Rule.SIZE, True, f"The board is always {size[0]}x{size[1]}{like}.")

    unstored = None if trial.subject.is_fork else "Only --fork can see what a game saves."
    if trial.subject.is_fork and not storage.keys >= {GAME_KEY, BEST_KEY} and not trial.crashes:
        kept = f"only {', '.join(sorted(storage.keys))[:200]}" if storage.keys else "nothing"
        unstored = f"It keeps {kept} in localStorage, where the original keeps {BEST_KEY} and {GAME_KEY}."
    stored = f"{BEST_KEY} and {GAME_KEY} were right after {counted(storage.looks, 'move')}, and lost games deleted."
    add(Rule.STORAGE, storage.lost_games and BEST_KEY in storage.keys, stored, unstored)
    return results


def _statistical(trial: Trial, blame: Blame, *, judge_values: bool) -> dict[Rule, RuleResult]:
    """A bias that the opening shares with later tiles is one fault, and is reported as theirs."""
    faults = {finding.fault for finding in blame.findings}
    is_skewed = bool(faults & _SKEWING or blame.unexplained)
    value, at_start = RuleResult(Rule.SPAWN_VALUE.value, "untested", "It was forced."), []
    if judge_values:
        at_start.append(trial.openings.values())
        value = _in_play(trial, trial.spawns.values(), at_start[-1], is_skewed=is_skewed)
    by_value = judge_values and value.status != "fail" and Fault.ODD_VALUE not in faults
    at_start.append(trial.openings.cells(by_value=by_value))
    cell = _in_play(trial, trial.spawns.cells(by_value=by_value), at_start[-1], is_skewed=is_skewed)

    failing = {result.rule for result in (value, cell) if result.status == "fail"} | {fault.rule for fault in faults}
    hidden = {result.rule for result in (value, cell) if result.status == "untested" and (faults or is_skewed)}
    own = [outcome for outcome in at_start if not (outcome.rejected and outcome.rule in failing | hidden)]
    opening = _sampled(Rule.OPENING.value, counted(len(trial.openings), "opening tile"), own)
    if trial.repeated_opening and Rule.SPAWN_CELL not in failing | hidden:
        example = Example(None, None, "an opening by chance", rows_text(trial.repeated_opening))
        reason = "Every game deals the same tiles for the same moves, as when each new game seeds the generator alike."
        opening = RuleResult(opening.rule, "fail", reason, "same game every time", example)
    elif opening.status != "fail" and (own != at_start or trial.repeated_opening):
        opening = RuleResult(opening.rule, "untested", _UNCLEAR)
    return {Rule.OPENING: opening, Rule.SPAWN_VALUE: value, Rule.SPAWN_CELL: cell}


def _in_play(trial: Trial, in_play: Outcome, at_start: Outcome, *, is_skewed: bool) -> RuleResult:
    """No slide can skew the openings, so a bias that they share is sure in any case."""
    shared = in_play.shared_with(at_start)
    sure = in_play._replace(rejected=shared if is_skewed else in_play.rejected or shared)
    result = _sampled(sure.rule, counted(len(trial.spawns), "new tile"), [sure])
    measured_failure = trial.measurement.failures.get(sure.aspect)
    if measured_failure and (sure.rejected or not is_skewed):
        return replace(measured_failure, detectable=result.detectable)
    if sure.rejected:
        return result
    if in_play.rejected or measured_failure:
        return RuleResult(sure.rule, "untested", _UNCLEAR)
    measured = trial.measurement.summary(sure.aspect)
    if result.status == "untested" and measured and trial.measurement.is_exact(sure.aspect):
        return RuleResult(sure.rule, "pass", measured)
    return replace(result, reason=f"{result.reason} {measured}".strip())


def _sampled(rule: str, sample: str, outcomes: list[Outcome]) -> RuleResult:
    detectable = {_DETECTABLE[one.aspect]: one.detectable for one in outcomes if one.detectable}
    for one in outcomes:
        if one.rejected:
            return replace(one.failure(rule, sample), detectable=detectable)
    if len(detectable) < len(outcomes):
        return RuleResult(rule, "untested", f"Too few were seen to show a bias: {sample}.")
    powers = ", or ".join(one.power for one in outcomes)
    return RuleResult(rule, "pass", f"{sample} showed no bias, and would have shown {powers}.", detectable=detectable)
