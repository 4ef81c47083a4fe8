"""Why two scores differ: by their tiles, and by 4 points for each spawned 4."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from exact2048.display import Plotted
from exact2048.forensics.audits.results import Audit
from exact2048.forensics.scores.claims import Stated, judge_reading
from exact2048.forensics.scores.judgement import Judgement
from exact2048.forensics.scores.luck import luck_at
from exact2048.forensics.verdict import DEFAULT_ALPHA, Verdict, check_alpha, fair_games, labelled, significant
from exact2048.records.claims import read_claim
from exact2048.records.refusals import within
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
    verdict: Verdict = Verdict.CONSISTENT
    """On this game alone, as `score` or `audit` gives it. For a replay it covers the whole game."""
    reasons: tuple[str, ...] = ()
    untested: tuple[str, ...] = ()
    claim: Judgement | None = None
    """Unless the game is a replay."""

    @classmethod
    def of_claim(cls, name: str, claim: Judgement) -> Self:
        assert claim.score is not None
        faults = claim.reasons if claim.verdict is Verdict.IMPOSSIBLE else ()
        side = cls(name, claim.tiles, claim.board, claim.score, claim.fours, claim.moves, faults, claim=claim)
        return side._replace(verdict=claim.verdict, reasons=claim.reasons, untested=claim.untested)

    def __repr__(self) -> str:
        return f"<Side {self.name!r}, score {self.score:,}: {labelled(self.verdict, self.untested)}>"

    @property
    def terms(self) -> Terms:
        """T and W of what was played."""
        return Terms.of(self.tiles).since(self.start)

    def as_json(self) -> dict[str, Any]:
        facts = {"name": self.name, "board": self.board and str(self.board), "tiles": list(self.tiles)}
        counts = {"score": self.score, "fours": self.fours, "moves": self.moves}
        verdict = {"verdict": str(self.verdict), "untested": list(map(str, self.untested))}
        return facts | counts | verdict | {"reasons": list(self.reasons)}


class GapPoint(NamedTuple):
    """Two replays at a mass that both passed through."""

    mass: int
    gap: int
    """A's score minus B's."""
    fours_gap: int
    """The part of that which is due to 4s."""


@dataclass(frozen=True, slots=True, repr=False)
class Comparison(Plotted):
    """A's score minus B's, split by cause: `gap == tiles_gap + fours_gap`."""

    a: Side
    b: Side
    final: "Comparison | None" = None
    """Where `a` and `b` are the last moment at which two replays had the same tiles: their ends, if those differ."""
    remarks: tuple[str, ...] = ()
    gap_path: tuple[GapPoint, ...] = field(default=(), repr=False, compare=False)
    audits: tuple[Audit, ...] = field(default=(), repr=False, compare=False)
    """Of A and of B, where they came from files."""

    def __repr__(self) -> str:
        return f"<Comparison {self.a.score:,} and {self.b.score:,}: {self.headline}>"

    @property
    def headline(self) -> str:
        """No score is said to be ahead of one that no game gives."""
        flagged = [(label, side.verdict) for label, side in self.sides if side.faults]
        if len(flagged) == 2 and self.a.verdict == self.b.verdict:
            return f"Both are {self.a.verdict}"
        if flagged:
            return " and ".join(f"{label} is {verdict}" for label, verdict in flagged)
        if not self.gap:
            return "The scores are equal"
        return f"{'A' if self.gap > 0 else 'B'} is {counted(abs(self.gap), 'point')} ahead"

    @property
    def sides(self) -> tuple[tuple[str, Side], ...]:
        return ("A", self.a), ("B", self.b)

    @property
    def untested(self) -> tuple[str, ...]:
        """What was not tested of either game."""
        return tuple(dict.fromkeys((*self.a.untested, *self.b.untested)))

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
    def gap_reasons(self) -> tuple[str, ...]:
        """Where the gap comes from; empty if no game gives one of the scores."""
        if not self.possible:
            return ()
        return (*self.remarks, self._gap_sentence(), *self._one_move_apart(), *self._luck_sentence())

    @property
    def reasons(self) -> tuple[str, ...]:
        """Why a game is not consistent, and then where the gap comes from."""
        flagged = [
            f"{label} is {side.verdict}. {' '.join(side.faults or side.reasons[:1])}"
            for label, side in self.sides
            if side.verdict is not Verdict.CONSISTENT
        ]
        return (*flagged, *self.gap_reasons)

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
            "untested": list(map(str, self.untested)),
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

    def _one_move_apart(self) -> Iterator[str]:
        """Two screenshots of the same tiles are easily taken a move apart."""
        (early, earlier), (late, later) = sorted(self.sides, key=lambda named: sum(named[1].tiles))
        move = _move_between(earlier.tiles, later.tiles)
        if move is None or (earlier.start, earlier.start_score) != (later.start, later.start_score):
            return
        points, spawn = move
        gap = self.gap - points if late == "A" else self.gap + points
        whole = f"{abs(gap):,} = {FOUR_COST} x {abs(gap) // FOUR_COST:,}, all from spawned 4s" if gap else "0"
        yield (
            f"{late}'s tiles are what {early}'s would be one move later, after a move that scores "
            f"{counted(points, 'point')} and spawns a {spawn}. If {late} was shown a move later, then one move earlier "
            f"both had the same tiles, and the gap was {whole}."
        )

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
    alpha: float = DEFAULT_ALPHA,
) -> Comparison:
    """Explain the gap between two scores on one board or tile set, or on two if `board_b` is given.

    >>> comparison = compare_scores("2048 16 4 2", 20160, 20140)
    >>> comparison.gap, comparison.fours
    (20, (93, 98))
    """
    a = judge_side("A", board, score_a, size=size, alpha=alpha)
    return compare_claims(a, judge_side("B", board if board_b is None else board_b, score_b, size=size, alpha=alpha))


def compare_claims(a: Judgement, b: Judgement) -> Comparison:
    return Comparison(Side.of_claim("A", a), Side.of_claim("B", b))


def judge_side(
    label: str, board: Stated, score: int | str, *, size: int | Size | None, alpha: float, exponents: bool = False
) -> Judgement:
    """The verdict on A or on B. An error says which."""
    check_alpha(alpha)
    with within(label):
        return judge_reading(read_claim(board, score, size=size, exponents=exponents), alpha)


def _move_between(earlier: tuple[int, ...], later: tuple[int, ...]) -> tuple[int, int] | None:
    """The points and the spawn of a move that could turn one list of tiles into the other, in some cells.

    >>> _move_between((8, 2, 2), (8, 4, 2)), _move_between((4, 2, 2), (8, 2))
    ((4, 2), None)
    """
    spawn = sum(later) - sum(earlier)
    if spawn not in (2, 4) or spawn not in later:
        return None
    before, after = Counter(earlier), Counter(later) - Counter([spawn])
    points = made = 0
    for tile in (2**power for power in range(1, max(later).bit_length())):
        merged = before[tile] + made - after[tile]
        if merged % 2 or not 0 <= merged <= before[tile]:
            return None
        points, made = points + merged * tile, merged // 2
    return points, spawn
