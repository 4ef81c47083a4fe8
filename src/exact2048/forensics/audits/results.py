"""What an audit finds about one replay, position or row of a table."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from itertools import compress
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

from exact2048.errors import InputError
from exact2048.forensics.audits.replay_facts import Damaged, MarkedBoard, Milestone, Replay
from exact2048.forensics.audits.times import TIMES_CAVEAT, Times, duration
from exact2048.forensics.fairness.evidence import FairnessTest
from exact2048.forensics.fairness.fingerprint import Fingerprint
from exact2048.forensics.scores.charts import fours_band
from exact2048.forensics.scores.judgement import Judgement
from exact2048.forensics.verdict import Untested, Verdict, badge
from exact2048.records import Layout
from exact2048.records.certainty import COVERED
from exact2048.records.refusals import DamagedMove
from exact2048.rules import Board
from exact2048.rules.identity import Terms
from exact2048.show import Badge, Block, Caveat, Columns, Figures, Heading, Note, Points, Shown, Tiles, Tip
from exact2048.show.numbers import known
from exact2048.text import printable, quoted
from exact2048.version import __version__

if TYPE_CHECKING:
    from exact2048.pictures import PictureReading

REPLAY_CAVEAT = (
    "A replay cannot show whether it was the best of many games, whether a few undos were left out, or whether a "
    "program played it. Unlikely spawns do not say who or what caused them."
)
MISMATCH_CAVEAT = (
    "A claim that differs from its file is not that file's result. It may be a slip of the keyboard, "
    "or the file may be the wrong one, or have been saved before the game's end."
)
PROOF_CAVEAT = "That a file or a claim is impossible or illegal does not show who made it so, or why."

_GRAVEST_FIRST = tuple(reversed(Verdict))
_OTHER_LABELS = "duplicate", "branch", "remark", "uncompared", "untested"
LABELS = (*_GRAVEST_FIRST[:-1], *_OTHER_LABELS, Verdict.CONSISTENT)
"""What results are counted, filtered and sorted by: their verdicts, and what else sets one apart."""
_COUNTS = dict.fromkeys(["moves", "fours", "first_bad_move", "p_value", "recorded_moves"]) | {"undos": 0, "jams": 0}
"""Numbers that go into JSON as a subject has them, and what stands for one that it lacks."""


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
    layout: Layout | None = None
    """How the row's table was read."""
    hidden: bool = False
    """Whether the row is hidden in its workbook, and so must stay out of anything that is shared."""

    def __str__(self) -> str:
        parts = ("sheet", self.sheet), ("row", self.row), ("game", self.game)
        return ", ".join([self.file, *(f"{word} {value}" for word, value in parts if value)])


Value = TypeVar("Value")


class _From(Generic[Value]):
    """An attribute of an audit that is its `part`'s of the same name, or `missing` where that has none."""

    def __init__(self, part: str, missing: Any = None) -> None:
        self._part, self._missing = part, missing

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, audit: "Audit", owner: type) -> Value:
        found: Value = getattr(getattr(audit, self._part, None), self._name, self._missing)
        return found


@dataclass(frozen=True, slots=True, repr=False)
class Audit(Shown):
    """The verdict on one replay, position or table row. What is not known is None."""

    origin: Origin
    verdict: Verdict
    reasoning: tuple[Reason, ...]
    subject: Replay | Judgement | Damaged | None = None
    picture: "PictureReading | None" = None
    """What was read in a screenshot."""
    claimed_score: int | None = None
    claimed_board: str | None = None
    """What somebody says that the file shows."""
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
    tests = _From[tuple[FairnessTest, ...]]("subject", ())
    first_bad_move = _From[int | None]("subject")
    bad_move = _From[tuple[MarkedBoard, ...]]("subject", ())
    recorded_moves = _From[int | None]("subject")
    undos = _From[int]("subject", 0)
    milestones = _From[tuple[Milestone, ...]]("subject", ())
    times = _From[Times | None]("subject")
    fingerprint = _From[Fingerprint | None]("subject")

    def __repr__(self) -> str:
        return f"<Audit of {quoted(self.place, 80)}: {self.outcome}>"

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
        return cls(origin, claim.verdict, tuple([Reason(kind, text) for text in claim.reasons]), claim)

    def adding(self, kind: Kind, *texts: str, **changes: Any) -> Self:
        """With those of `texts` that are not empty as further reasons, and if there is one, with `changes`."""
        added = [Reason(kind, text) for text in texts if text]
        if not added:
            return self
        reasoning = tuple(sorted([*self.reasoning, *added], key=lambda reason: reason.kind))
        return replace(self, reasoning=reasoning, **changes)

    def reasons_of(self, *kinds: Kind) -> tuple[str, ...]:
        return tuple([text for kind, text in self.reasoning if kind in kinds])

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
    def mismatch(self) -> bool:
        """Whether what is claimed differs from what the file shows."""
        return bool(self.reasons_of(Kind.MISMATCH))

    @property
    def gravity(self) -> int:
        """Sorts results from the mildest to the gravest, which is a question."""
        return -_GRAVEST_FIRST.index(self.verdict)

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
    def covered(self) -> bool:
        """Whether this row only waits for a question about its whole table."""
        return self.verdict is Verdict.UNREADABLE and self.reasoning[0].text == COVERED

    @property
    def labels(self) -> tuple[str, ...]:
        """Those of `LABELS` that apply, the one that it is sorted by first."""
        kinds = [kind for kind, _ in self.reasoning]
        applying = self.duplicate_of, self.branch, Kind.REMARK in kinds, Kind.UNCOMPARED in kinds, self.untested
        others = compress(_OTHER_LABELS, applying)
        return (*others, self.verdict) if self.verdict is Verdict.CONSISTENT else (self.verdict, *others)

    @property
    def title(self) -> str:
        """The player, the place, and the file that a row was held to."""
        named = f" ({self.named_file})" if self.named_file else ""
        return ", ".join(filter(None, [self.origin.player, self.place])) + named

    @property
    def badge(self) -> Badge:
        shown = badge(self.verdict, self.untested)
        if not self.reasons_of(Kind.UNCOMPARED):
            return shown
        return Badge(f"{shown.text}, not compared with a replay", "doubt" if shown.tone == "good" else shown.tone)

    @property
    def outcome(self) -> str:
        """The verdict as it is shown, with what it leaves out."""
        return self.badge.text

    @property
    def headline(self) -> str:
        has_score = self.score is not None and self.verdict is not Verdict.ILLEGAL
        return f"{self.outcome}, score {self.score:,}" if has_score else self.outcome

    @property
    def reading(self) -> str:
        """How the row's table was read."""
        layout = self.origin.layout
        return " ".join([f"{Origin(self.file, sheet=self.sheet)}:", layout.sentence, *layout.remarks]) if layout else ""

    @property
    def highlights(self) -> tuple[str, ...]:
        """The reasons that set this result apart from a plain pass."""
        plain = (Kind.PASSED, Kind.READING, Kind.UNCOMPARED) if self.verdict is Verdict.CONSISTENT else (Kind.PASSED,)
        return tuple(text for kind, text in self.reasoning if kind not in plain)

    @property
    def caveats(self) -> tuple[str, ...]:
        """What the verdict, the times and a picture do not prove."""
        found = [MISMATCH_CAVEAT] if self.mismatch else []
        if self.verdict in (Verdict.CONSISTENT, Verdict.UNLIKELY) or any(test.flagged for test in self.tests):
            found.append(self.claim.caveat if self.claim else REPLAY_CAVEAT)
        elif self.verdict is not Verdict.UNREADABLE and not found:
            found.append(PROOF_CAVEAT)
        if self.times and self.times.too_fast:
            found.append(TIMES_CAVEAT)
        if self.picture:
            from exact2048.pictures.reading import PICTURE_CAVEAT

            found.append(PICTURE_CAVEAT)
        return tuple(found)

    @property
    def caveat(self) -> str:
        return " ".join(self.caveats)

    def blocks(self, *, private: bool = False) -> Iterator[Block]:
        """Fit for sharing, unless they are `private`: those have the file's or the row's other text too."""
        if self.origin.layout:
            yield Note(self.reading)
        yield from self.account(private=private)
        yield from map(Caveat, self.caveats)

    def account(self, *, private: bool = False) -> Iterator[Block]:
        """The blocks that are this result's alone."""
        yield Heading(self.title, self.badge)
        yield Points(self.reasons)
        yield from self.figures()
        yield from self.evidence()
        yield from self.other_text() if private else ()

    def figures(self, *, board: bool = True) -> Iterator[Block]:
        """The main numbers, beside the `board` of a replay or what was read in a picture."""
        if self.verdict is Verdict.ILLEGAL:
            counts = {
                "First bad move": self.first_bad_move,
                "Moves in the file": self.recorded_moves,
                "Score before the bad move": self.score,
            }
        else:
            counts = {"Score": self.score, "Claimed": None if self.claimed_score == self.score else self.claimed_score}
            if not self.claim:  # whose evidence has them
                counts |= {"Moves": self.moves, "Spawned 4s": self.fours, "Undos": self.undos or None}
        time = duration(self.times.seconds) if self.times and self.verdict is not Verdict.ILLEGAL else None
        figures = Figures({label: known(count) for label, count in counts.items()} | {"Time": time})
        if board and self.picture and self.picture.cells:
            yield from self.picture.blocks()
            if self.verdict is Verdict.UNREADABLE:
                yield Tip("To type a score in place of the one read, use: exact2048 score PICTURE SCORE")
        if board and isinstance(self.subject, Replay) and not self.bad_move:
            yield Columns([Tiles(self.subject.board.rows), figures])
        elif figures.known:
            yield figures

    def evidence(self) -> Iterable[Block]:
        return self.subject.evidence() if isinstance(self.subject, Replay | Judgement) else ()

    def other_text(self) -> Iterator[Block]:
        if self.format and not self.origin.layout:
            yield Note(f"The file's format: {self.format}.")
        if notes := "; ".join(f"{name}: {text}" for name, text in self.notes.items() if text.strip()):
            yield Note(f"The {'file' if self.row is None else 'row'} also says: {notes}")

    def as_post(self) -> str:
        """A short text for a forum, which never leaves out its caveat."""
        return post(self.title, self.headline, self.highlights or self.reasons, self.caveat)

    def chart_points(self) -> dict[str, Any]:
        """The points of the charts, for a program that draws its own."""
        path = self.subject.fours_path() if isinstance(self.subject, Replay) else []
        return {
            "claim": self.claim and self.claim.as_json() | {"distribution": self.claim.distribution()},
            "fours_series": [(move, fours, *fours_band(spawns)) for move, spawns, fours in path],
            "tests": [test.as_json() | {"series": test.series()} for test in self.tests],
        }

    def as_json(self) -> dict[str, Any]:
        origin, board, claim, times = self.origin, self.board, self.claim, self.times
        return {
            "file": origin.file,
            "sheet": origin.sheet or None,
            "row": origin.row,
            "format": origin.format,
            "verdict": str(self.verdict),
            "board": str(board) if board else ",".join(map(str, self.tiles)) or None,
            "score": self.score,
            **{name: getattr(self.subject, name, missing) for name, missing in _COUNTS.items()},
            "top_tile": self.top_tile,
            "score_range": claim and claim.score_range and list(claim.score_range),
            "seconds": times and times.seconds,
            "moves_per_second": times and times.moves_per_second,
            "times": times and times.as_json(),
            "tests": list(map(FairnessTest.as_json, self.tests)),
            "untested": list(map(str, self.untested)),
            "milestones": list(map(Milestone._asdict, self.milestones)),
            "reasons": [text for _, text in self.reasoning],
            "notes": self.notes,
            "remarks": list(self.remarks),
            "game": origin.game,
            "player": origin.player or None,
            "columns": origin.layout and origin.layout.columns,
            "named_file": origin.named_file,
            "claimed_score": self.claimed_score,
            "claimed_board": self.claimed_board,
            "duplicate_of": self.duplicate_of,
            "branch": self.branch and self.branch._asdict(),
            "picture": self.picture and self.picture.as_json(),
        }


def post(title: str, outcome: str, reasons: Iterable[str], caveat: str) -> str:
    """A finding as plain text, to be pasted into a forum or a chat."""
    lines = [
        f"{title}: {outcome}",
        *(f"- {text}" for text in reasons),
        caveat,
        f"Checked with exact2048 {__version__}.",
    ]
    return "\n".join(map(printable, filter(None, lines)))
