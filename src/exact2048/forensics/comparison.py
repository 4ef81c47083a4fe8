"""Why two scores differ: by their tiles, and by 4 points for each spawned 4."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from exact2048.errors import InputError
from exact2048.forensics.claims import Judgement, judge_claim
from exact2048.forensics.luck import luck_at
from exact2048.forensics.stated import Stated
from exact2048.forensics.verdict import Verdict, fair_games, significant
from exact2048.rules import Board
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.rules.limits import Size
from exact2048.text import counted

COMPARISON_CAVEAT = (
    "This explains the gap. It does not show that either game was fair, or that either player is better."
)


class Side(NamedTuple):
    """One game at one moment. `fours` and `moves` are None where the score is impossible."""

    name: str
    """Users' text."""
    tiles: tuple[int, ...]
    board: Board | None
    score: int
    fours: int | None
    moves: int | None
    faults: tuple[str, ...] = ()
    """Why no game gives this board and score."""
    start: Terms = Terms(0, 0)
    """The terms of a custom start."""
    start_score: int = 0

    @property
    def terms(self) -> Terms:
        """T and W of what was played."""
        return Terms.of(self.tiles).since(self.start)

    def as_json(self) -> dict[str, Any]:
        facts = {"name": self.name, "board": self.board and str(self.board), "tiles": list(self.tiles)}
        return facts | {"score": self.score, "fours": self.fours, "moves": self.moves}


class GapPoint(NamedTuple):
    """Two replays at a mass that both passed through."""

    mass: int
    gap: int
    """A's score minus B's."""
    fours_gap: int
    """The part of that which is due to 4s."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """A's score minus B's, split by cause: `gap == tiles_gap + fours_gap`."""

    a: Side
    b: Side
    final: "Comparison | None" = None
    """Where `a` and `b` are the last moment at which two replays had the same tiles: their ends, if those differ."""
    remarks: tuple[str, ...] = ()
    gap_path: tuple[GapPoint, ...] = field(default=(), repr=False, compare=False)

    @property
    def possible(self) -> bool:
        return not (self.a.faults or self.b.faults)

    @property
    def same_tiles(self) -> bool:
        return self.a.tiles == self.b.tiles

    @property
    def gap(self) -> int:
        return self.a.score - self.b.score

    @property
    def tiles_gap(self) -> int:
        """What the gap would be if both games had spawned equally many 4s."""
        return (self.a.start_score + self.a.terms.score(0)) - (self.b.start_score + self.b.terms.score(0))

    @property
    def fours_gap(self) -> int:
        return self.gap - self.tiles_gap

    @property
    def fours(self) -> tuple[int | None, int | None]:
        return self.a.fours, self.b.fours

    @property
    def p_value(self) -> float | None:
        """The chance that two fair games differ by at least as many 4s, beyond what their masses explain."""
        if self.a.fours is None or self.b.fours is None or not self.possible:
            return None
        luck_a, luck_b = luck_at(self.a.terms.mass), luck_at(self.b.terms.mass)
        return significant(luck_a.difference_p_value(luck_b, self.a.fours - self.b.fours))

    @property
    def reasons(self) -> tuple[str, ...]:
        if not self.possible:
            sides = ("A", self.a), ("B", self.b)
            return tuple(f"{label} is impossible. {' '.join(side.faults)}" for label, side in sides if side.faults)
        return (*self.remarks, self._gap_sentence(), *self._luck_sentence())

    @property
    def caveat(self) -> str:
        return COMPARISON_CAVEAT if self.possible else ""

    def distribution(self) -> list[tuple[int, float]]:
        """(gap, probability) points for two fair games with these tiles, for a chart."""
        points = luck_at(self.a.terms.mass).difference_series(luck_at(self.b.terms.mass))
        return [(self.tiles_gap - FOUR_COST * difference, share) for difference, share in reversed(points)]

    def gap_series(self) -> list[GapPoint]:
        """The gap between two replays as they grow, for a chart. Empty for scores without moves."""
        return list(self.gap_path)

    def as_json(self) -> dict[str, Any]:
        return {
            "same_tiles": self.same_tiles,
            "gap": self.gap,
            "tiles_gap": self.tiles_gap,
            "fours_gap": self.fours_gap,
            "fours": list(self.fours),
            "p_value": self.p_value,
            "a": self.a.as_json(),
            "b": self.b.as_json(),
            "final": self.final and self.final.as_json(),
            "reasons": list(self.reasons),
            "caveat": self.caveat,
        }

    def _gap_sentence(self) -> str:
        extra = abs(self.fours_gap) // FOUR_COST
        fours = f"{'B' if self.fours_gap > 0 else 'A'} spawned {counted(extra, 'more 4')}"
        product = f"{abs(self.fours_gap):,} = {FOUR_COST} x {extra:,}"
        if self.same_tiles and not self.tiles_gap:
            if not extra:
                return "The tiles and the scores are the same, so both games spawned equally many 4s."
            return (
                f"The tiles are the same, so the whole gap comes from 4s: {product}. {fours}, and each cost "
                f"{FOUR_COST} points, because it was not made by merging two 2s."
            )
        cause = "the games' starts" if self.same_tiles else "the tiles"
        split = f"Of the gap of {self.gap:+,}, {self.tiles_gap:+,} comes from {cause} and {self.fours_gap:+,} from 4s"
        return f"{split}: {fours}, and {product}." if extra else f"{split}."

    def _luck_sentence(self) -> list[str]:
        p_value = self.p_value
        if p_value is None or p_value == 1:
            return []
        usual = round(luck_at(self.a.terms.mass).mean - luck_at(self.b.terms.mass).mean)
        beyond = f", beyond the {abs(usual):,} that their lengths explain" if usual else ""
        extra = abs(self.fours_gap // FOUR_COST + usual)
        share = fair_games(p_value).replace("fair games", "pairs of fair games")
        return [f"{share[0].upper()}{share[1:]} differ by {counted(extra, 'spawned 4')} or more{beyond}."]


def compare_scores(
    board: Stated,
    score_a: int | str,
    score_b: int | str,
    *,
    board_b: Stated | None = None,
    size: int | Size | None = None,
) -> Comparison:
    """Explain the gap between two scores on one board or tile set, or on two if `board_b` is given.

    >>> comparison = compare_scores("2048 16 4 2", 20160, 20140)
    >>> comparison.gap, comparison.fours
    (20, (93, 98))
    """
    a = side_of_claim("A", _judged("A", board, score_a, size))
    return Comparison(a, side_of_claim("B", _judged("B", board if board_b is None else board_b, score_b, size)))


def side_of_claim(name: str, claim: Judgement) -> Side:
    assert claim.score is not None
    faults = claim.reasons if claim.verdict is Verdict.IMPOSSIBLE else ()
    return Side(name, claim.tiles, claim.board, claim.score, claim.fours, claim.moves, faults)


def _judged(label: str, board: Stated, score: int | str, size: int | Size | None) -> Judgement:
    try:
        return judge_claim(board, score, size=size)
    except InputError as error:
        raise InputError(f"{label}, {error.place}", error.cause, error.remedy) from None
