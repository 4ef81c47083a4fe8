"""The score identity, checked on games that people bring: replays, or tables of boards and scores from one game."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from exact2048.errors import InputError
from exact2048.forensics.scores.charts import fours_chart
from exact2048.forensics.scores.claims import judge_reading
from exact2048.forensics.scores.judgement import Judgement
from exact2048.forensics.verdict import Verdict
from exact2048.lab.steps import MAX_STEPS, IdentityCheck, WorkedMove, first_steps
from exact2048.progress import Progress, begin, quiet
from exact2048.records import Claim, CsvWriter, Document, ReadOptions, Record, Table, read_all
from exact2048.records.claims import read_row
from exact2048.records.playback import Bytes, Integers, play_back, terms_of
from exact2048.records.refusals import within
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.rules.limits import MAX_EXPONENT, whole_number
from exact2048.rules.spawn import FOUR_CHANCE, OPENING_TILES
from exact2048.show import Badge, Block, Caveat, Heading, Points
from exact2048.show.thinning import chart_rows
from exact2048.text import counted

REPLAY_CAVEAT = "This shows that the scores follow from the boards. It does not show that the spawns were fair."
TABLE_CAVEAT = (
    "Such rows verify neither the identity nor that the game can be played: the 4s are worked out from the identity "
    "itself, and the moves between the rows are not known. Only a replay verifies them."
)
_COLUMNS = ("game", "board", "score", "moves", "T", "W", "implied_fours", "counted_fours")
_MOST_PROBLEMS = 10
_MOST_CHARTED = 100


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Snapshots:
    """The snapshots of one game. Each array has an entry for each. T and W count from a custom start."""

    name: str
    """Users' text."""
    boards: Callable[[], Iterable[str]]
    scores: Integers
    totals: Integers
    masses: Integers
    lost_points: Integers
    """T - W less the points scored, which the identity says is 4b."""
    counted_fours: Integers | None
    """The 4s that really spawned. None for a table, which does not show them."""
    opening: int
    problems: list[str]
    remarks: list[str]

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def spawns(self) -> Integers:
        return self.masses // 2 - self.lost_points // FOUR_COST

    def fours_path(self) -> list[list[int]]:
        """The move, the spawns and the implied 4s at enough snapshots for a chart."""
        fours, spawns = self.lost_points // FOUR_COST, self.spawns
        path = np.array([spawns - self.opening, spawns, fours]).T
        return list(path[chart_rows(fours - FOUR_CHANCE * spawns)].tolist())

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.name,
            "kind": "table" if self.counted_fours is None else "replay",
            "snapshots": len(self),
            "fours": int(self.lost_points[-1]) // FOUR_COST if len(self) else None,
            "problems": self.problems,
            "remarks": self.remarks,
        }


@dataclass(frozen=True, repr=False)
class SnapshotsResult(IdentityCheck):
    games: tuple[Snapshots, ...]

    def __repr__(self) -> str:
        return f"<SnapshotsResult {counted(self.snapshots, 'snapshot')}, holds={self.holds}>"

    @property
    def snapshots(self) -> int:
        return sum(map(len, self.games))

    @property
    def holds(self) -> bool:
        """Whether every replay was legal and fitted the identity to its end, and nothing rules out any table."""
        return not any(game.problems for game in self.games)

    @property
    def replays(self) -> list[Snapshots]:
        return [game for game in self.games if game.counted_fours is not None]

    @property
    def verified(self) -> bool:
        return self.holds and len(self.replays) == len(self.games)

    def blocks(self) -> Iterator[Block]:
        snapshots = counted(self.snapshots, "snapshot")
        if self.verified:
            yield Heading(f"The identity holds at all {snapshots}", Badge("Verified", "good"))
        elif self.holds:
            yield Heading(f"Nothing rules out the {snapshots}", Badge("Not verified", "doubt"))
        else:
            failed = sum(bool(game.problems) for game in self.games)
            finding = f"The check fails in {failed:,} of {counted(len(self.games), 'game')}"
            yield Heading(finding, Badge("Failed", "bad"))
        yield Points(self._reasons())
        yield from self._steps_blocks()
        if charted := [(game.name, game.fours_path()) for game in self.games if len(game)][:_MOST_CHARTED]:
            yield fours_chart(charted)
        caveats = (TABLE_CAVEAT if game.counted_fours is None else REPLAY_CAVEAT for game in self.games)
        yield Caveat(" ".join(dict.fromkeys(caveats)))

    def _reasons(self) -> list[str]:
        found = [f"{game.name}: {text}" for game in self.games for text in (*game.problems, *game.remarks)]
        checked = sum(map(len, self.replays))
        if all(self._findings().values()):
            found.append(
                f"At all {counted(checked, 'snapshot')} of the replays, the board and the sum of the merges gave "
                "exactly the number of 4s that had spawned."
            )
        tables = [game for game in self.games if game.counted_fours is None]
        if tables and not any(game.problems for game in tables):
            found.append(
                f"Each of the {counted(self.snapshots - checked, 'row')} is possible, and so is their order: from row "
                "to row W rises, and b rises by between 0 and a quarter as much."
            )
        return found

    def as_json(self) -> dict[str, Any]:
        return {
            "holds": self.holds,
            "snapshots": self.snapshots,
            "games": len(self.games),
            "verified": self.verified,
            **self._findings(),
            "files": [game.as_json() for game in self.games],
            **self._steps_json(),
            "reasons": self._reasons(),
        }

    def write_csv(self, stream: BinaryIO) -> None:
        """A row for each snapshot. It can be read back as a table of snapshots."""
        writer = CsvWriter(stream, _COLUMNS)
        for game in self.games:
            numbers = [game.scores, game.spawns - game.opening, game.totals, game.masses, game.lost_points // FOUR_COST]
            counts = [None] * len(game) if game.counted_fours is None else game.counted_fours.tolist()
            for board, row, count in zip(game.boards(), np.array(numbers).T.tolist(), counts, strict=True):
                writer.write([game.name, board, *row, count])

    def _findings(self) -> dict[str, bool | None]:
        """What held for the implied number of 4s at every snapshot of the replays, if there are any."""
        pairs = [(game.lost_points, game.counted_fours) for game in self.games if game.counted_fours is not None]
        found = {
            "whole": all(not (lost % FOUR_COST).any() for lost, _ in pairs),
            "never_negative": all((lost >= 0).all() for lost, _ in pairs),
            "equal_to_count": all((lost == FOUR_COST * fours).all() for lost, fours in pairs),
        }
        return {name: holds if pairs else None for name, holds in found.items()}


def verify_identity(*paths: str | os.PathLike[str], steps: int | None = None) -> SnapshotsResult:
    """Check the identity at every snapshot of some replays, or check tables of boards and scores from one game each."""
    return verify_documents(((os.fspath(path), read_all(path, ReadOptions(logs=False))) for path in paths), steps=steps)


def verify_documents(
    files: Iterable[tuple[str, list[Document]]], *, steps: int | None = None, progress: Progress = quiet
) -> SnapshotsResult:
    """As `lab.verify_identity`, for files that have been read, each with its name.

    Read them with `logs=False`: a table that was turned into a replay no longer has scores of its own to check.
    """
    wanted = None if steps is None else whole_number(steps, "steps", 0, MAX_STEPS)
    games: list[Snapshots] = []
    walk: tuple[WorkedMove, ...] = ()
    begin(progress, "Snapshots")
    for file, documents in files:
        for number, document in enumerate(documents, 1):
            name, content = file if len(documents) == 1 else f"{file}, game {number}", document.content
            with within(name):
                if document.problem:
                    raise document.problem
                if isinstance(content, Table):
                    games += _of_table(name, content, progress)
                    continue
                if not isinstance(content, Record):
                    remedy = "Give a replay, or judge its score instead"
                    raise InputError("", "it holds one position, without moves", remedy)
                game = _of_replay(name, content)
            games.append(replace(game, remarks=[*game.remarks, *document.remarks]))
            progress(len(game))
            if wanted is not None and not walk and len(game):
                walk = first_steps(content, min(wanted, len(game) - 1))
    if not games:
        raise InputError("files", "they hold no snapshots", "Give a replay, or a table of boards and scores")
    if wanted is not None and not any(game.counted_fours is not None for game in games):
        raise InputError("steps", "a table has no moves to walk through", "Give a replay, or leave out the steps")
    return SnapshotsResult(tuple(games), steps=walk)


def _of_replay(name: str, record: Record) -> Snapshots:
    end = play_back(record)
    boards, scores = end.boards, end.scores
    totals, masses = terms_of(boards)
    totals, masses = totals - end.start.total, masses - end.start.mass
    lost = totals - masses - (scores - record.start_score)
    problems = [f"The game is illegal, so it was checked only up to there. {end.fault.reason}"] if end.fault else []
    if (wrong := np.flatnonzero(lost != FOUR_COST * end.fours)).size:
        move = int(wrong[0])
        problems.append(
            f"The identity fails after move {move:,}: the board and the score imply {lost[move] / FOUR_COST:g} "
            f"spawned 4s, but there were {end.fours[move]:,}."
        )
    remarks = {
        "T, W and b are counted from the game's custom start.": record.start,
        "The game used undo. Only the moves that stand are snapshots.": record.undos or record.retries,
        f"The file states a score of {record.stated_score or 0:,}, but its merges add up to {end.score:,}.": (
            not end.fault and record.stated_score not in (None, end.score)
        ),
    }
    noted = [text for text, applies in remarks.items() if applies]
    numbers = scores, totals, masses, lost, end.fours
    return Snapshots(name, lambda: _texts(boards, record.size[1]), *numbers, len(record.opening), problems, noted)


def _texts(boards: Bytes, columns: int) -> Iterator[str]:
    words = ["0", *(str(2**exponent) for exponent in range(1, MAX_EXPONENT + 1))]
    for board in boards:
        yield "/".join(",".join(words[exponent] for exponent in row) for row in board.reshape(-1, columns).tolist())


class _Row(NamedTuple):
    number: int
    board: str
    score: int
    terms: Terms

    @property
    def fours(self) -> int:
        return int(self.terms.fours(self.score))


def _of_table(name: str, table: Table, progress: Progress) -> Iterator[Snapshots]:
    """A table is one game, unless its sheets or a column headed `game` part it into several."""
    for label, claims in groupby(table, lambda claim: (claim.sheet, claim.others.get("game", ""))):
        rows, problems, sizes = [], [], set()
        for claim in claims:
            judged = _judged(claim)
            sizes.add(judged.size)
            if judged.verdict is Verdict.IMPOSSIBLE:
                problems.append(f"Row {claim.row:,} is impossible. {' '.join(judged.reasons)}")
            else:
                board = str(judged.board or ",".join(map(str, judged.tiles)))
                rows.append(_Row(claim.row, board, judged.score or 0, judged.terms))
            progress(1)
        if len(sizes) > 1:
            raise InputError("", "its boards differ in size", "Give the snapshots of one game")
        yield _table_snapshots(", ".join(filter(None, [name, *label])), rows, problems)


def _judged(claim: Claim) -> Judgement:
    if claim.problem:
        raise claim.problem
    with within(f"row {claim.row:,}"):
        judged = judge_reading(read_row(claim), start=claim.start)
        if not judged.tiles or judged.score is None:
            raise InputError("", "a snapshot needs both a board and a score", "Give both, or audit the table instead")
    return judged


def _table_snapshots(name: str, rows: list[_Row], problems: list[str]) -> Snapshots:
    out_of_order = list(_order_faults(rows))
    remarks = []
    if out_of_order and not any(_order_faults(rows[::-1])):
        remarks.append("Read from the bottom up, the order would pass. Put the earliest snapshot first.")
    if repeats := sum(one[1:] == other[1:] for one, other in pairwise(rows)):
        remarks.append(f"Rows that only repeat the row above were taken as the same moment: {repeats:,}.")
    problems = problems + out_of_order
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"There are {counted(len(problems) - _MOST_PROBLEMS, 'more problem')}."]
    scores, totals, masses = np.array([(row.score, *row.terms) for row in rows], np.int64).reshape(-1, 3).T
    numbers = scores, totals, masses, totals - masses - scores
    return Snapshots(name, lambda: (row.board for row in rows), *numbers, None, OPENING_TILES, problems, remarks)


def _order_faults(rows: list[_Row]) -> Iterator[str]:
    for earlier, later in pairwise(rows):
        rise, fours = later.terms.mass - earlier.terms.mass, later.fours - earlier.fours
        start = f"Row {later.number:,} cannot come after row {earlier.number:,}"
        if rise <= 0 and earlier[1:] != later[1:]:
            yield (
                f"{start}: every move raises the sum of the tiles, "
                f"but it goes from {earlier.terms.mass:,} to {later.terms.mass:,}."
            )
        elif fours < 0:
            yield f"{start}: the number of 4s spawned would have to fall, from {earlier.fours:,} to {later.fours:,}."
        elif 4 * fours > rise:
            yield f"{start}: it needs {counted(fours, 'more spawned 4')}, but the sum of the tiles rises by {rise:,}."
