"""The table of `rules` for one checkout: where it decides each behaviour, and whether it acts as the original does."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from exact2048.conformance.fork.checkout import Checkout
from exact2048.conformance.fork.runner import CodeLine, Located
from exact2048.conformance.protocol import Misbehaviour
from exact2048.conformance.report import RuleResult, listed
from exact2048.rules.behaviours import COMMIT, REPOSITORY, Behaviour
from exact2048.show import Badge, Block, Caveat, Code, Heading, Link, Note, Points, Section, Shown, Table, Text

Influence = Literal["alone", "partly", "elsewhere"]

VALUE = "Spawn value"
CAVEAT = (
    "Each line was found by changing what it gives as the code runs, and other lines may matter too. "
    "This does not cover the keyboard or the display, or show that a website serves these files."
)
DOES_NOT_PROVE = {
    "Opening": "That a game which is resumed from a save, or started by another button, opens in this way.",
    "Spawn value": "That the chance is the same at positions that were not tried, or with other options of the page.",
    "Spawn cell": "That the cells are equally likely at positions that were not tried.",
    "Directions": "That each key and each swipe is tied to the right direction. The checker calls the game directly.",
    "Merge guard": "That no other line takes part. Only one line was changed at a time.",
    "Score": "That the page shows this score, or that no other line changes it in a case that was not tried.",
    "Blocked swipe": "That the page shows nothing after such a swipe. Only the game behind it was seen.",
    "Win": "That the page announces the win. Only the game's own flag, and what later moves do, were seen.",
    "Over": "That nothing else, such as a timer, can end the game.",
    "Size": "That the page offers no other size. This is the one that it starts with.",
    "Storage": "That a saved game is restored correctly, or that nothing is kept elsewhere, such as on a server.",
    "Randomness": "That a browser's own random numbers are fair. The checker supplies them here.",
}
_BADGES = {"pass": Badge("same", "good"), "fail": Badge("differs", "bad"), "untested": Badge("unknown", "doubt")}


class ForkBehaviour(NamedTuple):
    original: Behaviour
    located: Located
    result: RuleResult
    value_line: Influence | None
    """Whether the line that chooses a new tile's value decides this alone, partly, or leaves it to other lines."""

    @property
    def name(self) -> str:
        return self.original.name

    @property
    def as_original(self) -> bool | None:
        return None if self.result.status == "untested" else self.result.status == "pass"


@dataclass(frozen=True, slots=True)
class ForkRules(Shown):
    """For each behaviour of the original, the lines that decide it in a fork and whether the fork acts alike."""

    folder: Path
    checkout: Checkout
    seed: int
    behaviours: tuple[ForkBehaviour, ...]
    forces_opening: bool | None
    """Whether forcing the value also fixed every opening tile. None if it could not be forced."""
    other_differences: tuple[RuleResult, ...]
    """Failures of `check` that belong to none of the behaviours."""
    notes: tuple[str, ...]
    crash: Misbehaviour | None

    @property
    def value(self) -> Located:
        return next(one.located for one in self.behaviours if one.name == VALUE)

    def decided(self, how: Influence) -> list[str]:
        return [one.name for one in self.behaviours if one.value_line == how]

    def undetermined(self) -> Iterator[tuple[str, str, str]]:
        """For each open point: the behaviour, what could not be determined, and why."""
        for one in self.behaviours:
            what = "all that decides it" if one.located.lines else "where it is decided"
            yield from ((one.name, what, doubt) for doubt in one.located.doubts)
            if one.as_original is None:
                yield one.name, "whether it acts as the original does", one.result.reason
            elif self.forces_opening is not None and one.value_line is None:
                why = "The shorter runs with a forced value could not be compared with the full one."
                yield one.name, "whether the line that chooses the value affects it", why
        if self.forces_opening is None:
            why = "The game crashed when its result was forced." if self.value.choices else "No such line was found."
            yield VALUE, "what the line that chooses the value decides alone", why

    def blocks(self) -> Iterator[Block]:
        """The folder's path is left out, since the page is for sharing."""
        failures = [one.result for one in self.behaviours if one.as_original is False] + list(self.other_differences)
        same, name = [one for one in self.behaviours if one.as_original], self.folder.resolve().name
        share = f"{len(same)} of the" if len(same) < len(self.behaviours) else "all"
        alike = f"acts as the original does in {share} {len(self.behaviours)} behaviours, as far as tried"
        differs = f"differs from the original in {listed([one.rule for one in failures])}"
        yield Heading(f"{name} {differs if failures else alike}")
        yield Note(f"It {alike}. {self.checkout}" if failures else str(self.checkout))
        for result in failures:
            yield from result.faults()
        rows = [(one.name, _BADGES[one.result.status], self._places(one)) for one in self.behaviours]
        yield Section("Where each rule is decided", [Table([], rows)])
        if self.value.lines:
            yield Section("Where a new tile's value is chosen", [self._quoted(self.value), Text(self._experiment())])
        yield Section("The lines and the evidence", list(map(self._evidence, self.behaviours)), folded=True)
        if points := [f"{behaviour}: {what}. {why}" for behaviour, what, why in self.undetermined()]:
            yield Section("Could not determine", [Points(points)], folded=True)
        repeat = f"It is compared with {REPOSITORY} at commit {COMMIT[:7]}. --seed {self.seed} repeats this run."
        yield Section("About this run", [Points([*self.notes, repeat])], folded=True)
        yield Caveat(CAVEAT)

    def _evidence(self, one: ForkBehaviour) -> Section:
        facts = [("The original", one.original.rule), ("This fork", one.result.reason)]
        details = Table([], [*facts, ("Does not prove", DOES_NOT_PROVE[one.name])])
        return Section(one.name, [self._quoted(one.located), details], badge=_BADGES[one.result.status])

    def _places(self, behaviour: ForkBehaviour) -> str:
        numbers: dict[str, dict[str, None]] = {}
        for line in behaviour.located.lines:
            numbers.setdefault(line.file, {})[str(line.line)] = None
        return "; ".join(f"{file}:{', '.join(lines)}" for file, lines in numbers.items()) or "no line found"

    def _quoted(self, located: Located) -> Table:
        def place(line: CodeLine) -> Link | str:
            url = self.checkout.line_url(line.file, line.line)
            return Link(line.place, url) if url else line.place

        return Table([], [(place(line), Code(line.code.expandtabs(1)), line.role) for line in located.lines])

    def _experiment(self) -> str:
        sentences = []
        if self.decided("alone"):
            opening = "the opening tiles too" if self.forces_opening else "but not every opening tile"
            sentences.append(f"When its result was forced, every new tile took the forced value, {opening}.")
            sentences.append("So this code alone decides the split between 2s and 4s.")
        elif self.decided("partly"):
            sentences.append("When its result was forced, some new tiles kept another value: other code chooses too.")
        if affected := [name.lower() for name in self.decided("partly") if name != VALUE]:
            sentences.append(f"The forcing also changed the result for {listed(affected)}.")
        elif self.decided("elsewhere"):
            sentences.append("No other result changed.")
        if not all(line.ran for line in self.value.lines):
            sentences.append("Some of it is for a case that was not tried.")
        return " ".join(sentences)

    def as_json(self) -> dict[str, Any]:
        def sources(located: Located) -> list[dict[str, Any]]:
            return [
                {"file": one.file, "first": one.line, "last": one.line, "line": one.line, "column": one.column}
                | {"code": one.code, "role": one.role, "url": self.checkout.line_url(one.file, one.line)}
                for one in located.lines
            ]

        return {
            **{name: getattr(self.checkout, name) for name in ("repository", "url", "commit")},
            "changed_files": list(self.checkout.changed_files),
            "folder": str(self.folder),
            "seed": str(self.seed),
            "behaviours": [
                {
                    "name": one.name,
                    "rule": f"In the original: {one.original.rule}",
                    "sources": sources(one.located),
                    "as_original": one.as_original,
                    "check": " ".join(result.reason for result in (one.result, *one.result.others)),
                    "example": one.result.example and asdict(one.result.example),
                    "value_line": one.value_line,
                    "does_not_prove": DOES_NOT_PROVE[one.name],
                }
                for one in self.behaviours
            ],
            "value_line": {
                "sources": sources(self.value),
                "decides_alone": self.decided("alone"),
                "decides_partly": self.decided("partly"),
                "decided_elsewhere": self.decided("elsewhere"),
                "opening_tiles": self.forces_opening,
            },
            "other_differences": [asdict(result) for result in self.other_differences],
            "myths": [],  # those are claims about the original
            "original": {"repository": REPOSITORY, "commit": COMMIT},
            "notes": list(self.notes),
            "caveat": CAVEAT,
            "undetermined": [{"behaviour": name, "what": what, "why": why} for name, what, why in self.undetermined()],
        }
