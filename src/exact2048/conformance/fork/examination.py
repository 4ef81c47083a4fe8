"""Fills in the table of findings for a fork: its lines, a full check, and two more with the spawn value forced."""

import os
from pathlib import Path

from exact2048.conformance.checks import SPAWNS, TIMEOUT, checked_options, run_trial
from exact2048.conformance.fork.checkout import read_checkout
from exact2048.conformance.fork.findings import VALUE, ForkBehaviour, ForkRules, Influence
from exact2048.conformance.fork.runner import GENERATORS, Fork, Located
from exact2048.conformance.protocol import Misbehaviour
from exact2048.conformance.report import RuleResult
from exact2048.conformance.trial.diagnosis import SPAWNED
from exact2048.conformance.trial.rule_results import rule_results
from exact2048.conformance.trial.run import Trial
from exact2048.conformance.trial.storage import BEST_KEY, GAME_KEY
from exact2048.progress import Progress, begin, quiet
from exact2048.rules.behaviours import BEHAVIOURS

_LEAST_FORCED_SPAWNS, _MOST_FORCED_SPAWNS = 200, 1200


def fork_rules(
    folder: str | os.PathLike[str],
    *,
    spawns: int = SPAWNS,
    seed: int = 0,
    timeout: float = TIMEOUT,
    unconfined: bool = False,
    progress: Progress = quiet,
) -> ForkRules:
    """Run a fork of the original under Node.js, and find the lines that decide each of its rules."""
    spawns, seed = checked_options(spawns, seed, timeout)
    with Fork(Path(folder), seed, timeout, unconfined=unconfined) as fork:
        subject, names, located = fork.subject(), [behaviour.name for behaviour in BEHAVIOURS], {}
        search = fork.locate(names)
        trial = run_trial(subject, spawns, seed, progress)
        begin(progress, "Finding the lines", len(names))
        for name in names:
            located[name] = next(search)
            progress(1)
        fewer = min(max(spawns, _LEAST_FORCED_SPAWNS), _MOST_FORCED_SPAWNS)
        forced = _forced_trials(fork, located[VALUE].choices, fewer, seed, progress)
    results, influence = _results(trial, located), _influence(trial, forced, located)
    scripts = {file for found in located.values() for file in found.files}
    return ForkRules(
        folder=fork.folder,
        checkout=read_checkout(fork.folder, scripts or ["index.html"]),
        seed=seed,
        behaviours=tuple(
            ForkBehaviour(one, located[one.name], results.pop(one.name), influence.get(one.name)) for one in BEHAVIOURS
        ),
        forces_opening=all(run.openings.tiles == {tile} for tile, run in forced.items()) if forced else None,
        other_differences=tuple(result for result in results.values() if result.status == "fail"),
        notes=tuple(trial.notes),
        crash=trial.crashes[0] if trial.crashes else None,
    )


def _forced_trials(
    fork: Fork, choices: tuple[int, ...], spawns: int, seed: int, progress: Progress
) -> dict[int, Trial]:
    trials = {}
    for tile in SPAWNED if choices else ():
        try:
            trials[tile] = Trial(fork.subject({"ids": choices, "value": tile}), seed)
        except Misbehaviour:
            return {}
        list(trials[tile].steps(spawns, progress, f"Forcing {tile}s", brief=True))
    return trials if all(run.spawns for run in trials.values()) else {}


def _results(trial: Trial, located: dict[str, Located], *, judge_values: bool = True) -> dict[str, RuleResult]:
    """As `check` has them, and stricter where `check` allows a difference that leaves the game the same."""
    found = {result.rule.capitalize(): result for result in rule_results(trial, judge_values=judge_values)}

    def overrule(name: str, as_original: bool | None, reason: str = "") -> None:
        status = "untested" if as_original is None else "pass" if as_original else "fail"
        found[name] = RuleResult(name.lower(), status, reason or found[name].reason)  # type: ignore[arg-type]

    overrule("Size", trial.subject.size == (4, 4))
    if not trial.subject.started_by_page:
        overrule("Size", None, "Its page was not seen to start a game, so the checker chose 4x4.")
    if found["Win"].status == "pass" and not trial.observer.seen.pauses:
        overrule("Win", False, "It is won when a merge makes 2048, but it plays on without a pause.")
    keys = trial.storage.keys
    if found["Storage"].status == "untested" and keys and not keys >= {BEST_KEY, GAME_KEY} and not trial.crashes:
        overrule("Storage", False)
    overrule("Randomness", None, "Where its random numbers come from could not be seen.")
    if generator := located["Randomness"].generator:
        overrule("Randomness", generator == "browser", GENERATORS[generator])
    return found


def _influence(trial: Trial, forced: dict[int, Trial], located: dict[str, Located]) -> dict[str, Influence]:
    found: dict[str, Influence] = {}
    if not forced:
        return found
    usual, *others = (_results(run, located, judge_values=False) for run in (trial, *forced.values()))
    for name in located:
        outcomes = {(results[name].status, results[name].kind) for results in (usual, *others)}
        if any(status == "untested" for status, _ in outcomes):
            continue
        if len(outcomes) == 1:
            found[name] = "elsewhere"
        elif usual[name].status == "pass":  # a fault that has gone proves nothing, since the forced runs are brief
            found[name] = "partly"
    if any(run.draws_a_spawn.keys().isdisjoint(trial.draws_a_spawn) for run in forced.values()):
        found["Randomness"] = "partly"
    found[VALUE] = "alone" if all(run.spawns.tiles == {tile} for tile, run in forced.items()) else "partly"
    return found
