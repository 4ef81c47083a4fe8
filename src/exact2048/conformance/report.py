"""The result of a check."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from exact2048.rules.limits import Size
from exact2048.show import Badge, Block, Caveat, Code, Columns, Heading, Note, Section, Shown, Table, Text, Tiles, Tone
from exact2048.text import counted

Status = Literal["pass", "fail", "untested"]

FALSE_ALARM = 0.001
"""The chance, at most, that a whole run fails a correct game."""

CRASH, UNEXPLAINED = "crash", "unexplained"
"""The extra rows of a report: for a game that crashed, and for one that differs although no rule can be blamed."""

CAVEAT = (
    "A pass covers the positions that were tried, and a small bias can go unseen. "
    f"A correct game fails by chance in at most 1 run in {1 / FALSE_ALARM:,.0f}."
)
_TONES: dict[str, Tone] = {"pass": "good", "fail": "bad", "allowed": "plain", "untested": "doubt"}
_BADGES = {label: Badge(label, tone) for label, tone in _TONES.items()}
_BOARD = re.compile(r"-?\d+([,/]-?\d+)+")


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


@dataclass(frozen=True, slots=True)
class Example:
    """A failure to reproduce. A statistical one has no single board or move."""

    board: str | None
    move: str | None
    expected: str
    got: str

    def __str__(self) -> str:
        where = " swiped ".join(filter(None, [self.board, self.move]))
        return f"{f'on {where}, ' if where else ''}expected {self.expected}, got {self.got}"

    def blocks(self) -> Iterator[Block]:
        """Boards stand side by side, and the rest follows in words."""
        got, _, after = self.got.rpartition(" on ")
        if not got or not _BOARD.fullmatch(after):
            got, after = self.got, ""
        is_slide = self.move and _BOARD.fullmatch(self.expected)
        parts = {
            f"Before swiping {self.move}" if self.move else "Board": self.board,
            "After the move" if self.move else "New game": after,
            "Expected, before any new tile" if is_slide else "Expected": self.expected,
            "Got": got,
        }
        boards = {title: text for title, text in parts.items() if text and _BOARD.fullmatch(text)}
        grids = ([list(map(int, row.split(","))) for row in text.split("/")] for text in boards.values())
        yield Columns(list(map(Tiles, grids, boards)))
        yield Table([], [(title, text) for title, text in parts.items() if text and title not in boards])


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

    def faults(self) -> Iterator[Section]:
        for one in (self, *self.others):
            title = self.rule.capitalize() + (f": {one.kind}" if one.kind else "")
            yield Section(title, [Text(one.reason), *(one.example.blocks() if one.example else ())])


@dataclass(frozen=True, slots=True)
class Site:
    """A line of a fork that chooses a new tile's `value` or its `cell`."""

    chooses: str
    file: str
    line: int
    code: str


@dataclass(frozen=True, slots=True)
class Report(Shown):
    """What a check found: a result for each rule, and for a fork the lines that choose a new tile."""

    subject: str
    size: Size
    seed: int
    requests: int
    rules: tuple[RuleResult, ...]
    sites: tuple[Site, ...]
    notes: tuple[str, ...]
    allowed: frozenset[str]
    """The rules in which the game is meant to differ."""

    def __repr__(self) -> str:
        return f"<Report: {len(self.failures)} of {len(self.rules)} rules fail>"

    @property
    def failures(self) -> list[RuleResult]:
        return [result for result in self.rules if result.status == "fail"]

    @property
    def conforms(self) -> bool:
        """Whether no rule fails. Some may be untested."""
        return not self.failures

    @property
    def accepted(self) -> bool:
        """Whether no rule fails, apart from those that are `allowed`."""
        return all(result.rule in self.allowed for result in self.failures)

    def label(self, result: RuleResult) -> str:
        return "allowed" if result.status == "fail" and result.rule in self.allowed else result.status

    def blocks(self) -> Iterator[Block]:
        def table(*labels: str) -> Table:
            rows = [(one.rule, _BADGES[self.label(one)], one.reason) for one in self.rules if self.label(one) in labels]
            return Table([], rows)

        yield Heading(self._finding())
        size = "{}x{}".format(*self.size)
        yield Note(f"{self.subject}: {size}, {counted(self.requests, 'request')}, seed {self.seed}")
        for result in self.failures:
            yield from result.faults()
        yield table("allowed", "untested")
        sites = [(f"A new tile's {one.chooses}", f"{one.file}:{one.line}", Code(one.code)) for one in self.sites]
        yield Table([], sites)
        yield Note(" ".join(self.notes))
        yield Section("What passed", [table("pass")], folded=True)
        yield Caveat(CAVEAT)

    def _finding(self) -> str:
        labels = Counter(map(self.label, self.rules))
        counts = ", ".join(f"{labels[label]} {label}" for label in _TONES if labels[label])
        failing = [result.rule for result in self.failures]
        if not (rules := [rule for rule in failing if rule != CRASH]):
            start = "The check could not be finished" if failing else "Conforms to the original as far as tested"
        else:
            start = "Differs from the original" + ("" if UNEXPLAINED in rules else f" in {listed(rules)}")
            start += ", and the check could not be finished" if CRASH in failing else ""
        return f"{start}: {counts}"

    def as_json(self) -> dict[str, Any]:
        facts = {name: value for name, value in asdict(self).items() if name != "allowed"}
        as_text = {"size": "{}x{}".format(*self.size), "seed": str(self.seed)}
        return {"conforms": self.conforms, **facts, **as_text, "false_alarm_rate": FALSE_ALARM}
