"""Fills in the table of findings for a fork: its lines, a full check, and two more with the spawn value forced."""

from typing import NamedTuple

from exact2048.conformance.fork.checkout import read_checkout
from exact2048.conformance.fork.findings import ForkBehaviour, ForkRules, Influence, Undetermined
from exact2048.conformance.fork.runner import GENERATORS, Fork, Located
from exact2048.conformance.judging.diagnosis import SPAWNED
from exact2048.conformance.judging.storage import BEST_KEY, GAME_KEY
from exact2048.conformance.judging.trial import Progress, Trial
from exact2048.conformance.judging.verdicts import verdicts
from exact2048.conformance.protocol import Misbehaviour
from exact2048.conformance.report import Example
from exact2048.rules.behaviours import BEHAVIOURS

_LEAST_FORCED_SPAWNS, _MOST_FORCED_SPAWNS = 200, 1200
_VALUE, _RANDOMNESS = "Spawn value", "Randomness"


class _Conduct(NamedTuple):
    as_original: bool | None
    reason: str
    kind: str | None = None
    example: Example | None = None


def examine(fork: Fork, spawns: int, progress: Progress) -> ForkRules:
    with fork.subject() as subject:
        trial = Trial(subject, fork.seed, is_fork=True)
        trial.run(spawns, progress)
    located = {}
    with progress("Finding the lines", len(BEHAVIOURS)) as advance:
        for name, found in fork.locate(behaviour.name for behaviour in BEHAVIOURS):
            located[name] = found
            advance(1)
    forced = _forced_trials(
        fork, located[_VALUE], min(max(spawns, _LEAST_FORCED_SPAWNS), _MOST_FORCED_SPAWNS), progress
    )
    conduct = _conduct(trial, located)
    influence = _influence(trial, forced, located)

    undetermined = []
    for name, found in located.items():
        what = "all that decides it" if found.lines else "where it is decided"
        undetermined += [Undetermined(name, what, doubt) for doubt in found.doubts]
        if conduct[name].as_original is None:
            undetermined.append(Undetermined(name, "whether it acts as the original does", conduct[name].reason))
        elif forced and influence[name] is None:
            why = "The shorter runs with a forced value could not be compared with the full one."
            undetermined.append(Undetermined(name, "whether the line that chooses the value affects it", why))
    if not forced:
        why = "The game crashed when its result was forced." if located[_VALUE].choices else "No such line was found."
        undetermined.append(Undetermined(_VALUE, "what the line that chooses the value decides alone", why))

    names = {name.lower() for name in located}
    scripts = {file for found in located.values() for file in found.files}
    return ForkRules(
        folder=fork.name,
        title=fork.folder.resolve().name,
        checkout=read_checkout(fork.folder, scripts or ["index.html"]),
        seed=fork.seed,
        behaviours=tuple(
            ForkBehaviour(name, rule, located[name].lines, seen.as_original, seen.reason, seen.example, influence[name])
            for name, rule, *_ in BEHAVIOURS
            for seen in [conduct[name]]
        ),
        value_line_decides_opening_tiles=all(run.openings.tiles == {tile} for tile, run in forced.items())
        if forced
        else None,
        other_differences=tuple(one for one in verdicts(trial) if one.status == "fail" and one.rule not in names),
        undetermined=tuple(undetermined),
        notes=(*subject.notes, *trial.notes),
        crash=trial.crashes[0].error if trial.crashes else None,
    )


def _forced_trials(fork: Fork, value: Located, spawns: int, progress: Progress) -> dict[int, Trial]:
    trials = {}
    for tile in SPAWNED if value.choices else ():
        try:
            with fork.subject({"ids": value.choices, "value": tile}) as subject:
                trials[tile] = Trial(subject, fork.seed, is_fork=True)
                trials[tile].run(spawns, progress, label=f"Forcing {tile}s", brief=True)
        except Misbehaviour:
            return {}
    return trials if all(run.spawns for run in trials.values()) else {}


def _conduct(trial: Trial, located: dict[str, Located], *, judge_values: bool = True) -> dict[str, _Conduct]:
    """As `check` has it, and stricter where `check` allows a difference that leaves the game the same."""
    answers = {"pass": True, "fail": False, "untested": None}
    found = {
        result.rule.capitalize(): _Conduct(answers[result.status], result.reason, result.kind, result.example)
        for result in verdicts(trial, judge_values=judge_values)
    }
    found["Size"] = _Conduct(trial.subject.size == (4, 4), found["Size"].reason)
    if not trial.subject.started_by_page:
        found["Size"] = _Conduct(None, "Its page was not seen to start a game, so the checker chose 4x4.")
    if found["Win"].as_original and not trial.judge.seen.pauses:
        found["Win"] = _Conduct(False, "It is won when a merge makes 2048, but it plays on without a pause.")
    keys = trial.storage.keys
    if found["Storage"].as_original is None and keys and not keys >= {BEST_KEY, GAME_KEY} and not trial.crashes:
        found["Storage"] = _Conduct(False, found["Storage"].reason)
    generator = located[_RANDOMNESS].generator
    unknown = _Conduct(None, "Where its random numbers come from could not be seen.")
    found[_RANDOMNESS] = _Conduct(generator == "browser", GENERATORS[generator]) if generator else unknown
    return found


def _influence(trial: Trial, forced: dict[int, Trial], located: dict[str, Located]) -> dict[str, Influence | None]:
    found: dict[str, Influence | None] = dict.fromkeys(located)
    if not forced:
        return found
    usual, *others = (_conduct(run, located, judge_values=False) for run in (trial, *forced.values()))
    for name in located:
        outcomes = {(conduct[name].as_original, conduct[name].kind) for conduct in (usual, *others)}
        if any(answer is None for answer, _ in outcomes):
            continue
        if len(outcomes) == 1:
            found[name] = "elsewhere"
        elif usual[name].as_original:  # a fault that has gone proves nothing, since the forced runs are brief
            found[name] = "partly"
    if any(run.draws_a_spawn.keys().isdisjoint(trial.draws_a_spawn) for run in forced.values()):
        found[_RANDOMNESS] = "partly"
    found[_VALUE] = "alone" if all(run.spawns.tiles == {tile} for tile, run in forced.items()) else "partly"
    return found
