"""What an audit finds. These are facts and sentences; commands and pages only lay them out."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from exact2048.display import Displayed
from exact2048.errors import InputError
from exact2048.forensics.audits.times import TIMES_CAVEAT, Times, duration
from exact2048.forensics.scores.judgement import Judgement
from exact2048.forensics.scores.luck import fours_band
from exact2048.forensics.verdict import DEFAULT_ALPHA, Untested, Verdict, labelled, significant
from exact2048.records.refusals import DamagedMove
from exact2048.rules import Board
from exact2048.rules.identity import Terms
from exact2048.text import counted, printable, quoted
from exact2048.version import __version__

if TYPE_CHECKING:
    from exact2048.forensics.fairness.evidence import FairnessTest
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


class Kind(IntEnum):
    """What a reason does for its verdict. Reasons are kept in this order."""

    QUESTION = auto()
    """What did not fit, and how to settle it."""
    MISMATCH = auto()
    """How a claim differs from its file."""
    FAULT = auto()
    """Why the verdict is unlikely, impossible or illegal."""
    PASSED = auto()
    UNCOMPARED = auto()
    """Why a row was not compared with a replay."""
    DEPARTURE = auto()
    """Undo, a custom start, help or other rules."""
    REMARK = auto()
    """Something worth a look that plays no part in the verdict, such as a pace that is too fast."""
    READING = auto()
    """How the input was read."""
    RELATION = auto()
    """The earlier game that this one repeats, or branches from."""


class Reason(NamedTuple):
    kind: Kind
    text: str


class Origin(NamedTuple):
    """Where a result comes from. All of this is users' text."""

    file: str
    format: str | None = None
    sheet: str = ""
    row: int | None = None
    game: int | None = None
    """Which of a file's several games this is, from 1."""
    player: str = ""
    named_file: str | None = None
    """The replay or screenshot that a table's row names. The subject is then that file's."""
    notes: Mapping[str, str] | None = None
    """A row's other columns. Reports and copied text leave them out."""
    layout: Any = None
    """How the row's table was read."""
    hidden: bool = False
    """Whether the row is hidden in its workbook, and so must stay out of anything that is shared."""

    def __str__(self) -> str:
        parts = ("sheet", self.sheet), ("row", self.row), ("game", self.game)
        return ", ".join([self.file, *(f"{word} {value}" for word, value in parts if value)])


class Claimed(NamedTuple):
    """What somebody says that a file shows."""

    score: int | None
    board: str | None


class Replay(NamedTuple):
    """What a replay shows. For an illegal one, the board and the counts are those before the bad move."""

    board: Board
    score: int
    moves: int
    fours: int
    recorded_moves: int
    """All the moves in the file, undone ones and those after a bad move included."""
    first_bad_move: int | None
    bad_move: tuple[MarkedBoard, ...]
    undos: int
    terms: Terms
    """T and W. Where the game has a custom start, that start's are subtracted."""
    start_score: int
    untested: tuple[Untested, ...]
    p_value: float | None
    tests: tuple["FairnessTest", ...]
    jams: int
    milestones: tuple[Milestone, ...]
    times: Times | None
    notes: dict[str, str]
    fours_path: NDArray[np.int64]
    fingerprint: "Fingerprint | None"


class Damaged(NamedTuple):
    """A replay that can be read only up to a move."""

    recorded_moves: int


Value = TypeVar("Value")


class _From(Generic[Value]):
    """An attribute of an audit that is its `part`'s of the same name, or `missing` where that has none."""

    def __init__(self, part: str, missing: Any = None) -> None:
        self._part, self._missing = part, missing

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, audit: "Audit", owner: type) -> Value:
        return getattr(getattr(audit, self._part, None), self._name, self._missing)


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Audit(Displayed):
    """The verdict on one replay, position or table row. What is not known is None."""

    origin: Origin
    verdict: Verdict
    reasoning: tuple[Reason, ...]
    subject: Replay | Judgement | Damaged | None = None
    picture: "PictureReading | None" = None
    """What was read in a screenshot."""
    claimed: Claimed | None = None
    unjudged_score: int | None = None
    """A score that its program worked out from the tiles."""
    duplicate_of: str | None = None
    """The place of an earlier result that is the same game."""
    branch: Branch | None = None

    file = _From[str]("origin")
    format = _From[str | None]("origin")
    sheet = _From[str]("origin")
    row = _From[int | None]("origin")
    game = _From[int | None]("origin")
    named_file = _From[str | None]("origin")
    board = _From[Board | None]("subject")
    moves = _From[int | None]("subject")
    fours = _From[int | None]("subject")
    untested = _From[tuple[Untested, ...]]("subject", ())
    """What the verdict leaves out, because the input gave no way to test it."""
    p_value = _From[float | None]("subject")
    """The least alpha at which the game would be flagged. None where luck was not judged."""
    jams = _From[int]("subject", 0)
    tests = _From[tuple["FairnessTest", ...]]("subject", ())
    first_bad_move = _From[int | None]("subject")
    bad_move = _From[tuple[MarkedBoard, ...]]("subject", ())
    recorded_moves = _From[int | None]("subject")
    undos = _From[int]("subject", 0)
    milestones = _From[tuple[Milestone, ...]]("subject", ())
    times = _From[Times | None]("subject")
    start_score = _From[int]("subject", 0)
    fingerprint = _From["Fingerprint | None"]("subject")

    def __repr__(self) -> str:
        return f"<Audit of {quoted(self.place, 80)}: {self.headline}>"

    @classmethod
    def unreadable(cls, origin: Origin, error: InputError) -> Self:
        """The message leaves out the file, which stands beside it."""
        place = "" if error.place == origin.file else error.place.removeprefix(f"{origin.file}, ")
        message = str(InputError(place, error.cause, error.remedy)).removeprefix(": ")
        question = (Reason(Kind.QUESTION, message[0].upper() + message[1:]),)
        if isinstance(error, DamagedMove) and error.record:
            return cls(origin, Verdict.UNREADABLE, question, Damaged(len(error.record.directions)))
        picture = getattr(error, "reading", None)  # an UnreadablePicture, whose package only pictures load
        return cls(
            origin._replace(format="picture") if picture else origin, Verdict.UNREADABLE, question, None, picture
        )

    @classmethod
    def of_claim(cls, origin: Origin, claim: Judgement) -> Self:
        kind = Kind.PASSED if claim.verdict is Verdict.CONSISTENT else Kind.FAULT
        return cls(origin, claim.verdict, tuple(Reason(kind, text) for text in claim.reasons), claim)

    def adding(self, kind: Kind, *texts: str, verdict: Verdict | None = None) -> Self:
        """With those of `texts` that are not empty as further reasons, and if there is one, with `verdict`."""
        added = [Reason(kind, text) for text in texts if text]
        if not added:
            return self
        reasoning = tuple(sorted([*self.reasoning, *added], key=lambda reason: reason.kind))
        return replace(self, verdict=verdict or self.verdict, reasoning=reasoning)

    def at(self, origin: Origin) -> Self:
        return replace(self, origin=origin)

    def reasons_of(self, *kinds: Kind) -> tuple[str, ...]:
        return tuple(text for kind, text in self.reasoning if kind in kinds)

    @property
    def reasons(self) -> tuple[str, ...]:
        return tuple(text for _, text in self.reasoning)

    @property
    def remarks(self) -> tuple[str, ...]:
        return self.reasons_of(Kind.REMARK)

    @property
    def departures(self) -> tuple[str, ...]:
        return self.reasons_of(Kind.DEPARTURE)

    @property
    def relation(self) -> str:
        return " ".join(self.reasons_of(Kind.RELATION))

    @property
    def mismatch(self) -> bool:
        """Whether what is claimed differs from what the file shows."""
        return bool(self.reasons_of(Kind.MISMATCH))

    @property
    def gravity(self) -> int:
        """Sorts results from the mildest to the gravest, which is a question."""
        return list(Verdict).index(self.verdict)

    @property
    def place(self) -> str:
        """The file, with the sheet and row of a table, or the game among several. This is users' text."""
        return str(self.origin)

    @property
    def notes(self) -> Mapping[str, str]:
        """A file's names and remarks, or a row's other columns. This is users' text."""
        return getattr(self.subject, "notes", {}) if self.origin.notes is None else self.origin.notes

    @property
    def claim(self) -> Judgement | None:
        """The subject, if it is a position or a table's row."""
        return self.subject if isinstance(self.subject, Judgement) else None

    @property
    def score(self) -> int | None:
        return getattr(self.subject, "score", None) if self.unjudged_score is None else self.unjudged_score

    @property
    def claimed_score(self) -> int | None:
        return self.claimed.score if self.claimed else None

    @property
    def claimed_board(self) -> str | None:
        return self.claimed.board if self.claimed else None

    @property
    def terms(self) -> Terms | None:
        return getattr(self.subject, "terms", None) if self.tiles else None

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
        return self.reasons_of(Kind.UNCOMPARED, Kind.DEPARTURE, Kind.REMARK, Kind.RELATION)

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
        if not isinstance(self.subject, Replay):
            return []
        return [
            FoursPoint(move, fours, *fours_band(spawns)) for move, spawns, fours in self.subject.fours_path.tolist()
        ]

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
