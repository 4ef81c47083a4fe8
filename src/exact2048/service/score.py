"""Is this score fair for its board, and why do two scores differ?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from exact2048.errors import InputError
from exact2048.forensics.scores.claims import judge_reading
from exact2048.forensics.scores.comparison import Comparison, compare_claims, judge_side
from exact2048.forensics.scores.derivation import Derivation
from exact2048.forensics.scores.judgement import Judgement
from exact2048.forensics.verdict import DEFAULT_ALPHA
from exact2048.records import Document, Position
from exact2048.records.claims import read_claim, read_words
from exact2048.rules.notation import parse_size

if TYPE_CHECKING:
    from exact2048 import pictures


@dataclass(frozen=True, slots=True)
class ScoreAnswer:
    claim: Judgement
    picture: "pictures.PictureReading | None" = None
    """What was read, if the claim came as a picture."""

    @property
    def derivation(self) -> Derivation | None:
        """None for a claim without tiles."""
        return self.claim.derivation

    @property
    def caveats(self) -> list[str]:
        return _caveats(self.claim.caveat, [self.picture])

    def exit_status(self, *, strict: bool = False) -> int:
        return max(self.claim.verdict.exit_status, int(strict and bool(self.claim.untested)))

    def as_json(self, *, explain: bool = False) -> dict[str, Any]:
        found = self.claim.as_json() | {"caveat": " ".join(self.caveats)}
        if explain:
            found["explanation"] = self.derivation and self.derivation.as_json()
        if self.picture:
            found |= {"format": "picture", "picture": self.picture.as_json()}
        return found


@dataclass(frozen=True, slots=True)
class GapAnswer:
    comparison: Comparison
    pictures: "tuple[pictures.PictureReading | None, ...]" = (None, None)
    """What was read of A and of B, where they came as pictures."""

    @property
    def caveats(self) -> list[str]:
        return _caveats(self.comparison.caveat, self.pictures)

    def exit_status(self, *, strict: bool = False) -> int:
        """A gap that is explained gives 0. With `strict`, both games must also be consistent and fully tested."""
        doubtful = any(side.untested or side.verdict.exit_status for side in (self.comparison.a, self.comparison.b))
        return int(not self.comparison.possible or (strict and doubtful))

    def as_json(self) -> dict[str, Any]:
        found = self.comparison.as_json() | {"caveat": " ".join(self.caveats)}
        if any(self.pictures):
            found["pictures"] = [picture and picture.as_json() for picture in self.pictures]
        return found


def judge_typed(
    board: str | Sequence[str] | None,
    score: str | None,
    *,
    top_tile: str | None = None,
    moves: str | None = None,
    size: str | None = None,
    exponents: bool = False,
    alpha: float = DEFAULT_ALPHA,
) -> ScoreAnswer:
    """Judge a typed claim. `board` is a form's field, or a command's words, which end in the score unless given."""
    sides = None if size is None else parse_size(size)
    if board is None or isinstance(board, str):
        reading = read_claim(board, score, size=sides, top_tile=top_tile, moves=moves, exponents=exponents)
    else:
        reading = read_words(board, score=score, size=sides, top_tile=top_tile, moves=moves, exponents=exponents)
    return ScoreAnswer(judge_reading(reading, alpha))


def judge_picture(
    data: bytes, name: str, *, score: str | None = None, moves: str | None = None, alpha: float = DEFAULT_ALPHA
) -> ScoreAnswer:
    """Judge a screenshot, with a typed `score` in place of the one read. Any doubt raises UnreadablePicture."""
    from exact2048.service.picture import read_picture

    position = read_picture(data, name, score=score)
    return ScoreAnswer(judge_reading(read_claim(position.board, position.score, moves=moves), alpha), position.picture)


def compare_typed(
    boards: tuple[str, str],
    scores: tuple[str, str],
    *,
    size: str | None = None,
    exponents: bool = False,
    alpha: float = DEFAULT_ALPHA,
) -> GapAnswer:
    """Explain the gap between two typed claims, A and B."""
    sides = None if size is None else parse_size(size)
    claims = [
        judge_side(label, board, score, size=sides, exponents=exponents, alpha=alpha)
        for label, board, score in zip("AB", boards, scores, strict=True)
    ]
    return GapAnswer(compare_claims(*claims))


def compare_read(
    a: tuple[str, Document],
    b: tuple[str, Document],
    *,
    scores: tuple[str | None, str | None] = (None, None),
    alpha: float = DEFAULT_ALPHA,
) -> GapAnswer:
    """Explain the gap between two files, each with its name. A typed score replaces the one in a picture."""
    from exact2048.forensics.audits.file_comparison import compare_documents

    a, b = _with_score(*a, scores[0]), _with_score(*b, scores[1])
    shown = [document.content.picture if isinstance(document.content, Position) else None for _, document in (a, b)]
    return GapAnswer(compare_documents(a, b, alpha=alpha), tuple(shown))


def _with_score(name: str, document: Document, score: str | None) -> tuple[str, Document]:
    if score is None:
        return name, document
    if not (isinstance(document.content, Position) and document.content.picture):
        raise InputError(name, "it is not a picture, so it keeps its own score", "Leave out the typed score")
    from exact2048.records.formats.picture import position
    from exact2048.rules.notation import parse_number

    return name, Document(
        document.format, position(document.content.picture.corrected(score=parse_number(score)), name)
    )


def _caveats(own: str, shown: "Sequence[pictures.PictureReading | None]") -> list[str]:
    found = [own] if own else []
    if any(shown):
        from exact2048.pictures.reading import PICTURE_CAVEAT

        found.append(PICTURE_CAVEAT)
    return found
