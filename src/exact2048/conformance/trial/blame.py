"""Which faults to blame for a game's departures from the rule.

One departure can have several causes: a tile that slid the wrong way, with the new tile in its old cell, looks just
like a new tile after a blocked swipe. So faults are established one at a time. Each needs a departure that those
before it do not explain, and that no fault of another rule would explain as well. Two unproved faults together are
never an explanation. At the end, a fault is dropped if the others explain all its evidence.
"""

from collections import Counter
from collections.abc import Iterable, Set
from itertools import product
from typing import NamedTuple

from exact2048.conformance.report import Example
from exact2048.conformance.trial.faults import Fault, Rule
from exact2048.rules import Board, Direction

Explanation = frozenset[Fault]
"""Faults that together would give what was seen."""


class Departure(NamedTuple):
    board: Board | None
    move: Direction | None
    expected: str
    got: str

    @property
    def weight(self) -> tuple[bool, int, int]:
        """One that can be replayed comes before one that cannot, and then the fewer and smaller its tiles."""
        tiles = self.board.tiles if self.board else ()
        return self.move is None, len(tiles), sum(tiles)

    def example(self) -> Example:
        move = None if self.move is None else self.move.word
        return Example(str(self.board) if self.board else None, move, self.expected, self.got)


class Causes(NamedTuple):
    """All that could have brought a departure about."""

    plain: frozenset[Explanation]
    broad: frozenset[Explanation] = frozenset()
    """These count only once other departures have proved them, because a game that had them would show them in other
    ways too. A game that is over after a blocked swipe may be one that is over too early, but then not only there."""

    def fit(self, faults: Set[Fault]) -> bool:
        return any(explanation <= faults for explanation in self.plain | self.broad)

    def suspects(self, proved: Set[Fault]) -> set[Fault]:
        """The faults of which any one would complete an explanation. Failing those, a slide of no known kind."""
        missing = [explanation - proved for explanation in self.plain]
        return {fault for faults in missing if len(faults) == 1 for fault in faults} or {Fault.OTHER_SLIDE}


def each(*faults: Fault) -> frozenset[Explanation]:
    """Explanations of one fault each."""
    return frozenset(frozenset([fault]) for fault in faults)


class Finding(NamedTuple):
    fault: Fault
    times: int
    smallest: Departure


class Blame(NamedTuple):
    findings: list[Finding]
    """The commonest first."""
    doubted: set[Rule]
    """The rules that may be broken as well, though nothing proves it."""
    unexplained: Departure | None
    """The smallest departure for which no rule can be singled out."""


class Departures:
    def __init__(self) -> None:
        self.times: Counter[Causes] = Counter()
        self.smallest: dict[Causes, Departure] = {}
        self.rules: set[Rule] = set()
        """Those that some departure points to."""

    def add(self, departure: Departure, causes: Causes) -> None:
        self.times[causes] += 1
        if causes not in self.smallest or departure.weight < self.smallest[causes].weight:
            self.smallest[causes] = departure
            self.rules.update(fault.rule for fault in causes.suspects(set()))

    def blame(self) -> Blame:
        proved: list[Fault] = []
        while fault := self._best_proved(set(proved)):
            proved.append(fault)
        blamed = set(proved)
        for fault in proved:
            if not self._evidence(fault, blamed):
                blamed.remove(fault)
        # A broad cause counts, too, if it is only suspected: other faults may have hidden the proof of it.
        for fault, rival in product(proved, self._suspected(blamed) - {Fault.OTHER_SLIDE}):
            instead, evidence = blamed - {fault} | {rival}, self._evidence(fault, blamed)
            if rival.rule is not fault.rule and all(Causes(one.broad - one.plain).fit(instead) for one in evidence):
                blamed.discard(fault)
        findings = sorted((self._finding(fault, blamed) for fault in proved if fault in blamed), key=lambda f: -f.times)
        doubted = {fault.rule for fault in self._suspected(blamed)}
        return Blame(findings, doubted, self._least(causes for causes in self.times if not causes.fit(blamed)))

    def _suspected(self, blamed: set[Fault]) -> set[Fault]:
        """Any fault goes wrong with large tiles too, which is no reason to suspect those."""
        in_doubt = (causes for causes in self.times if not Causes(causes.plain).fit(blamed))
        return {fault for causes in in_doubt for fault in causes.suspects(blamed)} - {Fault.OVERFLOW}

    def _best_proved(self, proved: set[Fault]) -> Fault | None:
        """A lookalike needs the new tile to land just so. It is therefore rarer than the fault that it comes from."""
        suspects = {causes: causes.suspects(proved) for causes in self.times if not causes.fit(proved)}
        clear = {causes: faults for causes, faults in suspects.items() if len({one.rule for one in faults}) == 1}
        certain = {fault for causes, faults in clear.items() if not causes.broad for fault in faults}
        known = {fault for faults in clear.values() for fault in faults} - {Fault.OTHER_SLIDE}
        times: Counter[Fault] = Counter()
        for causes, faults in suspects.items():
            fitting = [fault for fault in known if causes.fit(proved | {fault})] or faults & {Fault.OTHER_SLIDE}
            times.update(dict.fromkeys(fitting, self.times[causes]))
        return max(filter(times.get, Fault), key=lambda fault: (fault in certain, times[fault]), default=None)

    def _evidence(self, fault: Fault, blamed: set[Fault]) -> list[Causes]:
        others = blamed - {fault}
        return [causes for causes in self.times if causes.fit(blamed) and not causes.fit(others)]

    def _finding(self, fault: Fault, blamed: set[Fault]) -> Finding:
        evidence = self._evidence(fault, blamed)
        alone = [causes for causes in evidence if frozenset([fault]) in causes.plain]
        smallest = self._least(alone or evidence)
        assert smallest
        return Finding(fault, sum(self.times[causes] for causes in evidence), smallest)

    def _least(self, among: Iterable[Causes]) -> Departure | None:
        return min((self.smallest[causes] for causes in among), key=lambda one: one.weight, default=None)
