"""The table of `rules` for one checkout: where it decides each behaviour, and whether it acts as the original does."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from exact2048.conformance.fork.checkout import Checkout
from exact2048.conformance.fork.runner import CodeLine
from exact2048.conformance.protocol import Misbehaviour
from exact2048.conformance.report import Example, RuleResult
from exact2048.rules import behaviours as original

Influence = Literal["alone", "partly", "elsewhere"]

CAVEAT = (
    "Each line was found by running the code and changing what the line gives. Other lines may matter too, above all "
    "in code that the trial never ran. The page's keyboard and display were replaced by stand-ins, so nothing "
    "here covers them. Nor does it show that a website serves these files."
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


class Undetermined(NamedTuple):
    behaviour: str
    what: str
    why: str


@dataclass(frozen=True, slots=True)
class ForkBehaviour:
    name: str
    original_rule: str
    lines: tuple[CodeLine, ...]
    as_original: bool | None
    check: str
    """What the trial saw."""
    example: Example | None
    value_line: Influence | None
    """Whether the line that chooses a new tile's value decides this alone, partly, or leaves it to other lines."""

    @property
    def verdict(self) -> str:
        return {True: "as the original", False: "differs", None: "not determined"}[self.as_original]

    @property
    def does_not_prove(self) -> str:
        return DOES_NOT_PROVE[self.name]


@dataclass(frozen=True, slots=True)
class ForkRules:
    folder: str
    title: str
    """The folder's own name, without the path that leads to it."""
    checkout: Checkout
    seed: int
    behaviours: tuple[ForkBehaviour, ...]
    value_line_decides_opening_tiles: bool | None
    other_differences: tuple[RuleResult, ...]
    """Failures of `check` that belong to none of the behaviours."""
    undetermined: tuple[Undetermined, ...]
    notes: tuple[str, ...]
    crash: Misbehaviour | None = None

    @property
    def value_lines(self) -> tuple[CodeLine, ...]:
        return next(behaviour.lines for behaviour in self.behaviours if behaviour.name == "Spawn value")

    @property
    def summary(self) -> str:
        same, differing, unknown = (
            [one.name.lower() for one in self.behaviours if one.as_original is answer] for answer in (True, False, None)
        )
        differing += [result.rule for result in self.other_differences]
        sentences = [f"It differs from the original in {_listed(differing)}."] * bool(differing)
        share = f"{len(same)} of the" if len(same) < len(self.behaviours) else "all"
        sentences.append(f"It acts as the original does in {share} {len(self.behaviours)} behaviours, as far as tried.")
        if unknown:
            sentences.append(f"For {_listed(unknown)}, that could not be determined.")
        if not all(line.ran for line in self.value_lines):
            sentences.append("It has code that chooses a new tile's value in another case, which was not tried.")
        return " ".join(sentences)

    @property
    def experiment(self) -> list[str]:
        """What forcing the value showed, in sentences."""
        alone, partly, elsewhere = (
            [name.lower() for name in self.decided(how)] for how in ("alone", "partly", "elsewhere")
        )
        if not alone and not partly:
            return []
        several = len({(line.file, line.line) for line in self.value_lines}) > 1
        lines, they, s = ("these lines", "they", "") if several else ("this line", "it", "s")
        sentences = [
            f"To see what {lines} decide{s}, the game was played twice more with the result forced, "
            "first to 2 and then to 4. The code still ran, and so used up any random draw."
        ]
        if alone:
            opening = "the opening tiles too" if self.value_line_decides_opening_tiles else "but not every opening tile"
            sentences.append(
                f"Every new tile took the forced value, {opening}. "
                f"So {lines} alone decide{s} the split between 2s and 4s."
            )
        else:
            sentences.append("Some new tiles did not take the forced value, so other code chooses values too.")
        if affected := [name for name in partly if name != "spawn value"]:
            sentences.append(f"The forcing also changed the result for {_listed(affected)}.")
        if elsewhere:
            sentences.append(
                f"The results for {_listed(elsewhere)} stayed as they were, so {they} do{'es' * bool(s)} not decide "
                "those alone: they are decided elsewhere."
            )
        return sentences

    def decided(self, how: str) -> list[str]:
        return [behaviour.name for behaviour in self.behaviours if behaviour.value_line == how]

    def as_json(self) -> dict[str, Any]:
        return {
            "repository": self.checkout.repository,
            "url": self.checkout.url,
            "commit": self.checkout.commit,
            "changed_files": list(self.checkout.changed_files),
            "folder": self.folder,
            "seed": str(self.seed),
            "summary": self.summary,
            "behaviours": [self._behaviour_json(behaviour) for behaviour in self.behaviours],
            "value_line": {
                "sources": [self._line_json(line) for line in self.value_lines],
                "decides_alone": self.decided("alone"),
                "decides_partly": self.decided("partly"),
                "decided_elsewhere": self.decided("elsewhere"),
                "opening_tiles": self.value_line_decides_opening_tiles,
                "experiment": " ".join(self.experiment) or None,
            },
            "other_differences": [asdict(result) for result in self.other_differences],
            "myths": [],  # those are claims about the original
            "original": {"repository": original.REPOSITORY, "commit": original.COMMIT},
            "notes": list(self.notes),
            "caveat": CAVEAT,
            "undetermined": [entry._asdict() for entry in self.undetermined],
        }

    def _behaviour_json(self, behaviour: ForkBehaviour) -> dict[str, Any]:
        return {
            "name": behaviour.name,
            "rule": f"In the original: {behaviour.original_rule}",
            "sources": [self._line_json(line) for line in behaviour.lines],
            "as_original": behaviour.as_original,
            "check": behaviour.check,
            "example": behaviour.example and asdict(behaviour.example),
            "value_line": behaviour.value_line,
            "does_not_prove": behaviour.does_not_prove,
        }

    def _line_json(self, line: CodeLine) -> dict[str, Any]:
        place = {"file": line.file, "first": line.line, "last": line.line, "line": line.line, "column": line.column}
        return place | {"code": line.code, "role": line.role, "url": self.checkout.line_url(line.file, line.line)}


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
