"""Verdicts as a CSV table, with the input's other columns carried through."""

import json
from collections.abc import Iterable
from typing import IO, BinaryIO

from exact2048.forensics.audits.pools import PlayerPool
from exact2048.forensics.audits.results import Audit
from exact2048.records import CsvWriter

_FACTS = "file", "sheet", "row", "format", "verdict", "board", "score", "moves", "fours", "first_bad_move", "undos"
_LATER_FACTS = "duplicate_of", "game", "named_file", "claimed_score", "claimed_board", "seconds", "moves_per_second"
COLUMNS = (*_FACTS, "p_value", "flagged_tests", "reasons")
LATER_COLUMNS = ("untested", *_LATER_FACTS, "branch_of", "branch_move")
"""These follow the input's own columns, which programs may know by their place and name."""
_FINDINGS = "untested", "duplicate_of", "branch_of", "branch_move"
"""No column of an input may pass for one of these."""


class VerdictTable:
    """The header depends on every input, so rows wait in `spool`, a temporary file, until the last has come."""

    def __init__(self, spool: IO[str]) -> None:
        self._spool = spool
        self._carried: dict[str, None] = {}

    def add(self, result: Audit) -> None:
        facts = result.as_json()
        flagged = " ".join(test.name for test in result.tests if test.flagged)
        cells = [*(facts[name] for name in _FACTS), result.p_value, flagged, " ".join(result.reasons)]
        later = [" ".join(result.untested), *(facts[name] for name in _LATER_FACTS), *(result.branch or (None, None))]
        self._carried |= dict.fromkeys(result.notes)
        print(json.dumps([cells, result.notes, later]), file=self._spool)

    def add_pools(self, pools: Iterable[PlayerPool]) -> None:
        """A row for each, whose format is "pool"."""
        for pool in pools:
            found = pool.result
            facts = {"file": pool.title, "format": "pool", "verdict": found.verdict, "p_value": found.p_value}
            cells = [*map(facts.get, COLUMNS[:-1]), " ".join(found.reasons)]
            later = [" ".join(found.untested), *[None] * (len(LATER_COLUMNS) - 1)]
            print(json.dumps([cells, {}, later]), file=self._spool)

    def write(self, stream: BinaryIO, *, excel: bool = False) -> None:
        """With `excel`, the table starts with the byte order mark by which Excel knows UTF-8."""
        header = list(COLUMNS)
        for name in self._carried:
            shown = name
            while shown.lower() in (*COLUMNS, *_FINDINGS) or (shown != name and shown in self._carried):
                shown += " (input)"
            header.append(shown)
        taken = {name.lower() for name in header}
        for name in LATER_COLUMNS:
            header.append(f"{name} (audit)" if name in taken else name)
        writer = CsvWriter(stream, header, excel=excel)
        self._spool.seek(0)
        for cells, notes, later in map(json.loads, self._spool):
            writer.write([*cells, *map(notes.get, self._carried), *later])
