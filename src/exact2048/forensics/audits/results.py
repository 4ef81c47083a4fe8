"""What an audit finds. These are facts and sentences; commands and pages only lay them out."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from exact2048.display import Displayed
from exact2048.errors import InputError
from exact2048.forensics.audits.times import TIMES_CAVEAT, Times, duration
from exact2048.forensics.scores.judgement import Judgement
from exact2048.forensics.scores.luck import Floats, fours_band
from exact2048.forensics.verdict import DEFAULT_ALPHA, Untested, Verdict, labelled, significant
from exact2048.records.refusals import DamagedMove
from exact2048.rules import Board
from exact2048.rules.identity import Terms
from exact2048.text import counted, printable, quoted
from exact2048.thinning import chart_rows
from exact2048.version import __version__

if TYPE_CHECKING:
    from exact2048.forensics.fairness.fingerprint import Fingerprint
    from exact2048.pictures import PictureReading

REPLAY_CAVEAT = (
    "A replay cannot show whether it was the best of many games, whether a few undos were left out, or whether a "
    "program played it. Unlikely spawns do not say who or what caused them."
)
MISMATCH_CAVEAT = (
    "A claim that differs from its file is not that file's result. It may be a slip of the keyboard, "
    "or the file may be the wrong one, or have been saved before the game's end."
)
PROOF_CAVEAT = "This is a proof about the file or the claim. It does not show who made it so, or why."
EVIDENCE_MEANING = "Evidence of 500 means that at most 1 fair game in 500 looks this suspicious to that test."

LABELS = ("illegal", "impossible", "unlikely", "duplicate", "branch", "untested", "remark", "unreadable", "consistent")
"""What results are counted, filtered and sorted by. Findings come first."""
_LARGEST_LOG10 = 300


@dataclass(frozen=True, slots=True)
class FairnessTest:
    """One test of a replay's spawns.

    Evidence of x means that at most 1 in x fair games look this suspicious to this test.
    """

    name: str
    """fours, cells, kind, cruel or survival."""
    title: str
    log10_evidence: float
    threshold: float
    """The evidence at which this test flags a game."""
    stretch: tuple[int, int] | None
    """About the first and last move over which the evidence built up; None where there is none."""
    finding: str
    """What happened in that stretch, as a sentence; empty without one."""
    path: Floats = field(repr=False, compare=False)

    @property
    def evidence(self) -> float:
        """Capped at 1e300; `log10_evidence` is not."""
        return significant(10 ** min(self.log10_evidence, _LARGEST_LOG10))

    @property
    def flagged(self) -> bool:
        return self.log10_evidence >= math.log10(self.threshold)

    def series(self) -> list[tuple[int, float]]:
        """(move, log10 of the bet's value) points for a chart, with the peak among them."""
        points = self.path[chart_rows(self.path[:, 1])]
        return sorted({int(move): round(value, 3) for move, value in points.tolist()}.items())

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "title": self.title,
            "evidence": self.evidence,
            "log10_evidence": self.log10_evidence,
            "threshold": self.threshold,
            "flagged": self.flagged,
            "stretch": self.stretch and list(self.stretch),
            "finding": self.finding,
        }


class FoursPoint(NamedTuple):
    """The 4s so far at one move, and the band that holds 95% of fair games at that move."""

    move: int
    fours: int
    expected: float
    low: float
    high: float


class Milestone(NamedTuple):
    """When a large tile was first made, among the moves that stand."""

    tile: int
    move: int
    score: int
    seconds: float | None

    @property
    def time(self) -> str:
        return "" if self.seconds is None else duration(self.seconds)


class MarkedBoard(NamedTuple):
    """One board in the drawing of a bad move."""

    caption: str
    board: Board
    marked: tuple[tuple[int, int], ...] = ()
    """The row and column, from 0, of each cell at fault."""


class Branch(NamedTuple):
    """An earlier game with the same start."""

    of: str
    move: int
    """The first move of this game that the two do not share."""


@dataclass(frozen=True, slots=True, repr=False)
class Audit(Displayed):
    """The verdict on one replay, position or table row. What is not known is None.

    For an illegal replay, the board and the counts are those before the bad move.
    """

    file: str
    format: str | None
    verdict: Verdict
    reasons: tuple[str, ...]
    board: Board | None = None
    score: int | None = None
    moves: int | None = None
    fours: int | None = None
    first_bad_move: int | None = None
    p_value: float | None = None
    """For a replay, the least alpha at which it would be flagged. None where luck was not judged."""
    tests: tuple[FairnessTest, ...] = ()
    undos: int = 0
    departures: tuple[str, ...] = ()
    """Those of the reasons that tell of undo, a custom start, help or other rules."""
    terms: Terms | None = None
    """T and W. Where the game has a custom start, that start's are subtracted."""
    start_score: int = 0
    claim: Judgement | None = None
    """For a position or a table row."""
    row: int | None = None
    sheet: str = ""
    notes: dict[str, str] = field(default_factory=dict)
    """A file's names and remarks, or a row's other columns. This is users' text."""
    fours_path: NDArray[np.int64] | None = field(default=None, repr=False, compare=False)
    untested: tuple[Untested, ...] = ()
    """What the verdict leaves out, because the input gave no way to test it."""
    remarks: tuple[str, ...] = ()
    """Those of the reasons that are worth a look but play no part in the verdict, such as a pace that is too fast."""
    game: int | None = None
    """Which of a file's several games this is, from 1."""
    recorded_moves: int | None = None
    """All the moves in a replay's file, undone ones and those after a bad move included. In a damaged file, those
    before the damage."""
    bad_move: tuple[MarkedBoard, ...] = ()
    milestones: tuple[Milestone, ...] = ()
    times: Times | None = None
    jams: int = 0
    picture: "PictureReading | None" = None
    """What was read in a screenshot."""
    named_file: str | None = None
    """The replay or screenshot that a table's row names. The board, the score and the tests are then that file's."""
    claimed_score: int | None = None
    claimed_board: str | None = None
    mismatch: bool = False
    """Whether what is claimed differs from what the file shows."""
    duplicate_of: str | None = None
    """The place of an earlier result that is the same game."""
    branch: Branch | None = None
    relation: str = ""
    """That one of the reasons which tells of the duplicate or the branch."""
    fingerprint: "Fingerprint | None" = field(default=None, repr=False, compare=False)

    def __repr__(self) -> str:
        return f"<Audit of {quoted(self.place, 80)}: {self.headline}>"

    @classmethod
    def unreadable(cls, name: str, kind: str | None, error: InputError) -> Self:
        """The message leaves out the file, which stands beside it."""
        place = "" if error.place == name else error.place.removeprefix(f"{name}, ")
        message = str(InputError(place, error.cause, error.remedy)).removeprefix(": ")
        result = cls(name, kind, Verdict.UNREADABLE, (message[0].upper() + message[1:],))
        if isinstance(error, DamagedMove) and error.record:
            return replace(result, recorded_moves=len(error.record.directions))
        if picture := getattr(error, "reading", None):  # an UnreadablePicture, whose package only pictures load
            return replace(result, format="picture", picture=picture)
        return result

    @classmethod
    def of_claim(cls, name: str, kind: str | None, claim: Judgement) -> Self:
        facts = claim.verdict, claim.reasons, claim.board, claim.score, claim.moves, claim.fours
        terms = claim.terms if claim.tiles else None
        return cls(
            name,
            kind,
            *facts,
            p_value=claim.p_value,
            terms=terms,
            claim=claim,
            untested=claim.untested,
            jams=claim.jams,
        )

    def with_remarks(self, *remarks: str) -> Self:
        added = tuple(filter(None, remarks))
        return replace(self, reasons=(*self.reasons, *added), remarks=(*self.remarks, *added)) if added else self

    @property
    def place(self) -> str:
        """The file, with the sheet and row of a table, or the game among several. This is users' text."""
        parts = ("sheet", self.sheet), ("row", self.row), ("game", self.game)
        return ", ".join([self.file, *(f"{word} {value}" for word, value in parts if value)])

    @property
    def tiles(self) -> tuple[int, ...]:
        """Largest first. Empty if they are not known."""
        return self.board.tiles if self.board else self.claim.tiles if self.claim else ()

    @property
    def top_tile(self) -> int | None:
        return self.claim.top_tile if self.claim else max(self.tiles, default=None)

    @property
    def outcome(self) -> str:
        """The verdict as it is shown, with what is untested."""
        return labelled(self.verdict, self.untested)

    @property
    def labels(self) -> list[str]:
        """Those of `LABELS` that apply, the one that it is sorted by first."""
        more = {
            "duplicate": self.duplicate_of,
            "branch": self.branch,
            "untested": self.untested,
            "remark": self.remarks,
        }
        return [label for label in LABELS if label == self.verdict or more.get(label)]

    @property
    def highlights(self) -> tuple[str, ...]:
        """The reasons that a short list shows: all for a finding, and for a pass only what sets it apart."""
        if self.verdict is not Verdict.CONSISTENT:
            return self.reasons
        return tuple(filter(None, (self.relation, *self.departures, *self.remarks)))

    @property
    def headline(self) -> str:
        """The verdict, with the score, the moves and the 4s as far as they are known."""
        if self.verdict is Verdict.ILLEGAL:
            where = f"at move {self.first_bad_move:,}" if self.first_bad_move else "in the opening"
            return f"{self.outcome} {where}, of {counted(self.recorded_moves or 0, 'move')} in the file"
        known = [
            self.outcome,
            "" if self.score is None else f"score {self.score:,}",
            "" if self.moves is None else counted(self.moves, "move"),
            "" if self.fours is None else counted(self.fours, "spawned 4"),
        ]
        if self.claim and self.claim.top_tile and self.claim.score_range and self.fours is None:
            what = "tiles that fit" if self.tiles else f"top tile {self.claim.top_tile}, which fits"
            known.append("{} scores from {:,} to {:,}".format(what, *self.claim.score_range))
        return ", ".join(filter(None, known))

    @property
    def caveats(self) -> tuple[str, ...]:
        """What the verdict, the times and a picture do not prove."""
        found = [MISMATCH_CAVEAT] if self.mismatch else []
        if self.verdict in (Verdict.CONSISTENT, Verdict.UNLIKELY) or any(test.flagged for test in self.tests):
            found.append(self.claim.caveat if self.claim else REPLAY_CAVEAT)
        if self.times and self.times.too_fast:
            found.append(TIMES_CAVEAT)
        if self.picture:
            from exact2048.pictures.reading import PICTURE_CAVEAT

            found.append(PICTURE_CAVEAT)
        return tuple(found)

    @property
    def caveat(self) -> str:
        """What the verdict does not prove; empty where it is a proof."""
        return " ".join(self.caveats)

    def as_post(self) -> str:
        """A short text for a forum, which never leaves out its caveat."""
        reasons = self.highlights or self.reasons
        proved = self.verdict in (Verdict.IMPOSSIBLE, Verdict.ILLEGAL) and not self.mismatch
        return post(f"{self.place}: {self.headline}", reasons, f"{PROOF_CAVEAT * proved} {self.caveat}".strip())

    def fours_series(self) -> list[FoursPoint]:
        """A replay's count of 4s over time, for a chart."""
        if self.fours_path is None:
            return []
        return [FoursPoint(move, fours, *fours_band(spawns)) for move, spawns, fours in self.fours_path.tolist()]

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "sheet": self.sheet or None,
            "row": self.row,
            "format": self.format,
            "verdict": str(self.verdict),
            "board": str(self.board) if self.board else ",".join(map(str, self.tiles)) or None,
            "score": self.score,
            "moves": self.moves,
            "fours": self.fours,
            "first_bad_move": self.first_bad_move,
            "undos": self.undos,
            "p_value": self.p_value,
            "tests": [test.as_json() for test in self.tests],
            "reasons": list(self.reasons),
            "notes": self.notes,
            "untested": list(map(str, self.untested)),
            "remarks": list(self.remarks),
            "game": self.game,
            "named_file": self.named_file,
            "claimed_score": self.claimed_score,
            "claimed_board": self.claimed_board,
            "duplicate_of": self.duplicate_of,
            "branch": self.branch and self.branch._asdict(),
            "recorded_moves": self.recorded_moves,
            "jams": self.jams,
            "top_tile": self.top_tile,
            "score_range": self.claim and self.claim.score_range and list(self.claim.score_range),
            "milestones": [milestone._asdict() for milestone in self.milestones],
            "seconds": self.times and self.times.seconds,
            "moves_per_second": self.times and self.times.moves_per_second,
            "times": self.times and self.times.as_json(),
            "picture": self.picture and self.picture.as_json(),
        }


def label_words(label: str, count: int) -> str:
    """What follows the count of results with a label.

    >>> label_words("branch", 2), label_words("duplicate", 1), label_words("illegal", 2)
    ('branches', 'duplicate', 'illegal')
    """
    plurals = {"duplicate": "duplicates", "branch": "branches"} if count != 1 else {}
    return {"untested": "not fully tested", "remark": "with a remark", **plurals}.get(label, label)


def post(heading: str, reasons: Iterable[str], caveat: str) -> str:
    """A finding as plain text, to be pasted into a forum or a chat."""
    lines = [heading, *(f"- {reason}" for reason in reasons), caveat, f"Checked with exact2048 {__version__}."]
    return "\n".join(map(printable, filter(None, lines)))


@dataclass(slots=True)
class Summary:
    """A running count of verdicts, beside the flags that chance alone would give."""

    alpha: float = DEFAULT_ALPHA
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    tested: int = 0
    """The results whose luck was judged."""
    labels: Counter[str] = field(default_factory=Counter)
    """How many results have each of `LABELS`."""
    untested: Counter[tuple[Verdict, tuple[Untested, ...]]] = field(default_factory=Counter)
    """The verdicts that leave something out, by what they leave out."""

    def add(self, result: Audit) -> None:
        self.verdicts[result.verdict] += 1
        self.tested += result.p_value is not None
        self.labels.update(result.labels)
        if result.untested:
            self.untested[result.verdict, result.untested] += 1

    @property
    def exit_status(self) -> int:
        return max((verdict.exit_status for verdict in self.verdicts), default=0)

    @property
    def untested_passes(self) -> int:
        """The consistent results that leave something out."""
        return sum(count for (verdict, _), count in self.untested.items() if verdict is Verdict.CONSISTENT)

    @property
    def flags_by_chance(self) -> float:
        """At most this many fair games are called unlikely, on average."""
        return significant(self.tested * self.alpha)

    def sentences(self) -> list[str]:
        counts = ", ".join(count for verdict in Verdict for count in self._counts(verdict))
        found = [f"{self.verdicts.total():,} audited: {counts or 'nothing'}."]
        noted = {label: self.labels[label] for label in ("duplicate", "branch", "remark") if self.labels[label]}
        if noted:
            found.append(f"Among them: {', '.join(f'{n:,} {label_words(label, n)}' for label, n in noted.items())}.")
        return [*found, *self.luck_sentences()]

    def luck_sentences(self) -> list[str]:
        if not self.tested:
            return []
        return [
            f"Of {self.tested:,} tested for luck, chance alone would make up to {self.flags_by_chance:,g} "
            f"unlikely, on average (alpha {self.alpha:g})."
        ]

    def _counts(self, verdict: Verdict) -> list[str]:
        partly = {gaps: count for (word, gaps), count in sorted(self.untested.items()) if word is verdict}
        counts = {(): self.verdicts[verdict] - sum(partly.values()), **partly}
        return [f"{count:,} {labelled(verdict, gaps)}" for gaps, count in counts.items() if count]
