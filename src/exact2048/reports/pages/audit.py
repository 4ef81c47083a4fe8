"""The page for `audit --report`: one result in full, or many with the flagged ones first."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from exact2048.forensics import DEFAULT_ALPHA, Audit, Summary
from exact2048.forensics.audits.relations import PlayerPool
from exact2048.forensics.audits.results import LABELS, label_words
from exact2048.forensics.audits.times import duration
from exact2048.reports.pages.geometry import whole
from exact2048.reports.pages.rendering import render

MOST_LISTED = 2000
MOST_DETAILED = 25
"""Both are for each kind of result. They bound the page, and the memory of an audit that writes one."""
_MOST_NOTE_CHARACTERS = 200
_COLUMNS = ("Top tile", "Score", "Moves", "4s", "Time", "p")


class _Entry(NamedTuple):
    """What is kept of a result. The result itself may hold a number for every move."""

    file: str
    place: str
    verdict: str
    untested: tuple[str, ...]
    figures: dict[str, str]
    """Those that are known, by their column."""
    reasons: tuple[str, ...]
    notes: str
    details: Markup | None


class _Group(NamedTuple):
    """The results that are sorted under one of `LABELS`."""

    label: str
    total: int
    entries: list[_Entry]

    @property
    def words(self) -> str:
        return label_words(self.label, self.total)

    @property
    def columns(self) -> list[str]:
        return [name for name in _COLUMNS if any(name in entry.figures for entry in self.entries)]


class AuditReport:
    """Takes results as they come, and gives the page at the end."""

    def __init__(self, alpha: float = DEFAULT_ALPHA) -> None:
        self._summary = Summary(alpha)
        self._entries: dict[str, list[_Entry]] = {label: [] for label in LABELS}
        self._totals = dict.fromkeys(LABELS, 0)
        self._caveats: dict[str, None] = {}
        self._first: Audit | None = None

    def add(self, result: Audit) -> None:
        self._summary.add(result)
        self._caveats |= dict.fromkeys(result.caveats)
        self._first = self._first or result
        label = result.labels[0]
        self._totals[label] += 1
        entries = self._entries[label]
        if len(entries) < MOST_LISTED:
            entries.append(_entry(result, detailed=len(entries) < MOST_DETAILED))

    def html(self, pools: Sequence[PlayerPool] = (), notes: Sequence[str] = ()) -> str:
        """`pools` and `notes` are what the audit found about the results together."""
        summary = self._summary
        if summary.verdicts.total() == 1 and not pools:
            return str(render("one.html", result=self._first, notes=notes, alpha=summary.alpha))
        groups = [_Group(label, self._totals[label], found) for label, found in self._entries.items() if found]
        files = {entry.file for group in groups for entry in group.entries}
        complete = all(len(group.entries) == group.total for group in groups)
        return str(
            render(
                "many.html",
                summary=summary,
                groups=list(map(_thinned, groups)),
                only_file=files.pop() if len(files) == 1 and complete else None,
                pools=sorted(pools, key=PlayerPool.rank),
                notes=notes,
                caveats=[*self._caveats, *(pool.result.caveat for pool in pools)],
                alpha=summary.alpha,
            )
        )


def _entry(result: Audit, *, detailed: bool) -> _Entry:
    notes = " · ".join(f"{name}: {value}" for name, value in result.notes.items() if value.strip())
    return _Entry(
        result.file,
        result.place,
        result.verdict,
        result.untested,
        {} if result.verdict == "illegal" else _figures(result),  # its counts are not those of the whole game
        result.highlights,
        notes if len(notes) <= _MOST_NOTE_CHARACTERS else notes[:_MOST_NOTE_CHARACTERS] + "...",
        render("result.html", result=result, heading="h3") if detailed and (result.tiles or result.picture) else None,
    )


def _figures(result: Audit) -> dict[str, str]:
    counts = (None if count is None else whole(count) for count in (result.score, result.moves, result.fours))
    time = duration(result.times.seconds) if result.times else None
    figures = (str(result.top_tile or ""), *counts, time, None if result.p_value is None else _chance(result.p_value))
    return {name: figure for name, figure in zip(_COLUMNS, figures, strict=True) if figure}


def _thinned(group: _Group) -> _Group:
    """Among many consistent results, the first few are of no more interest than the rest."""
    if group.label == "consistent" and group.total > MOST_DETAILED:
        return group._replace(entries=[entry._replace(details=None) for entry in group.entries])
    return group


def _chance(p_value: float) -> str:
    """
    >>> _chance(0.3304), _chance(1), _chance(0.000412), _chance(3e-40)
    ('0.330', '1.000', '0.00041', '< 0.000001')
    """
    if p_value < 1e-6:
        return "< 0.000001"
    return f"{p_value:.{max(3, 1 - math.floor(math.log10(p_value)))}f}"
