"""Verdicts as a CSV table, with the input's other columns carried through."""

import json
from collections.abc import Iterable
from typing import IO, Any, BinaryIO

from exact2048.forensics.audits.pools import PlayerPool
from exact2048.forensics.audits.results import Audit
from exact2048.records import CsvWriter

COLUMNS = (
    *("file", "sheet", "row", "format", "verdict", "board", "score", "moves", "fours", "first_bad_move", "undos"),
    *("p_value", "flagged_tests", "reasons", "untested", "duplicate_of", "branch_of", "branch_move", "game"),
    *("named_file", "claimed_score", "claimed_board", "seconds", "moves_per_second"),
)


class VerdictTable:
    """The header depends on every input, so rows wait in `spool`, a temporary file, until the last has come."""

    def __init__(self, spool: IO[str]) -> None:
        self._spool = spool
        self._carried: dict[str, None] = {}

    def add(self, result: Audit) -> None:
        branch_of, branch_move = result.branch or (None, None)
        flagged = " ".join(test.name for test in result.tests if test.flagged)
        self._add(result.as_json() | {"flagged_tests": flagged, "branch_of": branch_of, "branch_move": branch_move})

    def write(self, stream: BinaryIO, pools: Iterable[PlayerPool], *, excel: bool = False) -> None:
        """The results, and a row for each pool. `excel` adds the byte order mark by which Excel knows UTF-8."""
        for pool in pools:
            self._add(pool.as_json() | {"file": pool.title, "format": "pool", "notes": {}})
        header = list(COLUMNS)
        for name in self._carried:
            shown = name
            while shown.lower() in COLUMNS or (shown != name and shown in self._carried):
                shown += " (input)"
            header.append(shown)
        writer = CsvWriter(stream, header, excel=excel)
        self._spool.seek(0)
        for cells, notes in map(json.loads, self._spool):
            writer.write([*cells, *map(notes.get, self._carried)])

    def _add(self, facts: dict[str, Any]) -> None:
        facts |= {name: " ".join(facts[name]) for name in ("reasons", "untested")}
        self._carried |= dict.fromkeys(facts["notes"])
        print(json.dumps([[*map(facts.get, COLUMNS)], facts["notes"]]), file=self._spool)
