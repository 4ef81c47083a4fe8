"""The result of a check."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from exact2048.rules.limits import Size

Status = Literal["pass", "fail", "untested"]

FALSE_ALARM = 0.001
"""The chance, at most, that a whole run fails a correct game."""

CRASH = "crash"
"""The name of the extra row of a report whose game crashed."""

CAVEAT = (
    "A pass covers the positions that were tried, not all that there are, and a bias smaller than those stated "
    "can go unseen. "
    f"A correct game fails by chance in at most 1 run in {1 / FALSE_ALARM:,.0f}."
)


@dataclass(frozen=True, slots=True)
class Example:
    """A failure to reproduce. A statistical one has no single board or move."""

    board: str | None
    move: str | None
    expected: str
    got: str


@dataclass(frozen=True, slots=True)
class RuleResult:
    """What a check found for one rule: `pass`, `fail` or `untested`, with the reason."""

    rule: str
    status: Status
    reason: str
    kind: str | None = None
    """The name of the fault, if it is a known one."""
    example: Example | None = None
    detectable: dict[str, float] = field(default_factory=dict)
    """The smallest biases that the run would catch 99 times in 100: in `share_of_fours`, and in `cell_odds`."""
    others: tuple["RuleResult", ...] = ()
    """Further faults under the same rule, each with its own example."""


@dataclass(frozen=True, slots=True)
class Site:
    """A line of a fork that chooses a new tile's `value` or its `cell`."""

    chooses: str
    file: str
    line: int
    code: str


@dataclass(frozen=True, slots=True)
class Report:
    """What a check found: a result for each rule, and for a fork the lines that choose a new tile."""

    subject: str
    size: Size
    seed: int
    requests: int
    rules: tuple[RuleResult, ...]
    sites: tuple[Site, ...]
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Report: {len(self.failures)} of {len(self.rules)} rules fail>"

    @property
    def failures(self) -> list[RuleResult]:
        return [result for result in self.rules if result.status == "fail"]

    @property
    def conforms(self) -> bool:
        """Whether no rule fails. Some may be untested."""
        return not self.failures

    def as_json(self) -> dict[str, Any]:
        return {
            "conforms": self.conforms,
            "subject": self.subject,
            "size": "{}x{}".format(*self.size),
            "seed": str(self.seed),
            "requests": self.requests,
            "false_alarm_rate": FALSE_ALARM,
            "rules": [asdict(result) for result in self.rules],
            "sites": [asdict(site) for site in self.sites],
            "notes": list(self.notes),
            "caveat": CAVEAT,
        }
