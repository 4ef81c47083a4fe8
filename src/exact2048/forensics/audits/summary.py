"""The count of an audit's results."""

from collections import Counter
from typing import NamedTuple

from exact2048.forensics.audits.results import LABELS, Audit
from exact2048.forensics.verdict import DEFAULT_ALPHA, Untested, Verdict, labelled, significant

_WORDS = {"untested": "not fully tested", "remark": "with a remark", "uncompared": "not compared with a replay"}
_PLURALS = {"duplicate": "duplicates", "branch": "branches"}


class _Tally(NamedTuple):
    verdict: Verdict
    untested: tuple[Untested, ...]
    labels: tuple[str, ...]
    tested: bool


class Summary:
    """A running count of verdicts, beside the flags that chance alone would give.

    A game counts once: a row that was compared with a file takes the place of that file's own result.
    """

    def __init__(self, alpha: float = DEFAULT_ALPHA) -> None:
        self.alpha, self.exit_status = alpha, 0
        self.compared: set[str] = set()
        """The files whose place a row has taken."""
        self._tallies: Counter[_Tally] = Counter()
        self._of_files: dict[str, _Tally] = {}

    def add(self, result: Audit) -> None:
        origin, verdict = result.origin, result.verdict
        self.exit_status = max(self.exit_status, verdict.exit_status)
        file = result.place if origin.row is None else origin.named_file
        seen = file in self.compared
        tally = _Tally(verdict, result.untested, result.labels, result.p_value is not None and not seen)
        if file and origin.row is None:
            if seen:
                return
            self._of_files[file] = tally
        elif file and verdict is not Verdict.UNREADABLE and not origin.hidden:
            self.compared.add(file)
            if file in self._of_files:
                self._tallies[self._of_files.pop(file)] -= 1
        elif result.covered and (table := str(origin._replace(row=None))) in self._of_files:
            self._tallies[self._of_files.pop(table)] -= 1  # the question about a table is no game of its own
        self._tallies[tally] += 1

    @property
    def verdicts(self) -> Counter[Verdict]:
        return Counter(tally.verdict for tally in self._tallies.elements())

    @property
    def labels(self) -> dict[str, int]:
        """How many results have each of `LABELS`, in that order."""
        counts = {label: sum(n for tally, n in self._tallies.items() if label in tally.labels) for label in LABELS}
        return {label: count for label, count in counts.items() if count}

    @property
    def tested(self) -> int:
        """The games whose luck was judged."""
        return sum(count for tally, count in self._tallies.items() if tally.tested)

    @property
    def flags_by_chance(self) -> float:
        """At most this many fair games are called unlikely, on average."""
        return significant(self.tested * self.alpha)

    def sentences(self) -> list[str]:
        outcomes: Counter[str] = Counter()
        for tally in sorted(+self._tallies, key=lambda tally: (-LABELS.index(tally.verdict), tally)):
            outcomes[labelled(tally.verdict, tally.untested)] += self._tallies[tally]
        counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
        found = [f"{outcomes.total():,} audited: {counts or 'nothing'}."]
        noted = {label: n for label, n in self.labels.items() if label not in (*Verdict, "untested")}
        if noted:
            found.append(f"Among them: {', '.join(f'{n:,} {label_words(label, n)}' for label, n in noted.items())}.")
        return [*found, self.luck_sentence] if self.tested else found

    @property
    def luck_sentence(self) -> str:
        return (
            f"Of {self.tested:,} tested for luck, chance alone would make up to {self.flags_by_chance:,g} "
            f"unlikely, on average (alpha {self.alpha:g})."
        )


def label_words(label: str, count: int) -> str:
    """What follows the count of results with a label.

    >>> label_words("branch", 2), label_words("duplicate", 1), label_words("illegal", 2)
    ('branches', 'duplicate', 'illegal')
    """
    return _WORDS.get(label) or (label if count == 1 else _PLURALS.get(label, label))
