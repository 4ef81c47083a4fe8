"""The verdict on a claim: a score that comes without its moves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from exact2048.forensics.scores import charts, conditions
from exact2048.forensics.scores.derivation import derivation, derivation_json, score_sum
from exact2048.forensics.scores.jams import Jams
from exact2048.forensics.scores.luck import USUAL_SHARE, luck_at
from exact2048.forensics.verdict import Untested, Verdict, badge, facts, labelled
from exact2048.rules import Board
from exact2048.rules.identity import Terms, expected_fours
from exact2048.rules.limits import Size
from exact2048.show import Block, Caveat, Chart, Columns, Figures, Heading, Points, Section, Shown, Tiles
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
    top_tile: int | None = None
    start: Board | None = None
    """A custom start, from which the score, the 4s and the moves are counted."""
    fours: int | None = None
    moves: int | None = None
    p_value: float | None = None
    untested: tuple[Untested, ...] = ()
    jams: int = 0
    """How many jams the game must have got past."""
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
        return Terms.of(self.tiles).since(Terms.of(self.start.tiles)) if self.start else Terms.of(self.tiles)

    @property
    def expected_fours(self) -> float | None:
        return round(expected_fours(self.terms.mass), 2) if self.tiles and self.terms.mass >= 0 else None

    @property
    def usual_scores(self) -> tuple[int, int] | None:
        """The lowest and highest score of the middle 95% of fair games with these tiles."""
        if not (self.tiles and self.score_range):
            return None
        least, most = self.score_range
        high, low = (min(max(self.terms.score(fours), least), most) for fours in luck_at(self.terms.mass).usual)
        return low, high

    @property
    def score_range(self) -> tuple[int, int] | None:
        """No score outside this range fits the tiles, or the top tile, or failing both the size of the board."""
        if not self.tiles:
            too_large = self.top_tile and any(conditions.tile_faults([self.top_tile], self.size))
            return None if too_large else conditions.score_range(self.top_tile, self.size)
        terms = self.terms
        fewest, most = (0, terms.mass // 4) if self.start else conditions.possible_fours(self.tiles, self.size)
        return (max(0, terms.score(most)), terms.score(fewest)) if fewest <= most else None

    @property
    def caveat(self) -> str:
        """What the verdict does not prove; empty where it is a proof."""
        return " ".join(self._caveats())

    def exit_status(self, *, strict: bool = False) -> int:
        return max(self.verdict.exit_status, int(strict and bool(self.untested)))

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.subject, badge(self.verdict, self.untested))
        yield Points(self.reasons)
        yield from self.evidence()
        yield from map(Caveat, self._caveats())

    def evidence(self) -> Iterator[Block]:
        """What stands between the reasons and the caveat: the tiles, the sum, and the score among fair games."""
        if self.tiles:
            # A count of moves would suggest that some game leads here.
            moves = None if self.verdict is Verdict.IMPOSSIBLE else self.moves
            counts = Figures({"Spawned 4s": known(self.fours), "Moves": known(moves), "Jams": known(self.jams or None)})
            total = score_sum(self.terms, self.fours, self.score, custom_start=bool(self.start))
            unseen = self.picture.unseen if self.picture else ()
            tiles = Tiles(self.board.rows, marked=unseen) if self.board else Tiles.listed(self.tiles, self.size[1])
            yield Columns([tiles, Section("", [total, counts])])
        if self.picture:
            yield self.picture.note()
        if chart := self.chart({} if self.score is None else {"This score": self.score}):
            yield chart
        if self.tiles and not self.start:
            yield derivation(self.tiles, self.score, self.fours)

    def chart(self, scores: dict[str, int]) -> Chart | None:
        """Where some scores, each by its name, stand among those that fit."""
        if not (points := self.distribution()):
            return charts.range_chart(*self.score_range, scores) if self.score_range and not self.tiles else None
        low, high = usual = self.usual_scores or (0, 0)
        summary = f"With these tiles, the middle {USUAL_SHARE:.0%} of fair games score from {low:,} to {high:,}."
        title, axis = "Scores of fair games with these tiles", "Score: fewer 4s to the right"
        return replace(charts.luck_chart(title, axis, points, scores, usual), summary=summary if low < high else "")

    def distribution(self) -> list[tuple[int, float]]:
        """(score, probability) points of fair games with these tiles, for a chart. Empty if no game has the tiles."""
        tiles, size, terms = self.tiles, self.size, self.terms
        occur = conditions.last_spawns(tiles, size, None) and not any(conditions.tile_faults(tiles, size))
        series = luck_at(terms.mass).series() if (occur or self.start) and self.usual_scores else []
        return [(terms.score(fours), share) for fours, share in reversed(series) if terms.score(fours) >= 0]

    def as_json(self, *, explain: bool = False) -> dict[str, Any]:
        explanation = derivation_json(self.tiles, self.score, self.fours) if explain and not self.start else None
        return {
            **facts(self, "verdict", "untested", "board", "tiles", "top_tile", "size", "score"),
            **(self.terms._asdict() if self.tiles else dict.fromkeys(Terms._fields)),
            **facts(self, "fours", "moves", "p_value", "jams"),
            "jam_bound": float(Jams(self.jams).bound),
            **facts(self, "expected_fours", "usual_scores", "score_range", "reasons", "caveat"),
            **({"explanation": explanation if self.tiles else None} if explain else {}),
            **({"format": "picture", "picture": self.picture.as_json()} if self.picture else {}),
        }

    def _caveats(self) -> Iterator[str]:
        if self.verdict is not Verdict.IMPOSSIBLE:
            yield CLAIM_CAVEAT if self.tiles else BARE_SCORE_CAVEAT
        if self.picture:
            from exact2048.pictures.reading import PICTURE_CAVEAT  # the static site fetches that package when used

            yield PICTURE_CAVEAT
