"""The verdict on a claim: a score that comes without its moves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from exact2048.forensics.scores import conditions
from exact2048.forensics.scores.derivation import Derivation, score_sum
from exact2048.forensics.scores.jams import Jams
from exact2048.forensics.scores.luck import USUAL_SHARE, luck_at, luck_chart
from exact2048.forensics.verdict import Untested, Verdict, badge, labelled
from exact2048.rules import Board
from exact2048.rules.identity import Terms
from exact2048.rules.limits import Size
from exact2048.show import (
    Axis,
    Block,
    Caveat,
    Chart,
    Columns,
    Figures,
    Heading,
    Points,
    Section,
    Series,
    Shown,
    Tiles,
)
from exact2048.show.numbers import known

if TYPE_CHECKING:
    from exact2048.pictures import PictureReading

CLAIM_CAVEAT = (
    "A board and a score that pass are not proved reachable, and cannot show undo, a program or the best of many "
    "games. The chance assumes that this moment was not picked for its luck."
)
BARE_SCORE_CAVEAT = (
    "Without the board this shows very little: nearly any invented multiple of 4 passes. "
    "Ask for the whole board, or better still for a replay."
)


@dataclass(frozen=True, slots=True, repr=False)
class Judgement(Shown):
    """The verdict on a score and whatever was shown with it. What the claim cannot tell is None."""

    verdict: Verdict
    reasons: tuple[str, ...]
    tiles: tuple[int, ...]
    """Largest first. Empty if the claim has only a score, or a score and a top tile."""
    size: Size
    board: Board | None
    """None unless the tiles' cells are known."""
    score: int | None
    fours: int | None = None
    moves: int | None = None
    p_value: float | None = None
    expected_fours: float | None = None
    usual_scores: tuple[int, int] | None = None
    """The lowest and highest score of the middle 95% of fair games with these tiles."""
    untested: tuple[Untested, ...] = ()
    jams: int = 0
    """How many jams the game must have got past."""
    top_tile: int | None = None
    score_range: tuple[int, int] | None = None
    """No score outside this range fits the tiles, or the top tile, or failing both the size of the board."""
    start: Board | None = None
    """A custom start, from which the score, the 4s and the moves are counted."""
    picture: "PictureReading | None" = None
    """What was read, if the claim came as a screenshot."""

    def __repr__(self) -> str:
        return f"<Judgement {self.subject}: {labelled(self.verdict, self.untested)}>"

    @property
    def subject(self) -> str:
        """What was judged, as a heading."""
        what = "These tiles" if self.score is None else f"Score {self.score:,}"
        if self.top_tile and not self.tiles:
            what += f" with top tile {self.top_tile}"
        return f"{what} on a {self.size[0]}x{self.size[1]} board"

    @property
    def terms(self) -> Terms:
        """T and W of the tiles, less those of a custom start."""
        return Terms.of(self.tiles).since(Terms.of(self.start.tiles if self.start else ()))

    @property
    def caveat(self) -> str:
        """What the verdict does not prove; empty where it is a proof."""
        return " ".join(self.caveats)

    @property
    def caveats(self) -> list[str]:
        own = [] if self.verdict is Verdict.IMPOSSIBLE else [CLAIM_CAVEAT if self.tiles else BARE_SCORE_CAVEAT]
        if not self.picture:
            return own
        from exact2048.pictures.reading import PICTURE_CAVEAT  # the static site fetches that package when it is used

        return [*own, PICTURE_CAVEAT]

    def exit_status(self, *, strict: bool = False) -> int:
        return max(self.verdict.exit_status, int(strict and bool(self.untested)))

    @property
    def usual(self) -> str:
        """`usual_scores` as a sentence; empty where the tiles leave no choice of score."""
        low, high = self.usual_scores or (0, 0)
        if low >= high or not self._tiles_occur():
            return ""
        return f"With these tiles, the middle {USUAL_SHARE:.0%} of fair games score from {low:,} to {high:,}."

    @property
    def derivation(self) -> Derivation | None:
        """None without tiles, and from a custom start."""
        return Derivation(self.tiles, self.score, self.fours, self.moves) if self.tiles and not self.start else None

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.subject, badge(self.verdict, self.untested))
        yield Points(self.reasons)
        yield from self.evidence()
        yield from map(Caveat, self.caveats)

    def evidence(self) -> Iterator[Block]:
        """What stands between the reasons and the caveat: the tiles, the sum, and the score among fair games."""
        if self.tiles:
            # A count of moves would suggest that some game leads here.
            moves = None if self.verdict is Verdict.IMPOSSIBLE else self.moves
            counts = Figures({"Spawned 4s": known(self.fours), "Moves": known(moves), "Jams": known(self.jams or None)})
            total = score_sum(self.terms, self.fours, self.score, custom_start=bool(self.start))
            yield Columns([self.shown_tiles(), Section("", [total, counts])])
        if self.picture:
            yield self.picture.note()
        if chart := self.chart({} if self.score is None else {"This score": self.score}):
            yield chart
        if self.derivation:
            yield Section("The sum, step by step", list(self.derivation.blocks()), folded=True)

    def shown_tiles(self) -> Tiles:
        if not self.board:
            return Tiles.listed(self.tiles, self.size[1])
        return Tiles(self.board.rows, marked=self.picture.unseen if self.picture else ())

    def chart(self, scores: dict[str, int], title: str = "Scores of fair games with these tiles") -> Chart | None:
        """Where some scores, each by its name, stand among those that fit."""
        if points := self.distribution():
            chart = luck_chart(title, "Score: fewer 4s to the right", points, scores, self.usual_scores)
            return replace(chart, summary=self.usual)
        if self.tiles or not self.score_range:
            return None
        low, high = self.score_range
        marks = [Series("upright", [[score]], f"{name}: {score:,}", "accent") for name, score in scores.items()]
        fitting = Series("span", [[low], [high]], f"{low:,} to {high:,}")
        return Chart("The scores that could fit", Axis("Score"), None, [fitting, *marks], small=True)

    def distribution(self) -> list[tuple[int, float]]:
        """(score, probability) points of fair games with these tiles, for a chart. `terms.fours` gives the 4s."""
        if self.usual_scores is None or not self._tiles_occur():
            return []
        terms = self.terms
        points = [(terms.score(fours), share) for fours, share in reversed(luck_at(terms.mass).series())]
        return [(score, share) for score, share in points if score >= 0]

    def _tiles_occur(self) -> bool:
        """Of tiles that no game has, nothing can be said about fair games."""
        too_large = any(conditions.tile_faults(self.tiles, self.size))
        return bool(self.start or (conditions.last_spawns(self.tiles, self.size, None) and not too_large))

    def as_json(self, *, explain: bool = False) -> dict[str, Any]:
        return {
            "verdict": str(self.verdict),
            "untested": list(map(str, self.untested)),
            "board": self.board and str(self.board),
            "tiles": list(self.tiles),
            "top_tile": self.top_tile,
            "size": list(self.size),
            "score": self.score,
            **(self.terms._asdict() if self.tiles else dict.fromkeys(Terms._fields)),
            "fours": self.fours,
            "moves": self.moves,
            "p_value": self.p_value,
            "jams": self.jams,
            "jam_bound": Jams(self.jams).bound,
            "expected_fours": self.expected_fours,
            "usual_scores": self.usual_scores and list(self.usual_scores),
            "score_range": self.score_range and list(self.score_range),
            "reasons": list(self.reasons),
            "caveat": self.caveat,
            **({"explanation": self.derivation and self.derivation.as_json()} if explain else {}),
            **({"format": "picture", "picture": self.picture.as_json()} if self.picture else {}),
        }
